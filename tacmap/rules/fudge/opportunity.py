"""Opportunity fire: covering an area, and interrupting an enemy who shows himself in it."""

from collections.abc import Iterable, Iterator

from tacmap.geometry.hexes import FARTHEST, Hex, disc, distance
from tacmap.rules.action import Action
from tacmap.rules.figures import facing_its_mark
from tacmap.rules.fudge import refusals
from tacmap.rules.fudge.attack import attack
from tacmap.rules.fudge.options import WIDEST_WATCH_YD, Watch, without_watch
from tacmap.rules.fudge.preview import firing_controls, plan_attack
from tacmap.rules.fudge.rings import rings
from tacmap.rules.fudge.sheet import changed, having, sheet_of
from tacmap.rules.fudge.volley import Volley, fitted, volley_of
from tacmap.rules.fudge.wounds import is_out
from tacmap.rules.plan import Plan, Refusal
from tacmap.rules.shapes import Hexes
from tacmap.rules.table import Table
from tacmap.scene import Scene, Token
from tacmap.schema import Choice, Control, replace
from tacmap.text import Text, t

_CHOICES = (Choice("fire", t("fudge.fire", "Fire")), Choice("hold", t("fudge.hold", "Hold fire")))


def _watch(action: Action) -> Watch:
    hexes = dict.fromkeys(at for centre in action.hexes for at in disc(centre, action.options.radius))
    on_the_map = tuple(at for at in hexes if max(map(abs, at)) <= FARTHEST)
    return Watch(action.actor, on_the_map, action.weapon or 0, action.options)


def zone(scene: Scene, watch: Watch) -> Hexes:
    """An ambush by the GM's figures stays a secret."""
    owner = scene.token(watch.owner)
    label = t("fudge.zone", "Covered for opportunity fire")
    return Hexes(
        watch.hexes, dashed=True, tone="warning", label=label, public=owner.side == "players", betrays=(owner.id,)
    )


def plan_watch(scene: Scene, action: Action) -> Plan:
    actor = scene.token(action.actor)
    title = t("fudge.title.watch", "{who} covers an area", who=actor.ref)
    if (weapon := sheet_of(actor).weapon(action.weapon or 0)) is None:
        return Plan(title, (refusals.unarmed(actor),))
    if not action.hexes:
        return Plan(title, (Refusal(t("fudge.refuse.no_area", "Choose the hexes to cover."), final=True),))
    watch, stops = _watch(action), list(refusals.unable_to_fire(actor, weapon))
    if all(distance(actor.hex, at) - actor.radius > weapon.bands[-1] for at in watch.hexes):
        stops.append(refusals.too_far(weapon))
    radius = Control(
        "radius", t("fudge.control.radius", "Radius, yd"), "number", action.options.radius, low=0, high=WIDEST_WATCH_YD
    )
    return Plan(
        title,
        tuple(stops),
        caption=t("fudge.caption.watch", "Opportunity fire · {n} {n:hex|hexes}", n=len(watch.hexes)),
        controls=(radius, *firing_controls(scene, weapon, action.options)),
        warnings=refusals.busy(actor),
        notes=(
            t("fudge.note.watch", "Until this figure's next turn, it may fire on an enemy who shows himself here."),
        ),
        shapes=(*rings(scene, actor, weapon), zone(scene, watch)),
    )


def cover_area(table: Table, action: Action) -> None:
    actor = changed(facing_its_mark(table.scene, action), aim=None, in_hand=action.weapon or 0)
    heading = t("fudge.covers", "{who} covers an area for opportunity fire.", who=actor.ref)
    table.say(heading, "heading", t("fudge.watches", "{who} waits with a weapon ready.", who=actor.ref))
    table.put(replace(having(actor, acted=True), firing=True))
    table.scene = without_watch(table.scene, actor)
    table.add_effect(_watch(action))


def threats(scene: Scene, figure: Token, hexes: Iterable[Hex]) -> list[Watch]:
    """The enemy's watches that include any of the hexes."""
    crossed = set(hexes)
    return [
        watch
        for watch in scene.effects_of(Watch)
        if scene.token(watch.owner).opposes(figure) and not crossed.isdisjoint(watch.hexes)
    ]


def warnings_of(scene: Scene, watches: list[Watch]) -> Iterator[Text]:
    for watch in watches:
        yield t("fudge.warn.watched", "{who} covers that ground, and may fire first.", who=scene.token(watch.owner).ref)


def interrupt(table: Table, watch: Watch, figure_id: int) -> bool:
    """Offers the watcher his shot. False if he has none, as when he cannot see the figure."""
    watcher, figure = table.token(watch.owner), table.token(figure_id)
    weapon = sheet_of(watcher).weapon(watch.weapon)
    if weapon is None or is_out(figure):
        return False
    action = Action(watcher.id, "shoot", fitted(weapon, watch.options), watch.weapon, (figure.id,), turn_to_face=True)
    volley = volley_of(table.scene, action)
    if not isinstance(volley, Volley) or volley.refusals or any(m.key == "blind" for m in volley.shots[0].modifiers):
        return False
    label = t("fudge.choose.opportunity", "{who}: opportunity fire at {whom}", who=watcher.ref, whom=figure.ref)
    if table.choose("opportunity", _CHOICES, label, by=watcher, default="fire") == "fire":
        attack(table, action)
    else:
        table.say(t("fudge.holds", "{who} holds fire.", who=watcher.ref))
    return True


def plan_shot(scene: Scene, action: Action) -> Plan:
    plan, actor = plan_attack(scene, action), scene.token(action.actor)
    watches = threats(scene, actor, [actor.hex]) if action.options.pop_up else []
    return replace(plan, warnings=(*plan.warnings, *warnings_of(scene, watches)))


def shoot(table: Table, action: Action) -> None:
    """A figure that pops up in a covered area is shot at before it can fire."""
    actor = table.token(action.actor)
    if action.options.pop_up and not sheet_of(actor).round.popped_up:
        table.tell(t("fudge.pops_up", "{who} pops up from cover.", who=actor.ref), "heading")
        table.put(replace(having(actor, popped_up=True), firing=True))
        for watch in threats(table.scene, actor, [actor.hex]):
            interrupt(table, watch, actor.id)
        if is_out(table.token(actor.id)) and not is_out(actor):
            return
    attack(table, action)
