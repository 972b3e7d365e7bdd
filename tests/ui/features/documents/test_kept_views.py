"""A file opens where the GM last looked."""

from tacmap.ui.features.scenes.model import Scenes


def look(gm, centre, scale):
    gm.view.look(gm.view.camera._replace(centre=centre, scale=scale))


def seen(gm):
    return gm.view.camera.centre, gm.view.camera.scale


def test_the_view_outlasts_closing_and_is_no_edit(start, duel):
    first, before = start(duel), duel.read_bytes()
    look(first, (2.5, -3), 71)
    assert not first.document.modified and not first.session.can_undo
    first.window.close()
    for again in (start(duel), start()):
        assert seen(again) == ((2.5, -3), 71)
        assert not again.document.modified and not again.session.can_undo
    assert duel.read_bytes() == before


def test_each_scene_keeps_its_view_while_another_file_is_open(start, duel):
    gm = start(duel)
    scenes, first = gm.workspace.part(Scenes), gm.session.campaign.open_id
    look(gm, (1, -2), 50)
    scenes.add()
    look(gm, (0, 1), 90)
    assert gm.document.saver.start(duel)
    gm.document.new()
    assert gm.view.fitted
    gm.document.open(duel)
    gm.qtbot.waitUntil(lambda: gm.document.path is not None)
    assert seen(gm) == ((0, 1), 90)
    scenes.open(first)
    gm.qtbot.waitUntil(lambda: gm.session.campaign.open_id == first)
    assert seen(gm) == ((1, -2), 50)


def test_a_view_of_the_whole_map_or_of_nothing_is_fitted_again(start, duel):
    first = start(duel)
    look(first, (900, 900), 40)
    first.window.close()
    second = start(duel)
    assert second.view.fitted
    second.window.close()
    assert start(duel).view.fitted
