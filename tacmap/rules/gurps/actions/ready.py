"""Ready: drawing, arming, cocking and reloading a weapon, and clearing its faults."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Literal, NamedTuple, get_args

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Refusal, Verdict
from tacmap.rules.engine.modifiers import Modifier, total
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.combat.maneuvers import log_put_away, roped_by, simple_verdict, snare_refusals, take_maneuver
from tacmap.rules.gurps.model.ammunition import LOADS, RULES, Load
from tacmap.rules.gurps.model.body import free_hands
from tacmap.rules.gurps.model.effects import Grenade
from tacmap.rules.gurps.model.hands import using, with_shield_up
from tacmap.rules.gurps.model.in_hand import in_hand, is_at_hand, wielded_weapon, wielded_weapons
from tacmap.rules.gurps.model.reloading import after_reloading, load_to_put_in, why_not
from tacmap.rules.gurps.model.sheet import Sheet, sheet_of, with_state, with_weapon
from tacmap.rules.gurps.model.state import MANEUVERS
from tacmap.rules.gurps.model.weapon import FAULTS
from tacmap.rules.gurps.model.wielded import Wielded, wield
from tacmap.rules.gurps.ranged.telling import log_heading
from tacmap.rules.gurps.rolls import SHOCK, itemised_score, roll_against
from tacmap.scene import Scene, Token
from tacmap.schema import Record, replace
from tacmap.text import Text, t

_USUAL_RELOAD = 3
_FLAMING_ARROW_READIES = 10
_FLAMING_ARROW_TURNS = 3
_MOUNT_JOBS = {
    "bipod": (t("gurps.job.open_bipod", "Open bipod"), t("gurps.job.fold_bipod", "Fold bipod")),
    "tripod": (t("gurps.job.mount", "Put on tripod"), t("gurps.job.unmount", "Take off tripod")),
}
READY_SHIELD = t("gurps.ready_shield", "Ready shield")
_DRAW = t("gurps.job.draw", "Draw")
_ARMOURY = t("gurps.armoury", "Armoury")


Task = Literal["reload", "deploy", "light", "repair"]


class ReadyOptions(Record, frozen=True):
    task: Task | None = None
    """What to do to the weapon, in place of whatever it needs next."""
    load: Load | None = None
    """The load to reload with."""


class Job(NamedTuple):
    """A piece of work on a weapon, such as reloading, that takes one or more Ready manoeuvres."""

    key: str
    label: Text
    readies: int
    finish: Callable[[Resolution, Token, Wielded], None]
    barred: Text | None = None
    """Why the job cannot be done, if it cannot."""

    def spent(self, wielded: Wielded) -> int:
        """The Readies already spent on this job."""
        return wielded.weapon.readies if wielded.weapon.job == self.key else 0

    def progress(self, wielded: Wielded) -> Text:
        """The job's label, with the seconds left if it takes more than one."""
        if self.readies == 1:
            return self.label
        return t("gurps.job.left", "{job}, {seconds} s", job=self.label, seconds=self.readies - self.spent(wielded))


def _setting(**fields: object) -> Callable[[Resolution, Token, Wielded], None]:
    def finish(resolution: Resolution, token: Token, wielded: Wielded) -> None:
        resolution.put(with_weapon(token, wielded.id, **fields))

    return finish


def job_for(token: Token, wielded: Wielded, task: Task | None = None) -> Job | None:
    """The job that the weapon needs next, or the task that the GM has picked. None if it needs nothing."""
    weapon = wielded.weapon
    if task is None and weapon.ready and not is_at_hand(sheet_of(token), weapon):
        return None if wielded.rounds == 0 and not wielded.shots.magazine else Job("draw", _DRAW, 1, _setting())
    if task == "deploy" and wielded.mount:
        labels = _MOUNT_JOBS[wielded.mount]
        return Job(
            "deploy",
            labels[weapon.deployed],
            1 if wielded.mount == "bipod" else weapon.mount_readies,
            _setting(deployed=not weapon.deployed),
        )
    if task == "light" and weapon.kind in ("bow", "crossbow"):
        lit = _setting(alight=_FLAMING_ARROW_TURNS + 1)
        return Job("light", t("gurps.job.light", "Make flaming arrow"), _FLAMING_ARROW_READIES, lit)
    if weapon.fault and task != "reload":
        return _fault_job(token, wielded, task)
    if not weapon.ready and task is None and (wielded.rounds != 0 or wielded.shots.magazine):
        drawn = _setting(ready=True, armed=False if wielded.needs_arming else None)
        coils = math.ceil(wielded.range.most / 5) if weapon.kind == "lariat" else 0
        return Job(
            "draw",
            t("gurps.job.coil", "Coil") if coils else _DRAW,
            coils or (wielded.shots.thrown and wielded.shots.readies) or 1,
            drawn,
        )
    if wielded.needs_arming and weapon.ready and not weapon.armed and wielded.rounds != 0 and task is None:
        return Job(
            "arm", t("gurps.job.arm", "Arm") if weapon.kind == "grenade" else t("gurps.job.ignite", "Light"), 1, _arm
        )
    return _reload_job(sheet_of(token), wielded)


