"""The contest of a Feint, and its odds."""

from collections import defaultdict

from tacmap.rules.engine.modifiers import Modifier, total, with_gm_modifiers
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.melee.modifiers import skill_lines
from tacmap.rules.gurps.melee.setup import Strike
from tacmap.rules.gurps.model.melee_modes import best_of, listed_modes
from tacmap.rules.gurps.model.sheet import sheet_of, with_state
from tacmap.rules.gurps.model.state import MANEUVERS, Edge
from tacmap.rules.gurps.rolls import ROLLS, SuccessRoll, itemised_score, roll_against
from tacmap.text import t


def feint_sides(strike: Strike) -> tuple[tuple[Modifier, ...], tuple[Modifier, ...]]:
    """The itemised scores of the attacker and of the foe."""
    sheet = sheet_of(strike.target)
    skills = (mode.weapon.skill for mode in listed_modes(sheet) if mode.trouble is None)
    best = max([best_of(sheet, "shield", "cloak", "brawling", "boxing", "karate", "judo"), *skills])
    own = [each for each in skill_lines(strike, strike.mode, strike.options.off_hand) if each.value or each.base]
    return with_gm_modifiers(own, strike.action, strike.attacker), itemised_score(best, t("weapon.skill", "Skill"))


def feint_points(own: SuccessRoll, other: SuccessRoll) -> int:
    """What a Feint takes off the foe's defence."""
    return max(0, own.margin - (other.margin if other.success else 0)) if own.success else 0


def feint_chances(strike: Strike) -> dict[int, float]:
    """The chance of each penalty that a Feint can win, 0 included."""
    own, other = map(total, feint_sides(strike))
    chances = defaultdict[int, float](float)
    for first, chance in ROLLS:
        for second, share in ROLLS:
            chances[feint_points(SuccessRoll(first, own), SuccessRoll(second, other))] += chance * share
    return chances


def roll_feint(resolution: Resolution, strike: Strike) -> None:
    """Rolls the contest, and keeps what it wins for the attacker's next blow."""
    sides = zip((strike.attacker, strike.target), feint_sides(strike), strict=True)
    points = feint_points(
        *(roll_against(resolution, "contest", MANEUVERS["feint"], who, lines) for who, lines in sides)
    )
    edge = Edge(strike.target.id, points) if points else None
    resolution.put(with_state(resolution.token(strike.attacker.id), feint=edge))
    text = t("gurps.feint.won", "{whom} will defend at {points:+}.", whom=strike.target.ref, points=-points)
    resolution.log_gm(text if points else t("gurps.feint.lost", "The feint gains nothing."), "result")
