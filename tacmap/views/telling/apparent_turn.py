"""Whose turn the players are told that it is."""

from tacmap.play.knowledge.audience import is_seen
from tacmap.play.run.turns import turn_order
from tacmap.play.state.encounter import Encounter
from tacmap.rules.api.registry import system_of


def apparent_turn(encounter: Encounter) -> tuple[int, int | None]:
    """Returns the round and the active figure's id as the players are shown them.

    An unseen figure's turn passes for that of the next one in sight.
    """
    scene, turn = encounter.scene, encounter.turn
    active = scene.find(turn.active)
    if turn.free:  # With no order, losing the highlight would tell that someone unseen had acted.
        return turn.round, None
    if active is None or is_seen(scene, active):
        return turn.round, turn.active
    order = turn_order(scene, turn)
    place = order.index(active)
    for n in range(place, place + len(order)):
        token = order[n % len(order)]
        if is_seen(scene, token) and not system_of(scene).status(scene, token).out:
            return turn.round + n // len(order), token.id
    return turn.round, None
