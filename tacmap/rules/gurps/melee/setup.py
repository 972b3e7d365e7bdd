"""A melee attack lined up: who strikes whom with what, from where, and with how many blows."""

import dataclasses
from functools import cached_property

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
from tacmap.rules.gurps.melee.blows import Lineup, Swing, bare_swings, named_mode
from tacmap.rules.gurps.melee.options import ALL_OUT, MELEE_MANEUVERS, MeleeManeuver, StrikeOptions
from tacmap.rules.gurps.melee.placement import barred_locations, feet_above
from tacmap.rules.gurps.model.attacks import attack_under_way, attacks_left
from tacmap.rules.gurps.model.body import WEAPON, HitLocation, location_named, locations_of
from tacmap.rules.gurps.model.in_hand import ranged_held
from tacmap.rules.gurps.model.melee_modes import (
    Mode,
    grapple,
    listed_modes,
    melee_held,
    melee_in_hand,
    mode_with_id,
    punch,
    shove,
    slam,
)
from tacmap.rules.gurps.model.melee_weapon import item_name
from tacmap.rules.gurps.model.options import RANDOM
from tacmap.rules.gurps.model.sheet import MOST_INJURY, Sheet, sheet_of, state_of, with_state
from tacmap.rules.gurps.model.state import Attacks
from tacmap.rules.gurps.tables import MELEE
from tacmap.scene import Scene, Token
from tacmap.schema import plain, replace
from tacmap.text import Text, t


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
    allotted: tuple[Swing, ...] = ()
    """Its blows, if it is the part of an attack that goes at a further foe."""
    waited: bool = False
    """Whether it is the blow of a Wait."""

    @property
    def follows(self) -> bool:
        return bool(self.allotted)

    @property
    def at_the_table(self) -> bool:
        """Whether it has the window's defaults. A file's step does just what it says."""
        return self.action.turn_to_face or (self.waited and self.sheet.state.poised_at_the_table)

    @property
    def made(self) -> Attacks | None:
        """The turn's earlier attacks, if this spends what they have left."""
        return attack_under_way(self.sheet) if self.action.turn_to_face else None

    @property
    def feints_first(self) -> bool:
        return self.maneuver == "all_out_feint" and not self.made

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
        sheet, gun = sheet_of(self.target), ranged_held(self.target)
        if self.kind != "strike":
            return ()
        if blade := melee_held(sheet):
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
        return self.allotted or tuple(each for each in self.all_swings if each.foe == self.target.id)

    @cached_property
    def other_parts(self) -> tuple["Strike", ...]:
        """The blows at each further foe, whom they strike in the torso."""
        foes = [] if self.follows else [each.foe for each in self.all_swings if each.foe != self.target.id]
        return tuple(map(self._part_at, dict.fromkeys(foes)))

    def _part_at(self, foe: int) -> "Strike":
        options = replace(self.options, location="torso", disarm=False, defense=None, retreat_side=None)
        swings = tuple(each for each in self.all_swings if each.foe == foe)
        return dataclasses.replace(
            self,
            action=replace(self.action, options=options, targets=(foe,), exposure={}),
            target=self.scene.token(foe),
            mode=swings[0].mode,
            stop_thrust=0,
            allotted=swings,
        )

    @property
    def all_swings(self) -> tuple[Swing, ...]:
        """The attack rolls that it makes, at whichever foe."""
        return tuple(each for each in self.lineup if not each.kept)

    @cached_property
    def lineup(self) -> tuple[Swing, ...]:
        """Every blow that it could make, with those kept for later. Raises Refused for an unknown mode or foe."""
        options, mode = self.options, self.mode
        if self.kind != "strike" or self.follows:
            return self.allotted or (Swing(mode, self.target.id, feinted=True),)
        later = named_mode(self.attacker, mode, options.then_weapon, "then_weapon") if options.then_weapon else mode
        varies = self.at_the_table and not options.then_weapon
        extra = max(0, attacks_left(self.sheet) - 1) if self.action.turn_to_face else self.sheet.extra_attacks
        if not options.extra_attacks or (later.unready_after and not (varies or options.blow_weapons)):
            extra = 0
        swings = bare_swings(mode, self.target, options, self.maneuver == "double" and not self.made, extra)
        if len(swings) == 1:
            return tuple(swings)
        return Lineup(self.scene, self.attacker, options, self.location, varies).filled(swings)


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
    if action.turn_to_face and not options.maneuver and (made := attack_under_way(sheet_of(attacker))):
        maneuver = next((each for each in MELEE_MANEUVERS if each == made.maneuver), "attack")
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
