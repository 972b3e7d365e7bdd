"""What damage comes from, such as fire or silver, which is what Limited DR, immunities and Vulnerability name."""

import re
from collections.abc import Iterable
from functools import lru_cache

from tacmap.schema import InputError, plain, unknown
from tacmap.text import t

TYPE_SPELLINGS = {
    "pi++": r"pi\+\+|huge[ _-]piercing|巨型贯通",
    "pi+": r"pi\+|large[ _-]piercing|大型贯通",
    "pi-": r"pi-|small[ _-]piercing|小型贯通",
    "pi": r"piercing|pi|贯通",
    "imp": r"impaling|impale|imp|穿刺",
    "cut": r"cutting|cut|切割",
    "cr": r"crushing|crush|cr|钝击",
    "burn": r"burning|burn|灼烧",
    "cor": r"corrosion|corrosive|corr|cor|腐蚀",
    "tox": r"toxic|tox|毒性",
    "fat": r"fatigue|fat|fp|体力",
}
"""Each damage type, with a pattern for the ways in which it is written."""
TYPE_TERMS = {
    "pi++": t("gurps.type.huge_pi", "pi++"),
    "pi+": t("gurps.type.large_pi", "pi+"),
    "pi-": t("gurps.type.small_pi", "pi-"),
    "pi": t("gurps.type.pi", "pi"),
    "imp": t("gurps.type.imp", "imp"),
    "cut": t("gurps.type.cut", "cut"),
    "cr": t("gurps.type.cr", "cr"),
    "burn": t("gurps.type.burn", "burn"),
    "cor": t("gurps.type.cor", "cor"),
    "tox": t("gurps.type.tox", "tox"),
    "fat": t("gurps.type.fat", "fat"),
    "ex": t("gurps.type.ex", "ex"),
}
"""Each damage type as it is shown, and the tag for an explosion. Every translation must be one of its spellings."""
DAMAGE_TERMS = TYPE_TERMS | {
    "Smoke": t("gurps.damage.smoke", "Smoke"),
    "aff": t("gurps.damage.aff", "aff"),
    "yd)": t("gurps.damage.radius_end", "yd)"),
    "sec)": t("gurps.damage.seconds_end", "sec)"),
}
"""The words of a damage line that are translated. Of a note in brackets, that is only a unit at its end."""
SOURCES = {
    "fire": r"fire|flames?|heat|火焰?",
    "cold": r"cold|ice|frost|寒冷",
    "electricity": r"electric(?:al|ity)?|lightning|电击?",
    "acid": r"acids?|酸",
    "poison": r"poisons?|venom|toxins?|毒素?",
    "metabolic_hazards": r"metabolic[ _]hazards|代谢危害",
    "physical": r"physical|物理",
    "energy": r"energy|能量",
    "explosions": r"explosions?|爆炸",
    "lasers": r"lasers?|激光",
    "magic": r"magic(?:al)?|spells?|魔法",
    "silver": r"silver(?:ed)?|银",
    "iron": r"iron|铁",
    "wood": r"wood(?:en)?|木",
    "holy": r"holy|神圣",
    "water": r"water|水",
    "sound": r"sound|sonic|声波",
    "radiation": r"radiation|辐射",
    "all": r"all|全部",
}
_PATTERNS = TYPE_SPELLINGS | SOURCES
_PAIRS = re.compile(r"cold[ -](?=iron)|(?<=holy) water")


@lru_cache(maxsize=512)
def source_named(typed: str) -> str | None:
    """The source or damage type that these words are, or None."""
    text = _PAIRS.sub("", plain(typed).lower())
    return next((key for key, pattern in _PATTERNS.items() if re.fullmatch(pattern, text)), None)


def sources_in(words: str) -> tuple[str, ...]:
    """The sources and damage types that a phrase such as `Heat/Fire attacks` mentions."""
    text, found = _PAIRS.sub("", plain(words).lower()), []
    for key, pattern in _PATTERNS.items():
        text, count = re.subn(rf"(?<![a-z-])(?:{pattern})(?![a-z])", " ", text)
        if count and key != "all":
            found.append(key)
    return tuple(found)


def known_source(typed: str) -> str:
    """The source that was meant. Raises InputError."""
    if (source := source_named(typed)) is None:
        raise unknown(typed, _PATTERNS)
    return source


def check_sources(sources: Iterable[str] | int) -> None:
    """Raises InputError unless every name is a source or a damage type."""
    for source in () if isinstance(sources, int) else sources:
        known_source(source)


def listed(typed: str) -> list[str]:
    """The items of a typed list."""
    return [item.strip() for item in re.split("[,、]", plain(typed)) if item.strip()]


def levels_shown(levels: dict[str, int] | int) -> str:
    if isinstance(levels, int):
        return str(levels)
    return ", ".join(f"{source} {level}" for source, level in levels.items())


def levels_entered(typed: str) -> dict[str, str]:
    """Parses a list such as `fire x2, silver 3`. A bare number is for all sources."""
    levels = {}
    for item in listed(typed):
        if not (match := re.fullmatch(r"(.*?)[\s:]*(?:(?<![a-z])[x×÷/])?\s*(\d+)", item.lower())):
            raise InputError(
                t("gurps.unreadable", "“{typed}” is not written like {example}", typed=item[:60], example="fire 2")
            )
        levels[known_source(match[1] or "all")] = match[2]
    return levels
