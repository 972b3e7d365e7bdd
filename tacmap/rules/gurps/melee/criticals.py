"""The critical miss tables of melee, armed and unarmed."""

import re
from itertools import chain

from tacmap.geometry.hexes import facing_towards, neighbour
from tacmap.rules.common.trace import trace_flight
from tacmap.rules.engine.dice import D6, THREE_D, Dice
from tacmap.rules.engine.modifiers import total
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.harm.apply import disable, injure, roll_damage, wound
from tacmap.rules.gurps.harm.falling import fall, put_out_of_action
from tacmap.rules.gurps.harm.formula import Blow
from tacmap.rules.gurps.model.body import HitLocation, location_of_kind, locations_of, torso_of
from tacmap.rules.gurps.model.in_hand import let_go_of
from tacmap.rules.gurps.model.melee_modes import SLAM, Mode, with_melee
from tacmap.rules.gurps.model.notation.damage import parse_damage
from tacmap.rules.gurps.model.places import figures_at
from tacmap.rules.gurps.model.sheet import Sheet, sheet_of, state_of, with_state
from tacmap.rules.gurps.model.state import OUT
from tacmap.rules.gurps.rolls import ROLLS, chance_of, dexterity, roll_against
from tacmap.rules.gurps.tables import MELEE
from tacmap.scene import Position, Token
from tacmap.schema import replace
from tacmap.text import t

_BREAKS = (3, 4, 17, 18)
_OWN_GOAL = (5, 6)
_SPRAIN_SECONDS = 1800
_LIMBS = {"hand": ("arm", "foreleg"), "foot": ("hindleg", "leg"), "mouth": ("face",), "body": ("tail", "arm", "leg")}
"""The locations that strike with each kind of unarmed attack, the likeliest first."""
_OF_THE_HEAD = re.compile(r"\b(horns?|antlers?|tusks?|gore|head|headbutt)\b")


def limb_of(sheet: Sheet, mode: Mode | None) -> HitLocation:
    """The part of the body that a mode strikes or parries with."""
    limb, name = (mode.weapon.unarmed or "hand", mode.weapon.name.lower()) if mode else ("hand", "")
    if mode and mode.id == SLAM:
        return torso_of(sheet)
    parts, words = locations_of(sheet), _LIMBS[limb]
    if limb == "body":
        words = ("skull",) if _OF_THE_HEAD.search(name) else (*re.findall(r"([a-z]{3,}?)s?\b", name), *words)
    named = (part for word in words for part in parts if word in part.key.split("_"))
    alike = (part for word in (*words, "leg") for part in parts if part.kind == word)
    return next(chain(named, alike), torso_of(sheet))


def keep_upright(resolution: Resolution, token_id: int) -> None:
    """Makes a figure roll DX or fall."""
    token = resolution.token(token_id)
    label = t("gurps.roll.balance", "Keeping upright")
    if token.posture != "prone" and not roll_against(resolution, "balance", label, token, dexterity(token)).success:
        fall(resolution, token_id)


def break_weapon(resolution: Resolution, token_id: int, mode: Mode) -> None:
    token = resolution.put(with_melee(resolution.token(token_id), mode.id, broken=True))
    resolution.log_public(t("gurps.breaks", "{who}'s weapon breaks.", who=token.ref))


def drop(resolution: Resolution, token_id: int, mode: Mode) -> None:
    token = resolution.put(with_melee(let_go_of(resolution.token(token_id), mode.id), mode.id, ready=False))
    resolution.log_public(t("gurps.drops", "{who} drops a weapon.", who=token.ref))


def _roll(resolution: Resolution, token: Token) -> int:
    row = resolution.roll("critical_miss", THREE_D, t("gurps.roll.critical_miss", "Critical miss table"), by=token)
    resolution.log_gm(t("gurps.critical_miss", "Critical miss table: {roll}.", roll=row))
    return row


def _off_balance(resolution: Resolution, token: Token) -> None:
    resolution.put(with_state(token, off_balance=True))
    resolution.log_public(t("gurps.off_balance", "{who} is off balance.", who=token.ref))


def _hurt_self(resolution: Resolution, token: Token, location: HitLocation, blow: Blow) -> None:
    if blow.damage.dice:
        wound(resolution, token.id, location, blow, roll_damage(resolution, blow, token, token, "own_damage"))


def melee_miss(resolution: Resolution, token_id: int, mode: Mode | None, foe: Token) -> None:
    """Rolls on the table that fits an attack or a parry, and applies the result. No mode means bare hands."""
    token = resolution.token(token_id)
    if mode is None or mode.weapon.unarmed:
        _unarmed(resolution, token, limb_of(sheet_of(token), mode), foe)
    else:
        _armed(resolution, token, mode)


def is_stopped(before: Token, after: Token) -> bool:
    """Whether a result of the tables ends all of a figure's blows, and not only those of one limb or weapon."""
    moved = (before.posture, before.facing) != (after.posture, after.facing)
    return moved or state_of(after).off_balance or after.has(*OUT, "stunned")


