"""Exact chances of hitting, of each amount of injury, and of putting the target out."""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tacmap.geometry.hexes import Floats
from tacmap.rules.api.plan import Odds
from tacmap.rules.inquisitor.combat.hit_location import limb_side, location_for
from tacmap.rules.inquisitor.harm.formula import blow_of
from tacmap.rules.inquisitor.model.injuries import out_of_action_condition
from tacmap.rules.inquisitor.model.options import ANYWHERE
from tacmap.rules.inquisitor.model.sheet import sheet_of
from tacmap.rules.inquisitor.ranged.injury_odds import (
    MOST_INJURY_SHOWN,
    VictimProfile,
    Weights,
    injury_chances,
    mean_injury,
    mixed,
    still_standing,
    victim_of,
)
from tacmap.rules.inquisitor.ranged.setup import Attack, Shot, Target
from tacmap.rules.inquisitor.rolls import highest_hit
from tacmap.rules.inquisitor.tables import LOCATIONS, flame_hits
from tacmap.scene import Scene, Token
from tacmap.text import t

MOST_HITS_FOLLOWED = 100
_NEGLIGIBLE = 1e-15


class HitCounts(NamedTuple):
    """The chance of each number of hits on a victim, for one of the ways that an attack can go."""

    victim: VictimProfile
    weights: Weights
    counts: Floats
    """The chance that it goes this way with each number of hits, from none up."""
    lead: int | None = None
    """The place in `LOCATIONS` of one more hit, which comes first."""


@lru_cache(maxsize=64)
def location_weights(side: str | None, wanted: str = ANYWHERE, raises: tuple[int, ...] = ()) -> Weights:
    """Returns the chance of each hit location, for a shot placed at `wanted` or else an ordinary one."""
    counts = Counter(location_for(roll, side, wanted, raises) for roll in range(1, 101))
    return tuple(counts[key] / 100 for key in LOCATIONS)


def weights_of(shot: Shot, side: str | None, wanted: str) -> Weights:
    """Returns the chance of each location given that the shot hits, allowing for a placed shot."""
    plain, placed = location_weights(side), location_weights(side, wanted)
    share = shot.placed_on / highest_hit(shot.need)
    return plain if plain == placed else tuple(a + (b - a) * share for a, b in zip(plain, placed, strict=True))


def odds_over(token: Token, hit: float, ways: list[HitCounts], with_drop: bool = True) -> Odds:
    """Returns the `Odds` summed over the ways that an attack can go.

    The chance of putting the target out is most of the work, so `with_drop` can leave it out.
    """
    ways = [
        way._replace(counts=way.counts[: np.flatnonzero(way.counts > _NEGLIGIBLE).max(initial=0) + 1]) for way in ways
    ]
    drop = None
    if with_drop and not out_of_action_condition(token) and 0 <= ways[0].victim.room < MOST_INJURY_SHOWN:
        standing = (w.counts @ still_standing(w.victim, w.weights, len(w.counts) - 1, w.lead) for w in ways)
        drop = min(max(round(1 - float(sum(standing)), 12), 0), 1)
    injury = mixed([(1, injury_chances(*way)) for way in ways])
    assumes = t("inq.odds.direct", "Past armour and cover, before further injury, bleeding or fire.")
    return Odds(hit, hit, tuple(injury.tolist()), sum(mean_injury(*way) for way in ways), drop, assumes)


def _counts(shots: tuple[Shot, ...], share: float) -> Floats:
    counts = np.ones(1)
    for shot in shots:
        counts = np.convolve(counts, (1 - shot.chance * share, shot.chance * share))
    return counts


def hit_counts(scene: Scene, attack: Attack, target: Target) -> Floats:
    """Returns the chance of each number of hits on the target, from none up."""
    counts = _counts(() if attack.falls_short else target.shots, target.share)
    if attack.mode == "flame" and len(counts) > 1:
        dice = flame_hits(target.range_yd, "smooth_flame" in scene.switches.optional)
        counts = np.concatenate((counts[:1], np.zeros(dice.least - 1), counts[1] * dice.chances))
    return counts


def shot_odds(scene: Scene, attack: Attack, target: Target, with_drop: bool = True) -> Odds:
    counts, token = hit_counts(scene, attack, target), target.token
    hit = 1 - float(counts[0])
    if token is None or len(counts) == 1:
        return Odds(hit, hit)
    victim = victim_of(token, blow_of(attack.weapon, sheet_of(attack.shooter)), target.shelter.armour)
    side, first = limb_side(scene, token, target.shelter), target.shots[0]
    opening, later = (weights_of(shot, side, attack.options.location) for shot in (first, target.shots[-1]))
    if opening == later:
        return odds_over(token, hit, [HitCounts(victim, later, counts)], with_drop)
    rest = _counts(target.shots[1:], target.share)  # An aimed first shot is placed more often than these.
    chance = first.chance * target.share
    leads = [HitCounts(victim, later, rest * chance * weight, n) for n, weight in enumerate(opening) if weight]
    return odds_over(token, hit, [HitCounts(victim, later, rest * (1 - chance)), *leads], with_drop)
