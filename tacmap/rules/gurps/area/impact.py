"""Resolves an attack that can scatter: where each shot lands, and its burst there."""

from tacmap.geometry.hexes import Hex, distance, facing_towards, neighbour
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.area.blasts import resolve_burst
from tacmap.rules.gurps.area.bursts import Burst
from tacmap.rules.gurps.area.dives import offer_dives
from tacmap.rules.gurps.area.fire_spread import ignite_hex
from tacmap.rules.gurps.area.flames import burst_on_figure, set_ground_alight
from tacmap.rules.gurps.area.footprints import Footprint
from tacmap.rules.gurps.area.grenades import come_to_rest, release_grenade
from tacmap.rules.gurps.area.scatter import dodge_scatters, scatter, scatter_yd
from tacmap.rules.gurps.combat.defence import Defended, defend
from tacmap.rules.gurps.harm.formula import Blow
from tacmap.rules.gurps.model.effects import Grenade
from tacmap.rules.gurps.ranged.incoming import incoming_shot
from tacmap.rules.gurps.ranged.projectiles import land_hit
from tacmap.rules.gurps.ranged.shot import Result, Shot
from tacmap.rules.gurps.rolls import SuccessRoll
from tacmap.schema import replace
from tacmap.text import t

MOST_BURSTS = 30


def burst_of(shot: Shot, at: Hex, on_target: bool = False) -> Burst:
    """The Burst that a shot makes if it lands in a given hex."""
    wielded, options, target = shot.wielded, shot.attack.options, shot.target.token
    altitude = target.altitude if target and (on_target or wielded.weapon.cone) else 0
    apex = shot.shooter.hex if wielded.weapon.cone else None
    at = shot.target.at if at == apex else at  # A cone needs a direction.
    footprint = Footprint(shot.attack.scene.grid, wielded, at, apex, altitude, shot.shooter.altitude)
    halved = shot.past_half and not footprint.is_blast and not wielded.weapon.dissipates
    return Burst(footprint, shot.shooter, defence=options.defense, airburst=options.airburst, halved=halved)


def resolve_area_attack(resolution: Resolution, shot: Shot, check: SuccessRoll, late_s: int = 0) -> int:
    """Lands each shot of an attack that can scatter, and sets it off or leaves its fuse burning.

    Returns how many shots were on target. `late_s` is the delay of a faulty fuse.
    """
    result, target, defended = shot.result(check, shot.placement), shot.target.token, Defended()
    if target and result.hits and not result.critical and not shot.wielded.spreads:
        defended = defend(resolution, incoming_shot(shot, resolution.token(target.id)), target.id, result.hits)
    fuse = release_grenade(resolution, shot)
    if late_s:
        fuse = fuse or Grenade(shot.shooter.id, shot.wielded.weapon, 0, shot.target.at)
        fuse = replace(fuse, seconds=fuse.seconds + late_s)
    if not result.hits:
        resolution.log_public(t("gurps.goes_wide", "{who}'s attack goes wide.", who=shot.shooter.ref))
    for n in range(min(shot.projectiles, MOST_BURSTS)):
        at, direct = shot.target.at, n < result.hits - defended.avoided
        if n >= result.hits:
            at = scatter(
                resolution, shot, scatter_yd(shot, n * shot.rcl - check.margin if check.success else check.margin)
            )
        elif not direct and defended.check and defended.choice.startswith("dodge") and dodge_scatters(shot):
            at = scatter(resolution, shot, scatter_yd(shot, defended.check.margin, dodged=True))
        if not n:
            resolution.landed, resolution.scatter_yd = at, distance(at, shot.target.at)
        if shot.wielded.weapon.kind == "molotov":
            _shatter(
                resolution, shot, at, direct, blocked=n < result.hits and not direct and defended.choice == "block"
            )
        elif fuse and fuse.seconds:
            come_to_rest(resolution, replace(fuse, at=at))
        elif direct:
            _on_target(resolution, shot, result, n)
        else:
            _off_target(resolution, shot, at)
    if target and not result.hits and all(hit.on != target.name for hit in resolution.hits):
        resolution.befalls(target, "missed")
    return result.hits - defended.avoided


def _off_target(resolution: Resolution, shot: Shot, at: Hex) -> None:
    if shot.wielded.weapon.flask:
        resolution.log_public(t("gurps.flask_breaks", "The flask breaks on the ground."))
    resolve_burst(resolution, burst_of(shot, at))


def _shatter(resolution: Resolution, shot: Shot, at: Hex, direct: bool, blocked: bool) -> None:
    target = shot.target.token
    if not (target and (direct or blocked) and burst_on_figure(resolution, shot, resolution.token(target.id), blocked)):
        aimed_at = target.id if target and at == shot.target.at else None  # He has had his defence.
        offer_dives(resolution, burst_of(shot, at)._replace(struck=aimed_at))
        set_ground_alight(resolution, shot.shooter, at, shot.wielded.area_yd or 1)
        ignite_hex(resolution, shot.shooter, at, Blow(shot.wielded.damage), shot.target.cover if direct else None)


def _on_target(resolution: Resolution, shot: Shot, result: Result, n: int) -> None:
    target, burst = shot.target, burst_of(shot, shot.target.at, on_target=True)
    if shot.wielded.spreads:
        resolve_burst(resolution, burst)
    elif target.token and land_hit(resolution, shot, result, n):
        resolve_burst(resolution, burst._replace(struck=target.token.id))
    elif target.token:  # It burst on the cover, which is on the attacker's side of the target.
        resolve_burst(resolution, burst_of(shot, neighbour(target.at, facing_towards(target.at, shot.shooter.hex))))
    else:
        land_hit(resolution, shot, result, n)
        resolve_burst(resolution, burst._replace(struck_cover=target.cover.id if target.cover else None))
