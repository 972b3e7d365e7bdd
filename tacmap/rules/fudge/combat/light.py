"""What the light at a target does to an attack."""

from tacmap.rules.api.senses import Senses
from tacmap.rules.common.perception import Perception
from tacmap.rules.fudge.model.sheet import sheet_of
from tacmap.scene import Position, Scene, Token
from tacmap.text import Text, t

DARK_FROM = 4
PITCH_DARK = 10
DARKNESS = t("fudge.darkness", "Darkness")


def senses_of(token: Token) -> Senses:
    sheet = sheet_of(token)
    return Senses(night_vision=sheet.night_vision, sees_in_the_dark=sheet.dark_vision)


def is_pitch_dark(scene: Scene, observer: Token, place: Position) -> bool:
    return Perception(scene).darkness_for(observer, place) >= PITCH_DARK


def light_on(scene: Scene, observer: Token, place: Position) -> tuple[bool, Text | None]:
    """Returns whether a place is too dark for the observer, and words for why it is or is not.

    There are no words where the light is good enough anyway.
    """
    perception = Perception(scene)
    darkness, why = perception.darkness_line(observer, place)
    if darkness >= DARK_FROM:
        return True, why
    shade = perception.shade(place, observer)
    return False, why if shade.source or shade.darkness >= DARK_FROM else None
