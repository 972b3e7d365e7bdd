"""A step of a file into an action."""

from typing import Annotated, Any

from tacmap.files.format.document import Json
from tacmap.geometry.body import ExposureLevel
from tacmap.play.run.steps import Step
from tacmap.rules.api.action import Action
from tacmap.rules.api.registry import system_of
from tacmap.rules.engine.dispatch import option_names, read_options
from tacmap.scene import GROUND, GmModifier, HexField, Scene, Token
from tacmap.scene.edits import check_level
from tacmap.scene.position import LevelName
from tacmap.schema import Field, InputError, Record, fixed_word, plain, read, unknown, within
from tacmap.text import t


class _Common(Record, frozen=True):
    """The fields that every system shares."""

    actor: str
    action: str
    weapon: str | None = None
    target: str | None = None
    targets: Annotated[tuple[str | HexField, ...], Field(longest=200)] = ()
    at: HexField | None = None
    to: HexField | None = None
    zones: Annotated[tuple[HexField, ...], Field(longest=200)] = ()
    level: LevelName | None = None
    exposure: dict[str, ExposureLevel] = {}
    off: tuple[str, ...] = ()
    modifiers: tuple[GmModifier, ...] = ()
    range: Annotated[int | None, Field(low=0)] = None
    force: bool = False
    same_turn: bool = False
    roll_modifiers: dict[str, int] = {}
    answers: dict[str, Any] = {}


def read_step(number: int, source: Json, scene: Scene) -> Step:
    system = system_of(scene)
    shared, own = _Common.__struct_fields__, option_names(system.actions)
    with within("steps", number):
        fields = {fixed_word(key, (*shared, *own)): value for key, value in source.items()}
        step = read({key: value for key, value in fields.items() if key in shared}, _Common)
        with within("actor"):
            actor = _token(scene, step.actor)
        with within("action"):
            kind = fixed_word(step.action, system.actions)
        options = read_options(system.actions, kind, {key: value for key, value in fields.items() if key not in shared})
        with within("weapon"):
            weapon = None if step.weapon is None else _weapon(scene, actor, step.weapon)
        level = step.level or (actor.level if step.to else GROUND)
        check_level(scene, level)
        with within("exposure"):
            exposure = {plain(key).lower().replace(" ", "_"): level for key, level in step.exposure.items()}
        cover = next((c.id for c in scene.cover if c.name == step.target and not scene.named(c.name)), None)
        names = [each for each in (None if cover else step.target, *step.targets) if isinstance(each, str)]
        with within("targets" if step.targets else "target"):
            targets = tuple(_token(scene, name).id for name in names)
    hexes = tuple(each for each in (step.at, step.to, *step.zones, *step.targets) if isinstance(each, tuple))
    action = Action(
        actor.id,
        kind,
        options,
        weapon,
        targets,
        hexes,
        cover,
        exposure,
        step.off,
        step.modifiers,
        step.range,
        step.force,
        level=level,
        roll_modifiers={key.strip().lower(): value for key, value in step.roll_modifiers.items()},
    )
    return Step(action, {key.strip().lower(): value for key, value in step.answers.items()}, step.same_turn)


def _token(scene: Scene, name: str) -> Token:
    return scene.named(name) or scene.token(_by_name(name, {token.name: token.id for token in scene.tokens}))


def _by_name(name: str, known: dict[str, int]) -> int:
    return known[fixed_word(name, known)]


def _weapon(scene: Scene, actor: Token, name: str) -> int:
    """Finds the id of the actor's weapon by its whole name, or else by the item's name without the usage."""
    status = system_of(scene).status(scene, actor)
    chips = (*status.weapons, *status.unarmed)
    names = [chip.name for chip in chips]
    if not names:
        raise InputError(t("step.unarmed", "{name} has no weapons", name=actor.name))
    wanted = name.strip().casefold()
    fitting = [n for n, each in enumerate(names) if each.casefold() == wanted]
    fitting += [n for n, each in enumerate(names) if each.casefold().startswith(f"{wanted} (")]
    if not fitting:
        raise unknown(name, names)
    return chips[fitting[0]].id
