"""The list of floors in the map's corner, where one is shown, renamed, raised or deleted."""

from functools import partial
from typing import Annotated

from PySide6.QtWidgets import QPushButton, QWidget

from tacmap.scene import GROUND, Scene
from tacmap.scene.levels import edit_level, remove_level
from tacmap.schema import Field, Record, controls_of, with_value
from tacmap.text import t
from tacmap.ui.map.view import MapView
from tacmap.ui.shell.language import tr, words
from tacmap.ui.widgets.basic import (
    MARGIN,
    button,
    clear,
    column,
    holding,
    icon_button,
    literal,
    named,
    row,
    shortened,
    tip,
)
from tacmap.ui.widgets.form import Form
from tacmap.views.floors import level_label

_NAME_PIXELS = 150
_EDITOR_PIXELS = 230
_MOST_LISTED = 7


class _Details(Record, frozen=True):
    name: Annotated[str, Field(t("cover.name", "Name"), longest=200)]
    height: Annotated[float, Field(t("cover.height", "Height"), 0, 1000, length=True)]
    protection: Annotated[float, Field(t("cover.protection", "Protection"), 0, 1e6)]


class FloorSwitcher(QWidget):
    """It is hidden while the map has only the ground. Of a tall building it lists the floors near the one shown."""

    def __init__(self, view: MapView) -> None:
        super().__init__(view)
        named(self, "card")
        self._view, self._workspace = view, view.workspace
        self._buttons: dict[str, QPushButton] = {}
        self._list, self._form = column(gap=2), Form()
        self._form.edited.connect(self._edit)
        self._more = icon_button("more", tr("floor.edit", "Edit this floor"), self._present)
        self._more.setCheckable(True)
        self._editor = holding(column(self._form, button(tr("floor.delete", "Delete this floor"), self._delete), None))
        self._editor.setFixedWidth(_EDITOR_PIXELS)
        self.setLayout(row(self._list, column(self._more, None), self._editor, gap=4, margin=6))
        self._workspace.changed.connect(self._present)
        view.camera_moved.connect(self._place)
        self._present()

    def _details(self) -> _Details:
        level = self._workspace.scene.map.level(self._workspace.level)
        return _Details(level.name, level.height, level.protection_in(self._workspace.scene.system))

    def _present(self) -> None:
        shown, levels = self._workspace.level, self._workspace.scene.map.levels_upwards[::-1]
        self.setVisible(len(levels) > 1)
        if len(levels) == 1:
            return
        first = max(0, min(levels.index(shown) - _MOST_LISTED // 2, len(levels) - _MOST_LISTED))
        if (listed := levels[first : first + _MOST_LISTED]) != [*self._buttons]:
            self._fill(listed)
        for level, each in self._buttons.items():
            each.setChecked(level == shown)
        self._more.setEnabled(shown != GROUND)
        self._editor.setVisible(shown != GROUND and self._more.isChecked())
        if shown != GROUND:
            self._form.present(controls_of(self._details()))
        self._place()

    def _fill(self, levels: list[str]) -> None:
        clear(self._list)
        self._buttons = {}
        names = shortened([words(level_label(each)) for each in levels], self.fontMetrics(), _NAME_PIXELS)
        for level, name in zip(levels, names, strict=True):
            self._buttons[level] = each = button("", partial(self._show, level))
            each.setText(literal(name))
            each.setCheckable(True)
            tip(each, tr("floor.tip", "Show this floor (Page Up, Page Down)"))
            self._list.addWidget(each)
            each.show()
        self._list.addStretch()

    def _place(self) -> None:
        if not self.isHidden():
            self.adjustSize()
            self.move(MARGIN, (self._view.height() - self.height()) // 2)

    def _show(self, level: str) -> None:
        self._workspace.show_level(level)
        self._present()

    def _edit(self, key: str, value: object) -> None:
        workspace = self._workspace
        if workspace.level == GROUND:  # A field that is left as the floor changes still reports its value.
            return
        with workspace.reporting():
            details = with_value(self._details(), key, value)
            scene = edit_level(workspace.scene, workspace.level, **{key: getattr(details, key)})
            workspace.session.commit(t("floor.edit", "Edit this floor"), scene)
            workspace.show_level(details.name)

    def _delete(self) -> None:
        def without_it(scene: Scene) -> Scene:
            return remove_level(scene, self._workspace.level)

        self._more.setChecked(False)
        self._workspace.edit(t("floor.delete", "Delete this floor"), without_it)
