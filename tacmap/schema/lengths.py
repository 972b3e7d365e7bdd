"""Lengths as people type them. Everything inside the program is in yards."""

import re

from tacmap.schema.errors import InputError
from tacmap.schema.reader import plain, unknown
from tacmap.text import t

_METRE_YD = 1 / 0.9144
YARDS = {
    "yd": 1.0, "ft": 1 / 3, "in": 1 / 36, "mi": 1760.0, "m": _METRE_YD, "cm": _METRE_YD / 100, "km": _METRE_YD * 1000,
}  # fmt: skip
_SPELLINGS = {
    "yd": "y yds yard yards hex hexes 码 碼 格",
    "ft": "foot feet ' ′ ’ 英尺 呎 尺",
    "in": "inch inches \" '' ′′ ” 英寸 吋 寸",
    "mi": "mile miles 英里 哩",
    "m": "metre metres meter meters 米 公尺",
    "cm": "centimetre centimetres centimeter centimeters 厘米 公分",
    "km": "kilometre kilometres kilometer kilometers 千米 公里",
}
_UNITS = {word: unit for unit, words in _SPELLINGS.items() for word in (unit, *words.split())}
_LOOSE_END = {"ft": "in"}
"""The unit of a bare number after another, as in 5'6."""
_PART = re.compile(
    r"(?:(?:(?P<whole>\d{1,9}) +)?(?P<over>\d{1,9})[/⁄](?P<under>[1-9]\d{0,8})"
    r"|(?P<grouped>[1-9]\d{0,2}(?:[, ]\d{3}){1,3}(?:\.\d+)?)(?!\d)"
    r"|(?P<decimal>\d{1,12}(?:[.,]\d*)?|[.,]\d+))"
    r"\s*(?P<unit>[^\d\s.,/⁄+-]*)(?:\.(?!\d))?\s*"
)


def parse_length(text: str, default_unit: str = "yd") -> float:
    """Yards from `12`, `1,5 m`, `5'6"`, `1 1/2 miles` or `３０米`. Raises InputError."""
    typed = plain(re.sub(r"([¼-¾⅐-⅞])", r" \1", text)).lower().replace("。", ".")
    sign, rest = (-1, typed[1:].lstrip()) if typed.startswith("-") else (1, typed.removeprefix("+"))
    yards = 0.0
    implied: str | None = _unit(default_unit)
    while (part := _PART.match(rest)) and (named := part["unit"] or implied):
        unit, rest = _unit(named), rest[part.end() :]
        yards += _number(part) * YARDS[unit]
        if not rest:
            return sign * yards
        if not part["unit"]:
            break
        implied = _LOOSE_END.get(unit)
    raise InputError(t("length.unreadable", "“{typed}” is not a length such as 12, 30 ft or 2.5 m", typed=text[:60]))


def _unit(word: str) -> str:
    if word not in _UNITS:
        raise unknown(word, [each for each in _UNITS if each.isascii() and each.isalpha()])
    return _UNITS[word]


def _number(part: re.Match[str]) -> float:
    if part["over"]:
        return int(part["whole"] or 0) + int(part["over"]) / int(part["under"])
    return float(re.sub("[, ]", "", part["grouped"]) if part["grouped"] else part["decimal"].replace(",", "."))


def show_length(yards: float, unit: str = "yd") -> str:
    """Such as `1.83 m`, which `parse_length` reads back."""
    number = round(yards / YARDS[_unit(unit)], 2) + 0.0  # Adding zero turns -0.0 into 0.0.
    return f"{f'{number:.2f}'.rstrip('0').rstrip('.')} {_unit(unit)}"
