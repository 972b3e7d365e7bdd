"""Rolls a blow: the hit, the defence, the damage, and any counter-attacks."""

from tacmap.rules.api.action import Action
from tacmap.rules.api.shapes import Line
from tacmap.rules.common.cover import public_label
from tacmap.rules.common.panes import break_panes
from tacmap.rules.common.weapons import find_weapon
from tacmap.rules.engine.dice import D100, parse_dice
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.inquisitor.combat.defence import defend
from tacmap.rules.inquisitor.combat.engagement import engage
from tacmap.rules.inquisitor.combat.guard import is_bare
from tacmap.rules.inquisitor.combat.hit_location import land_hits
from tacmap.rules.inquisitor.combat.incoming import Incoming
from tacmap.rules.inquisitor.combat.knockback import knock_back, push_back
from tacmap.rules.inquisitor.combat.log import in_players_view, summarise, verdict
from tacmap.rules.inquisitor.harm.apply import lose_aim_and_watch, stun
from tacmap.rules.inquisitor.harm.objects import damage_cover
from tacmap.rules.inquisitor.melee.setup import Strike, strike_of
from tacmap.rules.inquisitor.model.injuries import out_of_action_condition, row_of
from tacmap.rules.inquisitor.model.melee_weapon import MeleeWeapon
from tacmap.rules.inquisitor.model.options import DefenceName, StrikeOptions
from tacmap.rules.inquisitor.model.sheet import sheet_of, with_fields, with_turn_record, with_weapon
from tacmap.rules.inquisitor.rolls import characteristic, happens, highest_hit, passes
from tacmap.rules.inquisitor.tables import D3
from tacmap.scene import Cover, Token
from tacmap.schema import Choice, replace
from tacmap.text import Text, t

SHEARS = 75
"""The chance in a hundred that a power weapon destroys one that it meets in a parry."""
MOST_COUNTERS = 12
"""Ends a chain of counter-attacks between shields, whose parries never fall below half."""


def exchange(resolution: Resolution, strike: Strike) -> None:
    """Rolls a blow and the counter-attacks that follow. The caller has already spent the actions for it."""
    before, first_hit = resolution.scene, len(resolution.hits)
    following: Strike | None = strike
    for _ in range(1 + MOST_COUNTERS):
        if following is None:
            break
        following = _blow(resolution, following)
    summarise(resolution, before, (), first_hit)


def free_strike(resolution: Resolution, attacker_id: int, foe_id: int, defence: DefenceName) -> Strike | None:
    """Returns a blow that costs no action, with the weapon at hand. None if the figure could not strike it."""
    attacker = resolution.token(attacker_id)
    sheet = sheet_of(attacker)
    options = StrikeOptions(defence, off_hand=row_of(sheet, sheet.arm()).useless)
    scene = resolution.scene.with_token(with_turn_record(attacker.without_conditions("pinned"), left=None))
    strike = strike_of(scene, Action(attacker_id, "strike", options, targets=(foe_id,)))
    if strike.refusals or strike.attacker.posture != attacker.posture:
        return None
    return strike._replace(attacker=replace(attacker, facing=strike.attacker.facing), cost=0)


def _blow(resolution: Resolution, strike: Strike) -> Strike | None:
    """Rolls one blow, and returns the counter-attack that it earns, if any."""
    attacker, target = _commit(resolution, strike), strike.target
    foe = target if isinstance(target, Token) else None
    strike = strike._replace(modifiers=strike.modifiers + resolution.gm_modifier("attack", foe or attacker))
    resolution.explain(strike.modifiers, strike.need)
    roll = resolution.roll(
        "attack", D100, t("inq.roll.attack", "To hit"), by=attacker, on=foe,
        need=strike.need, chance=highest_hit(strike.need) / 100, modifiers=strike.modifiers,
    )  # fmt: skip
    for line in verdict([roll], strike.need):
        resolution.log_gm(line)
    hit, blow = roll <= highest_hit(strike.need), strike.blow
    if roll <= strike.critical_on:
        resolution.log_gm(t("inq.critical", "A critical hit: double damage."), "result")
        blow = blow._replace(times=2 * blow.times)
    if isinstance(target, Cover):
        resolution.log_public(
            t("inq.on_the_mark", "{who} hits the mark.", who=attacker.ref)
            if hit
            else t("inq.wide", "{who} misses the mark.", who=attacker.ref)
        )
        if not (hit and break_panes(resolution, [target.id])):
            damage_cover(resolution, attacker, target.id, blow, _count_hits(resolution, strike) if hit else 0)
        return None
    assert strike.incoming
    engage(resolution, attacker.id, target.id)
    resolution.exposure = resolution.exposure or strike.incoming.shelter.levels
    if not hit:
        resolution.befalls(target, "missed")
        resolution.log_public(t("inq.missed", "{whom} is not hit.", whom=target.ref))
        return None
    defended = defend(resolution, target, strike.incoming, strike.defences, strike.defence)
    if not defended.stopped:
        _land(resolution, strike, strike.incoming._replace(blow=blow), resolution.token(target.id))
    elif defended.parried_with:
        _shear(resolution, attacker.id, strike.weapon, defended.parried_with)
        _shear(resolution, target.id, defended.parried_with, strike.weapon)
    return _counter(resolution, strike, target) if defended.counters else None


