"""GURPS behind the rule-system protocol."""

from collections.abc import Callable, Mapping
from typing import Any

from tacmap.geometry.body import Body
from tacmap.geometry.hexes import Hex
from tacmap.rules.api.action import Action, Gesture
from tacmap.rules.api.plan import Verdict
from tacmap.rules.api.protocol import Offer, RuleSystem
from tacmap.rules.api.senses import Senses
from tacmap.rules.api.shapes import Shape
from tacmap.rules.api.status import Score, Status
from tacmap.rules.api.survey import Survey
from tacmap.rules.common.figures import figure_of
from tacmap.rules.common.weapons import find_weapon
from tacmap.rules.engine.dispatch import ActionRule, NoOptions, by_kind
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.actions.aim import aim, check_aim, check_designate, designate
from tacmap.rules.gurps.actions.check import CheckOptions, check, check_check, describe_check
from tacmap.rules.gurps.actions.defend import DefendOptions, all_out_defense, check_defend, check_pass, do_nothing
from tacmap.rules.gurps.actions.draft import draft
from tacmap.rules.gurps.actions.fight_fire import (
    check_douse,
    check_put_out,
    check_start_fire,
    douse,
    put_out,
    start_fire,
)
from tacmap.rules.gurps.actions.first_aid import FirstAidOptions, check_first_aid, describe_first_aid, first_aid
from tacmap.rules.gurps.actions.fright import (
    FrightOptions,
    SurpriseOptions,
    check_fright,
    check_surprise,
    describe_fright,
    describe_surprise,
    fright,
    surprise,
)
from tacmap.rules.gurps.actions.gm import (
    FallOptions,
    HarmOptions,
    HealOptions,
    check_fall,
    check_harm,
    check_heal,
    describe_fall,
    harm,
    heal,
    take_fall,
)
from tacmap.rules.gurps.actions.guide import check_guide, guide
from tacmap.rules.gurps.actions.handle_grenade import (
    GrenadeOptions,
    check_pick_up,
    check_shift,
    check_smother,
    pick_up,
    shift,
    smother,
)
from tacmap.rules.gurps.actions.listen import check_listen, listen
from tacmap.rules.gurps.actions.melee.ready import ReadyMeleeOptions, check_ready_melee, ready_melee
from tacmap.rules.gurps.actions.melee.smash import check_smash, smash
from tacmap.rules.gurps.actions.melee.strike import check_evaluate, check_strike, evaluate, feint, strike
from tacmap.rules.gurps.actions.melee.wait import check_melee_wait, melee_wait, poised_figures
from tacmap.rules.gurps.actions.melee.wrestle import CONTESTS, check_contest, check_let_go, let_go, wrestle
from tacmap.rules.gurps.actions.move import MoveOptions, check_move, move
from tacmap.rules.gurps.actions.overwatch import check_wait, wait
from tacmap.rules.gurps.actions.posture import PostureOptions, change_posture, check_fly, check_posture, fly
from tacmap.rules.gurps.actions.ready import ReadyOptions, check_ready, check_ready_shield, ready, ready_shield
from tacmap.rules.gurps.actions.ropes import (
    CutOptions,
    check_cut,
    check_escape,
    check_pull,
    check_release,
    cut,
    escape,
    pull,
    release,
)
from tacmap.rules.gurps.actions.shoot import check_shoot, shoot
from tacmap.rules.gurps.actions.spray import check_spray, spray
from tacmap.rules.gurps.actions.suppress import check_suppress, suppress
from tacmap.rules.gurps.actions.turn import begin_turn, end_turn
from tacmap.rules.gurps.combat.holds import settle_holds
from tacmap.rules.gurps.combat.maneuvers import stays_conscious
from tacmap.rules.gurps.combat.movement import reach
from tacmap.rules.gurps.display.action_plans import (
    describe_aim,
    describe_cut,
    describe_harm,
    describe_heal,
    describe_listen,
    describe_move,
    describe_wait,
)
from tacmap.rules.gurps.display.odds_map import ShotSurvey
from tacmap.rules.gurps.display.offers import offers_for
from tacmap.rules.gurps.display.overlays import overlays_of
from tacmap.rules.gurps.display.shoot_plan import describe_guide, describe_shoot
from tacmap.rules.gurps.display.spray_plan import describe_spray
from tacmap.rules.gurps.display.status import status_of
from tacmap.rules.gurps.display.strike_plan import describe_contest, describe_feint, describe_smash, describe_strike
from tacmap.rules.gurps.display.strike_shapes import reach_shape
from tacmap.rules.gurps.display.suppress_plan import describe_suppress
from tacmap.rules.gurps.melee.options import MELEE_RULES, StrikeOptions
from tacmap.rules.gurps.model.body import BOTTLE, WEAPON, locations_of
from tacmap.rules.gurps.model.effects import EFFECT_TYPES
from tacmap.rules.gurps.model.melee_modes import melee_in_hand, mode_with_id, with_melee
from tacmap.rules.gurps.model.melee_weapon import MeleeWeapon
from tacmap.rules.gurps.model.options import OPTIONAL_RULES, AttackOptions
from tacmap.rules.gurps.model.sheet import Sheet, sheet_of, state_of, with_state, with_weapon
from tacmap.rules.gurps.model.state import CONDITIONS
from tacmap.rules.gurps.model.weapon import Weapon
from tacmap.rules.gurps.model.wielded import in_hand, wielded_weapons
from tacmap.rules.gurps.ranged.log import log_summary
from tacmap.rules.gurps.special.tethers import ropes_of
from tacmap.rules.gurps.tables import range_modifier
from tacmap.scene import Scene, Token
from tacmap.schema import Record, replace
from tacmap.text import Text, t

