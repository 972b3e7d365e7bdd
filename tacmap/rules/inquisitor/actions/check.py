"""The `check` action: a test of any characteristic, skill or number, or a contest between two figures."""

import re

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Verdict
from tacmap.rules.api.status import Score
from tacmap.rules.engine.modifiers import Modifier, with_gm_modifiers
from tacmap.rules.engine.resolution import Refused, Resolution
from tacmap.rules.inquisitor.model.sheet import sheet_of
from tacmap.rules.inquisitor.rolls import chance_of, characteristic, margin_of_test
from tacmap.rules.inquisitor.tables import CHARACTERISTICS
from tacmap.scene import Scene, Token
from tacmap.schema import Record, plain, replace
from tacmap.text import render, t, verbatim


class CheckOptions(Record, frozen=True):
    against: str | int = "i"
    """A characteristic, a skill or a number."""
    versus: str | int | None = None
    """The same for the target of a contest. By default it tests what the actor does."""


def scores_of(token: Token) -> tuple[Score, ...]:
    sheet = sheet_of(token)
    return (
        *(Score(key, label, verbatim(f"{getattr(sheet, key)}%"), True) for key, label in CHARACTERISTICS.items()),
        *(Score(name, verbatim(name), verbatim(f"{level}%")) for name, level in sheet.skills.items()),
    )


def _base(token: Token, named: str | int, field: str) -> Modifier:
    """Returns the number that a name stands for. Raises Refused if the figure has no such thing."""
    wanted, skills = plain(str(named)).casefold(), sheet_of(token).skills
    if number := re.fullmatch(r"(\d{1,4})\s*%?", wanted):
        return Modifier("number", int(number[1]), t("inq.mod.number", "Number"), base=True)
    for key, label in CHARACTERISTICS.items():
        if wanted in (key, render(label).casefold()) and named not in skills:
            return characteristic(token, key)
    for name, level in skills.items():
        if plain(name).casefold() == wanted:
            return Modifier("skill", level, verbatim(name), base=True)
    reason = t(
        "inq.refuse.no_score", "{who} has no characteristic or skill “{name}”.", who=token.ref, name=str(named)[:60]
    )
    raise Refused(reason, field)


def own_modifiers(scene: Scene, action: Action) -> tuple[Modifier, ...]:
    """Returns the lines of the actor's test. Modifiers pinned to the figure are for its attacks, and are left out."""
    actor = scene.token(action.actor)
    return with_gm_modifiers((_base(actor, action.options.against, "against"),), action, replace(actor, modifiers=()))


def rival_of(scene: Scene, action: Action) -> tuple[Token, Modifier] | None:
    """Returns the other figure in a contest and its number, or None for a plain test."""
    options: CheckOptions = action.options
    if (rival := next((scene.token(each) for each in action.targets if each != action.actor), None)) is None:
        if options.versus is not None:
            raise Refused(t("inq.refuse.no_rival", "A contest needs another figure."), "versus")
        return None
    return rival, _base(rival, options.against if options.versus is None else options.versus, "versus")


def chance_to_win(own: int, other: int) -> float:
    """Returns the chance that a test has the better margin of two."""
    return sum(1 - chance_of(other - own + roll) for roll in range(1, 101)) / 100


def check_test(scene: Scene, action: Action) -> Verdict:
    who, score = scene.token(action.actor).ref, own_modifiers(scene, action)[0].reason
    if rival := rival_of(scene, action):
        return Verdict(t("inq.title.contest", "{who} against {whom}", who=who, whom=rival[0].ref))
    return Verdict(t("inq.title.test", "{who}: {score}", who=who, score=score))


def roll_test(resolution: Resolution, action: Action) -> None:
    """Rolls the test or the contest. The players read of it only if the actor is theirs."""
    actor, lines = resolution.token(action.actor), own_modifiers(resolution.scene, action)
    rival, score = rival_of(resolution.scene, action), lines[0].reason
    heading = t("inq.tests", "{who} tests {score}.", who=actor.ref, score=score)
    theirs = actor.side == "players"
    resolution.log_gm(heading, "heading", heading if theirs else None)
    margin = margin_of_test(resolution, "check", score, actor, *lines)
    if rival is None:
        news = (
            t("inq.succeeds", "{who} succeeds by {n}.", who=actor.ref, n=margin)
            if margin >= 0
            else t("inq.fails", "{who} fails by {n}.", who=actor.ref, n=-margin)
        )
        resolution.log_gm(news, "result", news if theirs else None)
        return
    other, base = rival
    lead = margin - margin_of_test(resolution, "check", base.reason, other, base)
    winner = actor if lead > 0 else other
    news = t("inq.wins_by", "{who} wins the contest by {n}.", who=winner.ref, n=abs(lead))
    seen = t("inq.wins", "{who} wins the contest.", who=winner.ref)
    if not lead:
        news = seen = t("inq.tie", "The contest is a tie.")
    resolution.log_gm(news, "result", seen if theirs else None)
