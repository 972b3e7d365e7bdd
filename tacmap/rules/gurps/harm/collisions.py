"""Falls from a height, and the damage of collisions."""

import math
from bisect import bisect_left

from tacmap.rules.engine.dice import MOST_DICE, THREE_D, Dice
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.harm.apply import roll_damage, wound
from tacmap.rules.gurps.harm.falling import fall
from tacmap.rules.gurps.harm.formula import Blow
from tacmap.rules.gurps.model.body import HitLocation, locations_of, torso_of
from tacmap.rules.gurps.model.notation.damage import Damage
from tacmap.rules.gurps.model.places import beneath
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.rules.gurps.model.state import HELPLESS
from tacmap.rules.gurps.rolls import itemised_score, roll_against
from tacmap.scene import Scene, Token
from tacmap.schema import replace
from tacmap.text import t

TERMINAL_VELOCITY = 60
_BREAKFALL_YD = 5


def falling_velocity(yards: float) -> int:
    """The speed in yards a second at the end of a fall."""
    return min(TERMINAL_VELOCITY, round(math.sqrt(21.4 * yards)))


def collision_dice(hp: int, velocity: float) -> Dice:
    """The crushing damage that a body of so many HP deals at this speed."""
    dice = hp * velocity / 100
    if dice < 1:
        return Dice(1, adds=bisect_left((0.25, 0.5), dice) - 3)
    return Dice(min(MOST_DICE, math.floor(dice + 0.5)))


def falling_dice(token: Token, yards: float, soft: bool = False) -> Dice:
    """The crushing damage that a figure takes from a fall that it does not break."""
    return collision_dice(sheet_of(token).full_hp * (1 if soft else 2), falling_velocity(yards))


def fall_from(
    resolution: Resolution, token_id: int, yards: float, soft: bool = False, location: HitLocation | None = None
) -> None:
    """Hurts a figure that has fallen so far, and leaves it prone. The caller moves it.

    `soft` is for hay, swamp or water. The location is random unless it is given.
    """
    token = resolution.token(token_id)
    resolution.log_public(t("gurps.falls_from", "{who} falls {yards} yd.", who=token.ref, yards=round(yards, 1)))
    if _breaks_fall(resolution, token):
        yards -= _BREAKFALL_YD
    if yards <= 0:
        resolution.log_public(t("gurps.lands_unhurt", "{who} lands unhurt.", who=token.ref))
        return
    resolution.log_gm(t("gurps.fall_velocity", "Velocity {velocity}.", velocity=falling_velocity(yards)))
    blow = Blow(Damage(falling_dice(token, yards, soft)), fall=True, wide=True)
    location = location or _random_location(resolution, token)
    wound(resolution, token_id, location, blow, roll_damage(resolution, blow, None, token, "fall_damage"))
    fall(resolution, token_id)


def _breaks_fall(resolution: Resolution, token: Token) -> bool:
    """Rolls Acrobatics, for a figure that has the skill and can use it."""
    skill = next((level for name, level in sheet_of(token).skills.items() if name.lower() == "acrobatics"), None)
    if skill is None or token.has(*HELPLESS, "stunned"):
        return False
    label = t("gurps.acrobatics", "Acrobatics")
    return roll_against(resolution, "acrobatics", label, token, itemised_score(skill, label)).success


def _random_location(resolution: Resolution, token: Token) -> HitLocation:
    sheet = sheet_of(token)
    roll = resolution.roll("location", THREE_D, t("gurps.roll.location", "Hit location"), by=None, on=token)
    return next((each for each in locations_of(sheet) if roll in each.rolls), torso_of(sheet))


def settle_falls(resolution: Resolution, before: Scene) -> None:
    """Brings down whoever has been knocked off an edge since `before`, and any flyer or climber made helpless."""
    for token in resolution.scene.tokens:
        was = before.find(token.id) if token.altitude and not token.vehicle else None
        if was is None:
            continue
        sheet = sheet_of(token)
        clings = "clinging" in sheet.traits and (was.altitude or was.hex == token.hex)
        if token.has("flying") or (was.altitude and sheet.flies) or clings:
            if not token.has(*HELPLESS) or was.has(*HELPLESS):
                continue
        elif was.altitude:  # The GM put it there, on something that the map does not show.
            continue
        scene = resolution.scene
        below = beneath(scene, token)
        resolution.put(
            replace(resolution.token(token.id), level=below.level, altitude=0.0).without_conditions("flying")
        )
        fall_from(resolution, token.id, scene.height_of(token) - scene.elevation(below))
