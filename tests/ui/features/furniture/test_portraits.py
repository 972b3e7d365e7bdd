"""A picture for a figure, by drop and by paste."""

import pytest
from PySide6.QtGui import QColor, QGuiApplication, QImage, QPainter

from tacmap.ui.features.furniture.crop import CropCard

TOKENS = [{"name": "Ash", "hex": [0, 0]}, {"name": "Bo", "hex": [3, 0]}]


def picture(width=200, height=100):
    """Red on the left, and blue on the right."""
    image = QImage(width, height, QImage.Format.Format_RGB32)
    image.fill(QColor("red"))
    with QPainter(image) as painter:
        painter.fillRect(width // 2, 0, width, height, QColor("blue"))
    return image


@pytest.fixture
def clipboard(qapp):
    yield QGuiApplication.clipboard()
    QGuiApplication.clipboard().clear()


def test_a_small_picture_pasted_on_a_selection_is_its_portrait(gm, clipboard):
    me = gm(tokens=TOKENS)
    me.click("Bo")
    clipboard.setImage(picture())
    me.key("Ctrl+V")
    assert (me.token("Bo").portrait in me.workspace.pictures, me.token("Ash").portrait) == (True, "")
    assert (me.scene.picture, me.token("Bo").hex) == (None, (3, 0))
    me.key("Ctrl+Z")
    assert (me.token("Bo").portrait, me.window.findChild(CropCard).isVisible()) == ("", False)


def test_a_large_pasted_picture_is_no_portrait(gm, clipboard, qtbot):
    me = gm(tokens=TOKENS)
    me.click("Bo")
    clipboard.setImage(picture(1400, 100))
    me.key("Ctrl+V")
    qtbot.waitUntil(lambda: me.scene.picture is not None)
    assert not any(token.portrait for token in me.scene.tokens)


def test_a_dropped_picture_is_cropped_without_blocking(gm, tmp_path):
    me = gm(tokens=TOKENS)
    picture().save(str(tmp_path / "face.png"))
    me.drop(tmp_path / "face.png", at="Ash")
    assert QGuiApplication.modalWindow() is None
    me.key(*["Left"] * 15, "Return")
    face = me.workspace.images.portrait(me.token("Ash").portrait)
    assert (face.pixelColor(10, 10), me.token("Ash").hex) == (QColor("blue"), (0, 0))
    assert me.window.focusWidget() is me.view


def test_a_picture_dropped_on_a_figure_by_mistake_can_be_the_map(gm, tmp_path, qtbot):
    me = gm(tokens=TOKENS)
    picture().save(str(tmp_path / "map.png"))
    me.drop(tmp_path / "map.png", at="Ash")
    me.push("Use it as a map instead")
    qtbot.waitUntil(lambda: me.scene.picture is not None)
    assert not any(token.portrait for token in me.scene.tokens)
