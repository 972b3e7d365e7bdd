"""Opportunity fire: covering an area, and interrupting an enemy who shows himself in it."""

from collections.abc import Iterator, Sequence

from tacmap.geometry.hexes import FARTHEST, disc, distance
from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Verdict
from tacmap.rules.common.figures import facing_its_target
from tacmap.rules.engine.resolution import Refused, Resolution
from tacmap.rules.fudge.combat import refusals
from tacmap.rules.fudge.harm.formula import is_out
from tacmap.rules.fudge.model.effects import Watch, without_watch
from tacmap.rules.fudge.model.sheet import sheet_of, weapon_id_for, with_fields, with_round
from tacmap.rules.fudge.ranged.resolve import attack
from tacmap.rules.fudge.ranged.setup import Volley, fitted, volley_of
from tacmap.scene import Position, Scene, Token
from tacmap.schema import Choice, replace
from tacmap.text import Text, t

_CHOICES = (Choice("fire", t("fudge.fire", "Fire")), Choice("hold", t("fudge.hold", "Hold fire")))


def watch_from(scene: Scene, action: Action) -> Watch:
    """Builds the `Watch` for an action: every hex within the chosen radius of its hexes."""
    hexes = dict.fromkeys(at for centre in action.hexes for at in disc(centre, action.options.radius))
    on_the_map = tuple(at for at in hexes if max(map(abs, at)) <= FARTHEST)
    return Watch(action.actor, on_the_map, weapon_id_for(scene, action), action.options, action.level)


def check_watch(scene: Scene, action: Action) -> Verdict:
    actor = scene.token(action.actor)
    if (weapon := sheet_of(actor).weapon(weapon_id_for(scene, action))) is None:
        raise Refused(refusals.unarmed(actor).reason)
    if not action.hexes:
        raise Refused(t("fudge.refuse.no_area", "Choose the hexes to cover."))
    stops = list(refusals.unable_to_fire(actor, weapon))
    if all(distance(actor.hex, at) - actor.radius > weapon.bands[-1] for at in watch_from(scene, action).hexes):
        stops.append(refusals.too_far(weapon))
    title = t("fudge.title.watch", "{who} covers an area", who=actor.ref)
    return Verdict(title, tuple(stops), warnings=refusals.busy(actor))


def cover_area(resolution: Resolution, action: Action) -> None:
    """Resolves the `watch` action: the figure covers an area for opportunity fire."""
    actor = with_fields(
        facing_its_target(resolution.scene, action), aim=None, in_hand=weapon_id_for(resolution.scene, action)
    )
    heading = t("fudge.covers", "{who} covers an area for opportunity fire.", who=actor.ref)
    resolution.log_gm(heading, "heading", t("fudge.watches", "{who} waits with a weapon ready.", who=actor.ref))
    resolution.put(replace(with_round(actor, acted=True), firing=True))
    resolution.scene = without_watch(resolution.scene, actor)
    resolution.add_effect(watch_from(resolution.scene, action))


def threats(scene: Scene, figure: Token, places: Sequence[Position]) -> list[Watch]:
    """Returns the enemy watches that cover any of the places."""
    return [
        watch
        for watch in scene.effects_of(Watch)
        if scene.token(watch.owner).opposes(figure) and any(map(watch.covers, places))
    ]


def warnings_of(scene: Scene, watches: list[Watch]) -> Iterator[Text]:
    for watch in watches:
        yield t("fudge.warn.watched", "{who} covers that ground, and may fire first.", who=scene.token(watch.owner).ref)


def interrupt(resolution: Resolution, watch: Watch, figure_id: int) -> bool:
    """Offers the watcher opportunity fire at the figure, and resolves it if taken.

    Returns False if there is no shot to offer, as when the figure cannot be seen.
    """
    watcher, figure = resolution.token(watch.owner), resolution.token(figure_id)
    weapon = sheet_of(watcher).weapon(watch.weapon)
    if weapon is None or is_out(figure):
        return False
    action = Action(watcher.id, "shoot", fitted(weapon, watch.options), watch.weapon, (figure.id,), turn_to_face=True)
    volley = volley_of(resolution.scene, action)
    if not isinstance(volley, Volley) or volley.refusals or any(m.key == "blind" for m in volley.shots[0].modifiers):
        return False
    label = t("fudge.choose.opportunity", "{who}: opportunity fire at {whom}", who=watcher.ref, whom=figure.ref)
    if resolution.choose("opportunity", _CHOICES, label, by=watcher, default="fire") == "fire":
        attack(resolution, action)
    else:
        resolution.log_gm(t("fudge.holds", "{who} holds fire.", who=watcher.ref))
    return True
