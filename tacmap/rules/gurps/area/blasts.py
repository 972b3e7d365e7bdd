"""An area, a cone or an explosion taking effect: diving for cover, large-area injury and fragments."""

import math
from typing import NamedTuple

import numpy as np
import shapely

from tacmap.geometry.hexes import FARTHEST, Hex, Point3D, distance, ring
from tacmap.geometry.paths import CLIMBABLE_YD, climb_yd
from tacmap.rules.common.cover import nearest_point
from tacmap.rules.common.perception import Perception
from tacmap.rules.engine.dice import THREE_D
from tacmap.rules.engine.modifiers import Modifier, total
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.area.fire_spread import sweep_with_fire
from tacmap.rules.gurps.area.footprints import Footprint
from tacmap.rules.gurps.area.templates import burst_point, template
from tacmap.rules.gurps.combat.defence import DROP, arc_penalty, choose_and_roll, defenceless, dodge_score
from tacmap.rules.gurps.combat.hit_location import Placement, cover_met, roll_location, stopped_by_cover
from tacmap.rules.gurps.combat.sight import TargetView, bystanders, in_the_way, view_from
from tacmap.rules.gurps.combat.vehicles import spall
from tacmap.rules.gurps.harm.afflictions import resist
from tacmap.rules.gurps.harm.apply import roll_damage, wound
from tacmap.rules.gurps.harm.falling import is_vehicle
from tacmap.rules.gurps.harm.formula import Blow
from tacmap.rules.gurps.harm.objects import damage_cover, object_protection
from tacmap.rules.gurps.model.body import (
    WHOLE_BODY,
    HitLocation,
    armour,
    cover_dr,
    large_area_armour,
    locations_of,
    torso_of,
)
from tacmap.rules.gurps.model.notation.damage import Damage
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.rules.gurps.ranged.modifiers import SIZE, posture_line
from tacmap.rules.gurps.ranged.projectiles import add_cyclic_damage
from tacmap.rules.gurps.rolls import LEAST_SKILL, SuccessRoll, itemised_score, show_sum
from tacmap.rules.gurps.tables import range_modifier
from tacmap.scene import Cover, Scene, Token
from tacmap.scene.edits import MOST_COVER, add_cover
from tacmap.schema import replace
from tacmap.text import t

_FRAGMENT_SKILL = 15
_HEXES_TO_A_PART = 7


class Burst(NamedTuple):
    """One explosion, area or cone attack as it goes off."""

    footprint: Footprint
    by: Token | None
    struck: int | None = None
    """The id of the figure that has already taken the direct hit."""
    struck_cover: int | None = None
    defence: str | None = None
    airburst: bool = False
    halved: bool = False
    muffled_dr: float | None = None
    """The cover DR that a body lying on the explosive gives to everyone else."""

    @property
    def damage(self) -> Damage:
        """The damage dealt across the footprint. An explosion loses its armour divisor."""
        wielded = self.footprint.wielded
        return (wielded.blast or wielded.damage)._replace(divisor=1) if self.footprint.is_blast else wielded.damage

    def source(self, scene: Scene) -> Point3D:
        """The point from which cover is traced: the muzzle for a cone, or else the burst's centre."""
        footprint = self.footprint
        if footprint.apex is not None and self.by:
            return Perception(scene).body(self.by).muzzle
        return burst_point(scene.terrain, footprint.centre, footprint.altitude + 3 * self.airburst)


class Victim(NamedTuple):
    """A figure caught by a burst, with its damage divisor, distance and cover."""

    token: Token
    """The figure as it stood when the burst went off."""
    divisor: int
    yards: int
    view: TargetView

    @property
    def screen_dr(self) -> float:
        """The cover DR that protects the whole figure: that of its least protected location."""
        shelters = self.view.shelters.values()
        return min((each.behind or 0) if each.level == "covered" else each.glass for each in shelters)


