"""What the map shows of a melee attack: the way in, the reach, the foe's arcs and his retreat."""

from collections.abc import Iterator

from tacmap.geometry.hexes import ring
from tacmap.rules.api.shapes import Hexes, Line, Marker, Shape, Tone
from tacmap.rules.common.walking import path_line
from tacmap.rules.gurps.actions.moving.move import hazards_on
from tacmap.rules.gurps.combat.defence import RETREAT, defenceless
from tacmap.rules.gurps.combat.sight import sides_from_facing
from tacmap.rules.gurps.melee.incoming import retreat_hex, will_retreat
from tacmap.rules.gurps.melee.setup import Strike, in_front_wedge
from tacmap.rules.gurps.model.melee_modes import Mode
from tacmap.scene import Scene, Token

_ARCS: tuple[tuple[tuple[int, ...], Tone, str], ...] = (
    ((0, 1), "info", ""),
    ((2,), "warning", "-2"),
    ((3,), "danger", "×"),
)
"""The front, the sides and the back: their hex sides from straight ahead, colour and effect on defence."""
_MOST_DRAWN_YD = 40


def reach_shape(token: Token, mode: Mode, tone: Tone = "attack") -> Hexes:
    """The hexes that a figure can strike without a Wild Swing."""
    rings = (ring(token.hex, yards + token.radius) for yards in mode.reaches_now if yards <= _MOST_DRAWN_YD)
    hexes = tuple(at for each in rings for at in each if in_front_wedge(token, at))
    return Hexes(hexes, tone=tone, filled=False, dashed=True)


def strike_shapes(before: Scene, strike: Strike, refused: bool) -> Iterator[Shape]:
    """Yields the overlay of a melee action. `before` is the scene before its move."""
    attacker, target, grid = strike.attacker, strike.target, before.grid
    start, both = before.token(attacker.id), (attacker.id, target.id)
    if attacker.hex != target.hex:
        ends = (grid.centre(attacker.hex), grid.centre(target.hex))
        yield Line(ends, dashed=refused, arrow=True, tone="danger" if refused else "attack", public=True, betrays=both)
    if strike.path:
        yield path_line(before, (start.hex, *(step.at for step in strike.path)), "danger" if refused else "safe")
        yield Hexes((attacker.hex,), tone="danger" if refused else "safe")
        yield from (
            Marker(grid.centre(at), "warning", tone="danger") for at, _ in hazards_on(before, start, strike.path)
        )
    around = tuple(ring(target.hex, 1 + target.radius))
    for sides, tone, note in _ARCS:
        hexes = tuple(at for at in around if sides_from_facing(target, at) in sides)
        yield Hexes(hexes, notes=(note,) * len(hexes), tone=tone, bordered=False)
    if (reach := reach_shape(attacker, strike.mode)).hexes:
        yield reach
    if strike.kind != "feint" and not defenceless(target) and (back := retreat_hex(strike, target)):
        taken = will_retreat(strike, target)
        yield Hexes((back,), tone="info", filled=taken, dashed=not taken, label=RETREAT if taken else None)
