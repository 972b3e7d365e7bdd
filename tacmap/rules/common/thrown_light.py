"""What throwing a light is in every system. Each adds its own roll, and takes the figure's action."""

from tacmap.geometry.hexes import distance, neighbour
from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Plan, Refusal, Verdict
from tacmap.rules.api.shapes import Line
from tacmap.rules.common.figures import facing_its_target
from tacmap.rules.common.lob import lob, stopped_at
from tacmap.rules.common.perception import Perception
from tacmap.rules.common.space import burst_point, comes_down
from tacmap.rules.common.trace import trace_flight
from tacmap.rules.engine.dice import D6
from tacmap.rules.engine.resolution import Refused, Resolution
from tacmap.scene import Position, Scene, Token
from tacmap.scene.light import MOST_LIGHTS, CarriedLight, FixedLight
from tacmap.schema import replace
from tacmap.text import Text, t

THROW_YD = 30
THROW = t("light.offer.throw", "Throw the light")


def _carried(actor: Token) -> CarriedLight:
    if actor.light is None:
        raise Refused(t("light.none", "{who} carries no light.", who=actor.ref))
    return actor.light


def throw_yd(scene: Scene, action: Action) -> int:
    return distance(scene.token(action.actor).hex, action.hexes[0])


def throw_verdict(scene: Scene, action: Action, refusals: tuple[Refusal, ...], warnings: tuple[Text, ...]) -> Verdict:
    """Returns the verdict on a throw, given the system's own refusals and warnings. Raises Refused."""
    actor = scene.token(action.actor)
    light = _carried(actor)
    if len(scene.map.lights) >= MOST_LIGHTS:
        raise Refused(t("light.too_many", "An encounter holds at most {most} lights.", most=MOST_LIGHTS))
    if len(action.hexes) != 1:
        raise Refused(t("light.throw_where", "Pick one hex to throw the light at."))
    if throw_yd(scene, action) > THROW_YD:
        refusals += (Refusal(t("light.too_far", "A light can be thrown {yards} yd.", yards=THROW_YD)),)
    title = t("light.throw_title", "{who} throws a light: {light}", who=actor.ref, light=light.label)
    return Verdict(title, refusals, warnings=warnings)


def with_flight(scene: Scene, action: Action, plan: Plan) -> Plan:
    """Adds an arrow to where a true throw lands."""
    actor = scene.token(action.actor)
    ends = (scene.grid.centre(actor.hex), scene.grid.centre(_true_landing(scene, actor, action).hex))
    return replace(plan, shapes=(Line(ends, arrow=True, dashed=True),), takes_weapon=False)


def _true_landing(scene: Scene, actor: Token, action: Action) -> Position:
    return lob(scene, Perception(scene).body(actor).muzzle, action.positions[0]).position


def begin_throw(resolution: Resolution, action: Action) -> tuple[Token, Position]:
    """Turns the thrower and logs the heading. Returns it, and where a true throw lands."""
    actor = resolution.put(facing_its_target(resolution.scene, action))
    resolution.log_public(t("light.throws", "{who} throws a light.", who=actor.ref), "heading")
    return actor, _true_landing(resolution.scene, actor, action)


def strayed(resolution: Resolution, action: Action, aimed: Position, margin: int) -> Position:
    """Rolls where a miss lands: a yard off for each point, up to half the range, and short of any high wall."""
    scene, actor = resolution.scene, resolution.token(action.actor)
    yards = max(1, min(margin, (throw_yd(scene, action) + 1) // 2))
    die = resolution.roll("scatter", D6, t("gurps.roll.scatter", "Scatter direction"), by=actor)
    goal, height = neighbour(aimed.hex, (actor.facing + die - 1) % 6, yards), burst_point(scene, aimed)[2]
    start = (*scene.terrain.standing_place(scene.grid.centre(aimed.hex)), height)
    met = trace_flight(scene.terrain, start, (*scene.grid.centre(goal), height), "lobbed", aimed.level)
    return stopped_at(scene, start, met[0]) if met else comes_down(scene, Position(goal, aimed.level)).position


def end_throw(resolution: Resolution, action: Action, aimed: Position, place: Position) -> None:
    """Puts the thrown light on the map. A flare is lit as it goes."""
    scene, actor = resolution.scene, resolution.token(action.actor)
    held = _carried(actor)
    light = FixedLight(
        at=scene.grid.centre(place.hex),
        level=place.level,
        bearing=scene.grid.bearing(actor.facing),
        dropped_by=actor.id,
        **replace(held, on=held.on or held.kind == "flare").make,
    )
    resolution.scene = scene.with_map(lights=(*scene.map.lights, light))
    resolution.put(replace(actor, light=None))
    if yards := distance(aimed.hex, place.hex):
        resolution.log_gm(t("light.lands_wide", "It lands {yards} yd wide.", yards=yards), "result")
