"""Turns a drag into the attack that the GM most likely means."""

from tacmap.rules.api.action import Action
from tacmap.rules.gurps.actions.shoot import shot_of
from tacmap.rules.gurps.actions.spray import angle_to, even_split, shared_out, spray_of
from tacmap.rules.gurps.combat.hit_location import Way
from tacmap.rules.gurps.combat.target import on_cover
from tacmap.rules.gurps.model.body import torso_of
from tacmap.rules.gurps.model.options import RANDOM, options_of
from tacmap.rules.gurps.model.sheet import Sheet, sheet_of
from tacmap.rules.gurps.model.wielded import GUNS, LOBBED, Arm, in_hand
from tacmap.rules.gurps.ranged.odds import odds_of
from tacmap.rules.gurps.ranged.placement import aimed, is_open, through_cover, what_shows
from tacmap.rules.gurps.ranged.setup import attack_of
from tacmap.rules.gurps.ranged.shot import Shot
from tacmap.scene import Scene
from tacmap.schema import replace


def draft(scene: Scene, gesture: Action) -> Action:
    """Raises Refused if there is no weapon or no target."""
    held = in_hand(scene.token(gesture.actor))
    action = replace(gesture, weapon=held.index) if gesture.weapon is None and held else gesture
    arm, options = attack_of(scene, action).arm, options_of(action)
    if len(action.targets) > 1:
        return _spray(scene, action, arm)
    action = _at_the_ground(scene, action, arm)
    if action.hexes and not action.targets and action.cover is None and arm.automatic and not arm.scatters:
        return replace(
            action, kind="suppress", options=replace(options, shots=shared_out(arm.most_shots, len(action.hexes)))
        )
    shots = max(arm.least_shots, min(arm.weapon.burst, arm.most_shots))
    action = replace(action, options=replace(options, shots=shots))
    shot = shot_of(scene, action)
    rested = bool(shot.aim and shot.view and shot.view.seen.past_own_cover and arm.weapon.kind in (*GUNS, "crossbow"))
    return replace(action, options=replace(aimed(shot.attack, _best_way(shot)), braced=rested))


def _spray(scene: Scene, action: Action, arm: Arm) -> Action:
    """From one side to the other, in the direction of the sweep."""
    shooter, swept = scene.token(action.actor), [scene.token(each) for each in action.targets]
    leftwards = angle_to(scene, shooter, swept[0], swept[-1]) < 0
    targets = sorted(swept, key=lambda each: angle_to(scene, shooter, swept[0], each), reverse=leftwards)
    options = replace(options_of(action), shots=even_split(targets, arm.most_shots))
    action = replace(action, kind="spray", targets=tuple(each.id for each in targets), options=options)
    covered = any(shot.closed(shot.way) for shot in spray_of(scene, action).shots)
    return replace(action, options=replace(options, location=RANDOM)) if covered else action


def _at_the_ground(scene: Scene, action: Action, arm: Arm) -> Action:
    """Smoke and brush are no targets, and a grenade is thrown at a place."""
    cover = scene.find_cover(action.cover)
    if cover is None or (cover.standing and cover.full_hp and not (arm.spreads or arm.weapon.kind in LOBBED)):
        return action
    return replace(action, cover=None, hexes=action.hexes or (on_cover(scene, scene.token(action.actor), cover).at,))


def _best_way(shot: Shot) -> Way:
    """The torso if it is in the open, and otherwise whatever promises the most injury. Never blind fire."""
    if not (shot.has_locations and shot.mark.token and shot.view) or shot.blind:
        return shot.way if shot.has_locations else Way(torso_of(Sheet()))
    torso = Way(torso_of(sheet_of(shot.mark.token)))
    if not shot.view.in_cover or (torso.place and shot.view.of(torso.place).level == "exposed"):
        return torso
    ways = [way for way in (what_shows(shot), Way(None), through_cover(shot)) if way and is_open(shot, way)]
    return max(ways, key=lambda way: odds_of(shot, way).expected or 0, default=Way(None))
