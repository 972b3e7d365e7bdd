"""The drags that declare an action: moving, shooting and sweeping."""

from typing import Any

from tacmap.geometry.hexes import Hex
from tacmap.rules.api.action import Action, Gesture, gesture_of
from tacmap.rules.api.protocol import Offer
from tacmap.rules.api.shapes import Hexes
from tacmap.rules.engine.dispatch import with_default_options
from tacmap.scene import Position, Token
from tacmap.schema import replace
from tacmap.text import t
from tacmap.ui.shell.workspace import Preview, Workspace
from tacmap.ui.tools.boarding import GET_IN, boarded, vehicle_for
from tacmap.ui.tools.opening import before_the_fight, put_down
from tacmap.ui.tools.picking import cover_under, destination, place_under, target_under
from tacmap.ui.tools.tool import Drag, Pointer

CHANGE_WEAPON = t("history.weapon", "Change weapon")


def drafted(workspace: Workspace, gesture: Gesture) -> Action:
    """Returns the attack that the rules make of a drag."""
    session = workspace.session
    return session.system.draft(session.scene_for(gesture.actor), gesture)


def redraft(workspace: Workspace, **fields: object) -> None:
    """Changes the weapon or the targets of the attack in hand. The rules choose its options anew."""
    if action := workspace.session.action:
        workspace.session.amend(drafted(workspace, replace(gesture_of(action), **fields)))


def retargets(workspace: Workspace, token: Token) -> bool:
    """Whether a click on this figure turns the action in hand against it. A click on a friend still selects."""
    session, action = workspace.session, workspace.session.action
    if not action or token.id in (action.actor, *action.targets):
        return False
    aimed = action.targets or (session.verdict and session.verdict.attack)
    sides = {workspace.scene.token(each).side for each in action.targets}
    return bool(aimed) and (token.side in sides or token.side != workspace.scene.token(action.actor).side)


def retarget(workspace: Workspace, token: Token) -> None:
    """Turns the action in hand against another figure. It keeps its weapon and the GM's modifiers."""
    session = workspace.session
    if not (action := session.action):
        return
    if drafted(workspace, gesture_of(action)).kind == action.kind or not action.targets:
        redraft(workspace, targets=(token.id,), hexes=(), cover=None)
    else:  # No drag makes it, as with an aim or a slam.
        turned = replace(action, targets=(token.id,), exposure={}, range_yd=None, force=False)
        session.amend(_with_a_rival_score(workspace, turned))


def _with_a_rival_score(workspace: Workspace, action: Action) -> Action:
    """Has the other side of a contest roll the rules' usual score, if it lacks the one named."""
    if action.kind != "check" or action.options is None:
        return action
    scores = workspace.session.system.scores(workspace.scene.token(action.targets[0]))
    if (action.options.versus or action.options.against) in {score.key for score in scores}:
        return action
    return replace(action, options=replace(action.options, versus=type(action.options)().against))


def with_picked(workspace: Workspace, token: Token, weapon: int) -> Token:
    """Returns the figure with this weapon for its drags. Before the fight and in Set-up, it is in hand at once."""
    session = workspace.session
    at_once = workspace.setting_up or not session.encounter.turn.round
    return session.system.with_weapon_in_hand(token, weapon, at_once)


def take_weapon(workspace: Workspace, number: int) -> None:
    """Has each selected figure take in hand the weapon at this place in its list, counted from 0."""
    system = workspace.session.system

    def armed(token: Token) -> Token:
        chips = system.status(workspace.scene, token).weapons
        return with_picked(workspace, token, chips[number].id) if number < len(chips) else token

    workspace.edit_tokens(CHANGE_WEAPON, armed)


