"""Finds a rule system by its id, and loads only the one that is asked for."""

from functools import cache
from importlib import import_module
from pkgutil import walk_packages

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


def load_in_full(system_id: str) -> None:
    """Imports the parts of a system that it otherwise loads when they are first used. Any thread may call it."""
    package = import_module(f"tacmap.rules.{system_id}")
    for module in walk_packages(package.__path__, f"{package.__name__}."):
        import_module(module.name)


def system_of(scene: Scene) -> RuleSystem:
    return system_named(scene.system)
