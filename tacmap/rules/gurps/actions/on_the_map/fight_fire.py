"""Putting out burning clothes, and the GM's starting and dousing fires."""

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Verdict
from tacmap.rules.common.space import comes_down
from tacmap.rules.engine.resolution import Refused, Resolution
from tacmap.rules.gurps.area.fire_spread import fuel_at, start_flames
from tacmap.rules.gurps.area.flames import ALIGHT, burning_places
from tacmap.rules.gurps.combat.maneuvers import action_title, simple_verdict, take_maneuver
from tacmap.rules.gurps.model.effects import Flames
from tacmap.rules.gurps.model.sheet import state_of, with_state
from tacmap.rules.gurps.rolls import dexterity, roll_against
from tacmap.scene import Scene
from tacmap.text import t

PUT_OUT = t("gurps.put_out", "Put out clothes")
DOUSE = t("gurps.douse", "Douse flames")
START_FIRE = t("gurps.start_fire", "Start a fire")
_ROLLING_READIES = 3


def check_put_out(scene: Scene, action: Action) -> Verdict:
    token = scene.token(action.actor)
    if not token.has(*ALIGHT):
        raise Refused(t("gurps.not_alight", "{who}'s clothes are not alight.", who=token.ref))
    return simple_verdict(token, PUT_OUT)


def put_out(resolution: Resolution, action: Action) -> None:
    """Spends a Ready on a DX roll to put out burning clothes. A figure ablaze must roll on the ground for three."""
    token = take_maneuver(resolution, action.actor, "ready", rooted=True)
    resolution.log_public(t("gurps.beats_flames", "{who} fights the flames.", who=token.ref), "heading")
    if token.has("ablaze"):
        rolled = (state_of(token).rolled + 1) % _ROLLING_READIES
        token = resolution.put(with_state(token.dropped_prone(), rolled=rolled))
        if rolled:
            resolution.log_gm(t("gurps.rolling", "Rolling on the ground: Ready {done} of 3.", done=rolled), "result")
            return
    if roll_against(resolution, "put_out", PUT_OUT, token, dexterity(token)).success:
        resolution.put(token.without_conditions(*ALIGHT))
        resolution.log_public(t("gurps.fire_out", "The fire on {who} is out.", who=token.ref))
    else:
        resolution.log_public(t("gurps.still_alight", "{who} is still alight.", who=token.ref))


def _flames_at(scene: Scene, action: Action) -> list[Flames]:
    found = [
        each for each in scene.effects_of(Flames) if any(at in burning_places(scene, each) for at in action.positions)
    ]
    if not found:
        raise Refused(t("gurps.no_flames", "Nothing is burning there."))
    return found


def check_douse(scene: Scene, action: Action) -> Verdict:
    _flames_at(scene, action)
    return Verdict(action_title(scene.token(action.actor), DOUSE), waits=False)


def douse(resolution: Resolution, action: Action) -> None:
    """Removes the flames that cover the chosen hexes. A GM's action."""
    for flames in _flames_at(resolution.scene, action):
        resolution.swap_effect(flames, None)
    resolution.log_public(t("gurps.doused", "The flames go out."), "heading")


def check_start_fire(scene: Scene, action: Action) -> Verdict:
    if not action.hexes:
        raise Refused(t("gurps.no_hex", "Pick a hex."))
    return Verdict(START_FIRE, waits=False)


def start_fire(resolution: Resolution, action: Action) -> None:
    resolution.log_public(t("gurps.fire_starts", "A fire starts."), "heading")
    at = comes_down(resolution.scene, action.positions[0]).position
    start_flames(resolution, resolution.token(action.actor), at, fuel_at(resolution.scene, at))
