"""Exact odds of a melee attack: each blow in turn, against the defence that the earlier ones have left."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from tacmap.rules.api.plan import Odds
from tacmap.rules.engine.modifiers import total
from tacmap.rules.gurps.combat.defence import DEFENCES, Response, after_responding, defends_twice, likely_response
from tacmap.rules.gurps.combat.incoming import Incoming
from tacmap.rules.gurps.combat.injury_odds import InjuryDistribution, mixed, no_injury, on_body
from tacmap.rules.gurps.melee.blows import Swing
from tacmap.rules.gurps.melee.criticals import chance_to_go_on
from tacmap.rules.gurps.melee.feints import feint_chances
from tacmap.rules.gurps.melee.hits import random_locations, riders_of, slam_blows
from tacmap.rules.gurps.melee.incoming import incoming_blow
from tacmap.rules.gurps.melee.modifiers import need_of
from tacmap.rules.gurps.melee.resolve import grazes_torso
from tacmap.rules.gurps.melee.setup import Strike
from tacmap.rules.gurps.model.attacks import Limb, limb_for
from tacmap.rules.gurps.model.body import HitLocation, torso_of
from tacmap.rules.gurps.model.sheet import sheet_of, state_of, with_state
from tacmap.rules.gurps.rolls import ROLLS, SuccessRoll
from tacmap.scene import Token
from tacmap.schema import replace
from tacmap.text import Text, t

_LEAST_SHOWN = 60
_MOST_SHOWN = 1000


class _Attack(NamedTuple):
    """The chance of each result of one attack roll."""

    critical: float
    hit: float
    graze: float
    miss: float
    fumble: float


class _Rest(NamedTuple):
    """What the blows still to come amount to."""

    injury: InjuryDistribution
    none_lands: float


def _attack_chances(strike: Strike, swing: Swing) -> _Attack:
    need, chances = need_of(strike, swing), dict.fromkeys(_Attack._fields, 0.0)
    for roll, chance in ROLLS:
        check = SuccessRoll(roll, need)
        failure = "graze" if grazes_torso(strike, check) else "fumble" if check.fumble else "miss"
        chances["critical" if check.critical else "hit" if check.success else failure] += chance
    return _Attack(**chances)


def _defences(incoming: Incoming, defender: Token, tried: str = "") -> Iterator[tuple[float, str, Token]]:
    """Yields the chance of each end to a defence (`failed`, `made` or `critical`), and the defender after it."""
    response = likely_response(incoming, defender, tried)
    if response.choice == "none":
        yield 1.0, "failed", defender
        return
    checks = [(SuccessRoll(roll, total(response.score)), chance) for roll, chance in ROLLS]
    after = after_responding(defender, incoming, response)
    critical = 0.0 if response.futile else sum(chance for check, chance in checks if check.critical)
    made = 0.0 if response.futile else sum(chance for check, chance in checks if check.success)
    fumble = sum(chance for check, chance in checks if check.fumble)
    yield critical, "critical", after
    yield made - critical, "made", after
    yield fumble, "failed", _after_fumbling(after, response.choice)
    if tried or not defends_twice(defender):
        yield 1 - made - fumble, "failed", after
        return
    for chance, end, last in _defences(incoming, after, response.choice):
        yield (1 - made - fumble) * chance, end, last


def _after_fumbling(defender: Token, choice: str) -> Token:
    if choice == "block":
        return with_state(defender, shield_down=True)
    return replace(defender, posture="prone") if choice == "dodge" else defender


def _injury(
    strike: Strike, swing: Swing, incoming: Incoming, at: HitLocation | None, critical: bool, size: int
) -> InjuryDistribution:
    if not wounds(strike):
        return no_injury(size)
    places = {at: 1.0} if at else random_locations(strike, incoming.from_behind)
    linked, follow_up = riders_of(swing.mode)
    return on_body(
        sheet_of(strike.target),
        arrivals=tuple((chance, location, 0.0) for location, chance in places.items()),
        plain=slam_blows(strike)[0] if strike.kind == "slam" else incoming.blow,
        linked=linked,
        follow_up=follow_up,
        size=size,
        critical=critical and strike.kind == "strike",
        from_behind=incoming.from_behind,
    )


def wounds(strike: Strike) -> bool:
    """Whether the attack rolls damage against the foe's body."""
    at_body = not (strike.location and strike.location.carried)
    return strike.kind == "slam" or (strike.kind == "strike" and at_body and strike.mode.damage.dice is not None)


