"""A GCS character's numbers: the file's own where it has worked them out, and by the rules where it has not."""

import math
import re
from functools import cached_property
from typing import Any

from tacmap.files.importers.gurps.character import Skill, load_level, under_load
from tacmap.files.importers.gurps.gcs.rows import Row, pounds, rows_of, weight_lb
from tacmap.files.importers.node import Node
from tacmap.files.importers.remarks import Remarks
from tacmap.text import t

_PRIMARY = ("st", "dx", "iq", "ht")
_FOLLOWS = {"hp": "st", "fp": "ht", "will": "iq", "per": "iq", "basic_move": "basic_speed"}
_OLD_NAMES = {"basic_speed": "speed", "basic_move": "move", "per": "perception"}
_OLD_ADJUSTMENTS = {"hp": "HP_adj", "fp": "FP_adj", "basic_speed": "speed_adj", "basic_move": "move_adj"}
_DIFFICULTIES = {"e": 0, "a": -1, "h": -2, "vh": -3, "w": -3}


def criterion(node: Node, key: str) -> str:
    """Reads a name that is plain text in older files and wrapped in an object in newer ones."""
    return node.child(key).text("qualifier") if isinstance(node.fields.get(key), dict) else node.text(key)


def _meets(node: Node, key: str, value: str) -> bool:
    how = node.child(key).text("compare") if isinstance(node.fields.get(key), dict) else "is"
    wanted, value = criterion(node, key).lower(), value.lower()
    tests = {"is": value == wanted, "is_not": value != wanted, "contains": wanted in value}
    tests |= {"starts_with": value.startswith(wanted), "ends_with": value.endswith(wanted)}
    return not wanted or tests.get(how, False)


