"""Aiming, and the Nerve test to hold an aim with an enemy close by."""

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Refusal, Verdict
from tacmap.rules.common.perception import Perception
from tacmap.rules.engine.modifiers import Modifier
from tacmap.rules.engine.resolution import Refused, Resolution
from tacmap.rules.inquisitor.combat.sight import turned_to
from tacmap.rules.inquisitor.combat.spending import action_refusals, overtime_warnings, spend_actions
from tacmap.rules.inquisitor.combat.target import Member, gap_yd
from tacmap.rules.inquisitor.harm.apply import lose_aim_and_watch
from tacmap.rules.inquisitor.model.effects import end_watch
from tacmap.rules.inquisitor.model.injuries import out_of_action_condition, row_of
from tacmap.rules.inquisitor.model.options import AttackOptions
from tacmap.rules.inquisitor.model.sheet import Aim, sheet_of, weapon_of, with_fields
from tacmap.rules.inquisitor.model.weapon import Weapon
from tacmap.rules.inquisitor.ranged.modifiers import AIM_BONUS, aim_levels
from tacmap.rules.inquisitor.ranged.resolve import fire, snap_shot
from tacmap.rules.inquisitor.ranged.setup import aim_points, unarmed, weapon_faults
from tacmap.rules.inquisitor.rolls import passes
from tacmap.scene import Scene, Token
from tacmap.schema import replace
from tacmap.text import t

THREAT_YD = 5


def unable_to_aim(actor: Token, weapon: Weapon) -> tuple[Refusal, ...]:
    sheet = sheet_of(actor)
    options = AttackOptions(off_hand=row_of(sheet, sheet.arm()).useless)
    return (*action_refusals(actor), *weapon_faults(actor, weapon, options))


def threat_to_aim(scene: Scene, actor: Token, target: Member) -> tuple[Token | None, tuple[Modifier, ...]]:
    """The closest enemy, if he is near enough to put the aimer off, and the Nerve test that follows."""
    enemies = (
        each for each in scene.tokens if each.opposes(actor) and not each.hidden and not out_of_action_condition(each)
    )
    near = [
        each for each in enemies if gap_yd(scene, actor, each) <= THREAT_YD and Perception(scene).look(actor, each).seen
    ]
    closest = min(near, key=lambda each: gap_yd(scene, actor, each), default=None)
    if closest is None or gap_yd(scene, actor, closest) >= gap_yd(scene, actor, target):
        return None, ()
    more = len(near) - 1
    lines = (
        Modifier("nerve", sheet_of(actor).nv, t("inq.mod.nerve", "Nerve"), base=True),
        Modifier("enemies", -10 * more, t("inq.mod.enemies", "{n} more {n:enemy|enemies} within 5 yd", n=more)),
    )
    return closest, lines if more else lines[:1]


def nerve_lines(lines: tuple[Modifier, ...], action: Action) -> tuple[Modifier, ...]:
    return tuple(replace(line, on=line.base or line.key not in action.off) for line in lines)


def check_aim(scene: Scene, action: Action) -> Verdict:
    actor = scene.token(action.actor)
    if (weapon := weapon_of(actor, action.weapon)) is None:
        raise Refused(unarmed(actor).reason)
    if not (targets := aim_points(scene, actor, action)):
        raise Refused(t("inq.refuse.no_aim", "Aiming needs a figure or a hex."))
    refusals, warnings = unable_to_aim(actor, weapon), overtime_warnings(actor)
    if not Perception(scene).look(actor, targets[0]).seen:
        refusals += (Refusal(t("inq.refuse.unseen_hex", "There is no line of sight to that hex.")),)
    if closest := threat_to_aim(scene, actor, targets[0])[0]:
        warning = t(
            "inq.warn.threat", "{whom} is closer: a failed Nerve test is a snap shot at that enemy.", whom=closest.ref
        )
        warnings = (warning, *warnings)
    return Verdict(t("inq.title.aim", "{who} aims", who=actor.ref), refusals, waits=bool(closest), warnings=warnings)


def levels_so_far(actor: Token, weapon_id: int, target: Member) -> int:
    return aim_levels(sheet_of(actor), weapon_id, target if isinstance(target, Token) else None, target.hex)


def aim(resolution: Resolution, action: Action) -> None:
    """Adds a level of aim. With a closer enemy near by, a failed Nerve test makes it a snap shot at that enemy."""
    scene, before = resolution.scene, resolution.token(action.actor)
    weapon, target = weapon_of(before, action.weapon), aim_points(scene, before, action)[0]
    assert weapon
    actor, figure = resolution.put(spend_actions(before)), target if isinstance(target, Token) else None
    resolution.log_public(
        t("inq.aims_at", "{who} aims at {whom}.", who=actor.ref, whom=figure.ref)
        if figure
        else t("inq.aims", "{who} takes aim.", who=actor.ref),
        "heading",
    )
    closest, lines = threat_to_aim(scene, actor, target)
    if closest and not _holds_aim(resolution, actor, nerve_lines(lines, action)):
        resolution.log_public(t("inq.flinches", "{who} cannot hold the aim.", who=actor.ref))
        lose_aim_and_watch(resolution, actor.id)
        if shot := snap_shot(resolution.scene, resolution.token(actor.id), weapon.id, closest):
            fire(resolution, shot)
        return
    held = Aim(weapon.id, target.hex, figure.id if figure else None, levels_so_far(actor, weapon.id, target) + 1)
    actor = turned_to(scene, with_fields(actor, aim=held, in_hand=weapon.id), held.hex, action.turn_to_face)
    resolution.put(replace(actor, firing=actor.firing or Perception(scene).look(actor, target).past_own_cover))
    end_watch(resolution, actor.id)
    resolution.log_gm(t("inq.aim_bonus", "The aim is worth {bonus:+}%.", bonus=AIM_BONUS * held.levels))


def _holds_aim(resolution: Resolution, actor: Token, lines: tuple[Modifier, ...]) -> bool:
    return passes(resolution, "nerve", t("inq.roll.nerve_aim", "Nerve test to aim"), actor, *lines)
