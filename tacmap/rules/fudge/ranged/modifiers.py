"""Difficulty adjustments and trait modifiers.

Both are listed by what they do to the roll, so a difficulty of +1 is a line of -1. The least 4dF total that hits is
then the sum with its sign turned round.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tacmap.rules.api.action import Action
from tacmap.rules.common.light_actions import LAMP_SIZE, has_lamp
from tacmap.rules.engine.modifiers import Modifier, total
from tacmap.rules.fudge.combat.engagement import assailants
from tacmap.rules.fudge.combat.footing import has_bad_footing
from tacmap.rules.fudge.combat.light import DARKNESS, is_pitch_dark, light_on
from tacmap.rules.fudge.combat.sight import Sighting, is_fleeting
from tacmap.rules.fudge.harm.formula import wound_lines
from tacmap.rules.fudge.model.effects import watch_of
from tacmap.rules.fudge.model.ladder import level_of, rung
from tacmap.rules.fudge.model.options import AttackOptions
from tacmap.rules.fudge.model.sheet import CONDITIONS, sheet_of
from tacmap.rules.fudge.model.weapon import RangeBand, Weapon
from tacmap.scene import Position, Scene, Token
from tacmap.schema import replace
from tacmap.text import Text, t

DIFFICULTY_KEYS = frozenset(("range", "size", "cover", "posture", "evading", "visibility"))
SHIELD_AGAINST_SHOTS = {"medium": -1, "large": -2}
EXTREME_SCALE = 4

_KNEELING = Modifier("posture", -1, t("fudge.target_kneeling", "Target kneeling or low"))
_PRONE = Modifier("posture", -2, t("fudge.target_prone", "Target prone"))
_POSTURES = {"crouching": _KNEELING, "kneeling": _KNEELING, "sitting": _KNEELING, "crawling": _PRONE, "prone": _PRONE}


class Situation(NamedTuple):
    """Everything that decides the modifiers of one shooter's attack on one target."""

    scene: Scene
    action: Action
    actor: Token
    weapon: Weapon
    band: RangeBand
    target: Token | None
    """The figure shot at, or None for a bare hex or a piece of cover."""
    position: Position
    sight: Sighting | None
    several: bool
    """Whether the shooter has more than one target this round."""

    @property
    def options(self) -> AttackOptions:
        options: AttackOptions = self.action.options
        return options


def difficulty_of(modifiers: Iterable[Modifier]) -> int:
    """Returns the difficulty on the trait ladder, from those modifiers that adjust it."""
    return -total(each for each in modifiers if each.key in DIFFICULTY_KEYS)


def adjustments(now: Situation) -> Iterator[Modifier]:
    """Yields the skill and every modifier of a shot, other than recoil and the GM's own.

    One that the GM has switched off no longer excludes others, as a blind shot excludes aim.
    """
    skill, band = level_of(now.weapon.skill), now.band
    unseen = _is_unseen(now)
    blind = unseen and "blind" not in now.action.off
    haste = _haste(now)
    yield Modifier("skill", skill, t("fudge.skill", "Skill ({rung})", rung=rung(skill)), base=True)
    yield Modifier("range", -band.difficulty, band.reason)
    if now.target and now.sight:
        yield from (replace(line, secret=unseen) for line in _target_lines(now.target, now.sight))
    if unseen:
        yield Modifier("blind", -3, t("fudge.blind", "Blind shot"))
    if haste:
        yield Modifier("wild", -2, haste)
    yield from _shooter_lines(now)
    if not blind:
        yield from _visibility(now)
        yield from _aids(now)
        if (not haste or "wild" in now.action.off) and _has_aimed(now):
            yield Modifier("aim", 1, t("fudge.careful_aim", "Careful aim"))


def _is_unseen(now: Situation) -> bool:
    hidden = now.target is not None and now.target.hidden and now.target.side != now.actor.side
    return (
        now.options.blind
        or hidden
        or is_pitch_dark(now.scene, now.actor, now.position)
        or bool(now.sight and now.sight.concealed)
    )


def size_of(token: Token) -> str:
    sheet = sheet_of(token)
    if sheet.size != "by_scale":
        return sheet.size
    if sheet.scale >= EXTREME_SCALE or token.radius:
        return "very_large"
    return "very_small" if sheet.scale <= -EXTREME_SCALE else "normal"


