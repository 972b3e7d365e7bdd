"""The contests of close combat: `takedown`, `pin`, `choke`, `break_free` and `evade`. Also `let_go`."""

from typing import NamedTuple

from tacmap.geometry.hexes import Hex, directions_to, neighbour
from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Refusal, Verdict
from tacmap.rules.common.figures import range_between
from tacmap.rules.common.walking import route
from tacmap.rules.engine.modifiers import Modifier, with_gm_modifiers
from tacmap.rules.engine.resolution import Refused, Resolution
from tacmap.rules.gurps.actions.moving.move import walk
from tacmap.rules.gurps.combat.holds import grappling_st, held_by, holders_of, joint_st, release
from tacmap.rules.gurps.combat.maneuvers import (
    action_title,
    binding_on,
    cannot,
    incapacity_refusals,
    second_action_warnings,
    take_maneuver,
)
from tacmap.rules.gurps.combat.movement import PathStep, distance_refusals, immobility_refusals, path_steps
from tacmap.rules.gurps.combat.sight import LYING, sides_from_facing
from tacmap.rules.gurps.harm.apply import wound
from tacmap.rules.gurps.harm.falling import fall
from tacmap.rules.gurps.harm.formula import Blow
from tacmap.rules.gurps.melee.approach import apparent_hex
from tacmap.rules.gurps.melee.modifiers import POSTURE_TO_HIT
from tacmap.rules.gurps.melee.setup import foe_of
from tacmap.rules.gurps.model.body import HitLocation, free_hands, location_named, torso_of
from tacmap.rules.gurps.model.melee_modes import best_of
from tacmap.rules.gurps.model.notation.damage import Damage
from tacmap.rules.gurps.model.sheet import sheet_of, state_of, with_state
from tacmap.rules.gurps.model.state import CONDITIONS, HELPLESS, Hold
from tacmap.rules.gurps.rolls import DX, HT, ST, SuccessRoll, dexterity, itemised_score, roll_against
from tacmap.rules.gurps.tables import MELEE
from tacmap.scene import Scene, Token
from tacmap.scene.token import POSTURES
from tacmap.schema import replace
from tacmap.text import Text, t

CONTESTS: dict[str, Text] = {
    "takedown": t("gurps.takedown", "Takedown"),
    "pin": t("gurps.pin", "Pin"),
    "choke": t("gurps.choke", "Choke"),
    "break_free": t("gurps.break_free", "Break free"),
    "evade": t("gurps.evade", "Evade"),
}
LET_GO = t("gurps.let_go", "Let go of the foe")
_PIN_SECONDS = 10
_SIZE = t("gurps.mod.larger", "Larger")

Score = tuple[Modifier, ...]


class Contest(NamedTuple):
    """Two figures and their itemised scores."""

    actor: Token
    foe: Token
    own: Score
    other: Score


def actor_wins(kind: str, own: SuccessRoll, other: SuccessRoll) -> bool:
    """Whether the actor wins. A pin is a Regular Contest, and the rest are Quick Contests."""
    if kind == "pin":
        return own.success and not other.success
    return (own.success, own.need - own.total) > (other.success, other.need - other.total)


def _hold(scene: Scene, actor: Token) -> tuple[Hold, Token]:
    hold, victim = state_of(actor).hold, held_by(scene, actor)
    if hold is None or victim is None:
        raise Refused(t("gurps.no_hold", "{who} has hold of nobody.", who=actor.ref))
    return hold, victim


def held_location(hold: Hold, victim: Token) -> HitLocation:
    return location_named(sheet_of(victim), hold.location) or torso_of(sheet_of(victim))


def _wrestling(token: Token, st: int, *others: tuple[int, Text]) -> Score:
    """The best of ST, DX and grappling skill, the last two at -4 for one who is held."""
    skill, held = best_of(sheet_of(token), "judo", "sumo wrestling", "wrestling"), -4 if token.has("grappled") else 0
    if st >= skill + held:
        return itemised_score(st, ST, *others)
    return itemised_score(skill, t("weapon.skill", "Skill"), (held, CONDITIONS["grappled"]), *others)


