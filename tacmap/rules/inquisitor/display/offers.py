"""The buttons for a selected figure."""

from collections.abc import Iterator

from tacmap.rules.api.action import Action
from tacmap.rules.api.protocol import Offer
from tacmap.rules.common.light_actions import light_offers
from tacmap.rules.inquisitor.actions.move import MoveOptions
from tacmap.rules.inquisitor.actions.pick_up import ARMS_LENGTH_YD, nearest_dropped_weapon
from tacmap.rules.inquisitor.actions.ready import next_job
from tacmap.rules.inquisitor.combat.engagement import close_foes
from tacmap.rules.inquisitor.combat.movement import allowance_yd
from tacmap.rules.inquisitor.combat.sight import yards_to
from tacmap.rules.inquisitor.model.injuries import helpless
from tacmap.rules.inquisitor.model.options import StrikeOptions
from tacmap.rules.inquisitor.model.sheet import sheet_of
from tacmap.rules.inquisitor.tables import PACES
from tacmap.scene import Scene, Token
from tacmap.schema import Record, replace
from tacmap.text import t

_MOST_UNFOLDED = 5


def _action(token: Token, kind: str, weapon: int | None = None, options: Record | None = None) -> Action:
    return Action(token.id, kind, options, weapon, turn_to_face=True)


def offers_for(scene: Scene, token: Token) -> tuple[Offer, ...]:
    listed = [
        *(() if helpless(token) else _own_actions(scene, token)),
        *(() if helpless(token) else light_offers(scene, token, shoots=bool(sheet_of(token).weapons))),
        Offer(_action(token, "check"), t("inq.offer.test", "Test…"), folded=True),
        Offer(_action(token, "check"), t("inq.offer.contest", "Contest…"), "figure", folded=True),
        Offer(_action(token, "damage"), t("inq.offer.damage", "Damage…"), folded=True),
        Offer(_action(token, "heal"), t("inq.offer.heal", "Heal…"), folded=True),
    ]
    shown = [offer for offer in listed if not offer.folded][:_MOST_UNFOLDED]
    return tuple(offer if offer in shown else replace(offer, folded=True) for offer in listed)


def _own_actions(scene: Scene, token: Token) -> Iterator[Offer]:
    sheet = sheet_of(token)
    if token.has("pinned"):
        yield Offer(_action(token, "recover"), t("inq.offer.recover", "Recover"))
    for other in scene.tokens:
        if sheet_of(other).fires and other.level == token.level and yards_to(other, token.hex) <= ARMS_LENGTH_YD:
            label = t("inq.title.extinguish", "Beat out the fire on {whom}", whom=other.ref)
            yield Offer(replace(_action(token, "extinguish"), targets=(other.id,)), label)
    if sheet.this_turn.left is None:
        yield Offer(_action(token, "roll_actions"), t("inq.offer.roll_actions", "Action dice"))
    if (dropped := nearest_dropped_weapon(scene, token)) and yards_to(token, dropped.place(scene)) <= ARMS_LENGTH_YD:
        yield Offer(_action(token, "pick_up"), t("inq.offer.pick_up", "Pick up {weapon}", weapon=dropped.name))
    blow, fighting = _action(token, "charge", options=StrikeOptions("best")), bool(close_foes(scene, token))
    yield Offer(blow, t("inq.offer.strike", "Strike or charge"), "figure", folded=not fighting)
    yield from _with_weapons(token)
    for name, pace in PACES.items():
        label = t("inq.pace_yards", "{pace} ({yards} yd)", pace=pace.label, yards=allowance_yd(token, name))
        yield Offer(_action(token, "move", options=MoveOptions(name)), label, "hex", folded=True)
    if sheet.injury_total or sheet.injuries:
        yield Offer(_action(token, "treat"), t("inq.offer.treat", "Tend a wound"), folded=True)
    yield Offer(_action(token, "pause"), t("inq.offer.pause", "Pause for breath"), folded=True)


def _with_weapons(token: Token) -> Iterator[Offer]:
    sheet = sheet_of(token)
    for blade in sheet.melee:
        if job := next_job(blade):
            yield Offer(_action(token, "ready", blade.id), job.label, folded=blade is not sheet.wielded)
    if (held := sheet.held) is None:
        return
    yield Offer(_action(token, "aim", held.id), t("inq.offer.aim", "Aim"), "figure_or_hex", "A")
    yield Offer(_action(token, "overwatch", held.id), t("inq.offer.overwatch", "Overwatch"), "hex")
    for weapon in sheet.weapons:
        if job := next_job(weapon):
            yield Offer(
                _action(token, "ready", weapon.id),
                job.label,
                key="R" if weapon is held else "",
                folded=weapon is not held,
            )
    if {"full", "flame"} & held.modes.keys():
        yield Offer(_action(token, "spray", held.id), t("inq.offer.spray", "Spray a group"), "hexes", folded=True)