class Aiming:
    """Keeps the preview in step with the pointer, and asks the rules only when what it points at changes."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._gesture: Action | Gesture | None = None

    def point(self, wanted: Action | Gesture | None) -> None:
        """Previews an action or the attack that a drag means, or clears the preview for None."""
        preview = self._workspace.preview
        if wanted != self._gesture or (wanted and not preview.action) or preview.scene:
            self._gesture = wanted
            session = self._workspace.session
            self._workspace.show(session.worked_out(lambda: self._preview(wanted)) if wanted else Preview())

    def _preview(self, wanted: Action | Gesture) -> Preview:
        action = drafted(self._workspace, wanted) if isinstance(wanted, Gesture) else wanted
        return Preview(action=action, plan=self._workspace.session.plan_of(action))

    def declare(self) -> None:
        """Declares the action being previewed, if any."""
        if action := self._workspace.preview.action:
            self._workspace.session.declare(action)


def drag_token(workspace: Workspace, token: Token, pointer: Pointer) -> Drag:
    """Drags a token onto a figure to shoot it, or onto a hex to move, or before the fight to be placed.

    With Shift it enters one figure's hex, or sweeps several. Dropped on a vehicle that is no foe's, it gets in.
    """
    aiming = Aiming(workspace)
    swept: dict[int, None] = {}
    while True:
        target = target_under(workspace.scene, pointer, token.id)
        swept = {**swept, **({target.id: None} if target else {})} if pointer.shift else {}
        vehicle = None if swept else vehicle_for(workspace.scene, token, pointer.hex)
        if vehicle and not vehicle.opposes(token) and not (target and target.opposes(token)):
            aiming.point(None)
            seated = workspace.scene.with_token(boarded(token, vehicle, pointer.hex))
            workspace.show(Preview(scene=seated, shapes=(Hexes(vehicle.hexes, tone="safe", label=GET_IN),)))
            if pointer.released:
                return workspace.session.commit(GET_IN, seated)
        elif target and (len(swept) > 1 or not pointer.shift):
            aiming.point(Gesture(token.id, targets=tuple(swept) or (target.id,)))
        elif before_the_fight(workspace) and not pointer.shift:
            put_down(workspace, token, destination(workspace.scene, token, pointer), pointer.released)
        else:
            goal = destination(workspace.scene, token, pointer)
            stays = goal == (token.hex, token.level)
            aiming.point(None if stays else move_to(workspace, token.id, goal.hex, goal.level))
        if pointer.released:
            return aiming.declare()
        pointer = yield


def drag_chip(workspace: Workspace, token: Token, weapon: int, pointer: Pointer) -> Drag:
    """Drags a weapon chip to attack a figure or the ground, or with Ctrl cover.

    With Shift, every figure passed joins the sweep.
    """
    aiming, scene = Aiming(workspace), workspace.scene
    swept: dict[int, None] = {}
    while True:
        target = target_under(scene, pointer, token.id)
        if not pointer.shift and not pointer.released:
            swept.clear()
        if target and (swept or pointer.shift):
            swept[target.id] = None
        cover = None if target or swept else cover_under(scene, pointer)
        if swept or target:
            marks: dict[str, Any] = {"targets": tuple(swept) or (target.id if target else 0,)}
        elif cover and cover.standing and (pointer.ctrl or cover.door):
            marks = {"cover": cover.id, "level": cover.level}
        else:
            place = place_under(scene, pointer)
            marks = {"hexes": (place.hex,), "level": place.level} if place != (token.hex, token.level) else {}
        aiming.point(Gesture(token.id, weapon=weapon, **marks) if marks else None)
        if pointer.released:
            return aiming.declare()
        pointer = yield


def toggled(items: tuple[object, ...], item: object) -> tuple[object, ...]:
    return tuple(each for each in items if each != item) if item in items else (*items, item)


def toggle_mark(workspace: Workspace, action: Action, pointer: Pointer) -> None:
    """Adds the figure or hex under a Shift-click to the action in hand, or takes it out."""
    if target := target_under(workspace.scene, pointer, action.actor):
        change: dict[str, Any] = {"targets": toggled(action.targets, target.id)}
    else:
        change = {"hexes": toggled(action.hexes, pointer.hex), "level": place_under(workspace.scene, pointer).level}
    if workspace.session.verdict and workspace.session.verdict.attack:
        redraft(workspace, **change)
    elif action.kind != "move":
        workspace.session.amend(replace(action, **change))


def filled(workspace: Workspace, offer: Offer, pointer: Pointer) -> Action | None:
    """Returns the offer's action aimed at what is under the pointer, or None if it lacks a needed figure."""
    action = replace(offer.action, turn_to_face=True)
    if "figure" in offer.picks and (target := target_under(workspace.scene, pointer, action.actor)):
        return _with_a_rival_score(workspace, replace(action, targets=(target.id,)))
    place = place_under(workspace.scene, pointer)
    return None if offer.picks == "figure" else replace(action, hexes=(place.hex,), level=place.level)


def drag_offer(workspace: Workspace, offer: Offer, pointer: Pointer) -> Drag:
    """Picks the target of an offered action with a click, or paints an area's hexes with a drag."""
    aiming, painted = Aiming(workspace), {pointer.hex: None}
    while True:
        action = filled(workspace, offer, pointer)
        if action and offer.picks == "hexes":
            painted[pointer.hex] = None
            action = replace(action, hexes=tuple(painted))
        aiming.point(action)
        if pointer.released:
            return aiming.declare()
        pointer = yield


def send_to(workspace: Workspace, token: Token, at: Hex) -> None:
    """Does what a plain drag to the hex does: moves the figure or, before the fight, places it."""
    if before_the_fight(workspace):
        put_down(workspace, token, Position(at, token.level), released=True)
    else:
        workspace.session.declare(move_to(workspace, token.id, at))


def move_to(workspace: Workspace, actor: int, at: Hex, level: str | None = None) -> Action:
    """Returns a plain move to a hex, on the figure's own floor unless another is given."""
    action = Action(actor, "move", hexes=(at,), turn_to_face=True, level=level or workspace.scene.token(actor).level)
    return with_default_options(workspace.session.system.actions, action)
