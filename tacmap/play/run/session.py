"""An open encounter, as a model that needs no window: its history, and the action in hand."""

from collections.abc import Callable, Sequence
from copy import copy
from functools import partial
from random import Random
from typing import NamedTuple, TypeVar

from tacmap.play.knowledge.targets import unseen_target_warnings
from tacmap.play.run.perform import (
    END_TURN,
    Outcome,
    automatic_answer,
    blocking_refusal,
    perform,
    plan_of,
    scene_for_action,
    scene_to_act_in,
    still_possible,
    takes_turn,
    verdict_of,
)
from tacmap.play.run.steps import typed_answer
from tacmap.play.run.turns import passed_over, some_of
from tacmap.play.run.typed_answers import defaults_up_to_a_roll, is_total, must_be_typed
from tacmap.play.run.waiting import Share, Waiter, directly
from tacmap.play.run.witnesses import NOBODY, Witnesses, unwitnessed
from tacmap.play.state.campaign import ONE_SCENE, Campaign
from tacmap.play.state.encounter import Encounter, LogLine, Pending
from tacmap.play.state.history import History, Moment, Resolved
from tacmap.play.state.limits import check_limits
from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Plan, Verdict
from tacmap.rules.api.protocol import Offer, RuleSystem
from tacmap.rules.api.registry import system_of
from tacmap.rules.engine.dice import parse_dice
from tacmap.rules.engine.dispatch import with_default_options
from tacmap.rules.engine.resolution import Answer, Question
from tacmap.scene import Scene
from tacmap.scene.token import GmModifier
from tacmap.schema import InputError, plain, read, replace
from tacmap.text import Text, t

Listener = Callable[[], None]
T = TypeVar("T")


class _InHand(NamedTuple):
    pending: Pending | None = None
    verdict: Verdict | None = None
    progress: Outcome | None = None


def _nothing(_: Scene) -> None:
    """Stands in for `look_ahead` where nothing is drawn."""


