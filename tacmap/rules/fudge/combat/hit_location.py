"""Where a hit lands, under the optional rule."""

from tacmap.rules.engine.dice import D6
from tacmap.rules.engine.resolution import Table
from tacmap.rules.fudge.tables import LOCATION_DIE, LOCATIONS
from tacmap.scene import Token
from tacmap.text import t


def roll_location(table: Table, actor: Token, target: Token) -> str:
    roll = table.roll("location", D6, t("fudge.roll.location", "Hit location"), by=actor, on=target)
    table.say(t("fudge.location", "Hit location {roll}: {where}.", roll=roll, where=LOCATIONS[LOCATION_DIE[roll]]))
    return LOCATION_DIE[roll]
