import json

import pytest

from tacmap.files.format.decode import decode
from tacmap.files.format.encode import encode
from tacmap.play.knowledge.audience import cast_of, is_seen
from tacmap.play.knowledge.fog import fog_of
from tacmap.play.knowledge.fog_edits import dab, painted, patch, room
from tacmap.play.run.log_lines import logged
from tacmap.play.run.session import Session
from tacmap.play.state.encounter import Turn
from tacmap.rules.api.action import Action
from tacmap.rules.engine.resolution import Resolution
from tacmap.schema import InputError, replace
from tacmap.text import t
from tests.playing import encounter_of, log_of, played

EDIT = t("test.edit", "Edit")
ASH = {"name": "Ash", "hex": [0, 0], "side": "players"}
GUARD = {"name": "Guard", "hex": [0, -9]}
ACROSS = [[-30, -3], [30, -3]]
PATCH = [[-9, -6], [9, -6], [9, -3], [-9, -3]]
ROOM = [[-3, -3], [3, -3], [3, 3], [-3, 3], [-3, -3]]


def scene_of(*cover, ash=(), **more):
    return encounter_of(**{"fog": "sight", "cover": cover, "tokens": [{**ASH, **dict(ash)}, GUARD], **more}).scene


@pytest.mark.parametrize(
    ("scene", "shows"),
    [
        (scene_of(), True),
        (scene_of({"line": ACROSS}), False),
        (scene_of({"line": ACROSS}, ash={"altitude": 5}), True),
        (scene_of({"line": ACROSS, "material": "low_brick_wall"}), True),
        (scene_of({"line": ACROSS, "material": "low_brick_wall"}, ash={"posture": "prone"}), False),
        (scene_of({"line": ACROSS, "material": "wooden_door"}), False),
        (scene_of({"line": ACROSS, "material": "wooden_door", "open": True}), True),
        (scene_of({"line": ACROSS, "material": "window"}), True),
        (scene_of({"line": ACROSS, "material": "window"}, ash={"posture": "prone"}), False),
        (scene_of({"line": ACROSS, "material": "glass"}), True),
        (scene_of({"polygon": PATCH, "material": "smoke"}), False),
        (scene_of({"polygon": PATCH, "material": "woods"}), True),
        (scene_of({"polygon": [[-9, -30], [9, -30], [9, 9], [-9, 9]], "material": "woods"}), False),
        (scene_of({"polygon": [[-9, -30], [9, -30], [9, 9], [-9, 9]], "material": "smoke"}), False),
        (scene_of(ground=[{"hex": [q, -4], "height": 3} for q in range(-3, 4)]), False),
        (scene_of({"line": ACROSS}, ground=[{"hex": [0, 0], "height": 5}]), True),
    ],
)
def test_ground_and_figures_are_seen_alike(scene, shows):
    assert is_seen(scene, scene.named("Guard")) == shows
    assert fog_of(scene).lit.holds([(0, -9)]).tolist() == [shows]


def test_a_wall_in_view_is_known_and_nothing_beyond_it():
    fog = fog_of(scene_of({"line": ROOM}))
    assert fog.knows([(0, -3), (3, 1), (0, -3.3), (3.3, 1)]).tolist() == [True, True, False, False]


def test_hidden_cover_casts_no_shadow():
    assert fog_of(scene_of({"line": ACROSS, "hidden": True})) == fog_of(scene_of())


def walk(session, to):
    session.declare(Action(1, "move", hexes=(to,)))
    assert session.scene.token(1).hex == to


@pytest.mark.parametrize("system", ["gurps", "fudge", "inquisitor"])
def test_what_was_glimpsed_on_the_way_is_remembered_until_undone(system):
    cover = [{"line": [[1, -40], [1, -2.3]]}, {"line": [[1, -1.7], [1, 40]]}]
    session = Session(encounter_of(system=system, fog="sight", cover=cover, tokens=[ASH]))
    before = fog_of(session.scene)
    walk(session, (0, -4))
    fog = fog_of(session.scene)
    assert [each.holds([(9, -2)])[0] for each in (before.known, fog.lit, fog.known)] == [False, False, True]
    session.undo()
    assert fog_of(session.scene) == before


