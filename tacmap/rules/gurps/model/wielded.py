"""A weapon in a figure's hands, with its statistics read."""

import math
import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

from tacmap.rules.engine.dice import Dice
from tacmap.rules.gurps.model.ammunition import LOADS, RULES, fits, loaded_damage
from tacmap.rules.gurps.model.notation.damage import Damage, Unreadable, is_no_damage, parse_damage
from tacmap.rules.gurps.model.notation.statistics import (
    Range,
    RateOfFire,
    Setting,
    Shots,
    Strength,
    parse_accuracy,
    parse_bulk,
    parse_range,
    parse_rate_of_fire,
    parse_recoil,
    parse_shots,
    parse_strength,
)
from tacmap.rules.gurps.model.weapon import Weapon
from tacmap.scene import Token
from tacmap.schema import replace

GUNS = ("firearm", "revolver", "beam")
LOBBED = ("grenade", "molotov")
SNARES = ("bolas", "net", "lariat")
HURLED = ("thrown", "harpoon", *LOBBED, *SNARES)
AUTOMATIC_ROF = 5
BURNING_FUEL = Damage(Dice(3), "burn", 5)
_ARROW_FLAME = Damage(Dice(0, adds=1), "burn")
_LARIAT_YD = 10
_FLASH = re.compile(r"flash|stun|concussion|sonic|\bemp\b|闪光|震|眩", re.IGNORECASE)


