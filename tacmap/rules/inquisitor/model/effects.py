"""What stays on the map between turns: watched areas, and weapons on the ground."""

from tacmap.geometry.hexes import Hex
from tacmap.rules.common.weapons import find_weapon, weapon_with_id
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.inquisitor.model.melee_weapon import MeleeWeapon
from tacmap.rules.inquisitor.model.sheet import sheet_of, with_weapon
from tacmap.rules.inquisitor.model.weapon import Weapon
from tacmap.scene import GROUND, Effect, Position, Scene
from tacmap.scene.position import LevelName
from tacmap.schema import replace
from tacmap.text import t


class Watch(Effect, frozen=True):
    """An area that a figure on overwatch covers, until its next turn."""

    hexes: tuple[Hex, ...]
    weapon: int
    level: LevelName = GROUND

    kind = "overwatch"

    def covers(self, place: Position) -> bool:
        return place.level == self.level and place.hex in self.hexes

    def without_weapon(self, token_id: int, weapon: int) -> Effect | None:
        return None if (self.owner, self.weapon) == (token_id, weapon) else self


class DroppedWeapon(Effect, frozen=True):
    """A weapon that anyone can pick up."""

    hex: Hex
    weapon: Weapon = Weapon()
    stuck_in: int | None = None
    hot_turns: int = 0
    melee: MeleeWeapon | None = None
    """A close combat weapon, which lies there in place of `weapon`."""
    level: LevelName = GROUND

    kind = "weapon"
    outlives_owner = True

    @property
    def name(self) -> str:
        return (self.melee or self.weapon).name

    def level_in(self, scene: Scene) -> str:
        victim = scene.find(self.stuck_in)
        return victim.level if victim else self.level

    def place(self, scene: Scene) -> Hex:
        """Returns the weapon's hex: that of the figure it is stuck in, or else where it fell."""
        victim = scene.find(self.stuck_in)
        return victim.hex if victim else self.hex


def end_watch(resolution: Resolution, token_id: int) -> None:
    for watch in resolution.scene.effects_of(Watch):
        if watch.owner == token_id:
            resolution.swap_effect(watch, None)


def drop_weapon(resolution: Resolution, token_id: int, weapon_id: int, hot_turns: int = 0) -> None:
    """Puts a figure's weapon on the ground.

    It stays on the sheet, marked as dropped, to keep its place in the list for when it is picked up.
    """
    token = resolution.token(token_id)
    dropped = DroppedWeapon(token_id, token.hex, hot_turns=hot_turns, level=token.level)
    if melee := find_weapon(sheet_of(token).melee, weapon_id):
        dropped = replace(dropped, melee=melee)
    else:
        dropped = replace(dropped, weapon=weapon_with_id(sheet_of(token).weapons, weapon_id))
    resolution.put(with_weapon(token, weapon_id, dropped=True))
    resolution.add_effect(dropped)
    news = t("inq.drops", "{who} drops the {weapon}.", who=token.ref, weapon=dropped.name)
    vague = t("inq.drops_a_weapon", "{who} drops a weapon.", who=token.ref)
    resolution.log_gm(news, "result", news if token.side == "players" else vague)
