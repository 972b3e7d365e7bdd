"""A plain Fudge shot."""

from collections.abc import Mapping
from typing import Any

from tacmap.geometry.exposure import exposure
from tacmap.geometry.hexes import Hex
from tacmap.rules.action import Action
from tacmap.rules.dice import fudge_dice
from tacmap.rules.figures import facing_its_mark, figure_of, range_between
from tacmap.rules.fudge.ladder import level_of
from tacmap.rules.fudge.sheet import Sheet, sheet_of
from tacmap.rules.fudge.weapon import Weapon
from tacmap.rules.modifiers import Modifier, as_the_gm_says, total
from tacmap.rules.plan import Plan, Refusal
from tacmap.rules.shapes import Shape
from tacmap.rules.system import Chip, Offer, RuleSystem, Status
from tacmap.rules.table import Table
from tacmap.rules.walking import route
from tacmap.scene import Effect, Scene, Token
from tacmap.schema import Record, replace
from tacmap.text import Text, t


class Options(Record, frozen=True):
    seconds: int = 1


class Fudge:
    id = "fudge"
    name = t("system.fudge", "Fudge")
    sheet_type: type[Record] = Sheet
    weapon_type: type[Record] = Weapon
    options_type: type[Record] = Options
    effect_types: tuple[type[Effect], ...] = ()
    actions: tuple[str, ...] = ("shoot", "move")
    conditions: Mapping[str, Text] = {}
    optional_rules: Mapping[str, Text] = {}
    protection_label = t("fudge.protection", "Factor")

    def status(self, scene: Scene, token: Token) -> Status:
        word = t("fudge.unhurt", "Unhurt")
        return Status(1, word, word, weapons=tuple(Chip(w.name) for w in sheet_of(token).weapons))

    def report(self, token: Token) -> dict[str, Any]:
        return {"wounds": sheet_of(token).wounds}

    def initiative(self, token: Token) -> tuple[float, ...]:
        return ()

    def range_note(self, scene: Scene, token: Token | None, range_yd: int) -> Text | None:
        return None

    def with_weapon_in_hand(self, token: Token, weapon: int) -> Token:
        return token

    def offers(self, scene: Scene, token: Token) -> tuple[Offer, ...]:
        return ()

    def draft(self, scene: Scene, gesture: Action) -> Action:
        return gesture

    def plan(self, scene: Scene, action: Action) -> Plan:
        actor = scene.token(action.actor)
        if action.kind == "move":
            return Plan(self.name, route(scene, actor, action.hexes).refusals, waits=False)
        target, weapon = scene.token(action.targets[0]), sheet_of(actor).weapons[0]
        seen = exposure(scene.terrain, figure_of(scene, actor), figure_of(scene, target))
        band = sum(range_between(actor, target) > limit for limit in weapon.bands)
        lines = [
            Modifier("skill", level_of(weapon.skill), self.name, base=True),
            Modifier("range", 2 - band, self.name),
        ]
        refusals = (Refusal(self.name),) if seen.concealed else ()
        return Plan(self.name, refusals, modifiers=as_the_gm_says(lines, action, actor))

    def resolve(self, table: Table, action: Action) -> None:
        actor = table.put(facing_its_mark(table.scene, action))
        if action.kind == "move":
            table.put(replace(actor, hex=action.hexes[0]))
            return
        target, need = table.token(action.targets[0]), -total(self.plan(table.scene, action).modifiers)
        if (degree := table.roll("attack", fudge_dice(4), self.name, by=actor, on=target, need=need) - need) >= 0:
            table.hit(target, None, degree + sheet_of(actor).weapons[0].odf)
            table.tell(t("fudge.hits", "{who} hits {whom}.", who=actor.ref, whom=target.ref))

    def begin_turn(self, table: Table, token_id: int) -> None:
        pass

    def end_turn(self, table: Table, token_id: int) -> None:
        pass

    def reach(self, scene: Scene, token: Token) -> tuple[Hex, ...]:
        return ()

    def overlays(self, scene: Scene, selected: Token | None) -> tuple[Shape, ...]:
        return ()


SYSTEM: RuleSystem = Fudge()
