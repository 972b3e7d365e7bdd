"""Who holds whom in a grapple, and how a hold ends."""

from tacmap.rules.common.figures import range_between
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.combat.maneuvers import binding_on
from tacmap.rules.gurps.model.melee_modes import listed_modes, skill_bonus, with_melee
from tacmap.rules.gurps.model.sheet import sheet_of, state_of, with_state
from tacmap.rules.gurps.model.state import OUT
from tacmap.scene import Scene, Token
from tacmap.text import t


def held_by(scene: Scene, holder: Token) -> Token | None:
    """The figure that this one has hold of. Clearing Grappled by hand, or parting the two, ends the hold."""
    hold = state_of(holder).hold
    victim = scene.find(hold.target) if hold and not holder.has(*OUT) else None
    together = victim and victim.level == holder.level and range_between(holder, victim) == 0
    return victim if victim and together and victim.has("grappled") else None


def holders_of(scene: Scene, victim: Token) -> list[Token]:
    if not victim.has("grappled"):
        return []
    return [each for each in scene.tokens if (held := held_by(scene, each)) and held.id == victim.id]


def grappling_st(token: Token) -> int:
    """ST in a grapple, with Lifting ST and the bonus for Wrestling or Sumo."""
    sheet = sheet_of(token)
    return sheet.st_now + sheet.lifting_st + max(skill_bonus(sheet, "wrestling"), skill_bonus(sheet, "sumo wrestling"))


def joint_st(holders: list[Token]) -> int:
    """The best holder's ST, and a fifth of each helper's."""
    best, *helpers = sorted(map(grappling_st, holders), reverse=True)
    return best + sum(each // 5 for each in helpers)


def is_held_in_place(scene: Scene, token: Token) -> bool:
    """Whether a grapple stops the figure from moving. One twice as strong as its holders walks out of it."""
    if not token.has("grappled", "held_down"):
        return False
    if binding_on(scene, token):
        return True
    holders = holders_of(scene, token)
    return token.has("held_down") or not holders or grappling_st(token) < 2 * joint_st(holders)


def release(resolution: Resolution, holder_id: int) -> None:
    """Ends a figure's hold, and frees its victim as far as nobody else holds him."""
    holder = resolution.token(holder_id)
    if (hold := state_of(holder).hold) is None:
        return
    resolution.put(with_state(holder, hold=None))
    if (victim := resolution.scene.find(hold.target)) is None:
        return
    others = [state_of(each).hold for each in holders_of(resolution.scene, victim)]
    if not any(each and each.pin for each in others):
        victim = resolution.put(victim.without_conditions("held_down"))
    if not others and victim.has("grappled") and not binding_on(resolution.scene, victim):
        resolution.put(victim.without_conditions("grappled"))
        resolution.log_public(t("gurps.no_longer_held", "{who} is no longer held.", who=victim.ref))


def settle_holds(resolution: Resolution) -> None:
    """Ends the holds that an action has broken, and takes a stuck weapon from one whom it has carried out of reach."""
    for token_id in [each.id for each in resolution.scene.tokens if state_of(each).hold or sheet_of(each).melee]:
        if held_by(resolution.scene, resolution.token(token_id)) is None:
            release(resolution, token_id)
        token = resolution.token(token_id)
        for mode in {each.item: each for each in listed_modes(sheet_of(token)) if each.weapon.stuck_in}.values():
            victim = resolution.scene.find(mode.weapon.stuck_in)
            if victim is None or range_between(token, victim) > mode.longest:
                token = resolution.put(with_melee(token, mode.id, stuck_in=None, ready=False))
                resolution.log_public(t("gurps.loses_stuck", "{who} lets go of the stuck weapon.", who=token.ref))
