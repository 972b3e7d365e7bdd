"""Six rounds with sixteen figures, through the window."""

from tacmap.geometry.hexes import distance, neighbour
from tacmap.rules.common.weapon_lists import generic_weapons
from tacmap.schema import to_json
from tests.ui.driver import SHIFT

ARMS = (
    "Pistol, 9mm",
    "Submachine gun",
    "Pump shotgun",
    "Revolver, .38",
    "Carbine",
    "Longbow",
    "Musket",
    "Impact grenade",
)


def squad(side, row, facing):
    weapons = {weapon.name: to_json(weapon) for weapon in generic_weapons("gurps")}
    return [
        {
            "name": f"{side.title()} {n + 1}",
            "side": side,
            "facing": facing,
            "hex": [2 * n - 8, row - n],
            "sheet": {"hp": 24, "ht": 12, "dr": 4, "speed": 5 + n / 4, "weapons": [weapons[name]]},
        }
        for n, name in enumerate(ARMS)
    ]


def take_turn(me):
    """Shoots the nearest enemy if the rules allow it, and otherwise readies or steps."""
    actor, system = me.workspace.token, me.session.system
    enemies = [each for each in me.scene.tokens if each.opposes(actor) and not system.status(me.scene, each).out]
    if enemies:
        me.drag(actor.name, min(enemies, key=lambda each: distance(each.hex, actor.hex)).name)
    shoots = bool(me.session.plan and not me.session.plan.refusals)
    if not shoots:
        me.key("Esc")
        me.click(actor.name)
        me.key("R")
        if not system.status(me.scene, me.token(actor.name)).doing:
            me.drag(actor.name, neighbour(actor.hex, actor.facing), keys=SHIFT)
    if me.session.plan:
        me.key("Esc" if me.session.plan.refusals else "Return")
    assert me.session.action is None
    me.key("N")
    return shoots


def play_until(me, round_number):
    shots = 0
    while me.session.encounter.turn.round < round_number:
        shots += take_turn(me)
    return shots


def test_a_six_round_fight_of_sixteen_figures_with_a_save_in_the_middle(gm, tmp_path):
    walls = [{"line": [[-8, y], [-1, y]], "material": "sandbags"} for y in (2.5, -8.5)]
    first = gm(tokens=[*squad("players", 7, 0), *squad("foes", -5, 3)], cover=walls)
    first.key("N")
    shots = play_until(first, 4)
    first.window.document.saver.start(tmp_path / "fight.tacmap")
    halfway = first.session.encounter
    first.window.hide()

    second = gm()
    second.drop(tmp_path / "fight.tacmap")
    second.qtbot.waitUntil(lambda: bool(second.scene.tokens))
    assert second.session.encounter == halfway
    shots += play_until(second, 7)

    assert shots > 40
    assert all(f"Round {n}" in second.log for n in range(1, 8))
    assert sum(second.report(token.name)["hp"] < 24 for token in second.scene.tokens) > 4
    second.session.go_to(0)
    assert second.session.encounter == halfway
