"""A Fudge character, and what it has done in its present round."""

from typing import Annotated, Literal

from msgspec.structs import force_setattr

from tacmap.rules.api.action import Action
from tacmap.rules.common.weapons import NO_ID, find_weapon, held_weapon, numbered_together
from tacmap.rules.fudge.model.ladder import TRAITS, Trait, level_of, spell_traits, spelt
from tacmap.rules.fudge.model.melee_weapon import MeleeWeapon
from tacmap.rules.fudge.model.skills import enter_skills, show_skills
from tacmap.rules.fudge.model.tactics import TACTIC_NAMES
from tacmap.rules.fudge.model.weapon import Count, Weapon
from tacmap.scene import GROUND, HexField, Scene, Token
from tacmap.scene.position import LevelName
from tacmap.schema import Field, Record, read, replace
from tacmap.text import Text, t

WOUNDS: dict[str, Text] = {
    "Scratch": t("fudge.wound.scratch", "Scratch"),
    "Hurt": t("fudge.wound.hurt", "Hurt"),
    "Very Hurt": t("fudge.wound.very_hurt", "Very Hurt"),
    "Incapacitated": t("fudge.wound.incapacitated", "Incapacitated"),
    "Near Death": t("fudge.wound.near_death", "Near Death"),
}
SIZES: dict[str, Text] = {
    "by_scale": t("fudge.size.by_scale", "By Scale"),
    "very_small": t("fudge.size.very_small", "Very small"),
    "normal": t("fudge.size.normal", "Normal"),
    "very_large": t("fudge.size.very_large", "Very large"),
}
PAIN: dict[str, Text] = {
    "low": t("fudge.pain.low", "Low"),
    "normal": t("fudge.pain.normal", "Normal"),
    "high": t("fudge.pain.high", "High"),
}
SHIELDS: dict[str, Text] = {
    "small": t("fudge.shield.small", "Small"),
    "medium": t("fudge.shield.medium", "Medium"),
    "large": t("fudge.shield.large", "Large"),
}
CONDITIONS: dict[str, Text] = {
    "evading": t("fudge.evading", "Evading"),
    "ducking": t("fudge.ducking", "Ducking"),
    "exhausted": t("fudge.exhausted", "Exhausted"),
    "hungry": t("fudge.hungry", "Hungry or thirsty"),
    "unsteady": t("fudge.unsteady", "Unstable footing"),
    "riding": t("fudge.riding", "On a moving mount"),
    "immobile": t("fudge.immobile", "Immobile"),
    "dead": t("fudge.dead", "Dead"),
}
Size = Literal["by_scale", "very_small", "normal", "very_large"]
Manoeuvre = Literal["evading", "ducking"]
_Factor = Annotated[int, Field(low=-99, high=99)]


class Aim(Record, frozen=True):
    """A careful aim in progress, at one figure with one weapon."""

    target: int
    weapon: Count
    at: HexField
    """Where the shooter stands."""
    rounds: Count = 1


class Round(Record, frozen=True):
    """What a figure has done since its latest turn began. It lasts until the start of its next."""

    start: HexField | None = None
    """Where it was before it moved."""
    moved_yd: Count = 0
    targets: tuple[int, ...] = ()
    aimed: bool = False
    acted: bool = False
    popped_up: bool = False
    declared: Manoeuvre | None = None
    """The manoeuvre declared this round. Its condition ends with the round, unlike one that the GM has set."""
    met: tuple[int, ...] = ()
    """The figures with which it has traded blows."""
    blow_spent: bool = False
    """Whether it has hit a foe in melee or been beaten by one, and so can wound no other."""
    drawn_in: bool = False
    """Whether an exchange on another's turn has used up its next action."""
    defences: Count = 0
    """The blows that it has defended against, with alternating turns."""
    start_level: LevelName = GROUND
    """The level of `start`."""


def _factor(typed: str) -> None:
    read(level_of(typed), _Factor)


