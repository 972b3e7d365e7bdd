"""An attacker, his weapon and his manoeuvre: the part of an attack that is the same for every target."""

from dataclasses import dataclass
from typing import Literal

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Refusal
from tacmap.rules.common.figures import facing_its_target
from tacmap.rules.common.weapons import find_weapon
from tacmap.rules.engine.modifiers import Modifier
from tacmap.rules.engine.resolution import Refused
from tacmap.rules.gurps.combat.maneuvers import incapacity_refusals, snare_refusals, snares_on, step_refusals
from tacmap.rules.gurps.combat.movement import half_move_yd
from tacmap.rules.gurps.model.attacks import attack_under_way
from tacmap.rules.gurps.model.body import free_hands
from tacmap.rules.gurps.model.effects import WaitingFire
from tacmap.rules.gurps.model.in_hand import wielded_weapon
from tacmap.rules.gurps.model.options import AttackOptions, options_of
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.rules.gurps.model.state import Aim
from tacmap.rules.gurps.model.weapon import FAULTS
from tacmap.rules.gurps.model.wielded import Wielded
from tacmap.scene import Scene, Token
from tacmap.text import Text, t

Style = Literal["aimed", "suppression", "opportunity"]


@dataclass(frozen=True)
class Attack:
    scene: Scene
    action: Action
    shooter: Token
    wielded: Wielded
    maneuver: str = "attack"
    aim: Aim | None = None
    style: Style = "aimed"
    extra: tuple[Modifier, ...] = ()
    stray: bool = False
    """Whether the shot was meant for someone else."""
    passed: tuple[int, ...] = ()
    """The figures that a stray has already gone by or through, and so cannot hit."""

    @property
    def options(self) -> AttackOptions:
        return options_of(self.action)

    @property
    def fp_cost(self) -> int:
        """The FP paid for each shot."""
        return self.wielded.fp_cost if self.options.fp is None else self.options.fp

    @property
    def malf(self) -> int | None:
        return self.wielded.malf if self.scene.switches.malfunctions and not self.stray else None


def attack_of(scene: Scene, action: Action, wielded: Wielded | None = None) -> Attack:
    """The Attack that an action describes, with its manoeuvre and any aim. Raises Refused if there is no weapon."""
    shooter, options = facing_its_target(scene, action), options_of(action)
    sheet, wielded = sheet_of(shooter), wielded or wielded_weapon(shooter, action.weapon, options.points)
    maneuver: str = options.maneuver or ("move_and_attack" if sheet.state.moved_yd > sheet.step_yd else "attack")
    if not options.maneuver and (made := attack_under_way(sheet)):
        shared = made.maneuver in ("determined", "move_and_attack", "pop_up")
        maneuver = made.maneuver if shared else "attack"
    aim = sheet.state.aim
    steady = aim and aim.weapon == wielded.id and maneuver in ("attack", "determined")
    return Attack(scene, action, shooter, wielded, maneuver, aim if steady else None)


def weapon_trouble(wielded: Wielded) -> Text | None:
    """Why a weapon cannot be used as it is."""
    weapon = wielded.weapon
    if weapon.fault:
        return t(
            "gurps.out_of_action", "{weapon} is out of action: {fault}.", weapon=weapon.name, fault=FAULTS[weapon.fault]
        )
    if wielded.rounds == 0:
        return t("gurps.empty", "{weapon} has nothing left to shoot or throw.", weapon=weapon.name)
    if not weapon.ready:
        return t("gurps.unready", "{weapon} is not ready.", weapon=weapon.name)
    if weapon.armed is False and wielded.needs_arming:
        return t("gurps.not_armed", "{weapon} must first be armed or lit.", weapon=weapon.name)
    return None


def hands_tied(scene: Scene, token: Token, wielded: Wielded) -> tuple[Refusal, ...]:
    """A refusal if a net holds the figure, or a rope holds an arm that this weapon needs."""
    on_arms = [each for each in snares_on(scene, token) if each.what != "harpoon" and each.part in ("arm", "hand")]
    spare_arm = all(each.off_hand for each in on_arms) and not wielded.two_handed
    return snare_refusals(scene, token, *(() if spare_arm else ("arm", "hand")))


