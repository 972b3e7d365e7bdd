"""What the players are shown of a grenade, and of a shot at a figure behind cover."""

from PySide6.QtWidgets import QApplication

from tacmap.rules.api.shapes import Hexes
from tacmap.schema import replace
from tacmap.text import render
from tacmap.ui.features.players.card import result
from tacmap.ui.features.players.stage import Stage
from tacmap.views.telling.outcomes import by_action, in_words
from tests.playing import log_of


def grenadier(gm, **guard):
    """Ash is about to throw a grenade at a guard who stands at a low wall. Everyone's dice are typed."""
    grenade = {"name": "Grenade", "kind": "grenade", "skill": 18, "damage": "2d cr ex", "range": "40/40"}
    tokens = [
        {"name": "Ash", "hex": [0, 12], "side": "players", "sheet": {"weapons": [grenade]}},
        {"name": "Guard", "hex": [0, 0], "facing": 3, "stance": "firing", **guard},
    ]
    wall = {"line": [[-4, 0.5], [4, 0.5]], "height": 1.2}
    me = gm(tokens=tokens, cover=[wall], fog="sight", switches={"own_dice": ["players", "foes"]})
    me.workspace.part(Stage).open()
    me.drag("Ash", "Guard")
    return me


def answer_until(me, purpose, **totals):
    while (asked := me.session.question) and asked.purpose != purpose:
        me.session.roll(str(totals.get(asked.purpose, "")))


def frame_of(me):
    QApplication.processEvents()
    return me.workspace.part(Stage).window.showing.frame


def last_action(me):
    return [words for words, _ in in_words(by_action(frame_of(me).log)[-1], "en")]


def test_the_blast_is_shown_where_it_fell_while_damage_is_asked_for(gm):
    me = grenadier(gm)
    aimed = next(each for each in frame_of(me).map.shapes if isinstance(each, Hexes))
    answer_until(me, "damage", attack=15, scatter=1, defense=16)
    assert me.session.question.purpose == "damage"
    fell = next(each for each in frame_of(me).map.shapes if isinstance(each, Hexes))
    answer_until(me, "", damage=2)
    assert fell.hexes != aimed.hexes and fell.burst


def test_a_victim_who_drops_behind_cover_has_one_whole_outcome(gm):
    me = grenadier(gm)
    answer_until(me, "", attack=15, scatter=1, defense=16, damage=12)
    assert last_action(me) == [
        "Ash throws a grenade at Guard.",
        "Ash's attack goes wide.",
        "Guard dives too late, is hit and drops out of sight.",
    ]
    assert "Out of sight" in [render(each.label) for each in frame_of(me).map.shapes if each.label]
    assert (me.token("Guard").stance, me.token("Guard").firing) == (None, False)


def test_a_victim_whom_the_blast_leaves_as_he_was_is_said_to_be_so(gm):
    me = grenadier(gm, posture="prone", hex=[8, -2])
    answer_until(me, "", attack=15, scatter=1, damage=2)
    assert last_action(me)[-1] == "Guard is hit and looks no worse."


def test_a_shot_that_cover_stops_says_so_on_the_card_and_the_map(gm):
    gun = {"name": "Stubber", "damage": "1d6"}
    tokens = [
        {"name": "Ash", "hex": [0, 6], "side": "players", "sheet": {"weapons": [gun]}},
        {"name": "Guard", "hex": [0, 0], "facing": 3},
    ]
    wall = {"line": [[-4, 0.5], [4, 0.5]], "height": 1.2}
    me = gm(system="inquisitor", tokens=tokens, cover=[wall], fog="sight", switches={"own_dice": ["players"]})
    me.workspace.part(Stage).open()
    me.drag("Ash", "Guard")
    answer_until(me, "", attack=6, location=5, actions=6, damage=3)
    frame = frame_of(me)
    assert [render(result(card)) for card in frame.cards if card.attack] == ["Rolled 6: stopped by cover"]
    assert "Stopped by cover" in [render(each.label) for each in frame.map.shapes if each.label]


def test_a_card_says_when_a_secret_turned_the_result(gm):
    def fighter(name, at, **more):
        return {"name": name, "hex": at, "sheet": {"melee": [{"name": "Club", "skill": 18, "damage": "1d cr"}]}, **more}

    tokens = [fighter("Ash", [0, 1], side="players", facing=0), fighter("Thug", [0, 0], facing=3)]
    me = gm(tokens=tokens, fog="sight", switches={"own_dice": ["players", "foes"]})
    me.workspace.part(Stage).open()
    me.drag("Thug", "Ash")
    me.session.amend(replace(me.session.action, options=replace(me.session.action.options, deceptive=2)))
    me.type_total(9)
    answer_until(me, "parry")
    me.session.roll(str(frame_of(me).cards[-1].need))
    assert render(result(frame_of(me).cards[0])).endswith("failure (harder than it looked)")


def test_cover_that_stops_a_blast_is_mentioned_once_in_each_log(gm):
    grenade = {"name": "Grenade", "kind": "grenade", "skill": 18, "damage": "2d cr ex [1d]", "range": "40/40"}
    tokens = [{"name": "Ash", "hex": [0, 12], "side": "players", "sheet": {"weapons": [grenade]}}, {"name": "Guard"}]
    me = gm(tokens=tokens, cover=[{"line": [[-9, 1.5], [9, 1.5]]}], switches={"own_dice": ["players"]})
    me.click("Ash")
    me.drag(me.chip(), (0, 3))
    answer_until(me, "", attack=9)
    (line,) = (each for each in me.log.splitlines() if "Cover" in each)
    assert line.endswith("stops what would have hit Guard.")
    assert log_of(me.session.encounter, public=True).count("Cover protects") == 1
