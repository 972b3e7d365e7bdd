"""Which locations of its target a shot can be aimed at, and which are the easiest."""

from tacmap.rules.engine.modifiers import total
from tacmap.rules.gurps.combat.hit_location import Placement
from tacmap.rules.gurps.model.body import locations_of
from tacmap.rules.gurps.model.options import RANDOM, AttackOptions
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.rules.gurps.ranged.setup import Attack
from tacmap.rules.gurps.ranged.shot import Shot
from tacmap.rules.gurps.rolls import LEAST_SKILL
from tacmap.schema import replace


def options_for(attack: Attack, placement: Placement) -> AttackOptions:
    """The attack's options, changed to aim at this placement."""
    return replace(
        attack.options,
        location=placement.location.key if placement.location else RANDOM,
        through_cover=placement.through,
    )


def is_open(shot: Shot, placement: Placement) -> bool:
    """Whether the shot can be aimed this way, with an effective skill of at least 3."""
    return shot.closed(placement) is None and total(shot.lines_for(placement)) >= LEAST_SKILL


def easiest_exposed(shot: Shot) -> Placement | None:
    """The easiest location that is in view."""
    assert shot.target.token
    placements = [
        placement
        for location in locations_of(sheet_of(shot.target.token))
        if shot.closed(placement := Placement(location)) is None
    ]
    return max(
        placements,
        key=lambda placement: (
            total(shot.lines_for(placement)),
            placement.location and placement.location.kind == "torso",
        ),
        default=None,
    )


def through_cover(shot: Shot) -> Placement:
    """The placement for shooting through cover: the easiest hidden location, or a random one if blind."""
    assert shot.target.token and shot.view
    locations = locations_of(sheet_of(shot.target.token))
    sheltered = [location for location in locations if shot.view.of(location).level != "exposed"]
    return Placement(None if shot.blind else max(sheltered, key=lambda location: location.penalty, default=None), True)
