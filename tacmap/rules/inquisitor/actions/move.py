"""Moving by pace, and the overwatch that interrupts it."""

from collections.abc import Iterator

from tacmap.geometry.hexes import Hex, distance
from tacmap.geometry.paths import reachable
from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Refusal, Verdict
from tacmap.rules.common.figures import range_between
from tacmap.rules.common.walking import closed_hexes, is_rough_ground
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.inquisitor.combat.engagement import ARMS_LENGTH_YD, catch_breath, close_foes, engage, review_fights
from tacmap.rules.inquisitor.combat.movement import Stride, allowance_yd, crawls_only, set_off, stepped, stride
from tacmap.rules.inquisitor.combat.sight import in_arc, turned_to
from tacmap.rules.inquisitor.combat.spending import (
    action_refusals,
    actions_left,
    most_actions,
    overtime_warnings,
    spend_actions,
)
from tacmap.rules.inquisitor.harm.apply import knock_down
from tacmap.rules.inquisitor.harm.falling import fall
from tacmap.rules.inquisitor.melee.break_off import FOOTWORK_YD, break_off_warning, breaks_off, left_behind
from tacmap.rules.inquisitor.model.effects import Watch, end_watch
from tacmap.rules.inquisitor.model.injuries import helpless
from tacmap.rules.inquisitor.model.sheet import sheet_of, with_fields, with_turn_record
from tacmap.rules.inquisitor.ranged.malfunctions import goes_wrong
from tacmap.rules.inquisitor.ranged.resolve import fire, snap_shot
from tacmap.rules.inquisitor.tables import PACES, PaceName
from tacmap.scene import Position, Scene, Token
from tacmap.schema import Choice, Record
from tacmap.text import Text, t


class MoveOptions(Record, frozen=True):
    pace: PaceName | None = None
    """None takes the slowest pace that gets there."""
    break_off: bool = True
    """Whether leaving a close combat takes its test. The GM may waive it."""


def _watches_over(scene: Scene, mover: Token, at: Position) -> list[Watch]:
    return [w for w in scene.effects_of(Watch) if w.covers(at) and scene.token(w.owner).opposes(mover)]


def dangers(scene: Scene, mover: Token, way: Stride) -> Iterator[tuple[Hex, Text]]:
    """Yields each hex where the move may be cut short, with a warning that says why."""
    entered = {watch.owner: at.hex for at in way.places[:0:-1] for watch in _watches_over(scene, mover, at)}
    for owner, at in entered.items():
        yield at, t("inq.warn.watched", "The way enters an area that {who} is watching.", who=scene.token(owner).ref)
    if way.risky and way.first_rough:
        yield way.path[way.first_rough], t("inq.warn.sprint", "Sprinting over difficult ground is a risky action.")


def check_move(scene: Scene, action: Action) -> Verdict:
    mover = scene.token(action.actor)
    way = stride(scene, mover, action.hexes, action.options.pace, action.level)
    refusals = way.refusals + action_refusals(mover, way.actions)
    if sheet_of(mover).this_turn.left is None and way.actions > most_actions(mover):
        reason = t(
            "inq.refuse.far", "That takes {actions} actions, and {who}'s Speed allows {most}.",
            actions=way.actions, who=mover.ref, most=most_actions(mover),
        )  # fmt: skip
        refusals += (Refusal(reason),)
    warnings = tuple(warning for _, warning in dangers(scene, mover, way))
    if action.options.break_off and (foes := left_behind(scene, mover, way)):
        warnings += (break_off_warning(foes),)
    title, waits = t("inq.title.move", "{who} moves", who=mover.ref), bool(warnings) or way.actions > 1
    return Verdict(title, refusals, waits=waits, warnings=warnings + overtime_warnings(mover, way.actions))


def move(resolution: Resolution, action: Action) -> None:
    mover = resolution.token(action.actor)
    way = stride(resolution.scene, mover, action.hexes, action.options.pace, action.level)
    foes, cost = close_foes(resolution.scene, mover), way.actions
    if fled := left_behind(resolution.scene, mover, way) if action.options.break_off else []:
        mover, cost = resolution.put(spend_actions(mover)), cost - 1
        if not breaks_off(resolution, mover, fled, "best" if action.turn_to_face else "parry"):
            return
    arrives = walk(resolution, spend_actions(mover, cost), way)
    if fled:
        catch_breath(resolution, mover.id)
    elif arrives and foes and way.cost_yd <= FOOTWORK_YD:
        _keep_guard(resolution, resolution.token(mover.id), foes)
    review_fights(resolution)


