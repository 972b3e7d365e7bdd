"""Damage as the books print it, such as `6dx2(10) cr ex [2d]`."""

import math
import re
from functools import lru_cache
from typing import NamedTuple

from tacmap.rules.engine.dice import Dice, checked
from tacmap.rules.gurps.model.notation.statistics import format_number
from tacmap.schema import InputError, plain
from tacmap.text import t

TYPES = ("pi++", "pi+", "pi-", "pi", "imp", "cut", "cr", "burn", "cor", "tox", "fat")

_SPELLINGS = {
    "corr": "cor", "corrosion": "cor", "crush": "cr", "crushing": "cr", "cutting": "cut", "impaling": "imp",
    "piercing": "pi", "burning": "burn", "toxic": "tox", "fatigue": "fat", "fp": "fat", "exp": "ex", "in": "inc",
}  # fmt: skip
_REMARKS = {"aff", "sur", "surr", "rad", "tbb"}
_TAGS = ("ex", "inc", "dkb", "nkb", "nw")
"""Explosive, incendiary, double knockback, no knockback, no wounding."""
_DICE = re.compile(
    r"(?:(thr|sw)(?:ust|ing)?\s*)?(?:\+?\s*(\d*)d6?(?!\d))?((?:\s*[+-]\s*\d+(?![\dd]))*)(?:\s*[x*]\s*(\d+))?"
)
_FLAT = re.compile(r"\d+(?![\dd])")
_RESIST = re.compile(r"(?:r-)?(ht|will|st|dx|iq|per)\s*([+-]\s*\d{1,3})?(?![a-z\d])")
_NOTE = re.compile(r"\(([^()]*)\)")
_SIZE = r"(\d{1,6}(?:\.\d+)?|\.\d+)"

_THRUST_BELOW_19 = (-6, -6, -6, -5, -5, -4, -4, -3, -3, -2, -2, -1, -1, 0, 0, 1, 1, 2, 2)
_SWING_BELOW_10 = (-5, -5, -5, -4, -4, -3, -3, -2, -2, -1)
_FROM_40 = {
    40: ((4, 1), (7, -1)), 45: ((5, 0), (7, 1)), 50: ((5, 2), (8, -1)), 55: ((6, 0), (8, 1)), 60: ((7, -1), (9, 0)),
    65: ((7, 1), (9, 2)),
}  # fmt: skip


class Unreadable(InputError):
    """Raised for text that is not damage notation, as opposed to dice beyond the limits."""


def _in_steps(steps: int) -> tuple[int, int]:
    """The dice and adds so many steps along the series 1d, 1d+1, 1d+2, 2d-1, 2d and so on."""
    count, adds = divmod(steps + 1, 4)
    return count + 1, adds - 1


