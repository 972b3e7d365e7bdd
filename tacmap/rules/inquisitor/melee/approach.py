"""The best way into reach of a foe or a piece of cover."""

from collections.abc import Callable, Iterable

from tacmap.geometry.hexes import Hex, distance, ring
from tacmap.rules.inquisitor.combat.movement import Stride, crawls_only, is_free, stride
from tacmap.rules.inquisitor.model.injuries import current_injuries
from tacmap.rules.inquisitor.model.sheet import sheet_of
from tacmap.rules.inquisitor.tables import half_up
from tacmap.scene import Position, Scene, Token
from tacmap.schema import replace

_MOST_DEAD_ENDS = 3
"""How many unreachable hexes are tried before giving up, since each is a long search."""


def charge_yd(token: Token) -> int:
    """Returns the yards that a charge covers, allowing for a limp."""
    sheet = sheet_of(token)
    return half_up(sheet.charge_yd, 2) if any(row.limping for row in current_injuries(sheet)) else sheet.charge_yd


def around(centre: Hex, least_yd: int, most_yd: int) -> list[Hex]:
    return [at for yards in range(least_yd, most_yd + 1) for at in ring(centre, yards)]


def best_way(
    scene: Scene, mover: Token, places: Iterable[Position], merit: Callable[[Token], int | None]
) -> Stride | None:
    """Returns the shortest run to one of the free places, or None if there is no way to any.

    `merit` judges the mover standing there: None rules the place out, and the highest breaks a tie.
    """
    best: tuple[tuple[int, int], Stride] | None = None
    dead_ends = 0
    for place in sorted(places, key=lambda each: distance(mover.hex, each.hex)):
        if dead_ends >= _MOST_DEAD_ENDS or (best and distance(mover.hex, place.hex) > best[0][0]):
            break
        there = replace(mover, hex=place.hex, level=place.level)
        if not is_free(scene, there) or (worth := merit(there)) is None:
            continue
        way = stride(scene, mover, (place.hex,), "crawl" if crawls_only(mover) else "run", place.level)
        if way.refusals:
            dead_ends += 1
        elif best is None or (way.cost_yd, -worth) < best[0]:
            best = (way.cost_yd, -worth), way
    if best is None:
        return None
    way = best[1]
    if way.pace == "crawl":
        return way
    return way._replace(allowance_yd=max(1, charge_yd(mover) - (0 if way.first_rough is None else 1)))
