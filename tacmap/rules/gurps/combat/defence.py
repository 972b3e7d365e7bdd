"""Dodging, blocking and parrying."""

from collections.abc import Mapping
from typing import NamedTuple

from tacmap.rules.api.action import Action
from tacmap.rules.engine.modifiers import Modifier, total
from tacmap.rules.gurps.combat.incoming import Incoming
from tacmap.rules.gurps.combat.parry import Parry, block_score, comes_from, parries_against
from tacmap.rules.gurps.combat.sight import sides_from_facing
from tacmap.rules.gurps.model.sheet import sheet_of, state_of, with_state
from tacmap.rules.gurps.model.state import CONDITIONS, HELPLESS, MANEUVERS
from tacmap.rules.gurps.rolls import SuccessRoll, itemised_score
from tacmap.scene import Token
from tacmap.scene.token import POSTURES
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
RETREAT = t("gurps.retreat", "Retreat")
FEVERISH = t("gurps.feverish", "Feverish Defense (1 FP)")
_POSTURE = {"kneeling": -2, "sitting": -2, "crawling": -3, "prone": -3}


class Defended(NamedTuple):
    """The outcome of an active defence: which was used, its roll and how many hits it avoided."""

    choice: str = "none"
    check: SuccessRoll | None = None
    avoided: int = 0
    on_shield: bool = False
    """Whether the defence succeeded only by the shield's DB, so that the shield takes the hit."""
    parry: Parry | None = None
    """What was used, if the defence was a parry."""
    retreated: bool = False


def defenceless(token: Token) -> Text | None:
    """The manoeuvre or condition that denies a figure any active defence, or None."""
    maneuver = state_of(token).maneuver
    if maneuver in ("determined", "suppress"):
        return MANEUVERS[maneuver]
    return next((CONDITIONS[each] for each in (*HELPLESS, "surprised", "pinned", "held_down") if token.has(each)), None)


def own_lines(token: Token, defence: str) -> list[Adjustment]:
    """What a figure's posture, conditions and manoeuvre do to a defence, whatever the attack."""
    state = state_of(token)
    guarded = state.maneuver == "defend" and state.guard in (None, defence)
    return [
        (_POSTURE.get(token.posture, 0), POSTURES[token.posture]),
        (-4 * (token.has("stunned") or state.recovering), CONDITIONS["stunned"]),
        (-2 * state.off_balance, t("gurps.badge.off_balance", "Off balance")),
        (2 * guarded, MANEUVERS["defend"]),
        (-2 * state.guard_down, t("gurps.badge.guard_down", "Guard down")),
        ((-1 if defence == "dodge" else -2) * token.has("grappled"), CONDITIONS["grappled"]),
    ]


def dodge_score(token: Token, *lines: Adjustment) -> tuple[Modifier, ...]:
    sheet = sheet_of(token)
    slowed = (sheet.slowed(sheet.basic_dodge) - sheet.basic_dodge, t("gurps.mod.slowed", "Reeling or exhausted"))
    return itemised_score(sheet.basic_dodge, DEFENCES["dodge"], slowed, *own_lines(token, "dodge"), *lines)


def _ran_round(defender: Token, attacker: Token, melee: bool) -> bool:
    """Whether an attacker now behind the defender began this turn in front or, in melee, at a side."""
    state = state_of(attacker)
    if sides_from_facing(defender, attacker.hex) < 3 or state.began_at is None or not state.moved_yd:
        return False
    return sides_from_facing(defender, state.began_at) <= 1 + melee


def arc_penalty(defender: Token, shooter: Token, melee: bool = False) -> int | None:
    """The defence penalty for the attack's direction, or None from behind, where there is no defence.

    An attacker who ran round in this turn counts as at the side.
    """
    traits = sheet_of(defender).traits
    turns = sides_from_facing(defender, shooter.hex) - _ran_round(defender, shooter, melee)
    turns -= 3 if "360_vision" in traits else "peripheral_vision" in traits
    return None if turns == 3 else -2 * (turns == 2)


def _on_shield_side(incoming: Incoming, defender: Token) -> bool:
    return comes_from(defender, incoming.attacker, "left") or (
        incoming.contact is not None and _ran_round(defender, incoming.attacker, melee=True)
    )


def _shield_bonus(incoming: Incoming, defender: Token) -> int:
    return sheet_of(defender).shield_db if incoming.shield_helps and _on_shield_side(incoming, defender) else 0


def has_retreated(incoming: Incoming, defender: Token) -> bool:
    """Whether the bonus of an earlier retreat from this attacker still counts."""
    return incoming.contact is not None and state_of(defender).retreated_from == incoming.attacker.id


def best_parry(incoming: Incoming, defender: Token, retreating: bool = False) -> Parry | None:
    """The way of parrying with the best score against this attack, if there is any."""
    if "parry" not in incoming.defences or state_of(defender).maneuver == "move_and_attack":
        return None
    ran_round = incoming.contact is not None and _ran_round(defender, incoming.attacker, melee=True)
    found = parries_against(incoming, defender, retreating or has_retreated(incoming, defender), ran_round)
    return max(found, key=lambda each: each.score, default=None)


