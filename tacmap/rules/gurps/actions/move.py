"""The `move` action: hex by hex, halting for whatever lies in wait."""

from collections.abc import Iterator
from typing import Annotated

from tacmap.geometry.hexes import Hex, turns_between
from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Refusal, Verdict
from tacmap.rules.common.walking import route
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.actions.overwatch import trigger_overwatch, watching
from tacmap.rules.gurps.actions.suppress import apply_suppression, threatens
from tacmap.rules.gurps.area.flames import apply_fire_damage, in_flames
from tacmap.rules.gurps.combat.maneuvers import action_title, incapacity_refusals
from tacmap.rules.gurps.combat.movement import PathStep, distance_refusals, immobility_refusals, path_steps
from tacmap.rules.gurps.harm.falling import cease_fire, lose_aim
from tacmap.rules.gurps.model.effects import SuppressionZone
from tacmap.rules.gurps.model.sheet import MOST_INJURY, sheet_of, with_state
from tacmap.rules.gurps.model.state import MANEUVERS
from tacmap.rules.gurps.special.tethers import strain_against_tethers, taut_at
from tacmap.scene import Scene, Token
from tacmap.schema import Field, Record, replace
from tacmap.text import Text, t


class MoveOptions(Record, frozen=True):
    facing: Annotated[int | None, Field(low=0, high=5)] = None
    """The way to face at the end of the move."""


def check_move(scene: Scene, action: Action) -> Verdict:
    mover = scene.token(action.actor)
    way, title = route(scene, mover, action.hexes), action_title(mover, MANEUVERS["move"])
    if not (path := path_steps(scene, mover, way)):
        return Verdict(title, (*way.refusals, *incapacity_refusals(mover)), waits=False)
    refusals = (
        *immobility_refusals(scene, mover),
        *way.refusals,
        *distance_refusals(mover, path),
        *_last_turn(mover, path, action),
    )
    warnings = tuple(warning for _, warning in hazards_on(scene, mover, path))
    return Verdict(title, refusals, waits=bool(warnings), warnings=warnings)


def hazards_on(scene: Scene, mover: Token, path: tuple[PathStep, ...]) -> Iterator[tuple[Hex, Text]]:
    """Yields a hex and a warning for each danger on the path, where the mover first meets it."""
    met: set[Text] = set()
    for stride in path if scene.effects else ():
        there = replace(mover, hex=stride.at)
        gunners = [
            scene.token(zone.owner) for zone in scene.effects_of(SuppressionZone) if threatens(scene, zone, there)
        ]
        watchers = [scene.token(watch.owner) for watch in watching(scene, there)]
        dangers = [t("gurps.warn.zone", "This enters {who}'s suppression fire.", who=each.ref) for each in gunners]
        dangers += [
            t("gurps.warn.watch", "This enters a hex that {who} is watching.", who=each.ref) for each in watchers
        ]
        if in_flames(scene, mover, stride.at):
            dangers.append(t("gurps.warn.flames", "This goes through flames."))
        if taut_at(scene, mover, stride.at):
            dangers.append(t("gurps.warn.tether", "The rope runs out: a Contest of ST decides."))
        yield from ((stride.at, each) for each in dict.fromkeys(dangers) if each not in met)
        met.update(dangers)


def _last_turn(mover: Token, path: tuple[PathStep, ...], action: Action) -> tuple[Refusal, ...]:
    facing, sheet = action.options.facing, sheet_of(mover)
    unhurried = len(path) <= sheet.step_yd or 2 * (sheet.state.spent + path[-1].spent) <= sheet.move_now
    if facing is None or unhurried or turns_between(facing, path[-1].facing) <= 1:
        return ()
    return (Refusal(t("gurps.last_turn", "After more than half its Move a figure can turn only one hex side.")),)


def move(resolution: Resolution, action: Action) -> None:
    """Moves a figure hex by hex, applying ropes, flames, suppression and opportunity fire, which may halt it."""
    mover = resolution.token(action.actor)
    way = route(resolution.scene, mover, action.hexes)
    path, paid = path_steps(resolution.scene, mover, way), 0.0
    resolution.log_public(t("gurps.moves", "{who} moves.", who=mover.ref), "heading")
    if path:
        cease_fire(resolution, mover.id)
        resolution.log_gm(
            t(
                "gurps.moved",
                "{yards} yd for {cost} movement {cost:point|points}.",
                yards=len(path),
                cost=path[-1].spent,
            )
        )
    scorched = False
    for stride in path:
        if not strain_against_tethers(resolution, mover.id, stride.at):
            return
        before = resolution.token(mover.id)
        resolution.put(_stepped(before, stride, stride.spent - paid))
        paid = stride.spent
        if not scorched and (
            scorched := any(in_flames(resolution.scene, before, at) for at in (before.hex, stride.at))
        ):
            apply_fire_damage(resolution, mover.id, -3)
        apply_suppression(resolution, mover.id)
        trigger_overwatch(resolution, mover.id)
        if _halted(resolution.scene, before, resolution.token(mover.id), stride.at):
            resolution.log_public(t("gurps.halts", "{who} gets no farther.", who=mover.ref))
            return
    if (facing := action.options.facing) is not None:
        resolution.put(replace(resolution.token(mover.id), facing=facing))


def _halted(scene: Scene, before: Token, now: Token, at: Hex) -> bool:
    newly_held = len(immobility_refusals(scene, now)) > len(immobility_refusals(scene, before))
    return now.hex != at or now.posture != before.posture or newly_held


def _stepped(mover: Token, stride: PathStep, cost: float) -> Token:
    sheet = sheet_of(mover)
    state = sheet.state
    if state.moved_yd >= sheet.step_yd:
        mover = lose_aim(mover)
    return with_state(
        replace(mover, hex=stride.at, facing=stride.facing),
        moved_yd=state.moved_yd + 1,
        spent=min(MOST_INJURY, state.spent + cost),
        began_at=state.began_at if state.moved_yd else mover.hex,
        maneuver=state.maneuver if state.acted else "move",
        aim=(aim := sheet_of(mover).state.aim) and replace(aim, braced=False),
    )
