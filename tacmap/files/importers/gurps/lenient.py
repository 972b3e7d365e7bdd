"""Reads a record whole even if some of its fields make no sense, and says which."""

from collections.abc import Mapping
from typing import Any, TypeVar, get_args

import msgspec

from tacmap.files.importers.remarks import Remarks
from tacmap.schema import Field, InputError, Record, read
from tacmap.schema.record import hints_of
from tacmap.text import t

R = TypeVar("R", bound=Record)


def read_leniently(
    fields: Mapping[str, Any], kind: type[R], owner: str, remarks: Remarks, instead: Mapping[str, str] | None = None
) -> R:
    """Reads a record, mending bad fields and adding a remark for each.

    A number out of bounds becomes the nearest bound. Another bad field takes `instead`, or else its default.
    """
    kept = dict(fields)
    while True:
        try:
            return read(kept, kind)
        except InputError as error:
            key = str(error.path[0]) if error.path else ""
            if key not in kept:
                raise
            if (bound := _bound_passed(kept.pop(key), hints_of(kind)[key])) is not None:
                kept[key] = bound
            elif instead and key in instead:
                kept[key] = instead[key]
            taken = kept.get(key, msgspec.structs.asdict(kind())[key])
            remarks.guessed.append(
                t("import.taken", "{name}: {why}. It was taken as {value}.", name=owner, why=error.text, value=taken)
                if taken or key in kept
                else t("import.unset", "{name}: {why}. It was left unset.", name=owner, why=error.text)
            )


def _bound_passed(value: object, hint: Any) -> int | None:
    field = next((each for each in get_args(hint) if isinstance(each, Field)), None)
    if field is None or not isinstance(value, int | float) or field.low <= value <= field.high:
        return None
    return int(field.low if value < field.low else field.high)
