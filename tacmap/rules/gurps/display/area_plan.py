"""What the panel and the map add for an attack that scatters."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import compress

import numpy as np

from tacmap.cache import EachByIdentity
from tacmap.geometry.hexes import Floats, distance
from tacmap.rules.api.plan import Odds, Plan, TextTable
from tacmap.rules.api.shapes import Hexes, Marker
from tacmap.rules.common.perception import Perception
from tacmap.rules.common.trace import protection_along
from tacmap.rules.engine.modifiers import total
from tacmap.rules.gurps.area.blasts import fragment_lines, is_proof_against, is_sheltered
from tacmap.rules.gurps.area.bursts import Burst, victim_of
from tacmap.rules.gurps.area.grenades import held_by
from tacmap.rules.gurps.area.impact import burst_of, true_burst
from tacmap.rules.gurps.area.scatter import arrival, landing_chances, scatter_chances
from tacmap.rules.gurps.area.templates import template
from tacmap.rules.gurps.display.controls import defence_control, switch
from tacmap.rules.gurps.model.notation.wording import damage_text
from tacmap.rules.gurps.ranged.log import FIGURE
from tacmap.rules.gurps.ranged.shot import Shot
from tacmap.scene import Position, Scene, Token
from tacmap.schema import Choice, Control, replace
from tacmap.text import Text, percent, t, verbatim

YARDS = t("gurps.column.yards", "Yd")
_HEADINGS = (FIGURE, YARDS, t("gurps.column.caught", "Caught"), t("gurps.column.on_target", "If on target"))
_NOTHING = verbatim("–")
_LEAST_CONE_CHANCE = 0.01
_MOST_ROWS = 24
_MOST_CLOSER_LOOKS = 40
_UP_A_BODY = (0.1, 0.5, 0.95)
_GREEK_FIRE_TL = 3


def with_area(plan: Plan, shot: Shot) -> Plan:
    """Adds to a plan the template, landing chances, controls and table of figures that could be caught."""
    scene, burst = shot.attack.scene, true_burst(shot)
    by_yards = scatter_chances(shot)
    landings = landing_chances(shot, by_yards)
    caught = chances_to_be_caught(shot, landings)
    target = (shot.target.token.id,) if shot.target.token else ()
    betrays = (*target, *([shot.shooter.id] if shot.wielded.weapon.cone else []))
    friends = tuple(token.ref for token, _ in caught if not token.opposes(shot.shooter) and token.id not in target)
    direct = (
        burst.footprint.is_blast
        and shot.wielded.fuse is None
        and (shot.target.token or shot.target.cover)
        and not shot.stopped
    )
    shapes = template(burst.footprint, betrays)
    for linked in burst.linked:
        shapes += template(linked.footprint, betrays)
    if shot.stopped and shot.stop:  # Where it stops may give away cover that the players have not seen.
        cross = Marker(shot.stop.impact.point[:2], "cross", tone="warning", label=t("gurps.stops_here", "Stops here"))
        shapes = (*(replace(each, public=False) for each in shapes), cross)
    return replace(
        plan,
        odds=plan.odds if direct or plan.odds is None else _without_injury(plan.odds),
        controls=(*plan.controls, *_controls(shot, burst, any(each.key == "defense" for each in plan.controls))),
        table=TextTable(_HEADINGS, tuple(_row(scene, burst, *each) for each in caught[:_MOST_ROWS]))
        if caught
        else None,
        warnings=(
            *plan.warnings,
            *([t("gurps.warn.caught", "Could also catch: {who}.", who=friends)] if friends else []),
        ),
        notes=(*plan.notes, *_notes(shot, bool(direct))),
        shapes=(*shapes, *_landing_shape(landings, bool(shot.wielded.weapon.cone)), *plan.shapes),
    )


def _without_injury(odds: Odds) -> Odds:
    return Odds(odds.hit, odds.landed, assumes=odds.assumes)


def chances_to_be_caught(shot: Shot, landings: dict[Position, float]) -> list[tuple[Token, float]]:
    """Each figure's chance of being inside the burst, likeliest first. One that is wholly sheltered is not caught."""
    own = (shot.shooter.id, shot.shooter.vehicle) if shot.wielded.weapon.cone else ()
    tokens = [each for each in shot.attack.scene.tokens if not each.has("dead") and each.id not in own]
    spots = [(*at, n) for n, token in enumerate(tokens) for at in token.hexes]
    if not spots:
        return []
    rows = np.array(spots)
    feet, chances = np.array([shot.attack.scene.height_of(tokens[n]) for *_, n in spots]), np.zeros(len(tokens))
    closer_looks, points_up = iter(range(_MOST_CLOSER_LOOKS)), EachByIdentity(partial(_points_up, shot.attack.scene))
    for at, chance in sorted(landings.items(), key=lambda landing: -landing[1]):
        burst, inside = true_burst(shot) if at == arrival(shot) else burst_of(shot, at), set[int]()
        for each in (burst, *burst.linked):
            near = sorted({*rows[each.footprint.catches(rows[:, :2], feet), 2].tolist()})
            if each.footprint.wielded.billows:
                inside.update(n for n in near if each.footprint.reaches(tokens[n]))
            else:
                inside.update(
                    compress(
                        near, _in_danger(shot.attack.scene, each, [tokens[n] for n in near], points_up, closer_looks)
                    )
                )
        chances[list(inside)] += chance
    pairs = [(token, chance) for token, chance in zip(tokens, chances.tolist(), strict=True) if chance]
    return sorted(pairs, key=lambda pair: (-round(pair[1], 6), distance(pair[0].hex, shot.target.at)))


