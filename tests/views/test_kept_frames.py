"""The parts of a frame that are mended as play goes on must come out as if they had been made anew."""

from random import Random

import numpy as np
import pytest

from tacmap.geometry.beams import disc_of_cells, patches_of, seen_of
from tacmap.geometry.hexes import neighbour
from tacmap.geometry.mask import Mask
from tacmap.play.knowledge.fog import exploring, fog_of
from tacmap.play.state.encounter import Encounter
from tacmap.rules.common.lighting import sources_in
from tacmap.schema import replace
from tacmap.views import gm, known_cover, known_map, light, players
from tacmap.views.cover_boxes import CoverBoxes
from tacmap.views.frame import CoverView
from tacmap.views.known_ground import GroundCutter
from tests.benchmarks.scenes import night_scene
from tests.benchmarks.timing import forget


def edits(seed, rounds=1, pointy=False):
    """Yields a scene after each of every kind of edit, in a random order, and then goes back to some."""
    scene, random = night_scene(0.06, pointy=pointy), Random(seed)
    party = [each.id for each in scene.tokens if each.side == "players"]

    def step(scene):
        token = scene.token(random.choice(party))
        return scene.with_token(replace(token, hex=neighbour(token.hex, random.randrange(6), 3)))

    def swing(scene):
        door = random.choice([each for each in scene.cover if each.door])
        return scene.with_cover(replace(door, open=not door.open))

    def wreck(scene):
        return scene.with_cover(replace(random.choice(scene.cover), destroyed=True))

    def dab(scene):
        at = neighbour(scene.token(random.choice(party)).hex, random.randrange(6), 2)
        return scene.with_map(ground=scene.ground.changed({at: scene.ground.at(at) + 2}))

    def hide(scene):
        return scene.with_token(replace(random.choice(scene.tokens[4:]), hidden=True))

    yield from (played := [scene])
    for edit in random.sample([step, step, swing, wreck, dab, hide] * rounds, 6 * rounds):
        played.append(scene := exploring(scene, edit(scene)))
        yield scene
    yield from random.sample(played, 2 * (rounds - 1))


def frames_of(scene):
    return gm.gm_frame(scene, 1, (2,)), gm.gm_frame(scene, 1, level="first"), players.player_frame(Encounter(scene))


def test_kept_frames_equal_fresh_ones():
    scenes = list(edits(1))
    kept = [frames_of(scene) for scene in scenes]
    for scene, frames in zip(scenes, kept, strict=True):
        forget(gm, players, known_map, known_cover, light)
        known_cover._CUTTERS.clear()
        assert frames_of(scene) == frames


@pytest.mark.parametrize("pointy", [False, True])
def test_the_known_ground_is_each_hex_with_its_middle_or_a_corner_known(pointy):
    cutter, sizes = GroundCutter(), set()
    for scene in edits(2, rounds=3, pointy=pointy):
        grid, known = scene.grid, fog_of(scene).known
        seen = {at: yd for at, yd in scene.ground.items() if known.holds([grid.centre(at), *grid.corners(at)]).any()}
        assert dict(cutter.cut(grid, scene.ground, known).items()) == seen
        sizes.add(len(seen))
    assert len(sizes) > 4


@pytest.mark.parametrize("seed", range(3))
def test_kept_cover_is_cut_like_fresh_cover_as_pieces_come_go_and_swing(seed):
    random, kept, cover, sizes = Random(seed), known_cover.Cutter(), [], set()

    def piece():
        x, y, size = random.uniform(0, 40), random.uniform(0, 20), random.choice((1, 1, 3, 8))
        square = ((x, y), (x + size, y), (x + size, y + size), (x, y + size))
        closed = random.random() < 0.5
        return CoverView(square if closed else square[random.randrange(2) :][:2], closed, "wall", random.choice((1, 3)))

    known = Mask()
    for _ in range(120):
        place, edit = random.randrange(len(cover) + 1), random.randrange(6)
        if edit < 3:
            cover[place : place + edit] = [piece() for _ in range(random.choice((0, 1, 1, 5)))]
        elif edit == 3:
            cover[place : place + 1] = [replace(each, open=not each.open) for each in cover[place : place + 1]]
        else:
            disc = disc_of_cells(random.uniform(0, 40), random.uniform(0, 20), random.uniform(1, 8))
            known = known | disc if random.random() < 0.7 else known - disc
        if cover:
            shown = kept.cut(tuple(cover), known)
            assert shown == known_cover.Cutter().cut(tuple(cover), known)
            sizes.add(len(shown))
    assert len(sizes) > 10


def test_a_wall_drawn_beside_a_crate_hides_what_bled_through_until_it_is_taken_away():
    crate = CoverView(((0.1, 0), (1.1, 0), (1.1, 1), (0.1, 1)), True, "crate", 1)
    wall, far = (CoverView(((x, -2), (x, 3)), False, "wall", 3) for x in (0, 50))
    known, kept = Mask.of(np.ones((80, 42), dtype=bool), (-40, -40)), known_cover.Cutter()
    for cover, shows in (((crate, far), True), ((crate, wall, far), False), ((crate, far), True)):
        assert any(each.material == "crate" for each in kept.cut(cover, known)) == shows


def test_the_players_pools_are_each_lights_patch_cut_to_their_view():
    nights = set()
    for scene in edits(3, rounds=3):
        beams, lit = sorted(each.beam for each in sources_in(scene)), fog_of(scene).lit
        seen = zip(beams, (seen_of(each, lit) for each in patches_of(scene.terrain, beams, "ground")), strict=True)
        pools = light.players_night(scene).pools
        assert [(each.beam, each.cells) for each in pools] == [each for each in seen if each[1]]
        nights.add(pools)
    assert len(nights) > 4


def test_the_boxes_that_changed_are_those_of_the_pieces_that_came_or_went():
    random, boxes, cover = Random(1), CoverBoxes(lambda box: box), []
    for _ in range(300):
        old, cover = cover, cover.copy()
        for _ in range(random.choice((1, 2, 50))):
            place = random.randrange(len(cover) + 1)
            fresh = [tuple(random.random() for _ in range(4)) for _ in range(random.randrange(2))]
            cover[place : place + random.randrange(2)] = fresh
        cover = [each if random.random() < 0.98 else (*each,) for each in cover]
        edges, changed = boxes.follow(cover)
        assert [*map(tuple, edges.T.tolist())] == cover
        assert sorted(map(tuple, changed.tolist())) == sorted({*old} ^ {*cover})
