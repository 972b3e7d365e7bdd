"""Splits pasted text or a spreadsheet's file into one set of named cells for each weapon."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tacmap.files.importers.text.columns import DAMAGE, HEADINGS, column_named
from tacmap.files.importers.text.wrapping import mended, without_markup
from tacmap.schema import plain

Cells = dict[str, str]
_SEPARATORS = "\t;,|"
_LONGEST_LINE = 2000
_FEW_CELLS = 6
_DAMAGE = rf"{DAMAGE}\.?"
_LABEL = re.compile(
    r"(?<![a-z(])(" + "|".join(names for key, names in HEADINGS.items() if key not in ("name", "type", "usage"))
    + r")(?![a-z])\.?\s*(?:[:=]|(?=[\dx×$?-]|jet\b|t\b|c\b|no\b|thr|sw))\s*",
    re.IGNORECASE,
)  # fmt: skip
_REACH, _PARRY = r"(?:C|\d)(?:[,-]\d)*\*?", r"(?:[+-]\d|0)[UF]?|No"
_BOOK_ORDER = ("acc", "range", "weight", "rof", "shots", "st", "bulk", "rcl")


class TableRow(NamedTuple):
    text: str
    cells: Cells | None
    """None if it cannot be read as a weapon."""
    unused: tuple[str, ...] = ()
    """The headings of its cells that mean nothing here."""


def lines_of(text: str) -> list[TableRow]:
    """Splits text into rows of named cells, dropping blank lines and headings."""
    text = without_markup(text)
    for separator in _SEPARATORS:
        rows = _rows(text, separator)
        if any(map(_header, rows)):
            return list(_under_headers(rows))
    return [TableRow(line, _labelled(line) or _separated(line) or _spaced(line)) for line in _whole_lines(text)]


def _whole_lines(text: str) -> list[str]:
    """Returns one line for each weapon, joining those that were wrapped."""
    lines: list[str] = []
    for line in mended("\n".join(filter(None, (plain(each)[:_LONGEST_LINE] for each in text.split("\n"))))).split("\n"):
        short = lines and len(lines[-1]) < _LONGEST_LINE
        if short and re.search(r"[,:]$|\b(?:Acc|Range|RoF|Shots|ST|Bulk|Rcl|Reach|Parry)$", lines[-1]):
            lines[-1] += f" {line}"
        elif short and _LABEL.match(line) and not re.match(r"(?i)tl ?\d+ \w", line):
            lines[-1] += f", {line}"  # One statistic to a line, under the weapon's name.
        elif short and _continues(lines[-1], line):
            lines[-1] += f" {line}"
        elif not _header(line.split()) and re.search(r"\w", line):
            lines.append(line)
    return lines


def _continues(before: str, line: str) -> bool:
    """Whether a line is the rest of a wrapped one: bare statistics, or the damage for a name."""
    if not re.search(rf"(?i)(?<![\w.])(?!d(?!6)){DAMAGE}", before):
        return re.match(r"\d+d|thr\b|sw\b", line) is not None
    return (
        not re.search(r"\b\d+d|\bthr|\bsw\b|spec\.|^\d+ [A-Z][a-z]", line)
        and re.match(r"[\d$(x×-]|T\(|(pi|cr|cut|imp|burn)\b", line) is not None
    )


def has_table_rows(text: str) -> bool:
    """Whether the text is set out in columns, under a header or in the books' order."""
    text = without_markup(text)
    if any(_header(row) for separator in _SEPARATORS for row in _rows(text, separator)):
        return True
    lines = _whole_lines(text)
    return any(len(_separated(line) or _spaced(line) or ()) > _FEW_CELLS for line in lines if not _LABEL.search(line))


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
    metric = False
    for row in (row for row in rows if any(re.search(r"\w", cell) for cell in row)):
        if header := _header(row):
            columns, unused = header, tuple(cell for cell, key in zip(row, header, strict=False) if cell and not key)
            metric = "weight" in header and bool(re.search(r"(?i)kg|公斤|千克", row[header.index("weight")]))
        elif columns:
            cells = {key: cell for key, cell in reversed(list(zip(columns, row, strict=False))) if key and cell}
            if metric and cells.get("weight", "")[-1:].isdigit():
                cells["weight"] += " kg"
            # More cells than headings means a comma inside one, which has shifted the rest.
            fits = not any(row[len(columns) :]) and any(key in cells for key in ("damage", "range", "reach"))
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
    rest = re.sub(r"^(\s+(?:C|\d),) (?=\d\*? )", r"\1", rest)
    words = [word.rstrip(",;") for word in rest.split() if word.rstrip(",;")]
    if words and not re.fullmatch(rf"[\d+/.-]+|jet|{_REACH}", words[0], re.IGNORECASE):
        return None  # A sentence that happens to mention dice.
    return _named(line[: damage.start()]) | _in_book_order(damage[0], words)


def _in_book_order(damage: str, cells: Sequence[str]) -> Cells:
    """Names unlabelled cells by the books' column order.

    The weight may be absent, and the books put the cost in different places.
    """
    if len(cells) > 1 and re.fullmatch(_REACH, cells[0].replace(" ", "")) and re.fullmatch(_PARRY, cells[1]):
        weight_and_st = [cell for cell in cells[2:] if not re.match(r"[$€£¥]|\[\d", cell)][-2:]
        listed = zip(("st", "weight"), reversed(weight_and_st), strict=False)
        return {"damage": damage, "reach": cells[0], "parry": cells[1], **dict(listed)}
    if len(cells) > 2 and cells[2].startswith("$"):
        return {"damage": damage, "fuse": cells[1]}  # A table of grenades: weight, fuse, cost.
    cells = [cell for cell in cells if not re.match(r"[$€£¥]|\[\d", cell)]
    shots = next((n for n, cell in enumerate(cells) if n > 2 and re.match(r"t|[\d,+]+ ?\(", cell.lower())), None)
    bulk = next((n for n, cell in enumerate(cells) if re.match(r"-\d", cell)), None)
    weighed = shots == 4 if shots else bulk == 6 if bulk else len(cells) > 7 or "." in "".join(cells[2:3])
    columns = [key for key in _BOOK_ORDER if weighed or key != "weight"]
    return {"damage": damage, **dict(zip(columns, cells, strict=False))}
