"""Draws a token: side by shape and colour, with facing, posture and health."""

import math
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QTransform

from tacmap.scene import Side
from tacmap.schema import replace
from tacmap.ui.map.camera import Camera
from tacmap.ui.map.drawing import blank, path_through, pen, saved, smooth_painter
from tacmap.ui.map.images import Images
from tacmap.ui.shell.theme import Theme, font, glyph
from tacmap.views.frame import TokenView

_LEAST_RADIUS = 8
_MOST_SPRITE_RADIUS = 128
_MARGIN = 14
_ARROW = 9


def radius_of(token: TokenView, camera: Camera) -> float:
    """Returns a token's radius on screen, in pixels."""
    return max(_LEAST_RADIUS, token.radius_yd * camera.scale)


def side_shape(side: Side, radius: float) -> QPainterPath:
    """Returns a token's outline: round for players, a diamond for foes, and square for neutrals."""
    path = QPainterPath()
    if side == "players":
        path.addEllipse(QPointF(), radius, radius)
        return path
    half = radius * (0.89 if side == "foes" else 0.88)
    path.addRoundedRect(QRectF(-half, -half, 2 * half, 2 * half), radius * 0.3, radius * 0.3)
    return QTransform().rotate(45).map(path) if side == "foes" else path


class Sprite(NamedTuple):
    left: int
    top: int
    image: QImage


def paint_token(painter: QPainter, token: TokenView, at: QPointF, radius: float, images: Images, theme: Theme) -> None:
    with saved(painter):
        painter.translate(at)
        _paint(painter, token, radius, images, theme)


def token_sprite(
    token: TokenView, at: QPointF, radius: float, images: Images, theme: Theme, ratio: float
) -> Sprite | None:
    """Returns a token's cached image and its place on screen, or None if it is too large to be worth caching."""
    if radius > _MOST_SPRITE_RADIUS:
        return None
    size = round(radius)
    reach = size + size // 3 + _MARGIN
    image = _sprite(replace(token, at=(0.0, 0.0), name="", badges=()), size, images, theme, ratio)
    return Sprite(round(at.x()) - reach, round(at.y()) - reach, image)


@lru_cache(maxsize=600)
def _sprite(token: TokenView, radius: int, images: Images, theme: Theme, ratio: float) -> QImage:
    reach = radius + radius // 3 + _MARGIN
    image = blank(2 * reach, 2 * reach, ratio)
    with smooth_painter(image) as painter:
        painter.translate(reach, reach)
        _paint(painter, token, radius, images, theme)
    return image


def _paint(painter: QPainter, token: TokenView, radius: float, images: Images, theme: Theme) -> None:
    colour = theme.colour("dim" if token.out else token.side)
    shape = side_shape(token.side, radius)
    if token.active:
        painter.fillPath(side_shape(token.side, radius + 9), theme.colour("accent", 0.2))
        painter.strokePath(side_shape(token.side, radius + 4), pen(theme.colour("accent"), 2.5))
    if token.selected:
        painter.strokePath(side_shape(token.side, radius + (8 if token.active else 4)), pen(theme.colour("text"), 1.5))
    painter.setOpacity(0.62 if token.unseen or token.out else 1)
    painter.fillPath(shape.translated(1, 2), QColor(0, 0, 0, 100))
    if not token.out:
        tip = min(radius * 0.42, 14) + 2
        nose = path_through(
            ((0, -radius - tip), (tip * 0.95, -radius * 0.78), (-tip * 0.95, -radius * 0.78)), closed=True
        )
        nose = QTransform().rotate(token.bearing).map(nose)
        painter.strokePath(nose, pen(theme.colour("window"), 2))
        painter.fillPath(nose, theme.colour("text"))
    painter.fillPath(shape, colour.darker(theme.face_darkness))
    _paint_face(painter, token, shape, radius, colour, images.portrait(token.portrait))
    painter.setOpacity(1)
    if token.out:
        painter.setPen(pen(theme.colour("danger"), max(1.5, radius / 7)))
        for slant in (-1, 1):
            painter.drawLine(QPointF(-radius, -radius * slant) * 0.55, QPointF(radius, radius * slant) * 0.55)
    elif token.health is not None and token.health < 1:
        _paint_health(painter, token.health, radius, theme)
    if radius >= 10:
        _paint_corner(painter, token.posture if token.posture != "standing" else "", radius, 1, theme)
        _paint_corner(painter, "unseen" if token.unseen else "", radius, -1, theme)