Resolve = Callable[[Resolution, Action], None]


def _effortless(resolve: Resolve) -> Resolve:
    """Wraps an action that calls for no roll to stay conscious."""

    def resolved(resolution: Resolution, action: Action) -> None:
        resolve(resolution, action)
        settle_holds(resolution)
        log_summary(resolution)

    return resolved


def _strenuous(resolve: Resolve) -> Resolve:
    """Wraps an action that a figure at 0 HP or 0 FP must roll to stay conscious for."""

    def resolved(resolution: Resolution, action: Action) -> None:
        if stays_conscious(resolution, action.actor):
            resolve(resolution, action)

    return _effortless(resolved)


def _ready_rule(scene: Scene, action: Action) -> tuple[ActionRule, Action]:
    """The rule that a Ready follows, and the action in that rule's terms.

    With no weapon named, it goes to a net, a rope or an unready shield first.
    """
    actor = scene.token(action.actor)
    sheet = sheet_of(actor)
    if action.weapon is None:
        if actor.has("entangled"):
            return ACTIONS["escape"], action
        if ropes_of(scene, actor):
            return ACTIONS["pull"], action
        if sheet.state.shield_down:
            return ACTIONS["ready_shield"], action
    if mode := melee_in_hand(sheet) if action.weapon is None else mode_with_id(sheet, action.weapon):
        return ACTIONS["ready_melee"], replace(action, weapon=mode.id, options=ReadyMeleeOptions())
    return ActionRule("ready", ReadyOptions, check_ready, _strenuous(ready)), action


def _check_any_ready(scene: Scene, action: Action) -> Verdict:
    rule, action = _ready_rule(scene, action)
    return rule.check(scene, action)


def _any_ready(resolution: Resolution, action: Action) -> None:
    rule, action = _ready_rule(resolution.scene, action)
    rule.resolve(resolution, action)


ACTIONS = by_kind(
    ActionRule("shoot", AttackOptions, check_shoot, _strenuous(shoot), describe_shoot),
    ActionRule("spray", AttackOptions, check_spray, _strenuous(spray), describe_spray),
    ActionRule("suppress", AttackOptions, check_suppress, _strenuous(suppress), describe_suppress),
    ActionRule("wait", AttackOptions, check_wait, _strenuous(wait), describe_wait),
    ActionRule("guide", AttackOptions, check_guide, _strenuous(guide), describe_guide),
    ActionRule("throw_back", AttackOptions, check_shoot, _strenuous(shoot), describe_shoot),
    ActionRule("pick_up", GrenadeOptions, check_pick_up, _strenuous(pick_up)),
    ActionRule("smother", GrenadeOptions, check_smother, _strenuous(smother)),
    ActionRule("shift", GrenadeOptions, check_shift, _effortless(shift)),
    ActionRule("put_out", NoOptions, check_put_out, _strenuous(put_out)),
    ActionRule("douse", NoOptions, check_douse, _effortless(douse)),
    ActionRule("start_fire", NoOptions, check_start_fire, _effortless(start_fire)),
    ActionRule("escape", NoOptions, check_escape, _strenuous(escape)),
    ActionRule("cut", CutOptions, check_cut, _strenuous(cut), describe_cut),
    ActionRule("pull", NoOptions, check_pull, _strenuous(pull)),
    ActionRule("release", NoOptions, check_release, _effortless(release)),
    ActionRule("listen", NoOptions, check_listen, _effortless(listen), describe_listen),
    ActionRule("move", MoveOptions, check_move, _strenuous(move), describe_move),
    ActionRule("aim", AttackOptions, check_aim, _strenuous(aim), describe_aim),
    ActionRule("designate", NoOptions, check_designate, _strenuous(designate)),
    ActionRule("ready", ReadyOptions, _check_any_ready, _any_ready),
    ActionRule("ready_shield", NoOptions, check_ready_shield, _strenuous(ready_shield)),
    ActionRule("posture", PostureOptions, check_posture, _strenuous(change_posture)),
    ActionRule("defend", DefendOptions, check_defend, _strenuous(all_out_defense)),
    ActionRule("pass", NoOptions, check_pass, _effortless(do_nothing)),
    ActionRule("harm", HarmOptions, check_harm, _effortless(harm), describe_harm),
    ActionRule("heal", HealOptions, check_heal, _effortless(heal), describe_heal),
    *(
        ActionRule(kind, StrikeOptions, check_strike, _strenuous(strike), describe_strike)
        for kind in ("strike", "slam", "shove", "grapple")
    ),
    ActionRule("feint", StrikeOptions, check_strike, _strenuous(feint), describe_feint),
    ActionRule("evaluate", NoOptions, check_evaluate, _strenuous(evaluate)),
    ActionRule("smash", StrikeOptions, check_smash, _strenuous(smash), describe_smash),
    ActionRule("melee_wait", NoOptions, check_melee_wait, _strenuous(melee_wait)),
    ActionRule("ready_melee", ReadyMeleeOptions, check_ready_melee, _strenuous(ready_melee)),
    *(ActionRule(kind, NoOptions, check_contest, _strenuous(wrestle), describe_contest) for kind in CONTESTS),
    ActionRule("let_go", NoOptions, check_let_go, _effortless(let_go)),
    ActionRule("fly", NoOptions, check_fly, _effortless(fly)),
    ActionRule("check", CheckOptions, check_check, _effortless(check), describe_check),
    ActionRule("first_aid", FirstAidOptions, check_first_aid, _strenuous(first_aid), describe_first_aid),
    ActionRule("fright", FrightOptions, check_fright, _effortless(fright), describe_fright),
    ActionRule("surprise", SurpriseOptions, check_surprise, _effortless(surprise), describe_surprise),
    ActionRule("fall", FallOptions, check_fall, _effortless(take_fall), describe_fall),
)


