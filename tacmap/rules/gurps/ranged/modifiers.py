"""The modifiers to an attack roll."""

import math
from collections.abc import Iterator

from tacmap.rules.common.perception import DARKNESS, Perception
from tacmap.rules.engine.modifiers import Modifier, total
from tacmap.rules.gurps.combat.sight import LYING, TargetView
from tacmap.rules.gurps.combat.target import Target
from tacmap.rules.gurps.model.body import HitLocation, disabled_locations
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.rules.gurps.model.state import CONDITIONS, MANEUVERS, Aim
from tacmap.rules.gurps.model.wielded import GUNS, Wielded
from tacmap.rules.gurps.ranged.setup import Attack
from tacmap.rules.gurps.rolls import SHOCK, flame_penalty
from tacmap.rules.gurps.tables import effective_range, range_modifier
from tacmap.scene import Token
from tacmap.scene.token import POSTURES
from tacmap.text import Text, t

HOMING_SKILL = 10
BLIND = t("gurps.mod.blind", "Shooting blind")
SIZE = t("gurps.mod.size", "Size")
_SEES_DOT: dict[str | None, str] = {"infrared": "infravision", "ultraviolet": "ultravision"}
_IGNORED_SPEED_YD = 10
_HALF = Modifier("half", -2, t("gurps.mod.half", "Half exposed"))
_THROUGH = Modifier("through", -2, t("gurps.mod.through", "Through cover"))
_CHINKS = t("gurps.mod.chinks", "Chink in armour")

Lines = Iterator[Modifier]


def shooter_lines(attack: Attack) -> Lines:
    """Yields the shooter's skill and the modifiers that apply whatever the target."""
    shooter, wielded = attack.shooter, attack.wielded
    if wielded.homes:
        yield Modifier("skill", HOMING_SKILL, t("gurps.mod.missile_skill", "Missile's skill"), base=True)
        return
    sheet = sheet_of(shooter)
    yield Modifier("skill", wielded.weapon.skill, t("weapon.skill", "Skill"), base=True)
    yield Modifier("shock", -(sheet.shock if attack.style == "aimed" else sheet.state.shock), SHOCK)
    yield Modifier("fire", *flame_penalty(shooter))
    yield Modifier("grappled", -4 * shooter.has("grappled"), CONDITIONS["grappled"])
    yield _strength(attack)
    wrong_hand = any(location.like.startswith("right") for location in disabled_locations(sheet, "arm", "hand"))
    if (
        attack.options.off_hand or (wrong_hand and wielded.weapon.kind != "innate")
    ) and "ambidexterity" not in sheet.traits:
        yield Modifier("off_hand", -4, t("gurps.off_hand", "Off hand"))
    if disabled_locations(sheet, "eye"):
        yield Modifier("one_eye", -1 if attack.aim else -3, t("gurps.mod.one_eye", "One eye"))
    values = {"determined": 1, "move_and_attack": min(-2, wielded.bulk), "pop_up": -2}
    if not (_gunslinger(attack) and attack.maneuver != "determined"):
        yield Modifier("maneuver", values.get(attack.maneuver, 0), MANEUVERS[attack.maneuver])
    yield Modifier("flaming", -2 * wielded.flaming, t("gurps.mod.flaming", "Flaming arrow"))


def _gunslinger(attack: Attack) -> bool:
    return "gunslinger" in sheet_of(attack.shooter).traits and attack.wielded.weapon.kind in GUNS


def _strength(attack: Attack) -> Modifier:
    wielded, sheet = attack.wielded, sheet_of(attack.shooter)
    listed = wielded.strength.least
    needed = 0 if wielded.on_tripod else math.ceil(listed * 2 / 3) if wielded.on_bipod(attack.shooter) else listed
    counted = min(0, sheet.st - listed) if wielded.weapon.st_in_skill else 0
    value = min(0, sheet.st_now - needed) - counted
    reason = (
        t("gurps.mod.too_weak", "Too weak (needs ST {st})", st=needed)
        if value < 0
        else t("gurps.mod.supported", "Supported")
    )
    return Modifier("strength", value, reason)


def aim_lines(attack: Attack, aim: Aim | None, shots: int) -> Lines:
    """Yields the bonuses for Aim, scope, bracing, lock-on or Gunslinger."""
    wielded = attack.wielded
    if wielded.homes:
        yield Modifier("aim", wielded.acc if aim and aim.locked else 0, t("gurps.mod.locked", "Locked on"))
    elif aim:
        yield Modifier(
            "aim", wielded.acc + min(aim.seconds - 1, 2), t("gurps.mod.aim", "Aim, {seconds} s", seconds=aim.seconds)
        )
        own = 0 if wielded.weapon.fixed_scope and aim.seconds < wielded.scope else wielded.scope
        scope = min(max(own, sheet_of(attack.shooter).telescopic), aim.seconds, wielded.acc)
        yield Modifier("scope", scope, t("gurps.scope", "Scope"))
        braced = aim.braced or attack.options.braced or wielded.on_bipod(attack.shooter) or wielded.on_tripod
        yield Modifier("braced", int(braced), t("gurps.braced", "Braced"))
    elif _gunslinger(attack) and attack.maneuver in ("attack", "determined"):
        bonus = math.ceil(wielded.acc / 2) if wielded.two_handed or shots > 3 else wielded.acc
        yield Modifier("aim", bonus, t("gurps.mod.gunslinger", "Gunslinger"))


