"""What the panel and the map show of a melee action."""

from collections.abc import Iterator

import numpy as np

from tacmap.geometry.body import ExposureLevel
from tacmap.geometry.hexes import DIRECTIONS, neighbour
from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Alternative, DiagramLocation, Odds, Plan
from tacmap.rules.engine.modifiers import total
from tacmap.rules.gurps.actions.melee.smash import cover_struck, smashing_blow
from tacmap.rules.gurps.actions.melee.wrestle import actor_wins, contest_of
from tacmap.rules.gurps.combat.binding import would_stick
from tacmap.rules.gurps.combat.defence import DEFENCES, FEVERISH, RETREAT, responses
from tacmap.rules.gurps.display.body_parts import diagram_parts
from tacmap.rules.gurps.display.controls import DEFENCE, switch
from tacmap.rules.gurps.display.extra_attacks import blow_controls, kept_notes, with_repeats
from tacmap.rules.gurps.display.strike_shapes import strike_shapes
from tacmap.rules.gurps.harm.afflictions import in_plain_words
from tacmap.rules.gurps.harm.formula import trait_notes
from tacmap.rules.gurps.harm.objects import object_protection
from tacmap.rules.gurps.melee.approach import retreat_hexes
from tacmap.rules.gurps.melee.blows import is_pointed
from tacmap.rules.gurps.melee.feints import feint_chances, feint_sides
from tacmap.rules.gurps.melee.hits import riders_of, shove_blow, slam_blows, slam_velocity
from tacmap.rules.gurps.melee.incoming import incoming_blow, is_unexpected, retreat_hex, will_retreat
from tacmap.rules.gurps.melee.modifiers import (
    CAP,
    CHINKS,
    DECEPTIVE,
    DISARM,
    DUAL,
    RAPID,
    attack_lines,
    blow_of,
    is_capped,
    most_deception,
    need_of,
)
from tacmap.rules.gurps.melee.odds import chance_to_hit, first_response, odds_of
from tacmap.rules.gurps.melee.options import MELEE_MANEUVERS, MeleeManeuver
from tacmap.rules.gurps.melee.refusals import can_pick, strike_refusals
from tacmap.rules.gurps.melee.resolve import UNEXPECTED, may_graze
from tacmap.rules.gurps.melee.setup import Strike, strike_of, with_options
from tacmap.rules.gurps.model.attacks import attacks_left
from tacmap.rules.gurps.model.body import locations_of, torso_of
from tacmap.rules.gurps.model.melee_modes import in_off_hand
from tacmap.rules.gurps.model.notation.damage import is_no_damage, unread_notes
from tacmap.rules.gurps.model.notation.wording import damage_text
from tacmap.rules.gurps.model.options import RANDOM
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.rules.gurps.rolls import HIGHEST_SUCCESS, LEAST_SKILL, ROLLS, SuccessRoll, roll_needed
from tacmap.scene import Scene
from tacmap.schema import Choice, Control, replace
from tacmap.text import Text, percent, t

_MANEUVER = t("gurps.control.maneuver", "Manoeuvre")
_SLAMS = (
    Choice("body", t("gurps.slam", "Slam")),
    Choice("shield", t("gurps.slam.shield", "Shield rush")),
    Choice("tackle", t("gurps.slam.tackle", "Flying tackle")),
)
_RETREATS = {
    0: t("gurps.retreat.back", "Straight back"),
    1: t("gurps.retreat.left", "Back, to his left"),
    5: t("gurps.retreat.right", "Back, to his right"),
}


def describe_strike(scene: Scene, action: Action, plan: Plan) -> Plan:
    strike = strike_of(scene, action)
    odds, lines = odds_of(strike), attack_lines(strike, strike.swings[0], strike.location)
    needs = [need_of(part, swing) for part in (strike, *strike.other_parts) for swing in part.swings]
    totals = ", ".join(str(min(each, HIGHEST_SUCCESS)) for each in needs)
    need = t("gurps.need.several", "Roll ≤ {needs}", needs=totals) if len(needs) > 1 else roll_needed(needs[0])
    plan = replace(
        plan,
        caption=_caption(strike, odds, plan),
        modifiers=lines,
        need=need,
        odds=odds,
        controls=tuple(_controls(strike)),
        locations=tuple(_locations(strike)),
        alternatives=tuple(_alternatives(scene, strike, plan)),
        notes=tuple(_notes(strike)),
        takes_weapon=strike.kind not in ("slam", "shove", "grapple"),
        shapes=tuple(strike_shapes(scene, strike, bool(plan.refusals))),
    )
    attacks = [each.mode.weapon for each in strike.all_swings if each.extra or not each.later]
    return with_repeats(plan, strike.sheet, attacks)


