"""The GM's map as one figure sees it."""

import math

import numpy as np
from PySide6.QtGui import QPainter

from tacmap.cache import by_identity
from tacmap.geometry.hexes import Flags, Floats
from tacmap.geometry.mask import CELLS_A_YARD, CHUNK, Mask
from tacmap.play.knowledge.fog import Fog
from tacmap.play.knowledge.noticing import glimpses, ground_made_out, noticed
from tacmap.rules.common.perception import Perception
from tacmap.scene import Scene, Token
from tacmap.ui.features.players.fog_painter import FogPainter
from tacmap.ui.map.camera import Camera
from tacmap.ui.map.labels import Label, Labels
from tacmap.ui.shell.language import tr
from tacmap.ui.shell.theme import DARK


def _in_arc(scene: Scene, viewer: Token, xs: Floats, ys: Floats) -> Flags:
    """Whether each point is in a figure's arc of vision, or in the space that it takes up."""
    (x, y), facing = scene.grid.centre(viewer.hex), math.radians(scene.grid.bearing(viewer.facing))
    far, ahead = np.hypot(xs - x, ys - y), (xs - x) * math.sin(facing) - (ys - y) * math.cos(facing)
    least = math.cos(math.radians(Perception(scene).senses(viewer).arc / 2))
    inside: Flags = (ahead >= far * least - 1e-6) | (far <= viewer.radius + 0.5)
    return inside


def _faced(scene: Scene, viewer: Token, ground: Mask) -> Mask:
    """Returns the part of the ground that is in a figure's arc of vision."""
    cells, chunks = np.arange(CHUNK) + 0.5, {}
    for column, row in ground.chunks:
        xs, ys = ((cells + first * CHUNK) / CELLS_A_YARD for first in (column, row))
        chunks.update(Mask.of(_in_arc(scene, viewer, xs[None, :], ys[:, None]), (column * CHUNK, row * CHUNK)).chunks)
    return ground & Mask(chunks)


@by_identity()
def view_of(scene: Scene, viewer: Token, *, level: str) -> tuple[Fog, dict[int, int | bool]]:
    """Returns the ground that a figure sees, and for each other figure whether it is seen, or its Vision number."""
    others, perception = [each for each in scene.tokens if each.id != viewer.id], Perception(scene)
    if perception.senses(viewer).blind:
        return Fog(Mask(), Mask()), {each.id: False for each in others}
    if viewer.side != "players":  # What the players have spotted is no help to it.
        scene = scene.with_knowledge(spotted=())
    ground = _faced(scene, viewer, ground_made_out(scene, [viewer], perception.field(viewer, level=level), level))
    sees: dict[int, int | bool] = dict(zip((each.id for each in others), noticed(scene, [viewer], others), strict=True))
    sees |= {each.target.id: each.number for each in glimpses(scene, [viewer], others)}
    behind = (each for each in others if not _in_arc(scene, viewer, *scene.grid.centres(np.array([each.hex])).T)[0])
    return Fog(ground, ground), sees | {each.id: False for each in behind}


class Eyes:
    """Shades all that a figure does not see, and says of its opponents whether it sees them."""

    def __init__(self) -> None:
        self._fog = FogPainter(DARK.colour("shadow"), remembered=0.7, unknown=0.7)

    def paint(self, painter: QPainter, scene: Scene, viewer: Token, level: str, camera: Camera, labels: Labels) -> None:
        ground, sees = view_of(scene, viewer, level=level)
        self._fog.paint(painter, ground, camera)
        for token in (each for each in scene.tokens if each.side != viewer.side):
            if (answer := sees[token.id]) is True:
                line = tr("eyes.seen", "Seen"), "safe"
            elif answer is False:
                line = tr("eyes.unseen", "Not seen"), "dim"
            else:
                line = tr("spot.number", "Vision {n}", n=answer), "warning"
            at = camera.to_screen(scene.grid.centre(token.hex))
            labels.add(Label((line,), at, (token.radius + 0.5) * camera.scale + 4, strong=True, above=True))
