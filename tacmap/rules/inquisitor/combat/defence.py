"""Parrying and dodging in close combat."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from tacmap.geometry.hexes import directions_to, facing_towards, turns_between
from tacmap.rules.common.figures import range_between
from tacmap.rules.common.perception import Perception
from tacmap.rules.engine.dice import D100
from tacmap.rules.engine.modifiers import Modifier, total
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.inquisitor.combat.engagement import CLOSE_YD, rise_yd
from tacmap.rules.inquisitor.combat.guard import (
    TOO_HEAVY,
    as_used,
    is_bare,
    main_weapon,
    off_hand_weapon,
    strength_behind,
)
from tacmap.rules.inquisitor.combat.incoming import Incoming
from tacmap.rules.inquisitor.combat.movement import shoved
from tacmap.rules.inquisitor.harm.apply import lose_aim_and_watch
from tacmap.rules.inquisitor.model.injuries import lying, out_of_action_condition, row_of
from tacmap.rules.inquisitor.model.melee_weapon import MeleeWeapon
from tacmap.rules.inquisitor.model.options import DefenceName
from tacmap.rules.inquisitor.model.sheet import sheet_of, with_turn_record
from tacmap.rules.inquisitor.rolls import highest_hit
from tacmap.scene import Scene, Token
from tacmap.scene.map import TOTAL_DARKNESS
from tacmap.schema import Choice, replace
from tacmap.text import Text, t

DEFENCES: dict[str, Text] = {
    "parry": t("inq.defence.parry", "Parry"),
    "dodge": t("inq.defence.dodge", "Dodge"),
    "none": t("inq.defence.none", "No defence"),
}
DODGE_YD = 2
ARC_PENALTIES = (0, 0, -20, -40)
"""By the hex sides that the defender must turn through to face the attacker."""


class Defence(NamedTuple):
    """One way to meet a blow, worked out up to the dice."""

    modifiers: tuple[Modifier, ...]
    weapon: MeleeWeapon | None
    """What parries. None for a dodge."""
    hands: tuple[int, ...]
    """The counts of parries that it adds to: 0 for the weapon hand and 1 for the off hand."""

    @property
    def need(self) -> int:
        return total(self.modifiers)

    @property
    def chance(self) -> float:
        return highest_hit(self.need) / 100


class Defended(NamedTuple):
    """How a defence went."""

    stopped: bool = False
    parried_with: MeleeWeapon | None = None
    counters: bool = False
    """Whether it was good enough to earn a counter-attack."""


def turns_to_face(token: Token, foe: Token) -> int:
    if token.hex == foe.hex:
        return 0
    return min(turns_between(token.facing, side) for side in directions_to(token.hex, foe.hex))


def weapon_skill(token: Token, off_hand: bool = False) -> Iterator[Modifier]:
    """Yields WS, and its halving for a serious wound to the arm that is used."""
    sheet = sheet_of(token)
    yield Modifier("ws", sheet.ws, t("inq.mod.ws", "WS"), base=True)
    if row_of(sheet, sheet.arm(off_hand)).weak:
        yield Modifier("arm", -(sheet.ws // 2), t("inq.mod.arm", "Injured arm"))


def reach_modifier(own: MeleeWeapon, other: MeleeWeapon) -> Modifier:
    reason = t("inq.mod.reach", "Reach {own} against {other}", own=own.reach, other=other.reach)
    return Modifier("reach", 10 * (own.reach - other.reach), reason)


def _share_left(weapon: MeleeWeapon | None, made: int) -> float:
    """Returns the share of WS that is left after this many parries."""
    if weapon and weapon.kind == "shield":
        return max(5, 10 - made) / 10
    if weapon and weapon.kind == "buckler":
        return max(1, 4 - made) / 4
    return 0.5**made


def _lines(
    scene: Scene, token: Token, foe: Token, weapon: MeleeWeapon | None, hands: tuple[int, ...]
) -> list[Modifier]:
    """Returns the modifiers that a parry and a dodge share."""
    lines = list(weapon_skill(token, off_hand=hands == (1,) and weapon is not None))
    if token.has("stunned"):
        lines.append(Modifier("stunned", -(total(lines) // 2), t("inq.condition.stunned", "Stunned")))
    skill, made = total(lines), max(sheet_of(token).this_turn.parries[hand] for hand in hands)
    left = math.floor(skill * _share_left(weapon, made) + 0.5 + 1e-9)
    lines.append(Modifier("parries", left - skill, t("inq.mod.parries", "Defence {n} this turn", n=made + 1)))
    turns = turns_to_face(token, foe)
    side = t("inq.mod.from_behind", "From behind") if turns == 3 else t("inq.mod.from_side", "From the side")
    lines.append(Modifier("arc", ARC_PENALTIES[turns], side))
    if lying(token):
        lines.append(Modifier("prone", -20, t("posture.prone", "Prone")))
    if rise_yd(scene, token, foe) >= 1:
        lines.append(Modifier("height", 10, t("inq.mod.higher", "Higher ground")))
    return lines


def _defence(lines: list[Modifier], weapon: MeleeWeapon | None, hands: tuple[int, ...]) -> Defence:
    return Defence(tuple(line for line in lines if line.value or line.base), weapon, hands)


def _parries(scene: Scene, token: Token, incoming: Incoming, against: MeleeWeapon) -> Iterator[Defence]:
    """Yields each way to parry: with the weapon hand, with the off hand, and with both."""
    sheet, foe = sheet_of(token), incoming.attacker
    main, second = as_used(main_weapon(sheet), token, foe), off_hand_weapon(sheet)
    ways: list[tuple[MeleeWeapon, tuple[int, ...]]] = []
    changed_hands = row_of(sheet, sheet.arm()).useless
    if not is_bare(main) or incoming.parried_by == "anything":
        ways.append((main, (1,) if changed_hands else (0,)))
    if second:
        ways.append((second, (1,)))
        if not (second.is_shield or is_bare(main) or changed_hands):
            ways.append((main, (0, 1)))
    for weapon, hands in ways:
        if hands == (1,) and row_of(sheet, sheet.arm(off_hand=True)).useless:
            continue
        lines = [*_lines(scene, token, foe, weapon, hands), reach_modifier(weapon, against)]
        if not weapon.is_shield:
            lines.append(Modifier("weapon", weapon.parry, t("inq.melee.parry", "Parry penalty")))
            if hands == (1,):
                lines.append(Modifier("off_hand", -20, t("inq.mod.off_hand", "Off hand")))
        if hands == (0, 1):
            lines.append(Modifier("two_weapons", 20, t("inq.mod.two_weapons", "Two weapons")))
        if strength_behind(sheet, weapon) < weapon.strength:
            lines.append(Modifier("heavy", TOO_HEAVY, t("inq.mod.too_heavy", "Too heavy")))
        yield _defence(lines, weapon, hands)


def defences(scene: Scene, token: Token, incoming: Incoming) -> dict[str, Defence]:
    """Returns the figure's best parry and its dodge, by name, as far as it can make them."""
    if out_of_action_condition(token):
        return {}
    found, against = {}, incoming.weapon
    if against and incoming.parried_by != "nothing" and (parries := list(_parries(scene, token, incoming, against))):
        found["parry"] = max(parries, key=lambda each: (each.need, each.weapon.parry if each.weapon else 0))
    if not token.has("immobile"):
        lines = [*_lines(scene, token, incoming.attacker, None, (0,)), Modifier("dodge", 20, DEFENCES["dodge"])]
        if against and "dodge_reach" in scene.switches.optional:
            lines.append(reach_modifier(as_used(main_weapon(sheet_of(token)), token, incoming.attacker), against))
        found["dodge"] = _defence(lines, None, (0,))
    return found


