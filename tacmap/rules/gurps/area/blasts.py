"""An area, a cone or an explosion taking effect: large-area injury, afflictions, fragments and smoke."""

import math

import numpy as np

from tacmap.geometry.hexes import distance
from tacmap.rules.common.cover import nearest_point
from tacmap.rules.common.panes import break_panes, glass_in_blast
from tacmap.rules.common.trace import trace_flight
from tacmap.rules.engine.dice import THREE_D
from tacmap.rules.engine.modifiers import Modifier, total
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.area.bursts import Burst, Victim, caught_by, victim_of
from tacmap.rules.gurps.area.dives import offer_dives
from tacmap.rules.gurps.area.fire_spread import sweep_with_fire
from tacmap.rules.gurps.area.smoke import raise_smoke
from tacmap.rules.gurps.area.templates import template
from tacmap.rules.gurps.combat.binding import bind
from tacmap.rules.gurps.combat.hit_location import Placement, cover_met, roll_location
from tacmap.rules.gurps.combat.vehicles import spall
from tacmap.rules.gurps.harm.apply import roll_damage, wound
from tacmap.rules.gurps.harm.formula import Blow
from tacmap.rules.gurps.harm.objects import damage_cover, object_protection
from tacmap.rules.gurps.model.body import (
    WHOLE_BODY,
    HitLocation,
    armour,
    large_area_armour,
    locations_of,
    torso_of,
)
from tacmap.rules.gurps.model.notation.damage import Damage
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.rules.gurps.ranged.modifiers import SIZE, posture_line
from tacmap.rules.gurps.ranged.riders import add_cyclic_damage, afflict, apply_follow_up
from tacmap.rules.gurps.ranged.telling import cover_stops, say_if_unhit, say_missed
from tacmap.rules.gurps.rolls import LEAST_SKILL, SuccessRoll, itemised_score, show_sum
from tacmap.rules.gurps.tables import range_modifier
from tacmap.scene import Scene, Token
from tacmap.scene.materials import materials
from tacmap.schema import replace
from tacmap.text import t

_FRAGMENT_SKILL = 15
_HEXES_TO_A_PART = 7


def resolve_burst(resolution: Resolution, burst: Burst) -> None:
    """Sets off a burst: dives for cover, damage, fragments, damage to cover, smoke and fire."""
    footprint = burst.footprint
    betrays = (burst.by.id,) if burst.by and footprint.apex is not None else ()
    theirs = bool(burst.by and burst.by.side == "players")  # A fuse may burn down in anyone's turn.
    for each in (burst, *burst.linked):
        resolution.draw(*(replace(shape, witnessed=theirs) for shape in template(each.footprint, betrays, burst=True)))
    for victim in offer_dives(resolution, burst):
        _catch(resolution, burst, victim)
    for linked in burst.linked:
        for token in caught_by(resolution.scene, linked):
            _catch(resolution, linked, victim_of(resolution.scene, linked, token))
        if not (linked.damage.dice or linked.damage.resist):
            raise_smoke(resolution, linked.footprint)
    if footprint.is_blast and footprint.reach_yd >= 0 and burst.muffled_dr is None:
        _wreck_cover(resolution, burst)
        _blow_out_windows(resolution, burst)
    elif footprint.apex is None and burst.damage.radius_yd and not (burst.damage.dice or footprint.wielded.resist):
        raise_smoke(resolution, footprint)
    if burst.by and burst.muffled_dr is None:
        sweep_with_fire(
            resolution, burst.by, footprint, Blow(burst.damage, burst.halved, wide=True), burst.struck_cover
        )


def is_proof_against(burst: Burst, token: Token, divisor: int, cover_dr: float) -> bool:
    """Whether cover of this DR all over a figure stops the most that a burst and its fragments can do to it."""
    footprint, wielded = burst.footprint, burst.footprint.wielded
    if not cover_dr or (divisor and wielded.asks_damage):
        return False
    if divisor and (dice := burst.damage.dice):
        blow = Blow(burst.damage, burst.halved, 1 if wielded.resist else divisor, wide=True)
        if blow.basic(np.array([dice.most]))[0] > blow.against(cover_dr):
            return False
    fragments = wielded.blast.fragments if wielded.blast else None
    if fragments and fragments.dice and footprint.yards_to(token) <= footprint.fragment_yd:
        return Blow(fragments).against(cover_dr) >= max(1, fragments.dice.most)
    return True


