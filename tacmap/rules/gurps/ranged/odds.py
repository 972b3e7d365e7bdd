"""Exact odds: branch on what each roll means, and convolve the injury of one hit."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tacmap.cache import by_identity
from tacmap.geometry.hexes import Floats
from tacmap.rules.api.plan import Odds
from tacmap.rules.engine.modifiers import total
from tacmap.rules.gurps.combat.defence import DEFENCES
from tacmap.rules.gurps.combat.hit_location import Placement, cover_behind, cover_chance, locations_for_roll
from tacmap.rules.gurps.harm.criticals import critical_row
from tacmap.rules.gurps.harm.formula import ENDLESS_DR, ORDINARY, Blow, Critical, Protection, protection_of
from tacmap.rules.gurps.harm.objects import object_protection
from tacmap.rules.gurps.model.body import HitLocation, location_named, location_of_kind, torso_of
from tacmap.rules.gurps.model.notation.damage import Damage
from tacmap.rules.gurps.model.sheet import Sheet, sheet_of
from tacmap.rules.gurps.ranged.outcomes import Guard, Outcome, guard_against, outcomes_of
from tacmap.rules.gurps.ranged.projectiles import location_struck, shield_cover
from tacmap.rules.gurps.ranged.shot import Shot
from tacmap.rules.gurps.rolls import ROLLS
from tacmap.schema import replace
from tacmap.text import Text, t

_ALWAYS_DEFENDS = 4
_LEAST_SHOWN = 60
_MOST_SHOWN = 1000


class InjuryDistribution(NamedTuple):
    """A distribution of injury. The last entry stands for that much or more, so the mean is kept apart."""

    chances: Floats
    mean: float

    def plus(self, other: "InjuryDistribution") -> "InjuryDistribution":
        """The distribution of the sum of two independent injuries."""
        size, both = len(self.chances), np.convolve(self.chances, np.trim_zeros(other.chances, "b"))
        both[size - 1] += both[size:].sum()
        return InjuryDistribution(both[:size], self.mean + other.mean)


def _nothing(size: int) -> InjuryDistribution:
    return InjuryDistribution(np.eye(1, size)[0], 0.0)


def _mixed(parts: list[tuple[float, InjuryDistribution]]) -> InjuryDistribution:
    weights = np.array([weight for weight, _ in parts])
    return InjuryDistribution(
        weights @ np.array([each.chances for _, each in parts]), sum(w * each.mean for w, each in parts)
    )


class HitDamage(NamedTuple):
    """A blow and the protection that it meets."""

    blow: Blow
    protection: Protection


@lru_cache(maxsize=4096)
def _one_hit(
    main: HitDamage,
    linked: tuple[HitDamage, ...],
    follow_up: HitDamage | None,
    size: int,
    outside: HitDamage | None = None,
) -> InjuryDistribution:
    """The injury distribution of one hit.

    Linked damage comes with whatever gets past cover, and follow-up damage with whatever penetrates. `outside` is an
    explosive follow-up as it bursts on armour that its carrier has not got through.
    """
    dice = main.blow.damage.dice
    if dice is None or main.blow.damage.type == "fat":
        return _nothing(size)
    totals, chances = np.array(dice.totals), dice.chances
    basic = main.blow.basic(np.full_like(totals, dice.most) if main.blow.critical.maximum else totals)
    injury = main.protection.injury(basic)
    stage = (basic > main.protection.cover if main.protection.cover else basic >= 0) + (
        main.protection.penetrating(basic) > 0
    ) * 1
    parts = []
    for reached in np.unique(stage).tolist() if linked or follow_up else (None,):
        weights = chances if reached is None else chances * (stage == reached)
        if share := float(weights.sum()):
            spread = InjuryDistribution(
                np.bincount(np.minimum(injury, size - 1), weights, size) / share, float(weights @ injury) / share
            )
            after = follow_up if reached == 2 else outside
            for layer in filter(None, (*linked, after)) if reached else ():
                spread = spread.plus(_one_hit(layer, (), None, size))
            parts.append((share, spread))
    return _mixed(parts)


LocationChance = tuple[float, HitLocation, float]
"""The chance of a location, and the cover DR that the hit meets there."""


@by_identity(256)
def _random_places(sheet: Sheet, *, from_behind: bool) -> list[tuple[HitLocation, float]]:
    locations = defaultdict[HitLocation, float](float)
    for roll, chance in ROLLS:
        found = locations_for_roll(sheet, roll, from_behind)
        for location in found:
            locations[location] += chance / len(found)
    return list(locations.items())


def location_chances(shot: Shot, placement: Placement, at: HitLocation | None) -> Iterator[LocationChance]:
    """Yields (chance, location, cover DR) for each way that a hit can land. `at` forces the location."""
    assert shot.target.token and shot.view
    target, aimed = shot.target.token, at or placement.location
    for rolled, chance in [(aimed, 1.0)] if aimed else _random_places(sheet_of(target), from_behind=shot.from_behind):
        location = aimed or location_struck(shot, target, rolled)
        shelter = shot.view.of(location)
        covered = cover_chance(shelter, placement)
        options = ((covered, cover_behind(shelter, placement)), (1 - covered, shelter.glass))
        yield from ((chance * share, location, dr) for share, dr in options if share)


def _hit(
    shot: Shot, placement: Placement, size: int, at: HitLocation | None = None, critical: bool = False
) -> InjuryDistribution:
    if shot.target.token is None:
        dr = shot.target.cover.protection_in("gurps") if shot.target.cover else float("inf")
        return _one_hit(HitDamage(shot.blow, object_protection(dr, shot.blow)), (), None, size)
    wielded, arrivals = shot.wielded, tuple(location_chances(shot, placement, at))
    blow = shot.blow._replace(chinks=shot.attack.options.chinks and wielded.pierces and placement.location is not None)
    return _on_body(
        sheet_of(shot.target.token),
        arrivals=arrivals,
        plain=blow,
        linked=wielded.linked,
        follow_up=wielded.follow_up,
        size=size,
        critical=critical,
        from_behind=shot.from_behind,
    )


@by_identity(256)
def _on_body(
    sheet: Sheet,
    *,
    arrivals: tuple[LocationChance, ...],
    plain: Blow,
    linked: tuple[Damage, ...],
    follow_up: Damage | None,
    size: int,
    critical: bool,
    from_behind: bool,
) -> InjuryDistribution:
    parts = []

    def layer(damage: Damage, location: HitLocation, dr: int | None) -> HitDamage:
        blow = Blow(damage, wide=damage.explosive, inside=damage.explosive and dr == 0)
        return HitDamage(blow, protection_of(sheet, location, blow, dr=dr))

    for chance, location, cover in arrivals:
        stopped = ENDLESS_DR if location.carried else plain.against_cover(cover)
        for (struck, row), share in (
            _critical_rows(sheet, location, from_behind) if critical else [((location, ORDINARY), 1.0)]
        ):
            blow = plain._replace(critical=row)
            main, riders = (
                HitDamage(blow, protection_of(sheet, struck, blow, stopped)),
                tuple(layer(each, struck, None) for each in linked),
            )
            inside = follow_up and layer(follow_up, struck, 0)
            outside = layer(follow_up, struck, None) if follow_up and follow_up.explosive else None
            parts.append((chance * share, _one_hit(main, riders, inside, size, outside)))
    return _mixed(parts)


def _critical_rows(
    sheet: Sheet, location: HitLocation, from_behind: bool
) -> list[tuple[tuple[HitLocation, Critical], float]]:
    """The chance of each critical hit result. Rows that differ only in effects other than injury are merged."""
    rows: defaultdict[tuple[HitLocation, Critical], float] = defaultdict(float)
    for roll, chance in ROLLS:
        struck, row = critical_row(sheet, location, roll, from_behind)
        rows[struck, Critical(row.times, row.maximum, row.armour)] += chance
    return list(rows.items())


def _powers(one: InjuryDistribution, count: int, known: dict[int, InjuryDistribution]) -> InjuryDistribution:
    if count not in known:
        half = count - 1 if count - 1 in known else count // 2
        known[count] = _powers(one, half, known).plus(_powers(one, count - half, known))
    return known[count]


def odds_of(shot: Shot, placement: Placement) -> Odds:
    """A shot's exact chances to hit and to get past the defence, and its distribution of injury."""
    target, cover, need = shot.target.token, shot.target.cover, total(shot.lines_for(placement))
    guard = guard_against(shot)
    outcomes = outcomes_of(shot, placement, need, guard)
    groups = [(shot.single if apart else shot, chances) for apart, chances in outcomes.items()]
    landed = sum(chance * _reaches(fired, each) for fired, chances in groups for each, chance in chances.items())
    odds = Odds(shot.hit_chance(need), landed, assumes=_assumed(guard))
    if shot.wielded.damage.dice is None or not (target or cover):
        return odds
    left = sheet_of(target).hp_left if target else cover.full_hp - cover.injury if cover else 0
    size = min(max(left, _LEAST_SHOWN), _MOST_SHOWN) + 1
    parts = [part for fired, chances in groups for part in _injuries(fired, placement, chances, size)]
    injury = _mixed([*parts, (max(0, 1 - sum(chance for chance, _ in parts)), _nothing(size))])
    chances = np.trim_zeros(injury.chances, "b")
    drop = float(chances[left:].sum()) if left > 0 and (left <= _MOST_SHOWN or len(chances) <= _MOST_SHOWN) else None
    return replace(odds, injury=tuple(chances.tolist()), expected=injury.mean, drop=drop)


