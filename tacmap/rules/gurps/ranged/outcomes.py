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
from tacmap.rules.gurps.ranged.shot import MOST_HITS, Result, Shot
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
        need -= shot.burst_bonus
        yield shot.single, [(SuccessRoll(roll, need), chance * jams) for roll, chance in ROLLS]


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


class _Defence(NamedTuple):
    """What a defence roll does to an attack, however many hits that scored."""

    avoids: int
    on_arm: bool
    on_shield: bool


@lru_cache(maxsize=512)
def _after_defence(scored: tuple[tuple[Result, float], ...], guard: Guard) -> dict[Outcome, float]:
    defences: defaultdict[_Defence, float] = defaultdict(float)
    for used, check, share in _defence_rolls(guard):
        defences[_defence(used, check)] += share
    # Plain tuples are summed, since they are several times quicker to make.
    sums: defaultdict[tuple[int, bool, bool, bool, bool], float] = defaultdict(float)
    for (hits, critical, near_miss), chance in scored:
        if critical or guard.choice == "none" or not hits:
            sums[hits, critical, near_miss, False, False] += chance
            continue
        for (avoids, on_arm, on_shield), share in defences.items():
            if on_arm:
                sums[1, False, False, True, False] += chance * share
            else:
                sums[max(0, hits - avoids), False, near_miss and hits > avoids, False, on_shield] += chance * share
    return {Outcome(Result(*key[:3]), *key[3:]): chance for key, chance in sums.items()}


def _defence_rolls(guard: Guard) -> Iterator[tuple[Guard, SuccessRoll, float]]:
    """Yields the chance of each roll that settles the defence, with the defence that it is for."""
    for roll, share in ROLLS:
        check = SuccessRoll(roll, guard.score)
        if guard.second is None or check.success or check.fumble:
            yield guard, check, share
        else:
            yield from ((used, again, share * then) for used, again, then in _defence_rolls(guard.second))


def _defence(guard: Guard, check: SuccessRoll) -> _Defence:
    if not (avoids := avoided_by(guard.choice, check, MOST_HITS)):
        return _Defence(0, guard.arm_if_not, False)
    return _Defence(avoids, guard.arm_if_parried, not check.critical and check.margin < guard.shield)
