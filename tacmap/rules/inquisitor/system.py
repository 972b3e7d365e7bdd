"""Inquisitor's implementation of the `RuleSystem` protocol."""

from collections.abc import Mapping
from typing import Any

from tacmap.geometry.body import Body
from tacmap.geometry.hexes import Hex
from tacmap.rules.api.action import Action, Gesture
from tacmap.rules.api.protocol import Offer, RuleSystem
from tacmap.rules.api.senses import Senses
from tacmap.rules.api.shapes import Shape
from tacmap.rules.api.status import Score, Status
from tacmap.rules.api.survey import Survey
from tacmap.rules.common.figures import figure_of
from tacmap.rules.common.light_actions import LIGHT_RULES, light_at_turn_start
from tacmap.rules.common.spotting import spot_rule
from tacmap.rules.engine.dispatch import ActionRule, NoOptions, by_kind
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.inquisitor.actions.action_dice import ActionDiceOptions, check_roll, roll_actions
from tacmap.rules.inquisitor.actions.aim import aim, check_aim
from tacmap.rules.inquisitor.actions.check import CheckOptions, check_test, roll_test, scores_of
from tacmap.rules.inquisitor.actions.draft import draft
from tacmap.rules.inquisitor.actions.end_fight import AFTERMATH
from tacmap.rules.inquisitor.actions.fight_fire import check_extinguish, extinguish
from tacmap.rules.inquisitor.actions.force_door import check_force_door, force_door
from tacmap.rules.inquisitor.actions.gm import DamageOptions, HealOptions, check_damage, check_heal, damage, heal
from tacmap.rules.inquisitor.actions.move import MoveOptions, check_move, move, reach
from tacmap.rules.inquisitor.actions.overwatch import check_overwatch, overwatch
from tacmap.rules.inquisitor.actions.pause import check_pass, check_pause, check_recover, do_nothing, pause, recover
from tacmap.rules.inquisitor.actions.pick_up import check_pick_up, cool_dropped_weapons, pick_up
from tacmap.rules.inquisitor.actions.ready import check_ready, ready, recharge
from tacmap.rules.inquisitor.actions.shoot import check_shoot, shoot
from tacmap.rules.inquisitor.actions.spot import roll_to_spot
from tacmap.rules.inquisitor.actions.strike import check_strike, strike
from tacmap.rules.inquisitor.actions.throw_light import check_throw_light, describe_throw_light, throw_light
from tacmap.rules.inquisitor.actions.treat import check_treat, treat
from tacmap.rules.inquisitor.actions.turn import wounds_at_turn_end
from tacmap.rules.inquisitor.combat.engagement import note_the_press
from tacmap.rules.inquisitor.combat.sight import HALF_ARC_DEGREES
from tacmap.rules.inquisitor.display.action_plans import (
    describe_aim,
    describe_damage,
    describe_extinguish,
    describe_force_door,
    describe_heal,
    describe_move,
    describe_overwatch,
    describe_roll,
    describe_test,
    describe_treat,
)
from tacmap.rules.inquisitor.display.attack_plan import describe_attack
from tacmap.rules.inquisitor.display.odds_map import ShotSurvey
from tacmap.rules.inquisitor.display.offers import offers_for
from tacmap.rules.inquisitor.display.overlays import overlays_of
from tacmap.rules.inquisitor.display.status import status_of
from tacmap.rules.inquisitor.display.strike_plan import describe_strike
from tacmap.rules.inquisitor.model.effects import DroppedWeapon, Watch, end_watch
from tacmap.rules.inquisitor.model.injuries import CONDITIONS, out_of_action_condition
from tacmap.rules.inquisitor.model.melee_weapon import MeleeWeapon
from tacmap.rules.inquisitor.model.options import OPTIONAL_RULES, AttackOptions, LocationOptions, StrikeOptions
from tacmap.rules.inquisitor.model.sheet import SYSTEM_ID, Sheet, TurnRecord, sheet_of, with_fields, with_weapon
from tacmap.rules.inquisitor.model.weapon import Weapon, parse_range
from tacmap.rules.inquisitor.ranged.setup import throw_range_yd
from tacmap.rules.inquisitor.tables import LOCATIONS, flame_hits, range_modifier
from tacmap.scene import Effect, Scene, Token
from tacmap.schema import Record, replace
from tacmap.text import Text, t

