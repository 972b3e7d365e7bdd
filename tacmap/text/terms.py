"""Finds the terms in a line of notation, such as the type in `2d+1 cut`, so that they can be translated."""

import re


def split_at_terms(line: str, terms: tuple[str, ...]) -> list[str]:
    """Splits a line so that every second piece is one of the terms. Notes in round brackets are left whole."""
    either = "|".join(map(re.escape, sorted(terms, key=len, reverse=True)))
    return re.split(rf"(?<![A-Za-z_])({either})(?![A-Za-z_])(?![^(]*\))", line)
