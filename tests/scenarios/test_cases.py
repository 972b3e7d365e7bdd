"""The acceptance cases: encounters with worked-out answers."""

import json
from pathlib import Path

import pytest

from tacmap.geometry.hexes import distance
from tests.playing import injuries, needs, rolls, run

CASES = [
    pytest.param(case, id=f"{path.stem}: {case['name']}")
    for path in sorted(Path(__file__).with_name("cases").glob("*.json"))
    for case in json.loads(path.read_bytes())
]


def check_step(expect, step):
    assert bool(step["refused"]) == expect.get("refused", False), step["refused"]
    for key, wanted in expect.get("need", {}).items():
        assert needs(step, key) == wanted
    for key, wanted in expect.get("dice", {}).items():
        assert [roll["dice"] for roll in rolls(step, key)] == wanted
    for key, wanted in expect.get("count", {}).items():
        assert len(rolls(step, key)) == wanted
    for field in expect.keys() & {"range", "chance"}:
        assert [round(roll[field], 4) for roll in rolls(step, "attack")] == expect[field]
    for figure, wanted in expect.get("injuries", {}).items():
        assert sorted(injuries(step, figure)) == sorted(wanted)
    for location, wanted in expect.get("exposure", {}).items():
        assert step["exposure"][location] == wanted
    for field in expect.keys() & {"landed", "scatter"}:
        assert step[field] == expect[field]
    if "landed_near" in expect:
        centre, yards = expect["landed_near"]
        assert abs(distance(step["landed"], centre) - yards) <= 1


@pytest.mark.parametrize("case", CASES)
def test_case(case):
    steps = case["encounter"]["steps"]
    bare = [{key: value for key, value in step.items() if key != "expect"} for step in steps]
    result = run(folder=Path(__file__).parent, **{**case["encounter"], "steps": bare})
    for step, got in zip(steps, result["steps"], strict=True):
        check_step(step.get("expect", {}), got)
    for name, fields in case.get("then", {}).items():
        for field, wanted in fields.items():
            got = result["tokens"][name][field]
            assert set(wanted) <= set(got) if field == "conditions" else got == wanted