def _commit(resolution: Resolution, strike: Strike) -> Token:
    """Takes the weapon in hand, uses up a pistol's round, and announces the blow."""
    attacker, weapon = strike.attacker, strike.weapon
    if (pistol := strike.pistol) and pistol.rounds:
        attacker = with_weapon(attacker, pistol.id, loaded=pistol.rounds - 1, reloading=0)
    elif carried := find_weapon(sheet_of(attacker).melee, weapon.id):
        attacker = with_weapon(attacker, weapon.id, ready=True)
        if strike.cost and not (carried.in_off_hand or carried.kind == "bayonet"):
            attacker = with_fields(attacker, in_hand=weapon.id)
    resolution.put(attacker)
    lose_aim_and_watch(resolution, attacker.id)
    resolution.log_gm(_heading(strike), "heading", _public_heading(resolution, strike))
    centre, foe = resolution.scene.grid.centre, (strike.target.id,) if isinstance(strike.target, Token) else ()
    resolution.draw(
        Line((centre(attacker.hex), centre(strike.at)), arrow=True, public=True, betrays=(attacker.id, *foe))
    )
    return resolution.token(attacker.id)


def _heading(strike: Strike) -> Text:
    who, target = strike.attacker.ref, strike.target
    whom = target.ref if isinstance(target, Token) else target.label
    if strike.pistol:
        return t("inq.fires_at", "{who} fires the {weapon} at {whom}.", who=who, weapon=strike.pistol.name, whom=whom)
    if is_bare(strike.weapon):
        return t("inq.strikes_unarmed", "{who} strikes at {whom} unarmed.", who=who, whom=whom)
    return t("inq.strikes", "{who} strikes at {whom} with the {weapon}.", who=who, whom=whom, weapon=strike.weapon.name)


def _public_heading(resolution: Resolution, strike: Strike) -> Text:
    attacker, target = strike.attacker, strike.target
    who = attacker.ref
    if isinstance(target, Cover):
        label = public_label(target) or t("inq.something", "something")
        return t("inq.strikes_at", "{who} strikes at {whom}.", who=who, whom=label)
    if attacker.side == "players":
        return _heading(strike)
    if not in_players_view(resolution.scene, attacker):
        return t("inq.attacks", "{who} attacks {whom}.", who=who, whom=target.ref)
    if strike.pistol:
        weapon = t("inq.seen.pistol", "a pistol")
        return t("inq.seen.fires_at", "{who} fires {weapon} at {whom}.", who=who, weapon=weapon, whom=target.ref)
    return t("inq.strikes_at", "{who} strikes at {whom}.", who=who, whom=target.ref)


def _count_hits(resolution: Resolution, strike: Strike) -> int:
    dice = parse_dice(strike.weapon.hits)
    label = t("inq.column.hits", "Hits")
    return resolution.roll("hits", dice, label, by=strike.attacker) if dice.count else dice.least


def _land(resolution: Resolution, strike: Strike, incoming: Incoming, foe: Token) -> None:
    """Resolves the hits of a blow that got through, and what the kind of weapon adds."""
    attacker, weapon = resolution.token(strike.attacker.id), strike.weapon
    # A failed dodge has moved the foe, but the blow finds it as it stood.
    assert isinstance(strike.target, Token)
    struck = land_hits(resolution, [incoming] * _count_hits(resolution, strike), strike.target)
    if all(hit.covered for hit in struck):
        return
    shocked = sheet_of(attacker).this_turn.shocked
    if weapon.kind == "shock" and foe.id not in shocked and not out_of_action_condition(resolution.token(foe.id)):
        resolution.put(with_turn_record(attacker, shocked=(*shocked, foe.id)))
        label = t("inq.roll.shock_weapon", "Toughness test against a shock weapon")
        if not passes(resolution, "toughness", label, foe, characteristic(foe, "t")):
            stun(resolution, resolution.token(foe.id), 1)
    if weapon.is_shield:
        yards = resolution.roll("knockback", D3, t("inq.roll.bash", "Yards knocked back"), by=attacker, on=foe)
        push_back(resolution, foe.id, attacker.hex, yards)
    else:
        knock_back(resolution, foe.id, incoming.shelter, struck, 2 if weapon.kind == "hammer" else 1)


def _shear(resolution: Resolution, owner_id: int, weapon: MeleeWeapon, met: MeleeWeapon) -> None:
    """Rolls for a weapon to be destroyed, if it has met a power weapon in a parry."""
    if met.kind != "power" or weapon.kind in ("power", "shock") or is_bare(weapon):
        return
    owner = resolution.token(owner_id)
    if happens(resolution, "shear", t("inq.roll.shear", "A power weapon cuts through"), owner, SHEARS):
        resolution.put(with_weapon(owner, weapon.id, destroyed=True))
        news = t("inq.sheared", "{who}'s {weapon} is cut in two.", who=owner.ref, weapon=weapon.name)
        vague = t("inq.sheared_a_weapon", "{who}'s weapon is cut in two.", who=owner.ref)
        resolution.log_gm(news, "result", news if owner.side == "players" else vague)


def _counter(resolution: Resolution, strike: Strike, defender: Token) -> Strike | None:
    defence: DefenceName = "best" if strike.options.defense == "best" else "parry"
    if (answer := free_strike(resolution, defender.id, strike.attacker.id, defence)) is None:
        return None
    choices = (
        Choice("yes", t("inq.choice.counter", "Counter-attack")),
        Choice("no", t("inq.choice.hold_back", "Hold back")),
    )
    label = t("inq.choose.counter", "{who} may counter-attack", who=defender.ref)
    if (
        resolution.choose("counter", choices, label, by=defender, default="yes", needs={"yes": answer.modifiers})
        == "no"
    ):
        return None
    resolution.log_public(t("inq.counters", "{who} counter-attacks.", who=defender.ref))
    return answer
