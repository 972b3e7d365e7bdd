"""What the attack panel shows of a shot."""

import math
from collections.abc import Iterator

from tacmap.geometry.body import NEXT_TO_YD
from tacmap.geometry.hexes import distance
from tacmap.rules.api.plan import Alternative, DiagramLocation, Odds, Plan
from tacmap.rules.api.shapes import Line, Marker, Shape, Tone
from tacmap.rules.common.perception import Perception
from tacmap.rules.engine.modifiers import total
from tacmap.rules.gurps.combat.hit_location import Placement
from tacmap.rules.gurps.display.body_parts import diagram_parts
from tacmap.rules.gurps.display.controls import controls_for
from tacmap.rules.gurps.harm.formula import Blow, trait_notes
from tacmap.rules.gurps.model.body import locations_of, torso_of
from tacmap.rules.gurps.model.notation.damage import unread_notes
from tacmap.rules.gurps.model.options import RANDOM
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.rules.gurps.ranged.log import notes_on
from tacmap.rules.gurps.ranged.odds import chance_past_cover, odds_of
from tacmap.rules.gurps.ranged.placement import easiest_exposed, is_open, options_for, through_cover
from tacmap.rules.gurps.ranged.shot import Shot
from tacmap.rules.gurps.rolls import LEAST_SKILL, roll_needed
from tacmap.schema import replace
from tacmap.text import Text, percent, t

_RANDOM = t("gurps.random_location", "Random location")
_MOST_TICK_YD = 200


def with_shot(plan: Plan, shot: Shot) -> Plan:
    """Adds to a plan what every attack on one target shares. Each kind of weapon adds its own parts."""
    attack, odds = shot.attack, odds_of(shot, shot.placement)
    if shot.stopped:
        odds = replace(odds, hit=0.0)
    target, scene = shot.target.token, attack.scene
    profile = None
    if target and shot.view:
        profile = Perception(scene).side_view(shot.shooter, target, shot.view.seen.source)
    return replace(
        plan,
        caption=_caption(shot, odds),
        range_yd=shot.range_yd,
        modifiers=shot.lines,
        need=roll_needed(shot.need),
        odds=odds,
        controls=controls_for(shot),
        locations=tuple(_locations(shot)),
        alternatives=_alternatives(shot, odds),
        profile=profile,
        warnings=(*plan.warnings, *in_the_line(shot)),
        notes=(*_random_behind_cover(shot, odds), *notes_on(shot), *_target_traits(shot), *_advice(shot)),
        shapes=tuple(line_of_fire(shot)),
    )


def _caption(shot: Shot, odds: Odds) -> Text:
    chance, view = percent(odds.hit), shot.view
    if shot.range_yd > shot.wielded.range.most:
        return t("gurps.caption.far", "Out of range · {yards} yd", yards=shot.range_yd)
    if shot.blind:
        return t("gurps.caption.hidden", "Out of sight · {yards} yd", yards=shot.range_yd)
    if shot.stopped:
        return t("gurps.caption.stopped", "Stopped on the way · {yards} yd", yards=shot.range_yd)
    if not (view and view.in_cover):
        return t("gurps.caption", "{chance} · {yards} yd", chance=chance, yards=shot.range_yd)
    torso = view.shelters.get("torso")
    if torso and torso.level == "covered":
        cover = t("gurps.caption.torso", "torso covered")
    elif torso and torso.level == "half" and not torso.by_posture:
        cover = t("gurps.caption.half", "torso half covered")
    elif all(view.levels.get(leg) == "covered" for leg in ("left_leg", "right_leg")):
        cover = t("gurps.caption.legs", "legs covered")
    else:
        cover = t("gurps.caption.partly", "partly covered")
    return t("gurps.caption.cover", "{chance} · {yards} yd · {cover}", chance=chance, yards=shot.range_yd, cover=cover)


def _locations(shot: Shot) -> Iterator[DiagramLocation]:
    if not (shot.has_locations and shot.view and shot.target.token):
        return
    locations = (*locations_of(sheet_of(shot.target.token)), *shot.carried)
    parts = diagram_parts(locations)
    for location in locations:
        level = shot.view.of(location).level
        placement = Placement(location, level == "covered" or (shot.placement.through and level == "half"))
        need = total(shot.lines_for(placement))
        chance = shot.hit_chance(need) if need >= LEAST_SKILL and shot.closed(placement) is None else None
        yield DiagramLocation(
            location.key,
            location.label,
            parts[location.key],
            level,
            chance,
            options_for(shot.attack, placement),
            location == shot.placement.location,
        )
    placement = Placement(None, shot.blind)
    chance = chance_past_cover(shot, placement) if is_open(shot, placement) else None
    yield DiagramLocation(
        RANDOM, _RANDOM, (), "exposed", chance, options_for(shot.attack, placement), shot.placement.location is None
    )