def _holding(scene: Scene, actor: Token, kind: str) -> Contest:
    hold, victim = _hold(scene, actor)
    st, own, other = max(grappling_st(actor), joint_st(holders_of(scene, victim))), sheet_of(actor), sheet_of(victim)
    if kind == "takedown":
        posture = (POSTURE_TO_HIT.get(actor.posture, 0), POSTURES[actor.posture])
        return Contest(actor, victim, _wrestling(actor, st, posture), _wrestling(victim, grappling_st(victim)))
    if kind == "choke":
        one_hand = (MELEE.choke_one_hand if hold.hands == 1 else 0, t("gurps.mod.one_hand", "One hand"))
        resisting = itemised_score(*max((grappling_st(victim), ST), (other.ht, HT), key=lambda each: each[0]))
        return Contest(actor, victim, itemised_score(st, ST, one_hand), resisting)
    size, hands = 3 * (own.sm - other.sm), min(hold.hands, 2) - free_hands(other) or hold.hands - 2
    free = t("gurps.mod.free_hands", "More free hands")
    return Contest(
        actor,
        victim,
        itemised_score(st, ST, (max(0, size), _SIZE), (3 if hands > 0 else 0, free)),
        itemised_score(grappling_st(victim), ST, (max(0, -size), _SIZE), (3 if hands < 0 else 0, free)),
    )


def _breaking_free(scene: Scene, actor: Token) -> Contest:
    holders = holders_of(scene, actor)
    holder = max(holders, key=grappling_st)
    hold, _ = _hold(scene, holder)
    grip = (5 if hold.hands > 1 else 0) + (5 if hold.pin else 0) + 2 * max(0, hold.hands - 2)
    lines = ((grip, t("gurps.mod.grip", "Grip")), (-4 if holder.has("stunned") else 0, CONDITIONS["stunned"]))
    return Contest(
        actor, holder, itemised_score(grappling_st(actor), ST), itemised_score(joint_st(holders), ST, *lines)
    )


def _evading(scene: Scene, action: Action) -> Contest:
    actor, foe = scene.token(action.actor), foe_of(scene, action)
    posture = t("gurps.mod.posture", "Target: {posture}", posture=POSTURES[foe.posture])
    arc = {2: MELEE.evade_from_side, 3: MELEE.evade_from_behind}.get(
        sides_from_facing(foe, apparent_hex(actor, foe)), 0
    )
    own = dexterity(
        actor,
        (getattr(MELEE.evade_by_posture, foe.posture), posture),
        (arc, t("gurps.mod.outflanks", "From the side or back")),
    )
    return Contest(actor, foe, own, itemised_score(sheet_of(foe).dx, DX))


def contest_of(scene: Scene, action: Action) -> Contest | None:
    """The contest that an action calls for, or None if nobody resists it. Raises Refused."""
    actor = scene.token(action.actor)
    if action.kind == "break_free" and not holders_of(scene, actor):
        if not actor.has("grappled", "held_down") or binding_on(scene, actor):
            raise Refused(t("gurps.not_held", "Nobody has hold of {who}.", who=actor.ref))
        return None
    if action.kind == "evade":
        contest = _evading(scene, action)
        if contest.foe.has(*HELPLESS, "held_down") or contest.foe.side == actor.side:
            return None
    else:
        contest = _breaking_free(scene, actor) if action.kind == "break_free" else _holding(scene, actor, action.kind)
    return contest._replace(own=with_gm_modifiers(contest.own, action, replace(actor, modifiers=())))


def _way_past(scene: Scene, actor: Token, foe: Token) -> tuple[tuple[PathStep, ...], tuple[Refusal, ...]]:
    """The path through a foe's hex to the one beyond."""
    beyond: Hex = neighbour(foe.hex, directions_to(apparent_hex(actor, foe), foe.hex)[0], 1 + foe.radius + actor.radius)
    way = route(scene.with_token(replace(foe, side=actor.side)), actor, (beyond,))
    return path_steps(scene, actor, way), way.refusals


