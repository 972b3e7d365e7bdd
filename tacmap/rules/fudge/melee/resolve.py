"""Rolls an exchange of blows."""

from collections import Counter
from typing import NamedTuple

from tacmap.geometry.hexes import facing_towards
from tacmap.rules.api.action import Action
from tacmap.rules.engine.modifiers import Modifier
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.fudge.combat.defence import AVOIDED, declare_defence
from tacmap.rules.fudge.combat.hit_location import roll_location
from tacmap.rules.fudge.combat.incoming import Incoming
from tacmap.rules.fudge.combat.telling import public_weapon, tell_escape, tell_hits, weapon_name
from tacmap.rules.fudge.harm.apply import fall_if_out, inflict, log_damage_sum
from tacmap.rules.fudge.harm.formula import is_out, wound_lines
from tacmap.rules.fudge.melee.bout import Bout, Fighter, Landing, gets_through, landing, margin
from tacmap.rules.fudge.melee.setup import Exchange, exchange_of
from tacmap.rules.fudge.model.effects import without_watch
from tacmap.rules.fudge.model.ladder import level_of
from tacmap.rules.fudge.model.sheet import sheet_of, with_fields, with_round
from tacmap.rules.fudge.rolls import difficulty_line, log_result, roll_4df, to_match, trait_line
from tacmap.rules.fudge.tables import LOCATIONS
from tacmap.schema import Choice, replace
from tacmap.text import t, verbatim

Rolls = dict[int, int]
"""Each fighter's 4dF, by token id."""


class _Hit(NamedTuple):
    by: Fighter
    on: Fighter
    landing: Landing


def fight(resolution: Resolution, action: Action) -> None:
    """Rolls once for everyone in the exchange, and only then inflicts the wounds."""
    exchange, defence = exchange_of(resolution.scene, action), "parry"
    _announce(resolution, action, exchange)
    resolution.put(exchange.actor.token)
    if exchange.defences:
        defence = declare_defence(resolution, exchange.incoming)
        exchange = exchange.defended_by(defence)
    exchange, rolls = _roll_all(resolution, exchange)
    hits = [*_hits_on_lone(exchange, rolls), *_hit_by_lone(resolution, exchange, rolls)]
    for hit in hits:
        _wound(resolution, hit)
    _remember(resolution, action, exchange, hits)
    _tell(resolution, exchange, rolls, hits, defence)
    _press_advantage(resolution, exchange, rolls)


def _announce(resolution: Resolution, action: Action, exchange: Exchange) -> None:
    actor, weapon = exchange.actor.token, exchange.actor.weapon
    whom = tuple(resolution.token(each).ref for each in dict.fromkeys(action.targets))
    for_gm, public = (
        t("fudge.strikes", "{who} strikes at {whom} with {weapon}.", who=actor.ref, whom=whom, weapon=name)
        for name in (weapon_name(weapon), public_weapon(actor, weapon))
    )
    resolution.log_gm(for_gm, "heading", public)
    for each in exchange.fighters:
        if each.token.id not in (actor.id, *action.targets):
            resolution.log_public(t("fudge.joins", "{who} fights too.", who=each.token.ref), "detail")


def _roll_all(resolution: Resolution, exchange: Exchange) -> tuple[Exchange, Rolls]:
    """Rolls for each fighter. Returns the exchange with the GM's modifiers to those rolls, and the rolls."""
    rolls: Rolls = {}
    for fighter in exchange.fighters:
        figure, (purpose, on) = fighter.token, exchange.roll_of(fighter)
        rolls[figure.id] = 0
        if not fighter.resists:
            resolution.log_gm(t("fudge.undefended", "{who} does not defend.", who=figure.ref))
            continue
        if fighter.rolls:
            added = resolution.gm_modifier(purpose, on)
            exchange, fighter = exchange.with_lines(figure, *added), fighter.with_lines(*added)
            if exchange.attacks(fighter):
                label = t("fudge.roll.attack", "{who}: attack on {whom}", who=figure.ref, whom=on.ref)
            else:
                label = t("fudge.roll.fights_back", "{who}: meeting the attack", who=figure.ref)
            bar = _bar_for(exchange, fighter, rolls)
            rolls[figure.id] = roll_4df(
                resolution, purpose, label, (*fighter.lines, *bar), by=figure, on=on, opens_a_contest=not bar
            )
        log_result(resolution, figure, fighter.lines, rolls[figure.id])
    return exchange, rolls


def _bar_for(exchange: Exchange, fighter: Fighter, rolls: Rolls) -> tuple[Modifier, ...]:
    """Returns the line for the result that a fighter's roll must reach, or nothing if that is not yet known."""
    if exchange.attacks(fighter):
        opposed = any(each.resists for each in exchange.fighters if not exchange.attacks(each))
        return () if opposed else (difficulty_line(fighter.least),)
    bouts = [bout for bout in exchange.bouts if fighter.token.id in (bout.lone.token.id, bout.foe.token.id)]
    attackers = [bout.lone if exchange.actor_is_lone else bout.foe for bout in bouts]
    best = max(each.level + rolls[each.token.id] for each in attackers)
    return (to_match(best + fighter.level - fighter.guard(0)),)


def _rolls_of(bout: Bout, rolls: Rolls) -> tuple[int, int]:
    return rolls[bout.lone.token.id], rolls[bout.foe.token.id]


def _hits_on_lone(exchange: Exchange, rolls: Rolls) -> list[_Hit]:
    return [
        _Hit(foe, lone, blow)
        for lone, foe in exchange.bouts
        if (blow := landing(foe, rolls[foe.token.id], lone, rolls[lone.token.id]))
    ]


