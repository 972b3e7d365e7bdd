"""The target's body: each location as exposed, half or covered, with its chance to hit."""

from functools import cache

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QBrush, QMouseEvent, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QWidget

from tacmap.rules.api.plan import DiagramLocation
from tacmap.text import Text, percent, t
from tacmap.ui.map.drawing import pen
from tacmap.ui.shell.language import tr
from tacmap.ui.shell.paint_guard import guarded
from tacmap.ui.shell.theme import font, theme
from tacmap.ui.widgets.basic import tip

LEVELS: dict[str, Text] = {
    "exposed": t("level.exposed", "exposed"),
    "half": t("level.half", "half exposed"),
    "covered": t("level.covered", "covered"),
}
_WIDTH, _HEIGHT = 140, 172
# Left, top, width, height and corner radius, about the middle. The figure faces the viewer. Later parts lie on top.
_PARTS = {
    "right_leg": (-19, 104, 17, 54, 6), "left_leg": (2, 104, 17, 54, 6),
    "right_foot": (-25, 159, 23, 10, 4), "left_foot": (2, 159, 23, 10, 4),
    "right_arm": (-35, 42, 13, 48, 6), "left_arm": (22, 42, 13, 48, 6),
    "right_hand": (-36, 91, 13, 13, 6), "left_hand": (23, 91, 13, 13, 6),
    "torso": (-20, 41, 40, 50, 7), "chest": (-20, 41, 40, 31, 7), "abdomen": (-19, 73, 38, 18, 4),
    "groin": (-19, 92, 38, 11, 4), "neck": (-7, 32, 14, 8, 2), "head": (-14, 2, 28, 34, 12),
    "face": (-13, 14, 26, 18, 7), "skull": (-14, 1, 28, 12, 6), "eye": (-9, 16, 18, 6, 3),
    "vitals": (-11, 47, 22, 16, 6),
}  # fmt: skip
# Where each chance is written: beside the figure with a leader line, or on the part itself.
_FIGURES = {
    "skull": (-1, 6), "face": (-1, 26), "eye": (1, 16), "neck": (1, 33), "head": (1, 18), "vitals": (1, 50),
    "right_arm": (-1, 66), "left_arm": (1, 72), "right_hand": (-1, 97), "left_hand": (1, 97), "groin": (0, 97),
    "right_leg": (-1, 130), "left_leg": (1, 130), "right_foot": (-1, 164), "left_foot": (1, 164),
    "torso": (0, 77), "chest": (0, 56), "abdomen": (0, 82),
}  # fmt: skip


@cache
def _path(part: str) -> QPainterPath:
    left, top, width, height, radius = _PARTS[part]
    path = QPainterPath()
    path.addRoundedRect(QRectF(left + _WIDTH / 2, top, width, height), radius, radius)
    return path


class BodyDiagram(QWidget):
    aimed = Signal(object)
    """Emits the key of a location that is clicked."""
    overridden = Signal(object)
    """Emits a location that is right-clicked, to change its exposure."""

    def __init__(self) -> None:
        super().__init__()
        self._locations: tuple[DiagramLocation, ...] = ()
        self._hovered: DiagramLocation | None = None
        self.setFixedSize(_WIDTH, _HEIGHT)
        self.setMouseTracking(True)
        self.setAccessibleName(tr("body.name", "Body diagram"))

    def present(self, locations: tuple[DiagramLocation, ...]) -> None:
        if locations != self._locations:
            self._locations = locations
            self.update()

    def _drawn(self) -> list[tuple[str, DiagramLocation]]:
        owners = {part: location for location in reversed(self._locations) for part in location.parts}
        return [(part, owners[part]) for part in _PARTS if part in owners]

    def centre_of(self, part: str) -> QPointF:
        return QPointF(_path(part).boundingRect().center().x(), _FIGURES[part][1])

    def _under(self, at: QPointF) -> DiagramLocation | None:
        return next((location for part, location in reversed(self._drawn()) if _path(part).contains(at)), None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hovered = location = self._under(event.position())
        if location:
            words_for = tr(
                "body.tip", "{location}: {level}. Click to aim here; right-click to change its cover.",
                location=location.label, level=LEVELS[location.exposure],
            )  # fmt: skip
        tip(self, words_for if location else "")
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._hovered = None
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (location := self._under(event.position())) and event.button() == Qt.MouseButton.RightButton:
            self.overridden.emit(location)
        elif location:
            self.aimed.emit(location.key)

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            drawn = self._drawn()
            for part, location in drawn:
                self._paint_part(painter, _path(part), location)
            painter.setFont(font(10))
            for part, location in drawn:
                if location.chance is not None and part == location.parts[0]:
                    self._paint_chance(painter, part, location, location.chance)

    def _paint_part(self, painter: QPainter, path: QPainterPath, location: DiagramLocation) -> None:
        """Paints a body part by its exposure: filled, half filled, or hatched when covered."""
        colours = theme()
        fill = colours.colour("accent") if location.chosen else colours.colour("info", 0.62)
        painter.fillPath(path, colours.colour("window"))
        if location.exposure != "exposed":
            painter.fillPath(path, QBrush(colours.colour("dim", 0.55), Qt.BrushStyle.BDiagPattern))
        if location.exposure != "covered":
            box = path.boundingRect()
            painter.setClipRect(box.adjusted(0, 0, 0, -box.height() / 2 if location.exposure == "half" else 0))
            painter.fillPath(path, colours.colour("window"))
            painter.fillPath(path, fill)
            painter.setClipping(False)
        edge = "text" if location == self._hovered else "accent" if location.chosen else "line"
        painter.strokePath(path, pen(colours.colour(edge), 1 if edge == "line" else 1.5))

    def _paint_chance(self, painter: QPainter, part: str, location: DiagramLocation, chance: float) -> None:
        side, y = _FIGURES[part]
        text, box = percent(chance), _path(part).boundingRect()
        colour = "accent" if location.chosen else "dim" if location.exposure == "covered" else "text"
        if side:
            edge = _WIDTH / 2 + side * 39
            painter.setPen(pen(theme().colour("line"), 1))
            painter.drawLine(QPointF(box.right() if side > 0 else box.left(), y), QPointF(edge - side, y))
            spot = QRectF(edge if side > 0 else edge - 40, y - 7, 40, 14)
            align = Qt.AlignmentFlag.AlignLeft if side > 0 else Qt.AlignmentFlag.AlignRight
        else:
            spot, align = QRectF(_WIDTH / 2 - 15, y - 5.5, 30, 11), Qt.AlignmentFlag.AlignHCenter
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme().colour("window", 0.8))
            painter.drawRoundedRect(spot, 4, 4)
        painter.setPen(theme().colour(colour))
        painter.drawText(spot, align | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, text)
