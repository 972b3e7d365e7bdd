"""Exact odds: branch on what each roll means, and convolve the injury of one hit."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tacmap.geometry.hexes import Floats
from tacmap.rules.api.plan import Odds
from tacmap.rules.engine.modifiers import total
from tacmap.rules.gurps.combat.defence import DEFENCES, avoided_by, in_place_of, open_defences
from tacmap.rules.gurps.combat.hit_location import Way, cover_behind, cover_chance, places_on
from tacmap.rules.gurps.harm.criticals import critical_row
from tacmap.rules.gurps.harm.formula import ENDLESS_DR, ORDINARY, Blow, Critical, Guard, guard_of
from tacmap.rules.gurps.harm.objects import object_guard
from tacmap.rules.gurps.model.body import Place, torso_of
from tacmap.rules.gurps.model.notation.damage import Damage
from tacmap.rules.gurps.model.sheet import Sheet, sheet_of
from tacmap.rules.gurps.ranged.projectiles import reachable
from tacmap.rules.gurps.ranged.shot import Result, Shot
from tacmap.rules.gurps.rolls import ROLLS, Check
from tacmap.schema import replace
from tacmap.text import t

_ALWAYS_DEFENDS = 4
_LEAST_SHOWN = 60
_MOST_SHOWN = 1000


class Spread(NamedTuple):
    """A distribution of injury. The last entry stands for that much or more, so the mean is kept apart."""

    chances: Floats
    mean: float

    def plus(self, other: "Spread") -> "Spread":
        size, both = len(self.chances), np.convolve(self.chances, np.trim_zeros(other.chances, "b"))
        both[size - 1] += both[size:].sum()
        return Spread(both[:size], self.mean + other.mean)


def _nothing(size: int) -> Spread:
    return Spread(np.eye(1, size)[0], 0.0)


def _mixed(parts: list[tuple[float, Spread]]) -> Spread:
    weights = np.array([weight for weight, _ in parts])
    return Spread(weights @ np.array([each.chances for _, each in parts]), sum(w * each.mean for w, each in parts))


class Layer(NamedTuple):
    blow: Blow
    guard: Guard


@lru_cache(maxsize=4096)
def _one_hit(main: Layer, linked: tuple[Layer, ...], follow_up: Layer | None, size: int) -> Spread:
    """Linked damage comes with whatever gets past cover, and follow-up damage with whatever penetrates."""
    dice = main.blow.damage.dice
    if dice is None or main.blow.damage.type == "fat":
        return _nothing(size)
    totals, chances = np.array(dice.totals), dice.chances
    basic = main.blow.basic(np.full_like(totals, dice.most) if main.blow.critical.maximum else totals)
    injury = main.guard.injury(basic)
    stage = (basic > main.guard.cover if main.guard.cover else basic >= 0) + (main.guard.penetrating(basic) > 0) * 1
    parts = []
    for reached in np.unique(stage).tolist() if linked or follow_up else (None,):
        weights = chances if reached is None else chances * (stage == reached)
        if share := float(weights.sum()):
            spread = Spread(
                np.bincount(np.minimum(injury, size - 1), weights, size) / share, float(weights @ injury) / share
            )
            for layer in (*(linked if reached else ()), *([follow_up] if follow_up and reached == 2 else ())):
                spread = spread.plus(_one_hit(layer, (), None, size))
            parts.append((share, spread))
    return _mixed(parts)


class _Body:
    """A sheet as a cache key. Edits to anything else share it, so its identity is enough."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet

    def __hash__(self) -> int:
        return id(self.sheet)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Body) and other.sheet is self.sheet


Arrival = tuple[float, Place, float]
"""The chance of a location, and the cover DR that the hit meets there."""


@lru_cache(maxsize=256)
def _random_places(body: _Body, from_behind: bool) -> list[tuple[Place, float]]:
    places = defaultdict[Place, float](float)
    for roll, chance in ROLLS:
        found = places_on(body.sheet, roll, from_behind)
        for place in found:
            places[place] += chance / len(found)
    return list(places.items())


def arrivals_of(shot: Shot, way: Way, at: Place | None) -> Iterator[Arrival]:
    assert shot.mark.token and shot.view
    target, aimed = shot.mark.token, at or way.place
    for rolled, chance in [(aimed, 1.0)] if aimed else _random_places(_Body(sheet_of(target)), shot.from_behind):
        place = aimed or reachable(shot, target, rolled)
        shelter = shot.view.of(place)
        covered = cover_chance(shelter, way)
        options = ((covered, cover_behind(shelter, way)), (1 - covered, shelter.glass))
        yield from ((chance * share, place, dr) for share, dr in options if share)


def _hit(shot: Shot, way: Way, size: int, at: Place | None = None, critical: bool = False) -> Spread:
    if shot.mark.token is None:
        dr = shot.mark.cover.protection_in("gurps") if shot.mark.cover else float("inf")
        return _one_hit(Layer(shot.blow, object_guard(dr, shot.blow)), (), None, size)
    arm, arrivals = shot.arm, tuple(arrivals_of(shot, way, at))
    blow = shot.blow._replace(chinks=shot.attack.options.chinks and arm.pierces and way.place is not None)
    return _on_body(
        _Body(sheet_of(shot.mark.token)), arrivals, blow, arm.linked, arm.follow_up, size, critical, shot.from_behind
    )


