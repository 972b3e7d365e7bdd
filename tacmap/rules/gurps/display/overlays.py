"""Map overlays for lasting effects, ropes, aim lines and who would hear a shot."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import compress

import numpy as np

from tacmap.geometry.hexes import Grid, Hex, Point3D, disc, line, ring
from tacmap.geometry.terrain import Terrain
from tacmap.rules.api.shapes import Hexes, Line, Marker, Shape
from tacmap.rules.common.trace import trace_flights
from tacmap.rules.engine.modifiers import total
from tacmap.rules.gurps.actions.suppress import in_swath, zone_target
from tacmap.rules.gurps.area.flames import burning_places
from tacmap.rules.gurps.area.grenades import footprint_of, lies_at
from tacmap.rules.gurps.area.templates import template
from tacmap.rules.gurps.combat.hearing import listeners
from tacmap.rules.gurps.combat.maneuvers import snares_on
from tacmap.rules.gurps.model.effects import Flames, Grenade, Missile, SuppressionZone, Watch
from tacmap.rules.gurps.model.in_hand import in_hand
from tacmap.rules.gurps.model.sheet import sheet_of, state_of
from tacmap.rules.gurps.model.wielded import Wielded
from tacmap.rules.gurps.ranged.setup import waiting_attack
from tacmap.rules.gurps.ranged.shot import Shot
from tacmap.rules.gurps.rolls import chance_of
from tacmap.rules.gurps.special.missiles import goal_of, yards_to_go
from tacmap.scene import Effect, Scene, Token
from tacmap.schema import replace
from tacmap.text import Text, percent, t

_MOST_SHADED_RINGS = 30
_MOST_SHADED_YD = 500
_HEAD_YD = 1.8


def overlays_of(scene: Scene, selected: Token | None) -> tuple[Shape, ...]:
    wielded = in_hand(selected) if selected else None
    return (
        *(shape for effect in scene.effects for shape in _lasting(scene, effect)),
        *_ropes(scene, selected),
        *_aims(scene, selected),
        *(earshot(scene, selected, wielded) if selected and wielded and wielded.weapon.silencer else ()),
    )


def _seconds(seconds: int) -> Text:
    return t("gurps.seconds", "{seconds} s", seconds=seconds)


def _lasting(scene: Scene, effect: Effect) -> Iterator[Shape]:
    if isinstance(effect, SuppressionZone):
        yield from zone_shapes(scene, effect)
    elif isinstance(effect, Watch):
        yield watched_shape(scene.token(effect.owner), effect)
    elif isinstance(effect, Flames):
        yield from _flames(scene, effect)
    elif isinstance(effect, Grenade):
        yield from _on_level(lies_at(scene, effect).level, _grenade(scene, effect))
    elif isinstance(effect, Missile):
        yield Marker(effect.at, "missile", tone="fire", public=True)
        if goal := goal_of(scene, effect):
            label = t("gurps.yards", "{yards} yd", yards=yards_to_go(scene, effect, goal))
            yield Line((effect.at, goal.point), dashed=True, arrow=True, tone="fire", label=label)


def _on_level(level: str, shapes: Iterator[Shape]) -> Iterator[Shape]:
    return (replace(each, level=level) for each in shapes)


def _flames(scene: Scene, flames: Flames) -> Iterator[Shape]:
    places = [at for at, yards in burning_places(scene, flames).items() if yards <= _MOST_SHADED_RINGS]
    for level in dict.fromkeys(at.level for at in places):
        yield Hexes(tuple(at.hex for at in places if at.level == level), tone="fire", public=True, level=level)
    centre = scene.grid.centre(flames.at)
    yield Marker(centre, "flame", tone="fire", public=True, level=flames.level)
    yield Marker(centre, "flame", tone="fire", label=_seconds(flames.seconds), level=flames.level)


def _grenade(scene: Scene, grenade: Grenade) -> Iterator[Shape]:
    """Yields a live grenade's marker and outline. Players see the countdown only on their own side's grenades."""
    at, own = scene.grid.centre(lies_at(scene, grenade).hex), scene.token(grenade.owner).side == "players"
    holder = (grenade.holder,) if grenade.holder is not None and scene.find(grenade.holder) else ()
    for shape in template(footprint_of(scene, grenade)) if not holder else ():
        if isinstance(shape, Hexes) and shape.tone != "shadow":
            outline = replace(shape, filled=False, dashed=True, strengths=(), notes=())
            yield replace(outline, public=own and shape.public, witnessed=own)
    if not own:
        yield Marker(at, "fuse", tone="danger", public=True, betrays=holder)
    yield Marker(at, "fuse", tone="danger", label=_seconds(grenade.seconds), public=own, witnessed=own, betrays=holder)


def _ropes(scene: Scene, selected: Token | None) -> Iterator[Shape]:
    centre = scene.grid.centre
    for victim in (each for each in scene.tokens if each.has("entangled", "harpooned")):
        for snare in snares_on(scene, victim):
            if (holder := scene.find(snare.holder)) is None:
                continue
            label = t("gurps.rope_label", "Rope, {yards} yd", yards=snare.length_yd)
            yield Line(
                (centre(holder.hex), centre(victim.hex)),
                tone="warning",
                label=label,
                public=True,
                betrays=(holder.id, victim.id),
            )
            if selected and selected.id == victim.id and snare.length_yd <= _MOST_SHADED_RINGS:
                yield Hexes(tuple(disc(holder.hex, snare.length_yd)), filled=False, dashed=True, tone="warning")


def _aims(scene: Scene, selected: Token | None) -> Iterator[Shape]:
    """The selected figure's aim, and any aim at it."""
    for token in scene.tokens if selected else ():
        state = state_of(token)
        target = scene.find(held.target) if (held := state.aim or state.designating) else None
        at = target.hex if target else state.aim and state.aim.at
        if at and selected and selected.id in (token.id, target and target.id):
            label = t("gurps.badge.aim", "Aim {seconds}", seconds=state.aim.seconds) if state.aim else None
            yield Line((scene.grid.centre(token.hex), scene.grid.centre(at)), dashed=True, tone="info", label=label)


