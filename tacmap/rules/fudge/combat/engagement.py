"""Who is fighting whom hand to hand."""

from tacmap.rules.common.figures import range_between
from tacmap.rules.fudge.combat.reach import open_locations
from tacmap.rules.fudge.harm.formula import is_out
from tacmap.rules.fudge.model.ladder import level_of
from tacmap.rules.fudge.model.melee_weapon import MeleeWeapon
from tacmap.rules.fudge.model.sheet import sheet_of
from tacmap.rules.fudge.model.skills import UNTRAINED
from tacmap.scene import Scene, Token

BARE_HANDS_FACTOR = -1
UNARMED_SKILLS = (
    "brawling",
    "unarmed",
    "unarmed combat",
    "boxing",
    "martial art",
    "martial arts",
    "karate",
    "wrestling",
)


def bare_hands(token: Token) -> MeleeWeapon:
    """Returns the figure's fists as a weapon with no id, at its best unarmed skill or else at Poor."""
    skill = sheet_of(token).skill(*UNARMED_SKILLS)
    return MeleeWeapon("", UNTRAINED if skill is None else skill, BARE_HANDS_FACTOR, kind="unarmed")


def fighting_weapon(token: Token) -> MeleeWeapon:
    """Returns what a figure meets a blow with: the melee weapon in hand, or its most skilled, or its fists."""
    sheet = sheet_of(token)
    best = max(sheet.melee, key=lambda weapon: level_of(weapon.skill), default=None)
    return sheet.melee_weapon(sheet.held) or best or bare_hands(token)


def can_reach(scene: Scene, fighter: Token, foe: Token) -> bool:
    """Whether a figure could strike another from where it stands."""
    reach = fighting_weapon(fighter).reach
    return range_between(fighter, foe) <= reach and bool(open_locations(scene, fighter, foe, reach))


def assailants(scene: Scene, figure: Token) -> list[Token]:
    """Returns those who have chosen the figure as their foe, can still fight, and can reach it."""
    return [
        each
        for each in scene.tokens
        if sheet_of(each).foe == figure.id != each.id and not is_out(each) and can_reach(scene, each, figure)
    ]
