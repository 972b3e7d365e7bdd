"""Fire and danger maps, and comparing options."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QPainter

from tacmap.geometry.hexes import Hex
from tacmap.play.odds.maps import MapKind, OddsMap
from tacmap.rules.api.shapes import Line
from tacmap.scene.token import POSTURES
from tacmap.text import Text, percent, t
from tacmap.ui.features.odds.legend import CHOICES, OddsLegend
from tacmap.ui.features.odds.maps import OddsMaps
from tacmap.ui.features.odds.public import PublicOdds
from tacmap.ui.map.camera import Camera
from tacmap.ui.map.drawing import path_through, pen
from tacmap.ui.map.ground_picture import Coat
from tacmap.ui.map.labels import Label, Labels
from tacmap.ui.map.shading_painter import ShadingPainter, label_best_cover
from tacmap.ui.shell.commands import Command
from tacmap.ui.shell.language import language, tr, words
from tacmap.ui.shell.main_window import MainWindow
from tacmap.ui.shell.theme import theme

if TYPE_CHECKING:
    from tacmap.ui.features.attack.panel import AttackPanel

_MAPS: dict[MapKind, tuple[Text, str]] = {
    "fire": (t("odds.fire_map", "Fire map"), "W"),
    "danger": (t("odds.danger_map", "Danger map"), "D"),
}


class OddsLayer(QObject):
    """Draws odds on the GM's map: the shading, the chance under the pointer, and the danger along a path."""

    def __init__(self, window: MainWindow, maps: OddsMaps) -> None:
        super().__init__(window)
        self._view, self._workspace, self._maps = window.view, window.workspace, maps
        self._painter = ShadingPainter()
        self._buttons = {}
        for kind, (name, key) in _MAPS.items():
            name_and_key = tr("tool.tip", "{tool} ({key})", tool=name, key=key)
            self._buttons[kind] = window.rail.wire(f"{kind}-map", name_and_key, partial(maps.toggle, kind))
            self._buttons[kind].setCheckable(True)
        self._view.under.insert(-1, self._coats)  # Over the night, and under the fog.
        self._view.over.append(self._paint_over)
        self._view.pointed.connect(self._pointed)
        maps.changed.connect(self._changed)
        self._changed()

    def _changed(self) -> None:
        for kind, each in self._buttons.items():
            each.setChecked(kind == self._maps.kind)
        self._view.update()

    def _pointed(self) -> None:
        """Tells the odds maps which hex is pointed at.

        It passes None while the shooter is being dragged, since the pointer is on him, or during an attack, which has a
        caption of its own.
        """
        pointer, action = self._view.pointer, self._workspace.preview.action
        busy = action is not None and (action.kind != "move" or self._maps.kind == "fire")
        self._maps.point_at(pointer.hex if pointer and not busy else None)

    def _coats(self) -> Iterator[Coat]:
        if shading := self._maps.shading:
            yield self._painter.coat(shading, theme(), self._workspace.frame.backdrop)

    def _paint_over(self, painter: QPainter, camera: Camera, labels: Labels) -> None:
        if shading := self._maps.shading:
            label_best_cover(shading, camera, labels, language())
        if (found := self._maps.found) is None:
            return
        grid, at = found.area.grid, self._maps.pointed
        for step, danger in self.path_danger(found)[:-1]:
            labels.add(Label(((percent(danger), "text"),), camera.to_screen(grid.centre(step))))
        if at and (lines := self.reading(found, at)):
            outline = camera.transform.map(path_through(grid.corners(at).tolist(), closed=True))
            painter.strokePath(outline, pen(theme().colour("text"), 1.5))
            spot = camera.to_screen(grid.centre(at))
            labels.add(
                Label(tuple((words(line), "text") for line in lines), spot, camera.scale * 0.5 + 14, strong=True)
            )

    def reading(self, found: OddsMap, at: Hex) -> list[Text]:
        """Returns the lines of the odds label for a hex.

        The shading's own estimate stands in, marked as rough, until the exact chance arrives.
        """
        exact, estimate, lines = self._maps.exact, found.estimate(at), []
        if found.query.kind == "fire" and at == found.query.figure.hex:
            return []
        if exact is not None or estimate is not None:
            chance = f"≈{percent(estimate or 0)}" if exact is None else percent(exact)
            hit, danger = (
                t("odds.to_hit", "{chance} to hit", chance=chance),
                t("odds.here", "{chance} danger", chance=chance),
            )
            lines.append(hit if found.query.kind == "fire" else danger)
        if on_the_way := self.path_danger(found)[:-1]:
            worst = percent(max(danger for _, danger in on_the_way))
            lines.append(t("odds.on_the_way", "Up to {chance} on the way", chance=worst))
        return lines

    def path_danger(self, found: OddsMap) -> list[tuple[Hex, float]]:
        """Returns each hex and its danger along the path that the rules have drawn for the move in hand."""
        in_hand, path = self._workspace.in_hand, [found.query.figure.hex]
        if found.query.kind != "danger" or not in_hand or in_hand[0].kind != "move":
            return []
        for shape in in_hand[1].shapes:
            steps = [found.area.grid.hex_at(point) for point in shape.points] if isinstance(shape, Line) else []
            if steps[:1] == path[-1:]:
                path += steps[1:]
        return [(at, danger) for at in path[1:] if (danger := found.estimate(at)) is not None]


def install(window: MainWindow) -> None:
    workspace = window.workspace
    maps = workspace.part(OddsMaps)
    public = workspace.part(PublicOdds)
    OddsLayer(window, maps)
    OddsLegend(window.view, maps)

    def add_comparison(attack: "AttackPanel") -> None:
        from tacmap.ui.features.odds.compare_panel import ComparePanel

        panel = ComparePanel(workspace)
        attack.page.insertWidget(attack.page.indexOf(attack.notes), panel)
        panel.follow()

    window.side.attack_built.connect(add_comparison)

    def chosen(setting: str, value: str) -> bool:
        return bool(getattr(maps, setting) == value)

    submenu = t("odds.target_posture", "Odds against a figure")
    window.commands.add(
        [
            *(
                Command("view", name, partial(maps.toggle, kind), (key,), partial(chosen, "kind", kind))
                for kind, (name, key) in _MAPS.items()
            ),
            *(
                Command(
                    "view",
                    POSTURES[each],
                    partial(maps.assume, each),
                    (),
                    partial(chosen, "posture", each),
                    submenu=submenu,
                )
                for each in CHOICES
            ),
            Command(
                "players", t("odds.show", "Show this odds map"), public.toggle, (), lambda: public.shown is not None
            ),
        ]
    )
