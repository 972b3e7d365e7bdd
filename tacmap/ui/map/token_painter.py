"""Draws a token: a figure or a portrait on a base whose shape and colour tell its side, with its letters and health."""

import math
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QImage, QPainter, QPainterPath, QRadialGradient, QTransform

from tacmap.cache import per_object
from tacmap.scene import Side
from tacmap.schema import replace
from tacmap.ui.map.art.figures import paint_figure, shows_posture
from tacmap.ui.map.camera import Camera
from tacmap.ui.map.drawing import blank, path_through, pen, saved, smooth_painter
from tacmap.ui.map.images import Images
from tacmap.ui.shell.theme import DARK, Theme, font, glyph
from tacmap.views.frame import TokenView

LEAST_RADIUS = 8
_MOST_SPRITE_RADIUS, _MOST_GIANT_RADIUS = 128, 400
_MOST_SPRITES = 1000
_FIRST_CHINESE = "\u3400"
_MARGIN, _NOSE = 14, 8
ARROW = 9
_FIGURES_FROM_RADIUS = 10
_OUT_COLOUR, _STONE = "#8b929c", QColor("#2b303a")


def radius_of(token: TokenView, camera: Camera) -> float:
    """Returns a token's radius on screen, in pixels."""
    return max(LEAST_RADIUS, token.radius_yd * camera.scale)


def side_shape(side: Side, radius: float) -> QPainterPath:
    """Returns a side's badge, for lists: round for players, a diamond for foes, and square for neutrals."""
    path = QPainterPath()
    if side == "players":
        path.addEllipse(QPointF(), radius, radius)
        return path
    half = radius * (0.89 if side == "foes" else 0.88)
    path.addRoundedRect(QRectF(-half, -half, 2 * half, 2 * half), radius * 0.3, radius * 0.3)
    return QTransform().rotate(45).map(path) if side == "foes" else path


