"""A fire or danger map that the players may see. It is worked out from their own frame, so it can hold no secret."""

from itertools import count

from tacmap.cache import by_identity
from tacmap.play.knowledge.audience import cast_of
from tacmap.play.odds.maps import Query
from tacmap.rules.api.registry import system_of
from tacmap.rules.common.weapon_lists import generic_weapons
from tacmap.scene import Cover, Scene, Switches, Token
from tacmap.schema import replace
from tacmap.views.frame import CoverView
from tacmap.views.players import PlayerFrame


def public_query(query: Query, frame: PlayerFrame) -> Query | None:
    """Rebuilds an odds query from only what the players know.

    Their figures are themselves, and everyone else in sight is an average figure with a pistol. None if they cannot see
    the figure that the map is about.
    """
    scene, backdrop, cast = query.scene, frame.map.backdrop, cast_of(query.scene)
    if query.figure.id not in cast:
        return None
    own = [
        replace(each, name=cast[each.id].name, modifiers=())
        for each in scene.tokens
        if each.side == "players" and each.id in cast
    ]
    ids = count(max(each.id for each in scene.tokens) + 1)
    rules = system_of(scene)
    armed, fallen = rules.sheet_type(weapons=generic_weapons(scene.system)[:1]), rules.sheet_type()
    others = [
        Token(
            view.name,
            scene.grid.hex_at(view.at),
            next(ids),
            side=view.side,
            posture=view.posture,
            radius=int(view.radius_yd),
            sheets={scene.system: fallen if view.out else armed},
        )
        for view in frame.map.tokens
        if view.side != "players"
    ]
    picture = None if frame.fog else backdrop.picture
    known_map = replace(scene.map, ground=backdrop.ground, cover=_as_cover(backdrop.cover), picture=picture)
    known = Scene(scene.system, known_map, (*own, *others), switches=Switches(optional=scene.switches.optional))
    figure = next((t for t in known.tokens if (t.name, t.hex) == (cast[query.figure.id].name, query.figure.hex)), None)
    return Query(query.kind, known, figure, query.posture) if figure else None


@by_identity()
def _as_cover(views: tuple[CoverView, ...]) -> tuple[Cover, ...]:
    return tuple(
        Cover(
            n,
            "",
            each.points * each.closed,
            each.points * (not each.closed),
            each.material,
            each.height,
            to_ceiling=each.to_ceiling,
        )
        for n, each in enumerate(views, 1)
        if not (each.open or each.destroyed)
    )
