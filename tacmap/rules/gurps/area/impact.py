"""Resolves an attack that can scatter: where each shot lands, and its burst there."""

from tacmap.geometry.hexes import distance, facing_towards, neighbour
from tacmap.rules.common.panes import break_panes
from tacmap.rules.common.perception import Perception
from tacmap.rules.common.space import comes_down
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.area.blasts import resolve_burst
from tacmap.rules.gurps.area.bursts import Burst
from tacmap.rules.gurps.area.dives import offer_dives
from tacmap.rules.gurps.area.fire_spread import ignite_hex
from tacmap.rules.gurps.area.flames import burst_on_figure, set_ground_alight
from tacmap.rules.gurps.area.footprints import Footprint
from tacmap.rules.gurps.area.grenades import come_to_rest, release_grenade
from tacmap.rules.gurps.area.scatter import arrival, dodge_scatters, scatter, scatter_yd
from tacmap.rules.gurps.combat.defence import Defended
from tacmap.rules.gurps.combat.defence_roll import defend
from tacmap.rules.gurps.harm.formula import Blow
from tacmap.rules.gurps.model.effects import Grenade
from tacmap.rules.gurps.ranged.flight import Stop, glass_on_the_way, stop_on_cover
from tacmap.rules.gurps.ranged.incoming import incoming_shot
from tacmap.rules.gurps.ranged.projectiles import gets_past_cover, land_hit
from tacmap.rules.gurps.ranged.shot import Result, Shot
from tacmap.rules.gurps.ranged.telling import say_if_unhit
from tacmap.rules.gurps.rolls import SuccessRoll
from tacmap.scene import Position
from tacmap.schema import replace
from tacmap.text import t

MOST_BURSTS = 30


def burst_of(shot: Shot, at: Position, altitude: float = 0) -> Burst:
    """The Burst that a shot makes if it lands in a given place."""
    wielded, options, target = shot.wielded, shot.attack.options, shot.target.token
    apex = shot.shooter.position if wielded.weapon.cone else None
    if apex:
        at, altitude = shot.target.position if at.hex == apex.hex else at, target.altitude if target else 0
    footprint = Footprint(shot.attack.scene.terrain, wielded, at, apex, altitude, shot.shooter.altitude)
    halved = shot.past_half and not footprint.is_blast and not wielded.weapon.dissipates
    return Burst(footprint, shot.shooter, defence=options.defense, airburst=options.airburst, halved=halved)


def true_burst(shot: Shot) -> Burst:
    """The Burst of a shot that flies true: on its target, or on whatever stops it."""
    falls = shot.wielded.weapon.kind == "molotov" or bool(shot.wielded.fuse)
    if shot.stopped and shot.stop:
        return burst_of(shot, shot.stop.position, 0 if falls else shot.stop.altitude)
    if (target := shot.target.token) and not falls:
        return burst_of(shot, target.position, target.altitude)
    return burst_of(shot, shot.goal)


def _on_the_cover(shot: Shot) -> Stop | None:
    return stop_on_cover(shot.attack.scene, shot.wielded, shot.source, shot.target)


def _before_the_target(shot: Shot, stop: Stop | None) -> Position:
    """Where a shot is that its target's cover has stopped. A vehicle or a corner may leave no line that is blocked."""
    if stop:
        return stop.position
    (at, level), scene = shot.goal, shot.attack.scene
    return comes_down(scene, Position(neighbour(at, facing_towards(at, shot.shooter.hex)), level)).position


