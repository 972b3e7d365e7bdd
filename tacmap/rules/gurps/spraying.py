"""Spraying fire across several targets."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from tacmap.geometry.hexes import distance
from tacmap.rules.action import Action
from tacmap.rules.figures import range_between
from tacmap.rules.gurps import firing
from tacmap.rules.gurps.acting import doing, second_action
from tacmap.rules.gurps.area_panel import FIGURE
from tacmap.rules.gurps.attack import Attack, attack_of, attack_refusals, not_automatic
from tacmap.rules.gurps.controls import SHOTS, defence_control, shooter_controls, switch
from tacmap.rules.gurps.hits import wrong_targets
from tacmap.rules.gurps.marks import on_figure
from tacmap.rules.gurps.odds import odds_of
from tacmap.rules.gurps.options import RANDOM
from tacmap.rules.gurps.panel import in_the_line, roll_under
from tacmap.rules.gurps.shot import Shot
from tacmap.rules.plan import Plan, Refusal, Sheet
from tacmap.rules.shapes import Line, Marker, Outline, Shape
from tacmap.rules.table import Refused, Table
from tacmap.scene import Scene, Token
from tacmap.schema import Choice, Control
from tacmap.text import Text, percent, t, verbatim

SPRAY = t("gurps.spray", "Spraying fire")
ARC_DEGREES = 30
_FAST_SHOTS = 16
_TOUCH = 1e-6
_HEADINGS = (
    FIGURE,
    SHOTS,
    t("gurps.rcl", "Rcl"),
    t("gurps.column.need", "Roll"),
    t("gurps.column.hit", "Hit"),
    t("gurps.column.injury", "Injury"),
)


class Spray(NamedTuple):
    attack: Attack
    targets: list[Token]
    """In firing order, as are `shots` and `angles`."""
    shots: list[Shot]
    wasted: list[int]
    """Between each pair."""
    angles: list[float]

    @property
    def rounds(self) -> int:
        return sum(shot.shots for shot in self.shots) + sum(self.wasted)


def angle_to(scene: Scene, shooter: Token, first: Token, other: Token) -> float:
    """Degrees clockwise from the line to the first target."""
    return (
        scene.grid.bearing_to(shooter.hex, other.hex) - scene.grid.bearing_to(shooter.hex, first.hex) + 180
    ) % 360 - 180


def _wasted(targets: list[Token], aimed: int) -> list[int]:
    return [max(0, range_between(a, b) - 1) * (2 if aimed > _FAST_SHOTS else 1) for a, b in pairwise(targets)]


def shared_out(shots: int, parts: int) -> tuple[int, ...]:
    return tuple(max(1, shots // parts + (n < shots % parts)) for n in range(parts))


def even_split(targets: list[Token], most: int) -> tuple[int, ...]:
    slow = min(_FAST_SHOTS, most - sum(_wasted(targets, 0)))
    fast = most - sum(_wasted(targets, _FAST_SHOTS + 1))
    return shared_out(fast if fast > _FAST_SHOTS else max(0, slow), len(targets))


def spray_of(scene: Scene, action: Action) -> Spray:
    attack, targets = attack_of(scene, action), [scene.token(each) for each in action.targets]
    if len({*action.targets} - {action.actor}) < max(2, len(targets)):
        raise Refused(t("gurps.spray_targets", "Spraying needs two or more different targets."))
    counts = attack.options.counts_for(len(targets)) or even_split(targets, attack.arm.most_shots)
    if attack.options.reverse:
        targets, counts = targets[::-1], counts[::-1]
    shots = [
        Shot(attack, on_figure(scene, each), count, n)
        for n, (each, count) in enumerate(zip(targets, counts, strict=True))
    ]
    angles = [angle_to(scene, attack.shooter, targets[0], each) for each in targets]
    return Spray(attack, targets, shots, _wasted(targets, sum(counts)), angles)


def _refusals(spray: Spray) -> Iterator[Refusal]:
    yield from not_automatic(spray.attack.arm)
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
            yield Refusal(t("gurps.about", "{whom}: {reason}", whom=shot.mark.name, reason=refusal.reason))


def _row(shot: Shot) -> tuple[Text, ...]:
    odds = odds_of(shot, shot.way)
    injury = "?" if odds.expected is None else round(odds.expected, 1)
    return tuple(map(verbatim, (shot.mark.name, shot.shots, shot.rcl, shot.need, percent(odds.hit), injury)))


def _controls(spray: Spray) -> Iterator[Control]:
    attack, options = spray.attack, spray.attack.options
    swept = spray.shots[::-1] if options.reverse else spray.shots
    labels = tuple(Choice(n, verbatim(shot.mark.name)) for n, shot in enumerate(swept))
    yield Control(
        "shots", SHOTS, "numbers", tuple(shot.shots for shot in swept), labels, 1, max(1, attack.arm.rof.most)
    )
    yield switch("reverse", t("gurps.control.reverse", "Other way round"), options.reverse, folded=False)
    places = (Choice("torso", t("gurps.place.torso", "Torso")), Choice(RANDOM, t("gurps.random_location", "Random")))
    yield Control("location", t("gurps.roll.location", "Hit location"), "choice", options.location, places)
    yield switch("through_cover", t("gurps.mod.through", "Through cover"), options.through_cover)
    yield from shooter_controls(attack)
    yield defence_control(attack, ("dodge", "dodge_and_drop"), folded=True)


def _between(spray: Spray, n: int) -> list[Token]:
    """Those whom the shots wasted after target n could hit, nearest first."""
    scene, shooter = spray.attack.scene, spray.attack.shooter
    low, high = sorted(spray.angles[n : n + 2])
    names = {name for each in (shooter, *spray.targets) for name in (each.name, each.inside)}
    found = [
        each
        for each in scene.tokens
        if each.name not in names
        and not each.inside
        and 0 < distance(shooter.hex, each.hex) <= spray.attack.arm.range.most
        and low + _TOUCH < angle_to(scene, shooter, spray.targets[0], each) < high - _TOUCH
    ]
    return sorted(found, key=lambda each: distance(shooter.hex, each.hex)) if spray.wasted[n] else []


def _shapes(spray: Spray, at_risk: list[Token]) -> Iterator[Shape]:
    grid, shooter = spray.attack.scene.grid, spray.attack.shooter
    x, y = origin = grid.centre(shooter.hex)
    middle = grid.bearing_to(shooter.hex, spray.targets[0].hex) + (min(spray.angles) + max(spray.angles)) / 2
    reach = max(math.dist(origin, shot.mark.point) for shot in spray.shots) + 1.5
    bearings = (math.radians(middle + ARC_DEGREES * (step / 10 - 0.5)) for step in range(11))
    arc = (origin, *((x + reach * math.sin(each), y - reach * math.cos(each)) for each in bearings))
    everyone = (shooter.id, *(each.id for each in spray.targets))
    yield Outline(arc, dashed=True, filled=True, label=t("gurps.template.arc", "30°"), public=True, betrays=everyone)
    for n, (shot, target) in enumerate(zip(spray.shots, spray.targets, strict=True), 1):
        yield Line((origin, shot.mark.point), arrow=True, public=True, betrays=(shooter.id, target.id))
        label = t(
            "gurps.spray_label", "{n}: {shots} {shots:shot|shots}, Rcl {rcl}", n=n, shots=shot.shots, rcl=shot.rcl
        )
        yield Marker(shot.mark.point, label=label)
    for (a, b), wasted in zip(pairwise(spray.shots), spray.wasted, strict=True):
        label = t("gurps.wasted_label", "{shots} wasted", shots=wasted)
        yield Line(
            (a.mark.point, b.mark.point), dashed=True, arrow=True, tone="warning", label=label if wasted else None
        )
    yield from (Marker(grid.centre(each.hex), "warning", tone="warning") for each in at_risk)


def plan_spray(scene: Scene, action: Action) -> Plan:
    spray = spray_of(scene, action)
    shooter, first = spray.attack.shooter, spray.shots[0]
    at_risk = [each for n in range(len(spray.wasted)) for each in _between(spray, n)]
    warnings = [
        t("gurps.warn.wasted", "Wasted shots could hit {who}.", who=each.ref)
        for each in at_risk
        if not each.opposes(shooter)
    ]
    count = t("gurps.spray_count", "{rounds} shots, {wasted} wasted", rounds=spray.rounds, wasted=sum(spray.wasted))
    return Plan(
        doing(shooter, SPRAY),
        tuple(_refusals(spray)),
        attack=True,
        caption=count,
        modifiers=first.lines,
        need=roll_under(first.need),
        controls=tuple(_controls(spray)),
        table=Sheet(_HEADINGS, tuple(map(_row, spray.shots))),
        warnings=(
            *second_action(shooter),
            *warnings,
            *dict.fromkeys(w for shot in spray.shots for w in in_the_line(shot)),
        ),
        notes=(
            count,
            t("gurps.note.first_target", "The modifiers shown are those against {whom}.", whom=first.mark.name),
        ),
        shapes=tuple(_shapes(spray, at_risk)),
    )


def spray(table: Table, action: Action) -> None:
    sweep = spray_of(table.scene, action)
    shooter = sweep.attack.shooter
    table.tell(t("gurps.sprays", "{who} sprays fire.", who=shooter.ref), "heading")
    firing.take_up(table, sweep.attack, any(map(firing.past_cover, sweep.shots)))
    for n, shot in enumerate(sweep.shots):
        table.say(
            t(
                "gurps.spray_at",
                "{shots} {shots:shot|shots} at {whom}, with Rcl {rcl}.",
                shots=shot.shots,
                whom=shot.mark.name,
                rcl=shot.rcl,
            ),
            "result",
        )
        if firing.fire(table, shot) is None:
            break
        if n < len(sweep.wasted) and (wasted := sweep.wasted[n]):
            table.say(t("gurps.wastes", "Swinging to the next target wastes {shots} {shots:shot|shots}.", shots=wasted))
            firing.spend(table, sweep.attack, wasted)
            wrong_targets(table, Shot(sweep.attack, shot.mark, wasted, n), _between(sweep, n), wasted)
    firing.make_noise(table, sweep.attack)
