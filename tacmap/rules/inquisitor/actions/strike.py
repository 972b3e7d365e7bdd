"""The `strike` and `charge` actions."""

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Verdict
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.inquisitor.actions.move import dangers, walk
from tacmap.rules.inquisitor.combat.engagement import catch_breath
from tacmap.rules.inquisitor.combat.spending import overtime_warnings, spend_actions
from tacmap.rules.inquisitor.melee.break_off import break_off_warning, breaks_off, left_behind
from tacmap.rules.inquisitor.melee.resolve import exchange
from tacmap.rules.inquisitor.melee.setup import Strike, strike_of
from tacmap.rules.inquisitor.model.sheet import sheet_of, with_turn_record
from tacmap.scene import Scene, Token
from tacmap.schema import replace
from tacmap.text import t


def _abandoned(scene: Scene, actor: Token, strike: Strike) -> list[Token]:
    """Returns the foes that a charge at someone else must first break off from."""
    return left_behind(scene, actor, strike.way) if strike.way and strike.opening == "charges" else []


def check_strike(scene: Scene, action: Action) -> Verdict:
    actor, strike = scene.token(action.actor), strike_of(scene, action)
    whom = strike.target.ref if isinstance(strike.target, Token) else strike.target.label
    warnings = [warning for _, warning in dangers(scene, actor, strike.way)] if strike.way else []
    if foes := _abandoned(scene, actor, strike):
        warnings.append(break_off_warning(foes))
    title = t("inq.title.attack", "{who} → {whom}", who=actor.ref, whom=whom)
    return Verdict(title, strike.refusals, attack=True, warnings=(*warnings, *overtime_warnings(actor, strike.cost)))


def strike(resolution: Resolution, action: Action) -> None:
    """Resolves a `strike` or a `charge`: spends the actions, makes any run into reach, and rolls the blow."""
    actor, planned = resolution.token(action.actor), strike_of(resolution.scene, action)
    cost, before = planned.cost, sheet_of(actor).this_turn
    if planned.way:
        if foes := _abandoned(resolution.scene, actor, planned):
            actor, cost = resolution.put(spend_actions(actor)), cost - 1
            if not breaks_off(resolution, actor, foes, "best" if action.turn_to_face else "parry"):
                return
        if not walk(resolution, spend_actions(actor, cost), planned.way, charging=planned.opening == "charges"):
            return
        planned = strike_of(resolution.scene, replace(action, kind="strike"), charged=planned.opening == "charges")
        cost = 0
    first_of_two = planned.options.two_weapons and not before.other_hand_due
    attacker = with_turn_record(spend_actions(planned.attacker, cost), other_hand_due=first_of_two)
    exchange(resolution, planned._replace(attacker=attacker, cost=planned.cost or 1))
    if isinstance(planned.target, Token):
        catch_breath(resolution, actor.id)
