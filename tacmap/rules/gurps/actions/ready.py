"""Ready: drawing, arming, cocking and reloading a weapon, and clearing its faults."""

import math
from collections.abc import Callable
from typing import NamedTuple

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Plan, Refusal
from tacmap.rules.engine.modifiers import Modifier, total
from tacmap.rules.engine.resolution import Table
from tacmap.rules.gurps.combat.maneuvers import bound, roped_by, simple_plan, take_maneuver
from tacmap.rules.gurps.model.body import free_hands
from tacmap.rules.gurps.model.effects import Grenade
from tacmap.rules.gurps.model.options import Task, options_of
from tacmap.rules.gurps.model.sheet import Sheet, sheet_of, with_state, with_weapon
from tacmap.rules.gurps.model.state import MANEUVERS
from tacmap.rules.gurps.model.weapon import FAULTS
from tacmap.rules.gurps.model.wielded import LOBBED, Arm, arm_of, arms_of, in_hand
from tacmap.rules.gurps.rolls import SHOCK, roll_against, score
from tacmap.scene import Scene, Token
from tacmap.text import Text, t

_USUAL_RELOAD = 3
_FLAMING_ARROW_READIES = 10
_FLAMING_ARROW_TURNS = 3
_MOUNT_JOBS = {
    "bipod": (t("gurps.job.open_bipod", "Open bipod"), t("gurps.job.fold_bipod", "Fold bipod")),
    "tripod": (t("gurps.job.mount", "Put on tripod"), t("gurps.job.unmount", "Take off tripod")),
}
READY_SHIELD = t("gurps.ready_shield", "Ready shield")
_ARMOURY = t("gurps.armoury", "Armoury")


class Job(NamedTuple):
    key: str
    label: Text
    readies: int
    finish: Callable[[Table, Token, Arm], None]
    barred: Text | None = None

    def spent(self, arm: Arm) -> int:
        return arm.weapon.readies if arm.weapon.job == self.key else 0

    def progress(self, arm: Arm) -> Text:
        if self.readies == 1:
            return self.label
        return t("gurps.job.left", "{job}, {seconds} s", job=self.label, seconds=self.readies - self.spent(arm))


def _setting(**fields: object) -> Callable[[Table, Token, Arm], None]:
    def finish(table: Table, token: Token, arm: Arm) -> None:
        table.put(with_weapon(token, arm.index, **fields))

    return finish


def job_for(token: Token, arm: Arm, task: Task | None = None) -> Job | None:
    """What the weapon needs next, or the task that the GM has picked."""
    weapon = arm.weapon
    if task == "deploy" and arm.mount:
        labels = _MOUNT_JOBS[arm.mount]
        return Job(
            "deploy",
            labels[weapon.deployed],
            1 if arm.mount == "bipod" else weapon.mount_readies,
            _setting(deployed=not weapon.deployed),
        )
    if task == "light" and weapon.kind in ("bow", "crossbow"):
        lit = _setting(alight=_FLAMING_ARROW_TURNS + 1)
        return Job("light", t("gurps.job.light", "Make flaming arrow"), _FLAMING_ARROW_READIES, lit)
    if weapon.fault and task != "reload":
        return _fault_job(token, arm, task)
    if not weapon.ready and task is None and (arm.rounds != 0 or arm.shots.magazine):
        drawn = _setting(ready=True, armed=False if weapon.kind in LOBBED else None)
        coils = math.ceil(arm.range.most / 5) if weapon.kind == "lariat" else 0
        return Job(
            "draw",
            t("gurps.job.coil", "Coil") if coils else t("gurps.job.draw", "Draw"),
            coils or (arm.shots.thrown and arm.shots.readies) or 1,
            drawn,
        )
    if weapon.kind in LOBBED and weapon.ready and not weapon.armed and arm.rounds != 0 and task is None:
        return Job(
            "arm", t("gurps.job.arm", "Arm") if weapon.kind == "grenade" else t("gurps.job.ignite", "Light"), 1, _arm
        )
    return _reload_job(sheet_of(token), arm)


def _arm(table: Table, token: Token, arm: Arm) -> None:
    table.put(with_weapon(token, arm.index, armed=True))
    if arm.weapon.fuse is not None and arm.weapon.kind == "grenade":
        table.add_effect(Grenade(token.id, arm.weapon, arm.weapon.fuse, token.hex, token.id, arm.index))


def _reload_job(sheet: Sheet, arm: Arm) -> Job | None:
    shots, weapon, rounds = arm.shots, arm.weapon, arm.rounds
    if shots.magazine is None or rounds is None or rounds >= shots.magazine + shots.chambered:
        return None
    readies, barred = _USUAL_RELOAD if shots.readies is None else shots.readies, None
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
    loaded = rounds + 1 if shots.each else shots.magazine + min(rounds, shots.chambered)
    return Job("reload", t("gurps.job.reload", "Reload"), max(1, readies - quick), _setting(loaded=loaded), barred)


