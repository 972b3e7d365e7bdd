"""Builds the `Status` that shows a figure's health, conditions and weapons."""

from collections.abc import Iterator

from tacmap.cache import per_object
from tacmap.rules.api.status import Arms, Badge, Status, Track, WeaponChip
from tacmap.rules.common.light_actions import light_badges
from tacmap.rules.inquisitor.combat.engagement import partners
from tacmap.rules.inquisitor.combat.guard import is_bare, main_weapon
from tacmap.rules.inquisitor.combat.spending import actions_left
from tacmap.rules.inquisitor.model.effects import Watch
from tacmap.rules.inquisitor.model.injuries import (
    CONDITIONS,
    current_injuries,
    health_word,
    levels_of,
    out_of_action_condition,
    row_of,
    speed,
)
from tacmap.rules.inquisitor.model.melee_weapon import MeleeWeapon
from tacmap.rules.inquisitor.model.sheet import Sheet, sheet_of
from tacmap.rules.inquisitor.model.weapon import Weapon
from tacmap.rules.inquisitor.tables import LOCATIONS, PACES
from tacmap.scene import Scene, Token
from tacmap.scene.edits import MOST_TOKENS
from tacmap.text import Text, t, verbatim

_ARMS: dict[str, Arms] = {"pistol": "pistol", "basic": "long_gun", "heavy": "long_gun"}


def _arms(sheet: Sheet) -> Arms:
    if isinstance(held := sheet.wielded, Weapon):
        return _ARMS.get(held.type, "none")
    return "none" if held is None or is_bare(held) else "blade"


def status_of(scene: Scene, token: Token) -> Status:
    engaged = bool(sheet_of(token).engaged and partners(scene, token))
    watching = bool(scene.effects) and any(watch.owner == token.id for watch in scene.effects_of(Watch))
    return _status(token, engaged, watching)


@per_object(4 * MOST_TOKENS)
def _status(token: Token, engaged: bool, watching: bool) -> Status:
    """Builds a status from all that it depends on. It is cached, since every frame asks about every figure."""
    sheet, out = sheet_of(token), out_of_action_condition(token)
    return Status(
        0 if out else 1 - sheet.injury_total / (sheet.consciousness + 1),
        health_word(token),
        t("inq.health.figure", "Injury {total}/{limit}", total=sheet.injury_total, limit=sheet.consciousness),
        out=out is not None,
        scale=sheet.size,
        doing=None if out else _doing(sheet),
        badges=(Badge(CONDITIONS[out], "danger", public=True),) if out else tuple(_badges(token, engaged, watching)),
        weapons=(*map(_chip, sheet.weapons), *map(_melee_chip, sheet.melee)),
        in_hand=sheet.wielded.id if sheet.wielded else None,
        tracks=tuple(_track(sheet, location) for location in LOCATIONS if sheet.injuries.get(location)),
        reserves=() if out else (t("inq.doing.left", "{left} {left:action|actions} left", left=actions_left(token)),),
        numbers=tuple(_numbers(sheet)),
        arms=_arms(sheet),
    )


def _numbers(sheet: Sheet) -> Iterator[tuple[Text, int]]:
    """Yields Speed, the skills, and the first parry and dodge of a turn before Reach and position."""
    yield t("inq.number.speed", "Speed"), speed(sheet)
    yield t("inq.mod.bs", "BS"), sheet.bs
    yield t("inq.mod.ws", "WS"), sheet.ws
    if not is_bare(weapon := main_weapon(sheet)):
        yield t("inq.defence.parry", "Parry"), sheet.ws + weapon.parry
    yield t("inq.defence.dodge", "Dodge"), sheet.ws + 20
    yield t("inq.mod.nerve", "Nerve"), sheet.nv


def _doing(sheet: Sheet) -> Text | None:
    if (left := sheet.this_turn.left) is not None:
        return t("inq.doing.left", "{left} {left:action|actions} left", left=left)
    return PACES[sheet.last_pace].label if sheet.last_pace else None


def _track(sheet: Sheet, location: str) -> Track:
    label = t("inq.track", "{location}: {level}", location=LOCATIONS[location], level=row_of(sheet, location).label)
    return Track(label, levels_of(location), min(sheet.injuries[location], levels_of(location)))


def _badges(token: Token, engaged: bool, watching: bool) -> Iterator[Badge]:
    sheet = sheet_of(token)
    yield from (Badge(label, public=True) for condition, label in CONDITIONS.items() if token.has(condition))
    yield from light_badges(token)
    if sheet.fires:
        yield Badge(t("inq.badge.burning", "Burning"), "fire", public=True)
    if any(row.bleeding for row in current_injuries(sheet)):
        yield Badge(t("inq.badge.bleeding", "Bleeding"), "danger", public=True)
    if speed(sheet) < sheet.full_speed:
        yield Badge(t("inq.badge.speed", "Speed {speed}", speed=speed(sheet)))
    if engaged:
        yield Badge(t("inq.badge.engaged", "Close combat"), "info")
    if sheet.aim:
        yield Badge(t("inq.badge.aim", "Aim {levels}", levels=sheet.aim.levels), "info")
    if watching:
        yield Badge(t("inq.badge.overwatch", "Overwatch"), "info")
    if sheet.this_turn.mishap:
        yield Badge(t("inq.badge.mishap", "Mishap due"), "danger")


def _melee_chip(weapon: MeleeWeapon) -> WeaponChip:
    state = None if weapon.ready else t("inq.chip.sheathed", "sheathed")
    if weapon.dropped or weapon.destroyed:
        state = t("inq.chip.destroyed", "destroyed") if weapon.destroyed else t("inq.chip.dropped", "dropped")
    return WeaponChip(weapon.id, weapon.name, state, not (weapon.dropped or weapon.destroyed), melee=True)


def _chip(weapon: Weapon) -> WeaponChip:
    if weapon.destroyed:
        return WeaponChip(weapon.id, weapon.name, t("inq.chip.destroyed", "destroyed"), False)
    if weapon.dropped:
        return WeaponChip(weapon.id, weapon.name, t("inq.chip.dropped", "dropped"), False)
    if weapon.jammed:
        return WeaponChip(weapon.id, weapon.name, t("inq.chip.jammed", "jammed"), False)
    if weapon.rounds is None:
        return WeaponChip(weapon.id, weapon.name, lobbed=bool(weapon.thrown and weapon.area))
    counted = weapon.thrown or weapon.shots is None
    return WeaponChip(
        weapon.id,
        weapon.name,
        verbatim(f"×{weapon.rounds}" if counted else f"{weapon.rounds}/{weapon.shots}"),
        weapon.rounds > 0,
        lobbed=bool(weapon.thrown and weapon.area),
    )