def _caption(strike: Strike, odds: Odds, plan: Plan) -> Text:
    if plan.refusals:
        return plan.refusals[0].reason
    maneuver = MELEE_MANEUVERS[strike.maneuver]
    return t("gurps.caption.melee", "{chance} · {maneuver}", chance=percent(odds.hit), maneuver=maneuver)


def _locations(strike: Strike) -> Iterator[DiagramLocation]:
    if not strike.picks_location:
        return
    locations = (*locations_of(sheet_of(strike.target)), *strike.foes_weapon)
    parts = diagram_parts(locations)
    for location in locations:
        aimed = with_options(strike, replace(strike.options, location=location.key))
        barred = (location.like if location.carried else location.key) in strike.barred
        possible = not (barred or strike.wild) and can_pick(strike, location.kind)
        possible = possible and need_of(aimed, aimed.swings[0]) >= LEAST_SKILL
        chance = chance_to_hit(aimed, where_aimed=True) if possible else None
        level: ExposureLevel = "covered" if barred else "exposed"
        yield DiagramLocation(
            location.key, location.label, parts[location.key], level, chance, aimed.options, location == strike.location
        )
    anywhere = with_options(strike, replace(strike.options, location=RANDOM))
    label = t("gurps.random_location", "Random location")
    yield DiagramLocation(
        RANDOM, label, (), "exposed", chance_to_hit(anywhere), anywhere.options, strike.location is None
    )


def _alternatives(scene: Scene, strike: Strike, plan: Plan) -> Iterator[Alternative]:
    """After a run that an All-Out Attack would also cover, the two manoeuvres side by side."""
    if strike.kind != "strike" or strike.made or plan.refusals or strike.sheet.state.moved_yd <= strike.sheet.step_yd:
        return
    ways: tuple[MeleeManeuver, ...] = ("move_and_attack", "determined")
    others = [strike_of(scene, replace(strike.action, options=replace(strike.options, maneuver=way))) for way in ways]
    if not any(strike_refusals(scene, other) for other in others):
        for other in others:
            odds, label = odds_of(other), MELEE_MANEUVERS[other.maneuver]
            yield Alternative(label, other.options, odds.hit, odds.expected, other.maneuver == strike.maneuver)


def _controls(strike: Strike) -> Iterator[Control]:
    options, kind, sheet = strike.options, strike.kind, strike.sheet
    yield from blow_controls(strike)
    ways = (Choice(key, label) for key, label in MELEE_MANEUVERS.items() if key != "double" or kind == "strike")
    yield Control("maneuver", _MANEUVER, "choice", strike.maneuver, tuple(ways))
    if kind == "slam":
        yield Control("slam", t("gurps.slam", "Slam"), "choice", options.slam, _SLAMS)
    if strike.location and strike.location.carried:
        yield switch("disarm", DISARM, options.disarm, folded=False)
    yield from _defence_controls(strike)
    if most := max(most_deception(strike), options.deceptive):
        yield Control("deceptive", DECEPTIVE, "number", options.deceptive, low=0, high=most, folded=True)
    if kind == "strike":
        if options.rapid or not (strike.made and strike.made.rapid):
            yield switch("rapid", RAPID, options.rapid)
        if options.rapid:
            yield switch("flurry", t("gurps.flurry", "Flurry of Blows (1 FP a blow)"), options.flurry)
        if attacks_left(sheet) > 1:
            yield switch("extra_attacks", t("gurps.extra_attacks", "Extra Attacks"), options.extra_attacks)
        if options.dual or in_off_hand(sheet):
            yield switch("dual", DUAL, options.dual)
        if is_pointed(strike.mode):
            yield switch("chinks", CHINKS, options.chinks)
        if not strike.mode.weapon.unarmed:
            yield switch("off_hand", t("gurps.off_hand", "Off hand"), options.off_hand)
    if kind in ("grapple", "shove"):
        yield Control("arms", t("gurps.control.arms", "Arms used"), "number", options.arms, low=1, high=20, folded=True)
    if kind != "grapple" and (options.mighty or strike.maneuver == "attack"):
        yield switch("mighty", t("gurps.mighty", "Mighty Blows (1 FP a blow)"), options.mighty)
    yield from _approach_control(strike)


