"""Fudge's implementation of the `RuleSystem` protocol."""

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
from tacmap.rules.common.weapons import with_changes
from tacmap.rules.engine.dispatch import ActionRule, NoOptions, by_kind
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.fudge.actions.aim import aim, check_aim
from tacmap.rules.fudge.actions.check import CheckOptions, check_check, roll_check
from tacmap.rules.fudge.actions.defend import check_duck, check_evade, check_pass, do_nothing, duck, evade
from tacmap.rules.fudge.actions.draft import draft
from tacmap.rules.fudge.actions.end_fight import AFTERMATH
from tacmap.rules.fudge.actions.force_door import check_force_door, force_door
from tacmap.rules.fudge.actions.gm import HealOptions, WoundOptions, check_heal, check_wound, heal, wound
from tacmap.rules.fudge.actions.move import check_move, move, reach, walking_reach
from tacmap.rules.fudge.actions.overwatch import check_watch, cover_area
from tacmap.rules.fudge.actions.ready import check_ready, ready
from tacmap.rules.fudge.actions.shoot import check_shoot, shoot
from tacmap.rules.fudge.actions.spot import roll_to_spot
from tacmap.rules.fudge.actions.strike import check_strike, strike
from tacmap.rules.fudge.actions.throw_light import check_throw_light, throw_light
from tacmap.rules.fudge.actions.turn import begin_round
from tacmap.rules.fudge.combat.light import senses_of
from tacmap.rules.fudge.combat.sight import PARTS
from tacmap.rules.fudge.display.action_plans import (
    describe_aim,
    describe_heal,
    describe_move,
    describe_watch,
    describe_wound,
)
from tacmap.rules.fudge.display.attack_plan import describe_attack
from tacmap.rules.fudge.display.check_plan import describe_check, describe_force_door, describe_throw_light
from tacmap.rules.fudge.display.odds_map import ShotSurvey, StrikeSurvey
from tacmap.rules.fudge.display.offers import offers_for
from tacmap.rules.fudge.display.overlays import aim_lines, watched_shape
from tacmap.rules.fudge.display.range_rings import range_note, rings
from tacmap.rules.fudge.display.status import status_of
from tacmap.rules.fudge.display.strike_plan import describe_strike, reach_shape
from tacmap.rules.fudge.harm.formula import is_out
from tacmap.rules.fudge.model.effects import Watch
from tacmap.rules.fudge.model.ladder import level_of, rung
from tacmap.rules.fudge.model.melee_weapon import MeleeWeapon
from tacmap.rules.fudge.model.options import OPTIONAL_RULES, AttackOptions, StrikeOptions
from tacmap.rules.fudge.model.sheet import CONDITIONS, Sheet, sheet_of, with_fields
from tacmap.rules.fudge.model.traits import traits_of
from tacmap.rules.fudge.model.weapon import Weapon
from tacmap.scene import Effect, Scene, Token
from tacmap.schema import Record
from tacmap.text import Text, t

ACTIONS = by_kind(
    ActionRule("shoot", AttackOptions, check_shoot, shoot, describe_attack),
    ActionRule("spray", AttackOptions, check_shoot, shoot, describe_attack),
    ActionRule("watch", AttackOptions, check_watch, cover_area, describe_watch),
    ActionRule("strike", StrikeOptions, check_strike, strike, describe_strike),
    ActionRule("check", CheckOptions, check_check, roll_check, describe_check, takes_turn=False),
    ActionRule("force_door", NoOptions, check_force_door, force_door, describe_force_door),
    *LIGHT_RULES,
    ActionRule("throw_light", NoOptions, check_throw_light, throw_light, describe_throw_light),
    spot_rule(roll_to_spot),
    ActionRule("move", NoOptions, check_move, move, describe_move),
    ActionRule("aim", NoOptions, check_aim, aim, describe_aim),
    ActionRule("ready", NoOptions, check_ready, ready),
    ActionRule("evade", NoOptions, check_evade, evade),
    ActionRule("duck", NoOptions, check_duck, duck),
    ActionRule("pass", NoOptions, check_pass, do_nothing),
    ActionRule("wound", WoundOptions, check_wound, wound, describe_wound, takes_turn=False),
    ActionRule("heal", HealOptions, check_heal, heal, describe_heal, takes_turn=False),
)


