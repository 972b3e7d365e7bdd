"""The benchmarks of the real windows, driven by real events."""

import statistics
from contextlib import contextmanager
from functools import cache
from random import Random

import numpy as np
from PySide6.QtCore import QBuffer, QEvent, QObject, QPoint, QPointF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QImageReader, QMouseEvent, QPixmap, QWheelEvent
from PySide6.QtWidgets import QApplication, QGraphicsScene, QGraphicsView

from tacmap.files.pictures.store import keep
from tacmap.files.store.settings import Settings
from tacmap.geometry.hexes import distance, line, neighbour
from tacmap.play.run.session import Session
from tacmap.play.state.encounter import Encounter
from tacmap.scene import Picture
from tacmap.ui.features.players.stage import Stage
from tacmap.ui.map.drawing import polygon
from tacmap.ui.map.view import ZOOM_STEP
from tacmap.ui.shell.app import Program, application
from tacmap.ui.shell.workspace import Workspace
from tests.benchmarks.scenes import BIG, USUAL, box_of, night_scene
from tests.benchmarks.timing import figures, timed

SIZE = QSize(1920, 1080)
_LEFT, _NONE, _PLAIN = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
_SWEEPS = [[1] * 10, [-1] * 10]
"""Ten steps of zoom in, and ten out."""


@cache
def picture_of(share):
    """Blotches of green as a JPEG, 8000 pixels square at the full size."""
    side = round(8000 * share**0.5)
    blotches = np.random.default_rng(8).integers(0, 40, (250, 250), dtype=np.uint32) * 0x010101 + 0xFF2A3A28
    small = QImage(blotches.data, 250, 250, QImage.Format.Format_RGB32)
    buffer = QBuffer()
    small.scaled(side, side, mode=Qt.TransformationMode.SmoothTransformation).save(buffer, "JPEG")
    return buffer.data().data(), side


def encounter_of(share, pictures):
    data, side = picture_of(share)
    return Encounter(
        night_scene(share).with_map(picture=Picture(keep(pictures, data), (side, side), box_of(share)[2:]))
    )


def settle(rounds=3):
    for _ in range(rounds):
        QApplication.processEvents()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)  # Only a running event loop would do this itself.


class _PaintedFrame(QObject):
    """Notes the frame that the players' window was last painted with."""

    frame = None

    def eventFilter(self, window, event):
        if event.type() == QEvent.Type.Paint:
            self.frame = window.showing.frame
        return False


def players_are_painted(window):
    """Whether the players' window, whose frame is built after the GM's is painted, has been painted with its latest."""
    stage = window.workspace.part(Stage)
    return not stage.is_behind and stage.window.findChild(_PaintedFrame).frame == stage.presenter.frame


@contextmanager
def opened(share):
    """The GM's window and the players', with the picture decoded and every tile drawn."""
    application()
    pictures = {}
    workspace = Workspace(Session(encounter_of(share, pictures), Random(1)), Settings(), pictures)
    program = Program(workspace)
    program.get_ready()
    program.window.resize(SIZE)
    program.window.show()
    (stage := workspace.part(Stage)).open(SIZE)
    stage.window.installEventFilter(_PaintedFrame(stage.window))
    settle()
    while workspace.images.busy:
        settle()
    program.window.activateWindow()
    settle(60)
    yield program.window
    workspace.part(Stage).close()
    program.document.secure()
    program.window.hide()
    for digest in pictures:  # The caches of sprites keep `images` alive, and would keep 350 MB of pictures with it.
        workspace.images.adopt(digest, [])
    for each in (program.window, program, workspace):
        each.deleteLater()
    settle()


@contextmanager
def an_item_a_hex(size):
    scene, items = night_scene(BIG), QGraphicsScene()
    QImageReader.setAllocationLimit(0)
    picture = items.addPixmap(QPixmap.fromImage(QImage.fromData(picture_of(BIG)[0])))
    picture.setScale(box_of(BIG)[3] / picture.pixmap().height())
    for q, r in scene.grid.hexes_in_box(*box_of(BIG)).tolist():
        tint = QColor(200, 180, 120, int(20 * scene.ground.at((q, r))))
        items.addPolygon(polygon(scene.grid.corners((q, r)).tolist()), Qt.PenStyle.NoPen, tint)
    for cover in scene.cover:
        items.addPolygon(polygon(cover.points), Qt.PenStyle.NoPen, QColor(cover.preset.colour))
    for token in scene.tokens:
        items.addEllipse(*scene.grid.centre(token.hex), 1, 1, Qt.PenStyle.NoPen, QColor("red"))
    view = QGraphicsView(items)
    view.resize(size)
    view.show()
    view.fitInView(items.sceneRect(), Qt.AspectRatioMode.KeepAspectRatio)
    settle()
    yield view
    view.close()
    items.clear()