def _approach_control(strike: Strike) -> Iterator[Control]:
    if strike.path or not strike.options.approach:
        yield switch("approach", t("gurps.control.approach", "Move into reach"), strike.options.approach)


def _defence_controls(strike: Strike) -> Iterator[Control]:
    options, target = strike.options, strike.target
    retreats = will_retreat(strike, target)
    found = responses(incoming_blow(strike, strike.swings[0], target), target, retreats)
    if not found:
        return
    choices = [
        Choice(key, t("gurps.defence_score", "{defence} {need}", defence=DEFENCES[key], need=total(each.score)))
        for key, each in found.items()
    ]
    yield Control(
        "defense", DEFENCE, "choice", first_response(strike).choice, (*choices, Choice("none", DEFENCES["none"]))
    )
    if hexes := retreat_hexes(strike.scene, strike.attacker, target):
        yield switch("retreat", RETREAT, retreats, folded=False)
        if retreats and len(hexes) > 1:
            sides = {neighbour(target.hex, side): side for side in range(len(DIRECTIONS))}
            back, now = (target.facing + 3) % 6, retreat_hex(strike, target) or hexes[0]
            sideways = t("gurps.retreat.aside", "Aside")
            ways = tuple(Choice(sides[at], _RETREATS.get((sides[at] - back) % 6, sideways)) for at in hexes)
            yield Control("retreat_side", t("gurps.control.retreat_side", "Retreat to"), "choice", sides[now], ways)
    yield switch("feverish", FEVERISH, options.feverish)


def _aim_notes(strike: Strike) -> Iterator[Text]:
    """Yields why a hard location can be as easy to hit as the torso, or easier."""
    if strike.picks_location and not strike.wild and is_capped(strike) and need_of(strike, strike.swings[0]) == CAP:
        yield t("gurps.note.capped", "Skill is capped at 9, so a location is free while 9 or more is left.")
    if may_graze(strike):
        yield t("gurps.note.graze", "A miss by 1 there hits the torso. The odds count that; the diagram does not.")


