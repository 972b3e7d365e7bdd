"""A fire or danger map as something to draw: a step of the colour ramp for each hex, and its legend."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tacmap.geometry.area import Area
from tacmap.geometry.hexes import Hex, Ints
from tacmap.play.odds.maps import MapKind, OddsMap
from tacmap.play.setup.editing import weapons_in
from tacmap.rules.common.weapons import weapon_with_id
from tacmap.text import Text, t

STEPS_FROM = (0, 5, 15, 30, 50, 70, 90)
"""The percentage at which each step of the ramp begins. A hex that cannot be hit has none."""


@dataclass(frozen=True, eq=False)
class Shading:
    kind: MapKind
    title: Text
    area: Area
    steps: NDArray[np.uint8]
    """For each hex of the area: 0 for no chance, and otherwise its step from 1 up."""
    best_cover: Hex | None = None

    def steps_at(self, q: Ints, r: Ints) -> NDArray[np.uint8]:
        indexes = self.area.indexes(q, r)
        steps: NDArray[np.uint8] = self.steps[indexes] * (indexes >= 0)
        return steps


def shading_of(found: OddsMap) -> Shading:
    shown, percent = (found.chances > 1e-6).astype(np.uint8), found.chances * 100 + 1e-3
    for start in STEPS_FROM[1:]:
        shown += percent > start
    return Shading(found.query.kind, _title(found), found.area, shown, found.best_cover)


def _title(found: OddsMap) -> Text:
    scene, figure = found.query.scene, found.query.figure
    if found.query.kind == "danger":
        n = len(found.threats)
        return t("odds.danger_to", "Danger to {who} from {n} {n:shooter|shooters}", who=figure.name, n=n)
    if not found.threats:
        return t("odds.cannot_shoot", "{who} cannot shoot", who=figure.name)
    weapon = weapon_with_id(weapons_in(figure, scene.system), found.threats[0].weapon).name
    return t("odds.fire_of", "Chance to hit: {who}, {weapon}", who=figure.name, weapon=weapon)
