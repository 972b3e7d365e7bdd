"""How far a pace carries a figure along its way."""

import math
from typing import NamedTuple

from tacmap.geometry.hexes import Hex, distance, facing_towards, neighbour
from tacmap.geometry.paths import climb_yd
from tacmap.rules.api.plan import Refusal
from tacmap.rules.common.walking import is_rough_ground, route
from tacmap.rules.inquisitor.model.injuries import current_injuries, lying
from tacmap.rules.inquisitor.model.sheet import sheet_of, with_fields, with_turn_record
from tacmap.rules.inquisitor.tables import PACES, PaceName, half_up
from tacmap.scene import Scene, Token
from tacmap.schema import replace
from tacmap.text import t


class Stride(NamedTuple):
    """A planned move: its path, pace and cost, and any reasons to refuse it."""

    path: tuple[Hex, ...]
    """The hexes along the move, beginning with the start."""
    pace: PaceName
    cost_yd: int
    """The yards of movement used. A yard that climbs counts double."""
    allowance_yd: int
    """The yards that one action covers at this pace."""
    first_rough: int | None
    """The index in the path at which difficult ground begins."""
    refusals: tuple[Refusal, ...]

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


def stride(scene: Scene, mover: Token, hexes: tuple[Hex, ...], pace: PaceName | None) -> Stride:
    """Plans a move to the last of the hexes.

    With no pace given, uses the slowest that gets there in the fewest actions.
    """
    way = route(scene, mover, hexes)
    refusals = way.refusals
    if mover.has("immobile"):
        refusals += (Refusal(t("inq.refuse.immobile", "{who} cannot move.", who=mover.ref)),)
    if pace not in (None, "crawl") and crawls_only(mover):
        refusals += (Refusal(t("inq.refuse.crawl_only", "{who} can only crawl.", who=mover.ref)),)
    afoot = () if mover.altitude else way.hexes[1:]
    first_rough = next((n for n, at in enumerate(afoot, 1) if is_rough_ground(scene, at)), None)
    cost_yd = len(way.climbs) + sum(way.climbs)
    strides = (
        Stride(way.hexes, each, cost_yd, allowance_yd(mover, each, first_rough is not None), first_rough, refusals)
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


def stepped(token: Token, onto: Hex) -> Token:
    """Returns the token moved one hex and facing that way, with the yard recorded on its sheet."""
    sheet = sheet_of(token)
    steady = sheet.last_pace is not None and PACES[sheet.last_pace].steady
    token = replace(token, hex=onto, facing=facing_towards(token.hex, onto, token.facing))
    return with_turn_record(with_fields(token, last_yd=sheet.last_yd + 1), steady_yd=sheet.this_turn.steady_yd + steady)


def arrived(token: Token, way: Stride) -> Token:
    """Returns the token as it will be at the end of the move, if nothing stops it."""
    token = set_off(token, way.pace)
    for onto in way.path[1:]:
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


def shoved(scene: Scene, token: Token, direction: int, yards: int) -> Token:
    """Returns the figure moved in a straight line, as far as it goes before cover, a rise or another figure."""
    for _ in range(0 if token.vehicle else yards):
        moved = replace(token, hex=neighbour(token.hex, direction))
        if climb_yd(scene.terrain, token.hex, moved.hex, token.altitude) > 0 or not is_free(scene, moved):
            break
        token = moved
    return token
