import pytest

from tacmap.rules.api.registry import SYSTEMS
from tacmap.rules.api.shapes import Line, Marker
from tacmap.rules.common.weapon_lists import generic_weapons
from tacmap.schema import to_json
from tacmap.text import render
from tacmap.views.players import known_extent, player_frame
from tests.playing import encounter_of, log_of, played

ASH = {"name": "Ash", "hex": [0, 0], "side": "players"}
ROOM = {"line": [[-5, -5], [5, -5], [5, 5], [-5, 5], [-5, -5]]}


def frame_of(**document):
    return player_frame(encounter_of(**{"tokens": [ASH], **document}))


@pytest.mark.parametrize("fog", ["off", "sight"])
@pytest.mark.parametrize("make", [{"material": "high_brick_wall"}, {"material": "low_brick_wall", "height": 1.2}])
@pytest.mark.parametrize("gap", [0, 0.1, None])
def test_a_shut_secret_door_is_the_wall_round_it(fog, make, gap):
    door = {"line": [[1, -3], [2, -3]], "material": "wooden_door", "secret": True, "name": "Way out"}
    whole = [[[-6, -3], [6, -3]]]
    pieces = whole if gap is None else [[[-6, -3], [1 - gap, -3]], [[6, -3], [2 + gap, -3]]]
    with_door = frame_of(fog=fog, cover=[door, *({"line": each, **make} for each in pieces)])
    plain = frame_of(fog=fog, cover=[{"line": whole[0], **make}])
    assert with_door.map == plain.map
    assert with_door.fog == plain.fog


def test_an_open_secret_door_is_a_door():
    [door] = frame_of(cover=[{"line": [[1, -3], [2, -3]], "secret": True, "open": True}]).map.backdrop.cover
    assert door.door and door.open and not door.hidden


def test_what_the_fog_hides_is_not_in_the_frame():
    beyond = [
        {"line": [[5, 0], [40, 0]]},
        {"polygon": [[7, 1], [9, 1], [9, 3]], "material": "crate"},
        {"polygon": [[20, 20], [40, 20], [40, 40]], "material": "woods"},
    ]
    full = frame_of(fog="sight", cover=[ROOM, *beyond], ground=[{"hex": [30, 0], "height": 4}])
    assert full == frame_of(fog="sight", cover=[ROOM])
    assert max(known_extent(full)) <= 8


def test_only_the_known_part_of_a_long_wall_or_a_large_patch_is_in_the_frame():
    brush = {"polygon": [[-50, -50], [50, -50], [50, 50], [-50, 50]], "material": "brush"}
    cover = frame_of(fog="sight", cover=[ROOM, brush, {"line": [[2, 2], [60, 2]], "height": 1}]).map.backdrop.cover
    assert len(cover) == 3
    assert max(abs(each) for piece in cover for point in piece.points for each in point) < 6


def test_a_foe_shows_an_alias_and_health_in_words():
    frame = frame_of(tokens=[ASH, {"name": "Traitor", "alias": "Stranger", "hex": [0, -3], "sheet": {"hp": 17}}])
    [foe] = (token for token in frame.map.tokens if token.side == "foes")
    assert (foe.name, foe.health) == ("Stranger", None)
    assert not any(letter.isdigit() for letter in render(frame.order[1].health))
    assert "Traitor" not in repr(frame)


def after(system, action, at):
    sheet = {"weapons": [to_json(generic_weapons(system)[0])]}
    sniper = {"name": "Sniper", "hex": at, "facing": 3, "hidden": True, "sheet": sheet}
    steps = [{"actor": "Sniper", "action": action, "target": "Ash"}]
    encounter, [outcome] = played(system=system, tokens=[ASH, sniper], steps=steps)
    assert not outcome.refusal
    return player_frame(encounter, outcome.resolution.shapes)


@pytest.mark.parametrize("system", SYSTEMS)
def test_hidden_fire_shows_where_it_lands_and_not_where_it_came_from(system):
    frame = after(system, "shoot", [0, -6])
    assert render(frame.log[0].text) == "Someone attacks Ash."
    assert {shape.at for shape in frame.map.shapes if isinstance(shape, Marker)} == {(0, 0)}
    assert not any(isinstance(shape, Line) for shape in frame.map.shapes)
    assert "Sniper" not in repr(frame)


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_hidden_figure_aims_unnoticed(system):
    frame = after(system, "aim", [0, -6])
    assert not frame.log and not frame.map.shapes


@pytest.mark.parametrize("gap", [0, 0.1, 0.2])
@pytest.mark.parametrize("side", [1, 9])
def test_what_stands_against_the_far_side_of_a_wall_does_not_show_through_it(gap, side):
    near, far = 5 + gap, 5 + gap + side
    crate = {"polygon": [[near, -2], [far, -2], [far, side - 2], [near, side - 2]], "material": "crate"}
    wall = {"line": [[5, -40], [5, 40]]}
    assert frame_of(fog="sight", cover=[wall, crate]) == frame_of(fog="sight", cover=[wall])


@pytest.mark.parametrize(
    "piece",
    [
        {"polygon": [[4, 0], [5, 0], [5, 1], [4, 1]], "material": "crate"},
        {"polygon": ROOM["line"][:4], "material": "rubble"},
        {"line": [[5, -1], [5, 1]], "material": "sandbags"},
    ],
)
def test_what_stands_against_the_near_side_shows(piece):
    shown = frame_of(fog="sight", cover=[ROOM, piece]).map.backdrop.cover
    assert piece["material"] in {each.material for each in shown}


def test_the_gms_name_for_a_piece_of_cover_stays_private():
    door = {"line": [[-1, -2], [1, -2]], "material": "wooden_door", "name": "To the vault", "hp": 1}
    sheet = {"weapons": [{"name": "Cannon", "skill": 15, "damage": "9d pi", "range": "100/1000"}]}
    step = {"actor": "Ash", "action": "shoot", "target": "To the vault", "answers": {"attack": 9}}
    encounter, _ = played(cover=[door], tokens=[{**ASH, "sheet": sheet}], steps=[step])
    assert "To the vault is destroyed" in log_of(encounter)
    assert "Wooden door is destroyed" in log_of(encounter, public=True)
    assert "vault" not in log_of(encounter, public=True)
