"""Walls keep a room's secrets: from figures taller than they are drawn, and from one that stands on them."""

import numpy as np
import pytest

from tacmap.geometry.body import Body
from tacmap.geometry.hexes import Grid, disc
from tacmap.geometry.paths import find_path
from tacmap.geometry.profile import profile
from tacmap.geometry.sight.exposure import exposure, exposure_from
from tacmap.geometry.sight.fields.field import field_of_view
from tacmap.geometry.sight.figures import seen_by_any
from tacmap.geometry.sight.trace import trace_one
from tacmap.scene import Cover, Map, Scene
from tacmap.scene.disguise import apparent_scene
from tacmap.schema import replace, to_json
from tacmap.views.players import player_frame
from tests.files.importers.samples import imported, points, vtt
from tests.playing import encounter_of, run


def room(closed=True):
    """From 1 to 7 yd each way, with a door or a window in the middle of its east wall."""
    walls = points((1, 1), (7, 1), (7, 7), (1, 7), (1, 1))
    portal = {"bounds": points((7, 3), (7, 5)), "closed": closed}
    cover = imported(vtt(line_of_sight=[walls], portals=[portal]), square_yd=1).cover
    return Scene(map=Map(cover=tuple(replace(each, id=n + 1) for n, each in enumerate(cover))))


def lit(terrain, figure, point):
    return field_of_view(terrain, figure.muzzle).holds(np.array([point]))[0]


@pytest.mark.parametrize("scale", [1, 2.5, 10, 1000])
@pytest.mark.parametrize("outside", [(12, 4), (7.5, 4), (4, -9), (40, 30)])
@pytest.mark.parametrize("secret", [False, True])
def test_nobody_is_tall_enough_to_see_or_be_seen_over_imported_walls(scale, outside, secret):
    scene = room()
    terrain = apparent_scene(
        scene.with_map(cover=tuple(replace(c, secret=secret and c.door) for c in scene.cover))
    ).terrain
    giant = Body((4, 4), 0, scale=scale, stance="firing")
    for other in (Body(outside, 0), Body(outside, 0, scale=scale), Body(outside, 20)):
        for one, two in ((giant, other), (other, giant)):
            assert not exposure(terrain, one, two).seen
            assert seen_by_any(terrain, [one], [two]) == [False]
            assert not lit(terrain, one, two.at)


def test_an_imported_window_shows_only_what_is_behind_its_glass():
    terrain = room(closed=False).terrain
    hidden = [trace_one(terrain, (9, 4, height), (5, 4, height)).hidden[0] for height in (0.5, 1.5, 2.5, 4, 500)]
    assert hidden == [True, False, True, True, True]
    assert not lit(terrain, Body((9, 4), 0, scale=5), (4, 4))


@pytest.mark.parametrize(("change", "names"), [({}, 1), ({"to_ceiling": False}, 2), ({"height": 2.5}, 2)])
def test_the_players_see_an_ogre_only_over_walls_that_stop_short_of_the_ceiling(change, names):
    tokens = [{"name": "Ash", "hex": [20, -6], "side": "players"}, {"name": "Ogre", "hex": [5, 1], "sheet": {"sm": 2}}]
    cover = [to_json(replace(each, **change)) for each in room().cover]
    assert len(player_frame(encounter_of(fog="sight", cover=cover, tokens=tokens)).map.tokens) == names


def test_the_side_view_cuts_off_a_wall_that_reaches_the_ceiling():
    one, two = Body((4, 4), 0), Body((12, 4), 0)
    assert [each[3] for each in profile(room().terrain, one.muzzle, two.at, one.span, two.span).obstacles] == [3]


@pytest.mark.parametrize("grid", [Grid(), Grid(pointy=True)])
@pytest.mark.parametrize("degrees", [0, 30, 40, 45, 60, 90, 120, 150, 180, 270])
@pytest.mark.parametrize("off_yd", [0, 4e-5])
@pytest.mark.parametrize("pieces", [1, 2])
def test_a_figure_on_a_wall_has_one_side_for_sight_fog_fire_and_walking(grid, degrees, off_yd, pieces):
    home, along = (4, -1), np.array((np.cos(np.radians(degrees)), np.sin(np.radians(degrees))))
    centre, across = np.array(grid.centre(home)), along[::-1] * (-1, 1)
    ends = [tuple((centre + along * yards + across * off_yd).tolist()) for yards in np.linspace(-90, 90, pieces + 1)]
    terrain = Scene(
        map=Map(grid=grid, cover=tuple(Cover(n + 1, line=(*ends[n : n + 2],)) for n in range(pieces)))
    ).terrain
    figure, verdicts = Body(grid.centre(home), 0), []
    for side in (-1, 1):
        at = grid.hex_at(tuple(centre + across * side * 4))
        other = Body(grid.centre(at), 0)
        verdicts.append(
            {
                exposure(terrain, figure, other).seen,
                exposure(terrain, other, figure).seen,
                exposure_from(terrain, figure.muzzle, other).seen,
                *seen_by_any(terrain, [figure], [other]),
                *seen_by_any(terrain, [other], [figure]),
                lit(terrain, figure, other.at),
                not terrain.crossings(figure.at, np.array([other.at]))[0],
                not terrain.crossings(other.at, np.array([figure.at]))[0],
                find_path(terrain, home, at, closed=set(disc(home, 7)) - set(disc(home, 6))) is not None,
                find_path(terrain, at, home, closed=set(disc(home, 7)) - set(disc(home, 6))) is not None,
            }
        )
    assert verdicts in ([{True}, {False}], [{False}, {True}])


@pytest.mark.parametrize("side", [-1, 1])
def test_a_figure_on_the_face_of_a_block_stands_outside_it(side):
    terrain = Scene(map=Map(cover=(Cover(1, polygon=((-3, 0), (3, 0), (3, 3 * side), (-3, 3 * side))),))).terrain
    assert len(find_path(terrain, (0, 0), (0, -3 * side))) == 4
    assert exposure(terrain, Body((0, 0), 0), Body((0, -3 * side), 0)).seen


@pytest.mark.parametrize(("step", "refused"), [({"to": [0, 2]}, False), ({"to": [0, -2]}, True)])
def test_a_figure_on_a_wall_walks_off_to_the_south(step, refused):
    cover, tokens = [{"line": [[-90, 0], [90, 0]]}], [{"name": "Ash", "facing": 3}]
    result = run(cover=cover, tokens=tokens, steps=[{"actor": "Ash", "action": "move", **step}])
    assert bool(result["steps"][0]["refused"]) == refused
