"""What adds to and takes from a fighter's skill in melee."""

from collections.abc import Iterator

from tacmap.geometry.hexes import directions_to, turns_between
from tacmap.rules.engine.modifiers import Modifier
from tacmap.rules.fudge.combat.footing import has_bad_footing
from tacmap.rules.fudge.combat.light import light_on
from tacmap.rules.fudge.harm.formula import wound_lines
from tacmap.rules.fudge.model.melee_weapon import MeleeWeapon
from tacmap.rules.fudge.model.sheet import sheet_of
from tacmap.scene import Scene, Token
from tacmap.text import Text, t

SHIELD_VALUES = {"small": 1, "medium": 1, "large": 2}
OUTCLASSED_BY = 2
LOWER_BY_YD = 0.5
WORST_POSITION = -2


def is_behind(figure: Token, other: Token) -> bool:
    """Whether the other is straight behind the figure."""
    ways = directions_to(figure.hex, other.hex) if figure.hex != other.hex else ()
    return bool(ways) and all(turns_between(figure.facing, way) == 3 for way in ways)


def shield_value(token: Token, weapon: MeleeWeapon) -> int:
    return 0 if weapon.two_handed else SHIELD_VALUES.get(sheet_of(token).shield or "", 0)


def own_lines(fighter: Token) -> Iterator[Modifier]:
    """Yields the modifiers that depend on the fighter alone."""
    yield from wound_lines(fighter)
    if sheet_of(fighter).off_balance:
        yield Modifier("off_balance", -1, t("fudge.off_balance", "Off balance"))


def place_lines(scene: Scene, fighter: Token, foe: Token) -> Iterator[Modifier]:
    """Yields the modifiers for a worse position than the foe's, and for the light on the foe."""
    if drawbacks := list(_drawbacks(scene, fighter, foe)):
        values, reasons = zip(*drawbacks, strict=True)
        reason = t("fudge.position", "Worse position: {reasons}", reasons=reasons)
        yield Modifier("position", max(WORST_POSITION, sum(values)), reason)
    dark, why = light_on(scene, fighter, foe.position)
    if why:
        yield Modifier("visibility", -1, why) if dark else Modifier("light", 0, why)


def _drawbacks(scene: Scene, fighter: Token, foe: Token) -> Iterator[tuple[int, Text]]:
    if fighter.posture in ("prone", "crawling"):
        yield -2, t("fudge.position.prone", "on the ground")
    elif fighter.posture in ("kneeling", "sitting"):
        yield -1, t("fudge.position.kneeling", "not standing")
    if has_bad_footing(scene, fighter):
        yield -1, t("fudge.position.footing", "bad footing")
    if scene.height_of(foe) - scene.height_of(fighter) >= LOWER_BY_YD:
        yield -1, t("fudge.position.lower", "lower down")
    if is_behind(fighter, foe):
        yield -1, t("fudge.position.behind", "foe behind")


def arms_lines(fighter: Token, weapon: MeleeWeapon, foe: Token, foes_weapon: MeleeWeapon) -> Iterator[Modifier]:
    """Yields the modifiers for the shield of a foe who fights back, and for being the worse armed."""
    shield = shield_value(foe, foes_weapon)
    if shield and not is_behind(foe, fighter):
        yield Modifier("shield", -shield, t("fudge.foes_shield", "Foe's shield"))
    if foes_weapon.odf + shield - weapon.odf - shield_value(fighter, weapon) >= OUTCLASSED_BY:
        yield Modifier("outclassed", -1, t("fudge.outclassed", "Smaller weapon"))


def crowd_lines(foes: int) -> Iterator[Modifier]:
    if foes > 1:
        yield Modifier("outnumbered", 1 - foes, t("fudge.outnumbered", "Fighting {n} foes", n=foes))
