"""An attacker, his weapon and his manoeuvre: the part of an attack that is the same for every target."""

from dataclasses import dataclass
from typing import Literal

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Refusal
from tacmap.rules.common.figures import facing_its_mark
from tacmap.rules.engine.modifiers import Modifier
from tacmap.rules.engine.resolution import Refused
from tacmap.rules.gurps.combat.maneuvers import bound, over_a_step, unable
from tacmap.rules.gurps.combat.movement import half_move_yd
from tacmap.rules.gurps.model.body import free_hands
from tacmap.rules.gurps.model.effects import Interrupt
from tacmap.rules.gurps.model.options import Options, options_of
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.rules.gurps.model.state import Aim
from tacmap.rules.gurps.model.weapon import FAULTS
from tacmap.rules.gurps.model.wielded import Arm, arm_of
from tacmap.scene import Scene, Token
from tacmap.text import Text, t

Style = Literal["aimed", "suppression", "opportunity"]


@dataclass(frozen=True)
class Attack:
    scene: Scene
    action: Action
    shooter: Token
    arm: Arm
    maneuver: str = "attack"
    aim: Aim | None = None
    style: Style = "aimed"
    extra: tuple[Modifier, ...] = ()
    stray: bool = False
    """The shot was meant for someone else."""

    @property
    def options(self) -> Options:
        return options_of(self.action)

    @property
    def malf(self) -> int | None:
        return self.arm.malf if self.scene.switches.malfunctions and not self.stray else None


def attack_of(scene: Scene, action: Action, arm: Arm | None = None) -> Attack:
    """Raises Refused if there is no weapon."""
    shooter, options = facing_its_mark(scene, action), options_of(action)
    sheet, arm = sheet_of(shooter), arm or arm_of(shooter, action.weapon, options.points)
    maneuver = options.maneuver or ("move_and_attack" if sheet.state.moved_yd > sheet.step_yd else "attack")
    aim = sheet.state.aim
    steady = aim and aim.weapon == arm.index and maneuver in ("attack", "determined")
    return Attack(scene, action, shooter, arm, maneuver, aim if steady else None)


def weapon_trouble(arm: Arm) -> Text | None:
    """Why a weapon cannot be used as it is."""
    weapon = arm.weapon
    if weapon.fault:
        return t(
            "gurps.out_of_action", "{weapon} is out of action: {fault}.", weapon=weapon.name, fault=FAULTS[weapon.fault]
        )
    if arm.rounds == 0:
        return t("gurps.empty", "{weapon} has nothing left to shoot or throw.", weapon=weapon.name)
    if not weapon.ready:
        return t("gurps.unready", "{weapon} is not ready.", weapon=weapon.name)
    if weapon.armed is False and weapon.kind in ("grenade", "molotov"):
        return t("gurps.not_armed", "{weapon} must first be armed or lit.", weapon=weapon.name)
    return None


def readiness(attack: Attack) -> tuple[Refusal, ...]:
    """What keeps the figure from using this weapon at all."""
    shooter, arm = attack.shooter, attack.arm
    hands, least_st = free_hands(sheet_of(shooter)), arm.strength.least
    strong = least_st and arm.user_st >= least_st * (3 if arm.strength.has("‡") else 1.5)
    reasons = [weapon_trouble(arm)]
    if arm.weapon.kind != "innate" and hands < (2 if arm.two_handed and not (strong or arm.on_tripod) else 1):
        reasons.append(
            t("gurps.no_hands", "{who} lacks the hands for {weapon}.", who=shooter.ref, weapon=arm.weapon.name)
        )
    held = bound(attack.scene, shooter, "arm", "hand")
    return (*unable(shooter, "pinned"), *held, *(Refusal(reason) for reason in reasons if reason))


def attack_refusals(attack: Attack, shots: int) -> tuple[Refusal, ...]:
    """`shots` is all that leaves the weapon."""
    shooter, arm, maneuver = attack.shooter, attack.arm, attack.maneuver
    if shots < 1:
        raise Refused(t("gurps.no_shots", "Fire at least one shot."))
    moved_yd, name = sheet_of(shooter).state.moved_yd, arm.weapon.name
    reasons = []
    if arm.rounds != 0 and shots > arm.most_shots:
        reasons.append(
            t(
                "gurps.too_many",
                "That takes {shots} shots; {weapon} can fire {most}.",
                shots=shots,
                weapon=name,
                most=arm.most_shots,
            )
        )
    if shots < arm.least_shots:
        reasons.append(
            t("gurps.too_few", "{weapon} is full-auto only: fire at least {least}.", weapon=name, least=arm.least_shots)
        )
    if arm.on_tripod and not shooter.inside and (moved_yd or maneuver in ("move_and_attack", "pop_up")):
        reasons.append(t("gurps.tripod_moves", "A gunner cannot move in a turn in which he fires from a mount."))
    if maneuver == "determined" and moved_yd > half_move_yd(shooter):
        reasons.append(t("gurps.over_half_move", "An All-Out Attack allows only half Move."))
    if arm.weapon.guidance and maneuver in ("move_and_attack", "pop_up"):
        reasons.append(t("gurps.guided_moves", "A guided or homing weapon allows only a step."))
    if maneuver == "pop_up" and arm.weapon.kind == "bow":
        reasons.append(t("gurps.no_pop_up", "A bow or sling cannot make a pop-up attack."))
    stepping = over_a_step(shooter) if maneuver in ("attack", "pop_up") else ()
    return (*readiness(attack), *map(Refusal, reasons), *stepping)


def not_automatic(arm: Arm) -> tuple[Refusal, ...]:
    return (Refusal(t("gurps.not_automatic", "That needs a weapon of RoF 5 or more.")),) * (not arm.automatic)


def waiting_attack(scene: Scene, waiting: Interrupt, style: Style) -> Attack | None:
    """None if the gunner or his weapon has dropped out since."""
    gunner = scene.find(waiting.owner)
    if gunner is None or unable(gunner, "pinned") or waiting.weapon >= len(sheet_of(gunner).weapons):
        return None
    arm = arm_of(gunner, waiting.weapon, waiting.options.points)
    action = Action(gunner.id, "shoot", waiting.options, waiting.weapon, off=waiting.off, modifiers=waiting.modifiers)
    return None if arm.weapon.fault else Attack(scene, action, gunner, arm, aim=waiting.aim, style=style)
