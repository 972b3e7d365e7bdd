"""The drags that only rearrange things: placing, copying, turning, reshaping and selecting."""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial, reduce

import shapely

from tacmap.geometry.hexes import Point, facing_towards
from tacmap.rules.api.shapes import Outline
from tacmap.scene import Cover, Scene, Token
from tacmap.scene.edits import add_cover, add_token, edit_cover, edit_token, moved, remove_cover, shift_tokens
from tacmap.scene.joinery import wall_of
from tacmap.scene.rooms import slide_opening, snapped
from tacmap.schema import InputError, replace
from tacmap.text import Text, t
from tacmap.ui.shell.workspace import Preview, Workspace
from tacmap.ui.tools.tool import Drag, Pointer

_TURN_STEP_DEGREES = 15
_SNAP_PIXELS = 8
_MOST_DRAWN = 20
"""More pieces of cover than this are dragged as outlines."""


def drag_edit(
    workspace: Workspace, label: Text, pointer: Pointer, edit: Callable[[Pointer], Scene], outlined: bool = False
) -> Drag:
    """Previews an edit as the pointer moves, and commits it on release."""
    while not pointer.released:
        with suppress(InputError):  # The preview stays at the last sound shape; a drop there says why.
            if (scene := edit(pointer)) != workspace.preview.scene:
                workspace.show(Preview(scene, outlined=outlined))
        pointer = yield
    workspace.edit(label, lambda _: edit(pointer))


def drag_selection(workspace: Workspace, start: Pointer, pointer: Pointer) -> Drag:
    """Moves the selection, or with Alt copies it.

    Tokens go by whole hexes, and cover with them. Cover alone goes freely, but an opening slides along its wall.
    """
    before, tokens, cover = workspace.scene, workspace.tokens, workspace.cover
    copying = start.alt or pointer.alt
    slides = len(cover) == 1 and not (tokens or copying) and wall_of(before.cover, cover[0])

    copies: tuple[Token, ...] = ()
    if copying and tokens:
        with workspace.reporting():
            copies = workspace.session.worked_out(partial(_copies, before, tokens))
        if not copies:
            return

    def edit(now: Pointer) -> Scene:
        if slides:
            return slide_opening(before, cover[0], now.at)
        step = (now.hex[0] - start.hex[0], now.hex[1] - start.hex[1])
        by = before.grid.centre(step) if tokens else (now.at[0] - start.at[0], now.at[1] - start.at[1])
        shifted = {each.id: moved(each, by) for each in cover}
        if not copying:
            scene = shift_tokens(before, workspace.token_ids, step)
            return scene.with_map(cover=tuple(shifted.get(each.id, each) for each in scene.cover)) if cover else scene
        scene = add_cover(before, shifted.values()) if cover else before
        if not copies or step == (0, 0):
            return scene
        return shift_tokens(replace(scene, tokens=(*scene.tokens, *copies)), [each.id for each in copies], step)

    label = t("history.copy", "Copy") if copying else t("history.place", "Place")
    yield from drag_edit(workspace, label, pointer, edit, outlined=len(cover) > _MOST_DRAWN)
    if copying:
        select_new(workspace, before)


def _copies(scene: Scene, tokens: list[Token]) -> tuple[Token, ...]:
    """Returns a copy of each token in its own hex, with a new id and name. Raises InputError."""
    copied = reduce(add_token, (replace(each, vehicle=None, source="") for each in tokens), scene)
    return copied.tokens[len(scene.tokens) :]


def select_new(workspace: Workspace, before: Scene) -> None:
    """Selects the tokens and cover that have been added since `before`."""
    scene = workspace.scene
    tokens, cover = scene.tokens[len(before.tokens) :], scene.cover[len(before.cover) :]
    if tokens or cover:
        workspace.select((each.id for each in tokens), (each.id for each in cover))


def drag_facing(workspace: Workspace, token: Token, pointer: Pointer) -> Drag:
    def edit(now: Pointer) -> Scene:
        x, y = workspace.scene.grid.centre(token.hex)
        far = workspace.scene.grid.hex_at((x + 100 * (now.at[0] - x), y + 100 * (now.at[1] - y)))
        return edit_token(workspace.scene, replace(token, facing=facing_towards(token.hex, far, token.facing)))

    return drag_edit(workspace, t("history.turn", "Turn"), pointer, edit)


def drag_vertex(workspace: Workspace, cover: Cover, index: int, pointer: Pointer) -> Drag:
    """Moves a corner. A wall's snaps to other walls, and a room's first corner takes its last along."""
    others, last = remove_cover(workspace.scene, {cover.id}), len(cover.points) - 1
    moving = {0, last} if index in (0, last) and cover.points[0] == cover.points[-1] else {index}

    def edit(now: Pointer) -> Scene:
        point = (round(now.at[0], 3), round(now.at[1], 3))
        point = snapped(others, point, cover.level, _SNAP_PIXELS / now.camera.scale) if cover.line else point
        return edit_cover(
            workspace.scene,
            cover.with_points(tuple(point if n in moving else old for n, old in enumerate(cover.points))),
        )

    return drag_edit(workspace, t("history.reshape", "Reshape cover"), pointer, edit)


def pivot_of(cover: Cover) -> Point:
    centre = cover.shape.centroid
    return centre.x, centre.y


def drag_rotation(workspace: Workspace, cover: Cover, start: Pointer) -> Drag:
    """Rotates cover about its centre. Shift turns it in steps of 15 degrees."""
    x, y = pivot = pivot_of(cover)

    def edit(now: Pointer) -> Scene:
        angle = math.degrees(math.atan2(now.at[1] - y, now.at[0] - x) - math.atan2(start.at[1] - y, start.at[0] - x))
        angle = round(angle / _TURN_STEP_DEGREES) * _TURN_STEP_DEGREES if now.shift else angle
        return edit_cover(workspace.scene, moved(cover, degrees=angle, about=pivot) if angle else cover)

    return drag_edit(workspace, t("history.rotate", "Rotate cover"), start, edit)


def rectangle(a: Point, b: Point) -> tuple[Point, ...]:
    return a, (b[0], a[1]), b, (a[0], b[1])


def drag_band(workspace: Workspace, start: Pointer, pointer: Pointer) -> Drag:
    """Selects the shown floor's tokens in a rectangle, or if there are none, its cover wholly inside it."""
    while not pointer.released:
        workspace.show(Preview(shapes=(Outline(rectangle(start.at, pointer.at), filled=True, tone="info"),)))
        pointer = yield
    scene, band = workspace.scene, shapely.MultiPoint([start.at, pointer.at]).envelope
    here = [token for token in scene.tokens if token.level == pointer.level]
    tokens = [token.id for token in here if band.intersects(shapely.Point(scene.grid.centre(token.hex)))]
    cover = (
        [] if tokens else [each.id for each in scene.cover if each.level == pointer.level and band.covers(each.shape)]
    )
    kept = (workspace.token_ids, workspace.cover_ids) if start.shift else ((), ())
    workspace.select((*kept[0], *tokens), (*kept[1], *cover))
