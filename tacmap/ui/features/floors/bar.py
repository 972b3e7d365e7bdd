"""The card over the map from which the Building tool's parts are picked."""

from functools import partial

from PySide6.QtWidgets import QLayout, QWidget

from tacmap.schema import controls_of
from tacmap.ui.map.view import MapView
from tacmap.ui.shell.language import words
from tacmap.ui.tools.building import PARTS, BuildingTool, Part
from tacmap.ui.widgets.basic import MARGIN, button, column, named, row
from tacmap.ui.widgets.form import Form


class BuildingBar(QWidget):
    def __init__(self, view: MapView, tool: BuildingTool) -> None:
        super().__init__(view)
        named(self, "card")
        self._view, self._tool = view, tool
        self._buttons = {part: button(words(name), partial(self.choose, part)) for part, name in PARTS.items()}
        for each in self._buttons.values():
            each.setCheckable(True)
        self._form = Form(in_a_row=True)
        self._form.edited.connect(tool.set_option)
        layout = column(row(*self._buttons.values(), gap=4), row(self._form, None), margin=6)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(layout)
        self.move(MARGIN, MARGIN)
        view.tool_changed.connect(self._present)
        view.workspace.changed.connect(self._present)
        self._present()

    def choose(self, part: Part) -> None:
        """Takes up the Building tool with one of its parts."""
        self._view.use(self._tool)
        self._tool.choose(part)
        self._present()

    def _present(self) -> None:
        self.setVisible(self._view.tool is self._tool)
        if self._view.tool is self._tool:
            self._form.present(controls_of(self._tool.options))
            for part, each in self._buttons.items():
                each.setChecked(part == self._tool.part)
