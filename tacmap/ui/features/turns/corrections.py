"""Mending a roll after the fact: which rolls can still be changed, and playing on from the change."""

from typing import NamedTuple

from tacmap.play.run.perform import END_TURN, automatic_answer, blocking_refusal, scene_for_action
from tacmap.play.run.retargeting import retargeted
from tacmap.play.run.session import Session
from tacmap.play.run.steps import typed_answer
from tacmap.play.state.encounter import Pending
from tacmap.play.state.history import History, Resolved
from tacmap.rules.api.action import Action
from tacmap.rules.engine.resolution import Answer, Question
from tacmap.scene import GmModifier
from tacmap.schema import InputError, replace
from tacmap.text import Text, t
from tacmap.ui.features.attack.modifier_list import read_modifier


class PastRoll(NamedTuple):
    """A roll or a choice that was made."""

    step: int
    """Its action's place in `last_actions`."""
    action: Action
    question: Question
    answer: Answer

    @property
    def modifier(self) -> int:
        """The GM's modifier to it."""
        added = self.action.roll_modifiers
        return added.get(self.question.key, added.get(self.question.purpose, 0))

    @property
    def takes_a_modifier(self) -> bool:
        return bool(self.question.dice and (self.question.need is not None or self.question.modifiers))


def last_actions(history: History) -> tuple[Resolved, ...]:
    """Returns the last step's actions, and if it only ended turns, those of the steps before it back to a deed."""
    found: tuple[Resolved, ...] = ()
    for moment in history.moments[history.index :: -1]:
        found = (*moment.actions, *found)
        if not moment.actions or moment.actions[0].action.kind != END_TURN:
            break
    return found


def rolls_of(actions: tuple[Resolved, ...]) -> list[PastRoll]:
    return [PastRoll(step, done.action, *asked) for step, done in enumerate(actions) for asked in done.asked]


def retype(session: Session, roll: PastRoll, typed: str) -> None:
    """Changes one total or choice, or with nothing typed rolls it again. Raises InputError."""
    question = roll.question
    answer = typed_answer(question, typed) if typed.strip() else automatic_answer(question, session.random)
    _play_on(session, roll._replace(answer=answer))


def modify(session: Session, roll: PastRoll, typed: str) -> None:
    """Sets the GM's modifier to one roll, and keeps the dice. Any reason names the step. Raises InputError."""
    added = read_modifier(typed) if typed.strip() else GmModifier(0)
    modifiers = {**roll.action.roll_modifiers, roll.question.key: added.value}
    why = t(
        "history.modified", "{roll}: {value:+} {why}", roll=roll.question.label, value=added.value, why=added.reason
    )
    _play_on(
        session, roll._replace(action=replace(roll.action, roll_modifiers=modifiers)), why if added.reason else None
    )


def retargetable(session: Session) -> bool:
    """Whether the attack that is half rolled, or else the last one made, has just one target."""
    if session.action:
        return session.under_way and len(session.action.targets) == 1
    actions = last_actions(session.history)
    return bool(actions and actions[0].attack and len(actions[0].action.targets) == 1)


def retarget(session: Session, target_id: int) -> None:
    """Turns the `retargetable` attack against another figure, and keeps its dice. Raises InputError."""
    actions = last_actions(session.history)
    action = session.action or actions[0].action
    if target_id in (action.actor, *action.targets):
        return
    if session.action:
        asked = tuple(session.progress.resolution.asked) if session.progress else ()
        turned = retargeted(session.scene_for(action.actor), action, asked, target_id)
        if refusal := blocking_refusal(session.plan_of(turned.action), turned.action):
            raise InputError(refusal.reason)
        session.take_up(turned)
    else:
        before, asked = actions[0].before, actions[0].asked
        turned = retargeted(scene_for_action(before, action), action, asked, target_id)
        label = t("history.retargeted", "Change the target to {who}", who=before.scene.token(target_id).name)
        session.replay(label, before, [turned, *_steps(actions[1:])])


def _steps(actions: tuple[Resolved, ...]) -> list[Pending]:
    return [Pending(done.action, {question.key: answer for question, answer in done.asked}) for done in actions]


def _play_on(session: Session, roll: PastRoll, label: Text | None = None) -> None:
    """Carries out the changed action and all that followed it again, with the dice that they had."""
    actions = last_actions(session.history)
    steps = _steps(actions)
    steps[roll.step] = Pending(roll.action, {**steps[roll.step].answers, roll.question.key: roll.answer})
    label = label or t("history.corrected", "Correct: {roll}", roll=roll.question.label)
    session.replay(label, actions[0].before, steps)
