import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from tacmap.play.run.turns import turn_order
from tacmap.ui.features.turns.strip import _LETTER_WIDTH, TurnStrip, _places
from tacmap.ui.shell.theme import font

GUN = {"name": "Gun", "skill": 14, "damage": "2d pi", "range": "150/1850"}


@pytest.fixture
def me(gm):
    speeds = {"Slow": 5, "Fast": 7, "Middle": 6}
    return gm(
        tokens=[
            {"name": name, "hex": [3 * n, -n], "sheet": {"speed": s, "weapons": [GUN]}}
            for n, (name, s) in enumerate(speeds.items())
        ]
    )


def turns(me, count):
    """Who is up after each press of N."""
    names = []
    for _ in range(count):
        me.key("N")
        names.append(me.scene.token(me.session.encounter.turn.active).name)
    return names


def order(me):
    return [token.name for token in turn_order(me.scene, me.session.encounter.turn)]


def test_turns_go_by_basic_speed_and_select_the_figure(me):
    assert turns(me, 4) == ["Fast", "Middle", "Slow", "Fast"]
    assert (me.session.encounter.turn.round, me.workspace.token.name) == (2, "Fast")


def test_the_fallen_are_skipped(me):
    me.click("Middle")
    me.workspace.edit_tokens(me.session.history.present.label, lambda token: token.with_conditions("unconscious"))
    assert turns(me, 3) == ["Fast", "Slow", "Fast"]


def test_deleting_the_active_figure_skips_nobody(me):
    turns(me, 2)
    me.key("Del")
    assert turns(me, 1) == ["Slow"]


def test_the_gm_reorders_by_drag_and_a_reinforcement_finds_its_place(me):
    strip = me.window.findChild(TurnStrip)
    me.drag(strip.centre_of(me.token("Slow").id), QPointF(2, 10), on=strip)
    assert order(me) == ["Slow", "Fast", "Middle"]
    me.key("T")
    me.click((0, 4))
    assert order(me) == ["Slow", "Fast", "Middle", "Foe"]
    me.command("Order by the rules")
    assert order(me) == ["Fast", "Middle", "Slow", "Foe"]


def test_acting_out_of_turn_leaves_the_turn_alone(me):
    turns(me, 1)
    me.drag("Slow", "Middle")
    me.key("Return")
    assert me.session.encounter.turn.active == me.token("Fast").id


def test_with_no_order_whoever_acts_is_up(me):
    me.push("At this table")
    me.push("Play with no turn order")
    for name in ("Slow", "Fast", "Slow"):
        me.drag(name, (me.token(name).hex[0], me.token(name).hex[1] - 3))
        assert (me.session.encounter.turn.active, me.session.action) == (me.token(name).id, None)


def test_an_attack_can_end_the_turn(me):
    me.push("At this table")
    me.push("An attack ends the turn")
    turns(me, 1)
    me.drag("Fast", "Slow")
    me.type_total(16)
    assert me.workspace.token.name == "Middle"


def test_a_click_in_the_history_goes_back_and_forth(me):
    turns(me, 3)
    me.command("History")
    history = me.side.record.history
    for row, name in ((1, "Fast"), (3, "Slow")):
        history.scrollTo(step := history.model().index(row))
        QTest.mouseClick(history.viewport(), Qt.MouseButton.LeftButton, pos=history.visualRect(step).center())
        assert me.session.encounter.turn.active == me.token(name).id


def test_any_dice_are_rolled_and_the_log_exported(me, tmp_path, monkeypatch):
    turns(me, 1)
    me.fill("Roll any dice", "2d1+3")
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "log.md"), ""))
    me.command("Export the log")
    assert (tmp_path / "log.md").read_text() == "## Round 1\n\n- **Rolled 2d1+3: 5**\n"


def test_the_history_names_whose_turn_began(me):
    turns(me, 2)
    me.command("History")
    assert [me.side.record.history.model().index(n).data() for n in (1, 2)] == [
        "Round 1 · Fast's turn",
        "Round 1 · Middle's turn",
    ]


def test_a_roll_off_reorders_only_the_tied(gm):
    tied = [{"name": f"Foe {n}", "hex": [n, 0]} for n in range(1, 9)]
    me = gm(tokens=[*tied, {"name": "Ash", "sheet": {"speed": 7}}])
    me.command("Roll off ties")
    first, *others = me.session.encounter.turn.order
    assert first == me.token("Ash").id
    assert others != sorted(others) == [*range(1, 9)]


@pytest.mark.parametrize("system", ["gurps", "inquisitor"])
def test_the_strip_tells_of_conditions(gm, system):
    me = gm(system=system, tokens=[{"name": "Guard", "conditions": ["stunned"]}])
    assert me.window.findChild(TurnStrip).lines_of(1)[2] == "Stunned"


def test_the_strip_gives_the_players_letter_while_their_window_is_open(gm):
    me = gm(fog="sight", tokens=[{"name": "Ash", "side": "players"}, {"name": "Foe 7", "hex": [0, -2]}])
    strip = me.window.findChild(TurnStrip)
    assert strip.known_as(2) is None
    me.key("Ctrl+P")
    assert (strip.known_as(1), strip.known_as(2).name) == (None, "Foe A")


def test_the_strip_tells_the_gm_who_is_dead(gm):
    me = gm(
        tokens=[{"name": name, "hex": [n, 0], "conditions": [name]} for n, name in enumerate(("dead", "unconscious"))]
    )
    assert [face.lines[2] for _, face in me.window.findChild(TurnStrip)._faces] == ["Dead", "Down"]


def test_a_card_has_room_for_its_name_and_its_letter(gm):
    gm()
    [(_, width)] = _places(("Spider Daedra",), 1000)
    assert width - 15 - _LETTER_WIDTH >= QFontMetrics(font(11, bold=True)).horizontalAdvance("Spider Daedra")
