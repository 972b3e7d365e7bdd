"""The line from a shooter to a target: its range, who is on it, what can be seen and what stops it."""

from dataclasses import dataclass
from functools import cached_property

from tacmap.geometry.hexes import Point3D, distance
from tacmap.rules.api.plan import Refusal
from tacmap.rules.common.perception import Perception
from tacmap.rules.common.space import comes_down
from tacmap.rules.common.trace import over_high_wall
from tacmap.rules.gurps.combat.sight import Bystander, TargetView, bystanders, in_the_way, sides_from_facing, view_of
from tacmap.rules.gurps.combat.target import Target, in_close_combat, in_sight, nothing_solid_before
from tacmap.rules.gurps.model.places import beneath
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.rules.gurps.model.wielded import LOBBED, Wielded
from tacmap.rules.gurps.ranged.flight import Stop, lobbed_stop, stop_on_cover, straight_stop
from tacmap.rules.gurps.ranged.modifiers import (
    range_for,
)
from tacmap.rules.gurps.ranged.setup import Attack
from tacmap.scene import Position, Token
from tacmap.schema import replace
from tacmap.text import t


@dataclass(frozen=True)
class LineOfFire:
    """The geometry of one attack at one target, worked out on demand."""

    attack: Attack
    target: Target

    @property
    def wielded(self) -> Wielded:
        return self.attack.wielded

    @property
    def shooter(self) -> Token:
        return self.attack.shooter

    @cached_property
    def range_yd(self) -> int:
        attack = self.attack
        if attack.action.range_yd is not None:
            return attack.action.range_yd
        rise_yd = self.target.floor - attack.scene.height_of(self.shooter)
        return range_for(self.wielded, self.target.ground_yd(self.shooter), rise_yd)

    @cached_property
    def line(self) -> list[Bystander]:
        """Every other figure on the line of fire, before or beyond the target, nearest first."""
        return bystanders(self.attack.scene, self.shooter, self.target.at, self.target.floor, self.target.token)

    @property
    def lobbed(self) -> bool:
        """Whether it arcs over figures in the way: indirect fire, or a grenade or Molotov thrown at a place."""
        return self.wielded.weapon.indirect or (self.wielded.weapon.kind in LOBBED and self.target.token is None)

    @cached_property
    def between(self) -> list[Token]:
        """The figures in the way, each of which gives -4 to hit."""
        if self.lobbed or self.wielded.homes:
            return []
        figures = in_the_way(self.attack.scene, self.line, self.shooter, self.target.at, self.target.token)
        return [each for each in figures if each not in self.grappling]

    @cached_property
    def grappling(self) -> list[Token]:
        """The target's opponents in close combat with it, other than the shooter."""
        target = self.target.token
        return in_close_combat(self.attack.scene, target, self.shooter) if target else []

    @cached_property
    def beyond(self) -> list[Bystander]:
        """The bystanders at or past the target's distance, up to Max range."""
        yards = distance(self.shooter.hex, self.target.at)
        return [each for each in self.line if yards <= each.yards <= self.wielded.range.most]

    @cached_property
    def view(self) -> TargetView | None:
        """The target figure's cover by location, or None if the target is not a figure."""
        if (target := self.target.token) is None:
            return None
        shooter = replace(self.shooter, posture="standing") if self.attack.maneuver == "pop_up" else self.shooter
        view = view_of(self.attack.scene, shooter, target, self.between, self.attack.action.exposure)
        if self.wielded.weapon.indirect and not target.vehicle and not self.stop:
            return view.unprotected()
        return view.without_screens() if self.by_radar and not self.attack.action.exposure else view

    @property
    def source(self) -> Point3D:
        """The point that the projectile leaves from, with any lean round the shooter's own cover."""
        if self.view:
            return self.view.seen.source
        return Perception(self.attack.scene).look(self.shooter, self.target.position).source

    @property
    def goal(self) -> Position:
        """Where a thing comes to rest that gets to the target."""
        scene, target = self.attack.scene, self.target
        return beneath(scene, target.token) if target.token else comes_down(scene, target.position).position

    @cached_property
    def stop(self) -> Stop | None:
        """Where cover that shields the whole target is struck, or None if some way to the target is clear."""
        scene, wielded, target = self.attack.scene, self.wielded, self.target
        if wielded.weapon.cone or not (scene.cover or scene.map.levels or scene.terrain.ground):
            return None
        if self.lobbed:
            return lobbed_stop(scene, wielded, Perception(scene).body(self.shooter).muzzle, self.goal)
        if self.view and not self.view.least_dr:
            return None
        if self.view and self.view.concealed:
            return stop_on_cover(scene, wielded, self.source, target)
        return straight_stop(scene, wielded, self.source, target)

    @property
    def by_radar(self) -> bool:
        """Whether it homes by radar, which smoke and brush do not hide anything from."""
        weapon = self.wielded.weapon
        return weapon.guidance == "homing" and "radar" in (weapon.seeker, *weapon.other_seekers)

    @cached_property
    def out_of_sight(self) -> bool:
        if self.view:
            return self.view.concealed
        scene, shooter, target = self.attack.scene, self.shooter, self.target
        return not (
            in_sight(scene, shooter, target) or (self.by_radar and nothing_solid_before(scene, shooter, target))
        )

    @cached_property
    def blind(self) -> bool:
        """Whether this is blind fire: the target is out of sight, and the weapon is not made to reach it unseen."""
        if not self.out_of_sight or self.wielded.weapon.indirect:
            return False
        scene = self.attack.scene
        if not self.lobbed or self.stop:
            return True
        start, level = scene.grid.centre(self.shooter.hex), self.shooter.level
        return level == self.goal.level and over_high_wall(scene.terrain, start, self.target.point, level)

    @cached_property
    def from_behind(self) -> bool:
        return self.target.token is not None and sides_from_facing(self.target.token, self.shooter.hex) == 3

    def reach_refusals(self) -> tuple[Refusal, ...]:
        """Refusals if the target is out of range or not in front of the shooter."""
        reach, reasons = self.wielded.range, []
        if self.range_yd > reach.most:
            reasons.append(
                t(
                    "gurps.too_far",
                    "{yards} yd is beyond the weapon's Max of {most} yd.",
                    yards=self.range_yd,
                    most=reach.most,
                )
            )
        if self.range_yd < reach.least:
            reasons.append(t("gurps.too_near", "The weapon's least range is {least} yd.", least=reach.least))
        return (*map(Refusal, reasons), *self.facing_refusals())

    def facing_refusals(self) -> tuple[Refusal, ...]:
        if sides_from_facing(self.shooter, self.target.at) <= 1 or "360_vision" in sheet_of(self.shooter).traits:
            return ()
        return (
            Refusal(
                t("gurps.not_in_front", "{who} does not face {whom}.", who=self.shooter.ref, whom=self.target.name)
            ),
        )
