"""A blow worked out up to the dice. The panel and the resolution both start from this."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from tacmap.geometry.hexes import Hex, facing_towards
from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Refusal
from tacmap.rules.common.cover import nearest_hex_of, nearest_point
from tacmap.rules.common.figures import range_between
from tacmap.rules.common.trace import trace_flight
from tacmap.rules.common.weapons import find_weapon
from tacmap.rules.engine.modifiers import Modifier, total, with_gm_modifiers
from tacmap.rules.engine.resolution import Refused
from tacmap.rules.inquisitor.combat.defence import Defence, defences, likely_defence, turns_to_face
from tacmap.rules.inquisitor.combat.engagement import (
    ARMS_LENGTH_YD,
    CLOSE_YD,
    cover_from_blows,
    partners,
    rise_yd,
    walled_off,
)
from tacmap.rules.inquisitor.combat.guard import as_a_club, as_used, bare_hands, is_bare, main_weapon
from tacmap.rules.inquisitor.combat.incoming import Incoming
from tacmap.rules.inquisitor.combat.light import light_modifiers
from tacmap.rules.inquisitor.combat.movement import Stride, arrived, crawls_only
from tacmap.rules.inquisitor.combat.sight import yards_to
from tacmap.rules.inquisitor.combat.spending import action_refusals, most_actions
from tacmap.rules.inquisitor.harm.formula import Blow, blow_of
from tacmap.rules.inquisitor.melee.approach import around, best_way
from tacmap.rules.inquisitor.melee.modifiers import against, blow_with, handling, uses_off_hand
from tacmap.rules.inquisitor.model.injuries import lying, row_of
from tacmap.rules.inquisitor.model.melee_weapon import LONG_REACH, MeleeWeapon
from tacmap.rules.inquisitor.model.options import StrikeOptions
from tacmap.rules.inquisitor.model.sheet import Sheet, sheet_of
from tacmap.rules.inquisitor.model.weapon import Weapon
from tacmap.rules.inquisitor.rolls import highest_hit
from tacmap.rules.inquisitor.tables import LOCATIONS, half_up, kind_of
from tacmap.scene import Cover, Position, Scene, Token
from tacmap.schema import replace
from tacmap.text import t

Opening = Literal["stands", "charges", "advances"]
"""How the attacker comes to be in reach. An advance closes in within a fight, and earns no bonus."""
_HAND_HEIGHT_YD = 1.2


class Strike(NamedTuple):
    """A whole close combat attack before the dice."""

    attacker: Token
    """The attacker, on its feet, at the end of any charge and turned to the target."""
    weapon: MeleeWeapon
    options: StrikeOptions
    target: Token | Cover
    at: Hex
    modifiers: tuple[Modifier, ...]
    blow: Blow
    opening: Opening
    way: Stride | None
    cost: int
    pistol: Weapon | None = None
    """The pistol that is fired at arm's length in place of a blow."""
    incoming: Incoming | None = None
    defences: dict[str, Defence] = {}
    defence: str = "none"
    """The name of the likely defence."""
    refusals: tuple[Refusal, ...] = ()

    @property
    def need(self) -> int:
        return total(self.modifiers)

    @property
    def critical_on(self) -> int:
        """A hit with this roll or less does double damage."""
        return 0 if self.pistol else min(max(0, half_up(self.need, 10)), highest_hit(self.need))


def longest_yd(weapon: MeleeWeapon) -> int:
    return ARMS_LENGTH_YD if weapon.reach >= LONG_REACH else CLOSE_YD


def weapon_for(sheet: Sheet, wanted: int | None) -> MeleeWeapon:
    """Returns what a blow is struck with. A long gun is a club, and any other ranged weapon leaves the bare hands."""
    if wanted is None:
        return main_weapon(sheet)
    if gun := find_weapon(sheet.weapons, wanted):
        return as_a_club(gun) if gun.two_handed and not (gun.dropped or gun.destroyed) else bare_hands(sheet)
    if (weapon := find_weapon(sheet.melee, wanted)) is None:
        raise Refused(t("inq.refuse.no_weapon", "There is no such weapon."))
    return weapon


