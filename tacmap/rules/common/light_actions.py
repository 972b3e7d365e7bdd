"""What figures do with lights and goggles, the same in every system. Only a throw, in `thrown_light`, takes time."""

import math
from collections.abc import Iterator

from tacmap.geometry.hexes import distance
from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Verdict
from tacmap.rules.api.protocol import Offer
from tacmap.rules.api.status import Badge
from tacmap.rules.common.lighting import is_daylit, lamp_in
from tacmap.rules.common.perception import Perception
from tacmap.rules.common.space import comes_down
from tacmap.rules.engine.dispatch import ActionRule, NoOptions
from tacmap.rules.engine.resolution import Refused, Resolution
from tacmap.scene import Position, Scene, Token
from tacmap.scene.light import MOST_LIGHTS, CarriedLight, FixedLight
from tacmap.schema import replace
from tacmap.text import t

LAMP_SIZE = t("light.small_target", "A lamp is a small target")
"""The reason for each system's penalty to shoot out a light."""


def _carried(actor: Token) -> CarriedLight:
    if actor.light is None:
        raise Refused(t("light.none", "{who} carries no light.", who=actor.ref))
    return actor.light


def _place_of(scene: Scene, light: FixedLight) -> Position:
    return Position(scene.grid.hex_at(light.at), light.level)


def _at_once(scene: Scene, action: Action) -> Verdict:
    return Verdict(t("light.title", "{who}: light", who=scene.token(action.actor).ref), waits=False)


def _check_switch(scene: Scene, action: Action) -> Verdict:
    if _carried(scene.token(action.actor)).rounds == 0:
        raise Refused(t("light.spent", "That light has burnt out."))
    return _at_once(scene, action)


def _switch(resolution: Resolution, action: Action) -> None:
    actor = resolution.token(action.actor)
    light = _carried(actor)
    if light.on:
        resolution.log_public(t("light.puts_out", "{who} puts out a light.", who=actor.ref), "heading")
    resolution.put(replace(actor, light=replace(light, on=not light.on)))
    if not light.on:
        resolution.log_public(t("light.shows", "{who} shows a light.", who=actor.ref), "heading")


def _check_drop(scene: Scene, action: Action) -> Verdict:
    _carried(scene.token(action.actor))
    if len(scene.map.lights) >= MOST_LIGHTS:
        raise Refused(t("light.too_many", "An encounter holds at most {most} lights.", most=MOST_LIGHTS))
    return _at_once(scene, action)


def _put_down(resolution: Resolution, actor: Token, place: Position) -> None:
    scene = resolution.scene
    at, bearing = scene.grid.centre(place.hex), scene.grid.bearing(actor.facing)
    light = FixedLight(at=at, level=place.level, bearing=bearing, dropped_by=actor.id, **_carried(actor).make)
    resolution.scene = scene.with_map(lights=(*scene.map.lights, light))
    resolution.put(replace(actor, light=None))


def _drop(resolution: Resolution, action: Action) -> None:
    actor = resolution.token(action.actor)
    _put_down(resolution, actor, comes_down(resolution.scene, actor.position).position)
    resolution.log_public(t("light.drops", "{who} drops a light.", who=actor.ref), "heading")


def _within_reach(scene: Scene, actor: Token) -> int | None:
    """Returns the index of a light that the figure could pick up: one put down, or of a kind that is carried."""
    here = scene.grid.centre(actor.hex)
    for n, light in enumerate(scene.map.lights):
        if math.dist(light.at, here) > 2:  # All of the next hex is nearer than this.
            continue
        loose = light.dropped_by or light.kind in ("candle", "torch", "lantern", "flashlight", "flare")
        place = _place_of(scene, light)
        near = place.level == actor.level and distance(place.hex, actor.hex) <= 1
        if (
            loose
            and near
            and not light.broken
            and Perception(scene).sees_place(actor, light.at, scene.elevation(place))
        ):
            return n
    return None


def _check_take(scene: Scene, action: Action) -> Verdict:
    actor = scene.token(action.actor)
    if actor.light:
        raise Refused(t("light.has_one", "{who} already carries a light.", who=actor.ref))
    if _within_reach(scene, actor) is None:
        raise Refused(t("light.none_near", "No light lies within reach of {who}.", who=actor.ref))
    return _at_once(scene, action)


def _take(resolution: Resolution, action: Action) -> None:
    actor, lights = resolution.token(action.actor), list(resolution.scene.map.lights)
    light = lights.pop(_within_reach(resolution.scene, actor) or 0)
    resolution.scene = resolution.scene.with_map(lights=tuple(lights))
    resolution.put(replace(actor, light=CarriedLight(**light.make)))
    resolution.log_public(t("light.takes", "{who} picks up a light.", who=actor.ref), "heading")


