"""An attack worked out up to the dice. The panel and the resolution both start from this."""

from collections.abc import Iterator
from typing import NamedTuple

from tacmap.geometry.body import Exposure
from tacmap.geometry.hexes import Hex, line
from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Refusal
from tacmap.rules.common.cover import nearest_hex_of
from tacmap.rules.common.perception import Perception
from tacmap.rules.engine.modifiers import Modifier, total
from tacmap.rules.inquisitor.combat.engagement import partners
from tacmap.rules.inquisitor.combat.movement import Stride, arrived, stride
from tacmap.rules.inquisitor.combat.sight import CoverArmour, cover_armour_in, turned_to
from tacmap.rules.inquisitor.combat.spending import action_refusals
from tacmap.rules.inquisitor.combat.target import Member, gap_yd, linked, members, shares
from tacmap.rules.inquisitor.model.injuries import row_of
from tacmap.rules.inquisitor.model.options import AttackOptions, options_of
from tacmap.rules.inquisitor.model.sheet import Sheet, sheet_of, weapon_of
from tacmap.rules.inquisitor.model.weapon import MODES, MOST_SHOTS, Weapon, parse_range
from tacmap.rules.inquisitor.ranged.modifiers import (
    GROUP_DIVISORS,
    aim_levels,
    group_modifiers,
    on_the_move,
    shot_modifiers,
)
from tacmap.rules.inquisitor.rolls import highest_hit
from tacmap.rules.inquisitor.tables import PACES, half_up
from tacmap.scene import Cover, Position, Scene, Token
from tacmap.text import t


class Shot(NamedTuple):
    """One roll to hit: its modifiers, and the rolls that make it a placed shot."""

    modifiers: tuple[Modifier, ...]
    places: bool = False
    """Whether a good roll makes it a placed shot."""
    aimed_yd: int | None = None
    """The range, if the shot is aimed."""

    def plus(self, modifiers: tuple[Modifier, ...]) -> "Shot":
        return self._replace(modifiers=self.modifiers + modifiers)

    @property
    def placed_on(self) -> int:
        """A hit with this roll or less is a placed shot."""
        by_aim = 0 if self.aimed_yd is None else self.need - self.aimed_yd
        return min(highest_hit(self.need), max(half_up(self.need, 10), by_aim, 0)) if self.places else 0

    @property
    def need(self) -> int:
        return total(self.modifiers)

    @property
    def chance(self) -> float:
        return highest_hit(self.need) / 100


class Target(NamedTuple):
    """A figure or a space that is shot at."""

    token: Token | None
    position: Position
    range_yd: int
    view: Exposure
    shelter: CoverArmour
    shots: tuple[Shot, ...]
    named: Token | None
    """The figure, unless it only happens to be in a hex that is shot at, which the players may not know."""
    crowd: tuple[Token, ...] = ()
    """Those in close combat with the figure. Each hit is as likely to land on one of them."""

    @property
    def hex(self) -> Hex:
        return self.position.hex

    @property
    def share(self) -> float:
        """The chance that a hit lands on the figure itself."""
        return 1 / (1 + len(self.crowd))


class Attack(NamedTuple):
    """A whole attack before the dice: shooter, weapon, targets, cost and any reasons to refuse it."""

    shooter: Token
    """The shooter, turned to the target and at the end of any move that is part of the action."""
    weapon: Weapon
    options: AttackOptions
    mode: str
    rounds: int
    targets: tuple[Target, ...]
    """The figures and hexes shot at, nearest first."""
    cost: int
    """The number of actions that the attack takes."""
    way: Stride | None
    refusals: tuple[Refusal, ...] = ()
    cover: Cover | None = None
    """The piece of cover that is itself the target, if any."""

    @property
    def at_a_group(self) -> bool:
        """Whether the mode is full auto or flame, which attack a target group."""
        return self.mode in GROUP_DIVISORS

    @property
    def first_shot(self) -> Shot:
        return next(shot for target in self.targets for shot in target.shots)

    @property
    def bursts(self) -> bool:
        """Whether the attack makes a blast."""
        return self.weapon.explodes and self.mode != "flame"

    @property
    def falls_short(self) -> bool:
        """Whether it is a throw at a target beyond the thrower's range."""
        return self.weapon.thrown and self.targets[0].range_yd > throw_range_yd(sheet_of(self.shooter), self.weapon)


def throw_range_yd(sheet: Sheet, weapon: Weapon) -> int:
    return max(0, half_up(sheet.s - weapon.weight, 2))


def unarmed(token: Token) -> Refusal:
    return Refusal(t("inq.refuse.unarmed", "{who} has no such weapon.", who=token.ref), final=True)


def mode_for(weapon: Weapon, action: Action) -> str:
    """Returns the fire mode that the action names, or else the one that best suits it."""
    options = options_of(action)
    if options.mode:
        return options.mode
    if action.kind == "spray":
        return "flame" if "flame" in weapon.modes and "full" not in weapon.modes else "full"
    order = ("semi", "full", "single", "flame") if (options.shots or 1) > 1 else MODES
    return next(mode for mode in order if mode in weapon.modes)


