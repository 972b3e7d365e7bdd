"""Brings down an attack that scatters, and sets it off."""

from tacmap.geometry.hexes import Hex, distance, facing_towards, neighbour
from tacmap.rules.engine.resolution import Table
from tacmap.rules.gurps.area.blasts import Burst, go_off
from tacmap.rules.gurps.area.fire_spread import touch_off
from tacmap.rules.gurps.area.flames import burst_on_figure, set_ground_alight
from tacmap.rules.gurps.area.footprints import Footprint
from tacmap.rules.gurps.area.grenades import come_to_rest, let_go
from tacmap.rules.gurps.area.scatter import dodge_scatters, scatter, scatter_yd
from tacmap.rules.gurps.combat.defence import Defended, defend
from tacmap.rules.gurps.harm.formula import Blow
from tacmap.rules.gurps.model.effects import Grenade
from tacmap.rules.gurps.ranged.projectiles import land_hit
from tacmap.rules.gurps.ranged.shot import Result, Shot
from tacmap.rules.gurps.rolls import Check
from tacmap.schema import replace

MOST_BURSTS = 30


def burst_of(shot: Shot, at: Hex, on_target: bool = False) -> Burst:
    arm, options, target = shot.arm, shot.attack.options, shot.mark.token
    altitude = target.altitude if target and (on_target or arm.weapon.cone) else 0
    apex = shot.shooter.hex if arm.weapon.cone else None
    at = shot.mark.at if at == apex else at  # A cone needs a direction.
    footprint = Footprint(shot.attack.scene.grid, arm, at, apex, altitude, shot.shooter.altitude)
    halved = shot.past_half and not footprint.is_blast and not arm.weapon.dissipates
    return Burst(footprint, shot.shooter, defence=options.defense, airburst=options.airburst, halved=halved)


def bring_down(table: Table, shot: Shot, check: Check, late_s: int = 0) -> int:
    """Returns how many shots were on target. `late_s` is the delay of a faulty fuse."""
    result, target, defended = shot.result(check, shot.way), shot.mark.token, Defended()
    if target and result.hits and not result.critical and not shot.arm.spreads:
        defended = defend(table, shot, target.id, result.hits)
    fuse = let_go(table, shot)
    if late_s:
        fuse = fuse or Grenade(shot.shooter.id, shot.arm.weapon, 0, shot.mark.at)
        fuse = replace(fuse, seconds=fuse.seconds + late_s)
    for n in range(min(shot.projectiles, MOST_BURSTS)):
        at, direct = shot.mark.at, n < result.hits - defended.avoided
        if n >= result.hits:
            at = scatter(table, shot, scatter_yd(shot, n * shot.rcl - check.margin if check.success else check.margin))
        elif not direct and defended.check and defended.choice.startswith("dodge") and dodge_scatters(shot):
            at = scatter(table, shot, scatter_yd(shot, defended.check.margin, dodged=True))
        if not n:
            table.landed, table.scatter_yd = at, distance(at, shot.mark.at)
        if shot.arm.weapon.kind == "molotov":
            _shatter(table, shot, at, direct, blocked=n < result.hits and not direct and defended.choice == "block")
        elif fuse and fuse.seconds:
            come_to_rest(table, replace(fuse, at=at))
        elif direct:
            _on_target(table, shot, result, n)
        else:
            go_off(table, burst_of(shot, at))
    return result.hits - defended.avoided


def _shatter(table: Table, shot: Shot, at: Hex, direct: bool, blocked: bool) -> None:
    target = shot.mark.token
    if not (target and (direct or blocked) and burst_on_figure(table, shot, table.token(target.id), blocked)):
        set_ground_alight(table, shot.shooter, at, shot.arm.area_yd or 1)
        touch_off(table, shot.shooter, at, Blow(shot.arm.damage), shot.mark.cover if direct else None)


def _on_target(table: Table, shot: Shot, result: Result, n: int) -> None:
    mark, burst = shot.mark, burst_of(shot, shot.mark.at, on_target=True)
    if shot.arm.spreads:
        go_off(table, burst)
    elif mark.token and land_hit(table, shot, result, n):
        go_off(table, burst._replace(struck=mark.token.id))
    elif mark.token:  # It burst on the cover, which is on the attacker's side of the target.
        go_off(table, burst_of(shot, neighbour(mark.at, facing_towards(mark.at, shot.shooter.hex))))
    else:
        land_hit(table, shot, result, n)
        go_off(table, burst._replace(struck_cover=mark.cover.id if mark.cover else None))
