"""The two kinds of D100 roll: a test of a figure, and a flat chance."""

from tacmap.rules.engine.dice import D100
from tacmap.rules.engine.resolution import Resolution
from tacmap.scene import Token
from tacmap.text import Text, t

ALWAYS_HITS = 5
LAST_HIT = 95


def highest_hit(need: int) -> int:
    """The highest roll that hits, which is also the chance in a hundred."""
    return min(max(need, ALWAYS_HITS), LAST_HIT)


def _percentile(resolution: Resolution, purpose: str, label: Text, token: Token, need: int) -> int:
    return resolution.roll(purpose, D100, label, by=token, on=token, need=need, chance=min(max(need, 0), 100) / 100)


def _log(resolution: Resolution, label: Text, token: Token, roll: int, need: int, verdict: Text) -> None:
    resolution.log_gm(
        t(
            "inq.test", "{who}, {test}: {roll} against {need}%, {verdict}.",
            who=token.ref, test=label, roll=roll, need=need, verdict=verdict,
        )
    )  # fmt: skip


def passes(resolution: Resolution, purpose: str, label: Text, token: Token, need: int) -> bool:
    """Rolls and logs a D100 test for a figure, and returns whether it passes.

    Only rolls to hit have automatic results.
    """
    roll = _percentile(resolution, purpose, label, token, need)
    _log(resolution, label, token, roll, need, t("inq.passed", "passed") if roll <= need else t("inq.failed", "failed"))
    return roll <= need


def happens(resolution: Resolution, purpose: str, label: Text, token: Token, chance_percent: int) -> bool:
    """Rolls and logs a flat percentage chance, and returns whether it comes up. Nobody passes or fails it."""
    roll = _percentile(resolution, purpose, label, token, chance_percent)
    verdict = t("inq.it_does", "yes") if roll <= chance_percent else t("inq.it_does_not", "no")
    _log(resolution, label, token, roll, chance_percent, verdict)
    return roll <= chance_percent
