"""All that the panel and the map show of an attack before it is rolled."""

from collections.abc import Iterator

from tacmap.geometry.hexes import disc
from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Alternative, DiagramLocation, Odds, Plan, Refusal, TextTable
from tacmap.rules.api.shapes import Hexes, Line, Shape, Tone
from tacmap.rules.common.perception import Perception
from tacmap.rules.inquisitor.actions.move import dangers
from tacmap.rules.inquisitor.combat.engagement import partners
from tacmap.rules.inquisitor.combat.hit_location import limb_side
from tacmap.rules.inquisitor.combat.light import DARKNESS_NOTE
from tacmap.rules.inquisitor.combat.pinning import nerve_needed
from tacmap.rules.inquisitor.display.action_plans import way_shapes
from tacmap.rules.inquisitor.display.area_plan import forecast
from tacmap.rules.inquisitor.harm.objects import armour_of, breakable
from tacmap.rules.inquisitor.model.injuries import helpless
from tacmap.rules.inquisitor.model.options import ANYWHERE, PLACES
from tacmap.rules.inquisitor.model.sheet import sheet_of
from tacmap.rules.inquisitor.model.weapon import MODES
from tacmap.rules.inquisitor.ranged.flight import end_of_flight
from tacmap.rules.inquisitor.ranged.odds import hit_counts, shot_odds, weights_of
from tacmap.rules.inquisitor.ranged.setup import Attack, Target, attack_of, throw_range_yd
from tacmap.rules.inquisitor.tables import LOCATIONS, flame_hits
from tacmap.scene import Scene
from tacmap.schema import Choice, Control, replace
from tacmap.text import Text, percent, t, verbatim

_WIDEST_RING_YD = 40
DIAGRAM = {
    "head": ("head", "neck"),
    "chest": ("chest",),
    "abdomen": ("abdomen",),
    "groin": ("groin",),
    "right_arm": ("right_arm", "right_hand"),
    "left_arm": ("left_arm", "left_hand"),
    "right_leg": ("right_leg", "right_foot"),
    "left_leg": ("left_leg", "left_foot"),
}


def describe_attack(scene: Scene, action: Action, plan: Plan) -> Plan:
    attack = attack_of(scene, action)
    if isinstance(attack, Refusal):
        return plan
    target = next((each for each in attack.targets if each.token), attack.targets[0])
    shot = attack.first_shot
    plan = replace(
        plan,
        range_yd=target.range_yd,
        modifiers=shot.modifiers,
        need=t("inq.need.none", "Out of range")
        if attack.falls_short
        else t("inq.need", "Roll ≤ {need}", need=shot.need),
        controls=tuple(_controls(scene, attack)),
        profile=Perception(scene).side_view(attack.shooter, target.token or target.position, target.view.source),
        warnings=(*_warnings(scene, attack), *plan.warnings),
        notes=tuple(_notes(scene, attack, target)),
        shapes=tuple(_shapes(scene, attack)),
    )
    if attack.bursts:
        odds, table, warnings, shapes = forecast(scene, attack)
        plan = replace(plan, table=table, warnings=plan.warnings + warnings, shapes=shapes + plan.shapes)
    else:
        odds = shot_odds(scene, attack, target)
        plan = replace(
            plan,
            table=_group_table(scene, attack),
            locations=_locations(scene, attack),
            alternatives=_modes(scene, action, attack, odds),
        )
    return replace(plan, odds=odds, caption=_caption(attack, target, odds.hit))


def _compares_modes(attack: Attack) -> bool:
    """Whether the panel lists the weapon's modes side by side with their odds, as against a single figure."""
    one_figure = len(attack.targets) == 1 and attack.targets[0].token is not None
    return one_figure and len(attack.weapon.modes) > 1 and not attack.bursts


def _modes(scene: Scene, action: Action, attack: Attack, odds: Odds) -> tuple[Alternative, ...]:
    if not _compares_modes(attack):
        return ()
    ways = []
    for mode in attack.weapon.modes:
        if mode == attack.mode:
            ways.append(Alternative(MODES[mode], attack.options, odds.hit, odds.expected, chosen=True))
            continue
        options = replace(attack.options, mode=mode, keep_shots=True)
        other = attack_of(scene, replace(action, options=options))
        if isinstance(other, Refusal) or not set(other.refusals) <= set(attack.refusals):
            ways.append(Alternative(MODES[mode], options, None))
        else:
            figures = shot_odds(scene, other, other.targets[0], with_drop=False)
            ways.append(Alternative(MODES[mode], options, figures.hit, figures.expected))
    return tuple(ways)


