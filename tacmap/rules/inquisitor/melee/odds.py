"""Exact chances of a blow: to hit, to get past the likely defence, and of each amount of injury."""

import numpy as np

from tacmap.rules.api.plan import Odds
from tacmap.rules.engine.dice import parse_dice
from tacmap.rules.inquisitor.combat.defence import DEFENCES
from tacmap.rules.inquisitor.combat.hit_location import limb_side
from tacmap.rules.inquisitor.combat.incoming import Incoming
from tacmap.rules.inquisitor.melee.setup import Strike
from tacmap.rules.inquisitor.model.options import ANYWHERE
from tacmap.rules.inquisitor.ranged.injury_odds import Weights, victim_of
from tacmap.rules.inquisitor.ranged.odds import HitCounts, location_weights, odds_over
from tacmap.rules.inquisitor.rolls import highest_hit
from tacmap.scene import Scene, Token
from tacmap.schema import replace
from tacmap.text import t


def weights_of(scene: Scene, incoming: Incoming, foe: Token) -> Weights:
    """Returns the chance of each location, given that the blow lands."""
    return location_weights(limb_side(scene, foe, incoming.shelter), incoming.placed or ANYWHERE, incoming.raises)


def strike_odds(scene: Scene, strike: Strike) -> Odds:
    """Returns the odds of the blow itself, before any counter-attack."""
    hit, foe, incoming = highest_hit(strike.need) / 100, strike.target, strike.incoming
    if incoming is None or not isinstance(foe, Token):
        return Odds(hit, hit)
    defence = strike.defences.get(strike.defence)
    past, critical = 1 - defence.chance if defence else 1, strike.critical_on / 100
    hits, weights = parse_dice(strike.weapon.hits), weights_of(scene, incoming, foe)
    ways = []
    for times, chance, missed in ((1, hit - critical, 1 - hit * past), (2, critical, 0)):
        counts = np.zeros(hits.most + 1)
        counts[0], counts[list(hits.totals)] = missed, chance * past * hits.chances
        blow = strike.blow._replace(times=strike.blow.times * times)
        ways.append(HitCounts(victim_of(foe, blow, incoming.shelter.armour), weights, counts))
    assumes = t("inq.odds.undefended", "With no defence.")
    if defence:
        assumes = t(
            "inq.odds.defended", "{defence} at {need}%, before any counter-attack.",
            defence=DEFENCES[strike.defence], need=defence.need,
        )  # fmt: skip
    return replace(odds_over(foe, hit, ways), landed=hit * past, assumes=assumes)
