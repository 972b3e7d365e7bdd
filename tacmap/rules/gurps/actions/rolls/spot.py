"""The Vision roll to notice a figure, and its contest against Stealth."""

from tacmap.rules.common.spotting import STEALTH, VISION, Spotting
from tacmap.rules.engine.dice import THREE_D
from tacmap.rules.engine.modifiers import Modifier, total
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.model.melee_modes import skill_level
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.rules.gurps.rolls import SuccessRoll, chance_of, itemised_score, report, show_sum
from tacmap.scene import Token
from tacmap.text import Text, t

_STEALTH_DEFAULT = -5


def stealth_lines(token: Token) -> tuple[Modifier, ...]:
    sheet = sheet_of(token)
    trained = skill_level(sheet, "stealth")
    level = max(sheet.dx, sheet.iq) + _STEALTH_DEFAULT if trained is None else trained
    return itemised_score(level, STEALTH, (-sheet.encumbrance, t("gurps.mod.encumbrance", "Encumbrance")))


def _roll(
    resolution: Resolution, purpose: str, label: Text, by: Token, on: Token, lines: tuple[Modifier, ...]
) -> SuccessRoll:
    """Rolls `on` the figure that is looked for, so that the players get no card while they cannot see it."""
    lines += resolution.gm_modifier(purpose, by)
    need = total(lines)
    show_sum(resolution, lines)
    rolled = resolution.roll(purpose, THREE_D, label, by=by, on=on, need=need, chance=chance_of(need), modifiers=lines)
    report(resolution, label, by, check := SuccessRoll(rolled, need))
    return check


def roll_to_spot(resolution: Resolution, spotting: Spotting) -> bool:
    """Whether the watcher makes a Vision roll, or wins a Quick Contest of Vision against Stealth."""
    watcher, target = spotting.watcher, spotting.target
    sight = _roll(resolution, "spot", VISION, watcher, target, spotting.lines)
    if not spotting.contest:
        return sight.success
    hiding = _roll(resolution, "stealth", STEALTH, target, target, stealth_lines(target))
    return (sight.success, sight.need - sight.total) > (hiding.success, hiding.need - hiding.total)
