"""What is written on and beside the figures and the map."""

import pytest

from tacmap.play.knowledge.audience import cast_of
from tacmap.ui.features.players import screen
from tacmap.ui.features.players.stage import Stage
from tacmap.ui.shell.language import words
from tacmap.views.players import player_frame

TOKENS = [{"name": "Ash", "side": "players", "posture": "prone"}, {"name": "Foe 1", "hex": [0, -3]}]
GRASS = {"patches": [{"texture": "grass", "points": [[0, 0]], "width": 4}]}


def test_while_the_players_watch_their_letter_replaces_a_foes_initials(gm):
    me = gm(tokens=TOKENS)
    stage, tags = me.workspace.part(Stage), []
    for change in (stage.open, stage.close):
        change()
        tags += [each.initials for each in me.workspace.frame.tokens if each.name == "Foe 1"]
    assert tags == ["A", "F1"]


def test_the_players_list_says_who_is_prone(gm):
    assert [*map(words, player_frame(gm(tokens=TOKENS).session.encounter).order[0].conditions)] == ["Prone"]


@pytest.mark.parametrize(("dressing", "stamped"), [({}, True), (GRASS, False)])
def test_coordinates_are_not_stamped_over_art(gm, monkeypatch, dressing, stamped):
    calls = []
    monkeypatch.setattr(screen, "paint_hex_names", lambda *given: calls.append(given))
    gm(tokens=TOKENS, dressing=dressing).workspace.part(Stage).picture()
    assert bool(calls) == stamped


def test_a_door_that_shows_another_foe_leaves_the_letters_that_the_players_have_read(gm):
    walls = [
        {"material": "wall", "line": [[-9, -2], [9, -2]]},
        {"material": "wooden_door", "line": [[-1, -2], [1, -2]]},
    ]
    foes = [{"name": "Foe 1", "hex": [0, -5]}, {"name": "Foe 2", "hex": [0, 4]}]
    me = gm(tokens=[{"name": "Ash", "side": "players"}, *foes], cover=walls, fog="sight")
    me.workspace.part(Stage).open()

    def letters():
        return {me.scene.token(each).name: known.letter for each, known in cast_of(me.scene).items() if known.letter}

    assert letters() == {"Foe 2": "A"}
    me.click((0.0, -2.0))
    assert letters() == {"Foe 2": "A", "Foe 1": "B"}
