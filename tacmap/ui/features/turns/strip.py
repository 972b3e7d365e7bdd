"""The round, and the figures in their order. A click selects one, and a drag reorders."""

import html
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QFontMetrics,
    QHelpEvent,
    QImage,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from tacmap.cache import per_object
from tacmap.play.knowledge.audience import Known, cast_of
from tacmap.play.run.turns import turn_order
from tacmap.rules.api.registry import system_of
from tacmap.rules.api.status import Status
from tacmap.scene import Scene, Side, Token
from tacmap.schema import replace
from tacmap.text import t
from tacmap.text.units import length_unit
from tacmap.ui.map.drawing import blank, pen, smooth_painter
from tacmap.ui.map.token_painter import side_shape
from tacmap.ui.shell.language import language, tr, words
from tacmap.ui.shell.paint_guard import guarded
from tacmap.ui.shell.theme import Theme, font, theme
from tacmap.ui.shell.workspace import Workspace
from tacmap.ui.tools.tool import SLOP_PIXELS
from tacmap.ui.widgets.health import paint_health

_HEIGHT, _GAP, _LEAST_WIDTH, _MOST_WIDTH = 44, 3, 52, 168
_USUAL_WIDTH, _COUNT_WIDTH, _LETTER_WIDTH = 104, 38, 20
_AILING = ("danger", "fire", "warning")
"""The tones of the badges that a card shows, worst first."""


class _Card(NamedTuple):
    token_id: int
    left: float
    width: float


def _lines(name: str, status: Status) -> tuple[str, str, str]:
    """Returns a figure's name, its health, and that it is out or else what ails it and what it is doing."""
    return _worded(status, name, language(), length_unit())


@per_object(512)
def _worded(status: Status, name: str, language: str, unit: str) -> tuple[str, str, str]:
    """Returns a card's lines, which depend on the window's language and on the unit of length."""
    ailments = [] if status.out else [each for each in status.badges if each.tone in _AILING]
    worst_first = [each.label for each in sorted(ailments, key=lambda each: _AILING.index(each.tone))]
    why_out = next((each.label for each in status.badges if each.condition == "dead"), status.health_word)
    told = map(words, (*worst_first, why_out if status.out else status.doing))
    health = words(status.health_figure)
    return name, health, " · ".join(dict.fromkeys(each for each in told if each and each != health))


class _Face(NamedTuple):
    """All that a card shows."""

    lines: tuple[str, str, str]
    width: float
    side: Side
    health: float
    out: bool
    hidden: bool
    active: bool
    selected: bool
    letter: str
    """The players' letter for the figure, or empty if it has none or there is no room."""


@lru_cache(maxsize=128)
def _picture_of(card: _Face, colours: Theme, ratio: float) -> QImage:
    image, (name, health, doing) = blank(card.width, _HEIGHT, ratio), card.lines
    edge = "accent" if card.active else "dim" if card.selected else "line"
    numbered = len(name.rpartition(" ")[2]) <= 2  # "Guard 12" must keep its 12.
    aside = _LETTER_WIDTH if card.letter else 0
    name_box = QRectF(14, 2, card.width - 15 - aside, 14)
    with smooth_painter(image) as painter:
        painter.setOpacity(0.5 if card.out else 1)
        painter.setPen(pen(colours.colour(edge), 1, dashed=card.hidden))
        painter.setBrush(colours.colour("accent", 0.16) if card.active else colours.colour("panel"))
        painter.drawRoundedRect(QRectF(0.5, 0.5, card.width - 1, _HEIGHT - 1), 6, 6)
        painter.fillPath(side_shape(card.side, 3.5).translated(7.5, 9), colours.colour(card.side))
        paint_health(painter, QRectF(3, 17, card.width - 6, 12), card.health)
        for text, face, colour, box in (
            (name, font(11 if card.width > 76 else 10, bold=card.active), "text", name_box),
            (health, font(10), "text", QRectF(5, 16, card.width - 7, 14)),
            (doing, font(10), "dim", QRectF(5, 29, card.width - 7, 14)),
        ):
            painter.setFont(face)
            painter.setPen(colours.colour(colour))
            cut = Qt.TextElideMode.ElideMiddle if text is name and numbered else Qt.TextElideMode.ElideRight
            shown = QFontMetrics(face).elidedText(text, cut, int(box.width()))
            painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, shown)
        if aside:
            painter.setFont(font(11, bold=True))
            painter.setPen(colours.colour(card.side))
            painter.drawText(QRectF(card.width - aside, 2, aside, 14), Qt.AlignmentFlag.AlignCenter, card.letter)
    return image


