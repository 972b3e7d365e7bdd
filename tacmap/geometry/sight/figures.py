"""Which figures a group of watchers can see. Each verdict is kept until something changes that it rests on."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import compress, count, repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tacmap.geometry.body import NEXT_TO_YD, Body
from tacmap.geometry.changes import Changes
from tacmap.geometry.hexes import Flags, Floats, Ints
from tacmap.geometry.regions import Inherited
from tacmap.geometry.sight.exposure import LEAN_YD, exposure
from tacmap.geometry.sight.pairs import BY_STANCE, HALF_WIDTH_YD, HIDDEN, SEEN, judged
from tacmap.geometry.terrain import Terrain

_CORRIDOR_YD = max(LEAN_YD, HALF_WIDTH_YD) + 0.05
"""Every line between two man-sized figures keeps this near to the one between their centres."""
_BESIDE_YD = NEXT_TO_YD + 0.05
"""Cover this near to either decides where they look from, and how they stand."""
_SPARE_WATCHERS, _SPARE_TARGETS = 32, 200
"""A body is dropped once newcomers have joined so many times with no question about it, as after it has moved."""
_PAIRS_AT_ONCE = 1024
_UNKNOWN = -1


class _Bodies(NamedTuple):
    """The watchers or the targets of a table."""

    numbers: dict[Body, int]
    spots: Floats
    """For each: x, y and its scale, which counts as at least 1."""
    ages: Ints
    """For each: how often newcomers have joined since it was last asked about."""

    def joined_by(self, bodies: Sequence[Body], spare: int) -> tuple["_Bodies", Flags]:
        """Returns them with any newcomers at the end, and which of the old ones are kept."""
        own = np.fromiter(map(self.numbers.get, bodies, repeat(-1)), np.int64, len(bodies))
        self.ages[own[own >= 0]] = 0
        kept, new = self.ages < spare, [*dict.fromkeys(compress(bodies, (own < 0).tolist()))]
        if not new:
            return self, self.ages >= 0
        numbers = self.numbers.copy() if kept.all() else dict(zip(compress(self.numbers, kept.tolist()), count()))
        numbers.update(zip(new, count(len(numbers))))
        spots = np.concatenate((self.spots[kept], [(*each.at, max(1, each.scale)) for each in new]))
        return _Bodies(numbers, spots, np.concatenate((self.ages[kept] + 1, [0] * len(new)))), kept

    def numbers_of(self, bodies: Sequence[Body]) -> Ints:
        return np.fromiter(map(self.numbers.__getitem__, bodies), np.int64, len(bodies))


_NOBODY = _Bodies({}, np.zeros((0, 3)), np.zeros(0, dtype=np.int64))


class _Table(NamedTuple):
    """The verdicts on one terrain, with a row for each watcher and a column for each target.

    Any thread may fill in a cell, since they would all write the same.
    """

    watchers: _Bodies = _NOBODY
    targets: _Bodies = _NOBODY
    verdicts: NDArray[np.int8] = np.zeros((0, 0), dtype=np.int8)
    stretches: Floats = np.zeros((0, 0, 2, 2))
    """Those of its line that a verdict rests on. A change elsewhere leaves it standing."""

    def joined_by(self, watchers: Sequence[Body], targets: Sequence[Body]) -> "_Table":
        rows, rows_kept = self.watchers.joined_by(watchers, _SPARE_WATCHERS)
        columns, columns_kept = self.targets.joined_by(targets, _SPARE_TARGETS)
        if rows is self.watchers and columns is self.targets:
            return self
        shape = len(rows.spots), len(columns.spots)
        table = _Table(rows, columns, np.full(shape, _UNKNOWN, dtype=np.int8), np.zeros((*shape, 2, 2)))
        for new, old in ((table.verdicts, self.verdicts), (table.stretches, self.stretches)):
            kept = old[rows_kept][:, columns_kept]
            new[: kept.shape[0], : kept.shape[1]] = kept
        return table

    def after(self, changes: Changes) -> "_Table":
        """Returns it without the verdicts that some changes may have altered."""
        verdicts, (watchers, targets) = self.verdicts.copy(), (self.watchers.spots, self.targets.spots)
        verdicts[changes.near(watchers[:, :2], _BESIDE_YD * watchers[:, 2])] = _UNKNOWN
        verdicts[:, changes.near(targets[:, :2], _BESIDE_YD * targets[:, 2])] = _UNKNOWN
        # Most lines pass far to one side of all the changes.
        (x, y, radius, _), (x0, y0, own) = changes.whole, watchers.T[..., None]
        dx, dy, widths = targets[:, 0] - x0, targets[:, 1] - y0, _CORRIDOR_YD * np.maximum(own, targets[:, 2])
        lengths = np.sqrt(dx * dx + dy * dy) + 1e-9
        near = np.abs(dx * (y - y0) - dy * (x - x0)) <= (radius + widths) * lengths
        row, column = cells = (near & (verdicts != _UNKNOWN)).nonzero()
        eyes, shares = watchers[row, :2], np.minimum(1, self.stretches[cells].T / lengths[cells])
        starts, ends = (eyes + (targets[column, :2] - eyes) * shares[..., None]).reshape(2, -1, 2)
        stale = changes.near_lines(starts, ends, np.tile(widths[cells], 2)).reshape(2, -1).any(axis=0)
        verdicts[row[stale], column[stale]] = _UNKNOWN
        return self._replace(verdicts=verdicts, stretches=self.stretches.copy())


_TABLES = Inherited(_Table, _Table.after)


@lru_cache(maxsize=5000)
def _unturned(body: Body) -> Body:
    """Leaves out what has no bearing on whether a figure is seen."""
    return body._replace(bearing=0, two_handed=False)


def forget_verdicts() -> None:
    _TABLES.clear()
    _lines.cache_clear()


def seen_by_any(terrain: Terrain, watchers: Sequence[Body], targets: Sequence[Body]) -> list[bool]:
    found: list[bool] = np.logical_or.reduce(_lines(terrain, (*watchers,), (*targets,), every=False)).tolist()
    return found


def seen_by_each(terrain: Terrain, watchers: Sequence[Body], targets: Sequence[Body]) -> list[list[bool]]:
    """By target and watcher: whether the one is seen by the other."""
    found: list[list[bool]] = _lines(terrain, (*watchers,), (*targets,), every=True).T.tolist()
    return found


@lru_cache(maxsize=12)
def _lines(terrain: Terrain, watchers: Sequence[Body], targets: Sequence[Body], every: bool) -> Flags:
    """Flags, by watcher and target, the lines of sight. Unless `every` is wanted, one for each target is enough.

    One action asks it of several scenes, in most of which nobody has moved.
    """
    watchers, targets = [*map(_unturned, watchers)], [*map(_unturned, targets)]
    table = _TABLES.get(terrain).joined_by(watchers, targets)
    rows, columns = table.watchers.numbers_of(watchers), table.targets.numbers_of(targets)

    every_watcher, every_target = (table.verdicts[rows][:, columns] == _UNKNOWN).nonzero()
    for start in range(0, len(every_watcher), _PAIRS_AT_ONCE):
        watcher, target = (each[start : start + _PAIRS_AT_ONCE] for each in (every_watcher, every_target))
        pairs = zip(_placed(terrain, watchers, watcher), _placed(terrain, targets, target), strict=True)
        cells = rows[watcher], columns[target]
        table.stretches[cells], table.verdicts[cells] = judged(terrain, [*pairs])
    for one, other in zip(*(table.verdicts[rows][:, columns] == BY_STANCE).nonzero(), strict=True):
        if every or not (table.verdicts[rows, columns[other]] == SEEN).any():
            seen = exposure(terrain, watchers[one], targets[other]).seen
            table.verdicts[rows[one], columns[other]] = SEEN if seen else HIDDEN
    found: Flags = table.verdicts[rows][:, columns] == SEEN
    _TABLES.put(terrain, table)
    return found


def _placed(terrain: Terrain, bodies: list[Body], numbers: Ints) -> list[Body]:
    placed = {n: bodies[n].placed(terrain) for n in {*numbers.tolist()}}
    return [*map(placed.__getitem__, numbers.tolist())]
