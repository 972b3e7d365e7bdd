"""Asks for a defence, rolls it and applies what it costs."""

from tacmap.rules.engine.modifiers import Modifier
from tacmap.rules.engine.resolution import Fate, Question, Resolution
from tacmap.rules.gurps.combat.defence import (
    DEFENCES,
    RETREAT,
    Defended,
    OpenDefences,
    Response,
    _differs,
    _shield_bonus,
    after_responding,
    avoided_by,
    defence_used,
    defenceless,
    defends_twice,
    has_retreated,
    likely_response,
    open_defences,
    responses,
)
from tacmap.rules.gurps.combat.incoming import Incoming
from tacmap.rules.gurps.harm.death import lose_fp
from tacmap.rules.gurps.harm.falling import fall, lose_aim
from tacmap.rules.gurps.model.melee_modes import BARE_HANDS
from tacmap.rules.gurps.model.sheet import state_of, with_state
from tacmap.rules.gurps.rolls import SuccessRoll, roll_against
from tacmap.scene import Token
from tacmap.schema import Choice, replace
from tacmap.text import Text, t

_FATES: dict[str, Fate] = {"block": "blocked", "parry": "parried"}
_WITH_RETREAT = ("dodge", "block", "parry")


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


def _roll(
    resolution: Resolution, defender: Token, choice: str, score: tuple[Modifier, ...], name: Text | None = None
) -> SuccessRoll:
    resolution.put(lose_aim(defender))
    return roll_against(resolution, choice.partition("_")[0], name or DEFENCES[choice], defender, score)


def choose_and_roll(
    resolution: Resolution, defender: Token, defences: OpenDefences, wanted: str | None
) -> tuple[str, SuccessRoll | None]:
    """Asks which defence a figure uses and rolls it. Returns its key and the roll, which is None for no defence."""
    choice = _choose(resolution, defender, defences, defence_used(wanted, defences))
    return choice, None if choice == "none" else _roll(resolution, defender, choice, defences[choice])


def _ask_response(resolution: Resolution, incoming: Incoming, defender: Token, tried: str) -> Response:
    """Asks for the defence in one choice, which lists each both standing and with a retreat."""
    standing, backing = responses(incoming, defender, False), responses(incoming, defender, True)
    retreating = bool(incoming.contact and incoming.contact.retreats)
    offered: dict[str, Response] = {}
    refined_by: dict[str, Question] = {}
    for key in (key for key in DEFENCES if key in standing and _differs(key, tried)):
        offered[key] = standing[key]
        if backing[key] != standing[key]:
            offered[away := f"{key}_and_retreat"] = backing[key]
            ways = (Choice(key, DEFENCES[key]), Choice(away, RETREAT))
            asked = Question("retreat", "retreat", RETREAT, None, choices=ways, instead={"no": key, "yes": away})
            refined_by |= {key: replace(asked, default=away if retreating else key), away: replace(asked, default=away)}
    offered["none"], likely = Response(), likely_response(incoming, defender, tried)
    choice = resolution.choose(
        "defense",
        [Choice(key, each.label) for key, each in offered.items()],
        t("gurps.ask.defence", "Defence of {who}", who=defender.ref),
        by=defender,
        default=next(key for key, each in offered.items() if each == likely),
        instead={
            typed: defence_used(key, offered)
            for key in DEFENCES
            for typed in (key, *([f"{key}_and_retreat"] if key in _WITH_RETREAT else []))
            if typed not in offered
        },
        needs={key: each.score for key, each in offered.items() if each.score},
        refined_by=refined_by,
    )
    return offered[choice]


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
    check = _roll(resolution, defender, choice, response.score, response.name)
    avoided = 0 if response.futile else avoided_by(choice, check, hits)
    if avoided == hits:
        told = text = _escapes(defender, choice)
        if response.parry and (mode := response.parry.mode) and mode.item != BARE_HANDS:
            text = t("gurps.parries_with", "{who} parries with {weapon}.", who=defender.ref, weapon=mode.label)
        resolution.log_gm(text, "result", told)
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
        resolution.put(with_state(defender.dropped_prone(), dropped_from=foes))
        resolution.log_public(t("gurps.drops_prone", "{who} drops prone.", who=defender.ref))
    elif choice == "dodge" and check.fumble:
        fall(resolution, defender.id)
