"""What the players are shown of a grenade."""

from tacmap.rules.api.shapes import Hexes
from tacmap.text import render
from tacmap.ui.features.players.stage import Stage
from tacmap.views.outcomes import by_action, in_words


def grenadier(gm, damage="2d cr ex"):
    """Ash is about to throw a grenade at a guard who stands at a low wall. Everyone's dice are typed."""
    grenade = {"name": "Grenade", "kind": "grenade", "skill": 18, "damage": damage, "range": "40/40"}
    tokens = [
        {"name": "Ash", "hex": [0, 12], "side": "players", "sheet": {"weapons": [grenade]}},
        {"name": "Guard", "hex": [0, 0], "facing": 3, "stance": "firing"},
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
    stage = me.workspace.part(Stage)
    stage.refresh()
    return stage.window.showing.frame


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
        "Guard dives too late, is hit (Whole body) and drops out of sight.",
    ]
    assert "Out of sight" in [render(each.label) for each in frame_of(me).map.shapes if each.label]
    assert (me.token("Guard").stance, me.token("Guard").firing) == (None, False)
