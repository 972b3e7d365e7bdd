"""GURPS behind the rule-system protocol."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from tacmap.geometry.hexes import Hex
from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Plan, Refusal
from tacmap.rules.api.protocol import Offer, RuleSystem
from tacmap.rules.api.shapes import Shape
from tacmap.rules.api.status import Status
from tacmap.rules.api.survey import Survey
from tacmap.rules.common.weapons import find_weapon
from tacmap.rules.engine.resolution import Refused, Resolution
from tacmap.rules.gurps.actions.aim import aim, designate, plan_designate
from tacmap.rules.gurps.actions.defend import all_out_defense, do_nothing, plan_defend, plan_pass
from tacmap.rules.gurps.actions.draft import draft
from tacmap.rules.gurps.actions.fight_fire import douse, plan_douse, plan_put_out, plan_start_fire, put_out, start_fire
from tacmap.rules.gurps.actions.gm import harm, heal, plan_harm, plan_heal
from tacmap.rules.gurps.actions.guide import guide
from tacmap.rules.gurps.actions.handle_grenade import pick_up, plan_pick_up, plan_shift, plan_smother, shift, smother
from tacmap.rules.gurps.actions.listen import listen
from tacmap.rules.gurps.actions.move import move, plan_move
from tacmap.rules.gurps.actions.overwatch import wait
from tacmap.rules.gurps.actions.posture import change_posture, plan_posture
from tacmap.rules.gurps.actions.ready import plan_ready, plan_ready_shield, ready, ready_shield
from tacmap.rules.gurps.actions.ropes import cut, escape, plan_cut, plan_escape, plan_pull, plan_release, pull, release
from tacmap.rules.gurps.actions.shoot import shoot
from tacmap.rules.gurps.actions.spray import spray
from tacmap.rules.gurps.actions.suppress import suppress
from tacmap.rules.gurps.actions.turn import begin_turn, end_turn
from tacmap.rules.gurps.combat.maneuvers import stays_conscious
from tacmap.rules.gurps.combat.movement import reach
from tacmap.rules.gurps.display.action_plans import plan_aim, plan_listen, plan_wait
from tacmap.rules.gurps.display.odds_map import ShotSurvey
from tacmap.rules.gurps.display.offers import offers_for
from tacmap.rules.gurps.display.overlays import overlays_of
from tacmap.rules.gurps.display.shoot_plan import plan_guide, plan_shoot
from tacmap.rules.gurps.display.spray_plan import plan_spray
from tacmap.rules.gurps.display.status import status_of
from tacmap.rules.gurps.display.suppress_plan import plan_suppress
from tacmap.rules.gurps.model.effects import EFFECT_TYPES
from tacmap.rules.gurps.model.options import OPTIONAL_RULES, Options
from tacmap.rules.gurps.model.sheet import Sheet, sheet_of, state_of, with_state, with_weapon
from tacmap.rules.gurps.model.state import CONDITIONS
from tacmap.rules.gurps.model.weapon import Weapon
from tacmap.rules.gurps.model.wielded import in_hand, wielded_weapons
from tacmap.rules.gurps.ranged.log import log_summary
from tacmap.rules.gurps.special.tethers import ropes_of
from tacmap.rules.gurps.tables import range_modifier
from tacmap.scene import Scene, Token
from tacmap.schema import Record
from tacmap.text import Text, t, verbatim


class Handler(NamedTuple):
    """The functions that preview and resolve one kind of action."""

    plan: Callable[[Scene, Action], Plan]
    """Previews the action. Raises Refused for what cannot be done even if the GM insists."""
    resolve: Callable[[Resolution, Action], None]
    strains: bool = True
    """Whether a figure at 0 HP or 0 FP must roll to stay conscious to do it."""


HANDLERS = {
    "shoot": Handler(plan_shoot, shoot),
    "spray": Handler(plan_spray, spray),
    "suppress": Handler(plan_suppress, suppress),
    "wait": Handler(plan_wait, wait),
    "guide": Handler(plan_guide, guide),
    "throw_back": Handler(plan_shoot, shoot),
    "pick_up": Handler(plan_pick_up, pick_up),
    "smother": Handler(plan_smother, smother),
    "shift": Handler(plan_shift, shift, strains=False),
    "put_out": Handler(plan_put_out, put_out),
    "douse": Handler(plan_douse, douse, strains=False),
    "start_fire": Handler(plan_start_fire, start_fire, strains=False),
    "escape": Handler(plan_escape, escape),
    "cut": Handler(plan_cut, cut),
    "pull": Handler(plan_pull, pull),
    "release": Handler(plan_release, release, strains=False),
    "listen": Handler(plan_listen, listen, strains=False),
    "move": Handler(plan_move, move),
    "aim": Handler(plan_aim, aim),
    "designate": Handler(plan_designate, designate),
    "ready": Handler(plan_ready, ready),
    "ready_shield": Handler(plan_ready_shield, ready_shield),
    "posture": Handler(plan_posture, change_posture),
    "defend": Handler(plan_defend, all_out_defense),
    "pass": Handler(plan_pass, do_nothing, strains=False),
    "harm": Handler(plan_harm, harm, strains=False),
    "heal": Handler(plan_heal, heal, strains=False),
}


def _handler(scene: Scene, action: Action) -> Handler:
    """The Handler for an action. A Ready with no weapon named goes to a net, a rope or an unready shield first."""
    actor = scene.token(action.actor)
    if action.kind == "ready" and action.weapon is None:
        if actor.has("entangled"):
            return HANDLERS["escape"]
        if ropes_of(scene, actor):
            return HANDLERS["pull"]
        if sheet_of(actor).state.shield_down:
            return HANDLERS["ready_shield"]
    return HANDLERS[action.kind]


class Gurps:
    """The RuleSystem for GURPS 4e."""

    id = "gurps"
    name = t("system.gurps", "GURPS 4e")
    sheet_type: type[Record] = Sheet
    weapon_type: type[Record] = Weapon
    options_type: type[Record] = Options
    effect_types = EFFECT_TYPES
    actions = tuple(HANDLERS)
    conditions: Mapping[str, Text] = CONDITIONS
    optional_rules: Mapping[str, Text] = OPTIONAL_RULES
    switches: tuple[str, ...] = ("strays", "overpenetration", "malfunctions", "minor_foes_drop", "attack_ends_turn")
    protection_label = t("gurps.protection", "Cover DR")

    def status(self, scene: Scene, token: Token) -> Status:
        return status_of(token)

    def derived(self, token: Token) -> Mapping[str, float]:
        sheet = sheet_of(token)
        return {
            "hp": sheet.full_hp,
            "fp": sheet.full_fp,
            "will": sheet.willpower,
            "per": sheet.iq,
            "speed": sheet.basic_speed,
            "move": int(sheet.basic_speed),
            "dodge": sheet.basic_dodge,
        }

    def report(self, token: Token) -> dict[str, Any]:
        ammo = {wielded.weapon.name: wielded.rounds for wielded in wielded_weapons(token) if wielded.rounds is not None}
        return {"ammo": ammo, "hp": sheet_of(token).hp_left}

    def initiative(self, token: Token) -> tuple[float, ...]:
        return sheet_of(token).basic_speed, sheet_of(token).dx

    def range_note(self, scene: Scene, token: Token | None, range_yd: int) -> Text | None:
        modifier, wielded = range_modifier(range_yd), in_hand(token) if token else None
        if wielded and range_yd > wielded.range.most:
            return t("gurps.ruler.max", "{modifier} · beyond Max", modifier=modifier)
        if wielded and wielded.range.half and range_yd >= wielded.range.half and not wielded.weapon.guidance:
            return t("gurps.ruler.half", "{modifier} · half damage", modifier=modifier)
        return t("gurps.ruler", "{modifier} to hit", modifier=modifier)

    def with_weapon_in_hand(self, token: Token, weapon: int) -> Token:
        return with_state(token, in_hand=weapon) if find_weapon(sheet_of(token).weapons, weapon) else token

    def after_removing(self, token: Token, weapon: int) -> Token:
        aim = state_of(token).aim
        return with_state(token, aim=None) if aim and aim.weapon == weapon else token

    def with_weapon_edited(self, token: Token, weapon: int, changes: Mapping[str, Any]) -> Token:
        return with_weapon(token, weapon, **changes)

    def offers(self, scene: Scene, token: Token) -> tuple[Offer, ...]:
        return offers_for(scene, token)

    def draft(self, scene: Scene, gesture: Action) -> Action:
        try:
            return draft(scene, gesture)
        except Refused:  # The plan will say why.
            return gesture

    def plan(self, scene: Scene, action: Action) -> Plan:
        actor = scene.find(action.actor)
        try:
            if actor is None or action.kind not in HANDLERS or not all(map(scene.find, action.targets)):
                raise Refused(t("gurps.gone", "That action no longer fits the map."))
            return _handler(scene, action).plan(scene, action)
        except Refused as refused:
            return Plan(
                verbatim(actor.ref) if actor else self.name, (Refusal(refused.reason, final=True, field=refused.field),)
            )

    def resolve(self, resolution: Resolution, action: Action) -> None:
        handler = _handler(resolution.scene, action)
        if not handler.strains or stays_conscious(resolution, action.actor):
            handler.resolve(resolution, action)
        log_summary(resolution)

    def begin_turn(self, resolution: Resolution, token_id: int) -> None:
        begin_turn(resolution, token_id)
        log_summary(resolution)

    def end_turn(self, resolution: Resolution, token_id: int) -> None:
        end_turn(resolution, token_id)

    def survey(self, scene: Scene, action: Action) -> Survey:
        return ShotSurvey(scene, action)

    def reach(self, scene: Scene, token: Token) -> tuple[Hex, ...]:
        return reach(scene, token)

    def overlays(self, scene: Scene, selected: Token | None) -> tuple[Shape, ...]:
        return overlays_of(scene, selected)


SYSTEM: RuleSystem = Gurps()
