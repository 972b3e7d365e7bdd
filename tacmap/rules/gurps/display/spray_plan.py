"""What the panel and the map show of spraying fire."""

import math
from collections.abc import Iterator
from itertools import pairwise

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Plan, TextTable
from tacmap.rules.api.shapes import Line, Marker, Outline, Shape
from tacmap.rules.gurps.actions.spray import ARC_DEGREES, Spray, bystanders_between, spray_of
from tacmap.rules.gurps.display.attack_plan import in_the_line
from tacmap.rules.gurps.display.controls import SHOTS, defence_control, shooter_controls, switch
from tacmap.rules.gurps.model.options import RANDOM
from tacmap.rules.gurps.ranged.log import FIGURE
from tacmap.rules.gurps.ranged.odds import odds_of
from tacmap.rules.gurps.ranged.shot import Shot
from tacmap.rules.gurps.rolls import roll_needed
from tacmap.scene import Scene, Token
from tacmap.schema import Choice, Control, replace
from tacmap.text import Text, percent, t, verbatim

_HEADINGS = (
    FIGURE,
    SHOTS,
    t("gurps.rcl", "Rcl"),
    t("gurps.column.need", "Roll"),
    t("gurps.column.hit", "Hit"),
    t("gurps.column.injury", "Injury"),
)


def _row(shot: Shot) -> tuple[Text, ...]:
    odds = odds_of(shot, shot.placement)
    injury = "?" if odds.expected is None else round(odds.expected, 1)
    return tuple(map(verbatim, (shot.target.name, shot.shots, shot.rcl, shot.need, percent(odds.hit), injury)))


def _controls(spray: Spray) -> Iterator[Control]:
    attack, options = spray.attack, spray.attack.options
    swept = spray.shots[::-1] if options.reverse else spray.shots
    labels = tuple(Choice(n, verbatim(shot.target.name)) for n, shot in enumerate(swept))
    yield Control(
        "shots", SHOTS, "numbers", tuple(shot.shots for shot in swept), labels, 1, max(1, attack.wielded.rof.most)
    )
    yield switch("reverse", t("gurps.control.reverse", "Other way round"), options.reverse, folded=False)
    locations = (
        Choice("torso", t("gurps.place.torso", "Torso")),
        Choice(RANDOM, t("gurps.random_location", "Random location")),
    )
    yield Control("location", t("gurps.roll.location", "Hit location"), "choice", options.location, locations)
    yield switch("through_cover", t("gurps.mod.through", "Through cover"), options.through_cover)
    yield from shooter_controls(attack)
    yield defence_control(attack, ("dodge", "dodge_and_drop"), folded=True)


def _shapes(spray: Spray, at_risk: list[Token]) -> Iterator[Shape]:
    grid, shooter = spray.attack.scene.grid, spray.attack.shooter
    x, y = origin = grid.centre(shooter.hex)
    middle = grid.bearing_to(shooter.hex, spray.targets[0].hex) + (min(spray.angles) + max(spray.angles)) / 2
    reach = max(math.dist(origin, shot.target.point) for shot in spray.shots) + 1.5
    bearings = (math.radians(middle + ARC_DEGREES * (step / 10 - 0.5)) for step in range(11))
    arc = (origin, *((x + reach * math.sin(each), y - reach * math.cos(each)) for each in bearings))
    everyone = (shooter.id, *(each.id for each in spray.targets))
    yield Outline(arc, dashed=True, filled=True, label=t("gurps.template.arc", "30°"), public=True, betrays=everyone)
    for n, (shot, target) in enumerate(zip(spray.shots, spray.targets, strict=True), 1):
        yield Line((origin, shot.target.point), arrow=True, public=True, betrays=(shooter.id, target.id))
        label = t(
            "gurps.spray_label", "{n}: {shots} {shots:shot|shots}, Rcl {rcl}", n=n, shots=shot.shots, rcl=shot.rcl
        )
        yield Marker(shot.target.point, label=label)
    for (a, b), wasted in zip(pairwise(spray.shots), spray.wasted, strict=True):
        label = t("gurps.wasted_label", "{shots} wasted", shots=wasted)
        yield Line(
            (a.target.point, b.target.point), dashed=True, arrow=True, tone="warning", label=label if wasted else None
        )
    yield from (Marker(grid.centre(each.hex), "warning", tone="warning") for each in at_risk)


def describe_spray(scene: Scene, action: Action, plan: Plan) -> Plan:
    spray = spray_of(scene, action)
    shooter, first = spray.attack.shooter, spray.shots[0]
    at_risk = [each for n in range(len(spray.wasted)) for each in bystanders_between(spray, n)]
    warnings = [
        t("gurps.warn.wasted", "Wasted shots could hit {who}.", who=each.ref)
        for each in at_risk
        if not each.opposes(shooter)
    ]
    count = t("gurps.spray_count", "{rounds} shots, {wasted} wasted", rounds=spray.rounds, wasted=sum(spray.wasted))
    return replace(
        plan,
        caption=count,
        modifiers=first.lines,
        need=roll_needed(first.need),
        controls=tuple(_controls(spray)),
        table=TextTable(_HEADINGS, tuple(map(_row, spray.shots))),
        warnings=(
            *plan.warnings,
            *warnings,
            *dict.fromkeys(w for shot in spray.shots for w in in_the_line(shot)),
        ),
        notes=(
            count,
            t("gurps.note.first_target", "The modifiers shown are those against {whom}.", whom=first.target.name),
        ),
        shapes=tuple(_shapes(spray, at_risk)),
    )
