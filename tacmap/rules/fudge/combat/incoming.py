"""An attack as its target meets it."""

from typing import NamedTuple

from tacmap.rules.engine.modifiers import Modifier
from tacmap.rules.fudge.harm.formula import Blow
from tacmap.scene import Token

Defences = dict[str, tuple[Modifier, ...]]


class Incoming(NamedTuple):
    """All that defence and hit location need to know of an attack, whatever the weapon."""

    attacker: Token
    target: Token
    defences: Defences
    """The lines of each trait that may oppose the attack, best first."""
    blow: Blow
