import json
import struct

import pytest
import shapely

from tacmap.files.importers.detect import import_file
from tacmap.schema import InputError
from tests.files.importers.samples import imported, png, points, said, vtt


def lines(result, material="wall"):
    return [cover.line for cover in result.cover if cover.material == material]


def door(*ends, closed=True):
    return {"bounds": points(*ends), "closed": closed, "position": {"x": 99, "y": 99}}


def test_a_square_is_five_feet_unless_the_gm_says_otherwise():
    assert imported(vtt()).picture.yards == pytest.approx((50 / 3, 40 / 3), abs=1e-3)
    result = imported(vtt(), square_yd=2)
    assert (result.picture.pixels, result.picture.yards, result.square_yd) == ((500, 400), (20, 16), 2)
    assert lines(result) == [((2, 2), (18, 2))]


def test_a_cropped_export_is_shifted_and_clipped_to_its_picture():
    resolution = {"map_origin": {"x": 20, "y": 10}, "map_size": {"x": 10, "y": 8}}
    walls = [points((15, 12), (25, 12)), points((0, 0), (5, 5)), points((20, 18), (30, 18))]
    result = imported(vtt(resolution=resolution, line_of_sight=walls), square_yd=1)
    assert lines(result) == [((-0.05, 2), (5, 2)), ((0, 8), (10, 8))]
    assert "left out: 1" in said(result.skipped)


def test_closed_portals_are_doors_and_the_others_windows():
    result = imported(vtt(portals=[door((1, 3), (2, 3)), door((4, 3), (5, 3), closed=False)]), square_yd=1)
    assert (lines(result, "wooden_door"), lines(result, "window")) == ([((1, 3), (2, 3))], [((4, 3), (5, 3))])


@pytest.mark.parametrize("ends", [((4, 1), (5, 1)), ((5, 1.05), (4, 1.05))])
@pytest.mark.parametrize("wall", [((1, 1), (9, 1)), ((9, 1), (4.6, 1.03), (4.3, 0.98), (1, 1))])
def test_a_wall_across_a_door_is_cut_and_leaves_no_gap(wall, ends):
    result = imported(vtt(line_of_sight=[points(*wall)], portals=[door(*ends)]), square_yd=1)
    assert not shapely.MultiLineString(lines(result)).intersects(shapely.LineString([(4.5, 0), (4.5, 2)]))
    joined = shapely.line_merge(shapely.MultiLineString([cover.line for cover in result.cover]))
    assert (joined.geom_type, joined.bounds[0], joined.bounds[2]) == ("LineString", 1, 9)


def test_a_wall_that_meets_a_door_at_an_angle_stays_whole():
    result = imported(vtt(line_of_sight=[points((4, 0), (4, 5))], portals=[door((4, 1), (5, 1))]), square_yd=1)
    assert lines(result) == [((4, 0), (4, 5))]


def test_objects_are_cover_but_a_large_outline_is_not_filled():
    pillar, hall = points((2, 2), (3, 2), (3, 3), (2, 2)), points((1, 2), (9, 2), (9, 7), (1, 7), (1, 2))
    _, small, large = imported(vtt(objects_line_of_sight=[pillar, hall])).cover
    assert (small.material, len(small.polygon), large.polygon, len(large.line)) == ("crate", 3, (), 5)


def test_objects_are_walls_when_there_is_nothing_else():
    result = imported(vtt(line_of_sight=[], objects_line_of_sight=[points((2, 2), (3, 2))]), square_yd=1)
    assert lines(result) == [((2, 2), (3, 2))]


def test_a_named_picture_is_looked_for_only_beside_the_map(tmp_path):
    (tmp_path / "maps").mkdir()
    (path := tmp_path / "maps" / "hall.uvtt").write_text(json.dumps(vtt(image="../hall.png")))
    (tmp_path / "hall.png").write_bytes(png(10, 8))
    result = import_file(path, {})
    assert (result.picture, len(result.cover)) == (None, 1)
    assert "hall.png" in said(result.skipped)
    (tmp_path / "maps" / "hall.png").write_bytes(png(20, 16))
    assert import_file(path, {}).picture.pixels == (20, 16)


def test_a_bad_point_is_named():
    with pytest.raises(InputError, match=r"hall.dd2vtt: line_of_sight\[0\]\[1\].y: “north” is not a number"):
        imported(vtt(line_of_sight=[points((1, 1), (2, "north"))]), "hall.dd2vtt")


def test_a_photograph_on_its_side_has_the_size_that_is_shown():
    exif = b"Exif\0\0MM" + struct.pack(">HIHHHIHHI", 42, 8, 1, 0x112, 3, 1, 6, 0, 0)
    frame = b"\xff\xc0" + struct.pack(">HBHHB", 17, 8, 300, 400, 3) + bytes(9)
    photograph = b"\xff\xd8\xff\xe1" + struct.pack(">H", len(exif) + 2) + exif + frame + b"\xff\xd9"
    assert imported(photograph).picture.pixels == (300, 400)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        ({"tokens": []}, "is an encounter"),
        (b"PK\x03\x04encounter.json", "is an encounter"),
        (b"PK\x03\x04xl/workbook.xml", "save it as CSV"),
        ({"colour": "red"}, "not a picture"),
        (bytes(range(256)), "not a picture"),
        ("Dear diary", "not a picture"),
        ('{"profile": ', "not valid JSON"),
        ('{"rows": [],}', "remove the comma"),
        ('// My map\n{"rows": []}', "no comments"),
        ('```json\n{"rows": []}\n```', "backticks"),
        ("{“rows”: []}", "straight double quotes"),
        ("<character/>", "no GCA5 character"),
        ({"rows": [{"name": "Luck"}]}, "has no weapons"),
        (png(16_001, 5), "limit is 16000"),
    ],
)
def test_what_cannot_be_imported_is_refused_with_its_cause(content, cause):
    with pytest.raises(InputError, match=f"sample.dat: .*{cause}"):
        imported(content)
