"""The Change Posture manoeuvre."""

from tacmap.geometry.body import Posture
from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Refusal, Verdict
from tacmap.rules.engine.resolution import Refused, Resolution
from tacmap.rules.gurps.combat.maneuvers import simple_verdict, take_maneuver
from tacmap.rules.gurps.model.sheet import sheet_of, with_state
from tacmap.scene import Scene
from tacmap.scene.token import POSTURES
from tacmap.schema import Record, replace
from tacmap.text import t

_UPRIGHT = ("standing", "crouching")


class PostureOptions(Record, frozen=True):
    posture: Posture | None = None


def check_posture(scene: Scene, action: Action) -> Verdict:
    token, posture = scene.token(action.actor), action.options.posture
    if posture is None:
        raise Refused(t("gurps.no_posture", "Pick a posture."))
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
