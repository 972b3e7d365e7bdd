"""Edits of a scene's lights, as pure functions. A fixed light is named by its index."""

from tacmap.scene.light import MOST_LIGHTS, FixedLight
from tacmap.scene.scene import Scene
from tacmap.schema import InputError, replace
from tacmap.text import t

NIGHT_FROM = 4


def with_darkness(scene: Scene, darkness: int) -> Scene:
    """Sets the darkness. Spotting comes on when night falls, and goes off when it ends."""
    if (night := darkness >= NIGHT_FROM) != (scene.map.darkness >= NIGHT_FROM):
        scene = replace(scene, switches=replace(scene.switches, spotting=night))
    return scene.with_map(darkness=darkness)


def add_light(scene: Scene, light: FixedLight) -> Scene:
    """Raises InputError if there are too many."""
    if len(scene.map.lights) >= MOST_LIGHTS:
        raise InputError(t("light.too_many", "An encounter holds at most {most} lights.", most=MOST_LIGHTS))
    return scene.with_map(lights=(*scene.map.lights, light))


def with_light(scene: Scene, index: int, light: FixedLight | None) -> Scene:
    """Replaces one light, or removes it."""
    lights = scene.map.lights
    return scene.with_map(lights=(*lights[:index], *([light] if light else []), *lights[index + 1 :]))


def switched(light: FixedLight) -> FixedLight:
    """Returns the light switched off, or else on. That mends one that was shot out."""
    return replace(light, on=not light.shines, broken=False)
