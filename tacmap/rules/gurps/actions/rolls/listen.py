"""The `listen` action, in which the GM asks who would hear a shot."""

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Verdict
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.combat.hearing import roll_hearing
from tacmap.rules.gurps.combat.maneuvers import action_title
from tacmap.rules.gurps.model.in_hand import wielded_weapon
from tacmap.scene import Scene
from tacmap.text import t

LISTEN = t("gurps.listen", "Who hears a shot")


def check_listen(scene: Scene, action: Action) -> Verdict:
    shooter = scene.token(action.actor)
    wielded_weapon(shooter, action.weapon)
    return Verdict(action_title(shooter, LISTEN))


def listen(resolution: Resolution, action: Action) -> None:
    shooter = resolution.token(action.actor)
    resolution.log_gm(action_title(shooter, LISTEN), "heading")
    roll_hearing(resolution, shooter, wielded_weapon(shooter, action.weapon))
