"""The names that tables and stat lines give to a weapon's statistics, and the shape of damage among them."""

import re

from tacmap.schema import plain

HEADINGS = {
    "name": "weapon name|weapon|name|item|武器名称|武器|名称",
    "usage": "usage|mode|用法|模式",
    "skill": "skill level|skill|level|lvl|技能",
    "damage": "damage|dmg|dam|伤害",
    "type": "damage type|dmg type|type|伤害类型",
    "acc": "accuracy|acc|精度|精准|准确度",
    "half": "1/2d|1/2 d|half damage|半伤",
    "range": "max range|range|rng|max|射程",
    "weight": "weight|ewt|wt|重量",
    "rof": "rate of fire|rof|射速",
    "shots": "shots|ammo|capacity|装弹量|弹量|弹数|弹容",
    "st": "min st|minst|strength|st|力量",
    "bulk": "bulk|笨重度|笨重|体积",
    "rcl": "recoil|rcl|后坐力|后座力|后坐",
    "reach": "reach|触及|触及范围",
    "parry": "parry|招架",
    "block": "block|格挡",
    "tl": "tech level|tl|科技等级",
    "malf": "malfunction|malf|故障",
    "fuse": "fuse|引信",
    "quantity": "quantity|qty|数量",
    "cost": "cost|price|价格",
    "lc": "lc",
    "notes": "notes|note|remarks|comments|备注",
}
DAMAGE = (
    r"(?:\d*d6?(?![a-wyz])|thr(?:ust)?\b|sw(?:ing)?\b|(?:HT|Will)\s?[+-]\s?\d+|spec(?:ial|\.)|smoke(?= ?\())"
    r"(?:\s?\+\s?\d+d?|-\d+| - \d+(?= [a-z])|\s?[x×*]\s?\d+"
    r"|\s?\((?:[\d.,∞]+|[^()]*(?:\d\s?y|per\sdie|sec|stick|ignores)[^()]*|[a-z]+)\)|\s?\[[^\[\]]*d[^\[\]]*\]|/points?"
    r"|\s?(?:[巨大小]型)?(?:贯通|穿刺|切割|钝击|灼烧|腐蚀|毒性|体力|爆炸)"
    r"|\s(?:small|large|huge)\spiercing|\s?pi(?:\+\+|[+-]|ercing|\b)"
    r"|\s(?:imp(?:aling)?|cut(?:ting)?|cr(?:ushing)?|(?:tight-beam\s)?burn(?:ing)?|corr?(?:osion)?|tox(?:ic)?"
    r"|fat(?:igue)?|aff(?:liction)?|exp?(?:losi(?:on|ve))?|inc(?:endiary)?|sur(?:ge)?|rad|[dn]?kb|tbb)\b)*"
)
"""How far damage text runs on in a line. What it means is for `parse_damage` to say."""


def column_named(heading: str) -> str | None:
    """Returns the key in `HEADINGS` that a heading means, or None.

    A unit in brackets, a full stop and letter case make no difference.
    """
    squeezed = re.sub(r"\(.*\)|\[.*\]|[\s_.:*#-]", "", plain(heading[:80]).lower()).replace("⁄", "/")
    return next((key for key, names in HEADINGS.items() if squeezed in names.replace(" ", "").split("|")), None)
