"""Where the GM looks in each scene. It is kept with the settings and not in the file, so looking about is no edit."""

import math

from PySide6.QtCore import QObject

from tacmap.files.store.settings import MOST_RECENT, View
from tacmap.ui.features.scenes.model import Scenes
from tacmap.ui.map.camera import LEAST_SCALE, MOST_SCALE
from tacmap.ui.shell.main_window import MainWindow
from tacmap.views.frame import extent


class SceneCameras(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._workspace, self._scenes = window, window.workspace, window.workspace.part(Scenes)
        self._views = self._stored()
        """By scene id. A scene that is shown whole has none."""
        self._looking_at = self._scenes.campaign.open_id
        self._scenes.opened.connect(self._look_at_the_scene)
        window.document.opened.connect(self._look_as_before)
        window.document.leaving.connect(self._store)
        window.document.saver.saved.connect(self._store)
        window.view.camera_moved.connect(self._note)
        window.may_close.append(self._store)

    def _stored(self) -> dict[str, View]:
        return dict(self._workspace.settings.views.get(self._window.document.origin.path, {}))

    def _store(self) -> bool:
        """Writes the views of the open file to the settings. As a `may_close` check, it lets the window close."""
        if path := self._window.document.origin.path:
            self._note()
            listed = {str(each.id) for each in self._scenes.campaign.scenes}
            others = [each for each in self._workspace.settings.views.items() if each[0] != path][1 - MOST_RECENT :]
            views = {key: view for key, view in self._views.items() if key in listed}
            self._workspace.configure(views=dict([*others, (path, views)]))
        return True

    def _note(self) -> None:
        """Notes where the GM looks, unless the view is already following a figure of the scene that is opening."""
        if self._looking_at == self._scenes.campaign.open_id:
            view, key = self._window.view, str(self._looking_at)
            if view.fitted:
                self._views.pop(key, None)
            else:
                self._views[key] = (*view.camera.centre, view.camera.scale)

    def _look(self, view: View) -> None:
        camera = self._window.view.camera._replace(scale=max(LEAST_SCALE, min(MOST_SCALE, view[2])))
        self._window.view.look(camera.at(view[:2]))

    def _look_as_before(self) -> None:
        """Takes up the views of a file just opened. One that is far from all on the map was of another file."""
        self._views, self._looking_at = self._stored(), self._scenes.campaign.open_id
        if view := self._views.get(str(self._looking_at)):
            (left, top, right, bottom), (x, y, scale) = extent(self._workspace.frame), view
            away_yd = math.hypot(max(left - x, 0, x - right), max(top - y, 0, y - bottom))
            if away_yd * scale <= self._window.view.width() / 2:
                self._look(view)
        self._note()

    def _look_at_the_scene(self, _old_id: int, new_id: int) -> None:
        listed = {str(each.id) for each in self._scenes.campaign.scenes}
        self._views = {key: view for key, view in self._views.items() if key in listed}
        view, self._looking_at = self._views.get(str(new_id)), new_id
        self._window.view.use(self._window.select_tool)
        if view:
            self._look(view)
        else:
            self._window.view.frame_all()
