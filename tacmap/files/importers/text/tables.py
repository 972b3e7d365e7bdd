"""Splits pasted text or a spreadsheet's file into one set of named cells for each weapon."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tacmap.files.importers.text.columns import HEADINGS, column_named
from tacmap.schema import plain

Cells = dict[str, str]
_SEPARATORS = "\t;,|"
_LONGEST_LINE = 2000
_DAMAGE = (
    r"(?:\d*d6?(?![a-wyz])|thr(?:ust)?\b|sw(?:ing)?\b|(?:HT|Will)\s?[+-]\s?\d+|spec(?:ial|\.)|smoke(?= ?\())"
    r"(?:\s?\+\s?\d+d?|-\d+| - \d+(?= [a-z])|\s?[x×*]\s?\d+|\s?\([^()]*\)|\s?\[[^\[\]]*d[^\[\]]*\]|/points?"
    r"|\s?pi(?:\+\+|[+-]|ercing)?"
    r"|\s(?:imp(?:aling)?|cut(?:ting)?|cr(?:ushing)?|burn(?:ing)?|corr?|tox|fat|aff|exp?|inc|sur|rad|dkb|nkb)\b\.?)*"
)
_LABEL = re.compile(
    r"(?<![a-z(])(" + "|".join(names for key, names in HEADINGS.items() if key not in ("name", "type", "usage"))
    + r")(?![a-z])\.?\s*(?:[:=]|(?=[\dx×$?-]|jet\b|t\b|thr|sw))\s*",
    re.IGNORECASE,
)  # fmt: skip
_MARKUP = re.compile(r"\x1b\[[\d;]*m|\*\*|__|`|\[/?(?:[biu]|code|quote)\]|</?(?:[biu]|strong|em)>", re.IGNORECASE)
"""The emphasis of forums, chats and terminals."""
_BOOK_ORDER = ("acc", "range", "weight", "rof", "shots", "st", "bulk", "rcl")


class TableRow(NamedTuple):
    text: str
    cells: Cells | None
    """None if it cannot be read as a weapon."""
    unused: tuple[str, ...] = ()
    """The headings of its cells that mean nothing here."""


def lines_of(text: str) -> list[TableRow]:
    """Splits text into rows of named cells, dropping blank lines and headings."""
    text = re.sub(r"\r\n?", "\n", text.replace("\0", "").lstrip("\ufeff"))
    text = _MARKUP.sub("", text).replace("&nbsp;", " ")
    for separator in _SEPARATORS:
        rows = _rows(text, separator)
        if any(map(_header, rows)):
            return list(_under_headers(rows))
    lines: list[str] = []
    for line in filter(None, (plain(each)[:_LONGEST_LINE] for each in text.split("\n"))):
        if lines and _LABEL.match(line) and len(lines[-1]) < _LONGEST_LINE and not re.match(r"(?i)tl ?\d+ \w", line):
            lines[-1] += f", {line}"  # One statistic to a line, under the weapon's name.
        elif not _header(line.split()) and re.search(r"\w", line):
            lines.append(line)
    return [TableRow(line, _labelled(line) or _separated(line) or _spaced(line)) for line in lines]


def _rows(text: str, separator: str) -> list[list[str]]:
    try:
        rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        return [[_cell(cell) for cell in row] for row in rows]
    except csv.Error:
        return []


def _cell(text: str) -> str:
    """Cleans a cell of the marks that stop a spreadsheet from taking it for a date or a formula."""
    text = " ".join(re.sub("[\u200b\u200e\u200f\ufeff]", "", text).split())[:_LONGEST_LINE]
    return re.sub(r'^="(.*)"$', r"\1", text).removeprefix("'")


def _header(row: Sequence[str]) -> list[str | None] | None:
    columns = [column_named(cell) for cell in row[:100]]
    known = set(columns) - {None}
    if len(known) < 2 or "damage" not in known or any(re.fullmatch(_DAMAGE, cell) for cell in row if cell != "d"):
        return None
    if "name" not in known:
        spare = next((n for n, column in enumerate(columns[: columns.index("damage")]) if column is None), None)
        if spare is not None:
            columns[spare] = "name"
    return columns


def _under_headers(rows: list[list[str]]) -> Iterator[TableRow]:
    columns: list[str | None] = []
    unused: tuple[str, ...] = ()
    for row in (row for row in rows if any(re.search(r"\w", cell) for cell in row)):
        if header := _header(row):
            columns, unused = header, tuple(cell for cell, key in zip(row, header, strict=False) if cell and not key)
        elif columns:
            cells = {key: cell for key, cell in reversed(list(zip(columns, row, strict=False))) if key and cell}
            # More cells than headings means a comma inside one, which has shifted the rest.
            fits = not any(row[len(columns) :]) and any(key in cells for key in ("damage", "range"))
            yield TableRow(", ".join(filter(None, row)), cells if fits else None, unused)


def _named(words: str) -> Cells:
    """A name, with any TL before it and any skill in brackets after it."""
    match = re.fullmatch(r"(?:(?:TL ?)?(\d{1,2}\^?|\^)\s+(?=\D))?(.*?)(?:\s*\((\d{1,2})\))?", words.strip(" :,;-*"))
    return {"tl": match[1] or "", "name": match[2], "skill": match[3] or ""} if match else {}


def _labelled(line: str) -> Cells | None:
    """Parses a line with labels, such as `Pistol (14): 2d+2 pi, Acc 2, Range 150/1,850`."""
    head, *parts = _LABEL.split(line)
    cells = {
        column_named(label) or "": value.strip(" ,;") for label, value in zip(parts[::2], parts[1::2], strict=True)
    }
    cells = {key: value if key == "damage" else value.removesuffix(".") for key, value in cells.items()}
    if "damage" not in cells and (damage := re.search(rf"(?<![\w.]){_DAMAGE}", head, re.IGNORECASE)):
        head, cells["damage"] = head[: damage.start()], head[damage.start() :].strip(" ,;.")
    return _named(head) | cells if len(cells.keys() - {"tl"}) > 1 else None


def _separated(line: str) -> Cells | None:
    for separator in _SEPARATORS:
        row = next(iter(_rows(line.strip("|"), separator)), [])
        for n, cell in enumerate(row[1:-1], 1):
            if re.fullmatch(_DAMAGE, cell, re.IGNORECASE):
                return _named(" ".join(row[:n])) | _in_book_order(cell, row[n + 1 :])
    return None


def _spaced(line: str) -> Cells | None:
    """Parses a line split by spaces, such as `7 Pistol 2d+2 pi 2 150/1,850 2.6/0.6 3 15+1(3) 9 -2 2 $600`."""
    if not (damage := re.search(rf"(?<=[\s:])(?!d(?!6)){_DAMAGE}(?=[\s,;]|$)", line, re.IGNORECASE)):
        return None
    rest = re.sub(r"\s+(?=\(\d+i?\)|[†‡])", "", line[damage.end() :])
    words = [word.rstrip(",;") for word in rest.split() if word.rstrip(",;")]
    if words and not re.fullmatch(r"[\d+/.-]+|jet", words[0], re.IGNORECASE):
        return None  # A sentence that happens to mention dice.
    return _named(line[: damage.start()]) | _in_book_order(damage[0], words)


def _in_book_order(damage: str, cells: Sequence[str]) -> Cells:
    """Names unlabelled cells by the books' column order.

    The weight may be absent, and the books put the cost in different places.
    """
    if len(cells) > 2 and cells[2].startswith("$"):
        return {"damage": damage, "fuse": cells[1]}  # A table of grenades: weight, fuse, cost.
    cells = [cell for cell in cells if not re.match(r"[$€£¥]|\[\d", cell)]
    shots = next((n for n, cell in enumerate(cells) if n > 2 and re.match(r"t|[\d,+]+ ?\(", cell.lower())), None)
    bulk = next((n for n, cell in enumerate(cells) if re.match(r"-\d", cell)), None)
    weighed = shots == 4 if shots else bulk == 6 if bulk else len(cells) > 7 or "." in "".join(cells[2:3])
    columns = [key for key in _BOOK_ORDER if weighed or key != "weight"]
    return {"damage": damage, **dict(zip(columns, cells, strict=False))}
