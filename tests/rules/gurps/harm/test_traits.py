"""Traits that change what a wound does; falls, bleeding, first aid, fright and other rolls."""

import pytest

from tacmap.play.run.perform import plan_of
from tacmap.rules.api.action import Action
from tacmap.rules.engine.dispatch import read_options
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.actions.rolls.check import CheckOptions
from tacmap.rules.gurps.harm.afflictions import recover_from_stun, wear_off
from tacmap.rules.gurps.harm.collisions import collision_dice, falling_velocity
from tacmap.rules.gurps.harm.death import keeps_awake
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.rules.gurps.system import SYSTEM
from tacmap.text import render
from tests.playing import encounter_of


class Table:
    """One figure, and dice that show what the test says, or else their least."""

    def __init__(self, optional=(), **sheet):
        tokens = [{"name": "A", "hex": [0, 0], "sheet": sheet}, {"name": "B", "hex": [0, 1]}]
        scene = encounter_of(tokens=tokens, switches={"optional": list(optional)}).scene
        self.dice = {}
        self.resolution = Resolution(scene, {}, lambda asked: self.dice.get(asked.purpose, asked.dice.least))

    def do(self, kind, dice=None, targets=(), **options):
        self.dice = dice or {}
        action = Action(1, kind, read_options(SYSTEM.actions, kind, options), targets=targets)
        rule = SYSTEM.actions[kind]
        assert not rule.check(self.resolution.scene, action).refusals
        rule.resolve(self.resolution, action)
        return self

    def hurt(self, damage, location="torso", **dice):
        return self.do("harm", dice, damage=damage, location=location)

    def needs(self, purpose):
        return [roll.question.need for roll in self.resolution.rolls if roll.question.purpose == purpose]

    @property
    def token(self):
        return self.resolution.token(1)

    @property
    def sheet(self):
        return sheet_of(self.token)

    @property
    def log(self):
        return "\n".join(render(line.text) for line in self.resolution.lines)


@pytest.mark.parametrize(
    ("sheet", "damage", "injury", "logged"),
    [
        ({"dr": 10, "hardened": 1}, "16(2) pi", 6, "Hardened"),
        ({"dr": 10, "hardened": 1}, "16(4) pi", 11, "(2)"),
        ({"dr": 200, "hardened": 1}, "16(∞) pi", 14, "(100)"),
        ({"dr": 4, "hardened": 2}, "16(0.5) pi", 8, "DR 8"),
        ({"damage_reduction": 2}, "14 pi", 7, "Damage Reduction"),
        ({"damage_reduction": 4}, "1 pi", 1, "Damage Reduction"),
        ({"damage_reduction": {"physical": 2}}, "14 burn", 14, "for 14"),
        ({"vulnerabilities": {"fire": 2}, "dr": 2}, "7 burn", 10, "Vulnerability"),
        ({"vulnerabilities": {"fire": 2}}, "7 burn (cold)", 7, "for 7"),
        ({"vulnerabilities": {"silver": 3}}, "4 cut (silver)", 18, "Vulnerability"),
        ({"immunities": ["metabolic hazards"]}, "7 tox", 0, "Immune"),
        ({"dr": 4, "dr_against": {"fire": {"all": 8}}}, "14 burn", 2, "Against fire, the DR here is 12"),
        ({"dr": 4, "dr_against": {"fire": {"all": 8}}}, "14 pi", 10, "DR 4"),
        ({"dr": "12/5*"}, "11 pi", 1, "blunt trauma"),
        ({"dr": 12, "traits": ["tough_skin"]}, "11 cr", 2, "blunt trauma"),
        ({"dr": 2}, "5 pi follow-up 4 cr ex", 15, "×3"),
        ({"dr": 6}, "5 pi follow-up 4 tox", 0, "not hurt"),
        ({}, "5 imp (may glow)", 10, "“may glow”"),
    ],
)
def test_injury(sheet, damage, injury, logged):
    table = Table(hp=100, **sheet).hurt(damage)
    assert table.sheet.injury == injury
    assert logged in table.log


def test_ablative_dr_wears_away():
    assert Table(hp=100, dr=10, ablative=10).hurt("6 pi").hurt("6 pi").sheet.injury == 2
    assert Table(hp=100, dr=30, semi_ablative=30).hurt("25 pi").sheet.dr_lost == 2


@pytest.mark.parametrize(
    ("sheet", "roll", "state"),
    [
        ({"traits": ["fit"]}, 13, None),
        ({}, 13, "dying"),
        ({"traits": ["very_unfit"]}, 13, "dead"),
        ({"hard_to_kill": 2}, 14, "unconscious"),
        ({"hard_to_kill": -2}, 11, "dying"),
        ({"unkillable": 1}, 18, None),
        ({"traits": ["fragile_unnatural"]}, 3, "dead"),
        ({"traits": ["fragile_brittle"]}, 13, "dead"),
        ({"traits": ["supernatural_durability"]}, 18, None),
        ({"traits": ["supernatural_durability"], "banes": ["cr"]}, 18, "dead"),
    ],
)
def test_death_check(sheet, roll, state):
    token = Table(ht=12, **sheet).hurt("20 cr", death=roll).token
    assert [*token.conditions] == ([state] if state else [])


