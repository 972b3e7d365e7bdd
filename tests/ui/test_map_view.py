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
