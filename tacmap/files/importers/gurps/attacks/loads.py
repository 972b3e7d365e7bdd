"""Special ammunition, which files list as a weapon's modifiers or as loose gear."""

import re
from collections.abc import Iterable, Sequence

from tacmap.files.importers.gurps.attacks.modes import ImportedMode
from tacmap.files.importers.gurps.by_hand import tell_by_hand
from tacmap.files.importers.remarks import Remarks
from tacmap.rules.gurps.model.ammunition import LOADS, Spare, fits
from tacmap.rules.gurps.model.notation.damage import parse_damage
from tacmap.rules.gurps.model.weapon import Weapon
from tacmap.schema import replace, with_value
from tacmap.text import t

_LOADS = {
    "sabot": r"sabot|\bapds\b",
    "hollow_point": r"hollow.?point|\bjhp\b",
    "bodkin": r"bodkin",
    "armour_piercing": r"armou?r.piercing|\baphc\b",
}
_OTHER_LOADS = r"explosive|incendiary|frangible|slug|baton|beanbag|flechette|poison|tracer"
_ROUNDS = r"\b(ammo|ammunition|rounds?|bullets?|cartridges?|arrows?|bolts?)\b"


def _load_named(name: str, weapon: Weapon) -> str | None:
    load = next((load for load, pattern in _LOADS.items() if re.search(pattern, name.lower())), None)
    return "bodkin" if load == "armour_piercing" and "bow" in weapon.kind else load


def _takes(weapon: Weapon, load: str) -> bool:
    return not weapon.ask_damage and fits(load, weapon.kind, parse_damage(weapon.damage))


def _counted(weapon: Weapon) -> bool:
    """Whether the damage has a divisor, and so is that of a special load."""
    return not weapon.ask_damage and parse_damage(weapon.damage).divisor != 1


def with_load(weapon: Weapon, mode: ImportedMode, remarks: Remarks) -> Weapon:
    """Loads a weapon with the ammunition among its modifiers, unless the file's damage already counts it."""
    left = []
    for name in () if mode.innate else mode.inert_modifiers:
        load = _load_named(name, weapon)
        if load and weapon.load == "standard" and _takes(weapon, load):
            weapon = with_value(weapon, "load", load)
        elif not _counted(weapon) if load else re.search(_OTHER_LOADS, name.lower()):
            left.append(name)
    tell_by_hand(mode.item, left, remarks)
    return weapon


def with_spares(weapons: Sequence[Weapon], gear: Iterable[tuple[str, int]], remarks: Remarks) -> tuple[Weapon, ...]:
    """Gives special rounds among the gear, by name and quantity, to the only weapon that takes them."""
    for name, rounds in gear:
        if not re.search("|".join(_LOADS.values()), name.lower()) or not re.search(_ROUNDS, name.lower()):
            continue
        takers = {each.name: load for each in weapons if (load := _load_named(name, each)) and _takes(each, load)}
        if len({each.partition(" (")[0] for each in takers}) != 1:
            remarks.leave_to_the_gm(
                t("import.loose_rounds", "{name} is for no one weapon. Add it to a weapon's spare rounds.", name=name)
            )
            continue
        weapons = [_stocked(each, takers[each.name], rounds) if each.name in takers else each for each in weapons]
        remarks.guessed.append(
            t(
                "import.spares",
                "{name} was taken as spare rounds for {weapon}: {load}, {n}.",
                name=name,
                weapon=min(takers),
                load=LOADS[takers[min(takers)]],
                n=rounds,
            )
        )
    return tuple(weapons)


def _stocked(weapon: Weapon, load: str, rounds: int) -> Weapon:
    rounds += sum(each.rounds for each in weapon.spares if each.load == load)
    spare = with_value(Spare(rounds=min(rounds, 10**6)), "load", load)
    return replace(weapon, spares=(*(each for each in weapon.spares if each.load != load), spare))
