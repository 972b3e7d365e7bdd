"""An attack worked out as far as it can be without dice. The plan shows it and the resolver rolls it."""

from collections.abc import Iterator
from typing import NamedTuple

from tacmap.geometry.hexes import Hex, Point, distance
from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Refusal
from tacmap.rules.common.cover import nearest_hex_of
from tacmap.rules.common.figures import facing_its_target
from tacmap.rules.common.lighting import lamp_in
from tacmap.rules.engine.modifiers import Modifier, total, with_gm_modifiers
from tacmap.rules.fudge.combat import refusals
from tacmap.rules.fudge.combat.defence import open_defences
from tacmap.rules.fudge.combat.incoming import Defences, Incoming
from tacmap.rules.fudge.combat.sight import Sighting, sighting, stopping_point
from tacmap.rules.fudge.harm.formula import Blow, defensive_factor, muscle_factor
from tacmap.rules.fudge.model.options import AttackOptions, Die
from tacmap.rules.fudge.model.sheet import sheet_of, weapon_id_for
from tacmap.rules.fudge.model.weapon import BANDS, MODES, Mode, RangeBand, Weapon
from tacmap.rules.fudge.ranged.automatic_fire import Recoil, RoundsOnTarget, recoil_of
from tacmap.rules.fudge.ranged.modifiers import Situation, adjustments
from tacmap.rules.fudge.rolls import FOUR_DF
from tacmap.scene import Position, Scene, Token
from tacmap.schema import replace
from tacmap.text import Text, t

_GROUND = 0
"""The id that stands for hexes and cover among a round's targets. No token has it."""


class Shot(NamedTuple):
    """The attack on one target, which stays as it stood when the volley began."""

    target: Token | None
    place: Position
    range_yd: int
    band: RangeBand
    sight: Sighting | None
    modifiers: tuple[Modifier, ...]
    blow: Blow
    defences: Defences
    """The lines of each trait that may oppose the attack, best first."""
    stopped_at: Point | None = None
    """Where the ground or cover ends the shot, if it cannot get to the target."""
    lamp: Text | None = None
    """The name of the light that is shot at."""

    @property
    def at(self) -> Hex:
        return self.place.hex

    @property
    def best_defence(self) -> int | None:
        return max(map(total, self.defences.values()), default=None)

    def lines(self, first: bool, recoil: int = 0) -> tuple[Modifier, ...]:
        """Returns the modifiers of one roll, with the recoil penalty.

        Careful aim helps only the volley's first roll.
        """
        kick = (Modifier("recoil", -recoil, t("fudge.weapon.recoil", "Recoil")),) if recoil else ()
        return (*(each for each in self.modifiers if first or each.key != "aim"), *kick)

    def incoming(self, attacker: Token) -> Incoming:
        """The shot as the figure that it is aimed at meets it."""
        assert self.target
        return Incoming(attacker, self.target, self.defences, self.blow)


class Firing(NamedTuple):
    """A shot, a burst or a second of fire."""

    shots: tuple[int, ...]
    """Indexes into the volley's shots."""
    rounds: int
    spread: RoundsOnTarget


class Volley(NamedTuple):
    """A whole attack before the dice: a `Shot` for each target, and the firings made at them."""

    actor: Token
    weapon: Weapon
    mode: Mode
    shots: tuple[Shot, ...]
    firings: tuple[Firing, ...]
    recoil: Recoil
    refusals: tuple[Refusal, ...]


def volley_of(scene: Scene, action: Action) -> Volley | Refusal:
    """Works out an attack up to the dice. Returns a bare `Refusal` if there is no weapon or no target."""
    actor, weapon_id = facing_its_target(scene, action), weapon_id_for(scene, action)
    if (weapon := sheet_of(actor).weapon(weapon_id)) is None:
        return refusals.unarmed(actor)
    marks = _marks(scene, action)
    if not marks or actor.id in action.targets:
        return refusals.no_target()
    options: AttackOptions = action.options
    mode = options.mode or weapon.mode
    several = len(marks) > 1 or len(targets_after(actor, action)) > 1
    shots = tuple(_shot(scene, action, actor, weapon, target, at, several) for target, at in marks)
    firings = _firings(weapon, mode, options.firings(mode), len(shots), die_of(scene, options))
    recoil = Recoil() if "recoil" in action.off else recoil_of(actor, weapon, mode)
    volley = Volley(actor, weapon, mode, shots, firings, recoil, ())
    return volley._replace(refusals=tuple(_refusals(volley)))


def targets_after(actor: Token, action: Action) -> tuple[int, ...]:
    """Returns the ids of the round's targets, this action's included.

    Hexes and cover count as one, whoever is in them, so the odds reveal no hidden figure.
    """
    ground = (_GROUND,) if action.hexes or not action.targets else ()
    return tuple(dict.fromkeys((*sheet_of(actor).round.targets, *action.targets, *ground)))


def die_of(scene: Scene, options: AttackOptions) -> Die:
    """Returns the kind of die that decides how many rounds of continuous fire hit."""
    return options.die or ("closest" if "closest_die" in scene.switches.optional else "fudge")


