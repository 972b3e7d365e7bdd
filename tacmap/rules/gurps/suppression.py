"""Suppression fire: zones and swaths that last until the gunner's next turn."""

import dataclasses
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
import shapely

from tacmap.geometry.hexes import Grid, Hex, distance, line, ring
from tacmap.rules.action import Action
from tacmap.rules.gurps import firing
from tacmap.rules.gurps.acting import doing, over_a_step, second_action
from tacmap.rules.gurps.area_panel import FIGURE
from tacmap.rules.gurps.attack import Attack, attack_of, attack_refusals, not_automatic, waiting_attack
from tacmap.rules.gurps.controls import SHOTS, defence_control, shooter_controls
from tacmap.rules.gurps.effects import Zone
from tacmap.rules.gurps.falling import cease_fire
from tacmap.rules.gurps.marks import on_figure, on_hex
from tacmap.rules.gurps.sheet import state_of
from tacmap.rules.gurps.shot import Shot
from tacmap.rules.gurps.spraying import shared_out
from tacmap.rules.gurps.state import MANEUVERS
from tacmap.rules.gurps.success import LEAST_SKILL
from tacmap.rules.plan import Plan, Refusal, Sheet
from tacmap.rules.shapes import Hexes, Line, Marker, Shape
from tacmap.rules.table import Refused, Table
from tacmap.scene import Scene, Token
from tacmap.schema import Choice, Control, replace
from tacmap.text import percent, t, verbatim

SUPPRESS = MANEUVERS["suppress"]
_LEAST_IN_EACH = 5
_MOST_SHADED_YD = 500
_HEADINGS = (FIGURE, t("gurps.column.zone", "Zone"), t("gurps.column.need", "Roll"), t("gurps.column.hit", "Hit"))


def in_swath(grid: Grid, origin: Hex, centre: Hex, hexes: list[Hex] | tuple[Hex, ...]) -> list[Hex]:
    """Those within a yard of the line to the zone's centre, and ahead of the gunner."""
    start, end, points = grid.centre(origin), grid.centre(centre), grid.centres(hexes)
    near = shapely.dwithin(shapely.LineString((start, end)), shapely.points(points), 1 + 1e-6)
    ahead = (points - start) @ np.subtract(end, start) > 1e-6
    return [at for at, inside in zip(hexes, (near & ahead).tolist(), strict=True) if inside]


