"""What a new GM meets in a first fight in and about a house."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from tacmap.files.importers.text.templates import read_template, template_line
from tacmap.play.odds.compare import comparable, compare
from tacmap.play.odds.maps import finished
from tacmap.play.run.session import Session
from tacmap.play.state.encounter import Encounter
from tacmap.rules.api.action import Action
from tacmap.rules.api.registry import SYSTEMS
from tacmap.rules.gurps.combat.parry import block_score
from tacmap.schema import replace
from tacmap.ui.shell.language import words
from tacmap.views.crowding import side_by_side
from tacmap.views.players import player_frame
from tacmap.views.smoke import smoke_above
from tests.playing import encounter_of
from tests.rules.gurps.area.test_levels import ROOF, ROOM, WALLS
from tests.rules.gurps.range_day import BOMB, shooter

SWORD = {"melee": [{"name": "Sword", "skill": 14, "damage": "1d cut", "reach": "1"}]}
PAIR = [{"name": "Ash", "side": "players"}, {"name": "Orc", "hex": [0, -1], "facing": 3}]


@pytest.mark.parametrize("system", SYSTEMS)
def test_compare_survives_every_offer(system):
    session = Session(encounter_of(system=system, tokens=PAIR))
    offers = session.offers(1)
    assert offers
    for offer in offers:
        action = replace(offer.action, targets=(2,), turn_to_face=True)
        if comparable(action, plan := session.plan_of(action)):
            assert finished(compare(session.scene, action, plan))[0].odds == plan.odds


def test_a_previewed_offer_has_its_options_and_a_far_slam_says_why_not(gm):
    me = gm(tokens=[PAIR[0], PAIR[1] | {"hex": [0, -9]}])
    me.click("Ash")
    me.command("slam")
    me.move("Orc")
    action, plan = me.workspace.in_hand
    assert action.kind == "slam" and action.options is not None and plan.refusals and not plan.takes_weapon


@pytest.mark.parametrize("count", [3, 4])
def test_clicks_and_targets_in_a_pile_are_the_figures_drawn_there(gm, count):
    pile = [{"name": name, "hex": [0, -2]} for name in ("Zed", "Bo", "Max", "Cy")[:count]]
    me = gm(tokens=[PAIR[0], *pile])
    for view in [each for each in side_by_side(me.workspace.frame.tokens) if each.name != "Ash"]:
        me.click(view.at)
        assert me.workspace.token.name == view.name
        me.click("Ash")
        me.command("slam")
        me.click(view.at)
        assert me.session.action.targets == (me.token(view.name).id,)
        me.key("Escape")


def test_a_window_opens_by_a_click_and_locks_from_its_menu(gm):
    me = gm(tokens=PAIR, cover=[{"line": [[2, -1], [2, 1]], "material": "window"}])
    me.click((2.0, 0.0))
    assert me.scene.cover[0].pane == "open" and me.scene.cover[0].standing
    me.click((2.0, 0.0), button=Qt.MouseButton.RightButton)
    (menu,) = [each for each in me.window.findChildren(QMenu) if each.isVisible()]
    entries = {each.text(): each for each in menu.actions()}
    entries["Lock"].trigger()
    menu.close()
    assert "Close" in entries and (me.scene.cover[0].pane, me.scene.cover[0].locked) == ("shut", True)


def test_forcing_a_door_has_no_weapon_and_no_secret(gm):
    me = gm(tokens=[shooter()], cover=[{"line": [[-1, -0.5], [1, -0.5]], "material": "wooden_door", "locked": True}])
    me.session.declare(Action(1, "force_door", cover=me.scene.cover[0].id))
    assert not me.attack.weapon.isVisible() and not any(each.secret for each in me.session.plan.modifiers)


def test_a_slow_figure_that_opens_the_fight_can_hand_the_turn_back(gm):
    me = gm(tokens=[PAIR[0], PAIR[1] | {"hex": [0, -4], "sheet": {"speed": 7}}])
    assert "skips: Orc" in words(me.session.plan_of(Action(1, "move", hexes=((1, 0),))).warnings[-1])
    me.drag("Ash", (1, 0), keys=Qt.KeyboardModifier.ShiftModifier)
    assert "skipped: Orc" in me.notice
    me.push("Start from the top")
    turn = me.session.encounter.turn
    assert (turn.round, turn.active, me.token("Ash").hex) == (1, me.token("Orc").id, (1, 0))
    me.session.undo()
    assert (me.session.encounter.turn.round, me.session.encounter.turn.active) == (1, me.token("Ash").id)


@pytest.mark.parametrize("button", ["Dodge and retreat 11", None])
def test_a_signed_number_at_a_choice_modifies_the_roll_that_follows(gm, button):
    me = gm(tokens=[PAIR[0] | {"sheet": SWORD}, PAIR[1]], switches={"own_dice": ["players", "foes"]})
    me.drag("Ash", "Orc")
    me.type_total(9)
    question = me.session.question
    assert question.purpose == "defense"
    plain = sum(each.value for each in question.needs["dodge_and_retreat" if button else question.default])
    me.attack.roll_bar.dice.setText("+2")
    me.push(button) if button else me.key("Return")
    assert me.session.question.need == plain + 2


def test_the_hint_tells_how_to_throw_at_a_hex(gm):
    me = gm(tokens=[shooter(**BOMB)])
    me.click("A")
    assert "drag the weapon's chip" in words(me.view.tool.hint(None))


@pytest.mark.parametrize(
    ("item", "db", "block"),
    [
        ("Medium Shield 13", 2, 9),
        ("Shield 13", 2, 9),
        ("large shield 14", 3, 10),
        ("Buckler 12", 1, 9),
        ("Shield 1", 1, 6),
    ],
)
def test_a_template_takes_a_shield(item, db, block):
    token = read_template(f"Knight: Broadsword 14, {item}", "gurps")
    sheet = token.sheets["gurps"]
    assert (sheet.shield_db, block_score(sheet)) == (db, block)
    assert read_template(template_line(token, "gurps"), "gurps").sheets["gurps"] == sheet


def test_a_fudge_template_takes_a_shield():
    sheet = read_template("Knight: Large Shield Good", "fudge").sheets["fudge"]
    assert (sheet.shield, sheet.skill("shield")) == ("large", 1)


@pytest.mark.parametrize(("walled", "seen"), [(False, True), (True, False)])
def test_smoke_upstairs_shows_from_the_ground_unless_it_is_shut_in(walled, seen):
    smoke = {"polygon": [[-2, -12], [2, -12], [2, -7], [-2, -7]], "material": "smoke", "level": "Roof"}
    cover = [WALLS, smoke, *([{"line": [*ROOM, ROOM[0]], "level": "Roof"}] if walled else [])]
    scene = encounter_of(tokens=PAIR, levels=[ROOF], cover=cover).scene
    assert smoke_above(scene, "ground") and not smoke_above(scene, "Roof")
    assert bool(player_frame(Encounter(scene)).map.shapes) == seen