def readiness(attack: Attack) -> tuple[Refusal, ...]:
    """The refusals that keep the figure from using this weapon at all."""
    shooter, wielded = attack.shooter, attack.wielded
    hands, least_st = free_hands(sheet_of(shooter)), wielded.strength.least
    strong = least_st and wielded.user_st >= least_st * (3 if wielded.strength.has("‡") else 1.5)
    reasons = [weapon_trouble(wielded)]
    if wielded.weapon.kind != "innate" and hands < (
        2 if wielded.two_handed and not (strong or wielded.on_tripod) else 1
    ):
        reasons.append(
            t("gurps.no_hands", "{who} lacks the hands for {weapon}.", who=shooter.ref, weapon=wielded.weapon.name)
        )
    held = hands_tied(attack.scene, shooter, wielded)
    return (
        *incapacity_refusals(shooter, "pinned", "grappled"),
        *held,
        *(Refusal(reason) for reason in reasons if reason),
    )


def attack_refusals(attack: Attack, shots: int) -> tuple[Refusal, ...]:
    """Why the attack cannot be made, whatever its target. `shots` is all that leaves the weapon."""
    shooter, wielded, maneuver = attack.shooter, attack.wielded, attack.maneuver
    if shots < 1:
        raise Refused(t("gurps.no_shots", "Fire at least one shot."))
    moved_yd, name = sheet_of(shooter).state.moved_yd, wielded.weapon.name
    reasons = []
    if wielded.rounds != 0 and shots > wielded.most_shots:
        reasons.append(
            t(
                "gurps.too_many",
                "That takes {shots} shots; {weapon} can fire {most}.",
                shots=shots,
                weapon=name,
                most=wielded.most_shots,
            )
        )
    if shots < wielded.least_shots:
        reasons.append(
            t(
                "gurps.too_few",
                "{weapon} is full-auto only: fire at least {least}.",
                weapon=name,
                least=wielded.least_shots,
            )
        )
    if wielded.on_tripod and not shooter.vehicle and (moved_yd or maneuver in ("move_and_attack", "pop_up")):
        reasons.append(t("gurps.tripod_moves", "A gunner cannot move in a turn in which he fires from a mount."))
    if maneuver == "determined" and moved_yd > half_move_yd(shooter):
        reasons.append(t("gurps.over_half_move", "An All-Out Attack allows only half Move."))
    if wielded.weapon.guidance and maneuver in ("move_and_attack", "pop_up"):
        reasons.append(t("gurps.guided_moves", "A guided or homing weapon allows only a step."))
    if maneuver == "pop_up" and wielded.weapon.kind == "bow":
        reasons.append(t("gurps.no_pop_up", "A bow or sling cannot make a pop-up attack."))
    all_out = attack_under_way(sheet_of(shooter)) and sheet_of(shooter).state.maneuver == "determined"
    stepping = step_refusals(shooter) if maneuver in ("attack", "pop_up") and not all_out else ()
    return (*readiness(attack), *map(Refusal, reasons), *stepping)


def not_automatic(wielded: Wielded) -> tuple[Refusal, ...]:
    """A refusal if the weapon's RoF is below 5."""
    return (
        (Refusal(t("gurps.not_automatic", "That needs a weapon of RoF 5 or more.")),) if not wielded.automatic else ()
    )


def waiting_attack(scene: Scene, waiting: WaitingFire, style: Style) -> Attack | None:
    """The Attack for suppression or opportunity fire set up earlier.

    None if the gunner or his weapon has dropped out since.
    """
    gunner = scene.find(waiting.owner)
    if (
        gunner is None
        or incapacity_refusals(gunner, "pinned", "grappled")
        or not find_weapon(sheet_of(gunner).weapons, waiting.weapon)
    ):
        return None
    wielded = wielded_weapon(gunner, waiting.weapon, waiting.options.points)
    action = Action(gunner.id, "shoot", waiting.options, waiting.weapon, off=waiting.off, modifiers=waiting.modifiers)
    return None if wielded.weapon.fault else Attack(scene, action, gunner, wielded, aim=waiting.aim, style=style)
