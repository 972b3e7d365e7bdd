"""What the light at a target does to a shot or a blow."""

from tacmap.rules.common.perception import Perception
from tacmap.rules.engine.modifiers import Modifier
from tacmap.scene import Position, Scene, Token
from tacmap.text import t

A_STEP = -5
"""The penalty for each step of darkness under the optional rule. The game itself leaves it to the GM."""
DARKNESS_NOTE = t("inq.note.darkness", "Darkness costs nothing by the book. An optional rule makes it -5 a step.")


def light_modifiers(scene: Scene, attacker: Token, target: Position) -> tuple[Modifier, ...]:
    """Returns the line for the darkness as the attacker sees it, which names any light. Daylight has none."""
    perception = Perception(scene)
    darkness, why = perception.darkness_line(attacker, target)
    if not darkness and not perception.shade(target, attacker).source:
        return ()
    value = A_STEP * darkness if "darkness" in scene.switches.optional else 0
    return (Modifier("darkness", value, t("inq.mod.light", "{why} {steps}", why=why, steps=darkness)),)
