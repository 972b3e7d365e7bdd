"""The elevation brush at its limits, through the window."""

from PySide6.QtCore import QPointF

from tacmap.geometry.heights import Heights
from tacmap.text import t


def test_the_brush_fills_the_ground_to_its_limit_and_no_further(gm):
    gm = gm()
    far_off = Heights({(5000 + n // 1000, n % 1000): 1.0 for n in range(1_000_000 - 7)})
    gm.session.commit(t("test.edit", "Edit"), gm.scene.with_map(ground=far_off))
    gm.key("G")
    gm.click((0, 0))
    full = gm.scene
    assert len(full.ground) == 1_000_000
    gm.click((1, 0))
    assert gm.scene is full and "hexes of raised or sunken ground" in gm.notice
    gm.click((0, 0))
    assert gm.scene.ground.at((0, 0)) == 2


def test_a_vast_stroke_is_refused_and_the_next_one_works(gm):
    gm = gm()
    gm.key("G")
    gm.fill("Size", "30")
    gm.view.look(gm.view.camera._replace(scale=0.2))
    gm.drag(QPointF(100, 300), QPointF(900, 400))
    assert not gm.scene.ground and "One stroke can cover at most" in gm.notice
    assert gm.workspace.preview.scene is None
    gm.click(QPointF(400, 300))
    assert len(gm.scene.ground) == 2611
