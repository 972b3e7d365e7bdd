"""Falls from a floor's edge."""

from tacmap.rules.engine.dice import D100, parse_dice
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.inquisitor.harm.apply import knock_down, take_hit
from tacmap.rules.inquisitor.model.sheet import sheet_of
from tacmap.rules.inquisitor.tables import LOCATION_BY_ROLL, LOCATIONS
from tacmap.text import t

YARDS_A_ROLL = 2
MOST_ROLLS = 20


def fall(resolution: Resolution, token_id: int, yards: float) -> None:
    """Hurts a figure that has landed from a height, on one location, and leaves it prone."""
    token = resolution.token(token_id)
    resolution.log_public(t("inq.falls_yards", "{who} falls {yards} yd.", who=token.ref, yards=round(yards)))
    if times := min(int(yards // YARDS_A_ROLL), MOST_ROLLS):
        roll = resolution.roll("location", D100, t("inq.roll.location", "Hit location"), by=token, on=token)
        location, dice = LOCATION_BY_ROLL[roll], parse_dice(sheet_of(token).fall_damage)
        label = t("inq.roll.fall", "Falling damage ({location})", location=LOCATIONS[location])
        damage = sum(resolution.roll("fall", dice, label, by=token, on=token) for _ in range(times))
        take_hit(resolution, token, location, max(0, damage), "solid", field=False)
    knock_down(resolution, token_id)
