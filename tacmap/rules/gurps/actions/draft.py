"""Turns a drag into the attack that the GM most likely means."""

from tacmap.rules.api.action import Action, Gesture
from tacmap.rules.common.light_actions import has_lamp
from tacmap.rules.common.lighting import is_daylit
from tacmap.rules.engine.resolution import Refused
from tacmap.rules.gurps.actions.shoot import shot_of
from tacmap.rules.gurps.actions.spray import angle_to, even_split, shared_out, spray_of
from tacmap.rules.gurps.actions.taking_up import armed_for
from tacmap.rules.gurps.combat.hit_location import Placement
from tacmap.rules.gurps.combat.target import cover_target
from tacmap.rules.gurps.melee.blows import can_land, merit
from tacmap.rules.gurps.melee.options import StrikeOptions
from tacmap.rules.gurps.melee.setup import at_an_open_location, strike_of
from tacmap.rules.gurps.model.attacks import attack_under_way, is_spent, limbs_used, spare_weapons
from tacmap.rules.gurps.model.body import torso_of
from tacmap.rules.gurps.model.in_hand import any_mode, in_hand
from tacmap.rules.gurps.model.melee_modes import Mode, listed_modes, melee_in_hand, mode_with_id, punch
from tacmap.rules.gurps.model.options import RANDOM, AttackOptions, options_of
from tacmap.rules.gurps.model.sheet import Sheet, sheet_of
from tacmap.rules.gurps.model.wielded import GUNS, LOBBED, Wielded
from tacmap.rules.gurps.ranged.odds import odds_of
from tacmap.rules.gurps.ranged.placement import easiest_exposed, is_open, options_for, through_cover
from tacmap.rules.gurps.ranged.setup import attack_of
from tacmap.rules.gurps.ranged.shot import Shot
from tacmap.scene import Scene
from tacmap.schema import replace


def draft(scene: Scene, gesture: Gesture) -> Action:
    """Makes a drag a strike, shot, spray or suppression, with likely options."""
    if gesture.weapon is None and (spare := _spare_weapon(scene, gesture)) is not None:
        gesture = replace(gesture, weapon=spare)
    if mode := _melee_mode(scene, gesture):
        return _blow(scene, replace(gesture, weapon=mode.id))
    action = gesture.as_action("shoot", AttackOptions())
    try:
        return _filled_in(scene, action)
    except Refused:  # The plan will say why.
        return action


def _spare_weapon(scene: Scene, gesture: Gesture) -> int | None:
    """What a further attack of the turn uses, if the figure's own pick has had its attack and the GM made no other."""
    sheet = sheet_of(token := scene.token(gesture.actor))
    if not (made := attack_under_way(sheet)) or made.picked:
        return None
    picked, used = any_mode(sheet, sheet.state.in_hand), limbs_used(sheet)
    if picked is None or not is_spent(sheet, picked, used):
        return None
    spare = spare_weapons(sheet, picked, used)
    modes = [each for each in listed_modes(sheet) if each.weapon in spare]
    foe = scene.find(gesture.targets[-1]) if gesture.targets else None
    if foe and (able := [each for each in modes if can_land(scene, token, foe, each)]):
        return max(able, key=lambda each: merit(each, foe)).id
    ranged = (each.id for each in sheet.weapons if each in spare)
    return next(ranged, max(modes, key=lambda each: each.longest).id if modes and foe else None)


def _melee_mode(scene: Scene, gesture: Gesture) -> Mode | None:
    """The melee mode that a drag uses, or None if it shoots. A figure whose sheet lists no weapon punches."""
    token = scene.token(gesture.actor)
    sheet = sheet_of(token)
    if gesture.weapon is not None:
        return mode_with_id(sheet, gesture.weapon)
    barehanded = "gurps" in token.sheets and not sheet.weapons and "vehicle" not in sheet.traits
    return melee_in_hand(sheet) or (punch(sheet) if barehanded else None)


