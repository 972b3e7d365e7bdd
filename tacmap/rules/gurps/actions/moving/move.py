"""The `move` action: hex by hex, halting for whatever lies in wait."""

from collections.abc import Iterator
from typing import Annotated

from tacmap.geometry.hexes import Hex, turns_between
from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Refusal, Verdict
from tacmap.rules.common.walking import route
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.actions.melee.wait import poised_figures, spring_waiting_blows, would_spring
from tacmap.rules.gurps.actions.overwatch import trigger_overwatch, watching
from tacmap.rules.gurps.actions.suppress import apply_suppression, threatens
from tacmap.rules.gurps.area.flames import apply_fire_damage, in_flames
from tacmap.rules.gurps.combat.maneuvers import action_title, binding_on, cannot, incapacity_refusals
from tacmap.rules.gurps.combat.movement import PathStep, distance_refusals, immobility_refusals, move_of, path_steps
from tacmap.rules.gurps.harm.collisions import fall_from
from tacmap.rules.gurps.harm.falling import cease_fire, lose_aim
from tacmap.rules.gurps.melee.approach import evasion_refusals
from tacmap.rules.gurps.model.effects import SuppressionZone
from tacmap.rules.gurps.model.places import figures_at
from tacmap.rules.gurps.model.sheet import MOST_INJURY, sheet_of, with_state
from tacmap.rules.gurps.model.state import CONDITIONS, MANEUVERS
from tacmap.rules.gurps.special.tethers import strain_against_tethers, taut_at
from tacmap.scene import Position, Scene, Token
from tacmap.schema import Field, Record, replace
from tacmap.text import Text, t


class MoveOptions(Record, frozen=True):
    facing: Annotated[int | None, Field(low=0, high=5)] = None
    """The way to face at the end of the move."""


def check_move(scene: Scene, action: Action) -> Verdict:
    mover = scene.token(action.actor)
    way, title = route(scene, mover, action.hexes, action.level), action_title(mover, MANEUVERS["move"])
    if not (path := path_steps(scene, mover, way)):
        turns = action.options.facing not in (None, mover.facing)
        bound = [cannot(mover, CONDITIONS["entangled"])] if turns and binding_on(scene, mover) else []
        return Verdict(title, (*way.refusals, *incapacity_refusals(mover), *bound), waits=False)
    refusals = (
        *immobility_refusals(scene, mover),
        *way.refusals,
        *distance_refusals(mover, path),
        *_last_turn(mover, path, action),
        *evasion_refusals(scene, mover, path[0].at),
    )
    warnings = tuple(warning for _, warning in hazards_on(scene, mover, path))
    return Verdict(title, refusals, waits=bool(warnings), warnings=warnings)


def hazards_on(scene: Scene, mover: Token, path: tuple[PathStep, ...]) -> Iterator[tuple[Hex, Text]]:
    """Yields a hex and a warning for each danger on the path, where the mover first meets it."""
    met: set[Text] = set()
    poised = poised_figures(scene)
    for stride in path if scene.effects or poised else ():
        there = replace(mover, hex=stride.at, level=stride.level)
        gunners = [
            scene.token(zone.owner) for zone in scene.effects_of(SuppressionZone) if threatens(scene, zone, there)
        ]
        watchers = [scene.token(watch.owner) for watch in watching(scene, there)]
        watchers += [each for each in poised if would_spring(scene, each, there)]
        dangers = [t("gurps.warn.zone", "This enters {who}'s suppression fire.", who=each.ref) for each in gunners]
        dangers += [
            t("gurps.warn.watch", "This enters a hex that {who} is watching.", who=each.ref) for each in watchers
        ]
        if in_flames(scene, there):
            dangers.append(t("gurps.warn.flames", "This goes through flames."))
        if taut_at(scene, mover, stride.at):
            dangers.append(t("gurps.warn.tether", "The rope runs out: a Contest of ST decides."))
        yield from ((stride.at, each) for each in dict.fromkeys(dangers) if each not in met)
        met.update(dangers)


def _last_turn(mover: Token, path: tuple[PathStep, ...], action: Action) -> tuple[Refusal, ...]:
    facing, sheet = action.options.facing, sheet_of(mover)
    unhurried = len(path) <= sheet.step_yd or 2 * (sheet.state.spent + path[-1].spent) <= move_of(mover)
    if facing is None or unhurried or turns_between(facing, path[-1].facing) <= 1:
        return ()
    return (Refusal(t("gurps.last_turn", "After more than half its Move a figure can turn only one hex side.")),)


def move(resolution: Resolution, action: Action) -> None:
    """Moves a figure hex by hex, applying ropes, flames, suppression and opportunity fire, which may halt it."""
    mover = resolution.token(action.actor)
    way = route(resolution.scene, mover, action.hexes, action.level)
    path = path_steps(resolution.scene, mover, way)
    resolution.log_public(t("gurps.moves", "{who} moves.", who=mover.ref), "heading")
    if not walk(resolution, mover.id, path):
        return
    if (facing := action.options.facing) is not None:
        resolution.put(replace(resolution.token(mover.id), facing=facing))
    if way.fall_yd:
        fall_from(resolution, mover.id, way.fall_yd)


def walk(resolution: Resolution, mover_id: int, path: tuple[PathStep, ...]) -> bool:
    """Takes a figure along a path through whatever lies in wait. Returns whether it got to the end."""
    if path:
        cease_fire(resolution, mover_id)
        text = t(
            "gurps.moved", "{yards} yd for {cost} movement {cost:point|points}.", yards=len(path), cost=path[-1].spent
        )
        resolution.log_gm(text)
    scorched, paid = False, 0.0
    for stride in path:
        if not strain_against_tethers(resolution, mover_id, stride.at):
            return False
        before = resolution.token(mover_id)
        shared = any(each.id != mover_id for each in figures_at(resolution.scene, Position(stride.at, stride.level)))
        now = resolution.put(_stepped(before, stride, stride.spent - paid, shared))
        paid = stride.spent
        if not scorched and (scorched := any(in_flames(resolution.scene, each) for each in (before, now))):
            apply_fire_damage(resolution, mover_id, -3)
        apply_suppression(resolution, mover_id)
        trigger_overwatch(resolution, mover_id)
        spring_waiting_blows(resolution, mover_id)
        if _halted(resolution.scene, before, resolution.token(mover_id), stride.at):
            resolution.log_public(t("gurps.halts", "{who} gets no farther.", who=before.ref))
            return False
    return True


def _halted(scene: Scene, before: Token, now: Token, at: Hex) -> bool:
    newly_held = len(immobility_refusals(scene, now)) > len(immobility_refusals(scene, before))
    return now.hex != at or now.posture != before.posture or newly_held


def _stepped(mover: Token, stride: PathStep, cost: float, shared: bool) -> Token:
    sheet = sheet_of(mover)
    state = sheet.state
    if state.moved_yd >= sheet.step_yd:
        mover = lose_aim(mover)
    return with_state(
        replace(mover, hex=stride.at, facing=stride.facing, level=stride.level),
        came_from=mover.hex if shared else None,
        poised=None,
        moved_yd=state.moved_yd + 1,
        spent=min(MOST_INJURY, state.spent + cost),
        began_at=state.began_at if state.moved_yd else mover.hex,
        maneuver=state.maneuver if state.acted else "move",
        aim=(aim := sheet_of(mover).state.aim) and replace(aim, braced=False),
    )
