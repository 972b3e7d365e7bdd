"""Tells the skills that attacks and defences use from the rest."""

import re

_WEAPON_SKILL = re.compile(
    r"(two-handed )?(axe/mace|flail|sword)|artillery|beam weapons|blowpipe|bolas|bow|boxing|brawling|broadsword|cloak"
    r"|crossbow|fast-draw|force sword|force whip|garrote|gunner|guns|innate attack|jitte/sai|judo|karate|knife|kusari"
    r"|lance|lasso|liquid projector|main-gauche|monowire whip|net|parry missile weapons|polearm|rapier|saber|shield"
    r"|shortsword|sling|smallsword|spear|spear thrower|staff|sumo wrestling|thrown weapon|tonfa|whip|wrestling"
)


def is_weapon_skill(name: str) -> bool:
    """Whether this is the English name of one, with or without a tech level and a speciality."""
    return _WEAPON_SKILL.fullmatch(re.split(r"/tl|\(", name.lower())[0].strip()) is not None
