"""A melee attack lined up: who strikes whom with what, from where, and with how many blows."""

import dataclasses
from functools import cached_property
from typing import NamedTuple

from tacmap.geometry.hexes import DIRECTIONS, Hex, facing_towards
from tacmap.rules.api.action import Action
from tacmap.rules.common.figures import range_between
from tacmap.rules.common.weapons import find_weapon
from tacmap.rules.engine.resolution import Refused
from tacmap.rules.gurps.combat.hit_location import no_such_location
from tacmap.rules.gurps.combat.maneuvers import binding_on
from tacmap.rules.gurps.combat.movement import PathStep
from tacmap.rules.gurps.combat.sight import sides_from_facing
from tacmap.rules.gurps.melee.approach import Way, apparent_hex, way_into_reach, way_to
from tacmap.rules.gurps.melee.options import ALL_OUT, MeleeManeuver, StrikeOptions
from tacmap.rules.gurps.melee.placement import barred_locations, feet_above
from tacmap.rules.gurps.model.body import WEAPON, HitLocation, location_named, locations_of
from tacmap.rules.gurps.model.in_hand import in_hand
from tacmap.rules.gurps.model.melee_modes import (
    Mode,
    grapple,
    in_off_hand,
    kick,
    listed_modes,
    melee_in_hand,
    mode_with_id,
    punch,
    shove,
    slam,
)
from tacmap.rules.gurps.model.melee_weapon import item_name
from tacmap.rules.gurps.model.options import RANDOM
from tacmap.rules.gurps.model.sheet import MOST_INJURY, Sheet, sheet_of, state_of, with_state
from tacmap.rules.gurps.tables import MELEE
from tacmap.scene import Scene, Token
from tacmap.schema import plain, replace
from tacmap.text import Text, t


class Swing(NamedTuple):
    """One of the attack rolls of a turn."""

    mode: Mode
    rapid: bool = False
    paired: bool = False
    """Whether it is one of two weapons used at once."""
    off_hand: bool = False
    feinted: bool = False
    """Whether a Feint helps it."""
    later: bool = False
    """Whether another blow comes before it."""


def in_front_wedge(token: Token, at: Hex) -> bool:
    """Whether a hex is within the 120 degrees in which a figure strikes without a Wild Swing."""
    dq, dr = at[0] - token.hex[0], at[1] - token.hex[1]
    (aq, ar), (bq, br) = DIRECTIONS[(token.facing - 1) % 6], DIRECTIONS[(token.facing + 1) % 6]
    return aq * dr - ar * dq >= 0 and dq * br - dr * bq >= 0


