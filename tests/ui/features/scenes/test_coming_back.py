"""What is as it was left: each scene's view, its thumbnail and the players' window."""

from PySide6.QtCore import QPointF, QRect

from tacmap.files.store.settings import load_settings
from tacmap.ui.features.players.stage import Stage
from tacmap.ui.features.scenes.model import Scenes


def test_each_scene_comes_back_where_it_was_left_though_another_has_a_figure_whose_turn_it_is(gm):
    me = gm(tokens=[{"name": "Ash", "hex": [90, 0]}], turn={"round": 1, "active": 1})
    me.workspace.part(Scenes).add()
    me.view.look(me.view.camera.panned(QPointF(70, 30)))
    left = me.view.camera[:2]
    for _ in range(2):
        me.command("previous scene")
        assert me.view.camera.shows(me.scene.grid.centre((90, 0)))
        me.command("next scene")
        assert me.view.camera[:2] == left


def test_painted_ground_shows_in_the_thumbnail(gm):
    me = gm(dressing={"patches": [{"texture": "grass", "points": [[0, 0], [9, 0]], "width": 4}]})
    image = me.workspace.part(Scenes).thumbnails.of(me.scene)
    colour = image.pixelColor(image.rect().center())
    assert colour.alpha() == 255
    assert colour.green() > colour.blue()


def test_the_players_window_opens_where_it_was_in_the_last_run(gm):
    place = QRect(60, 80, 640, 360)
    stage = gm().workspace.part(Stage)
    stage.open()
    stage.window.setGeometry(place)
    stage.close()
    layout = load_settings().layout
    again = gm().workspace
    again.configure(layout=layout)
    stage = again.part(Stage)
    stage.open()
    assert stage.window.geometry() == place
