"""A figure's health, conditions and weapons, in the form that every system reports them."""

from typing import Literal

from tacmap.rules.api.action import Shortcut
from tacmap.rules.api.shapes import Tone
from tacmap.scene.builds import Build
from tacmap.schema import Record
from tacmap.text import Text

Arms = Literal["none", "pistol", "long_gun", "bow", "blade", "pole"]


class WeaponChip(Record, frozen=True):
    """A weapon, as its chip beside the selected token shows it."""

    id: int
    name: str
    state: Text | None = None
    """Such as "28/30" or "jammed"."""
    usable: bool = True
    melee: bool = False
    lobbed: bool = False
    """Whether it is mostly thrown at a hex, as a grenade is."""


class Badge(Record, frozen=True):
    """A small label for a figure's condition or activity."""

    label: Text
    """A word or two, such as "Stunned" or "Aim 2"."""
    tone: Tone = "warning"
    public: bool = False
    """Whether players who see the figure also see the badge."""
    condition: str = ""
    """The key of the condition that it names, or says more of."""


class Track(Record, frozen=True):
    """A row of boxes on the sheet, such as one wound level."""

    label: Text
    boxes: int
    marked: int


class Hand(Record, frozen=True):
    """One hand on the figure's card."""

    label: Text
    holds: Text
    choices: tuple[Shortcut, ...] = ()
    """What the GM can put in it."""


class Status(Record, frozen=True):
    """A summary of a figure's health, conditions and weapons, for display."""

    health: float
    """The share of health left, from 0 (out of the fight) to 1."""
    health_word: Text
    """The figure's health in a word or two, which is all that the players learn of a foe's."""
    health_figure: Text
    """The exact health as text, such as "7/12 HP"."""
    out: bool = False
    """Whether the figure is out of the fight, so that its turns are skipped."""
    scale: float = 1.0
    """The figure's relative size: 1 for a figure two yards tall."""
    doing: Text | None = None
    """Its manoeuvre, for the turn strip."""
    badges: tuple[Badge, ...] = ()
    weapons: tuple[WeaponChip, ...] = ()
    in_hand: int | None = None
    """The id of the weapon that a plain drag uses."""
    tracks: tuple[Track, ...] = ()
    reserves: tuple[Text, ...] = ()
    """What else runs down besides health and ammunition, such as "8/10 FP" or "2 actions left"."""
    numbers: tuple[tuple[Text, int | Text], ...] = ()
    """What a GM looks up in play, each with its name: defences and Move."""
    hit_points: int | None = None
    """The HP left, in a game that counts them."""
    unarmed: tuple[WeaponChip, ...] = ()
    """Attacks that every figure has, such as a kick. An action may name them, but they get no chip."""
    arms: Arms = "none"
    """The kind of weapon that an onlooker sees in its hands."""
    build: Build = "person"
    hands: tuple[Hand, ...] = ()
    held_instead: int | None = None
    """The id of the weapon that it holds, if a drag uses one that it does not."""
    attacks_left: int = 0
    """The attacks that it may still make in a turn in which it has already attacked."""

    def weapon(self, weapon_id: int | None) -> WeaponChip | None:
        return next((chip for chip in (*self.weapons, *self.unarmed) if chip.id == weapon_id), None)


class Score(Record, frozen=True):
    """An attribute or a skill that the `check` action can roll."""

    key: str
    """What the action's `against` and `versus` options call it."""
    label: Text
    level: Text
    """Its level as the game writes it: "12", "Good" or "55%"."""
    attribute: bool = False
    weapon: bool = False
    """Whether it is a weapon or the skill for one, which the card lists apart."""
