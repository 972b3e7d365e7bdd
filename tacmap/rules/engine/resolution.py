"""`Resolution`, which supplies a rule's rolls and choices and records what happens.

A rule is a pure function of the scene and the answers. When an answer is missing `Resolution` raises `Unanswered`, and
the rule is run again from the start once it is known.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import takewhile
from typing import Literal, NamedTuple

from tacmap.geometry.body import ExposureLevel
from tacmap.geometry.hexes import Hex
from tacmap.rules.api.plan import TextTable
from tacmap.rules.api.shapes import Shape
from tacmap.rules.engine.blows import NamedBlow
from tacmap.rules.engine.dice import Dice
from tacmap.rules.engine.modifiers import Modifier, itemised
from tacmap.scene import Effect, Position, Scene, Side, Token
from tacmap.schema import Choice, Record, replace
from tacmap.text import Text, t

Answer = int | str
Weight = Literal["heading", "result", "detail"]
Fate = Literal["hit", "missed", "dodged", "blocked", "parried", "covered"]
"""What an onlooker sees become of an attack on one figure."""


class Question(Record, frozen=True):
    """Something that a rule needs answered.

    It is a roll if it has dice, a choice if it has choices, and otherwise a number that only the GM can give.
    """

    key: str
    """An identifier made of purpose, token id and ordinal. Changing one answer thus leaves the others in place."""
    purpose: str
    label: Text
    side: Side | None
    dice: Dice | None = None
    need: int | None = None
    choices: tuple[Choice, ...] = ()
    default: Answer = 0
    instead: dict[str, str] = {}
    """Maps each choice that the game knows but that is not available here to the one used instead."""
    by: int | None = None
    """The id of the figure that rolls or chooses."""
    on: int | None = None
    """The id of the figure that the roll concerns."""
    modifiers: tuple[Modifier, ...] = ()
    """How `need` comes about."""
    chance: float | None = None
    at_least: bool = False
    """Whether the roll must reach `need`, where usually it must not pass it."""
    needs: dict[str, tuple[Modifier, ...]] = {}
    """For each choice that leads to a roll, such as a defence, the modifiers that sum to its score."""
    refined_by: dict[str, "Question"] = {}
    """For a choice that is two decisions in one, the second, which a file may answer under a purpose of its own."""
    blow: NamedBlow | None = None
    """The blow that it belongs to, in an attack of several."""

    @property
    def highest_success(self) -> int:
        """For a roll that must not pass `need`, that number, or less if the highest totals always fail."""
        assert self.need is not None
        if self.dice is None or self.chance is None or not self.chance > 0.5:
            return self.need
        within = self.dice.chances.cumsum() <= self.chance + 1e-9
        return min(self.need, self.dice.totals[max(0, int(within.sum()) - 1)])

    def fits(self, answer: Answer) -> bool:
        """Whether the answer is valid for this question."""
        if self.choices:
            return any(answer == choice.value for choice in self.choices)
        return isinstance(answer, int) and (self.dice.can_show(answer) if self.dice else 0 <= answer <= 10**9)


class Roll(NamedTuple):
    """The record of one dice roll. `by` and `on` are the names of figures."""

    question: Question
    total: int
    by: str | None
    on: str | None
    range_yd: int | None
    chance: float | None


class Hit(NamedTuple):
    """The record of one hit on the figure named `on`."""

    on: str
    location: str | None
    injury: int


class WrittenLine(NamedTuple):
    """A log line written by a rule: the GM's text and, if there is one, the players' version."""

    text: Text
    weight: Weight
    public: Text | None
    scene: Scene
    """The scene when the line was written, which decides whom the players could see."""
    seen_at: Position | None = None
    """For a heading that tells of something quiet: the place that the players must see to learn of it."""


class Unanswered(Exception):
    """Raised to stop a rule when one of its questions has no answer yet."""

    def __init__(self, question: Question) -> None:
        super().__init__(question.key)
        self.question = question


class Refused(Exception):
    """Raised when the rules forbid an action, which then changes nothing."""

    def __init__(self, reason: Text, field: str = "") -> None:
        super().__init__(reason.id)
        self.reason, self.field = reason, field


AnswerSource = Callable[[Question], Answer | None]


class Resolution:
    """One run of a rule: supplies its rolls and choices, and holds the changed scene, log and shapes."""

    def __init__(self, scene: Scene, answers: Mapping[str, Answer], source: AnswerSource) -> None:
        self.scene = scene
        self.asked: list[tuple[Question, Answer]] = []
        self.rolls: list[Roll] = []
        self.hits: list[Hit] = []
        self.lines: list[WrittenLine] = []
        self.shapes: list[Shape] = []
        self.fates: list[tuple[int, Fate]] = []
        """What became of each attack on a figure, with the figure's id."""
        self.caught_falling: dict[int, tuple[int, Scene]] = {}
        """For each figure that dived too late, by id: how many lines had been written, and the scene as it stood.

        Whoever saw it then sees what strikes it, even if it lands out of sight.
        """
        self.roll_modifiers: Mapping[str, int] = {}
        self.by_players = False
        """Whether one of the players' figures is acting, which marks each shape that is drawn."""
        self.paths: dict[int, list[Position]] = {}
        """The places that each figure has passed through, by its id, from where it started."""
        self.summary: TextTable | None = None
        """All victims in one table, for an attack with several."""
        self.exposure: dict[str, ExposureLevel] | None = None
        self.landed: Hex | None = None
        self.scatter_yd = 0
        self.blow: NamedBlow | None = None
        """The blow being struck, in an attack of several. Each question carries it."""
        self._answers, self._source = answers, source
        self._counts: Counter[str] = Counter()

    def roll(
        self,
        purpose: str,
        dice: Dice,
        label: Text,
        *,
        by: Token | None,
        on: Token | None = None,
        need: int | None = None,
        chance: float | None = None,
        range_yd: int | None = None,
        modifiers: Sequence[Modifier] = (),
        at_least: bool = False,
    ) -> int:
        """Asks for a dice roll, records it and returns the total.

        `by` throws the dice and `on` is the figure that the roll concerns. The caller logs what the total means.
        """
        question = Question(
            self._key(purpose, on or by),
            purpose,
            label,
            by.side if by else None,
            dice,
            need,
            by=by.id if by else None,
            on=on.id if on else None,
            modifiers=tuple(modifiers),
            chance=chance,
            at_least=at_least,
            blow=self.blow,
        )
        total = int(self._answer(question))
        self.rolls.append(Roll(question, total, by.name if by else None, on.name if on else None, range_yd, chance))
        return total

    def choose(
        self,
        purpose: str,
        choices: Sequence[Choice],
        label: Text,
        *,
        by: Token | None,
        default: str,
        instead: Mapping[str, str] | None = None,
        needs: Mapping[str, tuple[Modifier, ...]] | None = None,
        refined_by: Mapping[str, Question] | None = None,
    ) -> str:
        """Asks for one of the choices and returns its value. Nothing is asked when there is only one."""
        if len(choices) == 1:
            return str(choices[0].value)
        key, side = self._key(purpose, by), by.side if by else None
        question = Question(
            key,
            purpose,
            label,
            side,
            choices=tuple(choices),
            default=default,
            instead=dict(instead or {}),
            by=by.id if by else None,
            needs=dict(needs or {}),
            refined_by=dict(refined_by or {}),
            blow=self.blow,
        )
        return str(self._answer(question))

    def ask_number(self, purpose: str, label: Text, *, on: Token | None = None) -> int:
        """Asks the GM for a number that the program cannot work out, such as damage that it cannot parse.

        The window always stops to ask.
        """
        return int(self._answer(Question(self._key(purpose, on), purpose, label, None, blow=self.blow)))

    def _key(self, purpose: str, figure: Token | None) -> str:
        stem = f"{purpose}/{figure.id if figure else 0}"
        self._counts[stem] += 1
        return f"{stem}/{self._counts[stem]}"

    def _answer(self, question: Question) -> Answer:
        answer = self._answers.get(question.key)
        if answer is None or not question.fits(answer):
            answer = self._source(question)
        if answer is None:
            raise Unanswered(question)
        self.asked.append((question, answer))
        return answer

    def log_gm(
        self, text: Text, weight: Weight = "detail", public: Text | None = None, seen_at: Position | None = None
    ) -> None:
        """Logs a line for the GM alone, and optionally what the players read in its place."""
        self.lines.append(WrittenLine(text, weight, public, self.scene, seen_at))

    def log_public(self, text: Text, weight: Weight = "result") -> None:
        """Logs a line for everyone, so it must hold no skill, DR, margin, damage, HP or ammunition.

        Name figures with `Token.ref`: the players' copy masks those that they cannot see.
        """
        self.log_gm(text, weight, text)

    @contextmanager
    def headed(self, token_id: int, heading: Text) -> Iterator[None]:
        """Puts a heading over what the block tells of a figure, unless it wrote one first.

        Without it, those lines would read as results of the action before.
        """
        start, before = len(self.lines), self.scene
        yield
        headless = takewhile(lambda line: line.weight != "heading", self.lines[start:])
        if any(name.token == token_id for line in headless if line.public for name in line.public.names()):
            self.lines.insert(start, WrittenLine(heading, "heading", heading, before))

    def explain(self, modifiers: Sequence[Modifier], need: int) -> None:
        """Logs for the GM how the modifiers add up to the target number."""
        self.log_gm(t("table.sum", "{items} = {need}", items=itemised(modifiers), need=need))

    def draw(self, *shapes: Shape) -> None:
        """Adds shapes that are shown on the map until the next action."""
        self.shapes += (replace(each, witnessed=True) for each in shapes) if self.by_players else shapes

    def hit(self, victim: Token, location: str | None, injury: int) -> None:
        """Records one projectile, blast or fragment. The rule applies the injury itself."""
        self.hits.append(Hit(victim.name, location, injury))
        self.befalls(victim, "hit")

    def token(self, token_id: int) -> Token:
        return self.scene.token(token_id)

    def put(self, token: Token) -> Token:
        """Stores a changed token in the scene, and returns it."""
        before, self.scene = self.scene, self.scene.with_token(token)
        if before.token(token.id).position != token.position:
            for moved in (token, *self.scene.occupants(token)):
                self.paths.setdefault(moved.id, [before.token(moved.id).position]).append(moved.position)
        return token

    def add_effect(self, effect: Effect) -> None:
        self.scene = replace(self.scene, effects=(*self.scene.effects, effect))

    def swap_effect(self, old: Effect, new: Effect | None) -> None:
        """Replaces the first effect equal to `old` with `new`, or removes it if `new` is None."""
        effects = self.scene.effects
        index = effects.index(old)
        self.scene = replace(self.scene, effects=(*effects[:index], *([new] if new else []), *effects[index + 1 :]))

    def gm_modifier(self, purpose: str, figure: Token | None) -> tuple[Modifier, ...]:
        """Returns the GM's modifier, if any, to the next roll of this purpose that concerns a figure."""
        stem = f"{purpose}/{figure.id if figure else 0}"
        value = self.roll_modifiers.get(f"{stem}/{self._counts[stem] + 1}", self.roll_modifiers.get(purpose, 0))
        return (Modifier("gm.roll", value, t("modifier.gm", "GM's modifier")),) if value else ()

    def befalls(self, victim: Token, fate: Fate) -> None:
        """Records what an attack did to a figure, for the marks on the map. `hit` records a hit by itself."""
        self.fates.append((victim.id, fate))
