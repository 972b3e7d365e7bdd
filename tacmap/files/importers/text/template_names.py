"""What the names in a template mean: generic weapons as GMs call them, and skills."""

import re
from collections.abc import Sequence
from typing import Any

from tacmap.rules.common.weapon_lists import generic_melee_weapons, generic_weapons
from tacmap.text import LANGUAGES

_NICKNAMES = {
    "frag": "fragmentation", "flamer": "flamethrower", "smg": "submachine gun", "lmg": "light machine gun",
    "hmg": "heavy machine gun", "mg": "machine gun", "pdw": "personal defence weapon", "rpg": "rocket launcher",
    "flashbang": "stun grenade", "handgun": "pistol", "autopistol": "automatic pistol", "laspistol": "laser pistol",
    "lasgun": "laser rifle", "krak": "anti-armour", "defense": "defence", "sword": "broadsword", "dagger": "knife",
    "staff": "quarterstaff", "shortsword": "short sword", "chainsword": "chain sword", "brawling": "fists",
    "grenades": "grenade", "手雷": "手榴弹", "散弹枪": "霰弹枪", "左轮": "转轮手枪", "左轮手枪": "转轮手枪",
}  # fmt: skip
_IN_THE_BOOKS = {
    "large knife": "knife", "small knife": "knife", "combat knife": "knife", "thrusting broadsword": "broadsword",
    "thrusting greatsword": "greatsword", "bastard sword": "greatsword", "longsword": "broadsword",
    "katana": "broadsword", "cavalry saber": "broadsword", "cutlass": "shortsword", "smallsword": "rapier",
    "hatchet": "axe", "small mace": "mace", "light club": "baton", "club": "baton", "regular bow": "short bow",
    "composite bow": "longbow", "auto pistol": "pistol", "hand grenade": "fragmentation grenade",
    "手雷": "fragmentation grenade", "手榴弹": "fragmentation grenade",
}  # fmt: skip
"""Common names of weapons, and the generic one that is most like each."""
FIELDS_IN_FULL = {"st": "力量", "dx": "敏捷", "iq": "智力", "ht": "健康 体质", "hp": "生命值 生命", "fp": "疲劳值 体力"}
"""The Chinese names of the fields that a sheet labels with English initials."""
UNARMED_SKILLS = {
    "Brawling": "斗殴", "Boxing": "拳击", "Karate": "空手道", "Judo": "柔道",
    "Wrestling": "摔跤", "Sumo Wrestling": "相扑",
}  # fmt: skip
"""The rules look these up by their English names, so the Chinese ones are read as those."""
_OTHER_SKILLS = (
    "Acrobatics|Acting|Athletics|Axe/Mace|Beam Weapons|Camouflage|Climbing|Cloak|Diplomacy|Driving|Escape|Explosives"
    "|Fast-Draw|Fast-Talk|First Aid|Forced Entry|Gunner|Guns|Holdout|Intimidation|Jumping|Leadership|Lockpicking"
    "|Observation|Physician|Piloting|Riding|Running|Search|Shadowing|Shield|Soldier|Stealth|Streetwise|Survival"
    "|Swimming|Tactics|Throwing|Thrown Weapon|Tracking|Traps|潜行|急救|攀爬|观察|开锁|投掷|追踪|游泳|跳跃|战术"
)
SKILLS = (*UNARMED_SKILLS, *_OTHER_SKILLS.split("|"))


def skill_named(typed: str) -> str | None:
    """Returns the common skill that these words name, with any speciality, or None."""
    name, bracket, speciality = (part.strip() for part in typed.partition("("))
    name = next((english for english, chinese in UNARMED_SKILLS.items() if chinese == name), name)
    known = next(
        (each for each in SKILLS if each.casefold().replace("-", " ") == name.casefold().replace("-", " ")), None
    )
    return f"{known} ({speciality}" if known and bracket else known


def without_nicknames(name: str) -> str:
    """Returns a weapon's name in lower case, with each nickname as the generic lists have it."""
    return " ".join(_NICKNAMES.get(word, word) for word in name.casefold().split())


def item_of(name: str) -> str:
    """Returns a mode's name without the usage in brackets."""
    return re.sub(r"\s*[(（].*[)）]$", "", name)


def generic_modes(name: str, system_id: str) -> list[Any]:
    """Finds a generic weapon by its name in any language, and returns its modes named in the GM's.

    A whole name comes first, then a nickname, then part of a name. Only a melee weapon has several modes.
    """
    meant = without_nicknames(name)
    ours: list[Any] = [*generic_weapons(system_id), *generic_melee_weapons(system_id)]
    ranged = len(generic_weapons(system_id))
    tries = [(_exactly, name), (_exactly, meant), (_partly, name), (_partly, meant)]
    if like := _IN_THE_BOOKS.get(name.casefold()):
        tries += [(_exactly, like), (_partly, like)]
    for find, words in tries:
        for language in LANGUAGES:
            listed: list[Any] = [*generic_weapons(system_id, language), *generic_melee_weapons(system_id, language)]
            names = [each.name if n < ranged else item_of(each.name) for n, each in enumerate(listed)]
            if (found := find(words.casefold(), [each.casefold() for each in names])) is not None:
                same = [ours[n] for n in range(ranged, len(names)) if names[n] == names[found]]
                return [ours[found]] if found < ranged else same
    return []


def nearest_modes(name: str, system_id: str) -> list[Any]:
    """Finds the generic weapon that is meant by a name, or by its last words, as “knife” in “Rusty knife, old”."""
    words = item_of(name).partition(",")[0].split()
    tries = (name, *(" ".join(words[n:]) for n in range(len(words))))
    return next(filter(None, (generic_modes(each, system_id) for each in tries)), [])


def _exactly(name: str, names: Sequence[str]) -> int | None:
    return names.index(name) if name in names else None


def _partly(name: str, names: Sequence[str]) -> int | None:
    """Finds the first name that has all of these words."""
    words = set(re.findall(r"\w+", name))
    near = [n for n, each in enumerate(names) if words and words <= set(re.findall(r"\w+", each))]
    # A grenade is a "Stun grenade" sooner than a "Grenade launcher", and a knife is one to stab with.
    return min(
        near,
        key=lambda n: (words.isdisjoint(names[n].partition(",")[0].split()[-1:]), names[n].startswith("throwing")),
        default=None,
    )
