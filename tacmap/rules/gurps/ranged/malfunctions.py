"""The malfunction table, and what it means for each kind of weapon."""

from typing import Literal

from tacmap.rules.common.weapons import NO_ID
from tacmap.rules.engine.dice import THREE_D
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.area.footprints import Footprint
from tacmap.rules.gurps.area.grenades import blow_up_on, release_grenade
from tacmap.rules.gurps.model.sheet import with_weapon
from tacmap.rules.gurps.model.weapon import FAULTS, Fault, Weapon
from tacmap.rules.gurps.model.wielded import Wielded, wield
from tacmap.rules.gurps.ranged.shot import Shot
from tacmap.text import t

MalfunctionResult = Literal["nothing", "spent", "one_shot", "late"]
"""What a malfunction does to the shot.

`nothing`: nothing leaves the weapon. `spent`: the round is gone to no effect. `one_shot`: one shot is fired. `late`:
the grenade flies but goes off late.
"""

_BURST_BARREL = Weapon(damage="1d+2 cr ex [2d]")


def can_explode(wielded: Wielded) -> bool:
    weapon = wielded.weapon
    repeats = weapon.kind == "revolver" or wielded.rof.most > 1 or (wielded.shots.capacity or 1) > 1
    risky = weapon.kind == "grenade" or weapon.breechloader or repeats
    return weapon.kind in ("firearm", "revolver", "grenade") and (weapon.tl <= 3 or (weapon.tl == 4 and risky))


def malfunction(resolution: Resolution, shot: Shot, total: int) -> MalfunctionResult:
    """Rolls on the malfunction table, applies the fault and returns what becomes of the shot."""
    wielded, shooter = shot.wielded, shot.shooter
    kind = wielded.weapon.kind
    resolution.log_gm(
        t("gurps.malfunction", "{total} reaches Malf. {malf}: a malfunction.", total=total, malf=wielded.malf or 0)
    )
    if kind == "molotov" or (wielded.weapon.guidance and wielded.id == NO_ID):  # A missile in flight cannot jam.
        return _dud(resolution, shot)
    roll = resolution.roll("malfunction", THREE_D, t("gurps.roll.malfunction", "Malfunction table"), by=shooter)
    fault: Fault = "mechanical" if roll <= 4 or roll >= 15 else "stoppage" if 9 <= roll <= 11 else "misfire"
    fault = "mechanical" if kind == "beam" and fault == "stoppage" else fault
    resolution.log_gm(t("gurps.malfunction_row", "Malfunction table {roll}: {fault}.", roll=roll, fault=FAULTS[fault]))
    if roll >= 15 and can_explode(wielded):
        _explode(resolution, shot)
        return "spent"
    if kind == "grenade":
        return "late" if fault == "mechanical" else _dud(resolution, shot)
    if fault == "stoppage" and wielded.shots.disposable:
        return _dud(resolution, shot)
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
    return "spent"


def _explode(resolution: Resolution, shot: Shot) -> None:
    shooter, wielded = shot.shooter, shot.wielded
    resolution.log_public(t("gurps.blows_up", "The weapon blows up in {who}'s face.", who=shooter.ref))
    release_grenade(resolution, shot)
    if wielded.weapon.kind != "grenade":
        resolution.put(with_weapon(resolution.token(shooter.id), wielded.id, fault="broken"))
    charge = wielded if wielded.blast else wield(_BURST_BARREL, 10)
    blow_up_on(
        resolution, Footprint(resolution.scene.grid, charge, shooter.hex, None, shooter.altitude), shooter, shooter
    )
