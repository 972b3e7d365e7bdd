"""What falls due as a figure's round begins."""

from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.fudge.model.effects import without_watch
from tacmap.rules.fudge.model.sheet import Round, sheet_of, with_round
from tacmap.rules.fudge.model.weapon import Weapon
from tacmap.scene import Token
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
    for foe in filter(None, map(resolution.scene.find, sheet.round.met)):
        resolution.put(_having_forgotten(foe, token_id))


def _having_forgotten(figure: Token, foe_id: int) -> Token:
    """Ends a figure's exchange with a foe whose round is over, in case the figure has had no turn of its own since."""
    met = tuple(each for each in sheet_of(figure).round.met if each != foe_id)
    return with_round(figure, met=met) if met else with_round(figure, met=(), blow_spent=False, defences=0)


def _cooled(weapon: Weapon) -> Weapon:
    use = weapon.use
    return replace(
        weapon, use=replace(use, fired=0, fired_last_round=use.fired > 0, climb=use.climb if use.fired else 0)
    )
