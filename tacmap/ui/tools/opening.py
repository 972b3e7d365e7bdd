"""Tells placing from playing, when a figure is dragged to a hex before the fight has begun.

A plain drag places. With Shift it is a move, which begins round 1.
"""

from collections.abc import Callable
from functools import partial

from tacmap.play.run.turns import passed_over, some_of
from tacmap.play.setup.deploying import facing_their_enemies
from tacmap.play.state.history import History, Moment
from tacmap.rules.api.action import Action
from tacmap.scene import Position, Token
from tacmap.scene.edits import edit_token
from tacmap.schema import replace
from tacmap.text import Text, t
from tacmap.ui.shell.workspace import Notice, Preview, Workspace

OPENS_THE_FIGHT = t("opening.caption", "Starts round 1. Hold Ctrl to only place it.")
_PLACE = t("history.place", "Place")
_ONLY_PLACE = t("opening.place", "Only place it, and go to Set-up")


def before_the_fight(workspace: Workspace) -> bool:
    turn = workspace.session.encounter.turn
    return not (turn.round or turn.free)


def would_open_the_fight(workspace: Workspace, action: Action | None) -> bool:
    """Whether the action is a move that would begin round 1."""
    return action is not None and action.kind == "move" and before_the_fight(workspace)


def put_down(workspace: Workspace, token: Token, goal: Position, released: bool) -> None:
    """Previews a figure at a place, or on release puts it there. It explores only while the players watch."""
    session, shown = workspace.session, workspace.preview.scene
    if not released and shown and shown.token(token.id).position == goal and not workspace.preview.shapes:
        return
    there = replace(token, hex=goal.hex, level=goal.level, vehicle=None) if goal != token.position else token
    with workspace.reporting():
        if released:
            scene, watched = edit_token(workspace.scene, there), session.witnesses.watching
            if not watched:
                scene = facing_their_enemies(scene, _turned_on_arrival(session.history, token.id))
            session.commit(_PLACE, scene, explores=watched)
        else:
            workspace.show(Preview(edit_token(workspace.scene, there)))


def _turned_on_arrival(history: History, token_id: int) -> set[int]:
    """Returns the figures that came with this one or turned to face it, if nothing but placing has happened since.

    They were faced by where it happened to land, which is not where the GM wants it.
    """
    step = next((n for n in range(history.index, 0, -1) if history.moments[n].label != _PLACE), 0)
    before, after = (history.moments[n].encounter.scene for n in (max(0, step - 1), step))
    if before.find(token_id) or before.map is not after.map:
        return set()
    facings = {each.id: each.facing for each in before.tokens}
    return {each.id for each in after.tokens if facings.get(each.id) != each.facing}


def offer_to_place(workspace: Workspace, before: Moment) -> None:
    """After a drag whose move began round 1, or waits to, says so and offers to put the figure there instead."""
    session = workspace.session
    made = session.history.present.resolved if session.history.present is not before else None
    move = made.action if made else session.action
    if move is None or move.kind != "move" or before.encounter.turn.round or before.encounter.turn.free:
        return
    who = before.encounter.scene.token(move.actor).name
    buttons: list[tuple[Text, Callable[[], object]]] = [(_ONLY_PLACE, partial(_place, workspace, move, bool(made)))]
    if not made:
        text = t("opening.waits", "The fight has not begun. This move by {who} would start round 1.", who=who)
    elif names := passed_over(before.encounter, move.actor):
        text = t("turn.skipped", "Round 1 began with {first}, and skipped: {who}.", first=who, who=some_of(names))
        buttons.append((t("turn.from_the_top", "Start from the top"), session.start_from_the_top))
    else:
        text = t("opening.began", "Round 1 began with this move by {who}.", who=who)
    if not made or session.encounter.turn.round:
        workspace.noticed.emit(Notice(text, buttons=tuple(buttons)))


def _place(workspace: Workspace, move: Action, take_back: bool) -> None:
    session = workspace.session
    session.go_to(session.history.index - take_back)
    workspace.set_up(True)
    workspace.select([move.actor])
    there = partial(replace, hex=move.hexes[-1], level=move.level or session.scene.token(move.actor).level)
    workspace.edit_tokens(t("opening.placed", "Place a figure"), partial(there, vehicle=None))
