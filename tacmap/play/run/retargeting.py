"""Turns an action against another figure after dice have been thrown for it, and keeps them."""

from tacmap.play.run.perform import verdict_of
from tacmap.play.state.encounter import Pending
from tacmap.rules.api.action import Action, gesture_of
from tacmap.rules.api.registry import system_of
from tacmap.rules.engine.resolution import Answer, Question
from tacmap.scene import Scene
from tacmap.schema import replace

Asked = tuple[tuple[Question, Answer], ...]


def retargeted(scene: Scene, action: Action, asked: Asked, target_id: int) -> Pending:
    """Returns an action of one target, aimed at another, with the answers that still apply.

    `scene` is the one that it was declared in. What was rolled about the old target now concerns the new one. The new
    one makes its own choices, such as its defence, and its own rolls if its side throws real dice. The GM's override
    of a refusal covers no other kind.
    """
    [old_id] = action.targets
    own_dice = scene.token(target_id).side in scene.switches.own_dice

    def carried(question: Question) -> bool:
        return question.by != old_id or not (question.choices or own_dice)

    def moved(key: str) -> str:
        purpose, *rest = key.rsplit("/", 2)
        if len(rest) != 2 or rest[0] not in (str(old_id), str(target_id)):
            return key
        return f"{purpose}/{target_id if rest[0] == str(old_id) else old_id}/{rest[1]}"

    turned = replace(
        _from_within_reach(scene, action, target_id),
        targets=(target_id,),
        exposure={},
        range_yd=None,
        roll_modifiers={moved(key): value for key, value in action.roll_modifiers.items()},
    )
    turned = replace(turned, force=action.force and _refusals(scene, turned) <= _refusals(scene, action))
    return Pending(turned, {moved(question.key): answer for question, answer in asked if carried(question)})


def _refusals(scene: Scene, action: Action) -> set[str]:
    return {each.reason.id for each in verdict_of(scene, action).refusals}


def _from_within_reach(scene: Scene, action: Action, target_id: int) -> Action:
    """Gives a strike the hex that a drag onto the new target would strike from."""
    fresh = system_of(scene).draft(scene, replace(gesture_of(action), targets=(target_id,), hexes=()))
    return replace(action, hexes=fresh.hexes, level=fresh.level) if fresh.kind == action.kind else action
