"""Damage to things: cover and shields, which are Homogenous."""

import numpy as np

from tacmap.rules.common.cover import public_label
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.harm.formula import Blow, Protection, multiplier
from tacmap.rules.gurps.model.sheet import MOST_INJURY, sheet_of, with_fields
from tacmap.schema import replace
from tacmap.text import Text, t


def object_protection(dr: float, blow: Blow) -> Protection:
    harmless = blow.damage.type in ("tox", "fat")
    return Protection(
        0, blow.against_cover(dr), multiplier("homogenous", "torso", blow), 0 if harmless else MOST_INJURY
    )


def damage_cover(resolution: Resolution, cover_id: int, blow: Blow, basic: int) -> None:
    if (cover := resolution.scene.find_cover(cover_id)) is None:
        return
    protection = object_protection(cover.protection_in("gurps"), blow)
    injury = int(protection.injury(np.array([basic]))[0])
    taken = min(MOST_INJURY, cover.injury + injury)
    text = t(
        "gurps.cover_damaged",
        "{cover}: {basic} less DR {dr}, ×{times} = {injury}; {left}/{hp} HP.",
        cover=cover.label,
        basic=basic,
        dr=protection.dr,
        times=str(protection.multiplier),
        injury=injury,
        left=cover.full_hp - taken,
        hp=cover.full_hp,
    )
    resolution.log_gm(text, "result")
    if injury:
        resolution.scene = resolution.scene.with_cover(
            replace(cover, injury=taken, destroyed=taken >= cover.full_hp > 0)
        )
    if injury and taken >= cover.full_hp > 0:
        known = public_label(cover)
        resolution.log_gm(_destroyed(cover.label), "result", known and _destroyed(known))


def _destroyed(cover: Text) -> Text:
    return t("gurps.cover_destroyed", "{cover} is destroyed.", cover=cover)


def damage_shield(resolution: Resolution, bearer_id: int, blow: Blow, basic: int) -> None:
    bearer = resolution.token(bearer_id)
    sheet = sheet_of(bearer)
    dr, hp = sheet.shield_figures
    injury = int(object_protection(dr, blow).injury(np.array([basic]))[0])
    taken = min(MOST_INJURY, sheet.shield_injury + injury)
    resolution.put(with_fields(bearer, shield_injury=taken))
    text = t(
        "gurps.shield_damaged",
        "{who}'s shield (DR {dr}) takes {injury}: {left}/{hp} HP.",
        who=bearer.ref,
        dr=dr,
        injury=injury,
        left=hp - taken,
        hp=hp,
    )
    resolution.log_gm(text, "result", t("gurps.shield_hit", "{who}'s shield is hit.", who=bearer.ref))
    if sheet.shield_injury < hp <= taken:
        resolution.log_public(t("gurps.shield_destroyed", "{who}'s shield is destroyed.", who=bearer.ref))
