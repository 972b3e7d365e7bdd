"""Asks for the scale of each imported map, when its scene is first looked at."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject

from tacmap.play.setup.scaling import Stretch, rescaled
from tacmap.play.state.history import History
from tacmap.scene import Picture, Scene
from tacmap.text import Text, t
from tacmap.ui.features.scenes.model import Scenes
from tacmap.ui.shell.main_window import MainWindow
from tacmap.ui.shell.workspace import Notice
from tacmap.ui.tools.scale import STEP, ScaleTool
from tacmap.ui.widgets.length_card import Asked, LengthCard, Switch


def _with_walls(scene: Scene, outdoors: bool) -> Scene:
    from tacmap.files.importers.maps.uvtt import with_ceiling

    return scene.with_map(cover=with_ceiling(scene.cover, not outdoors))


_SQUARE = Asked(
    t("square.ask", "How big is one square?"),
    ("5 ft", "1 yd", "1 m", "2 m", "10 ft"),
    STEP,
    lambda scene, old, new: rescaled(scene, Stretch(new / old, new / old)),
    Switch(
        t("square.outdoors", "Outdoor map: walls are 3 yd high"),
        lambda scene: not any(cover.to_ceiling for cover in scene.cover),
        _with_walls,
    ),
)
SET_THE_SCALE = t("import.set_scale", "Set the scale")


class _Unasked(NamedTuple):
    """A map as it came in. `square_yd` is None for a bare picture, which has to be measured."""

    history: History
    picture: Picture | None
    square_yd: float | None


class ScaleQuestions(QObject):
    """Keeps the question of each map that was dropped with others, and leads from one to the next."""

    def __init__(self, window: MainWindow, card: LengthCard) -> None:
        super().__init__(window)
        self._window, self._workspace, self.card = window, window.workspace, card
        self._unasked: dict[int, _Unasked] = {}
        self._workspace.part(Scenes).opened.connect(self._opened)

    def ask(self, square_yd: float) -> None:
        """Asks about the open scene's squares."""
        self.card.ask(_SQUARE, square_yd, *self.onward())

    def keep_for_later(self, square_yd: float | None) -> None:
        """Puts off the open scene's question until it is next opened."""
        session = self._workspace.session
        self._unasked[session.campaign.open_id] = _Unasked(session.history, session.scene.picture, square_yd)

    def onward(self) -> list[tuple[Text, Callable[[], object]]]:
        """Returns a button that opens the next map to be asked about, if there is one."""
        session = self._workspace.session
        for entry in session.campaign.scenes:
            if entry.packed and (waits := self._unasked.get(entry.id)) and waits.history is session.history:
                return [(t("import.next_map", "Next map: {name}", name=entry.title), partial(self._open, entry.id))]
        return []

    def measure(self) -> None:
        """Takes up the tool that sets a picture's scale."""
        self._window.view.use(next(tool for tool in self._window.tools if isinstance(tool, ScaleTool)))

    def _open(self, scene_id: int) -> None:
        with self._workspace.reporting():
            self._workspace.part(Scenes).open(scene_id)

    def _opened(self, _: int, scene_id: int) -> None:
        session, waits = self._workspace.session, self._unasked.pop(scene_id, None)
        if waits is None or waits.history is not session.history or waits.picture != session.scene.picture:
            return
        if waits.square_yd:
            self.ask(waits.square_yd)
        else:
            text = t("import.no_scale_yet", "This picture's scale is only a guess.")
            self._workspace.noticed.emit(Notice(text, buttons=((SET_THE_SCALE, self.measure), *self.onward())))
