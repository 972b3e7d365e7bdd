"""The protocol that every rule system fulfils. Nothing above this layer knows which one it has."""

from collections.abc import Mapping
from typing import Any, Literal, Protocol

from tacmap.geometry.body import Body
from tacmap.geometry.hexes import Hex
from tacmap.rules.api.action import Action, Gesture
from tacmap.rules.api.aftermath import Aftermath
from tacmap.rules.api.senses import Senses
from tacmap.rules.api.shapes import Shape
from tacmap.rules.api.status import Score, Status
from tacmap.rules.api.survey import Survey
from tacmap.rules.engine.dispatch import ActionRules
from tacmap.rules.engine.resolution import Resolution
from tacmap.scene import Effect, Scene, Token
from tacmap.schema import Record
from tacmap.text import Text

Pick = Literal["nothing", "figure", "hex", "hexes", "figure_or_hex"]


class Offer(Record, frozen=True):
    """A button for something that a figure can do now, other than the plain drag."""

    action: Action
    label: Text
    picks: Pick = "nothing"
    """What the GM points at next. It is filled into the action's `targets` or `hexes`."""
    key: str = ""
    """The keyboard shortcut, if any: `A` for aiming, `R` for readying."""
    folded: bool = False
    """Whether the button is kept in the "More" menu."""


class RuleSystem(Protocol):
    """The interface through which the rest of the program uses GURPS, Fudge or Inquisitor."""

    id: str
    name: Text
    sheet_type: type[Record]
    """The record type of a character sheet.

    Every field has a default, and `weapons` is a tuple of `weapon_type`. Labelled fields make the sheet's form.
    """
    weapon_type: type[Record]
    melee_type: type[Record]
    """The record type of the sheet's `melee` modes. Their ids differ from those of its `weapons`."""
    effect_types: tuple[type[Effect], ...]
    conditions: Mapping[str, Text]
    """The conditions that the GM can set on a figure, with their labels."""
    optional_rules: Mapping[str, Text]
    """The optional rules, with their labels. Each is off unless named in `Switches.optional`."""
    switches: tuple[str, ...]
    """The fields of `Switches` that these rules heed."""
    protection_label: Text
    """What the system calls cover's protection."""
    harm_hint: Text
    """What may be typed in the card's field for damage."""
    dice_example: str
    """A roll of this system against a number, as it is typed in the dice box."""

    @property
    def actions(self) -> ActionRules:
        """The rule for each kind of action, among them `shoot`, `move`, `aim`, `ready` and `pass`."""

    @property
    def aftermath(self) -> Aftermath:
        """What ends with a fight, and the first aid, rest and reloading that can follow it."""

    def status(self, scene: Scene, token: Token) -> Status: ...

    def derived(self, token: Token) -> Mapping[str, float]:
        """Returns, by sheet field, the computed value that applies while the field is left empty."""

    def report(self, token: Token) -> dict[str, Any]:
        """The system's own fields of a token in the result of `tacmap run`: `ammo`, and its health."""

    def initiative(self, token: Token) -> tuple[float, ...]:
        """Returns the figure's sort key for the turn order. The highest goes first."""

    def range_note(self, scene: Scene, token: Token | None, range_yd: int) -> Text | None:
        """Returns the ruler's note of what this range does to a shot, if there is one."""

    def with_weapon_in_hand(self, token: Token, weapon: int, at_once: bool = True) -> Token:
        """Returns the token with that weapon for a plain drag.

        Without `at_once`, rules that track hands leave it where it is until the figure readies or uses it.
        """

    def equipped(self, token: Token) -> Token:
        """Returns a new figure holding what it would begin a fight with."""

    def after_removing(self, token: Token, weapon: int) -> Token:
        """Ends the figure's aim with a weapon that has left its sheet."""

    def with_weapon_edited(self, token: Token, weapon: int, changes: Mapping[str, Any]) -> Token:
        """Sets fields of one weapon, and of any other that shares them."""

    def offers(self, scene: Scene, token: Token) -> tuple[Offer, ...]: ...

    def draft(self, scene: Scene, gesture: Gesture) -> Action:
        """Turns a drag into the attack that the GM most likely means, with the best legal options chosen.

        It is called for every pointer move, and again when the GM changes the weapon or adds a target or a hex.
        """

    def begin_turn(self, resolution: Resolution, token_id: int) -> None:
        """Applies what falls due as a figure's turn begins. Also called for fallen figures, whose fuses still burn."""

    def end_turn(self, resolution: Resolution, token_id: int) -> None: ...

    def reach(self, scene: Scene, token: Token) -> tuple[Hex, ...]:
        """The hexes that it can still move to in this turn."""

    def walking_reach(self, scene: Scene, token: Token) -> tuple[Hex, ...]:
        """The part of `reach` that it gets to at a walk, where the rest is a run. Empty if no line is drawn."""

    def overlays(self, scene: Scene, selected: Token | None) -> tuple[Shape, ...]:
        """Returns the shapes drawn between actions: lasting effects, and aids for the selected figure."""

    def survey(self, scene: Scene, action: Action) -> Survey:
        """Takes a drafted shot apart for the fire and danger maps. The shooter must have the action's weapon."""

    def location_labels(self, token: Token) -> Mapping[str, Text]:
        """Returns the figure's hit locations, by the keys that `Action.exposure` uses."""

    def body(self, scene: Scene, token: Token) -> Body:
        """Returns the figure's shape for lines of sight and fire."""

    def senses(self, token: Token) -> Senses:
        """Returns how well the figure sees."""

    def scores(self, token: Token) -> tuple[Score, ...]:
        """Returns the figure's attributes and then its skills."""
