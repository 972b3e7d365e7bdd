"""Getting into a vehicle by a drag."""

from tacmap.geometry.hexes import Hex, distance
from tacmap.play.setup.editing import sheet_in
from tacmap.scene import Scene, Token
from tacmap.schema import replace
from tacmap.text import t

GET_IN = t("history.get_in", "Get in")


def _is_vehicle(scene: Scene, token: Token) -> bool:
    """Whether its sheet says that it is one, or somebody already rides in it."""
    return "vehicle" in getattr(sheet_in(token, scene.system), "traits", ()) or bool(scene.occupants(token))


def vehicle_for(scene: Scene, token: Token, at: Hex) -> Token | None:
    """Returns the vehicle on a hex that this figure could get into, if any."""
    there = (each for each in scene.tokens if each.level == token.level and distance(each.hex, at) <= each.radius)
    others = (each for each in there if each.id not in (token.id, token.vehicle) and not each.vehicle)
    vehicle = next((each for each in others if _is_vehicle(scene, each)), None)
    return None if vehicle is None or _is_vehicle(scene, token) else vehicle


def boarded(token: Token, vehicle: Token, near: Hex) -> Token:
    """Returns the figure inside the vehicle, on whichever of its hexes is nearest to `near`."""
    seat = min(vehicle.hexes, key=lambda each: distance(each, near))
    return replace(token, hex=seat, vehicle=vehicle.id, level=vehicle.level)
