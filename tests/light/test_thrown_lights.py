"""Throwing a light and shooting at one, in every system."""

from tacmap.geometry.hexes import distance
from tacmap.rules.api.action import Action, Gesture
from tacmap.text import render
from tests.light.test_night_play import BEST, act, every_system, raid

MARK = (0, -12)
MISS = {"gurps": "16", "fudge": "-4", "inquisitor": "99"}
FLARE = {"light": {"kind": "flare", "on": False}}


def yards_wide(session):
    (light,) = session.scene.map.lights
    assert light.on and session.scene.token(1).light is None
    return distance(session.scene.grid.hex_at(light.at), MARK)


@every_system
def test_a_good_throw_lands_on_its_mark_and_a_bad_one_does_not(system):
    good, bad = raid(system, FLARE), raid(system, FLARE)
    for session, total in ((good, BEST[system]), (bad, MISS[system])):
        act(session, Action(1, "throw_light", hexes=(MARK,)), throw=total, check=total)
    assert yards_wide(good) == 0 < yards_wide(bad) <= 6


@every_system
def test_a_throw_takes_the_action(system):
    session = raid(system, FLARE, turn={"round": 1, "active": 1})
    act(session, Action(1, "throw_light", hexes=(MARK,)))
    sheet = session.scene.token(1).sheets[system]
    used = {"gurps": lambda: sheet.state.maneuver == "attack", "fudge": lambda: sheet.round.acted}
    assert used.get(system, lambda: sheet.this_turn.taken == 1)()


def test_an_automatic_weapon_takes_one_shot_at_a_lamp_in_inquisitor():
    gun = {"name": "Autogun", "range": "E", "mode": "single/full(10)", "damage": "2D6", "shots": 20}
    session = raid("inquisitor", {"sheet": {"weapons": [gun]}}, "absent", lights=[{"at": [0, -4]}])
    gesture = Gesture(1, hexes=(session.scene.grid.hex_at((0, -4)),))
    assert session.system.draft(session.scene, gesture).options.mode == "single"


@every_system
def test_a_shot_at_a_lamp_names_it(system):
    session = raid(system, guard="absent", lights=[{"kind": "street_lamp", "at": [0, -4]}])
    at = session.scene.grid.hex_at((0, -4))
    plan = session.plan_of(session.system.draft(session.scene, Gesture(1, hexes=(at,))))
    assert "Street lamp" in render(plan.title, "en")
