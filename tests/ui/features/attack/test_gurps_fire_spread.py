"""Setting the map alight through the window."""

from tacmap.rules.gurps.model.effects import Flames

BOW = {"name": "Bow", "kind": "bow", "skill": 18, "damage": "1d imp", "range": "100", "flaming": True}
BRUSH = {"polygon": [[-2, -8], [2, -8], [2, -4.6], [-2, -4.6]], "material": "brush"}


def test_a_flaming_arrow_dropped_on_brush_sets_it_alight(gm):
    me = gm(tokens=[{"name": "Ash", "side": "players", "sheet": {"weapons": [BOW]}}], cover=[BRUSH])
    me.key("N")
    me.drag(me.chip(), (0, -3), (0, -5))
    me.type_total(9)
    assert [each.at for each in me.scene.effects_of(Flames)] == [(0, -5)]
    assert "Brush catches fire." in me.log
