"""The fog as the GM sees it: a shade that hides nothing."""

from PySide6.QtGui import QPainter

from tacmap.play.knowledge.fog import fog_from_above, fog_in_draft
from tacmap.scene import GROUND, Scene
from tacmap.ui.features.players.fog_painter import FogPainter
from tacmap.ui.map.camera import Camera
from tacmap.ui.map.labels import Labels
from tacmap.ui.shell.theme import Theme


class Veil:
    def __init__(self, theme: Theme) -> None:
        self._fog = FogPainter(theme.colour("shadow"), remembered=0.25, unknown=0.5)

    def paint(
        self,
        scene: Scene,
        painter: QPainter,
        camera: Camera,
        labels: Labels,
        level: str = GROUND,
        draft: Scene | None = None,
    ) -> None:
        """Paints the fog of a scene, or of the `draft` that a drag has made of it."""
        if fog := fog_in_draft(draft, scene, level=level) if draft else fog_from_above(scene, level):
            self._fog.paint(painter, fog, camera)
