"""A weapon's statistics as the books print them: one small value each, with its parser and printer."""

import math
import re
from functools import lru_cache
from typing import NamedTuple

from tacmap.schema import InputError, plain
from tacmap.text import t

MILE_YD = 1760
_WHOLE = r"\d{1,6}"
_NUMBER = r"(?:\d{1,10}(?:\.\d{1,6})?|\.\d{1,6})"


def _match(pattern: str, typed: str, example: str) -> re.Match[str]:
    """Matches a typed statistic against a pattern, or raises InputError.

    Every group of the pattern is optional, so that a blank, `-` or `?` reads as the default.
    """
    text = re.sub(r"(?<=\d),(?=\d{3})|(?<!\d)\s+|\s+(?!\d)", "", plain(typed).lower().replace("×", "x"))
    if match := re.fullmatch(pattern, "" if text in ("-", "--", "?", "n/a") else text):
        return match
    raise InputError(
        t("gurps.unreadable", "“{typed}” is not written like {example}", typed=typed[:60], example=example)
    )


def format_number(number: float) -> str:
    return f"{number:f}".rstrip("0").rstrip(".")


class Accuracy(NamedTuple):
    base: int = 0
    scope: int = 0
    jet: bool = False

    def __str__(self) -> str:
        return "Jet" if self.jet else f"{self.base}+{self.scope}" if self.scope else str(self.base)


@lru_cache(maxsize=1024)
def parse_accuracy(typed: str) -> Accuracy:
    jet, base, scope = _match(r"(jet)|(?:\+?(\d{1,3})(?:\+(\d{1,3}))?(?:\(.*\))?)?", typed, "4, 5+2").groups()
    return Accuracy(int(base or 0), int(scope or 0), bool(jet))


class Range(NamedTuple):
    """A weapon's 1/2D, Max and minimum range, in yards or, with `times_st`, as multiples of ST."""

    half: float | None = None
    most: float = math.inf
    least: float = 0
    times_st: bool = False

    def for_st(self, st: int) -> "Range":
        """The range in yards for a user of this ST."""
        if not self.times_st:
            return self
        half = None if self.half is None else max(1, math.floor(self.half * st))
        return Range(half, max(1, math.floor(self.most * st)), math.floor(self.least * st))

    def __str__(self) -> str:
        if math.isinf(self.most):
            return ""
        times = "x" if self.times_st else ""
        half = "" if self.half is None else f"{times}{format_number(self.half)}/"
        least = f"{times}{format_number(self.least)}-" if self.least else ""
        return f"{half}{least}{times}{format_number(self.most)}"


@lru_cache(maxsize=1024)
def parse_range(typed: str) -> Range:
    part = rf"(?:st)?[x*]?({_NUMBER})"
    match = _match(
        rf"sight|(?:(?:(?:{part}|c|-)/)?(?:{part}-)?{part}(mi|miles?|yds?|yards?)?\.?)?", typed, "150/1850, x15/x20"
    )
    half, least, most, unit = match.groups()
    if most is None:
        return Range()
    scale = MILE_YD if (unit or "").startswith("mi") else 1
    half_yd, most_yd, least_yd = (round(float(each or 0) * scale, 6) for each in (half, most, least))
    return Range(half_yd or None, most_yd, least_yd, bool(re.search("[x*]", match[0])))


class Setting(NamedTuple):
    """One position of the fire selector."""

    shots: int = 1
    pellets: int = 1
    full_auto_only: bool = False
    controlled: bool = False
    """High-cyclic bursts, which are fired at Rcl 1."""

    def __str__(self) -> str:
        pellets = f"x{self.pellets}" if self.pellets > 1 else ""
        return f"{self.shots}{pellets}{'!' * self.full_auto_only}{'#' * self.controlled}"


class RateOfFire(NamedTuple):
    settings: tuple[Setting, ...] = (Setting(),)
    jet: bool = False

    @property
    def most(self) -> int:
        return max(setting.shots for setting in self.settings)

    def __str__(self) -> str:
        return "Jet" if self.jet else "/".join(map(str, self.settings))


