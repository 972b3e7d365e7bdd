"""`tacmap import` prints a character file's own Dodge and DR.

`dodge_extra` and `dr_extra` are the parts of them that play works out anew: a shield, wounds and Limited DR.
"""

from collections.abc import Mapping

from tacmap.files.format.document import Json
from tacmap.schema import read, within

_DODGE, _DR = "dodge_extra", "dr_extra"


def as_listed(sheet: Json, extra: int, dr_extra: Mapping[str, int] | None = None) -> Json:
    """Returns sheet JSON with the character file's own Dodge and DR, noting the differences."""
    if extra:
        sheet = {**sheet, "dodge": sheet["dodge"] + extra, _DODGE: extra}
    if dr_extra:
        sheet = {
            **sheet,
            "dr": {key: dr + dr_extra.get(key, 0) for key, dr in sheet["dr"].items()},
            _DR: dict(dr_extra),
        }
    return sheet


def as_played(sheet: object) -> object:
    """Undoes `as_listed`: takes `dodge_extra` back out of the Dodge, and `dr_extra` out of the DR."""
    if not isinstance(sheet, dict):
        return sheet
    played = {key: value for key, value in sheet.items() if key not in (_DODGE, _DR)}
    if _DODGE in sheet:
        with within("dodge"):
            dodge = read(sheet.get("dodge"), int)
        with within(_DODGE):
            played["dodge"] = dodge - read(sheet[_DODGE], int)
    if _DR in sheet:
        with within("dr"):
            listed = read(sheet.get("dr"), dict[str, int])
        with within(_DR):
            extra = read(sheet[_DR], dict[str, int])
        played["dr"] = {key: max(0, dr - extra.get(key, 0)) for key, dr in listed.items()}
    return played
