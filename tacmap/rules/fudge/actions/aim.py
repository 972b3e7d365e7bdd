"""Careful aim."""

from tacmap.rules.api.action import Action
from tacmap.rules.common.figures import facing_its_target, range_between
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.fudge.combat.sight import sighting
from tacmap.rules.fudge.model.effects import without_watch
from tacmap.rules.fudge.model.sheet import Aim, sheet_of, with_fields, with_round
from tacmap.rules.fudge.model.weapon import BANDS
from tacmap.rules.fudge.ranged.modifiers import rounds_aimed
from tacmap.scene import Token
from tacmap.schema import replace
from tacmap.text import Text, t


def _with_this_round(actor: Token, slot: int, target: Token) -> int:
    """Returns the rounds aimed, including this one.

    A round counts once, however often the figure is told to aim in it.
    """
    return max(1, rounds_aimed(actor, slot, target) + (not sheet_of(actor).round.aimed))


def aim_so_far(actor: Token, slot: int, target: Token) -> Text:
    """Returns a line that says which round of aiming this is, and how many the range needs."""
    band = sheet_of(actor).weapons[slot].band_at(range_between(actor, target)) or BANDS[-1]
    return t(
        "fudge.aim_so_far",
        "Round {n} of aiming; {band} range needs {needed}",
        n=_with_this_round(actor, slot, target),
        band=band.label,
        needed=band.aim_rounds,
    )


def aim(resolution: Resolution, action: Action) -> None:
    actor, slot, target = (
        facing_its_target(resolution.scene, action),
        action.weapon or 0,
        resolution.token(action.targets[0]),
    )
    heading = t("fudge.aims_at", "{who} aims at {whom}.", who=actor.ref, whom=target.ref)
    resolution.log_gm(heading, "heading", t("fudge.takes_aim", "{who} takes aim.", who=actor.ref))
    resolution.log_gm(aim_so_far(actor, slot, target))
    held = Aim(target.id, slot, actor.hex, _with_this_round(actor, slot, target))
    showing = actor.firing or sighting(resolution.scene, actor, target).view.past_own_cover
    resolution.put(
        replace(with_round(with_fields(actor, aim=held, in_hand=slot), aimed=True, acted=True), firing=showing)
    )
    resolution.scene = without_watch(resolution.scene, actor)
