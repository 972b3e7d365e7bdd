"""The malfunction table, and what it means for each kind of weapon."""

from typing import Literal

from tacmap.rules.engine.dice import THREE_D
from tacmap.rules.engine.resolution import Table
from tacmap.rules.gurps.area.footprints import Footprint
from tacmap.rules.gurps.area.grenades import blow_up_on, let_go
from tacmap.rules.gurps.model.sheet import with_weapon
from tacmap.rules.gurps.model.weapon import FAULTS, Fault, Weapon
from tacmap.rules.gurps.model.wielded import Arm, armed_with
from tacmap.rules.gurps.ranged.shot import Shot
from tacmap.text import t

Sequel = Literal["nothing", "spent", "one_shot", "late"]
"""Nothing leaves the weapon; the round is gone to no effect; one shot is fired; the grenade flies but is late."""

_BURST_BARREL = Weapon(damage="1d+2 cr ex [2d]")


def can_explode(arm: Arm) -> bool:
    weapon = arm.weapon
    repeats = weapon.kind == "revolver" or arm.rof.most > 1 or (arm.shots.capacity or 1) > 1
    risky = weapon.kind == "grenade" or weapon.breechloader or repeats
    return weapon.kind in ("firearm", "revolver", "grenade") and (weapon.tl <= 3 or (weapon.tl == 4 and risky))


def malfunction(table: Table, shot: Shot, total: int) -> Sequel:
    arm, shooter = shot.arm, shot.shooter
    kind = arm.weapon.kind
    table.say(t("gurps.malfunction", "{total} reaches Malf. {malf}: a malfunction.", total=total, malf=arm.malf or 0))
    if kind == "molotov" or (arm.weapon.guidance and arm.index is None):  # A missile in flight cannot jam.
        return _dud(table, shot)
    roll = table.roll("malfunction", THREE_D, t("gurps.roll.malfunction", "Malfunction table"), by=shooter)
    fault: Fault = "mechanical" if roll <= 4 or roll >= 15 else "stoppage" if 9 <= roll <= 11 else "misfire"
    fault = "mechanical" if kind == "beam" and fault == "stoppage" else fault
    table.say(t("gurps.malfunction_row", "Malfunction table {roll}: {fault}.", roll=roll, fault=FAULTS[fault]))
    if roll >= 15 and can_explode(arm):
        _explode(table, shot)
        return "spent"
    if kind == "grenade":
        return "late" if fault == "mechanical" else _dud(table, shot)
    if fault == "stoppage" and arm.shots.disposable:
        return _dud(table, shot)
    if not (kind == "revolver" and fault == "misfire"):
        table.put(with_weapon(table.token(shooter.id), arm.index, fault=fault, diagnosed=False))
    if fault == "stoppage":
        table.tell(t("gurps.jams", "{who}'s weapon fires once and jams.", who=shooter.ref))
        return "one_shot"
    table.tell(t("gurps.fails_to_fire", "{who}'s weapon fails to fire.", who=shooter.ref))
    return "nothing"


def _dud(table: Table, shot: Shot) -> Sequel:
    """The players cannot tell a dud grenade from one whose fuse is still burning."""
    public = t("gurps.lands", "Something lands, and does not go off yet.") if let_go(table, shot) else None
    table.say(
        t("gurps.dud", "It is a dud."),
        "result",
        public or t("gurps.nothing_happens", "{who}'s attack comes to nothing.", who=shot.shooter.ref),
    )
    return "spent"


def _explode(table: Table, shot: Shot) -> None:
    shooter, arm = shot.shooter, shot.arm
    table.tell(t("gurps.blows_up", "The weapon blows up in {who}'s face.", who=shooter.ref))
    let_go(table, shot)
    if arm.weapon.kind != "grenade":
        table.put(with_weapon(table.token(shooter.id), arm.index, fault="broken"))
    charge = arm if arm.blast else armed_with(_BURST_BARREL, None, 10)
    blow_up_on(table, Footprint(table.scene.grid, charge, shooter.hex, None, shooter.altitude), shooter, shooter)
