"""Lasting things on the map."""

from collections.abc import Iterator

from tacmap.geometry.hexes import disc
from tacmap.rules.gurps.acting import snares_on
from tacmap.rules.gurps.arms import in_hand
from tacmap.rules.gurps.effects import Flames, Grenade, Missile, Watch, Zone
from tacmap.rules.gurps.grenades import footprint_of, lies_at
from tacmap.rules.gurps.hearing import earshot
from tacmap.rules.gurps.missiles import goal_of, yards_to_go
from tacmap.rules.gurps.sheet import state_of
from tacmap.rules.gurps.suppression import zone_shapes
from tacmap.rules.gurps.templates import template
from tacmap.rules.gurps.waiting import watched_shape
from tacmap.rules.shapes import Hexes, Line, Marker, Shape
from tacmap.scene import Effect, Scene, Token
from tacmap.schema import replace
from tacmap.text import Text, t

_MOST_SHADED_RINGS = 30


def overlays_of(scene: Scene, selected: Token | None) -> tuple[Shape, ...]:
    arm = in_hand(selected) if selected else None
    return (
        *(shape for effect in scene.effects for shape in _lasting(scene, effect)),
        *_ropes(scene, selected),
        *_aims(scene, selected),
        *(earshot(scene, selected, arm) if selected and arm and arm.weapon.silencer else ()),
    )


def _seconds(seconds: int) -> Text:
    return t("gurps.seconds", "{seconds} s", seconds=seconds)


def _lasting(scene: Scene, effect: Effect) -> Iterator[Shape]:
    centre = scene.grid.centre
    if isinstance(effect, Zone):
        yield from zone_shapes(scene.grid, effect)
    elif isinstance(effect, Watch):
        yield watched_shape(scene.token(effect.owner), effect.hexes)
    elif isinstance(effect, Flames):
        yield Hexes(tuple(disc(effect.at, min(effect.radius_yd - 1, _MOST_SHADED_RINGS))), tone="fire", public=True)
        yield Marker(centre(effect.at), "flame", tone="fire", public=True)
        yield Marker(centre(effect.at), "flame", tone="fire", label=_seconds(effect.seconds))
    elif isinstance(effect, Grenade):
        yield from _grenade(scene, effect)
    elif isinstance(effect, Missile):
        yield Marker(effect.at, "missile", tone="fire", public=True)
        if goal := goal_of(scene, effect):
            label = t("gurps.yards", "{yards} yd", yards=yards_to_go(scene, effect, goal))
            yield Line((effect.at, goal.point), dashed=True, arrow=True, tone="fire", label=label)


def _grenade(scene: Scene, grenade: Grenade) -> Iterator[Shape]:
    """Players read the count only on their own side's grenades."""
    at, own = scene.grid.centre(lies_at(scene, grenade)), scene.token(grenade.owner).side == "players"
    holder = (grenade.holder,) if grenade.holder is not None and scene.find(grenade.holder) else ()
    for shape in template(scene.terrain, footprint_of(scene, grenade)) if not holder else ():
        if isinstance(shape, Hexes) and shape.tone != "shadow":
            yield replace(shape, filled=False, dashed=True, strengths=(), notes=(), public=own)
    if not own:
        yield Marker(at, "fuse", tone="danger", public=True, betrays=holder)
    yield Marker(at, "fuse", tone="danger", label=_seconds(grenade.seconds), public=own, betrays=holder)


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
