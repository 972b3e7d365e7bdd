"""Traits and modifiers that would change a fight, but that play does not apply. The GM is told of each."""

import re
from collections.abc import Iterable

from tacmap.files.importers.gurps.character import ImportedTrait
from tacmap.files.importers.remarks import Remarks
from tacmap.text import t

_TRAITS = (
    r"damage reduction|vulnerab|fragile|hard to (kill|subdue)|easy to kill|unkillable|supernatural durab|regenerat"
    r"|insubstantial|invisibility|extra attack|altered time|heroic archer|bad sight|one eye|blindness|berserk"
    r"|nictitating|(very )?(un)?fit$|enhanced tracking"
)
_OF_PROTECTION = (
    r"damage reduction|hardened|(semi-)?ablative|limited|directional|force field|absorption|reflection|partial"
)
_OF_AMMUNITION = r".*(armou?r.piercing|hollow.point|explosive|incendiary|frangible|slug|baton|beanbag|flechette|poison)"
_WORKED_IN = (
    r"(in)?accurate|armou?r divisor|rapid fire|extra recoil|.*(increased|reduced).* range|explosi|incendiary"
    r"|(double|no) knockback|no wounding|area effect|cone|dissipat|guided|homing"
)
_POWER_SOURCES = r"gadget|power modifier|magical|mana sensitive|psionic|divine|chi\b|super\b|biological|alternat\w+ a"
_LONGEST = 60


def _named(trait: ImportedTrait) -> str:
    details = trait.details.strip("; ")
    return f"{trait.name} ({details})" if 0 < len(details) <= _LONGEST else trait.name


def _tell(name: str, left: Iterable[str], remarks: Remarks) -> None:
    if what := tuple(dict.fromkeys(left)):
        text = t("import.by_hand", "{what} on {name} must be applied by hand.", name=name, what=what)
        remarks.leave_to_the_gm(text)


def tell_of_traits(traits: Iterable[ImportedTrait], remarks: Remarks) -> None:
    """Adds remarks naming the traits that the GM must apply by hand."""
    left = []
    for trait in traits:
        name = trait.name.lower()
        if re.match(_TRAITS, name) or "damage reduction" in name:
            left.append(f"{trait.name} {trait.level}" if trait.level else trait.name)
        elif re.match("damage resistance|injury tolerance", name):
            parts = (part.strip() for part in trait.details.split(";"))
            _tell(trait.name, (part[:_LONGEST] for part in parts if re.match(_OF_PROTECTION, part.lower())), remarks)
    if left:
        remarks.leave_to_the_gm(t("import.traits_by_hand", "{what} must be applied by hand.", what=tuple(left)))


def tell_of_modifiers(name: str, modifiers: Iterable[ImportedTrait], innate: bool, remarks: Remarks) -> None:
    """Adds a remark naming the modifiers that are not worked into the attack, to be applied by hand."""
    if innate:
        left = [each for each in modifiers if not re.match(f"{_WORKED_IN}|{_POWER_SOURCES}", each.name.lower())]
    else:
        left = [each for each in modifiers if re.match(_OF_AMMUNITION, each.name.lower())]
    _tell(name, (_named(each) for each in left if each.name), remarks)
