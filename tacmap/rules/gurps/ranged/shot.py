"""One attack roll, lined up: its target number, and what each total would mean."""

import dataclasses
import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from tacmap.rules.api.plan import Refusal
from tacmap.rules.common.light_actions import LAMP_SIZE, has_lamp
from tacmap.rules.engine.modifiers import Modifier, total, with_gm_modifiers
from tacmap.rules.engine.resolution import Refused
from tacmap.rules.gurps.combat.hit_location import Placement, no_such_location
from tacmap.rules.gurps.harm.formula import Blow
from tacmap.rules.gurps.model.body import BOTTLE, WEAPON, HitLocation, location_named, locations_of, torso_of
from tacmap.rules.gurps.model.in_hand import carries_bottles
from tacmap.rules.gurps.model.notation.dr import location_key
from tacmap.rules.gurps.model.options import RANDOM
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.rules.gurps.model.state import HELPLESS, Aim
from tacmap.rules.gurps.model.wielded import LOBBED, SNARES
from tacmap.rules.gurps.ranged.line_of_fire import LineOfFire
from tacmap.rules.gurps.ranged.malfunction_table import share_of
from tacmap.rules.gurps.ranged.modifiers import (
    BLIND,
    SIZE,
    aim_lines,
    close_combat_line,
    laser_shows,
    location_lines,
    names_a_light,
    range_line,
    sees_dot,
    sense_lines,
    shooter_lines,
)
from tacmap.rules.gurps.rolls import LEAST_SKILL, ROLLS, SuccessRoll, chance_of
from tacmap.rules.gurps.tables import range_modifier, rapid_fire_bonus
from tacmap.schema import replace
from tacmap.text import Text, t

MOST_HITS = 500
_MELEE_NET_YD = 2
_LAMP_SM = -4
_TRACED = ("range_yd", "line", "between", "beyond", "view", "out_of_sight", "blind", "stop")
_NEAR_TORSO = ("eye", "skull", "face", "groin", "neck", "vitals")


class Result(NamedTuple):
    """What an attack roll scores, before any defence."""

    hits: int
    critical: bool = False
    near_miss: bool = False
    """Whether it missed a small location by 1, and so hits the torso."""


