"""Which of the rules' shapes the players may see."""

from collections.abc import Iterable, Iterator
from itertools import compress
from typing import get_args

import numpy as np

from tacmap.geometry.hexes import Flags, Floats, Hex
from tacmap.play.knowledge.audience import for_players, seen_ids
from tacmap.play.knowledge.fog import fog_of
from tacmap.rules.api.shapes import Hexes, Line, Marker, OutcomeIcon, Outline, Shape
from tacmap.scene import Position, Scene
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
    is_flames = isinstance(shape, Hexes) and shape.tone == "fire" and not shape.burst  # Each hex shows for itself.
    if needs_sight and not is_flames and not _is_in_view(shape, scene):
        return None
    if isinstance(shape, Hexes):
        shown = fog.known.holds(centres := scene.grid.centres(shape.hexes))
        if needs_sight and is_flames:
            shown &= _in_view(scene, centres, shape.level)
        parts = (shape.hexes, shape.strengths, shape.notes)
        hexes, strengths, notes = (tuple(compress(each, shown.tolist())) for each in parts)
        return replace(shape, hexes=hexes, strengths=strengths, notes=notes) if hexes else None
    points = (shape.at,) if isinstance(shape, Marker) else shape.points
    return shape if shape.betrays or fog.knows(points).any() else None


def as_witnessed(shapes: Iterable[Shape], before: Scene) -> list[Shape]:
    """Marks those of an action's shapes whose places were in view as it began, since it may have hidden them."""
    if before.knowledge.fog != "sight":
        return [*shapes]
    return [
        replace(each, witnessed=True)
        if each.public and not (each.betrays or each.witnessed) and _is_in_view(each, before)
        else each
        for each in shapes
    ]


def can_see(scene: Scene, place: Position) -> bool:
    return scene.knowledge.fog == "off" or bool(_in_view(scene, scene.grid.centres([place.hex]), place.level)[0])


def _is_in_view(shape: Shape, scene: Scene) -> bool:
    """Whether the players can see a mark, the whole of a line, or the middle of an area, which its rim would tell."""
    if isinstance(shape, Hexes):
        points = scene.grid.centres(shape.hexes)
    else:
        points = np.array((shape.at,) if isinstance(shape, Marker) else shape.points)
    if isinstance(shape, Hexes | Outline) and len(points):
        points = points.mean(axis=0, keepdims=True)
    return bool(_in_view(scene, points, shape.level).all())


def _in_view(scene: Scene, points: Floats, level: str | None) -> Flags:
    """Flags the points that are in the players' view on a level, or with None on any."""
    flags = np.zeros(len(points), dtype=bool)
    for name in scene.map.level_names:
        if level in (None, name) and not flags.all() and (fog := fog_of(scene, name)):
            flags |= fog.lit.holds(points)
    return flags
