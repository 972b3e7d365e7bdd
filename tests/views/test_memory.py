"""Out of the players' sight, the map stays as they last saw it."""

import re
from random import Random

import pytest
import shapely

from tacmap.files.format.encode import encode
from tacmap.files.importers.arrivals import arrive
from tacmap.files.importers.imported import Imported
from tacmap.geometry.hexes import Grid, disc
from tacmap.play.knowledge.fog_edits import covered_again, painted, patch
from tacmap.play.knowledge.public_shapes import shapes_for_players
from tacmap.play.run.perform import END_TURN
from tacmap.play.run.session import Session
from tacmap.play.run.witnesses import Witnesses
from tacmap.play.setup.deploying import facing_their_enemies
from tacmap.play.setup.editing import with_system
from tacmap.play.setup.scaling import Stretch, rescaled
from tacmap.play.state.encounter import Turn
from tacmap.rules.api.action import Action
from tacmap.rules.api.shapes import Marker
from tacmap.rules.common.weapon_lists import generic_weapons
from tacmap.rules.gurps.model.effects import Grenade
from tacmap.rules.gurps.model.melee_modes import KICK
from tacmap.scene import Cover, Knowledge
from tacmap.scene.edits import add_cover, moved, remove_cover
from tacmap.scene.levels import add_hole, add_stairs, edit_level, remove_level, remove_stairs
from tacmap.scene.textures import Patch
from tacmap.schema import InputError, replace
from tacmap.text import render, verbatim
from tacmap.views.believed import believed_map
from tacmap.views.players import player_frame, watched_frame
from tests.playing import encounter_of

SCREEN = {"name": "Screen", "line": ((-12, -3), (12, -3)), "to_ceiling": True}
ALL = patch([(-40, -40), (40, -40), (40, 40), (-40, 40)])
BEHIND = (0, -5)
"""A hex on the far side of the screen."""
LOFT = {"name": "Loft", "height": 4, "floor": [[[-8, -14], [8, -14], [8, -7], [-8, -7]]]}


def box(x, y, side=1):
    return (x, y), (x + side, y), (x + side, y + side), (x, y + side)


def crate(x, y, **more):
    return {"polygon": box(x, y), "material": "crate", **more}


class Table:
    """Ash stands south of a screen, and the players have explored both sides of it."""

    def __init__(self, *cover, **more):
        ash = {"name": "Ash", "side": "players"}
        encounter = encounter_of(**{"fog": "sight", "cover": [SCREEN, *cover], "tokens": [ash], **more})
        scene = encounter.scene
        for level in scene.map.level_names:
            scene = painted(scene, ALL, True, level)
        self.session = Session(replace(encounter, scene=scene, turn=Turn(round=1, active=1)), Random(1))

    @property
    def scene(self):
        return self.session.scene

    @property
    def frame(self):
        return player_frame(self.session.encounter)

    @property
    def true_frame(self):
        return player_frame(replace(self.session.encounter, scene=self.scene.with_knowledge(**Knowledge().memory)))

    def shown(self, material="crate"):
        return [each.points for each in self.frame.map.backdrop.cover if each.material == material]

    def edit(self, scene):
        self.session.commit(verbatim("Edit"), scene)

    def add(self, *pieces):
        self.edit(add_cover(self.scene, [Cover(**each) for each in pieces]))

    def change(self, cover_id, **fields):
        self.edit(self.scene.with_cover(replace(self.scene.find_cover(cover_id), **fields)))

    def shape(self, at, height):
        self.edit(self.scene.with_map(ground=self.scene.ground.changed({at: height})))

    def paint(self, patch):
        dressing = self.scene.map.dressing
        self.edit(self.scene.with_map(dressing=replace(dressing, patches=(*dressing.patches, patch))))

    def go(self, at, **fields):
        self.edit(self.scene.with_token(replace(self.scene.tokens[0], hex=at, **fields)))


def random_piece(random):
    x, y = round(random.uniform(-7, 5), 2), round(random.uniform(-14, -7), 2)
    material = random.choice(("wall", "sandbags", "wooden_door", "window", "crate", "smoke", "wall"))
    if material in ("crate", "smoke"):
        return {"polygon": box(x, y, random.choice((1, 2))), "material": material}
    line = (x, y), (x + random.uniform(1, 4), y + random.uniform(-1, 1))
    return {"line": line, "material": material, "secret": random.random() < 0.15, "hidden": random.random() < 0.15}


