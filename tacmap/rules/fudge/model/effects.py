"""What lasts on the map between turns: an area covered for opportunity fire."""

from typing import ClassVar

from tacmap.rules.fudge.model.options import AttackOptions
from tacmap.rules.fudge.model.weapon import Count
from tacmap.scene import GROUND, Effect, HexField, Position, Scene, Token
from tacmap.scene.position import LevelName
from tacmap.schema import replace


class Watch(Effect, frozen=True):
    """An area covered for opportunity fire, until its owner's next turn."""

    kind: ClassVar[str] = "watch"

    hexes: tuple[HexField, ...] = ()
    weapon: Count = 0
    options: AttackOptions = AttackOptions()
    level: LevelName = GROUND

    def covers(self, position: Position) -> bool:
        return position.level == self.level and position.hex in self.hexes

    def without_weapon(self, token_id: int, weapon: int) -> Effect | None:
        return None if (self.owner, self.weapon) == (token_id, weapon) else self


def watch_of(scene: Scene, token: Token) -> Watch | None:
    return next((watch for watch in scene.effects_of(Watch) if watch.owner == token.id), None)


def without_watch(scene: Scene, token: Token) -> Scene:
    watch = watch_of(scene, token)
    return replace(scene, effects=tuple(each for each in scene.effects if each is not watch)) if watch else scene
