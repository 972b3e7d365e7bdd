"""A figure's skill with a weapon that is new to it."""

from tacmap.rules.gurps.model.notation.statistics import parse_strength
from tacmap.rules.gurps.model.sheet import Sheet
from tacmap.rules.gurps.model.weapon import Weapon

_SAME_SKILL = {"revolver": "firearm", "molotov": "grenade"}
_FROM_DX = {"bow": -5, "grenade": -3, "molotov": -3, "lariat": -5, "bolas": -5, "net": -6}
_USUAL_FROM_DX = -4
_OTHER_SPECIALITY = -2
_GUN_TO_BEAM = -4


def skill_with(weapon: Weapon, sheet: Sheet) -> int:
    """The best of its skills with like weapons, or the default from DX."""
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
