"""What the players are shown of an attack that waits for its dice."""

from tacmap.play.knowledge.audience import cast_of
from tacmap.play.knowledge.public_shapes import shapes_for_players
from tacmap.play.run.perform import plan_of, still_possible
from tacmap.rules.api.action import Action
from tacmap.rules.api.shapes import Hexes, Line, Shape
from tacmap.scene import Scene
from tacmap.schema import replace
from tacmap.text import Text, t
from tacmap.views.believed import believed_scene


def declared(scene: Scene, action: Action) -> tuple[Text | None, tuple[Shape, ...]]:
    """Returns the title and shapes that the players see of a pending attack, or (None, ())."""
    cast = cast_of(scene)
    targets = tuple(each for each in action.targets if each in cast)
    if action.actor not in cast or (action.targets and not targets):
        return None, ()
    believed, action = believed_scene(scene), replace(action, targets=targets)
    if not still_possible(believed, action) or not (plan := plan_of(believed, action)).attack:
        return None, ()
    actor, centre = scene.token(action.actor), scene.grid.centre
    own = actor.side == "players"
    marks = [scene.token(each).hex for each in targets] or action.hexes
    lines = [Line((centre(actor.hex), centre(mark)), arrow=True, public=True) for mark in marks]
    planned = (replace(shape, witnessed=own) for shape in plan.shapes if not isinstance(shape, Line))
    templates = shapes_for_players(planned, scene)
    who, whom = cast[actor.id].name, tuple(cast[each].name for each in targets)
    title = (
        t("players.declared", "{who} → {whom}", who=who, whom=whom)
        if whom
        else t("players.declared_area", "{who} attacks", who=who)
    )
    return title, (*(templates if own else map(_bare, templates)), *lines)


def _bare(shape: Shape) -> Shape:
    """Strips the label and numbers from a foe's template, so that it shows only where it lies."""
    return (
        replace(shape, label=None, notes=(), strengths=()) if isinstance(shape, Hexes) else replace(shape, label=None)
    )
