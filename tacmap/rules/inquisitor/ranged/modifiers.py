"""The modifiers that add up to an attack's number to hit."""

from collections.abc import Iterator

from tacmap.geometry.hexes import Hex
from tacmap.rules.api.action import Action
from tacmap.rules.common.light_actions import LAMP_SIZE, has_lamp
from tacmap.rules.engine.modifiers import Modifier, total, with_gm_modifiers
from tacmap.rules.inquisitor.combat.light import light_modifiers
from tacmap.rules.inquisitor.model.injuries import row_of
from tacmap.rules.inquisitor.model.options import AttackOptions, options_of
from tacmap.rules.inquisitor.model.sheet import Sheet, sheet_of
from tacmap.rules.inquisitor.model.weapon import Weapon, parse_accuracy, parse_range
from tacmap.rules.inquisitor.tables import PACES, half_up, range_modifier
from tacmap.scene import Scene, Token
from tacmap.text import t

AIM_BONUS = 20
GROUP_DIVISORS = {"full": 5, "flame": 4}
_TARGET_PACES = {"walk": -8, "run": -12, "sprint": -12, "evade": -20, "crawl": 0}


def aim_levels(sheet: Sheet, weapon_id: int, target: Token | None, at: Hex) -> int:
    """Returns the levels of aim that count for this weapon and target.

    An aim at a figure follows it. An aim at a hex serves for whoever stands there.
    """
    aim = sheet.aim
    if aim is None or aim.weapon != weapon_id:
        return 0
    same = aim.target == target.id if target and aim.target is not None else aim.hex == at
    return aim.levels if same else 0


def on_the_move(sheet: Sheet, options: AttackOptions) -> bool:
    """Whether the shot is fired as part of a move."""
    return (options.combined or options.moving is not None) and sheet.this_turn.just_moved and bool(sheet.last_pace)


def _ballistic_skill(sheet: Sheet, options: AttackOptions) -> int:
    return half_up(sheet.bs, 2) if row_of(sheet, sheet.arm(options.off_hand)).weak else sheet.bs


def _strength(sheet: Sheet, weapon: Weapon, options: AttackOptions) -> int:
    """Returns the Strength that bears the weapon's weight.

    Each arm that holds it brings half, or a quarter if it is seriously hurt.
    """
    arms = [row_of(sheet, sheet.arm(options.off_hand)), row_of(sheet, sheet.arm(not options.off_hand))]
    if options.one_handed or options.two_weapons or arms[1].useless:
        arms.pop()
    return half_up(sheet.s * sum(1 if arm.weak else 2 for arm in arms), 4)


def group_modifiers(shooter: Token, action: Action, mode: str) -> tuple[Modifier, ...]:
    """Returns the modifiers of full auto or flame: a fraction of Ballistic skill, and the GM's own."""
    skill, divisor = _ballistic_skill(sheet_of(shooter), options_of(action)), GROUP_DIVISORS[mode]
    reason = t("inq.mod.fifth", "Full auto: a fifth") if mode == "full" else t("inq.mod.quarter", "Flame: a quarter")
    lines = (
        Modifier("bs", skill, t("inq.mod.bs", "BS"), base=True),
        Modifier("mode", half_up(skill, divisor) - skill, reason),
    )
    return with_gm_modifiers(lines, action, shooter)


def shot_modifiers(
    scene: Scene, shooter: Token, action: Action, weapon: Weapon, target: Token | None, range_yd: int,
    *, semi_shots: int, aims: int,
) -> tuple[Modifier, ...]:  # fmt: skip
    """Returns the modifiers of a single or semi-auto shot, the GM's included."""
    sheet, options = sheet_of(shooter), options_of(action)
    lines = [
        Modifier("bs", sheet.bs, t("inq.mod.bs", "BS"), base=True),
        Modifier("arm", _ballistic_skill(sheet, options) - sheet.bs, t("inq.mod.arm", "Injured arm")),
        Modifier("acc", parse_accuracy(weapon.acc), t("inq.mod.acc", "Accuracy")),
        *_range(weapon, range_yd),
        Modifier("aim", AIM_BONUS * aims, t("inq.mod.aim", "Aimed {n} {n:action|actions}", n=aims)),
        Modifier("semi", -10 * semi_shots, t("inq.mod.semi", "Semi-auto, {n} {n:shot|shots}", n=semi_shots)),
        *_handling(sheet, weapon, options),
        *(_target(scene, sheet_of(target)) if target else ()),
    ]
    lines = [line for line in lines if line.value or line.key in ("bs", "range")]
    place = target.position if target else next(iter(action.positions), None)
    if place and not (weapon.infrascope and aims):
        lines += light_modifiers(scene, shooter, place)
    if place and not target and has_lamp(scene, place):
        lines.append(Modifier("lamp", -20, LAMP_SIZE))
    modifiers = with_gm_modifiers(lines, action, shooter)
    return modifiers + tuple(_unsteady(sheet, weapon, action, total(modifiers)))


def _range(weapon: Weapon, range_yd: int) -> Iterator[Modifier]:
    if isinstance(code := parse_range(weapon.range), str):
        reason = t("inq.mod.range", "Range {code}, {yards} yd", code=code, yards=range_yd)
        yield Modifier("range", range_modifier(code, range_yd), reason)


def _handling(sheet: Sheet, weapon: Weapon, options: AttackOptions) -> Iterator[Modifier]:
    if on_the_move(sheet, options):
        yards = sheet.this_turn.steady_yd
        a_yard = -10 if weapon.type == "heavy" else -5
        yield Modifier("movement", a_yard * yards, t("inq.mod.movement", "Moved {yards} yd", yards=yards))
    strength = _strength(sheet, weapon, options)
    reason = t("inq.mod.weight", "Weight {weight} over Strength {strength}", weight=weapon.weight, strength=strength)
    yield Modifier("weight", min(0, strength - weapon.weight), reason)
    yield Modifier("rested", 10 * options.rested, t("inq.mod.rested", "Rested weapon"))
    yield Modifier("off_hand", -20 * options.off_hand, t("inq.mod.off_hand", "Off hand"))
    yield Modifier("two_weapons", -20 * options.two_weapons, t("inq.mod.two_weapons", "Two weapons"))


def _target(scene: Scene, target: Sheet) -> Iterator[Modifier]:
    if target.size < 0.5:
        yield Modifier("size", -30, t("inq.mod.small", "Small target"))
    if target.size > 1.5:
        yield Modifier("size", 30, t("inq.mod.large", "Large target"))
    if "target_movement" in scene.switches.optional and (pace := target.last_pace):
        reason = t("inq.mod.target_movement", "Target's pace: {pace}", pace=PACES[pace].label)
        yield Modifier("target_movement", _TARGET_PACES.get(pace, -2 * target.last_yd), reason)


def _unsteady(sheet: Sheet, weapon: Weapon, action: Action, so_far: int) -> Iterator[Modifier]:
    """Yields the modifier that halves or quarters the total for firing at an unsteady pace.

    It comes last. A total below zero is left as it is, since dividing it would help the shooter.
    """
    if on_the_move(sheet, options_of(action)) and sheet.last_pace and not (pace := PACES[sheet.last_pace]).steady:
        divisor = 4 if weapon.type == "heavy" else 2
        reason = (
            t("inq.mod.quartered", "{pace}: a quarter", pace=pace.label)
            if divisor == 4
            else t("inq.mod.halved", "{pace}: half", pace=pace.label)
        )
        yield Modifier("pace", min(0, half_up(so_far, divisor) - so_far), reason, on="pace" not in action.off)
