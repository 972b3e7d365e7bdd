"""Side Effect, Surge, Resistible, Cyclic, Symptoms, venom, sticky webs and Healing."""

import pytest

from tacmap.rules.gurps.model.effects import Snare
from tacmap.rules.gurps.model.notation.damage import parse_damage
from tacmap.rules.gurps.model.notation.enhancements import enhancement_notes
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.rules.gurps.rolls import chance_of
from tacmap.schema import InputError
from tests.playing import injuries, needs
from tests.rules.gurps.duel import blow, fighter, foe, sword
from tests.rules.gurps.range_day import fight, figure, planned, scene_after, shooter, shot, step

PASS = step("pass", "B")


def duel(enhancements, damage="2d cor", **sheet):
    return [shooter(damage=damage, enhancements=enhancements, skill=20, kind="innate"), figure(**sheet)]


def victim(tokens, *steps):
    return scene_after(tokens, *steps).tokens[1]


@pytest.mark.parametrize(("text", "need"), [("side effect stun", 7), ("side effect stun, -1 per 1", 3)])
def test_a_side_effect_is_resisted_by_what_penetrates(text, need):
    result, tokens = fight(duel(text, dr=2), shot({"damage": 9, "side_effect": 12}))
    assert needs(result, "side_effect") == [need]
    assert "stunned" in tokens["B"]["conditions"]


def test_there_is_no_side_effect_unless_it_penetrates():
    assert needs(fight(duel("side effect stun", dr=9), shot({"damage": 9}))[0], "side_effect") == []


@pytest.mark.parametrize(("passes", "stunned"), [(2, True), (3, False)])
def test_a_stun_for_the_margin_ends_then_and_not_by_a_roll(passes, stunned):
    steps = (shot({"damage": 2, "side_effect": 11}), *[step("pass", "B", {"recover": 3})] * passes)
    assert victim(duel("side effect stun, margin sec"), *steps).has("stunned") == stunned


@pytest.mark.parametrize(("text", "lasting"), [("blind", {"blind": 480}), ("blind, permanent", {})])
def test_blindness_lasts_by_ht_or_for_good_and_a_membrane_helps(text, lasting):
    tokens, attack = duel(f"side effect {text}", ht=12, nictitating=2), shot({"damage": 4, "side_effect": 15})
    assert needs(fight(tokens, attack)[0], "side_effect") == [12]
    after = victim(tokens, attack)
    assert after.has("blind") and sheet_of(after).state.lasting == lasting


@pytest.mark.parametrize(("traits", "out"), [(["electrical"], True), ([], False)])
def test_a_surge_disables_only_what_is_electrical(traits, out):
    assert victim(duel("surge", hp=20, traits=traits), shot({"damage": 7, "surge": 12})).has("unconscious") == out


@pytest.mark.parametrize(("roll", "hurt"), [(8, []), (9, [6])])
def test_resistible_damage_is_all_or_nothing(roll, hurt):
    assert injuries(fight(duel("resistible HT-2"), shot({"damage": 6, "resist": roll}))[0], "B") == hurt


def test_the_odds_count_the_roll_to_resist():
    plain, resistible = (planned(duel(text)).odds.expected for text in ("", "resistible HT-2"))
    assert resistible == pytest.approx(plain * (1 - chance_of(8)))


def test_a_cyclic_poison_recurs_past_dr_until_it_runs_out_or_is_resisted():
    tokens, first = duel("cyclic 3 x 2 sec; resistible HT", "2d tox", dr=2), shot({"damage": 6, "resist": 14})
    failing = step("pass", "B", {"cyclic_damage": 5, "resist": 14})
    assert [sheet_of(victim(tokens, first, *[failing] * n)).injury for n in (1, 2, 4, 6)] == [4, 9, 14, 14]
    cured = victim(tokens, first, PASS, step("pass", "B", {"resist": 5}))
    assert (sheet_of(cured).injury, cured.has("cyclic")) == (4, False)


def test_symptoms_come_past_their_share_of_hp_and_go_with_healing():
    tokens, hit = duel("symptoms blind at 1/3", hp=30), shot({"damage": 6})
    assert not victim(tokens, hit).has("blind")
    assert victim(tokens, hit, hit).has("blind")
    assert not victim(tokens, hit, hit, step("heal", "B", amount=2)).has("blind")


def test_enhancements_survive_in_damage_text_and_an_unknown_one_is_refused():
    damage = parse_damage("1d tox (resistible HT-4) (cyclic 6 x 1 hour)")
    assert parse_damage(str(damage)) == damage and damage.enhancements.every_s == 3600
    with pytest.raises(InputError):
        enhancement_notes("surge; glitter")


@pytest.mark.parametrize(("dr", "paralysed"), [(0, True), (20, False)])
def test_a_venom_that_gets_in_stops_its_victim_from_acting(dr, paralysed):
    tokens = [fighter(sword(follow_up="HT-3 aff (paralysis)")), foe(sword(), dr=dr)]
    assert bool(fight(tokens, blow({"resist": 12}), blow(actor="B"))[0]["refused"]) == paralysed


@pytest.mark.parametrize(("actor", "limb", "webs"), [("C", "hand", 2), ("C", None, 1), ("A", "hand", 1)])
def test_a_sticky_melee_binding_catches_whoever_else_touches_its_victim(actor, limb, webs):
    web = sword(name="Web", damage="-", binding=12, enhancements="sticky")
    friend = fighter(sword(unarmed=limb), token={"name": "C", "hex": [0, -2], "facing": 3})
    tokens = [fighter(web, sword(unarmed=limb)), foe(), friend]
    scene = scene_after(tokens, blow(), step("strike", actor, target="B", weapon="Sword"))
    assert [each.hp for each in scene.effects_of(Snare)] == [12] * webs


def test_healing_costs_fatigue_and_is_harder_the_second_time():
    tokens, heal = (
        [fighter(traits=["healing"], hp=20, injury=9), foe()],
        step("healing", "A", {"healing_power": 6}, amount=5),
    )
    sheet = sheet_of(scene_after(tokens, heal).tokens[0])
    assert (sheet.injury, sheet.fatigue) == (4, 3)
    assert needs(fight(tokens, heal, heal)[0], "healing_power") == [7]
