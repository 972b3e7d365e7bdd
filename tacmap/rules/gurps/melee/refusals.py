"""Why a melee attack cannot be made."""

from collections.abc import Iterator

from tacmap.geometry.hexes import distance
from tacmap.rules.api.plan import Refusal
from tacmap.rules.gurps.combat.maneuvers import cannot
from tacmap.rules.gurps.combat.movement import distance_refusals, half_move_yd, immobility_refusals
from tacmap.rules.gurps.melee.approach import evasion_refusals
from tacmap.rules.gurps.melee.blows import is_pointed, weapon_refusals
from tacmap.rules.gurps.melee.modifiers import most_deception, need_of
from tacmap.rules.gurps.melee.setup import Strike
from tacmap.rules.gurps.model.melee_modes import Mode, in_off_hand
from tacmap.rules.gurps.model.melee_weapon import CLOSE
from tacmap.rules.gurps.model.state import CONDITIONS, MANEUVERS
from tacmap.rules.gurps.rolls import LEAST_SKILL
from tacmap.rules.gurps.tables import MELEE
from tacmap.scene import Scene
from tacmap.scene.token import POSTURES
from tacmap.text import Text, t

Reasons = Iterator[Text]
_ALL_OUT = MANEUVERS["determined"]


def _reach(strike: Strike, mode: Mode) -> Reasons:
    yards, attacker = strike.yards, strike.attacker
    if yards in mode.reaches and yards not in mode.reaches_now:
        yield t("gurps.melee.grip", "{weapon} is held for another reach: changing takes a Ready.", weapon=mode.label)
    elif yards == CLOSE and yards not in mode.reaches:
        yield t("gurps.melee.too_close", "{weapon} is of no use in close combat.", weapon=mode.label)
    elif yards not in mode.reaches:
        yield t(
            "gurps.melee.out_of_reach",
            "{weapon} has reach {reach}, and {whom} is {yards} yd away.",
            weapon=mode.label,
            reach=mode.weapon.reach,
            whom=strike.target.ref,
            yards=yards,
        )
    elif yards and (attacker.has("grappled") or (attacker.posture == "crawling" and MELEE.crawling_strikes_only_close)):
        why = CONDITIONS["grappled"] if attacker.has("grappled") else POSTURES["crawling"]
        yield t("gurps.melee.close_only", "{who} can attack only in close combat: {why}.", who=attacker.ref, why=why)
    elif not strike.open_locations:
        why = next(iter(strike.barred.values()))
        yield t("gurps.melee.unreachable", "{whom} cannot be reached: {why}.", whom=strike.target.ref, why=why)


def _movement(before: Scene, strike: Strike) -> Iterator[Refusal]:
    start, state = before.token(strike.attacker.id), strike.sheet.state
    if strike.path:
        yield from (*immobility_refusals(before, start), *strike.way[1])
        if strike.action.turn_to_face:
            yield from evasion_refusals(before, start, strike.path[0].at)
        if too_far := distance_refusals(start, strike.path):
            yield from too_far
            return
    ran = state.moved_yd > strike.sheet.step_yd
    if ran and (strike.kind == "feint" or strike.maneuver == "attack"):
        yield Refusal(t("gurps.over_a_step", "{who} has moved more than the step that this allows.", who=start.ref))
    elif ran and strike.all_out and state.spent > half_move_yd(start):
        yield Refusal(t("gurps.melee.over_half", "{maneuver} allows only half of Move.", maneuver=_ALL_OUT))
    elif strike.all_out and distance(strike.attacker.hex, strike.target.hex) > distance(start.hex, strike.target.hex):
        yield Refusal(t("gurps.melee.forward", "{maneuver} allows only a move forward.", maneuver=_ALL_OUT))


def _aim(strike: Strike) -> Reasons:
    location = strike.location
    if location is None or not strike.open_locations or strike.yards not in strike.mode.reaches:
        return
    why = strike.barred.get(location.like if location.carried else location.key)
    if why and strike.picks_location:
        yield t("gurps.melee.barred", "{place} cannot be struck: {why}.", place=location.label, why=why)
    elif not can_pick(strike, location.kind):
        yield t("gurps.melee.not_pointed", "Only an impaling or piercing blow can pick that location.")


def can_pick(strike: Strike, kind: str) -> bool:
    """Whether this attack can be aimed at a kind of location."""
    return kind not in ("eye", "vitals") or is_pointed(strike.mode)


def _tactics(strike: Strike) -> Reasons:
    options, mode = strike.options, strike.mode
    if options.deceptive > most_deception(strike):
        yield t("gurps.melee.too_deceptive", "A Deceptive Attack must leave a skill of 10 or more.")
    if options.rapid and (strike.maneuver == "move_and_attack" or strike.kind != "strike"):
        yield t("gurps.melee.no_rapid", "A Rapid Strike is a strike made with Attack or All-Out Attack.")
    if options.rapid and strike.made and strike.made.rapid:
        yield t("gurps.melee.one_rapid", "Only one attack of a turn can be a Rapid Strike.")
    if mode.unready_after and any(each.mode.item == mode.item for each in strike.all_swings[1:]):
        yield t("gurps.melee.once", "{weapon} must be readied after each blow.", weapon=mode.label)
    if strike.maneuver == "double" and strike.kind != "strike":
        yield t("gurps.melee.no_double", "Only strikes can be doubled.")
    if options.dual and in_off_hand(strike.sheet) is None:
        yield t("gurps.melee.no_second", "{who} holds no second weapon.", who=strike.attacker.ref)
    if options.mighty and strike.maneuver != "attack":
        yield t("gurps.melee.no_mighty", "Mighty Blows goes with a plain Attack.")
    if strike.kind == "slam" and options.slam == "shield" and not strike.sheet.shield_db:
        yield t("gurps.melee.no_shield", "{who} has no shield ready.", who=strike.attacker.ref)
    if (need := min(need_of(strike, swing) for swing in strike.swings)) < LEAST_SKILL:
        yield t("gurps.melee.hopeless", "At a skill of {need} the attack cannot be tried.", need=need)


def blow_refusals(strike: Strike) -> list[Refusal]:
    """Why the attacker cannot strike from where he stands, with the weapons that he has chosen."""
    modes = {swing.mode.id: swing.mode for swing in strike.swings}.values()
    refusals = [each for mode in modes for each in weapon_refusals(strike.scene, strike.attacker, mode)]
    return refusals + [Refusal(reason) for mode in modes for reason in _reach(strike, mode)]


def strike_refusals(before: Scene, strike: Strike) -> tuple[Refusal, ...]:
    """Every reason against a melee action. `before` is the scene before its move."""
    attacker, refusals = strike.attacker, [*blow_refusals(strike), *_movement(before, strike)]
    if attacker.has("grappled") and (strike.kind == "feint" or strike.maneuver == "all_out_feint"):
        refusals.append(cannot(attacker, CONDITIONS["grappled"]))
    if strike.kind != "feint":
        refusals += map(Refusal, (*_aim(strike), *_tactics(strike)))
    for part in strike.other_parts:
        refusals += (*blow_refusals(part), *map(Refusal, _aim(part)))
    return tuple(dict.fromkeys(refusals))
