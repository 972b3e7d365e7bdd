"""DR as people write it: `4`, `12/5*`, or by location, as in `4, torso 12/5*, hands 0`."""

import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from tacmap.geometry.body import PARTS
from tacmap.rules.gurps.model.notation.sources import known_source, listed
from tacmap.schema import InputError, plain, within
from tacmap.text import t

Dr = int | str | dict[str, int | str]
"""One rating all over, or one for each location."""

PLURALS = {"arm": "arms", "leg": "legs", "hand": "hands", "foot": "feet", "eye": "eyes"}
_HUMANOID = PARTS[:15]
DR_KEYS = (*_HUMANOID, "all", "head", *(key for key in PLURALS if key != "eye"), *PLURALS.values())
_PAIRS = {
    "head": ("skull", "face"),
    **{PLURALS[kind]: (f"right_{kind}", f"left_{kind}") for kind in ("arm", "hand", "leg", "foot")},
}
DR_TERMS = {
    "skull": t("gurps.place.skull", "Skull"),
    "eye": t("gurps.place.eye", "Eye"),
    "face": t("gurps.place.face", "Face"),
    "neck": t("gurps.place.neck", "Neck"),
    "torso": t("gurps.place.torso", "Torso"),
    "vitals": t("gurps.place.vitals", "Vitals"),
    "groin": t("gurps.place.groin", "Groin"),
    "right_arm": t("gurps.place.right_arm", "Right arm"),
    "left_arm": t("gurps.place.left_arm", "Left arm"),
    "right_hand": t("gurps.place.right_hand", "Right hand"),
    "left_hand": t("gurps.place.left_hand", "Left hand"),
    "right_leg": t("gurps.place.right_leg", "Right leg"),
    "left_leg": t("gurps.place.left_leg", "Left leg"),
    "right_foot": t("gurps.place.right_foot", "Right foot"),
    "left_foot": t("gurps.place.left_foot", "Left foot"),
    "head": t("gurps.place.head", "Head"),
    "arms": t("gurps.place.arms", "Arms"),
    "hands": t("gurps.place.hands", "Hands"),
    "legs": t("gurps.place.legs", "Legs"),
    "feet": t("gurps.place.feet", "Feet"),
}
"""The locations that a line of DR is shown with."""
_CHINESE = {
    "all": "全身 全部 其他 其余", "head": "头 头部", "skull": "颅骨 头颅", "eye": "眼 眼睛", "face": "脸 脸部 面部",
    "neck": "颈 颈部 脖子", "torso": "躯干", "vitals": "要害", "groin": "下体 胯下", "arms": "手臂 双臂",
    "hands": "手 手掌 双手", "legs": "腿 腿部 双腿", "feet": "脚 双脚", "right_arm": "右臂 右手臂",
    "left_arm": "左臂 左手臂", "right_hand": "右手", "left_hand": "左手", "right_leg": "右腿", "left_leg": "左腿",
    "right_foot": "右脚", "left_foot": "左脚",
}  # fmt: skip
_FROM_CHINESE = {word: key for key, words in _CHINESE.items() for word in words.split()}
_RATING = r"\+?(\d{1,10})(?:\.0+)?\s*(\*)?(?:\s*/\s*(\d{1,9})\s*(\*)?\s*(pi|cr)?)?\s*(\*)?"
_MAIL_GAP = 2


class Rating(NamedTuple):
    """One piece of armour's DR, which may be split between kinds of damage."""

    first: int
    second: int
    flexible: bool = False
    mail: bool = False
    """Whether only crushing meets the second number. Otherwise only piercing and cutting meet the first."""

    def against(self, damage_type: str) -> int:
        """The DR against a damage type. With no type it is the first number."""
        if self.mail:
            return self.second if damage_type == "cr" else self.first
        return self.first if damage_type.rstrip("+-") in ("", "pi", "cut") else self.second


