"""Runs one action against an encounter. The window and `tacmap run` both come through here."""

from collections.abc import Mapping
from contextlib import nullcontext, suppress
from random import Random
from typing import NamedTuple

from tacmap.cache import by_identity
from tacmap.play.knowledge.audience import meeting, seen_ids
from tacmap.play.knowledge.memory import learning
from tacmap.play.knowledge.public_shapes import as_witnessed
from tacmap.play.run import turns
from tacmap.play.run.log_lines import log_lines
from tacmap.play.run.marks import with_marks
from tacmap.play.state.encounter import Encounter, Turn
from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Plan, Refusal, Verdict
from tacmap.rules.api.registry import system_of
from tacmap.rules.engine.dispatch import check_action, describe_action, resolve_action
from tacmap.rules.engine.resolution import Answer, AnswerSource, Question, Refused, Resolution, Unanswered
from tacmap.scene import Scene
from tacmap.schema import replace
from tacmap.text import Text, t

END_TURN = "end_turn"
_END_TURN = Plan(t("turn.end", "End turn"), waits=False)


class Outcome(NamedTuple):
    """The result of `perform`: a finished action, an unanswered question or a refusal."""

    encounter: Encounter
    """The encounter after the action if it finished, and otherwise the one that it started from."""
    resolution: Resolution
    question: Question | None = None
    refusal: Text | None = None
    bad_field: str = ""
    begun: "Outcome | None" = None
    """For a refused action that would have begun the actor's turn: that beginning alone."""


def automatic_answer(question: Question, random: Random) -> Answer:
    return question.dice.roll(random) if question.dice else question.default


def still_possible(scene: Scene, action: Action) -> bool:
    """Whether everything that the action names is on the map."""
    if action.kind == END_TURN:
        return bool(scene.tokens)
    if not all(scene.find(each) for each in (action.actor, *action.targets)):
        return False
    system = system_of(scene)
    return (
        action.kind in system.actions
        and isinstance(action.options, system.actions[action.kind].options | None)
        and (action.cover is None or scene.find_cover(action.cover) is not None)
        and (action.weapon is None or bool(system.status(scene, scene.token(action.actor)).weapon(action.weapon)))
    )


@by_identity()
def verdict_of(scene: Scene, action: Action) -> Verdict:
    """Returns whether the rules allow an action, without working out its odds."""
    return _END_TURN if action.kind == END_TURN else check_action(system_of(scene).actions, scene, action)


@by_identity()
def plan_of(scene: Scene, action: Action) -> Plan:
    """Returns the whole preview of an action. It is cached, so that dropping a drag reuses the drag's odds."""
    return _END_TURN if action.kind == END_TURN else describe_action(system_of(scene).actions, scene, action)


@by_identity()
def scene_to_act_in(encounter: Encounter, *, actor: int) -> Scene:
    """Returns the scene in which to plan this figure's action.

    With no turn order, acting begins the actor's turn, so a plan must be made as if it had begun.
    """
    if not encounter.turn.free or encounter.turn.active == actor or not encounter.scene.find(actor):
        return encounter.scene
    resolution = Resolution(encounter.scene, {}, lambda _: None)
    with suppress(Unanswered):  # Whatever has happened by then is the best guess there is.
        turns.begin(resolution, encounter.turn, actor)
    return resolution.scene


def takes_turn(scene: Scene, action: Action) -> bool:
    """Whether an action can begin its actor's turn."""
    rule = system_of(scene).actions.get(action.kind)
    return action.kind != END_TURN and (rule is None or rule.takes_turn)


def scene_for_action(encounter: Encounter, action: Action) -> Scene:
    """Returns the scene in which to plan an action."""
    return scene_to_act_in(encounter, actor=action.actor) if takes_turn(encounter.scene, action) else encounter.scene


def blocking_refusal(verdict: Verdict, action: Action) -> Refusal | None:
    """Returns the refusal that stops the action, or None. Forcing overrides all but final ones."""
    standing = [refusal for refusal in verdict.refusals if refusal.final or not action.force]
    return max(standing, key=lambda refusal: refusal.final, default=None)