def _all_blows(strike: Strike, feint: int | None, size: int) -> _Rest:
    done, torso = _Rest(no_injury(size), 1.0), torso_of(sheet_of(strike.target))
    attacks = [_attack_chances(strike, swing) for swing in strike.swings]
    known: dict[object, _Rest] = {}

    @cache
    def injuries(number: int) -> tuple[InjuryDistribution, ...]:
        swing = strike.swings[number]
        incoming = incoming_blow(strike, swing, strike.target, feint)
        cases = ((strike.location, True), (strike.location, False), (torso, False))
        return tuple(_injury(strike, swing, incoming, at, critical, size) for at, critical in cases)

    def rest(number: int, defender: Token, fumbled: frozenset[Limb]) -> _Rest:
        number, fumbled = _next_blow(strike, number, fumbled)
        state = state_of(defender)
        key = (
            number,
            fumbled,
            state.blocked,
            tuple(sorted(state.parries)),
            state.retreated_from,
            state.shield_down,
            defender.posture,
        )
        if number < len(attacks) and key not in known:
            known[key] = blow(number, defender, fumbled)
        return known.get(key, done)

    def after_a_fumble(number: int, defender: Token, fumbled: frozenset[Limb]) -> _Rest:
        mode = strike.swings[number].mode
        if (others := rest(number + 1, defender, fumbled | {limb_for(mode.weapon)})) is done:
            return done
        goes_on = chance_to_go_on(strike.attacker, mode)
        return _weighted([(goes_on, others), (1 - goes_on, done)])

    def blow(number: int, defender: Token, fumbled: frozenset[Limb]) -> _Rest:
        attack, (critical, plain, grazed) = attacks[number], injuries(number)
        incoming = incoming_blow(strike, strike.swings[number], defender, feint)
        defender = with_state(defender, wary_of=(strike.attacker.id,))
        untried = rest(number + 1, defender, fumbled)
        parts = [
            (attack.fumble, after_a_fumble(number, defender, fumbled)),
            (attack.miss, untried),
            (attack.critical, _Rest(critical.plus(untried.injury), 0.0)),
        ]
        for chance, end, after in _defences(incoming, defender):
            later = after_a_fumble(number, after, fumbled) if end == "critical" else rest(number + 1, after, fumbled)
            for share, injury in ((attack.hit, plain), (attack.graze, grazed)):
                if share:
                    parts.append((chance * share, _Rest(injury.plus(later.injury), 0.0) if end == "failed" else later))
        return _weighted(parts)

    return rest(0, strike.target, frozenset())


def _next_blow(strike: Strike, number: int, fumbled: frozenset[Limb]) -> tuple[int, frozenset[Limb]]:
    """The first blow from this one on whose limb has not fumbled, and the fumbled limbs that have blows after it."""
    limbs = [limb_for(each.mode.weapon) for each in strike.swings] if fumbled else []
    while number < len(limbs) and limbs[number] in fumbled:
        number += 1
    return number, fumbled.intersection(limbs[number:])


def _weighted(parts: list[tuple[float, _Rest]]) -> _Rest:
    return _Rest(
        mixed([(chance, each.injury) for chance, each in parts]),
        sum(chance * each.none_lands for chance, each in parts),
    )


def chance_to_hit(strike: Strike, where_aimed: bool = False) -> float:
    """The chance that at least one attack roll hits, before any defence. `where_aimed` leaves out a miss by 1."""
    attacks = [_attack_chances(strike, swing) for swing in strike.swings]

    @cache
    def from_blow(number: int, fumbled: frozenset[Limb]) -> float:
        if number == len(attacks):
            return 0.0
        attack, mode = attacks[number], strike.swings[number].mode
        later = from_blow(*_next_blow(strike, number + 1, fumbled))
        if others := from_blow(*_next_blow(strike, number + 1, fumbled | {limb_for(mode.weapon)})):
            others *= chance_to_go_on(strike.attacker, mode)
        hits = attack.critical + attack.hit + attack.graze * (later if where_aimed else 1)
        return hits + attack.miss * later + attack.fumble * others

    return from_blow(0, frozenset())


def first_response(strike: Strike) -> Response:
    """The defence that the first blow is likely to meet."""
    return likely_response(incoming_blow(strike, strike.swings[0], strike.target), strike.target)


def _assumption(strike: Strike) -> Text:
    response = first_response(strike)
    against = DEFENCES["none"]
    if response.choice != "none":
        label, need = response.label, total(response.score)
        against = t("gurps.odds.against", "Against {defence} {need}", defence=label, need=need)
    if len(strike.swings) == 1:
        return against
    return t(
        "gurps.odds.several", "{count} blows in all. {against} at first", against=against, count=len(strike.swings)
    )


def odds_of(strike: Strike) -> Odds:
    """The exact chances to hit and to get past the defence, and the distribution of injury.

    With several blows, it leaves out what a wound or a critical table does to the foe's defence against the next.
    """
    left = sheet_of(strike.target).hp_left
    size = min(max(left, _LEAST_SHOWN), _MOST_SHOWN) + 1
    feints = feint_chances(strike).items() if strike.feints_first else [(None, 1.0)]
    injury, none_lands = _weighted([(chance, _all_blows(strike, points, size)) for points, chance in feints])
    odds = Odds(chance_to_hit(strike), max(0.0, 1 - none_lands), assumes=_assumption(strike))
    if not wounds(strike):
        return odds
    chances = np.trim_zeros(injury.chances, "b")
    drop = float(chances[left:].sum()) if left > 0 and (left <= _MOST_SHOWN or len(chances) <= _MOST_SHOWN) else None
    return replace(odds, injury=tuple(chances.tolist()), expected=injury.mean, drop=drop)
