"""What every manoeuvre has in common: who may act, and what acting uses up."""

from tacmap.rules.api.plan import Refusal, Verdict
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.harm.afflictions import is_paralysed
from tacmap.rules.gurps.harm.death import keeps_awake
from tacmap.rules.gurps.harm.falling import cease_fire, lose_aim, put_out_of_action
from tacmap.rules.gurps.model.attacks import attack_under_way
from tacmap.rules.gurps.model.effects import NET_HP, Snare
from tacmap.rules.gurps.model.hands import things_held
from tacmap.rules.gurps.model.sheet import sheet_of, state_of, with_state
from tacmap.rules.gurps.model.state import CONDITIONS, MANEUVERS, OUT, PARALYSED
from tacmap.rules.gurps.rolls import WILL, itemised_score, roll_against
from tacmap.scene import Scene, Token
from tacmap.text import Text, t


def cannot(token: Token, why: Text) -> Refusal:
    return Refusal(t("gurps.cannot", "{who} cannot do that now: {why}.", who=token.ref, why=why))


def incapacity_refusals(token: Token, *conditions: str) -> tuple[Refusal, ...]:
    """Why a figure can take no manoeuvre, or none that these further conditions rule out."""
    state = state_of(token)
    reasons = [CONDITIONS[each] for each in (*OUT, "stunned", *conditions) if token.has(each)]
    if is_paralysed(token):
        reasons.insert(0, PARALYSED)
    if state.off_balance and state.up:
        reasons.append(t("gurps.badge.off_balance", "Off balance"))
    if state.dazed:
        reasons.append(t("gurps.badge.dazed", "Dazed"))
    return tuple(cannot(token, reason) for reason in reasons[:1])


def snares_on(scene: Scene, token: Token) -> list[Snare]:
    """The nets, ropes and harpoons that hold a figure.

    Its conditions decide: clearing one by hand frees the figure, and setting Entangled by hand nets it.
    """
    snares = [snare for snare in scene.effects_of(Snare) if snare.owner == token.id]
    ropes = [snare for snare in snares if snare.what != "harpoon"] or [Snare(token.id, "net", hp=NET_HP)]
    return ropes * token.has("entangled") + [s for s in snares if s.what == "harpoon" and token.has("harpooned")]


def binding_on(scene: Scene, token: Token) -> Snare | None:
    """The Binding that holds a figure, if any."""
    return next((each for each in snares_on(scene, token) if each.what == "binding"), None)


def roped_by(scene: Scene, thrower: Token, weapon_id: int) -> Token | None:
    """The figure still caught in the thrower's lariat with this id, taut or limp."""
    ropes = (
        each
        for each in scene.effects_of(Snare)
        if (each.what, each.thrower, each.weapon_id) == ("lariat", thrower.id, weapon_id)
    )
    return next((victim for each in ropes if (victim := scene.token(each.owner)).has("entangled")), None)


def snare_refusals(scene: Scene, token: Token, *parts: str) -> tuple[Refusal, ...]:
    """A refusal if a net holds the figure, or a rope holds one of these parts."""
    held = any(s.what == "net" or (s.what != "harpoon" and s.part in parts) for s in snares_on(scene, token))
    return (cannot(token, CONDITIONS["entangled"]),) if held else ()


def second_action_warnings(token: Token, attacks: bool = False) -> tuple[Text, ...]:
    """A warning if the figure has acted, unless it `attacks` again and has Extra Attacks left."""
    state = state_of(token)
    if not (state.acted and state.maneuver) or (attacks and attack_under_way(sheet_of(token))):
        return ()
    maneuver = MANEUVERS[state.maneuver]
    return (
        t("gurps.second_action", "{who} has already acted this turn ({maneuver}).", who=token.ref, maneuver=maneuver),
    )


def step_refusals(token: Token) -> tuple[Refusal, ...]:
    """A refusal if the figure has already moved more than a step this turn."""
    sheet = sheet_of(token)
    reason = t("gurps.over_a_step", "{who} has moved more than the step that this allows.", who=token.ref)
    return (Refusal(reason),) if sheet.state.moved_yd > sheet.step_yd else ()


def action_title(token: Token, what: Text) -> Text:
    return t("gurps.title.doing", "{who}: {what}", who=token.ref, what=what)


def simple_verdict(token: Token, what: Text, *refusals: Refusal) -> Verdict:
    """The Verdict for a manoeuvre that allows a step and needs no choices."""
    barred = (*incapacity_refusals(token), *refusals, *step_refusals(token))
    return Verdict(action_title(token, what), barred, waits=False, warnings=second_action_warnings(token))


def stays_conscious(resolution: Resolution, token_id: int) -> bool:
    """Rolls for a figure at 0 HP or 0 FP to stay conscious as it acts, once a turn.

    Returns False if it passes out.
    """
    token = resolution.token(token_id)
    sheet = sheet_of(token)
    spent = sheet.fatigue and sheet.fatigue >= sheet.full_fp
    if sheet.state.rolled_to_stay_conscious or token.has(*OUT) or not (sheet.hp_left <= 0 or spent):
        return True
    token = resolution.put(with_state(token, rolled_to_stay_conscious=sheet.state.up))
    label, will = t("gurps.roll.consciousness", "Staying conscious"), itemised_score(sheet.willpower, WILL)
    awake = sheet.hp_left > 0 or keeps_awake(resolution, token)
    if awake and (not spent or roll_against(resolution, "consciousness", label, token, will).success):
        return True
    put_out_of_action(resolution, token_id, "unconscious")
    return False


def take_maneuver(
    resolution: Resolution, token_id: int, maneuver: str, keeps_aim: bool = False, rooted: bool = False
) -> Token:
    """Records a figure's manoeuvre, ends its waiting fire and usually its aim, and returns the token.

    `rooted` forbids even a step. A figure that acts out of turn gets a fresh movement allowance, since no End Turn may
    ever come for it.
    """
    cease_fire(resolution, token_id)
    token = resolution.token(token_id)
    token = with_state(token if keeps_aim else lose_aim(token), poised=None, guard=None)
    if state_of(token).attacks and state_of(token).maneuver == "determined" and maneuver == "attack":
        maneuver = "determined"  # A further attack does not bring back the defences that the first gave up.
    if state_of(token).up:
        return resolution.put(with_state(token, maneuver=maneuver, acted=True, rooted=rooted))
    return resolution.put(with_state(token, maneuver=maneuver, moved_yd=0, spent=0.0, hurt=0, doubled=False))


def log_put_away(resolution: Resolution, before: Token, after: Token) -> None:
    kept = things_held(sheet_of(after))
    if gone := tuple(each for each in things_held(sheet_of(before)) if each not in kept):
        resolution.log_gm(t("gurps.hands.put_away", "Put away: {what}.", what=gone), "result")
