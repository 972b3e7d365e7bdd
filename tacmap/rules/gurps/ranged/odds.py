"""Exact odds: branch on what each roll means, and convolve the injury of one hit."""

import math
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from tacmap.cache import by_identity
from tacmap.rules.api.plan import Odds
from tacmap.rules.engine.modifiers import total
from tacmap.rules.gurps.combat.defence import DEFENCES
from tacmap.rules.gurps.combat.hit_location import Placement, cover_behind, cover_chance, locations_for_roll
from tacmap.rules.gurps.combat.injury_odds import (
    HitDamage,
    InjuryDistribution,
    LocationChance,
    mixed,
    no_injury,
    on_body,
    one_hit,
)
from tacmap.rules.gurps.harm.formula import ENDLESS_DR, protection_of
from tacmap.rules.gurps.harm.objects import object_protection
from tacmap.rules.gurps.model.body import HitLocation, location_named, location_of_kind, torso_of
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
        return one_hit(HitDamage(shot.blow, object_protection(dr, shot.blow)), (), None, size)
    wielded, arrivals = shot.wielded, tuple(location_chances(shot, placement, at))
    blow = shot.blow._replace(chinks=shot.attack.options.chinks and wielded.pierces and placement.location is not None)
    return on_body(
        sheet_of(shot.target.token),
        arrivals=arrivals,
        plain=blow,
        linked=wielded.linked,
        follow_up=wielded.follow_up,
        size=size,
        critical=critical,
        from_behind=shot.from_behind,
    )


def _powers(one: InjuryDistribution, count: int, known: dict[int, InjuryDistribution]) -> InjuryDistribution:
    if count not in known:
        half = count - 1 if count - 1 in known else count // 2
        known[count] = _powers(one, half, known).plus(_powers(one, count - half, known))
    return known[count]


def odds_of(shot: Shot, placement: Placement) -> Odds:
    """A shot's exact chances to hit and to get past the defence, and its distribution of injury."""
    target, cover, need = shot.target.token, shot.target.cover, total(shot.lines_for(placement))
    if shot.stopped:
        return Odds(shot.hit_chance(need), 0, expected=0)
    guard = guard_against(shot)
    outcomes = outcomes_of(shot, placement, need, guard)
    groups = [(shot.single if apart else shot, chances) for apart, chances in outcomes.items()]
    landed = sum(chance * _reaches(fired, each) for fired, chances in groups for each, chance in chances.items())
    if target and shot.wielded.breaks_no_glass and not shot.wielded.spreads:
        landed *= sum(share for share, _, dr in location_chances(shot, placement, None) if not dr)
    odds = Odds(shot.hit_chance(need), landed, assumes=_assumed(guard))
    if shot.wielded.damage.dice is None or not (target or cover):
        return odds
    left = sheet_of(target).hp_left if target else cover.full_hp - cover.injury if cover else 0
    size = min(max(left, _LEAST_SHOWN), _MOST_SHOWN) + 1
    parts = [part for fired, chances in groups for part in _injuries(fired, placement, chances, size)]
    injury = mixed([*parts, (max(0, 1 - sum(chance for chance, _ in parts)), no_injury(size))])
    chances = injury.possible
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
            parts.append((share * chance, one_hit(hit, (), None, size)))
    return mixed(parts)


def _injuries(
    shot: Shot, placement: Placement, outcomes: dict[Outcome, float], size: int
) -> Iterator[tuple[float, InjuryDistribution]]:
    """Yields the chance of each outcome with the injury that it does in all."""
    one, target = _hit(shot, placement, size), shot.target.token
    critical = _hit(shot, placement, size, critical=True)
    known = {0: no_injury(size), 1: one}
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
    chance = 0 if shot.stopped else shot.hit_chance(total(shot.lines_for(placement)))
    if placement.location or placement.through or shot.view is None:
        return chance
    return chance * sum(
        share for share, location, dr in location_chances(shot, placement, None) if dr == shot.view.of(location).glass
    )


def chance_through_cover(shot: Shot) -> float:
    """The chance that the attack hits a figure, and that cover does not stop its first hit."""
    dice = shot.blow.damage.dice

    def gets_through(dr: float) -> float:
        if not dr or shot.wielded.breaks_no_glass or dice is None:
            return float(not dr or (shot.wielded.pierces_cover and dr < math.inf))
        return float(dice.chances[shot.blow.basic(np.array(dice.totals)) > shot.blow.against_cover(dr)].sum())

    shares = (share * gets_through(dr) for share, _, dr in location_chances(shot, shot.placement, None))
    return 0 if shot.stopped else shot.hit_chance(shot.need) * sum(shares)
