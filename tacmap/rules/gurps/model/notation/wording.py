"""Damage and its sources as messages, so that each window has them in its own language."""

from tacmap.rules.gurps.model.notation.damage_record import Damage
from tacmap.rules.gurps.model.notation.sources import DAMAGE_TERMS, TYPE_TERMS
from tacmap.text import Text, t, verbatim
from tacmap.text.terms import split_at_terms

SOURCE_TERMS = TYPE_TERMS | {
    "fire": t("gurps.source.fire", "fire"),
    "cold": t("gurps.source.cold", "cold"),
    "electricity": t("gurps.source.electricity", "electricity"),
    "acid": t("gurps.source.acid", "acid"),
    "poison": t("gurps.source.poison", "poison"),
    "metabolic_hazards": t("gurps.source.metabolic_hazards", "metabolic hazards"),
    "physical": t("gurps.source.physical", "physical"),
    "energy": t("gurps.source.energy", "energy"),
    "explosions": t("gurps.source.explosions", "explosions"),
    "lasers": t("gurps.source.lasers", "lasers"),
    "magic": t("gurps.source.magic", "magic"),
    "silver": t("gurps.source.silver", "silver"),
    "iron": t("gurps.source.iron", "iron"),
    "wood": t("gurps.source.wood", "wood"),
    "holy": t("gurps.source.holy", "holy"),
    "water": t("gurps.source.water", "water"),
    "sound": t("gurps.source.sound", "sound"),
    "radiation": t("gurps.source.radiation", "radiation"),
    "all": t("gurps.source.all", "all"),
}


def damage_text(damage: Damage) -> Text:
    """Returns damage as the books print it, with its types ready to be translated."""
    pieces = split_at_terms(str(damage) or "?", tuple(DAMAGE_TERMS))
    rest: Text | str = pieces.pop()
    while pieces:
        kind, before = DAMAGE_TERMS[pieces.pop()], pieces.pop()
        rest = t("gurps.damage.typed", "{before}{type}{after}", before=before, type=kind, after=rest)
    return verbatim(rest) if isinstance(rest, str) else rest
