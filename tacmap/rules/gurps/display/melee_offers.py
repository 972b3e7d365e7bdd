"""A selected figure's buttons for melee."""

from collections.abc import Iterator

from tacmap.rules.api.action import Action
from tacmap.rules.api.protocol import Offer
from tacmap.rules.common.figures import range_between
from tacmap.rules.gurps.actions.melee.ready import PULL_FREE, ReadyMeleeOptions
from tacmap.rules.gurps.actions.melee.wait import MELEE_WAIT, WaitOptions
from tacmap.rules.gurps.actions.melee.wrestle import CONTESTS, LET_GO, held_location
from tacmap.rules.gurps.combat.holds import held_by, holders_of
from tacmap.rules.gurps.combat.maneuvers import binding_on
from tacmap.rules.gurps.combat.sight import LYING
from tacmap.rules.gurps.model.in_hand import is_at_hand, is_shield
from tacmap.rules.gurps.model.melee_modes import (
    BUILT_IN,
    GRAPPLE,
    KICK,
    PUNCH,
    SHOVE,
    SLAM,
    Mode,
    in_off_hand,
    listed_modes,
    melee_in_hand,
)
from tacmap.rules.gurps.model.melee_weapon import item_name
from tacmap.rules.gurps.model.sheet import sheet_of, state_of
from tacmap.rules.gurps.model.state import MANEUVERS, OUT
from tacmap.scene import Scene, Token
from tacmap.schema import Record
from tacmap.text import t


def _act(token: Token, kind: str, weapon: int | None = None, options: Record | None = None) -> Action:
    return Action(token.id, kind, options, weapon, turn_to_face=True)


def grappling_offers(scene: Scene, token: Token) -> Iterator[Offer]:
    """Yields what a figure can do about a hold that it has or is in."""
    if token.has("grappled", "held_down") and (holders_of(scene, token) or not binding_on(scene, token)):
        yield Offer(_act(token, "break_free"), CONTESTS["break_free"])
    if (victim := held_by(scene, token)) and (hold := state_of(token).hold):
        part = held_location(hold, victim).kind
        possible = {
            "takedown": victim.posture not in LYING,
            "pin": victim.posture in LYING and part == "torso" and not hold.pin,
            "choke": part == "neck",
        }
        yield from (Offer(_act(token, kind), CONTESTS[kind]) for kind, allowed in possible.items() if allowed)
        yield Offer(_act(token, "let_go"), LET_GO)


def melee_offers(scene: Scene, token: Token) -> Iterator[Offer]:
    """Yields the manoeuvres of melee. A figure that holds a gun has them only under More."""
    sheet = sheet_of(token)
    held = melee_in_hand(sheet)
    yield from _ready_offers(token, held)
    if held and held.trouble is None:
        yield Offer(_act(token, "evaluate", held.id), MANEUVERS["evaluate"], "figure", "A")
    if held and held.trouble is None and not token.has("grappled"):
        yield Offer(_act(token, "feint", held.id), MANEUVERS["feint"], "figure")
        may_step = not sheet.state.moved_yd
        yield Offer(_act(token, "melee_wait", held.id, WaitOptions(may_step and not held.longest)), MELEE_WAIT)
        if may_step and held.longest:
            stepping = t("gurps.offer.wait_and_step", "Wait to step and strike")
            yield Offer(_act(token, "melee_wait", held.id, WaitOptions(step=True)), stepping, folded=True)
    if "vehicle" in sheet.traits or all(each.id == token.id or each.has(*OUT) for each in scene.tokens):
        return
    yield from (Offer(_act(token, "strike", each), BUILT_IN[each], "figure", folded=True) for each in (PUNCH, KICK))
    for kind, label in (("grapple", GRAPPLE), ("slam", SLAM), ("shove", SHOVE)):
        yield Offer(_act(token, kind), BUILT_IN[label], "figure", folded=True)
    if any(each.opposes(token) and range_between(token, each) <= 1 and not each.has(*OUT) for each in scene.tokens):
        yield Offer(_act(token, "evade"), CONTESTS["evade"], "figure", folded=True)


def _ready_offers(token: Token, held: Mode | None) -> Iterator[Offer]:
    sheet = sheet_of(token)
    other = in_off_hand(sheet)
    items = {mode.item: mode for mode in (*reversed(listed_modes(sheet)), *([held] if held else []))}
    for mode in sorted(items.values(), key=lambda each: each.id):
        weapon, name, in_hand = mode.weapon, item_name(mode.weapon.name), bool(held and held.item == mode.item)
        if weapon.unarmed or weapon.broken:
            continue
        plain = _act(token, "ready_melee", mode.id)
        if weapon.stuck_in is not None:
            yield Offer(plain, PULL_FREE, key="R")
        elif not (weapon.ready and is_at_hand(sheet, weapon)):
            label = t("gurps.offer.ready_melee", "Ready {weapon}", weapon=name)
            yield Offer(plain, label, key="R" if in_hand else "", folded=not in_hand)
        for yards in mode.reaches if in_hand and weapon.ready and mode.reaches_now != mode.reaches else ():
            if yards != weapon.grip:
                label = t("gurps.offer.grip", "Hold at reach {reach}", reach=yards or "C")
                yield Offer(_act(token, "ready_melee", mode.id, ReadyMeleeOptions(grip=yards)), label, key="R")
        one_handed = not (mode.strength.has("†‡") or is_shield(sheet, weapon) or sheet.shield_db)
        if held and not in_hand and one_handed and not (other and other.item == mode.item):
            label = t("gurps.offer.left_hand", "{weapon} in the left hand", weapon=name)
            yield Offer(_act(token, "ready_melee", mode.id, ReadyMeleeOptions("left")), label, folded=True)
