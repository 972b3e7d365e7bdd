"""GURPS hit chances for the fire and danger maps, aiming at the easiest thing that shows."""

import dataclasses
from collections.abc import Hashable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tacmap.geometry.body import EXPOSURE_LEVELS, PARTS, Ranks
from tacmap.geometry.hexes import Floats, Ints, neighbour
from tacmap.rules.api.action import Action
from tacmap.rules.api.survey import Opening
from tacmap.rules.engine.modifiers import total
from tacmap.rules.gurps.combat.hit_location import Placement, cover_chance
from tacmap.rules.gurps.combat.sight import LYING, LocationCover, TargetView
from tacmap.rules.gurps.combat.target import target_of
from tacmap.rules.gurps.model.body import locations_of
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.rules.gurps.model.wielded import GUNS
from tacmap.rules.gurps.ranged.modifiers import laser_shows, location_lines, range_for, speed_of
from tacmap.rules.gurps.ranged.odds import chance_past_cover, location_chances
from tacmap.rules.gurps.ranged.placement import easiest_exposed
from tacmap.rules.gurps.ranged.setup import attack_of
from tacmap.rules.gurps.ranged.shot import Shot
from tacmap.rules.gurps.rolls import LEAST_SKILL
from tacmap.rules.gurps.tables import range_modifier
from tacmap.scene import Map, Scene, Token
from tacmap.schema import replace

_ANYWHERE = Placement(None)
_TRIAL_YD = 10
_CLOSED = -99
_CLEAR_OF_COVER = np.array([1 - cover_chance(LocationCover(level), _ANYWHERE) for level in EXPOSURE_LEVELS])


def _shot(scene: Scene, action: Action) -> Shot:
    attack = attack_of(scene, action)
    return Shot(attack, target_of(scene, action), sum(attack.options.counts) or 1)


class _Unhindered(Shot):
    """A shot with no line of fire to trace. It has every modifier but those for where on the target it goes."""

    @cached_property
    def view(self) -> None:
        return None

    @cached_property
    def out_of_sight(self) -> bool:
        return False

    @cached_property
    def between(self) -> list[Token]:
        return []


class _Parts(NamedTuple):
    """What each part of the body, by its place in `PARTS`, adds to the ways to aim, for each level of exposure."""

    anywhere: int
    """The modifier for aiming at random."""
    shares: dict[int, Floats]
    modifiers: dict[int, Ints]


