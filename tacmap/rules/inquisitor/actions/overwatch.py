"""Going on overwatch."""

from itertools import combinations

from tacmap.geometry.hexes import Hex, disc, distance
from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Refusal, Verdict
from tacmap.rules.common.perception import Perception
from tacmap.rules.engine.resolution import Refused, Resolution
from tacmap.rules.inquisitor.actions.aim import unable_to_aim
from tacmap.rules.inquisitor.combat.sight import turned_to
from tacmap.rules.inquisitor.combat.spending import overtime_warnings, spend_actions
from tacmap.rules.inquisitor.harm.apply import lose_aim_and_watch
from tacmap.rules.inquisitor.model.effects import Watch
from tacmap.rules.inquisitor.model.sheet import weapon_of, with_fields
from tacmap.rules.inquisitor.ranged.setup import unarmed
from tacmap.scene import Position, Scene
from tacmap.schema import replace
from tacmap.text import t

WATCH_YD = 4


def watched_area(action: Action) -> tuple[Hex, ...]:
    """Returns the hexes to watch. A single hex stands for the widest area that can be watched round it."""
    hexes = tuple(dict.fromkeys(action.hexes))
    return tuple(disc(hexes[0], WATCH_YD // 2)) if len(hexes) == 1 else hexes


def check_overwatch(scene: Scene, action: Action) -> Verdict:
    actor, hexes = scene.token(action.actor), watched_area(action)
    if (weapon := weapon_of(actor, action.weapon)) is None:
        raise Refused(unarmed(actor).reason)
    if not hexes:
        raise Refused(t("inq.refuse.no_area", "Overwatch needs an area to watch."))
    refusals = unable_to_aim(actor, weapon)
    if any(distance(a, b) > WATCH_YD for a, b in combinations(hexes, 2)):
        refusals += (Refusal(t("inq.refuse.wide", "A watched area is at most {most} yd across.", most=WATCH_YD)),)
    if not any(Perception(scene).look(actor, Position(at, action.level)).seen for at in hexes):
        refusals += (Refusal(t("inq.refuse.unseen_area", "None of that area is in sight.")),)
    title = t("inq.title.overwatch", "{who}: overwatch", who=actor.ref)
    return Verdict(title, refusals, warnings=overtime_warnings(actor))


def overwatch(resolution: Resolution, action: Action) -> None:
    lose_aim_and_watch(resolution, action.actor)
    actor, hexes = resolution.token(action.actor), watched_area(action)
    middle = min(hexes, key=lambda at: sum(distance(at, other) for other in hexes))
    weapon = weapon_of(actor, action.weapon)
    assert weapon
    actor = turned_to(resolution.scene, with_fields(spend_actions(actor), in_hand=weapon.id), middle, squarely=True)
    view = Perception(resolution.scene).look(actor, Position(middle, action.level))
    resolution.put(replace(actor, firing=actor.firing or view.past_own_cover))
    resolution.add_effect(Watch(actor.id, hexes, weapon.id, action.level))
    news = t("inq.watches", "{who} goes on overwatch.", who=actor.ref)
    resolution.log_gm(news, "heading", news if actor.side == "players" else None)