ACTIONS = by_kind(
    ActionRule("shoot", AttackOptions, check_shoot, shoot, describe_attack),
    ActionRule("spray", AttackOptions, check_shoot, shoot, describe_attack),
    ActionRule("strike", StrikeOptions, check_strike, strike, describe_strike),
    ActionRule("charge", StrikeOptions, check_strike, strike, describe_strike),
    ActionRule("check", CheckOptions, check_test, roll_test, describe_test, takes_turn=False),
    ActionRule("aim", NoOptions, check_aim, aim, describe_aim),
    ActionRule("overwatch", NoOptions, check_overwatch, overwatch, describe_overwatch),
    ActionRule("move", MoveOptions, check_move, move, describe_move),
    ActionRule("ready", NoOptions, check_ready, ready),
    ActionRule("pick_up", NoOptions, check_pick_up, pick_up),
    ActionRule("roll_actions", ActionDiceOptions, check_roll, roll_actions, describe_roll),
    ActionRule("recover", NoOptions, check_recover, recover),
    ActionRule("force_door", NoOptions, check_force_door, force_door, describe_force_door),
    *LIGHT_RULES,
    ActionRule("throw_light", NoOptions, check_throw_light, throw_light, describe_throw_light),
    spot_rule(roll_to_spot),
    ActionRule("pause", NoOptions, check_pause, pause),
    ActionRule("pass", NoOptions, check_pass, do_nothing),
    ActionRule("extinguish", LocationOptions, check_extinguish, extinguish, describe_extinguish),
    ActionRule("treat", LocationOptions, check_treat, treat, describe_treat),
    ActionRule("damage", DamageOptions, check_damage, damage, describe_damage, takes_turn=False),
    ActionRule("heal", HealOptions, check_heal, heal, describe_heal, takes_turn=False),
)