def _check_goggles(scene: Scene, action: Action) -> Verdict:
    actor = scene.token(action.actor)
    if not actor.has_goggles:
        raise Refused(t("goggles.none", "{who} has no goggles.", who=actor.ref))
    return Verdict(t("goggles.title", "{who}: goggles", who=actor.ref), waits=False)


def _switch_goggles(resolution: Resolution, action: Action) -> None:
    actor = resolution.token(action.actor)
    if actor.goggles_on:
        news = t("goggles.takes_off", "{who} takes off goggles.", who=actor.ref)
    else:
        news = t("goggles.puts_on", "{who} puts on goggles.", who=actor.ref)
    resolution.log_public(news, "heading")
    resolution.put(replace(actor, goggles_on=not actor.goggles_on))


LIGHT_RULES = (
    ActionRule("switch_light", NoOptions, _check_switch, _switch),
    ActionRule("drop_light", NoOptions, _check_drop, _drop),
    ActionRule("take_light", NoOptions, _check_take, _take),
    ActionRule("goggles", NoOptions, _check_goggles, _switch_goggles),
)


def light_offers(scene: Scene, token: Token, shoots: bool) -> Iterator[Offer]:
    """Yields the buttons for a figure that can act. `shoots` is whether it holds a ranged weapon."""

    def action(kind: str) -> Action:
        return Action(token.id, kind, turn_to_face=True)

    day = is_daylit(scene)
    if token.has_goggles:
        label = t("goggles.off", "Goggles off") if token.goggles_on else t("goggles.on", "Goggles on")
        yield Offer(action("goggles"), label, folded=day)
    if light := token.light:
        if light.rounds != 0:
            label = t("light.offer.off", "Light off") if light.on else t("light.offer.on", "Light on")
            yield Offer(action("switch_light"), label, folded=day)
        yield Offer(action("throw_light"), t("light.offer.throw", "Throw the light"), "hex", folded=True)
        yield Offer(action("drop_light"), t("light.offer.drop", "Drop the light"), folded=True)
    elif _within_reach(scene, token) is not None:
        yield Offer(action("take_light"), t("light.offer.take", "Pick up the light"), folded=True)
    if shoots and not day and any(each.shines for each in scene.map.lights):
        yield Offer(action("shoot"), t("light.offer.shoot", "Shoot out a light"), "hex", folded=True)


def light_badges(token: Token) -> Iterator[Badge]:
    if token.has_goggles and token.goggles_on:
        yield Badge(t("goggles.badge", "Goggles"), "info")


def has_lamp(scene: Scene, place: Position) -> bool:
    """Whether a hex holds a light that a shot at the hex would be meant for."""
    return lamp_in(scene, place) is not None


def shoot_out(resolution: Resolution, shooter: Token, place: Position) -> None:
    """Breaks the lights in a hex, after a shot at that hex has hit."""
    scene = resolution.scene
    if has_lamp(scene, place):
        resolution.log_public(t("light.shot_out", "{who} shoots out a light.", who=shooter.ref))
        lights = (replace(each, broken=True) if _place_of(scene, each) == place else each for each in scene.map.lights)
        resolution.scene = scene.with_map(lights=tuple(lights))


def flash(resolution: Resolution, shooter_id: int) -> None:
    """Notes that a figure has fired a gun, which gives it away until its next turn. Call it before logging the shot."""
    if resolution.scene.switches.spotting or not is_daylit(resolution.scene):
        resolution.put(replace(resolution.token(shooter_id), flash=True))


def light_at_turn_start(resolution: Resolution, token_id: int) -> None:
    """Ends a figure's muzzle flash, and burns down the lights that its turns time.

    Those are its own, those that it put down, and for the first figure on the map all others.
    """
    token = resolution.token(token_id)
    if token.flash:
        token = resolution.put(replace(token, flash=False))
    if (light := token.light) and light.on and light.rounds:
        resolution.put(replace(token, light=replace(light, rounds=light.rounds - 1)))
        if light.rounds == 1:
            resolution.log_gm(t("light.burns_out", "A light burns out: {light}.", light=light.label), "result")
    scene, lights = resolution.scene, list(resolution.scene.map.lights)
    for n, each in enumerate(lights):
        if each.shines and each.rounds and (scene.find(each.dropped_by) or scene.tokens[0]).id == token_id:
            lights[n] = replace(each, rounds=each.rounds - 1)
            resolution.scene = scene.with_map(lights=tuple(lights))
            if each.rounds == 1:
                resolution.log_gm(t("light.burns_out", "A light burns out: {light}.", light=each.label), "result")
