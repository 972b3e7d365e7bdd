"""Inquisitor, as the window and the runner see it."""

from collections.abc import Callable, Mapping
from typing import Any

from tacmap.geometry.hexes import Hex
from tacmap.rules.action import Action
from tacmap.rules.inquisitor import actions, aiming, burning, care, handling, moving, shooting
from tacmap.rules.inquisitor.attack import throw_range_yd
from tacmap.rules.inquisitor.attack_plan import plan_attack
from tacmap.rules.inquisitor.charts import flame_hits, range_modifier
from tacmap.rules.inquisitor.effects import Counter, Watch, end_watch
from tacmap.rules.inquisitor.injury_table import CONDITIONS, fate
from tacmap.rules.inquisitor.offers import offers, overlays
from tacmap.rules.inquisitor.options import OPTIONAL_RULES, Options
from tacmap.rules.inquisitor.sheet import SYSTEM_ID, Doings, Sheet, edited, sheet_of, with_weapon
from tacmap.rules.inquisitor.status import status
from tacmap.rules.inquisitor.survey import ShotSurvey
from tacmap.rules.inquisitor.weapon import Weapon, parse_range
from tacmap.rules.plan import Plan
from tacmap.rules.shapes import Shape
from tacmap.rules.slots import held_after
from tacmap.rules.survey import Survey
from tacmap.rules.system import Offer, RuleSystem, Status
from tacmap.rules.table import Table
from tacmap.scene import Effect, Scene, Token
from tacmap.schema import Record
from tacmap.text import Text, t

_ACTIONS: dict[str, tuple[Callable[[Scene, Action], Plan], Callable[[Table, Action], None]]] = {
    "shoot": (plan_attack, shooting.shoot),
    "spray": (plan_attack, shooting.shoot),
    "aim": (aiming.plan_aim, aiming.aim),
    "overwatch": (aiming.plan_overwatch, aiming.overwatch),
    "move": (moving.plan_move, moving.move),
    "ready": (handling.plan_ready, handling.ready),
    "pick_up": (handling.plan_pick_up, handling.pick_up),
    "roll_actions": (actions.plan_roll, actions.roll_actions),
    "recover": (actions.plan_recover, actions.recover),
    "pause": (actions.plan_pause, actions.pause),
    "pass": (actions.plan_pass, actions.do_nothing),
    "extinguish": (burning.plan_extinguish, burning.extinguish),
    "treat": (care.plan_treat, care.treat),
    "damage": (care.plan_damage, care.damage),
    "heal": (care.plan_heal, care.heal),
}


class Inquisitor:
    id = SYSTEM_ID
    name = t("system.inquisitor", "Inquisitor")
    sheet_type: type[Record] = Sheet
    weapon_type: type[Record] = Weapon
    options_type: type[Record] = Options
    effect_types: tuple[type[Effect], ...] = (Watch, Counter)
    actions: tuple[str, ...] = tuple(_ACTIONS)
    conditions: Mapping[str, Text] = CONDITIONS
    optional_rules: Mapping[str, Text] = OPTIONAL_RULES
    switches: tuple[str, ...] = ("attack_ends_turn",)
    protection_label = t("inq.protection", "Armour")

    def status(self, scene: Scene, token: Token) -> Status:
        return status(scene, token)

    def derived(self, token: Token) -> Mapping[str, float]:
        return {}

    def report(self, token: Token) -> dict[str, Any]:
        sheet = sheet_of(token)
        ammo = {weapon.name: weapon.rounds for weapon in sheet.weapons if weapon.rounds is not None}
        return {"ammo": ammo, "injury_total": sheet.injury_total, "injuries": sheet.injuries}

    def initiative(self, token: Token) -> tuple[float, ...]:
        """Wounds do not count: a figure that slipped down the order in mid-round would act twice."""
        sheet = sheet_of(token)
        return sheet.full_speed, sheet.i

    def range_note(self, scene: Scene, token: Token | None, range_yd: int) -> Text | None:
        if token is None or (sheet := sheet_of(token)).held is None:
            return None
        weapon = sheet.weapons[sheet.held]
        code = parse_range(weapon.range)
        most_yd = throw_range_yd(sheet, weapon) if weapon.thrown else code
        if isinstance(most_yd, int) and range_yd > most_yd:
            return t("inq.need.none", "Out of range")
        if isinstance(code, str):
            return t("inq.ruler.range", "Range {code}: {value:+}%", code=code, value=range_modifier(code, range_yd))
        dice = flame_hits(range_yd, "smooth_flame" in scene.switches.optional)
        return t("inq.ruler.flame", "Flame hits: {dice}", dice=str(dice)) if "flame" in weapon.modes else None

    def with_weapon_in_hand(self, token: Token, weapon: int) -> Token:
        return edited(token, in_hand=weapon)

    def after_removing(self, token: Token, weapon: int) -> Token:
        return edited(token, **held_after(sheet_of(token), weapon))

    def with_weapon_edited(self, token: Token, weapon: int, changes: Mapping[str, Any]) -> Token:
        return with_weapon(token, weapon, **changes)

    def offers(self, scene: Scene, token: Token) -> tuple[Offer, ...]:
        return offers(scene, token)

    def draft(self, scene: Scene, gesture: Action) -> Action:
        return shooting.draft(scene, gesture)

    def plan(self, scene: Scene, action: Action) -> Plan:
        return _ACTIONS[action.kind][0](scene, action)

    def resolve(self, table: Table, action: Action) -> None:
        _ACTIONS[action.kind][1](table, action)

    def begin_turn(self, table: Table, token_id: int) -> None:
        token = table.token(token_id)
        stun_turns = max(0, sheet_of(token).stun_turns - 1)
        table.put(edited(token, doings=Doings(), stun_turns=stun_turns))
        if token.has("stunned") and not fate(token):
            table.tell(t("inq.loses_turn", "{who} is stunned and loses the turn.", who=token.ref))
        end_watch(table, token_id)
        handling.recharge(table, token_id)
        handling.cool(table, token_id)

    def end_turn(self, table: Table, token_id: int) -> None:
        token = table.token(token_id)
        sheet = sheet_of(token)
        token = edited(token, doings=Doings(), last_pace=sheet.last_pace if sheet.doings.taken else None)
        if token.has("stunned") and not sheet.stun_turns:
            token = token.without_conditions("stunned")
            if not fate(token):
                table.tell(t("inq.comes_round", "{who} is no longer stunned.", who=token.ref))
        table.put(token)
        care.wounds_at_turn_end(table, token_id)

    def survey(self, scene: Scene, action: Action) -> Survey:
        return ShotSurvey(scene, action)

    def reach(self, scene: Scene, token: Token) -> tuple[Hex, ...]:
        return moving.reach(scene, token)

    def overlays(self, scene: Scene, selected: Token | None) -> tuple[Shape, ...]:
        return tuple(overlays(scene, selected))


SYSTEM: RuleSystem = Inquisitor()