def _hit_by_lone(resolution: Resolution, exchange: Exchange, rolls: Rolls) -> list[_Hit]:
    """Returns the one blow that the lone fighter lands, if any, asking whom he wounds when he may choose."""
    pressures = [bout.pressure(*_rolls_of(bout, rolls)) for bout in exchange.bouts]
    open_to: dict[str, _Hit] = {}
    for n, (lone, foe) in enumerate(exchange.bouts):
        blow = landing(lone, rolls[lone.token.id], foe, rolls[foe.token.id])
        if blow and gets_through(blow, max((*pressures[:n], *pressures[n + 1 :]), default=-1)):
            open_to[foe.token.name] = _Hit(lone, foe, blow)
    if not open_to:
        return []
    figure = exchange.bouts[0].lone.token
    choices = [Choice(name, verbatim(hit.on.token.ref)) for name, hit in open_to.items()]
    label = t("fudge.choose.victim", "{who}: whom to wound", who=figure.ref)
    return [open_to[resolution.choose("victim", choices, label, by=figure, default=next(iter(open_to)))]]


def _wound(resolution: Resolution, hit: _Hit) -> None:
    (degree, blow, location), attacker, victim = hit.landing, hit.by.token, hit.on.token
    resolution.log_gm(t("fudge.lands", "{who} hits {whom}.", who=attacker.ref, whom=victim.ref))
    log_damage_sum(resolution, blow, degree)
    if location:
        resolution.log_gm(t("fudge.lands_on", "The blow lands on: {part}.", part=LOCATIONS[location]))
    elif blow.locations:
        rolled = roll_location(resolution, Incoming(attacker, victim, {}, blow))
        if (location := hit.by.within_reach(rolled)) != rolled:
            resolution.log_gm(t("fudge.lands_on", "The blow lands on: {part}.", part=LOCATIONS[location]))
    inflict(resolution, victim.id, blow.damage(degree, location), location)


def _remember(resolution: Resolution, action: Action, exchange: Exchange, hits: list[_Hit]) -> None:
    """Records who fights whom and whose action is spent, and turns a defender to face its only foe."""
    lone, alternating = exchange.bouts[0].lone.token, "alternating" in resolution.scene.switches.optional
    for fighter in (each for each in exchange.fighters if each.resists):
        figure, acts = resolution.token(fighter.token.id), fighter.token.id == action.actor
        foes = [bout.foe.token for bout in exchange.bouts] if figure.id == lone.id else [lone]
        sheet, spent = sheet_of(figure), sheet_of(figure).round
        has_turned = acts or any(line.key == "outnumbered" for line in fighter.lines)
        if not has_turned and figure.hex != foes[0].hex and not figure.has("immobile"):
            figure = replace(figure, facing=facing_towards(figure.hex, foes[0].hex, figure.facing))
        keeps_foe = not acts and has_turned and sheet.foe is not None
        figure = with_fields(figure, aim=None, off_balance=False, foe=sheet.foe if keeps_foe else foes[0].id)
        if acts and sheet.melee_weapon(fighter.weapon.id):
            figure = with_fields(figure, in_hand=fighter.weapon.id)
        figure = with_round(
            figure,
            acted=spent.acted or acts,
            drawn_in=spent.drawn_in or not (acts or alternating),
            defences=spent.defences + (alternating and not acts),
            met=tuple(dict.fromkeys((*spent.met, *(each.id for each in foes)))),
            blow_spent=spent.blow_spent or any(figure.id in (hit.by.token.id, hit.on.token.id) for hit in hits),
        )
        resolution.put(figure)
        resolution.scene = without_watch(resolution.scene, figure)


def _tell(resolution: Resolution, exchange: Exchange, rolls: Rolls, hits: list[_Hit], defence: str) -> None:
    """Logs one outcome for each figure that was hit, and for the target if it was not."""
    taken, actor, target = Counter(hit.on.token.id for hit in hits), exchange.actor, exchange.target
    if not taken[target.token.id]:
        stopped = target.resists and actor.level + rolls[actor.token.id] >= actor.least
        tell_escape(resolution, target.token, AVOIDED[defence] if stopped else "missed")
    for figure in (each.token for each in exchange.fighters if taken[each.token.id]):
        tell_hits(resolution, figure, taken[figure.id])
        fall_if_out(resolution, figure)


def _press_advantage(resolution: Resolution, exchange: Exchange, rolls: Rolls) -> None:
    """Lets a fighter who has won in all-out defence roll Perception or Tactics to put that foe off balance."""
    pressed: set[int] = set()
    for fighter, other in (pair for lone, foe in exchange.bouts for pair in ((lone, foe), (foe, lone))):
        figure, foe = resolution.token(fighter.token.id), resolution.token(other.token.id)
        won = other.resists and margin(fighter, rolls[figure.id], other, rolls[foe.id]) > 0
        if not (fighter.tactic.parries_only and won) or figure.id in pressed or is_out(figure) or is_out(foe):
            continue
        pressed.add(figure.id)
        sheet, name = sheet_of(figure), t("fudge.perception_or_tactics", "Perception or Tactics")
        level = max(each for each in (level_of(sheet.perception), sheet.skill("tactics")) if each is not None)
        lines = (trait_line(name, level), *wound_lines(figure), *resolution.gm_modifier("check", figure))
        label = t("fudge.roll.trait", "{who}: {trait}", who=figure.ref, trait=name)
        roll = roll_4df(resolution, "check", label, lines, by=figure, on=figure)
        if log_result(resolution, figure, lines, roll) >= 0:
            resolution.put(with_fields(foe, off_balance=True))
            resolution.log_public(t("fudge.unbalances", "{who} puts {whom} off balance.", who=figure.ref, whom=foe.ref))
