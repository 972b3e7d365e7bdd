"""Rolling for a turn's actions."""

from math import comb
from typing import Annotated

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Refusal, Verdict
from tacmap.rules.engine.dice import D6
from tacmap.rules.engine.modifiers import Modifier
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.inquisitor.actions.pause import recover_from_pinning
from tacmap.rules.inquisitor.combat.spending import incapacity_refusals, most_actions
from tacmap.rules.inquisitor.model.injuries import speed
from tacmap.rules.inquisitor.model.options import MOST_DECLARED
from tacmap.rules.inquisitor.model.sheet import sheet_of, with_turn_record
from tacmap.scene import Scene, Token
from tacmap.schema import Field, Record
from tacmap.text import t

SUCCESS = 4


class ActionDiceOptions(Record, frozen=True):
    declared: Annotated[int | None, Field(low=1, high=MOST_DECLARED)] = None
    """The actions declared. None declares as many as Speed allows."""


def mishap_chance(dice: int) -> float:
    """Returns the chance that the action dice show more ones than sixes.

    That is half the chance that the two counts differ.
    """
    ties = sum(comb(dice, n) * comb(dice - n, n) * 4 ** (dice - 2 * n) for n in range(dice // 2 + 1))
    return float(1 - ties / 6**dice) / 2


def declared_actions(token: Token, action: Action) -> int:
    return min(action.options.declared or MOST_DECLARED, most_actions(token))


def check_roll(scene: Scene, action: Action) -> Verdict:
    actor = scene.token(action.actor)
    refusals = incapacity_refusals(actor)
    if sheet_of(actor).this_turn.left is not None:
        refusals += (Refusal(t("inq.refuse.rolled", "{who} has already rolled for this turn.", who=actor.ref)),)
    return Verdict(t("inq.title.roll_actions", "{who}: action dice", who=actor.ref), refusals)


def roll_actions(resolution: Resolution, action: Action) -> None:
    actor = resolution.token(action.actor)
    resolution.log_public(t("inq.rolls_actions", "{who} rolls for actions.", who=actor.ref), "heading")
    needed = Modifier("base", SUCCESS, t("inq.offer.roll_actions", "Action dice"), base=True)
    faces = tuple(
        resolution.roll(
            "actions", D6, t("inq.roll.action", "Action die {n}", n=n + 1),
            by=actor, need=SUCCESS, chance=0.5, at_least=True, modifiers=(needed,),
        )
        for n in range(speed(sheet_of(actor)))
    )  # fmt: skip
    won = max(1, min(declared_actions(actor, action), sum(face >= SUCCESS for face in faces)))
    mishap = faces.count(1) > faces.count(6)
    news = t("inq.actions_won", "Rolled {faces}: {won} {won:action|actions}.", faces=faces, won=won)
    resolution.log_gm(news, "result")
    if mishap:
        resolution.log_gm(t("inq.mishap_due", "More ones than sixes: the first risky action will go wrong."), "result")
    actor = resolution.put(with_turn_record(actor, left=won, mishap=mishap))
    if actor.has("pinned"):
        recover_from_pinning(resolution, actor)
