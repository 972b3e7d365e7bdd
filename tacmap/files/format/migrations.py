"""Brings a document of an earlier format version up to the present one."""

from collections.abc import Callable

from tacmap.files.format.document import VERSION, Json
from tacmap.schema import InputError, read, within
from tacmap.text import t

MIGRATIONS: dict[int, Callable[[Json], Json]] = {}
"""The functions that upgrade a document by one version, by the version that each reads."""


def up_to_date(document: Json) -> Json:
    with within("version"):
        version = read(document.get("version", VERSION), int)
        if version > VERSION:
            raise InputError(
                t(
                    "file.newer",
                    "format {version} is from a newer TacMap; this one reads up to {ours}",
                    version=version,
                    ours=VERSION,
                )
            )
    while version in MIGRATIONS:
        document, version = MIGRATIONS[version](document), version + 1
    return document
