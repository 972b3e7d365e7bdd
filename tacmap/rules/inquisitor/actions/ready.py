"""Drawing, priming, unjamming and reloading a weapon."""

from typing import Any, NamedTuple

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Verdict
from tacmap.rules.common.weapons import find_weapon
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.inquisitor.combat.spending import action_refusals, overtime_warnings, spend_actions
from tacmap.rules.inquisitor.harm.apply import lose_aim_and_watch
from tacmap.rules.inquisitor.model.melee_weapon import MeleeWeapon
from tacmap.rules.inquisitor.model.sheet import sheet_of, with_fields, with_weapon
from tacmap.rules.inquisitor.model.weapon import Weapon, parse_reload
from tacmap.rules.inquisitor.ranged.setup import unarmed
from tacmap.scene import Scene, Token
from tacmap.text import Text, t


class ReadyJob(NamedTuple):
    """What one action does for a weapon."""

    label: Text
    changes: dict[str, Any]


def _wants_loading(weapon: Weapon) -> bool:
    return not weapon.thrown and weapon.shots is not None and (weapon.rounds or 0) < weapon.shots


def _towards_full(weapon: Weapon, needed: int) -> dict[str, Any]:
    done = weapon.reloading + 1
    return {"loaded": weapon.shots, "reloading": 0} if done >= needed else {"reloading": done}


def next_job(weapon: Weapon | MeleeWeapon) -> ReadyJob | None:
    """Returns what a Ready action would do next (unjam, draw, prime or load), or None if nothing."""
    name = weapon.name
    if weapon.destroyed or weapon.dropped:
        return None
    if isinstance(weapon, MeleeWeapon):
        return None if weapon.ready else ReadyJob(t("inq.chore.draw", "Draw {weapon}", weapon=name), {"ready": True})
    reload = parse_reload(weapon.reload)
    if weapon.jammed:
        return ReadyJob(t("inq.chore.unjam", "Unjam {weapon}", weapon=name), {"jammed": weapon.jammed - 1})
    if weapon.needs_drawing and weapon.type != "grenade":
        return ReadyJob(t("inq.chore.draw", "Draw {weapon}", weapon=name), {"ready": True})
    if weapon.needs_drawing and weapon.rounds != 0:
        return ReadyJob(t("inq.chore.prime", "Prime {weapon}", weapon=name), {"ready": True})
    if not _wants_loading(weapon) or reload.way in ("never", "turns"):
        return None
    if reload.way == "rounds":
        loaded = min((weapon.rounds or 0) + reload.number, weapon.shots or 0)
        return ReadyJob(t("inq.chore.load", "Load {weapon}", weapon=name), {"loaded": loaded})
    label = t("inq.chore.reload", "Reload {weapon} ({n}/{of})", weapon=name, n=weapon.reloading + 1, of=reload.number)
    return ReadyJob(label, _towards_full(weapon, reload.number))


def _weapon_named(actor: Token, wanted: int | None) -> Weapon | MeleeWeapon | None:
    sheet = sheet_of(actor)
    return sheet.wielded if wanted is None else find_weapon(sheet.carried, wanted)


def check_ready(scene: Scene, action: Action) -> Verdict:
    actor = scene.token(action.actor)
    title, weapon = t("inq.title.ready", "{who} readies a weapon", who=actor.ref), _weapon_named(actor, action.weapon)
    if weapon is None:
        return Verdict(title, (unarmed(actor),))
    if (job := next_job(weapon)) is None:
        warning = t("inq.warn.no_chore", "An action can do nothing for the {weapon}.", weapon=weapon.name)
        return Verdict(title, action_refusals(actor), warnings=(warning,))
    return Verdict(job.label, action_refusals(actor), waits=False, warnings=overtime_warnings(actor))


def ready(resolution: Resolution, action: Action) -> None:
    lose_aim_and_watch(resolution, action.actor)
    actor = resolution.put(spend_actions(resolution.token(action.actor)))
    weapon = _weapon_named(actor, action.weapon)
    assert weapon
    news = t("inq.readies", "{who} readies the {weapon}.", who=actor.ref, weapon=weapon.name)
    vague = t("inq.readies_a_weapon", "{who} readies a weapon.", who=actor.ref)
    resolution.log_gm(news, "heading", news if actor.side == "players" else vague)
    if job := next_job(weapon):
        resolution.put(with_fields(with_weapon(actor, weapon.id, **job.changes), in_hand=weapon.id))
        resolution.log_gm(job.label)


def recharge(resolution: Resolution, token_id: int) -> None:
    """Advances the reload of each weapon that recharges over turns. Called as the figure's turn begins."""
    for weapon in sheet_of(resolution.token(token_id)).weapons:
        reload = parse_reload(weapon.reload)
        if reload.way == "turns" and _wants_loading(weapon) and not (weapon.destroyed or weapon.dropped):
            changes = _towards_full(weapon, reload.number)
            token = resolution.put(with_weapon(resolution.token(token_id), weapon.id, **changes))
            if "loaded" in changes:
                resolution.log_gm(
                    t("inq.recharged", "{who}'s {weapon} has recharged.", who=token.ref, weapon=weapon.name)
                )
