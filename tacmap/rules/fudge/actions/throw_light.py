"""The `throw_light` action: Throwing or Agility against the range, for the round's action."""

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Verdict
from tacmap.rules.common.thrown_light import THROW, begin_throw, end_throw, strayed, throw_verdict, throw_yd
from tacmap.rules.engine.modifiers import Modifier, total, with_gm_modifiers
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.fudge.combat import refusals
from tacmap.rules.fudge.harm.formula import wound_lines
from tacmap.rules.fudge.model.effects import without_watch
from tacmap.rules.fudge.model.ladder import level_of
from tacmap.rules.fudge.model.sheet import sheet_of, with_fields, with_round
from tacmap.rules.fudge.model.weapon import BANDS
from tacmap.rules.fudge.rolls import log_result, roll_4df, trait_line
from tacmap.scene import Scene
from tacmap.schema import replace
from tacmap.text import t

_BANDS_YD = (3, 8, 15, 25)
"""Where each band but the last ends, as for a javelin."""


def throwing_lines(scene: Scene, action: Action) -> tuple[Modifier, ...]:
    actor, yards = scene.token(action.actor), throw_yd(scene, action)
    sheet, band = sheet_of(actor), BANDS[sum(yards > limit for limit in _BANDS_YD)]
    skill = next((level for name, level in sheet.skills.items() if name.casefold() == "throwing"), None)
    name = t("light.throwing", "Throwing") if skill else t("fudge.sheet.agility", "Agility")
    lines = (
        trait_line(name, level_of(skill or sheet.agility)),
        *wound_lines(actor),
        Modifier("difficulty", -band.difficulty, band.reason),
    )
    return with_gm_modifiers(lines, action, replace(actor, modifiers=()))


def check_throw_light(scene: Scene, action: Action) -> Verdict:
    actor = scene.token(action.actor)
    return throw_verdict(scene, action, tuple(refusals.fallen(actor)), refusals.busy(actor, moving_counts=False))


def throw_light(resolution: Resolution, action: Action) -> None:
    lines = throwing_lines(resolution.scene, action)
    actor, aimed = begin_throw(resolution, action)
    lines += resolution.gm_modifier("check", actor)
    roll = roll_4df(resolution, "check", THROW, lines, by=actor, on=actor)
    log_result(resolution, actor, [line for line in lines if line.key != "difficulty"], roll)
    resolution.put(with_round(with_fields(actor, aim=None), acted=True))
    resolution.scene = without_watch(resolution.scene, actor)
    margin = roll + total(lines)
    end_throw(resolution, action, aimed, aimed if margin >= 0 else strayed(resolution, action, aimed, -margin))
