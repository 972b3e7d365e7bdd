"""Suppression fire: zones and swaths that last until the gunner's next turn."""

import dataclasses
from collections.abc import Iterator

import numpy as np
import shapely

from tacmap.geometry.hexes import Grid, Hex, distance
from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Refusal, Verdict
from tacmap.rules.engine.resolution import Refused, Resolution
from tacmap.rules.gurps.actions.spray import shared_out
from tacmap.rules.gurps.combat.maneuvers import action_title, second_action_warnings, step_refusals
from tacmap.rules.gurps.combat.target import Target, figure_target, hex_target
from tacmap.rules.gurps.harm.falling import cease_fire
from tacmap.rules.gurps.model.effects import SuppressionZone
from tacmap.rules.gurps.model.sheet import sheet_of, state_of
from tacmap.rules.gurps.model.state import MANEUVERS
from tacmap.rules.gurps.ranged.log import out_of_reach
from tacmap.rules.gurps.ranged.resolve import begin_attack, fire, give_away, past_cover, spend_ammunition
from tacmap.rules.gurps.ranged.setup import Attack, attack_of, attack_refusals, not_automatic, waiting_attack
from tacmap.rules.gurps.ranged.shot import Shot
from tacmap.rules.gurps.ranged.telling import log_heading, say_missed
from tacmap.rules.gurps.rolls import LEAST_SKILL
from tacmap.scene import Position, Scene, Token
from tacmap.schema import replace
from tacmap.text import Text, t

SUPPRESS = MANEUVERS["suppress"]
_LEAST_IN_EACH = 5
_CHEST_YD = 1.3
_HALF_SWATH_YD = 1


def in_swath(grid: Grid, origin: Hex, centre: Hex, hexes: list[Hex] | tuple[Hex, ...]) -> list[Hex]:
    """Those of `hexes` that are ahead of the gunner and within a yard of the line to the zone's centre."""
    start, end, points = grid.centre(origin), grid.centre(centre), grid.centres(hexes)
    near = shapely.dwithin(shapely.LineString((start, end)), shapely.points(points), 1 + 1e-6)
    ahead = (points - start) @ np.subtract(end, start) > 1e-6
    return [at for at, inside in zip(hexes, (near & ahead).tolist(), strict=True) if inside]


def threatens(scene: Scene, zone: SuppressionZone, token: Token) -> bool:
    """Whether a zone with hits left would attack this figure now. It attacks each figure only once."""
    gunner = scene.find(zone.owner)
    if (
        gunner is None
        or not zone.left
        or token.id in (zone.owner, *zone.attacked)
        or token.vehicle
        or token.id == gunner.vehicle
    ):
        return False
    inside = not token.has("dead") and in_swath(scene.grid, zone.origin, zone.centre, token.hexes)
    return bool(inside) and _at_its_height(scene, zone, gunner, token)


def _at_its_height(scene: Scene, zone: SuppressionZone, gunner: Token, token: Token) -> bool:
    """Whether a figure is within a yard of the swath where that passes it, which slopes from gunner to zone."""
    start, end = scene.height_of(gunner), scene.elevation(Position(zone.centre, zone.level)) + zone.altitude
    share = min(1, distance(zone.origin, token.hex) / max(1, distance(zone.origin, zone.centre)))
    height = start + (end - start) * share + _CHEST_YD - scene.height_of(token)
    return -_HALF_SWATH_YD <= height <= 2 * max(1, sheet_of(token).scale) + _HALF_SWATH_YD


def zone_target(scene: Scene, zone: SuppressionZone) -> Target:
    target = hex_target(scene, zone.centre, zone.level)
    return target._replace(floor=target.floor + zone.altitude)


def zones_of(scene: Scene, action: Action) -> tuple[Attack, list[SuppressionZone]]:
    """The attack and the zones that a `suppress` action would set up. Raises Refused."""
    attack = attack_of(scene, replace(action, options=action.options and replace(action.options, maneuver="attack")))
    centres = action.hexes or tuple(scene.token(each).hex for each in action.targets)
    if not centres or attack.shooter.hex in centres:
        raise Refused(t("gurps.no_zone", "Pick a zone away from the gunner."))
    wielded, shooter, options = attack.wielded, attack.shooter, attack.options
    counts = options.counts_for(len(centres)) or shared_out(wielded.most_shots, len(centres))
    first = None if action.hexes else scene.token(action.targets[0])
    blank = SuppressionZone(
        shooter.id,
        shooter.hex,
        centres[0],
        0,
        0,
        weapon=wielded.id,
        options=options,
        aim=attack.aim,
        off=action.off,
        modifiers=action.modifiers,
        level=first.level if first else action.level,
        altitude=first.altitude if first else 0.0,
    )
    zones = [
        replace(blank, centre=at, shots=count, left=min(10**9, count * wielded.setting(count).pellets))
        for at, count in zip(centres, counts, strict=True)
    ]
    return dataclasses.replace(attack, style="suppression"), zones


