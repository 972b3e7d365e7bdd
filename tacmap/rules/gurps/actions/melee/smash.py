"""The `smash` action: a blow at a door or other cover, which cannot miss."""

import math

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Refusal, Verdict
from tacmap.rules.common.cover import nearest_point, public_label
from tacmap.rules.common.figures import facing_its_target
from tacmap.rules.engine.resolution import Refused, Resolution
from tacmap.rules.gurps.combat.maneuvers import second_action_warnings, step_refusals, take_maneuver
from tacmap.rules.gurps.harm.apply import roll_damage
from tacmap.rules.gurps.harm.formula import Blow
from tacmap.rules.gurps.harm.objects import damage_cover
from tacmap.rules.gurps.melee.modifiers import blow_of
from tacmap.rules.gurps.melee.refusals import weapon_refusals
from tacmap.rules.gurps.melee.resolve import having_used
from tacmap.rules.gurps.melee.setup import Strike, mode_for
from tacmap.rules.gurps.model.melee_modes import with_melee
from tacmap.scene import Cover, Scene
from tacmap.text import Text, t

_HALF_A_HEX_YD = 0.6


def cover_struck(scene: Scene, action: Action) -> Cover:
    if (cover := scene.find_cover(action.cover)) is None:
        raise Refused(t("gurps.no_target", "Pick a target."))
    return cover


def smashing_blow(scene: Scene, action: Action) -> Blow:
    actor = scene.token(action.actor)
    mode = mode_for(actor, action)
    return blow_of(Strike(scene, action, actor, actor, mode, action.options.maneuver or "attack"), mode)


def check_smash(scene: Scene, action: Action) -> Verdict:
    actor, cover = scene.token(action.actor), cover_struck(scene, action)
    mode, here = mode_for(actor, action), scene.grid.centre(actor.hex)
    refusals = (*weapon_refusals(scene, actor, mode), *step_refusals(actor))
    gap = math.dist(here, nearest_point(cover, here)) - actor.radius
    if gap > mode.longest + _HALF_A_HEX_YD or cover.level != actor.level:
        refusals += (Refusal(t("gurps.smash.far", "{cover} is out of reach.", cover=cover.label)),)
    title = t("gurps.title.attack", "{who} → {whom}", who=actor.ref, whom=cover.label)
    return Verdict(title, refusals, attack=True, warnings=second_action_warnings(actor))


def smash(resolution: Resolution, action: Action) -> None:
    cover, blow = cover_struck(resolution.scene, action), smashing_blow(resolution.scene, action)
    resolution.put(facing_its_target(resolution.scene, action))
    actor = take_maneuver(resolution, action.actor, "determined" if action.options.maneuver == "strong" else "attack")
    mode = mode_for(actor, action)

    def heading(what: Text) -> Text:
        return t("gurps.smashes", "{who} strikes {cover}.", who=actor.ref, cover=what)

    resolution.log_gm(
        heading(cover.label), "heading", heading(public_label(cover) or t("gurps.a_place", "a spot on the map"))
    )
    damage_cover(resolution, cover.id, blow, roll_damage(resolution, blow, actor, None))
    resolution.put(with_melee(having_used(actor, mode, -1), mode.id, ready=not mode.unready_after))
