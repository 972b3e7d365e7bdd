"""GURPS behind the rule-system protocol."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from tacmap.geometry.hexes import Hex
from tacmap.rules.action import Action
from tacmap.rules.gurps import (
    aiming,
    flames,
    grenades,
    hearing,
    maneuvers,
    missiles,
    movement,
    moving,
    readying,
    shooting,
    spraying,
    suppression,
    tethers,
    upkeep,
    waiting,
)
from tacmap.rules.gurps.acting import stays_conscious
from tacmap.rules.gurps.arms import arms_of, in_hand
from tacmap.rules.gurps.drafting import draft
from tacmap.rules.gurps.effects import EFFECT_TYPES
from tacmap.rules.gurps.offers import offers_for
from tacmap.rules.gurps.options import OPTIONAL_RULES, Options
from tacmap.rules.gurps.overlays import overlays_of
from tacmap.rules.gurps.sheet import Sheet, sheet_of, state_of, with_state, with_weapon
from tacmap.rules.gurps.state import CONDITIONS
from tacmap.rules.gurps.status import status_of
from tacmap.rules.gurps.summary import sum_up
from tacmap.rules.gurps.survey import ShotSurvey
from tacmap.rules.gurps.tables import range_modifier
from tacmap.rules.gurps.weapon import Weapon
from tacmap.rules.plan import Plan, Refusal
from tacmap.rules.shapes import Shape
from tacmap.rules.slots import held_after
from tacmap.rules.survey import Survey
from tacmap.rules.system import Offer, RuleSystem, Status
from tacmap.rules.table import Refused, Table
from tacmap.scene import Scene, Token
from tacmap.schema import Record
from tacmap.text import Text, t, verbatim


class Handler(NamedTuple):
    plan: Callable[[Scene, Action], Plan]
    """Raises Refused for what cannot be done even if the GM insists."""
    resolve: Callable[[Table, Action], None]
    strains: bool = True
    """A figure at 0 HP must stay conscious to do it."""


HANDLERS = {
    "shoot": Handler(shooting.plan_shoot, shooting.shoot),
    "spray": Handler(spraying.plan_spray, spraying.spray),
    "suppress": Handler(suppression.plan_suppress, suppression.suppress),
    "wait": Handler(waiting.plan_wait, waiting.wait),
    "guide": Handler(missiles.plan_guide, missiles.guide),
    "throw_back": Handler(shooting.plan_shoot, shooting.shoot),
    "pick_up": Handler(grenades.plan_pick_up, grenades.pick_up),
    "smother": Handler(grenades.plan_smother, grenades.smother),
    "shift": Handler(grenades.plan_shift, grenades.shift, strains=False),
    "put_out": Handler(flames.plan_put_out, flames.put_out),
    "douse": Handler(flames.plan_douse, flames.douse, strains=False),
    "start_fire": Handler(flames.plan_start_fire, flames.start_fire, strains=False),
    "escape": Handler(tethers.plan_escape, tethers.escape),
    "cut": Handler(tethers.plan_cut, tethers.cut),
    "pull": Handler(tethers.plan_pull, tethers.pull),
    "release": Handler(tethers.plan_release, tethers.release, strains=False),
    "listen": Handler(hearing.plan_listen, hearing.listen, strains=False),
    "move": Handler(moving.plan_move, moving.move),
    "aim": Handler(aiming.plan_aim, aiming.aim),
    "designate": Handler(aiming.plan_designate, aiming.designate),
    "ready": Handler(readying.plan_ready, readying.ready),
    "ready_shield": Handler(readying.plan_ready_shield, readying.ready_shield),
    "posture": Handler(maneuvers.plan_posture, maneuvers.change_posture),
    "defend": Handler(maneuvers.plan_defend, maneuvers.defend),
    "pass": Handler(maneuvers.plan_pass, maneuvers.do_nothing, strains=False),
    "harm": Handler(maneuvers.plan_harm, maneuvers.harm, strains=False),
    "heal": Handler(maneuvers.plan_heal, maneuvers.heal, strains=False),
}


def _handler(scene: Scene, action: Action) -> Handler:
    """A Ready with no weapon named goes to a net, a rope or an unready shield first."""
    actor = scene.token(action.actor)
    if action.kind == "ready" and action.weapon is None:
        if actor.has("entangled"):
            return HANDLERS["escape"]
        if tethers.ropes_of(scene, actor):
            return HANDLERS["pull"]
        if sheet_of(actor).state.shield_down:
            return HANDLERS["ready_shield"]
    return HANDLERS[action.kind]


class Gurps:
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
        ammo = {arm.weapon.name: arm.rounds for arm in arms_of(token) if arm.rounds is not None}
        return {"ammo": ammo, "hp": sheet_of(token).hp_left}

    def initiative(self, token: Token) -> tuple[float, ...]:
        return sheet_of(token).basic_speed, sheet_of(token).dx

    def range_note(self, scene: Scene, token: Token | None, range_yd: int) -> Text | None:
        modifier, arm = range_modifier(range_yd), in_hand(token) if token else None
        if arm and range_yd > arm.range.most:
            return t("gurps.ruler.max", "{modifier} · beyond Max", modifier=modifier)
        if arm and arm.range.half and range_yd >= arm.range.half and not arm.weapon.guidance:
            return t("gurps.ruler.half", "{modifier} · half damage", modifier=modifier)
        return t("gurps.ruler", "{modifier} to hit", modifier=modifier)

    def with_weapon_in_hand(self, token: Token, weapon: int) -> Token:
        return with_state(token, in_hand=weapon) if 0 <= weapon < len(sheet_of(token).weapons) else token

    def after_removing(self, token: Token, weapon: int) -> Token:
        return with_state(token, **held_after(state_of(token), weapon))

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

    def resolve(self, table: Table, action: Action) -> None:
        handler = _handler(table.scene, action)
        if not handler.strains or stays_conscious(table, action.actor):
            handler.resolve(table, action)
        sum_up(table)

    def begin_turn(self, table: Table, token_id: int) -> None:
        upkeep.begin_turn(table, token_id)
        sum_up(table)

    def end_turn(self, table: Table, token_id: int) -> None:
        upkeep.end_turn(table, token_id)

    def survey(self, scene: Scene, action: Action) -> Survey:
        return ShotSurvey(scene, action)

    def reach(self, scene: Scene, token: Token) -> tuple[Hex, ...]:
        return movement.reach(scene, token)

    def overlays(self, scene: Scene, selected: Token | None) -> tuple[Shape, ...]:
        return overlays_of(scene, selected)


SYSTEM: RuleSystem = Gurps()