def test_what_kills_the_deathless():
    assert not Table(unkillable=1).hurt("109 cr").token.has("dead")
    assert Table(unkillable=1).hurt("110 cr").token.has("dead")
    durable = Table(traits=["supernatural_durability"]).hurt("9 cr", "left_leg")
    assert not durable.sheet.state.crippled and not durable.sheet.shock and not durable.sheet.reeling
    assert not durable.hurt("99 cr").hurt("99 cr").token.has("dead")
    assert durable.hurt("100 cr").token.has("dead")


def test_hard_to_subdue():
    table = Table(hard_to_subdue=2).hurt("10 cr", knockdown=16)
    assert table.token.has("stunned")
    keeps_awake(table.resolution, table.token)
    assert table.needs("consciousness") == [12]


def test_fragile_figures_burn_and_explode():
    assert Table(traits=["fragile_flammable"]).hurt("6 pi", fragile=11).token.has("ablaze")
    assert not Table(traits=["fragile_combustible"]).hurt("6 pi", fragile=18).token.has("ablaze")
    assert Table(traits=["fragile_combustible"]).hurt("10 cr ex").token.has("ablaze")
    assert "explodes" in Table(traits=["fragile_explosive"]).hurt("6 pi", knockdown=18).log


@pytest.mark.parametrize(("rate", "turns", "left"), [("extreme", 1, 5), ("very_fast", 3, 12), ("fast", 60, 14)])
def test_regeneration(rate, turns, left):
    table = Table(hp=18, injury=15, regeneration=rate)
    for _ in range(turns):
        wear_off(table.resolution, 1)
    assert table.sheet.injury == left


def test_falls():
    assert [falling_velocity(yards) for yards in (1, 2, 5, 10, 11, 14, 21)] == [5, 7, 10, 15, 15, 17, 21]
    assert [str(collision_dice(10, speed)) for speed in (2.5, 5, 9, 15)] == ["1d-3", "1d-2", "1d-1", "2d"]
    table = Table(dr=20).do("fall", {"fall_damage": 12, "location": 10}, yards=5)
    assert (table.sheet.injury, table.token.posture) == (2, "prone")
    assert Table(skills={"Acrobatics": 12}).do("fall", yards=5).token.posture == "standing"


def test_bleeding_is_optional_and_first_aid_stops_it():
    assert not Table().hurt("4 cut").sheet.recovery.bleeding
    table = Table(["bleeding"], skills={"First Aid/TL8": 13}).hurt("4 cut", bleeding=10)
    for _ in range(60):
        wear_off(table.resolution, 1)
    assert (table.needs("bleeding"), table.sheet.injury) == ([9], 7)
    table.do("first_aid", {"first_aid": 13, "healing": 4})
    assert (table.sheet.injury, table.sheet.recovery.bleeding) == (3, False)


@pytest.mark.parametrize(("roll", "injury"), [(3, 3), (6, 13), (12, 13), (18, 17)])
def test_first_aid_by_default_on_a_big_patient(roll, injury):
    table = Table(hp=20, injury=15).do("first_aid", {"first_aid": roll})
    assert (table.needs("first_aid"), table.sheet.injury) == ([6], injury)


def test_fright_is_capped_and_stuns_for_a_time():
    table = Table(will=14, fearlessness=2).do("fright", {"fright": 14, "fright_table": 9, "duration": 2})
    assert table.needs("fright") == [13]
    recover_from_stun(table.resolution, 1)
    assert table.token.has("stunned")
    recover_from_stun(table.resolution, 1)
    assert not table.token.has("stunned") and not table.needs("recover")
    assert not Table(traits=["unfazeable"]).do("fright").resolution.rolls


def test_partial_surprise_gets_easier():
    table = Table(iq=9).do("surprise", {"recover": 11})
    for _ in range(3):
        recover_from_stun(table.resolution, 1)
    assert table.needs("recover") == [9, 10, 11]
    assert not table.token.has("stunned")


@pytest.mark.parametrize(("against", "need"), [("HT", 11), ("perception", 12), ("guns", 14), (9, 9)])
def test_any_roll(against, need):
    table = Table(per=12, traits=["fit"], skills={"Guns/TL8 (Pistol)": 14}).do("check", against=against)
    assert table.needs("check") == [need]
    assert not any(line.public for line in table.resolution.lines), "a foe's roll is the GM's secret"


def test_a_contest_and_its_odds():
    table = Table(skills={"Stealth": 13}).do("check", {"check": 9}, (2,), against="Stealth", versus="per")
    assert table.needs("check") == [13, 10]
    assert "A wins" in table.log
    plan = plan_of(table.resolution.scene, Action(1, "check", CheckOptions("dx", "dx"), targets=(2,)))
    assert render(plan.caption) == "45% to win"


def test_an_unknown_skill_is_refused():
    plan = plan_of(Table(skills={"Stealth": 13}).resolution.scene, Action(1, "check", CheckOptions("Stelth")))
    assert "Stealth" in render(plan.refusals[0].reason)
