"""Nerve under fire, and the dive for cover."""

import shapely

from tacmap.geometry.body import NEXT_TO_YD
from tacmap.geometry.hexes import Hex, distance, line
from tacmap.rules.api.shapes import Line
from tacmap.rules.common.cover import nearest_hex_of
from tacmap.rules.common.space import has_floor
from tacmap.rules.engine.dice import D6
from tacmap.rules.engine.modifiers import Modifier
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.inquisitor.combat.movement import is_free, is_level_step
from tacmap.rules.inquisitor.harm.apply import lose_aim_and_watch
from tacmap.rules.inquisitor.model.injuries import helpless, out_of_action_condition
from tacmap.rules.inquisitor.model.sheet import sheet_of
from tacmap.rules.inquisitor.rolls import characteristic, passes
from tacmap.scene import Cover, Position, Scene, Token
from tacmap.scene.disguise import apparent_cover
from tacmap.scene.nearby import nearest_cover
from tacmap.schema import replace
from tacmap.text import t

MISSED_BONUS = 20
_LOWEST_COVER_YD = 0.3


def nerve_needed(token: Token, missed: bool) -> int:
    return sheet_of(token).nv + MISSED_BONUS * missed


def loses_nerve(resolution: Resolution, token: Token, missed: bool) -> bool:
    """Rolls a Nerve test for being shot at, and returns whether it fails. A helpless figure does not test."""
    label = t("inq.roll.nerve_missed", "Nerve test (+20, missed)") if missed else t("inq.roll.nerve", "Nerve test")
    bonus = (Modifier("missed", MISSED_BONUS, t("inq.mod.missed", "The shot missed")),) if missed else ()
    return not helpless(token) and not passes(resolution, "nerve", label, token, characteristic(token, "nv"), *bonus)


def pin(resolution: Resolution, token_id: int) -> bool:
    """Pins the figure unless it is helpless, and returns whether it did.

    The log line and the dive are left to `dive`, once its wounds are known.
    """
    token = resolution.token(token_id)
    if helpless(token):
        return False
    resolution.put(token.with_conditions("pinned"))
    lose_aim_and_watch(resolution, token_id)
    return True


def way_to_cover(scene: Scene, token: Token) -> list[Hex]:
    """Returns the hexes that the longest dive towards the nearest cover would cross.

    Empty for a figure that is in cover, cannot move or has no cover to go to.
    """

    def shelters(piece: Cover) -> bool:
        stands_here = piece.level == token.level and piece.standing and piece.base < 1
        return stands_here and piece.top >= _LOWEST_COVER_YD and piece.material != "smoke"

    known = apparent_cover(scene.cover)  # A dive towards hidden cover would point it out.
    cover = nearest_cover(known, scene.grid.centre(token.hex), shelters)
    if not cover or token.vehicle or token.altitude or token.has("immobile"):
        return []
    nearest, goal, at = cover.shape, nearest_hex_of(scene, cover, token.hex), token.hex
    way: list[Hex] = []
    for onto in line(at, goal)[1 : min(D6.most, distance(at, goal)) + 1]:
        arrived = nearest.distance(shapely.Point(scene.grid.centre(at))) <= NEXT_TO_YD
        if (
            arrived
            or not has_floor(scene, Position(onto, token.level))
            or not is_level_step(scene, replace(token, hex=at), onto)
        ):
            break
        way.append(at := onto)
    return way


def dive(resolution: Resolution, token_id: int) -> None:
    """Logs that the figure is pinned, rolls its dive towards cover, and leaves it prone."""
    token = resolution.token(token_id)
    if out_of_action_condition(token):
        return
    resolution.log_public(t("inq.pinned", "{who} is pinned.", who=token.ref))
    scene = resolution.scene
    if way := [] if token.has("stunned") else way_to_cover(scene, token):
        way = way[: resolution.roll("dive", D6, t("inq.roll.dive", "Yards dived"), by=token, on=token)]
    while way and not is_free(scene, replace(token, hex=way[-1])):
        way.pop()
    resolution.put(replace(token, hex=way[-1] if way else token.hex, posture="prone", stance=None, firing=False))
    if way:
        resolution.log_public(t("inq.dives", "{who} dives {yards} yd towards cover.", who=token.ref, yards=len(way)))
        points = (scene.grid.centre(token.hex), scene.grid.centre(way[-1]))
        resolution.draw(Line(points, arrow=True, dashed=True, tone="warning", public=True, betrays=(token_id,)))
    elif token.posture != "prone":
        resolution.log_public(t("inq.falls", "{who} falls prone.", who=token.ref))
