"""Inquisitor, as the window and the runner see it."""

from collections.abc import Mapping
from typing import Any

from tacmap.geometry.hexes import Hex
from tacmap.rules.action import Action
from tacmap.rules.inquisitor.attack import prepare
from tacmap.rules.inquisitor.effects import Counter, Watch
from tacmap.rules.inquisitor.firing import fire
from tacmap.rules.inquisitor.injury_table import CONDITIONS
from tacmap.rules.inquisitor.options import OPTIONAL_RULES, Options
from tacmap.rules.inquisitor.sheet import SYSTEM_ID, Sheet, edited, sheet_of
from tacmap.rules.inquisitor.status import status
from tacmap.rules.inquisitor.weapon import Weapon
from tacmap.rules.plan import Plan, Refusal
from tacmap.rules.shapes import Shape
from tacmap.rules.system import Offer, RuleSystem, Status
from tacmap.rules.table import Table
from tacmap.scene import Effect, Scene, Token
from tacmap.schema import Record
from tacmap.text import Text, t


class Inquisitor:
    id = SYSTEM_ID
    name = t("system.inquisitor", "Inquisitor")
    sheet_type: type[Record] = Sheet
    weapon_type: type[Record] = Weapon
    options_type: type[Record] = Options
    effect_types: tuple[type[Effect], ...] = (Watch, Counter)
    actions: tuple[str, ...] = ("shoot", "spray")
    conditions: Mapping[str, Text] = CONDITIONS
    optional_rules: Mapping[str, Text] = OPTIONAL_RULES
    protection_label = t("inq.protection", "Armour")

    def status(self, scene: Scene, token: Token) -> Status:
        return status(scene, token)

    def report(self, token: Token) -> dict[str, Any]:
        sheet = sheet_of(token)
        ammo = {weapon.name: weapon.rounds for weapon in sheet.weapons if weapon.rounds is not None}
        return {"ammo": ammo, "injury_total": sheet.injury_total, "injuries": sheet.injuries}

    def initiative(self, token: Token) -> tuple[float, ...]:
        """Wounds do not count: a figure that slipped down the order in mid-round would act twice."""
        sheet = sheet_of(token)
        return sheet.full_speed, sheet.i

    def range_note(self, scene: Scene, token: Token | None, range_yd: int) -> Text | None:
        return None

    def with_weapon_in_hand(self, token: Token, weapon: int) -> Token:
        return edited(token, in_hand=weapon)

    def offers(self, scene: Scene, token: Token) -> tuple[Offer, ...]:
        return ()

    def draft(self, scene: Scene, gesture: Action) -> Action:
        return gesture

    def plan(self, scene: Scene, action: Action) -> Plan:
        attack = prepare(scene, action)
        if isinstance(attack, Refusal):
            return Plan(self.name, (attack,))
        return Plan(self.name, attack.refusals, attack=True, modifiers=attack.marks[0].shots[0].modifiers)

    def resolve(self, table: Table, action: Action) -> None:
        attack = prepare(table.scene, action)
        assert not isinstance(attack, Refusal)
        fire(table, attack)

    def begin_turn(self, table: Table, token_id: int) -> None:
        pass

    def end_turn(self, table: Table, token_id: int) -> None:
        pass

    def reach(self, scene: Scene, token: Token) -> tuple[Hex, ...]:
        return ()

    def overlays(self, scene: Scene, selected: Token | None) -> tuple[Shape, ...]:
        return ()


SYSTEM: RuleSystem = Inquisitor()
