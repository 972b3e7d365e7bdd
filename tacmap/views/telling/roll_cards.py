"""The players' own rolls and choices, with only the numbers that they could know."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from tacmap.cache import Cache
from tacmap.play.knowledge.audience import Known, cast_of, masked
from tacmap.play.run.marks import STOPPED_BY_COVER
from tacmap.play.run.perform import END_TURN, automatic_answer, questions_asked
from tacmap.play.state.encounter import Encounter
from tacmap.play.state.history import Resolved
from tacmap.rules.api.action import Action
from tacmap.rules.api.registry import system_of
from tacmap.rules.engine.dice import Dice
from tacmap.rules.engine.modifiers import Modifier, itemised, total, without_gm_reasons
from tacmap.rules.engine.resolution import Answer, Question
from tacmap.scene import Scene
from tacmap.schema import Record, replace
from tacmap.text import Text
from tacmap.views.believed import believed_scene


class CardChoice(Record, frozen=True):
    label: Text
    score: int | None
    """The number of the roll that it leads to, if the players may know it."""


class RollCard(Record, frozen=True):
    """One roll or choice of a players' figure."""

    who: str
    what: Text
    whom: str = ""
    weapon: str = ""
    dice: Dice | None = None
    need: int | None = None
    """The number as far as they could know it. None if there is none, or if it would give away a foe's."""
    at_least: bool = False
    modifiers: tuple[Text, ...] = ()
    choices: tuple[CardChoice, ...] = ()
    total: int | None = None
    """What the dice showed. None until they are thrown."""
    success: bool | None = None
    attack: bool = False
    names_who: bool = False
    """Whether `what` already says whose roll it is."""
    damage: bool = False
    covered: bool = False
    """Whether cover stopped all of the attack."""
    surprising: bool = False
    """Whether something that they could not know turned the result."""
    blow: Text | None = None
    """The title of its blow, in an attack of several by a figure in sight."""
    blow_number: int | None = None

    @property
    def chance(self) -> float | None:
        """The chance that the dice make the number shown, not counting automatic successes and failures."""
        return None if self.dice is None or self.need is None else _chance(self.dice, self.need, self.at_least)


class _Rehearsal(NamedTuple):
    subject: object
    """The scene, the turn, the action and the keys of the questions wanted."""
    answers: dict[str, Answer | None]
    """The real answers that it went by."""
    questions: dict[str, Question]


_LATEST: Cache[_Rehearsal] = Cache(2)
"""The rehearsal for a card that waits for its dice serves again once they are thrown, if no other roll follows."""


def _chance(dice: Dice, need: int, at_least: bool) -> float:
    return sum(chance for roll, chance in dice.outcomes() if (roll >= need if at_least else roll <= need))


def roll_cards(done: Resolved, after: Scene, waiting: Question | None = None) -> tuple[RollCard, ...]:
    """Returns a card for each roll that the players made in an action, and last for the question that is waiting.

    The numbers come from playing the action again in the scene that they believe in.
    """
    asked: list[tuple[Question, Answer | None]] = [each for each in done.asked if each[0].dice]
    asked += [(waiting, None)] if waiting else []
    own = [(question, answer) for question, answer in asked if question.side == "players"]
    if not own:
        return ()
    cast, action = cast_of(done.before.scene) | cast_of(after), done.action
    if action.kind != END_TURN and action.actor not in cast and not done.attack:
        return ()  # To be asked to listen is to learn that someone is there.
    if action.actor in cast and action.targets and not any(each in cast for each in action.targets):
        return ()
    believed = _believed_questions(done, [question for question, _ in own], cast)
    cards = []
    for question, answer in own:
        twin = believed.get(question.key) or (question if question.on == question.by or question.choices else None)
        named = {question.by, question.on or question.by, *(name.token for name in question.label.names())}
        if twin and named - {action.actor} <= cast.keys() and question.by in cast:
            cards.append(_card(done, question, twin, answer, cast))
    return tuple(cards)


def _believed_questions(done: Resolved, real: Sequence[Question], cast: dict[int, Known]) -> dict[str, Question]:
    """Returns, by key, what the action would have asked had there been nothing unseen."""
    before, action = done.before, done.action
    if action.kind == END_TURN or action.actor not in cast:
        return {question.key: question for question in real if question.on is not None}
    scene = believed_scene(before.scene, glimpsed=frozenset(cast))
    if not cast.keys() >= {*action.targets}:
        action = replace(action, targets=tuple(each for each in action.targets if each in cast))
    answers, wanted = {question.key: answer for question, answer in done.asked}, {question.key for question in real}
    last, subject = _LATEST.get(id(scene)), (scene, before.turn, action, wanted)
    if last and last.subject == subject and all(answers.get(key) == each for key, each in last.answers.items()):
        return last.questions
    return _LATEST.put(id(scene), _rehearsal(replace(before, scene=scene), action, wanted, answers)).questions


