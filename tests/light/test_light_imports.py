"""The lights of imported maps."""

import json

from tacmap.files.importers.arrivals import arrive
from tacmap.files.importers.detect import import_file
from tacmap.scene import Scene
from tacmap.text import render


def imported(tmp_path, name, **source):
    (tmp_path / name).write_text(json.dumps(source), encoding="utf-8")
    return import_file(tmp_path / name, {})


def test_universal_vtt_lights_that_reach_the_picture_are_kept(tmp_path):
    lights = [{"position": {"x": x, "y": 13}, "range": 3, "color": "ffFFAD58"} for x in (13, 8, 2)]
    found = imported(
        tmp_path,
        "a.dd2vtt",
        resolution={"map_origin": {"x": 10, "y": 10}, "map_size": {"x": 6, "y": 6}},
        line_of_sight=[],
        lights=lights,
        environment={"baked_lighting": True, "ambient_light": "ff515b6a"},
    )
    assert [(each.at[0], each.radius, each.colour, each.painted) for each in found.lights] == [
        (5, 5, "#ffad58", True),
        (-3.3333, 5, "#ffad58", True),
    ]
    assert arrive(Scene(), [found], None).scene.map.lights == found.lights
    remarks = " ".join(map(render, found.skipped))
    assert "darkness 6" in remarks and "left out: 1" in remarks


def test_foundry_lights_keep_their_reach_cone_and_switch(tmp_path):
    lights = [
        {"x": 300, "y": 600, "rotation": 90, "hidden": True, "config": {"dim": 30, "bright": 15, "angle": 90}},
        {"x": 0, "y": 0, "config": {"dim": 30, "negative": True}},
    ]
    grid = {"size": 100, "distance": 5, "units": "ft"}
    (light,) = imported(tmp_path, "a.json", walls=[], grid=grid, padding=0, lights=lights).lights
    assert (light.at, light.radius, light.cone, light.bearing, light.on) == ((5, 10), 10, 90, 270, False)
