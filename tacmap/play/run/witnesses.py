"""What the players learn from a change, which depends on whether they are looking."""

from typing import NamedTuple

from tacmap.play.knowledge.audience import meeting, with_new_lines_missed
from tacmap.play.knowledge.fog import same_map
from tacmap.play.knowledge.memory import learning, unobserved
from tacmap.play.state.encounter import Encounter
from tacmap.scene import Scene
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
        """Adds to an edit's result what they see and miss of it, and keeps the letters that they have read."""
        scene, same = after.scene, same_map(before.scene, after.scene)
        if same and self.watching and self.fix_letters and scene.knowledge.met == before.scene.knowledge.met:
            met = meeting(before.scene).knowledge.met
            scene = scene if met == scene.knowledge.met else scene.with_knowledge(met=met)
        if self._look_at(before.scene) and self._look_at(scene):
            return replace(after, scene=learning(before.scene, scene, explores=same))
        return replace(after, scene=unobserved(before.scene, scene))

    def _look_at(self, scene: Scene) -> bool:
        """Whether they take in what is in view. Unless their figures see it, that needs their window to be live."""
        return self.explore and (self.watching or scene.knowledge.fog == "sight")

    def of_an_action(self, before: Encounter, after: Encounter) -> Encounter:
        """Takes out of an action's outcome what they could not have learnt from it."""
        if not self.watching:
            after = with_new_lines_missed(before, after)
        old, scene = before.scene.knowledge, after.scene
        if not self._look_at(scene):
            unlearnt = scene.with_knowledge(explored=old.explored, left_open=old.left_open, upstairs=old.upstairs)
            scene = unobserved(before.scene, unlearnt.with_knowledge(**old.memory))
        if not self.fix_letters and scene.knowledge.met != old.met:
            scene = scene.with_knowledge(met=old.met)
        return replace(after, scene=scene)


NOBODY = Witnesses(explore=False, watching=False, fix_letters=False)


def unwitnessed(before: Encounter, after: Encounter) -> Encounter:
    """Takes the players' wording out of the lines that a change has added to the log."""
    if after.log is before.log or not (new := after.log[len(before.log) :]):
        return after
    return replace(after, log=before.log + (replace(line, public=None) for line in new))