class Inquisitor:
    id = SYSTEM_ID
    name = t("system.inquisitor", "Inquisitor")
    sheet_type: type[Record] = Sheet
    weapon_type: type[Record] = Weapon
    melee_type: type[Record] = MeleeWeapon
    effect_types: tuple[type[Effect], ...] = (Watch, DroppedWeapon)
    actions = ACTIONS
    conditions: Mapping[str, Text] = CONDITIONS
    optional_rules: Mapping[str, Text] = OPTIONAL_RULES
    switches: tuple[str, ...] = ("attack_ends_turn",)
    aftermath = AFTERMATH
    protection_label = t("inq.protection", "Armour")
    harm_hint = t("harm.hint", "Damage before armour. +5 heals")
    dice_example = "d100 vs 55"

    def status(self, scene: Scene, token: Token) -> Status:
        return status_of(scene, token)

    def derived(self, token: Token) -> Mapping[str, float]:
        return {}

    def report(self, token: Token) -> dict[str, Any]:
        sheet = sheet_of(token)
        ammo = {weapon.name: weapon.rounds for weapon in sheet.weapons if weapon.rounds is not None}
        return {"ammo": ammo, "injury_total": sheet.injury_total, "injuries": sheet.injuries}

    def initiative(self, token: Token) -> tuple[float, ...]:
        """Orders figures by full Speed, then Initiative.

        Wounds do not count: a figure that slipped down the order in mid-round would act twice.
        """
        sheet = sheet_of(token)
        return sheet.full_speed, sheet.i

    def range_note(self, scene: Scene, token: Token | None, range_yd: int) -> Text | None:
        if token is None or not isinstance(weapon := sheet_of(token).wielded, Weapon):
            return None
        code = parse_range(weapon.range)
        most_yd = throw_range_yd(sheet_of(token), weapon) if weapon.thrown else code
        if isinstance(most_yd, int) and range_yd > most_yd:
            return t("inq.need.none", "Out of range")
        if isinstance(code, str):
            return t("inq.ruler.range", "Range {code}: {value:+}%", code=code, value=range_modifier(code, range_yd))
        dice = flame_hits(range_yd, "smooth_flame" in scene.switches.optional)
        return t("inq.ruler.flame", "Flame hits: {dice}", dice=str(dice)) if "flame" in weapon.modes else None

    def with_weapon_in_hand(self, token: Token, weapon: int, at_once: bool = True) -> Token:
        return with_fields(token, in_hand=weapon)

    def equipped(self, token: Token) -> Token:
        return token

    def after_removing(self, token: Token, weapon: int) -> Token:
        aim = sheet_of(token).aim
        return with_fields(token, aim=None) if aim and aim.weapon == weapon else token

    def with_weapon_edited(self, token: Token, weapon: int, changes: Mapping[str, Any]) -> Token:
        return with_weapon(token, weapon, **changes)

    def offers(self, scene: Scene, token: Token) -> tuple[Offer, ...]:
        return offers_for(scene, token)

    def draft(self, scene: Scene, gesture: Gesture) -> Action:
        return draft(scene, gesture)

    def begin_turn(self, resolution: Resolution, token_id: int) -> None:
        token = resolution.token(token_id)
        stun_turns = max(0, sheet_of(token).stun_turns - 1)
        resolution.put(with_fields(token, this_turn=TurnRecord(), stun_turns=stun_turns))
        if token.has("stunned") and not out_of_action_condition(token):
            resolution.log_public(t("inq.loses_turn", "{who} is stunned and loses the turn.", who=token.ref))
        light_at_turn_start(resolution, token_id)
        end_watch(resolution, token_id)
        recharge(resolution, token_id)
        cool_dropped_weapons(resolution, token_id)

    def end_turn(self, resolution: Resolution, token_id: int) -> None:
        token = resolution.token(token_id)
        sheet = sheet_of(token)
        token = with_fields(token, this_turn=TurnRecord(), last_pace=sheet.last_pace if sheet.this_turn.taken else None)
        if token.has("stunned") and not sheet.stun_turns:
            token = token.without_conditions("stunned")
            if not out_of_action_condition(token):
                resolution.log_public(t("inq.comes_round", "{who} is no longer stunned.", who=token.ref))
        resolution.put(token)
        wounds_at_turn_end(resolution, token_id)
        note_the_press(resolution, token_id)

    def survey(self, scene: Scene, action: Action) -> Survey:
        if isinstance(action.options, StrikeOptions):  # A pistol in close combat is mapped as an ordinary shot.
            action = replace(action, kind="shoot", options=AttackOptions())
        return ShotSurvey(scene, action)

    def reach(self, scene: Scene, token: Token) -> tuple[Hex, ...]:
        return reach(scene, token)

    def walking_reach(self, scene: Scene, token: Token) -> tuple[Hex, ...]:
        return ()

    def overlays(self, scene: Scene, selected: Token | None) -> tuple[Shape, ...]:
        return tuple(overlays_of(scene, selected))

    def location_labels(self, token: Token) -> Mapping[str, Text]:
        return LOCATIONS

    def body(self, scene: Scene, token: Token) -> Body:
        sheet = sheet_of(token)
        return figure_of(scene, token, sheet.size, bool(sheet.wielded and sheet.wielded.two_handed))

    def scores(self, token: Token) -> tuple[Score, ...]:
        return scores_of(token)

    def senses(self, token: Token) -> Senses:
        sheet = sheet_of(token)
        return Senses(
            night_vision=sheet.night_vision,
            sees_in_the_dark=sheet.dark_vision,
            ablaze=bool(sheet.fires),
            arc=2 * HALF_ARC_DEGREES,
        )


SYSTEM: RuleSystem = Inquisitor()
