"""The weapon chips and the facing handle beside the selected token."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter

from tacmap.rules.api.registry import system_of
from tacmap.scene import Scene, Token
from tacmap.ui.map.camera import Camera
from tacmap.ui.map.drawing import pen
from tacmap.ui.map.labels import Labels, pill
from tacmap.ui.shell.language import tr, words
from tacmap.ui.shell.theme import font, theme
from tacmap.ui.tools.picking import token_under
from tacmap.ui.tools.tool import Pointer
from tacmap.ui.widgets.basic import shortened
from tacmap.views.floors import middles_of_figures

_HEIGHT, _GAP, _MOST_CHIPS = 20, 3, 4
_NOTE_HEIGHT = 20
_NAME_PIXELS = (130, 60, 0)
_HIDES_A_FIGURE = 2
_HANDLE_CLEAR_PIXELS = 16


class ChipBox(NamedTuple):
    """One weapon's chip beside a token, laid out in screen pixels."""

    weapon: int
    text: str
    rect: QRectF
    in_hand: bool
    usable: bool
    folded: int = 0
    """On the last chip, how many weapons have none."""
    leftward: bool = False
    """Whether it is to the left of its token."""
    upward: bool = False
    """Whether its column is above the token, and so is counted from the bottom."""


def _radius(token: Token, camera: Camera) -> float:
    return max(8, (token.radius + 0.46) * camera.scale)


def facing_handle(scene: Scene, token: Token, camera: Camera) -> QPointF:
    """Returns the screen position of the handle that turns a token."""
    angle, reach = math.radians(scene.grid.bearing(token.facing)), _radius(token, camera) + 15
    return camera.to_screen(scene.grid.centre(token.hex)) + QPointF(math.sin(angle), -math.cos(angle)) * reach


def free_handle(scene: Scene, token: Token, camera: Camera, level: str) -> QPointF | None:
    """Returns `facing_handle`, or None if it would lie on another figure, whose clicks it must not seem to take."""
    pixel = facing_handle(scene, token, camera)
    at = camera.to_map(pixel)
    pointer = Pointer(pixel, at, scene.grid.hex_at(at), camera, level=level)
    return None if token_under(scene, pointer, _HANDLE_CLEAR_PIXELS, token.id) else pixel


def chips_of(scene: Scene, token: Token, camera: Camera, covered: Sequence[QRectF] = ()) -> list[ChipBox]:
    """Lays out a token's weapon chips in a column beside it, where they hide no figure and are not `covered`.

    In a crowd the names shrink until it fits. Of many weapons, the first few show and the one in hand. The card
    lists them all, under the same numbers.
    """
    status, metrics = system_of(scene).status(scene, token), QFontMetrics(font(11))
    first_the_held = sorted(range(len(status.weapons)), key=lambda n: status.weapons[n].id != status.in_hand)
    numbers = sorted(first_the_held[:_MOST_CHIPS])
    weapons, folded = [status.weapons[n] for n in numbers], len(first_the_held) - len(numbers)
    if not weapons or not camera.shows(scene.grid.centre(token.hex)):
        return []
    layouts = []
    for name_pixels in _NAME_PIXELS:
        names = shortened([chip.name for chip in weapons], metrics, name_pixels)
        states = [words(chip.state) if name_pixels == _NAME_PIXELS[0] else "" for chip in weapons]
        texts = [f"{n + 1}  {name}  {state}".strip() for n, name, state in zip(numbers, names, states, strict=True)]
        width, height = max(map(metrics.horizontalAdvance, texts)) + 16, len(texts) * (_HEIGHT + _GAP) - _GAP
        height += _NOTE_HEIGHT if folded else 0
        layouts.append((*_best_place(scene, token, camera, width, height, covered), texts))
        if layouts[-1][0] < _HIDES_A_FIGURE:
            break
    _, box, texts = min(layouts, key=lambda layout: layout[0])
    at = camera.to_screen(scene.grid.centre(token.hex))
    upward = box.bottom() < at.y()
    first = QRectF(box.x(), box.bottom() - _HEIGHT if upward else box.y(), box.width(), _HEIGHT)
    step = (_HEIGHT + _GAP) * (-1 if upward else 1)
    chips = [
        ChipBox(chip.id, text, first.translated(0, n * step), chip.id == status.in_hand, chip.usable, upward=upward)
        for n, (text, chip) in enumerate(zip(texts, weapons, strict=True))
    ]
    if box.right() < at.x():
        chips = [chip._replace(leftward=True) for chip in chips]
    return [*chips[:-1], chips[-1]._replace(folded=folded)]