def _rehearsal(encounter: Encounter, action: Action, wanted: set[str], answers: dict[str, Answer]) -> _Rehearsal:
    """Plays an action with the real answers where they fit, as far as the last question that is wanted."""
    awaited, dice, used, last = {*wanted}, Random(0), dict[str, Answer | None](), list[Question]()

    def source(question: Question) -> Answer | None:
        awaited.discard(question.key)
        if not awaited:
            last.append(question)
            return None
        answer = used[question.key] = answers.get(question.key)
        return answer if answer is not None and question.fits(answer) else automatic_answer(question, dice)

    questions = {question.key: question for question in (*questions_asked(encounter, action, source), *last)}
    return _Rehearsal((encounter.scene, encounter.turn, action, wanted), used, questions)


def _card(done: Resolved, real: Question, twin: Question, answer: Answer | None, cast: dict[int, Known]) -> RollCard:
    """Builds a card from the question that was asked and its twin in the scene that the players believe in."""
    assert real.by is not None
    lines, need = _knowable(twin.modifiers, cast), None
    opposed = any(each.secret and each.base for each in twin.modifiers)
    if lines and twin.need is not None and not opposed:
        withheld = total(twin.modifiers) - total(lines)
        need = twin.need + withheld if twin.at_least else twin.need - withheld
    scores = {value: _knowable(modifiers, cast) for value, modifiers in twin.needs.items()}
    attack = real.purpose == "attack"
    blow = real.blow if real.blow and real.blow.who.token in cast else None
    return RollCard(
        who=cast[real.by].name,
        what=masked(real.label, cast),
        whom=cast[real.on].name if real.on in cast and real.on != real.by else "",
        weapon=_weapon(done) if attack and real.by == done.action.actor and not blow else "",
        dice=real.dice,
        need=need,
        at_least=twin.at_least,
        modifiers=tuple(masked(each, cast) for each in itemised(without_gm_reasons(lines))),
        choices=tuple(
            CardChoice(masked(each.label, cast), total(scores[each.value]) if scores.get(each.value) else None)
            for each in real.choices
        ),
        total=answer if isinstance(answer, int) else None,
        success=_succeeded(real, answer) if need is not None and isinstance(answer, int) else None,
        attack=attack,
        surprising=_surprising(real, need, answer),
        damage="damage" in real.purpose,
        covered=attack
        and any(each.label == STOPPED_BY_COVER and each.betrays == (real.on,) for each in done.shapes if each.public),
        names_who=any(name.token == real.by for name in real.label.names()),
        blow=blow.title(public=True) if blow else None,
        blow_number=blow.number if blow else None,
    )


def _knowable(modifiers: Sequence[Modifier], cast: dict[int, Known]) -> tuple[Modifier, ...]:
    """Returns the modifiers that count and that the players could know."""
    return tuple(
        each
        for each in modifiers
        if each.on and not each.secret and all(name.token in cast for name in each.reason.names())
    )


def _succeeded(question: Question, rolled: int) -> bool | None:
    """Whether a roll succeeded. Its chance is the better guide, since that counts automatic results."""
    if question.dice is None or question.need is None:
        return None
    if question.chance is not None:
        return _chance(question.dice, rolled, question.at_least) <= question.chance + 1e-9
    return rolled >= question.need if question.at_least else rolled <= question.need


def _surprising(real: Question, shown: int | None, rolled: Answer | None) -> bool:
    """Whether the true number, and not an automatic result, made a roll go against the number shown."""
    if shown is None or real.need is None or not isinstance(rolled, int):
        return False
    seemed, was = (rolled >= need if real.at_least else rolled <= need for need in (shown, real.need))
    return seemed != was == _succeeded(real, rolled)


def _weapon(done: Resolved) -> str:
    scene, action = done.before.scene, done.action
    status = system_of(scene).status(scene, scene.token(action.actor))
    chip = status.weapon(status.in_hand if action.weapon is None else action.weapon)
    return chip.name if chip else ""
