"""Fudge's implementation of the `RuleSystem` protocol."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from tacmap.geometry.hexes import Hex
from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Plan, Refusal
from tacmap.rules.api.protocol import Offer, RuleSystem
from tacmap.rules.api.shapes import Shape
from tacmap.rules.api.status import Status
from tacmap.rules.api.survey import Survey
from tacmap.rules.common.weapons import with_changes
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.fudge.actions.aim import aim
from tacmap.rules.fudge.actions.defend import do_nothing, duck, evade, plan_duck, plan_evade, plan_pass
from tacmap.rules.fudge.actions.gm import heal, plan_heal, plan_wound, wound
from tacmap.rules.fudge.actions.move import move, reach
from tacmap.rules.fudge.actions.overwatch import cover_area
from tacmap.rules.fudge.actions.ready import plan_ready, ready
from tacmap.rules.fudge.actions.shoot import shoot
from tacmap.rules.fudge.actions.turn import begin_round
from tacmap.rules.fudge.display.action_plans import plan_aim, plan_move, plan_shot, plan_watch
from tacmap.rules.fudge.display.odds_map import ShotSurvey
from tacmap.rules.fudge.display.offers import offers_for
from tacmap.rules.fudge.display.overlays import aim_lines, watched_shape
from tacmap.rules.fudge.display.range_rings import range_note, rings
from tacmap.rules.fudge.display.status import status_of
from tacmap.rules.fudge.harm.formula import is_out
from tacmap.rules.fudge.model.effects import Watch
from tacmap.rules.fudge.model.ladder import level_of
from tacmap.rules.fudge.model.options import OPTIONAL_RULES, Options
from tacmap.rules.fudge.model.sheet import CONDITIONS, Sheet, sheet_of, with_fields
from tacmap.rules.fudge.model.weapon import Weapon
from tacmap.rules.fudge.ranged.setup import as_last_fired
from tacmap.scene import Effect, Scene, Token
from tacmap.schema import Record, replace
from tacmap.text import Text, t


class _Rule(NamedTuple):
    plan: Callable[[Scene, Action], Plan]
    resolve: Callable[[Resolution, Action], None]


_RULES = {
    "shoot": _Rule(plan_shot, shoot),
    "spray": _Rule(plan_shot, shoot),
    "watch": _Rule(plan_watch, cover_area),
    "move": _Rule(plan_move, move),
    "aim": _Rule(plan_aim, aim),
    "ready": _Rule(plan_ready, ready),
    "evade": _Rule(plan_evade, evade),
    "duck": _Rule(plan_duck, duck),
    "pass": _Rule(plan_pass, do_nothing),
    "wound": _Rule(plan_wound, wound),
    "heal": _Rule(plan_heal, heal),
}


def _with_options(action: Action) -> Action:
    return action if isinstance(action.options, Options) else replace(action, options=Options())


def _held(token: Token) -> Weapon | None:
    return sheet_of(token).weapon(sheet_of(token).held)


class Fudge:
    id = "fudge"
    name = t("system.fudge", "Fudge")
    sheet_type: type[Record] = Sheet
    weapon_type: type[Record] = Weapon
    options_type: type[Record] = Options
    effect_types: tuple[type[Effect], ...] = (Watch,)
    actions: tuple[str, ...] = tuple(_RULES)
    conditions: Mapping[str, Text] = CONDITIONS
    optional_rules: Mapping[str, Text] = OPTIONAL_RULES
    switches: tuple[str, ...] = ("minor_foes_drop", "attack_ends_turn")
    protection_label = t("fudge.protection", "Factor")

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

    def with_weapon_in_hand(self, token: Token, weapon: int) -> Token:
        return with_fields(token, in_hand=weapon)

    def after_removing(self, token: Token, weapon: int) -> Token:
        aim = sheet_of(token).aim
        return with_fields(token, aim=None) if aim and aim.weapon == weapon else token

    def with_weapon_edited(self, token: Token, weapon: int, changes: Mapping[str, Any]) -> Token:
        return with_fields(token, weapons=with_changes(sheet_of(token).weapons, weapon, changes))

    def offers(self, scene: Scene, token: Token) -> tuple[Offer, ...]:
        return tuple(offers_for(token))

    def draft(self, scene: Scene, gesture: Action) -> Action:
        """Turns a drag into a shot, a spray at several figures, or, on the ground, opportunity fire."""
        action, sheet = _with_options(gesture), sheet_of(scene.token(gesture.actor))
        weapon_id = sheet.held if action.weapon is None else action.weapon
        if (weapon := sheet.weapon(weapon_id)) is None:
            return action
        on_the_ground = action.hexes and not action.targets and action.cover is None
        kind = "watch" if on_the_ground else "spray" if len(action.targets) > 1 else "shoot"
        return replace(
            action, kind=kind, weapon=weapon_id, options=as_last_fired(weapon, action.options, len(action.targets))
        )

    def plan(self, scene: Scene, action: Action) -> Plan:
        if action.kind not in _RULES or not all(scene.find(each) for each in (action.actor, *action.targets)):
            reason = t("fudge.refuse.gone", "That action is no longer possible.")
            return Plan(self.name, (Refusal(reason, final=True),))
        return _RULES[action.kind].plan(scene, _with_options(action))

    def resolve(self, resolution: Resolution, action: Action) -> None:
        _RULES[action.kind].resolve(resolution, _with_options(action))

    def begin_turn(self, resolution: Resolution, token_id: int) -> None:
        begin_round(resolution, token_id)

    def end_turn(self, resolution: Resolution, token_id: int) -> None:
        """Does nothing, since a figure's round lasts until its next turn begins."""

    def survey(self, scene: Scene, action: Action) -> Survey:
        return ShotSurvey(scene, action)

    def reach(self, scene: Scene, token: Token) -> tuple[Hex, ...]:
        return reach(scene, token)

    def overlays(self, scene: Scene, selected: Token | None) -> tuple[Shape, ...]:
        zones = (watched_shape(scene, watch) for watch in scene.effects_of(Watch))
        lasting: tuple[Shape, ...] = (*zones, *aim_lines(scene))
        if selected and not is_out(selected) and (weapon := _held(selected)):
            return (*rings(scene, selected, weapon), *lasting)
        return lasting


SYSTEM: RuleSystem = Fudge()
