"""Which special rules a weapon follows. No format records that, so it is read from names, skills and notes."""

import re
from typing import Any

from tacmap.files.importers.gurps.attacks.modes import ImportedMode

USED_UP = ("thrown", "grenade", "molotov", "bolas", "net", "harpoon")

_BY_SKILL = {
    "beam": r"beam weapons|gunner \(beams|artillery \(beams",
    "crossbow": r"crossbow|gunner \(catapult",
    "bow": r"bow\b|sling|blowpipe|spear thrower",
    "bolas": r"bolas",
    "net": r"net\b|cloak",
    "lariat": r"lasso",
    "harpoon": r"thrown weapon \(harpoon",
    "innate": r"innate attack",
    "thrown": r"\bthrow|dropping",
    "firearm": r"guns?\b|gunner|artillery|liquid projector",
}
_BY_NAME = {
    "crossbow": r"crossbow|prodd|arbalest|弩",
    "bow": r"bow\b|\bsling\b|blowpipe|atlatl|弓",
    "beam": r"laser(?! sight)|blaster|phaser|\bbeam|激光",
    "firearm": r"launcher|\bgun\b|发射器",
    "bolas": r"\bbolas?\b",
    "net": r"\bnet\b",
    "lariat": r"lariat|lasso|套索",
    "harpoon": r"harpoon|鱼叉",
    "thrown": r"grenade|molotov|\bflask\b|\bvial\b|\bthrow|手雷|手榴弹|燃烧瓶",
}
_SIZE = r"(\d{1,3})[\s-]*(?:y|yds?|yards?)\b"


def _first(patterns: dict[str, str], text: str) -> str | None:
    return next((kind for kind, pattern in patterns.items() if re.search(pattern, text)), None)


def _number(pattern: str, text: str) -> int | None:
    return int(match[1]) if (match := re.search(pattern, text)) else None


def kind_of(mode: ImportedMode) -> str:
    if mode.innate:
        return "innate"
    name, skill, shots = mode.name.lower(), mode.skill_name.lower(), mode.statistics.get("shots", "").lower()
    kind = _first(_BY_SKILL, skill) or _first(_BY_NAME, name)
    if kind is None:
        by_muscle = re.match(r"thr|sw", mode.damage.lower()) and re.fullmatch(r"1?", shots)
        kind = "thrown" if shots.startswith("t") or by_muscle else "firearm"
    if kind == "thrown":
        if re.search(r"molotov|oil flask|flask of oil|燃烧瓶", name):
            return "molotov"
        if (
            mode.is_flask
            or re.search(r"grenade|bomb|dynamite|手雷|手榴弹", name)
            or re.search(r"\bexp?\b", mode.damage.lower())
        ):
            return "grenade"
        return "grenade" if "fuse" in mode.notes.lower() else "thrown"
    cylinder = "pistol" in skill and re.fullmatch(r"([5-9]|1[0-2])\s*\(\d+i\)", shots)
    return "revolver" if kind == "firearm" and (re.search("revolver|左轮", name) or cylinder) else kind


def special_fields(mode: ImportedMode, kind: str) -> dict[str, Any]:
    words = "; ".join((mode.usage, mode.notes, *(name for name, _ in mode.modifiers))).lower()
    strength, skill = mode.statistics.get("st", "").upper(), mode.skill_name.lower()
    guidance = _guidance(f"{mode.item.lower()}; {words}", skill)
    fields = {
        "tl": sum(map(int, re.findall(r"\d{1,2}", match[0])))
        if (match := re.search(r"\d+(\+\d+)?", mode.tl))
        else None,
        "quality": quality_of(mode),
        "malf": _number(r"malf\w*\.?:?\s*(?:is\s)?([1-9]\d|[3-9])", words),
        "rated_st": mode.rated_st or (_number(r"\bst\s?(\d{1,3})\b", mode.item.lower()) if "bow" in kind else None),
        "mount": "bipod" if "B" in strength else "tripod" if "M" in strength else None,
        "fuse": _number(r"fuse\D{0,12}(\d{1,3})", words) if kind == "grenade" else None,
        "quantity": mode.quantity if kind in USED_UP else None,
        "guidance": guidance,
        "seeker": "radar" if guidance == "homing" and "radar" in words else None,
        "indirect": skill.startswith(("artillery", "dropping")) and not guidance,
        "flaming": "bow" in kind and "flaming" in f"{mode.item.lower()} {words}",
        "small": kind == "net" and "large" not in mode.item.lower(),
        "area": None if kind == "molotov" else _area_yd(mode),
        "cone": _cone(mode, words),
        "binding": mode.binding,
        "enhancements": mode.enhancements or None,
        "follow_up": mode.follow_up or None,
        "dissipates": "dissipat" in words,
        "flask": kind == "grenade" and mode.is_flask,
        "min_range": _number(r"\bmin(?:imum|\.)? range\D{0,8}(\d{1,6})", words.replace(",", "")),
        "cannon": kind == "firearm" and (_number(r"(?<![\d.x×])(\d{2,3})(?:x\d+)? ?mm", mode.item.lower()) or 0) >= 20,
        **_cost(mode, words),
    }
    return {key: value for key, value in fields.items() if value is not None and value is not False}


def _cost(mode: ImportedMode, words: str) -> dict[str, Any]:
    """Returns the fields for what an attack costs in FP, and whether it is a missile spell."""
    if mode.spell:
        saved = max(0, ((mode.spell_level or 0) - 10) // 5)
        return {"missile_spell": bool(re.search(r"\bmissile\b", mode.spell.lower())), "cost_reduction": saved or None}
    level = next((max(1, level) for name, level in mode.modifiers if name.lower().startswith("costs fatigue")), None)
    return {"fp_cost": _number(r"costs (?:fatigue\W{1,3})?(\d{1,3}) ?fp", words) or level}


def quality_of(mode: ImportedMode) -> str | None:
    """Returns a grade, or None. A gun that is only finely decorated or accurate jams like any other."""
    for words in (mode.item.lower(), *(name.lower() for name, _ in mode.modifiers)):
        if re.search(r"\bcheap\b", words):
            return "cheap"
        if re.search(r"\bfine\b", words) and not re.search("accura|decorat", words):
            return "very_fine" if "very fine" in words else "fine"
    return None


def _guidance(words: str, skill: str) -> str | None:
    if re.search(r"semi-?\s?active", words):
        return "semi_active"
    if re.search(r"\bhoming\b|heat.seek", words) or ("guided" in skill and re.search(r"\b(sam|aam)\b", words)):
        return "homing"
    return "guided" if re.search(r"\bguided\b", f"{words} {skill}") else None


def _area_yd(mode: ImportedMode) -> int | None:
    for name, level in mode.modifiers:
        if "area effect" in name.lower():
            return _number(_SIZE, name.lower()) or 1 << min(max(level, 1), 12)
    return None if "cone" in mode.damage.lower() else _number(rf"\({_SIZE}", mode.damage.lower())


def _cone(mode: ImportedMode, words: str) -> bool | int:
    """Returns a cone's greatest width in yards, True if none is given, or False if it is no cone."""
    words = f"{words}; {mode.damage.lower()}"
    if not re.search(r"\bcone\b", words):
        return False
    level = next((level for name, level in mode.modifiers if name.lower().startswith("cone")), 0)
    return _number(rf"cone\W{{0,4}}{_SIZE}", words) or _number(rf"{_SIZE}[\s\w-]{{0,6}}cone", words) or level or True
