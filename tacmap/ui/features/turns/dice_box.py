"""What the dice box makes of dice against a number, such as `3d vs 12`."""

import re

from tacmap.play.run.perform import automatic_answer, perform
from tacmap.play.run.session import Session
from tacmap.play.state.encounter import Encounter, LogLine, Turn
from tacmap.rules.api.action import Action
from tacmap.rules.engine.dice import Dice, parse_dice
from tacmap.scene import Scene, Token
from tacmap.schema import InputError, plain, replace, with_value
from tacmap.text import Text, t
from tacmap.ui.shell.language import tr

_AGAINST = re.compile(r"(?P<dice>.+?)\s*(?:vs\.?|versus|against|对抗|对)\s*(?P<need>.*?)%?", re.IGNORECASE)
_NUMBER = re.compile(r"[+-]?\d{1,3}")


def roll_typed(session: Session, typed: str) -> None:
    """Rolls dice, alone or against a number, and writes the result to the GM's log. Raises InputError."""
    if not (match := _AGAINST.fullmatch(plain(typed))):
        session.roll_dice(typed)
        return
    dice, need = parse_dice(match["dice"]), match["need"]
    heading = t("dice.against", "Roll {dice} against {need}", dice=str(dice), need=need[:60])
    lines = [LogLine(heading, "heading"), *(_by_the_rules(session, dice, need) or _compared(session, dice, need))]
    present = session.history.present.encounter
    dated = [replace(line, round=present.turn.round) for line in lines]
    session.commit(heading, replace(present, log=present.log + dated))


def _number(session: Session, need: str) -> int:
    if not _NUMBER.fullmatch(need):
        raise InputError(
            t(
                "dice.no_need",
                "“{typed}” is not a number to roll against, as in {example}",
                typed=need[:60],
                example=session.system.dice_example,
            )
        )
    return int(need)


def _by_the_rules(session: Session, dice: Dice, need: str) -> list[LogLine]:
    """Has the rules judge the roll, criticals and all, on an empty map. Returns no lines if the dice are not theirs."""
    options = session.system.actions["check"].options()
    if dice.lowest < 0 and hasattr(options, "difficulty"):
        options = replace(with_value(options, "difficulty", need), against=str(dice.adds))
    elif dice.adds:
        return []
    else:
        options = replace(options, against=str(_number(session, need)))
    roller = Token(tr("dice.roller", "The GM"), id=1, side="neutral")
    table = Encounter(Scene(system=session.scene.system, tokens=(roller,)), Turn(round=1, active=roller.id))
    action = Action(roller.id, "check", options)
    asked = perform(table, action, {}, lambda _: None).question
    if asked is None or asked.dice != replace(dice, adds=0):
        return []
    outcome = perform(table, action, {}, lambda question: automatic_answer(question, session.random))
    return [
        LogLine(_impersonal(line.text) if line.weight == "result" else line.text, line.weight)
        for line in outcome.resolution.lines
        if line.weight != "heading"
    ]


def _impersonal(result: Text) -> Text:
    return result.with_names(lambda _: t("dice.the_roll", "The roll"))


def _compared(session: Session, dice: Dice, need: str) -> list[LogLine]:
    number = _number(session, need)
    total = dice.roll(session.random)
    if total == number:
        text = t("dice.equal", "Rolled {total}: exactly {need}.", total=total, need=number)
    elif total < number:
        text = t("dice.under", "Rolled {total}: {n} under {need}.", total=total, n=number - total, need=number)
    else:
        text = t("dice.over", "Rolled {total}: {n} over {need}.", total=total, n=total - number, need=number)
    return [LogLine(text, "result")]
