"""What a figure can do with a round other than attack or move, and the start of the next."""

from tacmap.rules.action import Action
from tacmap.rules.figures import facing_its_mark, range_between
from tacmap.rules.fudge import refusals
from tacmap.rules.fudge.adjustments import PITCH_DARK, rounds_aimed
from tacmap.rules.fudge.options import watch_of, without_watch
from tacmap.rules.fudge.rings import rings
from tacmap.rules.fudge.sheet import Aim, Manoeuvre, Round, changed, having, sheet_of, with_weapon
from tacmap.rules.fudge.sighting import sighting
from tacmap.rules.fudge.weapon import BANDS, Weapon
from tacmap.rules.plan import Plan, Refusal
from tacmap.rules.shapes import Line
from tacmap.rules.table import Table
from tacmap.scene import Scene, Token
from tacmap.schema import replace
from tacmap.text import Text, t


def begin_round(table: Table, token_id: int) -> None:
    """An aim lasts only through a round spent aiming, and a round without fire ends the recoil."""
    token = table.token(token_id)
    sheet = sheet_of(token)
    rested = replace(
        sheet, weapons=tuple(map(_cooled, sheet.weapons)), aim=sheet.aim if sheet.round.aimed else None, round=Round()
    )
    if rested != sheet:
        table.put(token.with_sheet("fudge", rested).without_conditions(sheet.round.declared or ""))
    table.scene = without_watch(table.scene, token)


def _cooled(weapon: Weapon) -> Weapon:
    use = weapon.use
    return replace(
        weapon, use=replace(use, fired=0, fired_last_round=use.fired > 0, climb=use.climb if use.fired else 0)
    )


def plan_aim(scene: Scene, action: Action) -> Plan:
    actor, slot = scene.token(action.actor), action.weapon or 0
    title = t("fudge.title.aim", "{who} aims", who=actor.ref)
    if (weapon := sheet_of(actor).weapon(slot)) is None:
        return Plan(title, (refusals.unarmed(actor),))
    if len(action.targets) != 1 or actor.id in action.targets:
        return Plan(title, (refusals.no_target(),))
    target = scene.token(action.targets[0])
    band, stops = weapon.band_at(range_between(actor, target)), list(refusals.unable_to_fire(actor, weapon))
    if band is None:
        stops.append(refusals.too_far(weapon))
    if sighting(scene, actor, target, action.exposure).concealed or scene.darkness >= PITCH_DARK:
        stops.append(Refusal(t("fudge.refuse.unseen", "{who} cannot see the target.", who=actor.ref)))
    if actor.has("evading"):
        stops.append(Refusal(t("fudge.refuse.evading", "{who} cannot aim while evading.", who=actor.ref)))
    return Plan(
        title,
        tuple(stops),
        waits=bool(stops or refusals.busy(actor)),
        caption=_aim_so_far(actor, slot, target),
        warnings=refusals.busy(actor),
        shapes=(
            *rings(scene, actor, weapon, band),
            Line((scene.grid.centre(actor.hex), scene.grid.centre(target.hex)), dashed=True, arrow=True),
        ),
    )


def _with_this_round(actor: Token, slot: int, target: Token) -> int:
    """A round counts once, however often the figure is told to aim in it."""
    return max(1, rounds_aimed(actor, slot, target) + (not sheet_of(actor).round.aimed))


def _aim_so_far(actor: Token, slot: int, target: Token) -> Text:
    band = sheet_of(actor).weapons[slot].band_at(range_between(actor, target)) or BANDS[-1]
    return t(
        "fudge.aim_so_far",
        "Round {n} of aiming; {band} range needs {needed}",
        n=_with_this_round(actor, slot, target),
        band=band.label,
        needed=band.aim_rounds,
    )


def aim(table: Table, action: Action) -> None:
    actor, slot, target = facing_its_mark(table.scene, action), action.weapon or 0, table.token(action.targets[0])
    heading = t("fudge.aims_at", "{who} aims at {whom}.", who=actor.ref, whom=target.ref)
    table.say(heading, "heading", t("fudge.takes_aim", "{who} takes aim.", who=actor.ref))
    table.say(_aim_so_far(actor, slot, target))
    held = Aim(target.id, slot, actor.hex, _with_this_round(actor, slot, target))
    showing = actor.firing or sighting(table.scene, actor, target).view.past_own_cover
    table.put(replace(having(changed(actor, aim=held, in_hand=slot), aimed=True, acted=True), firing=showing))
    table.scene = without_watch(table.scene, actor)


