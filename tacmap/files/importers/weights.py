"""Weights as character files and tables write them."""

import re

_POUNDS = {
    "": 1, "lb": 1, "lbs": 1, "#": 1, "磅": 1, "oz": 1 / 16, "kg": 2, "公斤": 2, "千克": 2, "g": 0.002,
    "t": 2000, "tn": 2000, "lt": 2240,
}  # fmt: skip
"""Metric weights convert as GURPS rounds them."""


def in_pounds(text: str) -> float | None:
    """Reads a weight such as `3.5`, `1,5 kg` or `1,200 lb`. None if it is anything else."""
    text = re.sub(r"(?<=[1-9]),(?=\d{3}(?!\d))|(?<=\d0),(?=\d{3}(?!\d))", "", text.strip().lower()).replace(",", ".")
    match = re.fullmatch(r"((?:\d{1,15}(?:\.\d*)?|\.\d+)(?:e[+-]?\d\d?)?)\s*(\D*?)\.?", text)
    return float(match[1]) * _POUNDS[match[2]] if match and match[2] in _POUNDS else None
