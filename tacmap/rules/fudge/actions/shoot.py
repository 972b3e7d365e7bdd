"""The `shoot` and `spray` actions."""

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Refusal, Verdict
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.fudge.actions.overwatch import interrupt, threats, warnings_of
from tacmap.rules.fudge.harm.formula import is_out
from tacmap.rules.fudge.model.sheet import sheet_of, with_round
from tacmap.rules.fudge.ranged.log import name_of
from tacmap.rules.fudge.ranged.resolve import attack
from tacmap.rules.fudge.ranged.setup import volley_of
from tacmap.scene import Scene
from tacmap.schema import replace
from tacmap.text import t


def check_shoot(scene: Scene, action: Action) -> Verdict:
    actor, volley = scene.token(action.actor), volley_of(scene, action)
    if isinstance(volley, Refusal):
        return Verdict(t("fudge.title.shoot", "{who} shoots", who=actor.ref), (volley,), attack=True)
    title = t("fudge.title.attack", "{who} → {whom}", who=actor.ref, whom=tuple(map(name_of, volley.shots)))
    watches = threats(scene, actor, [actor.position]) if action.options.pop_up else []
    return Verdict(title, volley.refusals, attack=True, warnings=tuple(warnings_of(scene, watches)))


def shoot(resolution: Resolution, action: Action) -> None:
    """Resolves a `shoot` or `spray` action. A figure that pops up in a watched area is shot at before it can fire."""
    actor = resolution.token(action.actor)
    if action.options.pop_up and not sheet_of(actor).round.popped_up:
        resolution.log_public(t("fudge.pops_up", "{who} pops up from cover.", who=actor.ref), "heading")
        resolution.put(replace(with_round(actor, popped_up=True), firing=True))
        for watch in threats(resolution.scene, actor, [actor.position]):
            interrupt(resolution, watch, actor.id)
        if is_out(resolution.token(actor.id)) and not is_out(actor):
            return
    attack(resolution, action)