def chance_to_go_on(attacker: Token, mode: Mode) -> float:
    """The chance that a roll on the table leaves the attacker's other limbs free to strike, unless he is badly hurt."""

    def chance_of_rows(*rows: int) -> float:
        return sum(chance for row, chance in ROLLS if row in rows)

    sprain_stops = limb_of(sheet_of(attacker), mode).kind not in ("arm", "leg")
    if mode.weapon.unarmed:
        trips = chance_of_rows(12) * (1 - chance_of(total(dexterity(attacker))))
        return 1 - chance_of_rows(3, 18, 7, 14, 8, 9, 10, 11) - trips - sprain_stops * chance_of_rows(4, 17)
    rolls_again = chance_of_rows(*_OWN_GOAL) * (mode.damage.piercing or mode.damage.type == "imp")
    return 1 - (chance_of_rows(7, 13, 16) + sprain_stops * chance_of_rows(15)) * (1 + rolls_again)


def _armed(resolution: Resolution, token: Token, mode: Mode) -> None:
    weapon, damage, sheet = mode.weapon, mode.damage, sheet_of(token)
    row = _roll(resolution, token)
    if row in _OWN_GOAL and (damage.piercing or damage.type == "imp"):
        row = _roll(resolution, token)
    sturdy = weapon.quality in ("fine", "very_fine") or (mode.swings and damage.type == "cr")
    if row in _BREAKS and sturdy and _roll(resolution, token) not in _BREAKS:
        drop(resolution, token.id, mode)
    elif row in _BREAKS or (row in (9, 10, 11) and weapon.quality == "cheap"):
        break_weapon(resolution, token.id, mode)
    elif row in _OWN_GOAL:
        resolution.log_public(t("gurps.own_goal", "The attack strikes {who} instead.", who=token.ref))
        limb = resolution.roll("side", D6, t("gurps.roll.limb", "Arm (1-3) or leg"), by=token, on=token)
        location = location_of_kind(sheet, "arm" if limb <= 3 else "leg") or torso_of(sheet)
        _hurt_self(resolution, token, location, Blow(damage, halved=row == 6))
    elif row in (7, 13):
        _off_balance(resolution, token)
    elif row in (8, 12):
        resolution.put(with_melee(token, mode.id, ready=False))
        resolution.log_public(t("gurps.slips", "{who} must ready the weapon again.", who=token.ref))
    elif row == 15:
        _sprain(resolution, token, limb_of(sheet, mode))
    elif row == 16:
        fall(resolution, token.id)
    else:
        drop(resolution, token.id, mode)
        if row == 14 and mode.swings:
            _flies_off(resolution, token, mode)


def _sprain(resolution: Resolution, token: Token, limb: HitLocation) -> None:
    if limb.kind in ("arm", "leg"):
        disable(resolution, token.id, limb, _SPRAIN_SECONDS)
    else:
        _off_balance(resolution, resolution.token(token.id))


def _flies_off(resolution: Resolution, token: Token, mode: Mode) -> None:
    yards = resolution.roll(
        "distance", Dice(MELEE.flying_weapon_dice), t("gurps.roll.flies", "Yards that the weapon flies"), by=token
    )
    ahead = resolution.roll("side", D6, t("gurps.roll.ahead", "Ahead (1-3) or behind"), by=token, on=token) <= 3
    at = neighbour(token.hex, token.facing + (0 if ahead else 3), yards)
    resolution.log_public(t("gurps.weapon_flies", "{who}'s weapon flies {yards} yd.", who=token.ref, yards=yards))
    scene = resolution.scene
    ends = [
        (*scene.terrain.standing_place(scene.grid.centre(each)), scene.height_of(token) + 1) for each in (token.hex, at)
    ]
    for each in () if trace_flight(scene.terrain, ends[0], ends[1]) else figures_at(scene, Position(at, token.level)):
        label, blow = t("gurps.roll.duck", "Avoiding the weapon"), Blow(mode.damage, halved=True)
        if not roll_against(resolution, "duck", label, each, dexterity(each)).success:
            wound(resolution, each.id, torso_of(sheet_of(each)), blow, roll_damage(resolution, blow, token, each))


def _unarmed(resolution: Resolution, token: Token, limb: HitLocation, foe: Token) -> None:
    row = _roll(resolution, token)
    if row in (3, 18):
        put_out_of_action(resolution, token.id, "unconscious")
    elif row in (4, 17):
        resolution.log_public(t("gurps.strains", "{who} strains a muscle.", who=token.ref))
        injure(resolution, token.id, limb, 1)
        _sprain(resolution, token, limb)
    elif row in (*_OWN_GOAL, 16):
        resolution.log_public(t("gurps.hits_solid", "{who} strikes something solid.", who=token.ref))
        _hurt_self(resolution, token, limb, Blow(parse_damage("thr cr").settled(sheet_of(token).st), halved=row == 6))
    elif row in (7, 14):
        resolution.put(replace(token, facing=(facing_towards(token.hex, foe.hex, token.facing) + 3) % 6))
        resolution.log_public(t("gurps.stumbles", "{who} stumbles, and has the foe behind.", who=token.ref))
    elif row == 8:
        fall(resolution, token.id)
    elif row == 12:
        keep_upright(resolution, token.id)
    elif row == 13:
        resolution.put(with_state(token, guard_down=True))
        resolution.log_public(t("gurps.guard_drops", "{who}'s guard is down.", who=token.ref))
    elif row == 15:
        torn = resolution.roll("own_damage", Dice(1, adds=-3), t("gurps.roll.torn", "Torn muscle"), by=token, on=token)
        resolution.log_public(t("gurps.tears_muscle", "{who} tears a muscle.", who=token.ref))
        injure(resolution, token.id, limb, max(0, torn))
    else:
        _off_balance(resolution, token)
