"""What the players are told and shown of a foe's weapons, and of fire from a figure that they cannot see."""

import pytest

from tacmap.rules.api.registry import SYSTEMS
from tacmap.rules.api.shapes import Marker
from tacmap.views.players import player_frame
from tests.playing import log_of, played

GUNS = {
    "gurps": {"skill": 14, "damage": "1d pi", "rof": "10"},
    "fudge": {},
    "inquisitor": {"type": "basic", "range": "A", "damage": "2D6"},
}


def fought(system, *steps, hidden=True, at=(0, -8), weapon=None, seed=1):
    sheet = {"weapons": [{"name": "Zapper", **GUNS[system], **(weapon or {})}]}
    tokens = [
        {"name": "Ash", "hex": [0, 0], "side": "players"},
        {"name": "Bo", "hex": [1, 0], "side": "players"},
        {"name": "Sniper", "hex": at, "facing": 3, "hidden": hidden, "sheet": sheet},
    ]
    encounter, outcomes = played(seed, system=system, tokens=tokens, steps=[{"actor": "Sniper", **s} for s in steps])
    assert not any(outcome.refusal for outcome in outcomes)
    return encounter, player_frame(encounter, outcomes[-1].resolution.shapes)


@pytest.mark.parametrize("system", SYSTEMS)
def test_hidden_fire_at_a_hex_shows_where_it_lands(system):
    step = {"action": "shoot", "at": [-3, 1]}
    encounter, frame = fought(system, step)
    assert {(type(shape), shape.at) for shape in frame.map.shapes} == {(Marker, encounter.scene.grid.centre((-3, 1)))}
    assert frame == fought(system, step, at=(-2, -6))[1]


def test_the_results_of_a_hidden_attack_have_a_heading():
    encounter, frame = fought("gurps", {"action": "spray", "targets": ["Ash", "Bo"], "shots": [3, 3]})
    assert frame.log[0].weight == "heading"
    assert log_of(encounter, public=True).splitlines()[1] == "Someone attacks."


@pytest.mark.parametrize("system", SYSTEMS)
def test_readying_does_not_name_the_weapon(system):
    encounter, _ = fought(system, {"action": "ready"}, hidden=False, weapon={"ready": False})
    assert "Zapper" in log_of(encounter)
    assert "Zapper" not in log_of(encounter, public=True)


def icons(frame):
    return {shape.icon for shape in frame.map.shapes if isinstance(shape, Marker)}


def test_a_dodged_shot_from_hiding_is_not_drawn_as_a_hit():
    step = {"action": "shoot", "target": "Ash", "shots": 1, "answers": {"attack": 8, "dodge": 5}}
    assert icons(fought("gurps", step)[1]) == {"dodged"}


@pytest.mark.parametrize("hidden", [False, True])
def test_a_flamers_miss_is_not_drawn_as_a_hit(hidden):
    step, flamer = {"action": "shoot", "target": "Ash", "answers": {"attack": 95}}, {"mode": "flame", "range": 25}
    assert icons(fought("inquisitor", step, hidden=hidden, weapon=flamer)[1]) == {"missed"}
