"""A Binding, such as a web: the contest to break out of it."""

from tacmap.rules.engine.dice import THREE_D
from tacmap.rules.engine.modifiers import Modifier
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.harm.death import lose_fp
from tacmap.rules.gurps.model.effects import Snare
from tacmap.rules.gurps.model.melee_modes import skill_level
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.rules.gurps.rolls import ST, SuccessRoll, chance_of, itemised_score, roll_against
from tacmap.rules.gurps.special.tethers import CONTEST_OF_ST, change_snare
from tacmap.scene import Token
from tacmap.text import t

_BINDING_ST = t("gurps.binding", "Binding ST")


def strain_against(resolution: Resolution, token: Token, binding: Snare) -> None:
    """Rolls a Quick Contest of ST or Escape against a Binding's ST. Not to win it costs 1 FP."""
    sheet = sheet_of(token)
    st, skill = sheet.st_now + sheet.lifting_st, skill_level(sheet, "escape") or 0
    lines = itemised_score(skill, t("weapon.skill", "Skill")) if skill > st else itemised_score(st, ST)
    own, need = roll_against(resolution, "escape", CONTEST_OF_ST, token, lines), binding.hp
    strength = (Modifier("base", need, _BINDING_ST, base=True, secret=True),)
    rolled = resolution.roll(
        "binding", THREE_D, _BINDING_ST, by=None, on=token, need=need, chance=chance_of(need), modifiers=strength
    )
    resolution.log_gm(t("gurps.binding.rolls", "The binding rolls {total} against {need}.", total=rolled, need=need))
    if (own.success, own.need - own.total) > (SuccessRoll(rolled, need).success, need - rolled):
        change_snare(resolution, binding, None)
        resolution.log_public(t("gurps.is_free", "{who} is free.", who=token.ref))
        return
    resolution.log_public(t("gurps.still_caught", "{who} is still entangled.", who=token.ref))
    resolution.log_gm(t("gurps.binding.tires", "The effort costs 1 FP."), "result")
    lose_fp(resolution, token.id, 1)
