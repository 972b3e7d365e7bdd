"""Names in a crowd."""

from tacmap.geometry.hexes import disc
from tacmap.schema import replace
from tacmap.text import verbatim


def test_the_name_of_a_figure_that_is_hemmed_in_still_shows(gm):
    me = gm(tokens=[{"name": f"Orc {n}", "hex": list(at)} for n, at in enumerate(disc((0, 0), 2))])
    me.view.look(me.view.camera._replace(scale=48.0))
    [middle], before = me.scene.tokens_at((0, 0)), me.sharp_picture()
    me.session.commit(verbatim("Rename"), me.scene.with_token(replace(middle, name=middle.name.replace("Orc", "Ox"))))
    assert me.sharp_picture() != before