def edit_behind_the_screen(table, random):
    scene, piece = table.scene, random.choice(table.scene.cover[1:])
    match random.randrange(10):
        case 0 | 1:
            table.add(random_piece(random))
        case 2:
            table.edit(remove_cover(scene, {piece.id}))
        case 3:
            table.edit(scene.with_cover(moved(piece, (random.uniform(-1, 1), -0.5))))
        case 4 | 5:
            flag = random.choice(("hidden", "secret", "destroyed", "open", "locked"))
            table.change(piece.id, **{flag: not getattr(piece, flag)})
        case 6:
            table.change(piece.id, height=random.choice((1, 2)), pane=random.choice(("open", "shut", "broken")))
        case 7:
            hexes = disc((random.randrange(-4, 4), -10), random.randrange(3))
            table.edit(scene.with_map(ground=scene.ground.changed(dict.fromkeys(hexes, random.choice((0, 0.5, -0.5))))))
        case 8:
            table.session.undo()
        case 9:
            table.paint(Patch("water", (piece.points[0],), 1.5))


@pytest.mark.parametrize("seed", range(6))
def test_no_edit_out_of_sight_shows_until_they_have_seen_it(seed):
    random = Random(seed)
    table = Table(*(random_piece(random) for _ in range(12)), ground=[{"hex": [0, -10], "height": 0.5}])
    first = table.frame
    for _ in range(40):
        edit_behind_the_screen(table, random)
        assert table.frame == first
        assert table.frame.map.backdrop.cover is first.map.backdrop.cover
        assert table.frame.map.backdrop.ground is first.map.backdrop.ground
    assert table.true_frame != first
    assert player_frame(encounter_of(**encode(table.session.encounter))) == first
    for q in range(-12, 13, 3):
        for r in range(-22, -2, 3):
            table.go((q, r), altitude=4)
    assert table.frame == table.true_frame


@pytest.mark.parametrize("seed", range(3))
def test_uncovering_all_leaves_nothing_to_remember(seed):
    random = Random(seed)
    table = Table(*(random_piece(random) for _ in range(12)))
    for _ in range(30):
        edit_behind_the_screen(table, random)
    assert table.scene.knowledge.is_out_of_date
    table.edit(painted(table.scene, ALL, True))
    assert not table.scene.knowledge.is_out_of_date


def test_an_edit_in_view_or_on_unexplored_ground_is_not_remembered():
    table = Table()
    table.add(crate(2, 2), crate(2, -60))
    table.shape((-3, 4), -3)
    assert table.shown() == [box(2, 2)]
    assert table.frame.map.backdrop.ground.at((-3, 4)) == -3
    assert not table.scene.knowledge.is_out_of_date


def test_a_piece_moved_into_view_is_still_remembered_where_it_was():
    table = Table(crate(0, -8))
    table.change(2, polygon=box(2, 2))
    assert sorted(table.shown()) == [box(0, -8), box(2, 2)]
    table.go(BEHIND)
    assert table.shown() == [box(2, 2)]


def test_a_piece_moved_out_of_view_is_gone():
    table = Table(crate(2, 2))
    table.change(2, polygon=box(0, -8))
    assert table.shown() == []
    table.go(BEHIND)
    assert table.shown() == [box(0, -8)]


def test_a_crate_against_the_far_side_of_a_wall_is_not_seen_through_it():
    table = Table(crate(-3, -4.02))
    table.add(crate(1, -4.02))
    table.edit(remove_cover(table.scene, {2}))
    assert table.shown() == [box(-3, -4.02)]


@pytest.mark.parametrize("side", [1.5, 3, 30])
def test_smoke_laid_round_their_figure_is_seen_from_within(side):
    table = Table()
    table.add({"polygon": box(-side / 2, -side / 2, side), "material": "smoke"})
    assert table.shown("smoke") == [box(-side / 2, -side / 2, side)]


def length_shown(table, material):
    return shapely.MultiLineString(table.shown(material)).length


def test_a_long_wall_is_seen_to_come_and_go_only_where_it_is_in_view():
    table = Table()
    table.add({"line": ((5, 5), (5, -15)), "material": "sandbags"})
    assert length_shown(table, "sandbags") == pytest.approx(8, abs=0.4)
    table.go(BEHIND)
    assert table.shown("sandbags") == [((5, 5), (5, -15))]
    table.edit(remove_cover(table.scene, {2}))
    assert length_shown(table, "sandbags") == pytest.approx(8, abs=0.4)
    table.go((0, 0))
    assert not table.scene.knowledge.is_out_of_date