class Gurps:
    """The RuleSystem for GURPS 4e."""

    id = "gurps"
    name = t("system.gurps", "GURPS 4e")
    sheet_type: type[Record] = Sheet
    weapon_type: type[Record] = Weapon
    melee_type: type[Record] = MeleeWeapon
    effect_types = EFFECT_TYPES
    actions = ACTIONS
    conditions: Mapping[str, Text] = CONDITIONS
    optional_rules: Mapping[str, Text] = OPTIONAL_RULES | MELEE_RULES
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
        sheet = sheet_of(token)
        return with_state(token, in_hand=weapon) if find_weapon((*sheet.weapons, *sheet.melee), weapon) else token

    def after_removing(self, token: Token, weapon: int) -> Token:
        state = state_of(token)
        return with_state(
            token,
            aim=None if state.aim and state.aim.weapon == weapon else state.aim,
            off_hand=None if state.off_hand == weapon else state.off_hand,
            poised=None if state.poised == weapon else state.poised,
        )

    def with_weapon_edited(self, token: Token, weapon: int, changes: Mapping[str, Any]) -> Token:
        return with_melee(with_weapon(token, weapon, **changes), weapon, **changes)

    def offers(self, scene: Scene, token: Token) -> tuple[Offer, ...]:
        return offers_for(scene, token)

    def draft(self, scene: Scene, gesture: Gesture) -> Action:
        return draft(scene, gesture)

    def begin_turn(self, resolution: Resolution, token_id: int) -> None:
        begin_turn(resolution, token_id)
        settle_holds(resolution)
        log_summary(resolution)

    def end_turn(self, resolution: Resolution, token_id: int) -> None:
        end_turn(resolution, token_id)

    def survey(self, scene: Scene, action: Action) -> Survey:
        return ShotSurvey(scene, action)

    def reach(self, scene: Scene, token: Token) -> tuple[Hex, ...]:
        return reach(scene, token)

    def overlays(self, scene: Scene, selected: Token | None) -> tuple[Shape, ...]:
        waiting = ((each, mode_with_id(sheet_of(each), state_of(each).poised)) for each in poised_figures(scene))
        return (*overlays_of(scene, selected), *(reach_shape(each, mode, "warning") for each, mode in waiting if mode))

    def location_labels(self, token: Token) -> Mapping[str, Text]:
        return {each.key: each.label for each in (*locations_of(sheet_of(token)), WEAPON, BOTTLE)}

    def body(self, scene: Scene, token: Token) -> Body:
        wielded = in_hand(token)
        return figure_of(scene, token, sheet_of(token).scale, bool(wielded and wielded.two_handed))

    def scores(self, token: Token) -> tuple[Score, ...]:
        return ()

    def senses(self, token: Token) -> Senses:
        sheet = sheet_of(token)
        return Senses(token.has("blind"), sheet.night_vision, bool({"dark_vision", "infravision"} & {*sheet.traits}))


SYSTEM: RuleSystem = Gurps()