def _assumed(guard: Guard) -> Text:
    defence = DEFENCES[guard.choice]
    if guard.choice == "none":
        return defence
    if guard.score < _ALWAYS_DEFENDS:
        return t("gurps.odds.against_luck", "Against {defence}, on 3 or 4 only", defence=defence)
    return t("gurps.odds.against", "Against {defence} {need}", defence=defence, need=guard.score)


def _reaches(shot: Shot, outcome: Outcome) -> float:
    """The chance that an outcome puts a hit past the defence, or through the shield."""
    dice, target = shot.blow.damage.dice, shot.target.token
    if outcome.result.hits or not (outcome.on_shield and dice and target):
        return min(1, outcome.result.hits)
    return float(dice.chances[shot.blow.basic(np.array(dice.totals)) > shield_cover(shot.blow, target)].sum())


def _through_shield(shot: Shot, placement: Placement, size: int) -> InjuryDistribution:
    """The injury of a hit on the shield: to the shield arm one time in three, and else where it was aimed."""
    assert shot.target.token
    sheet, stopped = sheet_of(shot.target.token), shield_cover(shot.blow, shot.target.token)
    parts = []
    for share, at in ((1 / 3, location_named(sheet, "left_arm")), (2 / 3, None)):
        for chance, location, cover in location_chances(shot, placement, at):
            before = ENDLESS_DR if location.carried else stopped + shot.blow.against_cover(cover)
            hit = HitDamage(shot.blow, protection_of(sheet, location, shot.blow, before))
            parts.append((share * chance, _one_hit(hit, (), None, size)))
    return _mixed(parts)


