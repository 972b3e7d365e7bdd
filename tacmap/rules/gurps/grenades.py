"""Live grenades: fuses, picking one up, and falling on one."""

from tacmap.geometry.hexes import Hex, distance
from tacmap.rules.action import Action
from tacmap.rules.gurps.acting import bound, doing, options_of, simple_plan, take_maneuver, unable
from tacmap.rules.gurps.arms import Arm, armed_with
from tacmap.rules.gurps.blasts import Burst, go_off
from tacmap.rules.gurps.body import armour, of_kind, torso_of
from tacmap.rules.gurps.effects import Grenade
from tacmap.rules.gurps.falling import without_grenade
from tacmap.rules.gurps.footprints import Footprint
from tacmap.rules.gurps.injury import roll_damage, wound
from tacmap.rules.gurps.sheet import sheet_of
from tacmap.rules.gurps.shot import Shot
from tacmap.rules.gurps.wounding import Blow, Critical
from tacmap.rules.plan import Plan, Refusal
from tacmap.rules.table import Refused, Table
from tacmap.scene import Scene, Token
from tacmap.schema import replace
from tacmap.text import t

PICK_UP = t("gurps.pick_up", "Pick up grenade")
SMOTHER = t("gurps.smother", "Fall on grenade")
SHIFT = t("gurps.shift", "Move grenade")


def lies_at(scene: Scene, grenade: Grenade) -> Hex:
    holder = scene.find(grenade.holder)
    return holder.hex if holder else grenade.at


def held_by(scene: Scene, token: Token, slot: int | None) -> Grenade | None:
    return next((each for each in scene.effects_of(Grenade) if each.holder == token.id and each.slot == slot), None)


def footprint_of(scene: Scene, grenade: Grenade) -> Footprint:
    holder = scene.find(grenade.holder)
    return Footprint(
        scene.grid,
        armed_with(grenade.weapon, None, 10),
        lies_at(scene, grenade),
        None,
        holder.altitude if holder else 0,
    )


def let_go(table: Table, shot: Shot) -> Grenade | None:
    """The fuse of what is being thrown. One that was not armed in play was armed on the thrower's last turn."""
    if grenade := held_by(table.scene, shot.shooter, shot.arm.index):
        table.swap_effect(grenade, None)
        return replace(grenade, holder=None, slot=None)
    fuse = shot.arm.weapon.fuse
    return None if fuse is None else Grenade(shot.shooter.id, shot.arm.weapon, max(0, fuse - 1), shot.mark.at)


def come_to_rest(table: Table, grenade: Grenade) -> None:
    table.add_effect(grenade)
    text = t(
        "gurps.fuse_left",
        "{weapon} lands, and goes off in {seconds} s.",
        weapon=grenade.weapon.name,
        seconds=grenade.seconds,
    )
    table.say(text, "result", t("gurps.lands", "Something lands, and does not go off yet."))


def burn_fuses(table: Table, owner: int) -> None:
    due = []
    for grenade in [each for each in table.scene.effects_of(Grenade) if each.owner == owner]:
        table.swap_effect(grenade, replace(grenade, seconds=grenade.seconds - 1) if grenade.seconds > 1 else None)
        due += [grenade] * (grenade.seconds <= 1)
    for grenade in due:
        _explode(table, grenade)


def _explode(table: Table, grenade: Grenade) -> None:
    scene, footprint = table.scene, footprint_of(table.scene, grenade)
    table.say(
        t("gurps.goes_off", "{weapon} goes off.", weapon=grenade.weapon.name),
        "heading",
        t("gurps.explosion", "An explosion!"),
    )
    table.landed = footprint.centre
    by, holder, hero = scene.find(grenade.owner), scene.find(grenade.holder), scene.find(grenade.smothered_by)
    if holder:
        table.put(without_grenade(holder, grenade))
    hero = hero if hero and hero.hex == footprint.centre and hero.posture == "prone" else None
    if (nearest := hero or holder) and footprint.is_blast:
        blow_up_on(table, footprint, by, nearest, contact=hero is not None)
    else:
        go_off(table, Burst(footprint, by))


