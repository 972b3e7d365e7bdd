"""The GM's frame: everything."""

from collections.abc import Collection

from tacmap.cache import EachByIdentity, by_identity
from tacmap.play.knowledge.audience import seen_ids
from tacmap.rules.api.registry import system_of
from tacmap.rules.api.shapes import Shape
from tacmap.rules.api.status import Badge
from tacmap.scene import GROUND, Cover, Scene, Token
from tacmap.scene.joinery import with_openings
from tacmap.scene.token import STANCES
from tacmap.schema import replace
from tacmap.text import t
from tacmap.views.dressing import gm_dressing
from tacmap.views.floors import drawn_at, seen_from, set_apart
from tacmap.views.frame import (
    Backdrop,
    CoverView,
    FloorView,
    Frame,
    TokenView,
    initials,
    levels_up_to,
    rings_of,
    stairs_on,
)


def _cover_view(c: Cover) -> CoverView:
    concealed = c.hidden or c.secret
    return CoverView(
        c.points,
        bool(c.polygon),
        c.material,
        c.top,
        c.door,
        c.open,
        c.destroyed,
        concealed,
        locked=c.locked,
        pane=c.pane,
    )


_views_of = EachByIdentity(_cover_view)


@by_identity(12)
def _cover_views(cover: tuple[Cover, ...], *, level: str) -> tuple[CoverView, ...]:
    """The same tuple for the same cover, so that the tile cache compares by identity."""
    return tuple(_views_of(each for each in with_openings(cover) if each.level == level))


def _backdrop(scene: Scene, level: str) -> Backdrop:
    floors = tuple(
        FloorView(
            each.name,
            rings_of(scene.terrain.floors[each.name].shape),
            each.picture,
            _cover_views(scene.cover, level=each.name),
        )
        for each in levels_up_to(scene, level)
    )
    cover = _cover_views(scene.cover, level=GROUND)
    stairs, dressing = stairs_on(scene, level), gm_dressing(scene, level)
    return Backdrop(scene.grid, scene.ground, scene.picture, cover, level, floors, stairs, dressing=dressing)


def place_badges(token: Token, out: bool) -> tuple[Badge, ...]:
    """Returns the public badges for a figure's altitude and its stance at cover."""
    badges = []
    if token.altitude:
        badges.append(Badge(t("badge.altitude", "↑{yards} yd", yards=token.altitude), "info", public=True))
    if not out and (stance := "firing" if token.firing else token.stance):
        badges.append(Badge(STANCES[stance], "info", public=True))
    return tuple(badges)


def token_view(scene: Scene, token: Token, active: bool, selected: bool, seen: bool, level: str = GROUND) -> TokenView:
    status = system_of(scene).status(scene, token)
    view = TokenView(
        at=drawn_at(scene, token, level),
        name=token.name,
        initials=initials(token.name),
        side=token.side,
        bearing=scene.grid.bearing(token.facing),
        posture=token.posture,
        radius_yd=token.radius + 0.46,
        health=status.health,
        out=status.out,
        active=active,
        badges=(*status.badges, *place_badges(token, status.out)),
        portrait=token.portrait,
        selected=selected,
        unseen=not seen,
        level=token.level,
        arms=status.arms,
        build=status.build,
    )
    return seen_from(view, scene, token, level)


def _seen_in_draft(draft: Scene, settled: Scene) -> frozenset[int]:
    """Returns the ids that the players would see during a drag.

    Only dragged figures are judged anew, since judging all from a dragged watcher would stall a large fight.
    """
    stayed = {id(token) for token in settled.tokens}
    dragged = [token for token in draft.tokens if id(token) not in stayed]
    party = (token for token in settled.tokens if token.side == "players")
    others = [token for token in dragged if token.side != "players"]
    judged = seen_ids(replace(settled, tokens=(*party, *others))) if others else frozenset()
    own = {token.id for token in dragged if token.side == "players" and not token.hidden}
    return seen_ids(settled) - {token.id for token in dragged} | judged | own


def gm_frame(
    scene: Scene,
    active: int | None,
    selected: Collection[int] = (),
    shapes: tuple[Shape, ...] = (),
    settled: Scene | None = None,
    level: str = GROUND,
) -> Frame:
    """Builds the frame for the GM's map of one level, with the figures of all.

    During a drag, `scene` is the draft and `settled` the scene before.
    """
    only = scene.find(next(iter(selected))) if len(selected) == 1 else None
    seen = _seen_in_draft(scene, settled) if settled else seen_ids(scene)
    tokens = (
        token_view(scene, each, each.id == active, each.id in selected, each.id in seen, level) for each in scene.tokens
    )
    return Frame(
        _backdrop(scene, level),
        tuple(sorted(tokens, key=lambda view: (not view.floors_up, -view.radius_yd, not view.out, view.selected))),
        tuple(set_apart(each, level) for each in (*system_of(scene).overlays(scene, only), *shapes)),
    )
