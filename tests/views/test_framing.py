from tacmap.views.framing import round_the_figures
from tacmap.views.players import known_extent, player_frame
from tests.playing import encounter_of

YARD = {"line": [[-80, -80], [80, -80], [80, 80], [-80, 80]]}


def frame(*places, cover=YARD, lurker=(60, 0)):
    tokens = [{"name": f"Ash {n}", "hex": at, "side": "players"} for n, at in enumerate(places)]
    return player_frame(
        encounter_of(cover=[cover], tokens=[*tokens, {"name": "Sniper", "hex": lurker, "hidden": True}])
    )


def holds(box, x, y):
    return box[0] < x < box[2] and box[1] < y < box[3]


def test_a_large_map_is_framed_round_the_figures_in_sight():
    box = round_the_figures(frame((0, 0), (0, 10)), None)
    assert holds(box, -12, -12) and holds(box, 12, 22) and not holds(box, 14, 0)
    assert box == round_the_figures(frame((0, 0), (0, 10), lurker=(-30, 4)), None)


def test_it_keeps_still_until_a_figure_nears_the_edge_or_the_rest_have_gone():
    box = round_the_figures(frame((0, 0), (0, 10)), None)
    assert round_the_figures(frame((0, -3), (2, 12)), box) == box
    wide = round_the_figures(frame((0, 0), (0, 60)), box)
    assert holds(wide, 0, 70)
    assert round_the_figures(frame((0, 0), (0, 10)), wide) == box


def test_a_small_map_is_shown_whole_with_little_round_it():
    small = frame((0, 0), cover={"line": [[-9, -7], [9, 7]]})
    assert round_the_figures(small, None) == (-10, -8, 10, 8)


def test_it_closes_in_on_a_melee_but_not_on_an_unseen_foe():
    def box(**foe):
        tokens = [{"name": "Ash", "hex": [0, 0], "side": "players"}, {"name": "Orc", "hex": [0, 1], **foe}]
        return round_the_figures(player_frame(encounter_of(cover=[YARD], tokens=tokens)), None)

    assert holds(box(), 5, 0) and not holds(box(), 6, 0)
    assert holds(box(hidden=True), 12, 0) and holds(box(hex=[0, 8]), 12, 0)


def test_a_ping_is_brought_into_view():
    box = round_the_figures(frame((0, 0)), None)
    assert holds(round_the_figures(frame((0, 0)), box, [(50, 50)]), 50, 50)


def test_with_nobody_in_sight_it_shows_the_map():
    assert round_the_figures(frame(), None) == known_extent(frame())
