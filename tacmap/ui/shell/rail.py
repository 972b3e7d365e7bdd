"""The column of buttons beside the map."""

from collections.abc import Callable

from PySide6.QtWidgets import QToolButton, QWidget

from tacmap.ui.widgets.basic import column, icon_button, named, tip

_TOOL, _OTHER = 20, 24
_TOP = {
    **dict.fromkeys(("select", "token", "ground", "cover", "ruler", "building", "scale"), _TOOL),
    "library": _OTHER,
    **dict.fromkeys(("brush", "light", "fog"), _TOOL),
}
_BOTTOM = dict.fromkeys(("fire-map", "danger-map", "undo", "redo", "fit"), _OTHER)
"""Each button's icon, and its size in pixels."""


class Rail(QWidget):
    """Has all its buttons from the first picture on. Features then give each its name and its use."""

    def __init__(self) -> None:
        super().__init__()
        named(self, "bar")
        self.buttons = {icon: icon_button(icon, "", size=size) for icon, size in (_TOP | _BOTTOM).items()}
        top, bottom = (column(*map(self.buttons.get, part), gap=1) for part in (_TOP, _BOTTOM))
        self.setLayout(column(top, None, bottom, margin=5))

    def wire(self, icon: str, description: str, clicked: Callable[[], object]) -> QToolButton:
        """Names the button with this icon, says what a click on it does, and returns it."""
        button = self.buttons[icon]
        button.setAccessibleName(description)
        tip(button, description)
        button.clicked.connect(lambda: clicked())
        return button
