"""The heading of a melee attack in the log, and the lines that tell its blows apart."""

from tacmap.rules.engine.blows import NamedBlow
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.combat.looks import melee_looks
from tacmap.rules.gurps.melee.options import MELEE_MANEUVERS
from tacmap.rules.gurps.melee.setup import Strike
from tacmap.rules.gurps.model.melee_modes import BUILT_IN, Mode
from tacmap.text import Text, t


def _with(strike: Strike, weapon: Text) -> Text:
    who, whom = strike.attacker.ref, strike.target.ref
    return t("gurps.strikes_with", "{who} strikes at {whom} with {weapon}.", who=who, whom=whom, weapon=weapon)


def _named(mode: Mode) -> Text:
    return melee_looks(mode.weapon) if mode.id in BUILT_IN else mode.label


def _seen_as(strike: Strike, mode: Mode) -> Text:
    """What the players call a weapon: their own by its name, and a foe's only by its kind."""
    return _named(mode) if strike.attacker.side == "players" else melee_looks(mode.weapon)


def _public_heading(strike: Strike) -> Text:
    """Names the weapon of a single blow at a foe. Each of several names its own."""
    if len(strike.swings) > 1:
        return t("gurps.sets_upon", "{who} attacks {whom}.", who=strike.attacker.ref, whom=strike.target.ref)
    return _with(strike, _seen_as(strike, strike.swings[0].mode if strike.follows else strike.mode))


def announce_turning(resolution: Resolution, strike: Strike) -> None:
    """Logs the heading of the blows at a further foe."""
    text = t("gurps.turns_on", "{who} turns on {whom}.", who=strike.attacker.ref, whom=strike.target.ref)
    resolution.log_gm(text, "heading", _public_heading(strike))
    if len(strike.swings) == 1:
        resolution.log_gm(_with(strike, _named(strike.swings[0].mode)), "result")


def announce_blow(resolution: Resolution, strike: Strike, mode: Mode, number: int, count: int) -> None:
    """Begins one of several blows at a foe: logs it, and names it in the questions that follow.

    They are counted for each foe, since one count for all would give away a foe who is out of sight.
    """
    if count > 1:
        who, whom = strike.attacker.ref, strike.target.ref
        resolution.blow = blow = NamedBlow(number, count, who, whom, mode.label, _seen_as(strike, mode))
        text = t("gurps.next_blow", "Blow {n}: {weapon}.", n=number, weapon=mode.label)
        resolution.log_gm(text, "result", blow.opening)


def announce(resolution: Resolution, strike: Strike) -> None:
    """Logs who does what to whom. The players read only the kind of a foe's weapon, and take a Feint for a blow."""
    who, whom, mode = strike.attacker.ref, strike.target.ref, strike.mode
    own = strike.attacker.side == "players"
    text = {
        "feint": t("gurps.feints", "{who} feints at {whom}.", who=who, whom=whom),
        "slam": t("gurps.slams", "{who} slams into {whom}.", who=who, whom=whom),
        "shove": t("gurps.shoves", "{who} shoves {whom}.", who=who, whom=whom),
        "grapple": t("gurps.grapples", "{who} grabs at {whom}.", who=who, whom=whom),
    }.get(strike.kind) or _with(strike, _named(mode))
    veiled = strike.kind == "strike" or (strike.kind == "feint" and not own)
    resolution.log_gm(text, "heading", _public_heading(strike) if veiled else text)
    if strike.maneuver != "attack":
        resolution.log_gm(
            t("gurps.melee.maneuver", "Manoeuvre: {maneuver}.", maneuver=MELEE_MANEUVERS[strike.maneuver])
        )
    resolution.exposure = dict.fromkeys((each.key for each in strike.open_locations), "exposed")
    resolution.exposure.update(dict.fromkeys(strike.barred, "covered"))
