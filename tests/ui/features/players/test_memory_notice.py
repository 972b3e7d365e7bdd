"""The GM is told once that the players have not seen an edit, and can show it to them."""

from tacmap.play.knowledge.fog_edits import painted, patch
from tacmap.scene import Cover
from tacmap.scene.edits import add_cover
from tacmap.text import verbatim
from tacmap.ui.features.players.stage import Stage

SCREEN = {"line": [[-12, -3], [12, -3]], "to_ceiling": True}


def test_the_first_unseen_edit_is_pointed_out_and_one_click_shows_it(gm):
    me = gm(tokens=[{"name": "Ash", "side": "players"}], cover=[SCREEN], fog="sight")
    (stage := me.workspace.part(Stage)).open()
    me.session.commit(verbatim("Uncover"), painted(me.scene, patch([(-9, -9), (9, -9), (9, 9), (-9, 9)]), True))

    def draw_a_wall(y):
        me.session.commit(verbatim("Draw"), add_cover(me.scene, [Cover(line=((0, y), (2, y)))]))
        stage.picture()
        return len(stage.window.showing.frame.map.backdrop.cover), bool(me.window.notices.notice)

    assert draw_a_wall(4) == (2, False)
    assert draw_a_wall(-6) == (2, True)
    me.push("Show them now")
    assert draw_a_wall(-8) == (3, False)


def test_after_other_unseen_changes_the_notice_has_no_button_to_give_those_away(gm):
    me = gm(tokens=[{"name": "Ash", "side": "players"}], cover=[SCREEN], fog="sight")
    me.session.commit(verbatim("Uncover"), painted(me.scene, patch([(-9, -9), (9, -9), (9, 9), (-9, 9)]), True))
    me.session.commit(verbatim("Draw"), add_cover(me.scene, [Cover(line=((0, -6), (2, -6)))]))
    me.workspace.part(Stage).open()
    me.session.commit(verbatim("Draw"), add_cover(me.scene, [Cover(line=((0, 4), (2, 4)))]))
    assert me.window.notices.notice is None
    me.session.commit(verbatim("Draw"), add_cover(me.scene, [Cover(line=((0, -8), (2, -8)))]))
    assert (me.window.notices.notice.text.id, me.window.notices.notice.buttons) == ("players.unseen_edit", ())
