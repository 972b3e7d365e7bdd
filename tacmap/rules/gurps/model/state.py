"""What a figure carries from turn to turn, besides its wounds."""

from typing import Annotated, Literal

from tacmap.scene import GROUND, HexField, Position
from tacmap.scene.position import LevelName
from tacmap.schema import Field, Record
from tacmap.text import Text, t

Count = Annotated[int, Field(low=0)]
Guard = Literal["dodge", "parry", "block", "double"]

CONDITIONS: dict[str, Text] = {
    "stunned": t("gurps.condition.stunned", "Stunned"),
    "unconscious": t("gurps.condition.unconscious", "Unconscious"),
    "dying": t("gurps.condition.dying", "Mortally wounded"),
    "dead": t("gurps.condition.dead", "Dead"),
    "surprised": t("gurps.condition.surprised", "Unaware"),
    "immobile": t("gurps.condition.immobile", "Immobile"),
    "entangled": t("gurps.condition.entangled", "Entangled"),
    "pinned": t("gurps.condition.pinned", "Held fast"),
    "grappled": t("gurps.condition.grappled", "Grappled"),
    "held_down": t("gurps.condition.held_down", "Pinned"),
    "harpooned": t("gurps.condition.harpooned", "Harpooned"),
    "suffocating": t("gurps.condition.suffocating", "Suffocating"),
    "burning": t("gurps.condition.burning", "Clothes alight"),
    "ablaze": t("gurps.condition.ablaze", "Ablaze"),
    "clinging": t("gurps.condition.clinging", "Still burning"),
    "soaked": t("gurps.condition.soaked", "Soaked in fuel"),
    "cyclic": t("gurps.condition.cyclic", "Damage recurs"),
    "afflicted": t("gurps.condition.afflicted", "Afflicted"),
    "blind": t("gurps.condition.blind", "Blind"),
    "unseen": t("gurps.condition.unseen", "Invisible"),
    "head_down": t("gurps.condition.head_down", "Head down"),
    "flying": t("gurps.condition.flying", "Flying"),
    "underwater": t("gurps.condition.underwater", "Underwater"),
}
OUT = ("unconscious", "dying", "dead")
"""The conditions that take a figure out of the fight."""
HELPLESS = (*OUT, "immobile")

PARALYSED = t("gurps.paralysed", "Paralysed")

MANEUVERS: dict[str, Text] = {
    "attack": t("gurps.maneuver.attack", "Attack"),
    "determined": t("gurps.maneuver.determined", "All-Out Attack"),
    "move_and_attack": t("gurps.maneuver.move_and_attack", "Move and Attack"),
    "pop_up": t("gurps.maneuver.pop_up", "Pop-up attack"),
    "suppress": t("gurps.maneuver.suppress", "Suppression fire"),
    "aim": t("gurps.maneuver.aim", "Aim"),
    "feint": t("gurps.maneuver.feint", "Feint"),
    "evaluate": t("gurps.maneuver.evaluate", "Evaluate"),
    "ready": t("gurps.maneuver.ready", "Ready"),
    "move": t("gurps.maneuver.move", "Move"),
    "posture": t("gurps.maneuver.posture", "Change Posture"),
    "concentrate": t("gurps.maneuver.concentrate", "Concentrate"),
    "defend": t("gurps.maneuver.defend", "All-Out Defense"),
    "wait": t("gurps.maneuver.wait", "Wait"),
    "nothing": t("gurps.maneuver.nothing", "Do Nothing"),
}


class Aim(Record, frozen=True):
    """An Aim in progress: with which weapon, at what and for how long."""

    weapon: int | None = None
    at: HexField = (0, 0)
    target: int | None = None
    cover: int | None = None
    seconds: Count = 1
    braced: bool = False
    locked: bool = False
    """Whether a homing weapon's lock-on roll succeeded."""
    level: LevelName = GROUND

    @property
    def position(self) -> Position:
        return Position(self.at, self.level)


class Designation(Record, frozen=True):
    """A laser designator held on a figure."""

    target: int
    steady: bool
    """Whether the Forward Observer roll succeeded."""


class Edge(Record, frozen=True):
    """What a Feint or an Evaluate has won against one foe, for the figure's next turn."""

    target: int
    points: Count
    fresh: bool = True
    """Whether it was won since the figure's turn last began."""


