"""The GM's frame: everything."""

from collections.abc import Collection, Iterable

from tacmap.cache import EachByIdentity, by_identity, differing, per_object
from tacmap.geometry.hexes import Grid, Point
from tacmap.play.knowledge.audience import Known, cast_of, seen_ids
from tacmap.rules.api.registry import system_of
from tacmap.rules.api.shapes import Shape
from tacmap.rules.api.status import Badge, Status
from tacmap.scene import GROUND, Cover, Map, Scene, Token
from tacmap.scene.edits import MOST_TOKENS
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
    storeys_from,
)

_MOST_JUDGED = 20
_MOST_FOLLOWED = 3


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
    return tuple(_views_of([each for each in with_openings(cover) if each.level == level]))


@by_identity(8)
def _backdrop(place: Map, *, system: str, level: str) -> Backdrop:
    scene = Scene(system, place)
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


@per_object(4 * MOST_TOKENS)
def _token_view(
    token: Token, status: Status, seen: bool, grid: Grid, level: str, aside: Point | None, storeys: int
) -> TokenView:
    """Returns a figure's view, neither active nor selected. `aside` is where it is drawn, if on another floor."""
    view = TokenView(
        at=aside or grid.centre(token.hex),
        name=token.name,
        initials=initials(token.name),
        side=token.side,
        bearing=grid.bearing(token.facing),
        posture=token.posture,
        radius_yd=token.radius + 0.46,
        health=status.health,
        out=status.out,
        badges=(*status.badges, *place_badges(token, status.out)),
        portrait=token.portrait,
        unseen=not seen,
        level=token.level,
        arms=status.arms,
        build=token.build(status.build),
    )
    return seen_from(view, storeys, level)


@by_identity(8)
def _token_views(scene: Scene, *, seen: frozenset[int], level: str) -> dict[int, TokenView]:
    """Returns every figure's view by its id. Only those that have changed are made anew."""
    return _views_of_some(scene, scene.tokens, seen, level)


def _views_of_some(scene: Scene, tokens: Iterable[Token], seen: frozenset[int], level: str) -> dict[int, TokenView]:
    status, grid, storeys = system_of(scene).status, scene.grid, storeys_from(scene.map, level)
    return {
        each.id: _token_view(
            each,
            status(scene, each),
            each.id in seen,
            grid,
            level,
            None if each.level == level else drawn_at(scene, each, level),
            storeys[each.level],
        )
        for each in tokens
    }


def _views_in_draft(draft: Scene, settled: Scene, level: str) -> dict[int, TokenView]:
    """Returns `_token_views` during a drag. Figures of the floor shown that only move keep their looks."""
    seen = _seen_in_draft(draft, settled)
    if draft.map is not settled.map or [each.id for each in draft.tokens] != [each.id for each in settled.tokens]:
        return _token_views(draft, seen=seen, level=level)
    views, anew = dict(_token_views(settled, seen=seen_ids(settled), level=level)), []
    for new, old in zip(draft.tokens, settled.tokens, strict=True):
        if new.level != level or (new is not old and replace(old, hex=new.hex) != new):
            anew.append(new)
        elif new is not old:
            views[new.id] = replace(views[new.id], at=draft.grid.centre(new.hex), unseen=new.id not in seen)
    return views | _views_of_some(draft, anew, seen, level)


def _seen_in_draft(draft: Scene, settled: Scene) -> frozenset[int]:
    """Returns the ids that the players would see during a drag.

    Only dragged figures are judged anew, since judging all from a dragged watcher would stall a large fight. So
    would a dragged crowd, which keeps its marks until it is put down.
    """
    stayed = {id(token) for token in settled.tokens}
    dragged = [token for token in draft.tokens if id(token) not in stayed]
    party = (token for token in settled.tokens if token.side == "players")
    others = [token for token in dragged if token.side != "players"]
    if len(others) > _MOST_JUDGED:
        return seen_ids(settled)
    judged = seen_ids(replace(settled, tokens=(*party, *others))) if others else frozenset()
    own = {token.id for token in dragged if token.side == "players" and not token.hidden}
    return seen_ids(settled) - {token.id for token in dragged} | judged | own


@by_identity(2)
def is_followed(draft: Scene, settled: Scene) -> bool:
    """Whether the GM's fog and night follow a drag. If it moves many eyes, lights or walls, they wait for the drop."""
    stayed = {*map(id, settled.tokens)}
    traced = sum(bool(each.side == "players" or each.light) for each in draft.tokens if id(each) not in stayed)
    return traced <= _MOST_FOLLOWED and len(differing(settled.cover, draft.cover)[1]) <= _MOST_JUDGED


@per_object(4 * MOST_TOKENS)
def _tagged(view: TokenView, letter: str) -> TokenView:
    return replace(view, initials=letter)


@by_identity()
def _with_letters(views: dict[int, TokenView], cast: dict[int, Known]) -> dict[int, TokenView]:
    return views | {n: _tagged(views[n], known.letter) for n, known in cast.items() if known.letter and n in views}


def gm_frame(
    scene: Scene,
    active: int | None,
    selected: Collection[int] = (),
    shapes: tuple[Shape, ...] = (),
    settled: Scene | None = None,
    level: str = GROUND,
    lettered: bool = False,
) -> Frame:
    """Builds the frame for the GM's map of one level, with the figures of all.

    During a drag, `scene` is the draft and `settled` the scene before. If `lettered`, a figure that the players call
    by a letter has that on its tag.
    """
    only = scene.find(next(iter(selected))) if len(selected) == 1 else None
    views = (
        _views_in_draft(scene, settled, level) if settled else _token_views(scene, seen=seen_ids(scene), level=level)
    )
    views = dict(_with_letters(views, cast_of(settled or scene)) if lettered else views)
    for marked in (each for each in {active, *selected} if each is not None and each in views):
        views[marked] = replace(views[marked], active=marked == active, selected=marked in selected)
    tokens = views.values()
    return Frame(
        _backdrop(scene.map, system=scene.system, level=level),
        tuple(sorted(tokens, key=lambda view: (not view.floors_up, -view.radius_yd, not view.out, view.selected))),
        tuple(set_apart(each, level) for each in (*system_of(scene).overlays(scene, only), *shapes)),
    )
