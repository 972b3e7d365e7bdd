"""The names that tables and stat lines give to a weapon's statistics."""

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
    "tl": "tech level|tl|科技等级",
    "malf": "malfunction|malf|故障",
    "fuse": "fuse|引信",
    "quantity": "quantity|qty|数量",
    "cost": "cost|price|价格",
    "lc": "lc",
    "notes": "notes|note|remarks|comments|备注",
}


def column_named(heading: str) -> str | None:
    """Returns the key in `HEADINGS` that a heading means, or None.

    A unit in brackets, a full stop and letter case make no difference.
    """
    squeezed = re.sub(r"\(.*\)|\[.*\]|[\s_.:*#-]", "", plain(heading[:80]).lower()).replace("⁄", "/")
    return next((key for key, names in HEADINGS.items() if squeezed in names.replace(" ", "").split("|")), None)
