"""Whose turn it is, and moving that on."""

from itertools import takewhile
from random import Random

from tacmap.cache import EachByIdentity, by_identity
from tacmap.play.state.encounter import Encounter, Turn
from tacmap.rules.api.protocol import RuleSystem
from tacmap.rules.api.registry import system_of
from tacmap.rules.engine.resolution import Resolution
from tacmap.scene import Scene, Token
from tacmap.scene.edits import remove_tokens
from tacmap.schema import replace
from tacmap.text import Text, t

_MOST_NAMES = 3


def turn_order(scene: Scene, turn: Turn) -> list[Token]:
    """Returns the figures in the order in which they act.

    Full ties keep the order of placing. A newcomer joins the GM's own order before the first slower figure.
    """
    return [*_in_order(scene.tokens, system_of(scene), chosen=turn.order)]


@by_identity()
def _speeds_in(system: RuleSystem) -> EachByIdentity[Token, tuple[float, ...]]:
    return EachByIdentity(system.initiative, spare=1000)


@by_identity()
def _in_order(tokens: tuple[Token, ...], system: RuleSystem, *, chosen: tuple[int, ...]) -> list[Token]:
    initiative = system.initiative
    speeds = _speeds_in(system)(tokens)
    by_the_rules = [*map(tokens.__getitem__, sorted(range(len(tokens)), key=speeds.__getitem__, reverse=True))]
    if not chosen:
        return by_the_rules
    unplaced = {token.id: token for token in by_the_rules}
    order = [unplaced.pop(token_id) for token_id in chosen if token_id in unplaced]
    for token in unplaced.values():
        order.insert(
            next((n for n, each in enumerate(order) if initiative(each) < initiative(token)), len(order)), token
        )
    return order


def passed_over(encounter: Encounter, actor: int) -> tuple[str, ...]:
    """The names of the figures that lose their first turn if this one opens the fight by acting."""
    scene, turn = encounter.scene, encounter.turn
    if turn.round or turn.free or not scene.find(actor):
        return ()
    earlier = takewhile(lambda token: token.id != actor, turn_order(scene, turn))
    return tuple(token.name for token in earlier if not system_of(scene).status(scene, token).out)


def rolled_off(scene: Scene, random: Random) -> tuple[int, ...]:
    """The order by the rules, with full ties settled by chance."""
    shuffled = random.sample(scene.tokens, len(scene.tokens))
    return tuple(token.id for token in sorted(shuffled, key=system_of(scene).initiative, reverse=True))


def next_turn(resolution: Resolution, turn: Turn) -> Turn:
    """Ends the present turn and begins the next figure's, whether or not it can act."""
    order = [token.id for token in turn_order(resolution.scene, turn)]
    index = order.index(turn.active) + 1 if turn.active in order else 0
    if index == len(order) or not turn.round:
        return begin(resolution, turn, order[0], new_round=True)
    return begin(resolution, turn, order[index])


def begin(resolution: Resolution, turn: Turn, token_id: int, new_round: bool = False) -> Turn:
    """Ends the active figure's turn and begins this one's, opening a round if asked or if none has begun."""
    system = system_of(resolution.scene)
    if turn.active is not None and resolution.scene.find(turn.active):
        _finish(resolution, turn.active)
    if new_round or not turn.round:
        turn = replace(turn, round=turn.round + 1)
        resolution.log_public(t("turn.round", "Round {round}", round=turn.round), "heading")
    if (token := resolution.token(token_id)).firing:
        resolution.put(replace(token, firing=False))
    with resolution.headed(token_id, t("turn.begins", "{who}'s turn begins.", who=token.ref)):
        system.begin_turn(resolution, token_id)
    return replace(turn, active=token_id)


def _finish(resolution: Resolution, token_id: int) -> None:
    with resolution.headed(token_id, t("turn.ends", "{who}'s turn ends.", who=resolution.token(token_id).ref)):
        system_of(resolution.scene).end_turn(resolution, token_id)


def end_turn(resolution: Resolution, turn: Turn) -> Turn:
    """Passes the turn to the next figure that can act. With no order, nobody is active until someone acts."""
    system = system_of(resolution.scene)
    if turn.free:
        if turn.active is not None:
            _finish(resolution, turn.active)
        return replace(turn, active=None)
    for _ in resolution.scene.tokens:
        turn = next_turn(resolution, turn)
        if turn.active is not None and not system.status(resolution.scene, resolution.token(turn.active)).out:
            break
    return turn


def on_to(resolution: Resolution, turn: Turn, actor: int) -> Turn:
    """Advances to the actor's next turn, with everyone between doing nothing."""
    turn = next_turn(resolution, turn)
    while turn.active != actor:
        turn = next_turn(resolution, turn)
    return turn


def without_tokens(encounter: Encounter, ids: set[int]) -> Encounter:
    """Removes tokens from the scene and the turn order.

    If the active figure goes, the turn falls back to the one before it, so that End Turn skips nobody.
    """
    turn = encounter.turn
    if turn.active in ids:
        order = [token.id for token in turn_order(encounter.scene, turn)]
        earlier = [each for each in order[: order.index(turn.active)] if each not in ids]
        turn = replace(turn, active=earlier[-1] if earlier else None)
    turn = replace(turn, order=tuple(each for each in turn.order if each not in ids))
    return replace(encounter, scene=remove_tokens(encounter.scene, ids), turn=turn)


def opens_a_round(text: Text) -> bool:
    """Whether a log line is the heading of a round. Saved logs hold only the message to tell it by."""
    return text.id == "turn.round"


def some_of(names: tuple[str, ...]) -> tuple[str, ...]:
    """The first few of a list of names, with an ellipsis for any more."""
    return names if len(names) <= _MOST_NAMES else (*names[:_MOST_NAMES], "…")