def _paint_face(
    painter: QPainter, token: TokenView, shape: QPainterPath, radius: float, colour: QColor, portrait: QImage | None
) -> None:
    if portrait:
        side = min(portrait.width(), portrait.height())
        with saved(painter):
            painter.setClipPath(shape)
            painter.drawImage(shape.boundingRect(), portrait, QRectF((portrait.width() - side) / 2, 0, side, side))
    else:
        painter.setFont(font(round(min(radius * (0.86 if len(token.initials) < 3 else 0.66), 40)), bold=True))
        painter.setPen(QColor("white"))
        painter.drawText(
            QRectF(-2 * radius, -radius, 4 * radius, 2 * radius), Qt.AlignmentFlag.AlignCenter, token.initials
        )
    painter.strokePath(shape, pen(colour, min(4, max(1.5, radius / 6)), dashed=token.unseen))


def _paint_health(painter: QPainter, health: float, radius: float, theme: Theme) -> None:
    bar = QRectF(-radius * 0.9, radius - 1, radius * 1.8, max(3, min(6, radius / 4)))
    painter.setPen(pen(theme.colour("window"), 1.5))
    painter.setBrush(theme.colour("window"))
    painter.drawRoundedRect(bar, 2, 2)
    tone = "safe" if health > 2 / 3 else "warning" if health > 1 / 3 else "danger"
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.colour(tone, 0.3))
    painter.drawRoundedRect(bar, 2, 2)
    bar.setWidth(max(3, bar.width() * max(0, health)))
    painter.setBrush(theme.colour(tone))
    painter.drawRoundedRect(bar, 2, 2)


def _paint_corner(painter: QPainter, name: str, radius: float, side: int, theme: Theme) -> None:
    if not name:
        return
    size = min(10, max(7, radius * 0.45))
    at = QPointF(side * radius * 0.9, -radius * 0.8)
    painter.setPen(pen(theme.colour("line"), 1))
    painter.setBrush(theme.colour("window"))
    painter.drawEllipse(at, size, size)
    half = size * 0.76
    painter.drawImage(QRectF(at.x() - half, at.y() - half, 2 * half, 2 * half), glyph(name, theme.text, 36))


def edge_arrow(token: TokenView, at: QPointF, camera: Camera, theme: Theme, ratio: float) -> Sprite:
    """Returns an arrow at the edge of the view that points at a figure outside it."""
    middle_x, middle_y = camera.width / 2, camera.height / 2
    x, y = at.x() - middle_x, at.y() - middle_y
    share = min((middle_x - _ARROW) / max(abs(x), 1e-9), (middle_y - _ARROW) / max(abs(y), 1e-9))
    image = _arrow(token.side, token.active, round(math.degrees(math.atan2(y, x)) / 6) * 6, theme, ratio)
    return Sprite(round(middle_x + x * share) - _ARROW, round(middle_y + y * share) - _ARROW, image)


@lru_cache(maxsize=400)
def _arrow(side: Side, active: bool, degrees: int, theme: Theme, ratio: float) -> QImage:
    image = blank(2 * _ARROW, 2 * _ARROW, ratio)
    with smooth_painter(image) as painter:
        painter.translate(_ARROW, _ARROW)
        painter.rotate(degrees)
        painter.setPen(pen(theme.colour("accent" if active else "window"), 1.5))
        painter.setBrush(theme.colour(side))
        painter.drawPath(path_through(((7, 0), (-6, 6), (-3, 0), (-6, -6)), closed=True))
    return image
