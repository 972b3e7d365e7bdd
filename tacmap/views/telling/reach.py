"""Where the players are shown that their active figure can go."""

from contextlib import suppress
from itertools import compress

from tacmap.geometry.hexes import Hex
from tacmap.play.knowledge.fog import fog_of
from tacmap.play.state.encounter import Encounter
from tacmap.rules.api.registry import system_of
from tacmap.rules.api.shapes import Hexes
from tacmap.rules.engine.resolution import Resolution, Unanswered
from tacmap.text import t
from tacmap.views.believed import believed_scene


def known_reach(encounter: Encounter, active: int | None, walking: bool = False) -> tuple[Hex, ...]:
    """Returns the known hexes that the figure shown as active could reach if all were as the players believe.

    It is empty unless that figure is theirs. During an unseen figure's turn, it is as if theirs had begun.
    With `walking`, it is only the part that needs no run.
    """
    scene, system = encounter.scene, system_of(encounter.scene)
    token = scene.find(active)
    if token is None or token.side != "players":
        return ()
    resolution = Resolution(believed_scene(scene), {}, lambda _: None)
    if token.id != encounter.turn.active:
        with suppress(Unanswered):
            system.begin_turn(resolution, token.id)
    reach = system.walking_reach if walking else system.reach
    hexes = sorted(reach(resolution.scene, resolution.token(token.id)))
    fog = fog_of(scene, token.level)
    return tuple(compress(hexes, fog.known.holds(scene.grid.centres(hexes))) if fog and hexes else hexes)


def walk_outline(hexes: tuple[Hex, ...]) -> tuple[Hexes, ...]:
    """Returns the shape, if any, that sets the hexes within a walk apart from those that need a run."""
    return (Hexes(hexes, tone="safe", dashed=True, label=t("shape.walk", "Walk"), public=True),) if hexes else ()