def _caption(attack: Attack, target: Target, chance: float) -> Text:
    odds, yards = percent(chance), target.range_yd
    if attack.falls_short:
        return t("inq.caption.short", "{yards} yd · falls short", yards=yards)
    if attack.options.indirect:
        return t("inq.caption.indirect", "{odds} · {yards} yd · indirect", odds=odds, yards=yards)
    if not target.view.seen and attack.refusals:
        return t("inq.caption.unseen", "{yards} yd · out of sight", yards=yards)
    if target.token and not attack.bursts and any(armour != 0 for armour in target.shelter.armour.values()):
        return t("inq.caption.cover", "{odds} · {yards} yd · in cover", odds=odds, yards=yards)
    return t("inq.caption.plain", "{odds} · {yards} yd", odds=odds, yards=yards)


def _controls(scene: Scene, attack: Attack) -> Iterator[Control]:
    weapon, options = attack.weapon, attack.options

    def switch(key: str, label: Text, folded: bool = True) -> Control:
        return Control(key, label, "switch", on := getattr(options, key), folded=folded and not on)

    if list(weapon.modes) != [attack.mode]:
        choices = tuple(Choice(mode, MODES[mode]) for mode in dict.fromkeys((*weapon.modes, attack.mode)))
        yield Control(
            "mode", t("inq.weapon.mode", "Mode"), "choice", attack.mode, choices, folded=_compares_modes(attack)
        )
    if len(allowed := weapon.modes.get(attack.mode, range(0))) > 1:
        yield Control("shots", t("inq.control.shots", "Shots"), "number", attack.rounds, (), allowed[0], allowed[-1])
    if options.combined or sheet_of(scene.token(attack.shooter.id)).this_turn.just_moved:
        yield switch("combined", t("inq.control.combined", "Part of that move"), folded=False)
    if attack.bursts or options.indirect:
        yield switch("indirect", t("inq.control.indirect", "Indirect"), folded=False)
    if weapon.needs_drawing:
        yield switch("draw", t("inq.control.draw", "Draw or prime first"), folded=False)
    yield switch("off_hand", t("inq.mod.off_hand", "Off hand"))
    if attack.at_a_group:
        return
    yield switch("rested", t("inq.mod.rested", "Rested weapon"))
    yield switch("two_weapons", t("inq.mod.two_weapons", "Two weapons"))
    yield switch("one_handed", t("inq.control.one_handed", "One-handed"))
    if not attack.bursts:
        places, label = tuple(Choice(*place) for place in PLACES.items()), t("inq.control.placed", "Placed shot")
        yield Control("location", label, "choice", options.location, places, folded=options.location == ANYWHERE)


def _locations(scene: Scene, attack: Attack) -> tuple[DiagramLocation, ...]:
    """Returns the body diagram's locations, each with the chance that the first shot strikes there.

    A click names where a placed shot should go.
    """
    target, wanted = attack.targets[0], attack.options.location
    if target.token is None or len(attack.targets) > 1:
        return ()
    shot = target.shots[0]
    weights = weights_of(shot, limb_side(scene, target.token, target.shelter), wanted)
    return tuple(
        DiagramLocation(
            key,
            label,
            DIAGRAM[key],
            target.shelter.levels[key],
            0 if attack.falls_short else shot.chance * target.share * weight,
            None if attack.at_a_group else replace(attack.options, location=ANYWHERE if key == wanted else key),
            key == wanted,
        )
        for (key, label), weight in zip(LOCATIONS.items(), weights, strict=True)
    )


def _group_table(scene: Scene, attack: Attack) -> TextTable | None:
    if len(attack.targets) < 2:
        return None
    rows = []
    for target in attack.targets:
        share = verbatim(_flame_dice(scene, target) if attack.mode == "flame" else len(target.shots))
        if target.token:
            rows.append(
                (
                    verbatim(target.token.ref),
                    verbatim(target.range_yd),
                    share,
                    verbatim(percent(1 - float(hit_counts(scene, attack, target)[0]))),
                )
            )
        else:
            rows.append((t("inq.space", "Space"), verbatim(target.range_yd), share, verbatim("–")))
    each = t("inq.column.hits", "Hits") if attack.mode == "flame" else t("inq.control.shots", "Shots")
    return TextTable(
        (t("inq.column.target", "Target"), t("inq.column.yards", "Yd"), each, t("inq.column.hit", "Hit")), tuple(rows)
    )


