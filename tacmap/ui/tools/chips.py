"""The weapon chips and the facing handle beside the selected token."""

import math
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter

from tacmap.rules.systems import system_of
from tacmap.scene import Scene, Token
from tacmap.ui.language import words
from tacmap.ui.map.camera import Camera
from tacmap.ui.map.drawing import pen
from tacmap.ui.map.labels import Labels
from tacmap.ui.theme import font, theme

_HEIGHT, _GAP, _MOST_NAME_PIXELS, _MOST_CHIPS = 20, 3, 130, 9


class ChipBox(NamedTuple):
    weapon: int
    text: str
    rect: QRectF
    in_hand: bool
    usable: bool


def _radius(token: Token, camera: Camera) -> float:
    return max(7, (token.radius + 0.46) * camera.scale)


def facing_handle(scene: Scene, token: Token, camera: Camera) -> QPointF:
    angle, reach = math.radians(scene.grid.bearing(token.facing)), _radius(token, camera) + 15
    return camera.to_screen(scene.grid.centre(token.hex)) + QPointF(math.sin(angle), -math.cos(angle)) * reach


def chips_of(scene: Scene, token: Token, camera: Camera) -> list[ChipBox]:
    """A column beside the token, on whichever side hides the least."""
    status, metrics = system_of(scene).status(scene, token), QFontMetrics(font(11))
    weapons = status.weapons[:_MOST_CHIPS]
    names = [metrics.elidedText(chip.name, Qt.TextElideMode.ElideRight, _MOST_NAME_PIXELS) for chip in weapons]
    texts = [f"{n + 1}  {names[n]}  {words(chip.state)}".strip() for n, chip in enumerate(weapons)]
    if not texts or not camera.shows(scene.grid.centre(token.hex)):
        return []
    width, height = max(map(metrics.horizontalAdvance, texts)) + 16, len(texts) * (_HEIGHT + _GAP) - _GAP
    at, gap = camera.to_screen(scene.grid.centre(token.hex)), _radius(token, camera) + 24
    offsets = ((-width / 2, gap), (-width - gap, -height / 2), (gap, -height / 2), (-width / 2, -gap - height))
    others = [camera.to_screen(scene.grid.centre(other.hex)) for other in scene.tokens if other.id != token.id]
    view = QRectF(0, 0, camera.width, camera.height)
    ahead = facing_handle(scene, token, camera) - at

    def cost(box: QRectF) -> float:
        in_front = QPointF.dotProduct(box.center() - at, ahead) > 0
        return 100 * (not view.contains(box)) + 2 * sum(map(box.adjusted(-16, -16, 16, 30).contains, others)) + in_front

    box = min((QRectF(at.x() + dx, at.y() + dy, width, height) for dx, dy in offsets), key=cost)
    return [
        ChipBox(
            n, text, QRectF(box.x(), box.y() + n * (_HEIGHT + _GAP), width, _HEIGHT), n == status.in_hand, chip.usable
        )
        for n, (text, chip) in enumerate(zip(texts, weapons, strict=True))
    ]


def paint_chips(painter: QPainter, chips: list[ChipBox], labels: Labels) -> None:
    painter.setFont(font(11))
    for chip in chips:
        painter.setPen(pen(theme().colour("accent" if chip.in_hand else "line"), 1))
        painter.setBrush(theme().colour("raised", 0.95))
        painter.drawRoundedRect(chip.rect, 10, 10)
        painter.setPen(theme().colour("text" if chip.usable else "dim"))
        painter.drawText(chip.rect.adjusted(8, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, chip.text)
        labels.keep_clear((chip.rect.left(), chip.rect.top(), chip.rect.right(), chip.rect.bottom()))


def paint_handle(painter: QPainter, at: QPointF, square: bool = False) -> None:
    painter.setPen(pen(theme().colour("window"), 1.5))
    painter.setBrush(theme().colour("accent"))
    if square:
        painter.drawRect(QRectF(at.x() - 4, at.y() - 4, 8, 8))
    else:
        painter.drawEllipse(at, 4.5, 4.5)
