"""The spatial index of an edited map, which is the last map's with a small one for what is new."""

from typing import Any, Literal

import numpy as np
import shapely
from numpy.typing import NDArray

from tacmap.geometry.hexes import Floats, Ints


class PatchedTree:
    """Answers as an `STRtree` of some shapes does, though in another order."""

    def __init__(self, geometries: NDArray[np.object_], base: shapely.STRtree, places: Ints) -> None:
        """`places` holds where each of the shapes is in the base, or -1."""
        self.geometries, self.base, self.places = geometries, base, places
        self._fresh = (places < 0).nonzero()[0]
        self._extra = shapely.STRtree(geometries[self._fresh])
        self._now = np.full(len(base.geometries) + 1, -1)
        """Where each of the base's shapes is now, or -1. The last entry is spare."""
        self._now[places] = np.arange(len(places))

    def query(
        self, geometry: Any, predicate: Literal["intersects", "dwithin"] | None = None, distance: float | Floats = 0
    ) -> Ints:
        def ask(tree: Any, numbers: Ints) -> Ints:
            found: Ints = tree.query(geometry, predicate, distance if predicate == "dwithin" else None)
            owners = found if found.ndim == 1 else found[1]
            owners[:] = numbers[owners]
            return found.compress(owners >= 0, axis=-1)

        found = ask(self.base, self._now)
        return np.concatenate((found, ask(self._extra, self._fresh)), axis=-1) if len(self._fresh) else found