def resolve_area_attack(resolution: Resolution, shot: Shot, check: SuccessRoll, late_s: int = 0) -> int:
    """Lands each shot of an attack that can scatter, and sets it off or leaves its fuse burning.

    Returns how many shots were on target. `late_s` is the delay of a faulty fuse.
    """
    result, target, defended = shot.result(check, shot.placement), shot.target.token, Defended()
    if target and result.hits and not result.critical and not (shot.wielded.spreads or shot.stopped):
        defended = defend(resolution, incoming_shot(shot, resolution.token(target.id)), target.id, result.hits)
    fuse = release_grenade(resolution, shot)
    if late_s:
        fuse = fuse or Grenade(shot.shooter.id, shot.wielded.weapon, 0, shot.target.at)
        fuse = replace(fuse, seconds=fuse.seconds + late_s)
    if not result.hits:
        resolution.log_public(t("gurps.goes_wide", "{who}'s attack goes wide.", who=shot.shooter.ref))
    elif shot.stopped:
        resolution.log_public(t("gurps.stopped_short", "It strikes something on the way."))
    if result.hits or not shot.stop:
        _break_glass(resolution, shot)
    for n in range(min(shot.projectiles, MOST_BURSTS)):
        at, direct = arrival(shot), n < result.hits - defended.avoided
        if n >= result.hits:
            at = scatter(
                resolution, shot, scatter_yd(shot, n * shot.rcl - check.margin if check.success else check.margin)
            )
        elif not direct and defended.check and defended.choice.startswith("dodge") and dodge_scatters(shot):
            at = scatter(resolution, shot, scatter_yd(shot, defended.check.margin, dodged=True))
        if not n:
            resolution.landed, resolution.scatter_yd = at.hex, 0 if direct else distance(at.hex, shot.target.at)
        if shot.wielded.weapon.kind == "molotov":
            _shatter(
                resolution, shot, at, direct, blocked=n < result.hits and not direct and defended.choice == "block"
            )
        elif fuse and fuse.seconds:
            come_to_rest(resolution, fuse.moved_to(at))
        elif direct:
            _on_target(resolution, shot, result, n)
        else:
            _off_target(resolution, shot, at)
    if target and not result.hits and all(hit.on != target.name for hit in resolution.hits):
        resolution.befalls(target, "missed")
    elif target and shot.stopped and all(hit.on != target.name for hit in resolution.hits):
        resolution.befalls(target, "covered")
    return result.hits - defended.avoided


def _break_glass(resolution: Resolution, shot: Shot) -> None:
    """Breaks the panes that a grenade, a bottle or a shell goes through or bursts on."""
    scene, wielded = shot.attack.scene, shot.wielded
    if not wielded.weapon.cone and wielded.weapon.kind != "innate":
        source = Perception(scene).body(shot.shooter).muzzle if shot.lobbed else shot.source
        break_panes(resolution, glass_on_the_way(scene, wielded, source, shot.target, shot.lobbed))


def _off_target(resolution: Resolution, shot: Shot, at: Position) -> None:
    if shot.wielded.weapon.flask:
        resolution.log_public(t("gurps.flask_breaks", "The flask breaks on the ground."))
    resolve_burst(resolution, burst_of(shot, at))


def _shatter(resolution: Resolution, shot: Shot, at: Position, direct: bool, blocked: bool) -> None:
    target = shot.target.token
    if target and (direct or blocked) and not shot.stopped:
        if direct and not gets_past_cover(resolution, shot):
            say_if_unhit(resolution, target, len(resolution.hits))
            at = _before_the_target(shot, _on_the_cover(shot))
        elif burst_on_figure(resolution, shot, resolution.token(target.id), blocked):
            return
    aimed_at = target.id if target and at == shot.goal else None  # He has had his defence.
    offer_dives(resolution, burst_of(shot, at)._replace(struck=aimed_at))
    set_ground_alight(resolution, shot.shooter, at, shot.wielded.area_yd or 1)
    fuel = shot.target.cover if direct and not shot.stopped else None
    ignite_hex(resolution, shot.shooter, at, Blow(shot.wielded.damage), fuel)


def _on_target(resolution: Resolution, shot: Shot, result: Result, n: int) -> None:
    target, burst = shot.target, true_burst(shot)
    if shot.wielded.spreads or shot.stopped:
        resolve_burst(resolution, burst)
    elif target.token and land_hit(resolution, shot, result, n):
        resolve_burst(resolution, burst._replace(struck=target.token.id))
    elif target.token:
        stop = _on_the_cover(shot)
        burst = burst_of(shot, _before_the_target(shot, stop), stop.altitude if stop else 0)
        resolution.landed = burst.footprint.centre
        resolve_burst(resolution, burst)
    else:
        land_hit(resolution, shot, result, n)
        resolve_burst(resolution, burst._replace(struck_cover=target.cover.id if target.cover else None))
