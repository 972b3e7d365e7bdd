"""The players' picture is drawn again only where it changes, and must look like a whole new one."""

from random import Random
from typing import get_args

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QImage, QPainter

from tacmap.geometry.hexes import disc
from tacmap.rules.api.shapes import Hexes, Line, Marker, OutcomeIcon, Outline
from tacmap.schema import replace
from tacmap.text import verbatim
from tacmap.ui.features.players.screen import Screen
from tacmap.ui.features.players.window import PlayerWindow
from tacmap.ui.map.images import Images
from tacmap.views.players import player_frame
from tacmap.views.presenter import Showing
from tests.playing import encounter_of

TOKENS = [{"name": "Ash", "side": "players"}, {"name": "Guard", "hex": [0, -4]}]
SHAPES = [
    Line(((0, 0), (0, -4)), tracer=True),
    Line(((3, 3), (0, 0)), trail=True),
    Hexes(tuple(disc((2, 0), 3)), burst=True),
    *(Marker((0, 0), icon) for icon in get_args(OutcomeIcon)),
]


def showing(shape, progress):
    frame = player_frame(encounter_of(tokens=TOKENS))
    return Showing(replace(frame, map=replace(frame.map, shapes=(shape,))), progress=progress)


@pytest.mark.parametrize("shape", SHAPES)
def test_each_step_looks_like_a_fresh_picture(qtbot, shape):
    window, pictures = PlayerWindow(Images({})), []
    qtbot.addWidget(window)
    for progress in (0, 0.3, 0.6, 1):
        window.present(shown := showing(shape, progress))
        pictures.append(window.picture())
        assert pictures[-1] == Screen(Images({})).picture(shown, window.width(), window.height())
    assert pictures[0] != pictures[1] != pictures[-1]


def test_a_step_that_follows_an_undrawn_change_draws_that_too(qtbot):
    window = PlayerWindow(Images({}))
    qtbot.addWidget(window)
    window.present(showing(SHAPES[2], 0))
    window.picture()
    for progress in (0, 0.5):
        window.present(shown := showing(SHAPES[3], progress))
    assert window.picture() == Screen(Images({})).picture(shown, window.width(), window.height())


def random_showings(random):
    """Yields a crowd among shapes, with one thing changed each time."""
    crowd = [{"name": f"Guard {n}", "hex": [n % 4 * 2, n // 4 * 2]} for n in range(10)]
    frame = player_frame(encounter_of(tokens=[{"name": "Ash", "side": "players", "hex": [-3, 0]}, *crowd]))
    tokens, shapes, shown = list(frame.map.tokens), [], Showing(box=(-25, -15, 25, 20))

    def point():
        return random.uniform(-20, 20), random.uniform(-12, 15)

    def shape():
        area, label = tuple(disc((random.randrange(-15, 15), 0), 2)), random.choice((None, verbatim("Long words " * 4)))
        graded = {"strengths": tuple(random.random() for _ in area), "notes": tuple(map(str, range(len(area))))}
        return random.choice(
            [
                Line((point(), point()), arrow=True, dashed=random.random() < 0.5, tracer=True, label=label),
                Outline((point(), point(), point()), filled=True, label=label),
                Hexes(area, burst=random.random() < 0.5, label=label, **random.choice(({}, graded))),
                Marker(random.choice(tokens).at, random.choice(("cross", *get_args(OutcomeIcon))), label=label),
            ]
        )

    for _ in range(40):
        edit, n = random.randrange(6), random.randrange(len(tokens))
        if edit == 0:
            changes = {"at": point()}, {"at": (90, n)}, {"radius_yd": 2.46}, {"active": True}
            tokens[n] = replace(tokens[n], **random.choice(changes))
        elif edit == 1 and len(tokens) > 4:
            del tokens[n]
        elif edit == 2:
            shown = shown._replace(progress=random.choice((0, 0.4, 1)), ping=random.choice((None, None, (1, 1))))
        elif edit == 3:
            frame = replace(frame, round=frame.round + 1, declared=verbatim(str(n)))
        else:
            shapes = random.sample([*shapes, shape()], min(3, len(shapes) + 1))
        yield shown._replace(frame=replace(frame, map=replace(frame.map, tokens=tuple(tokens), shapes=tuple(shapes))))


@pytest.mark.parametrize(("seed", "size"), [(1, (960, 540, 1)), (2, (1004, 612, 1.25)), (3, (642, 400, 1.5))])
def test_the_parts_reported_as_changed_make_the_last_picture_into_a_fresh_one(qapp, seed, size):
    kept, copy, partial = Screen(Images({})), QImage(), 0
    for shown in random_showings(Random(seed)):
        picture, changes = kept.picture(shown, *size), kept.take_changes()
        copy = picture.copy() if copy.isNull() else copy
        with QPainter(copy) as painter:
            painter.setClipRegion(changes)
            painter.drawImage(0, 0, picture)
        fresh = Screen(Images({})).picture(shown, *size)
        assert np.abs(np.array(copy.constBits(), dtype=int) - np.array(fresh.constBits())).max() <= 3
        partial += not (changes.isEmpty() or changes.contains(QPoint(40, 40)))
    assert partial > 3


def test_the_window_on_the_screen_loses_a_figure_that_goes_out_of_sight(qtbot):
    window, seen = PlayerWindow(Images({})), showing(SHAPES[0], 1)
    qtbot.addWidget(window)
    window.show()
    frame = seen.frame
    alone = replace(frame, map=replace(frame.map, tokens=tuple(e for e in frame.map.tokens if e.side == "players")))
    for shown in (seen, seen._replace(frame=alone), Showing()):
        window.present(shown := shown._replace(box=(-20, -12, 20, 12)))
        fresh = Screen(Images({})).picture(shown, window.width(), window.height())
        qtbot.waitUntil(lambda fresh=fresh: window.screen().grabWindow(window.winId()).toImage() == fresh)
