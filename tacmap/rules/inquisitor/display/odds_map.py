"""The first shot of an Inquisitor attack, for the fire and danger maps.

Cover here is armour and changes no hit roll, so the maps count the hits that land on a location in view.
"""

from collections.abc import Hashable

import numpy as np

from tacmap.geometry.body import EXPOSURE_LEVELS, PARTS, Ranks
from tacmap.geometry.gas import whole_yards
from tacmap.rules.api.action import Action
from tacmap.rules.api.survey import Opening, all_over, ranks_of
from tacmap.rules.inquisitor.combat.sight import cover_armour_in
from tacmap.rules.inquisitor.model.sheet import sheet_of, weapon_of
from tacmap.rules.inquisitor.model.weapon import parse_range
from tacmap.rules.inquisitor.ranged.modifiers import GROUP_DIVISORS, aim_levels, group_modifiers, shot_modifiers
from tacmap.rules.inquisitor.ranged.odds import location_weights
from tacmap.rules.inquisitor.ranged.setup import Attack, Shot, attack_of, mode_for, throw_range_yd
from tacmap.rules.inquisitor.rolls import highest_hit
from tacmap.rules.inquisitor.tables import LOCATIONS, range_modifier
from tacmap.scene import Scene
from tacmap.schema import replace

_IN_VIEW = np.array(
    [[not each for each in cover_armour_in(all_over(level), (0, 0), {}).armour.values()] for level in EXPOSURE_LEVELS]
).T
"""Whether a hit meets no cover, by location and exposure level."""


class ShotSurvey:
    """Inquisitor's implementation of `Survey`."""

    def __init__(self, scene: Scene, action: Action) -> None:
        self._scene, self._action = scene, action
        self._actor = scene.token(action.actor)
        weapon = weapon_of(self._actor, action.weapon)
        assert weapon
        self._weapon = weapon
        self._code = parse_range(self._weapon.range)
        self._most_yd = throw_range_yd(sheet_of(self._actor), self._weapon) if self._weapon.thrown else self._code

    def range_yd(self, ground_yd: int, rise_yd: float) -> int:
        return max(ground_yd, whole_yards(rise_yd))

    def band(self, range_yd: int) -> Hashable:
        if isinstance(self._most_yd, int) and range_yd > self._most_yd:
            return None
        return range_modifier(self._code, range_yd) if isinstance(self._code, str) else 0

    def need(self, range_yd: int) -> int:
        scene, action, actor, weapon = self._scene, self._action, self._actor, self._weapon
        mode, target = mode_for(weapon, action), scene.token(action.targets[0])
        if mode in GROUP_DIVISORS:
            return Shot(group_modifiers(actor, action, mode)).need
        shots = (action.options.shots or 1) * (mode == "semi")
        aims = aim_levels(sheet_of(actor), self._weapon.id, target, target.hex)
        return Shot(shot_modifiers(scene, actor, action, weapon, target, range_yd, semi_shots=shots, aims=aims)).need

    def rest_bonus(self) -> int:
        rested = replace(self._action, options=replace(self._action.options, rested=not self._weapon.thrown))
        return ShotSurvey(self._scene, rested).need(0) - self.need(0)

    def openings(self, ranks: Ranks, from_above: bool) -> list[Opening]:
        share = np.zeros(len(ranks))
        for location, weight, in_view in zip(LOCATIONS, location_weights(None), _IN_VIEW, strict=True):
            share += (weight * in_view)[ranks[:, PARTS.index(location)]]
        return [Opening(np.zeros(len(ranks), dtype=np.int64), share)]

    def chance(self, need: int) -> float:
        return highest_hit(need) / 100

    def exact(self) -> float:
        attack = attack_of(self._scene, self._action)
        assert isinstance(attack, Attack)
        target = attack.targets[0]
        if self.band(target.range_yd) is None or not target.view.seen:
            return 0
        return target.shots[0].chance * float(self.openings(ranks_of(target.view), from_above=False)[0].share[0])
