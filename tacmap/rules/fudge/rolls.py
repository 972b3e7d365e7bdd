"""The Fudge dice, and how a roll is compared with a difficulty or a defence."""

from collections.abc import Sequence

from tacmap.rules.api.action import Action
from tacmap.rules.engine.dice import fudge_dice
from tacmap.rules.engine.modifiers import Modifier, itemised, total
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.fudge.model.ladder import rung
from tacmap.scene import Token
from tacmap.text import Text, t

FOUR_DF = fudge_dice(4)
ONE_DF = fudge_dice(1)


def chance_of(need: int) -> float:
    """Returns the chance that 4dF shows `need` or more."""
    return float(FOUR_DF.chances[max(0, need - FOUR_DF.least) :].sum()) if need > FOUR_DF.least else 1.0


def relative_degree(roll: int, need: int, trait: int, defence: int | None) -> int | None:
    """Returns the margin by which an attack beats the difficulty or the defence, or None for a miss.

    A tie with the difficulty hits; a tie with the defender's result does not.
    """
    if roll < need:
        return None
    if defence is None:
        return roll - need
    return trait + roll - defence if trait + roll > defence else None


def named_level(name: Text | str, level: int) -> Text:
    """Returns a name with its level on the ladder, such as "Dodge (Good)"."""
    return t("fudge.named_level", "{name} ({rung})", name=name, rung=rung(level))


def trait_line(name: Text | str, level: int) -> Modifier:
    """Returns the first line of a roll: the trait that is rolled."""
    return Modifier("skill", level, named_level(name, level), base=True)


def to_match(result: int) -> Modifier:
    """Returns the line that turns a trait's lines into the roll needed to equal an opponent's result."""
    return Modifier(
        "opposed", -result, named_level(t("fudge.to_match", "The result to match"), result), base=True, secret=True
    )


def roll_4df(
    resolution: Resolution,
    purpose: str,
    label: Text,
    lines: Sequence[Modifier],
    *,
    by: Token,
    on: Token | None,
    opens_a_contest: bool = False,
    range_yd: int | None = None,
) -> int:
    """Asks for a roll that must make up what its lines fall short of 0, and returns the dice's total.

    One that opens a contest has no number to reach, since the opponent has yet to roll.
    """
    need = None if opens_a_contest else -total(lines)
    chance = None if need is None else chance_of(need)
    return resolution.roll(
        purpose,
        FOUR_DF,
        label,
        by=by,
        on=on,
        need=need,
        chance=chance,
        range_yd=range_yd,
        modifiers=lines,
        at_least=True,
    )


def foreseen_modifier(action: Action, purpose: str, figure: Token | None, ordinal: int = 1) -> int:
    """Returns what `Resolution.gm_modifier` will add to a roll of the action, for the odds to allow for."""
    key = f"{purpose}/{figure.id if figure else 0}/{ordinal}"
    return action.roll_modifiers.get(key, action.roll_modifiers.get(purpose, 0))


def log_result(resolution: Resolution, figure: Token, lines: Sequence[Modifier], roll: int) -> int:
    """Logs for the GM how a trait, its modifiers and the dice add up, and returns that result."""
    result = total(lines) + roll
    resolution.log_gm(
        t(
            "fudge.result_of",
            "{who}: {items}, dice {roll:+}, which is {result}.",
            who=figure.ref,
            items=itemised(lines),
            roll=roll,
            result=rung(result),
        )
    )
    return result


def difficulty_line(difficulty: int) -> Modifier:
    """Returns the difficulty of a roll that nobody opposes, as one of its lines."""
    return Modifier("difficulty", -difficulty, named_level(t("fudge.column.difficulty", "Difficulty"), difficulty))