class ShotSurvey:
    """Estimates one attack's chance to hit at many ranges and exposures, for the fire and danger maps."""

    def __init__(self, scene: Scene, action: Action) -> None:
        self._real = _shot(scene, action)
        self._arm, self._action = self._real.wielded, action
        self._speed_yd = speed_of(self._real.attack, self._real.target.token)
        self._reach, self._has_laser = self._arm.range, bool(self._arm.weapon.laser)
        self._has_pellets = self._arm.setting(self._real.shots).pellets > 1
        self._apart_from_range: dict[Hashable, int] = {}
        self._parts: dict[bool, _Parts] = {}
        self._chances: dict[int, float] = {}

    @cached_property
    def _ranges(self) -> tuple[Scene, Scene]:
        """Two test scenes with shooter and target face to face on open ground: level, and with the shooter higher."""
        scene, shooter = self._real.attack.scene, replace(self._real.shooter, facing=0, altitude=0.0)
        target = scene.token(self._action.targets[0])
        target = replace(target, hex=neighbour(shooter.hex, 0, _TRIAL_YD + shooter.radius + target.radius), facing=3)
        level = replace(scene.with_map(cover=(), ground=Map().ground), tokens=(shooter, target), effects=())
        return level, level.with_token(replace(shooter, altitude=1.0))

    def range_yd(self, ground_yd: int, rise_yd: float) -> int:
        return range_for(self._arm, ground_yd, rise_yd)

    def band(self, range_yd: int) -> Hashable:
        """A key shared by the ranges that give the same modifiers, or None if out of range."""
        if not self._reach.least <= range_yd <= self._reach.most:
            return None
        return range_modifier(range_yd + self._speed_yd), self._zone(range_yd)

    def _zone(self, range_yd: int) -> Hashable:
        """A key shared by the ranges whose modifiers differ only in that for range itself."""
        bunched = self._has_pellets and 10 * range_yd < (self._reach.half or 0)
        return bunched, self._has_laser and laser_shows(self._real.attack, range_yd)

    def need(self, range_yd: int) -> int:
        """Effective skill at a range, before modifiers for location, posture and cover."""
        real, zone = self._real, self._zone(range_yd)
        for_range = 0 if self._arm.weapon.guidance or self._arm.jet else range_modifier(range_yd + self._speed_yd)
        if zone not in self._apart_from_range:
            attack = dataclasses.replace(real.attack, action=replace(self._action, range_yd=range_yd))
            lines = _Unhindered(attack, real.target, real.shots).lines_for(_ANYWHERE)
            self._apart_from_range[zone] = total(lines) - for_range
        return self._apart_from_range[zone] + for_range

    def rest_bonus(self) -> int:
        """The bonus that bracing would add to an aimed gun or crossbow."""
        if not self._real.attack.aim or self._arm.weapon.kind not in (*GUNS, "crossbow"):
            return 0
        braced = replace(self._action, options=replace(self._action.options, braced=True))
        return ShotSurvey(self._real.attack.scene, braced).need(_TRIAL_YD) - self.need(_TRIAL_YD)

    def openings(self, ranks: Ranks, from_above: bool) -> list[Opening]:
        """The modifiers and clear shares for two ways to aim: at random, and at the easiest location that shows."""
        target = self._real.target.token
        from_above = from_above and target is not None and target.posture in LYING  # Only they hide behind themselves.
        if from_above not in self._parts:
            self._parts[from_above] = _parts_in(_shot(self._ranges[from_above], self._action))
        parts = self._parts[from_above]
        anywhere = np.full(len(ranks), parts.anywhere)
        if not parts.shares:
            return [Opening(anywhere, np.where(ranks.any(axis=1), 1.0, 0.0))]
        share, easiest = np.zeros(len(ranks)), np.full(len(ranks), _CLOSED)
        for part, shares in parts.shares.items():
            share += shares.take(ranks[:, part])
        for part, modifiers in parts.modifiers.items():
            np.maximum(easiest, modifiers.take(ranks[:, part]), out=easiest)
        return [Opening(anywhere, share), Opening(easiest, (easiest > _CLOSED).astype(np.float64))]

    def chance(self, need: int) -> float:
        if need >= LEAST_SKILL and need not in self._chances:
            self._chances[need] = self._real.hit_chance(need)
        return self._chances.get(need, 0)

    def exact(self) -> float:
        """The real shot's best chance to hit clear of cover, with its line of fire traced in full."""
        shot = self._real
        if self.band(shot.range_yd) is None:
            return 0
        return max(
            (
                chance_past_cover(shot, placement)
                for placement in _ways(shot)
                if self.chance(total(shot.lines_for(placement)))
            ),
            default=0,
        )


def _parts_in(shot: Shot) -> _Parts:
    """Reads each location's part in the ways to aim from one real shot in the open."""
    assert shot.target.token and shot.view
    parts = _Parts(total(location_lines(shot.target.token, shot.view, None, False, False)), {}, {})
    if shot.has_locations:
        for chance, location, _ in location_chances(shot, _ANYWHERE, None):
            part = PARTS.index(location.like)
            parts.shares[part] = parts.shares.get(part, 0) + chance * _CLEAR_OF_COVER
        for like, modifiers in _aiming(shot):
            part = PARTS.index(like)
            parts.modifiers[part] = np.maximum(parts.modifiers.get(part, _CLOSED), modifiers)
    return parts


def _aiming(shot: Shot) -> Iterator[tuple[str, tuple[int, int, int]]]:
    """Yields each location that can be aimed at, with its modifiers when covered, half exposed and exposed."""
    target, whole = shot.target.token, shot.view
    assert target and whole
    halves = TargetView(dict.fromkeys(whole.shelters, LocationCover("half")), whole.seen)
    for location in locations_of(sheet_of(target)):
        if shot.closed(Placement(location)) is None:
            half, exposed = (total(location_lines(target, each, location, False, False)) for each in (halves, whole))
            yield location.like, (_CLOSED, half, exposed)


def _ways(shot: Shot) -> list[Placement]:
    if shot.blind:
        return []
    shows = easiest_exposed(shot) if shot.has_locations else None
    return [_ANYWHERE, shows] if shows else [_ANYWHERE]
