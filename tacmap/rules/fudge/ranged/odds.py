"""Exact odds of a volley against one of its targets: through recoil, defence, rounds and the wound track."""

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tacmap.geometry.hexes import Floats
from tacmap.rules.api.action import Action
from tacmap.rules.engine.modifiers import total
from tacmap.rules.fudge.harm.formula import INCAPACITATED, LEVELS, Blow, Boxes, box_for, free_boxes
from tacmap.rules.fudge.ranged.automatic_fire import Recoil, RoundsOnTarget
from tacmap.rules.fudge.ranged.modifiers import difficulty_of
from tacmap.rules.fudge.ranged.setup import Volley
from tacmap.rules.fudge.rolls import FOUR_DF, chance_of, foreseen_modifier, relative_degree
from tacmap.rules.fudge.tables import LOCATION_DIE
from tacmap.scene import Scene

MOST_DAMAGE_SHOWN = 40
Damages = tuple[tuple[int, float], ...]


class VolleyChances(NamedTuple):
    """The exact odds of a volley against one of its targets."""

    hit: float
    """The chance that at least one roll meets the difficulty."""
    landed: float
    damage: tuple[float, ...]
    """The chance of each sum of damage numbers. The last entry stands for that much or more."""
    expected: float
    worst: tuple[float, ...]
    """For each wound level, the chance that it is the worst box newly marked."""

    @property
    def drop(self) -> float:
        """The chance of a new wound that is Incapacitated or worse."""
        return min(1.0, sum(self.worst[INCAPACITATED:]))


class _Attack(NamedTuple):
    """One attack roll, before recoil."""

    need: int
    difficulty: int
    spread: RoundsOnTarget


class _Strike(NamedTuple):
    """One way that an attack roll can land."""

    chance: float
    rounds: int
    damages: Damages
    """Each damage number that one round may do, with its chance."""


def chances_of(scene: Scene, action: Action, volley: Volley, number: int) -> VolleyChances:
    """Returns the odds against the volley's target at index `number`.

    The target is taken to use its best defence against every roll.
    """
    shot = volley.shots[number]
    attacks: list[_Attack | None] = []
    for n, firing in enumerate(volley.firings):
        lines = shot.lines(first=not n and not number)
        ordinal = sum(each is not None for each in attacks) + 1
        need = -total(lines) - foreseen_modifier(action, "attack", shot.target or volley.actor, ordinal)
        attacks.append(_Attack(need, difficulty_of(lines), firing.spread) if number in firing.shots else None)
    free = free_boxes(scene, shot.target) if shot.target else (0,) * len(LEVELS)
    recoil, defence = volley.recoil, shot.best_defence
    if recoil.need is not None:
        recoil = recoil._replace(need=recoil.need - foreseen_modifier(action, "recoil", volley.actor))
    if defence is not None:
        defence += foreseen_modifier(action, "dodge", shot.target)
    chances = _chances(tuple(attacks), recoil, defence, shot.blow, free)
    return VolleyChances(chances.hit, 0, (1.0,), 0, (0.0,) * len(LEVELS)) if shot.stopped_at else chances


class _Branch:
    """The chances of the outcomes so far, for one recoil penalty. Each is already weighted by that penalty's chance."""

    def __init__(self) -> None:
        self.weight = self.no_hit = self.none_landed = 0.0
        self.damage: Floats = np.zeros(MOST_DAMAGE_SHOWN + 1)
        self.tracks: defaultdict[Boxes, float] = defaultdict(float)

    def add(self, before: "_Branch", chance: float, hit: float, strikes: tuple[_Strike, ...]) -> None:
        missed = max(0.0, 1 - sum(strike.chance for strike in strikes))
        self.weight += before.weight * chance
        self.no_hit += before.no_hit * chance * (1 - hit)
        self.none_landed += before.none_landed * chance * missed
        self.damage += chance * _added(before.damage, _damage_of(strikes))
        for free, weight in before.tracks.items():
            for after, share in _tracks_after(free, strikes):
                self.tracks[after] += weight * chance * share


