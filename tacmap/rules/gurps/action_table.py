"""The rule for each kind of GURPS action."""

from collections.abc import Callable

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Plan, Verdict
from tacmap.rules.common.light_actions import LIGHT_RULES
from tacmap.rules.common.spotting import spot_rule
from tacmap.rules.engine.dispatch import ActionRule, NoOptions, by_kind
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.actions.aim import aim, check_aim, check_designate, designate
from tacmap.rules.gurps.actions.defend import DefendOptions, all_out_defense, check_defend, check_pass, do_nothing
from tacmap.rules.gurps.actions.fast_draw import check_fast_draw, fast_draw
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
from tacmap.rules.gurps.actions.melee.hold import check_hold, hold
from tacmap.rules.gurps.actions.melee.ready import ReadyMeleeOptions, check_ready_melee, ready_melee
from tacmap.rules.gurps.actions.melee.smash import check_smash, smash
from tacmap.rules.gurps.actions.melee.strike import check_evaluate, check_strike, evaluate, feint, strike
from tacmap.rules.gurps.actions.melee.wait import WaitOptions, check_melee_wait, melee_wait
from tacmap.rules.gurps.actions.melee.wrestle import CONTESTS, check_contest, check_let_go, let_go, wrestle
from tacmap.rules.gurps.actions.moving.cling import ClingOptions, check_cling, cling, describe_cling
from tacmap.rules.gurps.actions.moving.move import MoveOptions, check_move, move
from tacmap.rules.gurps.actions.moving.posture import PostureOptions, change_posture, check_fly, check_posture, fly
from tacmap.rules.gurps.actions.on_the_map.fight_fire import (
    check_douse,
    check_put_out,
    check_start_fire,
    douse,
    put_out,
    start_fire,
)
from tacmap.rules.gurps.actions.on_the_map.force_door import check_force_door, describe_force_door, force_door
from tacmap.rules.gurps.actions.on_the_map.handle_grenade import (
    GrenadeOptions,
    check_pick_up,
    check_shift,
    check_smother,
    pick_up,
    shift,
    smother,
)
from tacmap.rules.gurps.actions.on_the_map.throw_light import check_throw_light, describe_throw_light, throw_light
from tacmap.rules.gurps.actions.overwatch import check_wait, wait
from tacmap.rules.gurps.actions.ready import ReadyOptions, check_ready, check_ready_shield, ready, ready_shield
from tacmap.rules.gurps.actions.rolls.check import CheckOptions, check, check_check, describe_check
from tacmap.rules.gurps.actions.rolls.first_aid import FirstAidOptions, check_first_aid, describe_first_aid, first_aid
from tacmap.rules.gurps.actions.rolls.fright import (
    FrightOptions,
    SurpriseOptions,
    check_fright,
    check_surprise,
    describe_fright,
    describe_surprise,
    fright,
    surprise,
)
from tacmap.rules.gurps.actions.rolls.healing import HealingOptions, check_healing, describe_healing, healing
from tacmap.rules.gurps.actions.rolls.listen import check_listen, listen
from tacmap.rules.gurps.actions.rolls.spot import roll_to_spot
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
from tacmap.rules.gurps.actions.taking_up import taking_up
from tacmap.rules.gurps.combat.holds import settle_holds
from tacmap.rules.gurps.combat.maneuvers import stays_conscious
from tacmap.rules.gurps.display.action_plans import (
    describe_aim,
    describe_cut,
    describe_harm,
    describe_heal,
    describe_listen,
    describe_move,
    describe_wait,
)
from tacmap.rules.gurps.display.extra_attacks import counting_attacks
from tacmap.rules.gurps.display.shoot_plan import describe_guide, describe_shoot
from tacmap.rules.gurps.display.spray_plan import describe_spray
from tacmap.rules.gurps.display.strike_plan import describe_contest, describe_feint, describe_smash, describe_strike
from tacmap.rules.gurps.display.suppress_plan import describe_suppress
from tacmap.rules.gurps.harm.collisions import settle_falls
from tacmap.rules.gurps.melee.options import StrikeOptions
from tacmap.rules.gurps.model.melee_modes import melee_in_hand, mode_with_id
from tacmap.rules.gurps.model.options import AttackOptions, HoldOptions
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.rules.gurps.ranged.log import log_summary
from tacmap.rules.gurps.special.tethers import ropes_of
from tacmap.scene import Scene
from tacmap.schema import replace

Resolve = Callable[[Resolution, Action], None]


