"""Aiming, and the Nerve test to hold an aim with an enemy close by."""

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Odds, Plan, Refusal
from tacmap.rules.api.shapes import Line
from tacmap.rules.engine.modifiers import Modifier, total
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.inquisitor.combat.sight import look, turned_to
from tacmap.rules.inquisitor.combat.spending import action_refusals, overtime_warnings, spend_actions
from tacmap.rules.inquisitor.combat.target import Member, gap_yd, hex_of
from tacmap.rules.inquisitor.harm.apply import lose_aim_and_watch
from tacmap.rules.inquisitor.model.effects import end_watch
from tacmap.rules.inquisitor.model.injuries import out_of_action_condition, row_of
from tacmap.rules.inquisitor.model.options import Options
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
    options = Options(off_hand=row_of(sheet, sheet.arm()).useless)
    return (*action_refusals(actor), *weapon_faults(actor, weapon, options))


def _threat(scene: Scene, actor: Token, target: Member) -> tuple[Token | None, tuple[Modifier, ...]]:
    """The closest enemy, if he is near enough to put the aimer off, and the Nerve test that follows."""
    enemies = (
        each for each in scene.tokens if each.opposes(actor) and not each.hidden and not out_of_action_condition(each)
    )
    near = [each for each in enemies if gap_yd(actor, each) <= THREAT_YD and look(scene, actor, each).seen]
    closest = min(near, key=lambda each: gap_yd(actor, each), default=None)
    if closest is None or gap_yd(actor, closest) >= gap_yd(actor, target):
        return None, ()
    more = len(near) - 1
    lines = (
        Modifier("nerve", sheet_of(actor).nv, t("inq.mod.nerve", "Nerve"), base=True),
        Modifier("enemies", -10 * more, t("inq.mod.enemies", "{n} more {n:enemy|enemies} within 5 yd", n=more)),
    )
    return closest, lines if more else lines[:1]


def _nerve(lines: tuple[Modifier, ...], action: Action) -> tuple[Modifier, ...]:
    return tuple(replace(line, on=line.base or line.key not in action.off) for line in lines)


def plan_aim(scene: Scene, action: Action) -> Plan:
    actor = scene.token(action.actor)
    title, weapon = t("inq.title.aim", "{who} aims", who=actor.ref), weapon_of(actor, action.weapon)
    if weapon is None:
        return Plan(title, (unarmed(actor),))
    if not (targets := aim_points(scene, actor, action)):
        return Plan(title, (Refusal(t("inq.refuse.no_aim", "Aiming needs a figure or a hex."), final=True),))
    refusals, target = unable_to_aim(actor, weapon), targets[0]
    if not look(scene, actor, target).seen:
        refusals += (Refusal(t("inq.refuse.unseen_hex", "There is no line of sight to that hex.")),)
    bonus = AIM_BONUS * (_levels(actor, weapon.id, target) + 1)
    line = Line((scene.grid.centre(actor.hex), scene.grid.centre(hex_of(target))), dashed=True, tone="info")
    caption = t("inq.caption.aim", "Aim {bonus:+}%", bonus=bonus)
    plan = Plan(title, refusals, waits=False, caption=caption, warnings=overtime_warnings(actor), shapes=(line,))
    closest, lines = _threat(scene, actor, target)
    if closest is None:
        return plan
    need = total(lines := _nerve(lines, action))
    chance = min(max(need, 0), 100) / 100
    warning = t(
        "inq.warn.threat", "{whom} is closer: a failed Nerve test is a snap shot at that enemy.", whom=closest.ref
    )
    return replace(
        plan,
        waits=True,
        modifiers=lines,
        need=t("inq.need", "Roll ≤ {need}", need=need),
        odds=Odds(chance, chance),
        warnings=(warning, *plan.warnings),
    )


def _levels(actor: Token, weapon_id: int, target: Member) -> int:
    return aim_levels(sheet_of(actor), weapon_id, target if isinstance(target, Token) else None, hex_of(target))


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
    closest, lines = _threat(scene, actor, target)
    if closest and not _holds_aim(resolution, actor, _nerve(lines, action)):
        resolution.log_public(t("inq.flinches", "{who} cannot hold the aim.", who=actor.ref))
        lose_aim_and_watch(resolution, actor.id)
        if shot := snap_shot(resolution.scene, resolution.token(actor.id), weapon.id, closest):
            fire(resolution, shot)
        return
    held = Aim(weapon.id, hex_of(target), figure.id if figure else None, _levels(actor, weapon.id, target) + 1)
    actor = turned_to(scene, with_fields(actor, aim=held, in_hand=weapon.id), held.hex, action.turn_to_face)
    resolution.put(replace(actor, firing=actor.firing or look(scene, actor, target).past_own_cover))
    end_watch(resolution, actor.id)
    resolution.log_gm(t("inq.aim_bonus", "The aim is worth {bonus:+}%.", bonus=AIM_BONUS * held.levels))


def _holds_aim(resolution: Resolution, actor: Token, lines: tuple[Modifier, ...]) -> bool:
    resolution.explain(lines, total(lines))
    return passes(resolution, "nerve", t("inq.roll.nerve_aim", "Nerve test to aim"), actor, total(lines))
