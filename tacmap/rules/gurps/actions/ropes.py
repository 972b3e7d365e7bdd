"""Pulling or releasing a rope, and struggling or cutting free of a net, bolas, lariat or harpoon."""

from typing import Annotated

import numpy as np

from tacmap.geometry.hexes import distance
from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Refusal, Verdict
from tacmap.rules.engine.resolution import Refused, Resolution
from tacmap.rules.gurps.combat.maneuvers import (
    action_title,
    incapacity_refusals,
    second_action_warnings,
    simple_verdict,
    snares_on,
    take_maneuver,
)
from tacmap.rules.gurps.harm.apply import roll_damage
from tacmap.rules.gurps.harm.formula import Blow, Protection, multiplier
from tacmap.rules.gurps.model.body import free_hands
from tacmap.rules.gurps.model.effects import Snare
from tacmap.rules.gurps.model.notation.damage import Damage, parse_damage
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.rules.gurps.rolls import ST, dexterity, itemised_score, quick_contest, roll_against
from tacmap.rules.gurps.special.bindings import strain_against
from tacmap.rules.gurps.special.snares import cord_protection
from tacmap.rules.gurps.special.tethers import (
    CONTEST_OF_ST,
    change_snare,
    go_slack,
    pulling_side,
    ropes_of,
    tear_out_harpoon,
    wrest_rope,
)
from tacmap.scene import Scene, Token
from tacmap.schema import Field, Record, replace
from tacmap.text import t

ESCAPE = t("gurps.escape", "Struggle free")
CUT = t("gurps.cut", "Cut free")
PULL = t("gurps.pull", "Pull the rope")
RELEASE = t("gurps.release", "Let go of the rope")
_SUCCESSES = _FAILURES = 3


class CutOptions(Record, frozen=True):
    damage: Annotated[str, Field(check=parse_damage)] = "1d cr"


def _wrench(resolution: Resolution, who: Token, harpoon: Snare) -> None:
    check = roll_against(
        resolution,
        "wrench",
        t("gurps.roll.wrench", "Freeing the harpoon"),
        who,
        itemised_score(sheet_of(who).st_now, ST),
    )
    if check.success:
        tear_out_harpoon(resolution, harpoon)
    elif check.fumble:
        change_snare(resolution, harpoon, replace(harpoon, stuck=True))
        resolution.log_public(t("gurps.stuck_fast", "The harpoon is stuck for good."))
    else:
        resolution.log_public(t("gurps.barb_holds", "The harpoon holds."))


def _rope(scene: Scene, action: Action) -> Snare:
    token = scene.token(action.actor)
    if not (ropes := ropes_of(scene, token)):
        raise Refused(t("gurps.no_rope", "{who} holds no rope.", who=token.ref))
    return ropes[0]


def _for_good(snare: Snare) -> tuple[Refusal, ...]:
    return (Refusal(t("gurps.must_cut", "It will come free only by cutting.")),) if snare.stuck else ()


def check_pull(scene: Scene, action: Action) -> Verdict:
    return simple_verdict(scene.token(action.actor), PULL, *_for_good(_rope(scene, action)))


def pull(resolution: Resolution, action: Action) -> None:
    """Hauls on a held rope: a ST roll to free a harpoon, or a Contest of ST to pin a lariat's victim."""
    rope, holder = _rope(resolution.scene, action), take_maneuver(resolution, action.actor, "ready")
    victim = resolution.token(rope.owner)
    resolution.log_public(t("gurps.pulls", "{who} hauls on the rope.", who=holder.ref), "heading")
    if rope.what == "harpoon":
        _wrench(resolution, holder, rope)
        return
    neck = (-5 * (rope.part == "neck"), t("gurps.place.neck", "Neck"))
    won = quick_contest(
        resolution,
        CONTEST_OF_ST,
        pulling_side(holder, rope),
        (victim, itemised_score(sheet_of(victim).st_now, ST, neck)),
    )
    if won < 0:
        wrest_rope(resolution, rope)
        return
    resolution.swap_effect(rope, replace(rope, kept=True))
    if won:
        resolution.put(victim.with_conditions("pinned", *(["suffocating"] if rope.part == "neck" else [])))
        resolution.log_public(t("gurps.held_fast", "{who} is held fast.", who=victim.ref))
    else:
        resolution.log_public(t("gurps.rope_tie", "Neither gives way, and the rope stays taut."))


def check_release(scene: Scene, action: Action) -> Verdict:
    _rope(scene, action)
    return Verdict(action_title(scene.token(action.actor), RELEASE), waits=False)


def release(resolution: Resolution, action: Action) -> None:
    resolution.log_public(
        t("gurps.lets_go", "{who} lets go of the rope.", who=resolution.token(action.actor).ref), "heading"
    )
    go_slack(resolution, _rope(resolution.scene, action))


def _snare(scene: Scene, token: Token) -> Snare:
    if not (snares := snares_on(scene, token)):
        raise Refused(t("gurps.not_snared", "Nothing holds {who}.", who=token.ref))
    return snares[0]