def _reach(token: TokenView, radius: int) -> int:
    """How far a token's drawing goes from its middle, weapon and rings included."""
    if radius < _FIGURES_FROM_RADIUS:
        return radius + (_MARGIN if token.active or token.selected else _NOSE)
    return max(radius + 2 * _MARGIN, radius * 17 // 10 + 2)


class Sprite(NamedTuple):
    reach: int
    """How far its middle is from its left and its top."""
    image: QImage


def paint_token(painter: QPainter, token: TokenView, at: QPointF, radius: float, images: Images, theme: Theme) -> None:
    with saved(painter):
        painter.translate(at)
        _paint(painter, token, radius, images, theme)


def token_sprite(token: TokenView, radius: int, images: Images, theme: Theme, ratio: float) -> Sprite | None:
    """Returns a token's cached image, or None if it is too large to be worth caching."""
    if radius <= _MOST_SPRITE_RADIUS:
        return _sprite_of(token, radius, images, theme, ratio)
    if token.radius_yd >= 1 and radius * ratio <= _MOST_GIANT_RADIUS:
        return Sprite(_reach(token, radius), _giant_sprite(_look(token), radius, images, theme, ratio))
    return None


@per_object(_MOST_SPRITES)
def _sprite_of(token: TokenView, radius: int, images: Images, theme: Theme, ratio: float) -> Sprite:
    return Sprite(_reach(token, radius), _sprite(_look(token), radius, images, theme, ratio))


def _look(token: TokenView) -> TokenView:
    """Returns a token without what its picture does not show, so that like figures share one."""
    return replace(token, at=(0.0, 0.0), name="", badges=(), level="", floors_up=min(1, abs(token.floors_up)))


@lru_cache(maxsize=_MOST_SPRITES)
def _sprite(token: TokenView, radius: int, images: Images, theme: Theme, ratio: float) -> QImage:
    reach = _reach(token, radius)
    if radius < _FIGURES_FROM_RADIUS and token.initials and not token.portrait:  # A crowd shares its bases.
        image = _sprite(replace(token, initials=""), radius, images, theme, ratio).copy()
        with QPainter(image) as painter:
            painter.drawImage(0, 0, _small_letters(token.initials, radius, reach, ratio))
        return image
    image = blank(2 * reach, 2 * reach, ratio)
    with smooth_painter(image) as painter:
        painter.translate(reach, reach)
        _paint(painter, token, radius, images, theme)
    return image


@lru_cache(maxsize=_MOST_SPRITES)
def _small_letters(letters: str, radius: int, reach: int, ratio: float) -> QImage:
    image = blank(2 * reach, 2 * reach, ratio)
    with smooth_painter(image) as painter:
        painter.translate(reach, reach)
        _paint_small_letters(painter, letters, radius)
    return image


_giant_sprite = lru_cache(maxsize=6)(_sprite.__wrapped__)
"""Few are kept, since each takes megabytes."""


@lru_cache(maxsize=64)
def _base_shape(side: Side, radius: float) -> QPainterPath:
    """Returns the outline of a token's base: round for players, toothed for foes, and squared for neutrals."""
    path = QPainterPath()
    if side == "neutral":
        path.addRoundedRect(QRectF(-radius, -radius, 2 * radius, 2 * radius), radius * 0.62, radius * 0.62)
    elif side == "foes":
        corners, tooth = 48 * max(1, round(radius / 45)), min(4, radius * 0.13)
        turns = ((math.tau * n / corners, radius + (tooth if n % 4 == 0 else 0)) for n in range(corners))
        path = path_through(((far * math.sin(turn), far * math.cos(turn)) for turn, far in turns), closed=True)
    else:
        path.addEllipse(QPointF(), radius, radius)
    return path


def _paint(painter: QPainter, token: TokenView, radius: float, images: Images, theme: Theme) -> None:
    colour = QColor(_OUT_COLOUR if token.out else getattr(DARK, token.side))
    portrait = images.portrait(token.portrait)
    if token.radius_yd < 1 or portrait:
        _paint_shadow(painter, radius)
    _paint_rings(painter, token, radius, theme)
    painter.setOpacity(0.68 if token.unseen or token.out or token.floors_up else 1)
    drawn = not portrait and radius >= _FIGURES_FROM_RADIUS
    if not token.out and not (drawn and (token.arms != "none" or token.build != "person")):
        _paint_nose(painter, token.bearing, radius)
    _paint_base(painter, token, radius, colour, portrait)
    if drawn:
        with saved(painter):
            painter.rotate(token.bearing)
            pose = replace(token, posture="prone", arms="none") if token.out else token
            paint_figure(painter, pose.build, pose.posture, pose.arms, colour.darker(112), radius)
    painter.setOpacity(1)
    if token.out:
        for tone, more in (("shadow", 2), ("danger", 0)):
            painter.setPen(pen(DARK.colour(tone), max(1.5, min(5, radius / 7)) + more))
            for slant in (-1, 1):
                painter.drawLine(QPointF(-radius, -radius * slant) * 0.55, QPointF(radius, radius * slant) * 0.55)
    elif token.health is not None and token.health < 1:
        _paint_health(painter, token.health, radius, theme)
    if radius < _FIGURES_FROM_RADIUS:
        if not portrait:
            _paint_small_letters(painter, token.initials, radius)
        return
    _paint_tag(painter, token, radius, colour)
    corners = ["unseen"] if token.unseen else []
    drawn_lying = not portrait and shows_posture(token.build) and token.posture in ("crawling", "prone")
    if token.posture != "standing" and not token.out and not drawn_lying:
        corners.append(token.posture)
    for name, turn in zip(corners, (-125, -75), strict=False):
        _paint_corner(painter, name, _towards(token.bearing + turn, radius + 2), radius, theme)


def _towards(bearing: float, pixels: float) -> QPointF:
    return QPointF(math.sin(math.radians(bearing)), -math.cos(math.radians(bearing))) * pixels


def _paint_shadow(painter: QPainter, radius: float) -> None:
    blur = min(10, 2 + radius * 0.25)
    centre, reach = QPointF(blur * 0.35, blur * 0.5), radius + blur
    fade = QRadialGradient(centre, reach)
    fade.setColorAt(max(0, (radius - blur) / reach), QColor(0, 0, 0, 170))
    fade.setColorAt(1, QColor(0, 0, 0, 0))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(fade)
    painter.drawEllipse(centre, reach, reach)


def _paint_rings(painter: QPainter, token: TokenView, radius: float, theme: Theme) -> None:
    """Draws a gold ring round the figure whose turn it is, and a white one round a selected figure.

    Both hug the base, to keep off the figure in the next hex.
    """
    if token.selected:
        ring = _base_shape("players", radius + (6 if token.active else 3))
        painter.strokePath(ring, pen(theme.colour("window", 0.6), 3))
        painter.strokePath(ring, pen(theme.colour("text"), 1.2 if token.active else 2))
    if token.active:
        painter.strokePath(_base_shape("players", radius + 3), pen(DARK.colour("shadow", 0.6), 4.5))
        painter.strokePath(_base_shape("players", radius + 3), pen(DARK.colour("accent"), 3))


def _paint_nose(painter: QPainter, bearing: float, radius: float) -> None:
    tip = min(radius * 0.2, 8) + 3
    nose = path_through(((0, -radius - tip), (tip, -radius * 0.86), (-tip, -radius * 0.86)), closed=True)
    nose = QTransform().rotate(bearing).map(nose)
    painter.strokePath(nose, pen(DARK.colour("window"), 2))
    painter.fillPath(nose, DARK.colour("text"))


def _paint_base(painter: QPainter, token: TokenView, radius: float, colour: QColor, portrait: QImage | None) -> None:
    """Draws a rim in the side's colour round dark stone. The map shows through the base of a large figure."""
    rim = min(3.5, max(1.6, radius / (7.5 if portrait else 10)))
    outline = _base_shape(token.side, radius)
    face = _base_shape("neutral" if token.side == "neutral" and not portrait else "players", radius - rim)
    ring = QPainterPath(outline)
    ring.addPath(face)
    stone = QColor(_STONE) if radius >= _FIGURES_FROM_RADIUS else colour.darker(300)
    stone.setAlphaF(0.5 if token.radius_yd >= 1 and radius >= _FIGURES_FROM_RADIUS else 1)
    painter.strokePath(outline, pen(DARK.colour("shadow", 0.75), 2))
    painter.fillPath(outline, stone)
    painter.fillPath(ring, colour)
    if portrait:
        side, box = min(portrait.width(), portrait.height()), face.boundingRect()
        with saved(painter):
            painter.setClipPath(face)
            painter.drawImage(box, portrait, QRectF((portrait.width() - side) / 2, 0, side, side))
        painter.strokePath(face, pen(colour.darker(250), 1.2))


def _tag_bearing(token: TokenView) -> float:
    turn = (token.bearing + 135) % 360 if token.outward is None else token.outward
    return turn if not 125 < turn < 235 else 125 if turn < 180 else 235


def _paint_tag(painter: QPainter, token: TokenView, radius: float, colour: QColor) -> None:
    """Draws the figure's letters on a tag behind its right shoulder, clear of its weapon and its health.

    In a shared hex the tag is on the outer side, where it cannot be taken for a neighbour's.
    """
    pixels = round(min(13, max(11, radius * 0.6)) if len(token.initials) == 1 else min(11, max(9, radius * 0.5)))
    if len(token.initials) > 2:
        pixels = max(9, pixels - 2)
    width = QFontMetrics(font(pixels, bold=True)).horizontalAdvance(token.initials)
    dense = max(token.initials, default="") >= _FIRST_CHINESE  # Such a character fills its square, corners and all.
    high = pixels + (5 if dense else 2)
    wide = min(max(high, width + 4), max(2 * _MARGIN, radius * 0.7))
    at = _towards(_tag_bearing(token), max(radius - 2, min(radius + 1, 26)))
    box = QRectF(round(at.x() - wide / 2), round(at.y() - high / 2), wide, high)
    painter.setPen(pen(DARK.colour("shadow"), 1))
    painter.setBrush(colour.lighter(125))
    corner = 2 if token.side != "players" else 4 if dense else high / 2
    painter.drawRoundedRect(box, corner, corner)
    _paint_letters(painter, token.initials, box.center(), pixels, DARK.colour("shadow"))


def _paint_small_letters(painter: QPainter, letters: str, radius: float) -> None:
    _paint_letters(painter, letters, QPointF(), round(radius * 1.15), QColor("white"))


def _paint_letters(painter: QPainter, letters: str, at: QPointF, pixels: int, colour: QColor) -> None:
    painter.setFont(font(pixels, bold=True))
    painter.setPen(colour)
    painter.drawText(QRectF(at.x() - 50, at.y() - 20, 100, 40), Qt.AlignmentFlag.AlignCenter, letters)


def _paint_health(painter: QPainter, health: float, radius: float, theme: Theme) -> None:
    half = min(40, max(7, radius * 0.62))
    bar = QRectF(-half, radius - 3, 2 * half, max(3, min(5, radius / 5)))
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


def _paint_corner(painter: QPainter, name: str, at: QPointF, radius: float, theme: Theme) -> None:
    size = min(9, max(6, radius * 0.32))
    painter.setPen(pen(theme.colour("line"), 1))
    painter.setBrush(theme.colour("window"))
    painter.drawEllipse(at, size, size)
    half = size * 0.76
    painter.drawImage(QRectF(at.x() - half, at.y() - half, 2 * half, 2 * half), glyph(name, theme.text, 36))


@lru_cache(maxsize=400)
def arrow_sprite(side: Side, active: bool, degrees: int, theme: Theme, ratio: float) -> QImage:
    """Returns the picture of an arrow that points at a figure outside the view. Its middle is `ARROW` from its edge."""
    image = blank(2 * ARROW, 2 * ARROW, ratio)
    with smooth_painter(image) as painter:
        painter.translate(ARROW, ARROW)
        painter.rotate(degrees)
        painter.setPen(pen(theme.colour("accent" if active else "window"), 1.5))
        painter.setBrush(theme.colour(side))
        painter.drawPath(path_through(((7, 0), (-6, 6), (-3, 0), (-6, -6)), closed=True))
    return image
