"""Turns a drag into the attack that the GM most likely means."""

from tacmap.rules.action import Action
from tacmap.rules.gurps.acting import options_of
from tacmap.rules.gurps.arms import GUNS, in_hand
from tacmap.rules.gurps.attack import attack_of
from tacmap.rules.gurps.body import torso_of
from tacmap.rules.gurps.odds import odds_of
from tacmap.rules.gurps.panel import aimed, is_open, through_cover, what_shows
from tacmap.rules.gurps.sheet import sheet_of
from tacmap.rules.gurps.shooting import shot_of
from tacmap.rules.gurps.shot import Shot, Way
from tacmap.scene import Scene
from tacmap.schema import replace


def draft(scene: Scene, gesture: Action) -> Action:
    """Raises Refused if there is no weapon or no target."""
    held = in_hand(scene.token(gesture.actor))
    action = replace(gesture, weapon=held.index) if gesture.weapon is None and held else gesture
    arm, options = attack_of(scene, action).arm, options_of(action)
    shots = max(arm.least_shots, min(arm.weapon.burst, arm.most_shots))
    action = replace(action, options=replace(options, shots=shots))
    shot = shot_of(scene, action)
    rested = bool(shot.aim and shot.view and shot.view.seen.past_own_cover and arm.weapon.kind in (*GUNS, "crossbow"))
    return replace(action, options=replace(aimed(shot.attack, _best_way(shot)), braced=rested))


def _best_way(shot: Shot) -> Way:
    """The torso if it is in the open, and otherwise whatever promises the most injury. Never blind fire."""
    if not (shot.has_locations and shot.mark.token and shot.view) or shot.blind:
        return shot.way
    torso = Way(torso_of(sheet_of(shot.mark.token)))
    if not shot.view.in_cover or (torso.place and shot.view.of(torso.place).level == "exposed"):
        return torso
    ways = [way for way in (what_shows(shot), Way(None), through_cover(shot)) if way and is_open(shot, way)]
    return max(ways, key=lambda way: odds_of(shot, way).expected or 0, default=Way(None))
