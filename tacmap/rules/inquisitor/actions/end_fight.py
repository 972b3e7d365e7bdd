"""The end of a fight: what passes, and first aid, rest and reloading."""

from collections.abc import Sequence

from tacmap.rules.api.aftermath import Aftermath
from tacmap.rules.common.weapons import find_weapon
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.inquisitor.actions.treat import MOST_LEVELS_HEALED, with_injury_level
from tacmap.rules.inquisitor.model.effects import DroppedWeapon, Watch
from tacmap.rules.inquisitor.model.injuries import current_injuries
from tacmap.rules.inquisitor.model.sheet import TurnRecord, sheet_of, with_fields, with_weapon
from tacmap.rules.inquisitor.model.weapon import parse_reload
from tacmap.scene import Token
from tacmap.schema import replace
from tacmap.text import t


def stand_down(token: Token) -> Token:
    """Ends a figure's aim, stun, pinning, fires and close combat."""
    calm = with_fields(
        token,
        aim=None,
        this_turn=TurnRecord(),
        last_pace=None,
        last_yd=0,
        engaged=(),
        pressed=False,
        stun_turns=0,
        fires=(),
    )
    return calm.without_conditions("pinned", "stunned")


def get_up(resolution: Resolution, token: Token) -> None:
    """Has a figure pick up its own weapons, and stand unless an injury keeps it crawling."""
    token = _gathered(resolution, token)
    crawls = any(row.crawling for row in current_injuries(sheet_of(token)))
    resolution.put(token if crawls else replace(token, posture="standing"))


def _living(resolution: Resolution, party: Sequence[int]) -> list[Token]:
    return [token for token in map(resolution.token, party) if not token.has("dead")]


def first_aid(resolution: Resolution, party: Sequence[int]) -> None:
    """Heals every location as far as tending can. With time to try again, no test is needed."""
    living = _living(resolution, party)
    if all(token.has("unconscious", "out_of_action") for token in living):
        return
    for token in living:
        sheet, tended = sheet_of(token), token
        worst = {location: max(level, sheet.worst.get(location, 0)) for location, level in sheet.injuries.items()}
        for location, level in sheet.injuries.items():
            tended = with_injury_level(tended, location, min(level, worst[location] - MOST_LEVELS_HEALED))
        if sheet_of(tended).injuries != sheet.injuries:
            resolution.put(with_fields(tended, worst=sheet.worst | worst))
            resolution.log_public(t("inq.tended", "{who}'s wounds are tended.", who=token.ref))


def rest(resolution: Resolution, party: Sequence[int]) -> None:
    """Clears the injury total, as turn after turn of recovery would, and wakes the unconscious."""
    for token in _living(resolution, party):
        if (sheet_of(token).injury_total or token.has("unconscious")) and not token.has("out_of_action"):
            resolution.put(with_fields(token, injury_total=0).without_conditions("unconscious"))
            resolution.log_public(t("aftermath.rested", "{who} is rested.", who=token.ref))


def reload(resolution: Resolution, party: Sequence[int]) -> None:
    """Picks up a figure's own dropped weapons, clears jams, and refills whatever can be reloaded."""
    for token in _living(resolution, party):
        armed = _gathered(resolution, token)
        for weapon in sheet_of(armed).weapons:
            if not (weapon.destroyed or weapon.dropped):
                short = not weapon.thrown and (weapon.rounds or 0) < (weapon.shots or 0)
                refills = short and parse_reload(weapon.reload).way != "never"
                loaded = weapon.shots if refills else weapon.loaded
                armed = with_weapon(armed, weapon.id, jammed=0, reloading=0, loaded=loaded)
        if sheet_of(armed) != sheet_of(token):
            resolution.put(armed)
            resolution.log_public(t("aftermath.reloads", "{who} reloads.", who=token.ref))


def _gathered(resolution: Resolution, token: Token) -> Token:
    for lying in resolution.scene.effects_of(DroppedWeapon):
        own = find_weapon(sheet_of(token).carried, (lying.melee or lying.weapon).id)
        if lying.owner == token.id and own and own.dropped and own.name == lying.name:
            resolution.swap_effect(lying, None)
            token = with_weapon(token, own.id, dropped=False)
    return token


AFTERMATH = Aftermath(stand_down, (Watch,), {"first_aid": first_aid, "rest": rest, "reload": reload}, get_up)