def test_a_door_opened_and_shut_leaves_the_ground_known_but_not_its_figures():
    door = {"line": ACROSS, "material": "wooden_door"}
    session = Session(encounter_of(fog="sight", cover=[door], tokens=[ASH, GUARD]))
    for opened in (True, False):
        session.commit(EDIT, session.scene.with_cover(replace(session.scene.cover[0], open=opened)))
    assert fog_of(session.scene).knows([(0, -9)]).all()
    assert not is_seen(session.scene, session.scene.named("Guard"))


def test_drawing_a_wall_explores_nothing():
    session = Session(encounter_of(fog="sight", tokens=[ASH]))
    session.commit(EDIT, session.scene.with_map(cover=scene_of({"line": ACROSS}).cover))
    assert not fog_of(session.scene).knows([(0, -9)]).any()


def test_explored_ground_does_not_uncover_figures_when_fog_goes_to_hand():
    scene = painted(scene_of({"line": ACROSS}), patch([(-5, -12), (5, -12), (0, 0)]), True).with_knowledge(fog="manual")
    assert not is_seen(scene, scene.named("Guard"))
    scene = painted(scene, dab(scene, (0, -8), 2), True)
    assert is_seen(scene, scene.named("Guard"))


def test_the_brush_stops_at_walls_and_a_click_fills_a_room():
    inner = [[0, 0], [2, 0], [2, 2], [0, 2], [0, 0]]
    scene = scene_of({"line": ROOM}, {"line": inner})
    assert dab(scene, (-1, -2), 3).holds([(-1, -2.9), (-1, -3.4)]).tolist() == [True, False]
    assert room(scene, (-2, -2)).holds([(2.6, 2.6), (1, 1), (3.4, 0)]).tolist() == [True, False, False]
    with pytest.raises(InputError):
        room(scene, (9, 9))
    with pytest.raises(InputError):
        patch([(0, 0), (5000, 0), (0, 5000)])


def test_fog_survives_saving_and_damage_is_named():
    steps = [{"actor": "Ash", "action": "move", "to": [0, 1]}]
    encounter, _ = played(fog="sight", cover=[{"line": ROOM}], tokens=[ASH, {**GUARD, "hex": [1, 0]}], steps=steps)
    encounter = replace(encounter, scene=encounter.scene.with_knowledge(revealed=patch(PATCH)))
    saved = json.loads(json.dumps(encode(encounter)))
    assert encounter.scene.knowledge.explored and encounter.scene.knowledge.met
    assert decode(saved, None, {})[0] == encounter
    for bits in ("?", "é", "AAAA"):
        with pytest.raises(InputError, match="explored"):
            decode({**saved, "explored": [{"at": [0, 0], "bits": bits}]}, None, {})


def test_letters_go_by_meeting_and_then_stay():
    guards = [{"name": f"Guard {n}", "hex": [n, -5], "hidden": n != 3} for n in (1, 2, 3)]
    encounter, _ = played(tokens=[ASH, *guards], steps=[{"actor": "Guard 3", "action": "pass"}])
    assert "Guard A" in log_of(encounter, public=True)
    scene = encounter.scene.with_token(replace(encounter.scene.named("Guard 1"), hidden=False))
    names = {scene.token(token_id).name: known.name for token_id, known in cast_of(scene).items()}
    assert names == {"Ash": "Ash", "Guard 1": "Guard B", "Guard 3": "Guard A"}


def test_a_figure_is_seen_to_drop_out_of_sight_and_no_more():
    scene = scene_of({"line": [[-30, -8.4], [30, -8.4]], "material": "low_brick_wall"})
    resolution, guard = Resolution(scene, {}, lambda _: None), scene.named("Guard")
    resolution.log_public(t("test.shot", "{who} is shot at.", who=guard.ref))
    resolution.put(replace(guard, posture="prone"))
    resolution.log_public(t("test.falls", "{who} falls.", who=guard.ref))
    resolution.log_public(t("test.bleeds", "{who} bleeds.", who=guard.ref))
    assert [line.public is not None for line in logged(resolution, Turn())] == [True, True, False]