def muscle_dice(st: int, swing: bool) -> tuple[int, int]:
    """The dice and adds of a thrust or a swing."""
    if st >= 100:
        return (st - 100) // 10 + 11 + 2 * swing, 0
    if st >= 70:
        return (st - 70) // 10 + 8 + 2 * swing, 2 * (st % 10 >= 5)
    if st >= 40:
        return _FROM_40[st - st % 5][swing]
    if swing:
        return (1, _SWING_BELOW_10[st]) if st < 10 else _in_steps(st - 10 if st < 27 else 17 + (st - 27) // 2)
    return (1, _THRUST_BELOW_19[st]) if st < 19 else _in_steps((st - 13) // 2)


class Damage(NamedTuple):
    """A parsed damage expression: dice, type, armour divisor and any further effects."""

    dice: Dice | None = None
    """The dice to roll. With `muscle`, what is added to the thrust or swing."""
    type: str = "cr"
    divisor: float = 1
    muscle: str = ""
    """`thr` or `sw` for damage based on ST, or else empty."""
    per_die: int = 0
    tags: tuple[str, ...] = ()
    fragments: "Damage | None" = None
    resist: tuple[str, int] | None = None
    """The attribute and modifier of a roll in place of damage."""
    radius_yd: int | None = None
    points: int = 0
    """The points of energy that buy one lot of the dice, or 0 if it does not scale."""
    seconds: int = 0
    """For how many seconds the damage is suffered again each second."""
    linked: "Damage | None" = None

    @property
    def explosive(self) -> bool:
        return "ex" in self.tags

    @property
    def piercing(self) -> bool:
        return self.type.startswith("pi")

    def settled(self, st: int, points: int = 1) -> "Damage":
        """A copy with thrust, swing and per-point damage turned into plain dice, for this ST and energy."""
        if self.dice is None or not (self.muscle or self.points or self.per_die or self.linked):
            return self
        count, adds = muscle_dice(st, self.muscle == "sw") if self.muscle else (0, 0)
        lots = max(1, points // self.points) if self.points else 1
        count = min(1000, (count + self.dice.count) * lots)
        dice = Dice(count, 6, (adds + self.dice.adds) * lots + self.per_die * count, self.dice.multiplier)
        linked = self.linked and self.linked.settled(st, points)
        return self._replace(dice=dice, muscle="", points=0, per_die=0, linked=linked)

    def __str__(self) -> str:
        words = [self._amount() + ("" if self.divisor == 1 else f"({format_number(self.divisor).replace('inf', '∞')})")]
        if self.per_die:
            words.append(f"({self.per_die:+} per die)")
        words += (["aff" if self.resist else self.type] if self.dice or self.resist else []) + list(self.tags)
        words[-1] += "/point" if self.points == 1 else f"/{self.points} points" if self.points else ""
        words += ([f"({self.seconds} sec)"] if self.seconds else []) + (
            [f"({self.radius_yd} yd)"] if self.radius_yd else []
        )
        words += ([f"[{self.fragments}]"] if self.fragments else []) + (
            [f"and linked {self.linked}"] if self.linked else []
        )
        return " ".join(words)

    def _amount(self) -> str:
        if self.resist:
            return self.resist[0].upper() + (f"{self.resist[1]:+}" if self.resist[1] else "")
        if self.dice is None:
            return "Smoke" if self.radius_yd else ""
        if not self.muscle:
            return str(self.dice)
        count, adds, times = self.dice.count, self.dice.adds, self.dice.multiplier
        return (
            self.muscle
            + (f"+{count}d" if count else "")
            + (f"{adds:+}" if adds else "")
            + (f"×{times}" if times > 1 else "")
        )


@lru_cache(maxsize=2048)
def parse_damage(typed: str) -> Damage:
    """Parses damage notation such as `2d+1 pi`. Blank text is no damage. Raises InputError."""
    text = plain(typed).lower().replace("×", "x")
    if text in ("", "-"):
        return Damage()
    if len(text) > 200 or (damage := _effects(text)) is None:
        cause = t("gurps.unreadable", "“{typed}” is not written like {example}", typed=typed[:60], example="2d+1 pi")
        raise Unreadable(cause)
    return damage


def _effects(text: str) -> Damage | None:
    first, *others = re.split(
        r"\s*(?:,|and linked|linked|\band\b|\s\+\s(?=\d+d?\S*\s[a-z]))\s*(?=\d)", text, maxsplit=1
    )
    if not others or not re.search(r"[a-z]{2}", first):
        return _effect(text)
    damage, linked = _effect(first), _effects(others[0])
    return damage._replace(linked=linked) if damage and linked else None


def _effect(text: str, usual_type: str = "cr") -> Damage | None:
    damage = Damage(type=usual_type)
    if bracket := re.search(r"\[([^\[\]]*)\]", text):
        fragments = _effect(bracket[1].strip(), "cut")
        if fragments is None or fragments.dice is None or fragments.muscle:
            return None
        damage, text = damage._replace(fragments=fragments), text.replace(bracket[0], " ")
    for note in _NOTE.findall(text):
        damage = _with_note(damage, note.strip())
    text = _NOTE.sub(" ", text).strip()
    if scale := re.search(r"/\s*(?:([1-9]\d{0,2})?\s*(?:points?|pts?|energy)|(sec(?:ond)?))\.?", text):
        damage, text = damage._replace(points=0 if scale[2] else int(scale[1] or 1)), text.replace(scale[0], " ")
    if text in ("smoke", "gas", "fog") and damage.radius_yd:
        return damage
    if resist := _RESIST.match(text):
        return damage._replace(resist=(resist[1], int((resist[2] or "0").replace(" ", ""))))
    return _with_dice(damage, text)


def _with_note(damage: Damage, note: str) -> Damage:
    """Applies a note in round brackets: a divisor, adds per die, a radius, a duration or an ignored remark."""
    if note in ("∞", "inf"):
        return damage._replace(divisor=math.inf)
    if re.fullmatch(_SIZE, note) and float(note):
        return damage._replace(divisor=float(note))
    if match := re.fullmatch(r"([+-]\d{1,3}) per die", note):
        return damage._replace(per_die=int(match[1]))
    if match := re.fullmatch(r"(\d{1,3})\s*(?:yd|yard)s?\.?", note):
        return damage._replace(radius_yd=int(match[1]) or None)
    if match := re.fullmatch(r"(\d{1,4})\s*sec(?:ond)?s?\.?", note):
        return damage._replace(seconds=int(match[1]))
    return damage


def _with_dice(damage: Damage, text: str) -> Damage | None:
    if flat := _FLAT.match(text):
        return _with_words(damage._replace(dice=checked(Dice(0, adds=int(flat[0])))), text[flat.end() :])
    match = _DICE.match(text)
    if match is None or (match[1] is None and match[2] is None):
        return None
    muscle, count, adds, multiplier = match.groups()
    added = sum(int(each) for each in re.findall(r"[+-]\d+", adds.replace(" ", "")))
    dice = checked(Dice(0 if count is None else int(count or 1), 6, added, int(multiplier or 1)))
    return _with_words(damage._replace(dice=dice, muscle=muscle or ""), text[match.end() :])


def _with_words(damage: Damage, text: str) -> Damage | None:
    words = [_SPELLINGS.get(word, word) for word in re.findall(r"pi(?:\+\+|[+-])|[^\s,.*†‡+]+", text)]
    if any(word not in (*TYPES, *_TAGS, *_REMARKS) for word in words):
        return None
    first, *others = [word for word in words if word in TYPES] or [damage.type]
    linked = Damage(damage.dice, others[0], damage.divisor, damage.muscle) if others else None
    return damage._replace(type=first, tags=tuple(tag for tag in _TAGS if tag in words), linked=linked)
