"""Dodging, blocking and parrying."""

from collections.abc import Mapping
from typing import NamedTuple

from tacmap.rules.api.action import Action
from tacmap.rules.engine.modifiers import Modifier, total
from tacmap.rules.engine.resolution import Fate, Resolution
from tacmap.rules.gurps.combat.incoming import Incoming
from tacmap.rules.gurps.combat.parry import Parry, block_score, comes_from, parries_against
from tacmap.rules.gurps.combat.sight import sides_from_facing
from tacmap.rules.gurps.harm.death import lose_fp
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
RETREAT = t("gurps.retreat", "Retreat")
FEVERISH = t("gurps.feverish", "Feverish Defense (1 FP)")
_FATES: dict[str, Fate] = {"block": "blocked", "parry": "parried"}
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


def _own_lines(token: Token, defence: str) -> list[Adjustment]:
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
    return itemised_score(sheet.basic_dodge, DEFENCES["dodge"], slowed, *_own_lines(token, "dodge"), *lines)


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
        return [*_own_lines(defender, defence), *shared, *incoming.adjusting(defence)]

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
    if incoming.wanted in found:
        return found[incoming.wanted]
    if not (incoming.contact or tried):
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


def _choose(resolution: Resolution, defender: Token, defences: OpenDefences, default: str) -> str:
    return resolution.choose(
        "defense",
        [Choice(key, label) for key, label in DEFENCES.items() if key in defences or key == "none"],
        t("gurps.ask.defence", "Defence of {who}", who=defender.ref),
        by=defender,
        default=default,
        instead={key: defence_used(key, defences) for key in DEFENCES if key not in (*defences, "none")},
        needs=defences,
    )


def _roll(resolution: Resolution, defender: Token, choice: str, score: tuple[Modifier, ...]) -> SuccessRoll:
    resolution.put(lose_aim(defender))
    return roll_against(resolution, choice.partition("_")[0], DEFENCES[choice], defender, score)


def choose_and_roll(
    resolution: Resolution, defender: Token, defences: OpenDefences, wanted: str | None
) -> tuple[str, SuccessRoll | None]:
    """Asks which defence a figure uses and rolls it. Returns its key and the roll, which is None for no defence."""
    choice = _choose(resolution, defender, defences, defence_used(wanted, defences))
    return choice, None if choice == "none" else _roll(resolution, defender, choice, defences[choice])


def _ask_response(resolution: Resolution, incoming: Incoming, defender: Token, tried: str) -> Response:
    """Asks for the defence and then, if it could go either way, whether the figure retreats with it."""
    standing, backing = responses(incoming, defender, False), responses(incoming, defender, True)
    retreating = bool(incoming.contact and incoming.contact.retreats)
    shown = {key: each.score for key, each in (backing if retreating else standing).items() if _differs(key, tried)}
    choice = _choose(resolution, defender, shown, likely_response(incoming, defender, tried).choice)
    if choice == "none" or standing[choice] == backing[choice]:
        return standing.get(choice, Response())
    answers = {"no": standing[choice], "yes": backing[choice]}
    answer = resolution.choose(
        "retreat",
        (Choice("no", t("gurps.choice.stand", "Stand")), Choice("yes", RETREAT)),
        t("gurps.ask.retreat", "Does {who} retreat?", who=defender.ref),
        by=defender,
        default="yes" if retreating else "no",
        needs={key: each.score for key, each in answers.items()},
    )
    return answers[answer]


def defend(resolution: Resolution, incoming: Incoming, defender_id: int, hits: int) -> Defended:
    """Resolves a figure's active defence against an attack's hits, with side effects such as dropping prone.

    A retreat is only recorded: the attacker's rule moves the figure once all its blows are struck.
    """
    defender = resolution.token(defender_id)
    if not open_defences(incoming, defender):
        why = defenceless(defender) or t("gurps.from_behind", "Attacked from behind")
        resolution.log_gm(t("gurps.defenceless", "{who} gets no defence: {why}.", who=defender.ref, why=why))
    first = _defend_once(resolution, incoming, defender_id, hits)
    if first.avoided or first.check is None or first.check.fumble or not defends_twice(defender):
        return first
    second = _defend_once(resolution, incoming, defender_id, hits, first.choice)
    return second._replace(retreated=first.retreated or second.retreated) if second.check else first


def _defend_once(resolution: Resolution, incoming: Incoming, defender_id: int, hits: int, tried: str = "") -> Defended:
    defender = resolution.token(defender_id)
    if tried and incoming.contact and has_retreated(incoming, defender):
        incoming = incoming._replace(contact=incoming.contact._replace(retreat_to=None))
    response = _ask_response(resolution, incoming, defender, tried)
    if (choice := response.choice) == "none":
        return Defended()
    check = _roll(resolution, defender, choice, response.score)
    avoided = 0 if response.futile else avoided_by(choice, check, hits)
    if avoided == hits:
        resolution.log_public(_escapes(defender, choice))
        resolution.befalls(defender, _FATES.get(choice, "dodged"))
    elif avoided:
        text = t(
            "gurps.avoids_some", "{who} avoids {count} of the {hits} hits.", who=defender.ref, count=avoided, hits=hits
        )
        resolution.log_gm(text, "result")
    resolution.put(after_responding(resolution.token(defender_id), incoming, response))
    _after(resolution, resolution.token(defender_id), incoming.attacker, choice, check)
    if incoming.contact and incoming.contact.feverish:
        lose_fp(resolution, defender_id, 1)
    glancing = bool(avoided) and not check.critical and check.margin < _shield_bonus(incoming, defender)
    on_shield = glancing and "shield_damage" in resolution.scene.switches.optional
    return Defended(choice, check, avoided, on_shield, response.parry, response.retreats)


def after_responding(defender: Token, incoming: Incoming, response: Response) -> Token:
    """The defender with the block, the parry or the retreat used up."""
    state = state_of(defender)
    return with_state(
        defender,
        blocked=state.blocked or response.choice == "block",
        parries=(*state.parries, response.parry.item) if response.parry else state.parries,
        retreated_from=incoming.attacker.id if response.retreats else state.retreated_from,
    )


def _escapes(defender: Token, choice: str) -> Text:
    if choice == "block":
        return t("gurps.blocks", "{who} blocks.", who=defender.ref)
    if choice == "parry":
        return t("gurps.parries", "{who} parries.", who=defender.ref)
    return t("gurps.dodges", "{who} dodges.", who=defender.ref)


def _after(resolution: Resolution, defender: Token, shooter: Token, choice: str, check: SuccessRoll) -> None:
    if choice == "block":
        resolution.put(with_state(defender, shield_down=check.fumble))
        if check.fumble:
            resolution.log_public(t("gurps.shield_down", "{who}'s shield is knocked aside.", who=defender.ref))
    elif choice == "dodge_and_drop":
        foes = (*state_of(defender).dropped_from, shooter.id)
        resolution.put(with_state(replace(defender, posture="prone"), dropped_from=foes))
        resolution.log_public(t("gurps.drops_prone", "{who} drops prone.", who=defender.ref))
    elif choice == "dodge" and check.fumble:
        fall(resolution, defender.id)