def _adjacent(centres: list[Hex]) -> bool:
    joined = centres[:1]
    for each in joined:
        joined += [at for at in dict.fromkeys(centres) if at not in joined and distance(at, each) <= 2]
    return len(joined) == len(centres)


def _refusals(attack: Attack, zones: list[SuppressionZone]) -> Iterator[Refusal]:
    yield from not_automatic(attack.wielded)
    if len(zones) > 1 and attack.wielded.rof.most < 2 * _LEAST_IN_EACH:
        yield Refusal(t("gurps.zones_rof", "Several zones need RoF 10 or more."))
    if len(zones) > 1 and min(zone.shots for zone in zones) < _LEAST_IN_EACH:
        yield Refusal(t("gurps.zones_shots", "Each of several zones needs at least 5 shots."))
    if not _adjacent([zone.centre for zone in zones]):
        yield Refusal(t("gurps.zones_apart", "Zones must be different, with centres at most two hexes apart."))
    if state_of(attack.shooter).moved_yd and not step_refusals(attack.shooter):
        yield Refusal(t("gurps.whole_second", "Suppression fire takes the whole turn, with no step."))
    yield from attack_refusals(attack, sum(zone.shots for zone in zones))
    for zone in zones:
        yield from Shot(attack, zone_target(attack.scene, zone)).reach_refusals()


def suppressing_shot(attack: Attack, zone: SuppressionZone, token: Token) -> Shot:
    return Shot(attack, figure_target(attack.scene, token), zone.shots, most_hits=zone.left)


def figures_in_zone(scene: Scene, zone: SuppressionZone) -> list[Token]:
    return sorted(
        (each for each in scene.tokens if threatens(scene, zone, each)),
        key=lambda each: distance(zone.origin, each.hex),
    )


def can_hit(shot: Shot) -> bool:
    """Whether a shot may be rolled: effective skill is at least 3, and something can get to the target."""
    return shot.need >= LEAST_SKILL and not (shot.view and shot.view.buried) and not shot.stopped


def check_suppress(scene: Scene, action: Action) -> Verdict:
    attack, zones = zones_of(scene, action)
    gunner, refusals = attack.shooter, tuple(dict.fromkeys(_refusals(attack, zones)))
    return Verdict(action_title(gunner, SUPPRESS), refusals, attack=True, warnings=second_action_warnings(gunner))


def _suppresses(gunner: Token, weapon: Text | str) -> Text:
    return t("gurps.suppresses_with", "{who} lays down suppression fire with {weapon}.", who=gunner.ref, weapon=weapon)


def suppress(resolution: Resolution, action: Action) -> None:
    attack, zones = zones_of(resolution.scene, action)
    gunner, shots = attack.shooter, sum(zone.shots for zone in zones)
    log_heading(resolution, gunner, attack.wielded, _suppresses)
    resolution.log_gm(
        t(
            "gurps.suppress_burst",
            "{weapon}: a burst of {shots} {shots:shot|shots}.",
            weapon=attack.wielded.weapon.name,
            shots=shots,
        )
    )
    begin_attack(resolution, attack, past_cover(Shot(attack, zone_target(resolution.scene, zones[0]))), "suppress")
    for zone in zones:
        resolution.add_effect(zone)
    caught = {each.id: each for zone in zones for each in figures_in_zone(resolution.scene, zone)}
    for token in sorted(caught.values(), key=lambda each: distance(gunner.hex, each.hex)):
        shots = apply_suppression(resolution, token.id, shots)
    spend_ammunition(resolution, attack, shots)
    give_away(resolution, attack)


def apply_suppression(resolution: Resolution, token_id: int, unfired: int = 0) -> int:
    """Attacks a figure once for each zone that it is in.

    As fire opens, the first roll fires the `unfired` rounds, unless it is a malfunction. Returns them if nothing rolls.
    """
    while zone := next(
        (
            each
            for each in resolution.scene.effects_of(SuppressionZone)
            if threatens(resolution.scene, each, resolution.token(token_id))
        ),
        None,
    ):
        token, attack = resolution.token(token_id), waiting_attack(resolution.scene, zone, "suppression")
        if attack is None:
            cease_fire(resolution, zone.owner)
            continue
        marked, shot = replace(zone, attacked=(*zone.attacked, token_id)), suppressing_shot(attack, zone, token)
        resolution.swap_effect(zone, marked)
        resolution.log_public(t("gurps.under_fire", "{who} comes under suppression fire.", who=token.ref))
        if not can_hit(shot):
            resolution.log_gm(out_of_reach(shot))
            say_missed(resolution, token)
            continue
        struck, unfired = fire(resolution, shot, unfired), 0
        if struck is None:
            cease_fire(resolution, zone.owner)
        elif marked in resolution.scene.effects:
            resolution.swap_effect(marked, replace(marked, left=max(0, marked.left - struck)))
    return unfired