def _rounds_wanted(weapon: Weapon, mode: str, options: AttackOptions) -> int:
    allowed = weapon.modes.get(mode, range(1, 2))
    if mode == "full":
        wanted = options.shots if options.shots and options.shots in allowed else allowed[-1]
        return min(wanted, weapon.rounds or wanted)
    return options.shots or allowed[0]


def _cover_aimed_at(scene: Scene, action: Action) -> Cover | None:
    return None if action.targets or action.hexes else scene.find_cover(action.cover)


def aim_points(scene: Scene, shooter: Token, action: Action) -> list[Member]:
    """Returns the figures and hexes that the action names, or the nearest hex of the cover that it targets."""
    figures = [token for each in dict.fromkeys(action.targets) if each != shooter.id and (token := scene.find(each))]
    named: list[Member] = [*figures, *dict.fromkeys(action.positions)]
    if cover := _cover_aimed_at(scene, action):
        named.append(Position(nearest_hex_of(scene, cover, shooter.hex), cover.level))
    return named


def _aimed_at(scene: Scene, shooter: Token, action: Action, weapon: Weapon, group: bool) -> list[Member]:
    named = aim_points(scene, shooter, action)
    if (group or not weapon.explodes) and not _cover_aimed_at(scene, action):
        named = members(scene, shooter, action.targets, [m for m in named if not isinstance(m, Token)])
    return named if group else named[:1]


