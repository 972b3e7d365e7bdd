"""What each level of injury does to each location, and what that leaves a figure able to do."""

from typing import Literal, NamedTuple

from tacmap.rules.engine.dice import D6, Dice
from tacmap.rules.inquisitor.model.sheet import Sheet, sheet_of
from tacmap.rules.inquisitor.tables import D3, kind_of
from tacmap.scene import Token
from tacmap.text import Text, t

Danger = Literal["test", "certain"] | None


class InjuryRow(NamedTuple):
    """The effects of one level of injury at one location."""

    label: Text
    prone: bool = False
    stun: bool = False
    extra: Dice | None = None
    """The dice of further injury that are added to the injury total."""
    shock: Danger = None
    drops: Danger = None
    fatal: bool = False

    slow: bool = False
    """Whether Speed is 1 lower. This and the fields below last while the location stays at this level."""
    bleeding: bool = False
    limping: bool = False
    crawling: bool = False
    weak: bool = False
    useless: bool = False


UNHURT = InjuryRow(t("inq.level.unhurt", "Unhurt"))
_LIGHT = t("inq.level.light", "Light")
_HEAVY = t("inq.level.heavy", "Heavy")
_SERIOUS = t("inq.level.serious", "Serious")
_ACUTE = t("inq.level.acute", "Acute")
_CRIPPLED = t("inq.level.crippled", "Crippled")
_TABLE: dict[str, tuple[InjuryRow, ...]] = {
    "head": (
        InjuryRow(_LIGHT, stun=True),
        InjuryRow(_HEAVY, stun=True, extra=D6, slow=True),
        InjuryRow(_ACUTE, shock="certain"),
        InjuryRow(_CRIPPLED, fatal=True),
    ),
    "chest": (
        InjuryRow(_LIGHT, prone=True),
        InjuryRow(_HEAVY, prone=True, slow=True),
        InjuryRow(_SERIOUS, prone=True, stun=True, extra=D3, slow=True),
        InjuryRow(_ACUTE, prone=True, stun=True, extra=D3, slow=True, bleeding=True),
        InjuryRow(_CRIPPLED, shock="certain"),
    ),
    "abdomen": (
        InjuryRow(_LIGHT, extra=D3),
        InjuryRow(_HEAVY, prone=True, extra=D3, slow=True),
        InjuryRow(_SERIOUS, prone=True, extra=D3, slow=True, bleeding=True),
        InjuryRow(_ACUTE, prone=True, stun=True, extra=D3, slow=True, bleeding=True),
        InjuryRow(_CRIPPLED, prone=True, stun=True, extra=D3, slow=True, bleeding=True, crawling=True),
    ),
    "groin": (
        InjuryRow(_LIGHT, prone=True),
        InjuryRow(_HEAVY, prone=True, stun=True, slow=True),
        InjuryRow(_ACUTE, prone=True, stun=True, extra=D3, slow=True, bleeding=True),
        InjuryRow(_CRIPPLED, shock="certain"),
    ),
    "arm": (
        InjuryRow(_LIGHT),
        InjuryRow(_HEAVY, drops="test"),
        InjuryRow(_SERIOUS, drops="test", extra=D3, weak=True),
        InjuryRow(_ACUTE, drops="certain", useless=True, bleeding=True),
        InjuryRow(_CRIPPLED, shock="test", useless=True, bleeding=True),
    ),
    "leg": (
        InjuryRow(_LIGHT),
        InjuryRow(_HEAVY, slow=True),
        InjuryRow(_SERIOUS, prone=True, extra=D3, slow=True, limping=True),
        InjuryRow(_ACUTE, slow=True, limping=True, crawling=True, bleeding=True),
        InjuryRow(_CRIPPLED, shock="test", slow=True, limping=True, crawling=True, bleeding=True),
    ),
}
OUT = ("dead", "unconscious", "out_of_action")
CONDITIONS: dict[str, Text] = {
    "pinned": t("inq.condition.pinned", "Pinned"),
    "stunned": t("inq.condition.stunned", "Stunned"),
    "immobile": t("inq.condition.immobile", "Immobile"),
    "unconscious": t("inq.condition.unconscious", "Unconscious"),
    "out_of_action": t("inq.condition.out_of_action", "Out of action"),
    "dead": t("inq.condition.dead", "Dead"),
}


def levels_of(location: str) -> int:
    """Returns how many injury levels a location has."""
    return len(_TABLE[kind_of(location)])


def row_at(location: str, level: int) -> InjuryRow:
    """Returns the effects of an injury level at a location."""
    return _TABLE[kind_of(location)][min(level, levels_of(location)) - 1] if level else UNHURT


def row_of(sheet: Sheet, location: str) -> InjuryRow:
    """Returns the effects of the sheet's present injury at a location."""
    return row_at(location, sheet.injuries.get(location, 0))


def current_injuries(sheet: Sheet) -> list[InjuryRow]:
    return [row_at(location, level) for location, level in sheet.injuries.items()]


def speed(sheet: Sheet) -> int:
    """Returns Speed less 1 for each injury that slows the figure, and at least 1."""
    return max(1, sheet.full_speed - sum(row.slow for row in current_injuries(sheet)))


def out_of_action_condition(token: Token) -> str | None:
    """Returns the condition that puts the figure out of the fight, or None.

    The injury total counts even without the condition, since the GM can type over it.
    """
    sheet = sheet_of(token)
    by_total = {"dead": sheet.injury_total > sheet.t, "unconscious": sheet.injury_total > sheet.consciousness}
    return next((condition for condition in OUT if token.has(condition) or by_total.get(condition)), None)


def helpless(token: Token) -> bool:
    """Whether the figure is stunned or out of the fight."""
    return token.has("stunned") or out_of_action_condition(token) is not None


def lying(token: Token) -> bool:
    return token.posture in ("prone", "crawling")


def health_word(token: Token) -> Text:
    sheet = sheet_of(token)
    if condition := out_of_action_condition(token):
        return CONDITIONS[condition]
    if sheet.injury_total * 2 > sheet.consciousness or any(level >= 3 for level in sheet.injuries.values()):
        return t("inq.health.bad", "Badly hurt")
    hurt = sheet.injury_total or any(sheet.injuries.values())
    return t("inq.health.hurt", "Hurt") if hurt else t("inq.health.unhurt", "Unhurt")