def is_sheltered(scene: Scene, burst: Burst, token: Token) -> bool:
    """Whether a figure's cover leaves a burst no way to harm it."""
    victim = victim_of(scene, burst, token)
    return is_proof_against(burst, token, victim.divisor, victim.view.least_dr)


def _catch(resolution: Resolution, burst: Burst, victim: Victim) -> None:
    """Applies a burst and its fragments to one figure, and tells the players one outcome."""
    token, fragment_yd, before = victim.token, burst.footprint.fragment_yd, len(resolution.hits)
    struck, told = token.id == burst.struck, len(resolution.lines)
    if victim.divisor and not struck:
        _engulf(resolution, burst, victim)
    if victim.yards <= fragment_yd or (struck and fragment_yd >= 0):
        _fragments(resolution, burst, victim, told=struck or len(resolution.hits) > before)
    harmless = not (burst.damage.dice or burst.footprint.wielded.resist)
    if not (struck or harmless or any(line.public for line in resolution.lines[told:])):
        if victim.view.concealed or victim.view.least_dr:
            say_if_unhit(resolution, token, before)
        else:
            say_missed(resolution, token)


def _engulf(resolution: Resolution, burst: Burst, victim: Victim) -> None:
    wielded, token, screen = burst.footprint.wielded, victim.token, victim.view.least_dr
    carried = burst.footprint.is_blast and wielded.blast != wielded.damage  # Then they come only with a direct hit.
    linked = [] if carried else [each for each in wielded.linked if not each.radius_yd]
    if burst.damage.dice or wielded.asks_damage:
        _injure(resolution, burst, victim, [each for each in linked if each.dice])
    if wielded.weapon.binding and not screen:
        resolution.befalls(token, "hit")
        bind(resolution, token.id, wielded.weapon.binding, burst.by, "sticky" in wielded.damage.notes)
    afflictions = [each for each in (wielded.affliction, *linked) if each and each.resist]
    if afflictions and screen:
        cover_stops(resolution, token, screen)
        return
    weakened = (burst.footprint.resistance_bonus(token), t("gurps.mod.dissipation", "Dissipation"))
    for affliction in afflictions:
        afflict(resolution, token, wielded, affliction, None, weakened, past_half=burst.halved)


def _injure(resolution: Resolution, burst: Burst, victim: Victim, linked: list[Damage]) -> None:
    wielded, token, screen = burst.footprint.wielded, victim.token, victim.view.least_dr
    blow = Blow(burst.damage, burst.halved, 1 if wielded.resist else victim.divisor, wide=True)
    cover = blow.against(screen)
    if cover and blow.damage.dice and blow.basic(np.array([blow.damage.dice.most]))[0] <= cover:
        cover_stops(resolution, token, screen)
        return
    resolution.log_gm(
        t("gurps.caught", "{who} is caught {yards} yd from the source.", who=token.ref, yards=victim.yards)
    )
    location, dr = _exposed(resolution, burst, victim)
    basic = roll_damage(resolution, blow, burst.by, token)
    hurt = wound(resolution, token.id, location, blow, basic, cover=cover, dr=dr, source=burst.footprint.origin)
    if basic > cover:
        add_cyclic_damage(resolution, token, burst.damage)
    for damage in linked:
        extra = blow._replace(damage=damage)
        rolled = roll_damage(resolution, extra, burst.by, token, "linked_damage")
        wound(resolution, token.id, location, extra, rolled, cover=extra.against(screen), dr=dr, rider=True)
    if wielded.follow_up and not wielded.follow_up.explosive:
        apply_follow_up(resolution, burst.by, token, wielded, location, hurt)
    spall(resolution, burst.by, token, hurt.penetrating)


def _exposed(resolution: Resolution, burst: Burst, victim: Victim) -> tuple[HitLocation, int | None]:
    """The location that is hurt, and the DR of a large-area injury."""
    token, footprint = victim.token, burst.footprint
    sheet = sheet_of(token)
    showing = [
        location for location in locations_of(sheet) if location.rolls and victim.view.of(location).level != "covered"
    ]
    inside = np.count_nonzero(footprint.divisors(np.array(token.hexes), footprint.feet_of(token)))
    if not footprint.is_blast and inside * _HEXES_TO_A_PART <= len(token.hexes):
        return roll_location(resolution, burst.by, token), None
    if len(showing) == 1:
        return showing[0], None
    if footprint.is_blast and "blast_torso_dr" in resolution.scene.switches.optional:
        return WHOLE_BODY, armour(sheet, torso_of(sheet), burst.damage)
    return WHOLE_BODY, large_area_armour(sheet, burst.damage, showing or locations_of(sheet))


