"""`tacmap import` prints a character file's own Dodge. `dodge_extra` is the part of it that play works out anew."""

from tacmap.files.format.document import Json
from tacmap.schema import read, within

_EXTRA = "dodge_extra"


def as_listed(sheet: Json, extra: int) -> Json:
    """Returns sheet JSON with the character file's own Dodge, noting the difference as `dodge_extra`."""
    return {**sheet, "dodge": sheet["dodge"] + extra, _EXTRA: extra} if extra else sheet


def as_played(sheet: object) -> object:
    """Undoes `as_listed`: takes `dodge_extra` back out of the Dodge."""
    if not isinstance(sheet, dict) or _EXTRA not in sheet:
        return sheet
    figures = []
    for key in ("dodge", _EXTRA):
        with within(key):
            figures.append(read(sheet.get(key), int))
    return {key: value for key, value in sheet.items() if key != _EXTRA} | {"dodge": figures[0] - figures[1]}
