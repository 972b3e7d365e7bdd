"""Diving for cover from a burst."""

from tacmap.geometry.hexes import FARTHEST, Hex, ring
from tacmap.geometry.paths import CLIMBABLE_YD, climb_yd
from tacmap.rules.common.space import has_floor
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.area.bursts import Burst, Victim, caught_by, victim_of
from tacmap.rules.gurps.combat.defence import DROP, arc_penalty, defenceless, dodge_score
from tacmap.rules.gurps.combat.defence_roll import choose_and_roll
from tacmap.rules.gurps.harm.falling import is_vehicle
from tacmap.rules.gurps.model.body import (
    armour,
    torso_of,
)
from tacmap.rules.gurps.model.places import figures_at
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.scene import Position, Token
from tacmap.schema import replace
from tacmap.text import t


def offer_dives(resolution: Resolution, burst: Burst) -> list[Victim]:
    """Lets each figure that a burst would catch dive for cover. Returns them all, as the burst then finds them."""
    caught = caught_by(resolution.scene, burst)
    stumbled = [token.id for token in caught if token.id != burst.struck and _dive_fails(resolution, burst, token.id)]
    victims = [victim_of(resolution.scene, burst, resolution.token(token.id)) for token in caught]
    resolution.caught_falling |= dict.fromkeys(stumbled, (len(resolution.lines), resolution.scene))
    for token_id in stumbled:
        resolution.put(resolution.token(token_id).dropped_prone())
    return victims


def _harm_at(resolution: Resolution, burst: Burst, token: Token, at: Hex) -> tuple[float, int]:
    """A sort key for how exposed a figure would be after diving to a hex. Less is better."""
    victim = victim_of(resolution.scene, burst, replace(token.dropped_prone(), hex=at))
    shown = sum(level != "covered" for level in victim.view.levels.values()) + 0.01 * (not victim.view.least_dr)
    return (shown / victim.divisor if victim.divisor else 0), -victim.yards


def _refuge(resolution: Resolution, burst: Burst, token: Token) -> Hex:
    scene = resolution.scene
    steps = [
        at
        for at in ring(token.hex, 1)
        if max(map(abs, at)) <= FARTHEST
        and climb_yd(scene.terrain, token.hex, at, token.altitude, token.level) <= CLIMBABLE_YD
        and (token.altitude or has_floor(scene, Position(at, token.level)))
        and all(each.id == token.id for each in figures_at(scene, Position(at, token.level)))
    ]
    return min(
        (token.hex, *([] if token.has("entangled") else steps)), key=lambda at: _harm_at(resolution, burst, token, at)
    )


def _in_danger(resolution: Resolution, burst: Burst, token: Token) -> bool:
    """Whether a figure that is not asked would think it worth diving."""
    victim, dice = victim_of(resolution.scene, burst, token), burst.damage.dice
    if victim.view.least_dr and (victim.view.concealed or dice is None or victim.view.least_dr >= dice.most):
        return False
    if victim.yards <= burst.footprint.fragment_yd or (victim.divisor and burst.footprint.wielded.resist):
        return True
    worn = armour(sheet_of(token), torso_of(sheet_of(token)), burst.damage)
    return bool(dice and victim.divisor and (dice.least + dice.most) // (2 * victim.divisor) > worn)


def _dive_fails(resolution: Resolution, burst: Burst, token_id: int) -> bool:
    """Offers a dive for cover, and moves a figure that makes it. Returns True if it tried and failed."""
    token = resolution.token(token_id)
    arc = arc_penalty(token, burst.by) if burst.by and burst.footprint.apex is not None else 0
    if (
        arc is None
        or defenceless(token)
        or token.posture == "prone"
        or token.vehicle
        or is_vehicle(resolution.scene, token)
    ):
        return False
    dive = {"dodge_and_drop": dodge_score(token, DROP, (arc, t("gurps.mod.flank", "Attacked from the side")))}
    wanted = burst.defence or ("dodge_and_drop" if _in_danger(resolution, burst, token) else "none")
    _, check = choose_and_roll(resolution, token, dive, wanted)
    if check is None:
        return False
    if check.success:
        resolution.put(replace(resolution.token(token_id).dropped_prone(), hex=_refuge(resolution, burst, token)))
        resolution.log_public(t("gurps.dives", "{who} dives for cover.", who=token.ref))
    else:
        resolution.log_public(t("gurps.dives_late", "{who} dives too late.", who=token.ref))
    return not check.success