class Hold(Record, frozen=True):
    """A grapple, as the one who holds has it."""

    target: int
    location: str = "torso"
    hands: Annotated[int, Field(low=1, high=20)] = 2
    pin: bool = False


class Grasp(Record, frozen=True):
    """What a figure holds, besides the `off_hand` of its state."""

    right: Count | None = None
    """The id of a mode of the weapon in the right hand, or in both."""
    slung: bool = False
    """Whether its shield is put away."""


class Attacks(Record, frozen=True):
    """What a figure with Extra Attack has done of this turn's attacks."""

    maneuver: Annotated[str, Field(longest=40)] = "attack"
    """The manoeuvre of the first, in a strike's or a shot's terms. The rest share it."""
    spent: Count = 1
    modes: tuple[int, ...] = ()
    """The mode of each blow or shot."""
    rapid: bool = False
    """Whether one was a Rapid Strike."""
    picked: bool = False
    """Whether the GM has picked a weapon since the last."""


class State(Record, frozen=True):
    in_hand: Count = 0
    """The id of the mode that a plain drag uses."""
    up: bool = False
    """Whether it is this figure's turn."""
    maneuver: Annotated[str | None, Field(words=MANEUVERS)] = None
    """The manoeuvre last taken, which lasts until the figure's next turn."""
    acted: bool = False
    rooted: bool = False
    """Whether what it has done this turn forbids even a step."""
    moved_yd: Count = 0
    spent: Annotated[float, Field(low=0)] = 0.0
    """The movement points spent in this turn."""
    ran_yd: Count = 0
    """How far it moved in its last turn."""
    began_at: HexField | None = None
    aim: Aim | None = None
    designating: Designation | None = None
    hurt: Count = 0
    """Injury that will be shock on its next turn."""
    doubled: bool = False
    """Whether the coming shock is doubled, and so may reach -8."""
    shock: Count = 0
    rolled_to_stay_conscious: bool = False
    """Whether it has made this turn's roll to stay conscious."""
    dazed: bool = False
    """It must Do Nothing on its next turn."""
    off_balance: bool = False
    recovering: bool = False
    """It has shaken off stun, but defends at -4 until its next turn."""
    blocked: bool = False
    shield_down: bool = False
    """A fumbled block has left the shield useless until a Ready."""
    dropped_from: tuple[int, ...] = ()
    """The foes against whom its Dodge and Drop still counts."""
    crippled: tuple[str, ...] = ()
    numb: dict[str, Count] = {}
    """Locations that are useless for so many more seconds."""
    lasting: dict[str, Count] = {}
    """The conditions that an affliction has caused, and the seconds until each wears off."""
    stun_modifier: int = 0
    """The resistance modifier of the affliction that stunned it, which also applies to recovery."""
    airless: Count = 0
    """Seconds spent suffocating."""
    rolled: Count = 0
    """Readies spent rolling out flames."""
    off_hand: Count | None = None
    """The id of a melee mode held in the left hand."""
    guard: Guard | None = None
    """The option of its All-Out Defense. With none, every defence has the bonus."""
    guard_down: bool = False
    parries: tuple[int, ...] = ()
    """The item with which each parry was made since its turn began."""
    swung: tuple[int, ...] = ()
    """The items that it has attacked with since its turn began."""
    retreated_from: int | None = None
    wary_of: tuple[int, ...] = ()
    """The unseen foes who have already attacked it."""
    feint: Edge | None = None
    evaluation: Edge | None = None
    poised: Count | None = None
    """The id of the melee mode with which it waits for a foe to come into reach."""
    came_from: HexField | None = None
    """The hex from which it entered one that it shares."""
    hold: Hold | None = None
    winded: Count = 0
    """The seconds until it may try again to break a pin."""
    stuck_injury: Count = 0
    """The injury done by the blow that left its weapon stuck."""
    poised_to_step: bool = False
    """Whether its waiting blow may begin with a step."""
    grasp: Grasp | None = None
    """None if its hands are not known. It then holds what it last picked, and parries with anything ready."""
    attacks: Attacks | None = None
    poised_at_the_table: bool = False
    """Whether its Wait was taken in the window, whose defaults the blow then has."""
