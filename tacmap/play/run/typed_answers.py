"""What a number that the GM types is an answer to."""

from tacmap.play.run.perform import perform
from tacmap.play.state.encounter import Encounter, Pending
from tacmap.rules.engine.resolution import Answer, Question
from tacmap.schema import plain


def must_be_typed(question: Question) -> bool:
    """Whether the answer must be typed, since the question has neither dice nor choices."""
    return question.dice is None and not question.choices


def is_total(typed: str) -> bool:
    return plain(typed).lstrip("+-").isdecimal()


def defaults_up_to_a_roll(
    before: Encounter, pending: Pending, chosen: dict[str, Answer]
) -> tuple[dict[str, Answer], Question | None]:
    """Takes each choice's default until a roll is due, and returns the answers and that roll.

    A total typed at a choice is meant for the roll that the default leads to.
    """
    answers = {**pending.answers, **chosen}
    outcome = perform(before, pending.action, answers, lambda asked: asked.default if asked.choices else None)
    return {question.key: answer for question, answer in outcome.resolution.asked}, outcome.question