def _keep_guard(resolution: Resolution, mover: Token, foes: list[Token]) -> None:
    """Leaves a figure that has circled or stepped back still in the fight, and facing the nearest foe."""
    near = [foe for foe in foes if range_between(mover, foe) <= ARMS_LENGTH_YD]
    if near:
        resolution.put(turned_to(resolution.scene, mover, near[0].hex, squarely=True))
    for foe in near:
        engage(resolution, mover.id, foe.id)


def walk(resolution: Resolution, mover: Token, way: Stride, charging: bool = False) -> bool:
    """Moves the figure hex by hex, resolving falls and overwatch. Returns whether it arrived still able to act."""
    mover = resolution.put(set_off(mover, way.pace))
    end_watch(resolution, mover.id)
    pace, yards = PACES[way.pace].label, len(way.places) - 1
    if charging:
        news = t("inq.charges_yards", "{who} charges {yards} yd.", who=mover.ref, yards=yards)
        resolution.log_gm(news, "heading", t("inq.charges", "{who} charges.", who=mover.ref))
    else:
        news = t("inq.moves_yards", "{who} moves {yards} yd: {pace}.", who=mover.ref, yards=yards, pace=pace)
        resolution.log_gm(news, "heading", t("inq.moves", "{who} moves.", who=mover.ref))
    for number, onto in enumerate(way.places[1:], 1):
        before = resolution.put(stepped(resolution.token(mover.id), onto))
        if way.risky and number == way.first_rough and goes_wrong(resolution, mover.id):
            knock_down(resolution, mover.id)
        for watch in _watches_over(resolution.scene, before, onto):
            _interrupt(resolution, watch, mover.id)
        if _stopped(before, after := resolution.token(mover.id)):
            resolution.put(with_turn_record(with_fields(after, last_pace=None), just_moved=False))
            resolution.log_public(t("inq.halted", "{who} gets no farther.", who=mover.ref))
            return False
    if way.fall_yd:
        fall(resolution, mover.id, way.fall_yd)
    return not way.fall_yd


def _stopped(before: Token, after: Token) -> bool:
    def state(token: Token) -> tuple[object, ...]:
        return token.hex, token.posture, helpless(token), token.has("pinned"), bool(sheet_of(token).fires)

    return state(before) != state(after)


def _interrupt(resolution: Resolution, watch: Watch, mover_id: int) -> None:
    watcher, mover = resolution.token(watch.owner), resolution.token(mover_id)
    in_view = in_arc(resolution.scene, watcher, mover.hex) and watch.covers(mover.position) and not helpless(mover)
    shot = snap_shot(resolution.scene, watcher, watch.weapon, mover) if in_view else None
    if shot is None or watch not in resolution.scene.effects:
        return
    choices = (Choice("fire", t("inq.choice.fire", "Fire")), Choice("hold", t("inq.choice.hold", "Hold fire")))
    label = t("inq.choose.overwatch", "{who} has a snap shot at {whom}", who=watcher.ref, whom=mover.ref)
    if resolution.choose("overwatch", choices, label, by=watcher, default="fire") == "fire":
        resolution.log_public(t("inq.enters", "{whom} enters a watched area.", whom=mover.ref))
        fire(resolution, shot)


def reach(scene: Scene, token: Token) -> tuple[Hex, ...]:
    """Returns the hexes that the figure can reach in its next action, at its fastest pace."""
    if action_refusals(token) or token.has("immobile") or not actions_left(token):
        return ()
    most_yd, closed = allowance_yd(token, "crawl" if crawls_only(token) else "sprint"), closed_hexes(scene, token)
    costs = reachable(scene.terrain, token.position, most_yd, token.altitude, closed)
    rough = [(at, cost) for at, cost in costs.items() if cost and is_rough_ground(scene, at, token.level)]

    def is_too_far(goal: Hex) -> bool:
        """Whether difficult ground on the way takes off the last yard."""
        may_cross = any(cost + distance(at, goal) <= most_yd for at, cost in rough)
        return may_cross and stride(scene, token, (goal,), None).actions > 1

    return tuple(at for at, cost in costs.items() if cost < most_yd or not is_too_far(at))
