"""One ranged mode of a GURPS weapon. Its statistics stay as the books print them."""

import re
from collections.abc import Hashable
from typing import Annotated, Literal, get_args

from tacmap.rules.common.weapons import WeaponMode
from tacmap.rules.gurps.model.ammunition import LOADS, Load, Spare, spares_entered, spares_shown
from tacmap.rules.gurps.model.notation.damage import Unreadable, parse_damage
from tacmap.rules.gurps.model.notation.enhancements import enhancement_notes
from tacmap.rules.gurps.model.notation.sources import DAMAGE_TERMS
from tacmap.rules.gurps.model.notation.statistics import (
    parse_accuracy,
    parse_bulk,
    parse_range,
    parse_rate_of_fire,
    parse_recoil,
    parse_shots,
    parse_strength,
)
from tacmap.rules.gurps.model.state import CONDITIONS
from tacmap.schema import Field, plain, within
from tacmap.text import Text, t

Kind = Literal[
    "firearm", "revolver", "beam", "bow", "crossbow", "thrown", "grenade", "molotov", "bolas", "net", "lariat",
    "harpoon", "innate",
]  # fmt: skip
Quality = Literal["cheap", "good", "fine", "very_fine"]
Guidance = Literal["guided", "homing", "semi_active"]
Sense = Literal["vision", "infrared", "radar"]
Laser = Literal["visible", "infrared", "ultraviolet"]
Infliction = Literal["stunned", "unconscious", "blind", "immobile"]
Fault = Literal["misfire", "stoppage", "mechanical", "broken"]

_MODE = re.compile(r"(.*\S) ?\((?!\d+\)).+\)")

KINDS: dict[str, Text] = {
    "firearm": t("gurps.kind.firearm", "Firearm"),
    "revolver": t("gurps.kind.revolver", "Revolver"),
    "beam": t("gurps.kind.beam", "Beam"),
    "bow": t("gurps.kind.bow", "Bow or sling"),
    "crossbow": t("gurps.kind.crossbow", "Crossbow"),
    "thrown": t("gurps.kind.thrown", "Thrown"),
    "grenade": t("gurps.kind.grenade", "Grenade"),
    "molotov": t("gurps.kind.molotov", "Molotov or oil flask"),
    "bolas": t("gurps.kind.bolas", "Bolas"),
    "net": t("gurps.kind.net", "Net"),
    "lariat": t("gurps.kind.lariat", "Lariat"),
    "harpoon": t("gurps.kind.harpoon", "Harpoon"),
    "innate": t("gurps.kind.innate", "Innate or spell"),
}
FAULTS: dict[str, Text] = {
    "misfire": t("gurps.fault.misfire", "Misfire"),
    "stoppage": t("gurps.fault.stoppage", "Stoppage"),
    "mechanical": t("gurps.fault.mechanical", "Mechanical problem"),
    "broken": t("gurps.fault.broken", "Broken"),
}
_QUALITIES = {
    "cheap": t("gurps.quality.cheap", "Cheap"),
    "good": t("gurps.quality.good", "Good"),
    "fine": t("gurps.quality.fine", "Fine"),
    "very_fine": t("gurps.quality.very_fine", "Very fine"),
}
_GUIDANCES = {
    "guided": t("gurps.guidance.guided", "Guided"),
    "homing": t("gurps.guidance.homing", "Homing"),
    "semi_active": t("gurps.guidance.semi_active", "Semi-active"),
}
_INFRARED = t("gurps.infrared", "Infrared")
_SENSES = {"vision": t("gurps.vision", "Vision"), "infrared": _INFRARED, "radar": t("gurps.radar", "Radar")}
_INFLICTIONS = {each: CONDITIONS[each] for each in get_args(Infliction)}
_MOUNTS = {"bipod": t("gurps.bipod", "Bipod"), "tripod": t("gurps.tripod", "Tripod")}
_LASERS = {
    "visible": t("gurps.visible", "Visible"),
    "infrared": _INFRARED,
    "ultraviolet": t("gurps.ultraviolet", "Ultraviolet"),
}


def folded_field(
    label: Text, low: float = 0, high: float = 1000, words: dict[str, Text] | None = None, wear: bool = False
) -> Field:
    """A Field that the editor keeps folded away at first."""
    return Field(label, low, high, words=words, folded=True, wear=wear)


ENHANCEMENTS = Field(t("gurps.enhancements", "Enhancements"), longest=300, check=enhancement_notes, folded=True)


