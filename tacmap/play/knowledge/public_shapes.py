"""Which of the rules' shapes the players may see."""

from collections.abc import Iterable, Iterator
from itertools import compress
from typing import get_args

import numpy as np

from tacmap.geometry.hexes import Flags, Floats, Hex
from tacmap.play.knowledge.audience import for_players, seen_ids
from tacmap.play.knowledge.fog import fog_of
from tacmap.rules.api.shapes import Hexes, Line, Marker, OutcomeIcon, Outline, Shape
from tacmap.scene import Scene
from tacmap.schema import replace


def shapes_for_players(shapes: Iterable[Shape], scene: Scene) -> tuple[Shape, ...]:
    """Filters shapes to the public ones that reveal nobody unseen, cut to what the fog lets the players see."""
    shown = dict.fromkeys(each for shape in shapes if shape.public for each in _shown(shape, scene))
    outcomes = {each.at for each in shown if isinstance(each, Marker) and each.icon in get_args(OutcomeIcon)}
    return tuple(
        each for each in shown if not (isinstance(each, Marker) and each.icon == "cross" and each.at in outcomes)
    )


def _shown(shape: Shape, scene: Scene) -> Iterator[Shape]:
    seen = seen_ids(scene)
    if seen.issuperset(shape.betrays):
        if (part := _out_of_the_fog(shape, scene)) and not _is_left_behind(shape, scene):
            label = shape.label and for_players(shape.label, scene)
            yield replace(part, betrays=(), witnessed=False, label=label)
    elif isinstance(shape, Line) and shape.tracer:
        for at in _landings(shape, scene):
            yield from _shown(Marker(scene.grid.centre(at), "cross", tone="danger", public=True), scene)


def _landings(tracer: Line, scene: Scene) -> list[Hex]:
    """Returns the hexes at which to mark a shot whose line the players may not see.

    Only the middle of a figure is marked, since the side that is struck would point to the shooter.
    """
    end = scene.grid.hex_at(tracer.points[-1])
    if len(tracer.betrays) == 1:
        return [end]
    victims = (scene.token(each) for each in seen_ids(scene).intersection(tracer.betrays[1:]))
    return sorted(victim.hex for victim in victims if end in victim.hexes)


def _is_left_behind(shape: Shape, scene: Scene) -> bool:
    """Whether it marks what became of a figure that has since been put somewhere else."""
    if not (isinstance(shape, Marker) and shape.icon in get_args(OutcomeIcon)):
        return False
    return any(scene.grid.centre(scene.token(each).hex) != shape.at for each in shape.betrays)


def _out_of_the_fog(shape: Shape, scene: Scene) -> Shape | None:
    """Returns the part of a shape that is on known ground. What an unseen figure may have done must be in view too."""
    if (fog := fog_of(scene)) is None:
        return shape
    needs_sight = scene.knowledge.fog == "sight" and not (shape.betrays or shape.witnessed)
    if isinstance(shape, Hexes):
        centres = scene.grid.centres(shape.hexes)
        shown = (fog.known.holds(centres) & (not needs_sight or _in_view(scene, centres, shape.level))).tolist()
        hexes, strengths, notes = (tuple(compress(each, shown)) for each in (shape.hexes, shape.strengths, shape.notes))
        return replace(shape, hexes=hexes, strengths=strengths, notes=notes) if hexes else None
    points = np.array((shape.at,) if isinstance(shape, Marker) else shape.points)
    telling = points.mean(axis=0, keepdims=True) if isinstance(shape, Outline) else points  # A ring tells its centre.
    if needs_sight and not _in_view(scene, telling, shape.level).all():
        return None
    return shape if shape.betrays or fog.known.holds(points).any() else None


def _in_view(scene: Scene, points: Floats, level: str | None) -> Flags:
    """Flags the points that are in the players' view on a level, or with None on any."""
    flags = np.zeros(len(points), dtype=bool)
    for name in scene.map.level_names:
        if level in (None, name) and not flags.all() and (fog := fog_of(scene, name)):
            flags |= fog.lit.holds(points)
    return flags