def fragment_lines(burst: Burst, token: Token, yards: int) -> tuple[Modifier, ...]:
    """The skill and modifiers of the fragments' roll to hit a figure."""
    far = (range_modifier(yards), t("gurps.mod.range", "Range {yards} yd", yards=yards))
    low = () if burst.airburst else (posture_line(token),)
    return itemised_score(_FRAGMENT_SKILL, t("gurps.fragments", "Fragments"), far, *low, (sheet_of(token).sm, SIZE))


def _fragments(resolution: Resolution, burst: Burst, victim: Victim, told: bool) -> None:
    """Rolls the fragments against a figure. `told` is whether the players have already read that it was hit."""
    blast, token = burst.footprint.wielded.blast, victim.token
    assert blast and blast.fragments and blast.fragments.dice
    blow, hits = Blow(blast.fragments), 1
    if token.id != burst.struck:
        lines, label = fragment_lines(burst, token, victim.yards), t("gurps.fragments", "Fragments")
        if blow.against(victim.view.least_dr) >= max(1, blast.fragments.dice.most) or total(lines) < LEAST_SKILL:
            resolution.log_gm(t("gurps.no_fragments", "No fragment can reach {whom}.", whom=token.ref))
            return
        lines += resolution.gm_modifier("fragment", token)
        need = total(lines)
        show_sum(resolution, lines)
        rolled = resolution.roll(
            "fragment", THREE_D, label, by=burst.by, on=token, need=need, range_yd=victim.yards, modifiers=lines
        )
        check = SuccessRoll(rolled, need)
        hits = (1 + check.margin // 3) * check.success
        text = t(
            "gurps.fragment_hits",
            "Fragments at {whom}: {total} against {need}, {hits} {hits:hit|hits}.",
            need=need,
            total=check.total,
            whom=token.ref,
            hits=hits,
        )
        resolution.log_gm(text)
    for _ in range(hits):
        location = roll_location(resolution, burst.by, token)
        cover = (
            0
            if token.id == burst.struck
            else cover_met(resolution, burst.by, token, victim.view.of(location), Placement(None))
        )
        basic = 0 if math.isinf(cover) else roll_damage(resolution, blow, burst.by, token, "fragment_damage")
        if cover and basic <= blow.against(cover):
            cover_stops(resolution, token, cover)
        else:
            wound(resolution, token.id, location, blow, basic, cover=blow.against(cover), told=not told)
            told = True


def _blow_out_windows(resolution: Resolution, burst: Burst) -> None:
    """Breaks each pane at which the blast's average damage beats the DR of glass."""
    scene, glass = resolution.scene, materials()["glass"].protection["gurps"]
    if dice := burst.damage.dice:
        average = (dice.least + dice.most) / 2
        reach_yd = min(burst.footprint.reach_yd, average / 3) + 1
        broken = glass_in_blast(scene, burst.source(scene), reach_yd, lambda yd: average / max(1, 3 * int(yd)) > glass)
        break_panes(resolution, broken)


def _wreck_cover(resolution: Resolution, burst: Burst) -> None:
    scene, dice = resolution.scene, burst.damage.dice
    source, level = burst.source(scene), burst.footprint.position.level
    centre = source[:2]
    for obstacle in scene.terrain.near(centre, min(burst.footprint.reach_yd, dice.most / 3), level) if dice else ():
        cover = scene.find_cover(obstacle.id)
        if cover is None or dice is None or not cover.full_hp or cover.id == burst.struck_cover:
            continue
        nearest = nearest_point(cover, centre)
        yards = distance(burst.footprint.centre, scene.grid.hex_at((nearest[0], nearest[1])))
        blow = Blow(burst.damage, divided_by=max(1, 3 * yards), wide=True)
        if not object_protection(cover.protection_in("gurps"), blow).injury(blow.basic(np.array([dice.most])))[0]:
            continue
        before = trace_flight(scene.terrain, source, (nearest[0], nearest[1], source[2]))
        if not any(each.cover not in (None, cover.id) and each.share < 0.99 and each.opaque for each in before):
            damage_cover(resolution, cover.id, blow, roll_damage(resolution, blow, None, None, "cover_damage"))
