"""What a weapon carries from one use to the next: shared ammunition, cut cords and slow cocking."""

import pytest

from tacmap.play.setup.editing import with_weapon_value
from tacmap.rules.gurps.model.effects import Snare
from tacmap.rules.gurps.system import SYSTEM
from tests.rules.gurps.range_day import GUN, fight, figure, scene_after, shooter, shot, step

PARRIED = {"defense": "parry", "parry": 5}


def carrying(*weapons):
    return {**shooter(), "sheet": {"weapons": [{**GUN, **each} for each in weapons]}}


@pytest.mark.parametrize(
    ("other", "left"),
    [
        ({"name": "Gun (Slug)"}, 27),
        ({"name": "Gun (Slug)", "own_ammo": True}, 30),
        ({"name": "Gun (Launcher)", "shots": "1(3)"}, 1),
        ({"name": "Gun（独头弹）"}, 27),
        ({"name": "Gun (2)"}, 30),
        ({"name": "Rifle (Slug)"}, 30),
    ],
)
def test_the_modes_of_one_weapon_share_its_ammunition(other, left):
    _, tokens = fight([carrying({"name": "Gun (Shot)"}, other), figure()], shot(shots=3))
    assert tokens["A"]["ammo"] == {"Gun (Shot)": 27, other["name"]: left}


def test_rounds_typed_for_one_mode_reach_the_others():
    scene = scene_after([carrying({"name": "Gun (Shot)"}, {"name": "Gun (Slug)"}, {"name": "Pistol"})])
    token = with_weapon_value(scene.tokens[0], "gurps", 1, "loaded", "4")
    assert SYSTEM.report(token)["ammo"] == {"Gun (Shot)": 4, "Gun (Slug)": 4, "Pistol": 30}


def test_modes_jam_and_reload_together():
    tokens = [carrying({"name": "Gun (Shot)"}, {"name": "Gun (Slug)"}), figure()]
    assert fight(tokens, shot({"attack": 17, "malfunction": 7}), shot(weapon="Gun (Slug)"))[0]["refused"]
    assert {*fight(tokens, shot(), *[step("ready")] * 3)[1]["A"]["ammo"].values()} == {30}


@pytest.mark.parametrize(("rated_st", "readies"), [(12, 8), (15, 14)])
def test_a_winch_cocks_only_what_nothing_else_can(rated_st, readies):
    tokens = [shooter(kind="crossbow", shots="1(4)", loaded=0, rated_st=rated_st, winch=12)]
    loaded = [fight(tokens, *[step("ready")] * n)[1]["A"]["ammo"]["Gun"] for n in (readies - 1, readies)]
    assert loaded == [0, 1]


def test_a_net_keeps_the_cuts_of_every_parry():
    tokens = [shooter(kind="net", damage="", shots=""), figure(st=10, blade=True)]
    scene = scene_after(tokens, *[shot(PARRIED | {"rope_damage": 6})] * 2, shot())
    assert [each.hp for each in scene.effects_of(Snare)] == [18]


def test_two_nicks_part_a_lariat():
    tokens = [shooter(kind="lariat", damage="", shots="", range="5"), figure(at=(0, -5), st=10, blade=True)]
    nick = shot(PARRIED | {"rope_damage": 2})
    weapons = [
        scene_after(tokens, *steps).named("A").sheets["gurps"].weapons[0]
        for steps in ([nick], [nick, step("ready"), nick])
    ]
    assert [(each.frayed, each.fault) for each in weapons] == [(1, None), (0, "broken")]


def test_a_net_that_the_gm_sets_by_hand_is_as_tough_as_a_thrown_one():
    _, tokens = fight([shooter(token={"conditions": ["entangled"]})], step("cut", damage="6 cut"))
    assert tokens["A"]["conditions"] == ["entangled"]


def test_a_lariat_cannot_be_coiled_until_its_victim_is_free():
    tokens = [shooter(kind="lariat", damage="", shots=""), figure()]
    roped, coil = (shot(), step("release")), step("ready", weapon="Gun")
    assert fight(tokens, *roped, coil)[0]["refused"] == "Gun is still on B."
    assert not fight(tokens, *roped, step("cut", "B", damage="6 cut"), coil)[0]["refused"]


@pytest.mark.parametrize(
    ("kind", "condition"), [("net", "entangled"), ("bolas", "entangled"), ("harpoon", "harpooned")]
)
def test_a_snare_that_misses_can_catch_a_bystander(kind, condition):
    tokens = [shooter(kind=kind, skill=18, shots=""), figure(), figure("C", (0, -5))]
    _, after = fight(tokens, shot({"attack": 15, "stray": 9, "location": 10}))
    assert (after["B"]["conditions"], after["C"]["conditions"]) == ([], [condition])


@pytest.mark.parametrize(("kind", "offered"), [("net", {"escape", "cut"}), ("lariat", {"cut", "aim"})])
def test_a_captive_is_offered_only_what_its_bonds_allow(kind, offered):
    scene = scene_after([shooter(kind=kind, damage="", shots=""), figure(weapons=[GUN])], shot())
    assert {each.action.kind for each in SYSTEM.offers(scene, scene.named("B")) if not each.folded} == offered
