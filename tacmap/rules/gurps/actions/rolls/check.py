"""The `check` action: a roll against any attribute, skill or number, or a Quick Contest."""

import re
from typing import Annotated

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Plan, Verdict
from tacmap.rules.api.protocol import Offer
from tacmap.rules.engine.modifiers import Modifier, total, with_gm_modifiers
from tacmap.rules.engine.resolution import Refused, Resolution
from tacmap.rules.gurps.combat.maneuvers import action_title
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.rules.gurps.rolls import (
    DX,
    HT,
    IQ,
    ROLLS,
    SHOCK,
    ST,
    WILL,
    SuccessRoll,
    chance_of,
    dexterity,
    health,
    itemised_score,
    quick_contest,
    roll_against,
    roll_needed,
)
from tacmap.scene import Scene, Token
from tacmap.schema import Choice, Control, Field, Record, plain, replace, unknown
from tacmap.text import Text, percent, t, verbatim

CHECK = t("gurps.any_roll", "Roll attribute or skill")
CONTEST = t("gurps.any_contest", "Quick Contest")
_PER = t("gurps.per", "Per")
_ATTRIBUTES = {"st": ST, "dx": DX, "iq": IQ, "ht": HT, "will": WILL, "per": _PER}
_LONG_NAMES = {"strength": "st", "dexterity": "dx", "intelligence": "iq", "health": "ht", "perception": "per"}


class CheckOptions(Record, frozen=True):
    against: Annotated[str, Field(longest=300)] = "dx"
    """An attribute, a skill or a number."""
    versus: Annotated[str, Field(longest=300)] = ""
    """What the target rolls in a contest. Without it, every target makes the same roll as the actor."""
    number: Annotated[int, Field(low=0, high=999)] = 0
    """A number to roll against in place of `against`, or 0."""


def scores(token: Token) -> dict[str, tuple[Text, int]]:
    """All that a figure can roll against, by key, with its name and level: attributes, skills, then weapons."""
    sheet = sheet_of(token)
    levels = (sheet.st_now, sheet.dx, sheet.iq, sheet.ht, sheet.willpower, sheet.perception)
    found = {key: (name, level) for (key, name), level in zip(_ATTRIBUTES.items(), levels, strict=True)}
    weapons = [(each.name, each.skill) for each in sheet.melee] + [(each.name, each.skill) for each in sheet.weapons]
    for name, level in (*sorted(sheet.skills.items()), *weapons):
        found.setdefault(name, (verbatim(name), level))
    return found


def _folded(name: str) -> str:
    return re.sub(r"/tl ?\d*", "", " ".join(plain(name).casefold().split()))


def score_key(token: Token, typed: str) -> str | None:
    """The key in `scores` that was meant. A skill's speciality may be left out if it has only one."""
    wanted, keys = _LONG_NAMES.get(_folded(typed), _folded(typed)), scores(token)
    if exact := [key for key in keys if _folded(key) == wanted]:
        return exact[0]
    near = [key for key in keys if _folded(key).partition(" (")[0] == wanted]
    return near[0] if len(near) == 1 else None


def score_lines(token: Token, typed: str, field: str) -> tuple[Modifier, ...]:
    """The itemised score that the GM named. Raises Refused, naming the option `field`, if there is none."""
    if re.fullmatch(r"-?\d{1,4}", plain(typed)):
        return itemised_score(int(plain(typed)), t("gurps.check.number", "Number"))
    sheet, key = sheet_of(token), score_key(token, typed)
    if key is None:
        cause = unknown(typed, scores(token)).text
        raise Refused(t("gurps.check.no_score", "{who}: {cause}", who=token.ref, cause=cause), field)
    if key in ("dx", "ht"):
        return dexterity(token) if key == "dx" else health(sheet)
    name, level = scores(token)[key]
    return itemised_score(level, name, (0 if key in ("st", "will", "per") else -sheet.shock, SHOCK))


