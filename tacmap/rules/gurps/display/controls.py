"""The controls that go with an attack."""

from collections.abc import Iterator

from tacmap.rules.gurps.combat.defence import DEFENCES, defence_used, likely_response, open_defences
from tacmap.rules.gurps.model.options import NOBODY
from tacmap.rules.gurps.model.state import MANEUVERS
from tacmap.rules.gurps.ranged.incoming import incoming_shot
from tacmap.rules.gurps.ranged.modifiers import speed_of
from tacmap.rules.gurps.ranged.setup import Attack
from tacmap.rules.gurps.ranged.shot import Shot
from tacmap.schema import Choice, Control, replace
from tacmap.text import Text, t, verbatim

SHOTS = t("gurps.control.shots", "Shots")
DEFENCE = t("gurps.control.defence", "Defence")


def switch(key: str, label: Text, value: bool, folded: bool = True) -> Control:
    """An on/off control for the option named `key`."""
    return Control(key, label, "switch", value, folded=folded)


def shots_control(attack: Attack, shots: int) -> tuple[Control, ...]:
    wielded = attack.wielded
    return (
        (Control("shots", SHOTS, "number", shots, low=wielded.least_shots, high=max(1, wielded.most_shots)),)
        if wielded.rof.most > 1
        else ()
    )


def shooter_controls(attack: Attack, maneuvers: bool = True) -> Iterator[Control]:
    wielded, options = attack.wielded, attack.options
    if wielded.per_point:
        yield Control("points", t("gurps.control.points", "Energy"), "number", options.points, low=1, high=1000)
    if wielded.missile_spell or wielded.weapon.fp_cost is not None:
        yield Control("fp", t("gurps.fp_cost", "FP cost"), "number", attack.fp_cost, low=0, high=1000)
    if wielded.homes:
        return
    if maneuvers:
        choices = tuple(Choice(key, MANEUVERS[key]) for key in ("attack", "determined", "move_and_attack", "pop_up"))
        yield Control("maneuver", t("gurps.control.maneuver", "Manoeuvre"), "choice", attack.maneuver, choices)
    if attack.aim and not attack.aim.braced and not (wielded.on_bipod(attack.shooter) or wielded.on_tripod):
        yield switch("braced", t("gurps.braced", "Braced"), options.braced, folded=False)
    if wielded.weapon.laser:
        yield switch("laser", t("gurps.laser", "Laser sight"), options.laser)
    yield switch("off_hand", t("gurps.off_hand", "Off hand"), options.off_hand)


def defence_control(attack: Attack, allowed: tuple[str, ...], folded: bool = False) -> Control:
    choices = tuple(Choice(key, label) for key, label in DEFENCES.items() if key in (*allowed, "none"))
    value = defence_used(attack.options.defense, dict.fromkeys(allowed))
    return Control("defense", DEFENCE, "choice", value, choices, folded=folded)


def controls_for(shot: Shot) -> tuple[Control, ...]:
    return (*shots_control(shot.attack, shot.shots), *shooter_controls(shot.attack), *_target_controls(shot))


def _target_controls(shot: Shot) -> Iterator[Control]:
    attack, wielded, target, options = shot.attack, shot.wielded, shot.target.token, shot.attack.options
    if target and not wielded.spreads and (defences := open_defences(incoming := incoming_shot(shot, target), target)):
        yield replace(defence_control(attack, tuple(defences)), value=likely_response(incoming, target).choice)
    if shot.blind and not shot.has_locations:
        yield switch("through_cover", t("gurps.control.blind", "Attack blind"), options.through_cover, folded=False)
    if wielded.setting(shot.shots).pellets > 1:
        borderline = 10 * shot.range_yd == wielded.range.half
        yield switch("close", t("gurps.control.close", "Pellets bunched"), shot.bunched, folded=not borderline)
    if shot.has_locations and wielded.pierces:
        yield switch("chinks", t("gurps.mod.chinks", "Chink in armour"), options.chinks)
    if target:
        speed = speed_of(attack, target)
        yield Control(
            "speed", t("gurps.control.speed", "Target's speed"), "number", speed, low=0, high=99_999, folded=True
        )
    if (
        wielded.pierces
        and not wielded.scatters
        and attack.scene.switches.overpenetration
        and (target or shot.target.cover)
    ):
        yield _behind_control(shot)


def _behind_control(shot: Shot) -> Control:
    scene, at = shot.attack.scene, shot.target.at
    near = [each for each in scene.tokens if abs(each.hex[0] - at[0]) <= 3 and abs(each.hex[1] - at[1]) <= 3]
    others = {each.id: each for each in (*(b.token for b in shot.beyond), *near)}
    ruled_out = (shot.shooter.id, shot.target.token and shot.target.token.id)
    choices = (
        Choice("", t("gurps.behind.rules", "By the line")),
        Choice(NOBODY, t("gurps.behind.nobody", "Nobody")),
        *(Choice(each.name, verbatim(each.name)) for each in others.values() if each.id not in ruled_out),
    )
    label = t("gurps.control.behind", "Passes through to")
    return Control("behind", label, "choice", shot.attack.options.behind, choices, folded=True)
