"""Success rolls and Quick Contests."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from tacmap.rules.engine.dice import THREE_D
from tacmap.rules.engine.modifiers import Modifier, total
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.model.sheet import Sheet, sheet_of
from tacmap.rules.gurps.model.traits import FITNESS, TRAIT_NAMES
from tacmap.scene import Token
from tacmap.text import Text, t

ROLLS = THREE_D.outcomes()
LEAST_SKILL, HIGHEST_SUCCESS = 3, 16

ST, DX, IQ, HT = t("gurps.st", "ST"), t("gurps.dx", "DX"), t("gurps.iq", "IQ"), t("gurps.ht", "HT")
WILL = t("gurps.will", "Will")
SHOCK = t("gurps.mod.shock", "Shock")


class SuccessRoll(NamedTuple):
    """A 3d total and the target number that it was rolled against."""

    total: int
    need: int

    @property
    def success(self) -> bool:
        return self.total <= 4 or self.total <= min(self.need, HIGHEST_SUCCESS)

    @property
    def margin(self) -> int:
        """The margin of success or of failure, never negative."""
        return max(0, self.need - self.total if self.success else self.total - self.need)

    @property
    def critical(self) -> bool:
        """Whether it is a critical success."""
        return self.total <= min(6, max(4, self.need - 10))

    @property
    def fumbled_shot(self) -> bool:
        """Whether it is a critical miss with a ranged attack, where failing by 10 does not count."""
        return self.total == 18 or (self.total == 17 and self.need <= 15)

    @property
    def fumble(self) -> bool:
        """Whether it is a critical failure."""
        return self.fumbled_shot or (not self.success and self.margin >= 10)

    @property
    def verdict(self) -> Text:
        if self.critical:
            return t("gurps.check.critical", "critical success")
        if self.success:
            return t("gurps.check.success", "success by {margin}", margin=self.margin)
        if self.fumbled_shot:
            return t("gurps.check.fumble", "critical failure by {margin}", margin=self.margin)
        return t("gurps.check.failure", "failure by {margin}", margin=self.margin)


@lru_cache(maxsize=512)
def chance_of(need: int, below: int = 19) -> float:
    """The chance that 3d succeeds against `need` with a total under `below`."""
    return sum(chance for roll, chance in ROLLS if roll < below and SuccessRoll(roll, need).success)


def roll_needed(need: int) -> Text:
    """The total to roll, in words. However high the skill, 17 fails."""
    if need > HIGHEST_SUCCESS:
        return t("gurps.need_capped", "Roll ≤ {most}, at skill {need}", most=HIGHEST_SUCCESS, need=need)
    return t("gurps.need", "Roll ≤ {need}", need=need)


def itemised_score(value: int, name: Text, *others: tuple[int, Text]) -> tuple[Modifier, ...]:
    """A target number as Modifier lines: the base score, and those of its modifiers that are not zero."""
    lines = (Modifier(f"line.{n}", amount, reason) for n, (amount, reason) in enumerate(others) if amount)
    return (Modifier("base", value, name, base=True), *lines)


def health(sheet: Sheet, *others: tuple[int, Text]) -> tuple[Modifier, ...]:
    """A figure's itemised HT for a roll, with Fit or Unfit and any other modifiers."""
    fitness = [(bonus, TRAIT_NAMES[trait]) for trait, bonus in FITNESS.items() if trait in sheet.traits]
    return itemised_score(sheet.ht, HT, *others, *fitness[:1])


def flame_penalty(token: Token) -> tuple[int, Text]:
    return -3 if token.has("ablaze") else -2 * token.has("burning"), t("gurps.mod.on_fire", "On fire")


def dexterity(token: Token, *others: tuple[int, Text]) -> tuple[Modifier, ...]:
    """A figure's itemised DX, with shock, the penalties for being on fire or grappled, and any other modifiers."""
    sheet = sheet_of(token)
    grappled = (-4 if token.has("grappled") else 0, t("gurps.condition.grappled", "Grappled"))
    return itemised_score(sheet.dx, DX, (-sheet.shock, SHOCK), flame_penalty(token), grappled, *others)


def show_sum(resolution: Resolution, lines: Sequence[Modifier]) -> None:
    """Logs how a target number adds up, unless it is a bare skill."""
    if any(line.value and not line.base for line in lines):
        resolution.explain(lines, total(lines))


def roll_against(
    resolution: Resolution, purpose: str, label: Text, who: Token, lines: Sequence[Modifier], highest: int | None = None
) -> SuccessRoll:
    """Makes and logs a figure's success roll against the total of `lines`, or against `highest` if that is less."""
    lines = (*lines, *resolution.gm_modifier(purpose, who))
    need = total(lines) if highest is None else min(highest, total(lines))
    rolled = resolution.roll(
        purpose, THREE_D, label, by=who, on=who, need=need, chance=chance_of(need), modifiers=lines
    )
    check = SuccessRoll(rolled, need)
    show_sum(resolution, lines)
    report(resolution, label, who, check)
    return check


def report(resolution: Resolution, label: Text, who: Token, check: SuccessRoll) -> None:
    """Logs the outcome of a success roll for the GM."""
    resolution.log_gm(
        t(
            "gurps.check",
            "{label}: {who} rolls {total} against {need}, {verdict}.",
            label=label,
            who=who.ref,
            total=check.total,
            need=check.need,
            verdict=check.verdict,
        )
    )


def quick_contest(
    resolution: Resolution, label: Text, *sides: tuple[Token, Sequence[Modifier]], purpose: str = "contest"
) -> int:
    """Rolls a Quick Contest. Returns 1 if the first side wins, -1 if the second does, and 0 for a tie."""
    checks = [roll_against(resolution, purpose, label, who, lines) for who, lines in sides]
    first, second = ((check.success, check.need - check.total) for check in checks)
    return (first > second) - (first < second)