def _fitted(widths: list[float], room: float) -> list[float]:
    """Narrows the widest cards first until all fit, but none below the least width."""
    left = room - _GAP * (len(widths) - 1)
    for done, width in enumerate(sorted(widths)):
        if width > (share := left / (len(widths) - done)):
            return [min(each, max(_LEAST_WIDTH, int(share))) for each in widths]
        left -= width
    return widths


@lru_cache(maxsize=4)
def _places(names: tuple[str, ...], room: int) -> list[tuple[float, float]]:
    """Returns the left edge and the width of each name's card."""
    metrics, beside = QFontMetrics(font(11, bold=True)), 16 + _LETTER_WIDTH
    wanted = [float(max(_USUAL_WIDTH, min(_MOST_WIDTH, metrics.horizontalAdvance(each) + beside))) for each in names]
    widths = _fitted(wanted, room)
    return [*zip(accumulate((each + _GAP for each in widths), initial=0.0), widths, strict=False)]


def move_in_order(workspace: Workspace, token_id: int, place: int) -> None:
    """Moves a figure to an index in the turn order, as one undo step."""
    encounter = workspace.session.encounter
    order = [token.id for token in turn_order(encounter.scene, encounter.turn) if token.id != token_id]
    order.insert(max(0, place), token_id)
    turn = replace(encounter.turn, order=tuple(order))
    workspace.session.commit(t("history.reorder", "Change the turn order"), replace(encounter, turn=turn))


