"""Noticing a figure that is hard to see: its Vision number, and the `spot` action that rolls for it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from tacmap.cache import by_identity
from tacmap.geometry.hexes import distance
from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Verdict
from tacmap.rules.common.lighting import Shade
from tacmap.rules.common.perception import Perception
from tacmap.rules.engine.dispatch import ActionRule
from tacmap.rules.engine.modifiers import Modifier, total
from tacmap.rules.engine.resolution import Refused, Resolution
from tacmap.scene import Scene, Token
from tacmap.scene.light import TOTAL_DARKNESS
from tacmap.schema import Record
from tacmap.text import Text, t

SEEN_AT_ONCE = 10
"""The least Vision number that needs no roll."""
VISION = t("spot.vision", "Vision")
STEALTH = t("spot.stealth", "Stealth")
_PLAIN_SIGHT = 10
_DECADE = (1.5, 2, 3, 5, 7, 10)


class SpotOptions(Record, frozen=True):
    stealth: bool = False
    """Whether it is a contest against the target's Stealth, which loses the bonus for plain sight."""


class Spotting(NamedTuple):
    """One try at noticing a figure."""

    watcher: Token
    target: Token
    lines: tuple[Modifier, ...]
    """They add up to the Vision number, on the scale of a 3d6 roll."""
    contest: bool


SpotRoll = Callable[[Resolution, Spotting], bool]
"""A rule system's own dice for spotting. It rolls `on` the target, logs for the GM alone, and returns success."""


def range_penalty(yards: float) -> int:
    """Returns 0 up to 2 yd, and then -6 for each tenfold of distance."""
    step = 1
    while yards > _DECADE[step % 6] * 10 ** (step // 6):
        step += 1
    return 1 - step


def vision_lines(scene: Scene, watcher: Token, target: Token, plain_sight: bool = True) -> tuple[Modifier, ...]:
    """Returns the terms of a watcher's Vision number for a figure."""
    darkness, why = Perception(scene).darkness_line(watcher, target)
    return _lines(scene, watcher, target, _rise(scene, watcher, target), darkness, why, plain_sight)


def _rise(scene: Scene, watcher: Token, target: Token) -> int:
    return round(abs(scene.height_of(watcher) - scene.height_of(target)))


def _lines(
    scene: Scene, watcher: Token, target: Token, rise_yd: int, darkness: int, why: Text, plain_sight: bool = True
) -> tuple[Modifier, ...]:
    perception = Perception(scene)
    yards = max(distance(watcher.hex, target.hex), rise_yd)
    lines = (
        Modifier("plain_sight", _PLAIN_SIGHT if plain_sight else 0, t("spot.plain_sight", "In plain sight")),
        Modifier("size", perception.senses(target).size, t("spot.size", "Size")),
        Modifier("range", range_penalty(yards), t("spot.range", "Range {yards} yd", yards=yards)),
        Modifier("darkness", -darkness, why),
    )
    return Modifier("vision", perception.senses(watcher).vision, VISION, base=True), *(m for m in lines if m.value)


def vision_number(scene: Scene, watcher: Token, target: Token) -> int | None:
    """Returns a watcher's Vision number for a figure, or None if it is too dark there to roll."""
    shade, rise_yd = Perception(scene).shade(target, watcher), _rise(scene, watcher, target)
    return _number(watcher, target, system=scene.system, darkness=shade.darkness, rise_yd=rise_yd)


def vision_numbers(scene: Scene, watchers: Sequence[Token], target: Token) -> list[int | None]:
    """`vision_number` for each of some watchers, who must be as the scene has them."""
    if target.light:  # It may dazzle some of them. Otherwise the darkness there is the same for all.
        return [vision_number(scene, each, target) for each in watchers]
    number = partial(_number, system=scene.system, darkness=_darkness(scene, target))
    return [number(each, target, rise_yd=_rise(scene, each, target)) for each in watchers]


@by_identity(2048)
def _darkness(scene: Scene, target: Token) -> int:
    return Perception(scene).shade(target).darkness


@by_identity(8192)
def _number(watcher: Token, target: Token, *, system: str, darkness: int, rise_yd: int) -> int | None:
    """Returns a Vision number from all that it depends on, so that it outlasts a change to anything else."""
    scene = Scene(system)
    darkness, why = Perception(scene).eased(Shade(darkness), watcher, target)
    return total(_lines(scene, watcher, target, rise_yd, darkness, why)) if darkness < TOTAL_DARKNESS else None


def _check(scene: Scene, action: Action) -> Verdict:
    if len(action.targets) != 1 or action.actor in action.targets:
        raise Refused(t("spot.no_target", "Spotting needs one other figure."))
    watcher, target = scene.token(action.actor), scene.token(action.targets[0])
    if not Perception(scene).sees(watcher, target) or vision_number(scene, watcher, target) is None:
        raise Refused(t("spot.unseeable", "{who} has no way to see {whom}.", who=watcher.ref, whom=target.ref))
    return Verdict(t("spot.title", "{who} looks for {whom}", who=watcher.ref, whom=target.ref), waits=False)


def spot_rule(roll: SpotRoll) -> ActionRule:
    """Returns the `spot` action, with a system's own roll. The players learn of nothing but a success."""

    def spot(resolution: Resolution, action: Action) -> None:
        watcher, target = resolution.token(action.actor), resolution.token(action.targets[0])
        who, whom, contest = watcher.ref, target.ref, action.options.stealth
        resolution.log_gm(t("spot.looks", "{who} looks for {whom}.", who=who, whom=whom), "heading")
        lines = vision_lines(resolution.scene, watcher, target, plain_sight=not contest)
        if not roll(resolution, Spotting(watcher, target, lines, contest)):
            resolution.log_gm(t("spot.fails", "{who} notices nothing.", who=who), "result")
        elif watcher.side != "players" or target.hidden:
            resolution.log_gm(t("spot.spots", "{who} spots {whom}.", who=who, whom=whom), "result")
        else:
            spotted = dict.fromkeys((*resolution.scene.knowledge.spotted, target.id))
            resolution.scene = resolution.scene.with_knowledge(spotted=tuple(spotted))
            resolution.log_public(t("spot.spots", "{who} spots {whom}.", who=who, whom=whom), "heading")

    return ActionRule("spot", SpotOptions, _check, spot)
