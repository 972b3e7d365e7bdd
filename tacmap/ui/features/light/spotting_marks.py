"""Marks for the GM on figures that are hard to see: each is a button that makes the roll."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from tacmap.play.knowledge.noticing import Glimpse
from tacmap.play.knowledge.unspotted import hard_to_see
from tacmap.rules.api.action import Action
from tacmap.rules.common.spotting import STEALTH, SpotOptions
from tacmap.scene import Scene
from tacmap.ui.map.camera import Camera
from tacmap.ui.map.drawing import pen, saved
from tacmap.ui.map.labels import Labels
from tacmap.ui.shell.language import tr, words
from tacmap.ui.shell.theme import font, theme

_HEIGHT, _PADDING, _GAP = 18, 12, 2
_LEAST_SCALE = 6


def spot_action(glimpse: Glimpse, stealth: bool) -> Action:
    return Action(glimpse.watcher.id, "spot", SpotOptions(stealth), targets=(glimpse.target.id,))


class SpottingMarks:
    def __init__(self) -> None:
        self.buttons: list[tuple[QRectF, Action]] = []
        """As last painted."""

    def action_at(self, pixel: QPointF) -> Action | None:
        return next((action for box, action in reversed(self.buttons) if box.contains(pixel)), None)

    def paint(self, painter: QPainter, scene: Scene, camera: Camera, labels: Labels) -> None:
        self.buttons = []
        for glimpse in hard_to_see(scene) if camera.scale >= _LEAST_SCALE else ():
            at = camera.to_screen(scene.grid.centre(glimpse.target.hex))
            if not QRectF(0, 0, camera.width, camera.height).contains(at):
                continue
            away = (glimpse.target.radius + 0.5) * camera.scale + 5
            top = max(0, min(at.y() - _HEIGHT - _GAP / 2, camera.height - 2 * _HEIGHT - _GAP))
            with saved(painter):
                painter.setFont(font(11))
                texts = {False: tr("spot.number", "Vision {n}", n=glimpse.number), True: words(STEALTH)}
                width = max(map(painter.fontMetrics().horizontalAdvance, texts.values())) + _PADDING
                left = at.x() + away if at.x() + away + width <= camera.width else at.x() - away - width
                for stealth, text in texts.items():
                    box = QRectF(left, top, width, _HEIGHT)
                    painter.setPen(pen(theme().colour("line" if stealth else "warning"), 1))
                    painter.setBrush(theme().colour("panel", 0.92))
                    painter.drawRoundedRect(box, 5, 5)
                    painter.setPen(theme().colour("text" if stealth else "warning"))
                    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
                    labels.keep_clear((box.left(), box.top(), box.right(), box.bottom()))
                    self.buttons.append((box, spot_action(glimpse, stealth)))
                    top += _HEIGHT + _GAP