@lru_cache(maxsize=256)
def _chances(
    attacks: tuple[_Attack | None, ...], recoil: Recoil, defence: int | None, blow: Blow, free: Boxes
) -> VolleyChances:
    start = _Branch()
    start.weight = start.no_hit = start.none_landed = start.damage[0] = start.tracks[free] = 1.0
    branches, expected = {recoil.start: start}, 0.0
    for attack in attacks:
        following: defaultdict[int, _Branch] = defaultdict(_Branch)
        for before, branch in branches.items():
            for penalty, chance in recoil.outcomes(before):
                strikes = _strikes(attack._replace(need=attack.need + penalty), defence, blow) if attack else ()
                following[penalty].add(branch, chance, chance_of(attack.need + penalty) if attack else 0, strikes)
                mean = sum(s.chance * s.rounds * damage * share for s in strikes for damage, share in s.damages)
                expected += branch.weight * chance * mean
        branches = following
    return _summed(list(branches.values()), expected, free)


def _summed(branches: list[_Branch], expected: float, free: Boxes) -> VolleyChances:
    worst = [0.0] * len(LEVELS)
    for branch in branches:
        for after, weight in branch.tracks.items():
            if after != free:
                worst[max(level for level, boxes in enumerate(after) if boxes < free[level])] += weight
    damage = np.trim_zeros(np.sum([branch.damage for branch in branches], axis=0), "b")
    hit = max(0.0, 1 - sum(branch.no_hit for branch in branches))
    landed = max(0.0, 1 - sum(branch.none_landed for branch in branches))
    return VolleyChances(hit, min(hit, landed), tuple(damage.tolist()), expected, tuple(worst))


@lru_cache(maxsize=256)
def _strikes(attack: _Attack, defence: int | None, blow: Blow) -> tuple[_Strike, ...]:
    results = [(None, 1.0)] if defence is None else [(defence + roll, share) for roll, share in FOUR_DF.outcomes()]
    locations = tuple(LOCATION_DIE.values()) if blow.locations else (None,)
    ways: defaultdict[tuple[int, Damages], float] = defaultdict(float)
    for roll, chance in FOUR_DF.outcomes():
        for result, share in results:
            if (degree := relative_degree(roll, attack.need, attack.difficulty - attack.need, result)) is None:
                continue
            numbers = [blow.damage(degree, location) for location in locations]
            damages = tuple((each, numbers.count(each) / len(numbers)) for each in sorted(set(numbers)))
            for rounds, part in attack.spread.outcomes():
                ways[rounds, damages] += chance * share * part
    return tuple(_Strike(chance, rounds, damages) for (rounds, damages), chance in ways.items())


def _added(a: Floats, b: Floats) -> Floats:
    both = np.convolve(a, b)
    both[MOST_DAMAGE_SHOWN] = both[MOST_DAMAGE_SHOWN:].sum()
    return both[: MOST_DAMAGE_SHOWN + 1]


@lru_cache(maxsize=4096)
def _sum_of(damages: Damages, rounds: int) -> Floats:
    if rounds > 1:
        return _added(_sum_of(damages, rounds // 2), _sum_of(damages, rounds - rounds // 2))
    numbers, shares = zip(*damages, strict=True)
    return np.bincount(np.minimum(numbers, MOST_DAMAGE_SHOWN), shares, MOST_DAMAGE_SHOWN + 1).astype(float)


@lru_cache(maxsize=256)
def _damage_of(strikes: tuple[_Strike, ...]) -> Floats:
    damage = np.zeros(MOST_DAMAGE_SHOWN + 1)
    damage[0] = max(0.0, 1 - sum(strike.chance for strike in strikes))
    for strike in strikes:
        damage += strike.chance * _sum_of(strike.damages, strike.rounds)
    return damage


@lru_cache(maxsize=8192)
def _tracks_after(free: Boxes, strikes: tuple[_Strike, ...]) -> tuple[tuple[Boxes, float], ...]:
    tracks = defaultdict(float, {free: max(0.0, 1 - sum(strike.chance for strike in strikes))})
    for strike in strikes:
        for after, share in _marked(free, strike.damages, strike.rounds):
            tracks[after] += strike.chance * share
    return tuple(tracks.items())


@lru_cache(maxsize=16384)
def _marked(free: Boxes, damages: Damages, rounds: int) -> tuple[tuple[Boxes, float], ...]:
    """Returns each state that the free wound boxes may be in after `rounds` hits, with its chance."""
    tracks: defaultdict[Boxes, float] = defaultdict(float)
    if rounds == 1:
        for damage, share in damages:
            box = box_for(free, damage)
            tracks[tuple(boxes - (level == box) for level, boxes in enumerate(free))] += share
    else:
        for halfway, chance in _marked(free, damages, rounds // 2):
            for after, share in _marked(halfway, damages, rounds - rounds // 2):
                tracks[after] += chance * share
    return tuple(tracks.items())
