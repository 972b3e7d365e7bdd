"""The first roll of a Fudge attack, for the fire and danger maps."""

from collections.abc import Hashable

import numpy as np

from tacmap.geometry.body import EXPOSURE_LEVELS, PARTS, ExposureLevel, Ranks
from tacmap.rules.api.action import Action
from tacmap.rules.api.survey import Opening, all_over
from tacmap.rules.common.weapons import weapon_with_id
from tacmap.rules.engine.modifiers import total, with_gm_modifiers
from tacmap.rules.fudge.combat.sight import PARTS as LOCATIONS
from tacmap.rules.fudge.combat.sight import Sighting
from tacmap.rules.fudge.melee.setup import exchange_of, strike_refusals
from tacmap.rules.fudge.model.sheet import sheet_of, weapon_id_for
from tacmap.rules.fudge.model.weapon import BANDS
from tacmap.rules.fudge.ranged.modifiers import Situation, adjustments
from tacmap.rules.fudge.ranged.setup import Volley, effective_range, volley_of
from tacmap.rules.fudge.rolls import chance_of
from tacmap.scene import Scene


def _sighting(level: ExposureLevel, *parts: str) -> Sighting:
    levels: dict[str, ExposureLevel] = {part: level if part in parts else "exposed" for part in LOCATIONS}
    return Sighting(all_over(level), levels, 0, smoke=False)


_IN_THE_OPEN, _IN_COVER = _sighting("exposed"), _sighting("half", *LOCATIONS)
_COLUMNS = [PARTS.index(part) for part in LOCATIONS]
_COUNT_AS_COVER = [PARTS.index(part) for part in LOCATIONS if _sighting("half", part).in_cover]


class ShotSurvey:
    """Fudge's implementation of `Survey`."""

    def __init__(self, scene: Scene, action: Action) -> None:
        self._scene, self._action = scene, action
        self._actor, self._weapon_id = scene.token(action.actor), weapon_id_for(scene, action)
        self._weapon = weapon_with_id(sheet_of(self._actor).weapons, self._weapon_id)

    def range_yd(self, ground_yd: int, rise_yd: float) -> int:
        return effective_range(ground_yd, rise_yd)

    def band(self, range_yd: int) -> Hashable:
        return self._weapon.band_at(range_yd)

    def need(self, range_yd: int, sight: Sighting = _IN_THE_OPEN) -> int:
        scene, action, target = self._scene, self._action, self._scene.token(self._action.targets[0])
        band = self._weapon.band_at(range_yd) or BANDS[-1]
        several = bool({*sheet_of(self._actor).round.targets} - {target.id})
        now = Situation(scene, action, self._actor, self._weapon, band, target, target.position, sight, several)
        return total(with_gm_modifiers(adjustments(now), action, self._actor))

    def rest_bonus(self) -> int:
        return 0

    def openings(self, ranks: Ranks, from_above: bool) -> list[Opening]:
        in_cover = (ranks.T[_COUNT_AS_COVER] != EXPOSURE_LEVELS.index("exposed")).any(axis=0)
        return [
            Opening(
                in_cover * (self.need(0, _IN_COVER) - self.need(0)), np.where(ranks.T[_COLUMNS].any(axis=0), 1.0, 0.0)
            )
        ]

    def chance(self, need: int) -> float:
        return chance_of(-need)

    def exact(self) -> float:
        volley = volley_of(self._scene, self._action)
        assert isinstance(volley, Volley)
        shot = volley.shots[0]
        if self.band(shot.range_yd) is None or (shot.sight and shot.sight.concealed):
            return 0
        return self.chance(total(shot.lines(first=True)))


class StrikeSurvey:
    """The `Survey` of a melee weapon: the chance of a result good enough to hit, wherever it reaches without moving."""

    def __init__(self, scene: Scene, action: Action) -> None:
        self._scene, self._action = scene, action
        self._fighter = exchange_of(scene, action).actor

    def range_yd(self, ground_yd: int, rise_yd: float) -> int:
        return effective_range(ground_yd, rise_yd)

    def band(self, range_yd: int) -> Hashable:
        return True if range_yd <= self._fighter.weapon.reach else None

    def need(self, range_yd: int) -> int:
        return self._fighter.level - self._fighter.least

    def rest_bonus(self) -> int:
        return 0

    def openings(self, ranks: Ranks, from_above: bool) -> list[Opening]:
        return [Opening(np.zeros(len(ranks), dtype=np.int64), np.where(ranks.T[_COLUMNS].any(axis=0), 1.0, 0.0))]

    def chance(self, need: int) -> float:
        return chance_of(-need)

    def exact(self) -> float:
        return 0 if any(strike_refusals(self._scene, self._action)) else self.chance(self.need(0))
