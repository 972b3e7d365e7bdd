"""The status line's hints for the main tool."""

from tacmap.play.run.session import Session
from tacmap.rules.api.protocol import Offer
from tacmap.rules.common.light_actions import has_lamp
from tacmap.scene import Position
from tacmap.text import Text, t
from tacmap.ui.features.turns.corrections import retargetable
from tacmap.ui.shell.workspace import Workspace
from tacmap.ui.tools import opening
from tacmap.ui.tools.doors import can_be_worked
from tacmap.ui.tools.lamps import lamp_under
from tacmap.ui.tools.picking import cover_under, token_under
from tacmap.ui.tools.tool import Pointer


def hint_for(workspace: Workspace, pointer: Pointer | None, *, dragging: bool, on_a_chip: bool, shaping: bool) -> Text:
    """Says what a click or a drag would do now. `shaping` is whether selected cover shows its handles."""
    if workspace.preview.scene:
        return t("hint.arranging", "Let go to put it down. Esc cancels.")
    if _points_at_a_lamp(workspace, pointer):
        return t("hint.lamp", "To shoot out this light, drag the weapon's chip onto it. The figure only moves there.")
    if dragging:
        return t("hint.dragging_to", "Drop on a figure to attack, or on a hex. Esc cancels.")
    if workspace.session.action:
        return _in_hand_hint(workspace.session)
    if on_a_chip:
        return t(
            "hint.chip",
            "Drag at a figure or the ground. Hold Shift to sweep several figures, or Ctrl to shoot cover.",
        )
    if _holds_a_grenade(workspace) and not (pointer and _points_at_something_else(workspace, pointer)):
        return t("hint.throw", "To throw at a hex, drag the weapon's chip there. Drag the figure to move it.")
    if pointer and token_under(workspace.scene, pointer):
        if workspace.setting_up:
            return t("hint.place", "Set-up: drag to place. Alt-drag copies.")
        if opening.before_the_fight(workspace):
            return t(
                "hint.before_start",
                "Drag to a hex to place it, or onto a foe to attack. N starts the fight, as does a Shift-drag.",
            )
        return t(
            "hint.figure",
            "Drag onto a figure to attack, or to a hex to move. Ctrl-drag just places it. Alt-drag copies.",
        )
    if workspace.lamp is not None:
        return t(
            "hint.lamp_selected", "Drag the light, or Shift-drag to aim it. Shift+O switches it, and Shift+L edits it."
        )
    if pointer and lamp_under(workspace.scene, pointer) is not None:
        return t("hint.pick_lamp", "Click to select this light, drag to move it, or double-click to switch it.")
    if shaping:
        return t("hint.cover", "Drag the cover, a corner or the round handle. Double-click adds or removes a corner.")
    if pointer and (cover := cover_under(workspace.scene, pointer)):
        if cover.is_window and can_be_worked(cover) and not workspace.setting_up:
            return t("hint.window", "Click to open or close the window. Shift-click selects it.")
        if cover.door and not workspace.setting_up:
            return t("hint.door", "Click to open or close the door. Shift-click selects it.")
        return t("hint.pick_cover", "Click to select: {cover}, {height} yd high.", cover=cover.label, height=cover.top)
    if not workspace.scene.tokens:
        return t("hint.empty", "Drop a map or characters here, or press T to place figures and C to draw cover.")
    return t("hint.ground", "Click a token, or drag a box round several. Right-drag pans and the wheel zooms.")


def _points_at_a_lamp(workspace: Workspace, pointer: Pointer | None) -> bool:
    """Whether a selected figure is being moved onto a light, or the pointer rests on one."""
    scene = workspace.scene
    if not (pointer and workspace.token) or workspace.setting_up or token_under(scene, pointer):
        return False
    if (in_hand := workspace.in_hand) and in_hand[1].attack:
        return False
    return not workspace.session.action and has_lamp(scene, Position(pointer.hex, workspace.level))


def _holds_a_grenade(workspace: Workspace) -> bool:
    """Whether the selected figure's weapon in hand is one to throw at a hex."""
    if workspace.token is None or workspace.setting_up:
        return False
    status = workspace.session.system.status(workspace.scene, workspace.token)
    return bool((chip := status.weapon(status.in_hand)) and chip.lobbed)


def _points_at_something_else(workspace: Workspace, pointer: Pointer) -> bool:
    """Whether the pointer is on cover, or on a figure that is not the selected one."""
    under = token_under(workspace.scene, pointer)
    return under != workspace.token if under else cover_under(workspace.scene, pointer) is not None


def _is_melee(session: Session) -> bool:
    """Whether the action in hand is made with a melee weapon or a bare hand."""
    if (action := session.action) is None:
        return False
    status = session.system.status(session.scene, session.scene.token(action.actor))
    weapon = status.weapon(status.in_hand if action.weapon is None else action.weapon)
    return weapon is None or weapon.melee


def _in_hand_hint(session: Session) -> Text:
    if retargetable(session):
        return t(
            "hint.under_way_at",
            "Enter goes on, or type a total first. Ctrl+Enter rolls the rest. A click retargets. Esc cancels.",
        )
    if session.under_way:
        return t("hint.under_way", "Enter goes on, or type a total first. Ctrl+Enter rolls the rest. Esc cancels.")
    if session.verdict and session.verdict.attack and session.question and _is_melee(session):
        return t(
            "hint.blow_in_hand",
            "Enter rolls, or type a total first. Shift-click adds a foe or, if the rules allow, a hex to strike from.",
        )
    if session.verdict and session.verdict.attack and session.question:
        return t(
            "hint.attack_in_hand",
            "Enter rolls, or type a total first. A click retargets. Shift-click adds a target or hex. Esc cancels.",
        )
    if session.question and session.question.dice:
        return t("hint.roll", "Enter rolls, or type a total first. Esc cancels.")
    if session.verdict and session.verdict.attack:
        return t("hint.no_roll", "Enter carries it out. Shift-click adds a target or hex. Esc cancels.")
    return t("hint.confirm", "Enter carries it out. Esc cancels.")


def offer_hint(offer: Offer) -> Text:
    if offer.picks == "figure":
        return t("hint.pick_figure", "{action}: click a figure. Esc cancels.", action=offer.label)
    if offer.picks == "hexes":
        return t("hint.pick_hexes", "{action}: drag over the hexes. Esc cancels.", action=offer.label)
    if offer.picks == "hex":
        return t("hint.pick_hex", "{action}: click a hex. Esc cancels.", action=offer.label)
    return t("hint.pick_either", "{action}: click a figure or a hex. Esc cancels.", action=offer.label)
