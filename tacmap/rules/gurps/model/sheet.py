"""A GURPS character sheet."""

import math
from typing import Annotated, Any, Literal

from msgspec.structs import force_setattr

from tacmap.rules.common.weapons import NO_ID, find_weapon, numbered_together, with_changes
from tacmap.rules.gurps.model.melee_weapon import MeleeWeapon
from tacmap.rules.gurps.model.notation.dr import (
    DR_KEYS,
    DR_TERMS,
    Dr,
    check_dr,
    dr_entered,
    dr_shown,
    limited_dr_entered,
    limited_dr_shown,
    location_key,
    with_numbers,
)
from tacmap.rules.gurps.model.notation.sources import (
    known_source,
    levels_shown,
    source_named,
)
from tacmap.rules.gurps.model.sheet_parts import BODIES, BodyPart, levels_field, sources_field
from tacmap.rules.gurps.model.state import State
from tacmap.rules.gurps.model.traits import (
    BAD_GRIP,
    FEARLESSNESS,
    HARD_TO_KILL,
    HARD_TO_SUBDUE,
    HARDENED,
    MAGIC_RESISTANCE,
    NICTITATING,
    REGENERATIONS,
    UNKILLABLE,
    Recovery,
    Regeneration,
    Trait,
    skills_entered,
    traits_entered,
)
from tacmap.rules.gurps.model.weapon import Sense, Weapon, folded_field
from tacmap.scene import Token
from tacmap.schema import Field, Record, fixed_word, replace, within
from tacmap.text import t

BodyKind = Literal["living", "unliving", "homogenous", "diffuse"]
MOST_INJURY = 10**9
_OF_ALL_MODES = {
    "loaded",
    "quantity",
    "ready",
    "fault",
    "diagnosed",
    "job",
    "readies",
    "deployed",
    "load",
    "next_load",
    "spares",
}


