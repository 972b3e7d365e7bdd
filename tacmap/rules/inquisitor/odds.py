"""Exact chances of hitting, of each amount of injury, and of putting the target out."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import lru_cache
from math import factorial
from typing import NamedTuple

import numpy as np

from tacmap.geometry.hexes import Floats
from tacmap.rules.dice import D6, Dice
from tacmap.rules.inquisitor.attack import Attack, Mark, Shot
from tacmap.rules.inquisitor.charts import LOCATIONS, flame_hits, kind_of
from tacmap.rules.inquisitor.injury_table import fate, levels_of, row_at
from tacmap.rules.inquisitor.options import ANYWHERE
from tacmap.rules.inquisitor.percentile import highest_hit
from tacmap.rules.inquisitor.sheet import Sheet, sheet_of
from tacmap.rules.inquisitor.wounds import Harm, harm_of, limb_side, location_for
from tacmap.rules.plan import Odds
from tacmap.scene import Scene, Token
from tacmap.text import t

MOST_INJURY_SHOWN = 250
"""The last entry of a distribution stands for this much or more."""
_MOST_HITS_FOLLOWED = 20
Weights = tuple[float, ...]
"""The chance of each location, in the order of `LOCATIONS`."""


class Spot(NamedTuple):
    """One location of one victim."""

    location: str
    armour: int | None
    resists: bool
    level: int


class Victim(NamedTuple):
    """All that decides what a hit does, as a key for the caches."""

    spots: tuple[Spot, ...]
    dice: Dice
    toughness: int
    room: int
    """The injury that he can still take and stay conscious."""


def victim_of(token: Token, harm: Harm, cover_armour: Mapping[str, int | None]) -> Victim:
    sheet = sheet_of(token)
    spots = tuple(
        Spot(
            kind_of(key),
            None if cover is None else sheet.armour_at(key) + cover,
            bool(sheet.armour_at(key)) and sheet.resists(harm.energy),
            sheet.injuries.get(key, 0),
        )
        for key, cover in cover_armour.items()
    )
    return Victim(spots, harm.dice, sheet.t, sheet.consciousness - sheet.injury_total)


@lru_cache(maxsize=64)
def location_weights(side: str | None, wanted: str = ANYWHERE) -> Weights:
    counts = Counter(location_for(roll, side, wanted) for roll in range(1, 101))
    return tuple(counts[key] / 100 for key in LOCATIONS)


def weights_of(shot: Shot, side: str | None, wanted: str) -> Weights:
    """Given that the shot hits."""
    plain, placed = location_weights(side), location_weights(side, wanted)
    share = shot.placed_on / highest_hit(shot.need)
    return plain if plain == placed else tuple(a + (b - a) * share for a, b in zip(plain, placed, strict=True))


@lru_cache(maxsize=512)
def _through(dice: Dice, armour: int | None, resists: bool) -> tuple[Floats, Floats]:
    """What one hit can do past this armour, and the chance of each."""
    if armour is None:
        return np.zeros(1), np.ones(1)
    more = np.array(D6.totals if resists else (0,))
    injuries = (np.array(dice.totals, dtype=float)[:, None] - armour - more).clip(min=0).ravel()
    return injuries, np.repeat(dice.chances, len(more)) / len(more)


def _binned(injuries: Floats, chances: Floats, most: int) -> Floats:
    return np.bincount(injuries.clip(max=most).astype(int), chances).astype(float)


def _plus(a: Floats, b: Floats) -> Floats:
    both, most = np.convolve(a, b), MOST_INJURY_SHOWN
    return both if len(both) <= most + 1 else np.append(both[:most], both[most:].sum())


def _mixed(parts: list[tuple[float, Floats]]) -> Floats:
    mix = np.zeros(max(len(part) for _, part in parts))
    for weight, part in parts:
        mix[: len(part)] += weight * part
    return mix


@lru_cache(maxsize=256)
def one_hit(victim: Victim, weights: Weights) -> tuple[Floats, float]:
    """The distribution of its injury, and the mean."""
    spots = [(w, *_through(victim.dice, s.armour, s.resists)) for w, s in zip(weights, victim.spots, strict=True)]
    mix = _mixed([(w, _binned(injuries, chances, MOST_INJURY_SHOWN)) for w, injuries, chances in spots])
    return mix, float(sum(w * (injuries @ chances) for w, injuries, chances in spots))


@lru_cache(maxsize=512)
def _standing_at(spot: Spot, dice: Dice, toughness: int, room: int, hits: int) -> Floats:
    """Row k, column n: after k hits to this location he is still in the fight, having taken n."""
    sheet, top, size = Sheet(t=toughness), levels_of(spot.location), room + 1
    injuries = _binned(*_through(dice, spot.armour, spot.resists), size)[:size]
    steady = min(toughness, 100) / 100

    def onward(level: int) -> dict[int, Floats]:
        steps: defaultdict[int, Floats] = defaultdict(lambda: np.zeros(size))
        steps[level][0] = injuries[0]
        for injury in (np.flatnonzero(injuries[1:]) + 1).tolist():
            row = row_at(spot.location, after := min(top, level - (-injury // sheet.base_injury)))
            if not row.fatal and row.shock != "certain":
                chance = injuries[injury] * steady ** (int(injury >= sheet.shock_value) + (row.shock == "test"))
                extra = row.extra or Dice(0)
                steps[after][injury + extra.least : injury + extra.most + 1] += chance / len(extra.totals)
        return steps

    moves: dict[int, dict[int, Floats]] = {}
    states = {min(spot.level, top): np.eye(1, size)[0]}
    rows = [sum(states.values())]
    for _ in range(hits):
        following: defaultdict[int, Floats] = defaultdict(lambda: np.zeros(size))
        for level, totals in states.items():
            if level not in moves:
                moves[level] = onward(level)
            for after, step in moves[level].items():
                following[after] += np.convolve(totals, step)[:size]
        states = dict(following)
        rows.append(sum(states.values()))
    return np.array(rows)


@lru_cache(maxsize=256)
def still_standing(victim: Victim, weights: Weights, hits: int) -> Floats:
    """The chance that he stays in the fight, for each number of hits up to `hits`.

    Locations share only the injury total, so their exponential generating functions multiply.
    """
    size, factorials = victim.room + 1, np.array([float(factorial(k)) for k in range(hits + 1)])
    product = np.zeros((hits + 1, size))
    product[0, 0] = 1
    for spot, weight in zip(victim.spots, weights, strict=True):
        rows = _standing_at(spot, victim.dice, victim.toughness, victim.room, hits)
        rows = rows * (weight ** np.arange(hits + 1) / factorials)[:, None]
        product = np.array(
            [sum(np.convolve(product[j], rows[k - j])[:size] for j in range(k + 1)) for k in range(hits + 1)]
        )
    chances: Floats = product.sum(axis=1) * factorials
    return chances


def _drop(token: Token, victim: Victim, weights: Weights, counts: Floats) -> float | None:
    if fate(token) or len(counts) > _MOST_HITS_FOLLOWED + 1 or victim.room > MOST_INJURY_SHOWN:
        return None
    return min(max(1 - float(counts @ still_standing(victim, weights, len(counts) - 1)), 0), 1)


def _odds(hit: float, injury: Floats, expected: float, drop: float | None) -> Odds:
    assumes = t("inq.odds.assumes", "Past armour and cover, before bleeding or fire.")
    return Odds(hit, hit, tuple(injury.tolist()), expected, drop, assumes)


def odds_of_hits(token: Token, victim: Victim, weights: Weights, counts: Floats, with_drop: bool = True) -> Odds:
    """`counts` is the chance of each number of hits, from none up."""
    once, mean = one_hit(victim, weights)
    sums = [np.ones(1)]
    for _ in counts[1:]:
        sums.append(_plus(sums[-1], once))
    injury = _mixed(list(zip(counts.tolist(), sums, strict=True)))
    expected = mean * float(counts @ np.arange(len(counts)))
    return _odds(
        max(0.0, 1 - float(counts[0])), injury, expected, _drop(token, victim, weights, counts) if with_drop else None
    )


def hit_counts(scene: Scene, attack: Attack, mark: Mark) -> Floats:
    counts = np.ones(1)
    for shot in () if attack.falls_short else mark.shots:
        counts = np.convolve(counts, (1 - shot.chance, shot.chance))
    if attack.mode == "flame" and len(counts) > 1:
        dice = flame_hits(mark.range_yd, "smooth_flame" in scene.switches.optional)
        counts = np.concatenate((counts[:1], np.zeros(dice.least - 1), counts[1] * dice.chances))
    return counts


def shot_odds(scene: Scene, attack: Attack, mark: Mark, with_drop: bool = True) -> Odds:
    """The chance of a drop is most of the work, so it can be left out."""
    counts, token = hit_counts(scene, attack, mark), mark.token
    if token is None or len(counts) == 1:
        return Odds(1 - float(counts[0]), 1 - float(counts[0]))
    victim = victim_of(token, harm_of(attack.weapon, sheet_of(attack.shooter)), mark.shelter.armour)
    side = limb_side(scene, token, mark.shelter)
    weights = [weights_of(shot, side, attack.options.location) for shot in mark.shots]
    if len(set(weights)) == 1:
        return odds_of_hits(token, victim, weights[0], counts, with_drop)
    # An aimed first shot is placed more often than the rest, and no chance of a drop is given for such a mix.
    injury, expected = np.ones(1), 0.0
    for shot, each in zip(mark.shots, weights, strict=True):
        once, mean = one_hit(victim, each)
        injury = _plus(injury, _mixed([(1 - shot.chance, np.ones(1)), (shot.chance, once)]))
        expected += shot.chance * mean
    return _odds(1 - float(counts[0]), injury, expected, None)
