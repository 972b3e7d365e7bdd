"""Plays the `steps` of a file."""

from collections import Counter
from random import Random
from typing import Any, NamedTuple

from tacmap.play.knowledge.audience import is_seen
from tacmap.play.run.perform import Outcome, automatic_answer, perform
from tacmap.play.state.encounter import Encounter
from tacmap.rules.api.action import Action
from tacmap.rules.api.registry import system_of
from tacmap.rules.engine.dice import BEARING, D100
from tacmap.rules.engine.resolution import Answer, Question, Roll
from tacmap.schema import InputError, fixed_word, plain, read, within
from tacmap.text import Text, render, t


class Step(NamedTuple):
    """One scripted action from an encounter file, with the answers to its rolls."""

    action: Action
    answers: dict[str, Any]
    """By purpose: a list is used up in order, and a single value answers every time."""
    same_turn: bool = False


def typed_answer(question: Question, typed: object) -> Answer:
    """Parses a typed answer. Raises InputError unless the dice can show it, or it is one of the choices."""
    if question.choices:
        word = fixed_word(typed, [*(choice.value for choice in question.choices), *question.instead])
        return word if question.fits(word) else question.instead[word]
    total = read(typed, int)
    if question.dice == D100 and plain(str(typed)) == "00":
        return D100.most
    if question.dice == BEARING and total == BEARING.sides:
        return 0
    if not question.fits(total):
        raise InputError(_impossible(question, total))
    return total


def _impossible(question: Question, total: int) -> Text:
    if (dice := question.dice) is None:
        return t("answer.negative", "{total} is less than nothing", total=total)
    return t(
        "answer.impossible",
        "{dice} cannot show {total}; it runs from {least} to {most}",
        dice=str(dice),
        total=total,
        least=dice.least,
        most=dice.most,
    )


def play_step(encounter: Encounter, step: Step, random: Random) -> Outcome:
    """Performs one step, answering automatically whatever it leaves open. Raises InputError."""
    used: Counter[str] = Counter()

    def source(question: Question) -> Answer:
        answer = given_or_automatic(question)
        further = question.refined_by.get(str(answer))
        return given_or_automatic(further) if further else answer

    def given_or_automatic(question: Question) -> Answer:
        given = step.answers.get(question.purpose)
        if isinstance(given, list):
            used[question.purpose] += 1
            given = given[used[question.purpose] - 1] if used[question.purpose] <= len(given) else None
        if given is None:
            return automatic_answer(question, random)
        with within("answers", question.purpose):
            return typed_answer(question, given)

    outcome = perform(encounter, step.action, {}, source, new_turn=not step.same_turn, as_step=True)
    if outcome.refusal and outcome.bad_field:
        raise InputError(outcome.refusal, outcome.bad_field)
    return outcome


def play_steps(encounter: Encounter, steps: tuple[Step, ...], random: Random) -> tuple[Encounter, list[Outcome]]:
    outcomes = []
    for number, step in enumerate(steps):
        with within("steps", number):
            outcomes.append(play_step(encounter, step, random))
        encounter = outcomes[-1].encounter
    return encounter, outcomes


def result_json(encounter: Encounter, outcomes: list[Outcome]) -> dict[str, Any]:
    """Returns what `tacmap run --json` prints: each step's outcome and each token's final state."""
    report = system_of(encounter.scene).report
    tokens = {
        token.name: {
            "hex": token.hex,
            "facing": token.facing,
            "posture": token.posture,
            "conditions": token.conditions,
            "level": token.level,
            "seen": is_seen(encounter.scene, token),
            **report(token),
        }
        for token in encounter.scene.tokens
    }
    return {"steps": [_step_json(outcome) for outcome in outcomes], "tokens": tokens}


def _step_json(outcome: Outcome) -> dict[str, Any]:
    resolution = outcome.resolution
    return {
        "refused": outcome.refusal and render(outcome.refusal),
        "rolls": [_roll_json(roll) for roll in resolution.rolls],
        "hits": [hit._asdict() for hit in resolution.hits],
        "exposure": resolution.exposure,
        "landed": resolution.landed,
        "scatter": resolution.scatter_yd,
    }


def _roll_json(roll: Roll) -> dict[str, Any]:
    question = roll.question
    return {
        "for": question.purpose,
        "by": roll.by,
        "on": roll.on,
        "dice": str(question.dice),
        "need": question.need,
        "total": roll.total,
        "range": roll.range_yd,
        "chance": None if roll.chance is None else round(roll.chance, 12),
    }