def earshot(scene: Scene, shooter: Token, wielded: Wielded) -> Iterator[Marker]:
    """Yields a marker on each listener, with its chance to hear and locate the shot."""
    for token, hearing, must_place in listeners(scene, shooter, wielded):
        hears, locations = percent(chance_of(total(hearing)) if hearing else 1), percent(chance_of(sheet_of(token).iq))
        label = t("gurps.hears", "Hears {chance}", chance=hears) if hearing else t("gurps.hears_surely", "Hears")
        if must_place:
            label = t("gurps.hears_places", "Hears {chance}, places it {places}", chance=hears, places=locations)
        yield Marker(
            scene.grid.centre(token.hex), "ear", tone="info" if hearing or must_place else "warning", label=label
        )


@lru_cache(maxsize=64)
def swath(grid: Grid, origin: Hex, centre: Hex) -> tuple[Hex, ...]:
    """The hexes to draw for a suppression zone's swath. Of a very long one, only the two ends."""
    spine = line(origin, centre)
    spine = spine if len(spine) <= _MOST_SHADED_YD else spine[: _MOST_SHADED_YD // 2] + spine[-_MOST_SHADED_YD // 2 :]
    return tuple(
        in_swath(grid, origin, centre, list(dict.fromkeys(at for each in spine for at in (each, *ring(each, 1)))))
    )


@lru_cache(maxsize=64)
def _screened(
    terrain: Terrain, source: Point3D, hexes: tuple[Hex, ...], floor: float, most_dr: float
) -> frozenset[Hex]:
    """Those of a swath's hexes that its fire cannot reach at a standing man's head. `floor` is the zone's height."""
    centres = terrain.grid.centres(hexes)
    away = np.hypot(*(centres - source[:2]).T)
    heads = source[2] + (floor + _HEAD_YD - source[2]) * np.minimum(1, away / max(1, away.max() - 1))
    lines = trace_flights(terrain, source, np.column_stack((terrain.standing_places(centres), heads)))
    stopped = (bool(line) and sum(each.protection for each in line) >= most_dr for line in lines)
    return frozenset(compress(hexes, stopped))


def _out_of_the_fire(scene: Scene, zone: SuppressionZone, hexes: tuple[Hex, ...]) -> frozenset[Hex]:
    attack = waiting_attack(scene, zone, "suppression")
    if attack is None or not hexes or not (scene.cover or scene.map.levels):
        return frozenset()
    shot, damage = Shot(attack, zone_target(scene, zone)), attack.wielded.damage
    most_dr = damage.dice.most * damage.divisor if damage.dice and attack.wielded.pierces_cover else 0
    return _screened(scene.terrain, shot.source, hexes, shot.target.floor, most_dr)


def zone_shapes(scene: Scene, zone: SuppressionZone) -> Iterator[Shape]:
    return _on_level(zone.level, _zone_shapes(scene, zone))


def _zone_shapes(scene: Scene, zone: SuppressionZone) -> Iterator[Shape]:
    """Yields a zone and its swath, without the hexes that walls keep the fire from."""
    grid = scene.grid
    whole = swath(grid, zone.origin, zone.centre)
    safe = _out_of_the_fire(scene, zone, whole)
    if swept := tuple(at for at in whole if at not in safe):
        yield Hexes(swept, tone="warning", public=True, betrays=(zone.owner,))
    if safe:
        label = t("gurps.template.shadow", "Screened")
        yield Hexes(tuple(at for at in whole if at in safe), bordered=False, tone="shadow", label=label)
    yield Line(
        (grid.centre(zone.origin), grid.centre(zone.centre)),
        dashed=True,
        tone="warning",
        public=True,
        betrays=(zone.owner,),
    )
    yield Hexes((zone.centre, *ring(zone.centre, 1)), filled=zone.centre not in safe, tone="danger", public=True)
    yield Marker(
        grid.centre(zone.centre),
        "cross",
        tone="danger",
        label=t("gurps.zone_label", "Suppressed: {left} left", left=zone.left),
    )


def watched_shape(owner: Token, watch: Watch) -> Hexes:
    label = t("gurps.watched_by", "Watched by {who}", who=owner.ref)
    return Hexes(
        watch.hexes,
        dashed=True,
        tone="info",
        level=watch.level,
        label=label,
        public=owner.side == "players",
        betrays=(owner.id,),
    )