def speed_of(attack: Attack, target: Token | None) -> int:
    """The target's speed for the speed/range modifier. Up to 10 yards a second counts as 0, unless the GM set it."""
    if attack.options.speed is not None and not attack.stray:
        return attack.options.speed
    mover = (attack.scene.find(target.vehicle) if target else None) or target
    state = sheet_of(mover).state if mover else None
    yards = max(state.moved_yd, state.ran_yd) if state else 0
    return yards if yards > _IGNORED_SPEED_YD else 0


def range_for(wielded: Wielded, ground_yd: int, rise_yd: float) -> int:
    """The effective range. Gravity does not bend a beam, whose range is the greater of the distance and the height."""
    if wielded.weapon.kind == "beam":
        return max(ground_yd, math.floor(abs(rise_yd) + 1e-9))
    return effective_range(ground_yd, rise_yd)


def close_combat_line(opponents: list[Token]) -> Modifier:
    unseen = all(each.hidden or each.has("unseen") for each in opponents)
    return Modifier("close_combat", -2, t("gurps.mod.into_melee", "Target is in close combat"), secret=unseen)


def range_line(attack: Attack, target: Token | None, range_yd: int) -> Modifier:
    speed_yd = speed_of(attack, target)
    if attack.wielded.weapon.guidance or attack.wielded.jet:
        return Modifier("range", range_modifier(speed_yd), t("gurps.mod.speed", "Speed {speed}", speed=speed_yd))
    if target and target.hex == attack.shooter.hex and not range_yd:
        return Modifier("range", attack.wielded.bulk, t("gurps.mod.close_combat", "Close combat (Bulk)"))
    reason = t("gurps.mod.range", "Range {yards} yd", yards=range_yd)
    if speed_yd:
        reason = t("gurps.mod.range_speed", "Range {yards} yd, speed {speed}", yards=range_yd, speed=speed_yd)
    return Modifier("range", range_modifier(range_yd + speed_yd), reason)


def sense_lines(attack: Attack, target: Target, unseen: bool) -> tuple[Modifier, ...]:
    """The modifiers for visibility and ECM. A homing weapon goes by whichever of its senses suffers least."""
    weapon = attack.wielded.weapon
    senses = (weapon.seeker, *weapon.other_seekers) if weapon.guidance == "homing" else (None,)
    return max(((_sight(attack, target, unseen, each), _ecm(attack, target.token, each)) for each in senses), key=total)


def _ecm(attack: Attack, target: Token | None, sense: str | None) -> Modifier:
    sheet = sheet_of(target) if target and attack.wielded.weapon.guidance else None
    jammed = sheet and (not sheet.jams or sense in sheet.jams)
    return Modifier("ecm", -abs(sheet.ecm) if sheet and jammed else 0, t("gurps.ecm", "ECM"), secret=True)


def _sight(attack: Attack, target: Target, unseen: bool, sense: str | None) -> Modifier:
    """The worst of darkness, blindness and concealment."""
    shooter, perception = attack.shooter, Perception(attack.scene)
    invisible = bool(target.token and target.token.has("unseen"))
    if attack.wielded.homes:
        by_eye = sense == "vision"
        darkness, invisible = -perception.light_at(target.position) if by_eye else 0, invisible and by_eye
        why = DARKNESS
    else:
        scope = attack.wielded.weapon.night_scope if attack.aim else 0
        darkness, why = perception.darkness_line(shooter, target.token or target.position, scope)
    if attack.style == "suppression":
        darkness, why = 0, DARKNESS
    elif unseen or darkness >= 10 or (shooter.has("blind") and not attack.wielded.homes):
        return Modifier("sight", -10, BLIND)
    elif invisible and darkness < 6:
        return Modifier("sight", -6, t("gurps.mod.unseen", "Unseen target"))
    return Modifier("sight", -darkness, why)


def laser_shows(attack: Attack, range_yd: int) -> bool:
    """Whether the laser sight is on and reaches this far."""
    weapon, reach = attack.wielded.weapon, attack.wielded.range
    lit = bool(weapon.laser) and attack.options.laser and not attack.wielded.homes and not attack.stray
    return lit and range_yd <= (weapon.laser_range or reach.half or reach.most)


def sees_dot(viewer: Token, wielded: Wielded) -> bool:
    """Whether a figure's eyes can see the dot of a weapon's laser sight."""
    laser = wielded.weapon.laser
    return not viewer.has("blind") and (laser == "visible" or _SEES_DOT.get(laser) in sheet_of(viewer).traits)


def posture_line(target: Token) -> tuple[int, Text]:
    reason = t("gurps.mod.posture", "Target: {posture}", posture=POSTURES[target.posture])
    return -2 * (target.posture != "standing"), reason


def location_lines(target: Token, view: TargetView, location: HitLocation | None, through: bool, chinks: bool) -> Lines:
    """Yields the modifiers for posture, hit location and cover. `location` is None for a random one."""
    low = target.posture != "standing" and (location is None or location.kind in ("torso", "groin", "leg"))
    if low:
        yield Modifier("posture", *posture_line(target))
    if location is not None and chinks:
        yield Modifier("location", -8 if location.kind == "torso" else -10, _CHINKS)
    elif location is not None:
        yield Modifier("location", location.penalty, location.label)
    shelter = view.of(location) if location else None
    sheltered = view.in_cover if shelter is None else shelter.level != "exposed" and not shelter.by_posture
    if through and sheltered:
        if not view.concealed:
            yield _THROUGH
    elif shelter and shelter.level == "half" and not (low and target.posture in LYING):
        yield _HALF


def names_a_light(line: Modifier) -> bool:
    """Whether a line says which lamp or goggles ease the darkness. It is worth showing even at 0."""
    return line.key == "sight" and line.reason != DARKNESS
