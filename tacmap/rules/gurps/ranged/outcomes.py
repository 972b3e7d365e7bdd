"""Every way that an attack roll and the defence against it can go, with its chance."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from tacmap.rules.engine.modifiers import total
from tacmap.rules.gurps.combat.defence import Response, avoided_by, defends_twice, likely_response, open_defences
from tacmap.rules.gurps.combat.hit_location import Placement
from tacmap.rules.gurps.combat.incoming import Incoming
from tacmap.rules.gurps.ranged.incoming import has_edge, incoming_shot
from tacmap.rules.gurps.ranged.malfunction_table import share_of
from tacmap.rules.gurps.ranged.shot import Result, Shot
from tacmap.rules.gurps.rolls import ROLLS, SuccessRoll
from tacmap.scene import Token


class Guard(NamedTuple):
    """The defence that the odds assume, and what it does to this kind of weapon."""

    choice: str = "none"
    score: int = 0
    shield: int = 0
    """The DB of a shield that takes the hit when the defence succeeds by less than this."""
    arm_if_parried: bool = False
    arm_if_not: bool = False
    """Whether a bolas or lariat wraps the parrying arm, after a successful parry and after a failed one."""
    second: "Guard | None" = None
    """What a figure on All-Out Defense tries if this fails."""


class Outcome(NamedTuple):
    """What reaches the target after its defence."""

    result: Result
    on_arm: bool = False
    """Whether the hit is on the parrying arm."""
    on_shield: bool = False
    """Whether a further hit strikes the shield, and may go through it."""


def guard_against(shot: Shot) -> Guard:
    """The defence that the target is taken to use. An area or a cone allows none."""
    target = shot.target.token
    if target is None or shot.wielded.spreads:
        return Guard()
    incoming = incoming_shot(shot, target)
    first = _guard(shot, incoming, target, likely_response(incoming, target))
    if first.choice == "none" or not defends_twice(target):
        return first
    target = target.dropped_prone() if first.choice == "dodge_and_drop" else target
    second = _guard(shot, incoming, target, likely_response(incoming, target, first.choice))
    return first if second.choice == "none" else first._replace(second=second)


def _guard(shot: Shot, incoming: Incoming, target: Token, response: Response) -> Guard:
    choice, score, shield = response.choice, total(response.score), 0
    if "shield_damage" in shot.attack.scene.switches.optional and choice != "none" and shot.can_strike_shield:
        shield = score - total(open_defences(incoming._replace(shield_helps=False), target)[choice])
    parrying = choice == "parry"
    bare = parrying and shot.kind == "bolas" and not has_edge(target, response.parry)
    return Guard(choice, score, shield, bare, parrying and shot.kind in ("bolas", "lariat"))


def attack_rolls(shot: Shot, need: int) -> Iterator[tuple[Shot, list[tuple[SuccessRoll, float]]]]:
    """Yields the shot with the chance of each roll that lets it fly, and then the same for a stoppage's one shot."""
    malf = shot.attack.malf or 19
    late = share_of(shot.wielded, "late")
    yield shot, [(SuccessRoll(roll, need), chance * (1 if roll < malf else late)) for roll, chance in ROLLS]
    if jams := shot.stoppage_chance:
        yield shot.single, [(SuccessRoll(roll, need - shot.burst_bonus), chance * jams) for roll, chance in ROLLS]


def outcomes_of(shot: Shot, placement: Placement, need: int, guard: Guard) -> dict[bool, dict[Outcome, float]]:
    """The chance of each outcome, apart from malfunctions that fire nothing.

    Those under True are of a stoppage's one shot, if that does other damage than the rest, as with a slug.
    """
    scored: dict[bool, defaultdict[Result, float]] = {}
    for fired, rolls in attack_rolls(shot, need):
        chances = scored.setdefault(fired.blow != shot.blow, defaultdict(float))
        for check, chance in rolls:
            chances[fired.result(check, placement)] += chance
    return {apart: _after_defence(tuple(chances.items()), guard) for apart, chances in scored.items()}


@lru_cache(maxsize=512)
def _after_defence(scored: tuple[tuple[Result, float], ...], guard: Guard) -> dict[Outcome, float]:
    outcomes: defaultdict[Outcome, float] = defaultdict(float)
    for result, chance in scored:
        if result.critical or guard.choice == "none" or not result.hits:
            outcomes[Outcome(result)] += chance
            continue
        for used, check, share in _defence_rolls(guard):
            outcomes[_defended(result, used, check)] += chance * share
    return outcomes


def _defence_rolls(guard: Guard) -> Iterator[tuple[Guard, SuccessRoll, float]]:
    """Yields the chance of each roll that settles the defence, with the defence that it is for."""
    for roll, share in ROLLS:
        check = SuccessRoll(roll, guard.score)
        if check.success or check.fumble or guard.second is None:
            yield guard, check, share
        else:
            yield from ((used, again, share * then) for used, again, then in _defence_rolls(guard.second))


def _defended(result: Result, guard: Guard, check: SuccessRoll) -> Outcome:
    avoided = avoided_by(guard.choice, check, result.hits)
    if guard.arm_if_parried if avoided else guard.arm_if_not:
        return Outcome(Result(1), on_arm=True)
    left, glancing = result.hits - avoided, bool(avoided) and not check.critical and check.margin < guard.shield
    return Outcome(Result(left, False, result.near_miss and left > 0), on_shield=glancing)
