"""Whom a figure would choose to attack, by what it and the players can perceive."""

from tacmap.geometry.hexes import distance
from tacmap.play.knowledge.audience import is_seen
from tacmap.play.knowledge.noticing import in_line_and_lit
from tacmap.rules.api.action import Action
from tacmap.rules.api.registry import system_of
from tacmap.scene import Scene, Token
from tacmap.text import Text, t


def _is_unknown_to(scene: Scene, actor: Token, target: Token) -> bool:
    return actor.side == "players" and not is_seen(scene, target)


def likely_targets(scene: Scene, actor: Token) -> list[Token]:
    """Returns the others still in the fight: enemies first, and of those the known, then the seen, then the near."""
    others = [each for each in scene.tokens if each.id != actor.id and not system_of(scene).status(scene, each).out]
    seen = dict(zip((each.id for each in others), in_line_and_lit(scene, [actor], others), strict=True))

    def rank(other: Token) -> tuple[bool, bool, bool, int]:
        unseen = not seen[other.id] or other.hidden or other.has("unseen")
        return not other.opposes(actor), _is_unknown_to(scene, actor, other), unseen, distance(other.hex, actor.hex)

    return sorted(others, key=rank)


def unseen_target_warnings(scene: Scene, action: Action) -> tuple[Text, ...]:
    """Warns of each figure that the players cannot see, if one of theirs is about to act on it."""
    actor, targets = scene.find(action.actor), filter(None, map(scene.find, action.targets))
    return tuple(
        t("target.unseen", "The players cannot see {whom}. They will read “Someone”.", whom=each.name)
        for each in targets
        if actor and each.id != actor.id and _is_unknown_to(scene, actor, each)
    )
