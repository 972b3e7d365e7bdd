"""The modifiers to a melee attack roll, and its damage."""

from collections.abc import Iterator, Sequence

from tacmap.geometry.hexes import line
from tacmap.rules.common.figures import range_between
from tacmap.rules.common.perception import DARKNESS, Perception
from tacmap.rules.engine.modifiers import Modifier, total, with_gm_modifiers
from tacmap.rules.gurps.combat.parry import is_master
from tacmap.rules.gurps.harm.formula import Blow
from tacmap.rules.gurps.melee.blows import Swing, is_pointed
from tacmap.rules.gurps.melee.options import MELEE_MANEUVERS
from tacmap.rules.gurps.melee.placement import height_modifier
from tacmap.rules.gurps.melee.setup import Strike
from tacmap.rules.gurps.model.body import HitLocation, disabled_locations
from tacmap.rules.gurps.model.in_hand import is_shield
from tacmap.rules.gurps.model.melee_modes import Mode, in_off_hand, with_adds
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.rules.gurps.model.state import CONDITIONS, MANEUVERS, OUT
from tacmap.rules.gurps.model.traits import BAD_GRIP
from tacmap.rules.gurps.rolls import SHOCK, flame_penalty
from tacmap.rules.gurps.tables import MELEE
from tacmap.scene import Token
from tacmap.scene.token import POSTURES
from tacmap.text import t

CAP = 9
"""The highest skill left to a Wild Swing or a Move and Attack."""
LEAST_DECEPTIVE = 10
DECEPTIVE = t("gurps.deceptive", "Deceptive Attack")
RAPID = t("gurps.rapid", "Rapid Strike")
DUAL = t("gurps.dual", "Two weapons at once")
DISARM = t("gurps.disarm", "Disarm")
CHINKS = t("gurps.mod.chinks", "Chink in armour")
POSTURE_TO_HIT = {"crouching": -2, "kneeling": -2, "sitting": -2, "crawling": -4, "prone": -4}
_LARGE_SHIELD_DB = 3
_TOTAL_DARKNESS = 10

Lines = Iterator[Modifier]


def skill_lines(strike: Strike, mode: Mode, off_hand: bool = False) -> Lines:
    """Yields the skill and what the attacker's own state does to it, in an attack or a Feint."""
    attacker, sheet = strike.attacker, strike.sheet
    yield Modifier("skill", mode.weapon.skill, t("weapon.skill", "Skill"), base=True)
    yield Modifier("shock", -sheet.shock, SHOCK)
    yield Modifier("fire", *flame_penalty(attacker))
    yield Modifier(
        "strength", mode.st_short, t("gurps.mod.too_weak", "Too weak (needs ST {st})", st=mode.strength.least)
    )
    yield Modifier("encumbrance", mode.burden, t("gurps.mod.encumbrance", "Encumbrance"))
    grip = MELEE.per_bad_grip_level * sheet.bad_grip if strike.kind == "grapple" else mode.slipping
    yield Modifier("bad_grip", grip, BAD_GRIP)
    yield Modifier("own_posture", POSTURE_TO_HIT.get(attacker.posture, 0), POSTURES[attacker.posture])
    if attacker.has("grappled"):
        yield Modifier("grappled", -4, CONDITIONS["grappled"])
    other = in_off_hand(sheet)
    maimed = any(each.like.startswith("right") for each in disabled_locations(sheet, "arm", "hand"))
    left_handed = off_hand or maimed or (other and other.item == mode.item)
    shield = is_shield(sheet, mode.weapon) if sheet.state.grasp else mode.weapon.block
    if left_handed and not mode.weapon.unarmed and not shield and "ambidexterity" not in sheet.traits:
        yield Modifier("off_hand", -4, t("gurps.off_hand", "Off hand"))
    if disabled_locations(sheet, "eye"):
        yield Modifier("one_eye", -1, t("gurps.mod.one_eye", "One eye"))
    if strike.locked_close and sheet.shield_db and MELEE.shield_hinders_in_close_combat:
        yield Modifier("shield", -sheet.shield_db, t("gurps.mod.shield_close", "Shield in close combat"))
    elif sheet.shield_db >= _LARGE_SHIELD_DB:
        yield Modifier("shield", -2, t("gurps.mod.large_shield", "Large shield"))
    if (studied := sheet.state.evaluation) and studied.target == strike.target.id:
        yield Modifier("evaluate", studied.points * exposed_guard(strike.target), MANEUVERS["evaluate"])


def exposed_guard(target: Token) -> int:
    """What a Feint or an Evaluate is multiplied by against this figure."""
    return 2 if sheet_of(target).state.guard_down else 1


def _sight(strike: Strike) -> Modifier:
    """The worst of darkness, blindness, an unseen foe and a Wild Swing."""
    darkness, why = Perception(strike.scene).darkness_line(strike.attacker, strike.target)
    blind = darkness >= _TOTAL_DARKNESS or strike.attacker.has("blind")
    penalties = (
        (-darkness, why),
        (-10 if blind else 0, t("gurps.mod.fighting_blind", "Fighting blind")),
        (-6 if strike.target.has("unseen") else 0, t("gurps.mod.unseen", "Unseen target")),
        (-5 if strike.wild else 0, t("gurps.mod.wild", "Wild Swing")),
    )
    return Modifier("sight", *min(penalties, key=lambda each: each[0]))


