"""The hit location table, and the numbers of melee that a GM may edit in resources/fudge-melee.json."""

import msgspec

from tacmap.assets import resource
from tacmap.rules.engine.dice import D6
from tacmap.text import Text, t


class _MeleeNumbers(msgspec.Struct):
    postures: dict[str, tuple[int, int]]
    called_blows: dict[str, int]


_MELEE = msgspec.json.decode(resource("fudge-melee.json").read_bytes(), type=_MeleeNumbers)
POSTURE_STEPS = _MELEE.postures
"""What each posture adds to offence and to defence."""
LOCATIONS: dict[str, Text] = {
    "extremity": t("fudge.location.extremity", "Hand or foot"),
    "leg": t("fudge.location.leg", "Leg"),
    "torso": t("fudge.location.torso", "Torso"),
    "arm": t("fudge.location.arm", "Arm"),
    "head": t("fudge.location.head", "Head"),
}
LOCATION_DIE = dict(zip(D6.totals, ("extremity", "leg", "torso", "torso", "arm", "head"), strict=True))
CALLED_BLOW_NEEDS = {"torso": -99, **_MELEE.called_blows}
"""The least result with which a blow lands on the part that it is aimed at: Good for a limb, Great for a small part."""
