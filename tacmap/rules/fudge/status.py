"""A figure at a glance, and what it can do now."""

from collections.abc import Iterator

from tacmap.rules.action import Action
from tacmap.rules.fudge.manoeuvres import readied
from tacmap.rules.fudge.options import Options, watch_of
from tacmap.rules.fudge.sheet import CONDITIONS, WOUNDS, sheet_of
from tacmap.rules.fudge.volley import as_last_fired
from tacmap.rules.fudge.weapon import Weapon
from tacmap.rules.fudge.wounds import INCAPACITATED, LEVELS, boxes_of, is_out, marks_of, worst_wound
from tacmap.rules.system import Badge, Chip, Offer, Status, Track
from tacmap.scene import Scene, Token
from tacmap.text import Text, t

_HEALTH = (0.85, 0.6, 0.3, 0.0, 0.0, 0.0)
"""By the worst wound."""
_UNHURT = t("fudge.unhurt", "Unhurt")
_PLAIN_TO_SEE = ("evading", "ducking", "riding")


def status(scene: Scene, token: Token) -> Status:
    sheet, worst = sheet_of(token), worst_wound(token)
    rows = zip(WOUNDS.values(), boxes_of(scene, token), marks_of(token), strict=False)
    doing = _doing(scene, token)
    return Status(
        health=1.0 if worst is None else _HEALTH[worst],
        health_word=LEVELS[worst] if worst else _UNHURT,  # A scratch does not show.
        health_figure=_UNHURT if worst is None else LEVELS[worst],
        out=worst is not None and worst >= INCAPACITATED,
        scale=sheet.height,
        doing=doing,
        badges=tuple(_badges(token, doing)),
        weapons=tuple(map(_chip, sheet.weapons)),
        in_hand=sheet.held,
        tracks=tuple(Track(label, max(boxes, marks), marks) for label, boxes, marks in rows if boxes or marks),
    )


def _doing(scene: Scene, token: Token) -> Text | None:
    sheet = sheet_of(token)
    if sheet.aim and sheet.aim.at == token.hex:
        return t("fudge.doing.aim", "Aim {n}", n=sheet.aim.rounds)
    if watch_of(scene, token):
        return t("fudge.doing.watch", "Covering")
    if sheet.running:
        return t("fudge.doing.run", "Running")
    return CONDITIONS[sheet.round.declared] if sheet.round.declared and token.has(sheet.round.declared) else None


def _badges(token: Token, doing: Text | None) -> Iterator[Badge]:
    shown = [key for key in CONDITIONS if token.has(key) and key != "dead"]
    if doing and all(doing != CONDITIONS[key] for key in shown):
        yield Badge(doing, "info")
    for key in shown:
        yield Badge(CONDITIONS[key], "info" if key in _PLAIN_TO_SEE else "warning", public=key in _PLAIN_TO_SEE)
    if climb := max((weapon.use.climb for weapon in sheet_of(token).weapons), default=0):
        yield Badge(t("fudge.badge.recoil", "Recoil {n}", n=-climb))


def _chip(weapon: Weapon) -> Chip:
    state = None
    if not weapon.ready:
        state = t("fudge.chip.stowed", "not drawn")
    elif weapon.use.readies:
        state = t("fudge.chip.readies", "ready in {n}", n=weapon.use.readies)
    elif weapon.ammo is not None:
        state = t("fudge.chip.ammo", "{loaded}/{holds}", loaded=weapon.ammo, holds=weapon.shots or weapon.ammo)
    return Chip(weapon.name, state, _is_loaded(weapon) and weapon.firings_left > 0)


def _is_loaded(weapon: Weapon) -> bool:
    return weapon.ready and not weapon.use.readies and weapon.ammo != 0


def offers(token: Token) -> Iterator[Offer]:
    def action(kind: str) -> Action:
        return Action(token.id, kind, Options())

    out, weapon = is_out(token), sheet_of(token).weapon(sheet_of(token).held)
    if weapon and not out:
        yield from _weapon_offers(token, weapon)
    if not out:
        yield Offer(action("evade"), t("fudge.offer.evade", "Evade"), folded=token.has("evading"))
        yield Offer(action("duck"), t("fudge.offer.duck", "Duck"), folded=token.has("ducking"))
        yield Offer(action("pass"), t("fudge.offer.pass", "Do nothing"), folded=True)
    yield Offer(action("wound"), t("fudge.offer.wound", "Take damage"), folded=True)
    if worst_wound(token) is not None:
        yield Offer(action("heal"), t("fudge.heal", "Heal"), folded=not out)


def _weapon_offers(token: Token, weapon: Weapon) -> Iterator[Offer]:
    def action(kind: str, pop_up: bool = False) -> Action:
        options = as_last_fired(weapon, Options(pop_up=pop_up))
        return Action(token.id, kind, options, sheet_of(token).held, turn_to_face=True)

    if readied(weapon) != weapon:
        label = t("fudge.offer.reload", "Reload") if weapon.ready else t("fudge.offer.draw", "Draw")
        yield Offer(action("ready"), label, key="R")
    idle = not _is_loaded(weapon)
    yield Offer(action("aim"), t("fudge.offer.aim", "Aim"), "figure", "A", folded=idle)
    yield Offer(action("watch"), t("fudge.offer.watch", "Cover an area"), "hexes", folded=idle)
    yield Offer(action("shoot", pop_up=True), t("fudge.option.pop_up", "Pop-up attack"), "figure", folded=True)
    yield Offer(action("shoot"), t("fudge.offer.at_hex", "Fire at a hex"), "hex", folded=True)
