"""An innate attack with its enhancements and limitations worked in, which GCS leaves to the sheet's author."""

import re
from collections.abc import Sequence
from dataclasses import replace

from tacmap.files.importers.gurps.attacks.modes import ImportedMode
from tacmap.files.importers.gurps.character import ImportedTrait
from tacmap.files.importers.remarks import Remarks
from tacmap.text import t

_ACC, _HALF_YD, _MOST_YD = 3, 10, 100
_STOCK = {"acc": (f"{_ACC}",), "range": (f"{_HALF_YD}/{_MOST_YD}",), "rof": ("", "1"), "rcl": ("", "1")}
"""An attack's statistics before any modifier. Any other value is one that the author has already worked out."""
_RANGE_STEPS = (2, 5, 10, 20, 50, 100)
_DICE = re.compile(r"\d+d(?:[+-]\d+)?(?:[x×]\d+)?")
_TAGS = {"explosi": "ex", "incendiary": "inc", "double knockback": "dkb", "no knockback": "nkb", "no wounding": "nw"}
_NEEDS_A_FIGURE = r"(in)?accurate|armou?r divisor|rapid fire|extra recoil|.*(increased|reduced).* range"


def with_enhanced(mode: ImportedMode, modifiers: Sequence[ImportedTrait], remarks: Remarks) -> list[ImportedMode]:
    """Returns the mode, preceded by a copy with its modifiers worked in if they change it.

    The file's own numbers stay on offer, since its author may have meant them.
    """
    if mode.left_out:
        return [mode]
    unread = tuple(
        each.name for each in modifiers if re.match(_NEEDS_A_FIGURE, each.name.lower()) and not _figure(each)
    )
    if unread:
        remarks.guessed.append(
            t(
                "import.modifiers",
                "{name}: its statistics are the file's and may not count {modifiers}.",
                name=mode.item,
                modifiers=unread,
            )
        )
    worked_out = {key: text for key, text in _statistics(modifiers).items() if mode.statistics[key] in _STOCK[key]}
    enhanced = replace(mode, damage=_damage(mode.damage, modifiers), statistics=mode.statistics | worked_out)
    if enhanced == mode:
        return [mode]
    enhanced = replace(enhanced, usage=", ".join(filter(None, (mode.usage, "+"))))
    remarks.guessed.append(
        t(
            "import.enhanced",
            "The file's figures for {name} leave out its modifiers. They are worked into {enhanced}.",
            name=mode.name,
            enhanced=enhanced.name,
        )
    )
    return [enhanced, mode]


def _figure(modifier: ImportedTrait) -> float:
    """Returns a modifier's number, from `Rapid Fire 15`, a note such as `RoF 3`, or its level.

    Blanks such as `@4-7@` and costs do not count. 0 if it has none.
    """
    for text in (modifier.name, modifier.details):
        text = re.sub(r"@[^@]*@|[+-]?\d+ ?%|\d+-\d+|1/2|\d+ ?(/|per )level", "", text.lower())
        if match := re.search(r"\d{1,4}(\.\d+)?", text):
            return float(match[0])
    if "range" in modifier.name.lower() and modifier.level > 0:
        return _RANGE_STEPS[min(modifier.level, len(_RANGE_STEPS)) - 1]
    return modifier.level if "accurate" in modifier.name.lower() else 0


def _statistics(modifiers: Sequence[ImportedTrait]) -> dict[str, str]:
    acc, half_yd, most_yd = float(_ACC), float(_HALF_YD), float(_MOST_YD)
    found = {}
    for name, figure in ((each.name.lower(), _figure(each)) for each in modifiers if _figure(each)):
        if re.match("(in)?accurate", name):
            acc += -figure if name.startswith("in") else figure
            found["acc"] = f"{max(0, acc):.0f}"
        elif re.match("rapid fire|extra recoil", name):
            found["rof" if name.startswith("rapid") else "rcl"] = f"{figure:.0f}"
        elif re.search("(increased|reduced).* range", name):
            factor = figure if "increased" in name else 1 / figure
            half_yd *= 1 if "max" in name else factor
            most_yd *= 1 if "1/2" in name else factor
            found["range"] = f"{max(1, min(half_yd, most_yd)):.0f}/{max(1, most_yd):.0f}"
    return found


def _damage(text: str, modifiers: Sequence[ImportedTrait]) -> str:
    if not (dice := _DICE.match(text)):
        return text
    rest = text[dice.end() :]
    for each in modifiers:
        name = each.name.lower()
        if re.match("armou?r divisor", name) and _figure(each) and "(" not in rest:
            rest = f"({_figure(each):g}){rest}"
        tags = [tag for opening, tag in _TAGS.items() if name.startswith(opening) and tag not in rest]
        rest = " ".join((rest, *tags))
    return dice[0] + rest