def _effortless(resolve: Resolve) -> Resolve:
    """Wraps an action that calls for no roll to stay conscious."""

    def resolved(resolution: Resolution, action: Action) -> None:
        before = resolution.scene
        resolve(resolution, action)
        settle_falls(resolution, before)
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


def _strike_rule(action: Action) -> ActionRule:
    """The rule that a strike follows: a smash if it points at cover."""
    if action.cover is not None and not action.targets:
        return ACTIONS["smash"]
    return ActionRule("strike", StrikeOptions, check_strike, _strenuous(strike), describe_strike)


def _describe_any_strike(scene: Scene, action: Action, plan: Plan) -> Plan:
    return (_strike_rule(action).describe or describe_strike)(scene, action, plan)


_RULES = (
    ActionRule("shoot", AttackOptions, check_shoot, _strenuous(shoot), describe_shoot),
    ActionRule("spray", AttackOptions, check_spray, _strenuous(spray), describe_spray),
    ActionRule("suppress", AttackOptions, check_suppress, _strenuous(suppress), describe_suppress),
    ActionRule("wait", AttackOptions, check_wait, _strenuous(wait), describe_wait),
    ActionRule("guide", AttackOptions, check_guide, _strenuous(guide), describe_guide),
    ActionRule("throw_back", AttackOptions, check_shoot, _strenuous(shoot), describe_shoot),
    ActionRule("pick_up", GrenadeOptions, check_pick_up, _strenuous(pick_up)),
    ActionRule("smother", GrenadeOptions, check_smother, _strenuous(smother)),
    ActionRule("shift", GrenadeOptions, check_shift, _effortless(shift), takes_turn=False),
    ActionRule("put_out", NoOptions, check_put_out, _strenuous(put_out)),
    ActionRule("douse", NoOptions, check_douse, _effortless(douse), takes_turn=False),
    ActionRule("start_fire", NoOptions, check_start_fire, _effortless(start_fire), takes_turn=False),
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
    ActionRule("harm", HarmOptions, check_harm, _effortless(harm), describe_harm, takes_turn=False),
    ActionRule("heal", HealOptions, check_heal, _effortless(heal), describe_heal, takes_turn=False),
    *(
        ActionRule(kind, StrikeOptions, check_strike, _strenuous(strike), describe_strike)
        for kind in ("slam", "shove", "grapple")
    ),
    ActionRule(
        "strike",
        StrikeOptions,
        lambda scene, action: _strike_rule(action).check(scene, action),
        lambda resolution, action: _strike_rule(action).resolve(resolution, action),
        _describe_any_strike,
    ),
    ActionRule("feint", StrikeOptions, check_strike, _strenuous(feint), describe_feint),
    ActionRule("evaluate", NoOptions, check_evaluate, _strenuous(evaluate)),
    ActionRule("smash", StrikeOptions, check_smash, _strenuous(smash), describe_smash),
    ActionRule("melee_wait", WaitOptions, check_melee_wait, _strenuous(melee_wait)),
    ActionRule("ready_melee", ReadyMeleeOptions, check_ready_melee, _strenuous(ready_melee)),
    *(ActionRule(kind, NoOptions, check_contest, _strenuous(wrestle), describe_contest) for kind in CONTESTS),
    ActionRule("let_go", NoOptions, check_let_go, _effortless(let_go)),
    ActionRule("cling", ClingOptions, check_cling, _strenuous(cling), describe_cling),
    ActionRule("fly", NoOptions, check_fly, _effortless(fly)),
    ActionRule("check", CheckOptions, check_check, _effortless(check), describe_check, takes_turn=False),
    ActionRule("first_aid", FirstAidOptions, check_first_aid, _strenuous(first_aid), describe_first_aid),
    ActionRule("healing", HealingOptions, check_healing, _strenuous(healing), describe_healing),
    ActionRule("fright", FrightOptions, check_fright, _effortless(fright), describe_fright, takes_turn=False),
    ActionRule("surprise", SurpriseOptions, check_surprise, _effortless(surprise), describe_surprise),
    ActionRule("fall", FallOptions, check_fall, _effortless(take_fall), describe_fall, takes_turn=False),
    ActionRule("force_door", NoOptions, check_force_door, _strenuous(force_door), describe_force_door),
    *LIGHT_RULES,
    ActionRule("throw_light", NoOptions, check_throw_light, _strenuous(throw_light), describe_throw_light),
    spot_rule(roll_to_spot),
    ActionRule("fast_draw", NoOptions, check_fast_draw, _strenuous(fast_draw)),
    ActionRule("hold", HoldOptions, check_hold, hold, takes_turn=False),
)
ACTIONS = by_kind(*(taking_up(counting_attacks(rule)) for rule in _RULES))
