"""Melee modes into a sheet's `melee`. No format marks flails, picks or fists, so names and skills tell them."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from tacmap.files.importers.gurps.attacks.damage import damage_fields
from tacmap.files.importers.gurps.attacks.kinds import quality_of
from tacmap.files.importers.gurps.attacks.modes import ImportedMode
from tacmap.files.importers.gurps.attacks.weapons import companion_of, free_name, joined, usable
from tacmap.files.importers.gurps.lenient import read_leniently
from tacmap.files.importers.remarks import Remarks
from tacmap.rules.gurps.model.melee_weapon import MeleeWeapon, parse_defence
from tacmap.schema import plain, replace
from tacmap.text import t

_LIMBS = {
    "mouth": r"\b(bite|fangs?|teeth|beak|jaws?|mandibles?)\b",
    "foot": r"\b(kick|stomp|stamp|hoof|hooves|hind claws?)\b",
    "hand": r"\b(punch|claws?|talons?|fists?|touch|slap|pincers?)\b",
    "body": r"\b(horns?|tail|head|headbutt|gore|tusks?|sting(er)?|tentacles?|wings?|trample|antlers?|striker)\b",
}
_STYLES = ("karate", "boxing", "brawling", "judo")
_PLAINLY_NAMED = r"natural (attacks?|weapons?)|unarmed( attacks?)?"
_SWUNG = r"sword|blade|axe|mace|club|maul|hammer|pick|flail|staff|baton|whip|morningstar"
_STATISTICS = ("reach", "parry", "block", "st")


def melee_of(
    items: Iterable[Sequence[ImportedMode]],
    remarks: Remarks,
    owned: bool = False,
    in_parry: int = 0,
    held_first: bool = False,
) -> tuple[MeleeWeapon, ...]:
    """Converts the melee modes among these items.

    A character that has `owned` them also keeps those that are no attack, last. It holds the first mode, so then,
    or with `held_first`, weapons come before shields and fists.
    `in_parry` is what a listed Parry counts that play adds for itself: Combat Reflexes and a shield.
    """
    listed = [_item([mode for mode in modes if mode.melee], remarks, owned, in_parry) for modes in items]
    attacks = [weapon for weapons, _ in listed for weapon in weapons]
    if owned or held_first:
        attacks.sort(key=lambda each: (each.unarmed is not None, parse_defence(each.block) is not None))
    kept: dict[str, MeleeWeapon] = {}
    seen = set()
    for weapon in (*attacks, *(extra for _, extras in listed for extra in extras)):
        if weapon in seen:
            remarks.skipped.append(t("import.twice", "{name} is listed twice; one was kept.", name=weapon.name))
        else:
            seen.add(weapon)
            name = free_name(weapon.name, kept)
            kept[name] = replace(weapon, name=name)
    return tuple(kept.values())


def _item(
    modes: Sequence[ImportedMode], remarks: Remarks, owned: bool, in_parry: int
) -> tuple[list[MeleeWeapon], list[MeleeWeapon]]:
    """Returns an item's attacks, each with the follow-up listed after it, and its modes that are no attack."""
    attacks: list[MeleeWeapon] = []
    extras = []
    for mode in usable(modes, remarks):
        if not companion_of(mode):
            attacks.append(_weapon(mode, remarks, in_parry))
            continue
        if attacks and (whole := joined(attacks[-1], mode)):
            attacks[-1] = whole
            remarks.skipped.append(t("import.joined", "{name} is now part of {main}.", name=mode.name, main=whole.name))
        else:
            remarks.no_attack(mode.name, mode.damage)
        if owned:
            extras.append(replace(_weapon(mode, remarks, in_parry), parry="No"))
    return attacks, extras


def _weapon(mode: ImportedMode, remarks: Remarks, in_parry: int) -> MeleeWeapon:
    words, skills = f"{mode.name} {mode.notes}".lower(), " ".join((mode.skill_name, *mode.default_skills)).lower()
    limb = limb_of(mode)
    fields: dict[str, Any] = {key: mode.statistics[key] for key in _STATISTICS if key in mode.statistics}
    fields.setdefault("reach", "C" if limb else "1")
    fields.setdefault("parry", "No" if limb not in (None, "hand") or "shield" in mode.item.lower() else "0")
    fields |= damage_fields(mode, "melee", remarks) | {
        "name": mode.usage if mode.usage and re.fullmatch(_PLAINLY_NAMED, mode.item.lower()) else mode.name,
        "skill": mode.skill,
        "st_in_skill": mode.st_in_skill,
        "weight": mode.weight_lb or None,
        "motion": None if re.match("thr|sw", mode.damage.lower()) else _motion(mode),
        "unarmed": limb,
        "style": next((each for each in _STYLES if each in mode.skill_name.lower()), None) if limb else None,
        "flail": bool(re.search(r"flail|kusari|morningstar|nunchaku", f"{skills} {mode.item.lower()}")),
        "pick": bool(re.search(r"may (get )?st[iu]ck", f"{mode.usage} {mode.damage}".lower())),
        "snags": bool(re.search(r"jitte|\bsai\b|\bwhip\b", f"{mode.skill_name.lower()} {words}")),
        "quality": quality_of(mode),
        "binding": mode.binding,
        "enhancements": mode.enhancements,
        "follow_up": mode.follow_up,
    }
    weapon = read_leniently({k: v for k, v in fields.items() if v is not None}, MeleeWeapon, mode.name, remarks)
    if mode.parry_score is None or (usual := parry_score(weapon)) is None:
        return weapon
    return replace(weapon, parry_bonus=max(-99, min(99, mode.parry_score - in_parry - usual)))


def parry_score(weapon: MeleeWeapon) -> int | None:
    """Returns a mode's Parry before Combat Reflexes and a shield, or None if it cannot parry."""
    rating = parse_defence(weapon.parry)
    return None if rating is None else weapon.skill // 2 + 3 + rating.modifier + weapon.parry_bonus


def limb_of(mode: ImportedMode) -> str | None:
    """Returns what an unarmed attack strikes with, or None for a weapon."""
    if not mode.innate and (mode.weight_lb or re.search(_SWUNG, mode.item.lower())):
        return None
    for name in (mode.usage.lower(), *re.findall(r"^bite\b", mode.notes.lower().lstrip("; ")), mode.item.lower()):
        if limb := next((limb for limb, pattern in _LIMBS.items() if re.search(pattern, name)), None):
            return limb
    return "hand" if mode.innate else None


def _motion(mode: ImportedMode) -> str | None:
    words = plain(f"{mode.motion or mode.name}").lower()
    if re.search(r"\bsw(ing|ung)?\b", words):
        return "swing"
    if re.search(r"\bthr(ust)?\b", words):
        return "thrust"
    return "swing" if re.search(r"\bcut", mode.damage.lower()) and not limb_of(mode) else None
