"""The exact distribution of the injury that one hit does, for the odds of every kind of attack."""

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tacmap.cache import by_identity
from tacmap.geometry.hexes import Floats
from tacmap.rules.gurps.harm.criticals import critical_row
from tacmap.rules.gurps.harm.formula import ENDLESS_DR, ORDINARY, Blow, Critical, Protection, protection_of
from tacmap.rules.gurps.model.body import HitLocation
from tacmap.rules.gurps.model.notation.damage import Damage
from tacmap.rules.gurps.model.sheet import Sheet
from tacmap.rules.gurps.rolls import ROLLS


class InjuryDistribution(NamedTuple):
    """A distribution of injury. The last entry stands for that much or more, so the mean is kept apart."""

    chances: Floats
    mean: float

    @property
    def possible(self) -> Floats:
        """The chances up to the greatest injury that can happen."""
        return self.chances[: self.chances.nonzero()[0][-1] + 1]

    def plus(self, other: "InjuryDistribution") -> "InjuryDistribution":
        """The distribution of the sum of two independent injuries."""
        size, both = len(self.chances), np.convolve(self.chances, other.possible)
        both[size - 1] += both[size:].sum()
        return InjuryDistribution(both[:size], self.mean + other.mean)


def no_injury(size: int) -> InjuryDistribution:
    chances = np.zeros(size)
    chances[0] = 1
    return InjuryDistribution(chances, 0.0)


def mixed(parts: list[tuple[float, InjuryDistribution]]) -> InjuryDistribution:
    if len(parts) == 1 and parts[0][0] == 1:
        return parts[0][1]
    weights = np.array([weight for weight, _ in parts])
    return InjuryDistribution(
        weights @ np.array([each.chances for _, each in parts]), sum(w * each.mean for w, each in parts)
    )


class HitDamage(NamedTuple):
    """A blow and the protection that it meets."""

    blow: Blow
    protection: Protection


@lru_cache(maxsize=4096)
def one_hit(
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
        return no_injury(size)
    if resisted := main.protection.resisted:
        unresisted = main._replace(protection=main.protection._replace(resisted=0))
        harmless = main._replace(protection=unresisted.protection._replace(most=0, blunt=0))
        ends = (
            (resisted, one_hit(harmless, linked, None, size, outside)),
            (1 - resisted, one_hit(unresisted, linked, follow_up, size, outside)),
        )
        return mixed(list(ends))
    totals, chances = np.arange(dice.least, dice.most + 1, dice.multiplier), dice.chances
    basic = main.blow.basic(np.full_like(totals, dice.most) if main.blow.critical.maximum else totals)
    injury = main.protection.injury(basic)
    if not (linked or follow_up):
        by_injury = np.bincount(np.minimum(injury, size - 1), chances, size).astype(float, copy=False)
        return InjuryDistribution(by_injury, float(chances @ injury))
    stage = (basic > main.protection.cover if main.protection.cover else basic >= 0) + (
        main.protection.penetrating(basic) > 0
    ) * 1
    parts = []
    for reached in np.unique(stage).tolist():
        weights = chances * (stage == reached)
        if share := float(weights.sum()):
            spread = InjuryDistribution(
                np.bincount(np.minimum(injury, size - 1), weights, size) / share, float(weights @ injury) / share
            )
            after = follow_up if reached == 2 else outside
            for layer in filter(None, (*linked, after)) if reached else ():
                spread = spread.plus(one_hit(layer, (), None, size))
            parts.append((share, spread))
    return mixed(parts)


LocationChance = tuple[float, HitLocation, float]
"""The chance of a location, and the cover DR that the hit meets there."""


@by_identity(256)
def on_body(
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
            parts.append((chance * share, one_hit(main, riders, inside, size, outside)))
    return mixed(parts)


def _critical_rows(
    sheet: Sheet, location: HitLocation, from_behind: bool
) -> list[tuple[tuple[HitLocation, Critical], float]]:
    """The chance of each critical hit result. Rows that differ only in effects other than injury are merged."""
    rows: defaultdict[tuple[HitLocation, Critical], float] = defaultdict(float)
    for roll, chance in ROLLS:
        struck, row = critical_row(sheet, location, roll, from_behind)
        rows[struck, Critical(row.times, row.maximum, row.armour)] += chance
    return list(rows.items())
