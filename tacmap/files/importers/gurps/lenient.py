"""Reads a record whole even if some of its fields make no sense, and says which."""

from collections.abc import Mapping
from typing import Any, TypeVar

import msgspec

from tacmap.files.importers.remarks import Remarks
from tacmap.schema import InputError, Record, read
from tacmap.text import t

R = TypeVar("R", bound=Record)


def read_leniently(
    fields: Mapping[str, Any], kind: type[R], owner: str, remarks: Remarks, instead: Mapping[str, str] | None = None
) -> R:
    """A bad field takes its value from `instead`, or else its default."""
    kept = dict(fields)
    while True:
        try:
            return read(kept, kind)
        except InputError as error:
            key = str(error.path[0]) if error.path else ""
            if key not in kept:
                raise
            del kept[key]
            if instead and key in instead:
                kept[key] = instead[key]
            taken = kept.get(key, msgspec.structs.asdict(kind())[key])
            remarks.guessed.append(
                t("import.taken", "{name}: {why}. It was taken as {value}.", name=owner, why=error.text, value=taken)
                if taken
                else t("import.unset", "{name}: {why}. It was left unset.", name=owner, why=error.text)
            )