class Session:
    def __init__(self, encounter: Encounter, random: Random | None = None) -> None:
        self.random = random or Random()
        self.listeners: list[Listener] = []
        self.waiter: Waiter = directly
        self.look_ahead: Callable[[Scene], object] = _nothing
        """Does the listeners' slow work for a scene that is about to be taken up. It runs within `worked_out`."""
        self.witnesses = Witnesses()
        self.open(encounter)

    def open(self, encounter: Encounter, campaign: Campaign = ONE_SCENE) -> None:
        """Starts a new history."""
        self.history = History(Moment(t("history.opened", "Opened"), replace(encounter, pending=None)), campaign)
        self._hold(encounter.pending)

    @property
    def campaign(self) -> Campaign:
        return self.history.campaign

    @property
    def preparing(self) -> bool:
        """Whether the players are in another scene, and so learn nothing of this one."""
        return self.history.campaign.preparing

    def worked_out(self, work: Callable[[], T], share: Share | None = None) -> T:
        """Returns the result of work that may be slow, and so may be done on another thread.

        It may read the session, but changes nothing and touches no widget. Raises InputError if the session has
        changed by the time that it ends, so that no result is applied to a state that it was not made for.
        """
        moment, pending = self.history.present, self.pending
        result = self.waiter(work, share)
        if self.history.present is not moment or self.pending is not pending:
            raise InputError(t("session.overtaken", "The encounter changed meanwhile. Please try that again."))
        return result

    def in_one_go(self, steps: Callable[["Session"], T], share: Share | None = None) -> T:
        """Takes steps on a copy of the session, through `worked_out`, and then tells the listeners once.

        If they raise an error, nothing changes.
        """
        draft = copy(self)
        draft.history, draft.listeners, draft.waiter = copy(self.history), [], directly
        draft.look_ahead = _nothing
        result, _ = self.worked_out(lambda: (steps(draft), self.look_ahead(draft.scene)), share)
        vars(self.history).update(vars(draft.history))
        self._hold(draft.pending, draft.progress)
        return result

    def commit_scenes(self, label: Text, campaign: Campaign, encounter: Encounter | None = None) -> None:
        """Records a change to the list of scenes as one undo step, with any new encounter that is then open."""
        if encounter is None and campaign == self.campaign:
            return
        opened = self.history.present.encounter if encounter is None else replace(encounter, pending=None)
        self.history.add(Moment(label, opened), campaign)
        self._hold(self.pending if encounter is None else encounter.pending)

    @property
    def encounter(self) -> Encounter:
        """The present encounter with the action in hand, which is the state to save."""
        return replace(self.history.present.encounter, pending=self.pending)

    @property
    def scene(self) -> Scene:
        return self.history.present.encounter.scene

    @property
    def system(self) -> RuleSystem:
        return system_of(self.scene)

    @property
    def action(self) -> Action | None:
        return self.pending.action if self.pending else None

    @property
    def question(self) -> Question | None:
        """The roll or choice that the action in hand is waiting for, if any."""
        return self.progress.question if self.progress else None

    @property
    def under_way(self) -> bool:
        """Whether dice have already been thrown for the action in hand."""
        return bool(self.pending and self.pending.answers)

    def scene_for(self, actor: int) -> Scene:
        """The scene as it will be when this figure acts."""
        return scene_to_act_in(self.history.present.encounter, actor=actor)

    def offers(self, actor: int) -> tuple[Offer, ...]:
        """Returns the actions that the rules offer this figure."""
        scene = self.scene_for(actor)
        return self.system.offers(scene, scene.token(actor))

    @property
    def plan(self) -> Plan | None:
        """The preview of the action in hand, which is worked out when it is first asked for."""
        return self.plan_of(self.pending.action) if self.pending else None

    def plan_of(self, action: Action) -> Plan:
        """The preview of an action, with a warning if its target is unseen or it opens the fight out of order."""
        encounter = self.history.present.encounter
        plan = plan_of(scene_for_action(encounter, action), action)
        if unseen := unseen_target_warnings(self.scene, action):
            plan = replace(plan, warnings=(*unseen, *plan.warnings))
        if takes_turn(self.scene, action) and (names := passed_over(encounter, action.actor)):
            warning = t("turn.would_skip", "This starts round 1, and skips: {who}.", who=some_of(names))
            return replace(plan, warnings=(*plan.warnings, warning))
        return plan

    def start_from_the_top(self) -> None:
        """Begins round 1 again with the first figure in the order. What has been done stays done."""
        encounter, label = self.history.present.encounter, t("turn.from_the_top", "Start from the top")
        self.commit(label, replace(encounter, turn=replace(encounter.turn, round=0)))
        index = self.history.index
        self.declare(Action(0, END_TURN))
        if self.history.index > index:
            self.history.join(label)
            self._hold(None)

    def _hold(self, pending: Pending | None, progress: Outcome | None = None) -> None:
        """Sets the action in hand and notifies the listeners. `progress` is how far it gets, if that is known."""
        self.pending: Pending | None = None
        self.verdict: Verdict | None = None
        self.progress: Outcome | None = None
        try:
            if pending:
                self.pending, self.verdict, self.progress = self.worked_out(lambda: self._shown(pending, progress))
        finally:
            for listener in self.listeners:
                listener()

    def _shown(self, pending: Pending, progress: Outcome | None) -> _InHand:
        """Returns `_in_hand`, and leaves the plan in the cache for the listeners."""
        held = self._in_hand(pending, progress)
        if held.pending and self.listeners:
            self.plan_of(held.pending.action)
        return held

    def _in_hand(self, pending: Pending, progress: Outcome | None = None) -> _InHand:
        """Works out an action's verdict, and how far it gets with the answers so far."""
        if not still_possible(self.scene, pending.action):
            return _InHand()
        before, action = self.history.present.encounter, with_default_options(self.system.actions, pending.action)
        pending, verdict = replace(pending, action=action), verdict_of(scene_for_action(before, action), action)
        if blocking_refusal(verdict, action):
            return _InHand(pending, verdict)
        return _InHand(pending, verdict, progress or perform(before, action, pending.answers, lambda _: None))

    def commit(
        self, label: Text, state: Encounter | Scene, explores: bool = True, campaign: Campaign | None = None
    ) -> None:
        """Records an edit as one undo step, unless it changes nothing.

        Every edit comes through here. `campaign` is the list of scenes, if that changes too.
        Raises InputError if it passes a limit.
        """
        present = self.history.present.encounter
        encounter = replace(present, scene=state) if isinstance(state, Scene) else replace(state, pending=None)
        if encounter != present:
            self.history.add(Moment(label, self.worked_out(lambda: self._edited(encounter, explores))), campaign)
        self._hold(self.pending)

    def _edited(self, encounter: Encounter, explores: bool) -> Encounter:
        """Returns an edit's result with what the players learn from it. Raises InputError if it passes a limit."""
        present = self.history.present.encounter
        if self.preparing:
            encounter = unwitnessed(present, encounter)
        encounter = (self.witnesses if explores and not self.preparing else NOBODY).of_an_edit(present, encounter)
        check_limits(present, encounter)
        self.look_ahead(encounter.scene)
        return encounter

    @property
    def can_undo(self) -> bool:
        return bool(self.history.index or self.pending)

    @property
    def can_redo(self) -> bool:
        return self.history.present is not self.history.moments[-1]

    def undo(self) -> None:
        """Cancels the action in hand if there is one, and otherwise goes back one step."""
        self.go_to(self.history.index - (self.pending is None))

    def redo(self) -> None:
        self.go_to(self.history.index + 1)

    def go_to(self, index: int) -> None:
        if 0 <= index < len(self.history.moments) and index != self.history.index:
            self.worked_out(partial(self.look_ahead, self.history.moments[index].encounter.scene))
        self.history.go_to(index)
        self._hold(None)

    def declare(self, action: Action) -> None:
        """Takes up an action. One that need not wait for Enter is carried out."""
        held = self.worked_out(lambda: self._in_hand(Pending(action)))
        if held.verdict and held.progress and not held.verdict.waits:
            self._run(held, {}, self._stops_at)
        else:
            self._hold(held.pending, held.progress)

    def amend(self, action: Action) -> None:
        """Changes the action in hand. Dice already thrown stay."""
        self._hold(Pending(action, self.pending.answers if self.pending else {}))

    def take_up(self, pending: Pending) -> None:
        """Replaces the action in hand, with the answers given for it, and rolls on to what somebody must answer."""
        held = self.worked_out(lambda: self._in_hand(pending))
        if held.progress:
            self._run(held, {}, self._stops_at)
        else:
            self._hold(held.pending)

    def cancel(self) -> None:
        self._hold(None)

    def roll(self, typed: str = "", everything: bool = False) -> None:
        """Answers the next question, then rolls on to one that somebody must answer. Raises InputError."""
        if self.progress is None:
            return
        first: dict[str, Answer] = {}
        question = self.question
        if question and question.choices and is_total(typed):
            first, question = self._defaults_up_to_a_roll({})
            typed = typed if question else ""
        if question:
            if not typed.strip() and must_be_typed(question):
                raise InputError(t("session.type_it", "Type a number: the program cannot roll this."))
            first[question.key] = (
                typed_answer(question, typed) if typed.strip() else automatic_answer(question, self.random)
            )
        self._run(
            _InHand(self.pending, self.verdict, self.progress), first, must_be_typed if everything else self._stops_at
        )

    def modify_next_roll(self, typed: str, choice: str | None) -> bool:
        """Takes a signed number typed at a choice as the GM's modifier to the roll that the choice leads to.

        Returns False if it is no such thing: with dice that can show a negative total, it is a total.
        """
        question, text = self.question, plain(typed).strip()
        if not (self.action and question and question.choices and text[:1] in ("+", "-") and is_total(text)):
            return False
        _, roll = self._defaults_up_to_a_roll({question.key: choice} if choice else {})
        if not (roll and roll.dice and roll.need is not None and roll.dice.least >= 0):
            return False
        value = read({"value": text}, GmModifier).value
        self.amend(replace(self.action, roll_modifiers={**self.action.roll_modifiers, roll.key: value}))
        return True

    def _defaults_up_to_a_roll(self, chosen: dict[str, Answer]) -> tuple[dict[str, Answer], Question | None]:
        assert self.pending
        return self.worked_out(partial(defaults_up_to_a_roll, self.history.present.encounter, self.pending, chosen))

    def _stops_at(self, question: Question) -> bool:
        return must_be_typed(question) or question.side in self.scene.switches.own_dice

    def _run(self, held: _InHand, more: dict[str, Answer], stops_at: Callable[[Question], bool]) -> None:
        """Carries an action on with more answers, to its end or to a question that it `stops_at`."""
        assert held.pending and held.verdict and held.progress
        before, action, outcome = self.history.present.encounter, held.pending.action, held.progress
        if outcome.question:
            outcome = self._perform(before, action, {**held.pending.answers, **more}, stops_at)
        if outcome.question or (outcome.refusal and not outcome.begun):
            answers = {question.key: answer for question, answer in outcome.resolution.asked}
            self._hold(Pending(action, answers), outcome if outcome.question else None)
        else:
            self._finish(held.verdict.title, before, action, outcome)

    def _perform(
        self, before: Encounter, action: Action, answers: dict[str, Answer], stops_at: Callable[[Question], bool]
    ) -> Outcome:
        def source(question: Question) -> Answer | None:
            return None if stops_at(question) else automatic_answer(question, self.random)

        return self.worked_out(lambda: perform(before, action, answers, source))

    def _finish(self, label: Text, before: Encounter, action: Action, outcome: Outcome) -> None:
        """Records a completed action in the history.

        If what befell the actor as its turn began forbids the action, only that is recorded and the action stays in
        hand.
        """
        if forbidden := outcome.begun:
            label, outcome = t("history.turn_begins", "Begin turn"), forbidden
        resolution = outcome.resolution
        asked, shapes = tuple(resolution.asked), tuple(resolution.shapes)
        attack = verdict_of(scene_for_action(before, action), action).attack
        witnesses = NOBODY if self.preparing else self.witnesses

        def result() -> Encounter:
            check_limits(before, after := outcome.encounter)
            after = witnesses.of_an_action(before, unwitnessed(before, after) if self.preparing else after)
            self.look_ahead(after.scene)
            return after

        resolved = Resolved(before, action, asked, shapes, resolution.summary, not witnesses.watching, attack)
        self.history.add(Moment(label, self.worked_out(result), resolved))
        self._hold(Pending(action) if forbidden else None)

    def replay(self, label: Text, before: Encounter, steps: Sequence[Pending]) -> None:
        """Carries out actions again from an earlier state, as one undo step, keeping the answers given.

        It stops at one that is now refused, or that calls for a roll that a player must make. Raises InputError.
        """
        for number, step in enumerate(steps):
            outcome = self._perform(before, step.action, step.answers, self._stops_at)
            if outcome.refusal:
                raise InputError(outcome.refusal)
            if outcome.question:
                if not number:
                    self.history.add(Moment(label, before))
                answers = {question.key: answer for question, answer in outcome.resolution.asked}
                self._hold(Pending(step.action, answers | step.answers))
                return
            self._finish(label, before, step.action, outcome)
            if number:
                self.history.join(label)
            before = self.history.present.encounter
        self._hold(None)

    def roll_dice(self, typed: str) -> None:
        """Rolls any typed dice and writes the total to the GM's log. Raises InputError."""
        dice = parse_dice(typed)
        text = t("session.rolled", "Rolled {dice}: {total}", dice=str(dice), total=dice.roll(self.random))
        present = self.history.present.encounter
        lines = [LogLine(text, "result", round=present.turn.round)]
        self.commit(text, replace(present, log=present.log + lines))