def _blow(scene: Scene, gesture: Gesture) -> Action:
    """Makes a strike at the torso, or at what can be reached if that cannot. At cover it is a smash."""
    if gesture.cover is not None and not gesture.targets:
        return gesture.as_action("smash", StrikeOptions())
    action = replace(gesture, targets=gesture.targets[-1:]).as_action("strike", StrikeOptions())
    try:
        return at_an_open_location(strike_of(armed_for(scene, action), action)).action
    except Refused:
        return action


def _filled_in(scene: Scene, plain: Action) -> Action:
    held = in_hand(scene.token(plain.actor))
    action = replace(plain, weapon=held.id) if plain.weapon is None and held else plain
    wielded, options = attack_of(scene, action).wielded, options_of(action)
    if len(action.targets) > 1:
        return _spray(scene, action, wielded)
    action = _at_the_ground(scene, action, wielded)
    at_the_ground = action.hexes and not action.targets and action.cover is None
    at_a_lamp = len(action.hexes) == 1 and has_lamp(scene, action.positions[0]) and not is_daylit(scene)
    if at_the_ground and not at_a_lamp and wielded.automatic and not wielded.scatters:
        return replace(
            action, kind="suppress", options=replace(options, shots=shared_out(wielded.most_shots, len(action.hexes)))
        )
    shots = max(wielded.least_shots, min(wielded.weapon.burst, wielded.most_shots))
    action = replace(action, options=replace(options, shots=shots))
    shot = shot_of(scene, action)
    rested = bool(
        shot.aim and shot.view and shot.view.seen.past_own_cover and wielded.weapon.kind in (*GUNS, "crossbow")
    )
    return replace(action, options=replace(options_for(shot.attack, _best_way(shot)), braced=rested))


def _spray(scene: Scene, action: Action, wielded: Wielded) -> Action:
    """Makes a spray action, with its targets sorted from one side to the other in the direction of the sweep."""
    shooter, swept = scene.token(action.actor), [scene.token(each) for each in action.targets]
    leftwards = angle_to(scene, shooter, swept[0], swept[-1]) < 0
    targets = sorted(swept, key=lambda each: angle_to(scene, shooter, swept[0], each), reverse=leftwards)
    options = replace(options_of(action), shots=even_split(targets, wielded.most_shots))
    action = replace(action, kind="spray", targets=tuple(each.id for each in targets), options=options)
    covered = any(shot.closed(shot.placement) for shot in spray_of(scene, action).shots)
    return replace(action, options=replace(options, location=RANDOM)) if covered else action


def _at_the_ground(scene: Scene, action: Action, wielded: Wielded) -> Action:
    """Points the action at a hex in place of cover such as smoke or brush, or for a grenade or area weapon."""
    cover = scene.find_cover(action.cover)
    if cover is None or (cover.standing and cover.full_hp and not (wielded.spreads or wielded.weapon.kind in LOBBED)):
        return action
    return replace(
        action,
        cover=None,
        level=action.level if action.hexes else cover.level,
        hexes=action.hexes or (cover_target(scene, scene.token(action.actor), cover).at,),
    )


def _best_way(shot: Shot) -> Placement:
    """The default placement: the torso if it is in the open, or else whatever promises the most injury.

    It never chooses blind fire.
    """
    if not (shot.has_locations and shot.target.token and shot.view) or shot.blind:
        return shot.placement if shot.has_locations else Placement(torso_of(Sheet()))
    torso = Placement(torso_of(sheet_of(shot.target.token)))
    if not shot.view.in_cover or (torso.location and shot.view.of(torso.location).level == "exposed"):
        return torso
    placements = [
        placement
        for placement in (easiest_exposed(shot), Placement(None), through_cover(shot))
        if placement and is_open(shot, placement)
    ]
    return max(placements, key=lambda placement: odds_of(shot, placement).expected or 0, default=Placement(None))