def _held(token: Token) -> Weapon | None:
    return sheet_of(token).weapon(sheet_of(token).held)


class Fudge:
    id = "fudge"
    name = t("system.fudge", "Fudge")
    sheet_type: type[Record] = Sheet
    weapon_type: type[Record] = Weapon
    melee_type: type[Record] = MeleeWeapon
    effect_types: tuple[type[Effect], ...] = (Watch,)
    actions = ACTIONS
    conditions: Mapping[str, Text] = CONDITIONS
    optional_rules: Mapping[str, Text] = OPTIONAL_RULES
    switches: tuple[str, ...] = ("minor_foes_drop", "attack_ends_turn")
    aftermath = AFTERMATH
    protection_label = t("fudge.protection", "Factor")
    harm_hint = t("fudge.control.damage", "Damage after armour")
    dice_example = "4dF+1 vs Good"

    def status(self, scene: Scene, token: Token) -> Status:
        return status_of(scene, token)

    def derived(self, token: Token) -> Mapping[str, float]:
        return {}

    def report(self, token: Token) -> dict[str, Any]:
        sheet = sheet_of(token)
        ammo = {weapon.name: weapon.ammo for weapon in sheet.weapons if weapon.ammo is not None}
        return {"ammo": ammo, "wounds": sheet.wounds}

    def initiative(self, token: Token) -> tuple[float, ...]:
        return (level_of(sheet_of(token).agility),)

    def range_note(self, scene: Scene, token: Token | None, range_yd: int) -> Text | None:
        weapon = _held(token) if token else None
        return range_note(weapon, range_yd) if weapon else None

    def with_weapon_in_hand(self, token: Token, weapon: int, at_once: bool = True) -> Token:
        return with_fields(token, in_hand=weapon)

    def equipped(self, token: Token) -> Token:
        return token

    def after_removing(self, token: Token, weapon: int) -> Token:
        aim = sheet_of(token).aim
        return with_fields(token, aim=None) if aim and aim.weapon == weapon else token

    def with_weapon_edited(self, token: Token, weapon: int, changes: Mapping[str, Any]) -> Token:
        sheet = sheet_of(token)
        return with_fields(
            token,
            weapons=with_changes(sheet.weapons, weapon, changes),
            melee=with_changes(sheet.melee, weapon, changes),
        )

    def offers(self, scene: Scene, token: Token) -> tuple[Offer, ...]:
        return tuple(offers_for(scene, token))

    def draft(self, scene: Scene, gesture: Gesture) -> Action:
        return draft(scene, gesture)

    def begin_turn(self, resolution: Resolution, token_id: int) -> None:
        light_at_turn_start(resolution, token_id)
        begin_round(resolution, token_id)

    def end_turn(self, resolution: Resolution, token_id: int) -> None:
        """Does nothing, since a figure's round lasts until its next turn begins."""

    def survey(self, scene: Scene, action: Action) -> Survey:
        return StrikeSurvey(scene, action) if action.kind == "strike" else ShotSurvey(scene, action)

    def reach(self, scene: Scene, token: Token) -> tuple[Hex, ...]:
        return reach(scene, token)

    def walking_reach(self, scene: Scene, token: Token) -> tuple[Hex, ...]:
        return walking_reach(scene, token)

    def overlays(self, scene: Scene, selected: Token | None) -> tuple[Shape, ...]:
        zones = (watched_shape(scene, watch) for watch in scene.effects_of(Watch))
        lasting: tuple[Shape, ...] = (*zones, *aim_lines(scene))
        if selected is None or is_out(selected):
            return lasting
        if melee := sheet_of(selected).melee_weapon(sheet_of(selected).held):
            return (reach_shape(scene, selected, melee.reach), *lasting)
        weapon = _held(selected)
        return (*rings(scene, selected, weapon), *lasting) if weapon else lasting

    def location_labels(self, token: Token) -> Mapping[str, Text]:
        return PARTS

    def body(self, scene: Scene, token: Token) -> Body:
        weapon = _held(token)
        return figure_of(scene, token, sheet_of(token).height, bool(weapon and weapon.two_handed))

    def scores(self, token: Token) -> tuple[Score, ...]:
        return tuple(Score(each.key, each.label, rung(each.level), each.attribute) for each in traits_of(token))

    def senses(self, token: Token) -> Senses:
        return senses_of(token)


SYSTEM: RuleSystem = Fudge()
