"""Extra Attack: a limb for each blow, and the attacks left over several drags."""

import pytest

from tacmap.play.run.perform import perform
from tacmap.rules.api.action import Action
from tacmap.rules.gurps.model.sheet import state_of
from tacmap.text import render
from tests.playing import needs
from tests.rules.gurps.duel import blow, fighter, foe, sword
from tests.rules.gurps.melee.table import Table
from tests.rules.gurps.range_day import fight

TAIL = sword(name="Tail", skill=15, damage="2d cr", reach="1-3", unarmed="body")
BITE = sword(name="Bite", skill=14, damage="3d cut", unarmed="mouth")
HORN = sword(name="Horn", skill=13, damage="2d cut", unarmed="body")
KICK = sword(name="Hoof", skill=12, damage="1d cr", unarmed="foot")
BREATH = {"name": "Breath", "kind": "innate", "skill": 11, "damage": "1d burn", "range": "10"}
SECOND = {"name": "C", "hex": [1, -1], "sheet": {"st": 50}}


def dragon(*others, at=(0, -1), switches=None, **sheet):
    sheet = {"extra_attacks": 3, "weapons": [BREATH], **sheet}
    table = Table(
        fighter(TAIL, KICK, HORN, BITE, **sheet), foe(sword(), at=at, speed=1), *others, switches=switches or {}
    )
    table.pick("Tail")
    return table


def skills(questions):
    return [each.need for each in questions if each.purpose == "attack"]


def test_each_blow_takes_the_best_limb_that_has_not_struck():
    table = dragon()
    plan = table.plan(table.drag())
    assert [each.value for each in plan.controls if each.key.startswith("blow_weapons")] == ["Bite", "Horn", "Hoof"]
    assert (render(plan.attacks_left), plan.warnings) == ("4 attacks left", ())
    assert skills(table.do(table.drag())) == [15, 14, 13, 12]
    assert "already acted" in table.warnings(table.drag())[0]
    assert len(skills(table.do(table.drag()))) == 1


def test_multi_strike_repeats_the_best():
    table = dragon(traits=["multi_strike"])
    assert skills(table.do(table.drag())) == [15, 14, 14, 14]


def test_a_figure_with_nothing_else_repeats_its_weapon_with_a_note():
    table = Table(fighter(extra_attacks=1), foe(speed=1))
    plan = table.plan(table.drag())
    assert "no other limb or weapon" in render(plan.notes[0]) and not plan.warnings
    assert skills(table.do(table.drag())) == [14, 14]


def test_a_limb_that_the_gm_repeats_is_warned_of():
    table = dragon()
    assert "Multi-Strike" in table.warnings(table.drag(options={"blow_weapons.1": "Tail"}))[0]


def test_each_blow_has_its_own_mode_and_foe():
    table = dragon(SECOND, {**SECOND, "name": "D", "hex": [-1, 0]})
    options = {"blow_weapons.2": "Bite", "blow_targets.2": "D", "blow_targets.0": "C"}
    asked = table.do(table.drag(options=options))
    assert [(each.need, each.on) for each in asked if each.purpose == "attack"] == [(15, 2), (12, 2), (13, 3), (14, 4)]


def test_attacks_that_cannot_reach_are_kept():
    table = dragon(at=(0, -3))
    assert skills(table.do(table.drag())) == [15]
    assert (table.status().attacks_left, table.drag().weapon) == (3, table.id_of("Breath"))


def test_attacks_are_counted_over_drags_with_a_breath_among_them():
    table = dragon(switches={"attack_ends_turn": True})
    table.do(table.drag("Breath"))
    assert "3 attacks left" in map(render, table.status().reserves)
    further = table.drag(options={"blow_weapons.1": "-"})
    plan = table.plan(further)
    assert (plan.warnings, render(plan.attacks_left)) == ((), "3 attacks left")
    assert skills(table.do(further)) == [14, 13]
    assert [each.name for each in table.status().weapons if each.usable] == ["Tail", "Hoof"]
    assert (table.warnings(table.drag()), skills(table.do(table.drag()))) == ([], [15])
    assert table.encounter.turn.active == 2
    table.end_turn()
    assert "4 attacks left" in map(render, table.status().reserves)


