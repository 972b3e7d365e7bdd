"""The odds map that the GM has chosen to show in the players' window."""

from PySide6.QtCore import QObject

from tacmap.play.knowledge.audience import is_seen
from tacmap.play.odds.maps import OddsMap, Query
from tacmap.text import t
from tacmap.ui.features.odds.maps import OddsMaps, shaded
from tacmap.ui.features.players.stage import Stage
from tacmap.ui.shell.workspace import Notice, Workspace
from tacmap.ui.tasks import Background
from tacmap.views.public_odds import public_query
from tacmap.views.shading import Shading


class PublicOdds(QObject):
    """Keeps the players' copy of an odds map up to date.

    It stays with one figure, since following the GM's selection would tell when that is someone unseen.
    """

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace, self._maps, self._stage = workspace, workspace.part(OddsMaps), workspace.part(Stage)
        self.shown: Query | None = None
        self._made_from: object = None
        self.work = Background(self)
        self.work.done.connect(self._mapped)
        self._stage.changed.connect(self._follow)
        workspace.reframed.connect(self._withdraw)

    def toggle(self) -> None:
        """Shows the GM's odds map to the players if they can see its figure, or withdraws it."""
        query, scene = self._maps.query, self._workspace.scene
        figure = scene.find(query.figure.id) if query else None
        if self.shown:
            self._withdraw()
            return
        if figure is None:
            said = t("odds.nothing_to_show", "First select a figure and open its fire or danger map.")
        elif not is_seen(scene, figure):
            said = t("odds.unseen", "The players cannot see {who}.", who=figure.name)
        else:
            said = t("odds.shown", "The players' copy counts only what they can see, and no foe's skill.")
            self.shown = query
            self._follow()
        self._workspace.noticed.emit(Notice(said))

    def _withdraw(self) -> None:
        self.shown = None
        self._follow()

    def _follow(self) -> None:
        """Recomputes the players' odds map when their frame changes. A frozen window keeps the map that it has."""
        shown, frame, scene = self.shown, self._stage.presenter.frame, self._workspace.scene
        if (state := (shown, shown and frame, self._stage.presenter.follows_play)) == self._made_from:
            return
        self._made_from = state
        self.work.cancel()
        if not self._stage.presenter.follows_play:
            return
        figure = scene.find(shown.figure.id) if shown else None
        if shown and frame and figure and (query := public_query(shown._replace(scene=scene, figure=figure), frame)):
            self.work.start(shaded(query))
        else:
            self._stage.shade(None)

    def _mapped(self, result: tuple[OddsMap, Shading]) -> None:
        self._stage.shade(result[1])
