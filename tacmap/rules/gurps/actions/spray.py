"""Spraying fire across several targets."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from tacmap.geometry.hexes import distance
from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Refusal, Verdict
from tacmap.rules.common.figures import range_between
from tacmap.rules.engine.resolution import Refused, Resolution
from tacmap.rules.gurps.combat.maneuvers import action_title, second_action_warnings
from tacmap.rules.gurps.combat.target import figure_target
from tacmap.rules.gurps.model.wielded import AUTOMATIC_ROF
from tacmap.rules.gurps.ranged.projectiles import wrong_targets
from tacmap.rules.gurps.ranged.resolve import begin_attack, fire, give_away, past_cover, spend_ammunition
from tacmap.rules.gurps.ranged.setup import Attack, attack_of, attack_refusals, not_automatic
from tacmap.rules.gurps.ranged.shot import Shot
from tacmap.rules.gurps.ranged.telling import log_heading
from tacmap.scene import Scene, Token
from tacmap.text import Text, t

SPRAY = t("gurps.spray", "Spraying fire")
ARC_DEGREES = 30
_FAST_SHOTS = 16
_TOUCH = 1e-6


class Spray(NamedTuple):
    """One burst of spraying fire, shared among several targets."""

    attack: Attack
    targets: list[Token]
    """The targets in firing order, which `shots` and `angles` also follow."""
    shots: list[Shot]
    wasted: list[int]
    """The shots lost in swinging between each pair of targets."""
    angles: list[float]

    @property
    def rounds(self) -> int:
        """All the rounds fired, including wasted ones."""
        return sum(shot.shots for shot in self.shots) + sum(self.wasted)


def angle_to(scene: Scene, shooter: Token, first: Token, other: Token) -> float:
    """The angle to `other`, in degrees clockwise from the shooter's line to the first target."""
    return (
        scene.grid.bearing_to(shooter.hex, other.hex) - scene.grid.bearing_to(shooter.hex, first.hex) + 180
    ) % 360 - 180


def _wasted(targets: list[Token], aimed: int) -> list[int]:
    """The shots lost between each pair of targets: doubled if they and the aimed shots come to more than 16."""
    gaps = [max(0, range_between(a, b) - 1) for a, b in pairwise(targets)]
    return [2 * gap for gap in gaps] if aimed + sum(gaps) > _FAST_SHOTS else gaps


def shared_out(shots: int, parts: int) -> tuple[int, ...]:
    """Splits shots as evenly as possible into `parts` counts, each at least 1."""
    return tuple(max(1, shots // parts + (n < shots % parts)) for n in range(parts))


def even_split(targets: list[Token], most: int) -> tuple[int, ...]:
    """Shots for each target, shared evenly out of `most` after allowing for wasted ones."""
    doubled = sum(_wasted(targets, _FAST_SHOTS + 1))
    slow, fast = min(most, _FAST_SHOTS) - doubled // 2, most - doubled
    return shared_out(max(0, slow, fast), len(targets))


def spray_of(scene: Scene, action: Action) -> Spray:
    attack, targets = attack_of(scene, action), [scene.token(each) for each in action.targets]
    if len({*action.targets} - {action.actor}) < max(2, len(targets)):
        raise Refused(t("gurps.spray_targets", "Spraying needs two or more different targets."))
    counts = attack.options.counts_for(len(targets)) or even_split(targets, attack.wielded.most_shots)
    if attack.options.reverse:
        targets, counts = targets[::-1], counts[::-1]
    shots = [
        Shot(attack, figure_target(scene, each), count, n)
        for n, (each, count) in enumerate(zip(targets, counts, strict=True))
    ]
    angles = [angle_to(scene, attack.shooter, targets[0], each) for each in targets]
    return Spray(attack, targets, shots, _wasted(targets, sum(counts)), angles)


def _refusals(spray: Spray) -> Iterator[Refusal]:
    yield from not_automatic(spray.attack.wielded)
    if spray.attack.wielded.automatic and spray.rounds < AUTOMATIC_ROF:
        yield Refusal(t("gurps.spray_short", "A spray takes at least 5 shots, counting the wasted ones."))
    if (spread := max(spray.angles) - min(spray.angles)) > ARC_DEGREES + _TOUCH:
        yield Refusal(
            t("gurps.spray_wide", "The targets span {degrees}°; a spray covers at most 30°.", degrees=math.ceil(spread))
        )
    turns = [b - a for a, b in pairwise(spray.angles)]
    if min(turns) < -_TOUCH and max(turns) > _TOUCH:
        yield Refusal(t("gurps.spray_order", "Take the targets in order, from one side to the other."))
    yield from attack_refusals(spray.attack, spray.rounds)
    for shot in spray.shots:
        for refusal in shot.refusals():
            yield Refusal(t("gurps.about", "{whom}: {reason}", whom=shot.target.name, reason=refusal.reason))


def bystanders_between(spray: Spray, n: int) -> list[Token]:
    """The figures that the shots wasted after target `n` could hit, nearest first."""
    scene, shooter = spray.attack.scene, spray.attack.shooter
    low, high = sorted(spray.angles[n : n + 2])
    exempt = {own for each in (shooter, *spray.targets) for own in (each.id, each.vehicle)}
    found = [
        each
        for each in scene.tokens
        if each.id not in exempt
        and not each.vehicle
        and 0 < distance(shooter.hex, each.hex) <= spray.attack.wielded.range.most
        and low + _TOUCH < angle_to(scene, shooter, spray.targets[0], each) < high - _TOUCH
    ]
    return sorted(found, key=lambda each: distance(shooter.hex, each.hex)) if spray.wasted[n] else []


def check_spray(scene: Scene, action: Action) -> Verdict:
    sweep = spray_of(scene, action)
    shooter, refusals = sweep.attack.shooter, tuple(_refusals(sweep))
    return Verdict(
        action_title(shooter, SPRAY), refusals, attack=True, warnings=second_action_warnings(shooter, attacks=True)
    )


def _sprays(shooter: Token, weapon: Text | str) -> Text:
    return t("gurps.sprays_with", "{who} sprays fire from {weapon}.", who=shooter.ref, weapon=weapon)


def spray(resolution: Resolution, action: Action) -> None:
    sweep = spray_of(resolution.scene, action)
    shooter, wielded = sweep.attack.shooter, sweep.attack.wielded
    log_heading(resolution, shooter, wielded, _sprays)
    begin_attack(resolution, sweep.attack, any(map(past_cover, sweep.shots)))
    for n, shot in enumerate(sweep.shots):
        resolution.log_gm(
            t(
                "gurps.spray_at",
                "{shots} {shots:shot|shots} at {whom}, with Rcl {rcl}.",
                shots=shot.shots,
                whom=shot.target.name,
                rcl=shot.rcl,
            ),
            "result",
        )
        if fire(resolution, shot) is None:
            break
        if n < len(sweep.wasted) and (wasted := sweep.wasted[n]):
            resolution.log_gm(
                t("gurps.wastes", "Swinging to the next target wastes {shots} {shots:shot|shots}.", shots=wasted)
            )
            spend_ammunition(resolution, sweep.attack, wasted)
            wrong_targets(resolution, Shot(sweep.attack, shot.target, wasted, n), bystanders_between(sweep, n), wasted)
    give_away(resolution, sweep.attack)