def unaware(scene: Scene, token: Token, attacker: Token) -> bool:
    """Whether this is the first blow from an attacker whom the figure cannot see, being hidden or in the dark."""
    in_the_dark = Perception(scene).darkness_for(token, attacker.position) >= TOTAL_DARKNESS
    return attacker.id not in sheet_of(token).engaged and (attacker.hidden or in_the_dark)


def likely_defence(scene: Scene, token: Token, attacker: Token, ways: dict[str, Defence], wanted: DefenceName) -> str:
    """Returns the name of the defence that is made unless the GM or the player picks another."""
    if wanted == "none" or not ways or (wanted == "best" and unaware(scene, token, attacker)):
        return "none"
    return wanted if wanted in ways else max(ways, key=lambda name: ways[name].chance)


def defend(
    resolution: Resolution, token: Token, incoming: Incoming, ways: dict[str, Defence], default: str
) -> Defended:
    """Asks which defence is made against a hit, and rolls it. The defender ends facing the attacker."""
    name = resolution.choose(
        "defense",
        [Choice(each, DEFENCES[each]) for each in (*ways, "none")],
        t("inq.choose.defence", "{who}'s defence", who=token.ref),
        by=token,
        default=default,
        instead={each: next(iter(ways), "none") for each in ("parry", "dodge") if each not in ways},
        needs={each: way.modifiers for each, way in ways.items()},
    )
    if name == "none":
        return Defended()
    way, foe = ways[name], incoming.attacker
    way = way._replace(modifiers=way.modifiers + resolution.gm_modifier("parry", token))
    resolution.explain(way.modifiers, way.need)
    roll = resolution.roll(
        "parry", D100, DEFENCES[name], by=token, on=token, need=way.need, chance=way.chance, modifiers=way.modifiers
    )
    stopped = roll <= highest_hit(way.need)
    resolution.log_gm(
        t(
            "inq.test", "{who}, {test}: {roll} against {need}%, {verdict}.", who=token.ref, test=DEFENCES[name],
            roll=roll, need=way.need, verdict=t("inq.passed", "passed") if stopped else t("inq.failed", "failed"),
        )
    )  # fmt: skip
    token = resolution.token(token.id)
    made = tuple(n + 1 if hand in way.hands else n for hand, n in enumerate(sheet_of(token).this_turn.parries))
    if token.hex != foe.hex:
        token = replace(token, facing=facing_towards(token.hex, foe.hex, token.facing))
    resolution.put(with_turn_record(token, parries=made))
    lose_aim_and_watch(resolution, token.id)
    if way.weapon is None:
        _dodge_away(resolution, resolution.token(token.id), foe)
    if not stopped:
        return Defended()
    resolution.befalls(token, "dodged" if way.weapon is None else "parried")
    if way.weapon is None:
        resolution.log_public(t("inq.dodges", "{who} dodges.", who=token.ref))
        return Defended(True)
    resolution.log_public(t("inq.parries", "{who} parries.", who=token.ref))
    return Defended(True, way.weapon, roll <= way.need + way.weapon.parry and not token.has("stunned"))


def dodged_to(scene: Scene, token: Token, foe: Token) -> Token:
    """Returns the figure where a dodge leaves it: back, or sideways at arm's length, as room allows."""
    away, yards = facing_towards(foe.hex, token.hex, token.facing + 3), 1 if lying(token) else DODGE_YD
    gap = range_between(token, foe)
    ends = [
        shoved(scene, token, (away + turn) % 6, yards) for turn in ((0, 1, -1) if gap <= CLOSE_YD else (2, -2, 1, -1))
    ]
    if gap <= CLOSE_YD:
        return max(ends, key=lambda end: range_between(end, foe))
    return min(ends, key=lambda end: (end.hex == token.hex, abs(range_between(end, foe) - gap)))


def _dodge_away(resolution: Resolution, token: Token, foe: Token) -> None:
    moved = dodged_to(resolution.scene, token, foe)
    if moved.hex != token.hex:
        resolution.put(replace(moved, facing=facing_towards(moved.hex, foe.hex, token.facing)))