def pistol_at_arms_length(scene: Scene, actor: Token, weapon_id: int | None, foe: Token) -> Weapon | None:
    """Returns the weapon if it is a plain pistol and the two are fighting at arm's length."""
    gun = find_weapon(sheet_of(actor).weapons, weapon_id)
    if gun is None or gun.type != "pistol" or gun.explodes or "flame" in gun.modes:
        return None
    return gun if range_between(actor, foe) > CLOSE_YD and foe in partners(scene, actor) else None


def _target_of(scene: Scene, action: Action) -> Token | Cover:
    foes = [scene.token(each) for each in action.targets if each != action.actor]
    if (target := foes[0] if foes else scene.find_cover(action.cover)) is None:
        raise Refused(t("inq.refuse.no_foe", "A blow needs a figure or a piece of cover to strike."))
    return target


def _hex_of(scene: Scene, target: Token | Cover, attacker: Token) -> Hex:
    return target.hex if isinstance(target, Token) else nearest_hex_of(scene, target, attacker.hex)


def in_reach(scene: Scene, attacker: Token, most_yd: int, target: Token | Cover) -> bool:
    """Whether a blow can get from where the attacker stands to the target."""
    if isinstance(target, Token):
        return range_between(attacker, target) <= most_yd and not walled_off(scene, attacker, target)
    if target.level != attacker.level or yards_to(attacker, _hex_of(scene, target, attacker)) > most_yd:
        return False
    here, height = scene.grid.centre(attacker.hex), scene.height_of(attacker) + _HAND_HEIGHT_YD
    met = trace_flight(scene.terrain, (*here, height), (*nearest_point(target, here), height))
    return all(impact.cover == target.id or impact.share > 0.99 for impact in met)


def _way_in(scene: Scene, actor: Token, most_yd: int, target: Token | Cover) -> Stride | None:
    """Returns the shortest run into reach. Of equals, it takes the one farthest round the foe's guard."""
    gap = actor.radius + (target.radius if isinstance(target, Token) else 0)

    def merit(there: Token) -> int | None:
        if not in_reach(scene, there, most_yd, target):
            return None
        return max(1, turns_to_face(target, there)) if isinstance(target, Token) else 0

    hexes = around(_hex_of(scene, target, actor), gap + 1, gap + most_yd)
    return best_way(scene, actor, (Position(at, target.level) for at in hexes), merit)


def strike_of(scene: Scene, action: Action, charged: bool = False) -> Strike:
    """Works out a `strike` or a `charge` up to the dice. `charged` says that the run has just been made.

    Raises Refused if there is no such weapon or no target.
    """
    actor, options, target = scene.token(action.actor), action.options, _target_of(scene, action)
    sheet, foe = sheet_of(actor), target if isinstance(target, Token) else None
    weapon = weapon_for(sheet, action.weapon)
    pistol = pistol_at_arms_length(scene, actor, action.weapon, foe) if foe else None
    most_yd = ARMS_LENGTH_YD if pistol else longest_yd(weapon)
    reaches = in_reach(scene, actor, most_yd, target)
    way = _way_in(scene, actor, most_yd, target) if action.kind == "charge" and not reaches else None
    opening: Opening = "charges" if charged else "stands"
    if way:
        opening = "advances" if foe in partners(scene, actor) else "charges"
    attacker = arrived(actor, way) if way else actor
    stands_up = lying(attacker) and not (pistol or crawls_only(actor))
    at = _hex_of(scene, target, attacker)
    facing = attacker.facing if at == attacker.hex else facing_towards(attacker.hex, at, attacker.facing)
    attacker = replace(attacker, facing=facing, posture="standing" if stands_up else attacker.posture)
    used = as_used(weapon, attacker, foe) if foe else weapon
    lines = list(handling(attacker, used, options, opening == "charges" and weapon.ready))
    lines += [each for each in against(scene, attacker, None if pistol else used, foe) if each.value] if foe else []
    lines += light_modifiers(scene, attacker, Position(at, target.level))
    shared = options.two_weapons and sheet.this_turn.other_hand_due
    cost = way.actions if way else sum((not shared, stands_up, not weapon.ready))
    blow = blow_of(pistol, sheet) if pistol else blow_with(sheet, used, options)
    modifiers = with_gm_modifiers(lines, action, actor)
    strike = Strike(attacker, used, options, target, at, modifiers, blow, opening, way, cost, pistol)
    if foe:
        incoming = _incoming(scene, action, strike, foe)
        ways = defences(scene, foe, incoming)
        likely = likely_defence(scene, foe, attacker, ways, options.defense)
        strike = strike._replace(incoming=incoming, defences=ways, defence=likely)
    refusals = (
        *action_refusals(actor, cost),
        *_weapon_faults(strike, weapon),
        *_distance_faults(action, strike, reaches),
    )
    return strike._replace(refusals=refusals)


