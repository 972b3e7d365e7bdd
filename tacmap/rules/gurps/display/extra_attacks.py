"""What the panel shows of Extra Attack: the attacks left, and the mode and the foe of each blow."""

from collections.abc import Iterator, Sequence

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Plan
from tacmap.rules.common.figures import range_between
from tacmap.rules.engine.dispatch import ActionRule
from tacmap.rules.gurps.melee.blows import Swing, modes_to_follow
from tacmap.rules.gurps.melee.options import KEEP
from tacmap.rules.gurps.melee.setup import Strike
from tacmap.rules.gurps.model.attacks import (
    attack_under_way,
    attacks_left,
    is_spent,
    limb_for,
    limbs_used,
    spare_weapons,
)
from tacmap.rules.gurps.model.in_hand import AnyWeapon
from tacmap.rules.gurps.model.melee_modes import BUILT_IN, Mode
from tacmap.rules.gurps.model.melee_weapon import item_name
from tacmap.rules.gurps.model.sheet import Sheet, sheet_of
from tacmap.rules.gurps.model.state import OUT
from tacmap.scene import Scene
from tacmap.schema import Choice, Control, plain, replace
from tacmap.text import Text, t, verbatim

_COUNTED = ("shoot", "spray", "strike", "slam", "shove", "grapple", "smash")
_KEEP = Choice(KEEP, t("gurps.choice.keep_attack", "Keep for later"))


def count_of(sheet: Sheet) -> Text:
    return t("gurps.attacks_left", "{n} {n:attack|attacks} left", n=attacks_left(sheet))


def counting_attacks(rule: ActionRule) -> ActionRule:
    """The rule with the attacks left on its panel. After the first, the turn's manoeuvre is settled."""
    describe = rule.describe
    if rule.kind not in _COUNTED or describe is None:
        return rule

    def described(scene: Scene, action: Action, plan: Plan) -> Plan:
        plan, sheet = describe(scene, action, plan), sheet_of(scene.token(action.actor))
        if not sheet.extra_attacks:
            return plan
        plan = replace(plan, attacks_left=count_of(sheet))
        if not attack_under_way(sheet):
            return plan
        return replace(plan, controls=tuple(each for each in plan.controls if each.key != "maneuver"))

    return rule._replace(describe=described)


def with_repeats(plan: Plan, sheet: Sheet, weapons: Sequence[AnyWeapon]) -> Plan:
    """Tells of a limb or a weapon that attacks again: a warning if another could, or a note if there is none."""
    used, again = limbs_used(sheet), None
    for weapon in weapons if sheet.extra_attacks and attacks_left(sheet) else ():
        again = again or (weapon if is_spent(sheet, weapon, used) else None)
        used.append(limb_for(weapon))
    if again is None:
        return plan
    if spare_weapons(sheet, weapons[0], used):
        text = t("gurps.warn.same_limb", "{weapon} attacks again: that takes Multi-Strike.", weapon=again.name)
        return replace(plan, warnings=(*plan.warnings, text))
    text = t(
        "gurps.note.same_limb", "{weapon} attacks again, since there is no other limb or weapon.", weapon=again.name
    )
    return replace(plan, notes=(text, *plan.notes))


def blow_controls(strike: Strike) -> Iterator[Control]:
    """Yields the choice of a mode for each blow after the first, and of a foe if others are near."""
    if len(strike.lineup) < 2:
        return
    attacker, modes, used = strike.attacker, modes_to_follow(strike.mode), limbs_used(strike.sheet)
    reach, aimed = max(each.longest for each in (strike.mode, *modes)), {each.foe for each in strike.lineup}
    foes = [
        each
        for each in strike.scene.tokens
        if each.id in aimed
        or (each.opposes(attacker) and range_between(attacker, each) <= reach and not each.has(*OUT))
    ]

    def offered(swing: Swing) -> Iterator[Choice]:
        yards = range_between(attacker, strike.scene.token(swing.foe))
        for mode in modes:
            left = not (swing.extra and is_spent(strike.sheet, mode.weapon, used))
            if (mode.id == swing.mode.id and not swing.kept) or (left and yards in mode.reaches_now):
                yield Choice(mode.weapon.name, _short_name(mode, modes))
        if swing.extra and not swing.rapid:
            yield _KEEP

    for place, swing in enumerate(strike.lineup[1:]):
        if not swing.paired:
            label, name = t("gurps.control.blow", "Blow {n}", n=place + 2), swing.mode.weapon.name
            yield Control(f"blow_weapons.{place}", label, "choice", KEEP if swing.kept else name, tuple(offered(swing)))
        if len(foes) > 1:
            yield Control(
                f"blow_targets.{place}",
                t("gurps.control.blow_at", "Blow {n} at", n=place + 2),
                "choice",
                strike.scene.token(swing.foe).name,
                tuple(Choice(each.name, verbatim(each.name)) for each in foes),
            )


def _short_name(mode: Mode, among: Sequence[Mode]) -> Text:
    """`Tail` for `Striker (Tail)`, unless that would name another mode too."""

    def usage(each: Mode) -> str:
        return plain(each.weapon.name).removeprefix(item_name(each.weapon.name)).strip(" ()") or each.weapon.name

    alone = sum(usage(each) == usage(mode) for each in among) == 1
    return verbatim(usage(mode)) if alone and mode.id not in BUILT_IN else mode.label


def kept_notes(strike: Strike) -> Iterator[Text]:
    """Yields what is left of the turn's attacks after this one."""
    spent = 1 + sum(each.extra for each in strike.all_swings)
    if strike.action.turn_to_face and (left := attacks_left(strike.sheet) - spent) > 0:
        yield t("gurps.note.kept", "This leaves {n} {n:attack|attacks} for another drag.", n=left)
