"""Traits and modifiers that would change a fight, but that play does not apply. The GM is told of each."""

import re
from collections.abc import Iterable, Sequence

from tacmap.files.importers.gurps.character import ImportedTrait
from tacmap.files.importers.remarks import Remarks
from tacmap.text import t

_TRAITS = (
    r"insubstantial|invisibility|altered time|heroic archer|bad sight|one (eye|arm|hand)|blindness|berserk"
    r"|enhanced tracking|resistant|weakness|dread|spines|constriction"
    r"|lame|hemophilia|combat paralysis|numb$|chameleon|obscure|see invisible|vibration sense"
    r"|scanning sense|terror|regrowth|extra arm|arm (st|dx)"
    r"|enhanced move.*(water|space)|super jump|perfect balance|catfall|daredevil"
    r"|(extraordinary |ridiculous )?luck$|danger sense|no depth perception|restricted vision|night blindness|deafness"
    r"|slippery|stretching|warp|unhealing|recovery$|pacifism.*reluctant|protected (sense|vision|hearing)"
)
_WORKED_IN = (
    r"(in)?accurate|armou?r divisor|rapid fire|extra recoil|.*(increased|reduced).* range|explosi|incendiary"
    r"|(double|no) knockback|no wounding|area effect|cone|dissipat|guided|homing|costs fatigue|melee attack"
)
_POWER_SOURCES = r"gadget|power modifier|magical|mana sensitive|psionic|divine|chi\b|super\b|biological|alternat\w+ a"
_LONGEST = 60


def described(trait: ImportedTrait) -> str:
    """Returns a trait's name and level, with its details if they are short."""
    name, details = f"{trait.name} {trait.level}" if trait.level else trait.name, trait.details.strip("; ")
    return f"{name} ({details})" if 0 < len(details) <= _LONGEST else name


def tell_by_hand(name: str, left: Iterable[str], remarks: Remarks) -> None:
    """Reports parts of a trait or a weapon that play does not apply."""
    if what := tuple(dict.fromkeys(left)):
        text = t("import.by_hand", "{what} on {name} must be applied by hand.", name=name, what=what)
        remarks.leave_to_the_gm(text)


def is_by_hand(trait: ImportedTrait) -> bool:
    """Whether a trait is known to change a fight in a way that play never applies."""
    named = re.match(_TRAITS, trait.name.lower()) and "immun" not in trait.words
    return bool(named or re.search(r"\b(summon|conjur)", trait.words))


def tell_of_traits(traits: Iterable[ImportedTrait], left: Sequence[str], remarks: Remarks) -> None:
    """Names the traits that play never applies, after those in `left`, which it could not."""
    never = filter(is_by_hand, traits)
    if what := tuple(dict.fromkeys((*left, *map(described, never)))):
        remarks.leave_to_the_gm(t("import.traits_by_hand", "{what} must be applied by hand.", what=what))


def tell_of_modifiers(name: str, modifiers: Iterable[ImportedTrait], remarks: Remarks, worked_in: bool = True) -> None:
    """Names an innate attack's modifiers, except for those that are `worked_in`, as a ranged attack's can be."""
    applied = f"{_WORKED_IN}|{_POWER_SOURCES}" if worked_in else f"melee attack|{_POWER_SOURCES}"
    left = [each for each in modifiers if not re.match(applied, each.name.lower())]
    tell_by_hand(name, (described(each) for each in left if each.name), remarks)