def test_moving_the_far_end_of_a_wall_in_view_shows_nothing():
    table = Table({"line": ((5, 5), (5, -8), (0, -8)), "material": "sandbags"})
    first = table.frame
    table.change(2, line=((5, 5), (5, -8), (0, -12)))
    assert table.frame == first


def test_a_new_building_hides_its_own_inside():
    table = Table()
    table.add({"line": (*box(-3, 4, 6), (-3, 4)), "material": "high_brick_wall"}, crate(0, 7))
    assert length_shown(table, "high_brick_wall") == pytest.approx(6, abs=1)
    assert table.shown() == []


def test_a_remembered_secret_door_is_still_a_wall():
    door = {"line": ((0, -8), (1, -8)), "material": "wooden_door", "secret": True}
    table = Table({"line": ((-5, -8), (5, -8))}, door, crate(3, -6, hidden=True))
    first = table.frame
    table.edit(remove_cover(table.scene, {2, 3, 4}))
    assert table.frame == first
    assert {each.material for each in first.map.backdrop.cover} == {"wall"}


def test_a_door_that_is_wrecked_and_mended_unseen_stays_open():
    table = Table({"line": ((0, -8), (1, -8)), "material": "wooden_door", "open": True})
    for at, destroyed in (((1, 0), True), ((0, 0), False)):
        table.change(2, destroyed=destroyed)
        table.go(at)
        assert [(each.open, each.destroyed) for each in table.frame.map.backdrop.cover if each.door] == [(True, False)]


def test_their_reach_does_not_go_round_a_wall_that_they_have_not_seen():
    table = Table()
    table.change(1, line=((-1.5, -1.2), (1.5, -1.2)))
    first = table.frame
    table.add({"line": ((-1, -2.4), (1, -2.4))})
    assert table.frame.reach == first.reach != table.true_frame.reach


@pytest.mark.parametrize("set_up", [False, True])
def test_a_door_that_an_unseen_foe_smashes_stays_as_it_was(set_up):
    door = {"line": ((-1, -8.5), (1, -8.5)), "material": "wooden_door", "hp": 1, "protection": 0, "locked": True}
    tokens = [{"name": "Ash", "side": "players"}, {"name": "Ogre", "hex": [0, -9], "sheet": {"st": 40, "dx": 18}}]
    table = Table(door, tokens=tokens)
    first, table.session.witnesses = table.frame.map.backdrop, Witnesses(explore=not set_up)
    table.session.declare(Action(2, "smash", cover=2, weapon=KICK, force=True))
    table.session.roll(everything=True)
    assert table.scene.cover[1].destroyed
    assert table.frame.map.backdrop == first


def test_what_they_pass_on_a_move_is_seen():
    table = Table(crate(-1, -9))
    table.change(1, line=((-12, -3), (1, -3)))
    table.edit(add_cover(table.scene, [Cover(line=((3, -3), (12, -3)))]))
    table.go((-3, 1))
    table.edit(remove_cover(table.scene, {2}))
    assert table.shown()
    table.session.declare(Action(1, "move", hexes=((9, -5),), force=True))
    table.session.roll(everything=True)
    assert table.scene.tokens[0].hex == (9, -5)
    assert not table.shown()


def test_in_set_up_they_take_nothing_in():
    table = Table(crate(0, -8))
    table.session.witnesses = Witnesses(explore=False)
    table.edit(remove_cover(table.scene, {2}))
    table.add(crate(2, 2))
    table.go(BEHIND)
    assert table.shown() == []
    table.go((0, 0))
    assert sorted(table.shown()) == [box(0, -8), box(2, 2)]


def test_an_edit_from_another_scene_is_kept_from_them():
    table = Table(crate(0, -8))
    campaign = table.session.campaign.added("Elsewhere")
    table.session.commit_scenes(verbatim("Leave"), campaign._replace(shown_id=campaign.scenes[-1].id))
    table.edit(remove_cover(table.scene, {2}))
    table.go(BEHIND)
    table.go((0, 0))
    assert table.shown() == [box(0, -8)]


def changed_table():
    table = Table(crate(0, -8, protection=7))
    table.change(2, polygon=box(4, -8))
    table.shape((-4, -5), 1)
    return table


def test_the_fog_tool_shows_a_correction_or_forgets():
    table = changed_table()
    table.edit(painted(table.scene, patch(box(3, -9, 3)), True))
    assert sorted(table.shown()) == [box(0, -8), box(4, -8)]
    table.edit(painted(table.scene, patch(box(-9, -12, 11)), False))
    assert not table.scene.knowledge.is_out_of_date
    assert not covered_again(changed_table().scene).knowledge.is_out_of_date


