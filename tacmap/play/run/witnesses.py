"""What the players learn from a change, which depends on whether they are looking."""

from typing import NamedTuple

from tacmap.play.knowledge.audience import meeting, with_new_lines_missed
from tacmap.play.knowledge.fog import exploring, same_map
from tacmap.play.state.encounter import Encounter
from tacmap.schema import replace


class Witnesses(NamedTuple):
    """How far the players follow the open scene."""

    explore: bool = True
    """Whether a change of their view adds to the explored ground. Not so in Set-up."""
    watching: bool = True
    """Whether they see what happens as it happens. If not, the log lines of an action are marked missed."""
    fix_letters: bool = True
    """Whether an action makes the letters of figures in sight permanent. Unseen, a gap could open in them."""

    def of_an_edit(self, before: Encounter, after: Encounter) -> Encounter:
        """Adds to an edit's result the ground that it lets them explore, and keeps the letters that they have read."""
        scene = after.scene
        if not same_map(before.scene, scene):
            return after
        if self.watching and self.fix_letters and scene.knowledge.met == before.scene.knowledge.met:
            met = meeting(before.scene).knowledge.met
            scene = scene if met == scene.knowledge.met else scene.with_knowledge(met=met)
        return replace(after, scene=exploring(before.scene, scene) if self.explore else scene)

    def of_an_action(self, before: Encounter, after: Encounter) -> Encounter:
        """Takes out of an action's outcome what they could not have learnt from it."""
        if not self.watching:
            after = with_new_lines_missed(before, after)
        old, scene = before.scene.knowledge, after.scene
        if not self.explore:
            scene = scene.with_knowledge(explored=old.explored, left_open=old.left_open, upstairs=old.upstairs)
        if not self.fix_letters and scene.knowledge.met != old.met:
            scene = scene.with_knowledge(met=old.met)
        return replace(after, scene=scene)


NOBODY = Witnesses(explore=False, watching=False, fix_letters=False)


def unwitnessed(before: Encounter, after: Encounter) -> Encounter:
    """Takes the players' wording out of the lines that a change has added to the log."""
    if after.log is before.log or not (new := after.log[len(before.log) :]):
        return after
    return replace(after, log=before.log + (replace(line, public=None) for line in new))
