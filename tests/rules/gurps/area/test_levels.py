"""Gas, fire, grenades and figures among walls, doors and floors."""

import pytest

from tacmap.rules.api.shapes import Hexes
from tacmap.rules.gurps.combat.target import Target
from tacmap.rules.gurps.model.effects import Flames, Grenade
from tacmap.scene import GROUND, Position
from tacmap.text import render
from tests.playing import injuries, rolls
from tests.rules.gurps.range_day import BOMB, fight, figure, planned, scene_after, shooter, shot, step, wall

ROOM = [[-4, -14.5], [4, -14.5], [4, -6.5], [-4, -6.5]]
ROOF = {"name": "Roof", "height": 3, "floor": [ROOM], "protection": 50}
WALLS = {"line": [*ROOM, ROOM[0]]}
HOUSE = {"levels": [ROOF], "cover": [WALLS]}
ON_THE_ROOF = {"level": "Roof"}
SURE = {**BOMB, "skill": 30}
INDOORS = {"hex": [0, -13], "facing": 3}


def doorway(**fields):
    return {"line": [[-0.6, -6.5], [0.6, -6.5]], "material": "wooden_door", **fields}


@pytest.mark.parametrize(("is_open", "hurt"), [(True, [9]), (False, [])])
def test_gas_goes_round_the_corner_of_an_open_door(is_open, hurt):
    tokens = [shooter(**SURE | {"damage": "3d tox", "area": 5}), figure(at=(3, -9))]
    last, _ = fight(tokens, shot({"damage": 9}, at=[0, -6]), levels=[ROOF], cover=[WALLS, doorway(open=is_open)])
    assert injuries(last, "B") == hurt


def test_smoke_stays_in_a_shut_room_and_under_its_ceiling():
    scene = scene_after([shooter(token=INDOORS, **SURE | {"damage": "Smoke (9 yd)"})], shot(at=[0, -9]), **HOUSE)
    (smoke,) = [each for each in scene.cover if each.material == "smoke"]
    left, top, right, bottom = smoke.shape.bounds
    assert left >= -4 and top >= -14.5 and right <= 4 and bottom <= -6.5
    assert smoke.top == 3 and smoke.shape.area > 55


def test_smoke_round_a_shut_hut_leaves_its_inside_clear():
    hut = {"line": [[-1.3, -11.7], [1.3, -11.7], [1.3, -8.3], [-1.3, -8.3], [-1.3, -11.7]]}
    scene = scene_after([shooter(**SURE | {"damage": "Smoke (12 yd)"})], shot(at=[0, -7]), cover=[hut])
    assert "smoke" not in {scene.find_cover(each.id).material for each in scene.terrain.near((0, -10), 0)}
    assert "smoke" in {scene.find_cover(each.id).material for each in scene.terrain.near((2.6, -10.5), 0)}


def test_a_grenade_lands_on_the_roof_and_a_miss_comes_down_off_its_edge():
    thrower = shooter(**BOMB | {"fuse": 4, "skill": 10})
    (hit,) = scene_after([thrower], shot({"attack": 5}, at=[0, -7], level="Roof"), **HOUSE).effects_of(Grenade)
    miss = shot({"attack": 13, "scatter": 4}, at=[0, -7], level="Roof")
    (fallen,) = scene_after([thrower], miss, **HOUSE).effects_of(Grenade)
    assert (hit.level, fallen.level) == ("Roof", GROUND) and fallen.at[1] > -7


@pytest.mark.parametrize(("kind", "effect", "inside"), [("grenade", Grenade, True), ("molotov", Flames, False)])
def test_a_pane_stops_a_bottle_and_not_a_grenade(kind, effect, inside):
    window = {"line": [[-1, -6.5], [1, -6.5]], "material": "window"}
    throw = shot(at=[0, -9], through_cover=True)
    scene = scene_after([shooter(**SURE | {"kind": kind, "fuse": 4})], throw, levels=[ROOF], cover=[WALLS, window])
    assert [each.at for each in scene.effects_of(effect)] == [(0, -9) if inside else (0, -6)]


def test_flames_on_the_roof_do_not_burn_the_man_below():
    tokens = [shooter(), figure(), figure("C", token=ON_THE_ROOF)]
    steps = step("start_fire", at=[0, -10], level="Roof"), step("pass", "B"), step("pass", "C"), step("pass")
    _, after = fight(tokens, *({**each, "answers": {"damage": 2}} for each in steps), **HOUSE)
    assert (after["B"]["hp"], after["C"]["hp"]) == (200, 198)


@pytest.mark.parametrize(("parapet", "level"), [([], GROUND), ([wall(-14.45, level="Roof")], "Roof")])
def test_knockback_takes_a_figure_off_a_roof_with_no_parapet(parapet, level):
    tokens = [
        shooter(token={"hex": [0, -8], **ON_THE_ROOF}, damage="3d cr"),
        figure(at=(0, -14), token=ON_THE_ROOF, st=10),
    ]
    victim = scene_after(tokens, shot({"damage": 16}), levels=[ROOF], cover=[WALLS, *parapet]).named("B")
    assert (victim.level, victim.altitude, victim.posture == "prone") == (level, 0, level == GROUND)


def test_a_flyer_that_is_knocked_out_falls_on_the_roof_beneath():
    flyer = figure(token={"altitude": 9, "conditions": ["flying"]}, hp=20)
    answers = {"damage": 12, "knockdown": 18, "fall_damage": 5}
    victim = scene_after([shooter(skill=20), flyer], shot(answers), **HOUSE).named("B")
    assert (victim.level, victim.altitude, victim.has("flying")) == ("Roof", 0, False)


def test_a_watch_on_the_roof_ignores_the_room_below():
    tokens = [shooter(token={"hex": [0, -7], **ON_THE_ROOF}, skill=30), figure()]
    last, _ = fight(tokens, step("wait", at=[0, -9], level="Roof"), step("move", "B", to=[0, -9]), **HOUSE)
    assert not rolls(last, "attack")


def test_suppression_is_previewed_as_stopping_at_a_wall():
    plan = planned([shooter(rof="10"), figure()], "suppress", hexes=((0, -10),), cover=[wall(-5.2, 3, 96)])
    swath = next(each for each in plan.shapes if isinstance(each, Hexes) and each.tone == "warning")
    assert min(r for q, r in swath.hexes if not q) == -5
    assert render(plan.table.rows[0][-1]) == "0%"


def test_a_bottle_is_previewed_as_bursting_on_the_glass():
    plan = planned([shooter(**SURE | {"kind": "molotov"}), figure()], cover=[wall(-5.4, 3, material="glass")])
    fire = next(each for each in plan.shapes if isinstance(each, Hexes) and each.tone == "fire")
    assert (fire.hexes, plan.odds.landed) == (((0, -5),), 0)


def test_glass_keeps_a_fireball_from_a_man_lying_behind_it():
    tokens = [shooter(kind="innate", skill=30, damage="6d burn", area=2), figure(token={"posture": "prone"})]
    assert injuries(fight(tokens, shot(), cover=[wall(-5.4, 3, material="glass")])[0], "B") == []


def test_an_empty_hex_is_named_after_its_level():
    names = [render(Target(Position((0, 0), level), (0, 0), 0).name) for level in (GROUND, "Roof")]
    assert names == ["the ground", "Roof"]
