"""Where a hit lands, under the optional rule."""

from tacmap.rules.engine.dice import D6
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.fudge.combat.incoming import Incoming
from tacmap.rules.fudge.tables import LOCATION_DIE, LOCATIONS
from tacmap.text import t


def roll_location(resolution: Resolution, incoming: Incoming) -> str:
    roll = resolution.roll(
        "location", D6, t("fudge.roll.location", "Hit location"), by=incoming.attacker, on=incoming.target
    )
    resolution.log_gm(
        t("fudge.location", "Hit location {roll}: {where}.", roll=roll, where=LOCATIONS[LOCATION_DIE[roll]])
    )
    return LOCATION_DIE[roll]
