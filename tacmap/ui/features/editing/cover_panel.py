"""The side panel for the selected cover. An edit goes to all of it."""

from functools import reduce

from PySide6.QtWidgets import QWidget

from tacmap.scene import Cover, Scene
from tacmap.scene.edits import edit_cover
from tacmap.scene.rooms import swap_door_and_window
from tacmap.schema import controls_of, replace, with_value
from tacmap.text import t
from tacmap.ui.shell.language import tr, words
from tacmap.ui.shell.workspace import Workspace
from tacmap.ui.tools.cover import with_effective_figures
from tacmap.ui.widgets.basic import MARGIN, Elided, button, column, label, scrolling
from tacmap.ui.widgets.form import Form

_TO_DOOR = t("cover.to_door", "Make it a door")
_TO_WINDOW = t("cover.to_window", "Make it a window")


class CoverPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.title, self._note, self.form = Elided("title"), label(role="dim", wrap=True), Form()
        self.form.edited.connect(self._edit)
        self._swap = button("", self._swap_kinds)
        self.setLayout(column(scrolling(column(self.title, self._note, self._swap, self.form, None, margin=MARGIN))))

    def present(self, cover: list[Cover]) -> None:
        first = cover[0]
        self.title.setText(
            words(first.label) if len(cover) == 1 else tr("cover.several", "{count} pieces of cover", count=len(cover))
        )
        if first.is_window:
            note = tr("cover.window", "Sight passes through its pane. The numbers are those of the wall round it.")
        elif first.preset.transparent:
            note = (
                tr("cover.clear", "It protects without hiding.")
                if first.preset.solid
                else tr("cover.rough", "It is bad footing.")
            )
        else:
            note = (
                tr("cover.solid", "It hides and protects.")
                if first.preset.solid
                else tr("cover.soft", "It hides without protecting.")
            )
        self._note.setText(note)
        self._swap.setVisible(all(each.is_opening and each.door == first.door for each in cover))
        self._swap.setText(words(_TO_WINDOW if first.door else _TO_DOOR))
        lockable = first.door or first.is_window or first.locked
        shown = {"open": first.door or first.open, "locked": lockable, "pane": first.is_window}
        controls = tuple(each for each in controls_of(first) if shown.get(each.key, True))
        self.form.present(with_effective_figures(controls, first, self._workspace))

    def _swap_kinds(self) -> None:
        cover = self._workspace.cover
        label = _TO_WINDOW if cover[0].door else _TO_DOOR
        self._workspace.edit(label, lambda scene: reduce(swap_door_and_window, cover, scene))

    def _edit(self, key: str, value: object) -> None:
        def edited(scene: Scene) -> Scene:
            for cover in self._workspace.cover:
                if key == "material":  # A new material brings its own figures.
                    cover = replace(cover, height=None, protection=None, other_protection={}, hp=None)
                scene = edit_cover(scene, with_value(cover, key, value))
            return scene

        self._workspace.edit(t("history.edit_cover", "Edit cover"), edited)
