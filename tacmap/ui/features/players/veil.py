"""The fog as the GM sees it: a shade that hides nothing."""

from collections.abc import Iterator

from tacmap.play.knowledge.fog import fog_from_above, fog_in_draft
from tacmap.scene import GROUND, Scene
from tacmap.ui.features.players.fog_painter import FogPainter
from tacmap.ui.map.ground_picture import Coat
from tacmap.ui.shell.theme import Theme


class Veil:
    def __init__(self, theme: Theme) -> None:
        self._fog = FogPainter(theme.colour("shadow"), remembered=0.25, unknown=0.5)

    def coats(self, scene: Scene, level: str = GROUND, draft: Scene | None = None) -> Iterator[Coat]:
        """Yields the fog of a scene, or of the `draft` that a drag has made of it, if there is any."""
        if fog := fog_in_draft(draft, scene, level=level) if draft else fog_from_above(scene, level):
            yield self._fog.coat(fog)