@dataclass(frozen=True)
class Shot(LineOfFire):
    """One attack roll at one target, with its placement and modifiers worked out on demand."""

    shots: int = 1
    extra_rcl: int = 0
    jammed: bool = False
    """Whether this is the single shot fired before a stoppage, which cannot malfunction again."""
    most_hits: int = MOST_HITS

    def aimed_at(self, location: str) -> "Shot":
        action = replace(
            self.attack.action, options=replace(self.attack.options, location=location, through_cover=False)
        )
        return dataclasses.replace(self, attack=dataclasses.replace(self.attack, action=action))

    def at_the_torso(self) -> "Shot":
        """A copy aimed at the torso, or at random if that is covered, for attacks made with nobody to ask."""
        shot = self.aimed_at("torso")
        return shot if shot.closed(shot.placement) is None else self.aimed_at(RANDOM)

    @property
    def kind(self) -> str:
        """The kind of weapon whose rules apply. A small net that is kept hold of is a lariat."""
        return "lariat" if self.attack.options.keep_hold and self.can_keep_hold else self.wielded.weapon.kind

    @property
    def can_keep_hold(self) -> bool:
        """Whether the weapon is a small net at close enough range to be swung like a lariat."""
        return self.wielded.weapon.kind == "net" and self.wielded.weapon.small and self.range_yd <= _MELEE_NET_YD

    @property
    def can_strike_shield(self) -> bool:
        """Whether it damages a shield that turns it aside, and may go on through."""
        return bool(self.wielded.damage.dice) and not self.wielded.scatters and self.kind not in (*SNARES, "harpoon")

    @property
    def stopped(self) -> bool:
        """Whether cover keeps even a hit from the target, whatever its damage."""
        if self.lobbed or not self.wielded.pierces_cover:
            return self.stop is not None
        if not self.wielded.scatters:
            return False
        dice = self.blow.damage.dice
        may_pierce = self.view and (dice is None or dice.most > self.blow.against_cover(self.view.least_dr))
        return not may_pierce and self.stop is not None

    @cached_property
    def bunched(self) -> bool:
        """Whether pellets have had no room to spread."""
        if self.wielded.setting(self.shots).pellets == 1:
            return False
        told = None if self.attack.stray else self.attack.options.close
        return 10 * self.range_yd < (self.wielded.range.half or 0) if told is None else told

    @cached_property
    def projectiles(self) -> int:
        return self.shots * (1 if self.bunched else self.wielded.setting(self.shots).pellets)

    @cached_property
    def rcl(self) -> int:
        return self.wielded.rcl(self.shots) + self.extra_rcl

    @cached_property
    def sitting_duck(self) -> bool:
        """Whether the target is still enough and near enough for a whole burst to hit."""
        still = self.target.token.has(*HELPLESS, "pinned") if self.target.token else self.target.cover is not None
        meant = not self.attack.stray and self.attack.style != "suppression"
        return still and meant and self.projectiles > 1 and self.target.sm + range_modifier(self.range_yd) >= 0

    @property
    def past_half(self) -> bool:
        """Whether the target is at 1/2D range or beyond. Never for a guided or homing weapon."""
        half = self.wielded.range.half
        return half is not None and self.range_yd >= half and not self.wielded.weapon.guidance

    @cached_property
    def blow(self) -> Blow:
        damage = self.wielded.damage
        times = max(1, self.wielded.setting(self.shots).pellets // 2) if self.bunched else 1
        if damage.dice and times > 1:
            dice = replace(damage.dice, count=min(1000, damage.dice.count * times), adds=damage.dice.adds * times)
            damage = damage._replace(dice=dice)
        halved = self.past_half and self.wielded.weapon.kind != "molotov"
        return Blow(damage, halved, 1, times, self.wielded.tight_beam, damage.explosive, self.chinks)

    @property
    def chinks(self) -> bool:
        return self.attack.options.chinks and self.wielded.pierces and self.placement.location is not None

    @cached_property
    def carried(self) -> tuple[HitLocation, ...]:
        """What the target holds that can be aimed at."""
        target = self.target.token
        snared = target and self.wielded.weapon.kind == "bolas" and sheet_of(target).weapons
        return ((WEAPON,) if snared else ()) + (
            (BOTTLE,) if target and not self.wielded.scatters and carries_bottles(target) else ()
        )

    @property
    def has_locations(self) -> bool:
        return self.target.token is not None and not self.wielded.spreads and self.kind not in ("net", *LOBBED)

    @cached_property
    def placement(self) -> Placement:
        """Where on the target the shot is aimed. Raises Refused for a location that the target does not have."""
        attack, target = self.attack, self.target.token
        typed, through = attack.options.location, attack.options.through_cover
        if target is None or attack.stray or attack.style == "suppression":
            return Placement(None)
        sheet = sheet_of(target)
        if strangers := attack.action.exposure.keys() - {each.key for each in (*locations_of(sheet), *self.carried)}:
            raise Refused(no_such_location(target, min(strangers)), "exposure")
        if self.kind in ("net", *LOBBED) and not self.wielded.spreads and self.view:
            torso = torso_of(sheet)
            anywhere = self.view.of(torso).level == "covered" or (self.view.in_cover and location_key(typed) == RANDOM)
            return Placement(None if anywhere else torso, through)
        if location_key(typed) == RANDOM or not self.has_locations:
            return Placement(None, through)
        if location := location_named(sheet, typed, self.carried):
            return Placement(location, through)
        raise Refused(no_such_location(target, typed), "location")

    @cached_property
    def aim(self) -> Aim | None:
        """The shooter's Aim, if it applies to this target."""
        aim, target = self.attack.aim, self.target
        if aim is None or self.attack.stray or self.attack.style != "aimed":
            return None if self.attack.stray else aim
        aimed_at = self.attack.scene.find(aim.target)
        same_place = (aimed_at.position if aimed_at else aim.position) == target.position
        same = aim.target == target.token.id if target.token and aimed_at else same_place
        return aim if same and not self.blind else None

    @property
    def at_a_lamp(self) -> bool:
        """Whether it is aimed at a hex with a light in it, to put that out."""
        target, wielded = self.target, self.wielded
        single = self.attack.style == "aimed" and not (wielded.scatters or wielded.breaks_no_glass)
        return single and not (target.token or target.cover) and has_lamp(self.attack.scene, target.position)

    @property
    def laser(self) -> bool:
        """Whether a laser sight's dot is on the target, whoever can see it."""
        return laser_shows(self.attack, self.range_yd) and not self.out_of_sight

    @cached_property
    def _common(self) -> tuple[Modifier, ...]:
        by_range = not (self.wielded.weapon.guidance or self.wielded.jet)
        return tuple(
            line
            for line in self._common_lines()
            if line.value or line.base or names_a_light(line) or (by_range and line.key == "range")
        )

    def _common_lines(self) -> Iterator[Modifier]:
        attack, target, wielded = self.attack, self.target, self.wielded
        yield from shooter_lines(attack)
        yield range_line(attack, target.token, self.range_yd)
        yield Modifier("size", target.sm, SIZE)
        if target.token is None and target.cover is None and wielded.scatters and not wielded.weapon.cone:
            yield Modifier("area", 4, t("gurps.mod.area", "Attacking an area"))
        if self.at_a_lamp:
            yield Modifier("lamp", _LAMP_SM, LAMP_SIZE)
        yield from aim_lines(attack, self.aim, self.shots)
        reason = t("gurps.mod.rapid_fire", "Rapid fire ({count})", count=self.projectiles)
        yield Modifier("rapid_fire", rapid_fire_bonus(self.projectiles), reason)
        yield Modifier("laser", int(self.laser and sees_dot(self.shooter, wielded)), t("gurps.laser", "Laser sight"))
        yield from sense_lines(attack, target, self.blind)
        for each in self.between if not self.out_of_sight else ():
            reason = t("gurps.mod.between", "{who} in the way", who=each.ref)
            yield Modifier(f"between.{each.id}", -4, reason, secret=each.hidden or each.has("unseen"))
        if self.grappling:
            yield close_combat_line(self.grappling)
        yield from attack.extra

    def lines_for(self, placement: Placement) -> tuple[Modifier, ...]:
        """The skill and all the modifiers for aiming at this placement."""
        attack, target, lines = self.attack, self.target.token, self._common
        if target and self.view:
            chinks = attack.options.chinks and self.wielded.pierces
            lines += tuple(
                each
                for each in location_lines(target, self.view, placement.location, placement.through, chinks)
                if each.value
            )
        pinned_to = replace(self.shooter, modifiers=()) if self.wielded.homes else self.shooter
        lines = with_gm_modifiers(lines, attack.action, pinned_to)
        if self.cap is not None and (over := total(lines) - self.cap) > 0:
            reason = (
                t("gurps.mod.stray_cap", "Limit for a stray ({most})", most=self.cap)
                if attack.stray
                else t("gurps.mod.suppression_cap", "Limit for suppression ({most})", most=self.cap)
            )
            lines += (Modifier("cap", -over, reason, on="cap" not in attack.action.off),)
        return lines

    @property
    def cap(self) -> int | None:
        """The limit on effective skill for a stray or for suppression fire, or else None."""
        if self.attack.stray:
            return 9
        if self.attack.style != "suppression":
            return None
        mounted = self.wielded.on_tripod or bool(self.shooter.vehicle and self.wielded.mount)
        return (8 if mounted else 6) + rapid_fire_bonus(self.projectiles)

    @cached_property
    def lines(self) -> tuple[Modifier, ...]:
        return self.lines_for(self.placement)

    @cached_property
    def need(self) -> int:
        """Effective skill: the number to roll at or under."""
        return total(self.lines)

    @cached_property
    def malf(self) -> int:
        """The lowest attack roll that is a malfunction: 19 if none is."""
        return 19 if self.jammed else self.attack.malf or 19

    def chance(self, need: int) -> float:
        """The chance that the attack roll succeeds against `need` without a malfunction."""
        return chance_of(need, self.malf)

    def hit_chance(self, need: int) -> float:
        """That chance, and that of a hit by the one shot of a stoppage or by a grenade that goes off late."""
        late = (chance_of(need) - self.chance(need)) * share_of(self.wielded, "late")
        jams = self.stoppage_chance
        return self.chance(need) + late + (jams * chance_of(need - self.burst_bonus) if jams else 0)

    @cached_property
    def stoppage_chance(self) -> float:
        """The chance that the weapon fires one shot and jams."""
        return sum(chance for roll, chance in ROLLS if roll >= self.malf) * share_of(self.wielded, "one_shot")

    @cached_property
    def single(self) -> "Shot":
        """The one shot that is fired before a stoppage. It shares the line of fire that this one has traced."""
        single = dataclasses.replace(self, shots=1, jammed=True)
        vars(single).update({name: getattr(self, name) for name in _TRACED})
        return single

    @cached_property
    def burst_bonus(self) -> int:
        """How much better effective skill is than for a single shot."""
        anywhere = Placement(None)
        return total(self.lines_for(anywhere)) - total(self.single.lines_for(anywhere)) if self.shots > 1 else 0

    def result(self, check: SuccessRoll, placement: Placement) -> Result:
        """The hits that an attack roll scores, given that the weapon did not malfunction."""
        if not check.success:
            small = (
                placement.location is not None
                and placement.location.kind in _NEAR_TORSO
                and not placement.location.carried
            )
            near = small and check.total == check.need + 1 and check.total < 17
            return Result(int(near), near_miss=near)
        count = min(self.projectiles, 1 + check.margin // self.rcl)
        if self.sitting_duck:
            count = self.projectiles if check.margin >= self.rcl else math.ceil(self.projectiles / 2)
        return Result(min(count, self.most_hits, MOST_HITS), check.critical and not self.attack.stray)

    def closed(self, placement: Placement) -> Text | None:
        """Why the attack cannot be aimed this way."""
        location, view = placement.location, self.view
        if view and view.buried and self.blind:
            return t("gurps.buried", "The ground hides {whom}.", whom=self.target.name)
        if self.blind and not placement.through and not (view is None and self.attack.options.through_cover):
            return t(
                "gurps.concealed",
                "Nothing of {whom} can be seen. Shoot through the cover, or move.",
                whom=self.target.name,
            )
        if view is None or location is None:
            return None
        shelter = view.of(location)
        if location.kind != "torso" and any(line.reason is BLIND for line in self._common):
            return t("gurps.blind_location", "No location can be picked on a target that cannot be seen.")
        solid = shelter.by_posture or shelter.behind == math.inf
        if shelter.level == "covered" and (solid or not placement.through) and not self.wielded.weapon.indirect:
            return t("gurps.covered", "{place} is behind cover.", place=location.label)
        if location.kind in ("eye", "face") and self.from_behind:
            return t("gurps.faces_away", "{place} cannot be hit from behind.", place=location.label)
        if location.kind in ("eye", "vitals") and not self.wielded.pierces:
            return t(
                "gurps.needs_point",
                "Only impaling, piercing and tight-beam attacks can pick: {place}.",
                place=location.label,
            )
        return None

    def refusals(self) -> tuple[Refusal, ...]:
        reasons = [self.closed(self.placement)]
        if self.need < LEAST_SKILL:
            reasons.append(t("gurps.hopeless", "Effective skill is {need}; a roll needs at least 3.", need=self.need))
        return (*self.reach_refusals(), *(Refusal(reason) for reason in reasons if reason))
