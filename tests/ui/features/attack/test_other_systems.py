"""A round of the Fudge demo and one of the Inquisitor demo, played through the window."""

import json
from pathlib import Path

import pytest

from tests.playing import log_of
from tests.ui.driver import SHIFT

DEMOS = Path(__file__).parents[4] / "resources" / "demos"


@pytest.fixture
def demo(gm):
    def start(name):
        document = json.loads((DEMOS / f"{name}.json").read_bytes())
        me = gm(**{**document, "switches": {"own_dice": ["players", "foes"]}})
        me.key("N")
        return me

    return start


def on_to(me, name):
    for _ in me.scene.tokens:
        if me.session.encounter.turn.active == me.token(name).id:
            return
        me.key("N")
        finish(me)
    pytest.fail(f"{name} has no turn")


def finish(me, **answers):
    """Types the dice named by purpose, and leaves every other question to Enter. Returns what was asked."""
    asked = []
    while question := me.session.question:
        asked.append((question.purpose, question.need))
        if question.purpose in answers:
            me.key(*str(answers[question.purpose]))
        if me.session.question == question:
            me.key("Return")
        assert me.session.question != question, me.notice
    return asked


def needs(asked, purpose="attack"):
    return [need for each, need in asked if each == purpose]


def last_line(me):
    return me.log.splitlines()[-1]


def assert_players_read_no_figure(me):
    told = log_of(me.session.encounter, public=True)
    for token in me.scene.tokens:
        told = told.replace(token.name, "")
    numbered = [line for line in told.splitlines() if any(map(str.isdigit, line))]
    assert [line for line in numbered if not line.startswith("Round") and "dives" not in line] == []


def test_a_round_of_fudge(demo):
    me = demo("fudge")
    before = me.session.encounter
    me.drag("Detective", "Knife thrower")
    assert needs(finish(me, attack=-2)) == [-1]
    assert last_line(me) == "The attack misses Knife thrower."
    me.key("Ctrl+Z")
    assert me.session.encounter == before
    me.push("Cover an area")
    me.click((15, 4))
    me.key("Return")

    on_to(me, "Sergeant")
    me.drag("Sergeant", "Lookout")
    me.click("Thug", keys=SHIFT)
    assert needs(finish(me, attack=2, rounds=0)) == [2, 2]
    assert (me.report("Thug")["wounds"][0], me.report("Sergeant")["ammo"]["Submachine gun"]) == ("Hurt", 37)

    on_to(me, "Marksman")
    me.key("A")
    me.click("Gunner")

    on_to(me, "Boss")
    me.drag("Boss", "Detective")
    finish(me, attack=-4)
    assert me.report("Boss")["ammo"]["Assault rifle"] == 27

    on_to(me, "Knife thrower")
    me.drag("Knife thrower", "Detective")
    assert [purpose for purpose, _ in finish(me, attack=0, dodge=4)] == ["defense", "attack", "dodge"]
    assert last_line(me) == "Detective dodges."

    on_to(me, "Driver")
    me.drag("Driver", (15, 4))
    assert finish(me, attack=-4)[0][0] == "opportunity"
    assert "The attack misses Driver." in me.log

    on_to(me, "Marksman")
    me.drag("Marksman", "Gunner")
    assert "aim" in [line.key for line in me.session.plan.modifiers]
    assert_players_read_no_figure(me)


def test_a_round_of_inquisitor(demo):
    me = demo("inquisitor")
    me.push("Action dice")
    assert len(finish(me, actions=4)) == 5
    me.key("A")
    me.click("Cultist 3")
    me.drag("Investigator", "Cultist 3")
    me.push("Semi-auto")
    aimed, plain = needs(finish(me, attack=99, nerve=1))
    assert aimed - plain == 20

    on_to(me, "Cult leader")
    me.push("Overwatch")
    me.click((18, 4))
    me.key("Return")

    on_to(me, "Veteran")
    me.drag("Veteran", "Cultist 1")
    me.click("Cultist 2", keys=SHIFT)
    assert needs(finish(me, attack=99, nerve=1)) == [14] * 10
    before = me.session.encounter
    me.drag(me.chip(1), (22, 4))
    finish(me, attack=6, location=10, damage=1)
    assert me.token("Cultist 1").has("pinned")
    me.key("Ctrl+Z")
    assert me.session.encounter == before

    on_to(me, "Zealot")
    me.drag("Zealot", (16, 5))
    assert finish(me, attack=99, nerve=1)[0][0] == "overwatch"
    me.drag("Zealot", "Cultist 1")
    finish(me, attack=6, hits=1, nerve=99, location=90, damage=6, ignite=99)
    assert last_line(me) == "Cultist 1 takes 1 hit for 6 injury: Hurt, Pinned."
    me.drag(me.chip(1), "Cultist 2")
    finish(me, attack=99, nerve=1, scatter_distance=2, scatter=0)
    assert me.report("Zealot")["ammo"]["Throwing knife"] == 2

    on_to(me, "Cultist 1")
    me.push("Recover")
    assert not me.token("Cultist 1").has("pinned")
    assert_players_read_no_figure(me)
