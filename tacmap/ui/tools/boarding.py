"""Getting into a vehicle by a drag."""

from tacmap.cache import by_identity
from tacmap.geometry.hexes import Hex, distance
from tacmap.play.setup.editing import sheet_in
from tacmap.scene import Scene, Token
from tacmap.schema import replace
from tacmap.text import t

GET_IN = t("history.get_in", "Get in")


@by_identity(2)
def _vehicles(scene: Scene) -> dict[int, Token]:
    """Returns by id the figures whose sheets say that they are vehicles, or in which somebody already rides."""
    ridden = {each.vehicle for each in scene.tokens}
    return {
        each.id: each
        for each in scene.tokens
        if each.id in ridden or "vehicle" in getattr(sheet_in(each, scene.system), "traits", ())
    }


def vehicle_for(scene: Scene, token: Token, at: Hex) -> Token | None:
    """Returns the vehicle on a hex that this figure could get into, if any."""
    if token.id in (vehicles := _vehicles(scene)):
        return None
    there = (each for each in vehicles.values() if each.level == token.level and distance(each.hex, at) <= each.radius)
    return next((each for each in there if each.id != token.vehicle and not each.vehicle), None)


def boarded(token: Token, vehicle: Token, near: Hex) -> Token:
    """Returns the figure inside the vehicle, on whichever of its hexes is nearest to `near`."""
    seat = min(vehicle.hexes, key=lambda each: distance(each, near))
    return replace(token, hex=seat, vehicle=vehicle.id, level=vehicle.level)
