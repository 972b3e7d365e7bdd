"""Lets the GM type what a player calls out, such as "K7" or "Guard B", for the active figure."""

from functools import partial

from tacmap.geometry.hexes import Hex
from tacmap.play.knowledge.audience import cast_of
from tacmap.rules.api.action import Gesture
from tacmap.scene import Token
from tacmap.schema import plain
from tacmap.ui.shell.language import tr
from tacmap.ui.shell.main_window import MainWindow
from tacmap.ui.shell.workspace import Workspace
from tacmap.ui.tools.aiming import drafted, move_to
from tacmap.ui.widgets.search import Found
from tacmap.views.places import hex_names


def caller(workspace: Workspace) -> Token | None:
    """Returns the figure that a call is for: the one whose turn it is or, with no order, the selected one."""
    turn = workspace.session.encounter.turn
    active = workspace.scene.find(turn.active)
    return (workspace.token or active) if turn.free else (active or workspace.token)


def take_a_call(window: MainWindow) -> None:
    """Opens the search card on the figures in the players' sight, and reads a coordinate as a move."""
    workspace = window.workspace
    if (actor := caller(workspace)) is None:
        return
    scene, names, cast = workspace.scene, hex_names(workspace.scene.map), cast_of(workspace.scene)
    others = [token for token in scene.tokens if token.id in cast and token.id != actor.id]

    def declare(wanted: Gesture | Hex) -> None:
        window.view.use(window.select_tool)
        workspace.select([actor.id])
        with workspace.reporting():
            if isinstance(wanted, Gesture):
                workspace.session.declare(drafted(workspace, wanted))
            else:
                workspace.session.declare(move_to(workspace, actor.id, wanted))

    def attack_on(token: Token) -> Found:
        text = tr("called.attack", "{whom} · {at}: attack", whom=cast[token.id].name, at=names.of(token.hex))
        return Found(text, partial(declare, Gesture(actor.id, targets=(token.id,))))

    def read(typed: str) -> list[Found]:
        """A letter comes before the names that merely hold it, and a figure before the ground that it stands on."""
        at, letter = names.hex_called(typed, actor.hex), plain(typed).upper()
        found = [attack_on(each) for each in others if (letter and cast[each.id].letter == letter) or at in each.hexes]
        if at is None:
            return found
        ground = Gesture(actor.id, hexes=(at,), level=actor.level)
        return [
            *found,
            Found(tr("called.move", "{at}: move there", at=names.of(at)), partial(declare, at)),
            Found(tr("called.ground", "{at}: attack the hex", at=names.of(at)), partial(declare, ground)),
        ]

    prompt = tr("called.prompt", "{who}: type a hex such as K7, or a figure such as Guard B", who=actor.name)
    window.search.open(prompt, [attack_on(each) for each in sorted(others, key=actor.opposes, reverse=True)], read)
