"""The kind of body that a sheet describes, for drawing its figure."""

import re

from tacmap.rules.gurps.model.sheet import Sheet
from tacmap.scene.builds import Build

_MANY_LEGS = r"mid ?leg|legs? [5-8]|中腿"
_FOUR_LEGS = r"(fore|front|hind|rear) ?leg|legs? [34]|[前后]腿"


def build_of(sheet: Sheet) -> Build:
    """Reads the sheet's hit locations. Powers that no onlooker can see, such as wingless Flight, change nothing."""
    if "vehicle" in sheet.traits:
        return "vehicle"
    if not sheet.locations:
        return "beast" if "paws" in sheet.traits else "person"
    names = " / ".join(f"{part.key} / {part.label}" for part in sheet.locations).lower().replace("_", " ")

    def has(pattern: str) -> bool:
        return re.search(pattern, names) is not None

    hands, wings = has(r"hand|手"), has(r"wing|[翼翅]")
    if has(_MANY_LEGS):
        return "spider_person" if hands else "dragon" if wings and has(r"tail|尾") else "spider"
    if has(_FOUR_LEGS):
        return "dragon" if wings else "centaur" if hands else "beast"
    if wings:
        return "winged_person" if hands else "bird" if has(r"leg|foot|[腿足]") else "dragon"
    if has(r"\bfins?\b|鳍"):
        return "fish"
    if has(r"leg|腿"):
        return "person" if hands else "spider" if has(r"\barms?\b|pincer|[臂螯]") else "beast"
    if has(r"\barms?\b|tentacle|[臂触]") and not hands:
        return "tentacled"
    return "serpent" if has(r"neck|tail|[颈尾]") else "person" if hands else "blob"