class TurnStrip(QWidget):
    picked = Signal(int)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._cards: list[_Card] = []
        self._order: list[Token] = []
        self._laid_out: object = None
        """The ids, the names and the width that the cards were placed for."""
        self._faces: list[tuple[float, _Face]] = []
        """The cards in view, each after its left edge."""
        self._scroll = 0.0
        self._active: int | None = None
        self._pressed: tuple[_Card, float] | None = None
        self._dragged_to: float | None = None
        self.setFixedHeight(_HEIGHT)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setAccessibleName(tr("strip.name", "Turn order"))
        self._cast: tuple[Scene | None, dict[int, Known]] = None, {}
        self._lettered = workspace.lettered
        workspace.changed.connect(self._present)
        workspace.circumstances_changed.connect(self._follow_the_letters)
        self._present()

    def _present(self) -> None:
        encounter = self._workspace.session.encounter
        self._order = turn_order(encounter.scene, encounter.turn)
        self._lay_out(tuple(each.id for each in self._order), tuple(each.name for each in self._order))
        if self._active != encounter.turn.active:
            self._active = encounter.turn.active
            self._scroll = next((c.left - self.width() / 4 for c in self._cards if c.token_id == self._active), 0)
        self._scroll_by(0)

    def _follow_the_letters(self) -> None:
        if self._lettered != self._workspace.lettered:
            self._lettered = self._workspace.lettered
            self._scroll_by(0)

    def known_as(self, token_id: int) -> Known | None:
        """Returns the players' name and letter for a figure, if their window is open and it has a letter."""
        if not self._lettered:
            return None
        if self._cast[0] is not (scene := self._workspace.scene):
            self._cast = scene, cast_of(scene)
        known = self._cast[1].get(token_id)
        return known if known and known.letter else None

    def _lay_out(self, ids: tuple[int, ...], names: tuple[str, ...]) -> None:
        if (ids, names, self.width()) != self._laid_out:
            self._laid_out = ids, names, self.width()
            self._cards = [_Card(each, *place) for each, place in zip(ids, _places(names, self.width()), strict=True)]
            self.setAccessibleDescription(", ".join(names))
            self.update()

    def _scroll_by(self, pixels: float) -> None:
        end = self._cards[-1].left + self._cards[-1].width if self._cards else 0
        self._scroll = max(0, min(end - self.width(), self._scroll + pixels))
        before, after = self.out_of_view()
        shown = slice(max(0, before - 1), len(self._cards) - after + 1)
        pairs = zip(self._cards[shown], self._order[shown], strict=True)
        faces = [(card.left - round(self._scroll), self._face(token, card.width)) for card, token in pairs]
        if faces != self._faces:
            self._faces = faces
            self.update()

    def out_of_view(self) -> tuple[int, int]:
        """Returns how many cards are cut off or hidden at the left, and at the right."""
        whole = bisect_right(self._cards, self._scroll + self.width() + 1, key=lambda card: card.left + card.width)
        return bisect_left(self._cards, self._scroll - 1, key=lambda card: card.left), len(self._cards) - whole

    def centre_of(self, token_id: int) -> QPointF:
        card = next(card for card in self._cards if card.token_id == token_id)
        return QPointF(card.left + card.width / 2 - self._scroll, _HEIGHT / 2)

    def lines_of(self, token_id: int) -> tuple[str, str, str]:
        """Returns what a figure's card says."""
        return self._face(self._workspace.scene.token(token_id), 0).lines

    def _card_at(self, x: float) -> _Card | None:
        return next((card for card in self._cards if 0 <= x + self._scroll - card.left <= card.width), None)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            card = self._card_at(event.pos().x())
            known = self.known_as(card.token_id) if card else None
            theirs = tr("strip.known_as", "The players call it “{name}”", name=known.name) if known else ""
            text = html.escape(" · ".join(filter(None, (*self.lines_of(card.token_id), theirs)))) if card else ""
            QToolTip.showText(event.globalPos(), text and f"<qt>{text}</qt>", self)
            return True
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._active = None
        self._present()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._scroll_by(-(event.angleDelta().x() or event.angleDelta().y()) / 2)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        before, after = self.out_of_view()
        if before and event.position().x() < _COUNT_WIDTH:
            self._scroll_by(-0.7 * self.width())
        elif after and event.position().x() > self.width() - _COUNT_WIDTH:
            self._scroll_by(0.7 * self.width())
        else:
            card = self._card_at(event.position().x())
            self._pressed = (card, event.position().x() + self._scroll) if card else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x = event.position().x() + self._scroll
        if self._pressed and abs(x - self._pressed[1]) > SLOP_PIXELS:
            self._dragged_to = x
            self._scroll_by(12 * ((event.position().x() > self.width()) - (event.position().x() < 0)))
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, x, self._pressed, self._dragged_to = self._pressed, self._dragged_to, None, None
        if pressed and self._workspace.scene.find(token_id := pressed[0].token_id):
            if x is None:
                self.picked.emit(token_id)
            else:
                move_in_order(
                    self._workspace,
                    token_id,
                    sum(c.left + c.width / 2 < x for c in self._cards if c.token_id != token_id),
                )
        self.update()

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            for left, face in (*self._faces, *self._dragged_face()):
                painter.drawImage(QPointF(left, 0), _picture_of(face, theme(), self.devicePixelRatioF()))
            before, after = self.out_of_view()
            if before:
                self._paint_count(painter, f"‹ {before}", 0)
            if after:
                self._paint_count(painter, f"{after} ›", self.width() - _COUNT_WIDTH)

    def _paint_count(self, painter: QPainter, text: str, left: float) -> None:
        box, colours = QRectF(left, 0, _COUNT_WIDTH, _HEIGHT), theme()
        painter.fillRect(box, colours.colour("window"))
        painter.setFont(font(12, bold=True))
        painter.setPen(colours.colour("text"))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

    def _dragged_face(self) -> Iterator[tuple[float, _Face]]:
        if self._pressed and self._dragged_to is not None:
            token_id, _, width = self._pressed[0]
            if token := self._workspace.scene.find(token_id):
                yield self._dragged_to - width / 2 - round(self._scroll), self._face(token, width)

    def _face(self, token: Token, width: float) -> _Face:
        status = system_of(scene := self._workspace.scene).status(scene, token)
        marks = token.hidden, token.id == self._active, token.id in self._workspace.token_ids
        letter = known.letter if width > 76 and (known := self.known_as(token.id)) else ""
        return _Face(_lines(token.name, status), width, token.side, status.health, status.out, *marks, letter)