def _injuries(
    shot: Shot, placement: Placement, outcomes: dict[Outcome, float], size: int
) -> Iterator[tuple[float, InjuryDistribution]]:
    """Yields the chance of each outcome with the injury that it does in all."""
    one, target = _hit(shot, placement, size), shot.target.token
    critical = _hit(shot, placement, size, critical=True)
    known = {0: _nothing(size), 1: one}
    shielded = _through_shield(shot, placement, size) if any(each.on_shield for each in outcomes) else known[0]
    for (result, on_arm, on_shield), chance in sorted(outcomes.items()):
        if on_arm and target:
            spread = _hit(shot, Placement(None), size, location_of_kind(sheet_of(target), "arm"))
        elif result.near_miss and target:
            spread = _hit(shot, Placement(None, placement.through), size, torso_of(sheet_of(target)))
        elif result.critical:
            spread = _powers(one, result.hits - 1, known).plus(critical)
        else:
            spread = _powers(one, result.hits, known)
        yield chance, spread.plus(shielded) if on_shield else spread


def chance_past_cover(shot: Shot, placement: Placement) -> float:
    """The chance that the attack hits, and that its first hit is not on cover that it is not meant to pierce."""
    chance = shot.hit_chance(total(shot.lines_for(placement)))
    if placement.location or placement.through or shot.view is None:
        return chance
    return chance * sum(
        share for share, location, dr in location_chances(shot, placement, None) if dr == shot.view.of(location).glass
    )
