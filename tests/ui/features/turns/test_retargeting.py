"""An attack rolled at the wrong figure goes to the right one, with its dice."""

import pytest

from tacmap.rules.common.weapon_lists import generic_melee_weapons, generic_weapons
from tacmap.schema import to_json

GUN = {"name": "Gun", "skill": 14, "damage": "2d pi", "range": "150/1850", "shots": "30(3)"}
GUARDS = [{"name": "Guard", "hex": [0, -2]}, {"name": "Other", "hex": [2, -2]}]


def table(gm, sheet, guards=GUARDS, **document):
    me = gm(tokens=[{"name": "Ash", "side": "players", "sheet": sheet}, *guards], **document)
    me.drag("Ash", "Guard")
    return me


def rolled(me):
    return [(roll.question.purpose, roll.answer) for roll in me.side.record.rolls.rolls if roll.question.dice]


def change_target(me, name):
    me.side.record.setCurrentWidget(me.side.record.rolls)
    me.push("Change target")
    me.click(name)
    me.side.record.setCurrentWidget(me.side.record.rolls)


@pytest.mark.parametrize("after", [(), ("N",)])
def test_the_wound_moves_to_the_right_figure_in_one_undo_step(gm, after):
    me = table(gm, {"weapons": [GUN]})
    me.type_total(9)
    me.key(*after)
    wrong, wounded, unhurt = me.session.encounter, me.report("Guard")["hp"], me.report("Other")["hp"]
    change_target(me, "Other")
    assert wounded < unhurt
    assert (me.report("Guard")["hp"], me.report("Other")["hp"]) == (unhurt, wounded)
    assert (me.report("Ash")["ammo"]["Gun"], me.view.tool) == (29, me.window.select_tool)
    assert "Guard" not in me.log.splitlines()[1]
    me.key("Ctrl+Z")
    assert me.session.encounter == wrong


@pytest.mark.parametrize("system", ["gurps", "fudge", "inquisitor"])
@pytest.mark.parametrize("melee", [False, True])
def test_every_system_keeps_the_attack_roll(gm, system, melee):
    weapon = to_json((generic_melee_weapons if melee else generic_weapons)(system)[0])
    near = [{"name": "Guard", "hex": [0, -1]}, {"name": "Other", "hex": [1, -1]}]
    me = table(gm, {"melee" if melee else "weapons": [weapon]}, near if melee else GUARDS, system=system)
    me.key("Ctrl+Return")
    me.side.record.setCurrentWidget(me.side.record.rolls)
    before = rolled(me)
    change_target(me, "Other")
    assert me.session.history.present.resolved.action.targets == (me.token("Other").id,)
    assert rolled(me)[0] == before[0]


def test_a_click_retargets_an_attack_that_is_half_rolled(gm):
    me = table(gm, {"weapons": [GUN]}, switches={"own_dice": ["players"]})
    me.type_total(9)
    assert me.session.question.purpose == "damage"
    me.click("Other")
    me.type_total(4)
    assert (me.report("Guard")["hp"], me.report("Other")["hp"]) == (10, 6)


def test_a_target_that_the_rules_refuse_changes_nothing(gm):
    me = table(gm, {"weapons": [GUN | {"range": "2/3"}]}, [GUARDS[0], {"name": "Other", "hex": [0, 7]}])
    me.type_total(9)
    before = me.session.encounter
    change_target(me, "Other")
    assert me.session.encounter == before and me.window.notices.notice.error
