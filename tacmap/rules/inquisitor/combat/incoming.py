"""An attack as its target meets it."""

from typing import NamedTuple

from tacmap.rules.inquisitor.combat.sight import CoverArmour
from tacmap.rules.inquisitor.harm.formula import Blow
from tacmap.scene import Token


class Incoming(NamedTuple):
    """All that hit location needs to know of a hit, whatever the weapon."""

    attacker: Token
    blow: Blow
    shelter: CoverArmour
    """The hex that it comes from, and the cover on that side."""
    placed: str | None = None
    """Where the attacker wants a placed hit, or None for an ordinary one."""