class CharacterNumbers:
    def __init__(self, root: Node, remarks: Remarks) -> None:
        self.root, self.remarks = root, remarks
        self.rows = rows_of(root, "traits", "skills", "spells", "equipment", "other_equipment")
        self.active = [row for row in self.rows if not row.off]
        self._attributes = {each.text("attr_id").lower(): each for each in root.children("attributes")}

    def bonus(self, *names: str, limitation: str = "none") -> float:
        return sum(row.attribute_bonus(*names, limitation=limitation) for row in self.active)

    def _entry(self, name: str) -> Node:
        return self._attributes.get(name, Node({}))

    def value(self, name: str) -> float:
        entry = self._entry(name)
        if (given := entry.child("calc").maybe("value")) is not None:
            return given
        added = entry.number("adj") + self.bonus(name, _OLD_NAMES.get(name, name))
        if name in _PRIMARY:
            if not entry.fields and name.upper() not in self.root:
                self.remarks.guessed.append(
                    t("import.no_attribute", "The file has no {name}. It was taken as 10.", name=name.upper())
                )
            return self.root.number(name.upper(), 10) + added
        added += self.root.number(_OLD_ADJUSTMENTS.get(name, f"{name}_adj"))
        if name == "basic_speed":
            return (self.value("dx") + self.value("ht")) / 4 + added
        on_ten = self.root.child("settings").flag(f"base_{name}_on_10")
        return (10 if on_ten else math.floor(self.value(_FOLLOWS[name]))) + added

    def _attribute(self, name: str) -> int | None:
        name = "per" if name.lower() == "perception" else name.lower()
        known = name in (*_PRIMARY, *_FOLLOWS) or "value" in self._entry(name).child("calc")
        return 10 if name == "10" else math.floor(self.value(name)) if known else None

    def _lost(self, pool: str) -> int:
        entry = self._entry(pool)
        if (current := entry.child("calc").maybe("current")) is not None:
            return max(0, round(self.value(pool) - current))
        return max(0, round(entry.number("damage", self.root.number(f"{pool}_damage"))))

    @cached_property
    def skills(self) -> list[Skill]:
        found = []
        for row in (row for row in self.rows if row.section == "skills"):
            name, speciality = row.name, row.filled(row.node.text("specialization"))
            if (level := row.node.child("calc").maybe("level")) is None:
                level = self._bought(row.node, name, speciality)
            if level is not None and level > 0:
                found.append(Skill(name, speciality, math.floor(level)))
        return found

    def _bought(self, skill: Node, name: str, speciality: str) -> float | None:
        attribute, _, difficulty = skill.text("difficulty").lower().partition("/")
        base, points = self._attribute(attribute), skill.number("points")
        if base is None or difficulty not in _DIFFICULTIES:
            return None
        points = points // 3 if difficulty == "w" else points + max(0, skill.child("defaulted_from").number("points"))
        if points < 1:
            return None
        bonus = sum(
            amount
            for row in self.active
            for feature, amount in row.bonuses
            if feature.text("type") == "skill_bonus"
            and feature.text("selection_type") in ("", "skills_with_name")
            and criterion(feature, "name")
            and _meets(feature, "name", name)
            and _meets(feature, "specialization", speciality)
        )
        return base + _DIFFICULTIES[difficulty] + (0 if points < 2 else 1 + points // 4) + bonus

    def best_default(self, row: Row, mode: Node) -> int | None:
        """Returns the best skill level among a weapon mode's defaults, or None."""
        return max((level for level, _ in self.defaults(row, mode)), default=None)

    def defaults(self, row: Row, mode: Node) -> list[tuple[int, str]]:
        """Returns the level that each of a mode's defaults gives, with its skill's name. An attribute has no name."""
        levels = []
        for default in mode.children("defaults"):
            if default.text("type").lower() == "skill":
                name, speciality = (row.filled(criterion(default, key)).lower() for key in ("name", "specialization"))
                known = (each for each in self.skills if each.name.lower() == name)
                bases = [each.level for each in known if speciality in ("", each.speciality.lower())]
            else:
                bases = [base for base in [self._attribute(default.text("type"))] if base is not None]
            levels += [(base + round(default.number("modifier")), criterion(default, "name")) for base in bases]
        return levels

    def _shields(self) -> list[Row]:
        gear = (row for row in self.active if row.section == "equipment")
        return [
            row
            for row in gear
            if any(score_in(mode.text("block")) is not None for mode in row.node.children("weapons"))
        ]

    @property
    def shield_in_parry(self) -> int:
        """The shield's bonus that older files count in each Parry."""
        return round(sum(row.attribute_bonus("parry") for row in self._shields()))

    def _defence(self, name: str) -> int | None:
        """The best Parry or Block. Play adds a shield's bonus where it counts, so it is taken out."""
        scores = []
        modes = [(row, mode) for row in self.active for mode in row.node.children("weapons")]
        for row, mode in modes:
            if "calc" in mode:
                scores.append(score_in(mode.child("calc").text(name)))
            elif (added := score_in(mode.text(name))) is not None and (level := self.best_default(row, mode)):
                scores.append(level // 2 + 3 + added + round(self.bonus(name)))
        best = max(filter(None, scores), default=None)
        return best and max(0, best - round(sum(row.attribute_bonus(name) for row in self._shields())))

    @cached_property
    def _load(self) -> int:
        """The encumbrance level, 0 to 4. The file's own Basic Lift is halved for low FP, so then it is worked out."""
        lift = (self.value("st") + self.bonus("st", limitation="lifting_only")) ** 2 / 5
        tired = self._lost("fp") and self.value("fp") - self._lost("fp") <= round(self.value("fp") / 3)
        lift = (None if tired else pounds(self.root.child("calc"), "basic_lift")) or (
            round(lift) if lift >= 10 else lift
        )
        return load_level(sum(map(weight_lb, self.root.children("equipment"))), lift, self.remarks)

    @property
    def listed_dodge(self) -> int | None:
        """The file's own Dodge under the load, with whatever it counts for a shield and wounds."""
        dodges = self.root.child("calc").get("dodge", tuple[float, ...], ())
        return math.floor(dodges[self._load]) if self._load < len(dodges) else None

    def _dodge_and_move(self) -> tuple[int, int]:
        calc = self.root.child("calc")
        own_dodge = self._entry("dodge").child("calc").number("value", math.floor(self.value("basic_speed")) + 3)
        dodge = own_dodge + calc.number("dodge_bonus", self.bonus("dodge"))
        move = self._entry("move").child("calc").number("value", self.value("basic_move"))
        dodges, moves = (calc.get(key, tuple[float, ...], ()) for key in ("dodge", "move"))
        # The file's lists are halved for low HP or FP, which play does again.
        halved = bool(dodges and (self._lost("hp") or self._lost("fp")) and dodges[0] <= math.ceil(dodge / 2))
        level = self._load
        if halved or min(len(dodges), len(moves)) <= level:
            return under_load(dodge, move, level)
        return math.floor(dodges[level]), math.floor(moves[level])

    def sheet_fields(self) -> dict[str, Any]:
        dodge, move = self._dodge_and_move()
        in_dodge = [round(row.attribute_bonus("dodge")) for row in self._shields()]
        return {
            **{name: math.floor(self.value(name)) for name in (*_PRIMARY, "hp", "fp", "will", "per")},
            "injury": self._lost("hp"),
            "fatigue": self._lost("fp"),
            "speed": self.value("basic_speed"),
            "dodge": max(0, dodge - sum(in_dodge)),
            "move": move,
            "encumbrance": self._load,
            "sm": math.floor(self.root.child("profile").number("SM") + self.bonus("sm")),
            "parry": self._defence("parry"),
            "block": self._defence("block"),
            "shield": max((0, *in_dodge, *map(_conditional_db, self._shields()), self._noted_of_shield("DB") or 0)),
            "shield_dr": self._noted_of_shield("DR"),
            "shield_hp": self._noted_of_shield("HP"),
            "blade": any(map(_has_blade, self.active)),
        }

    def _noted_of_shield(self, label: str) -> int | None:
        return max(
            (int(n) for row in self._shields() for n in re.findall(rf"\b{label}:? ?(\d{{1,4}})", row.notes)),
            default=None,
        )


def _conditional_db(shield: Row) -> int:
    """Returns the shield bonus that newer files keep out of the defences, as a reminder."""
    return round(sum(amount for feature, amount in shield.bonuses if "dodge" in feature.text("situation").lower()))


def _has_blade(row: Row) -> bool:
    modes = row.node.children("weapons") if row.section == "equipment" else []
    parrying = (mode for mode in modes if score_in(mode.text("parry")) is not None)
    return any(mode.child("damage").text("type").startswith("cut") for mode in parrying)


def score_in(text: str) -> int | None:
    """The number in `10`, `9U` or `-1`; None for `No`."""
    return int(match[0]) if (match := re.match(r"[+-]?\d{1,4}", text)) else None
