"""The `fright` and `surprise` actions, which the GM calls for."""

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Plan, Verdict
from tacmap.rules.api.protocol import Offer
from tacmap.rules.engine.dice import D6, THREE_D, Dice
from tacmap.rules.engine.modifiers import Modifier, total, with_gm_modifiers
from tacmap.rules.engine.resolution import Refused, Resolution
from tacmap.rules.gurps.actions.rolls.check import with_roll
from tacmap.rules.gurps.combat.maneuvers import action_title
from tacmap.rules.gurps.harm.afflictions import disable_for, stun
from tacmap.rules.gurps.harm.death import lose_fp
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.rules.gurps.model.state import OUT
from tacmap.rules.gurps.model.traits import FEARLESSNESS, TRAIT_NAMES
from tacmap.rules.gurps.rolls import WILL, itemised_score, roll_against
from tacmap.scene import Scene, Token
from tacmap.schema import Control, Record, replace
from tacmap.text import t

FRIGHT = t("gurps.fright", "Fright Check")
SURPRISE = t("gurps.surprise", "Take by surprise")
_HEAT = t("gurps.fright.heat", "Heat of battle")
_HIGHEST = 13
_STUN_DICE = {10: D6, 11: Dice(2), 14: D6, 15: D6, 16: D6}
_QUIRK = t("gurps.fright.quirk", "It gains a quirk of the GM's choice.")
_BY_HAND = {
    12: t("gurps.fright.retches", "It retches: apply that by hand."),
    13: _QUIRK,
    16: _QUIRK,
    21: t("gurps.fright.panics", "It panics: the GM decides what it does."),
}
_LASTING = t("gurps.fright.lasting", "The harm is lasting: the GM looks up the row.")


class FrightOptions(Record, frozen=True):
    in_battle: bool = False


class SurpriseOptions(Record, frozen=True):
    total: bool = False


def _awake(scene: Scene, action: Action) -> Token:
    if (token := scene.token(action.actor)).has(*OUT):
        raise Refused(t("gurps.goes_down", "{who} is out of the fight.", who=token.ref))
    return token


def _fright_lines(token: Token, action: Action) -> tuple[Modifier, ...]:
    sheet = sheet_of(token)
    bonuses = (
        (sheet.fearlessness, FEARLESSNESS),
        (2 * sheet.reflexes, TRAIT_NAMES["combat_reflexes"]),
        (5 if action.options.in_battle else 0, _HEAT),
    )
    lines = with_gm_modifiers(itemised_score(sheet.willpower, WILL, *bonuses), action, token)
    over = total(lines) - _HIGHEST
    return (*lines, Modifier("cap", -over, t("gurps.fright.cap", "Never above 13"))) if over > 0 else lines


def check_fright(scene: Scene, action: Action) -> Verdict:
    return Verdict(action_title(_awake(scene, action), FRIGHT))


def fright(resolution: Resolution, action: Action) -> None:
    token = resolution.token(action.actor)
    sheet, steady = sheet_of(token), t("gurps.fright.steady", "{who} stands firm.", who=token.ref)
    resolution.log_public(action_title(token, FRIGHT), "heading")
    if "unfazeable" in sheet.traits:
        trait = TRAIT_NAMES["unfazeable"]
        resolution.log_gm(t("gurps.stays_up", "{trait}: {who} needs no roll.", trait=trait, who=token.ref))
        resolution.log_public(steady)
    elif (roll := roll_against(resolution, "fright", FRIGHT, token, _fright_lines(token, action), _HIGHEST)).success:
        resolution.log_public(steady)
    else:
        label = t("gurps.roll.fright_table", "Fright Check table")
        row = resolution.roll("fright_table", THREE_D, label, by=token, on=token) + max(1, roll.margin)
        resolution.log_gm(t("gurps.fright.row", "Fright Check table: {row}.", row=row))
        _take_fright(resolution, token, row, roll.need - sheet.willpower)


def _duration(resolution: Resolution, token: Token, dice: Dice) -> int:
    return resolution.roll("duration", dice, t("gurps.roll.how_long", "How long it lasts"), by=token, on=token)


def _take_fright(resolution: Resolution, token: Token, row: int, modifier: int) -> None:
    """Applies a row of the table. `modifier` is what the Fright Check added to Will."""
    if row <= 5:
        stun(resolution, token.id, frozen=1)
    elif row <= 9:
        stun(resolution, token.id, fright=0 if row <= 7 else modifier)
    elif row in _STUN_DICE:
        stun(resolution, token.id, frozen=_duration(resolution, token, _STUN_DICE[row]))
    elif 17 <= row <= 20:
        disable_for(resolution, token.id, "unconscious", minutes=_duration(resolution, token, D6))
    if row in (14, 15):
        fp = resolution.roll("fatigue", D6, t("gurps.fatigue", "FP lost"), by=token, on=token)
        resolution.log_gm(t("gurps.tires", "{who} loses {fp} FP.", who=token.ref, fp=fp), "result")
        lose_fp(resolution, token.id, fp)
    if row in _BY_HAND or row > 21:
        shaken = t("gurps.fright.shaken", "{who} is badly shaken.", who=token.ref)
        resolution.log_gm(_BY_HAND.get(row, _LASTING), "result", shaken)


def describe_fright(scene: Scene, action: Action, plan: Plan) -> Plan:
    heat = Control("in_battle", _HEAT, "switch", action.options.in_battle)
    if "unfazeable" in sheet_of(token := scene.token(action.actor)).traits:
        return replace(plan, notes=(TRAIT_NAMES["unfazeable"],))
    return with_roll(plan, _fright_lines(token, action), heat)


def check_surprise(scene: Scene, action: Action) -> Verdict:
    return Verdict(action_title(_awake(scene, action), SURPRISE))


def surprise(resolution: Resolution, action: Action) -> None:
    """Stuns a figure until it makes an IQ roll. Total surprise first freezes one without Combat Reflexes."""
    token = resolution.token(action.actor)
    resolution.log_public(t("gurps.surprise.taken", "{who} is taken by surprise", who=token.ref), "heading")
    freezes = action.options.total and not sheet_of(token).reflexes
    if freezes:
        stun(resolution, token.id, frozen=_duration(resolution, token, D6), surprise="total")
    else:
        stun(resolution, token.id, surprise="partial")


def describe_surprise(scene: Scene, action: Action, plan: Plan) -> Plan:
    control = Control("total", t("gurps.surprise.total", "Total surprise"), "switch", action.options.total)
    return replace(plan, controls=(control,))


def fright_offers(token: Token) -> tuple[Offer, ...]:
    if token.has(*OUT):
        return ()
    return (
        Offer(Action(token.id, "fright", FrightOptions()), FRIGHT, folded=True),
        Offer(Action(token.id, "surprise", SurpriseOptions()), SURPRISE, folded=True),
    )
