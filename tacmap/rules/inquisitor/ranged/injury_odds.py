"""What a given number of hits does to one figure: the chance of each injury, and of staying in the fight."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import lru_cache
from math import factorial
from typing import NamedTuple

import numpy as np

from tacmap.geometry.hexes import Floats
from tacmap.rules.engine.dice import D6, Dice, parse_dice
from tacmap.rules.inquisitor.harm.formula import Blow
from tacmap.rules.inquisitor.model.injuries import levels_of, row_at
from tacmap.rules.inquisitor.model.sheet import Sheet, sheet_of
from tacmap.rules.inquisitor.tables import kind_of
from tacmap.scene import Token

MOST_INJURY_SHOWN = 250
"""The highest injury in a distribution, whose last entry stands for this much or more."""
Weights = tuple[float, ...]
"""The chance of each location, in the order of `LOCATIONS`."""


class Protection(NamedTuple):
    """The damage of a hit, and all that it must get through at one location."""

    dice: Dice
    cover: int | None
    field: Dice | None
    ablative: int
    armour: int
    resists: bool
    times: float = 1

    @property
    def worn(self) -> "Protection":
        """The same protection with its ablative armour used up."""
        return self._replace(ablative=0)


class ArmouredLocation(NamedTuple):
    """One location of one victim, with its protection and injury level."""

    location: str
    protection: Protection
    level: int


class VictimProfile(NamedTuple):
    """All that decides what a hit does, as a key for the caches."""

    spots: tuple[ArmouredLocation, ...]
    toughness: int
    room: int
    """The injury that he can still take and stay conscious."""


class Through(NamedTuple):
    """The distribution of the injury from one hit at one location."""

    injuries: Floats
    """The chance of each amount of injury, from 0 up."""
    mean: float
    stopped: float
    """The chance that it never reaches the armour."""


def victim_of(token: Token, blow: Blow, cover_armour: Mapping[str, int | None]) -> VictimProfile:
    """Builds the `VictimProfile` of a figure against this blow, behind this cover."""
    sheet = sheet_of(token)
    field = None if sheet.force_field is None or blow.by_hand else parse_dice(sheet.force_field)

    def spot(key: str, cover: int | None) -> ArmouredLocation:
        armour = sheet.armour_at(key)
        resists = bool(armour) and sheet.resists(blow.energy)
        protection = Protection(blow.dice, cover, field, sheet.ablative_at(key), armour, resists, blow.times)
        return ArmouredLocation(kind_of(key), protection, sheet.injuries.get(key, 0))

    spots = tuple(spot(*each) for each in cover_armour.items())
    return VictimProfile(spots, sheet.t, sheet.consciousness - sheet.injury_total)


def _less(amounts: Floats, chances: Floats, dice: Dice) -> tuple[Floats, Floats]:
    return np.subtract.outer(amounts, np.maximum(dice.totals, 0)).ravel(), np.outer(chances, dice.chances).ravel()


@lru_cache(maxsize=512)
def _through(protection: Protection) -> Through:
    if protection.cover is None:
        return Through(np.ones(1), 0, 1)
    damage = np.floor(np.array(protection.dice.totals, dtype=float) * protection.times + 0.5)
    amounts, chances = damage - protection.cover, protection.dice.chances
    if protection.field:
        amounts, chances = _less(amounts, chances, protection.field)
    stopped = float(chances[amounts <= 0].sum())
    if protection.resists:
        amounts, chances = _less(amounts, chances, D6)
    amounts = (amounts - protection.ablative - protection.armour).clip(min=0)
    injuries = np.bincount(amounts.clip(max=MOST_INJURY_SHOWN).astype(int), chances).astype(float)
    return Through(injuries, float(amounts @ chances), stopped)


def plus(a: Floats, b: Floats) -> Floats:
    """Returns the distribution of the sum of two injuries, capped at `MOST_INJURY_SHOWN`."""
    both, most = np.convolve(a, b), MOST_INJURY_SHOWN
    return both if len(both) <= most + 1 else np.append(both[:most], both[most:].sum())


def mixed(parts: list[tuple[float, Floats]]) -> Floats:
    """Returns the weighted sum of distributions, which may differ in length."""
    mix = np.zeros(max(len(part) for _, part in parts))
    for weight, part in parts:
        mix[: len(part)] += weight * part
    return mix


def _outcomes(protection: Protection, size: int) -> list[tuple[Protection, Floats]]:
    """Returns each state of the protection after a hit, with the chances of the injuries below `size`."""
    through, unhurt = _through(protection), np.eye(1, size)[0]
    injuries = mixed([(1, through.injuries[:size]), (0, unhurt)])
    if not protection.ablative:
        return [(protection, injuries)]
    return [
        (protection, through.stopped * unhurt),
        (protection.worn, (injuries - through.stopped * unhurt).clip(min=0)),
    ]


def _followed(
    start: ArmouredLocation,
    onward: Callable[[ArmouredLocation], Mapping[ArmouredLocation, Floats]],
    size: int,
    hits: int,
) -> Floats:
    """Row k, column n: the chance that k hits to one location add up to n."""
    moves: dict[ArmouredLocation, Mapping[ArmouredLocation, Floats]] = {}
    states, rows = {start: np.eye(1, size)[0]}, np.zeros((hits + 1, size))
    rows[0, 0] = 1
    for row in rows[1:]:
        following: defaultdict[ArmouredLocation, Floats] = defaultdict(lambda: np.zeros(size))
        for spot, totals in states.items():
            if spot not in moves:
                moves[spot] = onward(spot)
            for after, step in moves[spot].items():
                following[after] += np.convolve(totals, step)[:size]
        states = {spot: totals for spot, totals in following.items() if totals.any()}
        row += sum(states.values())
    return rows


@lru_cache(maxsize=128)
def _taken_at(protection: Protection, hits: int) -> Floats:
    def onward(spot: ArmouredLocation) -> dict[ArmouredLocation, Floats]:
        return {spot._replace(protection=left): step for left, step in _outcomes(spot.protection, MOST_INJURY_SHOWN)}

    return _followed(ArmouredLocation("", protection, 0), onward, MOST_INJURY_SHOWN, hits)


@lru_cache(maxsize=512)
def _standing_at(start: ArmouredLocation, toughness: int, room: int, hits: int) -> Floats:
    """Returns `_followed`'s table for one location, counting only outcomes that leave the victim in the fight."""
    sheet, top, size = Sheet(t=toughness), levels_of(start.location), room + 1
    steady = min(toughness, 100) / 100

    def onward(spot: ArmouredLocation) -> dict[ArmouredLocation, Floats]:
        steps: defaultdict[ArmouredLocation, Floats] = defaultdict(lambda: np.zeros(size))
        for left, injuries in _outcomes(spot.protection, size):
            steps[spot._replace(protection=left)][0] += injuries[0]
            for injury in (np.flatnonzero(injuries[1:]) + 1).tolist():
                row = row_at(spot.location, level := min(top, spot.level - (-injury // sheet.base_injury)))
                if not row.fatal and row.shock != "certain":
                    chance = injuries[injury] * steady ** (int(injury >= sheet.shock_value) + (row.shock == "test"))
                    extra, step = row.extra or Dice(0), steps[ArmouredLocation(spot.location, left, level)]
                    step[injury + extra.least : injury + extra.most + 1] += chance / len(extra.totals)
        return steps

    return _followed(start, onward, size, hits)


def _over_the_body(by_location: list[Floats], weights: Weights, hits: int, lead: int | None) -> Floats:
    """Combines the locations' tables of injury by number of hits into one for the whole body.

    Locations share only the total, so their exponential generating functions multiply.
    """
    size, factorials = by_location[0].shape[1], np.array([float(factorial(k)) for k in range(hits + 1)])[:, None]
    product = np.zeros((hits + 1, size))
    product[0, 0] = 1
    for n, (rows, weight) in enumerate(zip(by_location, weights, strict=True)):
        terms = rows[n == lead :][: hits + 1] * weight ** np.arange(hits + 1)[:, None] / factorials
        before, here = np.fft.rfft(product, 2 * size), np.fft.rfft(terms, 2 * size)
        product = np.fft.irfft([(before[: k + 1] * here[k::-1]).sum(axis=0) for k in range(hits + 1)])[:, :size]
    chances: Floats = (product * factorials).clip(min=0)
    return chances


@lru_cache(maxsize=256)
def still_standing(victim: VictimProfile, weights: Weights, hits: int, lead: int | None = None) -> Floats:
    """Returns the chance of staying in the fight after each number of hits up to `hits`.

    `lead` is the index in `LOCATIONS` of one more hit that comes first.
    """
    rows = [_standing_at(spot, victim.toughness, victim.room, hits + (lead is not None)) for spot in victim.spots]
    chances: Floats = _over_the_body(rows, weights, hits, lead).sum(axis=1)
    return chances


def injury_chances(victim: VictimProfile, weights: Weights, counts: Floats, lead: int | None = None) -> Floats:
    """Returns the chance of each total injury. `counts` is the chance of each number of hits, from none up."""
    protections, hits = [spot.protection for spot in victim.spots], len(counts) - 1
    if hits + (lead is not None) > 1 and any(protection.ablative for protection in protections):
        chances = counts @ _over_the_body(
            [_taken_at(protection, hits + 1) for protection in protections], weights, hits, lead
        )
        chances = np.append(chances, counts.sum() - chances.sum())
        return np.array(np.trim_zeros(np.where(chances < 1e-13, 0, chances), "b"))
    once = mixed(
        [(weight, _through(protection).injuries) for weight, protection in zip(weights, protections, strict=True)]
    )
    sums = [np.ones(1) if lead is None else _through(protections[lead]).injuries]
    for _ in range(hits):
        sums.append(plus(sums[-1], once))
    return mixed(list(zip(counts.tolist(), sums, strict=True)))


def mean_injury(victim: VictimProfile, weights: Weights, counts: Floats, lead: int | None = None) -> float:
    """Returns the expected total injury. Ablative armour saves its share once, unless no hit reaches it."""
    mean, hits = 0.0, np.arange(len(counts))
    for n, (spot, weight) in enumerate(zip(victim.spots, weights, strict=True)):
        fresh, worn = _through(spot.protection), _through(spot.protection.worn)
        mean += worn.mean * float(counts @ (weight * hits + (n == lead)))
        if worn.mean > fresh.mean:
            untouched = fresh.stopped ** (n == lead) * (1 - weight * (1 - fresh.stopped)) ** hits
            mean -= (worn.mean - fresh.mean) / (1 - fresh.stopped) * float(counts @ (1 - untouched))
    return mean
