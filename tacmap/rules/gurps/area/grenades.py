"""Live grenades: where they lie, their fuses and their explosions."""

from tacmap.rules.common.weapons import NO_ID, unnumbered
from tacmap.rules.engine.resolution import Refused, Resolution
from tacmap.rules.gurps.area.blasts import resolve_burst
from tacmap.rules.gurps.area.bursts import Burst
from tacmap.rules.gurps.area.footprints import Footprint
from tacmap.rules.gurps.harm.apply import roll_damage, wound
from tacmap.rules.gurps.harm.falling import without_grenade
from tacmap.rules.gurps.harm.formula import Blow, Critical
from tacmap.rules.gurps.model.body import armour, torso_of
from tacmap.rules.gurps.model.effects import Grenade
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.rules.gurps.model.wielded import Wielded, wield
from tacmap.rules.gurps.ranged.shot import Shot
from tacmap.scene import Position, Scene, Token
from tacmap.schema import replace
from tacmap.text import t


def lies_at(scene: Scene, grenade: Grenade) -> Position:
    holder = scene.find(grenade.holder)
    return holder.position if holder else grenade.position


def held_by(scene: Scene, token: Token, weapon_id: int) -> Grenade | None:
    """The live grenade that a figure holds: one of its own weapons, or for `NO_ID` one that it picked up."""
    return next(
        (each for each in scene.effects_of(Grenade) if each.holder == token.id and each.weapon_id == weapon_id), None
    )


def footprint_of(scene: Scene, grenade: Grenade) -> Footprint:
    holder = scene.find(grenade.holder)
    return Footprint(
        scene.terrain,
        wield(grenade.weapon, 10),
        lies_at(scene, grenade),
        None,
        holder.altitude if holder else 0,
    )


def release_grenade(resolution: Resolution, shot: Shot) -> Grenade | None:
    """Takes the thrown grenade out of the thrower's hand and returns it, or None if it has no fuse.

    One that was not armed in play counts as armed on the thrower's last turn.
    """
    if grenade := held_by(resolution.scene, shot.shooter, shot.wielded.id):
        resolution.swap_effect(grenade, None)
        return replace(grenade, holder=None, weapon_id=NO_ID)
    fuse = shot.wielded.fuse
    return None if fuse is None else Grenade(shot.shooter.id, shot.wielded.weapon, max(0, fuse - 1), shot.target.at)


def come_to_rest(resolution: Resolution, grenade: Grenade) -> None:
    """Leaves a thrown grenade on the map with its fuse burning."""
    resolution.add_effect(grenade)
    text = t(
        "gurps.fuse_left",
        "{weapon} lands, and goes off in {seconds} s.",
        weapon=grenade.weapon.name,
        seconds=grenade.seconds,
    )
    resolution.log_gm(text, "result", t("gurps.lands", "Something lands, and does not go off yet."))


def burn_fuses(resolution: Resolution, owner: int) -> None:
    """Takes a second off the fuses of a figure's grenades, and explodes those that run out."""
    due = []
    for grenade in [each for each in resolution.scene.effects_of(Grenade) if each.owner == owner]:
        resolution.swap_effect(grenade, replace(grenade, seconds=grenade.seconds - 1) if grenade.seconds > 1 else None)
        if grenade.seconds <= 1:
            due.append(grenade)
    for grenade in due:
        _explode(resolution, grenade)


def _explode(resolution: Resolution, grenade: Grenade) -> None:
    scene, footprint = resolution.scene, footprint_of(resolution.scene, grenade)
    by, holder, hero = scene.find(grenade.owner), scene.find(grenade.holder), scene.find(grenade.smothered_by)
    is_noticed = footprint.is_blast or (by and by.side == "players")
    resolution.log_gm(
        t("gurps.goes_off", "{weapon} goes off.", weapon=grenade.weapon.name),
        "heading",
        t("gurps.explosion", "An explosion!") if footprint.is_blast else t("gurps.grenade_pops", "A grenade goes off."),
        seen_at=None if is_noticed else footprint.position,
    )
    resolution.landed = footprint.centre
    if holder:
        resolution.put(without_grenade(holder, grenade))
    hero = hero if hero and hero.position == footprint.position and hero.posture == "prone" else None
    if (nearest := hero or holder) and footprint.is_blast:
        blow_up_on(resolution, footprint, by, nearest, contact=hero is not None)
    else:
        resolve_burst(resolution, Burst(footprint, by))


def blow_up_on(
    resolution: Resolution, footprint: Footprint, by: Token | None, victim: Token, contact: bool = False
) -> None:
    """Resolves an explosion as a direct hit on `victim`, and then on everyone around.

    With `contact` the victim is lying on it, takes maximum damage and is cover for the rest.
    """
    sheet, muffled = sheet_of(victim), None
    if damage := footprint.wielded.blast:
        blow = Blow(damage, wide=True, critical=Critical(maximum=contact))
        wound(resolution, victim.id, torso_of(sheet), blow, roll_damage(resolution, blow, by, victim))
        muffled = armour(sheet, torso_of(sheet), damage) + sheet.full_hp if contact else None
    resolve_burst(resolution, Burst(footprint, by, struck=victim.id, muffled_dr=muffled))


def picked_up(scene: Scene, token: Token) -> Wielded:
    """The grenade that a figure has picked up, as a weapon to throw back. Raises Refused if there is none."""
    if (grenade := held_by(scene, token, NO_ID)) is None:
        raise Refused(t("gurps.holds_none", "{who} has picked up no grenade.", who=token.ref))
    sheet = sheet_of(token)
    skill = max((each.skill for each in sheet.weapons if each.kind == "grenade"), default=sheet.dx)
    weapon = replace(
        grenade.weapon, skill=skill, ready=True, armed=True, quantity=None, loaded=None, fault=None, malf=99
    )
    return wield(unnumbered(weapon), sheet.st)


def grenades_on_the_ground(scene: Scene) -> list[Grenade]:
    return [each for each in scene.effects_of(Grenade) if scene.find(each.holder) is None]
