"""Ropes after they have taken hold: going slack, and straining against them."""

from tacmap.geometry.hexes import Hex, distance
from tacmap.rules.engine.modifiers import Modifier
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.combat.holds import holders_of
from tacmap.rules.gurps.combat.maneuvers import incapacity_refusals, snares_on
from tacmap.rules.gurps.harm.apply import injure
from tacmap.rules.gurps.model.body import location_of_kind, torso_of
from tacmap.rules.gurps.model.effects import Snare
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.rules.gurps.rolls import ST, itemised_score, quick_contest
from tacmap.scene import Scene, Token
from tacmap.schema import replace
from tacmap.text import t

CONTEST_OF_ST = t("gurps.roll.tug", "Contest of ST")


def ropes_of(scene: Scene, holder: Token) -> list[Snare]:
    """The snares whose rope this figure holds."""
    held = (each for each in scene.effects_of(Snare) if each.holder == holder.id)
    return [each for each in held if each in snares_on(scene, scene.token(each.owner))]


def change_snare(resolution: Resolution, old: Snare, new: Snare | None) -> None:
    """Replaces or removes a snare, and lifts the conditions that no snare accounts for any more."""
    if old in resolution.scene.effects:
        resolution.swap_effect(old, new)
    elif new:  # The GM set the condition by hand.
        resolution.add_effect(new)
    left = [each for each in resolution.scene.effects_of(Snare) if each.owner == old.owner]
    taut = [each for each in left if each.what == "lariat" and each.holder is not None]
    chokers = [each for each in left if each.part == "neck" and (each.what == "bolas" or each in taut)]
    lifted = {
        "entangled": all(each.what == "harpoon" for each in left) and old.what != "harpoon",
        "harpooned": all(each.what != "harpoon" for each in left),
        "grappled": old.what == "binding"
        and all(each.what != "binding" for each in left)
        and not holders_of(resolution.scene, resolution.token(old.owner)),
        "pinned": old.what == "lariat" and not taut,
        "suffocating": old.part == "neck" and old.what != "harpoon" and not chokers,
    }
    resolution.put(resolution.token(old.owner).without_conditions(*(each for each, gone in lifted.items() if gone)))


def go_slack(resolution: Resolution, rope: Snare) -> None:
    change_snare(resolution, rope, replace(rope, holder=None))
    resolution.log_public(t("gurps.slack", "The rope on {whom} goes slack.", whom=resolution.token(rope.owner).ref))


def wrest_rope(resolution: Resolution, rope: Snare) -> None:
    """Has the snared figure pull the rope out of its holder's grasp."""
    change_snare(resolution, rope, replace(rope, holder=None))
    resolution.log_public(
        t("gurps.wrests", "{who} pulls the rope out of its holder's grasp.", who=resolution.token(rope.owner).ref)
    )


def update_snares(resolution: Resolution, token_id: int, turn_ends: bool) -> None:
    """Slackens neglected ropes as a turn begins or ends, and forgets snares that the GM has cleared.

    A lariat stays taut only while it is worked every turn.
    """
    scene = resolution.scene
    for snare in list(scene.effects_of(Snare)):
        holder = scene.find(snare.holder)
        if snare not in snares_on(scene, scene.token(snare.owner)):
            change_snare(resolution, snare, None)
        elif snare.holder is not None and (holder is None or (incapacity_refusals(holder) and snare.tether_st is None)):
            go_slack(resolution, snare)
        elif snare.holder == token_id and snare.what == "lariat":
            if not turn_ends:
                resolution.swap_effect(snare, replace(snare, kept=False))
            elif not snare.kept:
                go_slack(resolution, snare)


def pulling_side(holder: Token, rope: Snare) -> tuple[Token, tuple[Modifier, ...]]:
    """The rope holder's side of a Contest of ST, for `quick_contest`."""
    return holder, itemised_score(rope.tether_st or sheet_of(holder).st_now, ST)


def tear_out_harpoon(resolution: Resolution, harpoon: Snare) -> None:
    victim = resolution.token(harpoon.owner)
    change_snare(resolution, harpoon, None)
    resolution.log_public(t("gurps.tears_out", "The harpoon tears out of {whom}.", whom=victim.ref))
    injure(
        resolution,
        victim.id,
        location_of_kind(sheet_of(victim), harpoon.part) or torso_of(sheet_of(victim)),
        harpoon.wound // 2,
    )


def taut_at(scene: Scene, mover: Token, at: Hex) -> list[Snare]:
    """The ropes on the mover that are too short to let it reach a hex."""
    ends = ((each, scene.find(each.holder)) for each in snares_on(scene, mover))
    return [
        each
        for each, holder in ends
        if holder and distance(holder.hex, at) > max(each.length_yd, distance(holder.hex, mover.hex))
    ]


def strain_against_tethers(resolution: Resolution, mover_id: int, onto: Hex) -> bool:
    """Rolls a Contest of ST for each rope that a step would overstretch. Returns whether the mover gets past.

    A holder who walks too far lets go.
    """
    mover = resolution.token(mover_id)
    for rope in ropes_of(resolution.scene, mover):
        if distance(resolution.token(rope.owner).hex, onto) > rope.length_yd:
            go_slack(resolution, rope)
    for rope in taut_at(resolution.scene, mover, onto):
        holding = pulling_side(resolution.token(rope.holder or 0), rope)
        won = quick_contest(resolution, CONTEST_OF_ST, (mover, itemised_score(sheet_of(mover).st_now, ST)), holding)
        if won > 0:
            wrest_rope(resolution, rope)
        elif won == 0 and rope.what == "harpoon":
            tear_out_harpoon(resolution, rope)
        else:
            resolution.log_public(t("gurps.tether_holds", "The rope holds {whom} back.", whom=mover.ref))
            return False
    return True