def _incoming(scene: Scene, action: Action, strike: Strike, foe: Token) -> Incoming:
    attacker, shelter = strike.attacker, cover_from_blows(scene, strike.attacker, foe)
    for key in LOCATIONS:
        if level := action.exposure.get(key, action.exposure.get(kind_of(key))):
            shelter.levels[key], shelter.armour[key] = level, None if level == "covered" else 0
    if strike.pistol:
        return Incoming(attacker, strike.blow, shelter)
    raises = (10, 20) if rise_yd(scene, attacker, foe) >= 1 else (10,)
    incoming = Incoming(attacker, strike.blow, shelter, strike.options.location, raises, strike.weapon)
    if strike.weapon.is_shield:
        return incoming
    return incoming._replace(parried_by="anything" if is_bare(strike.weapon) else "weapons")


def _weapon_faults(strike: Strike, carried: MeleeWeapon) -> Iterator[Refusal]:
    weapon, sheet = strike.pistol or carried, sheet_of(strike.attacker)
    if weapon.destroyed:
        yield Refusal(t("inq.refuse.destroyed", "The {weapon} is destroyed.", weapon=weapon.name))
    elif weapon.dropped:
        yield Refusal(t("inq.refuse.dropped", "The {weapon} must first be picked up.", weapon=weapon.name))
    elif strike.pistol and strike.pistol.jammed:
        yield Refusal(t("inq.refuse.jammed", "The {weapon} is jammed.", weapon=weapon.name))
    elif strike.pistol and strike.pistol.rounds == 0:
        yield Refusal(t("inq.refuse.empty", "The {weapon} has no shots left.", weapon=weapon.name))
    elif strike.pistol and strike.pistol.needs_drawing:
        yield Refusal(t("inq.refuse.unready", "The {weapon} must first be drawn and readied.", weapon=weapon.name))
    elif carried.kind == "bayonet" and strike.opening != "charges":
        yield Refusal(t("inq.refuse.bayonet", "A bayonet serves only in a charge."))
    if row_of(sheet, sheet.arm(uses_off_hand(carried, strike.options))).useless:
        yield Refusal(t("inq.refuse.useless_arm", "{who} cannot use that arm.", who=strike.attacker.ref))


def _distance_faults(action: Action, strike: Strike, reaches: bool) -> Iterator[Refusal]:
    attacker, whom = strike.attacker, strike.target.ref if isinstance(strike.target, Token) else strike.target.label
    if strike.way is None and not reaches:
        yield Refusal(
            t("inq.refuse.no_way_in", "There is no way into reach of {whom}.", whom=whom)
            if action.kind == "charge"
            else t("inq.refuse.no_reach", "{whom} is out of reach.", whom=whom)
        )
    elif strike.way and sheet_of(attacker).this_turn.left is None and strike.cost > most_actions(attacker):
        yield Refusal(
            t(
                "inq.refuse.far", "That takes {actions} actions, and {who}'s Speed allows {most}.",
                actions=strike.cost, who=attacker.ref, most=most_actions(attacker),
            )
        )  # fmt: skip
