"""Aiming, and the Nerve test to hold an aim with an enemy close by."""

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Odds, Plan, Refusal
from tacmap.rules.api.shapes import Line
from tacmap.rules.engine.modifiers import Modifier, total
from tacmap.rules.engine.resolution import Table
from tacmap.rules.inquisitor.combat.sight import look, turned_to
from tacmap.rules.inquisitor.combat.spending import hindrances, overtime, spent
from tacmap.rules.inquisitor.combat.target import Member, gap_yd, hex_of
from tacmap.rules.inquisitor.harm.apply import distract
from tacmap.rules.inquisitor.model.effects import end_watch
from tacmap.rules.inquisitor.model.injuries import fate, row_of
from tacmap.rules.inquisitor.model.options import Options
from tacmap.rules.inquisitor.model.sheet import Aim, edited, sheet_of, weapon_index
from tacmap.rules.inquisitor.ranged.modifiers import AIM_BONUS, aim_levels
from tacmap.rules.inquisitor.ranged.resolve import fire, snap_shot
from tacmap.rules.inquisitor.ranged.setup import aim_points, unarmed, weapon_faults
from tacmap.rules.inquisitor.rolls import passes
from tacmap.scene import Scene, Token
from tacmap.schema import replace
from tacmap.text import t

THREAT_YD = 5


def unable_to_aim(actor: Token, index: int) -> tuple[Refusal, ...]:
    sheet = sheet_of(actor)
    options = Options(off_hand=row_of(sheet, sheet.arm()).useless)
    return (*hindrances(actor), *weapon_faults(actor, sheet.weapons[index], options))


def _threat(scene: Scene, actor: Token, mark: Member) -> tuple[Token | None, tuple[Modifier, ...]]:
    """The closest enemy, if he is near enough to put the aimer off, and the Nerve test that follows."""
    enemies = (each for each in scene.tokens if each.opposes(actor) and not each.hidden and not fate(each))
    near = [each for each in enemies if gap_yd(actor, each) <= THREAT_YD and look(scene, actor, each).seen]
    closest = min(near, key=lambda each: gap_yd(actor, each), default=None)
    if closest is None or gap_yd(actor, closest) >= gap_yd(actor, mark):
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
    title, index = t("inq.title.aim", "{who} aims", who=actor.ref), weapon_index(actor, action.weapon)
    if index is None:
        return Plan(title, (unarmed(actor),))
    if not (marks := aim_points(scene, actor, action)):
        return Plan(title, (Refusal(t("inq.refuse.no_aim", "Aiming needs a figure or a hex."), final=True),))
    refusals, mark = unable_to_aim(actor, index), marks[0]
    if not look(scene, actor, mark).seen:
        refusals += (Refusal(t("inq.refuse.unseen_hex", "There is no line of sight to that hex.")),)
    bonus = AIM_BONUS * (_levels(actor, index, mark) + 1)
    line = Line((scene.grid.centre(actor.hex), scene.grid.centre(hex_of(mark))), dashed=True, tone="info")
    caption = t("inq.caption.aim", "Aim {bonus:+}%", bonus=bonus)
    plan = Plan(title, refusals, waits=False, caption=caption, warnings=overtime(actor), shapes=(line,))
    closest, lines = _threat(scene, actor, mark)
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


def _levels(actor: Token, index: int, mark: Member) -> int:
    return aim_levels(sheet_of(actor), index, mark if isinstance(mark, Token) else None, hex_of(mark))


def aim(table: Table, action: Action) -> None:
    scene, before = table.scene, table.token(action.actor)
    index, mark = weapon_index(before, action.weapon) or 0, aim_points(scene, before, action)[0]
    actor, target = table.put(spent(before)), mark if isinstance(mark, Token) else None
    table.tell(
        t("inq.aims_at", "{who} aims at {whom}.", who=actor.ref, whom=target.ref)
        if target
        else t("inq.aims", "{who} takes aim.", who=actor.ref),
        "heading",
    )
    closest, lines = _threat(scene, actor, mark)
    if closest and not _holds_aim(table, actor, _nerve(lines, action)):
        table.tell(t("inq.flinches", "{who} cannot hold the aim.", who=actor.ref))
        distract(table, actor.id)
        if shot := snap_shot(table.scene, table.token(actor.id), index, closest):
            fire(table, shot)
        return
    held = Aim(index, hex_of(mark), target.id if target else None, _levels(actor, index, mark) + 1)
    actor = turned_to(scene, edited(actor, aim=held, in_hand=index), held.hex, action.turn_to_face)
    table.put(replace(actor, firing=actor.firing or look(scene, actor, mark).past_own_cover))
    end_watch(table, actor.id)
    table.say(t("inq.aim_bonus", "The aim is worth {bonus:+}%.", bonus=AIM_BONUS * held.levels))


def _holds_aim(table: Table, actor: Token, lines: tuple[Modifier, ...]) -> bool:
    table.explain(lines, total(lines))
    return passes(table, "nerve", t("inq.roll.nerve_aim", "Nerve test to aim"), actor, total(lines))
