"""The GM's side of the players' rolls: typed calls, the prompt's numbers and the question about fog."""

from tacmap.ui.features.players.stage import Stage

ARMED = {"weapons": [{"name": "Pistol", "skill": 14, "damage": "1d pi"}]}
TOKENS = [
    {"name": "Ash", "hex": [2, 6], "side": "players", "sheet": {**ARMED, "speed": 7}},
    *({"name": f"Guard {n}", "hex": [n, 1], "facing": 3, "sheet": ARMED} for n in (1, 2)),
]


def call(me, typed):
    me.key("/")
    me.window.search.entry.insert(typed)
    me.key("Return")


def test_a_called_hex_moves_the_active_figure_and_a_called_name_attacks(gm):
    me = gm(tokens=TOKENS)
    me.key("N")
    call(me, "c6")
    assert me.token("Ash").hex == (2, 5)
    for typed in ("Guard B", "b", "C2"):
        call(me, typed)
        assert (me.session.action.actor, me.session.action.targets) == (me.token("Ash").id, (me.token("Guard 2").id,))
        me.key("Escape")


def test_the_prompt_names_each_defences_number_and_takes_a_modifier(gm):
    me = gm(tokens=TOKENS, switches={"own_dice": ["players"]})
    me.drag("Guard 2", "Ash")
    me.type_total(8)
    bar = me.attack.roll_bar
    assert bar.roll_button.text() == "Dodge 10 (Enter)"
    me.push("Dodge and Drop 13")
    assert bar.roll_button.text() == "Roll ≤ 13 (Enter)"
    me.fill("Modifier to this roll", "-4")
    assert (me.session.question.need, bar.roll_button.text()) == (9, "Roll ≤ 9 (Enter)")
    me.fill("Modifier to this roll", "much")
    assert me.session.question.need == 9 and "much" in me.notice


def test_a_total_typed_before_do_it_anyway_is_used(gm):
    me = gm(tokens=[{**TOKENS[0], "conditions": ["stunned"]}, *TOKENS[1:]], turn={"round": 1, "active": 1})
    me.drag("Ash", "Guard 2")
    assert me.attack.roll_bar.roll_button.text().startswith("Do it anyway")
    me.type_total(16)
    assert me.session.history.present.resolved.asked[0][1] == 16


def test_opening_with_fog_off_keeps_the_curtain_until_the_gm_answers(gm):
    me = gm(tokens=TOKENS)
    stage = me.workspace.part(Stage)
    stage.open()
    assert stage.state == "curtain" and "whole map" in me.notice
    me.push("Only what their figures see")
    assert (stage.state, me.scene.knowledge.fog) == ("live", "sight")


def test_the_question_is_asked_once_for_a_map(gm):
    me = gm(tokens=TOKENS)
    stage = me.workspace.part(Stage)
    stage.open()
    me.push("Show them everything")
    stage.close()
    stage.open()
    assert stage.state == "live" and "whole map" not in me.notice


def test_the_gms_names_and_the_players_both_call_a_figure_and_a_number_is_no_coordinate(gm):
    cultists = [{"name": f"Cultist {n}", "hex": at} for n, at in ((12, [0, 3]), (1, [2, 2]), (3, [4, 0]))]
    me = gm(tokens=[TOKENS[0], *cultists])
    me.key("N")
    for typed, name in (
        ("Cultist 3", "Cultist 3"),
        ("cultist 1", "Cultist 1"),
        ("cult 1", "Cultist 1"),
        ("Cultist A", "Cultist 12"),
    ):
        call(me, typed)
        assert me.session.action.targets == (me.token(name).id,)
        me.key("Escape")


def test_a_call_with_nobody_selected_asks_who_acts(gm):
    me = gm(tokens=TOKENS, turn={"free": True})
    call(me, "ash")
    me.window.search.entry.insert("c6")
    me.key("Return")
    assert me.token("Ash").hex == (2, 5)


def test_the_tables_switches_are_found_as_commands(gm):
    me = gm(tokens=TOKENS)
    for sides in (("players",), ()):
        me.command("Players roll their own dice")
        assert me.scene.switches.own_dice == sides


def test_a_called_hex_only_places_before_the_fight(gm):
    me = gm(tokens=TOKENS)
    me.workspace.select([me.token("Ash").id])
    call(me, "c6")
    assert (me.token("Ash").hex, me.session.encounter.turn.round, len(me.session.encounter.log)) == ((2, 5), 0, 0)
