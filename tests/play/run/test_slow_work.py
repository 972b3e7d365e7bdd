"""The session's side of slow work: what it hands to its waiter, and what it does with the result."""

from random import Random

import pytest

from tacmap.play.run.perform import END_TURN, perform, questions_asked
from tacmap.play.run.session import Session
from tacmap.play.run.waiting import directly
from tacmap.rules.api.action import Action, Gesture
from tacmap.rules.api.registry import SYSTEMS
from tacmap.schema import InputError, replace
from tacmap.text import verbatim
from tests.playing import armed, encounter_of


def fight(system="gurps", seed=1):
    tokens = [{"name": "A"}, {"name": "B", "hex": [0, -3], "facing": 3, "side": "players"}]
    encounter = encounter_of(system=system, tokens=tokens, switches={"own_dice": ["players", "foes"]})
    return Session(replace(encounter, scene=armed(encounter.scene)), Random(seed))


def shot(session):
    return session.system.draft(session.scene, Gesture(1, targets=(2,)))


def test_steps_in_one_go_tell_the_listeners_once_and_can_each_be_undone():
    session, told = fight(), []
    session.listeners.append(lambda: told.append(len(session.encounter.log)))
    session.in_one_go(lambda draft: [draft.roll_dice("1d") for _ in range(3)])
    session.undo()
    assert told == [3, 2]


def test_steps_in_one_go_that_fail_change_nothing():
    session = fight()
    with pytest.raises(InputError):
        session.in_one_go(lambda draft: [draft.roll_dice(typed) for typed in ("1d", "nonsense")])
    assert len(session.history.moments) == 1


def test_a_result_is_refused_if_the_encounter_has_changed_meanwhile():
    session = fight()

    def interrupted(work, _share):
        result, session.waiter = work(), directly
        session.roll_dice("1d")
        return result

    session.waiter = interrupted
    with pytest.raises(InputError, match="changed meanwhile"):
        session.declare(Action(0, END_TURN))
    assert (len(session.encounter.log), session.encounter.turn.round) == (1, 0)


def test_an_action_that_does_not_wait_tells_the_listeners_only_of_its_result():
    session, told = fight(), []
    session.listeners.append(lambda: told.append((session.action, session.encounter.turn.round)))
    session.declare(Action(0, END_TURN))
    assert told == [(None, 1)]


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("seed", range(4))
def test_the_progress_that_is_kept_is_that_of_running_the_rule_afresh(system, seed):
    session = fight(system, seed)
    before, action = session.encounter, shot(session)
    session.declare(action)
    assert session.question
    while session.pending:
        afresh = perform(before, session.action, session.pending.answers, lambda _: None)
        assert (session.question, session.progress.resolution.asked) == (afresh.question, afresh.resolution.asked)
        session.roll()
    answers = {question.key: answer for question, answer in session.history.present.resolved.asked}
    asked = questions_asked(before, action, lambda question: answers[question.key])
    assert asked == [question for question, _ in session.history.present.resolved.asked]


@pytest.mark.parametrize(
    "change",
    [
        lambda session: session.commit(verbatim("Dusk"), session.scene.with_map(darkness=3)),
        lambda session: session.declare(Action(1, "move", hexes=((1, 0),))),
        lambda session: session.in_one_go(
            lambda draft: draft.commit(verbatim("Dusk"), draft.scene.with_map(darkness=3))
        ),
        Session.undo,
    ],
)
def test_the_listeners_work_for_a_new_scene_is_handed_to_the_waiter_before_it_is_taken_up(change):
    session, waiting, looked_at = fight(), [], []
    session.commit(verbatim("Night"), session.scene.with_map(darkness=7))
    before = session.scene

    def waiter(work, _share):
        waiting.append(work)
        result = work()
        waiting.pop()
        return result

    session.waiter = waiter
    session.look_ahead = lambda scene: looked_at.append((scene, bool(waiting), session.scene is before))
    change(session)
    [(scene, *in_time)] = looked_at
    assert scene is session.scene is not before and all(in_time)