def _alternatives(shot: Shot, own: Odds) -> tuple[Alternative, ...]:
    if not (shot.has_locations and shot.view and shot.view.in_cover):
        return ()
    now = shot.placement
    placements = (
        (
            t("gurps.way.exposed", "Aim at what is exposed"),
            now if now.location and not now.through else easiest_exposed(shot),
        ),
        (_RANDOM, Placement(None)),
        (t("gurps.way.through_cover", "Through the cover"), now if now.through else through_cover(shot)),
    )
    found = []
    for label, placement in placements:
        if placement is None or not is_open(shot, placement):
            found.append(Alternative(label, options_for(shot.attack, placement or now), None, None, placement == now))
        else:
            injury = (own if placement == now else odds_of(shot, placement)).expected
            found.append(
                Alternative(
                    label,
                    options_for(shot.attack, placement),
                    chance_past_cover(shot, placement),
                    injury,
                    placement == now,
                )
            )
    return tuple(found)


def in_the_line(shot: Shot) -> Iterator[Text]:
    """Yields a warning for each figure, other than a foe, that a stray or overpenetrating shot could hit."""
    switches = shot.attack.scene.switches
    if shot.wielded.scatters or not (switches.strays or switches.overpenetration):
        return
    behind = {each.token.id for each in shot.beyond}
    for token, yards, _ in shot.line:
        if not token.opposes(shot.shooter) and yards <= shot.wielded.range.most:
            if token.id in behind:
                yield t("gurps.warn.behind", "{who} is behind the target.", who=token.ref)
            else:
                yield t("gurps.warn.between", "{who} is in the line of fire.", who=token.ref)


def _random_behind_cover(shot: Shot, odds: Odds) -> Iterator[Text]:
    """Yields what the two percentages of a random location mean, when cover makes them differ."""
    past = chance_past_cover(shot, shot.placement)
    if shot.has_locations and not math.isclose(past, odds.hit):
        yield t(
            "gurps.note.random_cover",
            "{roll} to make the roll; {past} that it also hits {whom} and not the cover.",
            roll=percent(odds.hit),
            past=percent(past),
            whom=shot.target.name,
        )


def _target_traits(shot: Shot) -> tuple[Text, ...]:
    """Notes on the target's traits that count in the odds, and on any damage text that does not."""
    wielded, target = shot.wielded, shot.target.token
    others = (*wielded.linked, *([wielded.follow_up] if wielded.follow_up else []))
    notes = [note for damage in (wielded.damage, *others) for note in unread_notes(damage.alone)]
    if target:
        sheet = sheet_of(target)
        location = shot.placement.location or torso_of(sheet)
        notes += [note for blow in (shot.blow, *map(Blow, others)) for note in trait_notes(sheet, location, blow)]
    return tuple(dict.fromkeys(notes))


def _advice(shot: Shot) -> Iterator[Text]:
    if (
        shot.view
        and shot.view.in_cover
        and not shot.view.concealed
        and shot.target.ground_yd(shot.shooter) <= 2 * NEXT_TO_YD
    ):
        yield t("gurps.note.melee", "Melee can reach across a low obstacle, but not what it covers.")
    if (malf := shot.attack.malf) and malf <= min(shot.need, 16) and shot.wielded.weapon.kind != "molotov":
        yield t("gurps.note.malf", "A roll of {malf} or more is a malfunction.", malf=malf)
        if shot.stoppage_chance:
            yield t("gurps.note.stoppage", "The odds count the one shot that a stoppage still fires.")
    if shot.wielded.asks_damage:
        yield t("gurps.note.ask", "You will be asked for the damage.")


def line_of_fire(shot: Shot) -> Iterator[Shape]:
    """Yields a shot's overlay: the arrow first, then 1/2D and Max ticks and marks on bystanders."""
    grid, reach = shot.attack.scene.grid, shot.wielded.range
    (x0, y0), (x1, y1) = grid.centre(shot.shooter.hex), shot.target.point
    betrays = (shot.shooter.id, *([shot.target.token.id] if shot.target.token else []))
    barred = shot.blind or shot.range_yd > reach.most
    tone: Tone = "danger" if barred else "attack"
    yield Line(((x0, y0), (x1, y1)), dashed=barred, arrow=True, tone=tone, public=True, betrays=betrays)
    if not (ground_yd := shot.target.ground_yd(shot.shooter)):
        return

    edge = shot.shooter.radius  # Ranges run from a big figure's edge, and the arrow from its middle.
    whole = distance(shot.shooter.hex, shot.target.token.hex if shot.target.token else shot.target.at)

    def along(yards: float) -> tuple[float, float]:
        return x0 + (x1 - x0) * yards / whole, y0 + (y1 - y0) * yards / whole

    lift = shot.range_yd - ground_yd
    half = None if shot.wielded.weapon.guidance else reach.half
    for yards, label in ((half, t("gurps.tick.half", "1/2D")), (reach.most, t("gurps.tick.max", "Max"))):
        if yards and math.isfinite(yards) and 0 < yards - lift <= min(1.5 * ground_yd + 2, ground_yd + _MOST_TICK_YD):
            yield Marker(along(edge + yards - lift), tone="info", label=label)
    if shot.wielded.scatters:
        return
    if shot.beyond:
        yield Line(((x1, y1), along(shot.beyond[-1].yards)), dashed=True, tone="warning")
    for token, yards, _ in shot.line:
        if yards <= reach.most:
            yield Marker(grid.centre(token.hex), "warning", tone="warning" if token.opposes(shot.shooter) else "danger")
