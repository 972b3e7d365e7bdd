"""Moves the players' figures from one scene to another."""

from collections.abc import Iterator

from tacmap.geometry.hexes import Hex, disc, distance
from tacmap.geometry.paths import reachable
from tacmap.play.run.aftermath import party_on_its_feet, stood_down
from tacmap.play.run.turns import without_tokens
from tacmap.play.setup.deploying import facing_their_enemies, on_the_picture
from tacmap.play.setup.editing import with_system
from tacmap.play.state.encounter import Encounter
from tacmap.scene import Position, Scene, Token
from tacmap.scene.edits import add_token, free_hex
from tacmap.schema import replace

_SPREAD_YD = 12
_CLIMB_YD = 4
"""What a climb counts as, so that the party stays on one side of a fence or a window."""


def party_of(scene: Scene) -> list[Token]:
    """Returns the players' figures, the vehicles that they ride in, and everyone else in those."""
    wholes = {token.vehicle or token.id for token in scene.tokens if token.side == "players"}
    return [token for token in scene.tokens if (token.vehicle or token.id) in wholes]


def take_party(source: Encounter, destination: Encounter, to: Position) -> tuple[Encounter, Encounter]:
    """Returns both encounters after the party has left one and gathered round a place in the other.

    A players' figure already there gives way to the arrival of the same name. Who rolls their own dice stays as
    it was. Raises InputError.
    """
    source = replace(source, scene=party_on_its_feet(source.scene))
    party = party_of(source.scene)
    names = {token.name for token in party}
    doubles = {token.id for token in party_of(destination.scene) if token.name in names}
    destination = without_tokens(destination, doubles)
    travelling = Encounter(Scene(source.scene.system, tokens=tuple(map(stood_down, party))))
    arrived = _placed(destination.scene, with_system(travelling, destination.scene.system).scene, to)
    arrived = replace(arrived, switches=replace(arrived.switches, own_dice=source.scene.switches.own_dice))
    left = without_tokens(source, {token.id for token in party})
    return replace(left, pending=None), replace(destination, scene=arrived, pending=None)


def _placed(scene: Scene, party: Scene, to: Position) -> Scene:
    """Adds the party under new ids, the largest first. Riders keep their seats."""
    new_ids: list[int] = []
    spots = _spots(scene, to)
    for token in sorted((each for each in party.tokens if not each.vehicle), key=lambda each: -each.radius):
        at = next(_with_room(scene, spots, token.radius, to.level), None) or free_hex(scene, to.hex, to.level)
        scene = add_token(scene, replace(token, hex=at, level=to.level, altitude=0.0, stance=None))
        carrier = scene.tokens[-1].id
        riders = party.occupants(token)
        if not riders:
            new_ids.append(carrier)
        for rider in riders:
            seat = at[0] + rider.hex[0] - token.hex[0], at[1] + rider.hex[1] - token.hex[1]
            scene = add_token(scene, replace(rider, hex=seat, level=to.level, altitude=0.0, vehicle=carrier))
    return facing_their_enemies(scene, new_ids)


def _spots(scene: Scene, to: Position) -> list[Hex]:
    """The hexes that can be walked to from a place, nearest first, so that nobody lands behind a wall."""
    costs = reachable(scene.terrain, to, _SPREAD_YD, extra=lambda _onto, climbs: climbs * (_CLIMB_YD - 1))
    return sorted(costs, key=lambda at: (not on_the_picture(scene, at), costs[at], distance(at, to.hex)))


def _with_room(scene: Scene, spots: list[Hex], radius: int, level: str) -> Iterator[Hex]:
    taken = {at for token in scene.tokens if token.level == level for at in token.hexes}
    return (at for at in spots if taken.isdisjoint(disc(at, radius)))
