"""The fog as the GM sees it: a shade that hides nothing."""

from PySide6.QtGui import QPainter

from tacmap.play.knowledge.fog import fog_from_above
from tacmap.scene import GROUND, Scene
from tacmap.ui.features.players.fog_painter import FogPainter
from tacmap.ui.map.camera import Camera
from tacmap.ui.map.labels import Labels
from tacmap.ui.shell.theme import Theme


class Veil:
    def __init__(self, theme: Theme) -> None:
        self._fog = FogPainter(theme.colour("shadow"), remembered=0.25, unknown=0.5)

    def paint(self, scene: Scene, painter: QPainter, camera: Camera, labels: Labels, level: str = GROUND) -> None:
        if fog := fog_from_above(scene, level):
            self._fog.paint(painter, fog, camera)
