"""Panes that break, and previews among walls and floors."""

from random import Random

import pytest

from tacmap.files.importers.text.templates import read_template
from tacmap.play.run.perform import automatic_answer, perform, plan_of
from tacmap.rules.api.action import Action, Gesture
from tacmap.rules.api.registry import system_of
from tacmap.rules.gurps.model.effects import Flames
from tacmap.rules.gurps.model.melee_modes import KICK
from tacmap.schema import replace
from tacmap.text import render
from tests.playing import encounter_of, injuries, played
from tests.rules.gurps.area.test_levels import HOUSE, ROOF, SURE, WALLS
from tests.rules.gurps.range_day import fight, figure, planned, scene_after, shooter, shot, step

WINDOW = {"line": [[-1, -6.5], [1, -6.5]], "material": "window"}
GLAZED = {"levels": [ROOF], "cover": [WALLS, WINDOW]}
BOTTLE = SURE | {"kind": "molotov", "fuse": 4}
INSIDE = shot(at=[0, -9], through_cover=True)


def pane_in(scene):
    return next(each.pane for each in scene.cover if each.is_window)


@pytest.mark.parametrize(
    ("weapon", "attack", "pane"),
    [
        (SURE | {"fuse": 4}, INSIDE, "broken"),
        (BOTTLE, INSIDE, "broken"),
        (BOTTLE, shot(), "broken"),
        (SURE, shot(at=[0, -5]), "broken"),
        (SURE | {"damage": "1d cr ex"}, shot(at=[0, -3]), "shut"),
        (SURE | {"damage": "Smoke (2 yd)"}, shot(at=[0, -5]), "shut"),
        ({}, shot(location="skull"), "shut"),
    ],
)
def test_what_breaks_a_pane(weapon, attack, pane):
    scene = scene_after([shooter(**weapon), figure()], attack, **GLAZED)
    assert pane_in(scene) == pane and all(each.standing for each in scene.cover)


def test_a_blow_breaks_the_pane_and_spares_the_wall():
    before = encounter_of(tokens=[shooter(token={"hex": [0, -6]})], **GLAZED)
    blow = Action(1, "smash", weapon=KICK, cover=before.scene.cover[1].id)
    scene = perform(before, blow, {}, lambda _: None).encounter.scene
    assert pane_in(scene) == "broken" and not any(each.injury for each in scene.cover)


def test_the_second_bottle_gets_through():
    scene = scene_after([shooter(**BOTTLE)], INSIDE, INSIDE | {"force": True}, **GLAZED)
    assert {(0, -6), (0, -9)} <= {each.at for each in scene.effects_of(Flames)}


@pytest.mark.parametrize(("pane", "hits"), [("shut", False), ("open", True), ("broken", True)])
def test_a_throw_that_will_be_stopped_has_no_chance_to_hit(pane, hits):
    plan = planned([shooter(**BOTTLE)], hexes=((0, -9),), levels=[ROOF], cover=[WALLS, WINDOW | {"pane": pane}])
    assert (plan.odds.hit > 0) == hits


@pytest.mark.parametrize(("protection", "in_danger"), [(50, False), (1, True)])
def test_the_preview_warns_only_of_those_whom_a_floor_does_not_shelter(protection, in_danger):
    house = HOUSE | {"levels": [ROOF | {"protection": protection}]}
    tokens = [shooter(**SURE | {"damage": "8d [2d] cr ex"}), figure(token={"side": "players"})]
    plan = plan_of(encounter_of(tokens=tokens, **house).scene, Action(1, "shoot", hexes=((0, -10),), level="Roof"))
    listed = [render(row[0]) for row in plan.table.rows] if plan.table else []
    warned = any("B" in render(each) for each in plan.warnings)
    last, _ = fight(tokens, shot({"damage": 48}, at=[0, -10], level="Roof"), **house)
    assert ("B" in listed, warned, any(injuries(last, "B"))) == (in_danger,) * 3


@pytest.mark.parametrize("system", ["fudge", "inquisitor"])
def test_a_blow_breaks_a_pane_in_the_other_systems(system):
    knight = read_template("Knight: Sword", system)
    before = encounter_of(system=system, tokens=[{"name": "Knight", "hex": [0, -6]}], **GLAZED)
    scene = before.scene.with_token(replace(before.scene.token(1), sheets=knight.sheets))
    blow = system_of(scene).draft(scene, Gesture(1, cover=scene.cover[1].id))
    best = {"fudge": 4, "inquisitor": 20}[system]
    outcome = perform(
        replace(before, scene=scene),
        blow,
        {},
        lambda asked: best if asked.purpose == "attack" else automatic_answer(asked, Random(1)),
    )
    assert pane_in(outcome.encounter.scene) == "broken"


def public_log(tokens, *steps):
    return [render(line.public) for line in played(tokens=tokens, steps=steps)[0].log if line.public]


def test_a_smoke_grenade_is_no_explosion():
    told = public_log([shooter(**SURE | {"damage": "Smoke (2 yd)", "fuse": 2})], shot(at=[0, -5]), step("pass"))
    assert "A grenade goes off." in told and "An explosion!" not in told


def test_failed_first_aid_says_that_the_bandage_helps():
    tokens = [shooter(), figure(at=(0, -1), injury=3)]
    assert "First Aid on B" in render(planned(tokens, "first_aid").title)
    told = public_log(tokens, step("first_aid", target="B", answers={"first_aid": 12}))
    assert "The treatment fails, but the bandage still helps." in told


def test_walking_off_a_roof_previews_the_fall():
    scene = encounter_of(tokens=[figure(at=(0, -7), token={"level": "Roof"}, hp=10)], **HOUSE).scene
    assert render(plan_of(scene, Action(1, "move", hexes=((0, -6),), level="Roof")).caption) == "Falls 3 yd: 2d cr"
