"""The choices that go with a melee attack: a step's own fields, and the panel's controls."""

from typing import Annotated, Literal

from tacmap.rules.gurps.model.options import Defence
from tacmap.rules.gurps.model.state import MANEUVERS
from tacmap.schema import Field, Record
from tacmap.text import Text, t

MeleeManeuver = Literal["attack", "determined", "strong", "double", "all_out_feint", "move_and_attack"]
MELEE_MANEUVERS: dict[MeleeManeuver, Text] = {
    "attack": MANEUVERS["attack"],
    "move_and_attack": MANEUVERS["move_and_attack"],
    "determined": t("gurps.all_out.determined", "All-Out: Determined"),
    "strong": t("gurps.all_out.strong", "All-Out: Strong"),
    "double": t("gurps.all_out.double", "All-Out: Double"),
    "all_out_feint": t("gurps.all_out.feint", "All-Out: Feint"),
}
KEEP = "-"
"""In `blow_weapons`, an Extra Attack that is kept for later in the turn."""
ALL_OUT = ("determined", "strong", "double", "all_out_feint")
MELEE_RULES: dict[str, Text] = {
    "relative_sm": t("gurps.optional.relative_sm", "Melee counts the difference in size"),
    "no_pick_injury": t("gurps.optional.no_pick_injury", "Pulling a pick free does no injury"),
}


class StrikeOptions(Record, frozen=True):
    """The choices of a strike, a feint, a slam, a shove or a grapple."""

    location: Annotated[str, Field(longest=200)] = "torso"
    maneuver: MeleeManeuver | None = None
    """None is Attack, or Move and Attack after more than a step."""
    deceptive: Annotated[int, Field(low=0, high=500)] = 0
    rapid: bool = False
    defense: Defence | None = None
    """What the defender does unless he is asked. None is his best defence."""
    retreat: bool | None = None
    """None lets a defender who is asked in the window retreat by default, and no other."""
    retreat_side: Annotated[int | None, Field(low=0, high=5)] = None
    """The direction of the retreat, if the GM picks it."""
    approach: bool = True
    """Whether an attack from the window moves into reach."""
    off_hand: bool = False
    chinks: bool = False
    dual: bool = False
    """The weapon in the other hand strikes too."""
    extra_attacks: bool = True
    """Whether a figure with Extra Attack uses it."""
    then_weapon: Annotated[str, Field(longest=200)] = ""
    """The name of the mode for the blows after the first, if it is another."""
    then_target: Annotated[str, Field(longest=200)] = ""
    """The name of the foe for the blows after the first, if it is another."""
    mighty: bool = False
    flurry: bool = False
    feverish: bool = False
    disarm: bool = False
    arms: Annotated[int, Field(low=1, high=20)] = 2
    """The arms used in a grapple or a shove."""
    slam: Literal["body", "shield", "tackle"] = "body"
    blow_weapons: Annotated[tuple[str, ...], Field(longest=200)] = ()
    """The name of the mode for each blow after the first. Blank leaves it to `then_weapon` and the rules."""
    blow_targets: Annotated[tuple[str, ...], Field(longest=200)] = ()
    """The name of the foe for each blow after the first."""