def _size(strike: Strike) -> Lines:
    own, other = strike.sheet.sm, sheet_of(strike.target).sm
    relative = "relative_sm" in strike.scene.switches.optional
    yield Modifier("size", min(4, other - own) if relative else other, t("gurps.mod.size", "Size"))
    if strike.kind == "grapple":
        yield Modifier("larger", max(0, own - other), t("gurps.mod.larger", "Larger"))
        yield Modifier("arms", 2 * max(0, strike.options.arms - 2), t("gurps.mod.arms", "More arms"))


def entangled_with(strike: Strike) -> list[Token]:
    """The others in a close combat that the attacker strikes into from outside."""
    target = strike.target
    there = [
        each
        for each in strike.scene.tokens
        if each.id not in (target.id, strike.attacker.id)
        and each.level == target.level
        and not (range_between(each, target) or each.vehicle or each.has(*OUT))
    ]
    return there if strike.yards and not target.vehicle and any(each.opposes(target) for each in there) else []


def _crowding(strike: Strike) -> Lines:
    attacker, target = strike.attacker, strike.target
    if entangled_with(strike):
        yield Modifier("into_close", -2, t("gurps.mod.blow_into_close", "Into a close combat"))
    if strike.yards < 2:
        return
    foes = {
        at
        for each in strike.scene.tokens
        if each.opposes(attacker) and each.id != target.id and each.level == attacker.level and each.posture != "prone"
        for at in each.hexes
    }
    if all(foes.intersection(line(attacker.hex, target.hex, lean)[1:-1]) for lean in (1, -1)):
        yield Modifier("past_foe", MELEE.past_a_foe, t("gurps.mod.past_foe", "Past a foe"))


def _tactics(strike: Strike, swing: Swing) -> Lines:
    options, label = strike.options, MELEE_MANEUVERS[strike.maneuver]
    if strike.maneuver == "determined" and (MELEE.determined_helps_wild_swing or not strike.wild):
        yield Modifier("maneuver", 4, label)
    elif strike.maneuver == "move_and_attack" and strike.kind != "slam":
        yield Modifier("maneuver", -4, label)
    if strike.kind == "slam" and options.slam == "tackle":
        yield Modifier("tackle", MELEE.tackle_bonus, t("gurps.slam.tackle", "Flying tackle"))
    if swing.rapid:
        yield Modifier("rapid", -(6 >> (is_master(strike.sheet) + options.flurry)), RAPID)
    if swing.paired:
        yield Modifier("dual", -4, DUAL)
    yield Modifier("deceptive", -2 * options.deceptive, DECEPTIVE)


def _location_lines(strike: Strike, mode: Mode, location: HitLocation | None) -> Lines:
    if location is None:
        return
    if location.carried:
        yield Modifier("location", location.penalty, location.label)
        yield Modifier("disarm", -2 if strike.options.disarm and not mode.fencing else 0, DISARM)
        return
    if strike.kind == "grapple":
        yield Modifier("location", location.penalty // MELEE.grapple_location_divisor, location.label)
    elif strike.options.chinks and is_pointed(mode):
        yield Modifier("location", -8 if location.kind == "torso" else -10, CHINKS)
    else:
        yield Modifier("location", location.penalty, location.label)
    yield Modifier("height", height_modifier(strike.feet_above, location) or 0, t("gurps.mod.height", "Height"))


def is_capped(strike: Strike) -> bool:
    return strike.wild or (strike.maneuver == "move_and_attack" and strike.kind != "slam")


def attack_lines(
    strike: Strike, swing: Swing, location: HitLocation | None, extra: Sequence[Modifier] = ()
) -> tuple[Modifier, ...]:
    """Everything that adds up to one attack roll's target number. The cap of 9 comes last."""
    lines = (
        *skill_lines(strike, swing.mode, swing.off_hand),
        *_tactics(strike, swing),
        _sight(strike),
        *_size(strike),
        *_crowding(strike),
        *_location_lines(strike, swing.mode, location),
    )
    shown = [each for each in lines if each.value or each.base or (each.key == "sight" and each.reason != DARKNESS)]
    lines = (*with_gm_modifiers(shown, strike.action, strike.attacker), *extra)
    if is_capped(strike) and total(lines) > CAP:
        lines += (Modifier("cap", CAP - total(lines), t("gurps.mod.cap", "At most 9"), "cap" not in strike.action.off),)
    return lines


def need_of(strike: Strike, swing: Swing) -> int:
    return total(attack_lines(strike, swing, strike.location))


def most_deception(strike: Strike) -> int:
    """The most levels of Deceptive Attack that leave every blow at 10 or more."""
    plain = min(need_of(strike, swing) for swing in strike.swings) + 2 * strike.options.deceptive
    return 0 if is_capped(strike) else max(0, (plain - LEAST_DECEPTIVE) // 2)


def strong_bonus(strike: Strike, dice: int) -> int:
    """The damage that All-Out Attack (Strong) or Mighty Blows adds."""
    mighty = strike.options.mighty and strike.maneuver == "attack"
    return max(2, dice) if strike.maneuver == "strong" or mighty else 0


def blow_of(strike: Strike, mode: Mode, location: HitLocation | None = None) -> Blow:
    """A mode's damage in this attack. `location` is the one aimed at."""
    damage, sheet = mode.damage, strike.sheet
    dice = damage.dice.count if damage.dice else 0
    mastered = "weapon_master" in sheet.traits and mode.listed.muscle and not mode.weapon.unarmed
    per_die = max(0, min(2, mode.weapon.skill - sheet.dx)) if mastered else 0
    adds = strong_bonus(strike, dice) + per_die * dice + strike.stop_thrust
    chinks = strike.options.chinks and is_pointed(mode) and location is not None
    return Blow(with_adds(damage, adds), chinks=chinks)