def _best_place(
    scene: Scene, token: Token, camera: Camera, width: float, height: float, covered: Sequence[QRectF]
) -> tuple[float, QRectF]:
    at, gap = camera.to_screen(scene.grid.centre(token.hex)), _radius(token, camera) + 24
    lefts, tops = (-width / 2, -width - gap, gap), (gap, -height / 2, -gap - height)
    boxes = [QRectF(at.x() + x, at.y() + y, width, height) for y in tops for x in lefts]
    del boxes[3]  # That one lies on the token itself.
    view, ahead = QRectF(0, 0, camera.width, camera.height), facing_handle(scene, token, camera) - at
    (xs, ys), room = (middles_of_figures(scene) * camera.scale + camera.offset).T, camera.scale / 2
    spaces = np.array([box.adjusted(-room, -room - 16, room, room).getCoords() for box in boxes]).T[..., None]
    left, top, right, bottom = spaces
    own = ((left <= at.x()) & (at.x() <= right) & (top <= at.y()) & (at.y() <= bottom))[:, 0]
    hiding = ((left <= xs) & (xs <= right) & (top <= ys) & (ys <= bottom)).sum(axis=1) - own

    def cost(box: QRectF, hidden: int) -> float:
        away = box.center() - at
        aside = (QPointF.dotProduct(away, ahead) > 0) + bool(round(away.x()) and round(away.y())) / 2
        aside += (not round(away.x())) / 4  # Else a small turn would send them from one side to the next.
        return 100 * (not view.contains(box) or any(map(box.intersects, covered))) + _HIDES_A_FIGURE * hidden + aside

    return min(zip(map(cost, boxes, hiding.tolist()), boxes, strict=True), key=lambda place: place[0])


def _trimmed(chip: ChipBox, metrics: QFontMetrics) -> ChipBox:
    """Returns a chip that shows alone, no wider than its words."""
    spare = chip.rect.width() - metrics.horizontalAdvance(chip.text) - 16
    return chip._replace(
        rect=chip.rect.adjusted(spare, 0, 0, 0) if chip.leftward else chip.rect.adjusted(0, 0, -spare, 0)
    )


def paint_chips(painter: QPainter, chips: list[ChipBox], labels: Labels) -> None:
    painter.setFont(font(11))
    ratio = painter.device().devicePixelRatioF()
    for chip in chips if len(chips) != 1 else [_trimmed(chips[0], painter.fontMetrics())]:
        painter.setPen(pen(theme().colour("accent" if chip.in_hand and len(chips) > 1 else "line"), 1))
        painter.setBrush(theme().colour("raised", 0.95))
        painter.drawRoundedRect(chip.rect, 10, 10)
        painter.setPen(theme().colour("text" if chip.usable else "dim"))
        painter.drawText(chip.rect.adjusted(8, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, chip.text)
        labels.keep_clear((chip.rect.left(), chip.rect.top(), chip.rect.right(), chip.rect.bottom()))
        if chip.folded:
            note = pill(((tr("chips.folded", "+{n} on the card", n=chip.folded), "dim"),), False, 10, theme(), ratio)
            down = -_NOTE_HEIGHT if chip.upward else _HEIGHT + _GAP
            painter.drawImage(chip.rect.topLeft() + QPointF(0, down), note)


def paint_handle(painter: QPainter, at: QPointF, square: bool = False) -> None:
    painter.setPen(pen(theme().colour("window"), 1.5))
    painter.setBrush(theme().colour("accent"))
    if square:
        painter.drawRect(QRectF(at.x() - 4, at.y() - 4, 8, 8))
    else:
        painter.drawEllipse(at, 4.5, 4.5)
