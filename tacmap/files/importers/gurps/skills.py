"""A figure's skill with a weapon that is new to it."""

import re
from collections.abc import Mapping

from tacmap.rules.gurps.model.melee_weapon import MeleeWeapon
from tacmap.rules.gurps.model.notation.statistics import parse_strength
from tacmap.rules.gurps.model.sheet import Sheet
from tacmap.rules.gurps.model.weapon import Weapon

_SAME_SKILL = {"revolver": "firearm", "molotov": "grenade"}
_FROM_DX = {"bow": -5, "grenade": -3, "molotov": -3, "lariat": -5, "bolas": -5, "net": -6}
_USUAL_FROM_DX = -4
_OTHER_SPECIALITY = -2
_GUN_TO_BEAM = -4
_SKILL_OF_KIND = {
    "crossbow": "Crossbow", "grenade": "Throwing", "molotov": "Throwing", "bolas": "Bolas", "net": "Net",
    "lariat": "Lasso", "harpoon": "Thrown Weapon (Harpoon)",
}  # fmt: skip
_RANGED_SKILLS = {
    "bow": {"sling": "Sling", "blow": "Blowpipe", "": "Bow"},
    "beam": {"pistol": "Beam Weapons (Pistol)", "": "Beam Weapons (Rifle)"},
    "thrown": {
        "knife|dagger": "Thrown Weapon (Knife)", "spear|javelin": "Thrown Weapon (Spear)",
        "axe|hatchet|mace": "Thrown Weapon (Axe/Mace)", "shuriken": "Thrown Weapon (Shuriken)",
    },
    "firearm": {
        r"\bsmg|submachine|machine pistol|\bpdw|personal defen": "Guns (SMG)",
        "pistol|revolver|derringer": "Guns (Pistol)", "shotgun": "Guns (Shotgun)", "musket": "Guns (Musket)",
        r"light machine|\blmg": "Guns (LMG)", r"machine gun|\bhmg": "Gunner (Machine Gun)",
        "grenade launcher": "Guns (Grenade Launcher)", "rifle|carbine": "Guns (Rifle)",
        "flamethrower": "Liquid Projector (Flamethrower)",
    },
}  # fmt: skip
_MELEE_SKILLS = (
    ("force sword", "Force Sword", -5),
    ("knife|dagger|stiletto", "Knife", -4),
    ("main-gauche", "Main-Gauche", -5),
    ("short ?sword|baton|cutlass", "Shortsword", -5),
    ("smallsword", "Smallsword", -5),
    ("rapier", "Rapier", -5),
    ("great ?sword|two-handed sword", "Two-Handed Sword", -5),
    ("sword|katana|light club|cavalry sab", "Broadsword", -5),
    ("sab(er|re)", "Saber", -5),
    ("halberd|glaive|poleaxe|naginata|polearm", "Polearm", -5),
    ("great ?axe|maul|warhammer|scythe", "Two-Handed Axe/Mace", -5),
    ("axe|hatchet|mace|pick|club|hammer", "Axe/Mace", -5),
    ("spear|javelin|pike|bayonet", "Spear", -5),
    ("staff", "Staff", -5),
    ("lance", "Lance", -5),
    ("flail|morningstar|nunchaku", "Flail", -6),
    ("whip", "Whip", -5),
    ("shield|buckler", "Shield", -4),
    ("punch|bite|claw|knuckles|blackjack|sap", "Brawling", 0),
)
"""Words in a weapon's name, its skill, and that skill's default from DX."""
_ABBREVIATIONS = {"submachine gun": "smg", "light machine gun": "lmg"}


def _folded(skill: str) -> str:
    skill = re.sub(r"/tl\s?[\d+^]*", "", skill.lower())
    return re.sub("|".join(_ABBREVIATIONS), lambda words: _ABBREVIATIONS[words[0]], skill)


def _level(skills: Mapping[str, int], wanted: str) -> int | None:
    """Returns the best level in a skill. One that is asked for with no speciality may have any."""
    wanted = _folded(wanted)
    named = (level for name, level in skills.items() if wanted in (_folded(name), _folded(name).partition(" (")[0]))
    return max(named, default=None)


def _melee_skill(weapon: MeleeWeapon) -> tuple[str, int]:
    found = (row[1:] for row in _MELEE_SKILLS if re.search(row[0], weapon.name.lower()))
    return next(found, ("Brawling", 0) if weapon.unarmed else (weapon.name, -5))


def trained_skill(weapon: Weapon | MeleeWeapon, skills: Mapping[str, int]) -> int | None:
    """Returns the level of the listed skill that a weapon's name and kind call for, or None."""
    if isinstance(weapon, MeleeWeapon):
        return _level(skills, _melee_skill(weapon)[0])
    by_name = _RANGED_SKILLS.get(_SAME_SKILL.get(weapon.kind, weapon.kind), {})
    named = (skill for words, skill in by_name.items() if re.search(words, weapon.name.lower()))
    return _level(skills, next(named, _SKILL_OF_KIND.get(weapon.kind, weapon.name)))


def melee_skill_with(weapon: MeleeWeapon, sheet: Sheet) -> int:
    """The listed skill for it, or else the skill with a like weapon, or else the default from DX."""
    if (trained := trained_skill(weapon, sheet.skills)) is not None:
        return trained
    skill, from_dx = _melee_skill(weapon)
    return max([sheet.dx + from_dx, *(known.skill for known in sheet.melee if _melee_skill(known)[0] == skill)])


def skill_with(weapon: Weapon, sheet: Sheet) -> int:
    """The listed skill for it, or else the best of its skills with like weapons, or the default from DX."""
    if (trained := trained_skill(weapon, sheet.skills)) is not None:
        return max(-99, min(trained, 999))
    levels = [sheet.dx + _FROM_DX.get(weapon.kind, _USUAL_FROM_DX)]
    for known in sheet.weapons:
        if (penalty := _unfamiliarity(known, weapon)) is not None:
            too_weak = max(0, parse_strength(known.st).least - sheet.st) if known.mount is None else 0
            levels.append(known.skill + too_weak * known.st_in_skill + penalty)
    return min(max(levels), 999)


def _unfamiliarity(known: Weapon, new: Weapon) -> int | None:
    families = {_SAME_SKILL.get(each.kind, each.kind) for each in (known, new)}
    if families == {"firearm", "beam"}:
        return _GUN_TO_BEAM
    if len(families) > 1:
        return None
    grips = {parse_strength(each.st).has("†‡") for each in (known, new)}
    return _OTHER_SPECIALITY if len(grips) > 1 and families <= {"firearm", "beam"} else 0