def _notes(strike: Strike) -> Iterator[Text]:
    mode, sheet = strike.mode, sheet_of(strike.target)
    blow = shove_blow(strike) if strike.kind == "shove" else blow_of(strike, mode)
    if strike.kind == "slam":
        blow, back = slam_blows(strike)
        yield t(
            "gurps.note.slam",
            "At {yards} yd a second it deals {dealt} and takes {taken}.",
            yards=slam_velocity(strike),
            dealt=damage_text(blow.damage),
            taken=damage_text(back.damage),
        )
    elif blow.damage.dice:
        yield t(
            "gurps.note.blow",
            "Damage {damage}, reach {reach}.",
            damage=damage_text(blow.damage),
            reach=mode.weapon.reach,
        )
    elif strike.kind == "strike" and not (blow.damage.resist or is_no_damage(mode.weapon.damage)):
        yield t("gurps.note.ask", "You will be asked for the damage.")
    if strike.kind == "strike" and (follow_up := riders_of(mode)[1]):
        yield t("gurps.note.follow_up", "If it penetrates: {damage}.", damage=in_plain_words(follow_up))
    if mode.weapon.unarmed and would_stick(strike.scene, strike.attacker, strike.target):
        yield t("gurps.note.sticky", "The binding is sticky: a hit will catch {who} too.", who=strike.attacker.ref)
    yield from (*kept_notes(strike), *_aim_notes(strike))
    if strike.other_parts:
        yield t("gurps.note.first_foe", "The odds shown are against {whom} alone.", whom=strike.target.ref)
    for second in strike.other_parts:
        odds = odds_of(second)
        yield t(
            "gurps.note.second_foe",
            "Against {whom}, if the attack goes on: {landed} past defence, {injury} injury on average.",
            whom=second.target.ref,
            landed=percent(odds.landed),
            injury=round(odds.expected or 0, 1),
        )
    if any(len(part.swings) > 1 for part in (strike, *strike.other_parts)):
        yield t(
            "gurps.note.several",
            "The odds are for at least one blow, and the injury for all. They count used parries, blocks and the "
            "retreat, but not what a wound or a broken weapon does to later blows.",
        )
    if strike.all_out:
        yield t("gurps.note.all_out", "An All-Out Attack leaves no defence until the next turn.")
    elif strike.maneuver == "move_and_attack":
        yield t("gurps.note.move_and_attack", "Move and Attack leaves no parry and no retreat until the next turn.")
    if strike.wild:
        yield t("gurps.note.wild", "The foe is not in front: a Wild Swing, at a random location.")
    if is_unexpected(strike, strike.target):
        yield UNEXPECTED
    if (parry := first_response(strike).parry) and parry.breaks_on:
        yield t("gurps.heavy_parry", "A much heavier weapon breaks it on {most} or less.", most=parry.breaks_on)
    if mode.unready_after:
        yield t("gurps.note.unready", "The weapon must be readied after this blow.")
    if strike.kind == "strike":
        yield from (*trait_notes(sheet, strike.location or torso_of(sheet), blow), *unread_notes(blow.damage))


def describe_feint(scene: Scene, action: Action, plan: Plan) -> Plan:
    strike = strike_of(scene, action)
    (own, other), chances = feint_sides(strike), feint_chances(strike)
    mean = round(sum(points * chance for points, chance in chances.items()), 1)
    return replace(
        _with_contest(plan, 1 - chances[0], total(other)),
        modifiers=own,
        need=roll_needed(total(own)),
        controls=tuple(_approach_control(strike)),
        notes=(t("gurps.note.feint", "On average it takes {points} off the defence next turn.", points=mean),),
        shapes=tuple(strike_shapes(scene, strike, bool(plan.refusals))),
    )


def _with_contest(plan: Plan, chance: float, against: int) -> Plan:
    assumes = t("gurps.odds.contest", "A contest against {need}", need=against)
    caption = t("gurps.caption.contest", "{chance} to win", chance=percent(chance))
    return replace(plan, caption=caption, odds=Odds(chance, chance, assumes=assumes, contest=True))


def describe_contest(scene: Scene, action: Action, plan: Plan) -> Plan:
    if (contest := contest_of(scene, action)) is None:
        return plan
    own, other = total(contest.own), total(contest.other)
    chance = sum(
        one * two
        for first, one in ROLLS
        for second, two in ROLLS
        if actor_wins(action.kind, SuccessRoll(first, own), SuccessRoll(second, other))
    )
    return replace(_with_contest(plan, chance, other), modifiers=contest.own, need=roll_needed(own))


def describe_smash(scene: Scene, action: Action, plan: Plan) -> Plan:
    cover, blow = cover_struck(scene, action), smashing_blow(scene, action)
    keys: tuple[MeleeManeuver, ...] = ("attack", "strong")
    ways = tuple(Choice(key, MELEE_MANEUVERS[key]) for key in keys)
    plan = replace(
        plan, controls=(Control("maneuver", _MANEUVER, "choice", action.options.maneuver or "attack", ways),)
    )
    if (dice := blow.damage.dice) is None:
        return plan
    injury = object_protection(cover.protection_in("gurps"), blow).injury(blow.basic(np.array(dice.totals)))
    drop = float(dice.chances[injury >= cover.full_hp - cover.injury].sum()) if cover.full_hp else 0.0
    note = t("gurps.note.smash", "The blow cannot miss. Damage {damage}.", damage=damage_text(blow.damage))
    return replace(plan, odds=Odds(1, 1, expected=float(dice.chances @ injury), drop=drop), notes=(note,))