@lru_cache(maxsize=512)
def _on_body(
    body: _Body,
    arrivals: tuple[Arrival, ...],
    plain: Blow,
    linked: tuple[Damage, ...],
    follow_up: Damage | None,
    size: int,
    critical: bool,
    from_behind: bool,
) -> Spread:
    sheet, parts = body.sheet, []

    def layer(damage: Damage, place: Place, dr: int | None) -> Layer:
        blow = Blow(damage, wide=damage.explosive)
        return Layer(blow, guard_of(sheet, place, blow, dr=dr))

    for chance, place, cover in arrivals:
        stopped = ENDLESS_DR if place.carried else plain.against_cover(cover)
        for (struck, row), share in (
            _critical_rows(sheet, place, from_behind) if critical else [((place, ORDINARY), 1.0)]
        ):
            blow = plain._replace(critical=row)
            main, riders = (
                Layer(blow, guard_of(sheet, struck, blow, stopped)),
                tuple(layer(each, struck, None) for each in linked),
            )
            parts.append((chance * share, _one_hit(main, riders, follow_up and layer(follow_up, struck, 0), size)))
    return _mixed(parts)


def _critical_rows(sheet: Sheet, place: Place, from_behind: bool) -> list[tuple[tuple[Place, Critical], float]]:
    """Rows that differ only in what they do besides injury are merged."""
    rows: defaultdict[tuple[Place, Critical], float] = defaultdict(float)
    for roll, chance in ROLLS:
        struck, row = critical_row(sheet, place, roll, from_behind)
        rows[struck, Critical(row.times, row.maximum, row.armour)] += chance
    return list(rows.items())


def _results(shot: Shot, way: Way, need: int, choice: str, defence: int) -> dict[Result, float]:
    malf = shot.attack.malf or 19
    rolled = tuple(shot.result(Check(roll, need), way) if roll < malf else Result(0) for roll, _ in ROLLS)
    return _after_defence(rolled, choice, defence)


@lru_cache(maxsize=512)
def _after_defence(rolled: tuple[Result, ...], choice: str, defence: int) -> dict[Result, float]:
    """The chance of each number of hits."""
    results: defaultdict[Result, float] = defaultdict(float)
    for result, (_, chance) in zip(rolled, ROLLS, strict=True):
        if result.critical or choice == "none" or not result.hits:
            results[result] += chance
            continue
        for roll, share in ROLLS:
            left = result.hits - avoided_by(choice, Check(roll, defence), result.hits)
            results[Result(left, False, result.near_miss and left > 0)] += chance * share
    return results


def _powers(one: Spread, count: int, known: dict[int, Spread]) -> Spread:
    if count not in known:
        half = count - 1 if count - 1 in known else count // 2
        known[count] = _powers(one, half, known).plus(_powers(one, count - half, known))
    return known[count]


def odds_of(shot: Shot, way: Way) -> Odds:
    target, cover, need = shot.mark.token, shot.mark.cover, total(shot.lines_for(way))
    defences = open_defences(shot, target) if target else {}
    choice = in_place_of(shot.attack.options.defense, defences)
    defence = total(defences.get(choice, ()))
    results = _results(shot, way, need, choice, defence)
    landed = sum(chance for result, chance in results.items() if result.hits)
    assumes = t("gurps.odds.against", "Against {defence} {need}", defence=DEFENCES[choice], need=defence)
    if defence < _ALWAYS_DEFENDS:
        assumes = t("gurps.odds.against_luck", "Against {defence}, on 3 or 4 only", defence=DEFENCES[choice])
    odds = Odds(shot.chance(need), landed, assumes=DEFENCES[choice] if choice == "none" else assumes)
    if shot.arm.damage.dice is None or not (target or cover):
        return odds
    left = sheet_of(target).hp_left if target else cover.full_hp - cover.injury if cover else 0
    injury = _total_injury(shot, way, results, min(max(left, _LEAST_SHOWN), _MOST_SHOWN) + 1)
    chances = np.trim_zeros(injury.chances, "b")
    drop = float(chances[left:].sum()) if left > 0 and (left <= _MOST_SHOWN or len(chances) <= _MOST_SHOWN) else None
    return replace(odds, injury=tuple(chances.tolist()), expected=injury.mean, drop=drop)


def _total_injury(shot: Shot, way: Way, results: dict[Result, float], size: int) -> Spread:
    one = _hit(shot, way, size)
    critical = _hit(shot, way, size, critical=True)
    known, parts = {0: _nothing(size), 1: one}, []
    for result, chance in sorted(results.items()):
        if result.near_miss and shot.mark.token:
            spread = _hit(shot, Way(None, way.through), size, torso_of(sheet_of(shot.mark.token)))
        elif result.critical:
            spread = _powers(one, result.hits - 1, known).plus(critical)
        else:
            spread = _powers(one, result.hits, known)
        parts.append((chance, spread))
    return _mixed(parts)


def reaching(shot: Shot, way: Way) -> float:
    """The chance that the attack hits, and that its first hit is not on cover that it is not meant to pierce."""
    chance = shot.chance(total(shot.lines_for(way)))
    if way.place or way.through or shot.view is None:
        return chance
    return chance * sum(share for share, place, dr in arrivals_of(shot, way, None) if dr == shot.view.of(place).glass)