def _arm(resolution: Resolution, token: Token, wielded: Wielded) -> None:
    resolution.put(with_weapon(token, wielded.id, armed=True))
    if wielded.weapon.fuse is not None and wielded.weapon.kind == "grenade":
        resolution.add_effect(
            Grenade(token.id, wielded.weapon, wielded.weapon.fuse, token.hex, token.id, wielded.id, level=token.level)
        )


def _reload_job(sheet: Sheet, wielded: Wielded) -> Job | None:
    shots, weapon, rounds = wielded.shots, wielded.weapon, wielded.rounds
    load = load_to_put_in(wielded)
    if load == weapon.load and (shots.magazine is None or (rounds or 0) >= shots.magazine + shots.chambered):
        return None
    readies, barred = _USUAL_RELOAD if shots.readies is None else shots.readies, why_not(wielded, load)
    if weapon.kind == "crossbow" and (weapon.rated_st or shots.readies is None):
        over = (weapon.rated_st or 0) - sheet.st_now
        readies = 2 + (2 if over <= 0 else 6 if over <= 2 else 20)
        too_stiff = over > 4 or (over > 2 and not weapon.goats_foot)
        if too_stiff and weapon.winch:
            readies = 2 + weapon.winch
        elif too_stiff:
            barred = t(
                "gurps.needs_winch",
                "{weapon} is too strong to cock. If it has a winch, enter its seconds on the weapon.",
                weapon=weapon.name,
            )
    if shots.disposable:
        barred = t("gurps.disposable", "{weapon} cannot be reloaded.", weapon=weapon.name)
    quick = ("fast_draw_arrow" if weapon.kind in ("bow", "crossbow") else "fast_draw_ammo") in sheet.traits
    label = t("gurps.job.reload", "Reload")
    if load != weapon.load:
        label = t("gurps.job.change_load", "Reload: {load}", load=LOADS[load])
    fields = after_reloading(wielded, load) if shots.magazine else {"load": load, "next_load": None}
    return Job("reload", label, max(1, readies - quick), _setting(**fields), barred)


def _to_be_loaded_with(wielded: Wielded, load: str | None) -> Wielded:
    return wield(replace(wielded.weapon, next_load=load), wielded.user_st) if load else wielded


def other_loads(token: Token, wielded: Wielded) -> Iterator[tuple[Load, Job]]:
    """Yields each load that the weapon could be reloaded with, other than the one that it would get anyway.

    A figure carries the loads among its spare rounds or, if it lists none, those of the weapon's TL.
    """
    for load in get_args(Load):
        usual = load not in RULES or (not wielded.weapon.spares and wielded.weapon.tl >= RULES[load].from_tl)
        carried = usual or wielded.spare(load)
        if load in wielded.loads and load != load_to_put_in(wielded) and carried:
            job = _reload_job(sheet_of(token), _to_be_loaded_with(wielded, load))
            if job and not job.barred:
                yield load, job


def _fault_job(token: Token, wielded: Wielded, task: Task | None) -> Job:
    weapon, repair = wielded.weapon, t("gurps.job.repair", "Repair (1 hour)")
    if weapon.fault == "broken":
        return Job(
            "repair",
            repair,
            1,
            _setting(fault=None),
            t("gurps.ruined", "{weapon} is beyond repair.", weapon=weapon.name),
        )
    if weapon.fault != "stoppage" and not weapon.diagnosed:
        return Job("diagnose", t("gurps.job.diagnose", "Diagnose"), 1, _diagnose)
    if weapon.fault == "mechanical":
        slow = t("gurps.slow_repair", "Each attempt to repair {weapon} takes an hour.", weapon=weapon.name)
        return Job("repair", repair, 1, _mend, None if task == "repair" else slow)
    hands = t("gurps.two_hands", "Clearing a weapon takes two free hands.") if free_hands(sheet_of(token)) < 2 else None
    return Job("clear", t("gurps.job.clear", "Clear"), 3, _mend, hands)


def _gunsmithing(token: Token, wielded: Wielded, armoury_bonus: int, skill_bonus: int | None) -> tuple[Modifier, ...]:
    """The score for fixing a fault: the better of Armoury and, where allowed, IQ-based weapon skill."""
    sheet, fault = sheet_of(token), FAULTS[wielded.weapon.fault or "misfire"]
    armoury = sheet.iq - 5 if sheet.armoury is None else sheet.armoury
    ways = [itemised_score(armoury, _ARMOURY, (armoury_bonus, fault), (-sheet.shock, SHOCK))]
    if skill_bonus is not None:
        name = t("gurps.iq_based", "IQ-based weapon skill")
        ways.append(
            itemised_score(
                wielded.weapon.skill - sheet.dx + sheet.iq, name, (skill_bonus, fault), (-sheet.shock, SHOCK)
            )
        )
    return max(ways, key=total)


