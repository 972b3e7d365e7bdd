"""A mode's damage text as a weapon's fields. Whatever is supplied or cannot be rolled is reported."""

import re
from typing import Any

from tacmap.files.importers.gurps.attacks.modes import ImportedMode
from tacmap.files.importers.gurps.by_hand import tell_by_hand
from tacmap.files.importers.remarks import Remarks
from tacmap.rules.gurps.model.notation.damage import Unreadable, is_no_damage, not_understood, parse_damage
from tacmap.schema import InputError, plain
from tacmap.text import t

_NO_DAMAGE_OF_THEIR_OWN = ("lariat", "net", "molotov")
_APPLIED_NOTES = {"melee": r"may (get )?st[iu]ck", "bolas": r"see .*", "net": r"see .*", "lariat": r"see .*"}
"""Notes in the damage that only point to a rule which play follows for that kind of weapon."""
_USUAL_TYPES = {"firearm": "pi", "revolver": "pi", "beam": "burn", "bow": "imp", "crossbow": "imp", "harpoon": "imp"}
_AMOUNT = r"[^\s\[(]+(?:\s*[-+x×]\s*\d+)*(?:\s*\([\d.,∞]+\))?"


def damage_fields(mode: ImportedMode, kind: str, remarks: Remarks) -> dict[str, Any]:
    """Returns `damage`, and `ask_damage` if it cannot be rolled. `kind` is a ranged weapon's, or `melee`."""
    text = mode.damage[:1000]
    if mode.resist is not None and plain(text).lower() in ("", "-", "aff", "affliction", "special", "spec."):
        return {"damage": text, "ask_damage": True, "resist": mode.resist}
    if (mode.binding and not text.strip()) or (is_no_damage(text) and kind not in _NO_DAMAGE_OF_THEIR_OWN):
        return {"damage": "-"}
    try:
        parse_damage(text)
        # "Per weapon" is a cross-reference, though it opens like a Per roll.
        if not re.fullmatch(r"-?|per [a-z ]+", plain(text).lower()) or kind in _NO_DAMAGE_OF_THEIR_OWN:
            tell_by_hand(
                mode.name,
                (f"“{each}”" for each in not_understood(text) if not re.fullmatch(_APPLIED_NOTES.get(kind, ""), each)),
                remarks,
            )
            return {"damage": _exploding(_typed(text, mode, kind, remarks), mode, kind, remarks)}
    except Unreadable:
        pass
    except InputError:
        text = ""  # Dice beyond the limits cannot be kept even as words.
    if kind not in _NO_DAMAGE_OF_THEIR_OWN:
        remarks.guessed.append(
            t(
                "import.ask_damage",
                "{name}: the damage “{damage}” cannot be rolled. You will be asked for it after a hit.",
                name=mode.name,
                damage=mode.damage[:60] or "?",
            )
        )
    return {"damage": text, "ask_damage": True}


def _typed(text: str, mode: ImportedMode, kind: str, remarks: Remarks) -> str:
    """Gives dice with no damage type the usual one for the weapon."""
    damage, amount = parse_damage(text), re.match(_AMOUNT, text)
    if damage.dice is None or amount is None or damage.typed:
        return text
    usual = "cr" if damage.explosive or damage.fragments else _USUAL_TYPES.get(kind, "cr")
    if usual == "imp" and re.search("sling|prodd", f"{mode.item} {mode.skill_name}".lower()):
        usual = "pi"
    remarks.guessed.append(
        t("import.typeless", "{name} gives no damage type. It was taken as {type}.", name=mode.name, type=usual)
    )
    return text if usual == "cr" else f"{amount[0]} {usual}{text[amount.end() :]}"


def _exploding(text: str, mode: ImportedMode, kind: str, remarks: Remarks) -> str:
    """Makes an explosion of a timed grenade's damage, which would otherwise touch nobody."""
    damage = parse_damage(text)
    if kind != "grenade" or mode.is_flask or damage.dice is None or damage.explosive or damage.radius_yd:
        return text
    remarks.guessed.append(
        t("import.no_ex", "{name} is a grenade with no “ex” in its damage. It was taken to explode.", name=mode.name)
    )
    return re.sub(r"(?=\s*\[)|$", " ex", text, count=1)
