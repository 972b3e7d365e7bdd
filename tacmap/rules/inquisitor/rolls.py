"""The two kinds of D100 roll: a test of a figure, and a flat chance."""

from tacmap.rules.engine.dice import D100
from tacmap.rules.engine.modifiers import Modifier, total
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.inquisitor.model.sheet import sheet_of
from tacmap.rules.inquisitor.tables import CHARACTERISTICS
from tacmap.scene import Token
from tacmap.text import Text, t

ALWAYS_HITS = 5
LAST_HIT = 95


def highest_hit(need: int) -> int:
    """The highest roll that hits, which is also the chance in a hundred."""
    return min(max(need, ALWAYS_HITS), LAST_HIT)


def characteristic(token: Token, key: str) -> Modifier:
    """Returns one of a figure's characteristics as the base of a test."""
    return Modifier(key, getattr(sheet_of(token), key), CHARACTERISTICS[key], base=True)


def chance_of(need: int) -> float:
    """Returns the chance of passing a test, which has no automatic results."""
    return min(max(need, 0), 100) / 100


def _percentile(
    resolution: Resolution, purpose: str, label: Text, token: Token, lines: tuple[Modifier, ...]
) -> tuple[int, int]:
    """Returns the roll, and the number that it needed with the GM's modifier."""
    lines += resolution.gm_modifier(purpose, token)
    need = total(lines)
    if len(lines) > 1:
        resolution.explain(lines, need)
    roll = resolution.roll(purpose, D100, label, by=token, on=token, need=need, chance=chance_of(need), modifiers=lines)
    return roll, need


def _log(resolution: Resolution, label: Text, token: Token, roll: int, need: int, verdict: Text) -> None:
    resolution.log_gm(
        t(
            "inq.test", "{who}, {test}: {roll} against {need}%, {verdict}.",
            who=token.ref, test=label, roll=roll, need=need, verdict=verdict,
        )
    )  # fmt: skip


def margin_of_test(resolution: Resolution, purpose: str, label: Text, token: Token, *lines: Modifier) -> int:
    """Rolls and logs a D100 test for a figure, and returns by how much it passes. A failure is below 0.

    Only rolls to hit and to parry have automatic results.
    """
    roll, need = _percentile(resolution, purpose, label, token, lines)
    _log(resolution, label, token, roll, need, t("inq.passed", "passed") if roll <= need else t("inq.failed", "failed"))
    return need - roll


def passes(resolution: Resolution, purpose: str, label: Text, token: Token, *lines: Modifier) -> bool:
    """Rolls and logs a D100 test for a figure, and returns whether it passes."""
    return margin_of_test(resolution, purpose, label, token, *lines) >= 0


def flat_chance(percent: int) -> Modifier:
    return Modifier("chance", percent, t("inq.mod.chance", "Chance"), base=True)


def happens(resolution: Resolution, purpose: str, label: Text, token: Token, chance_percent: int) -> bool:
    """Rolls and logs a flat percentage chance, and returns whether it comes up. Nobody passes or fails it."""
    roll, need = _percentile(resolution, purpose, label, token, (flat_chance(chance_percent),))
    _log(resolution, label, token, roll, need, t("inq.it_does", "yes") if roll <= need else t("inq.it_does_not", "no"))
    return roll <= need
