"""The `smash` action: a blow at a door or other cover, which cannot miss."""

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Refusal, Verdict
from tacmap.rules.common.cover import public_label
from tacmap.rules.common.figures import facing_its_target
from tacmap.rules.common.panes import break_panes
from tacmap.rules.engine.resolution import Refused, Resolution
from tacmap.rules.gurps.actions.moving.move import hazards_on, walk
from tacmap.rules.gurps.combat.maneuvers import second_action_warnings, take_maneuver
from tacmap.rules.gurps.combat.movement import PathStep, distance_refusals, half_move_yd, immobility_refusals
from tacmap.rules.gurps.harm.apply import roll_damage
from tacmap.rules.gurps.harm.formula import Blow
from tacmap.rules.gurps.harm.objects import damage_cover
from tacmap.rules.gurps.melee.approach import touches, way_to_cover
from tacmap.rules.gurps.melee.blows import weapon_refusals
from tacmap.rules.gurps.melee.modifiers import blow_of
from tacmap.rules.gurps.melee.options import MELEE_MANEUVERS
from tacmap.rules.gurps.melee.resolve import having_used
from tacmap.rules.gurps.melee.setup import Strike, mode_for
from tacmap.rules.gurps.model.attacks import with_attacks_made
from tacmap.rules.gurps.model.melee_modes import with_melee
from tacmap.rules.gurps.model.sheet import sheet_of, state_of
from tacmap.scene import Cover, Scene, Token
from tacmap.text import Text, t


def cover_struck(scene: Scene, action: Action) -> Cover:
    if (cover := scene.find_cover(action.cover)) is None:
        raise Refused(t("gurps.no_target", "Pick a target."))
    return cover


def smashing_blow(scene: Scene, action: Action) -> Blow:
    actor = scene.token(action.actor)
    mode = mode_for(actor, action)
    return blow_of(Strike(scene, action, actor, actor, mode, action.options.maneuver or "attack"), mode)


def path_to_cover(scene: Scene, action: Action, reach_yd: int) -> tuple[PathStep, ...]:
    """The move into reach of the action's cover. Only an action from the window makes one."""
    actor, cover = scene.token(action.actor), cover_struck(scene, action)
    return way_to_cover(scene, actor, cover, reach_yd)[0] if action.turn_to_face else ()


def cover_verdict(scene: Scene, action: Action, reach_yd: int, title: Text, *refusals: Refusal) -> Verdict:
    """The verdict on walking up to a piece of cover and attacking it."""
    actor, cover, path = scene.token(action.actor), cover_struck(scene, action), path_to_cover(scene, action, reach_yd)
    if path:
        refusals += (*immobility_refusals(scene, actor), *distance_refusals(actor, path))
    elif not touches(scene, actor, cover, reach_yd):
        refusals += (Refusal(t("gurps.smash.far", "{cover} is out of reach.", cover=cover.label)),)
    again = second_action_warnings(actor, attacks=action.kind != "force_door")
    warnings = (*again, *(text for _, text in hazards_on(scene, actor, path)))
    return Verdict(title, refusals, attack=True, warnings=warnings)


def go_at_cover(resolution: Resolution, action: Action, reach_yd: int, strong: bool = False) -> Token | None:
    """Walks up to the cover and takes the manoeuvre. Returns the figure, or None if it was stopped on the way."""
    if not walk(resolution, action.actor, path_to_cover(resolution.scene, action, reach_yd)):
        return None
    actor = resolution.put(facing_its_target(resolution.scene, action))
    ran = state_of(actor).moved_yd > sheet_of(actor).step_yd
    return take_maneuver(resolution, actor.id, "determined" if strong else "move_and_attack" if ran else "attack")


def check_smash(scene: Scene, action: Action) -> Verdict:
    actor, cover = scene.token(action.actor), cover_struck(scene, action)
    mode = mode_for(actor, action)
    title = t("gurps.title.attack", "{who} → {whom}", who=actor.ref, whom=cover.label)
    refusals, path = weapon_refusals(scene, actor, mode), path_to_cover(scene, action, mode.longest)
    state = state_of(actor)
    spent, yards = state.spent + (path[-1].spent if path else 0), state.moved_yd + len(path)
    if action.options.maneuver == "strong" and yards > sheet_of(actor).step_yd and spent > half_move_yd(actor):
        half = t("gurps.melee.over_half", "{maneuver} allows only half of Move.", maneuver=MELEE_MANEUVERS["strong"])
        refusals += (Refusal(half),)
    return cover_verdict(scene, action, mode.longest, title, *refusals)


def smash(resolution: Resolution, action: Action) -> None:
    cover, blow = cover_struck(resolution.scene, action), smashing_blow(resolution.scene, action)
    who = resolution.token(action.actor)
    mode = mode_for(who, action)

    def heading(what: Text) -> Text:
        return t("gurps.smashes", "{who} strikes {cover}.", who=who.ref, cover=what)

    resolution.log_gm(
        heading(cover.label), "heading", heading(public_label(cover) or t("gurps.a_place", "a spot on the map"))
    )
    if (actor := go_at_cover(resolution, action, mode.longest, action.options.maneuver == "strong")) is None:
        return
    if not break_panes(resolution, [cover.id]):
        damage_cover(resolution, cover.id, blow, roll_damage(resolution, blow, actor, None))
    if action.turn_to_face:
        actor = with_attacks_made(actor, action.options.maneuver or state_of(actor).maneuver or "attack", [mode.id])
    resolution.put(with_melee(having_used(actor, mode, -1), mode.id, ready=not mode.unready_after))
