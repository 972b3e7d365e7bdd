"""A figure's status display: health, badges and weapon chips."""

import re
from collections.abc import Iterator

from tacmap.cache import per_object
from tacmap.rules.api.shapes import Tone
from tacmap.rules.api.status import Arms, Badge, Status, WeaponChip
from tacmap.rules.common.light_actions import light_badges
from tacmap.rules.gurps.combat.defence import DEFENCES, defenceless, own_lines
from tacmap.rules.gurps.combat.maneuvers import snare_refusals
from tacmap.rules.gurps.combat.movement import move_as_placed
from tacmap.rules.gurps.combat.parry import block_score, plain_parry
from tacmap.rules.gurps.display.body_plan import build_of
from tacmap.rules.gurps.display.hands import hands_shown
from tacmap.rules.gurps.harm.afflictions import is_paralysed
from tacmap.rules.gurps.model.ammunition import LOADS
from tacmap.rules.gurps.model.attacks import attack_under_way, attacks_left, is_spent, limbs_used
from tacmap.rules.gurps.model.body import locations_of
from tacmap.rules.gurps.model.in_hand import any_mode, in_hand, is_at_hand, ranged_held, wielded_weapons
from tacmap.rules.gurps.model.melee_modes import KICK, PUNCH, Mode, in_off_hand, listed_modes, melee_held, melee_in_hand
from tacmap.rules.gurps.model.sheet import Sheet, sheet_of
from tacmap.rules.gurps.model.state import CONDITIONS, MANEUVERS, OUT, PARALYSED
from tacmap.rules.gurps.model.weapon import FAULTS
from tacmap.rules.gurps.model.wielded import GUNS, LOBBED, Wielded
from tacmap.scene import Scene, Token
from tacmap.scene.edits import MOST_TOKENS
from tacmap.schema import replace
from tacmap.text import Text, t, verbatim

_POLE = re.compile(r"spear|staff|halberd|glaive|pike|pole|lance|[矛枪戟棍]", re.IGNORECASE)
_FOR_GOOD_S = 10**6
_PRIVATE = ("surprised", "dying", "dead", "unconscious", "unseen", "cyclic")


def status_in(scene: Scene, token: Token) -> Status:
    """A figure's status, with no Move if a net or a rope round its legs holds it."""
    status = status_of(token)
    if token.has("entangled") and snare_refusals(scene, token, "leg", "foot"):
        return replace(status, numbers=(*status.numbers[:-1], (status.numbers[-1][0], 0)))
    return status


@per_object(4 * MOST_TOKENS)
def status_of(token: Token) -> Status:
    """A figure's health, badges and weapons. It is cached, since every frame asks about every figure."""
    sheet, out, held = sheet_of(token), token.has(*OUT), melee_in_hand(sheet_of(token)) or in_hand(token)
    return Status(
        0 if out else min(1, max(0.02, sheet.hp_left / sheet.full_hp)),
        _health_word(sheet, out),
        t("gurps.health", "{left}/{hp} HP", left=sheet.hp_left, hp=sheet.full_hp),
        out,
        sheet.scale,
        MANEUVERS[sheet.state.maneuver] if sheet.state.maneuver and not out else None,
        tuple(_badges(token, sheet, out)),
        tuple(_chips(token)),
        held.id if held else None,
        reserves=tuple(_reserves(sheet)),
        numbers=tuple(_numbers(token)),
        hit_points=sheet.hp_left,
        arms=_arms(token),
        build=build_of(sheet),
        hands=hands_shown(token),
        held_instead=grasp.right
        if held and (grasp := sheet.state.grasp) and not is_at_hand(sheet, held.weapon)
        else None,
        attacks_left=attacks_left(sheet) if sheet.state.attacks else 0,
        unarmed=(WeaponChip(PUNCH, "Punch", melee=True), WeaponChip(KICK, "Kick", melee=True)),
    )


