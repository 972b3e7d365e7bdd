"""Before a blast is fired: where it may land and whom it may catch."""

from collections import defaultdict
from functools import reduce
from typing import NamedTuple

import numpy as np

from tacmap.geometry.gas import whole_yards
from tacmap.geometry.hexes import Floats, Hex, Ints, disc
from tacmap.rules.api.plan import Odds, TextTable
from tacmap.rules.api.shapes import Hexes, Shape
from tacmap.rules.inquisitor.area.blasts import blast_hits, template, yards_from
from tacmap.rules.inquisitor.area.scatter import TWO_D10, Drift, Spot, bounces, drift_after, landing_chances
from tacmap.rules.inquisitor.combat.hit_location import limb_side
from tacmap.rules.inquisitor.combat.sight import cover_from_blast
from tacmap.rules.inquisitor.harm.formula import blow_of
from tacmap.rules.inquisitor.model.injuries import lying
from tacmap.rules.inquisitor.model.sheet import sheet_of
from tacmap.rules.inquisitor.ranged.flight import arrival
from tacmap.rules.inquisitor.ranged.injury_odds import victim_of
from tacmap.rules.inquisitor.ranged.odds import MOST_HITS_FOLLOWED, HitCounts, location_weights, odds_over
from tacmap.rules.inquisitor.ranged.setup import Attack, Target
from tacmap.rules.inquisitor.tables import LOCATIONS
from tacmap.scene import Scene, Token
from tacmap.schema import replace
from tacmap.text import Text, percent, t, verbatim

_MOST_ROWS = 12
_MOST_TRACED = 130
"""The most landing hexes from which cover is traced: an area of 6 yd."""
_LIKELY_ENOUGH_TO_WARN = 0.05


class LandingChances(NamedTuple):
    spots: list[Spot]
    hexes: Ints
    heights: Floats
    chances: Floats


class Forecast(NamedTuple):
    """The parts of a blast's plan: its odds, who may be caught, warnings and map shapes."""

    odds: Odds
    table: TextTable | None
    warnings: tuple[Text, ...]
    shapes: tuple[Shape, ...]


def landings(scene: Scene, attack: Attack) -> list[tuple[LandingChances, int]]:
    """For each different shot, where it lands and how many such shots there are."""
    return [
        (_landing(scene, attack, target, shot.need), target.shots.count(shot))
        for target in attack.targets
        for shot in dict.fromkeys(target.shots)
    ]


def _landing(scene: Scene, attack: Attack, target: Target, need: int) -> LandingChances:
    drifts = (
        (Drift(TWO_D10),)
        if attack.falls_short
        else tuple(drift_after(roll, need, target.range_yd, attack.options.indirect) for roll in range(1, 101))
    )
    offsets, chances = landing_chances(scene, drifts)
    merged: defaultdict[Spot, float] = defaultdict(float)
    for spot, chance in zip(
        bounces(scene, arrival(scene, attack, target).spot, offsets), chances.tolist(), strict=True
    ):
        merged[spot] += chance
    heights = [scene.elevation(spot.position) + spot.altitude for spot in merged]
    hexes = np.array([spot.hex for spot in merged])
    return LandingChances(list(merged), hexes, np.array(heights), np.array(list(merged.values())))


def _yards(scene: Scene, landing: LandingChances, token: Token) -> Ints:
    q, r = (landing.hexes - token.hex).T
    heights, which = np.unique(landing.heights, return_inverse=True)
    rises = np.array([whole_yards(scene.height_of(token) - each) for each in heights.tolist()])[which]
    yards: Ints = np.maximum(np.maximum(np.maximum(abs(q), abs(r)), abs(q + r)) - token.radius, rises)
    return yards


def chance_caught(scene: Scene, shots: list[tuple[LandingChances, int]], token: Token, area_yd: float) -> float:
    """Returns the chance that at least one of the shots lands within `area_yd` of the figure."""
    safe = 1.0
    for landing, count in shots:
        safe *= max(0.0, 1 - float(landing.chances[_yards(scene, landing, token) <= area_yd].sum())) ** count
    return 1 - safe


def _in_the_open(scene: Scene, token: Token, area_yd: float) -> bool:
    """Whether a hit does the same from wherever in the area it comes."""
    reach = int(area_yd) + token.radius + 1
    level = np.ptp(scene.ground.at_each(*np.array(list(disc(token.hex, reach))).T)) == 0
    clear = not scene.terrain.floors and not scene.terrain.near(scene.grid.centre(token.hex), reach)
    return bool(level) and clear and "nearer_limb" not in scene.switches.optional