def _refusals(scene: Scene, action: Action) -> list[Refusal]:
    actor, kind = scene.token(action.actor), action.kind
    if kind == "break_free":
        wait = state_of(actor).winded if actor.has("held_down") else 0
        reason = t("gurps.winded", "another try in {seconds} s", seconds=wait)
        return [*incapacity_refusals(actor), *([cannot(actor, reason)] if wait else [])]
    if kind == "evade":
        foe = foe_of(scene, action)
        if range_between(actor, foe) > 1 or actor.level != foe.level:
            raise Refused(t("gurps.evade.far", "First move next to {whom}.", whom=foe.ref))
        path, blocked = _way_past(scene, actor, foe)
        return [*immobility_refusals(scene, actor), *blocked, *(distance_refusals(actor, path) if path else ())]
    hold, victim = _hold(scene, actor)
    part = held_location(hold, victim).kind
    why: Text | None = None
    if kind == "takedown" and victim.posture in LYING:
        why = t("gurps.already_down", "{whom} is already down.", whom=victim.ref)
    elif kind == "pin" and (victim.posture not in LYING or part != "torso"):
        why = t("gurps.pin.needs", "A pin needs a foe on the ground, held by the torso.")
    elif kind == "choke" and part != "neck":
        why = t("gurps.choke.needs", "A choke needs a hold on the neck.")
    return [*incapacity_refusals(actor, "held_down"), *([Refusal(why)] if why else [])]


def check_contest(scene: Scene, action: Action) -> Verdict:
    actor, contest = scene.token(action.actor), contest_of(scene, action)
    moves = action.kind == "evade"
    return Verdict(
        action_title(actor, CONTESTS[action.kind]),
        tuple(_refusals(scene, action)),
        waits=contest is not None,
        warnings=() if moves else second_action_warnings(actor),
    )


def wrestle(resolution: Resolution, action: Action) -> None:
    """Rolls a contest of close combat and applies its result."""
    actor, kind, label = resolution.token(action.actor), action.kind, CONTESTS[action.kind]
    contest, won, lost, margin = contest_of(resolution.scene, action), True, False, 0
    resolution.log_public(t("gurps.tries", "{who} tries: {what}.", who=actor.ref, what=label), "heading")
    if kind != "evade":
        take_maneuver(resolution, actor.id, "attack")
    if contest:
        own = roll_against(resolution, "contest", label, actor, contest.own)
        other = roll_against(resolution, "contest", label, contest.foe, contest.other)
        won, lost = actor_wins(kind, own, other), actor_wins(kind, other, own)
        margin = (own.need - own.total) - (other.need - other.total)
    if won:
        _win(resolution, action, margin)
    elif kind == "takedown" and lost:
        fall(resolution, actor.id)
        release(resolution, actor.id)
    else:
        resolution.log_public(t("gurps.gets_nowhere", "{who} gets nowhere.", who=actor.ref))
        actor = resolution.token(actor.id)
        if kind == "break_free" and actor.has("held_down"):
            resolution.put(with_state(actor, winded=_PIN_SECONDS))
        elif kind == "evade":
            resolution.put(
                with_state(actor, spent=float(2 * sheet_of(actor).move_now), moved_yd=sheet_of(actor).step_yd)
            )


def _win(resolution: Resolution, action: Action, margin: int) -> None:
    scene, actor = resolution.scene, resolution.token(action.actor)
    if action.kind == "evade":
        resolution.log_public(t("gurps.slips_past", "{who} slips past.", who=actor.ref))
        walk(resolution, actor.id, _way_past(scene, actor, foe_of(scene, action))[0])
        return
    if action.kind == "break_free":
        for holder in holders_of(scene, actor):
            release(resolution, holder.id)
        lifted = ("held_down",) if binding_on(scene, actor) else ("grappled", "held_down")
        resolution.put(resolution.token(actor.id).without_conditions(*lifted))
        return
    hold, victim = _hold(scene, actor)
    if action.kind == "takedown":
        fall(resolution, victim.id)
        release(resolution, victim.id)
    elif action.kind == "pin":
        resolution.put(with_state(actor, hold=replace(hold, pin=True)))
        resolution.put(with_state(victim.with_conditions("held_down"), winded=0))
        resolution.log_public(t("gurps.is_pinned", "{who} is pinned.", who=victim.ref))
        release(resolution, victim.id)
    else:
        wound(resolution, victim.id, held_location(hold, victim), Blow(Damage()), max(0, margin))


def check_let_go(scene: Scene, action: Action) -> Verdict:
    actor = scene.token(action.actor)
    _hold(scene, actor)
    return Verdict(action_title(actor, LET_GO), waits=False)


def let_go(resolution: Resolution, action: Action) -> None:
    resolution.log_public(t("gurps.lets_go_hold", "{who} lets go.", who=resolution.token(action.actor).ref), "heading")
    release(resolution, action.actor)
