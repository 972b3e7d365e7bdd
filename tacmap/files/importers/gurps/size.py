"""What follows from a figure's SM: the hexes that it fills, its reach, and the side that it is likely on."""

from tacmap.rules.gurps.model.melee_weapon import MeleeWeapon, parse_reach
from tacmap.rules.gurps.model.sheet import Sheet, sheet_of
from tacmap.scene import Token
from tacmap.schema import replace

_MOST_RINGS = 20
_GIANT_SM = 2


def rings_for(sheet: Sheet) -> int:
    """The rings of hexes round its own that a figure fills, which make it about half as wide as it is long or tall."""
    return min(_MOST_RINGS, int(sheet.scale / 2))


def with_reach_for_size(melee: tuple[MeleeWeapon, ...], sm: int) -> tuple[MeleeWeapon, ...]:
    """Marks a big figure's modes as lengthened in play, unless its author has lengthened its natural weapons."""
    natural = (each for each in melee if each.unarmed in ("hand", "mouth", "foot"))
    longer = any(max(parse_reach(each.reach).yards, default=0) > (each.unarmed == "foot") for each in natural)
    return melee if sm < 1 or longer else tuple(replace(each, reach_grows=True) for each in melee)


def is_monster(token: Token) -> bool:
    """Whether a figure is a giant or has a body that is not humanoid, and so is unlikely to be a player's."""
    sheet = sheet_of(token)
    return sheet.sm >= _GIANT_SM or any(_is_beastly(part.key) for part in sheet.locations)


def _is_beastly(key: str) -> bool:
    return any(word in key for word in ("foreleg", "midleg", "hindleg", "tentacle", "fin")) and "finger" not in key