def _reserves(sheet: Sheet) -> Iterator[Text]:
    yield t("gurps.fp_left", "{left}/{fp} FP", left=sheet.full_fp - sheet.fatigue, fp=sheet.full_fp)
    if sheet.extra_attacks and sheet.state.up and (sheet.state.attacks or not sheet.state.acted):
        yield t("gurps.attacks_left", "{n} {n:attack|attacks} left", n=attacks_left(sheet))


def _chips(token: Token) -> Iterator[WeaponChip]:
    """Yields a chip for each mode. While attacks are left, those that have had theirs say so."""
    sheet = sheet_of(token)
    used = limbs_used(sheet) if attack_under_way(sheet) else []
    for chip in (*map(_named_load, wielded_weapons(token)), *map(_melee_chip, listed_modes(sheet))):
        spent = used and chip.usable and (weapon := any_mode(sheet, chip.id)) and is_spent(sheet, weapon, used)
        yield replace(chip, state=t("gurps.chip.used", "used"), usable=False) if spent else chip


def _arms(token: Token) -> Arms:
    """The kind of weapon that an onlooker sees in a figure's hands."""
    if mode := melee_held(sheet_of(token)):
        pole = mode.longest > 2 or _POLE.search(mode.weapon.name)
        return "none" if mode.weapon.unarmed or not mode.weapon.ready else "pole" if pole else "blade"
    if (held := ranged_held(token)) is None:
        return "none"
    if held.weapon.kind in GUNS:
        return "long_gun" if held.two_handed else "pistol"
    return "bow" if held.weapon.kind in ("bow", "crossbow") else "none"


def _numbers(token: Token) -> Iterator[tuple[Text, int | Text]]:
    """Yields Move and the defences as the figure now is, before a shield's DB and the attack's own modifiers."""
    sheet = sheet_of(token)
    parry = plain_parry(sheet) if sheet.melee or sheet.parry is not None else None
    for key, score in (("dodge", sheet.slowed(sheet.basic_dodge)), ("parry", parry), ("block", block_score(sheet))):
        if score is not None:
            denied = defenceless(token) or (key == "parry" and sheet.state.maneuver == "move_and_attack")
            yield DEFENCES[key], verbatim("—") if denied else score + sum(value for value, _ in own_lines(token, key))
    if sheet.shield_db:
        yield t("gurps.shield", "Shield DB"), sheet.shield_db
    yield t("gurps.move", "Move"), move_as_placed(token)


def _melee_chip(mode: Mode) -> WeaponChip:
    state, other = mode.trouble, in_off_hand(mode.sheet)
    if state is None and other and other.item == mode.item:
        state = t("gurps.chip.left_hand", "left hand")
    elif state is None and mode.reaches_now != mode.reaches:
        state = t("gurps.chip.reach", "reach {reach}", reach=mode.longest or "C")
    return WeaponChip(mode.id, mode.weapon.name, state, mode.trouble is None, melee=True)


def _named_load(wielded: Wielded) -> WeaponChip:
    """A ranged weapon's chip, which names a load that is not the standard one."""
    chip = replace(_chip(wielded), lobbed=wielded.weapon.kind in LOBBED)
    if wielded.load == "standard":
        return chip
    load = LOADS[wielded.load]
    return replace(
        chip, state=t("gurps.chip.load", "{state} · {load}", state=chip.state, load=load) if chip.state else load
    )


def _health_word(sheet: Sheet, out: bool) -> Text:
    if out:
        return t("gurps.health.down", "Down")
    if sheet.reeling:
        return t("gurps.health.reeling", "Badly hurt")
    return t("gurps.health.hurt", "Hurt") if sheet.injury else t("gurps.health.unhurt", "Unhurt")


