"""The one place where bytes from disk become text and JSON."""

import codecs
import json
import re
from pathlib import Path, PureWindowsPath
from typing import Any

from tacmap.schema import InputError, within
from tacmap.text import Text, t

MOST_BYTES = 512 * 2**20
# The detector settles on sound UTF-8 only if it has been allowed to try ASCII as well.
_LEGACY_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "gb18030", "cp1252"]
_ANY_DISORDER = float("inf")
"""The threshold that turns off the encoding detector's test for prose.

A table of statistics is mostly digits and signs, which it would reject.
"""


def read_bytes(path: Path) -> bytes:
    try:
        if path.exists() and not path.is_file():
            raise InputError(t("file.not_a_file", "it is not an ordinary file"))
        if path.stat().st_size > MOST_BYTES:
            raise InputError(t("file.too_big", "the file is larger than {most} MB", most=MOST_BYTES // 2**20))
        return path.read_bytes()
    except FileNotFoundError:
        raise InputError(t("file.missing", "there is no such file")) from None
    except (OSError, ValueError) as error:
        why = getattr(error, "strerror", None) or str(error)
        raise InputError(t("file.unreadable", "the file cannot be read ({why})", why=why)) from None


def read_beside(folder: Path, named: str) -> bytes:
    """Reads a file that an import refers to.

    Only the import's own folder is tried: a stranger's file must reach no other.
    """
    name = PureWindowsPath(named).name
    with within(name):
        return read_bytes(folder / name)


def decode_text(data: bytes) -> str:
    """UTF-8, UTF-16 or UTF-32, with or without a byte-order mark."""
    try:
        return data.decode(json.detect_encoding(data)).lstrip(codecs.BOM_UTF8.decode())
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            t("file.encoding", "line {line} is not UTF-8 text; save the file as UTF-8", line=line)
        ) from None


def decode_legacy_text(data: bytes) -> str:
    """Unicode text, or what spreadsheets save on Western and Chinese Windows. Raises InputError."""
    from charset_normalizer import from_bytes  # Only importing a table or a GCA5 character needs it.

    likeliest_first = from_bytes(data, cp_isolation=_LEGACY_ENCODINGS, threshold=_ANY_DISORDER)
    match = max(likeliest_first, key=lambda each: each.encoding == "utf_8", default=None)  # Valid UTF-8 is no accident.
    if match is None:
        raise InputError(t("file.not_text", "it is not UTF-8, UTF-16, Windows-1252 or GBK text"))
    return str(match)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        keys = [key for key, _ in pairs]
        repeated = next(key for key, first in zip(keys, [*fields, None], strict=False) if key != first)
        raise InputError(t("file.repeated", "the key “{key}” is given twice in one object", key=repeated[:60]))
    return fields


def _json_fault(error: json.JSONDecodeError) -> Text | str:
    """The slips that people make by hand, in words that say what to do."""
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if not after.strip() or error.msg.startswith("Unterminated string"):
        return t("file.json_cut", "it ends too soon, so it may not have been saved or copied whole")
    if after.startswith("```"):
        return t("file.json_fence", "remove the lines of backticks")
    if after.startswith(("//", "/*", "#")):
        return t("file.json_comment", "JSON has no comments")
    if re.match(r",\s*[]}]", after) or (before.endswith(",") and after.startswith(("]", "}"))):
        return t("file.json_comma", "remove the comma after the last entry")
    if after.startswith(("'", "“", "”", "‘")):
        return t("file.json_quotes", "use straight double quotes")
    return error.msg


def decode_json(data: bytes, repeats: bool = False) -> dict[str, Any]:
    """Parses one JSON object.

    Raises InputError. With `repeats`, the last of a repeated key counts, as it does for the programs whose files are
    imported.
    """
    text = decode_text(data)
    if not text.strip():
        raise InputError(t("file.empty", "the file is empty"))
    try:
        value = json.loads(text, object_pairs_hook=None if repeats else _without_repeats, strict=False)
    except json.JSONDecodeError as error:
        line, column, why = error.lineno, error.colno, _json_fault(error)
        raise InputError(
            t(
                "file.json",
                "it is not valid JSON at line {line}, column {column} ({why})",
                line=line,
                column=column,
                why=why,
            )
        ) from None
    except RecursionError:
        raise InputError(t("input.too_deep", "it is nested too deeply")) from None
    except ValueError:
        raise InputError(t("file.long_number", "it holds a number with thousands of digits")) from None
    if not isinstance(value, dict):
        raise InputError(t("file.not_object", "it must hold one JSON object"))
    return value
