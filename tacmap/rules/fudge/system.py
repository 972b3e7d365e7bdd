"""Fudge behind the rule system protocol."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from tacmap.geometry.hexes import Hex
from tacmap.rules.action import Action
from tacmap.rules.fudge import first_aid, manoeuvres, movement, opportunity, status
from tacmap.rules.fudge.ladder import level_of
from tacmap.rules.fudge.options import OPTIONAL_RULES, Options, Watch
from tacmap.rules.fudge.rings import range_note, rings
from tacmap.rules.fudge.sheet import CONDITIONS, Sheet, changed, sheet_of, with_weapon
from tacmap.rules.fudge.survey import ShotSurvey
from tacmap.rules.fudge.volley import as_last_fired
from tacmap.rules.fudge.weapon import Weapon
from tacmap.rules.fudge.wounds import is_out
from tacmap.rules.plan import Plan, Refusal
from tacmap.rules.shapes import Line, Shape
from tacmap.rules.slots import held_after
from tacmap.rules.survey import Survey
from tacmap.rules.system import Offer, RuleSystem, Status
from tacmap.rules.table import Table
from tacmap.scene import Effect, Scene, Token
from tacmap.schema import Record, replace
from tacmap.text import Text, t


class _Rule(NamedTuple):
    plan: Callable[[Scene, Action], Plan]
    resolve: Callable[[Table, Action], None]


_RULES = {
    "shoot": _Rule(opportunity.plan_shot, opportunity.shoot),
    "spray": _Rule(opportunity.plan_shot, opportunity.shoot),
    "watch": _Rule(opportunity.plan_watch, opportunity.cover_area),
    "move": _Rule(movement.plan_move, movement.move),
    "aim": _Rule(manoeuvres.plan_aim, manoeuvres.aim),
    "ready": _Rule(manoeuvres.plan_ready, manoeuvres.ready),
    "evade": _Rule(manoeuvres.plan_evade, manoeuvres.evade),
    "duck": _Rule(manoeuvres.plan_duck, manoeuvres.duck),
    "pass": _Rule(manoeuvres.plan_pass, manoeuvres.do_nothing),
    "wound": _Rule(first_aid.plan_wound, first_aid.wound),
    "heal": _Rule(first_aid.plan_heal, first_aid.heal),
}


def _with_options(action: Action) -> Action:
    return action if isinstance(action.options, Options) else replace(action, options=Options())


def _held(token: Token) -> Weapon | None:
    return sheet_of(token).weapon(sheet_of(token).held)


def _aim_lines(scene: Scene) -> Iterator[Line]:
    for token in scene.tokens:
        aim = sheet_of(token).aim
        if aim and aim.at == token.hex and (target := scene.find(aim.target)):
            points = (scene.grid.centre(token.hex), scene.grid.centre(target.hex))
            yield Line(points, dashed=True, tone="info", label=t("fudge.doing.aim", "Aim {n}", n=aim.rounds))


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
        return status.status(scene, token)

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
        return changed(token, in_hand=weapon)

    def after_removing(self, token: Token, weapon: int) -> Token:
        return changed(token, **held_after(sheet_of(token), weapon))

    def with_weapon_edited(self, token: Token, weapon: int, changes: Mapping[str, Any]) -> Token:
        return with_weapon(token, weapon, replace(sheet_of(token).weapons[weapon], **changes))

    def offers(self, scene: Scene, token: Token) -> tuple[Offer, ...]:
        return tuple(status.offers(token))

    def draft(self, scene: Scene, gesture: Action) -> Action:
        """A weapon dropped on the ground covers it for opportunity fire."""
        action, sheet = _with_options(gesture), sheet_of(scene.token(gesture.actor))
        slot = sheet.held if action.weapon is None else action.weapon
        if (weapon := sheet.weapon(slot)) is None:
            return action
        on_the_ground = action.hexes and not action.targets and action.cover is None
        kind = "watch" if on_the_ground else "spray" if len(action.targets) > 1 else "shoot"
        return replace(
            action, kind=kind, weapon=slot, options=as_last_fired(weapon, action.options, len(action.targets))
        )

    def plan(self, scene: Scene, action: Action) -> Plan:
        if action.kind not in _RULES or not all(scene.find(each) for each in (action.actor, *action.targets)):
            reason = t("fudge.refuse.gone", "That action is no longer possible.")
            return Plan(self.name, (Refusal(reason, final=True),))
        return _RULES[action.kind].plan(scene, _with_options(action))

    def resolve(self, table: Table, action: Action) -> None:
        _RULES[action.kind].resolve(table, _with_options(action))

    def begin_turn(self, table: Table, token_id: int) -> None:
        manoeuvres.begin_round(table, token_id)

    def end_turn(self, table: Table, token_id: int) -> None:
        """Nothing ends here: a figure's round lasts until its next turn begins."""

    def survey(self, scene: Scene, action: Action) -> Survey:
        return ShotSurvey(scene, action)

    def reach(self, scene: Scene, token: Token) -> tuple[Hex, ...]:
        return movement.reach(scene, token)

    def overlays(self, scene: Scene, selected: Token | None) -> tuple[Shape, ...]:
        zones = (opportunity.zone(scene, watch) for watch in scene.effects_of(Watch))
        lasting: tuple[Shape, ...] = (*zones, *_aim_lines(scene))
        if selected and not is_out(selected) and (weapon := _held(selected)):
            return (*rings(scene, selected, weapon), *lasting)
        return lasting


SYSTEM: RuleSystem = Fudge()
