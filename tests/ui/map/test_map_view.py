import pytest

from tests.ui.driver import CTRL


def test_a_zoom_shows_at_once_and_ends_as_sharp_as_a_fresh_view(gm, qtbot):
    document = {"tokens": [{"name": "Scout"}], "cover": [{"material": "wall", "line": [[2, -3], [2, 3]]}]}
    driver, fresh = gm(**document), gm(**document)
    driver.view.repaint()
    driver.wheel((0, 0), 2)
    driver.view.repaint()
    assert not driver.view.sharp
    fresh.view.look(driver.view.camera._replace(scale=5.0))
    qtbot.waitUntil(lambda: fresh.view.repaint() or fresh.view.sharp)
    fresh.view.look(driver.view.camera)
    qtbot.waitUntil(lambda: fresh.view.repaint() or (driver.view.sharp and fresh.view.sharp))
    assert driver.view.grab().toImage() == fresh.view.grab().toImage()


def test_a_dragged_foe_shows_whether_the_players_would_see_him_there(gm):
    tokens = [{"name": "Scout", "side": "players"}, {"name": "Guard", "hex": [0, -5]}]
    driver = gm(fog="sight", tokens=tokens, cover=[{"material": "wall", "line": [[2, -3], [2, 3]]}])
    driver.press("Guard", CTRL)
    for at, unseen in (((5, -2), True), ((-4, 2), False)):
        driver.move(at, CTRL)
        assert {each.name: each.unseen for each in driver.workspace.frame.tokens} == {"Scout": False, "Guard": unseen}


@pytest.mark.parametrize(("round_number", "whole"), [(0, True), (2, False)])
def test_a_fight_under_way_on_a_large_map_opens_on_its_figures(gm, round_number, whole):
    tokens = [{"name": "Scout"}, {"name": "Guard", "hex": [0, -5]}]
    driver = gm(tokens=tokens, cover=[{"line": [[-90, -90], [90, -90], [90, 90]]}], turn={"round": round_number})
    driver.workspace.open(driver.session.encounter)
    camera = driver.view.camera
    assert camera.shows((0, 0)) and camera.shows((0, -5))
    assert camera.shows((85, 85)) == whole


def test_the_fallen_keep_no_stance(gm):
    tokens = [{"name": "Up", "stance": "watching"}, {"name": "Down", "hex": [0, 2], "stance": "watching"}]
    tokens[1]["conditions"] = ["unconscious"]
    views = gm(tokens=tokens).workspace.frame.tokens
    assert [each.name for each in views if any("watching" in badge.label.id for badge in each.badges)] == ["Up"]