def _ways(scene: Scene, attack: Attack, target: Token, landing: LandingChances) -> list[HitCounts]:
    """Returns the target's `HitCounts` for each different cover that it has from the landing hexes.

    Empty if there are too many hexes to trace.
    """
    weapon, yards = attack.weapon, _yards(scene, landing, target)
    by_yards = np.array([blast_hits(weapon, each, lying(target)) for each in range(int(weapon.area) + 2)])
    hits, blow = by_yards[yards.clip(max=len(by_yards) - 1)], blow_of(weapon, sheet_of(attack.shooter))
    harmful = np.flatnonzero(hits * landing.chances).tolist()
    kinds: defaultdict[tuple[tuple[int | None, ...], str | None], list[int]] = defaultdict(list)
    if not harmful or _in_the_open(scene, target, weapon.area):
        kinds[(0,) * len(LOCATIONS), None] = harmful
    elif len(harmful) <= _MOST_TRACED:
        for n in harmful:
            shelter = cover_from_blast(scene, landing.spots[n].position, target, landing.spots[n].altitude)
            kinds[tuple(shelter.armour.values()), limb_side(scene, target, shelter)].append(n)
    ways: list[HitCounts] = []
    for (armour, side), places in kinds.items():
        counts = np.bincount(hits[places], landing.chances[places], minlength=1).astype(float)
        counts[0] = 0 if ways else landing.chances[hits == 0].sum()
        victim = victim_of(target, blow, dict(zip(LOCATIONS, armour, strict=True)))
        ways.append(HitCounts(victim, location_weights(side), counts))
    return ways


def _salvo(shots: list[list[HitCounts]]) -> list[HitCounts]:
    """Combines the `HitCounts` of several shots.

    Empty if the hits are too many, or if the cover differs between shots, since their hits then do not simply add up.
    """
    if len(shots) == 1:
        return shots[0]
    if not all(shots) or len({(way.victim, way.weights) for ways in shots for way in ways}) > 1:
        return []
    counts = reduce(np.convolve, (ways[0].counts for ways in shots))
    return [shots[0][0]._replace(counts=counts)] if len(counts) <= MOST_HITS_FOLLOWED + 1 else []


def _odds(scene: Scene, attack: Attack, shots: list[tuple[LandingChances, int]]) -> Odds:
    target, landing = attack.targets[0], shots[0][0]
    if (figure := target.token) is None:
        chance = float(landing.chances[[spot.position == target.position for spot in landing.spots]].sum())
        return Odds(chance, chance, assumes=t("inq.odds.on_hex", "The chance to land on that very hex."))
    chance = chance_caught(scene, shots, figure, attack.weapon.area)
    ways = _salvo([ways for each, count in shots for ways in [_ways(scene, attack, figure, each)] * count])
    odds = odds_over(figure, chance, ways) if ways else Odds(chance, chance)
    return replace(odds, assumes=t("inq.odds.caught", "A hit means that the blast catches the target."))


def _scatter_shape(landing: LandingChances) -> Hexes:
    """Shades each hex by the chance of landing there.

    The scale leaves out the point aimed at, which would otherwise make all the rest too faint to see.
    """
    by_hex: defaultdict[Hex, float] = defaultdict(float)
    for spot, chance in zip(landing.spots, landing.chances.tolist(), strict=True):
        by_hex[spot.hex] += chance
    chances = np.array(list(by_hex.values()))
    strongest = chances[1:].max() if len(chances) > 1 else 1
    return Hexes(
        tuple(by_hex),
        tuple((chances / strongest).clip(max=1).tolist()),
        tuple(percent(chance) if chance >= 0.01 else "" for chance in chances.tolist()),
        bordered=False,
        tone="warning",
        label=t("inq.shape.scatter", "Scatter"),
    )


def forecast(scene: Scene, attack: Attack) -> Forecast:
    """Works out where a blast may land and whom it may catch, for the panel and the map."""
    shots, weapon, target = landings(scene, attack), attack.weapon, attack.targets[0]
    (centre, stopped_by, _), first = arrival(scene, attack, target), shots[0][0]
    figures = [
        attack.shooter if each.id == attack.shooter.id else each for each in scene.tokens if not each.has("dead")
    ]
    risks = [
        (token, chance) for token in figures if (chance := chance_caught(scene, shots, token, weapon.area)) > 1e-12
    ]
    risks.sort(key=lambda risk: -risk[1])
    rows = tuple(
        (
            verbatim(token.ref),
            verbatim(percent(chance)),
            verbatim(blast_hits(weapon, yards_from(scene, centre, token), lying(token))),
        )
        for token, chance in risks[:_MOST_ROWS]
    )
    headings = (
        t("inq.column.figure", "Figure"),
        t("inq.column.caught", "Caught"),
        t("inq.column.direct", "Hits if on target"),
    )
    warnings = tuple(
        t("inq.warn.friend_caught", "{who} may be caught: {chance}.", who=token.ref, chance=percent(chance))
        for token, chance in risks
        if token.side == attack.shooter.side and chance >= _LIKELY_ENOUGH_TO_WARN and token != target.token
    )
    if stopped_by:
        warnings = (t("inq.warn.stopped", "Something is in the way, and it will burst there."), *warnings)
    centres = (arrival(scene, attack, each).spot.hex for each in attack.targets if each.shots)
    return Forecast(
        _odds(scene, attack, shots),
        TextTable(headings, rows) if rows else None,
        warnings,
        (_scatter_shape(first), *(template(weapon, each) for each in centres)),
    )
