"""Where the players are shown that their active figure can go."""

from contextlib import suppress
from itertools import compress

from tacmap.geometry.hexes import Hex
from tacmap.play.knowledge.fog import fog_of
from tacmap.play.state.encounter import Encounter
from tacmap.rules.api.registry import system_of
from tacmap.rules.engine.resolution import Resolution, Unanswered
from tacmap.views.believed import believed_scene


def known_reach(encounter: Encounter, active: int | None) -> tuple[Hex, ...]:
    """Returns the known hexes that the figure shown as active could reach if all were as the players believe.

    It is empty unless that figure is theirs. During an unseen figure's turn, it is as if theirs had begun.
    """
    scene, system = encounter.scene, system_of(encounter.scene)
    token = scene.find(active)
    if token is None or token.side != "players":
        return ()
    resolution = Resolution(believed_scene(scene), {}, lambda _: None)
    if token.id != encounter.turn.active:
        with suppress(Unanswered):
            system.begin_turn(resolution, token.id)
    hexes = sorted(system.reach(resolution.scene, resolution.token(token.id)))
    fog = fog_of(scene, token.level)
    return tuple(compress(hexes, fog.known.holds(scene.grid.centres(hexes))) if fog and hexes else hexes)
