"""DR by location as one line of text, such as `4, torso 8, hands 0`."""

import re
from statistics import mode

from tacmap.geometry.body import PARTS
from tacmap.schema import InputError, plain
from tacmap.text import t

PLURALS = {"arm": "arms", "leg": "legs", "hand": "hands", "foot": "feet", "eye": "eyes"}
_HUMANOID = PARTS[:15]
DR_KEYS = (*_HUMANOID, "all", "head", *(key for key in PLURALS if key != "eye"), *PLURALS.values())
_PAIRS = {
    "head": ("skull", "face"),
    **{PLURALS[kind]: (f"right_{kind}", f"left_{kind}") for kind in ("arm", "hand", "leg", "foot")},
}


def location_key(typed: str) -> str:
    """A location's key, however it was capitalised or spaced."""
    return re.sub(r"[\s_-]+", "_", plain(typed).casefold())


def dr_shown(dr: int | dict[str, int]) -> str:
    """Formats DR as one line of text."""
    if isinstance(dr, int):
        return str(dr)
    listed = _shortened(dr) if dr.keys() <= {*_HUMANOID} else dr
    return ", ".join(str(value) if key == "all" else f"{key} {value}" for key, value in listed.items()) or "0"


def _shortened(dr: dict[str, int]) -> dict[str, int]:
    """Shortens DR for display: the commonest value becomes `all`, and a matching pair is named once."""
    worn = {part: dr.get(part, 0) for part in _HUMANOID if part not in ("eye", "vitals")}
    usual = mode(worn.values())
    pair_of = {part: pair for pair, parts in _PAIRS.items() for part in parts if worn[parts[0]] == worn[parts[1]]}
    short = {"all": usual} if usual else {}
    short |= {pair_of.get(part, part): value for part, value in worn.items() if value != usual}
    implied = {"vitals": worn["torso"], "eye": 0}
    return short | {part: dr[part] for part, value in implied.items() if dr.get(part, value) != value}


def dr_entered(typed: str) -> str | dict[str, str]:
    """Parses typed DR, such as `4` or `torso 8, skull 4`. A bare number among locations is for all the others."""
    items = [item.strip() for item in plain(typed).split(",") if item.strip()]
    pairs = [re.fullmatch(r"(.*?)[\s:=]*(-?\d+)", item) for item in items]
    found = {location_key(pair[1]) or "all": pair[2] for pair in pairs if pair}
    if not all(pairs):
        raise InputError(t("gurps.dr_unreadable", "type a number, or locations such as “torso 8, skull 4”"))
    return found["all"] if list(found) == ["all"] else found