def open_defences(incoming: Incoming, defender: Token, retreating: bool = False) -> OpenDefences:
    """The defences that a figure can try against an attack, each with its itemised score."""
    attacker, contact, sheet = incoming.attacker, incoming.contact, sheet_of(defender)
    arc = arc_penalty(defender, attacker, contact is not None)
    if arc is None or defenceless(defender):
        return {}
    retreating = retreating or has_retreated(incoming, defender)
    shared = [
        (arc, t("gurps.mod.flank", "Attacked from the side")),
        (0 if incoming.seen else -4, t("gurps.mod.unseen_attacker", "Unseen attacker")),
        (_shield_bonus(incoming, defender), t("gurps.shield", "Shield DB")),
        (2 if contact and contact.feverish else 0, FEVERISH),
    ]

    def lines(defence: str) -> list[Adjustment]:
        return [*own_lines(defender, defence), *shared, *incoming.adjusting(defence)]

    found: OpenDefences = {}
    if "dodge" in incoming.defences:
        dodging = [*shared, *incoming.adjusting("dodge")]
        if contact:
            found["dodge"] = dodge_score(defender, *dodging, (3 * retreating, RETREAT))
        else:
            dropped = [DROP] if attacker.id in sheet.state.dropped_from else []
            found["dodge"] = dodge_score(defender, *dodging, *dropped)
            if defender.posture != "prone" and not defender.vehicle:
                found["dodge_and_drop"] = dodge_score(defender, *dodging, DROP)
    block = block_score(sheet) if "block" in incoming.defences and not sheet.state.blocked else None
    if block is not None and _on_shield_side(incoming, defender):
        found["block"] = itemised_score(block, DEFENCES["block"], *lines("block"), (int(retreating), RETREAT))
    if parry := best_parry(incoming, defender, retreating):
        found["parry"] = itemised_score(parry.base, parry.label, *lines("parry"), *parry.lines)
    return {key: (*score, *incoming.tricks) for key, score in found.items()}


def defence_used(wanted: str | None, defences: Mapping[str, object]) -> str:
    """The key of the defence to use: `wanted` if it is available, or else a dodge, or else `none`."""
    if wanted == "none" or wanted in defences:
        return str(wanted)
    return next((each for each in ("dodge", "dodge_and_drop") if each in defences), "none")


def taken_unawares(action: Action, attacker: Token, defender: Token, seen: bool) -> bool:
    """Whether the window's default is no defence, since this is the first attack of an unseen foe."""
    return action.turn_to_face and (attacker.hidden or not seen) and attacker.id not in state_of(defender).wary_of


class Response(NamedTuple):
    """A defence as it would be rolled."""

    choice: str = "none"
    score: tuple[Modifier, ...] = ()
    retreats: bool = False
    parry: Parry | None = None

    @property
    def name(self) -> Text:
        """The defence, with what a parry is made with."""
        return self.parry.short_label if self.parry else DEFENCES[self.choice]

    @property
    def label(self) -> Text:
        return t("gurps.and_retreat", "{defence} and retreat", defence=self.name) if self.retreats else self.name

    @property
    def futile(self) -> bool:
        """Whether even a success fails, as when the parrying weapon is sure to shatter."""
        return bool(self.parry and self.parry.futile)


def responses(incoming: Incoming, defender: Token, retreating: bool) -> dict[str, Response]:
    """Every open defence, with a retreat if that is wanted and possible, or is the only way to make it."""
    can_retreat = bool(incoming.contact and incoming.contact.retreat_to)
    found: dict[str, Response] = {}
    for retreats in (retreating, not retreating) if can_retreat else (False,):
        for key, score in open_defences(incoming, defender, retreats).items():
            parry = best_parry(incoming, defender, retreats) if key == "parry" else None
            found.setdefault(key, Response(key, score, retreats, parry))
    return found


def likely_response(incoming: Incoming, defender: Token, tried: str = "") -> Response:
    """The defence that the GM has picked or, in melee, the best one. `tried` is one that has just failed."""
    retreating = bool(incoming.contact and incoming.contact.retreats)
    found = {key: each for key, each in responses(incoming, defender, retreating).items() if _differs(key, tried)}
    if incoming.wanted == "none" or not found:
        return Response()
    picked = found.get(incoming.wanted or "")
    if picked and not (
        incoming.spent_parry_lapses and picked.parry and picked.parry.item in state_of(defender).parries
    ):
        return picked
    if not (incoming.contact or incoming.picks_best or tried):
        return found.get(defence_used(None, found), Response())
    return max(
        found.values(),
        key=lambda each: (
            not each.futile and each.choice != "dodge_and_drop",
            retreating or not each.retreats,
            total(each.score),
        ),
    )


def _differs(defence: str, tried: str) -> bool:
    return defence.partition("_")[0] != tried.partition("_")[0]


def defends_twice(defender: Token) -> bool:
    """Whether a failed defence may be followed by one of another kind."""
    state = state_of(defender)
    return state.maneuver == "defend" and state.guard == "double"


def avoided_by(choice: str, check: SuccessRoll, hits: int) -> int:
    """How many of the hits a defence roll avoids."""
    if not check.success:
        return 0
    return hits if check.critical else min(hits, 1 + check.margin * choice.startswith("dodge"))


def after_responding(defender: Token, incoming: Incoming, response: Response) -> Token:
    """The defender with the block, the parry or the retreat used up."""
    state = state_of(defender)
    return with_state(
        defender,
        blocked=state.blocked or response.choice == "block",
        parries=(*state.parries, response.parry.item) if response.parry else state.parries,
        retreated_from=incoming.attacker.id if response.retreats else state.retreated_from,
    )
