"""The `strike` action: a blow at a figure or at cover, after any move into reach."""

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Refusal, Verdict
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.fudge.actions.approach import after_approach, approach_of
from tacmap.rules.fudge.actions.move import check_move, move
from tacmap.rules.fudge.combat import refusals
from tacmap.rules.fudge.harm.formula import is_out
from tacmap.rules.fudge.melee.breaking import batter, battering_refusals
from tacmap.rules.fudge.melee.resolve import fight
from tacmap.rules.fudge.melee.setup import exchange_of, strike_refusals
from tacmap.scene import Cover, Scene
from tacmap.text import t


def struck_cover(scene: Scene, action: Action) -> Cover | None:
    return None if action.targets else scene.find_cover(action.cover)


def check_strike(scene: Scene, action: Action) -> Verdict:
    actor, cover = scene.token(action.actor), struck_cover(scene, action)
    if not (action.targets or cover) or actor.id in action.targets:
        return Verdict(t("fudge.title.strike", "{who} strikes", who=actor.ref), (refusals.no_target(),), attack=True)
    there, approach = after_approach(scene, action), approach_of(scene, action)
    stops: list[Refusal] = []
    warnings = refusals.busy(actor, moving_counts=False)
    if approach:
        moving = check_move(scene, approach)
        stops, warnings = list(moving.refusals), (*warnings, *moving.warnings)
    if cover:
        stops += battering_refusals(there, action, cover)
    else:
        exchange_of(there, action)  # Raises Refused for a weapon or a tactic that makes no sense.
        stops += strike_refusals(there, action)
    whom = cover.label if cover else tuple(scene.token(each).ref for each in action.targets)
    title = t("fudge.title.attack", "{who} → {whom}", who=actor.ref, whom=whom)
    return Verdict(title, _once_each(stops), attack=True, warnings=warnings)


def _once_each(stops: list[Refusal]) -> tuple[Refusal, ...]:
    return tuple(stop for n, stop in enumerate(stops) if stop not in stops[:n])


def strike(resolution: Resolution, action: Action) -> None:
    """Resolves a `strike` action. A figure that is brought down on its way in strikes no blow."""
    was_out = is_out(resolution.token(action.actor))
    if approach := approach_of(resolution.scene, action):
        move(resolution, approach)
        if is_out(resolution.token(action.actor)) and not was_out:
            return
    if cover := struck_cover(resolution.scene, action):
        batter(resolution, action, cover)
    else:
        fight(resolution, action)
