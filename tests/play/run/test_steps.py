from pathlib import Path

import pytest

from tacmap.files.format.decode import decode
from tacmap.schema import InputError
from tests.playing import run

GUN = {"name": "Gun", "damage": "2d pi", "range": "100", "rof": "12"}
TOKENS = [{"name": "A", "sheet": {"weapons": [GUN]}}, {"name": "B", "hex": [0, -6]}, {"name": "C", "hex": [1, -7]}]


@pytest.mark.parametrize(
    "step",
    [
        {"action": "shoot", "target": "B", "shots": 0},
        {"action": "spray", "targets": ["B", "C"], "shots": [0, 3]},
        {"action": "spray", "targets": ["B", "C"], "shots": [0, 0]},
        {"action": "suppress", "zones": [[0, -6]], "shots": [0]},
    ],
)
def test_no_shots_is_refused(step):
    assert run(tokens=TOKENS, steps=[{"actor": "A", **step}])["steps"][0]["refused"]


@pytest.mark.parametrize(("field", "value"), [("location", "elbow"), ("exposure", {"elbow": "half"})])
def test_an_unknown_location_is_bad_input(field, value):
    with pytest.raises(InputError, match=rf"steps\[0\]\.{field}: .*elbow"):
        run(tokens=TOKENS, steps=[{"actor": "A", "action": "shoot", "target": "B", field: value}])


def test_a_misspelt_condition_is_caught_and_a_made_up_one_is_kept():
    def conditions(*words):
        return decode({"tokens": [{"name": "A", "conditions": words}]}, Path(), {})[0].scene.tokens[0].conditions

    assert conditions("Immobile", "Cursed") == ("immobile", "Cursed")
    with pytest.raises(InputError, match="did you mean “immobile”"):
        conditions("imobile")