def fitted(weapon: Weapon, options: AttackOptions, targets: int = 1) -> AttackOptions:
    """The options with no more firings than the round and the ammunition allow, and at least one."""
    mode = options.mode if options.mode in weapon.modes else weapon.mode
    most = weapon.firings_left
    if weapon.ammo is not None:
        most = min(most, -(-weapon.ammo // weapon.rounds_a_firing(mode)))
    if mode != "continuous":
        most //= max(1, targets)
    return options.firing(mode, max(1, min(most, options.firings(mode))))


def as_last_fired(weapon: Weapon, options: AttackOptions, targets: int = 1) -> AttackOptions:
    """Returns the options with the weapon's last mode and number of firings, cut to what it can fire now."""
    mode = weapon.use.mode if weapon.use.mode in weapon.modes else weapon.mode
    return fitted(weapon, options.firing(mode, weapon.use.firings), targets)


def effective_range(ground_yd: int, rise_yd: float) -> int:
    """Returns the greater of the distance across the map and the whole yards of height."""
    return max(ground_yd, int(abs(rise_yd)))


def range_to(scene: Scene, actor: Token, target: Token | Position) -> int:
    radius, height = (
        (target.radius, scene.height_of(target)) if isinstance(target, Token) else (0, scene.elevation(target))
    )
    ground_yd = max(0, distance(actor.hex, target.hex) - actor.radius - radius)
    return effective_range(ground_yd, height - scene.height_of(actor))


def _marks(scene: Scene, action: Action) -> list[tuple[Token | None, Position]]:
    """Returns each target as a figure (or None) and a place. Fire at a hex is fire at whoever is in it."""
    marks: dict[int | Position, tuple[Token | None, Position]] = {}
    for target in map(scene.token, action.targets):
        marks[target.id] = (target, target.position)
    for place in action.positions:
        there = (each for each in scene.tokens_at(place.hex) if each.level == place.level)
        found = next((each for each in there if each.id != action.actor), None)
        marks[found.id if found else place] = (found, found.position if found else place)
    if not marks and (cover := scene.find_cover(action.cover)):
        return [(None, Position(nearest_hex_of(scene, cover, scene.token(action.actor).hex), cover.level))]
    return list(marks.values())


def _shot(
    scene: Scene, action: Action, actor: Token, weapon: Weapon, target: Token | None, place: Position, several: bool
) -> Shot:
    range_yd = range_to(scene, actor, target or place) if action.range_yd is None else action.range_yd
    band, sight = weapon.band_at(range_yd) or BANDS[-1], None
    if target:
        shown = replace(target, firing=True) if action.options.fleeting else target
        sight = sighting(scene, actor, shown, action.exposure)
    now = Situation(scene, action, actor, weapon, band, target, place, sight, several)
    modifiers = with_gm_modifiers(adjustments(now), action, actor)
    defences = open_defences(target) if target and (weapon.thrown or sheet_of(target).supernormal) else {}
    blow, stopped_at = _blow(now), None
    if (sight.concealed if sight else action.cover is None) and "cover" not in action.off:
        most_damage = blow.odf + max(0, FOUR_DF.most + total(modifiers)) + blow.locations
        stopped_at = stopping_point(scene, actor, target or place, most_damage)
    lamp = light.label if not target and (light := lamp_in(scene, place)) else None
    return Shot(target, place, range_yd, band, sight, modifiers, blow, {} if stopped_at else defences, stopped_at, lamp)


def _blow(now: Situation) -> Blow:
    optional = now.scene.switches.optional
    odf = now.weapon.odf + (muscle_factor(now.actor) if now.weapon.muscle else 0)
    ddf = defensive_factor(now.target) if now.target else 0
    cover = now.sight.factor if now.sight and "cover" not in now.action.off else 0
    return Blow(odf, ddf + cover, "graze" in optional, "hit_locations" in optional)


def _firings(weapon: Weapon, mode: Mode, count: int, targets: int, die: Die) -> tuple[Firing, ...]:
    """Splits an attack into its firings.

    One with no ammunition left still gets its full rounds, for a GM who insists.
    """
    each = range(targets)
    groups = [tuple(each)] * count if mode == "continuous" else [(n,) for n in each for _ in range(count)]
    full = weapon.rounds_a_firing(mode)
    firings = []
    for n, group in enumerate(groups):
        left = full if weapon.ammo is None else weapon.ammo - n * full
        rounds = left if 0 < left < full else full
        firings.append(Firing(group, rounds, RoundsOnTarget(mode, max(1, rounds // len(group)), die)))
    return tuple(firings)


def _refusals(volley: Volley) -> Iterator[Refusal]:
    weapon, name = volley.weapon, volley.weapon.name
    yield from refusals.unable_to_fire(volley.actor, weapon)
    if any(shot.range_yd > weapon.bands[-1] for shot in volley.shots):
        yield refusals.too_far(weapon)
    if volley.mode not in weapon.modes:
        yield Refusal(
            t("fudge.refuse.mode", "{weapon} has no such setting: {mode}.", weapon=name, mode=MODES[volley.mode])
        )
    if not weapon.firings_left:
        yield Refusal(t("fudge.refuse.spent", "{weapon} has fired all it can this round. End the turn.", weapon=name))
    elif len(volley.firings) > weapon.firings_left:
        yield Refusal(
            t(
                "fudge.refuse.rate",
                "{weapon} can fire {n} more {n:time|times} this round.",
                weapon=name,
                n=weapon.firings_left,
            )
        )
    if weapon.ammo and weapon.ammo <= (len(volley.firings) - 1) * weapon.rounds_a_firing(volley.mode):
        yield Refusal(
            t("fudge.refuse.ammo", "{weapon} has only {n} {n:round|rounds} left.", weapon=name, n=weapon.ammo)
        )
    if any(firing.rounds < len(firing.shots) for firing in volley.firings):
        yield Refusal(t("fudge.refuse.split", "A second of fire has fewer rounds than there are targets."))
