"""A figure's health, conditions and weapons at a glance."""

from collections.abc import Iterator

from tacmap.cache import per_object
from tacmap.rules.api.status import Arms, Badge, Status, Track, WeaponChip
from tacmap.rules.common.light_actions import light_badges
from tacmap.rules.engine.modifiers import total
from tacmap.rules.fudge.actions.move import yards_left
from tacmap.rules.fudge.combat.defence import DEFENCES, open_defences
from tacmap.rules.fudge.combat.engagement import fighting_weapon
from tacmap.rules.fudge.harm.formula import (
    INCAPACITATED,
    LEVELS,
    Boxes,
    boxes_of,
    defensive_factor,
    marks_of,
    worst_wound,
    wound_penalty,
)
from tacmap.rules.fudge.model.effects import watch_of
from tacmap.rules.fudge.model.ladder import level_of, rung
from tacmap.rules.fudge.model.sheet import CONDITIONS, WOUNDS, sheet_of
from tacmap.rules.fudge.model.weapon import Weapon
from tacmap.scene import Scene, Token
from tacmap.scene.edits import MOST_TOKENS
from tacmap.text import Text, t

_HEALTH = (0.85, 0.6, 0.3, 0.0, 0.0, 0.0)
"""The value of `Status.health` for each level of worst wound."""
_UNHURT = t("fudge.unhurt", "Unhurt")
_PLAIN_TO_SEE = ("evading", "ducking", "riding")

_ARMS: dict[str | None, Arms] = {
    "handgun": "pistol", "rifle": "long_gun", "shotgun": "long_gun", "automatic": "long_gun", "bow": "bow",
    "crossbow": "bow", "club": "pole", "spear": "pole", "polearm": "pole", "unarmed": "none",
}  # fmt: skip


def _arms(token: Token) -> Arms:
    sheet = sheet_of(token)
    if melee := sheet.melee_weapon(sheet.held):
        return _ARMS.get(melee.kind, "blade")
    weapon = sheet.weapon(sheet.held)
    return _ARMS.get(weapon.kind, "pistol" if weapon.mode == "single" else "long_gun") if weapon else "none"


def status_of(scene: Scene, token: Token) -> Status:
    return _status(token, boxes_of(scene, token), bool(scene.effects and watch_of(scene, token)))


@per_object(4 * MOST_TOKENS)
def _status(token: Token, track: Boxes, covering: bool) -> Status:
    """Builds a status from all that it depends on. It is cached, since every frame asks about every figure."""
    sheet, worst = sheet_of(token), worst_wound(token)
    rows = zip(WOUNDS.values(), track, marks_of(token), strict=False)
    doing = _doing(token, covering)
    return Status(
        arms=_arms(token),
        health=1.0 if worst is None else _HEALTH[worst],
        health_word=LEVELS[worst] if worst else _UNHURT,  # A scratch does not show.
        health_figure=_UNHURT if worst is None else LEVELS[worst],
        out=worst is not None and worst >= INCAPACITATED,
        scale=sheet.height,
        doing=doing,
        badges=tuple(_badges(token, doing)),
        weapons=(*map(_chip, sheet.weapons), *(WeaponChip(each.id, each.name, melee=True) for each in sheet.melee)),
        reserves=tuple(_reserves(token)),
        numbers=tuple(_numbers(token)),
        in_hand=sheet.held if sheet.weapons or sheet.melee else None,
        tracks=tuple(Track(label, max(boxes, marks), marks) for label, boxes, marks in rows if boxes or marks),
    )


def _reserves(token: Token) -> Iterator[Text]:
    """Yields what is left of the round's movement and fire, once some has been used."""
    sheet = sheet_of(token)
    if sheet.round.moved_yd:
        yield t("fudge.reserve.move", "{yards} yd of movement left", yards=yards_left(token))
    if (weapon := sheet.weapon(sheet.held)) and weapon.use.fired and weapon.rate.firings > 1:
        yield t("fudge.reserve.firings", "Can fire {n} more {n:time|times}", n=weapon.firings_left)


def _numbers(token: Token) -> Iterator[tuple[Text, int | Text]]:
    sheet, penalty = sheet_of(token), wound_penalty(token)
    if sheet.melee:
        yield t("fudge.number.melee", "Melee"), rung(level_of(fighting_weapon(token).skill) + penalty)
    for way, lines in open_defences(token).items():
        yield DEFENCES[way], rung(total(lines))
    yield t("fudge.number.ddf", "Armour"), defensive_factor(token)
    yield t("fudge.number.walk", "Walk"), sheet.walk
    yield t("fudge.number.run", "Run"), sheet.run


def _doing(token: Token, covering: bool) -> Text | None:
    sheet = sheet_of(token)
    if sheet.aim and sheet.aim.at == token.hex:
        return t("fudge.doing.aim", "Aim {n}", n=sheet.aim.rounds)
    if covering:
        return t("fudge.doing.watch", "Covering")
    if sheet.running:
        return t("fudge.doing.run", "Running")
    return CONDITIONS[sheet.round.declared] if sheet.round.declared and token.has(sheet.round.declared) else None


def _badges(token: Token, doing: Text | None) -> Iterator[Badge]:
    shown = [key for key in CONDITIONS if token.has(key) and key != "dead"]
    if doing and all(doing != CONDITIONS[key] for key in shown):
        yield Badge(doing, "info")
    for key in shown:
        yield Badge(CONDITIONS[key], "info" if key in _PLAIN_TO_SEE else "warning", public=key in _PLAIN_TO_SEE)
    if sheet_of(token).off_balance:
        yield Badge(t("fudge.off_balance", "Off balance"), public=True)
    yield from light_badges(token)
    if climb := max((weapon.use.climb for weapon in sheet_of(token).weapons), default=0):
        yield Badge(t("fudge.badge.recoil", "Recoil {n}", n=-climb))


def _chip(weapon: Weapon) -> WeaponChip:
    state = None
    if not weapon.ready:
        state = t("fudge.chip.stowed", "not drawn")
    elif weapon.use.readies:
        state = t("fudge.chip.readies", "ready in {n}", n=weapon.use.readies)
    elif weapon.ammo is not None:
        state = t("fudge.chip.ammo", "{loaded}/{holds}", loaded=weapon.ammo, holds=weapon.shots or weapon.ammo)
    return WeaponChip(weapon.id, weapon.name, state, is_loaded(weapon) and weapon.firings_left > 0)


def is_loaded(weapon: Weapon) -> bool:
    """Whether the weapon is drawn, not being reloaded and not empty."""
    return weapon.ready and not weapon.use.readies and weapon.ammo != 0
