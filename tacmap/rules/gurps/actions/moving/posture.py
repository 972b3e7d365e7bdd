"""The Change Posture manoeuvre, and taking off or landing."""

from tacmap.geometry.body import Posture
from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Refusal, Verdict
from tacmap.rules.engine.resolution import Refused, Resolution
from tacmap.rules.gurps.combat.maneuvers import (
    action_title,
    binding_on,
    cannot,
    incapacity_refusals,
    simple_verdict,
    take_maneuver,
)
from tacmap.rules.gurps.model.places import beneath
from tacmap.rules.gurps.model.sheet import sheet_of, with_state
from tacmap.rules.gurps.model.state import CONDITIONS
from tacmap.scene import Scene, Token
from tacmap.scene.token import POSTURES
from tacmap.schema import Record, replace
from tacmap.text import Text, t

_UPRIGHT = ("standing", "crouching")


class PostureOptions(Record, frozen=True):
    posture: Posture | None = None


def check_posture(scene: Scene, action: Action) -> Verdict:
    token, posture = scene.token(action.actor), action.options.posture
    if posture is None:
        raise Refused(t("gurps.no_posture", "Pick a posture."))
    if token.has("held_down"):
        return simple_verdict(token, POSTURES[posture], cannot(token, CONDITIONS["held_down"]))
    if binding_on(scene, token):
        return simple_verdict(token, POSTURES[posture], cannot(token, CONDITIONS["entangled"]))
    twice = Refusal(t("gurps.rise_twice", "From lying down, first kneel, sit or crawl."))
    return simple_verdict(
        token, POSTURES[posture], *([twice] if token.posture == "prone" and posture in _UPRIGHT else [])
    )


def change_posture(resolution: Resolution, action: Action) -> None:
    token = resolution.token(action.actor)
    posture, sheet = action.options.posture or token.posture, sheet_of(token)
    both = {token.posture, posture}
    token = resolution.put(replace(token, posture=posture))
    resolution.log_public(
        t("gurps.posture", "{who} changes posture: {posture}.", who=token.ref, posture=POSTURES[posture]), "heading"
    )
    if both <= {*_UPRIGHT}:
        return
    if both <= {*_UPRIGHT, "kneeling"} and not sheet.state.moved_yd:  # It takes the place of a step.
        resolution.put(with_state(token, moved_yd=sheet.step_yd, spent=float(sheet.move_now), began_at=token.hex))
    else:
        take_maneuver(resolution, token.id, "posture", rooted=True)


def flight_label(token: Token) -> Text:
    return t("gurps.offer.land", "Land") if token.has("flying") else t("gurps.offer.take_off", "Take off")


def check_fly(scene: Scene, action: Action) -> Verdict:
    token = scene.token(action.actor)
    refusals = incapacity_refusals(token, "immobile", "grappled", "entangled", "pinned")
    if not (sheet_of(token).flies or token.has("flying")):
        refusals += (Refusal(t("gurps.flightless", "{who} cannot fly.", who=token.ref)),)
    return Verdict(action_title(token, flight_label(token)), refusals, waits=False)


def fly(resolution: Resolution, action: Action) -> None:
    """Takes off, or lands. Either is part of a move, and takes no manoeuvre of its own."""
    token = resolution.token(action.actor)
    if token.has("flying"):
        resolution.put(
            replace(token.without_conditions("flying"), altitude=0.0, level=beneath(resolution.scene, token).level)
        )
        resolution.log_public(t("gurps.comes_down", "{who} lands.", who=token.ref), "heading")
    else:
        resolution.put(token.with_conditions("flying"))
        resolution.log_public(t("gurps.takes_off", "{who} takes off.", who=token.ref), "heading")