def _badges(token: Token, sheet: Sheet, out: bool) -> Iterator[Badge]:
    state = sheet.state
    for each in token.conditions:
        tone: Tone = (
            "fire"
            if each in ("burning", "ablaze", "clinging")
            else "danger"
            if each in (*OUT, "stunned")
            else "warning"
        )
        name = PARALYSED if each == "immobile" and is_paralysed(token) else CONDITIONS.get(each)
        yield Badge(name or verbatim(each), tone, each in CONDITIONS and each not in _PRIVATE, each)
        if not out and (seconds := state.lasting.get(each, _FOR_GOOD_S)) < _FOR_GOOD_S:
            yield Badge(t("gurps.badge.time_left", "{seconds} s left", seconds=seconds), "info", condition=each)
    if out:
        return
    yield from light_badges(token)
    if state.aim:
        label = (
            t("gurps.mod.locked", "Locked on")
            if state.aim.locked
            else t("gurps.badge.aim", "Aim {seconds}", seconds=state.aim.seconds)
        )
        yield Badge(label, "attack")
    if shock := max(sheet.shock, sheet.coming_shock):
        yield Badge(t("gurps.badge.shock", "Shock {shock}", shock=-shock))
    flags = (
        (state.designating, t("gurps.badge.designating", "Designating")),
        (sheet.reeling, t("gurps.badge.reeling", "Reeling")),
        (sheet.tired, t("gurps.badge.tired", "Exhausted")),
        (state.off_balance, t("gurps.badge.off_balance", "Off balance")),
        (state.shield_down, t("gurps.badge.shield_down", "Shield unready")),
        (state.guard_down, t("gurps.badge.guard_down", "Guard down")),
        (state.poised is not None, t("gurps.melee_wait", "Wait to strike")),
        (state.hold, t("gurps.badge.holding", "Holding")),
        (sheet.recovery.bleeding, t("gurps.roll.bleeding", "Bleeding")),
        (state.dazed, t("gurps.badge.dazed", "Dazed")),
        (state.maneuver in ("determined", "suppress"), t("gurps.no_defence", "No defence")),
    )
    yield from (Badge(label) for raised, label in flags if raised)
    if state.evaluation:
        yield Badge(t("gurps.badge.evaluate", "Evaluate {points:+}", points=state.evaluation.points), "attack")
    if state.feint:
        yield Badge(t("gurps.badge.feint", "Feint {points}", points=state.feint.points), "attack")
    for location in locations_of(sheet) if state.crippled or state.numb else ():
        if location.key in (*state.crippled, *state.numb):
            yield Badge(t("gurps.badge.crippled", "{place} out", place=location.label), "danger", True)


def _chip(wielded: Wielded) -> WeaponChip:
    weapon, rounds = wielded.weapon, wielded.rounds
    if weapon.fault:
        return WeaponChip(weapon.id, weapon.name, FAULTS[weapon.fault], False)
    if not weapon.ready and rounds and not wielded.shots.magazine:
        return WeaponChip(weapon.id, weapon.name, t("gurps.chip.stowed", "×{rounds}, not ready", rounds=rounds), False)
    if not weapon.ready and rounds != 0:
        return WeaponChip(weapon.id, weapon.name, t("gurps.chip.unready", "not ready"), False)
    if weapon.armed is not None and weapon.kind in ("grenade", "molotov"):
        return WeaponChip(
            weapon.id,
            weapon.name,
            t("gurps.chip.armed", "armed") if weapon.armed else t("gurps.chip.safe", "not armed"),
            weapon.armed,
        )
    if weapon.alight:
        return WeaponChip(weapon.id, weapon.name, t("gurps.chip.alight", "alight"), rounds != 0)
    if rounds is None:
        return WeaponChip(weapon.id, weapon.name)
    full = wielded.shots.magazine
    if full and rounds > full:
        return WeaponChip(
            weapon.id, weapon.name, t("gurps.chip.chambered", "{full}+{more}", full=full, more=rounds - full)
        )
    state = (
        t("gurps.chip.rounds", "{rounds}/{full}", rounds=rounds, full=full)
        if full
        else t("gurps.chip.count", "×{rounds}", rounds=rounds)
    )
    return WeaponChip(weapon.id, weapon.name, state, rounds > 0)
