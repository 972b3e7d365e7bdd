"""Exact odds of an exchange of blows: what befalls the actor's target, and the risk to the actor."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from math import prod
from typing import NamedTuple

from tacmap.rules.api.action import Action
from tacmap.rules.engine.modifiers import Modifier
from tacmap.rules.fudge.harm.formula import INCAPACITATED, LEVELS, Boxes, box_for, free_boxes
from tacmap.rules.fudge.melee.bout import Bout, Fighter, Landing, gets_through, landing
from tacmap.rules.fudge.melee.setup import Exchange
from tacmap.rules.fudge.rolls import FOUR_DF, foreseen_modifier
from tacmap.rules.fudge.tables import CALLED_BLOW_NEEDS, LOCATION_DIE
from tacmap.scene import Scene
from tacmap.text import t


class Harm(NamedTuple):
    """What an exchange may do to one figure."""

    landed: float
    damage: tuple[float, ...]
    """The chance of each sum of damage numbers."""
    worst: tuple[float, ...]
    """For each wound level, the chance that it is the worst box newly marked."""

    @property
    def expected(self) -> float:
        return sum(damage * chance for damage, chance in enumerate(self.damage))

    @property
    def drop(self) -> float:
        return min(1.0, sum(self.worst[INCAPACITATED:]))


class ExchangeChances(NamedTuple):
    target: Harm
    actor: Harm
    on_the_mark: float
    """The chance of a hit on the part that the actor aims at, or of any hit if it aims at none."""


class _Taken(NamedTuple):
    """The hits that a figure has taken so far."""

    free: Boxes
    damage: int = 0
    struck: bool = False

    def after(self, damage: int | None) -> "_Taken":
        if damage is None:
            return self
        box = box_for(self.free, damage)
        return _Taken(tuple(n - (level == box) for level, n in enumerate(self.free)), self.damage + damage, True)


def exchange_chances(scene: Scene, action: Action, exchange: Exchange) -> ExchangeChances:
    """Returns the odds of an exchange. A lone fighter who may choose whom to wound takes the first that he can."""
    ordinals: Counter[tuple[str, int]] = Counter()
    for fighter in exchange.fighters:
        purpose, on = exchange.roll_of(fighter)
        ordinals[purpose, on.id] += fighter.rolls
        if fighter.rolls and (value := foreseen_modifier(action, purpose, on, ordinals[purpose, on.id])):
            exchange = exchange.with_lines(fighter.token, Modifier("gm.roll", value, t("modifier.gm", "GM's modifier")))
    lone, foe = _harm_to_lone(scene, exchange.bouts), _harm_to_first_foe(scene, exchange.bouts)
    target, actor = (foe, lone) if exchange.actor_is_lone else (lone, foe)
    return ExchangeChances(target, actor, _on_the_mark(scene, exchange) if exchange.actor.aims_at else target.landed)


def _on_the_mark(scene: Scene, exchange: Exchange) -> float:
    """Returns the chance that the actor's own blow lands with a result good enough for the part aimed at."""
    actor, target, others = exchange.actor, exchange.target, exchange.bouts[1:]
    actor = actor._replace(least=max(actor.least, CALLED_BLOW_NEEDS[actor.aims_at or "torso"]))
    if exchange.actor_is_lone:
        return _harm_to_first_foe(scene, (Bout(actor, target), *others)).landed
    return _harm_to_lone(scene, (Bout(target, actor),)).landed


def _rolls(fighter: Fighter) -> list[tuple[int, float]]:
    return FOUR_DF.outcomes() if fighter.rolls else [(0, 1.0)]


def _damages(fighter: Fighter, blow: Landing | None) -> Iterator[tuple[int | None, float]]:
    """Yields each damage number of a blow with its chance, or None for no blow."""
    if blow is None:
        yield None, 1.0
    elif blow.location or not blow.blow.locations:
        yield blow.blow.damage(blow.degree, blow.location), 1.0
    else:
        for location in LOCATION_DIE.values():
            yield blow.blow.damage(blow.degree, fighter.within_reach(location)), 1 / len(LOCATION_DIE)


def _harm_to_lone(scene: Scene, bouts: tuple[Bout, ...]) -> Harm:
    unhurt, ends = _Taken(free_boxes(scene, bouts[0].lone.token)), defaultdict[_Taken, float](float)
    for lone_roll, chance in _rolls(bouts[0].lone):
        states = {unhurt: chance}
        for lone, foe in bouts:
            damages, following = defaultdict[int | None, float](float), defaultdict[_Taken, float](float)
            for roll, share in _rolls(foe):
                for damage, part in _damages(foe, landing(foe, roll, lone, lone_roll)):
                    damages[damage] += share * part
            for state, weight in states.items():
                for damage, share in damages.items():
                    following[state.after(damage)] += weight * share
            states = following
        for state, weight in states.items():
            ends[state] += weight
    return _summed(unhurt, ends)


def _harm_to_first_foe(scene: Scene, bouts: tuple[Bout, ...]) -> Harm:
    (lone, foe), others = bouts[0], bouts[1:]
    unhurt, ends = _Taken(free_boxes(scene, foe.token)), defaultdict[_Taken, float](float)
    for lone_roll, chance in _rolls(lone):
        at_most = {
            pressure: prod(
                sum(share for roll, share in _rolls(bout.foe) if bout.pressure(lone_roll, roll) <= pressure)
                for bout in others
            )
            for pressure in (-1, 0)
        }
        for roll, share in _rolls(foe):
            blow = landing(lone, lone_roll, foe, roll)
            stands = at_most[0 if blow and gets_through(blow, 0) else -1]
            ends[unhurt] += chance * share * max(0.0, 1 - stands)
            for damage, part in _damages(lone, blow):
                ends[unhurt.after(damage)] += chance * share * stands * part
    return _summed(unhurt, ends)


def _summed(unhurt: _Taken, ends: dict[_Taken, float]) -> Harm:
    ends = {end: chance for end, chance in ends.items() if chance > 0}
    damage, worst = [0.0] * (max(end.damage for end in ends) + 1), [0.0] * len(LEVELS)
    for end, chance in ends.items():
        damage[end.damage] += chance
        if end.free != unhurt.free:
            worst[max(level for level, boxes in enumerate(end.free) if boxes < unhurt.free[level])] += chance
    return Harm(min(1.0, sum(chance for end, chance in ends.items() if end.struck)), tuple(damage), tuple(worst))
