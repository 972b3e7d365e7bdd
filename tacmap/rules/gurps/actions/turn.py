"""What falls due as a figure's turn begins and ends."""

from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.area.flames import keep_burning, stand_in_flames
from tacmap.rules.gurps.area.grenades import burn_fuses
from tacmap.rules.gurps.combat.binding import dry_out
from tacmap.rules.gurps.harm.afflictions import recover_from_stun, suffocate, wear_off
from tacmap.rules.gurps.harm.cycles import run_cycles
from tacmap.rules.gurps.harm.falling import cease_fire, lose_aim
from tacmap.rules.gurps.model.sheet import sheet_of, state_of, with_state, with_weapon
from tacmap.rules.gurps.model.state import Edge
from tacmap.rules.gurps.special.missiles import fly_homing_missiles, lose_unsteered_missiles
from tacmap.rules.gurps.special.tethers import update_snares
from tacmap.schema import replace


def begin_turn(resolution: Resolution, token_id: int) -> None:
    """Resets a figure's turn state, then runs its afflictions, ropes, fuses, missiles, fire and shock."""
    cease_fire(resolution, token_id)
    token = resolution.token(token_id)
    sheet = sheet_of(token)
    for weapon in sheet.weapons:
        if weapon.alight:
            token = with_weapon(token, weapon.id, alight=weapon.alight - 1)
    resolution.put(
        with_state(
            token,
            up=True,
            maneuver=None,
            acted=False,
            rooted=False,
            moved_yd=0,
            spent=0.0,
            began_at=None,
            rolled_to_stay_conscious=False,
            off_balance=False,
            recovering=False,
            blocked=False,
            dropped_from=(),
            guard=None,
            guard_down=False,
            parries=(),
            swung=(),
            attacks=None,
            retreated_from=None,
            poised=None,
            feint=_aged(sheet.state.feint),
            evaluation=_aged(sheet.state.evaluation),
            winded=max(0, sheet.state.winded - 1),
            numb={key: seconds - 1 for key, seconds in sheet.state.numb.items() if seconds > 1},
        )
    )
    wear_off(resolution, token_id)
    update_snares(resolution, token_id, turn_ends=False)
    burn_fuses(resolution, token_id)
    fly_homing_missiles(resolution, token_id)
    keep_burning(resolution, token_id)
    run_cycles(resolution, token_id)
    dry_out(resolution, token_id)
    suffocate(resolution, token_id)
    _feel_shock(resolution, token_id)


def _aged(edge: Edge | None) -> Edge | None:
    """What is left of a Feint or an Evaluate as a turn begins. Each lasts through one more turn."""
    return replace(edge, fresh=False) if edge and edge.fresh else None


def _feel_shock(resolution: Resolution, token_id: int) -> None:
    token = resolution.token(token_id)
    resolution.put(with_state(token, shock=sheet_of(token).coming_shock, hurt=0, doubled=False))


def end_turn(resolution: Resolution, token_id: int) -> None:
    """Ends a figure's turn: settles missiles, ropes, flames and aim, then rolls to recover from stun."""
    lose_unsteered_missiles(resolution, token_id)
    update_snares(resolution, token_id, turn_ends=True)
    stand_in_flames(resolution, token_id)
    token = resolution.token(token_id)
    state = state_of(token)
    if state.maneuver not in ("aim", "concentrate", "ready"):
        token = lose_aim(token)
    ran_yd = state.moved_yd if state.spent else 0
    resolution.put(
        with_state(
            token,
            up=False,
            acted=False,
            rooted=False,
            moved_yd=0,
            spent=0.0,
            ran_yd=ran_yd,
            dazed=False,
            attacks=None,
            rolled_to_stay_conscious=False,
        )
    )
    recover_from_stun(resolution, token_id)
