"""What falls due as a figure's turn begins and ends."""

from tacmap.rules.engine.resolution import Table
from tacmap.rules.gurps.area.flames import burn_on, stand_in_flames
from tacmap.rules.gurps.area.grenades import burn_fuses
from tacmap.rules.gurps.harm.afflictions import recover_from_stun, suffocate, wear_off
from tacmap.rules.gurps.harm.falling import cease_fire, lose_aim
from tacmap.rules.gurps.model.sheet import sheet_of, state_of, with_state, with_weapon
from tacmap.rules.gurps.special.missiles import abandon, home
from tacmap.rules.gurps.special.tethers import tidy


def begin_turn(table: Table, token_id: int) -> None:
    cease_fire(table, token_id)
    token = table.token(token_id)
    sheet = sheet_of(token)
    for index, weapon in enumerate(sheet.weapons):
        if weapon.alight:
            token = with_weapon(token, index, alight=weapon.alight - 1)
    table.put(
        with_state(
            token,
            up=True,
            maneuver=None,
            acted=False,
            rooted=False,
            moved_yd=0,
            spent=0.0,
            began_at=None,
            steeled=False,
            off_balance=False,
            recovering=False,
            blocked=False,
            dropped_from=(),
            numb={key: seconds - 1 for key, seconds in sheet.state.numb.items() if seconds > 1},
        )
    )
    wear_off(table, token_id)
    tidy(table, token_id, turn_ends=False)
    burn_fuses(table, token_id)
    home(table, token_id)
    burn_on(table, token_id)
    suffocate(table, token_id)
    _feel_shock(table, token_id)


def _feel_shock(table: Table, token_id: int) -> None:
    token = table.token(token_id)
    table.put(with_state(token, shock=sheet_of(token).coming_shock, hurt=0, doubled=False))


def end_turn(table: Table, token_id: int) -> None:
    abandon(table, token_id)
    tidy(table, token_id, turn_ends=True)
    stand_in_flames(table, token_id)
    token = table.token(token_id)
    state = state_of(token)
    if state.maneuver not in ("aim", "concentrate", "ready"):
        token = lose_aim(token)
    ran_yd = state.moved_yd if state.spent else 0
    table.put(
        with_state(
            token, up=False, acted=False, rooted=False, moved_yd=0, spent=0.0, ran_yd=ran_yd, dazed=False, steeled=False
        )
    )
    recover_from_stun(table, token_id)
