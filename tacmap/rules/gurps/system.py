"""GURPS behind the rule-system protocol.

Only what a first picture needs is imported at the top. The rest, which is most of the system, loads on first use.
"""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from tacmap.geometry.body import Body
from tacmap.geometry.hexes import Hex
from tacmap.rules.api.action import Action, Gesture
from tacmap.rules.api.aftermath import Aftermath
from tacmap.rules.api.protocol import Offer, RuleSystem
from tacmap.rules.api.senses import Senses
from tacmap.rules.api.shapes import Shape
from tacmap.rules.api.status import Score, Status
from tacmap.rules.api.survey import Survey
from tacmap.rules.common.figures import figure_of
from tacmap.rules.common.light_actions import light_at_turn_start
from tacmap.rules.engine.dispatch import ActionRules
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.combat.movement import reach
from tacmap.rules.gurps.display.status import status_in
from tacmap.rules.gurps.melee.options import MELEE_RULES
from tacmap.rules.gurps.model.body import BOTTLE, WEAPON, locations_of
from tacmap.rules.gurps.model.effects import EFFECT_TYPES
from tacmap.rules.gurps.model.hands import equipped, with_picked, without_weapon
from tacmap.rules.gurps.model.in_hand import in_hand, ranged_held, wielded_weapons
from tacmap.rules.gurps.model.melee_modes import mode_with_id, with_melee
from tacmap.rules.gurps.model.melee_weapon import MeleeWeapon
from tacmap.rules.gurps.model.options import OPTIONAL_RULES
from tacmap.rules.gurps.model.sheet import Sheet, sheet_of, state_of, with_state, with_weapon
from tacmap.rules.gurps.model.state import CONDITIONS
from tacmap.rules.gurps.model.weapon import Weapon
from tacmap.rules.gurps.tables import range_modifier
from tacmap.scene import Scene, Token
from tacmap.schema import Record
from tacmap.text import Text, t, verbatim

_ATTRIBUTES = ("st", "dx", "iq", "ht", "will", "per")


class Gurps:
    """The RuleSystem for GURPS 4e."""

    id = "gurps"
    name = t("system.gurps", "GURPS 4e")
    sheet_type: type[Record] = Sheet
    weapon_type: type[Record] = Weapon
    melee_type: type[Record] = MeleeWeapon
    effect_types = EFFECT_TYPES
    conditions: Mapping[str, Text] = CONDITIONS
    optional_rules: Mapping[str, Text] = OPTIONAL_RULES | MELEE_RULES
    switches: tuple[str, ...] = ("strays", "overpenetration", "malfunctions", "minor_foes_drop", "attack_ends_turn")
    protection_label = t("gurps.protection", "Cover DR")
    harm_hint = t("harm.hint", "Damage before armour. +5 heals")
    dice_example = "3d vs 12"

    @cached_property
    def actions(self) -> ActionRules:
        from tacmap.rules.gurps.action_table import ACTIONS

        return ACTIONS

    @cached_property
    def aftermath(self) -> Aftermath:
        from tacmap.rules.gurps.actions.end_fight import AFTERMATH

        return AFTERMATH

    def status(self, scene: Scene, token: Token) -> Status:
        return status_in(scene, token)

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

    def with_weapon_in_hand(self, token: Token, weapon: int, at_once: bool = True) -> Token:
        return with_picked(token, weapon, at_once)

    def equipped(self, token: Token) -> Token:
        return equipped(token)

    def after_removing(self, token: Token, weapon: int) -> Token:
        state = state_of(token := without_weapon(token, weapon))
        return with_state(
            token,
            aim=None if state.aim and state.aim.weapon == weapon else state.aim,
            off_hand=None if state.off_hand == weapon else state.off_hand,
            poised=None if state.poised == weapon else state.poised,
        )

    def with_weapon_edited(self, token: Token, weapon: int, changes: Mapping[str, Any]) -> Token:
        return with_melee(with_weapon(token, weapon, **changes), weapon, **changes)

    def offers(self, scene: Scene, token: Token) -> tuple[Offer, ...]:
        from tacmap.rules.gurps.display.offers import offers_for

        return offers_for(scene, token)

    def draft(self, scene: Scene, gesture: Gesture) -> Action:
        from tacmap.rules.gurps.actions.draft import draft

        return draft(scene, gesture)

    def begin_turn(self, resolution: Resolution, token_id: int) -> None:
        from tacmap.rules.gurps.actions.turn import begin_turn
        from tacmap.rules.gurps.combat.holds import settle_holds
        from tacmap.rules.gurps.harm.collisions import settle_falls
        from tacmap.rules.gurps.ranged.log import log_summary

        light_at_turn_start(resolution, token_id)
        before = resolution.scene
        begin_turn(resolution, token_id)
        settle_falls(resolution, before)
        settle_holds(resolution)
        log_summary(resolution)

    def end_turn(self, resolution: Resolution, token_id: int) -> None:
        from tacmap.rules.gurps.actions.turn import end_turn
        from tacmap.rules.gurps.harm.collisions import settle_falls

        before = resolution.scene
        end_turn(resolution, token_id)
        settle_falls(resolution, before)

    def survey(self, scene: Scene, action: Action) -> Survey:
        from tacmap.rules.gurps.display.odds_map import ShotSurvey

        return ShotSurvey(scene, action)

    def reach(self, scene: Scene, token: Token) -> tuple[Hex, ...]:
        return reach(scene, token)

    def walking_reach(self, scene: Scene, token: Token) -> tuple[Hex, ...]:
        return ()

    def overlays(self, scene: Scene, selected: Token | None) -> tuple[Shape, ...]:
        if not (
            selected
            or scene.effects
            or any(each.conditions or state_of(each).poised is not None for each in scene.tokens)
        ):
            return ()
        from tacmap.rules.gurps.actions.melee.wait import poised_figures
        from tacmap.rules.gurps.display.overlays import overlays_of
        from tacmap.rules.gurps.display.strike_shapes import reach_shape

        waiting = ((each, mode_with_id(sheet_of(each), state_of(each).poised)) for each in poised_figures(scene))
        return (*overlays_of(scene, selected), *(reach_shape(each, mode, "warning") for each, mode in waiting if mode))

    def location_labels(self, token: Token) -> Mapping[str, Text]:
        return {each.key: each.label for each in (*locations_of(sheet_of(token)), WEAPON, BOTTLE)}

    def body(self, scene: Scene, token: Token) -> Body:
        wielded = ranged_held(token)
        return figure_of(scene, token, sheet_of(token).scale, bool(wielded and wielded.two_handed))

    def scores(self, token: Token) -> tuple[Score, ...]:
        from tacmap.rules.gurps.actions.rolls.check import scores
        from tacmap.rules.gurps.display.weapon_skills import is_weapon_skill

        weapons = {each.name for each in sheet_of(token).weapons} | {each.name for each in sheet_of(token).melee}
        return tuple(
            Score(key, label, verbatim(level), key in _ATTRIBUTES, key in weapons or is_weapon_skill(key))
            for key, (label, level) in scores(token).items()
        )

    def senses(self, token: Token) -> Senses:
        sheet = sheet_of(token)
        return Senses(
            token.has("blind"),
            sheet.night_vision,
            "dark_vision" in sheet.traits,
            "infravision" in sheet.traits,
            vision=sheet.perception + sheet.acute_vision,
            size=sheet.sm,
            ablaze=token.has("burning", "ablaze", "clinging"),
            arc=360 if "360_vision" in sheet.traits else 240 if "peripheral_vision" in sheet.traits else 180,
        )


SYSTEM: RuleSystem = Gurps()
