"""Steps that are kept across a change of terrain are what working them out afresh gives."""

import pytest

from tacmap.geometry import paths
from tacmap.geometry.regions import RegionCache
from tacmap.geometry.terrain import Terrain
from tests.geometry.test_changes import edits


@pytest.mark.parametrize("seed", [1, 2])
def test_the_cost_of_every_hex_follows_random_edits(seed, monkeypatch):
    for scene in edits(seed, 8):
        terrain, start = scene.terrain, scene.tokens[0].position
        kept = paths.reachable(terrain, start, 35)
        afresh = Terrain(terrain.grid, terrain.ground, terrain.obstacles, [*terrain.floors.values()], terrain.stairs)
        with monkeypatch.context() as patch:
            patch.setattr(paths, "_BLOCKS", RegionCache(1))
            assert len(kept) > 1000
            assert kept == paths.reachable(afresh, start, 35)