@dataclasses.dataclass(frozen=True)
class Strike:
    """A melee attack, with the attacker already at the end of any move into reach."""

    scene: Scene
    action: Action
    attacker: Token
    target: Token
    mode: Mode
    maneuver: MeleeManeuver = "attack"
    way: Way = ((), ())
    stop_thrust: int = 0
    """The damage added by the foe's own rush."""
    follows: bool = False
    """Whether it is the part of an attack that goes at a second foe."""

    @property
    def options(self) -> StrikeOptions:
        options: StrikeOptions = self.action.options
        return options

    @property
    def kind(self) -> str:
        return self.action.kind

    @property
    def path(self) -> tuple[PathStep, ...]:
        return self.way[0]

    @property
    def sheet(self) -> Sheet:
        return sheet_of(self.attacker)

    @property
    def yards(self) -> int:
        return range_between(self.attacker, self.target)

    @property
    def all_out(self) -> bool:
        return self.maneuver in ALL_OUT

    @property
    def origin(self) -> Hex:
        """The hex that the attack comes from, as the target meets it."""
        return apparent_hex(self.attacker, self.target)

    @property
    def locked_close(self) -> bool:
        """Whether the two have shared a hex since before this turn."""
        return self.yards == 0 and not state_of(self.attacker).moved_yd

    @cached_property
    def wild(self) -> bool:
        attacker, traits = self.attacker, self.sheet.traits
        if self.yards == 0 or self.kind == "slam" or "360_vision" in traits:
            return False
        if "peripheral_vision" in traits and sides_from_facing(attacker, self.target.hex) < 3:
            return False
        return not any(in_front_wedge(attacker, at) for at in self.target.hexes)

    @property
    def feet_above(self) -> float:
        return feet_above(self.scene, self.attacker, self.target, self.mode.longest)

    @cached_property
    def barred(self) -> dict[str, Text]:
        return barred_locations(self.scene, self.attacker, self.target, self.mode, self.action.exposure)

    @property
    def open_locations(self) -> list[HitLocation]:
        return [each for each in locations_of(sheet_of(self.target)) if each.key not in self.barred]

    @property
    def picks_location(self) -> bool:
        return self.kind in ("strike", "grapple")

    @property
    def foes_weapon(self) -> tuple[HitLocation, ...]:
        """The weapon in the foe's hand as something to strike at, if he holds one."""
        sheet, gun = sheet_of(self.target), in_hand(self.target)
        if self.kind != "strike":
            return ()
        if blade := melee_in_hand(sheet):
            size = None if blade.weapon.unarmed or blade.trouble else min(2, max(blade.reaches, default=1))
        elif gun and gun.weapon.ready and gun.weapon.kind != "innate":
            size = (gun.bulk <= -3) + (gun.bulk <= -5)
        else:
            size = None
        return () if size is None else (WEAPON._replace(penalty=size - 5),)

    @cached_property
    def location(self) -> HitLocation | None:
        """The location aimed at, or None for a random one. Raises Refused for one that the foe lacks."""
        typed = self.options.location if self.picks_location else "torso"
        if plain(typed).lower() == RANDOM:
            return None
        if (found := location_named(sheet_of(self.target), typed, self.foes_weapon)) is None:
            raise Refused(no_such_location(self.target, typed), "location")
        return None if self.wild and self.kind == "strike" else found

    @cached_property
    def swings(self) -> tuple[Swing, ...]:
        """The attack rolls at this target, in order."""
        swings = self.all_swings
        return swings[1:] if self.follows else swings[:1] if self.second_part else swings

    @cached_property
    def second_part(self) -> "Strike | None":
        """The blows after the first, if they go at another foe. Raises Refused if he is not on the map."""
        name = self.options.then_target
        if self.follows or not name or len(self.all_swings) < 2:
            return None
        if (foe := self.scene.named(name)) is None or foe.id == self.attacker.id:
            raise Refused(t("gurps.no_second_foe", "There is no other foe “{name}”.", name=name), "then_target")
        if foe.id == self.target.id:
            return None
        options = replace(self.options, location="torso", disarm=False, defense=None, retreat_side=None)
        action = replace(self.action, options=options, targets=(foe.id,), exposure={})
        mode = self.all_swings[1].mode
        return dataclasses.replace(self, action=action, target=foe, mode=mode, stop_thrust=0, follows=True)

    @property
    def other_modes(self) -> list[Mode]:
        """What a later blow may use: a natural attack, or another mode of a weapon in hand."""
        sheet, other = self.sheet, in_off_hand(self.sheet)
        items = (self.first_mode.item, *([other.item] if other else []))
        modes = (each for each in listed_modes(sheet) if each.weapon.unarmed or each.item in items)
        return list({each.id: each for each in (*modes, punch(sheet), kick(sheet))}.values())

    @property
    def first_mode(self) -> Mode:
        return mode_for(self.attacker, self.action) if self.follows else self.mode

    def _later_mode(self) -> Mode:
        if not (name := self.options.then_weapon):
            return self.first_mode
        if (mode := next((each for each in self.other_modes if each.weapon.name == name), None)) is None:
            raise Refused(
                t("gurps.no_melee_weapon", "{who} has no such melee weapon.", who=self.attacker.ref), "then_weapon"
            )
        return mode

    @cached_property
    def all_swings(self) -> tuple[Swing, ...]:
        """The attack rolls of the turn, at whichever foe."""
        options, double = self.options, self.maneuver == "double"
        if self.kind != "strike":
            return (Swing(self.mode, feinted=True),)
        other = in_off_hand(self.sheet) if options.dual else None
        own, later = Swing(self.first_mode, off_hand=options.off_hand), self._later_mode()
        more = self.sheet.extra_attacks if options.extra_attacks and not later.unready_after else 0
        swings = [own._replace(feinted=n <= double) for n in range(1 + double + more)]
        if other:
            swings[:1] = swings[0]._replace(paired=True), Swing(other, paired=True, off_hand=True)
        if options.rapid:
            swings[-1:] = swings[-1]._replace(rapid=True), swings[-1]._replace(rapid=True, feinted=False)
        if options.then_weapon:
            swings[1:] = [each if each.paired else each._replace(mode=later, off_hand=False) for each in swings[1:]]
        return (swings[0], *(each._replace(later=True) for each in swings[1:]))


