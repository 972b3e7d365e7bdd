"""What a figure sets out to do."""

from typing import Any

from msgspec.structs import asdict

from tacmap.geometry.body import ExposureLevel
from tacmap.scene import GROUND, GmModifier, HexField, Position
from tacmap.scene.position import LevelName
from tacmap.schema import Record
from tacmap.text import Text


class Action(Record, frozen=True):
    """One thing that a figure sets out to do, such as a shot or a move.

    Made by a gesture, a button or a step of a file.
    """

    actor: int
    kind: str
    options: Any = None
    """A record of the type that the action's `ActionRule` names. None stands for the defaults."""
    weapon: int | None = None
    """The id of one of the actor's weapons. None lets the rules pick."""
    targets: tuple[int, ...] = ()
    hexes: tuple[HexField, ...] = ()
    """The hexes aimed at or moved to: a step's `at`, `to` or `zones`."""
    cover: int | None = None
    """The id of a piece of cover that is itself the target."""

    exposure: dict[str, ExposureLevel] = {}
    """The GM's overrides of how exposed the target is, by hit location."""
    off: tuple[str, ...] = ()
    """The keys of modifiers that the GM has switched off."""
    modifiers: tuple[GmModifier, ...] = ()
    range_yd: int | None = None
    """A range typed by the GM, used in place of the effective range."""
    force: bool = False
    """Whether the GM overrides the refusals that are not final."""
    turn_to_face: bool = False
    """Whether the actor turns to face the target. Actions from the window do; a file's steps do not."""
    level: LevelName = GROUND
    """The level of `hexes`."""
    roll_modifiers: dict[str, int] = {}
    """The GM's modifiers to the action's other rolls, by purpose, or by `Question.key` for one roll."""

    @property
    def positions(self) -> tuple[Position, ...]:
        return tuple(Position(at, self.level) for at in self.hexes)


class Shortcut(Record, frozen=True):
    """A button or a menu entry that declares a whole action."""

    label: Text
    action: Action


class Gesture(Record, frozen=True):
    """A drag from a figure or its weapon onto something. The rule system's `draft` decides which attack it means."""

    actor: int
    weapon: int | None = None
    targets: tuple[int, ...] = ()
    """The figures touched, in the order swept."""
    hexes: tuple[HexField, ...] = ()
    cover: int | None = None
    modifiers: tuple[GmModifier, ...] = ()
    level: LevelName = GROUND

    def as_action(self, kind: str, options: Record) -> Action:
        """An action with the same actor, weapon and targets, in which the actor turns to face them."""
        return Action(kind=kind, options=options, turn_to_face=True, **asdict(self))


def gesture_of(action: Action) -> Gesture:
    """The drag that would point at what an action points at."""
    return Gesture(**{name: getattr(action, name) for name in Gesture.__struct_fields__})
