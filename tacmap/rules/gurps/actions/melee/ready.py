"""The Ready of a melee weapon: drawing it, changing its reach or hand, and pulling it out of a wound."""

from typing import Annotated, Literal

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Refusal, Verdict
from tacmap.rules.common.figures import range_between
from tacmap.rules.engine.resolution import Refused, Resolution
from tacmap.rules.gurps.combat.maneuvers import cannot, log_put_away, simple_verdict, snare_refusals, take_maneuver
from tacmap.rules.gurps.harm.apply import injure
from tacmap.rules.gurps.melee.setup import mode_for
from tacmap.rules.gurps.model.body import torso_of
from tacmap.rules.gurps.model.hands import using, with_in_hand
from tacmap.rules.gurps.model.in_hand import let_go_of
from tacmap.rules.gurps.model.melee_modes import Mode, in_off_hand, melee_in_hand, with_melee
from tacmap.rules.gurps.model.sheet import sheet_of, state_of, with_state
from tacmap.rules.gurps.model.state import CONDITIONS, MANEUVERS, OUT
from tacmap.rules.gurps.rolls import ST, dexterity, itemised_score, roll_against
from tacmap.scene import Scene, Token
from tacmap.schema import Field, Record
from tacmap.text import t

PULL_FREE = t("gurps.pull_free", "Pull the weapon free")


class ReadyMeleeOptions(Record, frozen=True):
    hand: Literal["right", "left"] = "right"
    grip: Annotated[int | None, Field(low=0, high=999)] = None
    """The reach to hold it at, for a weapon marked `*`."""


def check_ready_melee(scene: Scene, action: Action) -> Verdict:
    token, options = scene.token(action.actor), action.options
    mode, refusals = mode_for(token, action), [*snare_refusals(scene, token, "arm", "hand")]
    if mode.weapon.unarmed:
        raise Refused(t("gurps.ready.unarmed", "{weapon} needs no readying.", weapon=mode.label))
    if options.grip is not None and options.grip not in mode.reaches:
        text = t("gurps.ready.no_reach", "{weapon} has no reach {yards}.", weapon=mode.label, yards=options.grip)
        raise Refused(text, "grip")
    if token.has("held_down"):
        refusals.append(cannot(token, CONDITIONS["held_down"]))
    if mode.weapon.broken and (why := mode.trouble):
        refusals.append(
            Refusal(t("gurps.melee.unusable", "{weapon} cannot be used: {why}.", weapon=mode.label, why=why))
        )
    if options.hand == "left" and mode.sheet.shield_db:
        refusals.append(Refusal(t("gurps.ready.shield_hand", "The left hand holds a shield.")))
    return simple_verdict(token, MANEUVERS["ready"], *refusals)


def ready_melee(resolution: Resolution, action: Action) -> None:
    """Readies a weapon in one hand, and puts away what was there."""
    token = take_maneuver(resolution, action.actor, "ready")
    mode, left = mode_for(token, action), action.options.hand == "left"
    text = t("gurps.readies_melee", "{who} readies {weapon}.", who=token.ref, weapon=mode.label)
    veiled = t("gurps.readies_melee", "{who} readies {weapon}.", who=token.ref, weapon=t("gurps.a_weapon", "a weapon"))
    resolution.log_gm(text, "heading", text if token.side == "players" else veiled)
    if mode.weapon.stuck_in is not None:
        _pull_free(resolution, token, mode)
        return
    if _in_close_combat(resolution.scene, token):
        label = t("gurps.roll.ready_close", "Readying in close combat")
        if not roll_against(resolution, "ready", label, token, dexterity(token)).success:
            resolution.log_public(t("gurps.gets_nowhere", "{who} gets nowhere.", who=token.ref))
            return
    if state_of(token).grasp:
        armed = with_in_hand(token, mode.weapon, "left") if left else using(token, mode.id)
        log_put_away(resolution, token, armed)
        token = armed
    else:
        before = in_off_hand(mode.sheet) if left else melee_in_hand(mode.sheet)
        if before and before.item != mode.item and not before.weapon.unarmed:
            token = with_melee(token, before.id, ready=False, stuck_in=None)
        token = with_state(token, off_hand=mode.id) if left else token
    token = with_melee(token, mode.id, ready=True, grip=action.options.grip)
    resolution.put(token if left else with_state(token, in_hand=mode.id))


def _in_close_combat(scene: Scene, token: Token) -> bool:
    foes = (each for each in scene.tokens if each.opposes(token) and each.level == token.level and not each.has(*OUT))
    return any(range_between(token, each) == 0 for each in foes)


def _pull_free(resolution: Resolution, token: Token, mode: Mode) -> None:
    check = roll_against(resolution, "pull", PULL_FREE, token, itemised_score(mode.sheet.st_now, ST))
    if check.fumble:
        resolution.put(with_melee(let_go_of(token, mode.id), mode.id, stuck_in=None, ready=False))
        resolution.log_public(t("gurps.loses_stuck", "{who} lets go of the stuck weapon.", who=token.ref))
    elif not check.success:
        resolution.log_public(t("gurps.gets_nowhere", "{who} gets nowhere.", who=token.ref))
    else:
        resolution.put(with_melee(token, mode.id, stuck_in=None, ready=True))
        resolution.log_public(t("gurps.comes_free", "{who}'s weapon comes free.", who=token.ref))
        victim, injury = resolution.scene.find(mode.weapon.stuck_in), state_of(token).stuck_injury // 2
        if victim and injury and "no_pick_injury" not in resolution.scene.switches.optional:
            injure(resolution, victim.id, torso_of(sheet_of(victim)), injury)
