"""The heading of a melee attack in the log."""

from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.combat.looks import melee_looks
from tacmap.rules.gurps.melee.options import MELEE_MANEUVERS
from tacmap.rules.gurps.melee.setup import Strike
from tacmap.rules.gurps.model.melee_modes import BUILT_IN
from tacmap.text import Text, t


def _with(strike: Strike, weapon: Text) -> Text:
    who, whom = strike.attacker.ref, strike.target.ref
    return t("gurps.strikes_with", "{who} strikes at {whom} with {weapon}.", who=who, whom=whom, weapon=weapon)


def announce(resolution: Resolution, strike: Strike) -> None:
    """Logs who does what to whom. The players read only the kind of a foe's weapon, and take a Feint for a blow."""
    who, whom, mode = strike.attacker.ref, strike.target.ref, strike.mode
    own = strike.attacker.side == "players"
    named = melee_looks(mode.weapon) if mode.id in BUILT_IN else mode.label
    text = {
        "feint": t("gurps.feints", "{who} feints at {whom}.", who=who, whom=whom),
        "slam": t("gurps.slams", "{who} slams into {whom}.", who=who, whom=whom),
        "shove": t("gurps.shoves", "{who} shoves {whom}.", who=who, whom=whom),
        "grapple": t("gurps.grapples", "{who} grabs at {whom}.", who=who, whom=whom),
    }.get(strike.kind) or _with(strike, named)
    veiled = not own and strike.kind in ("strike", "feint")
    resolution.log_gm(text, "heading", _with(strike, melee_looks(mode.weapon)) if veiled else text)
    if strike.maneuver != "attack":
        resolution.log_gm(
            t("gurps.melee.maneuver", "Manoeuvre: {maneuver}.", maneuver=MELEE_MANEUVERS[strike.maneuver])
        )
    resolution.exposure = dict.fromkeys((each.key for each in strike.open_locations), "exposed")
    resolution.exposure.update(dict.fromkeys(strike.barred, "covered"))