class Sheet(Record, frozen=True):
    st: Annotated[int, Field(t("gurps.st", "ST"), 0, 100_000)] = 10
    dx: Annotated[int, Field(t("gurps.dx", "DX"), 0, 1000)] = 10
    iq: Annotated[int, Field(t("gurps.iq", "IQ"), 0, 1000)] = 10
    ht: Annotated[int, Field(t("gurps.ht", "HT"), 0, 1000)] = 10
    hp: Annotated[int | None, Field(t("gurps.hp", "HP"), 1, 1_000_000)] = None
    """Maximum HP. This and the other derived scores follow from the attributes when left out."""
    injury: Annotated[int, Field(t("gurps.injury", "HP lost"), 0, MOST_INJURY, wear=True)] = 0
    speed: Annotated[float | None, Field(t("gurps.speed", "Speed"), 0, 1000)] = None
    move: Annotated[int | None, Field(t("gurps.move", "Move"), 0, 10_000)] = None
    dodge: Annotated[int | None, Field(t("gurps.dodge", "Dodge"), 0, 1000)] = None
    """Dodge with encumbrance and Combat Reflexes counted, but not wounds."""
    sm: Annotated[int, Field(t("gurps.sm", "SM"), -20, 30)] = 0
    dr: Annotated[
        Dr, Field(t("gurps.dr", "DR"), 0, check=check_dr, show=dr_shown, enter=dr_entered, terms=DR_TERMS)
    ] = 0
    """DR, all over or by location, as a number or as text such as `12/5*`. `skull_dr` is added in play."""
    dr_against: Annotated[
        dict[str, dict[str, int]],
        Field(
            t("gurps.dr_against", "More DR against"),
            show=limited_dr_shown,
            enter=limited_dr_entered,
            terms=DR_TERMS,
            folded=True,
        ),
    ] = {}
    """By damage type or source, and by location: what is added to `dr`."""
    flexible: Annotated[tuple[str, ...], folded_field(t("gurps.flexible", "Flexible armour on"))] = ()
    body: Annotated[BodyKind, folded_field(t("gurps.body", "Body"), words=BODIES)] = "living"
    locations: Annotated[tuple[BodyPart, ...], Field(longest=200)] = ()
    """The hit locations of a body that is not humanoid. Empty for a humanoid."""
    will: Annotated[int | None, folded_field(t("gurps.will", "Will"))] = None
    per: Annotated[int | None, folded_field(t("gurps.per", "Per"))] = None
    fp: Annotated[int | None, folded_field(t("gurps.fp", "FP"), high=100_000)] = None
    fatigue: Annotated[int, folded_field(t("gurps.fatigue", "FP lost"), high=MOST_INJURY, wear=True)] = 0
    parry: Annotated[int | None, folded_field(t("gurps.parry", "Parry"))] = None
    blade: Annotated[bool, folded_field(t("gurps.blade", "Parries with a blade"))] = False
    block: Annotated[int | None, folded_field(t("gurps.block", "Block"))] = None
    shield: Annotated[int, Field(t("gurps.shield", "Shield DB"), 0, 10)] = 0
    shield_dr: Annotated[int | None, folded_field(t("gurps.shield_dr", "Shield DR"))] = None
    shield_hp: Annotated[int | None, folded_field(t("gurps.shield_hp", "Shield HP"), 1, 1_000_000)] = None
    shield_injury: Annotated[
        int, folded_field(t("gurps.shield_injury", "Shield HP lost"), high=MOST_INJURY, wear=True)
    ] = 0
    night_vision: Annotated[int, folded_field(t("gurps.night_vision", "Night Vision"), high=9)] = 0
    acute_vision: Annotated[int, folded_field(t("gurps.acute_vision", "Acute Vision"), high=100)] = 0
    telescopic: Annotated[int, folded_field(t("gurps.telescopic", "Telescopic Vision"), high=99)] = 0
    armoury: Annotated[int | None, folded_field(t("gurps.armoury", "Armoury"))] = None
    forward_observer: Annotated[int | None, folded_field(t("gurps.forward_observer", "Forward Observer"))] = None
    ecm: Annotated[int, folded_field(t("gurps.ecm", "ECM"), -99, 99)] = 0
    """The penalty to guided and homing attacks on it, with or without its sign."""
    jams: Annotated[tuple[Sense, ...], folded_field(t("gurps.ecm_jams", "ECM jams only"))] = ()
    """The homing senses that its ECM works against. Empty for all."""
    traits: Annotated[tuple[Trait, ...], Field(t("gurps.traits", "Traits"), enter=traits_entered, folded=True)] = ()
    immunities: Annotated[tuple[str, ...], sources_field(t("gurps.immunities", "Immune to"))] = ()
    vulnerabilities: Annotated[dict[str, int], levels_field(t("gurps.vulnerabilities", "Vulnerability"))] = {}
    """By source, what its injury is multiplied by."""
    damage_reduction: Annotated[int | dict[str, int], levels_field(t("gurps.reduction", "Damage Reduction"))] = {}
    """What injury is divided by: from everything, or by source."""
    banes: Annotated[tuple[str, ...], sources_field(t("gurps.banes", "Can be killed by"))] = ()
    """The sources that can kill it in spite of Supernatural Durability."""
    hardened: Annotated[int, folded_field(HARDENED, high=6)] = 0
    ablative: Annotated[int, folded_field(t("gurps.ablative", "Ablative DR"), high=1e9)] = 0
    """How many points of its DR are ablative."""
    semi_ablative: Annotated[int, folded_field(t("gurps.semi_ablative", "Semi-ablative DR"), high=1e9)] = 0
    dr_lost: Annotated[int, folded_field(t("gurps.dr_lost", "DR worn away"), high=1e9, wear=True)] = 0
    skull_dr: Annotated[int, folded_field(t("gurps.skull_dr", "Skull's own DR"))] = 2
    hard_to_kill: Annotated[int, folded_field(HARD_TO_KILL, -99, 99)] = 0
    """Negative for Easy to Kill."""
    hard_to_subdue: Annotated[int, folded_field(HARD_TO_SUBDUE, high=99)] = 0
    unkillable: Annotated[int, folded_field(UNKILLABLE, high=3)] = 0
    regeneration: Annotated[
        Regeneration | None, folded_field(t("gurps.regeneration.short", "Regen."), words=REGENERATIONS)
    ] = None
    striking_st: Annotated[int, folded_field(t("gurps.striking_st", "Striking ST"), -1000, 100_000)] = 0
    lifting_st: Annotated[int, folded_field(t("gurps.lifting_st", "Lifting ST"), -1000, 100_000)] = 0
    extra_attacks: Annotated[int, folded_field(t("gurps.extra_attacks", "Extra Attacks"), high=20)] = 0
    encumbrance: Annotated[int, folded_field(t("gurps.encumbrance", "Encumb. level"), high=4)] = 0
    fearlessness: Annotated[int, folded_field(FEARLESSNESS, -99, 99)] = 0
    """Negative for Fearfulness."""
    weapons: Annotated[tuple[Weapon, ...], Field(longest=500)] = ()
    melee: Annotated[tuple[MeleeWeapon, ...], Field(longest=200)] = ()
    skills: Annotated[
        dict[str, int],
        Field(t("gurps.skills", "Skills"), -100, 1000, 2000, show=levels_shown, enter=skills_entered, folded=True),
    ] = {}
    state: Annotated[State, Field(wear=True)] = State()
    recovery: Annotated[Recovery, Field(wear=True)] = Recovery()
    bad_grip: Annotated[int, folded_field(BAD_GRIP, high=3)] = 0
    nictitating: Annotated[int, folded_field(NICTITATING)] = 0
    magic_resistance: Annotated[int, folded_field(MAGIC_RESISTANCE)] = 0
    enhanced_move: Annotated[float, folded_field(t("gurps.enhanced_move", "Enhanced Move"), high=20)] = 0
    enhanced_flight: Annotated[float, folded_field(t("gurps.enhanced_flight", "Enhanced Move (Air)"), high=20)] = 0

    def __post_init__(self) -> None:
        weapons, melee = numbered_together(self.weapons, self.melee)
        force_setattr(self, "weapons", weapons)
        force_setattr(self, "melee", melee)
        if isinstance(self.dr, dict) and not self.locations:
            with within("dr"):
                for key in self.dr.keys() - DR_KEYS:
                    if location_key(key) not in DR_KEYS:
                        fixed_word(key, DR_KEYS)
        force_setattr(self, "dr", with_numbers(self.dr))
        if self.dr_against:
            force_setattr(self, "dr_against", {source_named(key) or key: dr for key, dr in self.dr_against.items()})
        for name in ("immunities", "banes"):
            if sources := getattr(self, name):
                force_setattr(self, name, tuple(map(known_source, sources)))
        for name in ("vulnerabilities", "damage_reduction"):
            if (levels := getattr(self, name)) and isinstance(levels, dict):
                force_setattr(self, name, {known_source(source): level for source, level in levels.items()})

    @property
    def full_hp(self) -> int:
        return self.hp or max(1, self.st)

    @property
    def hp_left(self) -> int:
        return self.full_hp - self.injury

    @property
    def full_fp(self) -> int:
        return self.ht if self.fp is None else self.fp

    @property
    def reeling(self) -> bool:
        """Whether less than a third of its HP is left, or less than none with Supernatural Durability."""
        return self.hp_left < 0 if self.durable else 3 * self.hp_left < self.full_hp

    @property
    def durable(self) -> bool:
        return "supernatural_durability" in self.traits

    @property
    def flies(self) -> bool:
        return "flight" in self.traits

    @property
    def air_move(self) -> int:
        """Move in flight: twice Basic Speed, after wounds and fatigue."""
        return self.slowed(math.floor(2 * self.basic_speed))

    @property
    def tired(self) -> bool:
        """Whether less than a third of its FP is left."""
        return 3 * (self.full_fp - self.fatigue) < self.full_fp

    @property
    def basic_speed(self) -> float:
        return (self.dx + self.ht) / 4 if self.speed is None else self.speed

    @property
    def reflexes(self) -> int:
        """The defence bonus for Combat Reflexes: 1 or 0."""
        return int("combat_reflexes" in self.traits)

    @property
    def basic_dodge(self) -> int:
        return math.floor(self.basic_speed) + 3 + self.reflexes if self.dodge is None else self.dodge

    @property
    def move_now(self) -> int:
        return self.slowed(math.floor(self.basic_speed) if self.move is None else self.move)

    @property
    def step_yd(self) -> int:
        return max(1, math.ceil(self.move_now / 10))

    @property
    def st_now(self) -> int:
        return math.ceil(self.st / 2) if self.tired else self.st

    @property
    def striking(self) -> int:
        """ST for thrust and swing damage."""
        return max(0, self.st_now + self.striking_st)

    def damage_st(self, weapon_st: int | None) -> int:
        """ST for damage with a weapon, which is at most three times the weapon's own."""
        return min(self.striking, 3 * weapon_st) if weapon_st else self.striking

    @property
    def perception(self) -> int:
        return self.iq if self.per is None else self.per

    @property
    def willpower(self) -> int:
        return self.iq if self.will is None else self.will

    @property
    def shield_figures(self) -> tuple[int, int]:
        """The shield's DR and HP, by default those of a wooden shield of this DB."""
        dr, hp = {1: (6, 30), 2: (7, 40)}.get(self.shield, (9, 60))
        return dr if self.shield_dr is None else self.shield_dr, self.shield_hp or hp

    @property
    def shield_db(self) -> int:
        """The shield's Defense Bonus, or 0 if it is destroyed, unready or put away."""
        up = not (self.state.shield_down or self.shield_slung)
        return self.shield if up and self.shield_injury < self.shield_figures[1] else 0

    @property
    def shield_slung(self) -> bool:
        return self.state.grasp is not None and self.state.grasp.slung

    @property
    def coming_shock(self) -> int:
        """The shock penalty, as a positive number, that recent injury will cause on the next turn."""
        if "high_pain_threshold" in self.traits or self.durable:
            return 0
        shock = min(8 if self.state.doubled else 4, self.state.hurt // max(1, self.full_hp // 10))
        return min(8, 2 * shock) if "low_pain_threshold" in self.traits else shock

    @property
    def shock(self) -> int:
        """The shock penalty now, as a positive number. Out of turn, it is what the next turn's would be."""
        return self.state.shock if self.state.up else self.coming_shock

    @property
    def scale(self) -> float:
        """Size relative to a figure two yards tall, from SM."""
        tens, step = divmod(self.sm, 6)
        return (1, 1.5, 2.5, 3.5, 5, 7.5)[step] * 10.0**tens

    def slowed(self, score: int) -> int:
        """Move or Dodge after wounds and fatigue."""
        return math.ceil(score / (1 << (self.reeling + self.tired)))


_BLANK = Sheet()


def sheet_of(token: Token) -> Sheet:
    sheet: Sheet = token.sheets.get("gurps") or _BLANK
    return sheet


def state_of(token: Token) -> State:
    return sheet_of(token).state


def with_fields(token: Token, **fields: Any) -> Token:
    """A copy of the token with these fields of its GURPS sheet changed."""
    return token.with_sheet("gurps", replace(sheet_of(token), **fields))


def with_state(token: Token, **fields: Any) -> Token:
    state = replace(state_of(token), **fields)
    return token if state == state_of(token) else with_fields(token, state=state)


def with_recovery(token: Token, **fields: Any) -> Token:
    recovery = replace(sheet_of(token).recovery, **fields)
    return token if recovery == sheet_of(token).recovery else with_fields(token, recovery=recovery)


def with_weapon(token: Token, weapon_id: int | None, **fields: Any) -> Token:
    """Changes fields of one mode, and the ammunition and faults of the item's other modes with it.

    A weapon that is not on the sheet has nothing to change.
    """
    weapons = sheet_of(token).weapons
    if (mode := find_weapon(weapons, weapon_id)) is None:
        return token
    shared = {key: fields[key] for key in fields.keys() & _OF_ALL_MODES}
    weapons = tuple(replace(each, **shared) if each.item == mode.item else each for each in weapons)
    if replace(mode, **fields).item_key != mode.item_key:  # A new name or Shots makes it a mode of another item.
        fields["item"] = NO_ID
    return with_fields(token, weapons=with_changes(weapons, mode.id, fields))