def blow_up_on(table: Table, footprint: Footprint, by: Token | None, victim: Token, contact: bool = False) -> None:
    """A direct hit. Lying on it, the victim takes the most that it can do, and is cover for the rest."""
    sheet, muffled = sheet_of(victim), None
    if damage := footprint.arm.blast:
        blow = Blow(damage, wide=True, critical=Critical(maximum=contact))
        wound(table, victim.id, torso_of(sheet), blow, roll_damage(table, blow, by, victim))
        muffled = armour(sheet, torso_of(sheet), damage.type) + sheet.full_hp if contact else None
    go_off(table, Burst(footprint, by, struck=victim.id, muffled_dr=muffled))


def picked_up(scene: Scene, token: Token) -> Arm:
    """What the figure would throw back. Raises Refused."""
    if (grenade := held_by(scene, token, None)) is None:
        raise Refused(t("gurps.holds_none", "{who} has picked up no grenade.", who=token.ref))
    sheet = sheet_of(token)
    skill = max((each.skill for each in sheet.weapons if each.kind == "grenade"), default=sheet.dx)
    weapon = replace(
        grenade.weapon, skill=skill, ready=True, armed=True, quantity=None, loaded=None, fault=None, malf=99
    )
    return armed_with(weapon, None, sheet.st)


def lying(scene: Scene) -> list[Grenade]:
    return [each for each in scene.effects_of(Grenade) if scene.find(each.holder) is None]


def _chosen(scene: Scene, action: Action) -> Grenade:
    """The one that the options number, counting from the nearest."""
    at = scene.token(action.actor).hex
    nearest_first = sorted(lying(scene), key=lambda each: distance(each.at, at))
    if options_of(action).grenade >= len(nearest_first):
        raise Refused(t("gurps.no_grenade", "No such grenade is lying on the map."))
    return nearest_first[options_of(action).grenade]


def _out_of_reach(token: Token, grenade: Grenade) -> tuple[Refusal, ...]:
    reason = t("gurps.grenade_far", "The grenade is not next to {who}.", who=token.ref)
    return (Refusal(reason),) * (distance(token.hex, grenade.at) > 1 + token.radius)


def plan_pick_up(scene: Scene, action: Action) -> Plan:
    token = scene.token(action.actor)
    refusals = [*_out_of_reach(token, _chosen(scene, action)), *bound(scene, token, "arm", "hand")]
    if token.posture in ("standing", "crouching") and of_kind(sheet_of(token), "leg"):
        refusals.append(Refusal(t("gurps.kneel_first", "{who} must kneel first.", who=token.ref)))
    return simple_plan(token, PICK_UP, *refusals)


def pick_up(table: Table, action: Action) -> None:
    grenade, token = _chosen(table.scene, action), take_maneuver(table, action.actor, "ready")
    table.swap_effect(grenade, replace(grenade, holder=token.id, slot=None, smothered_by=None))
    table.tell(t("gurps.picks_up", "{who} picks up the grenade.", who=token.ref), "heading")


def plan_smother(scene: Scene, action: Action) -> Plan:
    token = scene.token(action.actor)
    refusals = (*unable(token, "immobile", "pinned"), *_out_of_reach(token, _chosen(scene, action)))
    return Plan(doing(token, SMOTHER), refusals)


def smother(table: Table, action: Action) -> None:
    grenade, token = _chosen(table.scene, action), take_maneuver(table, action.actor, "posture", rooted=True)
    table.put(replace(token, hex=grenade.at, posture="prone"))
    table.swap_effect(grenade, replace(grenade, smothered_by=token.id))
    table.tell(t("gurps.smothers", "{who} falls on the grenade.", who=token.ref), "heading")


def plan_shift(scene: Scene, action: Action) -> Plan:
    _chosen(scene, action)
    if not action.hexes:
        raise Refused(t("gurps.no_hex", "Pick a hex."))
    return Plan(SHIFT, waits=False)


def shift(table: Table, action: Action) -> None:
    grenade = _chosen(table.scene, action)
    table.swap_effect(grenade, replace(grenade, at=action.hexes[0], smothered_by=None))
    table.say(t("gurps.shifted", "The GM moves {weapon}.", weapon=grenade.weapon.name), "heading")
