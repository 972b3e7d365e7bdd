"""The target's body: each location as exposed, half or covered, with its chance to hit."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QBrush, QMouseEvent, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QWidget

from tacmap.rules.api.plan import DiagramLocation
from tacmap.text import Text, percent, t
from tacmap.ui.features.attack.body_plans import HEIGHT, WIDTH, plan_for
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


class BodyDiagram(QWidget):
    aimed = Signal(object)
    """Emits the key of a location that is clicked."""
    overridden = Signal(object)
    """Emits a location that is right-clicked, to change its exposure."""

    def __init__(self) -> None:
        super().__init__()
        self._locations: tuple[DiagramLocation, ...] = ()
        self._plan = plan_for(())
        self._hovered: DiagramLocation | None = None
        self.setFixedSize(WIDTH, HEIGHT)
        self.setMouseTracking(True)
        self.setAccessibleName(tr("body.name", "Body diagram"))

    def present(self, locations: tuple[DiagramLocation, ...]) -> None:
        if locations != self._locations:
            self._locations = locations
            self._plan = plan_for(part for location in locations for part in location.parts)
            self.update()

    def _drawn(self) -> list[tuple[str, DiagramLocation]]:
        owners = {part: location for location in reversed(self._locations) for part in location.parts}
        return [(part, owners[part]) for part in self._plan.parts if part in owners]

    def centre_of(self, part: str) -> QPointF:
        return QPointF(self._plan.parts[part].path.boundingRect().center().x(), self._plan.parts[part].y)

    def _under(self, at: QPointF) -> DiagramLocation | None:
        return next(
            (location for part, location in reversed(self._drawn()) if self._plan.parts[part].path.contains(at)), None
        )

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
                self._paint_part(painter, self._plan.parts[part].path, location)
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
        _, side, y = self._plan.parts[part]
        text, box = percent(chance), self._plan.parts[part].path.boundingRect()
        colour = "accent" if location.chosen else "dim" if location.exposure == "covered" else "text"
        if side:
            edge = WIDTH / 2 + side * self._plan.margin
            painter.setPen(pen(theme().colour("line"), 1))
            painter.drawLine(QPointF(box.right() if side > 0 else box.left(), y), QPointF(edge - side, y))
            spot = QRectF(edge if side > 0 else edge - 40, y - 7, 40, 14)
            align = Qt.AlignmentFlag.AlignLeft if side > 0 else Qt.AlignmentFlag.AlignRight
        else:
            spot, align = QRectF(WIDTH / 2 - 15, y - 5.5, 30, 11), Qt.AlignmentFlag.AlignHCenter
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme().colour("window", 0.8))
            painter.drawRoundedRect(spot, 4, 4)
        painter.setPen(theme().colour(colour))
        painter.drawText(spot, align | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, text)
