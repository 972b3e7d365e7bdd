"""GURPS weapons from a pasted stat line, from spreadsheet rows or from a CSV file."""

import re

from tacmap.files.importers.gurps.modes import STATISTICS, ImportedMode
from tacmap.files.importers.gurps.weapons import weapons_of
from tacmap.files.importers.imported import Imported
from tacmap.files.importers.remarks import Remarks
from tacmap.files.importers.text.tables import Cells, lines_of
from tacmap.schema import InputError, plain
from tacmap.text import t

_NO_WEAPON = t(
    "import.no_weapon",
    "it holds no weapon; give a line such as “Pistol 2d+2 pi 2 150/1850 3 15+1(3) 9 -2 2”, "
    "or a table with Weapon and Damage columns",
)
_COMPANION = "linked|follow[ -]?up"
_MOST_CHARACTERS = 5_000_000


def read_weapons(text: str) -> Imported:
    """Reads weapons from stat lines or a table. Raises InputError if there is none."""
    remarks = Remarks()
    items: list[list[ImportedMode]] = []
    lines = lines_of(text) if len(text) <= _MOST_CHARACTERS else []
    for heading in dict.fromkeys(heading for line in lines for heading in line.unused):
        remarks.skipped.append(t("import.column", "The column “{name}” was not used.", name=heading[:60]))
    for line in lines:
        if line.cells is None:
            remarks.skipped.append(t("import.not_weapon", "“{line}” was not read as a weapon.", line=line.text[:80]))
            continue
        cells = {key: _tidied(key, cell) for key, cell in line.cells.items() if cell}
        if items and re.fullmatch(f"{_COMPANION}|", cells.get("name", ""), re.IGNORECASE):
            cells |= {"name": items[-1][0].item, "usage": cells.get("name") or cells.get("usage", "")}
            items[-1].append(_mode(cells, remarks))
        else:
            if "name" not in cells:
                remarks.guessed.append(t("import.nameless", "“{line}” gives no weapon name.", line=line.text[:80]))
            items.append([_mode(cells, remarks)])
    if not items:
        raise InputError(_NO_WEAPON)
    return remarks.added_to(Imported(weapons=weapons_of(items, remarks)))


def _tidied(key: str, cell: str) -> str:
    """Undoes the number formats of spreadsheets and of other languages."""
    if key in ("name", "usage", "notes"):
        return cell
    cell = plain(cell)
    if key == "range" and not re.search(r"[x×]|mi", cell.lower()):
        cell = re.sub(r"(?<=\d)[.,'’ ](?=\d{3}(?!\d))", "", cell)
    if key == "bulk":
        cell = re.sub(r"^\((\d+)(?:[.,]0+)?\)$|^(\d+)-$", r"-\1\2", cell)
    cell = re.sub(r"^([+-]?\d+)[.,]0{1,2}$", r"\1", cell)
    return re.sub(r"(?<=\d),(?=\d{1,2}(?!\d))", ".", cell) if key in ("range", "damage") else cell


def _mode(cells: Cells, remarks: Remarks) -> ImportedMode:
    name, skill = " ".join(cells.get("name", "Weapon").split()), cells.get("skill", "")
    level = re.search(r"(?<![\d.])\d{1,3}$", skill)
    statistics = {key: cells[key] for key in STATISTICS if key in cells}
    if "half" in cells and "range" in cells:
        statistics["range"] = f"{_tidied('range', cells['half'])}/{cells['range']}"
    absent = tuple(each for each in ("Acc", "RoF") if each.lower() not in cells)
    if absent and "fuse" not in cells and not re.fullmatch(_COMPANION, cells.get("usage", ""), re.IGNORECASE):
        remarks.guessed.append(
            t("import.absent", "{name} gives no {fields}. The usual is Acc 0 and RoF 1.", name=name, fields=absent)
        )
    damage, kind = cells.get("damage", ""), cells.get("type", "")
    is_damage_type = re.match(r"(pi|imp|cut|cr|burn|cor|tox|fat)\b", kind.lower()) is not None
    notes = [f"{key} {cells[key]}" for key in ("malf", "fuse") if key in cells]
    return ImportedMode(
        item=name,
        usage=cells.get("usage", ""),
        damage=f"{damage} {kind}" if is_damage_type else damage,
        statistics=statistics,
        skill=int(level[0]) if level else None,
        skill_name="Throwing" if "fuse" in cells and "range" not in cells else skill.rstrip("0123456789- "),
        notes="; ".join((*notes, cells.get("notes", ""))),
        tl=cells.get("tl", ""),
        quantity=int(cells["quantity"]) if re.fullmatch(r"\d{1,6}", cells.get("quantity", "")) else None,
    )
