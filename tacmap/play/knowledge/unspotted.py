"""The figures that the players could see, if they made a roll."""

from tacmap.cache import by_identity
from tacmap.play.knowledge.fog import watchers
from tacmap.play.knowledge.noticing import Glimpse, glimpses
from tacmap.rules.api.registry import system_of
from tacmap.scene import Scene


@by_identity()
def hard_to_see(scene: Scene) -> list[Glimpse]:
    """Returns the players' best chance at each figure that they might spot."""
    if not scene.switches.spotting or scene.knowledge.fog != "sight":
        return []
    shown = (each for each in scene.tokens if each.side != "players" and not each.hidden)
    return glimpses(scene, watchers(scene), [each for each in shown if not system_of(scene).status(scene, each).out])
