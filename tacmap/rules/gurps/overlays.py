"""Lasting things on the map."""

from collections.abc import Iterator

from tacmap.rules.gurps.sheet import state_of
from tacmap.rules.shapes import Line, Shape
from tacmap.scene import Scene, Token
from tacmap.text import t


def overlays_of(scene: Scene, selected: Token | None) -> tuple[Shape, ...]:
    return (*_aims(scene, selected),)


def _aims(scene: Scene, selected: Token | None) -> Iterator[Shape]:
    """The selected figure's aim, and any aim at it."""
    for token in scene.tokens if selected else ():
        state = state_of(token)
        target = scene.find(held.target) if (held := state.aim or state.designating) else None
        at = target.hex if target else state.aim and state.aim.at
        if at and selected and selected.id in (token.id, target and target.id):
            label = t("gurps.badge.aim", "Aim {seconds}", seconds=state.aim.seconds) if state.aim else None
            yield Line((scene.grid.centre(token.hex), scene.grid.centre(at)), dashed=True, tone="info", label=label)
