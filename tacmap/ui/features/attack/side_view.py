"""Ground, floors, obstacles and the line of fire, seen from the side."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from tacmap.geometry.profile import Profile
from tacmap.ui.map.drawing import path_through, pen
from tacmap.ui.shell.language import tr
from tacmap.ui.shell.paint_guard import guarded
from tacmap.ui.shell.theme import theme


class SideView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._profile: Profile | None = None
        self.setFixedHeight(50)
        self.setAccessibleName(tr("side_view.name", "Side view of the line of fire"))

    def present(self, profile: Profile | None) -> None:
        self._profile = profile
        self.setFixedHeight(72 if profile and profile.floors else 50)
        self.setVisible(bool(profile and profile.length_yd))
        self.update()

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        if not (profile := self._profile) or not profile.length_yd:
            return
        floors = [height for _, _, height in profile.ground]
        low = min(*floors, profile.shooter[0], profile.target[0])
        high = max(*floors, profile.shooter[1], profile.target[1], low + 2) + 0.3
        colours, width, height = theme(), self.width(), self.height()

        def at(along: float, up: float) -> QPointF:
            return QPointF(
                14 + along / profile.length_yd * (width - 28), height - 6 - (up - low) / (high - low) * (height - 8)
            )

        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(self.rect(), colours.colour("window"))
            skyline = [at(x, floor).toTuple() for start, end, floor in profile.ground for x in (start, end)]
            edges = [(width, skyline[-1][1]), (width, height), (0, height), (0, skyline[0][1])]
            painter.fillPath(path_through([*skyline, *edges]), colours.colour("high_ground", 0.35))
            muzzle, feet, head = at(0, profile.muzzle), *(at(profile.length_yd, each) for each in profile.target)
            painter.fillPath(path_through(p.toTuple() for p in (muzzle, head, feet)), colours.colour("attack", 0.14))
            for start, end, bottom, top, solid in profile.obstacles:
                block = QRectF(at(start, top), at(end, bottom)).adjusted(-2, 0, 2, 0)
                painter.fillRect(block, colours.colour("dim") if solid else colours.colour("info", 0.3))
            painter.setPen(pen(colours.colour("warning"), 2))
            for start, end, level in profile.floors:
                painter.drawLine(at(start, level), at(end, level))
            painter.setPen(pen(colours.colour("attack"), 1.2))
            painter.drawLine(muzzle, head * 0.68 + feet * 0.32)
            for along, (floor, top) in ((0.0, profile.shooter), (profile.length_yd, profile.target)):
                painter.setPen(pen(colours.colour("text"), 3.5))
                painter.drawLine(at(along, floor) - QPointF(0, 2), at(along, top) + QPointF(0, 8))
                painter.drawEllipse(at(along, top) + QPointF(0, 2.5), 1, 1)
