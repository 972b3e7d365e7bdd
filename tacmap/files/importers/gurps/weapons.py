"""Ranged modes into weapons: each is kept, joined to another or left out with a reason."""

import dataclasses
import re
from collections.abc import Iterable, Sequence
from itertools import chain, count
from typing import Any

from tacmap.files.importers.gurps.accessories import built_in, fitted
from tacmap.files.importers.gurps.kinds import USED_UP, kind_of, special_fields
from tacmap.files.importers.gurps.lenient import read_leniently
from tacmap.files.importers.gurps.modes import ImportedMode
from tacmap.files.importers.remarks import Remarks
from tacmap.rules.gurps.model.notation.damage import Unreadable, parse_damage
from tacmap.rules.gurps.model.weapon import Weapon
from tacmap.schema import InputError, plain, replace, with_value
from tacmap.text import t

_COMPANIONS = {"linked": r"\blink(ed)?\b", "follow_up": r"follow[\s-]*up", "backblast": r"back[\s-]*blast"}
_USUAL_RANGES = {"lariat": "10", "net": "7", "grenade": "x3.5", "molotov": "x3.5", "bolas": "x3", "thrown": "x1/x1.5"}
_NO_DAMAGE_OF_THEIR_OWN = ("lariat", "net", "molotov")
_USUAL_FUSE_S = 4


def weapons_of(items: Iterable[Sequence[ImportedMode]], remarks: Remarks, owned: bool = False) -> tuple[Weapon, ...]:
    """Converts imported modes to weapons. Each item is the modes of one piece of gear, trait or spell.

    A character has `owned` them, and keeps even those that are no attack, last, so that each can be rolled alone.
    """
    kept: dict[str, Weapon] = {}
    seen = set()
    listed = [_item(modes, remarks, owned) for modes in items]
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
    return next(name for n in count(2) if (name := f"{weapon.name} ({n})") not in taken)


def _companion(mode: ImportedMode) -> str | None:
    return next((key for key, pattern in _COMPANIONS.items() if re.search(pattern, plain(mode.usage).lower())), None)


def _item(modes: Sequence[ImportedMode], remarks: Remarks, owned: bool) -> tuple[list[Weapon], list[Weapon]]:
    """Its attacks and its extras. A mode that is no attack joins the attack before it, or the first if it leads."""
    usable = []
    for mode in modes:
        if mode.left_out:
            remarks.skipped.append(
                t("import.left_out", "{name} was left out: {why}.", name=mode.name, why=mode.left_out)
            )
        else:
            usable.append(mode)
    attacks = [n for n, mode in enumerate(usable) if not _companion(mode)]
    attacks = attacks or [n for n, mode in enumerate(usable) if mode.statistics.get("range")]
    weapons = {n: _weapon(usable[n], remarks) for n in attacks}
    extras = []
    for n, mode in enumerate(usable):
        if n in weapons:
            continue
        carrier = max((each for each in attacks if each < n), default=min(attacks, default=-1))
        if owned:
            extras.append(_alone(mode, weapons.get(carrier), remarks))
        if carrier in weapons and (joined := _joined(weapons[carrier], mode)):
            weapons[carrier] = joined
            remarks.skipped.append(
                t("import.joined", "{name} is now part of {main}.", name=mode.name, main=joined.name)
            )
        elif not owned:
            remarks.skipped.append(
                t(
                    "import.no_attack",
                    "{name} is not an attack of its own; apply “{damage}” by hand.",
                    name=mode.name,
                    damage=mode.damage,
                )
            )
    return list(weapons.values()), extras


def _alone(mode: ImportedMode, carrier: Weapon | None, remarks: Remarks) -> Weapon:
    """Makes a weapon of a mode that is no attack. Lacking a range it takes its carrier's, and it uses up nothing."""
    if carrier and plain(mode.statistics.get("range", "")) in ("", "-"):
        mode = dataclasses.replace(mode, statistics=mode.statistics | {"range": carrier.range})
    return _weapon(dataclasses.replace(mode, innate=True), remarks)


def _joined(weapon: Weapon, mode: ImportedMode) -> Weapon | None:
    key = _companion(mode)
    if key not in ("linked", "follow_up") or getattr(weapon, key) or not mode.damage.strip():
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
    known |= special_fields(mode, kind) | _damage(mode, kind, remarks)
    if kind == "grenade" and "fuse" not in known and "impact" not in f"{mode.name} {mode.notes}".lower():
        known["fuse"] = _USUAL_FUSE_S
        remarks.guessed.append(
            t("import.fuse", "{name} has no fuse time. It was taken as {n} seconds.", name=mode.name, n=_USUAL_FUSE_S)
        )
    weapon = read_leniently(fields | known, Weapon, mode.name, remarks, {"range": usual_range})
    return fitted(weapon, (*built_in(mode.notes), *mode.accessories))


def _damage(mode: ImportedMode, kind: str, remarks: Remarks) -> dict[str, Any]:
    text = mode.damage[:1000]
    if mode.resist is not None and plain(text).lower() in ("", "-", "aff", "affliction", "special", "spec."):
        return {"damage": text, "ask_damage": True, "resist": mode.resist}
    try:
        parse_damage(text)
        # "Per weapon" is a cross-reference, though it opens like a Per roll.
        if not re.fullmatch(r"-?|per [a-z ]+", plain(text).lower()) or kind in _NO_DAMAGE_OF_THEIR_OWN:
            return {"damage": text}
    except Unreadable:
        pass
    except InputError:
        text = ""  # Dice beyond the limits cannot be kept even as words.
    if kind not in _NO_DAMAGE_OF_THEIR_OWN:
        remarks.guessed.append(
            t(
                "import.ask_damage",
                "{name}: the damage “{damage}” cannot be rolled. You will be asked for it after a hit.",
                name=mode.name,
                damage=mode.damage[:60] or "-",
            )
        )
    return {"damage": text, "ask_damage": True}
