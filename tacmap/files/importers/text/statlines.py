"""GURPS weapons from a pasted stat line, from spreadsheet rows or from a CSV file."""

import re
from collections.abc import Iterable
from dataclasses import replace

from tacmap.files.importers.gurps.attacks.melee import limb_of, melee_of
from tacmap.files.importers.gurps.attacks.modes import STATISTICS, ImportedMode
from tacmap.files.importers.gurps.attacks.weapons import companion_of, weapons_of
from tacmap.files.importers.gurps.by_hand import tell_by_hand
from tacmap.files.importers.imported import Imported
from tacmap.files.importers.remarks import Remarks
from tacmap.files.importers.text.attacks import Attack, split_attacks
from tacmap.files.importers.text.tables import Cells, has_table_rows, lines_of
from tacmap.files.importers.text.wrapping import running_text, unbroken
from tacmap.files.importers.weights import in_pounds
from tacmap.rules.gurps.model.notation.sources import TYPE_SPELLINGS, source_named
from tacmap.schema import InputError, plain
from tacmap.text import t

_NO_WEAPON = t(
    "import.no_weapon_or_block",
    "it holds no weapon; give a line such as “Pistol 2d+2 pi 2 150/1850 3 15+1(3) 9 -2 2”, "
    "a table with Weapon and Damage columns, or a stat block with ST, DX, IQ and HT",
)
_COMPANION = "linked|follow[ -]?up"
_MOST_CHARACTERS = 5_000_000
_LONGEST_PROSE = 100_000
_OF_MELEE = ("reach", "parry", "block")
_OF_RANGED = ("acc", "range", "half", "rof", "shots", "bulk", "rcl", "fuse")
_SOUNDS_RANGED = (
    r"ranged|bow\b|sling|throw|breath|spit|gaze|\bray\b|bolt|beam|cone|\bjet\b|grenade|gun|pistol|rifle|flask"
)
_LEAST_PARRY_SCORE = 4
"""A Parry from here up is a finished score, and not a weapon's modifier."""


def read_weapons(text: str) -> Imported:
    """Reads weapons from stat lines or a table. Raises InputError if there is none."""
    remarks = Remarks()
    items = _from_sentences(text, remarks) or _from_rows(text, remarks)
    if not items:
        raise InputError(_NO_WEAPON)
    return remarks.added_to(Imported(weapons=weapons_of(items, remarks), melee=melee_of(items, remarks)))


def _from_sentences(text: str, remarks: Remarks) -> list[list[ImportedMode]]:
    if len(text) > _LONGEST_PROSE or has_table_rows(text):
        return []
    before, attacks = split_attacks(running_text(text))
    if not any("damage" in cells for attack in attacks for cells in attack.modes):
        return []
    return _from_rows(unbroken(before), remarks) + attack_modes(attacks, remarks)


def attack_modes(attacks: Iterable[Attack], remarks: Remarks) -> list[list[ImportedMode]]:
    """Returns the modes of each attack, and reports whatever else its text says."""
    items = []
    for attack in attacks:
        modes: list[ImportedMode] = []
        for cells in attack.modes:
            _add_modes(modes, cells, remarks)
        items.append(_told_apart(modes))
        tell_by_hand(modes[0].item, [f"“{attack.unread[:300]}”"] if attack.unread else [], remarks)
    return items


def _from_rows(text: str, remarks: Remarks) -> list[list[ImportedMode]]:
    items: list[list[ImportedMode]] = []
    lines = lines_of(text) if len(text) <= _MOST_CHARACTERS else []
    for heading in dict.fromkeys(heading for line in lines for heading in line.unused):
        remarks.skipped.append(t("import.column", "The column “{name}” was not used.", name=heading[:60]))
    for line in lines:
        if line.cells is None:
            remarks.skipped.append(t("import.not_weapon", "“{line}” was not read as a weapon.", line=line.text[:80]))
            continue
        cells = {key: cell for key, cell in line.cells.items() if cell}
        name = cells.get("name", "")
        if items and re.fullmatch(f"{_COMPANION}|or|", name, re.IGNORECASE):
            usage = cells.get("usage", "") if name.lower() in ("", "or") else name
            _add_modes(items[-1], cells | {"name": items[-1][0].item, "usage": usage}, remarks)
        else:
            if not name:
                remarks.guessed.append(t("import.nameless", "“{line}” gives no weapon name.", line=line.text[:80]))
            items.append([])
            _add_modes(items[-1], cells, remarks)
    return [*map(_told_apart, items)]


