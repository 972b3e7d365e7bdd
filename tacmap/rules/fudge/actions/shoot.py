"""The `shoot` and `spray` actions."""

from tacmap.rules.api.action import Action
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.fudge.actions.overwatch import interrupt, threats
from tacmap.rules.fudge.harm.formula import is_out
from tacmap.rules.fudge.model.sheet import sheet_of, with_round
from tacmap.rules.fudge.ranged.resolve import attack
from tacmap.schema import replace
from tacmap.text import t


def shoot(resolution: Resolution, action: Action) -> None:
    """Resolves a `shoot` or `spray` action. A figure that pops up in a watched area is shot at before it can fire."""
    actor = resolution.token(action.actor)
    if action.options.pop_up and not sheet_of(actor).round.popped_up:
        resolution.log_public(t("fudge.pops_up", "{who} pops up from cover.", who=actor.ref), "heading")
        resolution.put(replace(with_round(actor, popped_up=True), firing=True))
        for watch in threats(resolution.scene, actor, [actor.hex]):
            interrupt(resolution, watch, actor.id)
        if is_out(resolution.token(actor.id)) and not is_out(actor):
            return
    attack(resolution, action)
