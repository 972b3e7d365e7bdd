"""How a volley ends: a line for each target, the tracers, and a table if there are several."""

from collections import Counter

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import TextTable
from tacmap.rules.api.shapes import Line, Marker
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.fudge.harm.apply import fall_if_out, visible_wound
from tacmap.rules.fudge.harm.formula import LEVELS, marks_of, worst_wound
from tacmap.rules.fudge.ranged.setup import Shot, Volley
from tacmap.scene import Token
from tacmap.text import Text, t, verbatim


def show_outcome(
    resolution: Resolution, action: Action, volley: Volley, struck: Counter[int], avoided: set[int]
) -> None:
    """Logs and draws the result for each target of a volley, and drops those put out of the fight.

    `struck` (rounds that hit) and `avoided` (dodged or parried) go by a shot's index in the volley.
    """
    centre, rows = resolution.scene.grid.centre, []
    for number, shot in enumerate(volley.shots):
        rounds, target = struck[number], shot.target
        # Fire at a hex looks the same whether or not somebody is in it.
        named = (target.id,) if target and target.id in action.targets else ()
        points, betrays = (centre(volley.actor.hex), centre(shot.at)), (volley.actor.id, *named)
        resolution.draw(Line(points, tracer=True, dashed=not (rounds and named), public=True, betrays=betrays))
        if target is None:
            hit, missed = t("fudge.spot_hit", "The spot is hit."), t("fudge.spot_missed", "The spot is missed.")
            resolution.log_gm(hit if rounds else missed, "result")
            continue
        if rounds:
            resolution.draw(Marker(centre(shot.at), "cross", tone="danger", public=True, betrays=(target.id,)))
            _tell_hits(resolution, target, rounds)
            fall_if_out(resolution, target)
        elif number in avoided:
            resolution.log_public(t("fudge.avoids", "{whom} avoids the attack.", whom=target.ref))
        else:
            resolution.log_public(t("fudge.missed", "The attack misses {whom}.", whom=target.ref))
        rows.append((name_of(shot), verbatim(rounds), _state(resolution.token(target.id))))
    if len(rows) > 1:
        headings = t("fudge.column.target", "Target"), t("fudge.column.rounds", "Hits"), t("fudge.column.state", "Now")
        resolution.summary = TextTable(headings, tuple(rows))


def _state(token: Token) -> Text:
    worst = worst_wound(token)
    return t("fudge.unhurt", "Unhurt") if worst is None else LEVELS[worst]


def _tell_hits(resolution: Resolution, before: Token, rounds: int) -> None:
    after, whom = resolution.token(before.id), before.ref
    if marks_of(after) == marks_of(before):
        news = t("fudge.takes_nothing", "{whom} takes {n} {n:hit|hits}, to no effect.", whom=whom, n=rounds)
    else:
        news = t("fudge.takes", "{whom} takes {n} {n:hit|hits}: {state}.", whom=whom, n=rounds, state=_state(after))
    if state := visible_wound(before, after):
        public = t("fudge.is_hit_and", "{whom} is hit, and is now {state}.", whom=whom, state=state)
    else:
        public = t("fudge.is_hit", "{whom} is hit.", whom=whom)
    resolution.log_gm(news, "result", public)


def name_of(shot: Shot) -> Text:
    """Returns what the log calls a shot's target: the figure, or "the spot"."""
    return verbatim(shot.target.ref) if shot.target else t("fudge.spot", "the spot")
