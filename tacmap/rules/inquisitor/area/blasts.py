"""What a blast does to those around it."""

from tacmap.geometry.hexes import Hex, disc, distance
from tacmap.rules.api.shapes import Hexes
from tacmap.rules.common.panes import break_panes, glass_in_blast
from tacmap.rules.common.space import blast_distance, burst_point
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.inquisitor.area.scatter import Spot
from tacmap.rules.inquisitor.combat.hit_location import land_hits
from tacmap.rules.inquisitor.combat.incoming import Incoming
from tacmap.rules.inquisitor.combat.knockback import knock_back
from tacmap.rules.inquisitor.combat.pinning import dive, pin
from tacmap.rules.inquisitor.combat.sight import cover_from_blast
from tacmap.rules.inquisitor.harm.formula import blow_of
from tacmap.rules.inquisitor.model.injuries import lying
from tacmap.rules.inquisitor.model.sheet import sheet_of
from tacmap.rules.inquisitor.model.weapon import Weapon
from tacmap.rules.inquisitor.tables import half_up
from tacmap.scene import Scene, Token
from tacmap.text import t


def blast_hits(weapon: Weapon, yards: int, prone: bool = False) -> int:
    """Returns how many hits a figure takes at this distance from a blast. Lying prone halves them."""
    hits = max(0, weapon.blast - yards) if yards <= weapon.area else 0
    return half_up(hits, 2) if prone else hits


def yards_from(scene: Scene, centre: Spot, token: Token) -> int:
    return blast_distance(scene, centre.position, token, centre.altitude)


def caught(scene: Scene, weapon: Weapon, centre: Spot) -> list[Token]:
    """Returns the living figures inside a blast's area, nearest first."""
    inside = [each for each in scene.tokens if yards_from(scene, centre, each) <= weapon.area and not each.has("dead")]
    return sorted(inside, key=lambda token: yards_from(scene, centre, token))


def template(weapon: Weapon, centre: Hex, burst: bool = False) -> Hexes:
    """Returns the shading of a blast's area, with the number of hits in each hex."""
    hexes = tuple(disc(centre, int(weapon.area)))
    hits = [blast_hits(weapon, distance(centre, at)) for at in hexes]
    return Hexes(
        hexes,
        tuple(each / max(1, weapon.blast) for each in hits),
        tuple(f"×{each}" for each in hits),
        burst=burst,
        tone="danger",
        label=t("inq.shape.blast", "Blast"),
        public=True,
    )


def explode(resolution: Resolution, shooter: Token, weapon: Weapon, centres: list[Spot]) -> set[int]:
    """Resolves a blast at each centre, and returns the ids of the figures caught.

    The blasts of one action go off together, so each figure is hit as it stood.
    """
    scene = resolution.scene
    pinned: dict[int, bool] = {}
    for centre in centres:
        pinned |= _burst(resolution, scene, shooter, weapon, centre)
        point = burst_point(scene, centre.position, centre.altitude)
        break_panes(
            resolution, glass_in_blast(scene, point, weapon.area + 1, lambda yd: blast_hits(weapon, int(yd)) > 0)
        )
    for victim_id in filter(pinned.get, pinned):
        dive(resolution, victim_id)
    return set(pinned)


def _burst(resolution: Resolution, scene: Scene, shooter: Token, weapon: Weapon, centre: Spot) -> dict[int, bool]:
    """Resolves one blast. Returns, by the id of each figure caught, whether it is pinned."""
    blow, pinned = blow_of(weapon, sheet_of(shooter)), {}
    resolution.draw(template(weapon, centre.hex, burst=True))
    resolution.log_public(t("inq.explodes", "It explodes."))
    for victim in caught(scene, weapon, centre):
        yards = yards_from(scene, centre, victim)
        hits = blast_hits(weapon, yards, lying(victim))
        shelter = cover_from_blast(scene, centre.position, victim, centre.altitude)
        news = t("inq.caught", "{who} is caught in the blast.", who=victim.ref)
        resolution.log_gm(news, "result", None if hits else news)
        resolution.log_gm(
            t(
                "inq.blast_prone",
                "Blast {blast} − {yards} yd, halved for lying prone: {hits} {hits:hit|hits}.",
                blast=weapon.blast,
                yards=yards,
                hits=hits,
            )
            if lying(victim)
            else t(
                "inq.blast_hits",
                "Blast {blast} − {yards} yd: {hits} {hits:hit|hits}.",
                blast=weapon.blast,
                yards=yards,
                hits=hits,
            )
        )
        pinned[victim.id] = pin(resolution, victim.id)
        knock_back(
            resolution,
            victim.id,
            shelter,
            land_hits(resolution, [Incoming(shooter, blow, shelter)] * hits, victim),
        )
    return pinned
