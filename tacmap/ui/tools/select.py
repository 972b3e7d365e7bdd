"""The main tool: it selects, moves and shoots."""

import math
from collections.abc import Generator
from contextlib import closing, suppress
from itertools import pairwise

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from tacmap.play.run.perform import blocking_refusal
from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Plan
from tacmap.rules.api.protocol import Offer
from tacmap.scene import Cover, Token
from tacmap.scene.edits import edit_cover
from tacmap.schema import replace
from tacmap.text import Text, t
from tacmap.ui.features.turns.corrections import retarget, retargetable
from tacmap.ui.map.camera import Camera
from tacmap.ui.map.drawing import path_through, pen
from tacmap.ui.map.labels import Label, Labels
from tacmap.ui.shell.language import words
from tacmap.ui.shell.theme import theme
from tacmap.ui.shell.workspace import Preview, Workspace
from tacmap.ui.tools import aiming, arranging, lamps, opening
from tacmap.ui.tools.boarding import GET_IN, boarded, vehicle_for
from tacmap.ui.tools.chips import ChipBox, chips_of, free_handle, paint_chips, paint_handle
from tacmap.ui.tools.doors import can_be_worked, work_door
from tacmap.ui.tools.picking import cover_under, token_under
from tacmap.ui.tools.select_hints import hint_for, offer_hint
from tacmap.ui.tools.tool import Drag, Pointer, Tool, until_moved

_HANDLE_PIXELS = 7
_MOST_HANDLES = 300


def _near(a: QPointF, b: QPointF) -> bool:
    return QLineF(a, b).length() <= _HANDLE_PIXELS


def _rotation_handle(cover: Cover, camera: Camera) -> QPointF:
    top = min(y for _, y in cover.points)
    return camera.to_screen((arranging.pivot_of(cover)[0], top)) - QPointF(0, 24)


