"""What falls due as a figure's round begins."""

from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.fudge.model.effects import without_watch
from tacmap.rules.fudge.model.sheet import Round, sheet_of
from tacmap.rules.fudge.model.weapon import Weapon
from tacmap.schema import replace


def begin_round(resolution: Resolution, token_id: int) -> None:
    """Resets a figure's round record, and ends its watch and any declared evading or ducking.

    An aim lasts only through a round spent aiming, and a round without fire ends the recoil. An exchange of
    blows on another's turn has already spent this round's action.
    """
    token = resolution.token(token_id)
    sheet = sheet_of(token)
    aim, fresh = sheet.aim if sheet.round.aimed else None, Round(acted=sheet.round.drawn_in)
    rested = replace(sheet, weapons=tuple(map(_cooled, sheet.weapons)), aim=aim, round=fresh)
    if rested != sheet:
        resolution.put(token.with_sheet("fudge", rested).without_conditions(sheet.round.declared or ""))
    resolution.scene = without_watch(resolution.scene, token)


def _cooled(weapon: Weapon) -> Weapon:
    use = weapon.use
    return replace(
        weapon, use=replace(use, fired=0, fired_last_round=use.fired > 0, climb=use.climb if use.fired else 0)
    )