@pytest.mark.parametrize(
    ("mode", "watching", "remembers"), [("manual", True, True), ("off", False, True), ("off", True, False)]
)
def test_another_fog_keeps_their_memory_unless_it_shows_them_the_place(mode, watching, remembers):
    table = changed_table()
    table.session.witnesses = Witnesses(watching=watching)
    table.edit(table.scene.with_knowledge(fog=mode))
    assert believed_map(table.scene) is table.scene.map
    table.change(2, polygon=box(6, -8))
    table.edit(table.scene.with_knowledge(fog="sight"))
    assert table.shown() == [box(0 if remembers else 6, -8)]


def test_rescaling_and_turning_the_grid_carry_their_memory_along():
    table = changed_table()
    table.edit(rescaled(table.scene, Stretch(2, 2)))
    assert table.shown() == [box(0, -16, 2)]
    table.edit(rescaled(table.scene, Stretch(), Grid(pointy=True)))
    assert table.shown() == [box(0, -16, 2)]
    assert table.scene.ground
    assert not table.frame.map.backdrop.ground


def test_a_new_map_leaves_nothing_to_remember():
    table = changed_table()
    table.edit(arrive(table.scene, [Imported(is_map=True, to_scale=True, cover=(Cover(**SCREEN),))], None).scene)
    assert not table.scene.knowledge.is_out_of_date


def test_another_rule_system_keeps_their_memory():
    table = changed_table()
    table.edit(with_system(table.session.encounter, "fudge"))
    [remembered] = believed_map(table.scene).cover[1:]
    assert (remembered.polygon, remembered.protection) == (box(0, -8), None)


def test_stairs_holes_and_cover_upstairs_are_remembered_under_any_name():
    table = Table(crate(5, -12, level="Loft"), levels=[LOFT], stairs=[{"hex": [-4, -8], "to": "Loft"}])
    first, frame = table.scene.map, table.frame
    table.edit(remove_stairs(table.scene, (-4, -8)))
    table.edit(add_hole(add_stairs(table.scene, (0, -10)), "Loft", box(3, -10)))
    table.edit(remove_cover(table.scene, {2}))
    assert (believed_map(table.scene), table.frame) == (first, frame)
    table.edit(edit_level(table.scene, "Loft", name="Attic"))
    saved = encounter_of(**encode(table.session.encounter)).scene
    assert believed_map(saved) == edit_level(replace(saved, map=first), "Loft", name="Attic").map
    assert not remove_level(saved, "Attic").knowledge.changed_stairs
    table.edit(remove_level(table.scene, "Attic"))
    assert not table.scene.knowledge.is_out_of_date
    table.session.undo()
    table.go((-2, -9), level="Attic")
    assert not table.scene.knowledge.is_out_of_date


@pytest.mark.parametrize(
    ("memory", "complaint"),
    [
        ({"former_cover": [{"id": 1}, {"id": 1}]}, "same id"),
        ({"former_cover": [{"id": 1, "parts": [{"line": [[0, 0]]}]}]}, "two different points"),
        ({"former_cover": [{"id": 1, "parts": [crate(0, 0, level="Loft")]}]}, "Loft"),
        ({"former_ground": [{"hex": [0, 0], "height": 1e9}]}, "height"),
        ({"changed_stairs": [{"hex": [0, 0], "to": "Loft"}]}, "Loft"),
        ({"changed_holes": [{"level": "Loft", "outline": box(0, 0)}]}, "Loft"),
        ({"changed_holes": [{"level": "ground", "outline": []}]}, "three different points"),
    ],
)
def test_a_memory_that_could_not_be_is_refused(memory, complaint):
    with pytest.raises(InputError, match=complaint):
        encounter_of(**memory)


def test_a_texture_shows_once_more_than_its_edge_is_in_view_whatever_becomes_of_the_map():
    table = Table(levels=[LOFT])
    beyond, before_them = Patch("water", ((-4, -3), (4, -3), (4, -6), (-4, -6))), Patch("road", ((0, 2), (3, 2)), 1)
    for each in (beyond, before_them, Patch("boards", ((0, -9),), 2, "Loft")):
        table.paint(each)
    table.edit(edit_level(table.scene, "Loft", name="Attic"))
    assert table.frame.map.backdrop.dressing.patches == (before_them,)
    assert encounter_of(**encode(table.session.encounter)).scene.knowledge == table.scene.knowledge
    larger = rescaled(table.scene, Stretch(2, 2))
    assert [each.texture for each in believed_map(larger).dressing.patches] == ["road"]
    table.edit(remove_level(table.scene, "Attic"))
    table.go(BEHIND)
    assert table.frame.map.backdrop.dressing.patches == (beyond, before_them)