def _add_modes(modes: list[ImportedMode], cells: Cells, remarks: Remarks) -> None:
    """Adds a row's mode to those of its item. A row with both a reach and a range makes two."""
    cells = {key: _tidied(key, cell) for key, cell in cells.items() if cell}
    mode = _mode(cells)
    if modes and companion_of(mode):
        modes.append(replace(mode, melee=modes[-1].melee))
        return
    melee, ranged = (any(cells.get(key, "-") != "-" for key in keys) for keys in (_OF_MELEE, _OF_RANGED))
    if not (melee or ranged):
        words = f"{mode.name} {mode.notes}".lower()
        by_hand = limb_of(mode) or re.search(r"\b(cut|cr|imp)(?!.*\bex)", mode.damage.lower())
        melee = bool(by_hand) and not re.search(_SOUNDS_RANGED, words)
    if melee:
        modes.append(
            _as_melee(
                replace(mode, weight_lb=mode.weight_lb or (modes[0].weight_lb if modes else None)), cells, remarks
            )
        )
    if ranged or not melee:
        modes.append(replace(mode, usage=mode.usage or ("Thrown" if melee else "")))
        absent = tuple(each for each in ("Acc", "RoF") if each.lower() not in cells)
        if absent and "fuse" not in cells:
            remarks.guessed.append(
                t(
                    "import.absent",
                    "{name} gives no {fields}. The usual is Acc 0 and RoF 1.",
                    name=mode.item,
                    fields=absent,
                )
            )


def _as_melee(mode: ImportedMode, cells: Cells, remarks: Remarks) -> ImportedMode:
    statistics = {key: cells[key] for key in (*_OF_MELEE, "st") if key in cells}
    if "reach" not in cells:
        reach = "C" if limb_of(mode) else "1"
        remarks.guessed.append(
            t("import.no_reach", "{name} gives no reach. It was taken as {reach}.", name=mode.item, reach=reach)
        )
    if re.search(r"\w", weight := cells.get("weight", "")) and in_pounds(weight.partition("/")[0]) is None:
        remarks.skipped.append(
            t("import.no_weight", "{name}: “{typed}” is not a weight.", name=mode.item, typed=weight[:40])
        )
    score = re.fullmatch(r"(\d{1,3})([UF]?)", statistics.get("parry", "").upper())
    if score and int(score[1]) >= _LEAST_PARRY_SCORE:
        return replace(mode, melee=True, statistics=statistics | {"parry": f"0{score[2]}"}, parry_score=int(score[1]))
    return replace(mode, melee=True, statistics=statistics)


def _told_apart(modes: list[ImportedMode]) -> list[ImportedMode]:
    """Names an item's melee modes after their damage, where they would otherwise share a name."""
    names = [mode.name for mode in modes if mode.melee]
    return [
        replace(mode, usage=", ".join(filter(None, (mode.usage, mode.damage.split()[-1]))))
        if mode.melee and mode.damage and names.count(mode.name) > 1 and not companion_of(mode)
        else mode
        for mode in modes
    ]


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


def _mode(cells: Cells) -> ImportedMode:
    name, skill = " ".join(cells.get("name", "Weapon").split()), cells.get("skill", "")
    level = re.search(r"(?<![\d.])\d{1,3}$", skill)
    statistics = {key: cells[key] for key in STATISTICS if key in cells}
    if "half" in cells and "range" in cells:
        statistics["range"] = f"{_tidied('range', cells['half'])}/{cells['range']}"
    damage, kind = cells.get("damage", ""), cells.get("type", "")
    is_damage_type = (
        re.match(r"(pi|imp|cut|cr|burn|cor|tox|fat)\b", kind.lower()) or source_named(kind) in TYPE_SPELLINGS
    )
    notes = [f"{key.replace('_', ' ')} {cells[key]}" for key in ("malf", "fuse", "min_range") if key in cells]
    return ImportedMode(
        item=name,
        usage=cells.get("usage", ""),
        damage=f"{damage} {kind}" if is_damage_type else damage,
        statistics=statistics,
        skill=int(level[0]) if level else None,
        skill_name="Throwing" if "fuse" in cells and "range" not in cells else skill.rstrip("0123456789- "),
        notes="; ".join((*notes, cells.get("notes", ""))),
        weight_lb=in_pounds(cells.get("weight", "").partition("/")[0]),
        innate=bool(re.search(r"\b(breath|spit|gaze|webbing)\b", name.lower())),
        tl=cells.get("tl", ""),
        quantity=int(cells["quantity"]) if re.fullmatch(r"\d{1,6}", cells.get("quantity", "")) else None,
    )