def caught_by(scene: Scene, burst: Burst) -> list[Token]:
    """The figures, other than the dead, that a burst or its fragments reach, nearest first."""
    footprint = burst.footprint
    own = (burst.by.id, burst.by.vehicle) if burst.by and footprint.apex is not None else ()
    caught = [
        token
        for token in scene.tokens
        if not token.has("dead")
        and token.id not in own
        and footprint.catches(np.array(token.hexes), token.altitude).any()
    ]
    return sorted(caught, key=footprint.yards_to)


def victim_of(scene: Scene, burst: Burst, token: Token) -> Victim:
    """Works out a figure's damage divisor, distance and cover against a burst."""
    footprint, screen = burst.footprint, burst.muffled_dr
    if footprint.apex is not None and burst.by:
        line = bystanders(scene, burst.by, token.hex, scene.height_of(token), token)
        if screens := [each for each in in_the_way(line, burst.by, token.hex, token) if _hides(scene, each, token)]:
            screen = sum(cover_dr(sheet_of(each), burst.damage.type) for each in screens)
    divisor = footprint.divisor_of(token)
    if footprint.is_blast and token.has("underwater"):
        divisor = math.ceil(divisor / 3)
    return Victim(token, divisor, footprint.yards_to(token), view_from(scene, burst.source(scene), token, screen))


def _hides(scene: Scene, screen: Token, token: Token) -> bool:
    (low, high), (feet, head) = Perception(scene).body(screen).span, Perception(scene).body(token).span
    return high - low >= head - feet


def resolve_burst(resolution: Resolution, burst: Burst) -> None:
    """Sets off a burst: dives for cover, damage, fragments, damage to cover, smoke and fire."""
    footprint, scene = burst.footprint, resolution.scene
    betrays = (burst.by.id,) if burst.by and footprint.apex is not None else ()
    resolution.draw(*template(scene.terrain, footprint, betrays, burst=True))
    caught = caught_by(scene, burst)
    stumbled = [token.id for token in caught if token.id != burst.struck and _dive_fails(resolution, burst, token.id)]
    victims = [victim_of(resolution.scene, burst, resolution.token(token.id)) for token in caught]
    for token_id in stumbled:
        resolution.put(replace(resolution.token(token_id), posture="prone"))
    for victim in victims:
        if victim.divisor and victim.token.id != burst.struck:
            _engulf(resolution, burst, victim)
        if victim.yards <= footprint.fragment_yd or (victim.token.id == burst.struck and footprint.fragment_yd >= 0):
            _fragments(resolution, burst, victim)
    if footprint.is_blast and footprint.reach_yd >= 0 and burst.muffled_dr is None:
        _wreck_cover(resolution, burst)
    elif footprint.apex is None and burst.damage.radius_yd and not (burst.damage.dice or footprint.wielded.resist):
        _smoke(resolution, footprint)
    if burst.by and burst.muffled_dr is None:
        sweep_with_fire(
            resolution, burst.by, footprint, Blow(burst.damage, burst.halved, wide=True), burst.struck_cover
        )


def _harm_at(resolution: Resolution, burst: Burst, token: Token, at: Hex) -> tuple[float, int]:
    """A sort key for how exposed a figure would be after diving to a hex. Less is better."""
    victim = victim_of(resolution.scene, burst, replace(token, hex=at, posture="prone"))
    shown = sum(level != "covered" for level in victim.view.levels.values()) + 0.01 * (not victim.screen_dr)
    return (shown / victim.divisor if victim.divisor else 0), -victim.yards


def _refuge(resolution: Resolution, burst: Burst, token: Token) -> Hex:
    scene = resolution.scene
    steps = [
        at
        for at in ring(token.hex, 1)
        if max(map(abs, at)) <= FARTHEST
        and climb_yd(scene.terrain, token.hex, at, token.altitude) <= CLIMBABLE_YD
        and all(each.id == token.id for each in scene.tokens_at(at))
    ]
    return min(
        (token.hex, *steps * (not token.has("entangled"))), key=lambda at: _harm_at(resolution, burst, token, at)
    )


