"""What each window is given of a map's textures, labels, pen lines and notes."""

from collections.abc import Iterator

import numpy as np
import shapely

from tacmap.cache import by_identity
from tacmap.geometry.mask import CELLS_A_YARD, Mask
from tacmap.play.knowledge.fog import fog_of
from tacmap.scene import Scene
from tacmap.scene.annotations import Annotation, Dressing
from tacmap.schema import replace
from tacmap.views.believed import believed_map

_MOST_SAMPLES = 20_000


def gm_dressing(scene: Scene, level: str) -> Dressing:
    """Returns all the textures, and the annotations of one level."""
    return _on_level(scene.map.dressing, level=level, public_only=False)


def known_dressing(scene: Scene, level: str) -> Dressing:
    """Returns the textures that they have seen, and those public annotations of one level that are out of the fog.

    Like the map's picture, textures are left for the fog to paint over.
    """
    public, fog = _on_level(believed_map(scene).dressing, level=level, public_only=True), fog_of(scene, level)
    return _out_of_the_fog(public, fog.known) if fog and public.annotations else public


@by_identity(8)
def _on_level(dressing: Dressing, *, level: str, public_only: bool) -> Dressing:
    kept = (each for each in dressing.annotations if each.level == level and (each.public or not public_only))
    return replace(dressing, annotations=tuple(kept))


@by_identity(4)
def _out_of_the_fog(dressing: Dressing, known: Mask) -> Dressing:
    return replace(dressing, annotations=tuple(part for each in dressing.annotations for part in _known(each, known)))


def _known(annotation: Annotation, known: Mask) -> Iterator[Annotation]:
    """Yields a label or a note that stands on known ground, or the known stretches of a line."""
    if annotation.kind != "pen" or len(set(annotation.points)) == 1:
        if known.holds(np.array(annotation.points[:1], dtype=float)).all():
            yield replace(annotation, points=annotation.points[:1])
        return
    line = shapely.LineString(annotation.points)
    points = shapely.get_coordinates(line.segmentize(max(1 / CELLS_A_YARD, line.length / _MOST_SAMPLES)))
    held = np.concatenate(((False,), known.holds(points), (False,)))
    if held[1:-1].all():
        yield annotation
        return
    for start, stop in np.flatnonzero(held[1:] != held[:-1]).reshape(-1, 2).tolist():
        yield replace(annotation, points=tuple((x, y) for x, y in points[start:stop].tolist()))
