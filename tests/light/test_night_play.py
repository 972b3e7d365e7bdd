"""Lights, goggles and spotting in play, in every system, and what the players learn of them."""

import pytest

from tacmap.files.format.encode import encode
from tacmap.play.knowledge.audience import seen_ids
from tacmap.play.knowledge.fog import fog_of
from tacmap.play.run.session import Session
from tacmap.rules.api.action import Action, Gesture
from tacmap.rules.common.spotting import SpotOptions
from tacmap.schema import InputError, replace
from tacmap.text import render
from tacmap.views.light import players_night
from tacmap.views.players import player_frame
from tests.light.test_lighting import GUNS
from tests.playing import encounter_of

every_system = pytest.mark.parametrize("system", GUNS)
BEST, WORST = {"gurps": "5", "fudge": "+4", "inquisitor": "6"}, {"gurps": "16", "fudge": "-4", "inquisitor": "90"}
WALL = [{"line": [[-40, -4.3], [40, -4.3]]}]


def raid(system="gurps", ash=None, guard=None, **document):
    sheet = {"weapons": [GUNS[system]]}
    tokens = [
        {"name": "Ash", "hex": [0, 0], "side": "players", "sheet": sheet, **(ash or {})},
        *(
            []
            if guard == "absent"
            else [{"name": "Guard", "hex": [0, -6], "facing": 3, "sheet": sheet, **(guard or {})}]
        ),
    ]
    switches = {"own_dice": ["players", "foes"], **document.pop("switches", {})}
    document = {"darkness": 10, "fog": "sight", "switches": switches, **document}
    return Session(encounter_of(system=system, tokens=tokens, **document))


def act(session, action, **totals):
    session.declare(action)
    while session.question:
        session.roll(totals.get(session.question.purpose, ""))
    assert session.action is None


def sees_guard(session):
    return 2 in seen_ids(session.scene)


@every_system
def test_the_line_names_the_light_and_the_goggles(system):
    session = raid(system, {"goggles": 1}, lights=[{"at": [1, -6], "kind": "torch"}])
    plan = session.plan_of(session.system.draft(session.scene, Gesture(1, targets=(2,))))
    assert any("Torch" in (words := render(each.reason)) and "Night vision 1" in words for each in plan.modifiers)


@every_system
def test_thermal_goggles_show_figures_but_no_ground_while_they_are_on(system):
    session = raid(system, {"thermal": True})
    assert sees_guard(session) and not fog_of(session.scene).knows([(0, -5)]).any()
    act(session, Action(1, "goggles"))
    assert not sees_guard(session)


@every_system
def test_a_lamp_is_shot_out_by_a_hit_on_its_hex(system):
    session = raid(system, lights=[{"at": [0, -4]}])
    act(session, Action(1, "shoot", hexes=((0, -4),)), attack=BEST[system])
    assert session.scene.map.lights[0].broken and not sees_guard(session)


@every_system
def test_muzzle_flash_shows_a_shooter_until_its_next_turn(system):
    session = raid(system, lights=[{"at": [0, 1], "radius": 2}], turn={"round": 1, "active": 2})
    assert not sees_guard(session)
    act(session, Action(2, "shoot", targets=(1,)), attack=WORST[system])
    assert sees_guard(session)
    act(session, Action(2, "end_turn"))
    assert sees_guard(session)
    act(session, Action(1, "end_turn"))
    assert not sees_guard(session)


@every_system
def test_a_thrown_flare_lights_and_burns_down(system):
    session = raid(system, {"light": {"kind": "flare", "rounds": 1, "on": False}}, turn={"round": 1, "active": 1})
    act(session, Action(1, "throw_light", hexes=((0, -5),)), throw=BEST[system], check=BEST[system])
    assert sees_guard(session) and session.scene.token(1).light is None
    act(session, Action(1, "end_turn"))
    act(session, Action(2, "end_turn"))
    assert not sees_guard(session)


