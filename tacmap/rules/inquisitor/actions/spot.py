"""Inquisitor's test to spot a figure that is hard to see."""

from tacmap.rules.common.spotting import SEEN_AT_ONCE, STEALTH, VISION, Spotting
from tacmap.rules.engine.dice import D100
from tacmap.rules.engine.modifiers import Modifier, total
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.inquisitor.model.sheet import sheet_of
from tacmap.rules.inquisitor.rolls import chance_of, characteristic, margin_of_test
from tacmap.text import t

_A_STEP = 5


def roll_to_spot(resolution: Resolution, spotting: Spotting) -> bool:
    """Tests Initiative, at -5 for each step by which the Vision number falls short.

    In a contest it needs the better margin against the target's Stealth, or else its Initiative.
    """
    watcher, target = spotting.watcher, spotting.target
    number = total(spotting.lines) + (SEEN_AT_ONCE if spotting.contest else 0)
    hard = Modifier("sight", _A_STEP * min(0, number - SEEN_AT_ONCE), t("spot.hard", "Range and darkness"))
    lines = (characteristic(watcher, "i"), hard, *resolution.gm_modifier("spot", target))
    need = total(lines)
    resolution.explain(lines, need)
    roll = resolution.roll(
        "spot", D100, VISION, by=watcher, on=target, need=need, chance=chance_of(need), modifiers=lines
    )
    resolution.log_gm(t("inq.spot_roll", "{who} rolls {roll} against {need}%.", who=watcher.ref, roll=roll, need=need))
    if not spotting.contest:
        return roll <= need
    skill = {name.casefold(): level for name, level in sheet_of(target).skills.items()}.get("stealth")
    hiding = characteristic(target, "i") if skill is None else Modifier("skill", skill, STEALTH, base=True)
    return need - roll > margin_of_test(resolution, "stealth", STEALTH, target, hiding)
