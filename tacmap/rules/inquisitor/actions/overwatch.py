"""Going on overwatch."""

from itertools import combinations

from tacmap.geometry.hexes import Hex, disc, distance
from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Plan, Refusal
from tacmap.rules.api.shapes import Hexes
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.inquisitor.actions.aim import unable_to_aim
from tacmap.rules.inquisitor.combat.sight import look, turned_to
from tacmap.rules.inquisitor.combat.spending import overtime_warnings, spend_actions
from tacmap.rules.inquisitor.harm.apply import lose_aim_and_watch
from tacmap.rules.inquisitor.model.effects import Watch
from tacmap.rules.inquisitor.model.sheet import weapon_of, with_fields
from tacmap.rules.inquisitor.ranged.setup import unarmed
from tacmap.scene import Scene, Token
from tacmap.schema import replace
from tacmap.text import t

WATCH_YD = 4


def _area(action: Action) -> tuple[Hex, ...]:
    """Returns the hexes to watch. A single hex stands for the widest area that can be watched round it."""
    hexes = tuple(dict.fromkeys(action.hexes))
    return tuple(disc(hexes[0], WATCH_YD // 2)) if len(hexes) == 1 else hexes


def watch_shape(hexes: tuple[Hex, ...], watcher: Token) -> Hexes:
    label = t("inq.shape.overwatch", "Overwatch: {who}", who=watcher.ref)
    return Hexes(hexes, dashed=True, tone="warning", label=label)


def plan_overwatch(scene: Scene, action: Action) -> Plan:
    actor, hexes = scene.token(action.actor), _area(action)
    title, weapon = t("inq.title.overwatch", "{who}: overwatch", who=actor.ref), weapon_of(actor, action.weapon)
    if weapon is None:
        return Plan(title, (unarmed(actor),))
    if not hexes:
        return Plan(title, (Refusal(t("inq.refuse.no_area", "Overwatch needs an area to watch."), final=True),))
    refusals = unable_to_aim(actor, weapon)
    if any(distance(a, b) > WATCH_YD for a, b in combinations(hexes, 2)):
        refusals += (Refusal(t("inq.refuse.wide", "A watched area is at most {most} yd across.", most=WATCH_YD)),)
    if not any(look(scene, actor, at).seen for at in hexes):
        refusals += (Refusal(t("inq.refuse.unseen_area", "None of that area is in sight.")),)
    return Plan(
        title,
        refusals,
        caption=t("inq.caption.overwatch", "Overwatch · {yards} yd", yards=distance(actor.hex, hexes[0])),
        warnings=overtime_warnings(actor),
        notes=(t("inq.note.overwatch", "One snap shot at an enemy who enters, until this figure's next turn."),),
        shapes=(watch_shape(hexes, actor),),
    )


def overwatch(resolution: Resolution, action: Action) -> None:
    lose_aim_and_watch(resolution, action.actor)
    actor, hexes = resolution.token(action.actor), _area(action)
    middle = min(hexes, key=lambda at: sum(distance(at, other) for other in hexes))
    weapon = weapon_of(actor, action.weapon)
    assert weapon
    actor = turned_to(resolution.scene, with_fields(spend_actions(actor), in_hand=weapon.id), middle, squarely=True)
    resolution.put(replace(actor, firing=actor.firing or look(resolution.scene, actor, middle).past_own_cover))
    resolution.add_effect(Watch(actor.id, hexes, weapon.id))
    news = t("inq.watches", "{who} goes on overwatch.", who=actor.ref)
    resolution.log_gm(news, "heading", news if actor.side == "players" else None)