class SelectTool(Tool):
    name = t("tool.select", "Select, move and shoot")
    icon = "select"
    key = "V"
    cursor = Qt.CursorShape.ArrowCursor

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.offer: Offer | None = None
        """Waiting for the GM to point at something."""
        self._aiming = aiming.Aiming(workspace)
        self._dragging = False
        self._hovered: QPointF | None = None
        self._column = QRectF()
        self._unfolded = False
        """Where the chips were last laid out, and whether all of them were drawn."""

    def take(self, offer: Offer) -> None:
        """Declares an offered action, or waits for the GM to point at its target."""
        self.workspace.session.cancel()
        if offer.picks == "nothing":
            self.workspace.session.declare(replace(offer.action, turn_to_face=True))
        else:
            self.offer = offer
            self.workspace.show(Preview())

    def cancel(self) -> bool:
        waiting, self.offer = self.offer, None
        return waiting is not None

    def hover(self, pointer: Pointer | None) -> None:
        self._hovered = pointer.pixel if pointer else None
        if self.offer:
            self._aiming.point(aiming.filled(self.workspace, self.offer, pointer) if pointer else None)

    def _token_with_chips(self) -> Token | None:
        """The token whose chips and handle show."""
        busy = self._dragging or self.offer or self.workspace.in_hand
        return None if busy else self.workspace.token

    def _chips(self, camera: Camera) -> list[ChipBox]:
        token = self._token_with_chips()
        if token is None or self.workspace.setting_up:
            return []
        return chips_of(self.workspace.scene, token, camera, self.covered)

    def chips_shown(self, camera: Camera) -> list[ChipBox]:
        """The chips to draw: only the weapon in hand, until the pointer comes to their column."""
        chips = self._chips(camera)
        self._column = chips[0].rect.united(chips[-1].rect) if chips else QRectF()
        self._unfolded = self._points_at_the_chips()
        return chips if self._unfolded else [chip._replace(folded=0) for chip in chips if chip.in_hand]

    def _points_at_the_chips(self) -> bool:
        return self._hovered is not None and self._column.contains(self._hovered)

    @property
    def chips_are_stale(self) -> bool:
        """Whether the pointer has come to the chips or left them since they were drawn."""
        return self._unfolded != self._points_at_the_chips()

    def _chip_under(self, pointer: Pointer) -> ChipBox | None:
        if token_under(self.workspace.scene, pointer):  # In a crowd a chip may lie on a figure, which comes first.
            return None
        return next((chip for chip in self._chips(pointer.camera) if chip.rect.contains(pointer.pixel)), None)

    def _shaped(self) -> Cover | None:
        """The cover whose handles show."""
        ids, scene = self.workspace.cover_ids, self.workspace.preview.scene or self.workspace.scene
        return scene.find_cover(ids[0]) if len(ids) == 1 and not self.workspace.token_ids else None

    def _vertex_under(self, cover: Cover, pointer: Pointer) -> int | None:
        index = min(range(len(cover.points)), key=lambda n: math.dist(cover.points[n], pointer.at))
        return index if pointer.pixels_from(cover.points[index]) <= _HANDLE_PIXELS else None

    def press(self, pointer: Pointer) -> Drag | None:
        workspace, action = self.workspace, self.workspace.session.action
        if self.offer:
            return self._pick(self.offer, pointer)
        if workspace.session.under_way:
            self._retarget_with_the_dice(pointer)
            return None
        if action and pointer.shift:
            aiming.toggle_mark(workspace, action, pointer)
            return None
        under = token_under(workspace.scene, pointer)
        if (chip := self._chip_under(pointer)) and workspace.token:
            return self._press_chip(workspace.token, chip.weapon, pointer)
        token = self._token_with_chips()
        handle = free_handle(workspace.scene, token, pointer.camera, pointer.level) if token and not under else None
        if token and handle is not None and _near(handle, pointer.pixel):
            return arranging.drag_facing(workspace, token, pointer)
        if cover := self._shaped():
            if (index := self._vertex_under(cover, pointer)) is not None:
                return self._press_vertex(cover, index, pointer)
            if _near(_rotation_handle(cover, pointer.camera), pointer.pixel):
                return arranging.drag_rotation(workspace, cover, pointer)
        if not (under or action) and (lamp := lamps.lamp_under(workspace.scene, pointer)) is not None:
            return lamps.press_lamp(workspace, lamp, pointer)
        return self._press_token(under, pointer) if under else self._press_ground(pointer)

    def _retarget_with_the_dice(self, pointer: Pointer) -> None:
        workspace, token = self.workspace, token_under(self.workspace.scene, pointer)
        if token and retargetable(workspace.session) and aiming.retargets(workspace, token):
            with workspace.reporting():
                retarget(workspace.session, token.id)

    def _pick(self, offer: Offer, pointer: Pointer) -> Drag:
        yield from aiming.drag_offer(self.workspace, offer, pointer)
        self.offer = None

    def encounter_changed(self) -> None:
        self.offer = None

    def _tracked(self, drag: Drag) -> Drag:
        self._dragging = True
        try:
            yield from drag
        finally:
            self._dragging = False

    def _press_chip(self, token: Token, weapon: int, start: Pointer) -> Drag:
        if pointer := (yield from until_moved(start)):
            yield from self._tracked(aiming.drag_chip(self.workspace, token, weapon, pointer))
        else:
            self.workspace.edit_tokens(
                aiming.CHANGE_WEAPON, lambda each: aiming.with_picked(self.workspace, each, weapon)
            )

    def _press_vertex(self, cover: Cover, index: int, start: Pointer) -> Drag:
        if pointer := (yield from until_moved(start)):
            yield from arranging.drag_vertex(self.workspace, cover, index, pointer)

    def _press_token(self, token: Token, start: Pointer) -> Drag:
        workspace, selected = self.workspace, self.workspace.token_ids
        pointer = None
        if aiming.retargets(workspace, token) and not (pointer := (yield from until_moved(start))):
            aiming.retarget(workspace, token)
            return
        if workspace.session.action:
            workspace.session.cancel()
        if token.id not in selected and not start.shift:
            workspace.select([token.id])
        if not (pointer := pointer or (yield from until_moved(start))):
            others = [each for each in selected if each != token.id] if start.shift else []
            workspace.select(others if start.shift and token.id in selected else [*others, token.id])
            return
        if token.id not in workspace.token_ids:
            workspace.select([token.id])
        before, placing = workspace.session.history.present, workspace.setting_up or len(workspace.token_ids) > 1
        if not (placing or start.alt or pointer.alt or start.ctrl):
            if not (pointer := (yield from self._play(token, pointer))):
                opening.offer_to_place(workspace, before)
                return
            workspace.show(Preview())
        yield from self._tracked(arranging.drag_selection(workspace, start, pointer))
        if workspace.session.history.present is not before:
            self._seat_the_placed()

    def _play(self, token: Token, pointer: Pointer) -> Generator[None, Pointer, Pointer | None]:
        """Drags a figure to move or attack. If Ctrl is pressed on the way, it stops and returns the pointer."""
        with closing(self._tracked(aiming.drag_token(self.workspace, token, pointer))) as drag, suppress(StopIteration):
            next(drag)
            while not (pointer := (yield)).ctrl:
                drag.send(pointer)
            return pointer
        return None

    def _seat_the_placed(self) -> None:
        """Has the figures that were just put down get into or out of a vehicle, within the same undo step."""
        session, scene = self.workspace.session, self.workspace.scene
        label = session.history.present.label
        for token in self.workspace.tokens:
            if (vehicle := vehicle_for(scene, token, token.hex)) and vehicle.id not in self.workspace.token_ids:
                scene = scene.with_token(boarded(token, vehicle, token.hex))
                label = GET_IN
            elif token.vehicle and token.hex not in scene.token(token.vehicle).hexes:
                scene = scene.with_token(replace(token, vehicle=None))
        if scene is not session.scene:
            session.history.go_to(session.history.index - 1)
            session.commit(label, scene)

    def _press_ground(self, start: Pointer) -> Drag:
        """Handles a press on no token: moves or selects cover, works a door, or drags a selection box.

        In play, cover moves only once it is selected, so that a stray drag does not shift a wall.
        """
        workspace, cover = self.workspace, cover_under(self.workspace.scene, start)
        pointer = yield from until_moved(start)
        if workspace.session.action:
            return
        if pointer and cover and (cover.id in workspace.cover_ids or workspace.setting_up):
            if cover.id not in workspace.cover_ids:
                workspace.select(cover=[cover.id])
            yield from arranging.drag_selection(workspace, start, pointer)
        elif pointer:
            yield from arranging.drag_band(workspace, start, pointer)
        elif cover and can_be_worked(cover) and not (start.shift or workspace.setting_up):
            work_door(workspace, cover)
        else:
            workspace.select(cover=[*(workspace.cover_ids if start.shift else ()), *([cover.id] if cover else [])])

    def double_click(self, pointer: Pointer) -> Drag | None:
        """On selected cover, removes the vertex under the pointer or adds one to the edge. It switches a lamp."""
        cover, lamp = self._shaped(), self.workspace.lamp
        if lamp is not None and lamp == lamps.lamp_under(self.workspace.scene, pointer):
            lamps.switch_lamp(self.workspace, lamp)
            return None
        if cover is None or cover_under(self.workspace.scene, pointer) != cover:
            return self.press(pointer)
        points = list(cover.points)
        if (index := self._vertex_under(cover, pointer)) is not None:
            del points[index]
        else:
            edges = list(pairwise(points + points[:1] if cover.polygon else points))
            detours = [math.dist(a, pointer.at) + math.dist(pointer.at, b) - math.dist(a, b) for a, b in edges]
            points.insert(detours.index(min(detours)) + 1, pointer.at)
        self.workspace.edit(
            t("history.reshape", "Reshape cover"), lambda scene: edit_cover(scene, cover.with_points(tuple(points)))
        )
        return None

    def hint(self, pointer: Pointer | None) -> Text:
        if self.offer:
            return offer_hint(self.offer)
        on_a_chip = bool(pointer and not self._dragging and self._chip_under(pointer))
        return hint_for(
            self.workspace, pointer, dragging=self._dragging, on_a_chip=on_a_chip, shaping=bool(self._shaped())
        )

    def paint(self, painter: QPainter, camera: Camera, labels: Labels) -> None:
        workspace = self.workspace
        scene = workspace.preview.scene or workspace.scene
        selected, known = {*workspace.cover_ids}, len(workspace.scene.cover)
        for cover in (c for n, c in enumerate(scene.cover) if c.id in selected or n >= known) if selected else ():
            outline = camera.transform.map(path_through(cover.points, bool(cover.polygon)))
            painter.strokePath(outline, pen(theme().colour("accent"), 1.5))
        if workspace.lamp is not None:
            lamps.paint_rings(painter, camera, (light := scene.map.lights[workspace.lamp]).at, light.radius)
        if shaped := self._shaped():
            for point in [each for each in shaped.points if camera.shows(each)][:_MOST_HANDLES]:
                paint_handle(painter, camera.to_screen(point), square=True)
            paint_handle(painter, _rotation_handle(shaped, camera))
        if token := self._token_with_chips():
            if (handle := free_handle(scene, scene.token(token.id), camera, workspace.level)) is not None:
                paint_handle(painter, handle)
                labels.keep_clear((handle.x() - 3, handle.y() - 3, handle.x() + 3, handle.y() + 3))
            paint_chips(painter, self.chips_shown(camera), labels)
        if (in_hand := workspace.in_hand) and scene.find(in_hand[0].actor):
            self._caption(camera, labels, *in_hand)
        elif self.offer and (actor := scene.find(self.offer.action.actor)):
            asked, at = ((words(offer_hint(self.offer)), "accent"),), camera.to_screen(scene.grid.centre(actor.hex))
            labels.add(Label(asked, at, (actor.radius + 0.5) * camera.scale + 12, strong=True, above=True))

    def _caption(self, camera: Camera, labels: Labels, action: Action, plan: Plan) -> None:
        scene = self.workspace.scene
        marks = [*(scene.token(each).hex for each in action.targets), *action.hexes] or [scene.token(action.actor).hex]
        lines = [(words(plan.caption), "text")] if plan.caption else []
        if (refusal := blocking_refusal(plan, action)) and refusal.reason != plan.caption:
            lines.append((words(refusal.reason), "danger"))
        if self._dragging and opening.would_open_the_fight(self.workspace, action):
            lines.append((words(opening.OPENS_THE_FIGHT), "accent"))
        if lines:  # On the far side of the mark, clear of the line of fire and of the cover in front.
            x, y = scene.grid.centre(marks[-1])
            below = y > scene.grid.centre(scene.token(action.actor).hex)[1] + 0.1
            away = (camera.scale * 0.5 + 30 + 8 * len(lines)) * (1 if below else -1)
            labels.add(Label(tuple(lines), camera.to_screen((x, y)) + QPointF(0, away), strong=True))