def _sides(scene: Scene, action: Action) -> list[tuple[Token, tuple[Modifier, ...]]]:
    """Each figure that rolls, with its itemised score. The GM's modifiers do not go to a contest's other side."""
    options, actor = action.options, scene.token(action.actor)
    against = str(options.number or options.against)
    others = [scene.token(each) for each in dict.fromkeys(action.targets) if each != actor.id]
    if options.versus and len(others) != 1:
        raise Refused(t("gurps.check.no_opponent", "A contest needs one other figure."))
    rollers = [actor] if options.versus else [actor, *others]
    sides = [(each, with_gm_modifiers(score_lines(each, against, "against"), action, each)) for each in rollers]
    return [*sides, (others[0], score_lines(others[0], options.versus, "versus"))] if options.versus else sides


def _named(lines: tuple[Modifier, ...]) -> Text:
    return t("gurps.check.of", "{score} roll", score=lines[0].reason)


def check_check(scene: Scene, action: Action) -> Verdict:
    actor, lines = _sides(scene, action)[0]
    return Verdict(action_title(actor, CONTEST if action.options.versus else _named(lines)))


def check(resolution: Resolution, action: Action) -> None:
    """Makes the rolls. The players read of their own figures' plain rolls, and the GM alone of the rest."""
    sides = _sides(resolution.scene, action)
    if action.options.versus:
        resolution.log_gm(action_title(sides[0][0], CONTEST), "heading")
        if outcome := quick_contest(resolution, CONTEST, *sides, purpose="check"):
            text = t("gurps.check.wins", "{who} wins the contest.", who=sides[0 if outcome > 0 else 1][0].ref)
        else:
            text = t("gurps.check.tie", "The contest is a tie.")
        resolution.log_gm(text, "result")
        return
    for token, lines in sides:
        log = resolution.log_public if token.side == "players" else resolution.log_gm
        log(action_title(token, _named(lines)), "heading")
        if roll_against(resolution, "check", _named(lines), token, lines).success:
            log(t("gurps.check.succeeds", "{who} succeeds.", who=token.ref), "result")
        else:
            log(t("gurps.check.fails", "{who} fails.", who=token.ref), "result")


def _chance_to_win(need: int, opposed: int) -> float:
    def ranks(target: int) -> list[tuple[tuple[bool, int], float]]:
        return [((SuccessRoll(roll, target).success, target - roll), chance) for roll, chance in ROLLS]

    return sum(p * q for own, p in ranks(need) for other, q in ranks(opposed) if own > other)


def score_control(token: Token, key: str, label: Text, typed: str) -> Control:
    """A list of the figure's scores, with the one that was named picked."""
    choices = [
        Choice(each, t("modifier.base", "{reason} {value}", reason=name, value=level))
        for each, (name, level) in scores(token).items()
    ]
    if (picked := score_key(token, typed)) is None:
        choices.append(Choice(typed, verbatim(typed)))
    return Control(key, label, "choice", picked or typed, tuple(choices))


def with_roll(plan: Plan, lines: tuple[Modifier, ...], *controls: Control) -> Plan:
    """The plan of an action that is one success roll."""
    need = total(lines)
    return replace(
        plan,
        caption=t("gurps.check.chance", "{chance} to succeed", chance=percent(chance_of(need))),
        modifiers=lines,
        need=roll_needed(need),
        controls=controls,
    )


def describe_check(scene: Scene, action: Action, plan: Plan) -> Plan:
    options, sides = action.options, _sides(scene, action)
    actor, lines = sides[0]
    own = score_control(actor, "against", t("gurps.check.against", "Roll against"), options.against)
    number = Control("number", t("gurps.check.or_number", "Or a number"), "number", options.number, low=0)
    if not options.versus:
        return with_roll(plan, lines, own, number)
    foe, opposed = sides[1]
    versus = score_control(foe, "versus", t("gurps.check.versus", "{who} rolls", who=foe.ref), options.versus)
    chance = percent(_chance_to_win(total(lines), total(opposed)))
    caption = t("gurps.check.chance_to_win", "{chance} to win", chance=chance)
    return replace(with_roll(plan, lines, own, versus, number), caption=caption)


def check_offers(token: Token) -> tuple[Offer, ...]:
    return (
        Offer(Action(token.id, "check", CheckOptions()), CHECK, folded=True),
        Offer(Action(token.id, "check", CheckOptions(versus="per")), CONTEST, "figure", folded=True),
    )
