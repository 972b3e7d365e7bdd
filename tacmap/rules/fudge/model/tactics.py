"""How a fighter trades offence for defence in melee."""

from typing import NamedTuple

from tacmap.rules.fudge.tables import POSTURE_STEPS
from tacmap.text import Text, t


class Tactic(NamedTuple):
    label: Text
    offence: int = 0
    defence: int = 0
    damage: int = 0
    """What it adds to the fighter's own hits."""
    opening: int = 0
    """What it adds to the foe's hits. A fighter who leaves an opening also loses ties."""
    parries_only: bool = False
    """Whether the fighter wounds only on a critical, and may put the foe off balance."""


TACTICS = {
    "normal": Tactic(t("fudge.tactic.normal", "Normal")),
    "all_out_attack": Tactic(t("fudge.tactic.all_out_attack", "All-out attack"), 1, 1, damage=1, opening=2),
    "all_out_defence": Tactic(t("fudge.tactic.all_out_defence", "All-out defence"), 2, 2, parries_only=True),
    "very_offensive": Tactic(t("fudge.tactic.very_offensive", "Very offensive"), *POSTURE_STEPS["very_offensive"]),
    "offensive": Tactic(t("fudge.tactic.offensive", "Offensive"), *POSTURE_STEPS["offensive"]),
    "defensive": Tactic(t("fudge.tactic.defensive", "Defensive"), *POSTURE_STEPS["defensive"]),
    "very_defensive": Tactic(t("fudge.tactic.very_defensive", "Very defensive"), *POSTURE_STEPS["very_defensive"]),
}
TACTIC_NAMES = {key: tactic.label for key, tactic in TACTICS.items()}


def tactics_in_play(optional: tuple[str, ...]) -> tuple[str, ...]:
    """Returns the keys of the tactics that these optional rules allow."""
    if "alternating" in optional:
        return ("normal",)
    if "tactics" in optional:
        return ("very_offensive", "offensive", "normal", "defensive", "very_defensive")
    return ("normal", "all_out_attack", "all_out_defence")
