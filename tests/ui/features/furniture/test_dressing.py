"""Textures, labels, pen lines, notes and the grid, through the window."""

import numpy as np
import pytest
from PySide6.QtCore import Qt

from tacmap.files.format.encode import encode
from tacmap.scene.textures import TEXTURES
from tacmap.ui.features.furniture.writing import NoteCard
from tacmap.ui.map.art.textures import texture_image
from tacmap.ui.map.images import greys
from tacmap.views.players import player_frame
from tests.playing import encounter_of

WORDS = "Words on the map"


def colour_at(me, place):
    return me.sharp_picture().pixelColor(me.pixel(place).toPoint())


def written(me):
    return me.scene.map.dressing.annotations


def test_a_stroke_is_drawn_rubbed_out_undone_and_saved(gm):
    me, spot = gm(), (0.1, 2.1)
    bare = colour_at(me, spot)
    me.key("Y")
    me.choose("Texture", "Water")
    me.drag((-4.0, 2.0), (4.0, 2.0))
    wet = colour_at(me, spot)
    assert wet.blue() > wet.red() + 40
    me.drag((0.0, -1.0), (0.0, 5.0), keys=Qt.KeyboardModifier.ShiftModifier)
    assert colour_at(me, spot) == bare
    me.key("Ctrl+Z")
    assert colour_at(me, spot) == wet
    assert encounter_of(**encode(me.session.encounter)).scene.map.dressing == me.scene.map.dressing


def test_a_label_is_written_moved_reworded_hidden_and_deleted(gm):
    me = gm()
    me.key("Shift+Y")
    me.click((1.0, 1.0))
    me.key("N", "O", "Return")
    assert [(each.text.upper(), each.public) for each in written(me)] == [("NO", True)]
    assert me.session.encounter.turn.round == 0
    me.drag((1.0, 1.0), (3.0, 2.0))
    assert written(me)[0].points[0] == pytest.approx((3, 2), abs=0.05)
    me.double_click((3.0, 2.0))
    me.fill(WORDS, "<b>Mill</b>")
    me.push("Players see it")
    assert [(each.text, each.public) for each in written(me)] == [("<b>Mill</b>", False)]
    me.key("Del")
    assert written(me) == ()
    me.key("Ctrl+Z")
    assert len(written(me)) == 1


def test_a_note_is_private_even_after_another_was_made_public(gm):
    me = gm()
    me.window.commands.trigger("dress.note")
    me.click((1.0, 1.0))
    me.fill(WORDS, "A well")
    me.click((1.0, 0.6))
    me.push("Players see it")
    me.click((4.0, 1.0))
    me.fill(WORDS, "A trap")
    assert [each.public for each in written(me)] == [True, False]
    assert "A trap" not in repr(player_frame(me.session.encounter))
    me.key("V")
    me.move((4.0, 0.6))
    card = me.window.findChild(NoteCard)
    assert (card.isVisible(), card.text.text()) == (True, "A trap")


def test_escape_drops_the_words_being_typed(gm):
    me = gm()
    me.key("Shift+Y")
    me.click((1.0, 1.0))
    me.key("A", "Esc")
    assert (written(me), me.window.focusWidget()) == ((), me.view)


def test_the_pen_draws_on_the_floor_shown(gm):
    me = gm(levels=[{"name": "Loft", "height": 3, "floor": [[[-5, -5], [5, -5], [5, 5], [-5, 5]]]}])
    me.workspace.show_level("Loft")
    me.window.commands.trigger("dress.pen")
    me.drag((0.0, 0.0), (2.0, 0.0), (2.0, 2.0))
    assert [(each.kind, each.level) for each in me.workspace.frame.backdrop.dressing.annotations] == [("pen", "Loft")]
    me.workspace.show_level("ground")
    assert me.workspace.frame.backdrop.dressing.annotations == ()


def test_the_grid_takes_the_strength_set(gm):
    me = gm()
    me.window.commands.trigger("dress.grid")
    spreads = []
    for strength in (0, 30, 90):
        me.view.tool.set_option("grid_strength", strength)
        spreads.append(greys(me.sharp_picture())[200:300, 200:300].std())
    assert 0 == spreads[0] < spreads[1] < spreads[2]


@pytest.mark.parametrize("texture", sorted(TEXTURES.keys() - {"none", "boards", "stone"}))
def test_a_texture_has_no_seam(texture):
    pixels = greys(texture_image(texture, 64)).astype(float)
    for rows in (pixels, pixels.T):
        assert np.abs(rows[0] - rows[-1]).mean() < 1.5 * np.abs(np.diff(rows, axis=0)).mean()
