"""Exceptions within the equipment and area rules."""

import pytest

from tacmap.rules.gurps.system import SYSTEM
from tests.playing import injuries, needs, rolls, run
from tests.rules.gurps.range_day import BOMB, fight, figure, scene_after, shooter, shot, step, wall

MISSILE = {"guidance": "homing", "range": "200/2000", "acc": "4", "rof": "1"}
HARPOON = {"kind": "harpoon", "damage": "1d+4 imp", "range": "20", "rof": "1", "shots": ""}


def test_a_fumbled_block_unreadies_the_shield_until_a_ready():
    tokens = [shooter(kind="bow", damage="1d imp"), figure(shield=2, block=9)]
    fumble, again = shot({"defense": "block", "block": 18}), shot({"defense": "block", "block": 9, "dodge": 9})
    down, _ = fight(tokens, fumble, again)
    assert (needs(down, "block"), needs(down, "dodge")) == ([], [9])
    assert needs(fight(tokens, fumble, step("ready", "B"), again)[0], "block") == [11]


def test_a_very_heavy_mount_takes_more_readies():
    tokens, stow = [shooter(mount="tripod", st="14", mount_readies=5), figure()], step("ready", task="deploy")
    assert [needs(fight(tokens, *[stow] * n, shot({"attack": 12}))[0], "attack") for n in (4, 5)] == [[10], [6]]


@pytest.mark.parametrize(
    ("senses", "darkness", "need"),
    [(("radar",), 2, 10), (("vision",), 6, 8), (("radar", "vision"), 2, 12), (("vision", "radar"), 6, 10)],
)
def test_a_missile_goes_by_its_least_hampered_sense(senses, darkness, need):
    tokens = [shooter(**MISSILE, seeker=senses[0], other_seekers=senses[1:]), figure(ecm=4, jams=["radar"])]
    last, _ = fight(tokens, step("aim", answers={"lock_on": 5}, target="B"), shot(), darkness=darkness)
    assert needs(last, "attack") == [need]


@pytest.mark.parametrize(("trait", "dodge"), [("infravision", 9), ("ultravision", 10)])
def test_an_ultraviolet_dot_warns_only_those_who_see_it(trait, dodge):
    last, _ = fight([shooter(laser="ultraviolet"), figure(traits=[trait])], shot({"defense": "dodge"}))
    assert needs(last, "dodge") == [dodge]


@pytest.mark.parametrize(("damage", "fault"), [(2, None), (3, "broken")])
def test_a_blade_that_parries_a_lariat_cuts_at_it(damage, fault):
    tokens = [shooter(kind="lariat", damage="", range="10", rof="1", shots=""), figure(st=10, blade=True, parry=12)]
    thrower, victim = scene_after(tokens, shot({"defense": "parry", "parry": 8, "rope_damage": damage})).tokens
    assert (thrower.sheets["gurps"].weapons[0].fault, victim.conditions) == (fault, ())


def test_a_harpoon_stuck_for_good_must_be_cut_free():
    steps = [shot({"damage": 6}), step("pull", answers={"wrench": 18}), step("pull"), step("escape", "B")]
    cut = step("cut", "B", {"rope_damage": 6}, damage="1d cut")
    result = run(tokens=[shooter(**HARPOON), figure()], steps=[*steps, cut])
    assert [bool(each["refused"]) for each in result["steps"]] == [False, False, True, True, False]
    assert result["tokens"]["B"]["conditions"] == []


@pytest.mark.parametrize("text", ["per weapon", "1d pi"])
def test_asking_for_damage_wins_over_the_text(text):
    last, _ = fight([shooter(damage=text, ask_damage=True), figure()], shot({"damage": 17}))
    assert (injuries(last, "B"), rolls(last, "resist")) == ([17], [])


