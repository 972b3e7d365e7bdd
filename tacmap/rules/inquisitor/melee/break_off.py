"""Moving while in close combat: footwork within it, and the test to break off from it."""

from tacmap.rules.common.figures import range_between
from tacmap.rules.engine.modifiers import Modifier
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.inquisitor.combat.engagement import ARMS_LENGTH_YD, CLOSE_YD, close_foes, engage
from tacmap.rules.inquisitor.combat.movement import Stride, arrived
from tacmap.rules.inquisitor.melee.resolve import exchange, free_strike
from tacmap.rules.inquisitor.model.injuries import helpless
from tacmap.rules.inquisitor.model.options import DefenceName
from tacmap.rules.inquisitor.model.sheet import sheet_of
from tacmap.rules.inquisitor.rolls import characteristic, margin_of_test
from tacmap.scene import Scene, Token
from tacmap.text import Text, t

FOOTWORK_YD = 2
"""How far a figure may circle, advance or step back without leaving the fight."""


def left_behind(scene: Scene, mover: Token, way: Stride) -> list[Token]:
    """Returns the foes that a move breaks off from: none if it is only footwork, or they are all stunned."""
    foes = [each for each in close_foes(scene, mover) if not helpless(each)]
    if not foes or way.cost_yd > FOOTWORK_YD:
        return foes
    end = arrived(mover, way)
    return foes if all(range_between(end, each) > ARMS_LENGTH_YD for each in foes) else []


def break_off_warning(foes: list[Token]) -> Text:
    whom = tuple(each.ref for each in foes)
    return t("inq.warn.break_off", "It takes an Initiative test to break off from {whom}.", whom=whom)


def break_off_modifiers(mover: Token, foes: list[Token]) -> tuple[Modifier, ...]:
    lines = (characteristic(mover, "i"),)
    if any(range_between(mover, each) <= CLOSE_YD for each in foes):
        return lines
    return (*lines, Modifier("arms_length", 20, t("inq.mod.arms_length", "At arm's length")))


def breaks_off(resolution: Resolution, mover: Token, foes: list[Token], defence: DefenceName) -> bool:
    """Rolls to break off and returns whether the figure may go. A roll over twice Initiative lets each foe strike."""
    resolution.log_public(t("inq.tries_to_break", "{who} tries to break off.", who=mover.ref), "heading")
    label = t("inq.roll.break_off", "Initiative test to break off")
    if margin_of_test(resolution, "break_off", label, mover, *break_off_modifiers(mover, foes)) >= 0:
        return True
    fumbled = resolution.rolls[-1].total > 2 * sheet_of(mover).i
    resolution.log_public(t("inq.held_fast", "{who} cannot get away.", who=mover.ref))
    for foe in foes:
        engage(resolution, mover.id, foe.id)
        if fumbled and (strike := free_strike(resolution, foe.id, mover.id, defence)):
            exchange(resolution, strike)
    return False
