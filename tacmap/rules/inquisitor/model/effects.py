"""What stays on the map between turns: watched areas, and weapons on the ground."""

from tacmap.geometry.hexes import Hex
from tacmap.rules.common.weapons import weapon_with_id
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.inquisitor.model.sheet import sheet_of, with_weapon
from tacmap.rules.inquisitor.model.weapon import Weapon
from tacmap.scene import Effect, Scene
from tacmap.text import t


class Watch(Effect, frozen=True):
    """An area that a figure on overwatch covers, until its next turn."""

    hexes: tuple[Hex, ...]
    weapon: int

    kind = "overwatch"

    def without_weapon(self, token_id: int, weapon: int) -> Effect | None:
        return None if (self.owner, self.weapon) == (token_id, weapon) else self


class DroppedWeapon(Effect, frozen=True):
    """A weapon that anyone can pick up."""

    hex: Hex
    weapon: Weapon
    stuck_in: int | None = None
    hot_turns: int = 0

    kind = "weapon"
    outlives_owner = True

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
    weapon = weapon_with_id(sheet_of(token).weapons, weapon_id)
    resolution.put(with_weapon(token, weapon_id, dropped=True))
    resolution.add_effect(DroppedWeapon(token_id, token.hex, weapon, hot_turns=hot_turns))
    resolution.log_gm(
        t("inq.drops", "{who} drops the {weapon}.", who=token.ref, weapon=weapon.name),
        "result",
        t("inq.drops_a_weapon", "{who} drops a weapon.", who=token.ref),
    )
