"""Lets the GM type what a player calls out, such as "K7" or "Guard B", for the active figure."""

import re
from collections.abc import Sequence
from functools import partial

from tacmap.geometry.hexes import Hex
from tacmap.play.knowledge.audience import cast_of
from tacmap.rules.api.action import Gesture
from tacmap.scene import Scene, Token
from tacmap.schema import plain
from tacmap.text import isolated
from tacmap.ui.shell.language import tr
from tacmap.ui.shell.main_window import MainWindow
from tacmap.ui.shell.workspace import Workspace
from tacmap.ui.tools.aiming import drafted, send_to
from tacmap.ui.tools.opening import before_the_fight
from tacmap.ui.widgets.search import Found
from tacmap.views.places import hex_names


def caller(workspace: Workspace) -> Token | None:
    """Returns the figure that a call is for: the one whose turn it is or, with no order, the selected one."""
    turn = workspace.session.encounter.turn
    active = workspace.scene.find(turn.active)
    return (workspace.token or active) if turn.free else (active or workspace.token)


def take_a_call(window: MainWindow) -> None:
    """Opens the search card, whatever the state of play, so that what is typed next is never read as shortcuts."""
    workspace = window.workspace
    if workspace.session.under_way:
        window.search.open(tr("called.busy", "Finish or cancel the action in hand first"), ())
    elif actor := caller(workspace):
        _call_for(window, actor)
    else:
        scene = workspace.scene

        def read(typed: str) -> list[Found]:
            exact, partly = _matches(scene, sorted(scene.tokens, key=lambda each: each.side != "players"), typed)
            return [Found(_both_names(scene, each), partial(_call_for, window, each)) for each in (*exact, *partly)]

        window.search.open(tr("called.who", "Who acts? Type a figure's name"), (), read)


def _both_names(scene: Scene, token: Token) -> str:
    """The players' name for a figure, with the GM's if that differs."""
    known = cast_of(scene).get(token.id)
    if known is None or known.name == token.name:
        return isolated(token.name)
    return f"{isolated(known.name)} ({isolated(token.name)})"


def _matches(scene: Scene, tokens: Sequence[Token], typed: str) -> tuple[list[Token], list[Token]]:
    """Returns the figures that have just this name or letter, the GM's or the players', and those with a name like it.

    A number must match whole, so that "Guard 1" is never Guard 12.
    """
    cast, wanted = cast_of(scene), plain(typed).casefold().split()

    def names(token: Token) -> list[list[str]]:
        return [plain(name).casefold().split() for name in (token.name, *cast.get(token.id, ())) if name]

    def holds(name: list[str], word: str) -> bool:
        if word.isdigit():
            return word in re.findall(r"\d+", " ".join(name))
        return any(each.startswith(word) if len(word) == 1 and word.isascii() else word in each for each in name)

    exact = [each for each in tokens if "".join(wanted) in map("".join, names(each))]
    like = (each for each in tokens if any(all(holds(name, word) for word in wanted) for name in names(each)))
    return exact, [each for each in like if each not in exact]


def _call_for(window: MainWindow, actor: Token) -> None:
    """Lists the figures to attack, those in the players' sight first, and reads a coordinate as a move."""
    workspace = window.workspace
    scene, names, cast = workspace.scene, hex_names(workspace.scene.map), cast_of(workspace.scene)
    others = [token for token in scene.tokens if token.id != actor.id]
    others.sort(key=lambda each: (each.id not in cast, not actor.opposes(each)))

    def declare(wanted: Gesture | Hex) -> None:
        window.view.use(window.select_tool)
        workspace.select([actor.id])
        with workspace.reporting():
            if isinstance(wanted, Gesture):
                workspace.session.declare(drafted(workspace, wanted))
            else:
                send_to(workspace, actor, wanted)

    def attack_on(token: Token) -> Found:
        text = tr("called.attack", "{whom} · {at}: attack", whom=_both_names(scene, token), at=names.of(token.hex))
        return Found(text, partial(declare, Gesture(actor.id, targets=(token.id,))))

    def in_hex(at: Hex) -> list[Found]:
        """A figure in sight comes before the ground that it stands on."""
        ground = Gesture(actor.id, hexes=(at,), level=actor.level)
        if before_the_fight(workspace):
            going = tr("called.place", "{at}: place it there", at=names.of(at))
        else:
            going = tr("called.move", "{at}: move there", at=names.of(at))
        return [
            *(attack_on(each) for each in others if each.id in cast and at in each.hexes),
            Found(going, partial(declare, at)),
            Found(tr("called.ground", "{at}: attack the hex", at=names.of(at)), partial(declare, ground)),
        ]

    def read(typed: str) -> list[Found]:
        (exact, partly), at = _matches(scene, others, typed), names.hex_called(typed, actor.hex)
        return [*map(attack_on, exact), *(in_hex(at) if at else ()), *map(attack_on, partly)]

    prompt = tr("called.prompt", "{who}: type a hex such as K7, or a figure such as Guard B", who=actor.name)
    window.search.open(prompt, (), read)
