"""The nested rows of a GCS file: traits, skills, spells and gear."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from tacmap.files.importers.gurps.character import ImportedTrait
from tacmap.files.importers.node import Node
from tacmap.files.importers.weights import in_pounds
from tacmap.schema import InputError
from tacmap.text import Text, t

_DEEPEST = 100


@dataclass(frozen=True)
class Row:
    node: Node
    section: str
    """`traits`, `skills`, `spells`, `equipment` or `other_equipment`; `rows` in a library."""
    off: Text | None = None
    """Why it is not in effect."""
    parent: "Row | None" = None
    """The container that it is in."""

    def filled(self, text: str) -> str:
        """Replaces each `@placeholder@` in the text with the row's own value."""
        replacements = self.node.child("replacements")
        return re.sub(r"@([^@]+)@", lambda match: replacements.text(match[1]) or match[0], text)

    @property
    def name(self) -> str:
        return self.filled(self.node.text(self.node.first_of("description", "name")))

    @property
    def notes(self) -> str:
        return self.filled(self.node.text(self.node.first_of("local_notes", "notes")))

    @property
    def level(self) -> float:
        return self.node.child("calc").number("current_level", self.node.number(self.node.first_of("levels", "level")))

    @cached_property
    def modifiers(self) -> list["Row"]:
        """The modifiers in force. A group of modifiers is only a heading, and has no switch."""
        listed = _walk(self.node.children("modifiers"), "traits", None, 0)
        return [each for each in listed if not each.node.flag("disabled") and not _is_group(each.node)]

    @property
    def as_trait(self) -> ImportedTrait:
        return ImportedTrait(self.name, round(self.level), self.details)

    @property
    def contents(self) -> list["Row"]:
        """What is in use directly inside it."""
        return [Row(each, self.section) for each in self.node.children("children") if not _why_off(each, self.section)]

    @property
    def details(self) -> str:
        return "; ".join((self.notes, *(self.filled(each.summary) for each in self.modifiers)))

    @property
    def summary(self) -> str:
        """Its name, level and notes."""
        return " ".join(filter(None, (self.name, f"{self.level:g}" if self.level else "", self.notes)))

    @cached_property
    def bonuses(self) -> list[tuple[Node, float]]:
        """Its own features and its modifiers', each with its whole amount. The row's switch turns some of them off."""
        return [
            (feature, feature.number("amount") * ((holder.level or self.level) if feature.flag("per_level") else 1))
            for holder in (self, *self.modifiers)
            for feature in holder.node.children("features")
            if self.node.flag("switched_on") or not feature.flag("switchable")
        ]

    def attribute_bonus(self, *names: str, limitation: str = "none") -> float:
        return sum(
            amount
            for feature, amount in self.bonuses
            if feature.text("type") == "attribute_bonus"
            and feature.text("attribute").lower() in names
            and (feature.text("limitation") or "none") == limitation
        )


def rows_of(root: Node, *sections: str) -> list[Row]:
    """Returns all rows of these sections as a flat list, parents before their children."""
    keys = {section: root.first_of("traits", "advantages") if section == "traits" else section for section in sections}
    return [row for section, key in keys.items() for row in _walk(root.children(key), section, None, 0)]


def _walk(nodes: list[Node], section: str, parent: Row | None, depth: int) -> Iterator[Row]:
    if depth > _DEEPEST:
        raise InputError(t("input.too_deep", "it is nested too deeply"))
    for node in nodes:
        row = Row(node, section, (parent.off if parent else None) or _why_off(node, section), parent)
        yield row
        yield from _walk(node.children("children"), section, row, depth + 1)


def _is_group(modifier: Node) -> bool:
    """Whether a modifier is only a container. Newer files mark one by the capital that opens its id."""
    return (
        "children" in modifier or modifier.text("type").endswith("container") or modifier.text("id")[:1] in ("M", "F")
    )


def quantity_of(item: Node) -> float:
    """Returns an item's quantity. Files leave out a quantity of 0, but old containers have none at all."""
    return item.number("quantity", 1 if "children" in item or item.text("type").endswith("container") else 0)


def _why_off(node: Node, section: str) -> Text | None:
    if section == "other_equipment":
        return t("import.not_carried", "it is not carried")
    if section == "equipment" and not node.flag("equipped"):
        return t("import.not_equipped", "it is not equipped")
    if section == "equipment" and quantity_of(node) <= 0:
        return t("import.none_left", "its quantity is 0")
    return t("import.disabled", "it is switched off") if node.flag("disabled") else None


def pounds(node: Node, key: str) -> float | None:
    """Reads a weight in pounds. None if it is absent, or is a formula."""
    return in_pounds(node.text(key))


def weight_lb(item: Node) -> float:
    """Returns an item's total weight, with everything in it."""
    if (whole := pounds(item.child("calc"), "extended_weight")) is not None:
        return whole
    own = pounds(item, item.first_of("base_weight", "weight")) or 0
    return quantity_of(item) * (own + sum(map(weight_lb, item.children("children"))))
