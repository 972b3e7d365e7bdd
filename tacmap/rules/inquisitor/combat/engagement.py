"""Who is in close combat with whom, and what stands between two fighters."""

from functools import lru_cache

from tacmap.geometry.body import Body
from tacmap.geometry.terrain import Terrain
from tacmap.rules.common.figures import range_between
from tacmap.rules.common.perception import Perception
from tacmap.rules.common.trace import trace_flight
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.inquisitor.combat.sight import CoverArmour
from tacmap.rules.inquisitor.combat.spending import spend_actions
from tacmap.rules.inquisitor.model.injuries import out_of_action_condition
from tacmap.rules.inquisitor.model.sheet import sheet_of, with_fields
from tacmap.rules.inquisitor.tables import LOCATIONS, kind_of
from tacmap.scene import Scene, Token
from tacmap.text import t

CLOSE_YD = 1
ARMS_LENGTH_YD = 3
MOST_RISE_YD = 2
"""The greatest difference in height across which blows can be struck."""
_TOPS = {"leg": 0.45, "groin": 0.525, "abdomen": 0.65, "arm": 0.8, "chest": 0.825, "head": 0.99}
"""How high each location reaches, as a share of the figure's height."""


def rise_yd(scene: Scene, figure: Token, other: Token) -> float:
    """Returns how much higher a figure stands than another."""
    return scene.height_of(figure) - scene.height_of(other)


@lru_cache(maxsize=256)
def _blocked(terrain: Terrain, attacker: Body, victim: Body) -> dict[str, bool]:
    """Returns, for each kind of location, whether something solid lies on the way to its highest point."""
    start, end, tall = attacker.placed(terrain).at, victim.placed(terrain).at, victim.span[1] - victim.floor
    return {
        kind: bool(trace_flight(terrain, (*start, attacker.floor + share * tall), (*end, victim.floor + share * tall)))
        for kind, share in _TOPS.items()
    }


def cover_from_blows(scene: Scene, attacker: Token, victim: Token) -> CoverArmour:
    """Returns which locations a blow can reach: none that lie wholly below the top of solid cover between the two."""
    blocked = _blocked(scene.terrain, *map(Perception(scene).body, (attacker, victim)))
    return CoverArmour(
        {key: "covered" if blocked[kind_of(key)] else "exposed" for key in LOCATIONS},
        {key: None if blocked[kind_of(key)] else 0 for key in LOCATIONS},
        attacker.hex,
    )


def walled_off(scene: Scene, attacker: Token, victim: Token) -> bool:
    """Whether no blow can pass between two figures, for what stands between them or the height."""
    too_high = abs(rise_yd(scene, attacker, victim)) > MOST_RISE_YD * max(1, sheet_of(attacker).size)
    return too_high or all(armour is None for armour in cover_from_blows(scene, attacker, victim).armour.values())


def _can_fight(scene: Scene, token: Token, other: Token) -> bool:
    able = not (out_of_action_condition(token) or out_of_action_condition(other) or token.vehicle or other.vehicle)
    return able and not walled_off(scene, token, other)


def partners(scene: Scene, token: Token) -> list[Token]:
    """Returns the figures that it has come to blows with and is still fighting, nearest first."""
    others = filter(None, map(scene.find, sheet_of(token).engaged))
    near = (each for each in others if range_between(token, each) <= ARMS_LENGTH_YD and _can_fight(scene, token, each))
    return sorted(near, key=lambda each: range_between(token, each))


def close_foes(scene: Scene, token: Token) -> list[Token]:
    """Returns whom a figure is in close combat with: its partners, and enemies beside it if neither is hidden."""
    beside = (
        each
        for each in scene.tokens
        if each.opposes(token) and range_between(token, each) <= CLOSE_YD and not (each.hidden or token.hidden)
    )
    foes = {each.id: each for each in (*partners(scene, token), *(b for b in beside if _can_fight(scene, token, b)))}
    return sorted(foes.values(), key=lambda each: range_between(token, each))


def engage(resolution: Resolution, one: int, other: int) -> None:
    """Records that two figures have come to blows."""
    for own, foe in ((one, other), (other, one)):
        token = resolution.token(own)
        ids = (*(each.id for each in partners(resolution.scene, token)), foe)
        resolution.put(with_fields(token, engaged=tuple(dict.fromkeys(ids))))


def review_fights(resolution: Resolution) -> None:
    """Ends every close combat whose fighters have parted or fallen."""
    for token in resolution.scene.tokens:
        if (sheet := sheet_of(token)).engaged:
            ids = tuple(each.id for each in partners(resolution.scene, token))
            if set(ids) != set(sheet.engaged):
                resolution.put(with_fields(token, engaged=ids, pressed=sheet.pressed and bool(ids)))


def note_the_press(resolution: Resolution, token_id: int) -> None:
    """Records, as a figure's turn ends, whether it is toe to toe in a fight."""
    review_fights(resolution)
    token = resolution.token(token_id)
    pressed = any(range_between(token, each) <= CLOSE_YD for each in partners(resolution.scene, token))
    resolution.put(with_fields(token, pressed=pressed))


def catch_breath(resolution: Resolution, token_id: int) -> None:
    """Spends the figure's next action on a pause, if its close combat has just ended and the dice left it one."""
    review_fights(resolution)
    token = resolution.token(token_id)
    free = not out_of_action_condition(token) and not close_foes(resolution.scene, token)
    if free and sheet_of(token).this_turn.left:
        resolution.put(spend_actions(token))
        resolution.log_public(t("inq.pauses", "{who} pauses for breath.", who=token.ref))
