"""The buttons for a selected figure, and what is drawn on the map between actions."""

import math
from collections.abc import Iterator
from typing import Any

from tacmap.rules.action import Action
from tacmap.rules.inquisitor.aiming import watch_shape
from tacmap.rules.inquisitor.charts import PACES
from tacmap.rules.inquisitor.effects import Counter, Watch
from tacmap.rules.inquisitor.handling import ARMS_LENGTH_YD, nearest_counter, next_chore
from tacmap.rules.inquisitor.injury_table import fate, helpless
from tacmap.rules.inquisitor.options import Options
from tacmap.rules.inquisitor.sheet import sheet_of
from tacmap.rules.inquisitor.stride import allowance_yd
from tacmap.rules.inquisitor.view import HALF_ARC_DEGREES, yards_to
from tacmap.rules.shapes import Line, Marker, Outline, Shape
from tacmap.rules.system import Offer
from tacmap.scene import Scene, Token
from tacmap.schema import replace
from tacmap.text import t, verbatim

_MOST_UNFOLDED = 5
_ARC_YD = 8


def _action(token: Token, kind: str, weapon: int | None = None, **options: Any) -> Action:
    return Action(token.id, kind, Options(**options), weapon, turn_to_face=True)


def offers(scene: Scene, token: Token) -> tuple[Offer, ...]:
    listed = [
        *(() if helpless(token) else _own_actions(scene, token)),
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
        if sheet_of(other).fires and yards_to(other, token.hex) <= ARMS_LENGTH_YD:
            label = t("inq.title.extinguish", "Beat out the fire on {whom}", whom=other.ref)
            yield Offer(replace(_action(token, "extinguish"), targets=(other.id,)), label)
    if sheet.doings.left is None:
        yield Offer(_action(token, "roll_actions"), t("inq.offer.roll_actions", "Action dice"))
    if (counter := nearest_counter(scene, token)) and yards_to(token, counter.place(scene)) <= ARMS_LENGTH_YD:
        yield Offer(_action(token, "pick_up"), t("inq.offer.pick_up", "Pick up {weapon}", weapon=counter.weapon.name))
    yield from _with_weapons(token)
    for name, pace in PACES.items():
        label = t("inq.pace_yards", "{pace} ({yards} yd)", pace=pace.label, yards=allowance_yd(token, name))
        yield Offer(_action(token, "move", pace=name), label, "hex", folded=True)
    if sheet.injury_total or sheet.injuries:
        yield Offer(_action(token, "treat"), t("inq.offer.treat", "Tend a wound"), folded=True)
    yield Offer(_action(token, "pause"), t("inq.offer.pause", "Pause for breath"), folded=True)


def _with_weapons(token: Token) -> Iterator[Offer]:
    sheet = sheet_of(token)
    if (held := sheet.held) is None:
        return
    yield Offer(_action(token, "aim", held), t("inq.offer.aim", "Aim"), "figure_or_hex", "A")
    yield Offer(_action(token, "overwatch", held), t("inq.offer.overwatch", "Overwatch"), "hex")
    for index, weapon in enumerate(sheet.weapons):
        if chore := next_chore(weapon):
            yield Offer(
                _action(token, "ready", index), chore.label, key="R" if index == held else "", folded=index != held
            )
    if {"full", "flame"} & sheet.weapons[held].modes.keys():
        yield Offer(_action(token, "spray", held), t("inq.offer.spray", "Spray a group"), "hexes", folded=True)


def overlays(scene: Scene, selected: Token | None) -> Iterator[Shape]:
    centre = scene.grid.centre
    for watch in scene.effects_of(Watch):
        watcher = scene.token(watch.owner)
        shape = watch_shape(watch.hexes, watcher)
        public = replace(shape, label=t("inq.offer.overwatch", "Overwatch"), public=True, betrays=(watcher.id,))
        yield public if watcher.side == "players" else shape
    familiar = {weapon.name for each in scene.tokens if each.side == "players" for weapon in sheet_of(each).weapons}
    for counter in scene.effects_of(Counter):
        name, holder = counter.weapon.name, scene.find(counter.stuck_in) or scene.token(counter.owner)
        label = t("inq.shape.hot", "{weapon} (hot)", weapon=name) if counter.hot_turns else verbatim(name)
        at = counter.place(scene)
        betrays = (holder.id,) if holder.hex == at else ()
        # A deleted foe's counter may pass to a player, so the owner's side alone does not make the name theirs.
        own = scene.token(counter.owner).side == "players" and name in familiar
        if not own:
            yield Marker(centre(at), "weapon", tone="info", public=True, betrays=betrays)
        yield Marker(centre(at), "weapon", tone="info", label=label, public=own, betrays=betrays)
    for token in scene.tokens:
        if sheet_of(token).fires:
            yield Marker(centre(token.hex), "flame", tone="fire", public=True, betrays=(token.id,))
    if selected and not fate(selected):
        yield _arc_of_vision(scene, selected)
        if aim := sheet_of(selected).aim:
            target = scene.find(aim.target)
            label = t("inq.badge.aim", "Aim {levels}", levels=aim.levels)
            yield Line(
                (centre(selected.hex), centre(target.hex if target else aim.hex)), dashed=True, tone="info", label=label
            )


def _arc_of_vision(scene: Scene, token: Token) -> Outline:
    (x, y), ahead = scene.grid.centre(token.hex), scene.grid.bearing(token.facing)
    angles = (math.radians(ahead + turn) for turn in range(-HALF_ARC_DEGREES, HALF_ARC_DEGREES + 1, 5))
    rim = ((x + _ARC_YD * math.sin(angle), y - _ARC_YD * math.cos(angle)) for angle in angles)
    return Outline(((x, y), *rim), dashed=True, tone="info", label=t("inq.shape.arc", "Arc of vision"))
