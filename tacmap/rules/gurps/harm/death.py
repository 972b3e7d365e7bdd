"""Losing HP and FP, and the rolls to stay alive and awake."""

from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.harm.falling import put_out_of_action
from tacmap.rules.gurps.harm.formula import vulnerability
from tacmap.rules.gurps.model.notation.damage import Damage
from tacmap.rules.gurps.model.sheet import MOST_INJURY, Sheet, sheet_of, with_fields
from tacmap.rules.gurps.model.traits import HARD_TO_KILL, HARD_TO_SUBDUE, TRAIT_NAMES, UNKILLABLE
from tacmap.rules.gurps.rolls import SuccessRoll, health, roll_against
from tacmap.scene import Token
from tacmap.text import Text, t

_DURABILITY = TRAIT_NAMES["supernatural_durability"]


def lose_hp(resolution: Resolution, victim_id: int, injury: int, damage: Damage | None = None) -> None:
    """Takes HP from a figure, and makes the death checks that this calls for. `damage` is what caused it."""
    before = sheet_of(resolution.token(victim_id))
    victim = resolution.put(with_fields(resolution.token(victim_id), injury=min(MOST_INJURY, before.injury + injury)))
    hp, left = before.full_hp, sheet_of(victim).hp_left
    thresholds = [-times * hp for times in range(1, 5) if left <= -times * hp < before.hp_left]
    if before.durable and not _is_bane(before, damage):
        _endure(resolution, victim, _DURABILITY, dies=injury >= 10 * hp, tested=left <= -hp)
    elif before.unkillable:
        _endure(resolution, victim, UNKILLABLE, dies=left <= -10 * hp, tested=left <= -hp)
    elif left <= -5 * hp:
        put_out_of_action(resolution, victim_id, "dead")
    else:
        if before.durable and left <= -hp and not thresholds:  # It passed them while it could not die.
            thresholds = [-left // hp * -hp]
        for threshold in thresholds:
            if not resolution.token(victim_id).has("dead"):
                _death_check(resolution, resolution.token(victim_id), threshold)
    if left <= 0 and victim.minor and resolution.scene.switches.minor_foes_drop and not before.durable:
        put_out_of_action(resolution, victim_id, "unconscious")


def _is_bane(sheet: Sheet, damage: Damage | None) -> bool:
    return damage is not None and (vulnerability(sheet, damage) > 1 or any(map(damage.comes_from, sheet.banes)))


def _endure(resolution: Resolution, victim: Token, trait: Text, dies: bool, tested: bool) -> None:
    if dies:
        put_out_of_action(resolution, victim.id, "dead")
    elif tested and not victim.has("dead"):
        resolution.log_gm(
            t("gurps.no_death_check", "{trait}: {who} makes no death check.", trait=trait, who=victim.ref)
        )


def _death_check(resolution: Resolution, victim: Token, threshold: int) -> None:
    sheet = sheet_of(victim)
    if "fragile_unnatural" in sheet.traits:
        trait = TRAIT_NAMES["fragile_unnatural"]
        resolution.log_gm(
            t("gurps.fails_death_check", "{trait}: {who} fails the death check.", trait=trait, who=victim.ref)
        )
        put_out_of_action(resolution, victim.id, "dead")
        return
    label = t("gurps.roll.death", "Death check at {hp} HP", hp=threshold)
    reason = HARD_TO_KILL if sheet.hard_to_kill > 0 else t("gurps.easy_to_kill", "Easy to Kill")
    check = roll_against(resolution, "death", label, victim, health(sheet, (sheet.hard_to_kill, reason)))
    if check.success:
        if not SuccessRoll(check.total, check.need - sheet.hard_to_kill).success:
            resolution.log_gm(t("gurps.seems_dead", "Hard to Kill: {who} collapses and seems dead.", who=victim.ref))
            put_out_of_action(resolution, victim.id, "unconscious")
    elif ("fragile_explosive" in sheet.traits and check.margin >= 3) or (
        "fragile_flammable" in sheet.traits and check.fumble and victim.has("burning", "ablaze")
    ):
        blow_up(resolution, victim.id)
    elif "fragile_brittle" in sheet.traits:
        resolution.log_public(t("gurps.shatters", "{who} shatters.", who=victim.ref))
        _destroy(resolution, victim.id)
    else:
        put_out_of_action(resolution, victim.id, "dying" if check.margin <= 2 and not victim.has("dying") else "dead")


def blow_up(resolution: Resolution, victim_id: int) -> None:
    """Destroys a Fragile figure, and tells the GM the blast to apply to those near it."""
    victim = resolution.token(victim_id)
    text = t(
        "gurps.body_blows_up",
        "{who} explodes. Apply {damage} by hand to those nearby.",
        who=victim.ref,
        damage=f"6d×{max(1, sheet_of(victim).full_hp // 10)} cr ex",
    )
    resolution.log_gm(text, "result", t("gurps.blows_up.public", "{who} explodes.", who=victim.ref))
    _destroy(resolution, victim_id)


def _destroy(resolution: Resolution, victim_id: int) -> None:
    sheet = sheet_of(victim := resolution.token(victim_id))
    resolution.put(with_fields(victim, injury=max(sheet.injury, 11 * sheet.full_hp)))
    put_out_of_action(resolution, victim_id, "dead")


def lose_fp(resolution: Resolution, victim_id: int, fp: int) -> int:
    """Takes FP from a figure. Returns the HP that it also loses, since fatigue below 0 FP injures."""
    sheet = sheet_of(resolution.token(victim_id))
    left = sheet.full_fp - sheet.fatigue
    resolution.put(with_fields(resolution.token(victim_id), fatigue=min(sheet.fatigue + fp, 2 * sheet.full_fp)))
    if injury := max(0, fp - max(0, left)):
        lose_hp(resolution, victim_id, injury)
    if fp and left - fp <= -sheet.full_fp:
        put_out_of_action(resolution, victim_id, "unconscious")
    return injury


def keeps_awake(resolution: Resolution, token: Token) -> bool:
    """Makes the HT roll of a figure at 0 HP or less to stay conscious. The caller applies a failure."""
    sheet = sheet_of(token)
    if sheet.durable:
        resolution.log_gm(t("gurps.stays_up", "{trait}: {who} needs no roll.", trait=_DURABILITY, who=token.ref))
        return True
    below = (-(-sheet.hp_left // sheet.full_hp), t("gurps.mod.below_zero", "Far below 0 HP"))
    lines = health(sheet, below, (sheet.hard_to_subdue, HARD_TO_SUBDUE))
    label = t("gurps.roll.consciousness", "Staying conscious")
    return roll_against(resolution, "consciousness", label, token, lines).success