class Sheet(Record, frozen=True):
    ddf: Annotated[str, Field(t("fudge.sheet.ddf", "Defensive factor"), check=_factor)] = "0"
    strength: Annotated[Trait, Field(t("fudge.strength", "Strength"), words=TRAITS)] = "Fair"
    dodge: Annotated[Trait, Field(t("fudge.dodge", "Dodge"), words=TRAITS)] = "Fair"
    agility: Annotated[Trait, Field(t("fudge.sheet.agility", "Agility"), words=TRAITS)] = "Fair"
    wounds: Annotated[
        tuple[str, ...], Field(t("fudge.sheet.wounds", "Wounds"), longest=200, words=WOUNDS, show=", ".join, wear=True)
    ] = ()
    parry: Annotated[Trait | None, Field(t("fudge.parry", "Parry"), words=TRAITS, folded=True)] = None
    walk: Annotated[int, Field(t("fudge.sheet.walk", "Walk a round"), 0, 1000, folded=True, length=True)] = 5
    run: Annotated[int, Field(t("fudge.sheet.run", "Run a round"), 0, 1000, folded=True, length=True)] = 15
    scale: Annotated[int, Field(t("fudge.scale", "Scale"), -30, 30, folded=True)] = 0
    size: Annotated[Size, Field(t("fudge.sheet.size", "Size"), words=SIZES, folded=True)] = "by_scale"
    pain: Annotated[str, Field(t("fudge.sheet.pain", "Pain threshold"), words=PAIN, folded=True)] = "normal"
    ambidextrous: Annotated[bool, Field(t("fudge.sheet.ambidextrous", "Ambidextrous"), folded=True)] = False
    rider: Annotated[bool, Field(t("fudge.sheet.rider", "Trained to shoot mounted"), folded=True)] = False
    supernormal: Annotated[bool, Field(t("fudge.sheet.supernormal", "Can dodge bullets"), folded=True)] = False
    weapons: Annotated[tuple[Weapon, ...], Field(longest=200)] = ()
    melee: Annotated[tuple[MeleeWeapon, ...], Field(longest=200)] = ()
    in_hand: Annotated[int, Field(low=0, wear=True)] = 0
    aim: Annotated[Aim | None, Field(wear=True)] = None
    round: Annotated[Round, Field(wear=True)] = Round()
    perception: Annotated[Trait, Field(t("fudge.sheet.perception", "Perception"), words=TRAITS, folded=True)] = "Fair"
    skills: Annotated[
        dict[str, Trait],
        Field(t("fudge.sheet.skills", "Skills"), longest=200, show=show_skills, enter=enter_skills, folded=True),
    ] = {}
    shield: Annotated[str | None, Field(t("fudge.sheet.shield", "Shield"), words=SHIELDS)] = None
    tactic: Annotated[
        str, Field(t("fudge.sheet.tactic", "Melee tactic"), words=TACTIC_NAMES, folded=True, wear=True)
    ] = "normal"
    night_vision: Annotated[int, Field(t("fudge.sheet.night_vision", "Night vision"), 0, 9, folded=True)] = 0
    dark_vision: Annotated[bool, Field(t("fudge.sheet.dark_vision", "Sees in total darkness"), folded=True)] = False
    foe: Annotated[int | None, Field(low=0, wear=True)] = None
    """The figure that it has chosen to fight in melee."""
    off_balance: Annotated[bool, Field(wear=True)] = False
    """Whether a foe's all-out defence has put it at -1 in its next exchange."""

    def __post_init__(self) -> None:
        weapons, melee = numbered_together(self.weapons, self.melee)
        force_setattr(self, "weapons", weapons)
        force_setattr(self, "melee", melee)
        spell_traits(self, "strength", "dodge", "agility", "parry", "perception")
        if any(level not in TRAITS for level in self.skills.values()):
            force_setattr(self, "skills", {name: spelt(level) for name, level in self.skills.items()})

    @property
    def held(self) -> int:
        """The id of the weapon in hand, ranged or melee, or `NO_ID` if the figure has none."""
        weapon = held_weapon((*self.weapons, *self.melee), self.in_hand)
        return weapon.id if weapon else NO_ID

    @property
    def running(self) -> bool:
        return self.round.moved_yd > self.walk

    @property
    def height(self) -> float:
        """The height relative to a human's. Each step of Scale is half as much mass again."""
        return float(1.5 ** (self.scale / 3))

    def weapon(self, weapon_id: int) -> Weapon | None:
        return find_weapon(self.weapons, weapon_id)

    def melee_weapon(self, weapon_id: int | None) -> MeleeWeapon | None:
        return find_weapon(self.melee, weapon_id)

    def skill(self, *names: str) -> int | None:
        """Returns the best level among the named skills, whatever their letter case, or None if it has none."""
        return max((level_of(level) for name, level in self.skills.items() if name.casefold() in names), default=None)


_BLANK = Sheet()


def sheet_of(token: Token) -> Sheet:
    sheet: Sheet = token.sheets.get("fudge", _BLANK)
    return sheet


def with_fields(token: Token, **fields: object) -> Token:
    """Returns the token with these fields of its Fudge sheet changed."""
    return token.with_sheet("fudge", replace(sheet_of(token), **fields))


def with_round(token: Token, **deeds: object) -> Token:
    """Returns the token with these fields of its `Round` changed."""
    return with_fields(token, round=replace(sheet_of(token).round, **deeds))


def with_weapon(token: Token, weapon: Weapon) -> Token:
    """Replaces the weapon that has the same id."""
    weapons = sheet_of(token).weapons
    return with_fields(token, weapons=tuple(weapon if each.id == weapon.id else each for each in weapons))


def weapon_id_for(scene: Scene, action: Action) -> int:
    """The id of the weapon that an action names, or else of the actor's first."""
    weapons = sheet_of(scene.token(action.actor)).weapons
    return action.weapon if action.weapon is not None else weapons[0].id if weapons else NO_ID