def attack_the_ground(system, weapon, at, foe=(8, -12)):
    """Returns the players' frames after a foe behind the screen attacks a hex, and after each of the next turns."""
    table = Table(
        system=system, tokens=[{"name": "Ash", "side": "players", "hex": [0, 14]}, {"name": "Bo", "hex": foe}]
    )
    session, scene = table.session, table.scene
    wielded = next(each for each in generic_weapons(system) if each.name == weapon)
    actor = scene.token(2)
    table.edit(scene.with_token(actor.with_sheet(system, session.system.sheet_type(weapons=(wielded,)))))
    attack = Action(actor.id, "shoot", hexes=(at,), turn_to_face=True)
    for action in (replace(attack, force=True), *[Action(0, END_TURN)] * 8):
        session.declare(action)
        session.roll(everything=True)
        yield watched_frame(session.encounter, session.history)
    assert any(each.resolved and each.resolved.shapes for each in session.history.moments)


@pytest.mark.parametrize(
    ("system", "weapon"),
    [
        ("gurps", "Concussion grenade"),
        ("gurps", "Smoke grenade"),
        ("gurps", "Assault rifle"),
        ("fudge", "Assault rifle"),
        ("inquisitor", "Anti-armour grenade"),
    ],
)
def test_what_an_unseen_foe_does_to_remembered_ground_is_neither_drawn_nor_told(system, weapon):
    for frame in attack_the_ground(system, weapon, (2, -6)):
        assert [each for each in frame.map.shapes if each.tone != "info"] == []
        assert not re.search("attacks|lands|goes off|Smoke", " ".join(render(line.text) for line in frame.log))


def test_a_foes_smoke_grenade_that_they_see_go_off_is_drawn_and_told_though_it_hides_its_own_place():
    frames = [*attack_the_ground("gurps", "Smoke grenade", (20, -4), foe=(24, -20))]
    assert any(getattr(each, "burst", False) for frame in frames for each in frame.map.shapes)
    assert "A grenade goes off. Smoke fills the area." in " ".join(render(line.text) for line in frames[-1].log)


@pytest.mark.parametrize(("at", "turns"), [((0, -8), False), ((8, 0), True)])
def test_their_figure_turns_to_a_foe_only_if_they_can_see_it(at, turns):
    scene = Table(tokens=[{"name": "Ash", "side": "players", "facing": 4}, {"name": "Bo", "hex": at}]).scene
    assert (facing_their_enemies(scene, {1}).tokens[0].facing != 4) == turns


def test_their_own_grenade_shows_on_remembered_ground_and_a_foes_shot_shows_in_view():
    table = Table(tokens=[{"name": "Ash", "side": "players"}, {"name": "Bo", "hex": [0, -20]}])
    grenade = next(each for each in generic_weapons("gurps") if each.name == "Concussion grenade")
    for owner, at, shown in ((1, (0, -15), True), (2, (0, -15), False), (2, (0, 9), True)):
        scene = replace(table.scene, effects=(Grenade(owner, grenade, 2, at),))
        shapes = player_frame(replace(table.session.encounter, scene=scene)).map.shapes
        assert any(getattr(each, "icon", "") == "fuse" for each in shapes) == shown


def test_the_mark_of_an_outcome_does_not_stay_where_its_figure_was():
    scene = Table().scene
    mark = Marker((0.0, 0.0), "hit", public=True, betrays=(1,))
    assert shapes_for_players([mark], scene)
    assert not shapes_for_players([mark], scene.with_token(replace(scene.tokens[0], hex=(1, 0))))


@pytest.mark.parametrize(("at", "shown"), [((0, -4), False), ((20, -4), True)])
def test_a_foes_suppression_zone_shows_only_if_its_middle_is_in_view(at, shown):
    table = Table(tokens=[{"name": "Ash", "side": "players", "hex": [0, 14]}, {"name": "Bo", "hex": [8, -18]}])
    session, rifle = table.session, next(each for each in generic_weapons("gurps") if each.name == "Assault rifle")
    table.edit(
        table.scene.with_token(table.scene.token(2).with_sheet("gurps", session.system.sheet_type(weapons=(rifle,))))
    )
    session.declare(Action(2, "suppress", hexes=(at,), turn_to_face=True, force=True))
    session.roll(everything=True)
    assert table.scene.effects
    assert any(each.tone == "danger" for each in table.frame.map.shapes) == shown