def readied(weapon: Weapon) -> Weapon:
    """After one round spent on what it needs next. The last round of a slow reload also refills it."""
    if not weapon.ready:
        return replace(weapon, ready=True)
    if weapon.use.readies:
        refills = weapon.use.readies == 1 and weapon.ammo == 0
        use = replace(weapon.use, readies=weapon.use.readies - 1)
        return replace(weapon, use=use, loaded=None if refills else weapon.loaded)
    return weapon if weapon.shots and (weapon.ammo or 0) >= weapon.shots else replace(weapon, loaded=None)


def _slot_to_ready(actor: Token, action: Action) -> int:
    if action.weapon is not None:
        return action.weapon
    sheet = sheet_of(actor)
    wanting = [slot for slot, weapon in enumerate(sheet.weapons) if readied(weapon) != weapon]
    return wanting[0] if wanting and sheet.held not in wanting else sheet.held


def plan_ready(scene: Scene, action: Action) -> Plan:
    actor = scene.token(action.actor)
    armed = sheet_of(actor).weapon(_slot_to_ready(actor, action))
    stops = tuple(refusals.fallen(actor)) if armed else (refusals.unarmed(actor),)
    title = t("fudge.title.ready", "{who} readies a weapon", who=actor.ref)
    return Plan(title, stops, waits=bool(stops), warnings=refusals.busy(actor))


def ready(table: Table, action: Action) -> None:
    actor = table.token(action.actor)
    slot = _slot_to_ready(actor, action)
    weapon = readied(sheet_of(actor).weapons[slot])
    table.tell(t("fudge.readies", "{who} readies a weapon.", who=actor.ref), "heading")
    if stop := next(refusals.unready(weapon), None):
        table.say(stop.reason)
    else:
        table.say(t("fudge.is_ready", "{weapon} is ready.", weapon=weapon.name))
    table.put(having(changed(with_weapon(actor, slot, weapon), in_hand=slot, aim=None), acted=True))
    table.scene = without_watch(table.scene, actor)


def plan_evade(scene: Scene, action: Action) -> Plan:
    actor = scene.token(action.actor)
    stops = tuple(refusals.rooted(actor))
    title = t("fudge.title.evade", "{who} evades", who=actor.ref)
    return Plan(title, stops, waits=bool(stops), warnings=refusals.busy(actor, moving_counts=False))


def evade(table: Table, action: Action) -> None:
    actor = table.token(action.actor)
    table.tell(t("fudge.evades", "{who} weaves about to be harder to hit.", who=actor.ref), "heading")
    _declare(table, actor, "evading")


def plan_duck(scene: Scene, action: Action) -> Plan:
    actor = scene.token(action.actor)
    stops = list(refusals.fallen(actor))
    if watch_of(scene, actor):
        stops.append(Refusal(t("fudge.refuse.watching", "{who} cannot duck while covering an area.", who=actor.ref)))
    title = t("fudge.title.duck", "{who} ducks", who=actor.ref)
    return Plan(title, tuple(stops), waits=bool(stops), warnings=refusals.busy(actor, moving_counts=False))


def duck(table: Table, action: Action) -> None:
    actor = table.token(action.actor)
    table.tell(t("fudge.ducks", "{who} ducks.", who=actor.ref), "heading")
    _declare(table, replace(actor, firing=False), "ducking")


def _declare(table: Table, actor: Token, manoeuvre: Manoeuvre) -> None:
    actor = actor.without_conditions("evading", "ducking").with_conditions(manoeuvre)
    table.put(having(changed(actor, aim=None), declared=manoeuvre))
    table.scene = without_watch(table.scene, actor)


def plan_pass(scene: Scene, action: Action) -> Plan:
    return Plan(t("fudge.title.pass", "{who} does nothing", who=scene.token(action.actor).ref), waits=False)


def do_nothing(table: Table, action: Action) -> None:
    table.tell(t("fudge.passes", "{who} does nothing.", who=table.token(action.actor).ref), "heading")
