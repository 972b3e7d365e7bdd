"""Brings a token up to date with its character file in the middle of a fight."""

from tacmap.scene import Token
from tacmap.schema import replace


def updated(old: Token, new: Token) -> Token:
    """Returns the old token with the file's numbers and portrait.

    It keeps its own place, name, wounds, ammunition and play state.
    """
    sheets = {**old.sheets, **new.sheets}
    if "gurps" in old.sheets and "gurps" in new.sheets:
        from tacmap.files.importers.gurps.refresh import refreshed
        from tacmap.files.importers.gurps.size import rings_for

        if old.radius == rings_for(old.sheets["gurps"]):
            old = replace(old, radius=new.radius)
        sheets["gurps"] = refreshed(old.sheets["gurps"], new.sheets["gurps"])
    if new.has_goggles:
        old = replace(old, goggles=new.goggles, thermal=new.thermal)
    return replace(old, sheets=sheets, portrait=new.portrait or old.portrait, source=new.source)
