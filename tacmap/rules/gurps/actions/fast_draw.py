"""The `fast_draw` action: a roll that readies a weapon in no time, or else takes the usual Ready."""

import re

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Verdict
from tacmap.rules.engine.resolution import Refused, Resolution
from tacmap.rules.gurps.combat.maneuvers import (
    action_title,
    incapacity_refusals,
    log_put_away,
    snare_refusals,
    take_maneuver,
)
from tacmap.rules.gurps.model.hands import name_of, using
from tacmap.rules.gurps.model.in_hand import AnyWeapon, any_mode, is_natural, let_go_of
from tacmap.rules.gurps.model.melee_modes import with_melee
from tacmap.rules.gurps.model.sheet import Sheet, sheet_of, with_state, with_weapon
from tacmap.rules.gurps.model.weapon import Weapon
from tacmap.rules.gurps.model.wielded import GUNS, wield
from tacmap.rules.gurps.rolls import SHOCK, itemised_score, roll_against
from tacmap.scene import Scene, Token
from tacmap.text import t

FAST_DRAW = t("gurps.fast_draw", "Fast-Draw")
_SKILL = re.compile(r"fast[- ]draw\s*\((.+)\)", re.IGNORECASE)
_KINDS_OF = {
    "knife": "dagger",
    "sword": "rapier|sab(?:er|re)|katana|scimitar|cutlass",
    "two-handed sword": "greatsword",
}


def fast_draw_skill(sheet: Sheet, weapon: AnyWeapon) -> int | None:
    """The best Fast-Draw whose speciality fits a weapon: by its name or, for a gun, as Pistol or Long Arm."""
    if is_natural(weapon):
        return None
    name = weapon.name.lower()
    if isinstance(weapon, Weapon) and weapon.kind in GUNS:
        name = "long arm" if wield(weapon, sheet.st).two_handed else "pistol"

    def fits(speciality: str) -> bool:
        others = _KINDS_OF.get(speciality)
        return speciality not in ("ammo", "arrow") and bool(speciality in name or (others and re.search(others, name)))

    levels = (
        level for skill, level in sheet.skills.items() if (named := _SKILL.match(skill)) and fits(named[1].lower())
    )
    return max(levels, default=None)


def _drawn(token: Token, action: Action) -> tuple[AnyWeapon, int]:
    """The weapon and the skill. Raises Refused."""
    sheet = sheet_of(token)
    if (weapon := any_mode(sheet, action.weapon)) is None or (skill := fast_draw_skill(sheet, weapon)) is None:
        raise Refused(t("gurps.fast_draw.none", "{who} has no Fast-Draw for that weapon.", who=token.ref))
    return weapon, skill


def check_fast_draw(scene: Scene, action: Action) -> Verdict:
    token = scene.token(action.actor)
    _drawn(token, action)
    refusals = (*incapacity_refusals(token, "held_down"), *snare_refusals(scene, token, "arm", "hand"))
    return Verdict(action_title(token, FAST_DRAW), refusals, waits=False)


def fast_draw(resolution: Resolution, action: Action) -> None:
    before = resolution.token(action.actor)
    (weapon, skill), sheet = _drawn(before, action), sheet_of(before)
    named = name_of(weapon) if before.side == "players" else t("gurps.a_weapon", "a weapon")
    resolution.log_gm(
        t("gurps.readies_melee", "{who} readies {weapon}.", who=before.ref, weapon=name_of(weapon)),
        "heading",
        t("gurps.readies_melee", "{who} readies {weapon}.", who=before.ref, weapon=named),
    )
    grappled = (-4 * before.has("grappled"), t("gurps.condition.grappled", "Grappled"))
    lines = itemised_score(skill, FAST_DRAW, (-sheet.shock, SHOCK), grappled)
    check = roll_against(resolution, "fast_draw", FAST_DRAW, before, lines)
    token = with_state(using(before, weapon.id), in_hand=weapon.id)
    log_put_away(resolution, before, token)
    token = with_melee(with_weapon(token, weapon.id, ready=not check.fumble), weapon.id, ready=not check.fumble)
    resolution.put(let_go_of(token, weapon.id) if check.fumble else token)
    if check.fumble:
        resolution.log_public(t("gurps.drops", "{who} drops a weapon.", who=token.ref))
    if check.success:
        resolution.log_gm(t("gurps.fast_draw.made", "It takes no time."), "result")
    else:
        take_maneuver(resolution, token.id, "ready")
        resolution.log_gm(t("gurps.fast_draw.failed", "It takes the turn's Ready."), "result")
