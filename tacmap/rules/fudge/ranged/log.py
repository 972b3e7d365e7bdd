"""How a volley ends: a line for each target, the tracers, and a table if there are several."""

from collections import Counter

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import TextTable
from tacmap.rules.api.shapes import Line
from tacmap.rules.engine.resolution import Fate, Resolution
from tacmap.rules.fudge.combat.telling import state_of, tell_escape, tell_hits
from tacmap.rules.fudge.harm.apply import fall_if_out
from tacmap.rules.fudge.ranged.setup import Shot, Volley
from tacmap.text import Text, t, verbatim

_SPOT = {
    "hit": t("fudge.spot_hit", "The spot is hit."),
    "missed": t("fudge.spot_missed", "The spot is missed."),
    "covered": t("fudge.spot_covered", "The shot is stopped on its way."),
}


def show_outcome(
    resolution: Resolution, action: Action, volley: Volley, struck: Counter[int], escapes: dict[int, Fate]
) -> None:
    """Logs and draws the result for each target of a volley, and drops those put out of the fight.

    `struck` (rounds that hit) and `escapes` (what saved a target from a true shot) go by a shot's index in the volley.
    """
    centre, rows = resolution.scene.grid.centre, []
    for number, shot in enumerate(volley.shots):
        rounds, target = struck[number], shot.target
        # Fire at a hex looks the same whether or not somebody is in it.
        named = (target.id,) if target and target.id in action.targets else ()
        end = shot.stopped_at if shot.stopped_at and named else centre(shot.at)
        points, betrays = (centre(volley.actor.hex), end), (volley.actor.id, *named)
        resolution.draw(Line(points, tracer=True, dashed=not (rounds and named), public=True, betrays=betrays))
        if target is None:
            resolution.log_gm(_SPOT["hit" if rounds else escapes.get(number, "missed")], "result")
            continue
        if rounds:
            tell_hits(resolution, target, rounds)
            fall_if_out(resolution, target)
        else:
            tell_escape(resolution, target, escapes.get(number, "missed"))
        rows.append((name_of(shot), verbatim(rounds), state_of(resolution.token(target.id))))
    if len(rows) > 1:
        headings = t("fudge.column.target", "Target"), t("fudge.column.rounds", "Hits"), t("fudge.column.state", "Now")
        resolution.summary = TextTable(headings, tuple(rows))


def name_of(shot: Shot) -> Text:
    """Returns what the log calls a shot's target: the figure, the light, or "the spot"."""
    return verbatim(shot.target.ref) if shot.target else shot.lamp or t("fudge.spot", "the spot")
