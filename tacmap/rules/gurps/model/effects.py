"""What lasts on the map between turns."""

from typing import Annotated, ClassVar, Literal

from tacmap.rules.common.weapons import NO_ID
from tacmap.rules.gurps.model.notation.damage import parse_damage
from tacmap.rules.gurps.model.options import AttackOptions
from tacmap.rules.gurps.model.state import Aim, Count
from tacmap.rules.gurps.model.weapon import Weapon
from tacmap.scene import GROUND, Effect, GmModifier, HexField, Position, Scene
from tacmap.scene.light import FixedLight, fire_at
from tacmap.scene.position import LevelName
from tacmap.schema import Field, replace

NET_HP, SMALL_NET_HP = 22, 14


class WaitingFire(Effect, frozen=True, kw_only=True):
    """Suppression or opportunity fire, which waits for a target until its owner's next turn."""

    weapon: Count = 0
    options: AttackOptions = AttackOptions()
    aim: Aim | None = None
    off: tuple[str, ...] = ()
    modifiers: tuple[GmModifier, ...] = ()
    level: LevelName = GROUND
    """The level of the hexes that it covers."""

    def without_weapon(self, token_id: int, weapon: int) -> Effect | None:
        return None if (self.owner, self.weapon) == (token_id, weapon) else self


class SuppressionZone(WaitingFire, frozen=True):
    """One zone of suppression fire. `left` is the hits that it can still score, and `attacked` whom it has attacked."""

    kind: ClassVar[str] = "suppression"
    origin: HexField
    centre: HexField
    shots: Count
    left: Count
    attacked: tuple[int, ...] = ()
    altitude: Annotated[float, Field(low=0)] = 0.0
    """How far above its level the zone is, when it is laid on a flyer."""


class Watch(WaitingFire, frozen=True):
    """The hexes that a figure is watching for opportunity fire."""

    kind: ClassVar[str] = "watch"
    hexes: tuple[HexField, ...]


class Grenade(Effect, frozen=True):
    """A live grenade, in a hand or on the ground, with `seconds` left on its fuse."""

    kind: ClassVar[str] = "grenade"
    outlives_owner: ClassVar[bool] = True
    weapon: Weapon
    seconds: Count
    at: HexField
    holder: int | None = None
    weapon_id: int = NO_ID
    """Which of its holder's or thrower's own weapons it is, if any."""
    smothered_by: int | None = None
    level: LevelName = GROUND

    @property
    def position(self) -> Position:
        return Position(self.at, self.level)

    def moved_to(self, position: Position) -> "Grenade":
        return replace(self, at=position.hex, level=position.level)

    def without_weapon(self, token_id: int, weapon: int) -> Effect:
        return replace(self, weapon_id=NO_ID) if (self.holder, self.weapon_id) == (token_id, weapon) else self


class Flames(Effect, frozen=True):
    """A patch of burning ground."""

    kind: ClassVar[str] = "flames"
    outlives_owner: ClassVar[bool] = True
    at: HexField
    seconds: Count
    radius_yd: Annotated[int, Field(low=1, high=10_000)] = 1
    cover: int | None = None
    """The id of the cover that feeds the flames."""
    level: LevelName = GROUND

    @property
    def position(self) -> Position:
        return Position(self.at, self.level)

    def lights(self, scene: Scene) -> tuple[FixedLight, ...]:
        return (fire_at(scene.grid.centre(self.at), self.level, self.radius_yd - 1),)


class Clinging(Effect, frozen=True):
    """Burning fuel or the like on its owner, who suffers it each second."""

    kind: ClassVar[str] = "clinging"
    damage: Annotated[str, Field(check=parse_damage)]
    seconds: Count
    on_shield: bool = False


class Snare(Effect, frozen=True):
    """A net, bolas, lariat, harpoon or Binding on its owner."""

    kind: ClassVar[str] = "snare"
    what: Literal["net", "bolas", "lariat", "harpoon", "binding"]
    part: str = "torso"
    """The kind of location that it holds."""
    off_hand: bool = False
    """Whether that is the arm or hand without the weapon, which leaves a one-handed one free to use."""
    holder: int | None = None
    """Who has the other end of the rope."""
    length_yd: Count = 0
    tether_st: int | None = None
    small: bool = False
    """Whether it is a small net. One that was swung in melee holds like a lariat, and is escaped like a bolas."""
    successes: Count = 0
    failures: Count = 0
    stuck: bool = False
    hp: Count = 2
    """What it takes to cut it. For a Binding this is its ST."""
    wound: Count = 0
    """The injury that a harpoon did on its way in."""
    kept: bool = True
    """Whether a lariat's holder has kept it taut in this turn."""
    thrower: int | None = None
    weapon_id: int = NO_ID
    """Which of its holder's or thrower's own weapons it is, if any."""
    dr: Count = 0
    """A Binding's DR."""
    sticky_s: Count = 0
    """For how many more seconds a Binding catches whoever touches its victim."""

    def without_weapon(self, token_id: int, weapon: int) -> Effect:
        return replace(self, weapon_id=NO_ID) if (self.thrower, self.weapon_id) == (token_id, weapon) else self


class Missile(Effect, frozen=True):
    """A guided, homing or semi-active missile in flight."""

    kind: ClassVar[str] = "missile"
    outlives_owner: ClassVar[bool] = True
    weapon: Weapon
    target: int | None = None
    at: tuple[float, float] = (0.0, 0.0)
    options: AttackOptions = AttackOptions()
    aim: Aim | None = None
    off: tuple[str, ...] = ()
    modifiers: tuple[GmModifier, ...] = ()
    flown_yd: Annotated[float, Field(low=0)] = 0.0
    steered: bool = True
    place: HexField | None = None
    """Where it is going, if not to a figure."""
    cover: int | None = None
    range_yd: Count | None = None
    """The range at launch, if the GM entered one."""
    extra_yd: int = 0
    """How much farther it has to go than the map shows, because of height or the GM's range."""
    level: LevelName = GROUND
    """The level of `place`."""
    height: float | None = None
    """Its height in yards. None is that of its goal."""


EFFECT_TYPES: tuple[type[Effect], ...] = (SuppressionZone, Watch, Grenade, Flames, Clinging, Snare, Missile)
