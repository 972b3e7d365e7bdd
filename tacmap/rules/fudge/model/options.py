"""What the GM can set on an attack, and the optional rules."""

from typing import Annotated, Literal

from tacmap.rules.fudge.model.ladder import TRAITS, Trait, spell_traits
from tacmap.rules.fudge.model.tactics import TACTIC_NAMES
from tacmap.rules.fudge.model.weapon import MOST_FIRINGS, Mode
from tacmap.rules.fudge.tables import LOCATIONS
from tacmap.schema import Field, Record, replace
from tacmap.text import Text, t

Die = Literal["fudge", "closest"]
DICE: dict[str, Text] = {
    "fudge": t("fudge.die.fudge", "1dF"),
    "closest": t("fudge.die.closest", "Closest die"),
}
OPTIONAL_RULES: dict[str, Text] = {
    "closest_die": t("fudge.optional.closest_die", "Continuous fire rolls the closest die"),
    "graze": t("fudge.optional.graze", "A narrow hit only grazes"),
    "hit_locations": t("fudge.optional.hit_locations", "Each round rolls a hit location"),
    "cinematic": t("fudge.optional.cinematic", "Cinematic wound track"),
    "alternating": t("fudge.optional.alternating", "Melee goes by alternating turns"),
    "tactics": t("fudge.optional.tactics", "Melee uses offensive and defensive tactics"),
    "minor_no_roll": t("fudge.optional.minor_no_roll", "Minor foes do not roll in melee"),
}
WIDEST_WATCH_YD = 10
Firings = Annotated[int, Field(low=1, high=MOST_FIRINGS)]


class AttackOptions(Record, frozen=True):
    """The choices of a Fudge attack. The labelled fields are switches for what the map cannot show."""

    shots: Firings = 1
    """The number of single shots or bursts at each target."""
    seconds: Firings = 1
    mode: Mode | None = None
    die: Die | None = None
    pop_up: Annotated[bool, Field(t("fudge.option.pop_up", "Pop-up attack"), folded=True)] = False
    running: Annotated[bool, Field(t("fudge.option.running", "Running, diving or rolling"), folded=True)] = False
    several: Annotated[bool, Field(t("fudge.option.several", "More targets this round"), folded=True)] = False
    fleeting: Annotated[bool, Field(t("fudge.option.fleeting", "Target pops up or dashes"), folded=True)] = False
    blind: Annotated[bool, Field(t("fudge.blind", "Blind shot"), folded=True)] = False
    glare: Annotated[bool, Field(t("fudge.glare", "Glare, dust, fog or smoke"), folded=True)] = False
    dark: Annotated[bool, Field(t("fudge.darkness", "Darkness"), folded=True)] = False
    unsteady: Annotated[bool, Field(t("fudge.unsteady", "Unstable footing"), folded=True)] = False
    off_hand: Annotated[bool, Field(t("fudge.off_hand", "Unfavoured hand"), folded=True)] = False
    rest: Annotated[bool, Field(t("fudge.rest", "Bipod, mount or rest"), folded=True)] = False
    aimed: Annotated[bool, Field(t("fudge.careful_aim", "Careful aim"), folded=True)] = False
    radius: Annotated[int, Field(low=0, high=WIDEST_WATCH_YD)] = 1
    """The radius in yards that is watched round each of the action's hexes."""

    def firings(self, mode: Mode) -> int:
        """Returns the count that applies in this mode: `seconds` for continuous fire, otherwise `shots`."""
        return self.seconds if mode == "continuous" else self.shots

    def firing(self, mode: Mode, firings: int) -> "AttackOptions":
        """Returns the options with this mode and this number of firings."""
        return replace(self, mode=mode, **{"seconds" if mode == "continuous" else "shots": firings})


class StrikeOptions(Record, frozen=True):
    """The choices of a blow in melee."""

    tactic: Annotated[str | None, Field(words=TACTIC_NAMES)] = None
    """None takes the one on the actor's sheet, and likewise for the foe."""
    foe_tactic: Annotated[str | None, Field(words=TACTIC_NAMES)] = None
    location: Annotated[str | None, Field(words=LOCATIONS)] = None
    unaware: Annotated[bool, Field(t("fudge.option.unaware", "Foe is unaware, or ignores it"), folded=True)] = False
    approach: Annotated[bool, Field(t("fudge.option.approach", "Move into reach"), folded=True)] = False
    together: Annotated[bool, Field(t("fudge.option.together", "All in this fight roll now"), folded=True)] = False
    least: Annotated[Trait, Field(t("fudge.option.least", "Least result that hits"), words=TRAITS, folded=True)] = (
        "Poor"
    )

    def __post_init__(self) -> None:
        spell_traits(self, "least")