@lru_cache(maxsize=64)
def swath(grid: Grid, origin: Hex, centre: Hex) -> tuple[Hex, ...]:
    """For drawing. Of a very long one, only the two ends."""
    spine = line(origin, centre)
    spine = spine if len(spine) <= _MOST_SHADED_YD else spine[: _MOST_SHADED_YD // 2] + spine[-_MOST_SHADED_YD // 2 :]
    return tuple(
        in_swath(grid, origin, centre, list(dict.fromkeys(at for each in spine for at in (each, *ring(each, 1)))))
    )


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


def zone_shapes(grid: Grid, zone: Zone) -> Iterator[Shape]:
    yield Hexes(swath(grid, zone.origin, zone.centre), tone="warning", public=True, betrays=(zone.owner,))
    yield Line(
        (grid.centre(zone.origin), grid.centre(zone.centre)),
        dashed=True,
        tone="warning",
        public=True,
        betrays=(zone.owner,),
    )
    yield Hexes((zone.centre, *ring(zone.centre, 1)), tone="danger", public=True)
    yield Marker(
        grid.centre(zone.centre),
        "cross",
        tone="danger",
        label=t("gurps.zone_label", "Suppressed: {left} left", left=zone.left),
    )


def _zones(scene: Scene, action: Action) -> tuple[Attack, list[Zone]]:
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


def _refusals(attack: Attack, zones: list[Zone]) -> Iterator[Refusal]:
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


def _shot(attack: Attack, zone: Zone, token: Token) -> Shot:
    return Shot(attack, on_figure(attack.scene, token), zone.shots, most_hits=zone.left)


def _caught(scene: Scene, zone: Zone) -> list[Token]:
    return sorted(
        (each for each in scene.tokens if threatens(scene, zone, each)),
        key=lambda each: distance(zone.origin, each.hex),
    )


def plan_suppress(scene: Scene, action: Action) -> Plan:
    attack, zones = _zones(scene, action)
    shots = [(n, _shot(attack, zone, each)) for n, zone in enumerate(zones, 1) for each in _caught(scene, zone)]
    rows = tuple(
        tuple(map(verbatim, (shot.mark.name, n, shot.need, percent(shot.chance(shot.need) * _can_hit(shot)))))
        for n, shot in shots
    )
    friends = dict.fromkeys(
        each.ref for _, shot in shots if (each := shot.mark.token) and not each.opposes(attack.shooter)
    )
    labels = tuple(Choice(n, t("gurps.zone_n", "Zone {n}", n=n)) for n in range(1, len(zones) + 1))
    counts = Control(
        "shots", SHOTS, "numbers", tuple(zone.shots for zone in zones), labels, 1, max(1, attack.arm.rof.most)
    )
    sample = Shot(attack, on_hex(scene, zones[0].centre), zones[0].shots)
    return Plan(
        doing(attack.shooter, SUPPRESS),
        tuple(dict.fromkeys(_refusals(attack, zones))),
        attack=True,
        caption=t(
            "gurps.caption.suppress",
            "Suppress · {shots} {shots:shot|shots} · {yards} yd",
            shots=sum(counts.value),
            yards=sample.range_yd,
        ),
        modifiers=sample.lines,
        need=t("gurps.need.suppress", "Open fire; hits on ≤ {need}", need=sample.need),
        controls=(
            counts,
            *shooter_controls(attack, maneuvers=False),
            defence_control(attack, ("dodge", "dodge_and_drop"), folded=True),
        ),
        table=Sheet(_HEADINGS, rows) if rows else None,
        warnings=(
            *second_action(attack.shooter),
            *(t("gurps.warn.between", "{who} is in the line of fire.", who=each) for each in friends),
        ),
        notes=(
            t(
                "gurps.note.suppress",
                "Anyone who enters before the gunner's next turn is attacked. The gunner cannot defend.",
            ),
        ),
        shapes=tuple(shape for zone in zones for shape in zone_shapes(scene.grid, zone)),
    )


def _can_hit(shot: Shot) -> bool:
    return shot.need >= LEAST_SKILL and not (shot.view and shot.view.buried)


def suppress(table: Table, action: Action) -> None:
    attack, zones = _zones(table.scene, action)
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
    firing.take_up(table, attack, firing.past_cover(Shot(attack, on_hex(table.scene, zones[0].centre))), "suppress")
    firing.spend(table, dataclasses.replace(attack, style="aimed"), shots)
    for zone in zones:
        table.add_effect(zone)
    caught = {each.id: each for zone in zones for each in _caught(table.scene, zone)}
    for token in sorted(caught.values(), key=lambda each: distance(gunner.hex, each.hex)):
        rake(table, token.id)
    firing.make_noise(table, attack)


def rake(table: Table, token_id: int) -> None:
    """Attacks a figure once for each zone that it is in."""
    while zone := next(
        (each for each in table.scene.effects_of(Zone) if threatens(table.scene, each, table.token(token_id))), None
    ):
        token, attack = table.token(token_id), waiting_attack(table.scene, zone, "suppression")
        if attack is None:
            cease_fire(table, zone.owner)
            continue
        marked, shot = replace(zone, attacked=(*zone.attacked, token_id)), _shot(attack, zone, token)
        table.swap_effect(zone, marked)
        table.tell(t("gurps.under_fire", "{who} comes under suppression fire.", who=token.ref))
        if not _can_hit(shot):
            table.say(
                t("gurps.no_stray", "{whom} is too hard to hit to be hit by chance.", whom=token.ref),
                public=t("gurps.missed", "{whom} is not hit.", whom=token.ref),
            )
        elif (struck := firing.fire(table, shot)) is None:
            cease_fire(table, zone.owner)
        elif marked in table.scene.effects:
            table.swap_effect(marked, replace(marked, left=max(0, marked.left - struck)))
