"""Who hears a shot, and who can tell where it came from."""

from collections.abc import Iterator
from itertools import compress
from typing import NamedTuple

from tacmap.geometry.hexes import distance
from tacmap.rules.common.perception import Perception
from tacmap.rules.engine.modifiers import Modifier
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.combat.sight import sides_from_facing
from tacmap.rules.gurps.harm.falling import is_vehicle
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.rules.gurps.model.state import OUT
from tacmap.rules.gurps.model.wielded import Wielded
from tacmap.rules.gurps.rolls import IQ, itemised_score, roll_against
from tacmap.scene import Scene, Token
from tacmap.scene.map import TOTAL_DARKNESS
from tacmap.text import Name, t

_HEARING = t("gurps.hearing", "Hearing")
_MOST_LISTENERS = 30


class Hearer(NamedTuple):
    """A figure that may hear a shot, and the rolls that it needs."""

    token: Token
    hearing: tuple[Modifier, ...]
    """Its itemised Hearing score. Empty if it is sure to hear."""
    must_place: bool
    """Whether it needs an IQ roll to tell where the shooter is."""


def listeners(scene: Scene, shooter: Token, wielded: Wielded) -> Iterator[Hearer]:
    """Yields a Hearer for each of the nearest conscious figures that are not on the shooter's side."""
    others = [
        each
        for each in scene.tokens
        if each.side != shooter.side and not each.has(*OUT) and not is_vehicle(scene, each)
    ]
    silenced = bool(wielded.weapon.silencer)
    loudness = Modifier("loudness", wielded.weapon.loudness, t("gurps.loudness", "Loudness"), secret=True)
    silencer = Modifier("silencer", -abs(wielded.weapon.silencer), t("gurps.silencer", "Silencer"), secret=True)
    of_the_gun = [line for line in (loudness, silencer) if line.value]
    for token in sorted(others, key=lambda each: distance(each.hex, shooter.hex))[:_MOST_LISTENERS]:
        sheet, in_view = sheet_of(token), Perception(scene).sees(shooter, token)
        ahead = (
            in_view
            and sides_from_facing(shooter, token.hex) <= 1
            and distance(shooter.hex, token.hex) <= wielded.range.most
        )
        score = itemised_score(sheet.per or sheet.iq, _HEARING, (5, t("gurps.mod.gunshot", "Gunshot")))
        hearing = () if ahead or (in_view and not silenced) else (*score, *of_the_gun)
        dark = Perception(scene).darkness_for(token, shooter) >= TOTAL_DARKNESS
        veiled = shooter.hidden or shooter.has("unseen") or dark or token.has("blind")
        plain_sight = in_view and not veiled and sides_from_facing(token, shooter.hex) <= 1
        yield Hearer(token, hearing, silenced and not plain_sight)


def roll_hearing(resolution: Resolution, shooter: Token, wielded: Wielded) -> None:
    deaf, puzzled, alert = groups = [list[Name]() for _ in range(3)]
    label = t("gurps.roll.locate", "Placing the shot")
    for token, hearing, must_place in listeners(resolution.scene, shooter, wielded):
        if hearing and not roll_against(resolution, "hearing", _HEARING, token, hearing).success:
            deaf.append(token.ref)
        elif (
            must_place
            and not roll_against(resolution, "locate", label, token, itemised_score(sheet_of(token).iq, IQ)).success
        ):
            puzzled.append(token.ref)
        else:
            alert.append(token.ref)
    texts = (
        t("gurps.not_heard_by", "Not heard by: {who}.", who=tuple(deaf)),
        t("gurps.not_placed_by", "Heard but not placed by: {who}.", who=tuple(puzzled)),
        t("gurps.heard_by", "Heard by: {who}.", who=tuple(alert)),
    )
    for text in compress(texts, groups):
        resolution.log_gm(text, "result")