def _fault_job(token: Token, arm: Arm, task: Task | None) -> Job:
    weapon, repair = arm.weapon, t("gurps.job.repair", "Repair (1 hour)")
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


def _gunsmithing(token: Token, arm: Arm, armoury_bonus: int, skill_bonus: int | None) -> tuple[Modifier, ...]:
    """The better of Armoury and, where it will do, the weapon skill based on IQ."""
    sheet, fault = sheet_of(token), FAULTS[arm.weapon.fault or "misfire"]
    armoury = sheet.iq - 5 if sheet.armoury is None else sheet.armoury
    ways = [score(armoury, _ARMOURY, (armoury_bonus, fault), (-sheet.shock, SHOCK))]
    if skill_bonus is not None:
        name = t("gurps.iq_based", "IQ-based weapon skill")
        ways.append(score(arm.weapon.skill - sheet.dx + sheet.iq, name, (skill_bonus, fault), (-sheet.shock, SHOCK)))
    return max(ways, key=total)


def _diagnose(table: Table, token: Token, arm: Arm) -> None:
    lines = _gunsmithing(token, arm, 2 * (arm.weapon.fault == "misfire"), 0)
    if roll_against(table, "diagnose", t("gurps.job.diagnose", "Diagnose"), token, lines).success:
        table.put(with_weapon(token, arm.index, diagnosed=True))
        table.say(
            t("gurps.diagnosed", "The fault is found: {fault}.", fault=FAULTS[arm.weapon.fault or "misfire"]), "result"
        )
    else:
        table.say(t("gurps.not_diagnosed", "The fault is not found yet."), "result")


def _mend(table: Table, token: Token, arm: Arm) -> None:
    fault, name = arm.weapon.fault, arm.weapon.name
    bonuses = (2, 0) if fault == "misfire" else (0, -4) if fault == "stoppage" else (0, None)
    check = roll_against(
        table, "repair", t("gurps.roll.repair", "Fixing the weapon"), token, _gunsmithing(token, arm, *bonuses)
    )
    if check.success:
        table.put(with_weapon(token, arm.index, fault=None, diagnosed=False))
        table.say(t("gurps.mended", "{weapon} works again.", weapon=name), "result")
    elif check.fumble:
        worse = "broken" if fault == "mechanical" else "mechanical"
        table.put(with_weapon(token, arm.index, fault=worse, diagnosed=False))
        table.say(
            t("gurps.out_of_action", "{weapon} is out of action: {fault}.", weapon=name, fault=FAULTS[worse]), "result"
        )
    else:
        table.say(t("gurps.not_mended", "{weapon} is not fixed yet.", weapon=name), "result")


def _chosen(token: Token, action: Action) -> tuple[Arm, Job | None]:
    """With no weapon named: the one in hand if it needs anything, or else the first that does, short of arming it."""
    task, held = options_of(action).task, in_hand(token)
    arms = [held, *arms_of(token)] if action.weapon is None and held else [arm_of(token, action.weapon)]
    jobs = [(arm, job_for(token, arm, task)) for arm in arms]
    safe = [(arm, job) for arm, job in jobs if job and (job.key != "arm" or arm is arms[0])]
    return (safe or jobs)[0]


def plan_ready_shield(scene: Scene, action: Action) -> Plan:
    return simple_plan(scene.token(action.actor), READY_SHIELD)


def ready_shield(table: Table, action: Action) -> None:
    token = table.put(with_state(take_maneuver(table, action.actor, "ready"), shield_down=False))
    table.tell(t("gurps.raises_shield", "{who} readies the shield.", who=token.ref), "heading")


def plan_ready(scene: Scene, action: Action) -> Plan:
    token = scene.token(action.actor)
    arm, job = _chosen(token, action)
    barred = [Refusal(job.barred)] if job and job.barred else []
    if victim := roped_by(scene, token, arm.index):
        barred.append(
            Refusal(t("gurps.still_on", "{weapon} is still on {whom}.", weapon=arm.weapon.name, whom=victim.ref))
        )
    return simple_plan(token, job.label if job else MANEUVERS["ready"], *bound(scene, token, "arm", "hand"), *barred)


def ready(table: Table, action: Action) -> None:
    arm, job = _chosen(table.token(action.actor), action)
    token = with_state(take_maneuver(table, action.actor, "ready"), in_hand=arm.index or 0)
    table.tell(t("gurps.readies", "{who} works on a weapon.", who=token.ref), "heading")
    if job is None:
        table.put(token)
        table.say(t("gurps.needs_nothing", "{weapon} is ready.", weapon=arm.weapon.name), "result")
        return
    done = job.spent(arm) + 1
    text = t(
        "gurps.job.done",
        "{weapon}: {job}, Ready {done} of {readies}.",
        weapon=arm.weapon.name,
        job=job.label,
        done=done,
        readies=job.readies,
    )
    table.say(text, "result")
    if done < job.readies:
        table.put(with_weapon(token, arm.index, job=job.key, readies=done))
    else:
        job.finish(table, table.put(with_weapon(token, arm.index, job="", readies=0)), arm)
