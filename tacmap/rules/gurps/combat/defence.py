"""Dodging, blocking and parrying."""

from collections.abc import Mapping
from typing import NamedTuple

from tacmap.geometry.hexes import directions_to
from tacmap.rules.engine.modifiers import Modifier
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.combat.incoming import Incoming
from tacmap.rules.gurps.combat.sight import sides_from_facing
from tacmap.rules.gurps.harm.falling import fall, lose_aim
from tacmap.rules.gurps.model.sheet import sheet_of, state_of, with_state
from tacmap.rules.gurps.model.state import CONDITIONS, HELPLESS, MANEUVERS
from tacmap.rules.gurps.rolls import SuccessRoll, itemised_score, roll_against
from tacmap.scene import Token
from tacmap.scene.token import POSTURES
from tacmap.schema import Choice, replace
from tacmap.text import Text, t

DEFENCES: dict[str, Text] = {
    "dodge": t("gurps.dodge", "Dodge"),
    "dodge_and_drop": t("gurps.dodge_and_drop", "Dodge and Drop"),
    "block": t("gurps.block", "Block"),
    "parry": t("gurps.parry", "Parry"),
    "none": t("gurps.no_defence", "No defence"),
}
OpenDefences = dict[str, tuple[Modifier, ...]]
"""The defences that a figure can try, each with its target number."""
Adjustment = tuple[int, Text]

DROP: Adjustment = (3, DEFENCES["dodge_and_drop"])
_POSTURE = {"kneeling": -2, "sitting": -2, "crawling": -3, "prone": -3}


class Defended(NamedTuple):
    """The outcome of an active defence: which was used, its roll and how many hits it avoided."""

    choice: str = "none"
    check: SuccessRoll | None = None
    avoided: int = 0
    on_shield: bool = False
    """Whether the defence succeeded only by the shield's DB, so that the shield takes the hit."""


def defenceless(token: Token) -> Text | None:
    """The manoeuvre or condition that denies a figure any active defence, or None."""
    maneuver = state_of(token).maneuver
    if maneuver in ("determined", "suppress"):
        return MANEUVERS[maneuver]
    return next((CONDITIONS[each] for each in (*HELPLESS, "surprised", "pinned") if token.has(each)), None)


def _own_lines(token: Token) -> list[Adjustment]:
    state = state_of(token)
    return [
        (_POSTURE.get(token.posture, 0), POSTURES[token.posture]),
        (-4 * (token.has("stunned") or state.recovering), CONDITIONS["stunned"]),
        (-2 * state.off_balance, t("gurps.badge.off_balance", "Off balance")),
        (2 * (state.maneuver == "defend"), MANEUVERS["defend"]),
    ]


def dodge_score(token: Token, *lines: Adjustment) -> tuple[Modifier, ...]:
    sheet = sheet_of(token)
    slowed = (sheet.slowed(sheet.basic_dodge) - sheet.basic_dodge, t("gurps.mod.slowed", "Reeling or exhausted"))
    return itemised_score(sheet.basic_dodge, DEFENCES["dodge"], slowed, *_own_lines(token), *lines)


def arc_penalty(defender: Token, shooter: Token) -> int | None:
    """The defence penalty for the attack's direction, or None from behind, where there is no defence.

    An attacker who ran round from the front in this turn counts as at the side.
    """
    traits, began_at = sheet_of(defender).traits, state_of(shooter).began_at
    turns = sides_from_facing(defender, shooter.hex)
    if (
        turns == 3
        and began_at is not None
        and state_of(shooter).moved_yd
        and sides_from_facing(defender, began_at) <= 1
    ):
        turns = 2
    turns -= 3 if "360_vision" in traits else "peripheral_vision" in traits
    return None if turns == 3 else -2 * (turns == 2)


def _shield_bonus(incoming: Incoming, defender: Token) -> int:
    return sheet_of(defender).shield_db if incoming.shield_helps and _covers(defender, incoming.attacker, 4) else 0


def _covers(defender: Token, shooter: Token, side: int) -> bool:
    """Whether the attack comes from the front, or from this side."""
    return any((each - defender.facing) % 6 in (5, 0, 1, side) for each in directions_to(defender.hex, shooter.hex))


