"""Other ways to make the attack in hand, each with its exact odds."""

from collections.abc import Iterator
from typing import NamedTuple

from tacmap.play.odds.maps import Work
from tacmap.play.run import turns
from tacmap.play.run.perform import perform, plan_of
from tacmap.play.state.encounter import Encounter, Turn
from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Odds, Plan
from tacmap.rules.api.registry import system_of
from tacmap.rules.engine.dispatch import with_default_options
from tacmap.rules.engine.resolution import Resolution, Unanswered
from tacmap.scene import Scene
from tacmap.schema import Control, replace, with_value
from tacmap.text import Text, t

_COUNTS = ("shots", "seconds")
_LEVELS = ("deceptive",)
"""The numbers whose every value is a choice of its own, and costs no ammunition."""
_TACTICS = ("rapid", "dual")
_MOST_COUNTS = 16
_AIM_KEY = "A"


class Option(NamedTuple):
    label: Text
    action: Action
    """What to do now: the attack, or the aim that comes before it."""
    odds: Odds
    left_out: tuple[Text, ...] = ()
    """On the attack as it stands: why each manoeuvre that has no row is not allowed."""


def comparable(action: Action, plan: Plan) -> bool:
    """Whether Compare applies: the action is an attack on one target, with an expected injury."""
    return plan.attack and len(action.targets) == 1 and plan.odds is not None and plan.odds.expected is not None


def compare(scene: Scene, action: Action, plan: Plan) -> Work[list[Option]]:
    """Lists variants of the attack with their odds.

    The attack as it stands comes first, and each of the rest differs from it in one thing.
    """
    assert plan.odds
    action = with_default_options(system_of(scene).actions, action)
    options, tried = [Option(t("compare.now", "As it stands"), action, plan.odds)], [action.options]
    variants = list(_variants(plan, action))
    after_a_count, left_out = False, []
    for done, (label, choices, is_count) in enumerate(variants):
        yield done / len(variants)
        if choices not in tried:
            tried.append(choices)
            other = replace(action, options=choices)
            planned = plan_of(scene, other)
            if getattr(choices, "maneuver", None) != getattr(action.options, "maneuver", None):
                left_out += [each.reason for each in planned.refusals if each not in plan.refusals][:1]
            if odds := _odds_if_allowed(planned, plan):
                if is_count and after_a_count and _much_the_same(odds, options[-1].odds):
                    continue  # It only spends more ammunition.
                options.append(Option(label, other, odds))
                after_a_count = is_count

    options[0] = options[0]._replace(left_out=tuple(dict.fromkeys(left_out)))
    return options + _after_aiming(scene, action, plan)


def _much_the_same(one: Odds, other: Odds) -> bool:
    return abs((one.expected or 0) - (other.expected or 0)) < 0.05 and abs((one.drop or 0) - (other.drop or 0)) < 0.005


def ranked(options: list[Option], by_drop: bool = False) -> list[Option]:
    """Sorts options best first, by expected injury or by the chance to drop the target."""

    def merit(option: Option) -> tuple[float, float]:
        injury, drop = round(option.odds.expected or 0, 9), round(option.odds.drop or 0, 9)
        return (drop, injury) if by_drop else (injury, drop)

    return sorted(options, key=merit, reverse=True)


def _odds_if_allowed(other: Plan, plan: Plan) -> Odds | None:
    """Returns a variant's odds, or None if it has none or is refused.

    A refusal that the attack in hand already has, such as an empty weapon, rules nothing out.
    """
    allowed = all(refusal in plan.refusals for refusal in other.refusals)
    return other.odds if allowed and other.odds and other.odds.expected is not None else None


def _variants(plan: Plan, action: Action) -> Iterator[tuple[Text, object, bool]]:
    """Yields each variant's label and options, and whether it only changes the number of shots."""
    for place in plan.locations:
        if place.options is not None and place.chance is not None and not place.chosen:
            through = t("compare.through", "{location}, in cover", location=place.label)
            yield through if place.exposure == "covered" else place.label, place.options, False
    yield from (
        (way.label, way.options, False) for way in plan.alternatives if way.chance is not None and not way.chosen
    )
    for control in plan.controls:
        for label, value in _values(control, plan):
            if value != control.value:
                yield label, with_value(action.options, control.key, value), control.key in _COUNTS


def _values(control: Control, plan: Plan) -> list[tuple[Text, object]]:
    if control.key == "mode" and not plan.alternatives:
        return [(choice.label, choice.value) for choice in control.choices]
    if control.key == "maneuver" and any(each.key in _TACTICS for each in plan.controls):
        return [(choice.label, choice.value) for choice in control.choices]
    if control.key in _TACTICS:
        return [
            (
                t("compare.without", "No {what}", what=control.label) if control.value else control.label,
                not control.value,
            )
        ]
    if control.key not in (*_COUNTS, *_LEVELS) or control.kind != "number":
        return []
    step = (control.high - control.low) // _MOST_COUNTS + 1
    counts = sorted({*range(control.low, control.high, step), control.high})
    return [(t("compare.count", "{what}: {n}", what=control.label, n=count), count) for count in counts]


def _after_aiming(scene: Scene, action: Action, plan: Plan) -> list[Option]:
    """The same attack a turn later, if nothing else has moved. An aim that hangs on a roll has no one set of odds."""
    offers = system_of(scene).offers(scene, scene.token(action.actor))
    if (offer := next((each for each in offers if each.key == _AIM_KEY), None)) is None:
        return []
    aim = replace(offer.action, weapon=action.weapon, targets=action.targets, hexes=(), turn_to_face=True)
    turn = Turn(round=1, active=action.actor)
    outcome = perform(Encounter(scene, turn), aim, {}, lambda _: None)
    if outcome.question or outcome.refusal:
        return []
    resolution = Resolution(outcome.encounter.scene, {}, lambda _: None)
    try:
        turns.begin(resolution, turn, action.actor)
    except Unanswered:
        return []
    odds = _odds_if_allowed(plan_of(resolution.scene, action), plan)
    return (
        [Option(offer.label if aim.kind == "evaluate" else t("compare.aim", "Aim one more turn"), aim, odds)]
        if odds
        else []
    )