def _points_up(scene: Scene, token: Token) -> Floats:
    """The points at a figure's feet, middle and head."""
    body = Perception(scene).body(token).placed(scene.terrain)
    return np.array([(*body.at, body.span[0] + share * (body.span[1] - body.span[0])) for share in _UP_A_BODY])


def _in_danger(
    scene: Scene,
    burst: Burst,
    tokens: list[Token],
    points_up: Callable[[list[Token]], list[Floats]],
    closer_looks: Iterator[int],
) -> list[bool]:
    """For each figure in a burst's reach, whether its cover lets any harm through.

    Lines to its feet, middle and head settle most. One that they find sheltered is judged as the roll will judge it,
    while `closer_looks` last: they go to the likeliest landings.
    """
    terrain = scene.terrain
    if not (tokens and (scene.cover or scene.map.levels or terrain.ground)):
        return [True] * len(tokens)
    ends = np.vstack(points_up(tokens))
    x, y, height = burst.source(scene)
    lines = protection_along(terrain, (*terrain.standing_place((x, y)), height), ends)
    least = lines.reshape(len(tokens), -1).min(axis=1)

    def stops_it(token: Token, dr: float) -> bool:
        if dr == math.inf and not burst.footprint.wielded.asks_damage:
            return True
        return bool(dr) and is_proof_against(burst, token, burst.footprint.divisor_of(token), dr)

    return [
        not stops_it(token, dr) or (next(closer_looks, None) is not None and not is_sheltered(scene, burst, token))
        for token, dr in zip(tokens, least.tolist(), strict=True)
    ]


def _row(scene: Scene, burst: Burst, token: Token, chance: float) -> tuple[Text, ...]:
    footprint, wielded = burst.footprint, burst.footprint.wielded
    yards, divisor = footprint.yards_to(token), footprint.divisor_of(token)
    fate: list[Text] = []
    if divisor and wielded.resist:
        fate.append(
            t("gurps.fate.resist", "resist {bonus:+}", bonus=wielded.resist[1] + footprint.resistance_bonus(token))
        )
    elif divisor and burst.damage.dice:
        fate.append(verbatim(f"{burst.damage.dice}" + (f" ÷{divisor}" if divisor > 1 else "")))
    fate += [damage_text(each.damage) for each in burst.linked if each.footprint.divisor_of(token)]
    if yards <= footprint.fragment_yd:
        fate.append(t("gurps.fate.fragments", "frag. {need}", need=total(fragment_lines(burst, token, yards))))
    if fate and all(is_sheltered(scene, each, token) for each in (burst, *burst.linked)):
        fate = [t("gurps.fate.sheltered", "safe behind cover")]
    elif fate and victim_of(scene, burst, token).view.least_dr:
        fate.append(t("gurps.fate.screened", "screened"))
    listed = t("gurps.list", "{items}", items=tuple(fate)) if fate else _NOTHING
    return verbatim(token.ref), verbatim(yards), verbatim(percent(chance)), listed


def _landing_shape(landings: dict[Position, float], cone: bool) -> Iterator[Hexes]:
    """Yields the overlay of landing chances.

    A cone's unlikely aiming points are left out, since its table of chances says more.
    """
    landings = {at: chance for at, chance in landings.items() if not cone or chance >= _LEAST_CONE_CHANCE}
    most = max(landings.values(), default=1)
    for n, level in enumerate(dict.fromkeys(at.level for at in landings)):
        chances = {at.hex: chance for at, chance in landings.items() if at.level == level}
        label = None if cone or n else t("gurps.template.landing", "Chance to land")
        strengths = tuple((chance / most) ** 0.5 for chance in chances.values())
        notes = tuple(map(percent, chances.values()))
        yield Hexes(tuple(chances), strengths, notes, bordered=False, tone="info", label=label, level=level)


def _controls(shot: Shot, burst: Burst, has_defence: bool) -> Iterator[Control]:
    options = shot.attack.options
    if not has_defence and shot.wielded.fuse is None:
        dive = defence_control(shot.attack, ("dodge_and_drop",))
        choices = (Choice(None, t("gurps.dive_if_needed", "Dive if in danger")), *dive.choices)
        yield replace(dive, choices=choices, value=options.defense and dive.value)
    if burst.footprint.fragment_yd >= 0 and shot.wielded.fuse is None:
        yield switch("airburst", t("gurps.control.airburst", "Airburst"), options.airburst)
    lands = "" if options.lands is None else f"{options.lands[0]}, {options.lands[1]}"
    yield Control("lands", t("gurps.control.lands", "A miss lands at (q, r)"), "text", lands, folded=True)


def _notes(shot: Shot, direct: bool) -> Iterator[Text]:
    weapon = shot.wielded.weapon
    if (fuse := shot.wielded.fuse) is not None and weapon.kind != "molotov":
        live = held_by(shot.attack.scene, shot.shooter, shot.wielded.id)
        yield t(
            "gurps.note.fuse",
            "It goes off {seconds} s after the throw.",
            seconds=live.seconds if live else max(0, fuse - 1),
        )
    if weapon.kind == "molotov" and shot.attack.malf:
        yield t("gurps.note.dud", "A roll of {malf} or more is a dud.", malf=shot.attack.malf)
    if weapon.kind == "molotov" and weapon.tl < _GREEK_FIRE_TL:
        yield t("gurps.note.no_fuel", "Below TL3, a realistic setting has no liquid that burns this hot.")
    if shot.target.token and not weapon.cone:
        yield t("gurps.note.area_bonus", "Aimed at a figure. Aimed at a hex of ground, it would have +4.")
    if direct:
        yield t("gurps.note.direct", "The injury shown is that of a direct hit, without fragments.")