def perform(
    encounter: Encounter,
    action: Action,
    answers: Mapping[str, Answer],
    source: AnswerSource,
    new_turn: bool = False,
    as_step: bool = False,
) -> Outcome:
    """Runs an action until it finishes, is refused or reaches a question that has no answer.

    With `new_turn`, the order first moves on to the actor. A file's step, `as_step`, is part of a turn whatever it is.
    """
    resolution = Resolution(meeting(encounter.scene), answers, source)
    try:
        resolution.roll_modifiers = action.roll_modifiers
        in_a_turn = new_turn or as_step or takes_turn(encounter.scene, action)
        turn = _turn_for(resolution, encounter.turn, action, new_turn) if in_a_turn else encounter.turn
        verdict = verdict_of(resolution.scene, action)
        if refusal := blocking_refusal(verdict, action):
            began = turn != encounter.turn and not new_turn
            begun = _finished(encounter, resolution, turn, action, Verdict(verdict.title), new_turn) if began else None
            return Outcome(
                encounter, Resolution(encounter.scene, {}, source), None, refusal.reason, refusal.field, begun
            )
        turn = _act(resolution, turn, action, verdict, new_turn)
    except Unanswered as stop:
        return Outcome(encounter, resolution, question=stop.question)
    except Refused as refused:
        return Outcome(
            encounter, Resolution(encounter.scene, {}, source), refusal=refused.reason, bad_field=refused.field
        )
    return _finished(encounter, resolution, turn, action, verdict, new_turn)


def questions_asked(encounter: Encounter, action: Action, source: AnswerSource) -> list[Question]:
    """Returns the questions that `source` answers as an action runs."""
    resolution = rehearsed(encounter, action, source)
    return [question for question, _ in resolution.asked] if resolution else []


def rehearsed(encounter: Encounter, action: Action, source: AnswerSource) -> Resolution | None:
    """Runs an action as far as `source` answers, without working out its log or what is seen. None if refused."""
    resolution = Resolution(encounter.scene, {}, source)
    resolution.roll_modifiers = action.roll_modifiers
    try:
        in_a_turn = takes_turn(encounter.scene, action)
        turn = _turn_for(resolution, encounter.turn, action, new_turn=False) if in_a_turn else encounter.turn
        if blocking_refusal(verdict := verdict_of(resolution.scene, action), action):
            return None
        _act(resolution, turn, action, verdict, new_turn=False)
    except Refused:
        return None
    except Unanswered:
        pass
    return resolution


def _finished(
    encounter: Encounter, resolution: Resolution, turn: Turn, action: Action, verdict: Verdict, new_turn: bool
) -> Outcome:
    scene = meeting(learning(encounter.scene, resolution.scene, resolution.paths))
    resolution.shapes = as_witnessed(resolution.shapes, encounter.scene)
    lines = log_lines(resolution, encounter.scene, turn, verdict.attack)
    resolution.shapes = with_marks(encounter.scene, resolution)
    if not (verdict.attack or action.kind == END_TURN or new_turn or encounter.turn.round):
        own = tuple(replace(line, round=0) for line in lines if not turns.opens_a_round(line.text))
        seen = action.actor in seen_ids(encounter.scene) | seen_ids(scene)
        if not seen and not any(line.public for line in own):  # "Round 1" would tell of the figure that crept up.
            turn, lines = encounter.turn, own
    return Outcome(replace(encounter, scene=scene, turn=turn, log=encounter.log + lines, pending=None), resolution)


def _turn_for(resolution: Resolution, turn: Turn, action: Action, new_turn: bool) -> Turn:
    if action.kind == END_TURN:
        return turn
    if turn.free and (new_turn or turn.active != action.actor):
        return turns.begin(resolution, turn, action.actor)
    if new_turn:
        return turns.on_to(resolution, turn, action.actor)
    return turn if turn.round else turns.begin(resolution, turn, action.actor)  # Whoever acts first opens the fight.


def _act(resolution: Resolution, turn: Turn, action: Action, verdict: Verdict, new_turn: bool) -> Turn:
    if action.kind == END_TURN:
        return turns.end_turn(resolution, turn)
    resolution.by_players = resolution.token(action.actor).side == "players"
    tries = t("turn.tries", "{who} tries to act.", who=resolution.token(action.actor).ref)
    with resolution.headed(action.actor, tries) if verdict.attack or action.kind == "move" else nullcontext():
        resolve_action(system_of(resolution.scene).actions, resolution, action)
    _log_overrides(resolution, verdict, action)
    if verdict.attack and resolution.scene.switches.attack_ends_turn and turn.active == action.actor and not new_turn:
        status = system_of(resolution.scene).status(resolution.scene, resolution.token(action.actor))
        turn = turn if status.attacks_left else turns.end_turn(resolution, turn)
    return turn


def _log_overrides(resolution: Resolution, verdict: Verdict, action: Action) -> None:
    for refusal in verdict.refusals:
        resolution.log_gm(t("override.refusal", "The GM overrides: {reason}", reason=refusal.reason))
    if action.range_yd is not None:
        resolution.log_gm(t("override.range", "The GM sets the range to {yards} yd.", yards=action.range_yd))
    target = resolution.scene.find(action.targets[0]) if action.exposure and action.targets else None
    labels = system_of(resolution.scene).location_labels(target) if target else {}
    if changed := tuple(label for key, label in labels.items() if key in action.exposure):
        resolution.log_gm(t("override.cover", "The GM sets the cover of: {locations}.", locations=changed))
