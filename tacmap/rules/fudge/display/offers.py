"""The buttons for a selected figure."""

from collections.abc import Iterator

from tacmap.rules.api.action import Action
from tacmap.rules.api.protocol import Offer
from tacmap.rules.common.light_actions import light_offers
from tacmap.rules.fudge.actions.ready import readied
from tacmap.rules.fudge.combat.engagement import fighting_weapon
from tacmap.rules.fudge.combat.telling import weapon_name
from tacmap.rules.fudge.display.status import is_loaded
from tacmap.rules.fudge.harm.formula import is_out, worst_wound
from tacmap.rules.fudge.model.options import AttackOptions, StrikeOptions
from tacmap.rules.fudge.model.sheet import sheet_of
from tacmap.rules.fudge.model.weapon import Weapon
from tacmap.rules.fudge.ranged.setup import as_last_fired
from tacmap.scene import Scene, Token
from tacmap.text import t


def offers_for(scene: Scene, token: Token) -> Iterator[Offer]:
    def action(kind: str) -> Action:
        return Action(token.id, kind)

    out, weapon = is_out(token), sheet_of(token).weapon(sheet_of(token).held)
    if weapon and not out:
        yield from _weapon_offers(token, weapon)
    if not out:
        yield from _melee_offers(token)
        yield from light_offers(scene, token, shoots=weapon is not None)
        yield Offer(action("evade"), t("fudge.offer.evade", "Evade"), folded=token.has("evading"))
        yield Offer(action("duck"), t("fudge.offer.duck", "Duck"), folded=token.has("ducking") or token.has_goggles)
        yield Offer(action("pass"), t("fudge.offer.pass", "Do nothing"), folded=True)
    yield Offer(action("check"), t("fudge.offer.check", "Roll a trait"), folded=True)
    yield Offer(action("check"), t("fudge.offer.contest", "Contest"), "figure", folded=True)
    yield Offer(action("wound"), t("fudge.offer.wound", "Take damage"), folded=True)
    if worst_wound(token) is not None:
        yield Offer(action("heal"), t("fudge.heal", "Heal"), folded=not out)


def _melee_offers(token: Token) -> Iterator[Offer]:
    """Yields the button for a blow by a figure whose plain drag is not one."""
    sheet = sheet_of(token)
    if not sheet.melee_weapon(sheet.held):
        weapon, options = fighting_weapon(token), StrikeOptions(approach=True, together=True)
        action = Action(token.id, "strike", options, weapon.id if sheet.melee else None, turn_to_face=True)
        label = t("fudge.offer.strike", "Strike with {weapon}", weapon=weapon_name(weapon))
        yield Offer(action, label, "figure", folded=bool(sheet.weapons))


def _weapon_offers(token: Token, weapon: Weapon) -> Iterator[Offer]:
    def action(kind: str, pop_up: bool = False) -> Action:
        options = as_last_fired(weapon, AttackOptions(pop_up=pop_up)) if kind in ("shoot", "watch") else None
        return Action(token.id, kind, options, sheet_of(token).held, turn_to_face=True)

    if readied(weapon) != weapon:
        label = t("fudge.offer.reload", "Reload") if weapon.ready else t("fudge.offer.draw", "Draw")
        yield Offer(action("ready"), label, key="R")
    idle = not is_loaded(weapon)
    yield Offer(action("aim"), t("fudge.offer.aim", "Aim"), "figure", "A", folded=idle)
    yield Offer(action("watch"), t("fudge.offer.watch", "Cover an area"), "hexes", folded=idle)
    yield Offer(action("shoot", pop_up=True), t("fudge.option.pop_up", "Pop-up attack"), "figure", folded=True)
    yield Offer(action("shoot"), t("fudge.offer.at_hex", "Fire at a hex"), "hex", folded=True)
