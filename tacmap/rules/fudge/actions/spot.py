"""Fudge's roll to spot a figure that is hard to see."""

from tacmap.rules.common.spotting import SEEN_AT_ONCE, STEALTH, Spotting
from tacmap.rules.engine.modifiers import Modifier, total
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.fudge.model.ladder import level_of
from tacmap.rules.fudge.model.sheet import sheet_of
from tacmap.rules.fudge.model.skills import UNTRAINED
from tacmap.rules.fudge.rolls import difficulty_line, log_result, roll_4df, to_match, trait_line
from tacmap.text import t


def roll_to_spot(resolution: Resolution, spotting: Spotting) -> bool:
    """Rolls Perception, at -1 for every 2 by which the Vision number falls short. A tie with Stealth fails."""
    watcher, target = spotting.watcher, spotting.target
    number = total(spotting.lines) + (SEEN_AT_ONCE if spotting.contest else 0)
    lines = (
        trait_line(t("spot.perception", "Perception"), level_of(sheet_of(watcher).perception)),
        Modifier("sight", min(0, (number - SEEN_AT_ONCE) // 2), t("spot.hard", "Range and darkness")),
        *resolution.gm_modifier("spot", target),
    )
    least, bar = 0, difficulty_line(0)
    if spotting.contest:
        skills = {name.casefold(): level_of(level) for name, level in sheet_of(target).skills.items()}
        hiding = (trait_line(STEALTH, skills.get("stealth", UNTRAINED)), *resolution.gm_modifier("stealth", target))
        roll = roll_4df(resolution, "stealth", STEALTH, hiding, by=target, on=target, opens_a_contest=True)
        least = log_result(resolution, target, hiding, roll) + 1
        bar = to_match(least)
    roll = roll_4df(resolution, "spot", lines[0].reason, (*lines, bar), by=watcher, on=target)
    return log_result(resolution, watcher, lines, roll) >= least