def repaint():
    with opened(BIG) as window:
        times, size = timed(lambda _: window.view.repaint(), range(100)), window.view.size()
    with an_item_a_hex(size) as view:
        return figures(times, timed(lambda _: view.viewport().repaint(), range(8)))


def zoom():
    """`sharp_ms` is the longest wait, after a step, for the last tile."""
    with opened(BIG) as window, an_item_a_hex(window.view.size()) as plain:
        view, times, waits, baseline = window.view, [], [], []
        at = QPointF(view.rect().center())

        def step(notches):
            turned = QWheelEvent(
                at, at, QPoint(), QPoint(0, 120 * notches), _NONE, _PLAIN, Qt.ScrollPhase.NoScrollPhase, False
            )
            QApplication.sendEvent(view, turned)
            view.repaint()

        def sharpen(_):
            while not view.sharp:
                QApplication.processEvents()

        def plain_step(notches):
            plain.scale(ZOOM_STEP**notches, ZOOM_STEP**notches)
            plain.viewport().repaint()

        for sweep in _SWEEPS * 2:
            for notches in sweep:
                times += timed(step, [notches])
                waits.append(times[-1] + timed(sharpen, [None])[0])
            baseline += timed(plain_step, sweep)
            settle()
    return figures(times, baseline, sharp_ms=max(waits))


def mouse(view, kind, at, keys=_PLAIN, settles=True):
    """Sends an event at a hex, or at a point in yards, and returns once all that it dirtied has been painted."""
    pixel = view.camera.to_screen(view.workspace.scene.grid.centre(at) if isinstance(at[0], int) else at)
    button = _NONE if kind == QEvent.Type.MouseMove else _LEFT
    held = _NONE if kind == QEvent.Type.MouseButtonRelease else _LEFT
    QApplication.sendEvent(view, QMouseEvent(kind, pixel, view.mapToGlobal(pixel), button, held, keys))
    if settles:
        settle(2)


def _hover(share):
    """A shooter is dragged over his nearest foes, each for the first time."""
    with opened(share) as window:
        view, tokens, times = window.view, window.workspace.scene.tokens, []
        for shooter in tokens[:4]:
            foes = sorted(filter(shooter.opposes, tokens), key=lambda each: distance(each.hex, shooter.hex))
            mouse(view, QEvent.Type.MouseButtonPress, shooter.hex)
            times += timed(lambda foe: mouse(view, QEvent.Type.MouseMove, foe.hex), foes[:15])
            assert window.workspace.preview.plan.odds
            view.abort_drag()
        return times


def hover():
    return figures(_hover(BIG), _hover(USUAL))


def _drag(share):
    """The players never see a drag in progress, so their window follows when the figure is put down."""
    with opened(share) as window:
        view, moves, drops, place = window.view, [], [], Qt.KeyboardModifier.ControlModifier
        for token in window.workspace.scene.tokens[:4]:
            way = line(token.hex, neighbour(token.hex, token.id, 15))
            for hexes in (way[0:6], way[5:11], way[10:16]):
                window.document.secure()  # The last step's autosave is over before a GM starts another drag.
                mouse(view, QEvent.Type.MouseButtonPress, hexes[0], place)
                moves += timed(lambda at: mouse(view, QEvent.Type.MouseMove, at, place), hexes[2:])
                drops += timed(lambda at: mouse(view, QEvent.Type.MouseButtonRelease, at, place), hexes[-1:])
            assert window.workspace.scene.token(token.id).hex == way[-1]
        return moves, drops


def drag():
    (moves, drops), (usual, _) = _drag(BIG), _drag(USUAL)
    return figures(moves, usual, drop_ms=statistics.median(drops))
