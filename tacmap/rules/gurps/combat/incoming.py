"""An attack as its target meets it: all that defence and hit location need, whatever the weapon."""

from typing import NamedTuple

from tacmap.geometry.hexes import Hex
from tacmap.rules.engine.modifiers import Modifier
from tacmap.rules.gurps.harm.formula import Blow
from tacmap.scene import Token
from tacmap.text import Text


class Contact(NamedTuple):
    """What a melee attack adds to `Incoming`."""

    weight: float | None = None
    """In pounds, for breaking what parries it."""
    flail: bool = False
    unarmed: bool = False
    thrust: bool = False
    close: bool = False
    """Whether the limits of close combat hold."""
    at_weapon: bool = False
    """Whether it is aimed at the defender's weapon, which alone can parry it."""
    retreat_to: Hex | None = None
    """Where a retreat would go, or None if the defender cannot retreat."""
    retreats: bool = False
    """Whether the GM has picked a retreat."""
    feverish: bool = False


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
    tricks: tuple[Modifier, ...] = ()
    """Penalties to every defence that the defender does not know of, such as a Feint's."""
    contact: Contact | None = None
    """None for a ranged attack."""
    picks_best: bool = False
    """Whether the default is the best defence even against a missile. In melee it always is."""
    spent_parry_lapses: bool = False
    """Whether a picked parry gives way to the best defence once it has the penalty for parrying again."""

    @property
    def from_behind(self) -> bool:
        return self.arc == 3

    def adjusting(self, defence: str) -> list[tuple[int, Text]]:
        return [(value, reason) for key, value, reason in self.adjustments if key == defence]