class Weapon(WeaponMode, frozen=True):
    name: Annotated[str, Field(t("weapon.name", "Name"), longest=300)] = "Weapon"
    skill: Annotated[int, Field(t("weapon.skill", "Skill"), -99, 999)] = 10
    damage: Annotated[str, Field(t("gurps.damage", "Damage"), longest=1000, terms=DAMAGE_TERMS)] = ""
    acc: Annotated[str, Field(t("gurps.acc", "Acc"), check=parse_accuracy)] = "0"
    range: Annotated[str, Field(t("gurps.range", "Range"), check=parse_range)] = ""
    rof: Annotated[str, Field(t("gurps.rof", "RoF"), check=parse_rate_of_fire)] = "1"
    shots: Annotated[str, Field(t("gurps.shots", "Shots"), check=parse_shots)] = ""
    st: Annotated[str, Field(t("gurps.st", "ST"), check=parse_strength)] = ""
    bulk: Annotated[str, Field(t("gurps.bulk", "Bulk"), check=parse_bulk)] = ""
    rcl: Annotated[str, Field(t("gurps.rcl", "Rcl"), check=parse_recoil)] = "1"
    kind: Annotated[Kind, Field(t("gurps.kind", "Kind"), words=KINDS)] = "firearm"
    loaded: Annotated[int | None, Field(t("gurps.loaded", "Loaded"), 0, 10_000_000, wear=True)] = None
    """The rounds in the weapon. None means full."""
    ready: Annotated[bool, Field(t("gurps.ready", "Ready"), wear=True)] = True
    load: Annotated[Load, Field(t("gurps.load", "Ammunition"), words=LOADS, wear=True)] = "standard"
    """The load that is in the weapon."""
    next_load: Annotated[Load | None, folded_field(t("gurps.next_load", "Reload with"), words=LOADS, wear=True)] = None
    """The load that the next reload puts in. None for the same again."""
    spares: Annotated[
        tuple[Spare, ...],
        Field(t("gurps.spares", "Spare rounds"), longest=20, show=spares_shown, enter=spares_entered, folded=True),
    ] = ()
    """The rounds carried outside the weapon, by load. A load that is left out is not counted."""
    cannon: Annotated[bool, folded_field(t("gurps.cannon", "Calibre 20 mm or more"))] = False
    quantity: Annotated[int | None, folded_field(t("gurps.quantity", "Number carried"), high=1e9)] = None
    """How many are carried, of a thrown weapon. They are not counted when it is left out."""
    own_ammo: Annotated[bool, folded_field(t("gurps.own_ammo", "Shares no ammunition"))] = False
    """It is a weapon of its own, though its name and Shots make it look like a mode of another."""
    st_in_skill: Annotated[bool, folded_field(t("gurps.st_in_skill", "Skill includes ST penalty"))] = False
    ask_damage: Annotated[bool, folded_field(t("gurps.ask_damage", "Ask for damage"))] = False
    """The GM is asked for the damage after a hit, whatever its text says."""
    linked: Annotated[str, Field(t("gurps.linked", "Linked damage"), check=parse_damage, folded=True)] = ""
    """Further damage that comes with every hit."""
    follow_up: Annotated[str, Field(t("gurps.follow_up", "Follow-up"), check=parse_damage, folded=True)] = ""
    """Further damage, if the hit penetrates."""
    tl: Annotated[int, folded_field(t("gurps.tl", "TL"), high=99)] = 8
    quality: Annotated[Quality, folded_field(t("gurps.quality", "Quality"), words=_QUALITIES)] = "good"
    malf: Annotated[int | None, folded_field(t("gurps.malf", "Malf."), 3, 99)] = None
    breechloader: Annotated[bool, folded_field(t("gurps.breechloader", "Breechloader"))] = False
    rated_st: Annotated[int | None, folded_field(t("gurps.rated_st", "Rated ST"), 1, 100_000)] = None
    goats_foot: Annotated[bool, folded_field(t("gurps.goats_foot", "Goat's foot"))] = True
    winch: Annotated[int | None, folded_field(t("gurps.winch", "Seconds to cock by winch"), 1)] = None
    """A slow device, for a crossbow that is too strong to cock in any other way."""
    area: Annotated[int | None, folded_field(t("gurps.area", "Area radius"), 1, 10_000)] = None
    cone: Annotated[bool | float, folded_field(t("gurps.cone", "Cone (true or width)"), high=100_000)] = False
    dissipates: Annotated[bool, folded_field(t("gurps.dissipates", "Dissipates"))] = False
    resist: Annotated[int | None, folded_field(t("gurps.resist", "Resisted by HT at"), -99, 99)] = None
    inflicts: Annotated[Infliction | None, folded_field(t("gurps.inflicts", "If not resisted"), words=_INFLICTIONS)] = (
        None
    )
    """The condition caused by a failed resistance roll. If None, the victim is only marked as afflicted."""
    fuse: Annotated[int | None, folded_field(t("gurps.fuse", "Fuse (s)"), high=100_000)] = None
    flask: Annotated[bool, folded_field(t("gurps.flask", "Breaks on impact"))] = False
    """A grenade that is a flask or vial: it needs no arming, has no fuse and splashes what it strikes."""
    min_range: Annotated[int, folded_field(t("gurps.min_range", "Minimum range"), high=1e9)] = 0
    missile_spell: Annotated[bool, folded_field(t("gurps.missile_spell", "Missile spell"))] = False
    """It can be blocked, and is no tight beam."""
    fp_cost: Annotated[int | None, folded_field(t("gurps.fp_cost", "FP cost"))] = None
    """The FP that one attack costs. If None, a missile spell costs the energy put into it."""
    cost_reduction: Annotated[int, folded_field(t("gurps.cost_reduction", "Cost saved by skill"))] = 0
    indirect: Annotated[bool, folded_field(t("gurps.indirect", "Artillery or bomb"))] = False
    """It can be lobbed or dropped on a place that the attacker cannot see."""
    flaming: Annotated[bool, folded_field(t("gurps.flaming", "Flaming arrows"))] = False
    guidance: Annotated[Guidance | None, folded_field(t("gurps.guidance", "Guidance"), words=_GUIDANCES)] = None
    seeker: Annotated[Sense, folded_field(t("gurps.seeker", "Homing sense"), words=_SENSES)] = "infrared"
    other_seekers: Annotated[tuple[Sense, ...], folded_field(t("gurps.other_seekers", "Further homing senses"))] = ()
    mount: Annotated[Literal["bipod", "tripod"] | None, folded_field(t("gurps.mount", "Mount"), words=_MOUNTS)] = None
    mount_readies: Annotated[int, folded_field(t("gurps.mount_readies", "Readies to mount"), 1)] = 3
    deployed: Annotated[bool, folded_field(t("gurps.deployed", "Bipod open, or on mount"))] = True
    scope: Annotated[int, folded_field(t("gurps.scope", "Scope"), high=99)] = 0
    fixed_scope: Annotated[bool, folded_field(t("gurps.fixed_scope", "Fixed-power scope"))] = False
    night_scope: Annotated[int, folded_field(t("gurps.night_scope", "Scope's Night Vision"), high=9)] = 0
    laser: Annotated[Laser | None, folded_field(t("gurps.laser", "Laser sight"), words=_LASERS)] = None
    laser_range: Annotated[int | None, folded_field(t("gurps.laser_range", "Laser range"), 1, 1e9)] = None
    silencer: Annotated[int, folded_field(t("gurps.silencer", "Silencer"), -20, 20)] = 0
    """The Hearing penalty, with or without its sign."""
    loudness: Annotated[int, folded_field(t("gurps.loudness", "Loudness"), -4, 4)] = 0
    small: Annotated[bool, folded_field(t("gurps.small", "Small (net, or up to 1 lb)"))] = False
    tether_st: Annotated[int | None, folded_field(t("gurps.tether_st", "Rope held with ST"), 1, 100_000)] = None
    """The ST that holds the rope in place of the thrower's, such as a trained horse's or a ship's rail's."""
    binding: Annotated[int | None, folded_field(t("gurps.binding", "Binding ST"), 1, 100_000)] = None
    """The ST with which a hit holds its victim, as a web does."""
    frayed: Annotated[int, folded_field(t("gurps.frayed", "Cord HP lost"), wear=True)] = 0
    """The HP that a net or a lariat has lost to blades."""
    fault: Annotated[Fault | None, folded_field(t("gurps.fault", "Fault"), words=FAULTS, wear=True)] = None
    diagnosed: Annotated[bool, Field(wear=True)] = False
    job: Annotated[str, Field(wear=True)] = ""
    readies: Annotated[int, Field(low=0, wear=True)] = 0
    """The Readies spent so far on `job`, such as reloading."""
    alight: Annotated[int, Field(low=0, wear=True)] = 0
    """The turns left in which a freshly lit arrow can be shot."""
    burst: Annotated[int, Field(low=1)] = 1
    """The shots last fired, which the next drag repeats."""
    armed: Annotated[bool | None, Field(wear=True)] = None
    """A grenade's pin is out, or a bottle is lit. None: it counts as armed just in time for a throw."""
    enhancements: Annotated[str, ENHANCEMENTS] = ""
    """Side Effect, Cyclic and the like, with semicolons between them."""

    def __post_init__(self) -> None:
        with within("damage"):
            try:
                parse_damage(self.damage)
            except Unreadable:
                if not self.ask_damage:
                    raise

    @property
    def item_key(self) -> Hashable:
        """The same for modes that share ammunition, such as `Shotgun (Shot)` and `Shotgun (Slug)`."""
        shots, mode = parse_shots(self.shots), _MODE.fullmatch(plain(self.name))
        return (mode[1], shots) if mode and (shots.magazine or shots.thrown) and not self.own_ammo else None