def test_a_cone_aimed_at_a_flyer_passes_over_those_on_the_ground():
    flyer = figure(at=(0, -6), token={"altitude": 6})
    tokens = [shooter(kind="innate", damage="3d cor", cone=4, range="20"), flyer, figure("C", (0, -12))]
    last, _ = fight(tokens, shot({"attack": 8, "damage": 9}))
    assert (injuries(last, "B"), injuries(last, "C")) == ([9], [])


def test_a_vehicle_has_no_limbs_and_is_never_stunned():
    truck = figure(at=(0, -12), st=10, hp=30, body="unliving", traits=["vehicle"])
    answers = {"damage": 30, "fragment": 15, "fragment_damage": 12, "knockdown": 17}
    last, tokens = fight([shooter(**BOMB | {"damage": "5d cr ex [2d]"}), truck], shot(answers, at=[0, -13]))
    assert not (rolls(last, "location") or rolls(last, "knockdown"))
    assert (tokens["B"]["hex"], tokens["B"]["posture"], tokens["B"]["hp"]) == ([0, -12], "standing", 2)


def test_a_tripod_gunner_still_dodges():
    foe = figure(weapons=[{"skill": 14, "damage": "1d pi"}])
    back = shot({"defense": "dodge"}, actor="B", target="A")
    assert needs(fight([shooter(mount="tripod"), foe], shot({"attack": 12}), back)[0], "dodge") == [8]


def test_the_ready_key_keeps_a_lariat_taut():
    scene = scene_after([shooter(kind="lariat", damage="", range="10", shots=""), figure()], shot())
    assert [each.action.kind for each in SYSTEM.offers(scene, scene.token(1)) if each.key == "R"] == ["pull"]


@pytest.mark.parametrize("fault", ["misfire", "stoppage"])
def test_a_fumbled_clearing_makes_a_mechanical_problem(fault):
    scene = scene_after([shooter(fault=fault, diagnosed=True)], *[step("ready", answers={"repair": 18})] * 3)
    assert scene.token(1).sheets["gurps"].weapons[0].fault == "mechanical"


def test_clearing_a_weapon_takes_two_hands():
    one_armed = shooter({"state": {"crippled": ["left_arm"]}}, fault="stoppage")
    assert fight([one_armed], step("ready"))[0]["refused"]


def test_an_oil_flask_is_lit_with_a_ready_and_works_as_a_molotov():
    flask = shooter(kind="molotov", tl=3, damage="", range="20", rof="1", shots="", armed=False)
    tokens, throw = [flask, figure(dr=5)], shot({"damage": 11})
    assert fight(tokens, throw)[0]["refused"]
    assert injuries(fight(tokens, step("ready"), throw)[0], "B") == [10]


@pytest.mark.parametrize(("loudness", "need"), [(0, 15), (4, 19), (-4, 11)])
def test_an_unsilenced_shot_is_heard_through_a_wall_at_plus_5(loudness, need):
    last, _ = fight([shooter(loudness=loudness), figure()], step("listen"), cover=[wall(-5, 3)])
    assert needs(last, "hearing") == [need]


def test_a_laser_sight_can_have_a_range_of_its_own():
    tokens = [[shooter(laser="visible", laser_range=yards), figure()] for yards in (9, 10)]
    assert [needs(fight(each, shot())[0], "attack") for each in tokens] == [[10], [11]]


def test_a_guided_missile_arrives_with_an_all_out_attack():
    tokens = [shooter(**MISSILE | {"guidance": "guided"}), figure(at=(0, -300))]
    assert needs(fight(tokens, shot(), step("guide", maneuver="determined"))[0], "attack") == [19]


def test_a_firing_slit_hides_the_torso():
    gunman = figure(token={"stance": "firing"}, weapons=[{"damage": "5d pi", "st": "10†"}])
    slit = {"line": [[-3, -9.4], [3, -9.4]], "material": "firing_slit"}
    exposure = fight([shooter(), gunman], shot(location="random"), cover=[slit])[0]["exposure"]
    assert exposure["torso"] == "covered" != exposure["face"]
