"""An attack as its target meets it: all that defence and hit location need, whatever the weapon."""

from typing import NamedTuple

from tacmap.rules.gurps.harm.formula import Blow
from tacmap.scene import Token
from tacmap.text import Text


class Incoming(NamedTuple):
    attacker: Token
    arc: int
    """Hex sides from the defender's facing to the attacker: up to 1 is the front, 2 a side and 3 the rear."""
    seen: bool
    """Whether the defender could see the attacker if he faced him."""
    defences: tuple[str, ...]
    """Those of `dodge`, `block` and `parry` that work against this kind of attack."""
    blow: Blow
    shield_helps: bool = True
    """Whether a shield's DB counts."""
    adjustments: tuple[tuple[str, int, Text], ...] = ()
    """What this attack adds to one of the defences: its key, the modifier and the reason."""
    wanted: str | None = None
    """The defence that the GM has picked, if any."""

    @property
    def from_behind(self) -> bool:
        return self.arc == 3

    def adjusting(self, defence: str) -> list[tuple[int, Text]]:
        return [(value, reason) for key, value, reason in self.adjustments if key == defence]
