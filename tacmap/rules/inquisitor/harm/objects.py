"""Damage to a door or other cover that is itself the target."""

from tacmap.rules.common.cover import nearest_hex_of, public_label
from tacmap.rules.common.space import blast_distance
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.inquisitor.harm.formula import Blow
from tacmap.rules.inquisitor.model.sheet import MOST_INJURY, SYSTEM_ID
from tacmap.scene import Cover, Position, Scene, Token
from tacmap.schema import replace
from tacmap.text import Text, t


def yards_to_cover(scene: Scene, cover: Cover, origin: Position) -> int:
    return blast_distance(scene, origin, Position(nearest_hex_of(scene, cover, origin.hex), cover.level))


def breakable(cover: Cover) -> bool:
    return cover.standing and cover.full_hp > 0


def armour_of(cover: Cover) -> int:
    return round(cover.protection_in(SYSTEM_ID))


def damage_cover(resolution: Resolution, shooter: Token, cover_id: int, blow: Blow, hits: int) -> None:
    for _ in range(hits):
        if (cover := resolution.scene.find_cover(cover_id)) is None or not breakable(cover):
            return
        label = t("inq.roll.damage", "Damage ({location})", location=cover.label)
        damage, armour = blow.damage(resolution.roll("damage", blow.dice, label, by=shooter)), armour_of(cover)
        taken = min(cover.injury + max(0, damage - armour), MOST_INJURY)
        left = max(0, cover.full_hp - taken)
        resolution.scene = resolution.scene.with_cover(replace(cover, injury=taken, destroyed=not left))
        news = t(
            "inq.cover_damaged", "{cover}: damage {damage} − armour {armour}; {left}/{hp} HP.",
            cover=cover.label, damage=damage, armour=armour, left=left, hp=cover.full_hp,
        )  # fmt: skip
        resolution.log_gm(news, "result")
        if not left:
            known = public_label(cover)
            resolution.log_gm(_destroys(shooter, cover.label), "result", known and _destroys(shooter, known))


def _destroys(shooter: Token, cover: Text) -> Text:
    return t("inq.cover_destroyed", "{who} destroys it: {cover}.", who=shooter.ref, cover=cover)
