"""The hit location table."""

from tacmap.rules.engine.dice import D6
from tacmap.text import Text, t

LOCATIONS: dict[str, Text] = {
    "extremity": t("fudge.location.extremity", "Hand or foot"),
    "leg": t("fudge.location.leg", "Leg"),
    "torso": t("fudge.location.torso", "Torso"),
    "arm": t("fudge.location.arm", "Arm"),
    "head": t("fudge.location.head", "Head"),
}
LOCATION_DIE = dict(zip(D6.totals, ("extremity", "leg", "torso", "torso", "arm", "head"), strict=True))
CALLED_BLOW_NEEDS = {"torso": -99, "leg": 1, "arm": 1, "head": 2, "extremity": 2}
"""The least result with which a blow lands on the part that it is aimed at: Good for a limb, Great for a small part."""
