"""Which side and floor imported figures join, which depends on what the GM has been doing."""

from itertools import takewhile

from tacmap.files.importers.arrivals import Arrival
from tacmap.geometry.hexes import Hex
from tacmap.play.setup.deploying import facing_their_enemies, spot_for
from tacmap.rules.common.space import has_floor
from tacmap.scene import GROUND, Position
from tacmap.scene.edits import free_hex
from tacmap.schema import replace
from tacmap.ui.features.players.stage import Stage
from tacmap.ui.features.scenes.model import TAKE_PARTY
from tacmap.ui.shell.workspace import Workspace
from tacmap.ui.widgets.length_card import IMPORT


def on_the_floor(arrival: Arrival, at: Hex | None, level: str) -> Arrival:
    """Puts the new figures on the upper floor that is shown, if they were dropped on it."""
    scene = arrival.scene
    if level != GROUND and at and has_floor(scene, Position(at, level)):
        for token in map(scene.token, arrival.added):
            scene = scene.with_token(replace(token, level=level, hex=free_hex(scene, at, level)))
    return arrival._replace(scene=scene)


def as_foes(workspace: Workspace, arrival: Arrival) -> Arrival:
    """Makes foes of the new figures in a scene being prepared, if the players have figures elsewhere."""
    scene, others = arrival.scene, workspace.session.campaign.packed
    if any(each.party for each in others) or any(each.side == "players" for each in workspace.scene.tokens):
        for token in map(scene.token, arrival.added):
            scene = scene.with_token(replace(token, side="foes"))
    return arrival._replace(scene=scene)


def joining_the_party(workspace: Workspace, arrival: Arrival, dropped_at: Hex | None) -> Arrival:
    """Makes players of new characters, if no fight has begun and the last figure added was an imported player.

    While the players watch, a newcomer stays a foe, since they would see its sheet and all that it sees.
    """
    from tacmap.files.importers.gurps.size import is_monster

    history, scene, tokens = workspace.session.history, arrival.scene, workspace.scene.tokens
    watched = workspace.part(Stage).presenter.is_live
    if watched or workspace.session.encounter.turn.round or not tokens or tokens[-1].side != "players":
        return arrival
    since = takewhile(lambda each: each.label != TAKE_PARTY, reversed(history.moments[: history.index + 1]))
    imported = (each.encounter.scene.find(tokens[-1].id) for each in since if each.label == IMPORT)
    if not any(each and each.source and each.source == tokens[-1].source for each in imported):
        return arrival
    joining = [each for each in map(scene.token, arrival.added) if each.source and not is_monster(each)]
    for token in joining:
        others = replace(scene, tokens=tuple(each for each in scene.tokens if each.id != token.id))
        joined = replace(token, side="players")
        at = spot_for(others, joined, dropped_at) if token.level == GROUND else token.hex
        scene = scene.with_token(replace(joined, hex=at))
    return arrival._replace(scene=facing_their_enemies(scene, [each.id for each in joining]))


def opposed(arrival: Arrival) -> bool:
    """Whether the new figures are on more than one side."""
    return len({arrival.scene.token(each).side for each in arrival.added}) > 1
