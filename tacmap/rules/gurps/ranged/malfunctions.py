"""Rolls a malfunction and applies it to the weapon."""

from tacmap.rules.engine.dice import THREE_D
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.area.footprints import Footprint
from tacmap.rules.gurps.area.grenades import blow_up_on, release_grenade
from tacmap.rules.gurps.model.sheet import with_weapon
from tacmap.rules.gurps.model.weapon import FAULTS, Weapon
from tacmap.rules.gurps.model.wielded import wield
from tacmap.rules.gurps.ranged.malfunction_table import MalfunctionResult, always_a_dud, fault_for, result_for
from tacmap.rules.gurps.ranged.shot import Shot
from tacmap.text import t

_BURST_BARREL = Weapon(damage="1d+2 cr ex [2d]")


def malfunction(resolution: Resolution, shot: Shot, total: int) -> MalfunctionResult:
    """Rolls on the malfunction table, applies the fault and returns what becomes of the shot."""
    wielded, shooter = shot.wielded, shot.shooter
    kind = wielded.weapon.kind
    resolution.log_gm(
        t("gurps.malfunction", "{total} reaches Malf. {malf}: a malfunction.", total=total, malf=wielded.malf or 0)
    )
    if always_a_dud(wielded):
        return _dud(resolution, shot)
    roll = resolution.roll("malfunction", THREE_D, t("gurps.roll.malfunction", "Malfunction table"), by=shooter)
    fault, result = fault_for(wielded, roll), result_for(wielded, roll)
    resolution.log_gm(t("gurps.malfunction_row", "Malfunction table {roll}: {fault}.", roll=roll, fault=FAULTS[fault]))
    if result == "dud":
        return _dud(resolution, shot)
    if result == "explodes":
        _explode(resolution, shot)
    if result in ("explodes", "late"):
        return result
    if not (kind == "revolver" and fault == "misfire"):
        resolution.put(with_weapon(resolution.token(shooter.id), wielded.id, fault=fault, diagnosed=False))
    if fault == "stoppage":
        resolution.log_public(t("gurps.jams", "{who}'s weapon fires once and jams.", who=shooter.ref))
        return "one_shot"
    resolution.log_public(t("gurps.fails_to_fire", "{who}'s weapon fails to fire.", who=shooter.ref))
    return "nothing"


def _dud(resolution: Resolution, shot: Shot) -> MalfunctionResult:
    """Uses up the shot as a dud. The players cannot tell a dud grenade from one whose fuse is still burning."""
    public = (
        t("gurps.lands", "Something lands, and does not go off yet.") if release_grenade(resolution, shot) else None
    )
    resolution.log_gm(
        t("gurps.dud", "It is a dud."),
        "result",
        public or t("gurps.nothing_happens", "{who}'s attack comes to nothing.", who=shot.shooter.ref),
    )
    return "dud"


def _explode(resolution: Resolution, shot: Shot) -> None:
    shooter, wielded = shot.shooter, shot.wielded
    resolution.log_public(t("gurps.blows_up", "The weapon blows up in {who}'s face.", who=shooter.ref))
    release_grenade(resolution, shot)
    if wielded.weapon.kind != "grenade":
        resolution.put(with_weapon(resolution.token(shooter.id), wielded.id, fault="broken"))
    charge = wielded if wielded.blast else wield(_BURST_BARREL, 10)
    blow_up_on(
        resolution,
        Footprint(resolution.scene.terrain, charge, shooter.position, None, shooter.altitude),
        shooter,
        shooter,
    )
