"""The range chart, the modifiers, sight, aiming and placed shots."""

import pytest

from tacmap.play.run.perform import plan_of
from tacmap.rules.inquisitor.system import SYSTEM
from tacmap.rules.inquisitor.tables import LOCATION_BY_ROLL, range_modifier
from tacmap.schema import InputError, with_value
from tacmap.text import render
from tests.playing import injuries, needs, rolls
from tests.rules.inquisitor.fights import RIFLE, after, ash, bo, drag, fight, scene_of, step, then, wall

# Each row as the yard at which a new modifier begins.
CHART = {
    "A": {1 + 5 * n: -10 * n for n in range(15)},
    "B": {1 + 5 * n: -5 * n for n in range(15)},
    "C": {1: 0, 6: -10, 21: -20, 36: -30, 51: -40, 66: -50},
    "D": {1: 0, 6: -5, 16: -10, 26: -15, 36: -20, 46: -25, 56: -30, 66: -35},
    "E": {1: 0, 11: -5, **{16 + 5 * n: -15 * (n + 1) for n in range(12)}},
    "F": {1: 0, 21: -15, 31: -30, 41: -45, 51: -60, 56: -75, 61: -90, 66: -105, 71: -120},
    "G": {1: 0, 6: -10, 31: -20, 56: -30},
    "H": {1: -5, 11: 0, 21: 5, 31: 10, 41: 5, 51: 0, 61: -5, 71: -10},
    "I": {1: -50, 6: -40, 11: -30, 16: -20, 26: -10, 41: 0, 51: -10, 56: -20, 61: -30},
    "J": {1: 0, 11: -10, 21: -20, 31: -30, 36: -40, 41: -50, 46: -60, 51: -70, 56: -90, 61: -110, 66: -140, 71: -170},
}


@pytest.mark.parametrize("code", CHART)
def test_every_yard_of_the_range_chart(code):
    for yards in range(120):
        assert range_modifier(code, yards) == CHART[code][max(start for start in CHART[code] if start <= max(yards, 1))]


def moving(pace, yards):
    return {"moving": {"pace": pace, "to": [0, -yards]}}


@pytest.mark.parametrize(
    ("weapon", "fields", "need"),
    [
        ({"acc": -10}, {}, [50]),
        ({"acc": "+5"}, {}, [65]),
        ({"acc": "–"}, {}, [60]),
        ({}, {"rested": True}, [70]),
        ({}, {"off_hand": True}, [40]),
        ({}, {"two_weapons": True}, [40]),
        ({}, {"two_weapons": True, "off_hand": True}, [20]),
        ({"weight": 50}, {}, [60]),
        ({"weight": 57}, {}, [53]),
        ({"weight": 30}, {"one_handed": True}, [55]),
        ({}, {"shots": 2}, [40, 40]),
        ({}, {"mode": "semi", "shots": 1}, [50]),
        ({"mode": "semi(3/6)"}, {}, [30, 30, 30]),
        ({}, moving("sneak", 2), [50]),
        ({}, moving("run", 4), [40]),
        ({"type": "heavy"}, moving("walk", 3), [30]),
        ({"acc": 5}, moving("sprint", 4), [33]),
        ({}, moving("evade", 4), [30]),
        ({}, moving("crawl", 1), [30]),
        ({"type": "heavy"}, moving("sprint", 4), [15]),
        ({"acc": -80}, moving("sprint", 4), [-20]),
        ({}, {**moving("sprint", 4), "modifiers": [{"value": 20}]}, [40]),
        ({}, {**moving("sprint", 4), "off": ["pace"]}, [60]),
        ({}, {"range": 30}, [40]),
    ],
)
def test_modifiers(weapon, fields, need):
    assert needs(fight([ash({**RIFLE, **weapon}), bo()], step(**fields)), "attack") == need


@pytest.mark.parametrize(("size", "need"), [(0.49, 30), (0.5, 60), (1.5, 60), (1.51, 90)])
def test_target_size(size, need):
    assert needs(fight([ash(), bo(size=size)], step()), "attack") == [need]