def _diagnose(resolution: Resolution, token: Token, wielded: Wielded) -> None:
    lines = _gunsmithing(token, wielded, 2 * (wielded.weapon.fault == "misfire"), 0)
    if roll_against(resolution, "diagnose", t("gurps.job.diagnose", "Diagnose"), token, lines).success:
        resolution.put(with_weapon(token, wielded.id, diagnosed=True))
        resolution.log_gm(
            t("gurps.diagnosed", "The fault is found: {fault}.", fault=FAULTS[wielded.weapon.fault or "misfire"]),
            "result",
        )
    else:
        resolution.log_gm(t("gurps.not_diagnosed", "The fault is not found yet."), "result")


def _mend(resolution: Resolution, token: Token, wielded: Wielded) -> None:
    fault, name = wielded.weapon.fault, wielded.weapon.name
    bonuses = (2, 0) if fault == "misfire" else (0, -4) if fault == "stoppage" else (0, None)
    check = roll_against(
        resolution, "repair", t("gurps.roll.repair", "Fixing the weapon"), token, _gunsmithing(token, wielded, *bonuses)
    )
    if check.success:
        resolution.put(with_weapon(token, wielded.id, fault=None, diagnosed=False))
        resolution.log_gm(t("gurps.mended", "{weapon} works again.", weapon=name), "result")
    elif check.fumble:
        worse = "broken" if fault == "mechanical" else "mechanical"
        resolution.put(with_weapon(token, wielded.id, fault=worse, diagnosed=False))
        resolution.log_gm(
            t("gurps.out_of_action", "{weapon} is out of action: {fault}.", weapon=name, fault=FAULTS[worse]), "result"
        )
    else:
        resolution.log_gm(t("gurps.not_mended", "{weapon} is not fixed yet.", weapon=name), "result")


def _chosen(token: Token, action: Action) -> tuple[Wielded, Job | None]:
    """The weapon that a Ready works on, and its job.

    With no weapon named, it is the one in hand if that needs anything, or else the first that needs something other
    than arming.
    """
    task, held = action.options.task, in_hand(token)
    if action.options.load:
        named = held if action.weapon is None and held else wielded_weapon(token, action.weapon)
        wielded = _to_be_loaded_with(named, action.options.load)
        return wielded, job_for(token, wielded, "reload")
    wielded_list = (
        [held, *wielded_weapons(token)] if action.weapon is None and held else [wielded_weapon(token, action.weapon)]
    )
    jobs = [(wielded, job_for(token, wielded, task)) for wielded in wielded_list]
    wanted = [each for each in wielded_list[1:] if not each.weapon.ready or is_at_hand(sheet_of(token), each.weapon)]
    safe = [
        (each, job) for each, job in jobs if job and (each is wielded_list[0] or (job.key != "arm" and each in wanted))
    ]
    return (safe or jobs)[0]


def check_ready_shield(scene: Scene, action: Action) -> Verdict:
    return simple_verdict(scene.token(action.actor), READY_SHIELD)


def ready_shield(resolution: Resolution, action: Action) -> None:
    before = take_maneuver(resolution, action.actor, "ready")
    token = resolution.put(with_state(with_shield_up(before), shield_down=False))
    resolution.log_public(t("gurps.raises_shield", "{who} readies the shield.", who=token.ref), "heading")
    log_put_away(resolution, before, token)


def check_ready(scene: Scene, action: Action) -> Verdict:
    token = scene.token(action.actor)
    wielded, job = _chosen(token, action)
    barred = [Refusal(job.barred)] if job and job.barred else []
    if victim := roped_by(scene, token, wielded.id):
        barred.append(
            Refusal(t("gurps.still_on", "{weapon} is still on {whom}.", weapon=wielded.weapon.name, whom=victim.ref))
        )
    return simple_verdict(
        token, job.label if job else MANEUVERS["ready"], *snare_refusals(scene, token, "arm", "hand"), *barred
    )


def _heading(job: Job | None, token: Token, weapon: Text | str) -> Text:
    if job and job.key == "reload":
        return t("gurps.reloads", "{who} reloads {weapon}.", who=token.ref, weapon=weapon)
    return t("gurps.readies_weapon", "{who} readies {weapon}.", who=token.ref, weapon=weapon)


def ready(resolution: Resolution, action: Action) -> None:
    """Spends one Ready on a weapon's next job, and finishes the job if that was the last."""
    wielded, job = _chosen(resolution.token(action.actor), action)
    before = take_maneuver(resolution, action.actor, "ready")
    token = with_state(using(before, wielded.id), in_hand=wielded.id)
    log_heading(resolution, token, wielded, partial(_heading, job))
    log_put_away(resolution, before, token)
    if job is None:
        resolution.put(token)
        resolution.log_gm(t("gurps.needs_nothing", "{weapon} is ready.", weapon=wielded.weapon.name), "result")
        return
    done = job.spent(wielded) + 1
    text = t(
        "gurps.job.done",
        "{weapon}: {job}, Ready {done} of {readies}.",
        weapon=wielded.weapon.name,
        job=job.label,
        done=done,
        readies=job.readies,
    )
    resolution.log_gm(text, "result")
    if done < job.readies:
        resolution.put(with_weapon(token, wielded.id, job=job.key, readies=done, next_load=wielded.weapon.next_load))
    else:
        job.finish(resolution, resolution.put(with_weapon(token, wielded.id, job="", readies=0)), wielded)