@lru_cache(maxsize=1024)
def parse_rate_of_fire(typed: str) -> RateOfFire:
    setting = r"(?=[\dx])(\d{0,4})(?:[x*.](\d{1,4}))?([!#]{0,2})"
    jet, *groups = _match(rf"(jet)|(?:{setting}(?:/{setting})?(?:\(\d+\))?)?", typed, "3, 10!, 3x9").groups()
    settings = tuple(
        Setting(max(1, int(shots or 1)), max(1, int(pellets or 1)), "!" in marks, "#" in marks)
        for shots, pellets, marks in (groups[:3], groups[3:])
        if marks is not None
    )
    return RateOfFire(settings or (Setting(),), bool(jet))


class Shots(NamedTuple):
    """A weapon's Shots statistic: its capacity and reload time."""

    magazine: int | None = None
    """The rounds that it holds, or None if ammunition is not counted."""
    chambered: int = 0
    readies: int | None = None
    each: bool = False
    """Whether `readies` is for each round and not for a full reload."""
    thrown: bool = False
    seconds: int = 0
    """How long each shot lasts."""
    disposable: bool = False

    @property
    def capacity(self) -> int | None:
        return None if self.magazine is None else self.magazine + self.chambered

    def __str__(self) -> str:
        held = "T" if self.thrown else "" if self.magazine is None else str(self.magazine)
        held += (f"+{self.chambered}" if self.chambered else "") + (f"x{self.seconds}s" if self.seconds else "")
        reload = "-" if self.disposable else "" if self.readies is None else f"{self.readies}{'i' * self.each}"
        return f"{held}({reload})" if reload else held


@lru_cache(maxsize=1024)
def parse_shots(typed: str) -> Shots:
    held = rf"(t)|({_WHOLE})(?:\+({_WHOLE}))?(?:x({_WHOLE})s)?"
    match = _match(rf"(?:(?:{held})(?:\((?:({_WHOLE})(i?)|(-)|spec\.?)\))?)?", typed, "30+1(3), 5(3i), T")
    thrown, count, chambered, seconds, readies, each, disposable = match.groups()
    return Shots(
        int(count or 0) or None,
        int(chambered or 0),
        None if readies is None else int(readies),
        bool(each),
        bool(thrown),
        int(seconds or 0),
        bool(disposable),
    )


class Strength(NamedTuple):
    """A weapon's ST statistic: the minimum ST and the marks after it."""

    least: int = 0
    marks: str = ""
    """B bipod, M mount, R rest, † two hands, ‡ two hands and unready after use."""

    def has(self, marks: str) -> bool:
        """Whether it has any of these marks."""
        return any(target in self.marks for target in marks)

    def __str__(self) -> str:
        return f"{self.least or ''}{self.marks}"


@lru_cache(maxsize=1024)
def parse_strength(typed: str) -> Strength:
    least, marks = _match(rf"({_WHOLE})?([bmr†‡*]*)(?:\[\d+\])?", typed, "9, 11†, 13B†").groups()
    return Strength(int(least or 0), "".join(target for target in "BMR†‡" if target in marks.upper().replace("*", "†")))


class Bulk(NamedTuple):
    normal: int = 0
    giant: int | None = None
    retracts: bool = False

    def __str__(self) -> str:
        return f"{self.normal}{'' if self.giant is None else f'/{self.giant}'}{'*' * self.retracts}"


@lru_cache(maxsize=1024)
def parse_bulk(typed: str) -> Bulk:
    normal, giant, star = _match(r"(?:-?(\d{1,3})(?:/-?(\d{1,3}))?(\*)?)?", typed, "-2, -5*").groups()
    return Bulk(-int(normal or 0), None if giant is None else -int(giant), bool(star))


class RecoilStatistic(NamedTuple):
    shot: int = 1
    slug: int | None = None

    def __str__(self) -> str:
        return str(self.shot) if self.slug is None else f"{self.shot}/{self.slug}"


@lru_cache(maxsize=1024)
def parse_recoil(typed: str) -> RecoilStatistic:
    shot, slug = _match(r"(?:(\d{1,3})(?:/(\d{1,3}))?)?", typed, "2, 1/5").groups()
    return RecoilStatistic(max(1, int(shot or 1)), None if slug is None else max(1, int(slug)))