@lru_cache(maxsize=1024)
def parse_rating(typed: int | str) -> Rating:
    """Parses DR such as `4`, `2*` or `12/5*`. Raises InputError.

    A split that is two apart is mail's, unless `pi` or `cr` after it says which kind it is.
    """
    if isinstance(typed, int):
        return Rating(typed, typed)
    if not (match := re.fullmatch(_RATING, re.sub(r"(?<=\d),(?=\d{3})", "", plain(typed).lower()))):
        raise InputError(
            t("gurps.unreadable", "“{typed}” is not written like {example}", typed=typed[:60], example="4, 12/5*")
        )
    first, second, kind = int(match[1]), int(match[3] or match[1]), match[5]
    return Rating(first, second, "*" in match[0], kind == "cr" if kind else first - second == _MAIL_GAP)


def check_dr(dr: Dr) -> None:
    """Raises InputError unless every rating can be read."""
    if not isinstance(dr, dict):
        parse_rating(dr)
        return
    for key, rating in dr.items():
        with within(key):
            parse_rating(rating)


def with_numbers(dr: Dr) -> Dr:
    """The DR with each rating that is a plain number in text turned into that number."""
    if not isinstance(dr, dict):
        return _as_number(dr)
    return {key: _as_number(rating) for key, rating in dr.items()} if str in map(type, dr.values()) else dr


def _as_number(rating: int | str) -> int | str:
    return rating if isinstance(rating, int) or re.search("[*/]", plain(rating)) else parse_rating(rating).first


def location_key(typed: str) -> str:
    """A location's key, however it was capitalised or spaced, and from English or Chinese."""
    key = re.sub(r"[\s_-]+", "_", plain(typed).casefold())
    return _FROM_CHINESE.get(key, key)


def dr_shown(dr: Dr) -> str:
    """Formats DR as one line of text."""
    if not isinstance(dr, dict):
        return str(dr)
    return _line(_shortened(dr) if dr.keys() <= {*_HUMANOID} else dr) or "0"


def _line(dr: dict[str, int | str]) -> str:
    return ", ".join(str(value) if key == "all" else f"{key} {value}" for key, value in dr.items())


def _shortened(dr: dict[str, int | str]) -> dict[str, int | str]:
    """Shortens DR for display: the commonest value becomes `all`, and a matching pair is named once."""
    worn = {part: dr.get(part, 0) for part in _HUMANOID if part not in ("eye", "vitals")}
    usual = Counter(worn.values()).most_common(1)[0][0]
    pair_of = {part: pair for pair, parts in _PAIRS.items() for part in parts if worn[parts[0]] == worn[parts[1]]}
    short = {"all": usual} if usual else {}
    short |= {pair_of.get(part, part): value for part, value in worn.items() if value != usual}
    implied = {"vitals": worn["torso"], "eye": 0}
    return short | {part: dr[part] for part, value in implied.items() if dr.get(part, value) != value}


def dr_entered(typed: str) -> str | dict[str, str]:
    """Parses typed DR, such as `4` or `torso 12/5*, skull 4`. A bare rating among locations is for all the others."""
    found = _by_location(typed)
    return found["all"] if list(found) == ["all"] else found


def _by_location(typed: str) -> dict[str, str]:
    pairs = [re.fullmatch(rf"(.*?)[\s:=]*(-?{_RATING})", item.lower()) for item in listed(typed)]
    if not all(pairs):
        raise InputError(t("gurps.dr_unreadable", "type a number, or locations such as “torso 8, skull 4”"))
    return {location_key(pair[1]) or "all": pair[2] for pair in pairs if pair}


def limited_dr_shown(against: dict[str, dict[str, int]]) -> str:
    """Formats the DR that is added against some sources, as in `fire: 8; cr: torso -2`."""
    return "; ".join(f"{source}: {dr_shown({**added})}" for source, added in against.items())


def limited_dr_entered(typed: str) -> dict[str, dict[str, str]]:
    """Parses what `limited_dr_shown` prints, or a plain list such as `fire 8, cold 4`."""
    if ":" not in (text := plain(typed)):
        pairs = [re.fullmatch(r"(.*?)\s*([+-]?\d*)", item) for item in listed(text.replace(";", ","))]
        return {known_source(pair[1]): {"all": pair[2]} for pair in pairs if pair}
    groups = [group.partition(":") for group in text.split(";") if group.strip()]
    return {known_source(source): _by_location(added) for source, _, added in groups}