def test_earlier_yards_count_only_when_the_shot_is_part_of_a_move():
    tokens, walk = [ash(), bo((0, -7))], step("move", to=[0, -2])
    assert needs(fight(tokens, walk, then()), "attack") == [60]
    assert needs(fight(tokens, walk, then(combined=True)), "attack") == [50]
    assert needs(fight(tokens, walk, then(**moving("walk", 3))), "attack") == [45]
    assert fight(tokens, walk, step(combined=True))["refused"]


@pytest.mark.parametrize(
    ("pace", "need"), [("walk", 52), ("run", 48), ("sprint", 48), ("evade", 40), ("sneak", 56), ("crawl", 60)]
)
def test_target_movement_is_optional(pace, need):
    steps = step("move", actor="Bo", to=[0, -3], pace=pace), step()
    assert needs(fight([ash(), bo()], *steps, optional=["target_movement"]), "attack") == [need]
    assert needs(fight([ash(), bo()], *steps), "attack") == [60]


@pytest.mark.parametrize(
    ("bs", "roll", "hits"), [(0, 5, 1), (0, 6, 0), (200, 95, 1), (200, 96, 0), (60, 60, 1), (60, 61, 0)]
)
def test_the_edges_of_a_hit(bs, roll, hits):
    assert len(fight([ash(bs=bs), bo()], step(answers={"attack": roll}))["hits"]) == hits


@pytest.mark.parametrize(
    "fields", [{"shots": 5}, {"mode": "single", "shots": 2}, {"mode": "flame"}, moving("walk", 5), {"indirect": True}]
)
def test_what_a_rifle_cannot_do(fields):
    result = fight([ash(), bo((0, -9))], step(**fields))
    assert result["refused"]
    assert result["Ash"]["ammo"] == {"Rifle": 30}


@pytest.mark.parametrize(("material", "depth"), [("woods", 8), ("brush", 6), ("thicket", 4)])
def test_sight_through_terrain(material, depth):
    def refused(yards):
        patch = {"material": material, "height": 5, "polygon": [[-9, -3], [9, -3], [9, -3 - yards], [-9, -3 - yards]]}
        return bool(fight([ash(), bo((0, -15))], step(), cover=[patch])["refused"])

    assert [refused(depth - 0.1), refused(depth + 0.1)] == [False, True]


def test_a_high_wall_blocks_the_shot():
    assert "line of sight" in fight([ash(), bo()], step(), cover=[wall(-3, 3)])["refused"]


def test_turning_and_firing_share_an_action():
    assert fight([ash(), bo((0, 5))], step())["Ash"]["facing"] == 3
    assert fight([ash(), bo((4, -6))], step())["Ash"]["facing"] == 0


def test_the_selected_figure_shows_its_arc():
    scene = scene_of([ash()])
    (arc,) = SYSTEM.overlays(scene, scene.token(1))
    (x0, y0), (x1, y1) = arc.points[1], arc.points[-1]
    assert (x0, x1, y1) == pytest.approx((y0, -y0, y0))
    assert not arc.public


def test_an_aim_lasts_across_turns_and_serves_one_shot():
    result = fight([ash(), bo()], step("aim"), step("aim"), step(shots=2), step())
    assert [needs(each, "attack") for each in result["steps"][2:]] == [[80, 40], [60]]


@pytest.mark.parametrize(
    "spoiler",
    [step("move", to=[0, -1]), step("aim", target="Cy"), step(actor="Bo", target="Ash", answers={"nerve": 100})],
)
def test_what_spoils_an_aim(spoiler):
    tokens = [ash(), bo(weapons=[RIFLE]), bo((5, -5), "Cy")]
    assert needs(fight(tokens, step("aim"), spoiler, step("pass"), step()), "attack") == [60]


