"""Which parts of the body diagram stand for each of a figure's hit locations."""

import re
from collections.abc import Sequence

from tacmap.rules.gurps.model.body import EXTREMITIES, LIMBS, HitLocation

_OF_A_BEAST = {
    "wing": r"wing|[翼翅]", "tail": r"tail|尾", "foreleg": r"(fore|front).?leg|前腿", "midleg": r"mid(dle)?.?leg|中腿",
    "hindleg": r"(hind|rear|back).?leg|后腿",
}  # fmt: skip


def diagram_parts(locations: Sequence[HitLocation]) -> dict[str, tuple[str, ...]]:
    """The parts that each location fills, by its key. Of several that would fill one part, the first does.

    A limb that is listed once, with no side to its name, stands for the pair.
    """
    parts: dict[str, tuple[str, ...]] = {}
    drawn: set[str] = set()
    for location in locations:
        parts[location.key] = tuple(each for each in _wanted(location, locations) if each not in drawn)
        drawn.update(parts[location.key])
    return parts


def _limb(location: HitLocation) -> str:
    return next((part for part, pattern in _OF_A_BEAST.items() if re.search(pattern, location.key)), location.kind)


def _wanted(location: HitLocation, locations: Sequence[HitLocation]) -> tuple[str, ...]:
    if location.carried:
        return ()
    if location.kind not in (*LIMBS, *EXTREMITIES):
        return (location.like,)
    if (limb := _limb(location)) == "tail":
        return (limb,)
    side = location.like.partition("_")[0]
    has_a_fellow = any(_limb(each) == limb and each.like != location.like and not each.carried for each in locations)
    if has_a_fellow or re.search("left|right|[左右]", location.key):
        return (f"{side}_{limb}",)
    return f"right_{limb}", f"left_{limb}"
