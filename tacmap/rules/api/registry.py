"""Finds a rule system by its id, and loads only the one that is asked for."""

from functools import cache
from importlib import import_module

from tacmap.rules.api.protocol import RuleSystem
from tacmap.scene import Scene
from tacmap.text import Text, t

SYSTEMS: dict[str, Text] = {
    "gurps": t("system.gurps", "GURPS 4e"),
    "fudge": t("system.fudge", "Fudge"),
    "inquisitor": t("system.inquisitor", "Inquisitor"),
}


@cache
def system_named(system_id: str) -> RuleSystem:
    system: RuleSystem = import_module(f"tacmap.rules.{system_id}.system").SYSTEM
    return system


def system_of(scene: Scene) -> RuleSystem:
    return system_named(scene.system)