def _target_lines(target: Token, sight: Sighting) -> Iterator[Modifier]:
    if size_of(target) == "very_large":
        yield Modifier("size", 1, t("fudge.very_large", "Very large target"))
    elif size_of(target) == "very_small":
        yield Modifier("size", -1, t("fudge.very_small", "Very small target"))
    if sight.in_cover:
        yield Modifier("cover", -1, t("fudge.in_cover", "Target in cover"))
    if target.posture in _POSTURES:
        yield _POSTURES[target.posture]
    elif target.has("ducking"):
        yield Modifier("posture", -1, t("fudge.target_ducking", "Target ducking"))
    if target.has("evading"):
        yield Modifier("evading", -1, t("fudge.target_evading", "Target evading"))
    if value := SHIELD_AGAINST_SHOTS.get(sheet_of(target).shield or ""):
        yield Modifier("shield", value, t("fudge.foes_shield", "Foe's shield"))


def _visibility(now: Situation) -> Iterator[Modifier]:
    dark, why = (True, DARKNESS) if now.options.dark else light_on(now.scene, now.actor, now.position)
    if why:
        yield Modifier("visibility", -3, why) if dark else Modifier("light", 0, why)
    if now.target is None and has_lamp(now.scene, now.position):
        yield Modifier("lamp", -1, LAMP_SIZE)
    if not dark and (now.options.glare or (now.sight and now.sight.smoke)):
        yield Modifier("visibility", -2, t("fudge.glare", "Glare, dust, fog or smoke"))


def _is_riding(scene: Scene, token: Token) -> bool:
    mount = scene.find(token.vehicle)
    return token.has("riding") or bool(mount and sheet_of(mount).round.moved_yd)


def _haste(now: Situation) -> Text | None:
    """Returns the reason why the shot is wild, or None. The penalty applies once, however many the reasons.

    Opportunity fire is never wild.
    """
    actor, options, sheet = now.actor, now.options, sheet_of(now.actor)
    watch = watch_of(now.scene, actor)
    if watch and now.target and watch.covers(now.target.position):
        return None
    if options.running or sheet.running or actor.has("evading"):
        return t("fudge.wild.moving", "Wild shot: moving fast")
    if options.pop_up or sheet.round.popped_up:
        return t("fudge.wild.pop_up", "Wild shot: popping up")
    if options.several or now.several:
        return t("fudge.wild.several", "Wild shot: several targets")
    if _is_riding(now.scene, actor) and not sheet.rider:
        return t("fudge.wild.riding", "Wild shot: untrained rider")
    if assailants(now.scene, actor):
        return t("fudge.wild.engaged", "Wild shot: engaged in melee")
    if not now.target or not now.sight:
        return None
    if options.fleeting or is_fleeting(now.scene, actor, now.target, now.sight):
        return t("fudge.wild.fleeting", "Wild shot: fleeting target")
    return None


def _shooter_lines(now: Situation) -> Iterator[Modifier]:
    actor, sheet = now.actor, sheet_of(now.actor)
    yield from wound_lines(actor)
    for condition in ("exhausted", "hungry"):
        if actor.has(condition):
            yield Modifier(condition, -1, CONDITIONS[condition])
    if _is_riding(now.scene, actor):
        unsteady = sheet.rider
    else:
        unsteady = now.options.unsteady or has_bad_footing(now.scene, actor)
    if unsteady:
        yield Modifier("footing", -1, CONDITIONS["unsteady"])
    if (now.options.off_hand or now.weapon.off_hand) and not sheet.ambidextrous:
        yield Modifier("off_hand", -2, t("fudge.off_hand", "Unfavoured hand"))


def _aids(now: Situation) -> Iterator[Modifier]:
    actor, options, weapon = now.actor, now.options, now.weapon
    if weapon.scope:
        yield Modifier("scope", 1, t("fudge.scope", "Scope"))
    if weapon.laser:
        yield Modifier("laser", 1, t("fudge.laser", "Laser sight"))
    moving = options.running or sheet_of(actor).round.moved_yd or actor.has("evading")
    if (weapon.rest or options.rest) and not moving:
        yield Modifier("rest", 1, t("fudge.rest", "Bipod, mount or rest"))


def rounds_aimed(actor: Token, weapon_id: int, target: Token) -> int:
    """Returns the rounds spent aiming this weapon at this figure from this hex.

    The present round counts although it is not over.
    """
    aim = sheet_of(actor).aim
    return aim.rounds if aim and (aim.target, aim.weapon, aim.at) == (target.id, weapon_id, actor.hex) else 0


def _has_aimed(now: Situation) -> bool:
    rounds = rounds_aimed(now.actor, now.weapon.id, now.target) if now.target else 0
    return now.options.aimed or rounds - sheet_of(now.actor).round.aimed >= now.band.aim_rounds