def open_defences(incoming: Incoming, defender: Token) -> OpenDefences:
    """The defences that a figure can try against an attack, each with its itemised score."""
    attacker, sheet = incoming.attacker, sheet_of(defender)
    arc = arc_penalty(defender, attacker)
    if arc is None or defenceless(defender):
        return {}
    shared = [
        (arc, t("gurps.mod.flank", "Attacked from the side")),
        (0 if incoming.seen else -4, t("gurps.mod.unseen_attacker", "Unseen attacker")),
        (_shield_bonus(incoming, defender), t("gurps.shield", "Shield DB")),
    ]
    found: OpenDefences = {}
    if "dodge" in incoming.defences:
        dodging = [*shared, *incoming.adjusting("dodge")]
        found["dodge"] = dodge_score(defender, *dodging, *([DROP] if attacker.id in sheet.state.dropped_from else []))
        if defender.posture != "prone" and not defender.vehicle:
            found["dodge_and_drop"] = dodge_score(defender, *dodging, DROP)
    shared = [*_own_lines(defender), *shared]
    has_shield = sheet.shield_db if sheet.shield else sheet.block is not None and not sheet.state.shield_down
    if "block" in incoming.defences and has_shield and not sheet.state.blocked and _covers(defender, attacker, 4):
        block = (sheet.dx - 4) // 2 + 3 + sheet.reflexes if sheet.block is None else sheet.block
        found["block"] = itemised_score(block, DEFENCES["block"], *shared, *incoming.adjusting("block"))
    if "parry" in incoming.defences and sheet.state.maneuver != "move_and_attack" and _covers(defender, attacker, 2):
        parry = sheet.dx // 2 + 3 + sheet.reflexes if sheet.parry is None else sheet.parry
        found["parry"] = itemised_score(parry, DEFENCES["parry"], *shared, *incoming.adjusting("parry"))
    return found


def defence_used(wanted: str | None, defences: Mapping[str, object]) -> str:
    """The key of the defence to use: `wanted` if it is available, or else a dodge, or else `none`."""
    if wanted == "none" or wanted in defences:
        return str(wanted)
    return next((each for each in ("dodge", "dodge_and_drop") if each in defences), "none")


def avoided_by(choice: str, check: SuccessRoll, hits: int) -> int:
    """How many of the hits a defence roll avoids."""
    if not check.success:
        return 0
    return hits if check.critical else min(hits, 1 + check.margin * choice.startswith("dodge"))


def choose_and_roll(
    resolution: Resolution, defender: Token, defences: OpenDefences, wanted: str | None
) -> tuple[str, SuccessRoll | None]:
    """Asks which defence a figure uses and rolls it. Returns its key and the roll, which is None for no defence."""
    choice = resolution.choose(
        "defense",
        [Choice(key, label) for key, label in DEFENCES.items() if key in defences or key == "none"],
        t("gurps.ask.defence", "Defence of {who}", who=defender.ref),
        by=defender,
        default=defence_used(wanted, defences),
        instead={key: defence_used(key, defences) for key in DEFENCES if key not in (*defences, "none")},
    )
    if choice == "none":
        return choice, None
    resolution.put(lose_aim(defender))
    return choice, roll_against(resolution, choice.partition("_")[0], DEFENCES[choice], defender, defences[choice])


def defend(resolution: Resolution, incoming: Incoming, defender_id: int, hits: int) -> Defended:
    """Resolves a figure's active defence against an attack's hits, with side effects such as dropping prone."""
    defender = resolution.token(defender_id)
    defences = open_defences(incoming, defender)
    if not defences:
        why = defenceless(defender) or t("gurps.from_behind", "Attacked from behind")
        resolution.log_gm(t("gurps.defenceless", "{who} gets no defence: {why}.", who=defender.ref, why=why))
    choice, check = choose_and_roll(resolution, defender, defences, incoming.wanted)
    if check is None:
        return Defended()
    avoided = avoided_by(choice, check, hits)
    if avoided == hits:
        resolution.log_public(_escapes(defender, choice))
    elif avoided:
        text = t(
            "gurps.avoids_some", "{who} avoids {count} of the {hits} hits.", who=defender.ref, count=avoided, hits=hits
        )
        resolution.log_gm(text, "result")
    _after(resolution, resolution.token(defender_id), incoming.attacker, choice, check)
    glancing = bool(avoided) and not check.critical and check.margin < _shield_bonus(incoming, defender)
    return Defended(choice, check, avoided, glancing and "shield_damage" in resolution.scene.switches.optional)


def _escapes(defender: Token, choice: str) -> Text:
    if choice == "block":
        return t("gurps.blocks", "{who} blocks.", who=defender.ref)
    if choice == "parry":
        return t("gurps.parries", "{who} parries.", who=defender.ref)
    return t("gurps.dodges", "{who} dodges.", who=defender.ref)


def _after(resolution: Resolution, defender: Token, shooter: Token, choice: str, check: SuccessRoll) -> None:
    if choice == "block":
        resolution.put(with_state(defender, blocked=True, shield_down=check.fumble))
        if check.fumble:
            resolution.log_public(t("gurps.shield_down", "{who}'s shield is knocked aside.", who=defender.ref))
    elif choice == "dodge_and_drop":
        foes = (*state_of(defender).dropped_from, shooter.id)
        resolution.put(with_state(replace(defender, posture="prone"), dropped_from=foes))
        resolution.log_public(t("gurps.drops_prone", "{who} drops prone.", who=defender.ref))
    elif choice == "dodge" and check.fumble:
        fall(resolution, defender.id)
