"""Weapons whose rules run over several turns, played with the figure's buttons."""

from tacmap.ui.shell.language import words

GUN = {"name": "Gun", "skill": 14, "damage": "2d pi", "acc": "2", "range": "150/1850", "shots": "30(3)"}


def duel(gm, weapon, yards=10, **shooter):
    ash = {"name": "Ash", "side": "players", "sheet": {"speed": 7, "iq": 14, "armoury": 14, "weapons": [weapon]}}
    foe = {"name": "Foe", "hex": [0, -yards], "facing": 0, "sheet": {"hp": 99, "dx": 16}}
    me = gm(tokens=[{**ash, **shooter}, foe], switches={"own_dice": ["players", "foes"]})
    me.key("N")
    return me


def finish(me, *totals):
    for total in totals:
        me.type_total(total)
    if me.session.action:
        me.key("Ctrl+Return")
    assert me.session.action is None


def chip(me):
    return me.session.system.status(me.scene, me.token("Ash")).weapons[0]


def test_a_stoppage_is_cleared_with_three_readies_and_a_roll(gm):
    me = duel(gm, GUN)
    me.drag("Ash", "Foe")
    finish(me, 17, 10)
    for totals in ((), (), (9,)):
        assert not chip(me).usable
        me.key("N", "N", "R")
        finish(me, *totals)
    assert chip(me).usable


def test_a_prone_gunner_on_a_bipod_aims_braced(gm):
    me = duel(gm, {**GUN, "mount": "bipod"})
    me.key("P", "P", "A")
    me.click("Foe")
    finish(me)
    me.key("N", "N")
    me.drag("Ash", "Foe")
    assert {words(line.reason): line.value for line in me.session.plan.modifiers}["Braced"] == 1


def test_a_netted_figure_struggles_free_in_three_turns(gm):
    me = duel(gm, {"name": "Net", "kind": "net", "skill": 14, "range": "8"}, yards=3)
    me.drag("Ash", "Foe")
    finish(me, 9)
    me.key("N")
    for _ in range(3):
        assert me.token("Foe").has("entangled")
        me.push("Struggle free")
        finish(me, 8)
        me.key("N", "N")
    assert not me.token("Foe").has("entangled")


def test_a_guided_missile_crosses_the_map_and_arrives(gm):
    me = duel(gm, {**GUN, "range": "4/40", "guidance": "guided"})
    me.drag("Ash", "Foe")
    finish(me)
    places = []
    for totals in ((), (10, 7)):
        places += [shape.at for shape in me.workspace.frame.shapes if getattr(shape, "icon", "") == "missile"]
        me.key("N", "N")
        me.push("Guide missile")
        finish(me, *totals)
    assert (places, me.report("Foe")["hp"], me.scene.effects) == ([(0, -4), (0, -8)], 92, ())


def test_the_map_is_drawn_while_the_end_of_a_turn_waits_for_a_roll(gm):
    me = duel(gm, {}, conditions=["stunned"])
    me.key("N")
    assert me.session.question.purpose == "recover"
    assert not me.view.grab().isNull()