def attack_of(scene: Scene, action: Action) -> Attack | Refusal:
    """Works out an attack up to the dice. Returns a bare `Refusal` if there is no weapon or no target."""
    actor, options = scene.token(action.actor), options_of(action)
    if (weapon := weapon_of(actor, action.weapon)) is None:
        return unarmed(actor)
    way = stride(scene, actor, (options.moving.to,), options.moving.pace) if options.moving else None
    shooter, mode = arrived(actor, way) if way else actor, mode_for(weapon, action)
    aimed_at = _aimed_at(scene, shooter, action, weapon, mode in GROUP_DIVISORS)
    if not aimed_at:
        return Refusal(t("inq.refuse.no_target", "A shot needs a figure or a hex to aim at."), final=True)
    shooter = turned_to(scene, shooter, aimed_at[len(aimed_at) // 2].hex, action.turn_to_face)
    rounds = 1 if mode in ("single", "flame") else min(_rounds_wanted(weapon, mode, options), MOST_SHOTS)
    attack = Attack(shooter, weapon, options, mode, rounds, (), _cost(sheet_of(actor), weapon, options), way)
    counts = [1] * len(aimed_at) if mode == "flame" else shares(rounds, aimed_at)
    targets = tuple(_mark(scene, action, attack, *each) for each in zip(aimed_at, counts, strict=True))
    attack = attack._replace(targets=targets, cover=_cover_aimed_at(scene, action))
    refusals = (
        *action_refusals(actor, attack.cost),
        *weapon_faults(actor, weapon, options),
        *_mode_faults(attack, len(aim_points(scene, shooter, action))),
        *_moving_faults(attack),
        *_target_faults(scene, attack, action, aimed_at),
        *_cover_faults(scene, attack),
    )
    return attack._replace(refusals=refusals)


def _cost(sheet: Sheet, weapon: Weapon, options: AttackOptions) -> int:
    shared = on_the_move(sheet, options) or (options.two_weapons and sheet.this_turn.other_hand_due)
    return (options.moving is not None or not shared) + (options.draw and weapon.needs_drawing)


def _mark(scene: Scene, action: Action, attack: Attack, member: Member, count: int) -> Target:
    shooter, token, at = attack.shooter, member if isinstance(member, Token) else None, member.hex
    range_yd = gap_yd(scene, shooter, member) if action.range_yd is None else action.range_yd
    view = Perception(scene).look(shooter, member)

    def shot(aims: int) -> Shot:
        semi_shots = count if attack.mode == "semi" else 0
        lines = shot_modifiers(scene, shooter, action, attack.weapon, token, range_yd, semi_shots=semi_shots, aims=aims)
        return Shot(lines, places=True, aimed_yd=range_yd if aims and "aim" not in action.off else None)

    if attack.at_a_group:
        shots = (Shot(group_modifiers(shooter, action, attack.mode)),) * count
    else:
        first = shot(aim_levels(sheet_of(shooter), attack.weapon.id, token, at))
        shots = (first, *[shot(0)] * (count - 1)) if count > 1 else (first,)
    named = token if token and token.id in action.targets else None
    fighters = partners(scene, token) if token and not (attack.at_a_group or attack.bursts) else []
    crowd = tuple(each for each in fighters if each.id != shooter.id and Perception(scene).look(shooter, each).seen)
    return Target(
        token,
        Position(at, member.level),
        range_yd,
        view,
        cover_armour_in(view, shooter.hex, action.exposure),
        shots,
        named,
        crowd,
    )


def weapon_faults(holder: Token, weapon: Weapon, options: AttackOptions) -> Iterator[Refusal]:
    """Yields the reasons why the weapon cannot be fired: its state, or a useless arm."""
    name, sheet = weapon.name, sheet_of(holder)
    if weapon.destroyed:
        yield Refusal(t("inq.refuse.destroyed", "The {weapon} is destroyed.", weapon=name))
    elif weapon.dropped:
        yield Refusal(t("inq.refuse.dropped", "The {weapon} must first be picked up.", weapon=name))
    elif weapon.jammed:
        yield Refusal(t("inq.refuse.jammed", "The {weapon} is jammed.", weapon=name))
    elif weapon.rounds == 0:
        yield Refusal(t("inq.refuse.empty", "The {weapon} has no shots left.", weapon=name))
    elif weapon.needs_drawing and not options.draw:
        yield Refusal(t("inq.refuse.unready", "The {weapon} must first be drawn and readied.", weapon=name))
    if row_of(sheet, sheet.arm(options.off_hand)).useless:
        yield Refusal(t("inq.refuse.useless_arm", "{who} cannot use that arm.", who=holder.ref))


def _mode_faults(attack: Attack, named: int) -> Iterator[Refusal]:
    weapon, label, asked = attack.weapon, MODES[attack.mode], attack.options.shots
    allowed = weapon.modes.get(attack.mode)
    if allowed is None:
        yield Refusal(t("inq.refuse.mode", "The {weapon} lacks this mode: {mode}.", weapon=weapon.name, mode=label))
    elif asked is not None and asked not in allowed and (attack.mode == "semi" or not attack.options.keep_shots):
        least, most = allowed[0], allowed[-1]
        yield Refusal(
            t("inq.refuse.exact_shots", "{mode} fires {most} {most:shot|shots}.", mode=label, most=most)
            if least == most
            else t("inq.refuse.shots", "{mode} fires {least} to {most} shots.", mode=label, least=least, most=most)
        )
    if weapon.rounds and attack.rounds > weapon.rounds:
        reason = t("inq.refuse.rounds", "The {weapon} has only {n} left.", weapon=weapon.name, n=weapon.rounds)
        yield Refusal(reason)
    if named > 1 and not attack.at_a_group:
        yield Refusal(t("inq.refuse.one_target", "Only full auto and flame can attack a group."))
    if attack.options.indirect and not weapon.explodes:
        yield Refusal(t("inq.refuse.indirect", "Only a blast weapon can fire indirectly."))


def _moving_faults(attack: Attack) -> Iterator[Refusal]:
    sheet = sheet_of(attack.shooter)
    if way := attack.way:
        yield from way.refusals
        if way.actions > 1:
            pace, most = PACES[way.pace].label, way.allowance_yd
            yield Refusal(t("inq.refuse.stride", "{pace} covers {most} yd in one action.", pace=pace, most=most))
    if not on_the_move(sheet, attack.options):
        if attack.options.combined:
            yield Refusal(t("inq.refuse.not_moving", "{who} has not just moved.", who=attack.shooter.ref))
    elif attack.mode == "flame" and sheet.last_pace != "walk":
        yield Refusal(t("inq.refuse.flame_pace", "A flame weapon fires on the move only at a walk."))


def _cover_faults(scene: Scene, attack: Attack) -> Iterator[Refusal]:
    """Yields a refusal if the targeted cover is out of sight. It may hide its own hex, so the one before it will do."""
    if attack.cover and not attack.options.indirect:
        near_side = line(attack.targets[0].hex, attack.shooter.hex)[:2]
        if not any(Perception(scene).look(attack.shooter, Position(at, attack.cover.level)).seen for at in near_side):
            yield Refusal(t("inq.refuse.unseen", "There is no line of sight to {whom}.", whom=attack.cover.label))


def _target_faults(scene: Scene, attack: Attack, action: Action, aimed_at: list[Member]) -> Iterator[Refusal]:
    if not linked(scene, aimed_at):
        yield Refusal(t("inq.refuse.group", "Each of a group must be within 2 yd of another. Add spaces to link them."))
    most_yd = parse_range(attack.weapon.range)
    if isinstance(most_yd, int) and any(target.range_yd > most_yd for target in attack.targets):
        reason = t("inq.refuse.reach", "The {weapon} reaches {yards} yd.", weapon=attack.weapon.name, yards=most_yd)
        yield Refusal(reason)
    declared_in_view = any(level != "covered" for level in action.exposure.values())
    if attack.options.indirect or declared_in_view or action.cover is not None:
        return
    for target in attack.targets:
        if target.token and not target.view.seen:
            yield Refusal(t("inq.refuse.unseen", "There is no line of sight to {whom}.", whom=target.token.ref))
    if not any(target.token or target.view.seen for target in attack.targets):
        yield Refusal(t("inq.refuse.unseen_hex", "There is no line of sight to that hex."))