def test_aiming_past_closer_enemies_takes_nerve():
    tokens = [ash(nv=70), bo((0, -20)), bo((0, 2), "Cy"), bo((5, 0), "Di"), bo((6, 0), "Ed")]
    held = fight(tokens, step("aim", {"nerve": 60}), then())
    assert needs(held["steps"][0], "nerve") == [60]
    assert needs(held, "attack") == [70]
    flinched = fight(tokens, step("aim", {"nerve": [61, 1]}))
    assert [(roll["on"], roll["need"]) for roll in rolls(flinched, "attack")] == [("Cy", 60)]
    assert not fight(tokens, step("aim", target="Cy"))["rolls"]


def test_the_location_chart():
    ends = {location: roll for roll, location in LOCATION_BY_ROLL.items()}
    assert ends == {
        "left_leg": 15,
        "right_leg": 30,
        "groin": 35,
        "left_arm": 50,
        "right_arm": 65,
        "abdomen": 80,
        "chest": 95,
        "head": 100,
    }


@pytest.mark.parametrize(
    ("aims", "roll", "location", "struck"),
    [(0, 6, 76, "head"), (0, 7, 76, "abdomen"), (0, 6, 75, "abdomen"), (1, 75, 76, "head"), (1, 76, 76, "abdomen")],
)
def test_placed_shots(aims, roll, location, struck):
    answers = {"attack": roll, "location": location}
    for shot in step(answers={**answers, "placed": "head"}), step(answers=answers, location="head"):
        assert fight([ash(), bo()], *[step("aim")] * aims, shot)["hits"][0]["location"] == struck


def test_a_placed_shot_stays_as_rolled_unless_moved():
    assert fight([ash(), bo()], step(answers={"attack": 1, "location": 76}))["hits"][0]["location"] == "abdomen"


def test_the_nearer_limb_is_optional():
    tokens = [ash(), bo(token={"facing": 2})]
    assert fight(tokens, step(answers={"attack": 50}), optional=["nearer_limb"])["hits"][0]["location"] == "right_leg"


@pytest.mark.parametrize(("location", "injury"), [(10, 3), (33, 4), (70, 12), (90, 6)])
def test_armour_and_a_low_wall(location, injury):
    tokens = [ash(), bo((0, -10), armour={"legs": 1, "chest": 6})]
    result = fight(tokens, step(answers={"attack": 40, "location": location, "damage": 12}), cover=[wall(-9.4)])
    assert injuries(result, "Bo") == [injury]


def test_the_gm_can_declare_cover():
    shot = step(answers={"attack": 40, "damage": 12}, exposure={"left_leg": "covered"})
    assert injuries(fight([ash(), bo()], shot), "Bo") == [4]


@pytest.mark.parametrize(
    "fault",
    [
        {"range": "K"},
        {"mode": "semi"},
        {"mode": "burst(3)"},
        {"mode": "full(500)"},
        {"mode": "semi(4/2)"},
        {"damage": "lots"},
        {"reload": "0"},
    ],
)
def test_an_unreadable_weapon_names_its_field(fault):
    with pytest.raises(InputError, match=next(iter(fault))):
        scene_of([ash({**RIFLE, **fault})])


def test_armour_as_typed_into_the_form():
    sheet = SYSTEM.sheet_type()
    assert with_value(sheet, "armour", "4").armour == 4
    assert with_value(sheet, "armour", "Chest 6, left arm: 2").armour == {"chest": 6, "left_arm": 2}
    with pytest.raises(InputError):
        with_value(sheet, "armour", "plenty")


def test_the_modes_stand_side_by_side():
    scene = scene_of([ash(), bo()])
    ways = plan_of(scene, drag(scene, (2,))).alternatives
    assert [way.chance for way in ways] == pytest.approx([0.6, 1 - 0.6**2, 1 - 0.88**10])
    assert [way.chosen for way in ways] == [True, False, False]


def test_a_drag_remembers_semi_auto():
    options = drag(after([ash(), bo()], step(shots=3)).scene, (2,)).options
    assert (options.mode, options.shots) == ("semi", 3)


def test_the_ruler_reads_the_range_chart():
    scene = scene_of([ash()])
    assert render(SYSTEM.range_note(scene, scene.token(1), 22)) == "Range C: -20%"
