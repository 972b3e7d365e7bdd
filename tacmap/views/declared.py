"""What the players are shown of an attack that waits for its dice."""

from tacmap.play.knowledge.audience import cast_of, seen_ids, shapes_for_players
from tacmap.play.run.perform import plan_of, still_possible
from tacmap.rules.api.action import Action
from tacmap.rules.api.shapes import Hexes, Line, Shape
from tacmap.scene import Scene
from tacmap.scene.disguise import apparent_scene
from tacmap.schema import Record, replace
from tacmap.text import Text, t


class Declared(Record, frozen=True):
    title: Text
    chance: float | None
    """The chance to hit, before any defence. Only for the players' own figures."""


def _as_believed(scene: Scene) -> Scene:
    """Returns the scene without unseen figures, their effects and hidden cover, so none can change the odds."""
    seen = seen_ids(scene)
    tokens = (each if each.vehicle in seen else replace(each, vehicle=None) for each in scene.tokens if each.id in seen)
    effects = tuple(effect for effect in scene.effects if effect.owner in seen)
    return replace(apparent_scene(scene), tokens=tuple(tokens), effects=effects)


def declared(scene: Scene, action: Action) -> tuple[Declared | None, tuple[Shape, ...]]:
    """Returns the title, chance and shapes that the players see of a pending attack, or (None, ())."""
    cast = cast_of(scene)
    targets = tuple(each for each in action.targets if each in cast)
    if action.actor not in cast or (action.targets and not targets):
        return None, ()
    believed, action = _as_believed(scene), replace(action, targets=targets)
    if not still_possible(believed, action) or not (plan := plan_of(believed, action)).attack:
        return None, ()
    actor, centre = scene.token(action.actor), scene.grid.centre
    own = actor.side == "players"
    marks = [scene.token(each).hex for each in targets] or action.hexes
    lines = [Line((centre(actor.hex), centre(mark)), arrow=True, public=True) for mark in marks]
    templates = [shape for shape in shapes_for_players(plan.shapes, scene) if not isinstance(shape, Line)]
    who, whom = cast[actor.id].name, tuple(cast[each].name for each in targets)
    title = (
        t("players.declared", "{who} → {whom}", who=who, whom=whom)
        if whom
        else t("players.declared_area", "{who} attacks", who=who)
    )
    chance = plan.odds.hit if own and plan.odds else None
    return Declared(title, chance), (*(templates if own else map(_bare, templates)), *lines)


def _bare(shape: Shape) -> Shape:
    """Strips the label and numbers from a foe's template, so that it shows only where it lies."""
    return (
        replace(shape, label=None, notes=(), strengths=()) if isinstance(shape, Hexes) else replace(shape, label=None)
    )
