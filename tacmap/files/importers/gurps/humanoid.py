"""A sheet in the terms that a one-line template can hold."""

from tacmap.rules.gurps.model.body import HUMANOID, locations_of
from tacmap.rules.gurps.model.sheet import Sheet
from tacmap.schema import replace


def as_humanoid(sheet: Sheet) -> Sheet:
    """Converts a sheet to a humanoid body.

    Each location takes the armour of the part most like it, or else the torso's.
    """
    if not sheet.locations or not isinstance(sheet.dr, dict):
        return sheet
    alike = {place.kind: place.key for place in reversed(locations_of(sheet))} | {"torso": "torso"}
    keys = {place.key: alike.get(place.kind, "torso") for place in HUMANOID}
    dr = {part: sheet.dr.get(key, 0) for part, key in keys.items()}
    return replace(sheet, locations=(), dr=dr, flexible=tuple(part for part in keys if keys[part] in sheet.flexible))
