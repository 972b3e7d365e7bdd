"""Fits the figures into the GM's view."""

from tacmap.ui.map.view import MapView

_LEGIBLE_SCALE = 16
_ROUND_THE_FIGURES_YD = 6


def frame_figures(view: MapView) -> None:
    scene, room = view.workspace.scene, _ROUND_THE_FIGURES_YD
    xs, ys = zip(*(scene.grid.centre(token.hex) for token in scene.tokens), strict=True)
    view.look(view.camera.framing((min(xs) - room, min(ys) - room, max(xs) + room, max(ys) + room)))


def frame_a_fight(view: MapView) -> None:
    """Zooms to the figures of a fight that is under way, if the whole map would make them specks."""
    encounter = view.workspace.session.encounter
    if encounter.turn.round and encounter.scene.tokens and view.camera.scale < _LEGIBLE_SCALE:
        frame_figures(view)