def _in_danger(resolution: Resolution, burst: Burst, token: Token) -> bool:
    """Whether a figure that is not asked would think it worth diving."""
    victim, dice = victim_of(resolution.scene, burst, token), burst.damage.dice
    if victim.view.concealed and victim.screen_dr:
        return False
    if victim.yards <= burst.footprint.fragment_yd or (victim.divisor and burst.footprint.wielded.resist):
        return True
    worn = armour(sheet_of(token), torso_of(sheet_of(token)), burst.damage.type)
    return bool(dice and victim.divisor and (dice.least + dice.most) // (2 * victim.divisor) > worn)


def _dive_fails(resolution: Resolution, burst: Burst, token_id: int) -> bool:
    """Offers a dive for cover, and moves a figure that makes it. Returns True if it tried and failed."""
    token = resolution.token(token_id)
    arc = arc_penalty(token, burst.by) if burst.by and burst.footprint.apex is not None else 0
    if (
        arc is None
        or defenceless(token)
        or token.posture == "prone"
        or token.vehicle
        or is_vehicle(resolution.scene, token)
    ):
        return False
    dive = {"dodge_and_drop": dodge_score(token, DROP, (arc, t("gurps.mod.flank", "Attacked from the side")))}
    wanted = burst.defence or ("dodge_and_drop" if _in_danger(resolution, burst, token) else "none")
    _, check = choose_and_roll(resolution, token, dive, wanted)
    if check is None:
        return False
    if check.success:
        resolution.put(replace(resolution.token(token_id), hex=_refuge(resolution, burst, token), posture="prone"))
        resolution.log_public(t("gurps.dives", "{who} dives for cover.", who=token.ref))
    else:
        resolution.log_public(t("gurps.dives_late", "{who} dives too late.", who=token.ref))
    return not check.success


def _engulf(resolution: Resolution, burst: Burst, victim: Victim) -> None:
    wielded, token, screen = burst.footprint.wielded, victim.token, victim.screen_dr
    if wielded.resist and victim.view.concealed and screen:
        stopped_by_cover(resolution, token, screen)
    elif wielded.resist:
        weakened = (victim.divisor * wielded.weapon.dissipates, t("gurps.mod.dissipation", "Dissipation"))
        far = (3 * burst.halved, t("gurps.mod.past_half", "Beyond 1/2D"))
        resist(resolution, token.id, wielded.resist, weakened, far, inflicts=wielded.weapon.inflicts)
    if not (burst.damage.dice or wielded.asks_damage):
        return
    blow = Blow(burst.damage, burst.halved, 1 if wielded.resist else victim.divisor, wide=True)
    cover = blow.against(screen)
    if cover and blow.damage.dice and blow.basic(np.array([blow.damage.dice.most]))[0] <= cover:
        stopped_by_cover(resolution, token, screen)
        return
    resolution.log_gm(
        t("gurps.caught", "{who} is caught {yards} yd from the source.", who=token.ref, yards=victim.yards)
    )
    location, dr = _exposed(resolution, burst, victim)
    basic = roll_damage(resolution, blow, burst.by, token)
    hurt = wound(resolution, token.id, location, blow, basic, cover=cover, dr=dr, source=burst.footprint.origin)
    if basic > cover:
        add_cyclic_damage(resolution, token, burst.damage)
    for linked in wielded.linked if not burst.footprint.is_blast else ():
        if linked.dice:
            extra = blow._replace(damage=linked)
            rolled = roll_damage(resolution, extra, burst.by, token, "linked_damage")
            wound(resolution, token.id, location, extra, rolled, cover=extra.against(screen), dr=dr)
    spall(resolution, burst.by, token, hurt.penetrating)


def _exposed(resolution: Resolution, burst: Burst, victim: Victim) -> tuple[HitLocation, int | None]:
    """The location that is hurt, and the DR of a large-area injury."""
    token, footprint = victim.token, burst.footprint
    sheet = sheet_of(token)
    showing = [
        location for location in locations_of(sheet) if location.rolls and victim.view.of(location).level != "covered"
    ]
    inside = np.count_nonzero(footprint.divisors(np.array(token.hexes), token.altitude))
    if not footprint.is_blast and inside * _HEXES_TO_A_PART <= len(token.hexes):
        return roll_location(resolution, burst.by, token), None
    if len(showing) == 1:
        return showing[0], None
    if footprint.is_blast and "blast_torso_dr" in resolution.scene.switches.optional:
        return WHOLE_BODY, armour(sheet, torso_of(sheet), burst.damage.type)
    return WHOLE_BODY, large_area_armour(sheet, burst.damage.type, showing or locations_of(sheet))


def fragment_lines(burst: Burst, token: Token, yards: int) -> tuple[Modifier, ...]:
    """The skill and modifiers of the fragments' roll to hit a figure."""
    far = (range_modifier(yards), t("gurps.mod.range", "Range {yards} yd", yards=yards))
    low = () if burst.airburst else (posture_line(token),)
    return itemised_score(_FRAGMENT_SKILL, t("gurps.fragments", "Fragments"), far, *low, (sheet_of(token).sm, SIZE))


def _fragments(resolution: Resolution, burst: Burst, victim: Victim) -> None:
    blast, token = burst.footprint.wielded.blast, victim.token
    assert blast and blast.fragments and blast.fragments.dice
    blow, hits = Blow(blast.fragments), 1
    if token.id != burst.struck:
        lines, label = fragment_lines(burst, token, victim.yards), t("gurps.fragments", "Fragments")
        if blow.against(victim.screen_dr) >= max(1, blast.fragments.dice.most) or total(lines) < LEAST_SKILL:
            resolution.log_gm(t("gurps.no_fragments", "No fragment can reach {whom}.", whom=token.ref))
            return
        need = total(lines)
        show_sum(resolution, lines)
        check = SuccessRoll(
            resolution.roll("fragment", THREE_D, label, by=burst.by, on=token, need=need, range_yd=victim.yards), need
        )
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
            stopped_by_cover(resolution, token, cover)
        else:
            wound(resolution, token.id, location, blow, basic, cover=blow.against(cover))


def _wreck_cover(resolution: Resolution, burst: Burst) -> None:
    scene, dice = resolution.scene, burst.damage.dice
    centre = scene.grid.centre(burst.footprint.centre)
    for obstacle in scene.terrain.near(centre, min(burst.footprint.reach_yd, dice.most / 3)) if dice else ():
        cover = scene.find_cover(obstacle.id)
        if cover is None or dice is None or not cover.full_hp or cover.id == burst.struck_cover:
            continue
        nearest = nearest_point(cover, centre)
        yards = distance(burst.footprint.centre, scene.grid.hex_at((nearest[0], nearest[1])))
        blow = Blow(burst.damage, divided_by=max(1, 3 * yards), wide=True)
        if object_protection(cover.protection_in("gurps"), blow).injury(blow.basic(np.array([dice.most])))[0]:
            damage_cover(resolution, cover.id, blow, roll_damage(resolution, blow, None, None, "cover_damage"))


def _smoke(resolution: Resolution, footprint: Footprint) -> None:
    scene = resolution.scene
    cloud = shapely.Point(scene.grid.centre(footprint.centre)).buffer(footprint.reach_yd + 0.5, quad_segs=3)
    if len(scene.cover) < MOST_COVER and max(map(abs, cloud.bounds)) <= FARTHEST:
        outline = tuple((round(x, 2), round(y, 2)) for x, y in cloud.exterior.coords[:-1])
        resolution.scene = add_cover(scene, [Cover(polygon=outline, material="smoke")])
        resolution.log_public(t("gurps.smoke", "Smoke fills the area."))