def _hands(scene: Scene, token: Token) -> int:
    tied = sum(each.what in ("bolas", "lariat") and each.part in ("arm", "hand") for each in snares_on(scene, token))
    return free_hands(sheet_of(token)) - tied


def check_escape(scene: Scene, action: Action) -> Verdict:
    token = scene.token(action.actor)
    snare = _snare(scene, token)
    reasons = [t("gurps.no_free_hand", "{who} needs a free hand.", who=token.ref)] if _hands(scene, token) < 1 else []
    if snare.what == "binding":
        return simple_verdict(token, ESCAPE)
    if snare.what == "lariat" and not snare.small and scene.find(snare.holder):
        reasons.append(t("gurps.taut", "A taut lariat must be cut."))
    return simple_verdict(token, ESCAPE, *_for_good(snare), *map(Refusal, reasons))


def escape(resolution: Resolution, action: Action) -> None:
    """Makes one attempt to get free: ST against a harpoon or a Binding, or else DX, which must succeed three times."""
    token = take_maneuver(resolution, action.actor, "ready", rooted=True)
    snare, traits = _snare(resolution.scene, token), sheet_of(token).traits
    resolution.log_public(t("gurps.struggles", "{who} struggles to get free.", who=token.ref), "heading")
    if snare.what == "harpoon":
        _wrench(resolution, token, snare)
        return
    if snare.what == "binding":
        strain_against(resolution, token, snare)
        return
    beast, clumsy = -6 if "hooves" in traits else -3 * ("paws" in traits), t("gurps.mod.clumsy", "Lacks two hands")
    lines = dexterity(token, (beast, clumsy))
    if snare.what == "net":
        net = (-1 if snare.small else -4, t("gurps.kind.net", "Net"))
        lines = dexterity(token, net, (-2 * bool(beast or _hands(resolution.scene, token) < 2), clumsy))
    if not roll_against(resolution, "escape", ESCAPE, token, lines).success:
        stuck = snare.what == "net" and snare.failures + 1 >= _FAILURES
        change_snare(resolution, snare, replace(snare, failures=snare.failures + 1, stuck=stuck))
        if stuck:
            resolution.log_public(t("gurps.hopelessly", "{who} is so tangled that the net must be cut.", who=token.ref))
        else:
            resolution.log_public(t("gurps.still_caught", "{who} is still entangled.", who=token.ref))
    elif snare.successes + 1 < _SUCCESSES:
        change_snare(resolution, snare, replace(snare, successes=snare.successes + 1, failures=0))
        resolution.log_gm(
            t("gurps.loosens", "That is {done} of the 3 successes needed.", done=snare.successes + 1), "result"
        )
    else:
        change_snare(resolution, snare, None)
        resolution.log_public(t("gurps.is_free", "{who} is free.", who=token.ref))


def _captive(scene: Scene, action: Action) -> Token:
    return scene.token(action.targets[0] if action.targets else action.actor)


def check_cut(scene: Scene, action: Action) -> Verdict:
    token, captive = scene.token(action.actor), _captive(scene, action)
    _snare(scene, captive)
    far = Refusal(t("gurps.captive_far", "{whom} is out of reach.", whom=captive.ref))
    refusals = (
        *incapacity_refusals(token),
        *([far] if distance(token.hex, captive.hex) > 1 + token.radius + captive.radius else []),
    )
    return Verdict(action_title(token, CUT), refusals, warnings=second_action_warnings(token))


def cut(resolution: Resolution, action: Action) -> None:
    """Rolls damage against the snare on the actor or the target, and removes it at 0 HP."""
    token, captive = take_maneuver(resolution, action.actor, "attack"), _captive(resolution.scene, action)
    snare, blow = (
        _snare(resolution.scene, captive),
        Blow(parse_damage(action.options.damage).settled(sheet_of(token).st_now)),
    )
    own = t("gurps.cuts_own", "{who} tries to cut free.", who=token.ref)
    other = t("gurps.cuts_other", "{who} tries to cut {whom} free.", who=token.ref, whom=captive.ref)
    resolution.log_public(own if captive.id == token.id else other, "heading")
    protection = cord_protection("net" if snare.small else snare.what, blow)
    if snare.what == "binding":
        protection = Protection(0, blow.against(snare.dr), multiplier("homogenous", "torso", Blow(Damage())))
    injury = int(protection.injury(np.array([roll_damage(resolution, blow, token, None, "rope_damage")]))[0])
    resolution.log_gm(
        t(
            "gurps.rope_damaged",
            "The cords take {injury} damage: {hp} HP left.",
            injury=injury,
            hp=max(0, snare.hp - injury),
        ),
        "result",
    )
    if injury < snare.hp:
        change_snare(resolution, snare, replace(snare, hp=snare.hp - injury))
    else:
        change_snare(resolution, snare, None)
        resolution.log_public(t("gurps.is_free", "{who} is free.", who=captive.ref))
