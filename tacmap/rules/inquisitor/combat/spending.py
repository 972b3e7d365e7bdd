"""The actions that a figure has in a turn, what they cost, and what keeps it from acting."""

from tacmap.rules.api.plan import Refusal
from tacmap.rules.inquisitor.model.injuries import out_of_action_condition, speed
from tacmap.rules.inquisitor.model.options import MOST_DECLARED
from tacmap.rules.inquisitor.model.sheet import sheet_of, with_fields, with_turn_record
from tacmap.scene import Token
from tacmap.text import Text, t


def most_actions(token: Token) -> int:
    return min(speed(sheet_of(token)), MOST_DECLARED)


def actions_left(token: Token) -> int:
    """Returns the actions left this turn. Until the dice are rolled, that is all that it could still declare."""
    this_turn = sheet_of(token).this_turn
    return max(0, most_actions(token) - this_turn.taken) if this_turn.left is None else this_turn.left


def incapacity_refusals(token: Token) -> tuple[Refusal, ...]:
    if out_of_action_condition(token):
        return (Refusal(t("inq.refuse.out", "{who} is out of the fight.", who=token.ref)),)
    if token.has("stunned"):
        return (Refusal(t("inq.refuse.stunned", "{who} is stunned.", who=token.ref)),)
    return ()


def cost_refusals(token: Token, cost: int = 1) -> tuple[Refusal, ...]:
    """Returns a refusal if the action dice have left the figure fewer actions than `cost`."""
    left = sheet_of(token).this_turn.left
    if left is None or cost <= left:
        return ()
    reason = t(
        "inq.refuse.actions", "That takes {cost} {cost:action|actions}; {who} has {left} left.",
        cost=cost, who=token.ref, left=left,
    )  # fmt: skip
    return (Refusal(reason),)


def action_refusals(token: Token, cost: int = 1, fights_fire: bool = False) -> tuple[Refusal, ...]:
    """Returns the reasons why the figure cannot take an ordinary action now."""
    refusals = list(incapacity_refusals(token))
    if token.has("pinned"):
        refusals.append(Refusal(t("inq.refuse.pinned", "{who} is pinned and must first recover.", who=token.ref)))
    if sheet_of(token).fires and not fights_fire:
        refusals.append(
            Refusal(t("inq.refuse.burning", "{who} is burning and can only fight the fire.", who=token.ref))
        )
    return (*refusals, *cost_refusals(token, cost))


def overtime_warnings(token: Token, cost: int = 1) -> tuple[Text, ...]:
    """Returns a warning if this takes more actions than Speed allows, for a GM who rolls no action dice."""
    if sheet_of(token).this_turn.left is not None or cost <= actions_left(token):
        return ()
    return (t("inq.warn.overtime", "This is more actions than {who}'s Speed allows in a turn.", who=token.ref),)


def spend_actions(token: Token, cost: int = 1) -> Token:
    this_turn = sheet_of(token).this_turn
    left = None if this_turn.left is None else max(0, this_turn.left - cost)
    token = with_turn_record(token, taken=this_turn.taken + cost, left=left, just_moved=False, other_hand_due=False)
    return with_fields(token, last_pace=None, last_yd=0) if cost else token
