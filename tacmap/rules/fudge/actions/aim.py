"""Careful aim."""

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Refusal, Verdict
from tacmap.rules.common.figures import facing_its_target
from tacmap.rules.common.weapons import weapon_with_id
from tacmap.rules.engine.resolution import Refused, Resolution
from tacmap.rules.fudge.combat import refusals
from tacmap.rules.fudge.combat.light import is_pitch_dark
from tacmap.rules.fudge.combat.sight import sighting
from tacmap.rules.fudge.model.effects import without_watch
from tacmap.rules.fudge.model.sheet import Aim, sheet_of, weapon_id_for, with_fields, with_round
from tacmap.rules.fudge.model.weapon import BANDS
from tacmap.rules.fudge.ranged.modifiers import rounds_aimed
from tacmap.rules.fudge.ranged.setup import range_to
from tacmap.scene import Scene, Token
from tacmap.schema import replace
from tacmap.text import Text, t


def _with_this_round(actor: Token, weapon_id: int, target: Token) -> int:
    """Returns the rounds aimed, including this one.

    A round counts once, however often the figure is told to aim in it.
    """
    return max(1, rounds_aimed(actor, weapon_id, target) + (not sheet_of(actor).round.aimed))


def aim_so_far(scene: Scene, actor: Token, weapon_id: int, target: Token) -> Text:
    """Returns a line that says which round of aiming this is, and how many the range needs."""
    band = weapon_with_id(sheet_of(actor).weapons, weapon_id).band_at(range_to(scene, actor, target)) or BANDS[-1]
    return t(
        "fudge.aim_so_far",
        "Round {n} of aiming; {band} range needs {needed}",
        n=_with_this_round(actor, weapon_id, target),
        band=band.label,
        needed=band.aim_rounds,
    )


def check_aim(scene: Scene, action: Action) -> Verdict:
    actor = scene.token(action.actor)
    if (weapon := sheet_of(actor).weapon(weapon_id_for(scene, action))) is None:
        raise Refused(refusals.unarmed(actor).reason)
    if len(action.targets) != 1 or actor.id in action.targets:
        raise Refused(refusals.no_target().reason)
    target, stops = scene.token(action.targets[0]), list(refusals.unable_to_fire(actor, weapon))
    if weapon.band_at(range_to(scene, actor, target)) is None:
        stops.append(refusals.too_far(weapon))
    dark = is_pitch_dark(scene, actor, target.position)
    if dark or sighting(scene, actor, target, action.exposure).concealed:
        stops.append(Refusal(t("fudge.refuse.unseen", "{who} cannot see the target.", who=actor.ref)))
    if actor.has("evading"):
        stops.append(Refusal(t("fudge.refuse.evading", "{who} cannot aim while evading.", who=actor.ref)))
    title, warnings = t("fudge.title.aim", "{who} aims", who=actor.ref), refusals.busy(actor)
    return Verdict(title, tuple(stops), waits=bool(stops or warnings), warnings=warnings)


def aim(resolution: Resolution, action: Action) -> None:
    actor, weapon_id, target = (
        facing_its_target(resolution.scene, action),
        weapon_id_for(resolution.scene, action),
        resolution.token(action.targets[0]),
    )
    heading = t("fudge.aims_at", "{who} aims at {whom}.", who=actor.ref, whom=target.ref)
    resolution.log_gm(heading, "heading", t("fudge.takes_aim", "{who} takes aim.", who=actor.ref))
    resolution.log_gm(aim_so_far(resolution.scene, actor, weapon_id, target))
    held = Aim(target.id, weapon_id, actor.hex, _with_this_round(actor, weapon_id, target))
    showing = actor.firing or sighting(resolution.scene, actor, target).view.past_own_cover
    resolution.put(
        replace(with_round(with_fields(actor, aim=held, in_hand=weapon_id), aimed=True, acted=True), firing=showing)
    )
    resolution.scene = without_watch(resolution.scene, actor)
