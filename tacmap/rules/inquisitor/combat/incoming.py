"""An attack as its target meets it."""

from typing import Literal, NamedTuple

from tacmap.rules.inquisitor.combat.sight import CoverArmour
from tacmap.rules.inquisitor.harm.formula import Blow
from tacmap.rules.inquisitor.model.melee_weapon import MeleeWeapon
from tacmap.scene import Token


class Incoming(NamedTuple):
    """All that defence and hit location need to know of a hit, whatever the weapon."""

    attacker: Token
    blow: Blow
    shelter: CoverArmour
    """The hex that it comes from, and the cover on that side."""
    placed: str | None = None
    """Where the attacker wants a placed hit, or None for an ordinary one."""
    raises: tuple[int, ...] = ()
    """For a placed blow: what may be added to the location roll. A placed shot may move it either way."""
    weapon: MeleeWeapon | None = None
    """What a blow is struck with, which a parry must meet. None for a shot."""
    parried_by: Literal["anything", "weapons", "nothing"] = "nothing"
    """What can parry it. Whatever comes in close combat can be dodged."""
