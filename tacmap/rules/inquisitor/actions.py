"""A turn's actions: rolling for them, spending them, and what keeps a figure from acting."""

from math import comb

from tacmap.rules.action import Action
from tacmap.rules.dice import D6
from tacmap.rules.inquisitor.injury_table import fate, helpless, speed
from tacmap.rules.inquisitor.options import MOST_DECLARED, options_of
from tacmap.rules.inquisitor.sheet import edited, sheet_of, with_doings
from tacmap.rules.plan import Plan, Refusal, Sheet
from tacmap.rules.table import Table
from tacmap.scene import Scene, Token
from tacmap.schema import Control
from tacmap.text import Text, percent, t, verbatim

SUCCESS = 4


def most_actions(token: Token) -> int:
    return min(speed(sheet_of(token)), MOST_DECLARED)


def actions_left(token: Token) -> int:
    """Until the dice are rolled, all that it could declare."""
    doings = sheet_of(token).doings
    return max(0, most_actions(token) - doings.taken) if doings.left is None else doings.left


def incapable(token: Token) -> tuple[Refusal, ...]:
    if fate(token):
        return (Refusal(t("inq.refuse.out", "{who} is out of the fight.", who=token.ref)),)
    if token.has("stunned"):
        return (Refusal(t("inq.refuse.stunned", "{who} is stunned.", who=token.ref)),)
    return ()


def unpaid(token: Token, cost: int = 1) -> tuple[Refusal, ...]:
    left = sheet_of(token).doings.left
    if left is None or cost <= left:
        return ()
    reason = t(
        "inq.refuse.actions", "That takes {cost} {cost:action|actions}; {who} has {left} left.",
        cost=cost, who=token.ref, left=left,
    )  # fmt: skip
    return (Refusal(reason),)


def hindrances(token: Token, cost: int = 1, fights_fire: bool = False) -> tuple[Refusal, ...]:
    """Why it cannot take an ordinary action now."""
    refusals = list(incapable(token))
    if token.has("pinned"):
        refusals.append(Refusal(t("inq.refuse.pinned", "{who} is pinned and must first recover.", who=token.ref)))
    if sheet_of(token).fires and not fights_fire:
        refusals.append(
            Refusal(t("inq.refuse.burning", "{who} is burning and can only fight the fire.", who=token.ref))
        )
    return (*refusals, *unpaid(token, cost))


def overtime(token: Token, cost: int = 1) -> tuple[Text, ...]:
    """A warning, for a GM who rolls no action dice."""
    if sheet_of(token).doings.left is not None or cost <= actions_left(token):
        return ()
    return (t("inq.warn.overtime", "This is more actions than {who}'s Speed allows in a turn.", who=token.ref),)


def spent(token: Token, cost: int = 1) -> Token:
    doings = sheet_of(token).doings
    left = None if doings.left is None else max(0, doings.left - cost)
    token = with_doings(token, taken=doings.taken + cost, left=left, just_moved=False, other_hand_due=False)
    return edited(token, last_pace=None, last_yd=0) if cost else token


def mishap_chance(dice: int) -> float:
    """Of more ones than sixes, which is half the chance that they differ in number."""
    ties = sum(comb(dice, n) * comb(dice - n, n) * 4 ** (dice - 2 * n) for n in range(dice // 2 + 1))
    return float(1 - ties / 6**dice) / 2


def _declared(token: Token, action: Action) -> int:
    return min(options_of(action).declared or MOST_DECLARED, most_actions(token))


def plan_roll(scene: Scene, action: Action) -> Plan:
    actor = scene.token(action.actor)
    sheet, declared = sheet_of(actor), _declared(actor, action)
    dice, refusals = speed(sheet), incapable(actor)
    if sheet.doings.left is not None:
        refusals += (Refusal(t("inq.refuse.rolled", "{who} has already rolled for this turn.", who=actor.ref)),)
    chances = [1.0, *(sum(comb(dice, k) for k in range(n, dice + 1)) / 2**dice for n in range(2, declared + 1))]
    risk = percent(mishap_chance(dice))
    return Plan(
        t("inq.title.roll_actions", "{who}: action dice", who=actor.ref),
        refusals,
        need=t("inq.need.actions", "{dice}D6, each 4 or more", dice=dice),
        controls=(Control("declared", t("inq.declared", "Declared"), "number", declared, (), 1, most_actions(actor)),),
        table=Sheet(
            (t("inq.column.actions", "Actions"), t("inq.column.at_least", "At least this many")),
            tuple((verbatim(n), verbatim(percent(chance))) for n, chance in enumerate(chances, 1)),
        ),
        notes=(t("inq.note.mishap", "A risky action goes wrong on more ones than sixes: {chance}.", chance=risk),),
    )


def roll_actions(table: Table, action: Action) -> None:
    actor = table.token(action.actor)
    table.tell(t("inq.rolls_actions", "{who} rolls for actions.", who=actor.ref), "heading")
    faces = tuple(
        table.roll("actions", D6, t("inq.roll.action", "Action die {n}", n=n + 1), by=actor, need=SUCCESS)
        for n in range(speed(sheet_of(actor)))
    )
    won = max(1, min(_declared(actor, action), sum(face >= SUCCESS for face in faces)))
    mishap = faces.count(1) > faces.count(6)
    table.say(t("inq.actions_won", "Rolled {faces}: {won} {won:action|actions}.", faces=faces, won=won), "result")
    if mishap:
        table.say(t("inq.mishap_due", "More ones than sixes: the first risky action will go wrong."), "result")
    actor = table.put(with_doings(actor, left=won, mishap=mishap))
    if actor.has("pinned"):
        _recover(table, actor)


def plan_recover(scene: Scene, action: Action) -> Plan:
    actor = scene.token(action.actor)
    refusals = incapable(actor) + unpaid(actor)
    if not actor.has("pinned"):
        refusals += (Refusal(t("inq.refuse.not_pinned", "{who} is not pinned.", who=actor.ref), final=True),)
    return Plan(t("inq.title.recover", "{who} recovers", who=actor.ref), refusals, waits=False)


def recover(table: Table, action: Action) -> None:
    _recover(table, table.token(action.actor))


def _recover(table: Table, token: Token) -> None:
    table.put(spent(token).without_conditions("pinned"))
    table.tell(t("inq.recovers", "{who} spends an action to recover from being pinned.", who=token.ref), "heading")


def plan_pause(scene: Scene, action: Action) -> Plan:
    actor = scene.token(action.actor)
    return Plan(t("inq.title.pause", "{who} pauses for breath", who=actor.ref), hindrances(actor), waits=False)


def pause(table: Table, action: Action) -> None:
    actor = table.put(spent(table.token(action.actor)))
    table.tell(t("inq.pauses", "{who} pauses for breath.", who=actor.ref), "heading")


def plan_pass(scene: Scene, action: Action) -> Plan:
    return Plan(t("inq.title.pass", "{who} waits", who=scene.token(action.actor).ref), waits=False)


def do_nothing(table: Table, action: Action) -> None:
    """A pinned figure has no say in how its next action is spent."""
    actor = table.token(action.actor)
    if actor.has("pinned") and not helpless(actor) and not unpaid(actor):
        _recover(table, actor)
    else:
        table.tell(t("inq.waits", "{who} waits.", who=actor.ref), "heading")
