"""Drawing and reloading a weapon."""

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Verdict
from tacmap.rules.common.weapons import weapon_with_id
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.fudge.combat import refusals
from tacmap.rules.fudge.combat.telling import public_weapon
from tacmap.rules.fudge.model.effects import without_watch
from tacmap.rules.fudge.model.sheet import sheet_of, with_fields, with_round, with_weapon
from tacmap.rules.fudge.model.weapon import Weapon
from tacmap.scene import Scene, Token
from tacmap.schema import replace
from tacmap.text import t


def readied(weapon: Weapon) -> Weapon:
    """Returns the weapon after one round of drawing or reloading, whichever it needs next.

    The last round of a slow reload also refills it.
    """
    if not weapon.ready:
        return replace(weapon, ready=True)
    if weapon.use.readies:
        refills = weapon.use.readies == 1 and weapon.ammo == 0
        use = replace(weapon.use, readies=weapon.use.readies - 1)
        return replace(weapon, use=use, loaded=None if refills else weapon.loaded)
    return weapon if weapon.shots and (weapon.ammo or 0) >= weapon.shots else replace(weapon, loaded=None)


def _weapon_id_to_ready(actor: Token, action: Action) -> int:
    if action.weapon is not None:
        return action.weapon
    sheet = sheet_of(actor)
    wanting = [weapon.id for weapon in sheet.weapons if readied(weapon) != weapon]
    candidates = wanting or [weapon.id for weapon in sheet.weapons]
    return candidates[0] if candidates and sheet.held not in candidates else sheet.held


def check_ready(scene: Scene, action: Action) -> Verdict:
    actor = scene.token(action.actor)
    armed = sheet_of(actor).weapon(_weapon_id_to_ready(actor, action))
    stops = tuple(refusals.fallen(actor)) if armed else (refusals.unarmed(actor),)
    title = t("fudge.title.ready", "{who} readies a weapon", who=actor.ref)
    return Verdict(title, stops, waits=bool(stops), warnings=refusals.busy(actor))


def ready(resolution: Resolution, action: Action) -> None:
    actor = resolution.token(action.actor)
    weapon_id = _weapon_id_to_ready(actor, action)
    weapon = readied(weapon_with_id(sheet_of(actor).weapons, weapon_id))
    heading = t("fudge.readies_weapon", "{who} readies {weapon}.", who=actor.ref, weapon=public_weapon(actor, weapon))
    resolution.log_public(heading, "heading")
    if stop := next(refusals.unready(weapon), None):
        resolution.log_gm(stop.reason)
    else:
        resolution.log_gm(t("fudge.is_ready", "{weapon} is ready.", weapon=weapon.name))
    resolution.put(with_round(with_fields(with_weapon(actor, weapon), in_hand=weapon_id, aim=None), acted=True))
    resolution.scene = without_watch(resolution.scene, actor)
