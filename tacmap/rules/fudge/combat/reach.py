"""What a hand weapon can get at, past walls, floors and differences in height."""

from tacmap.rules.common.perception import Perception
from tacmap.rules.common.trace import trace_flight
from tacmap.scene import Scene, Token

_TOPS = {"torso": 0.825, "arm": 0.8, "head": 0.99, "leg": 0.45, "extremity": 0.8}
"""The top of each hit location, as a share of the figure's height. A blow that cannot land on one tries the first."""
_LOWEST_BLOW_YD = 0.1
_ARMS_LENGTH = 0.5
"""The share of a weapon's reach by which it gets above the fighter's head or below the feet."""


def open_locations(scene: Scene, fighter: Token, foe: Token, reach: int) -> tuple[str, ...]:
    """Returns the foe's hit locations that are neither too high, too low nor wholly behind something solid.

    The distance across the map is left to the caller.
    """
    perception = Perception(scene)
    own, other = (perception.body(each).placed(scene.terrain) for each in (fighter, foe))
    (feet, head), (bottom, top) = own.span, other.span
    beyond = reach * _ARMS_LENGTH + _ARMS_LENGTH

    def is_open(location: str) -> bool:
        highest = bottom + (top - bottom) * _TOPS[location]
        lowest = bottom if location in ("leg", "extremity") else bottom + (highest - bottom) * 0.65
        height = min(highest, head + beyond)
        if height < max(lowest, feet - beyond):
            return False
        hand = min(max(height, feet + _LOWEST_BLOW_YD), head)
        return not trace_flight(scene.terrain, (*own.at, hand), (*other.at, height))

    return tuple(filter(is_open, _TOPS))
