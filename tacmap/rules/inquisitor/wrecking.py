"""Damage to a door or other cover that is itself the target."""

import shapely

from tacmap.geometry.hexes import Hex, distance
from tacmap.rules.inquisitor.sheet import MOST_INJURY, SYSTEM_ID
from tacmap.rules.inquisitor.wounds import Harm
from tacmap.rules.table import Table
from tacmap.scene import Cover, Scene, Token
from tacmap.scene.materials import LABELS
from tacmap.schema import replace
from tacmap.text import t


def nearest_hex(scene: Scene, cover: Cover, origin: Hex) -> Hex:
    x, y = shapely.shortest_line(cover.shape, shapely.Point(scene.grid.centre(origin))).coords[0]
    return scene.grid.hex_at((x, y))


def yards_to_cover(scene: Scene, cover: Cover, origin: Hex) -> int:
    return distance(origin, nearest_hex(scene, cover, origin))


def breakable(cover: Cover) -> bool:
    return cover.standing and cover.full_hp > 0


def armour_of(cover: Cover) -> int:
    return round(cover.protection_in(SYSTEM_ID))


def batter(table: Table, shooter: Token, cover_id: int, harm: Harm, hits: int) -> None:
    for _ in range(hits):
        if (cover := table.scene.find_cover(cover_id)) is None or not breakable(cover):
            return
        label = t("inq.roll.damage", "Damage ({location})", location=cover.label)
        damage, armour = table.roll("damage", harm.dice, label, by=shooter), armour_of(cover)
        taken = min(cover.injury + max(0, damage - armour), MOST_INJURY)
        left = max(0, cover.full_hp - taken)
        table.scene = table.scene.with_cover(replace(cover, injury=taken, destroyed=not left))
        news = t(
            "inq.cover_damaged", "{cover}: damage {damage} − armour {armour}; {left}/{hp} HP.",
            cover=cover.label, damage=damage, armour=armour, left=left, hp=cover.full_hp,
        )  # fmt: skip
        table.say(news, "result")
        if not left:
            _announce_wreck(table, shooter, cover)


def _announce_wreck(table: Table, shooter: Token, cover: Cover) -> None:
    """The players are told its material, since its name is the GM's."""
    private, public = (
        t("inq.cover_destroyed", "{who} destroys it: {cover}.", who=shooter.ref, cover=name)
        for name in (cover.label, LABELS[cover.material])
    )
    table.say(private, "result", None if cover.hidden or cover.secret else public)
