"""What a GM waits for: each action from its real event until both windows are painted."""

import math
import statistics
from itertools import islice

from PySide6.QtCore import QEvent, Qt, QVariantAnimation
from PySide6.QtTest import QTest

from tacmap.geometry.hexes import distance, ring
from tacmap.rules.api.action import Gesture
from tacmap.scene import GROUND
from tacmap.schema import replace
from tacmap.ui.features.players.foresight import Foresight
from tacmap.ui.tools.aiming import drafted
from tacmap.ui.tools.picking import token_under
from tests.benchmarks.scenes import BIG, USUAL
from tests.benchmarks.timing import figures, timed
from tests.benchmarks.windows import mouse, opened, players_are_painted, settle

Key = Qt.Key
_PRESS, _MOVE, _RELEASE = QEvent.Type.MouseButtonPress, QEvent.Type.MouseMove, QEvent.Type.MouseButtonRelease


def _key(window, key, modifiers=Qt.KeyboardModifier.NoModifier):
    QTest.keyClick(window.windowHandle(), key, modifiers)
    settle(2)


def _click(window, place):
    mouse(window.view, _PRESS, place, settles=False)
    mouse(window.view, _RELEASE, place)


def _time(window, action, *arguments):
    """Times one action, begun when the last one's autosave and animations are over."""
    window.document.secure()
    _finish_animations(window)
    times = timed(lambda _: action(window, *arguments), [None])
    assert players_are_painted(window)
    return times


def _finish_animations(window):
    for owner in (window, window.workspace):
        for animation in owner.findChildren(QVariantAnimation):
            if animation.state() == QVariantAnimation.State.Running:
                animation.setCurrentTime(animation.duration())
    settle()


def _party(window):
    return [each for each in window.workspace.scene.tokens if each.side == "players"]


def _selections(share):
    with opened(share) as window:
        times = []
        for token in window.workspace.scene.tokens[:15]:
            times += _time(window, _click, token.hex)
            assert window.workspace.token_ids == (token.id,)
        return times


def select():
    usual = _selections(USUAL)
    return figures(_selections(BIG), usual + _selections(USUAL))


def _beside_selections(action):
    """Returns an action's times, and those of `select` just before and after it, since the machine's speed drifts."""
    before = _selections(BIG)
    return action(), before + _selections(BIG)


def _shots(window):
    """Yields once for each of the party, with a shot at its nearest foe declared."""
    workspace = window.workspace
    for shooter in _party(window):
        foe = min(filter(shooter.opposes, workspace.scene.tokens), key=lambda each: distance(each.hex, shooter.hex))
        workspace.select([shooter.id])
        workspace.session.declare(replace(drafted(workspace, Gesture(shooter.id, targets=(foe.id,))), force=True))
        yield


def enter():
    return figures(*_beside_selections(_enter))


def _enter():
    """Each press of Enter in an attack, to its end."""
    with opened(BIG) as window:
        times, session = [], window.workspace.session
        for _ in _shots(window):
            before = session.history.present
            for _ in range(12):
                if session.action:
                    times += _time(window, _key, Key.Key_Return)
            assert session.history.present is not before
    return times


def undo():
    return figures(*_beside_selections(_undo))


def _undo():
    """Takes back an attack."""
    with opened(BIG) as window:
        times, session = [], window.workspace.session
        for _ in _shots(window):
            before = session.history.present
            session.roll(everything=True)
            assert session.history.present is not before
            times += _time(window, _key, Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
            assert session.history.present is before
    return times


def move():
    """One of the party is dropped three hexes off, by the rules and with its torch.

    `ms` is a drop with nothing worked out ahead. For `rested_ms` the pointer first rests there, as a GM's does.
    """
    hasty = _beside_selections(lambda: _moves(rests=False))
    return figures(*hasty, rested_ms=statistics.median(_moves(rests=True)))


def _moves(rests):
    with opened(BIG) as window:
        times, workspace, view = [], window.workspace, window.view
        view.look(view.camera._replace(scale=24))
        _key(window, Key.Key_N)  # Before the fight, a drag only places a figure.
        foresight = workspace.part(Foresight)
        for token in _party(window):
            reach = workspace.session.system.reach(workspace.session.scene_for(token.id), token)
            others = [each.hex for each in workspace.scene.tokens if each is not token]
            clear = (at for at in ring(token.hex, 3) if at in reach and all(distance(at, o) > 1 for o in others))
            for goal in islice(clear, 1):
                _look_at(view, workspace.scene.grid.centre(token.hex))
                mouse(view, _PRESS, token.hex)
                mouse(view, _MOVE, goal, settles=False)
                while rests and foresight.busy:
                    settle()
                foresight.stop()
                times += _time(window, _drop, goal)
                assert workspace.scene.token(token.id).hex == goal
                assert workspace.session.history.present.resolved.action.kind == "move"
    return times


def _look_at(view, point):
    view.look(view.camera.at(point))
    settle()
    while not view.sharp:
        settle()


def _drop(window, at):
    mouse(window.view, _RELEASE, at)
    if window.workspace.session.action:
        _key(window, Key.Key_Return)


def end_turn():
    return figures(*_beside_selections(_end_turn))


def _end_turn():
    with opened(BIG) as window:
        times, session = [], window.workspace.session
        _key(window, Key.Key_N)
        for _ in range(15):
            before = session.encounter.turn.active
            times += _time(window, _key, Key.Key_N)
            assert session.encounter.turn.active != before
    return times


def door():
    return figures(*_beside_selections(_door))


def _door():
    """Opens the twelve doors on the ground that are nearest to the first of the party."""
    with opened(BIG) as window:
        times, workspace, view = [], window.workspace, window.view
        watcher = workspace.scene.grid.centre(workspace.scene.tokens[0].hex)
        doors = [each for each in workspace.scene.cover if each.door and each.level == GROUND]
        view.look(view.camera._replace(scale=24))
        for each in sorted(doors, key=lambda each: math.dist(each.line[0], watcher))[:12]:
            _look_at(view, middle := each.shape.centroid.coords[0])
            if not token_under(workspace.scene, view.pointer_at(view.camera.to_screen(middle))):
                times += _time(window, _click, middle)
                assert workspace.scene.find_cover(each.id).open
    return times


def _show_floor(window, key):
    _key(window, key)
    while not window.view.sharp:
        settle(1)


def floor():
    """Up to the roof and down, three times, each to its last tile. `first_ms` is the slowest first sight of a floor."""
    times, selections = _beside_selections(_floor)
    return figures(times, selections, first_ms=max(times[:3]))


def _floor():
    with opened(BIG) as window:
        times = []
        for key in ([Key.Key_PageUp] * 3 + [Key.Key_PageDown] * 3) * 3:
            before = window.workspace.level
            times += _time(window, _show_floor, key)
            assert window.workspace.level != before
    return times


def brush():
    return figures(*_beside_selections(_brush))


def _brush():
    """A dab of the elevation brush, from the press to the committed ground."""
    with opened(BIG) as window:
        times, workspace = [], window.workspace
        _key(window, Key.Key_G)
        for token in workspace.scene.tokens[10:22]:
            before = workspace.scene.ground.at(token.hex)
            times += _time(window, _click, token.hex)
            assert workspace.scene.ground.at(token.hex) == before + 1
    return times