def test_blows_left_when_a_foe_drops_go_to_another_drag():
    table = dragon({**SECOND, "sheet": {"st": 1, "hp": 1}})
    assert len(skills(table.do(table.drag(target=3), attack=10, defense="none", damage=12))) == 1
    assert "Attacks kept for another drag: 3." in table.log
    assert skills(table.do(table.drag())) == [14, 13, 12]


@pytest.mark.parametrize(("row", "struck"), [(17, [15, 14]), (13, [15, 14, 13, 12]), (8, [15]), (10, [15]), (7, [15])])
def test_other_limbs_strike_after_a_critical_miss_that_does_not_stop_the_figure(row, struck):
    table = dragon()
    assert skills(table.do(table.drag(), attack=18, critical_miss=row)) == struck


def test_a_striker_whose_limb_is_out_is_not_used():
    parts = [{"key": "torso", "label": "Torso", "like": "torso"}, {"key": "horn", "label": "Horn", "like": "arm"}]
    table = dragon(locations=parts, state={"crippled": ["horn"]})
    assert skills(table.do(table.drag())) == [15, 14, 12]


def test_a_critical_miss_that_unbalances_ends_them_all():
    table = dragon()
    table.do(table.drag(options={"extra_attacks": False}), attack=18)
    assert table.status().attacks_left == 0


@pytest.mark.parametrize(("maneuver", "needs"), [("determined", [18, 17]), ("double", [14, 13])])
def test_further_attacks_share_the_manoeuvre_of_the_first(maneuver, needs):
    table = dragon(extra_attacks=2)
    table.do(table.drag(options={"maneuver": maneuver, "extra_attacks": False}))
    assert "maneuver" not in [each.key for each in table.plan(table.drag()).controls]
    assert skills(table.do(table.drag(), attack=17 if maneuver == "determined" else 16)) == needs
    assert state_of(table.scene.token(1)).maneuver == "determined"


def test_a_step_of_a_file_repeats_its_weapon_unless_it_names_others():
    tokens = [fighter(TAIL, BITE, extra_attacks=2), foe()]
    for names, wanted in (([], [15, 15, 15]), (["Bite", "-"], [15, 14])):
        assert needs(fight(tokens, blow({"attack": [16, 16, 16]}, blow_weapons=names))[0], "attack") == wanted


@pytest.mark.parametrize("own_dice", [[], ["foes"]])
def test_the_odds_of_blows_on_different_limbs_are_those_rolled(own_dice):
    table = dragon(extra_attacks=1, switches={"own_dice": own_dice})
    action = table.drag()

    def landed(answers):
        def source(question):
            own_mishap = question.purpose in ("critical_miss", "balance") and question.key.split("/")[1] == "1"
            first_blow = sum(key.startswith("attack/") for key in answers) == 1
            if (own_mishap and first_blow) or question.purpose in ("attack", "parry", "dodge"):
                return None
            return (
                question.default
                if question.choices
                else {"critical_miss": 13, "own_damage": 1}.get(question.purpose, 10)
            )

        outcome = perform(table.encounter, action, answers, source)
        if (question := outcome.question) is None or (2, "hit") in outcome.resolution.fates:
            return float((2, "hit") in outcome.resolution.fates)
        runs = {}
        for roll, chance in question.dice.outcomes():
            need = question.need
            meaning = need and (roll <= 4, roll <= need - 10, roll <= need, roll >= 17, roll == 18, roll >= need + 10)
            runs.setdefault(meaning or roll, []).append((roll, chance))
        return sum(sum(c for _, c in run) * landed({**answers, question.key: run[0][0]}) for run in runs.values())

    assert table.plan(action).odds.landed == pytest.approx(landed({}))


def test_a_waiting_blow_takes_its_limbs_as_a_drag_does():
    table = dragon(at=(0, -3), extra_attacks=1)
    table.do(Action(1, "melee_wait", weapon=table.id_of("Bite"), turn_to_face=True))
    table.end_turn()
    assert skills(table.do(Action(2, "move", hexes=((0, -1),), force=True))) == [14, 13]


@pytest.mark.parametrize(("row", "said"), [(4, "strains a muscle."), (15, "tears a muscle.")])
def test_a_strained_limb_is_not_told_as_a_hit(row, said):
    table = dragon()
    table.do(table.drag(options={"extra_attacks": False}), attack=18, critical_miss=row, own_damage=2)
    assert said in table.log and " is hurt (" in table.log and " is hit (" not in table.log
