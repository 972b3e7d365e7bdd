"""How far a pace carries a figure along its way."""

import math
from typing import NamedTuple

from tacmap.geometry.hexes import Hex, distance, facing_towards, neighbour
from tacmap.geometry.paths import climb_yd
from tacmap.rules.api.plan import Refusal
from tacmap.rules.common.space import has_floor
from tacmap.rules.common.trace import trace_flight
from tacmap.rules.common.walking import is_rough_ground, route
from tacmap.rules.inquisitor.model.injuries import current_injuries, lying
from tacmap.rules.inquisitor.model.sheet import sheet_of, with_fields, with_turn_record
from tacmap.rules.inquisitor.tables import PACES, PaceName, half_up
from tacmap.scene import Position, Scene, Token
from tacmap.schema import replace
from tacmap.text import t

_KNEE_YD = 0.5


class Stride(NamedTuple):
    """A planned move: its path, pace and cost, and any reasons to refuse it."""

    places: tuple[Position, ...]
    """The places along the move, beginning with the start. Stairs have one hex on two levels."""
    pace: PaceName
    cost_yd: int
    """The yards of movement used. A yard that climbs counts double."""
    allowance_yd: int
    """The yards that one action covers at this pace."""
    first_rough: int | None
    """The index in the path at which difficult ground begins."""
    refusals: tuple[Refusal, ...]
    fall_yd: float = 0
    """How far the mover falls at the end, if the GM forces it off an edge."""

    @property
    def path(self) -> tuple[Hex, ...]:
        return tuple(place.hex for place in self.places)

    @property
    def actions(self) -> int:
        return max(1, math.ceil(self.cost_yd / self.allowance_yd))

    @property
    def risky(self) -> bool:
        """Whether the move is a risky action: a sprint over difficult ground."""
        return self.pace == "sprint" and self.first_rough is not None


def crawls_only(token: Token) -> bool:
    return any(row.crawling for row in current_injuries(sheet_of(token)))


def allowance_yd(token: Token, pace: PaceName, difficult: bool = False) -> int:
    """Returns the yards that one action covers at a pace, allowing for difficult ground and a limp."""
    yards = PACES[pace].yards - (difficult and pace != "crawl")
    return half_up(yards, 2) if any(row.limping for row in current_injuries(sheet_of(token))) else yards


def _usual_paces(token: Token) -> tuple[PaceName, ...]:
    if crawls_only(token):
        return ("crawl",)
    return ("crawl", "walk", "run", "sprint") if lying(token) else ("walk", "run", "sprint")


def stride(
    scene: Scene, mover: Token, hexes: tuple[Hex, ...], pace: PaceName | None, level: str | None = None
) -> Stride:
    """Plans a move to the last of the hexes, on `level` or else on the mover's own.

    With no pace given, uses the slowest that gets there in the fewest actions.
    """
    way = route(scene, mover, hexes, level)
    refusals = way.refusals
    if mover.has("immobile"):
        refusals += (Refusal(t("inq.refuse.immobile", "{who} cannot move.", who=mover.ref)),)
    if pace not in (None, "crawl") and crawls_only(mover):
        refusals += (Refusal(t("inq.refuse.crawl_only", "{who} can only crawl.", who=mover.ref)),)
    afoot = () if mover.altitude else way.positions[1:]
    first_rough = next((n for n, at in enumerate(afoot, 1) if is_rough_ground(scene, *at)), None)
    rough = first_rough is not None
    cost_yd = sum(way.costs)
    strides = (
        Stride(way.positions, each, cost_yd, allowance_yd(mover, each, rough), first_rough, refusals, way.fall_yd)
        for each in ((pace,) if pace else _usual_paces(mover))
    )
    return min(strides, key=lambda each: each.actions)


def set_off(token: Token, pace: PaceName) -> Token:
    """Returns the token as it starts to move: in the posture for its pace, and with its aim lost.

    Changing posture is free with an action.
    """
    if pace == "crawl":
        posture = token.posture if lying(token) else "crawling"
    else:
        posture = "crouching" if token.posture == "crouching" and pace in ("sneak", "walk") else "standing"
    token = replace(token, posture=posture, stance=None, firing=False)
    return with_turn_record(with_fields(token, aim=None, last_pace=pace, last_yd=0), just_moved=True)


def stepped(token: Token, onto: Position) -> Token:
    """Returns the token moved one hex and facing that way, with the yard recorded on its sheet."""
    sheet = sheet_of(token)
    steady = sheet.last_pace is not None and PACES[sheet.last_pace].steady
    facing = token.facing if onto.hex == token.hex else facing_towards(token.hex, onto.hex, token.facing)
    token = replace(token, hex=onto.hex, level=onto.level, facing=facing)
    return with_turn_record(with_fields(token, last_yd=sheet.last_yd + 1), steady_yd=sheet.this_turn.steady_yd + steady)


def arrived(token: Token, way: Stride) -> Token:
    """Returns the token as it will be at the end of the move, if nothing stops it."""
    token = set_off(token, way.pace)
    for onto in way.places[1:]:
        token = stepped(token, onto)
    return token


def is_free(scene: Scene, token: Token) -> bool:
    """Whether no other figure is where this one would stand."""
    return not any(
        other.id != token.id
        and other.level == token.level
        and distance(other.hex, token.hex) <= other.radius + token.radius
        for other in scene.tokens
        if other.vehicle != token.id
    )


def is_level_step(scene: Scene, token: Token, onto: Hex) -> bool:
    """Whether nothing has to be climbed between the figure and the next hex on its level."""
    return climb_yd(scene.terrain, token.hex, onto, token.altitude, token.level) <= 0


def shoved(scene: Scene, token: Token, direction: int, yards: int, over_edges: bool = False) -> Token:
    """Returns the figure moved in a straight line, as far as it goes before cover, a rise or another figure.

    It stops short of a floor's edge, or with `over_edges` in the air just beyond it.
    """
    for _ in range(0 if token.vehicle else yards):
        moved = replace(token, hex=neighbour(token.hex, direction))
        if not token.altitude and not has_floor(scene, moved.position):
            knee = scene.height_of(token) + _KNEE_YD
            railed = trace_flight(
                scene.terrain, (*scene.grid.centre(token.hex), knee), (*scene.grid.centre(moved.hex), knee)
            )
            return moved if over_edges and not railed else token
        if not is_level_step(scene, token, moved.hex) or not is_free(scene, moved):
            break
        token = moved
    return token