def mode_for(token: Token, action: Action) -> Mode:
    """The mode that an action uses. Raises Refused if the figure has no such melee weapon."""
    sheet = sheet_of(token)
    if action.kind == "grapple":
        return grapple(sheet)
    if action.kind == "shove":
        return shove(sheet)
    if action.kind == "slam":
        return slam(sheet, f"C-{MELEE.tackle_reach}" if action.options.slam == "tackle" else "C")
    if action.weapon is None:
        held = melee_in_hand(sheet) if action.turn_to_face else None
        return held or next(iter(listed_modes(sheet)), punch(sheet))
    thrown = find_weapon(sheet.weapons, action.weapon)  # A spear that is named may be its thrown mode.
    twins = (each for each in listed_modes(sheet) if thrown and item_name(each.weapon.name) == item_name(thrown.name))
    if (mode := mode_with_id(sheet, action.weapon) or next(twins, None)) is None:
        raise Refused(t("gurps.no_melee_weapon", "{who} has no such melee weapon.", who=token.ref))
    return mode


def foe_of(scene: Scene, action: Action) -> Token:
    """The one figure that an action points at. Raises Refused."""
    if not action.targets:
        raise Refused(t("gurps.no_target", "Pick a target."))
    if len(action.targets) > 1:
        raise Refused(t("gurps.one_foe", "A melee attack has one target."))
    if action.targets[0] == action.actor:
        raise Refused(t("gurps.self_target", "A figure cannot be its own target."))
    return scene.token(action.targets[0])


def _arrived(mover: Token, path: tuple[PathStep, ...]) -> Token:
    """The figure at the end of a path, if nothing stops it."""
    state = state_of(mover)
    return with_state(
        replace(mover, hex=path[-1].at, facing=path[-1].facing, level=path[-1].level),
        moved_yd=state.moved_yd + len(path),
        spent=min(MOST_INJURY, state.spent + path[-1].spent),
        began_at=state.began_at if state.moved_yd else mover.hex,
        came_from=path[-2].at if len(path) > 1 else mover.hex,
    )


def strike_of(scene: Scene, action: Action, moves: bool = True) -> Strike:
    """Lines up a melee action. Raises Refused.

    The attacker moves to the action's hex if it has one. Otherwise he moves into reach if the action comes from the
    window, or is a slam or a grapple.
    """
    attacker, target = scene.token(action.actor), foe_of(scene, action)
    mode, options = mode_for(attacker, action), action.options
    way: Way = ((), ())
    if moves and action.hexes:
        way = way_to(scene, attacker, action.hexes[-1], target.level if action.turn_to_face else action.level, target)
    elif moves and options.approach and (action.turn_to_face or action.kind in ("slam", "grapple")):
        way = way_into_reach(scene, attacker, target, mode)
    if way[0]:
        attacker = _arrived(attacker, way[0])
    ran = state_of(attacker).moved_yd > sheet_of(attacker).step_yd
    maneuver: MeleeManeuver = options.maneuver or ("move_and_attack" if ran else "attack")
    turns = action.turn_to_face and not (ran and maneuver in ALL_OUT) and not binding_on(scene, attacker)
    if turns and attacker.hex != target.hex:
        attacker = replace(attacker, facing=facing_towards(attacker.hex, target.hex, attacker.facing))
    return Strike(scene.with_token(attacker), action, attacker, target, mode, maneuver, way)


def at_an_open_location(strike: Strike) -> Strike:
    """The attack aimed at the easiest location within reach, if its own is not."""
    if strike.location is None or strike.location.key not in strike.barred or not strike.open_locations:
        return strike
    easiest = max(strike.open_locations, key=lambda each: each.penalty)
    return with_options(strike, replace(strike.options, location=easiest.key))


def with_options(strike: Strike, options: StrikeOptions) -> Strike:
    """The same attack from the same place, made another way."""
    return dataclasses.replace(
        strike, action=replace(strike.action, options=options), maneuver=options.maneuver or strike.maneuver
    )
