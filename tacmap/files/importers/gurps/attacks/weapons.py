"""Ranged modes into weapons: each is kept, joined to another or left out with a reason."""

import dataclasses
import re
from collections.abc import Container, Iterable, Sequence
from itertools import chain, count
from typing import Any, TypeVar

from tacmap.files.importers.gurps.attacks.accessories import built_in, fitted
from tacmap.files.importers.gurps.attacks.damage import damage_fields
from tacmap.files.importers.gurps.attacks.kinds import USED_UP, kind_of, special_fields
from tacmap.files.importers.gurps.attacks.loads import with_load
from tacmap.files.importers.gurps.attacks.modes import ImportedMode
from tacmap.files.importers.gurps.lenient import read_leniently
from tacmap.files.importers.remarks import Remarks
from tacmap.rules.gurps.model.melee_weapon import MeleeWeapon
from tacmap.rules.gurps.model.weapon import Weapon
from tacmap.schema import InputError, plain, replace, with_value
from tacmap.text import t

W = TypeVar("W", Weapon, MeleeWeapon)
_COMPANIONS = {"linked": r"\blink(ed)?\b", "follow_up": r"follow[\s-]*up", "backblast": r"back[\s-]*blast"}
_USUAL_RANGES = {"lariat": "10", "net": "7", "grenade": "x3.5", "molotov": "x3.5", "bolas": "x3", "thrown": "x1/x1.5"}
_USUAL_FUSE_S = 4


def weapons_of(items: Iterable[Sequence[ImportedMode]], remarks: Remarks, owned: bool = False) -> tuple[Weapon, ...]:
    """Converts the ranged modes to weapons. Each item is the modes of one piece of gear, trait or spell.

    A character has `owned` them, and keeps even those that are no attack, last, so that each can be rolled alone.
    """
    kept: dict[str, Weapon] = {}
    seen = set()
    listed = [_item([mode for mode in modes if not mode.melee], remarks, owned) for modes in items]
    for weapon in chain(*(attacks for attacks, _ in listed), *(extras for _, extras in listed)):
        if weapon in seen and weapon.quantity is None:
            remarks.skipped.append(t("import.twice", "{name} is listed twice; one was kept.", name=weapon.name))
            continue
        seen.add(weapon)
        name = _free_name(weapon, kept)
        kept[name] = replace(weapon, name=name)
    return tuple(kept.values())


def _free_name(weapon: Weapon, taken: dict[str, Weapon]) -> str:
    if weapon.name not in taken:
        return weapon.name
    if taken[weapon.name].tl != weapon.tl and (by_tl := f"{weapon.name} (TL{weapon.tl})") not in taken:
        return by_tl
    return free_name(weapon.name, taken)


def free_name(name: str, taken: Container[str]) -> str:
    """Returns the name, numbered if it is taken."""
    return next(each for n in count(1) if (each := f"{name} ({n})" if n > 1 else name) not in taken)


def companion_of(mode: ImportedMode) -> str | None:
    """Returns `linked`, `follow_up` or `backblast` for a mode that is no attack of its own."""
    return next((key for key, pattern in _COMPANIONS.items() if re.search(pattern, plain(mode.usage).lower())), None)


def usable(modes: Sequence[ImportedMode], remarks: Remarks) -> list[ImportedMode]:
    """Returns the modes that their owner can use, and reports the others."""
    for mode in modes:
        if mode.left_out:
            remarks.skipped.append(
                t("import.left_out", "{name} was left out: {why}.", name=mode.name, why=mode.left_out)
            )
    return [mode for mode in modes if not mode.left_out]


def _item(modes: Sequence[ImportedMode], remarks: Remarks, owned: bool) -> tuple[list[Weapon], list[Weapon]]:
    """Its attacks and its extras. A mode that is no attack joins the attack before it, or the first if it leads."""
    modes = usable(modes, remarks)
    attacks = [n for n, mode in enumerate(modes) if not companion_of(mode)]
    attacks = attacks or [n for n, mode in enumerate(modes) if mode.statistics.get("range")]
    weapons = {n: _weapon(modes[n], remarks) for n in attacks}
    extras = []
    for n, mode in enumerate(modes):
        if n in weapons:
            continue
        carrier = max((each for each in attacks if each < n), default=min(attacks, default=-1))
        if owned:
            extras.append(_alone(mode, weapons.get(carrier), remarks))
        if carrier in weapons and (whole := joined(weapons[carrier], mode)):
            weapons[carrier] = whole
            remarks.skipped.append(t("import.joined", "{name} is now part of {main}.", name=mode.name, main=whole.name))
        elif not owned:
            remarks.no_attack(mode.name, mode.damage)
    return list(weapons.values()), extras


def _alone(mode: ImportedMode, carrier: Weapon | None, remarks: Remarks) -> Weapon:
    """Makes a weapon of a mode that is no attack. Lacking a range it takes its carrier's, and it uses up nothing."""
    if carrier and plain(mode.statistics.get("range", "")) in ("", "-"):
        mode = dataclasses.replace(mode, statistics=mode.statistics | {"range": carrier.range})
    return _weapon(dataclasses.replace(mode, innate=True), remarks)


def joined(weapon: W, mode: ImportedMode) -> W | None:
    """Returns the weapon with a linked or follow-up mode's damage, or None if it cannot take it."""
    key = companion_of(mode)
    if key is None or getattr(weapon, key, None) != "" or not mode.damage.strip():
        return None
    try:
        return with_value(weapon, key, mode.damage)
    except InputError:
        return None


def _weapon(mode: ImportedMode, remarks: Remarks) -> Weapon:
    kind = kind_of(mode)
    fields = {key: text for key, text in mode.statistics.items() if text}
    usual_range = _USUAL_RANGES.get(kind, "100")
    if plain(fields.get("range", "")) in ("", "-", "?"):
        fields["range"] = usual_range
        remarks.guessed.append(
            t("import.no_range", "{name} has no range. It was taken as {range}.", name=mode.name, range=usual_range)
        )
    for key in (key for key, text in fields.items() if text == "?"):
        remarks.guessed.append(t("import.queried", "{name}: the file has “?” for {field}.", name=mode.name, field=key))
    if kind in USED_UP and fields.get("shots", "1") == "1":
        fields["shots"] = "T"
    known: dict[str, Any] = {"name": mode.name, "kind": kind, "skill": mode.skill, "st_in_skill": mode.st_in_skill}
    known |= special_fields(mode, kind) | damage_fields(mode, kind, remarks)
    on_impact = mode.is_flask or "impact" in f"{mode.name} {mode.notes}".lower()
    if kind == "grenade" and "fuse" not in known and not on_impact:
        known["fuse"] = _USUAL_FUSE_S
        remarks.guessed.append(
            t("import.fuse", "{name} has no fuse time. It was taken as {n} seconds.", name=mode.name, n=_USUAL_FUSE_S)
        )
    weapon = read_leniently(fields | known, Weapon, mode.name, remarks, {"range": usual_range})
    return fitted(with_load(weapon, mode, remarks), (*built_in(mode.notes), *mode.accessories))
