"""Forcing a door, apart from the roll."""

from collections.abc import Callable

from tacmap.rules.api.action import Action
from tacmap.rules.common.cover import public_label
from tacmap.rules.engine.resolution import Refused, Resolution
from tacmap.scene import Cover, Scene, Token
from tacmap.schema import replace
from tacmap.text import Text, t

DOOR_STRENGTH = t("door.strength", "The door's strength")


def door_to_force(scene: Scene, action: Action) -> Cover:
    """Returns the shut door that an action names. Raises Refused."""
    door = scene.find_cover(action.cover)
    if door is None or not (door.door and door.standing):
        raise Refused(t("door.pick_shut", "Pick a door that is shut."))
    return door


def forcing_title(actor: Token) -> Text:
    return t("door.forces", "{who} forces the door", who=actor.ref)


def try_the_door(resolution: Resolution, actor: Token, door: Cover, gives: Callable[[], bool]) -> None:
    """Logs the attempt, and if `gives` rolls a success, bursts the door open. A secret door is not told of."""
    log = resolution.log_public if public_label(door) else resolution.log_gm
    log(t("door.tries", "{who} tries to force a door.", who=actor.ref), "heading")
    if gives():
        resolution.scene = resolution.scene.with_cover(replace(door, open=True, locked=False))
        log(t("door.gives", "The door bursts open."), "result")
    else:
        log(t("door.holds", "The door holds."), "result")
