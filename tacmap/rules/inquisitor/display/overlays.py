"""What is drawn on the map between actions."""

import math
from collections.abc import Iterator

from tacmap.geometry.hexes import Hex
from tacmap.rules.api.shapes import Hexes, Line, Marker, Outline, Shape
from tacmap.rules.inquisitor.combat.sight import HALF_ARC_DEGREES
from tacmap.rules.inquisitor.model.effects import DroppedWeapon, Watch
from tacmap.rules.inquisitor.model.injuries import out_of_action_condition
from tacmap.rules.inquisitor.model.sheet import sheet_of
from tacmap.scene import Scene, Token
from tacmap.schema import replace
from tacmap.text import t, verbatim

_ARC_YD = 8


def overlays_of(scene: Scene, selected: Token | None) -> Iterator[Shape]:
    centre = scene.grid.centre
    for watch in scene.effects_of(Watch):
        watcher = scene.token(watch.owner)
        shape = watch_shape(watch.hexes, watcher)
        public = replace(shape, label=t("inq.offer.overwatch", "Overwatch"), public=True, betrays=(watcher.id,))
        yield public if watcher.side == "players" else shape
    familiar = {weapon.name for each in scene.tokens if each.side == "players" for weapon in sheet_of(each).carried}
    for dropped in scene.effects_of(DroppedWeapon):
        name, holder = dropped.name, scene.find(dropped.stuck_in) or scene.token(dropped.owner)
        label = t("inq.shape.hot", "{weapon} (hot)", weapon=name) if dropped.hot_turns else verbatim(name)
        at = dropped.place(scene)
        betrays = (holder.id,) if holder.hex == at else ()
        # A deleted foe's counter may pass to a player, so the owner's side alone does not make the name theirs.
        own = scene.token(dropped.owner).side == "players" and name in familiar
        if not own:
            yield Marker(centre(at), "weapon", tone="info", public=True, betrays=betrays)
        yield Marker(centre(at), "weapon", tone="info", label=label, public=own, betrays=betrays)
    for token in scene.tokens:
        if sheet_of(token).fires:
            yield Marker(centre(token.hex), "flame", tone="fire", public=True, betrays=(token.id,))
    if selected and not out_of_action_condition(selected):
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


def watch_shape(hexes: tuple[Hex, ...], watcher: Token) -> Hexes:
    label = t("inq.shape.overwatch", "Overwatch: {who}", who=watcher.ref)
    return Hexes(hexes, dashed=True, tone="warning", label=label)