@dataclass(frozen=True)
class Wielded:
    """A weapon with its statistics parsed and worked out for its user's ST."""

    weapon: Weapon
    user_st: int
    points: int = 1

    @property
    def id(self) -> int:
        """The weapon's id, or `NO_ID` for a grenade that was picked up or a missile in flight."""
        return self.weapon.id

    @cached_property
    def _listed(self) -> Damage:
        try:
            listed = parse_damage(self.weapon.damage)
        except Unreadable:
            return Damage()
        return Damage(None, listed.type, listed.divisor) if self.weapon.ask_damage else listed

    @cached_property
    def damage(self) -> Damage:
        damage = self._listed
        if self.weapon.kind == "molotov":
            return BURNING_FUEL._replace(dice=damage.dice or BURNING_FUEL.dice)
        damage = self._settled(damage).enhanced(self.weapon.enhancements)
        if self._explodes_unmarked(damage):
            return damage._replace(tags=("ex", *damage.tags))
        return loaded_damage(self.load, damage, self.weapon.cannon)

    def _explodes_unmarked(self, damage: Damage) -> bool:
        """Whether it is a grenade whose damage leaves out `ex`, and gives it no other way to reach anyone."""
        weapon = self.weapon
        reaches = damage.explosive or damage.fragments or damage.radius_yd or weapon.area or weapon.cone
        timed = weapon.kind == "grenade" and weapon.fuse is not None and not weapon.flask
        return timed and damage.dice is not None and not reaches

    @property
    def loads(self) -> tuple[str, ...]:
        """The loads that are made for it, standard first."""
        return tuple(load for load in LOADS if fits(load, self.weapon.kind, self._listed))

    @cached_property
    def load(self) -> str:
        """The load that counts: the one in the weapon, or standard if that is not made for this mode."""
        return self.weapon.load if self.weapon.load in self.loads else "standard"

    def spare(self, load: str) -> int | None:
        """The rounds of a load that are carried outside the weapon, or None if they are not counted."""
        counts = [each.rounds for each in self.weapon.spares if each.load == load]
        return sum(counts) if counts else None

    @property
    def fuse(self) -> int | None:
        """The seconds of its fuse. None if it goes off on impact."""
        return None if self.weapon.flask else self.weapon.fuse

    @property
    def needs_arming(self) -> bool:
        return self.weapon.kind in LOBBED and not (self.weapon.flask and self.weapon.kind == "grenade")

    @property
    def missile_spell(self) -> bool:
        """Whether it is marked as a missile spell, or is an innate attack that is bought with energy."""
        return self.weapon.missile_spell or (self.weapon.kind == "innate" and self.per_point)

    @property
    def fp_cost(self) -> int:
        """The FP that one shot costs."""
        listed = self.weapon.fp_cost
        if listed is None:
            listed = self.points if self.missile_spell else 0
        return max(0, listed - self.weapon.cost_reduction)

    def _settled(self, damage: Damage) -> Damage:
        return damage.settled(self.weapon.rated_st or self.user_st, self.points)

    @cached_property
    def linked(self) -> tuple[Damage, ...]:
        """All the further damage and afflictions that come with every hit."""
        extra = [self._settled(parse_damage(self.weapon.linked)), _ARROW_FLAME if self.flaming else None]
        chain: list[Damage] = []
        for damage in (self.damage.linked, *extra):
            while damage and (damage.dice or damage.resist):
                chain.append(damage)
                damage = damage.linked
        return tuple(chain)

    @cached_property
    def linked_areas(self) -> tuple["Wielded", ...]:
        """Each linked effect that has a radius of its own, as a weapon by itself."""
        bare = Weapon(name=self.weapon.name, kind="innate", inflicts=self.weapon.inflicts)
        areas = (each._replace(linked=None) for each in self.linked if each.radius_yd)
        return tuple(Wielded(replace(bare, damage=str(each)), self.user_st) for each in areas)

    @cached_property
    def follow_up(self) -> Damage | None:
        """What comes with a hit that penetrates, from the weapon's own field or else its damage text."""
        damage = self._settled(parse_damage(self.weapon.follow_up))
        return damage if damage.dice or damage.resist else self.damage.follow_up

    @property
    def per_point(self) -> bool:
        """Whether damage scales with the energy spent."""
        return bool(self._listed.points)

    @property
    def asks_damage(self) -> bool:
        """Whether the GM must be asked for the damage, since there are no dice to roll."""
        harmless = self.resist or self.damage.radius_yd or self.weapon.kind in SNARES or self.weapon.binding
        return self.damage.dice is None and not (harmless or is_no_damage(self.weapon.damage))

    @property
    def resist(self) -> tuple[str, int] | None:
        return self.damage.resist if self.weapon.resist is None else ("ht", self.weapon.resist)

    @property
    def affliction(self) -> Damage | None:
        """Its own affliction. DR does not help against one that is only entered under "Resisted by HT at"."""
        if self.weapon.resist is None:
            return self.damage if self.damage.resist else None
        divisor = self.damage.divisor if self.damage.resist else math.inf
        return self.damage._replace(dice=None, resist=self.resist, divisor=divisor)

    @cached_property
    def range(self) -> Range:
        listed = parse_range(self.weapon.range).for_st(self.weapon.rated_st or self.user_st)
        if self.weapon.kind == "lariat" and math.isinf(listed.most):
            return Range(None, _LARIAT_YD)
        if (times := RULES[self.load].range_times if self.load in RULES else 1) != 1:
            listed = listed._replace(half=listed.half and listed.half * times, most=listed.most * times)
        return listed._replace(least=max(listed.least, self.weapon.min_range))

    @property
    def acc(self) -> int:
        return parse_accuracy(self.weapon.acc).base

    @property
    def scope(self) -> int:
        return max(self.weapon.scope, parse_accuracy(self.weapon.acc).scope)

    @property
    def rof(self) -> RateOfFire:
        return parse_rate_of_fire(self.weapon.rof)

    @property
    def shots(self) -> Shots:
        return parse_shots(self.weapon.shots)

    @property
    def strength(self) -> Strength:
        return parse_strength(self.weapon.st)

    @property
    def bulk(self) -> int:
        return parse_bulk(self.weapon.bulk).normal

    @property
    def jet(self) -> bool:
        return self.rof.jet or parse_accuracy(self.weapon.acc).jet

    @property
    def flaming(self) -> bool:
        return self.weapon.flaming or self.weapon.alight > 0

    @property
    def mount(self) -> str | None:
        return self.weapon.mount or (
            "tripod" if self.strength.has("M") else "bipod" if self.strength.has("B") else None
        )

    @property
    def on_tripod(self) -> bool:
        return self.mount == "tripod" and self.weapon.deployed

    def on_bipod(self, user: Token) -> bool:
        return self.mount == "bipod" and self.weapon.deployed and user.posture == "prone"

    @property
    def two_handed(self) -> bool:
        long_gun = not self.weapon.st and self.bulk <= -4 and self.weapon.kind in GUNS
        return self.strength.has("†‡") or long_gun or bool(self.mount) or self.weapon.kind in ("bow", "crossbow")

    @property
    def homes(self) -> bool:
        """Whether it is a homing or semi-active missile."""
        return self.weapon.guidance in ("homing", "semi_active")

    @cached_property
    def blast(self) -> Damage | None:
        """The part of its damage that explodes."""
        parts = (self.damage, *self.linked, self.follow_up)
        return next((part for part in parts if part and part.dice and (part.explosive or part.fragments)), None)

    @property
    def area_yd(self) -> int | None:
        """The radius that it fills. A Molotov, or a timed grenade that is no explosion, fills at least its hex."""
        timed = self.weapon.kind == "grenade" and self.fuse is not None and not (self.blast or self.weapon.cone)
        return self.weapon.area or self.damage.radius_yd or (1 if timed or self.weapon.kind == "molotov" else None)

    @property
    def spreads(self) -> bool:
        """Whether it fills an area or a cone, and so strikes no one location."""
        return bool(self.weapon.cone or (self.area_yd and self.weapon.kind != "molotov"))

    @property
    def billows(self) -> bool:
        """Whether its area is gas, smoke or spilt fuel, which goes round corners. A flash or a bang does not."""
        damage = self.damage
        if not self.area_yd or self.weapon.cone or damage.explosive:
            return False
        if damage.dice or self.asks_damage:
            return damage.type in ("tox", "fat", "cor") or self.weapon.kind == "molotov"
        return not (self.resist and (_FLASH.search(self.weapon.name) or {"sound", "electricity"} & {*damage.sources}))

    @property
    def breaks_no_glass(self) -> bool:
        """Whether even a pane stops it, as it does a bottle, a net or a stunner's ray."""
        if self.weapon.kind in ("molotov", "net", "lariat") or self.weapon.flask:
            return True
        return not (self.damage.dice or self.asks_damage or self.scatters)

    @property
    def pierces_cover(self) -> bool:
        """Whether its damage may carry it through solid cover."""
        return not (self.breaks_no_glass or self.spreads or self.weapon.kind in LOBBED or self.fuse is not None)

    @property
    def scatters(self) -> bool:
        """Whether a miss scatters, as with areas, cones, explosives, grenades and Molotovs."""
        return bool(self.spreads or self.blast or self.linked_areas or self.weapon.kind in LOBBED)

    @property
    def tight_beam(self) -> bool:
        """Whether it burns as a narrow ray. A spell's missile, a jet and anything thrown or shot from a bow do not."""
        rays = self.weapon.kind in (*GUNS, "innate") and not (self.scatters or self.jet or self.missile_spell)
        return self.damage.tight_beam or (self.damage.type == "burn" and rays)

    @property
    def pierces(self) -> bool:
        """Whether it is piercing, impaling or a tight beam.

        Only these can pick vitals, eyes or chinks, or overpenetrate.
        """
        return self.damage.piercing or self.damage.type == "imp" or self.tight_beam

    @property
    def automatic(self) -> bool:
        return self.rof.most >= AUTOMATIC_ROF

    @property
    def rounds(self) -> int | None:
        """The ammunition left, or None if it is not counted."""
        if self.shots.magazine is None:
            return self.weapon.quantity if self.shots.thrown or self.weapon.kind in HURLED else None
        return self.shots.capacity if self.weapon.loaded is None else self.weapon.loaded

    @property
    def most_shots(self) -> int:
        return self.rof.most if self.rounds is None else min(self.rof.most, self.rounds)

    @property
    def least_shots(self) -> int:
        least = min(math.ceil(each.shots / 4) if each.full_auto_only else 1 for each in self.rof.settings)
        return max(1, min(least, self.most_shots))

    def setting(self, shots: int) -> Setting:
        """The first fire mode that allows this many shots, or else the last."""
        return next((each for each in self.rof.settings if shots <= each.shots), self.rof.settings[-1])

    def rcl(self, shots: int) -> int:
        setting, recoil = self.setting(shots), parse_recoil(self.weapon.rcl)
        return 1 if setting.controlled else (setting.pellets == 1 and recoil.slug) or recoil.shot

    @property
    def malf(self) -> int | None:
        """The lowest attack roll that is a malfunction, or None if it cannot malfunction."""
        weapon = self.weapon
        if weapon.malf is not None or not (weapon.kind in GUNS or self.needs_arming):
            return weapon.malf
        if weapon.kind == "molotov":
            return 12
        quality = {"cheap": -1, "good": 0}.get(weapon.quality, int(weapon.kind in GUNS))
        return {3: 12, 4: 14, 5: 16}.get(max(3, weapon.tl), 17) + quality


wield = lru_cache(maxsize=2048)(Wielded)
