"""The arithmetic of reloading: which load goes in, how many rounds, and what is left in the pouches."""

from tacmap.rules.gurps.model.ammunition import LOADS, Spare
from tacmap.rules.gurps.model.wielded import Wielded
from tacmap.text import Text, t


def load_to_put_in(wielded: Wielded) -> str:
    """The load that the next reload puts in: the one chosen, or the same again while any of that is left."""
    weapon = wielded.weapon
    if weapon.next_load:
        return weapon.next_load
    if wielded.rounds != 0 or wielded.spare(weapon.load) != 0:
        return weapon.load
    return next((load for load in wielded.loads if wielded.spare(load)), weapon.load)


def why_not(wielded: Wielded, load: str) -> Text | None:
    """Why a load cannot be put in."""
    weapon = wielded.weapon
    if load != weapon.load and load not in wielded.loads:
        return t("gurps.load.misfit", "{load} is not made for {weapon}.", load=LOADS[load], weapon=weapon.name)
    if wielded.spare(load) == 0:
        return t(
            "gurps.load.none_left", "{weapon} has no spare rounds of: {load}.", weapon=weapon.name, load=LOADS[load]
        )
    return None


def after_reloading(wielded: Wielded, load: str) -> dict[str, object]:
    """The weapon's changed fields after one reload. Rounds of another load come out, and go back among the spares."""
    shots, weapon, inside = wielded.shots, wielded.weapon, wielded.rounds or 0
    kept = inside if load == weapon.load else 0
    full = kept + 1 if shots.each else (shots.magazine or 0) + min(kept, shots.chambered)
    spare = wielded.spare(load)
    added = max(0, full - kept if spare is None else min(spare, full - kept))
    changes = {weapon.load: inside - kept, load: -added}
    counted = dict.fromkeys(each.load for each in weapon.spares)
    spares = tuple(Spare(each, min(10**9, (wielded.spare(each) or 0) + changes.get(each, 0))) for each in counted)
    return {"loaded": kept + added, "load": load, "next_load": None, "spares": spares}
