"""The end of a fight: what passes, and first aid, rest and reloading."""

from collections.abc import Sequence

from tacmap.rules.api.aftermath import Aftermath
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.fudge.model.effects import Watch
from tacmap.rules.fudge.model.sheet import Round, sheet_of, with_fields
from tacmap.rules.fudge.model.weapon import Use, Weapon
from tacmap.scene import Token
from tacmap.schema import replace
from tacmap.text import t


def stand_down(token: Token) -> Token:
    """Ends a figure's aim, manoeuvre and exchanges. A slow weapon that is half reloaded stays so."""
    weapons = tuple(
        replace(each, use=Use(readies=each.use.readies, mode=each.use.mode, firings=each.use.firings))
        for each in sheet_of(token).weapons
    )
    calm = with_fields(token, weapons=weapons, aim=None, round=Round(), foe=None, off_balance=False, tactic="normal")
    return calm.without_conditions("evading", "ducking")


def get_up(resolution: Resolution, token: Token) -> None:
    resolution.put(replace(token, posture="standing"))


def first_aid(resolution: Resolution, party: Sequence[int]) -> None:
    """Binds every Scratch, if anyone is left standing to do it. Worse wounds take days."""
    living = [token for token in map(resolution.token, party) if not token.has("dead")]
    if all({"Incapacitated", "Near Death"} & {*sheet_of(token).wounds} for token in living):
        return
    for token in living:
        if "Scratch" in (wounds := sheet_of(token).wounds):
            resolution.put(with_fields(token, wounds=tuple(each for each in wounds if each != "Scratch")))
            resolution.log_public(t("fudge.scratches_bound", "{who}'s scratches are bound.", who=token.ref))


def rest(resolution: Resolution, party: Sequence[int]) -> None:
    for token in map(resolution.token, party):
        if token.has("exhausted") and not token.has("dead"):
            resolution.put(token.without_conditions("exhausted"))
            resolution.log_public(t("aftermath.rested", "{who} is rested.", who=token.ref))


def _refilled(weapon: Weapon) -> Weapon:
    short = weapon.shots is not None and (weapon.ammo or 0) < weapon.shots
    return replace(weapon, loaded=None if short else weapon.loaded, use=replace(weapon.use, readies=0))


def reload(resolution: Resolution, party: Sequence[int]) -> None:
    """Refills every weapon. What was thrown is gathered up."""
    for token in map(resolution.token, party):
        old = sheet_of(token).weapons
        new = tuple(map(_refilled, old))
        if new != old and not token.has("dead"):
            resolution.put(with_fields(token, weapons=new))
            resolution.log_public(t("aftermath.reloads", "{who} reloads.", who=token.ref))


AFTERMATH = Aftermath(stand_down, (Watch,), {"first_aid": first_aid, "rest": rest, "reload": reload}, get_up)
