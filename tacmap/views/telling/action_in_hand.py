"""What the players are told of the action in hand, and which finished action they last noticed."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from tacmap.cache import by_identity
from tacmap.play.knowledge.audience import seen_ids
from tacmap.play.knowledge.public_shapes import shapes_for_players
from tacmap.play.run.log_lines import log_lines
from tacmap.play.run.perform import END_TURN, perform, scene_to_act_in, still_possible, verdict_of
from tacmap.play.run.turns import opens_a_round
from tacmap.play.state.encounter import Encounter, LogLine
from tacmap.play.state.history import History, Moment, Resolved
from tacmap.rules.api.shapes import Hexes, Shape
from tacmap.rules.engine.resolution import Answer, Question, Weight
from tacmap.schema import Record, replace
from tacmap.text import Text
from tacmap.views.telling.apparent_turn import apparent_turn
from tacmap.views.telling.roll_cards import RollCard, roll_cards

_MOST_UNNOTICED = 20


class PublicLine(Record, frozen=True):
    text: Text
    weight: Weight


def told(lines: Iterable[LogLine]) -> Iterator[PublicLine]:
    """Yields the public log lines.

    The line that opens a round is left out, since it would come late after an unseen figure's turn.
    """
    return (PublicLine(line.public, line.weight) for line in lines if line.public and not opens_a_round(line.public))


class SoFar(NamedTuple):
    """What the players have of the action in hand."""

    cards: tuple[RollCard, ...] = ()
    lines: tuple[PublicLine, ...] = ()
    landed: tuple[Shape, ...] | None = None
    """What they can see of where its blast fell. None until the dice have settled that."""


def told_so_far(encounter: Encounter) -> SoFar:
    """Returns the players' cards and log lines for the action in hand.

    The choices that the GM has yet to make are passed over, so that the players see the roll that is coming.
    """
    scene, pending = encounter.scene, encounter.pending
    if pending is None or not still_possible(scene, pending.action):
        return SoFar()
    action, before, own_dice = pending.action, replace(encounter, pending=None), "players" in scene.switches.own_dice

    def gm_choice(question: Question) -> Answer | None:
        return question.default if question.choices and not (own_dice and question.side == "players") else None

    if not (pending.answers or own_dice or action.kind == END_TURN or action.actor in seen_ids(scene)):
        return SoFar()  # The GM may yet think better of it.
    reached = perform(before, action, pending.answers, lambda _: None)
    ahead = perform(before, action, pending.answers, gm_choice) if reached.question else reached
    attack = verdict_of(scene_to_act_in(before, actor=action.actor), action).attack
    so_far = Resolved(before, action, tuple(ahead.resolution.asked), (), None, attack=attack)
    cards = roll_cards(so_far, reached.resolution.scene, ahead.question)
    if not pending.answers or not reached.question:
        return SoFar(cards)
    lines = log_lines(reached.resolution, scene, encounter.turn, attack)
    drawn = reached.resolution.shapes
    if not any(isinstance(shape, Hexes) and shape.burst for shape in drawn):
        return SoFar(cards, tuple(told(lines)))
    return SoFar(cards, tuple(told(lines)), shapes_for_players(drawn, scene))


@by_identity()
def cards_of(moment: Moment) -> tuple[RollCard, ...]:
    """Returns the cards of a finished action, unless the players were not watching."""
    done = moment.resolved
    return roll_cards(done, moment.encounter.scene) if done and not done.missed else ()


def last_noticed(history: History) -> Moment | None:
    """Returns the moment of the last action that the players noticed.

    Its marks and cards stay until the next, since clearing them on an unseen move would reveal that move.
    """
    moments = history.moments[history.first_in_scene : history.index + 1][-_MOST_UNNOTICED:]
    for earlier, moment in reversed(list(pairwise(moments))):
        resolved, encounter = moment.resolved, moment.encounter
        if any(told(encounter.log[len(earlier.encounter.log) :])):
            return moment
        if resolved and (
            shapes_for_players(resolved.shapes, moments[-1].encounter.scene)
            or apparent_turn(encounter) != apparent_turn(earlier.encounter)
            or cards_of(moment)
        ):
            return moment
    return None
