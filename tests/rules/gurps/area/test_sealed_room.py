"""Nothing from outside harms a figure that is sealed in a strong room."""

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from tacmap.geometry.hexes import ring
from tacmap.rules.gurps.model.effects import Flames, Grenade
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.scene import GROUND
from tests.playing import played
from tests.rules.gurps.range_day import BOMB, figure, shooter

ROOM = [[-1.3, -1.3], [1.3, -1.3], [1.3, 1.3], [-1.3, 1.3]]
STRONG = 10_000
INNATE = {"kind": "innate", "rof": "1", "shots": ""}
RANGED = {
    "rifle": {"damage": "7d(2) pi", "rof": "10"},
    "shotgun": {"damage": "1d+1 pi", "rof": "3x9"},
    "stunner": {"kind": "beam", "damage": "HT-9 aff", "rof": "10"},
    "linked": {"damage": "2d pi", "linked": "HT-9 aff (3 yd)", "follow_up": "3d cr ex"},
    "bow": {"kind": "bow", "damage": "2d imp", "flaming": True},
    "rocket": {"damage": "6dx2(10) cr ex [4d]"},
    "mortar": {"damage": "6d cr ex [4d]", "indirect": True},
    "gas shell": {"damage": "3d tox", "area": 5},
    "guided": {"damage": "6d cr ex", "guidance": "guided", "range": "2/500"},
    "homing": {"damage": "6d cr ex", "guidance": "homing", "seeker": "radar", "range": "2/500"},
    "grenade": {**BOMB, "damage": "8d cr ex [3d]", "fuse": 2},
    "impact grenade": BOMB,
    "gas grenade": {**BOMB, "damage": "HT-9 aff (7 yd)"},
    "flash": {**BOMB, "name": "Flash-bang", "damage": "HT-9 aff (7 yd)"},
    "flask": {**BOMB, "damage": "2d cor", "flask": True},
    "molotov": {**BOMB, "kind": "molotov", "damage": "3d burn", "area": 3},
    "cone": {**INNATE, "damage": "6d burn", "cone": 6, "range": "20"},
    "stunning cone": {**INNATE, "damage": "HT-9 aff", "cone": 6, "range": "20"},
    "fireball": {**INNATE, "damage": "6d burn", "area": 5},
    "jet": {**INNATE, "damage": "3d burn", "rof": "Jet"},
    **{kind: {"kind": kind, "damage": "", "range": "30"} for kind in ("net", "lariat")},
    **{kind: {"kind": kind, "damage": "2d imp", "range": "30"} for kind in ("bolas", "harpoon", "thrown")},
}
OUTSIDE = [(list(at), GROUND) for yards in (2, 3, 6) for at in ring((0, 0), yards)] + [
    ([0, 0], "Roof"),
    ([0, 1], "Roof"),
]
INSIDE = [[0, 0], *map(list, ring((0, 0), 1))]
SITUATIONS = st.fixed_dictionaries(
    {
        "outside": st.sampled_from(OUTSIDE),
        "inside": st.sampled_from(INSIDE),
        "material": st.sampled_from(["wall", "glass"]),
        "height": st.sampled_from([2.5, 3]),
        "posture": st.sampled_from(["standing", "prone"]),
        "seed": st.integers(0, 10**6),
    }
)
QUICK = settings(max_examples=6, deadline=None, derandomize=True, database=None, phases=[Phase.generate])


def assert_unharmed(attacker, steps, outside, inside, material, height, posture, seed):
    walls = {"line": [*ROOM, ROOM[0]], "material": material, "height": height, "protection": STRONG}
    attacker = {**attacker, "hex": outside[0], "level": outside[1]}
    encounter, outcomes = played(
        seed,
        levels=[{"name": "Roof", "height": height, "floor": [ROOM], "protection": STRONG}],
        cover=[walls],
        tokens=[attacker, figure(at=inside, token={"posture": posture}, dr=5)],
        steps=[{"actor": "A", "answers": {"defense": "none"}, **each} for each in steps],
    )
    scene = encounter.scene
    victim = scene.named("B")
    assert (sheet_of(victim).injury, sheet_of(victim).fatigue, victim.conditions) == (0, 0, ())
    for effect in (*scene.effects_of(Flames), *scene.effects_of(Grenade)):
        assert effect.level != GROUND or list(effect.at) not in INSIDE
    return outcomes


@pytest.mark.parametrize("kind", RANGED)
@QUICK
@given(SITUATIONS, st.sampled_from(["figure", "hex", "suppress"]), st.sampled_from([18, 30]))
def test_no_ranged_attack_gets_in(kind, situation, way, skill):
    weapon = RANGED[kind]
    attack = {"action": "shoot", "through_cover": True, "force": True}
    attack |= {"target": "B"} if way == "figure" else {"at": situation["inside"]}
    if way == "suppress" and weapon.get("rof") == "10" and situation["outside"][1] == GROUND:
        attack = {"action": "suppress", "zones": [situation["inside"]], "force": True}
    later = [{"action": "guide" if kind == "guided" else "pass", "force": True}] * 3
    attacker = shooter({"hp": 5000, "st": 5000, "ht": 20}, skill=skill, **weapon)
    assert assert_unharmed(attacker, [attack, *later], **situation)[0].refusal is None


@pytest.mark.parametrize("action", ["strike", "slam", "shove", "grapple"])
@QUICK
@given(SITUATIONS, st.sampled_from(["torso", "skull", "random"]))
def test_no_melee_attack_gets_in(action, situation, location):
    pike = {"name": "Pike", "skill": 25, "damage": "4d imp", "reach": "C,1,2,3,4,5,6"}
    attacker = {"name": "A", "side": "players", "sheet": {"melee": [pike]}}
    steps = [{"action": action, "target": "B", "location": location}]
    assert assert_unharmed(attacker, steps, **situation)[0].refusal
