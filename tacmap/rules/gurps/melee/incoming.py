"""A melee attack as its target meets it."""

from tacmap.geometry.hexes import Hex, neighbour
from tacmap.rules.common.perception import Perception
from tacmap.rules.engine.modifiers import Modifier
from tacmap.rules.gurps.area.flames import in_flames
from tacmap.rules.gurps.combat.defence import taken_unawares
from tacmap.rules.gurps.combat.incoming import Contact, Incoming
from tacmap.rules.gurps.combat.sight import sides_from_facing
from tacmap.rules.gurps.melee.approach import retreat_hexes
from tacmap.rules.gurps.melee.blows import Swing
from tacmap.rules.gurps.melee.modifiers import DECEPTIVE, DUAL, blow_of, exposed_guard
from tacmap.rules.gurps.melee.placement import height_defence
from tacmap.rules.gurps.melee.setup import Strike
from tacmap.rules.gurps.model.melee_modes import Mode, melee_held
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.rules.gurps.model.state import MANEUVERS
from tacmap.scene import Token
from tacmap.schema import replace
from tacmap.text import t

_TOTAL_DARKNESS = 10


def sees_attacker(strike: Strike, defender: Token) -> bool:
    dark = Perception(strike.scene).darkness_for(defender, strike.attacker.position) >= _TOTAL_DARKNESS
    return not (dark or strike.attacker.has("unseen") or defender.has("blind"))


def is_unexpected(strike: Strike, defender: Token) -> bool:
    """Whether the defender's default is no defence, since he has not seen this attacker."""
    seen = sees_attacker(strike, defender)
    return strike.options.defense is None and taken_unawares(strike.action, strike.attacker, defender, seen)


def retreat_hex(strike: Strike, defender: Token) -> Hex | None:
    """Where the defender would retreat to: the GM's choice if it is free, or else the best."""
    hexes, side = retreat_hexes(strike.scene, strike.attacker, defender), strike.options.retreat_side
    picked = None if side is None else neighbour(defender.hex, side)
    return picked if picked in hexes else next(iter(hexes), None)


def will_retreat(strike: Strike, defender: Token) -> bool:
    """Whether a defence comes with a retreat by default.

    Unless the GM says, it does for a defender who is asked, if it gives up no hold or Wait and enters no flames.
    """
    if strike.options.retreat is not None:
        return strike.options.retreat
    state, scene = sheet_of(defender).state, strike.scene
    if (
        not strike.at_the_table
        or defender.side not in scene.switches.own_dice
        or state.hold
        or state.poised is not None
    ):
        return False
    back = retreat_hex(strike, defender)
    return back is not None and not in_flames(scene, replace(defender, hex=back))


def feint_against(strike: Strike, defender: Token) -> int:
    """The points that the attacker's Feint takes off this figure's defence."""
    feint = strike.sheet.state.feint
    return feint.points * exposed_guard(defender) if feint and feint.target == defender.id else 0


def _weight(mode: Mode) -> float | None:
    if mode.weapon.unarmed and mode.weapon.weight is None:
        return mode.sheet.st / 10
    return mode.weapon.weight


def incoming_blow(strike: Strike, swing: Swing, defender: Token, feint: int | None = None) -> Incoming:
    """Works out which defences a figure may try against a blow. `feint` replaces the attacker's standing Feint."""
    mode, options, own = swing.mode, strike.options, melee_held(sheet_of(defender))
    at_weapon = bool(strike.location and strike.location.carried)
    height = height_defence(strike.scene, strike.attacker, defender, mode.longest, own.longest if own else 1)
    defences = ("dodge", "parry") if at_weapon or strike.locked_close else ("dodge", "block", "parry")
    shared = ((height, t("gurps.mod.height", "Height")), (-1 if swing.paired else 0, DUAL))
    adjustments = [(key, value, reason) for key in defences for value, reason in shared]
    if mode.weapon.flail:
        adjustments += [(key, value, t("gurps.flail", "Flail")) for key, value in (("parry", -4), ("block", -2))]
    feint = feint_against(strike, defender) if feint is None else feint
    tricks = (
        Modifier("deceptive", -options.deceptive, DECEPTIVE, secret=True),
        Modifier("feint", -feint if swing.feinted else 0, MANEUVERS["feint"], secret=True),
    )
    contact = Contact(
        _weight(mode),
        mode.weapon.flail,
        mode.weapon.unarmed is not None,
        mode.thrusts,
        strike.locked_close,
        at_weapon,
        retreat_hex(strike, defender),
        will_retreat(strike, defender),
        options.feverish,
    )
    return Incoming(
        replace(strike.attacker, hex=strike.origin),
        sides_from_facing(defender, strike.origin),
        sees_attacker(strike, defender),
        defences,
        blow_of(strike, mode, strike.location),
        shield_helps=not at_weapon,
        adjustments=tuple(adjustments),
        wanted="none" if is_unexpected(strike, defender) else options.defense,
        tricks=tuple(each for each in tricks if each.value),
        contact=contact,
        spent_parry_lapses=strike.action.turn_to_face and swing.later,
    )