def _flame_dice(scene: Scene, target: Target) -> str:
    return str(flame_hits(target.range_yd, "smooth_flame" in scene.switches.optional))


def _warnings(scene: Scene, attack: Attack) -> Iterator[Text]:
    shooter, weapon = attack.shooter, attack.weapon
    if attack.way:
        yield from (warning for _, warning in dangers(scene, shooter, attack.way))
    if crowd := tuple(each.ref for each in attack.targets[0].crowd):
        yield t("inq.warn.crowd", "A hit is as likely to land on {whom}, in the same close combat.", whom=crowd)
    if partners(scene, shooter):
        yield t(
            "inq.warn.engaged",
            "{who} is in close combat, where only a pistol at arm's length can fire.",
            who=shooter.ref,
        )
    if attack.falls_short:
        yield t("inq.warn.short", "The throw carries only {yards} yd.", yards=throw_range_yd(sheet_of(shooter), weapon))
    if weapon.risky and sheet_of(shooter).this_turn.mishap:
        yield t("inq.warn.mishap", "This is a risky action, and the action dice say that it will go wrong.")
    if attack.mode == "full" and attack.rounds < weapon.modes.get("full", (0,))[0]:
        yield t("inq.warn.last_rounds", "Only {n} {n:shot is|shots are} left for the burst.", n=attack.rounds)
    for target in attack.targets if len(attack.targets) > 1 else ():
        if target.token and target.token.side == shooter.side:
            yield t("inq.warn.friend", "{who} is a friend, and is in the group.", who=target.token.ref)


def _notes(scene: Scene, attack: Attack, target: Target) -> Iterator[Text]:
    shots = next(each.shots for each in attack.targets if each.shots)
    if shots[0].need != shots[-1].need:
        yield t("inq.note.later_shots", "The aim counts for the first shot. The rest need {need}.", need=shots[-1].need)
    if attack.bursts:
        yield t("inq.note.blast", "Everyone inside the area is pinned.")
    elif target.token:
        if shots[0].placed_on and not attack.falls_short:
            yield t("inq.note.placed", "A roll of {roll} or less is a placed shot.", roll=shots[0].placed_on)
        if attack.at_a_group:
            yield t("inq.note.group_nerve", "Everyone in the group tests Nerve, with no bonus for a miss.")
        elif not helpless(target.token):
            hit, missed = nerve_needed(target.token, False), nerve_needed(target.token, True)
            yield t(
                "inq.note.nerve", "The target tests Nerve at {hit}%, or {missed}% if missed.", hit=hit, missed=missed
            )
        if most := max(armour or 0 for armour in target.shelter.armour.values()):
            yield t("inq.note.cover", "Cover adds up to {armour} armour where it hides the target.", armour=most)
    if (cover := attack.cover) and breakable(cover):
        left, armour = max(0, cover.full_hp - cover.injury), armour_of(cover)
        yield t("inq.note.breakable", "It has armour {armour} and {left} HP left.", armour=armour, left=left)
    if attack.weapon.risky and sheet_of(attack.shooter).this_turn.left is None:
        yield t("inq.note.risky", "This is a risky action. It can go wrong only if the action dice are rolled.")
    if any(line.key == "darkness" and not line.value for line in shots[0].modifiers):
        yield DARKNESS_NOTE


def _shapes(scene: Scene, attack: Attack) -> Iterator[Shape]:
    centre, shooter = scene.grid.centre, attack.shooter
    tone: Tone = "danger" if attack.refusals else "fire" if attack.mode == "flame" else "attack"
    if attack.way:
        yield from way_shapes(scene, shooter, attack.way)
    for target in attack.targets:
        dashed = attack.options.indirect or not target.view.seen
        yield Line(
            (centre(shooter.hex), centre(end_of_flight(scene, attack, target))), dashed=dashed, arrow=True, tone=tone
        )
    if attack.at_a_group:
        notes = (_flame_dice(scene, m) if attack.mode == "flame" else f"×{len(m.shots)}" for m in attack.targets)
        yield Hexes(
            tuple(target.hex for target in attack.targets), notes=tuple(notes), tone=tone, label=MODES[attack.mode]
        )
    if attack.falls_short and (most_yd := throw_range_yd(sheet_of(shooter), attack.weapon)) <= _WIDEST_RING_YD:
        label = t("inq.shape.throw", "Throw {yards} yd", yards=most_yd)
        yield Hexes(tuple(disc(shooter.hex, most_yd)), filled=False, dashed=True, tone="info", label=label)
