"""The heights of just those hexes of which the players have seen the middle or a corner."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tacmap.cache import by_identity
from tacmap.geometry.heights import Heights
from tacmap.geometry.hexes import CORNER_YD, Grid, Ints
from tacmap.geometry.mask import CELLS_A_YARD, CHUNK, ChunkIndex, Mask
from tacmap.play.knowledge.former_ground import hexes_glimpsed

_CHUNK_YD = CHUNK / CELLS_A_YARD
_MOST_MENDED_CHUNKS, _MOST_MENDED_HEXES = 200, 2000


class _Cut(NamedTuple):
    grid: Grid
    ground: Heights
    known: Mask
    shown: Heights


@lru_cache(maxsize=4)
def _round_a_chunk(grid: Grid) -> Ints:
    """Returns the steps from the hex in the middle of a chunk to each that may touch the chunk."""
    reach = _CHUNK_YD / 2 + 2 * CORNER_YD + 0.01
    return np.ascontiguousarray(grid.hexes_in_box(-reach, -reach, reach, reach).T)


def _in_doubt(last: _Cut, known: Mask, chunks: list[ChunkIndex]) -> Ints:
    """Returns the raised hexes that may have come into the known ground, or left it, with a change in some chunks."""
    were, are = last.known.chunks, known.chunks
    shrunk = np.array([at in were and were[at] & are.get(at, 0) != were[at] for at in chunks])
    middles = np.array(last.grid.hexes_at(*((np.array(chunks).T + 0.5) * _CHUNK_YD)))
    q, r = middles[:, :, None] + _round_a_chunk(last.grid)[:, None]
    raised = last.ground.at_each(q, r) != 0
    q, r, shrunk = q[raised], r[raised], shrunk.repeat(raised.sum(axis=1))
    doubtful = shrunk | (last.shown.at_each(q, r) == 0)
    return np.stack((q[doubtful], r[doubtful]), axis=1)


def _mended(last: _Cut, ground: Heights, known: Mask) -> Heights | None:
    """Returns the last cut brought up to date, or None if so much has changed that a new one is quicker."""
    if len(chunks := known.differences(last.known)) > _MOST_MENDED_CHUNKS:
        return None
    shaped = np.zeros((0, 2), dtype=np.int64) if ground is last.ground else ground.differences(last.ground)
    if len(shaped) > _MOST_MENDED_HEXES:
        return None
    hexes = np.concatenate((shaped, _in_doubt(last, known, [*chunks]))) if chunks else shaped
    heights = ground.at_each(*hexes.T) * hexes_glimpsed(last.grid, hexes, known)
    if not (changed := heights != last.shown.at_each(*hexes.T)).any():
        return last.shown
    return last.shown.changed(dict(zip(map(tuple, hexes[changed].tolist()), heights[changed].tolist(), strict=True)))


class GroundCutter:
    """It keeps its last cut, and looks again only at hexes that were shaped, or lie where the fog has changed."""

    def __init__(self) -> None:
        self._last: _Cut | None = None

    def cut(self, grid: Grid, ground: Heights, known: Mask) -> Heights:
        if not ground:
            return ground
        last = self._last
        shown = _mended(last, ground, known) if last and last.grid == grid else None
        if shown is None:
            shown = ground.only(hexes_glimpsed(grid, ground.hexes, known))
        self._last = _Cut(grid, ground, known, shown)
        return shown


known_ground = by_identity()(GroundCutter().cut)
