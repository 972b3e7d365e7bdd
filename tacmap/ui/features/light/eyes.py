"""The GM's map as one figure sees it."""

from PySide6.QtGui import QPainter

from tacmap.cache import by_identity
from tacmap.geometry.mask import Mask
from tacmap.play.knowledge.fog import Fog
from tacmap.play.knowledge.noticing import glimpses, ground_made_out, noticed
from tacmap.rules.common.perception import Perception
from tacmap.scene import Scene, Token
from tacmap.ui.features.players.fog_painter import FogPainter
from tacmap.ui.map.camera import Camera
from tacmap.ui.map.labels import Label, Labels
from tacmap.ui.shell.language import tr
from tacmap.ui.shell.theme import DARK


@by_identity()
def view_of(scene: Scene, viewer: Token, *, level: str) -> tuple[Fog, dict[int, int | bool]]:
    """Returns the ground that a figure sees, and for each other figure whether it is seen, or its Vision number."""
    others, perception = [each for each in scene.tokens if each.id != viewer.id], Perception(scene)
    if perception.senses(viewer).blind:
        return Fog(Mask(), Mask()), {each.id: False for each in others}
    if viewer.side != "players":  # What the players have spotted is no help to it.
        scene = scene.with_knowledge(spotted=())
    ground = ground_made_out(scene, [viewer], perception.field(viewer, level=level), level)
    sees: dict[int, int | bool] = dict(zip((each.id for each in others), noticed(scene, [viewer], others), strict=True))
    return Fog(ground, ground), sees | {each.target.id: each.number for each in glimpses(scene, [viewer], others)}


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
