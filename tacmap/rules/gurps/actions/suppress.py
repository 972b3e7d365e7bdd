"""Suppression fire: zones and swaths that last until the gunner's next turn."""

import dataclasses
from collections.abc import Iterator

import numpy as np
import shapely

from tacmap.geometry.hexes import Grid, Hex, distance
from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Refusal
from tacmap.rules.engine.resolution import Refused, Table
from tacmap.rules.gurps.actions.spray import shared_out
from tacmap.rules.gurps.combat.maneuvers import over_a_step
from tacmap.rules.gurps.combat.target import on_figure, on_hex
from tacmap.rules.gurps.harm.falling import cease_fire
from tacmap.rules.gurps.model.effects import Zone
from tacmap.rules.gurps.model.sheet import state_of
from tacmap.rules.gurps.model.state import MANEUVERS
from tacmap.rules.gurps.ranged.resolve import fire, make_noise, past_cover, spend, take_up
from tacmap.rules.gurps.ranged.setup import Attack, attack_of, attack_refusals, not_automatic, waiting_attack
from tacmap.rules.gurps.ranged.shot import Shot
from tacmap.rules.gurps.rolls import LEAST_SKILL
from tacmap.scene import Scene, Token
from tacmap.schema import replace
from tacmap.text import t

SUPPRESS = MANEUVERS["suppress"]
_LEAST_IN_EACH = 5


def in_swath(grid: Grid, origin: Hex, centre: Hex, hexes: list[Hex] | tuple[Hex, ...]) -> list[Hex]:
    """Those within a yard of the line to the zone's centre, and ahead of the gunner."""
    start, end, points = grid.centre(origin), grid.centre(centre), grid.centres(hexes)
    near = shapely.dwithin(shapely.LineString((start, end)), shapely.points(points), 1 + 1e-6)
    ahead = (points - start) @ np.subtract(end, start) > 1e-6
    return [at for at, inside in zip(hexes, (near & ahead).tolist(), strict=True) if inside]


def threatens(scene: Scene, zone: Zone, token: Token) -> bool:
    gunner = scene.find(zone.owner)
    if (
        gunner is None
        or not zone.left
        or token.id in (zone.owner, *zone.attacked)
        or token.inside
        or token.name == gunner.inside
    ):
        return False
    return not token.has("dead") and bool(in_swath(scene.grid, zone.origin, zone.centre, token.hexes))


def zones_of(scene: Scene, action: Action) -> tuple[Attack, list[Zone]]:
    attack = attack_of(scene, replace(action, options=action.options and replace(action.options, maneuver="attack")))
    centres = action.hexes or tuple(scene.token(each).hex for each in action.targets)
    if not centres or attack.shooter.hex in centres:
        raise Refused(t("gurps.no_zone", "Pick a zone away from the gunner."))
    arm, shooter, options = attack.arm, attack.shooter, attack.options
    counts = options.counts_for(len(centres)) or shared_out(arm.most_shots, len(centres))
    blank = Zone(
        shooter.id,
        shooter.hex,
        centres[0],
        0,
        0,
        weapon=arm.index or 0,
        options=options,
        aim=attack.aim,
        off=action.off,
        modifiers=action.modifiers,
    )
    zones = [
        replace(blank, centre=at, shots=count, left=min(10**9, count * arm.setting(count).pellets))
        for at, count in zip(centres, counts, strict=True)
    ]
    return dataclasses.replace(attack, style="suppression"), zones


def _adjacent(centres: list[Hex]) -> bool:
    joined = centres[:1]
    for each in joined:
        joined += [at for at in dict.fromkeys(centres) if at not in joined and distance(at, each) <= 2]
    return len(joined) == len(centres)


def suppression_refusals(attack: Attack, zones: list[Zone]) -> Iterator[Refusal]:
    yield from not_automatic(attack.arm)
    if len(zones) > 1 and attack.arm.rof.most < 2 * _LEAST_IN_EACH:
        yield Refusal(t("gurps.zones_rof", "Several zones need RoF 10 or more."))
    if len(zones) > 1 and min(zone.shots for zone in zones) < _LEAST_IN_EACH:
        yield Refusal(t("gurps.zones_shots", "Each of several zones needs at least 5 shots."))
    if not _adjacent([zone.centre for zone in zones]):
        yield Refusal(t("gurps.zones_apart", "Zones must be different, with centres at most two hexes apart."))
    if state_of(attack.shooter).moved_yd and not over_a_step(attack.shooter):
        yield Refusal(t("gurps.whole_second", "Suppression fire takes the whole turn, with no step."))
    yield from attack_refusals(attack, sum(zone.shots for zone in zones))
    for zone in zones:
        yield from Shot(attack, on_hex(attack.scene, zone.centre)).reach_refusals()


def suppressing_shot(attack: Attack, zone: Zone, token: Token) -> Shot:
    return Shot(attack, on_figure(attack.scene, token), zone.shots, most_hits=zone.left)


def figures_in_zone(scene: Scene, zone: Zone) -> list[Token]:
    return sorted(
        (each for each in scene.tokens if threatens(scene, zone, each)),
        key=lambda each: distance(zone.origin, each.hex),
    )


def can_hit(shot: Shot) -> bool:
    return shot.need >= LEAST_SKILL and not (shot.view and shot.view.buried)


def suppress(table: Table, action: Action) -> None:
    attack, zones = zones_of(table.scene, action)
    gunner, shots = attack.shooter, sum(zone.shots for zone in zones)
    table.tell(t("gurps.suppresses", "{who} lays down suppression fire.", who=gunner.ref), "heading")
    table.say(
        t(
            "gurps.suppress_shots",
            "{weapon} fires {shots} {shots:shot|shots}.",
            weapon=attack.arm.weapon.name,
            shots=shots,
        )
    )
    take_up(table, attack, past_cover(Shot(attack, on_hex(table.scene, zones[0].centre))), "suppress")
    spend(table, dataclasses.replace(attack, style="aimed"), shots)
    for zone in zones:
        table.add_effect(zone)
    caught = {each.id: each for zone in zones for each in figures_in_zone(table.scene, zone)}
    for token in sorted(caught.values(), key=lambda each: distance(gunner.hex, each.hex)):
        rake(table, token.id)
    make_noise(table, attack)


def rake(table: Table, token_id: int) -> None:
    """Attacks a figure once for each zone that it is in."""
    while zone := next(
        (each for each in table.scene.effects_of(Zone) if threatens(table.scene, each, table.token(token_id))), None
    ):
        token, attack = table.token(token_id), waiting_attack(table.scene, zone, "suppression")
        if attack is None:
            cease_fire(table, zone.owner)
            continue
        marked, shot = replace(zone, attacked=(*zone.attacked, token_id)), suppressing_shot(attack, zone, token)
        table.swap_effect(zone, marked)
        table.tell(t("gurps.under_fire", "{who} comes under suppression fire.", who=token.ref))
        if not can_hit(shot):
            table.say(
                t("gurps.no_stray", "{whom} is too hard to hit to be hit by chance.", whom=token.ref),
                public=t("gurps.missed", "{whom} is not hit.", whom=token.ref),
            )
        elif (struck := fire(table, shot)) is None:
            cease_fire(table, zone.owner)
        elif marked in table.scene.effects:
            table.swap_effect(marked, replace(marked, left=max(0, marked.left - struck)))