def test_a_dropped_light_is_picked_up_as_it_was_and_all_is_saved():
    session = raid(ash={"light": {"kind": "torch", "radius": 7}, "goggles": 3}, indoors=4)
    torch = session.scene.token(1).light
    act(session, Action(1, "drop_light"))
    assert encounter_of(**encode(session.encounter)).scene == session.scene
    act(session, Action(1, "take_light"))
    assert (session.scene.token(1).light, session.scene.map.lights) == (torch, ())


def test_a_light_on_a_weapon_shines_only_in_hand():
    sheet = {"weapons": [GUNS["gurps"], GUNS["gurps"] | {"name": "Other"}]}
    seen = [sees_guard(raid(ash={"sheet": sheet, "light": {"radius": 9, "weapon": n}})) for n in (0, 1)]
    assert seen == [True, False]


@every_system
@pytest.mark.parametrize("stealth", [False, True])
def test_spotting_lasts_until_sight_is_lost_and_a_failure_tells_nothing(system, stealth):
    session = raid(system, darkness=8, switches={"spotting": True}, turn={"round": 1, "active": 1})
    spot, before = Action(1, "spot", SpotOptions(stealth), targets=(2,)), player_frame(session.encounter)
    session.declare(spot)
    assert player_frame(session.encounter) == before
    act(session, spot, spot=WORST[system], stealth=BEST[system])
    assert player_frame(session.encounter) == before
    act(
        session, spot, spot={"gurps": "3"}.get(system, BEST[system]), stealth={"gurps": "18"}.get(system, WORST[system])
    )
    assert sees_guard(session)
    for darkness in (10, 8):
        session.commit(session.history.present.label, session.scene.with_map(darkness=darkness))
        assert not sees_guard(session)


@pytest.mark.parametrize("darkness", [7, 10])
@pytest.mark.parametrize("fog", ["sight", "off"])
def test_a_hidden_figure_is_not_betrayed_by_its_light_or_its_senses(darkness, fog):
    guard = {"hidden": True, "light": {"radius": 20}, "flash": True, "thermal": True}
    frames = [player_frame(raid(guard=each, darkness=darkness, fog=fog).encounter) for each in (guard, "absent")]
    assert frames[0] == frames[1] and not frames[0].night.pools


@pytest.mark.parametrize("darkness", [7, 10])
@pytest.mark.parametrize("wall", [WALL, [{"line": [[-40, -14.3], [40, 5.7]]}], [{**WALL[0], "secret": True}]])
def test_light_behind_a_wall_does_not_show(darkness, wall):
    lit = raid(guard={"light": {"radius": 20}}, lights=[{"at": [1, -5]}], cover=wall, darkness=darkness)
    assert player_frame(lit.encounter) == player_frame(raid(guard="absent", cover=wall, darkness=darkness).encounter)


def test_light_from_round_a_corner_shows_where_it_falls_and_its_bearer_does_not():
    session = raid(guard={"light": {"radius": 9}}, cover=[{"line": [[-40, -4.3], [1, -4.3]]}])
    (pool,) = players_night(session.scene).pools
    assert not sees_guard(session) and not pool.cells - fog_of(session.scene).lit
    assert pool.cells.holds([(4, -4), (0, -6)]).tolist() == [True, False]


def test_switching_a_light_on_explores_what_it_shows():
    session = raid(ash={"light": {"radius": 9, "on": False}})
    act(session, Action(1, "switch_light"))
    session.commit(session.history.present.label, session.scene.with_token(replace(session.scene.token(1), light=None)))
    fog = fog_of(session.scene)
    assert fog.knows([(0, -5)]).all() and not fog.lit.holds([(0, -5)]).any()


@pytest.mark.parametrize("fault", [{"level": "Attic"}, {"radius": -1}, {"colour": "warm"}, {"kind": "sun"}])
def test_a_bad_light_is_refused_by_its_place(fault):
    with pytest.raises(InputError) as refused:
        raid(lights=[{"at": [0, 0], **fault}])
    assert refused.value.path[:2] == ("lights", 0)
