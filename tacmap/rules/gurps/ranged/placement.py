"""Which locations of its target a shot can be aimed at, and which are the easiest."""

from tacmap.rules.engine.modifiers import total
from tacmap.rules.gurps.combat.hit_location import Way
from tacmap.rules.gurps.model.body import places_of
from tacmap.rules.gurps.model.options import RANDOM, Options
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.rules.gurps.ranged.setup import Attack
from tacmap.rules.gurps.ranged.shot import Shot
from tacmap.rules.gurps.rolls import LEAST_SKILL
from tacmap.schema import replace


def aimed(attack: Attack, way: Way) -> Options:
    return replace(attack.options, location=way.place.key if way.place else RANDOM, through_cover=way.through)


def is_open(shot: Shot, way: Way) -> bool:
    return shot.closed(way) is None and total(shot.lines_for(way)) >= LEAST_SKILL


def what_shows(shot: Shot) -> Way | None:
    """The easiest location that is in view."""
    assert shot.mark.token
    ways = [way for place in places_of(sheet_of(shot.mark.token)) if shot.closed(way := Way(place)) is None]
    return max(
        ways, key=lambda way: (total(shot.lines_for(way)), way.place and way.place.kind == "torso"), default=None
    )


def through_cover(shot: Shot) -> Way:
    assert shot.mark.token and shot.view
    places = places_of(sheet_of(shot.mark.token))
    sheltered = [place for place in places if shot.view.of(place).level != "exposed"]
    return Way(None if shot.blind else max(sheltered, key=lambda place: place.penalty, default=None), True)
