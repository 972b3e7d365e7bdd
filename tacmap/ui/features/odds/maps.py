"""Which odds map the GM has chosen, kept in step with the encounter and with a drag. It outlives the window."""

from PySide6.QtCore import QObject, Signal

from tacmap.geometry.body import Posture
from tacmap.geometry.hexes import Hex
from tacmap.play.odds.maps import MapKind, OddsMap, Query, Work, exact_at, odds_map
from tacmap.schema import replace
from tacmap.ui.shell.workspace import Workspace
from tacmap.ui.tasks import Background
from tacmap.views.shading import Shading, shading_of


def shaded(query: Query) -> Work[tuple[OddsMap, Shading]]:
    """Computes an odds map and its shading, as background work."""
    found = yield from odds_map(query)
    return found, shading_of(found)


class OddsMaps(QObject):
    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self.kind: MapKind | None = None
        self.posture: Posture = "standing"
        self.query: Query | None = None
        self.found: OddsMap | None = None
        self.shading: Shading | None = None
        self.pointed: Hex | None = None
        self.exact: float | None = None
        """For the hex pointed at, once it is known."""
        self.mapping, self.ruling = Background(self), Background(self)
        self.mapping.done.connect(self._mapped)
        self.ruling.done.connect(self._ruled)
        workspace.changed.connect(self._follow)
        workspace.previewed.connect(self._follow)

    def toggle(self, kind: MapKind) -> None:
        """Shows this kind of odds map, or hides it if it is showing."""
        self.kind = None if kind == self.kind else kind
        self._workspace.shade_ground(self.kind is not None)
        self._clear()
        self._follow()

    def assume(self, posture: Posture) -> None:
        """Sets the posture assumed for whoever is shot at."""
        self.posture = posture
        self._follow()
        self.changed.emit()

    def point_at(self, at: Hex | None) -> None:
        """Sets the hex under the pointer, and starts computing its exact chance."""
        before, self.pointed = self.pointed, at
        if self.kind and at != before:
            self._rule()

    def _wanted(self) -> Query | None:
        """Returns the query for the map that should show now, if any.

        A dragged shooter fires from where he would end up, and a dragged weapon is the one that he uses.
        """
        workspace, action = self._workspace, self._workspace.preview.action or self._workspace.session.action
        scene = workspace.preview.scene or workspace.scene
        chosen = (action.actor if action else None, *workspace.token_ids[:1], workspace.session.encounter.turn.active)
        if self.kind is None or (figure := next(filter(None, map(scene.find, chosen)), None)) is None:
            return None
        if self.kind == "fire" and action:
            if action.kind == "move" and action.hexes:
                figure = replace(figure, hex=action.hexes[-1], level=action.level)
            return Query(self.kind, scene, figure, self.posture, action.weapon, workspace.level)
        return Query(self.kind, scene, figure, self.posture, level=workspace.level)

    def _follow(self) -> None:
        if self.kind is None or (query := self._wanted()) == self.query:
            return
        if query:
            self.query = query
            self.ruling.cancel()
            self.mapping.start(shaded(query))
        else:
            self._clear()

    def _clear(self) -> None:
        self.mapping.cancel()
        self.query = self.found = self.shading = None
        self._rule()

    def _mapped(self, result: tuple[OddsMap, Shading]) -> None:
        self.found, self.shading = result
        self._rule()

    def _rule(self) -> None:
        self.exact = None
        self.ruling.cancel()
        if self.found and self.pointed and not self.mapping.busy:
            self.ruling.start(exact_at(self.found, self.pointed))
        self.changed.emit()

    def _ruled(self, chance: float) -> None:
        self.exact = chance
        self.changed.emit()
