"""Works out a scene's sight and light before it is drawn, so that painting finds them in their caches."""

from contextlib import suppress

from tacmap.play.knowledge.audience import seen_ids
from tacmap.play.knowledge.fog import fog_from_above
from tacmap.play.knowledge.unspotted import hard_to_see
from tacmap.play.odds.maps import Work
from tacmap.rules.api.registry import system_of
from tacmap.scene import Scene
from tacmap.views.light import gm_night


def sight_and_light(scene: Scene, level: str) -> Work[None]:
    """Works out who is seen, and the fog and the lights of one level. Any thread may run it."""
    with suppress(Exception):  # The window will meet the same fault and report it, with the scene open.
        seen_ids(scene)
        hard_to_see(scene)
        yield 0.6
        fog_from_above(scene, level)
        yield 0.8
        gm_night(scene, level=level)


def every_status(scene: Scene) -> None:
    """Works out each figure's status, which is slow after a change to a crowd."""
    for token in scene.tokens:
        system_of(scene).status(scene, token)
