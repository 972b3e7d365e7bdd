"""Blows against a door or other cover."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Refusal
from tacmap.rules.common.cover import nearest_point, public_label
from tacmap.rules.common.figures import facing_its_target
from tacmap.rules.common.panes import break_panes
from tacmap.rules.common.trace import trace_flight
from tacmap.rules.engine.modifiers import Modifier, total, with_gm_modifiers
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.fudge.combat import refusals
from tacmap.rules.fudge.combat.telling import public_weapon, weapon_name
from tacmap.rules.fudge.harm.apply import log_damage_sum
from tacmap.rules.fudge.harm.formula import Blow, muscle_factor
from tacmap.rules.fudge.melee.modifiers import own_lines
from tacmap.rules.fudge.melee.setup import SKILL, weapon_for
from tacmap.rules.fudge.model.effects import without_watch
from tacmap.rules.fudge.model.ladder import level_of
from tacmap.rules.fudge.model.sheet import sheet_of, with_fields, with_round
from tacmap.rules.fudge.rolls import difficulty_line, log_result, roll_4df, trait_line
from tacmap.scene import Cover, Position, Scene, Token
from tacmap.schema import replace
from tacmap.text import t

HP_A_POINT = 3
"""The hit points that cover loses for each point of damage, so that one Near Death blow all but breaks a door."""
_SLACK_YD = 0.25


class Battering(NamedTuple):
    """A blow at cover, before the dice."""

    cover: Cover
    lines: tuple[Modifier, ...]
    blow: Blow

    def hp_lost(self, degree: int) -> int:
        return HP_A_POINT * self.blow.damage(degree) if degree >= 0 else 0

    def breaks(self, hp_lost: int) -> bool:
        return self.cover.injury + hp_lost >= self.cover.full_hp > 0


def battering_of(scene: Scene, action: Action, cover: Cover) -> Battering:
    actor, weapon = scene.token(action.actor), weapon_for(scene, action)
    lines = (
        trait_line(SKILL, level_of(weapon.skill)),
        *own_lines(actor),
        difficulty_line(level_of(action.options.least)),
    )
    blow = Blow(weapon.odf + muscle_factor(actor), int(cover.protection_in(scene.system)))
    return Battering(cover, with_gm_modifiers(lines, action, actor), blow)


def reaches_cover(scene: Scene, actor: Token, cover: Cover, reach: int) -> bool:
    """Whether the nearest part of the cover is within reach, with nothing else solid in between."""
    centre = scene.grid.centre(actor.hex)
    point, feet = nearest_point(cover, centre), scene.height_of(actor)
    if actor.level != cover.level or math.dist(centre, point) > reach + actor.radius + _SLACK_YD:
        return False
    floor = scene.elevation(Position(scene.grid.hex_at(point), cover.level))
    height = min(max(feet + 1, floor + cover.base), floor + cover.top)
    in_the_way = trace_flight(scene.terrain, (*centre, feet + 1), (*point, height))
    gap = math.dist(centre, point)
    return abs(height - feet - 1) <= reach + 1 and not any(
        impact.cover != cover.id and (1 - impact.share) * gap > _SLACK_YD for impact in in_the_way
    )


def battering_refusals(scene: Scene, action: Action, cover: Cover) -> Iterator[Refusal]:
    actor = scene.token(action.actor)
    yield from refusals.fallen(actor)
    if cover.destroyed or not cover.full_hp:
        yield Refusal(t("fudge.refuse.unbreakable", "There is nothing there that a blow can break."), final=True)
    elif not reaches_cover(scene, actor, cover, weapon_for(scene, action).reach):
        yield Refusal(t("fudge.refuse.reach", "{whom} is out of reach.", whom=cover.label))


def _take_damage(resolution: Resolution, battering: Battering, degree: int) -> None:
    cover = battering.cover
    if degree >= 0:
        log_damage_sum(resolution, battering.blow, degree)
    lost = battering.hp_lost(degree)
    broken = battering.breaks(lost)
    resolution.scene = resolution.scene.with_cover(replace(cover, injury=cover.injury + lost, destroyed=broken))
    left = max(0, cover.full_hp - cover.injury - lost)
    resolution.log_gm(
        t("fudge.cover_loses", "{cover} loses {lost} HP, and has {left} left.", cover=cover.label, lost=lost, left=left)
    )
    resolution.log_public(t("fudge.cover_breaks", "It breaks.") if broken else t("fudge.cover_holds", "It holds."))


def batter(resolution: Resolution, action: Action, cover: Cover) -> None:
    """Rolls a blow at cover, and takes the damage from its hit points."""
    actor, weapon = facing_its_target(resolution.scene, action), weapon_for(resolution.scene, action)
    battering, seen_as = battering_of(resolution.scene, action, cover), public_label(cover)
    for_gm, public = (
        t("fudge.strikes", "{who} strikes at {whom} with {weapon}.", who=actor.ref, whom=whom, weapon=name)
        for whom, name in (
            (cover.label, weapon_name(weapon)),
            (seen_as or t("fudge.spot", "the spot"), public_weapon(actor, weapon)),
        )
    )
    resolution.log_gm(for_gm, "heading", public)
    lines = (*battering.lines, *resolution.gm_modifier("attack", actor))
    label = t(
        "fudge.roll.attack", "{who}: attack on {whom}", who=actor.ref, whom=seen_as or t("fudge.spot", "the spot")
    )
    roll = roll_4df(resolution, "attack", label, lines, by=actor, on=None)
    log_result(resolution, actor, [line for line in lines if line.key != "difficulty"], roll)
    degree = roll + total(lines)
    if not (degree >= 0 and break_panes(resolution, [cover.id])):
        _take_damage(resolution, battering, degree)
    sheet = sheet_of(actor)
    actor = with_fields(
        actor, aim=None, foe=None, in_hand=weapon.id if sheet.melee_weapon(weapon.id) else sheet.in_hand
    )
    resolution.put(with_round(actor, acted=True))
    resolution.scene = without_watch(resolution.scene, actor)
