"""The plan of an attack."""

from collections.abc import Iterator

from tacmap.geometry.hexes import line
from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import DiagramLocation, Odds, Plan, Refusal, TextTable
from tacmap.rules.api.shapes import Line
from tacmap.rules.common.perception import Perception
from tacmap.rules.engine.modifiers import Modifier, total
from tacmap.rules.fudge.combat import refusals
from tacmap.rules.fudge.combat.sight import PARTS
from tacmap.rules.fudge.display.range_rings import rings
from tacmap.rules.fudge.harm.formula import LEVELS
from tacmap.rules.fudge.model.ladder import rung
from tacmap.rules.fudge.model.options import DICE, AttackOptions
from tacmap.rules.fudge.model.sheet import sheet_of
from tacmap.rules.fudge.model.weapon import MODES, Weapon
from tacmap.rules.fudge.ranged.log import name_of
from tacmap.rules.fudge.ranged.modifiers import difficulty_of, rounds_aimed
from tacmap.rules.fudge.ranged.odds import VolleyChances, chances_of
from tacmap.rules.fudge.ranged.setup import Volley, die_of, volley_of
from tacmap.rules.fudge.rolls import chance_of
from tacmap.scene import Scene
from tacmap.schema import Choice, Control, controls_of, replace
from tacmap.text import Text, percent, t, verbatim

_COUNTS = {
    "single": ("shots", t("fudge.control.shots", "Shots")),
    "burst": ("shots", t("fudge.mode.burst", "Bursts")),
    "continuous": ("seconds", t("fudge.control.seconds", "Seconds")),
}


def describe_attack(scene: Scene, action: Action, plan: Plan) -> Plan:
    volley = volley_of(scene, action)
    if isinstance(volley, Refusal):
        return plan
    first = volley.shots[0]
    chances = [chances_of(scene, action, volley, number) for number in range(len(volley.shots))]
    modifiers = _modifiers(volley, action)
    difficulty = rung(difficulty_of(modifiers))
    plan = replace(
        plan,
        caption=t(
            "fudge.caption",
            "{chance} · {yards} yd · {band} · needs {rung}",
            chance=percent(chances[0].hit),
            yards=first.range_yd,
            band=first.band.label,
            rung=difficulty,
        ),
        range_yd=first.range_yd,
        modifiers=modifiers,
        need=t("fudge.need", "Roll ≥ {need:+} for {rung}", need=-total(modifiers), rung=difficulty),
        odds=_odds(volley, chances[0]),
        controls=(*firing_controls(scene, volley.weapon, action.options), *controls_of(action.options)),
        warnings=(*_warnings(scene, volley), *plan.warnings),
        notes=tuple(_notes(volley, chances[0])),
        shapes=(*rings(scene, volley.actor, volley.weapon, first.band), *_lines(scene, volley, chances)),
    )
    if len(volley.shots) > 1:
        return replace(plan, table=_targets(volley, chances))
    if first.target is None or first.sight is None:
        return plan
    return replace(
        plan,
        locations=tuple(
            DiagramLocation(part, PARTS[part], (part,), level) for part, level in first.sight.levels.items()
        ),
        profile=Perception(scene).side_view(volley.actor, first.target, first.sight.view.source),
    )


def firing_controls(scene: Scene, weapon: Weapon, options: AttackOptions) -> Iterator[Control]:
    """Yields the panel's controls for the fire mode, the number of firings and the continuous-fire die."""
    mode = options.mode or weapon.mode
    modes = tuple(Choice(each, MODES[each]) for each in dict.fromkeys((*weapon.modes, mode)))
    if len(modes) > 1:
        yield Control("mode", t("fudge.weapon.mode", "Fires"), "choice", mode, modes)
    if (most := max(weapon.rate.firings, options.firings(mode))) > 1:
        yield Control(*_COUNTS[mode], "number", options.firings(mode), low=1, high=most)
    if mode == "continuous":
        dice = tuple(Choice(*each) for each in DICE.items())
        yield Control(
            "die", t("fudge.control.die", "Rounds that hit"), "choice", die_of(scene, options), dice, folded=True
        )


def _modifiers(volley: Volley, action: Action) -> tuple[Modifier, ...]:
    """Returns the modifiers listed for the first roll.

    Recoil that is still to be rolled is listed at 0, so that the GM can waive it.
    """
    penalty = volley.recoil.certain(volley.recoil.start)
    lines = volley.shots[0].lines(True, penalty or 0)
    waived = "recoil" in action.off and volley.weapon.recoil is not None
    if waived or (not penalty and _rolls_recoil(volley)):
        return (*lines, Modifier("recoil", 0, t("fudge.recoil_roll", "Recoil: -1 if Strength fails"), on=not waived))
    return lines


def _rolls_recoil(volley: Volley) -> bool:
    return volley.recoil.certain(volley.recoil.start) is None


def _odds(volley: Volley, chances: VolleyChances) -> Odds:
    shot = volley.shots[0]
    if shot.target is None:
        return Odds(chances.hit, chances.landed)
    rolls, assumes = sum(0 in firing.shots for firing in volley.firings), None
    if shot.best_defence is not None:
        assumes = t("fudge.assumes.defence", "If the target defends at {rung}", rung=rung(shot.best_defence))
    elif rolls > 1:
        assumes = t("fudge.assumes.rolls", "At least one hit in {n} rolls", n=rolls)
    return Odds(chances.hit, chances.landed, chances.damage, chances.expected, chances.drop, assumes)


def _targets(volley: Volley, chances: list[VolleyChances]) -> TextTable:
    headings = (
        t("fudge.column.target", "Target"),
        t("fudge.column.difficulty", "Difficulty"),
        t("fudge.column.hit", "Hit"),
        t("fudge.column.out", "Out"),
    )
    rows = tuple(
        (
            name_of(shot),
            rung(difficulty_of(shot.modifiers)),
            verbatim(percent(each.landed)),
            verbatim(percent(each.drop)),
        )
        for shot, each in zip(volley.shots, chances, strict=True)
    )
    return TextTable(headings, rows)


def _lines(scene: Scene, volley: Volley, chances: list[VolleyChances]) -> Iterator[Line]:
    for number, (shot, each) in enumerate(zip(volley.shots, chances, strict=True), 1):
        label = t("fudge.line", "{n}: {chance}", n=number, chance=percent(each.landed)) if len(chances) > 1 else None
        points = (scene.grid.centre(volley.actor.hex), shot.stopped_at or scene.grid.centre(shot.at))
        yield Line(points, dashed=bool(shot.sight and shot.sight.concealed), arrow=True, label=label)


def _warnings(scene: Scene, volley: Volley) -> Iterator[Text]:
    actor, sheet = volley.actor, sheet_of(volley.actor)
    if not any(weapon.use.fired for weapon in sheet.weapons):
        yield from refusals.busy(actor, moving_counts=False)
    if any(shot.stopped_at for shot in volley.shots):
        yield t("fudge.warn.stopped", "The shot cannot get through what is in the way.")
    in_range = [shot for shot in volley.shots if shot.range_yd <= volley.weapon.bands[-1]]
    crossed = {at for shot in in_range for at in line(actor.hex, shot.at)[1:-1]}
    aimed_at = {shot.at for shot in volley.shots}
    for token in scene.tokens:
        on_the_way = token.level in (actor.level, *(shot.place.level for shot in in_range))
        if token.side == actor.side and on_the_way and token.hex in crossed - aimed_at and not token.has("dead"):
            yield t("fudge.warn.friend", "{who} is in the line of fire.", who=token.ref)


def worst_wound_note(worst: tuple[float, ...]) -> Iterator[Text]:
    """Yields the chance of each worst new wound as one note, if there can be a wound."""
    wounds = tuple(
        t("fudge.note.share", "{wound} {chance}", wound=wound, chance=percent(chance))
        for wound, chance in zip(LEVELS, worst, strict=True)
        if chance > 1e-9
    )
    if wounds:
        yield t("fudge.note.wounds", "Worst new wound: {wounds}.", wounds=wounds)


def _notes(volley: Volley, chances: VolleyChances) -> Iterator[Text]:
    shot, spread = volley.shots[0], volley.firings[0].spread
    if shot.target is None:
        yield t("fudge.note.nobody", "There is no figure there to wound.")
        return
    yield t(
        "fudge.note.damage",
        "Damage is the degree {odf:+}, less {ddf} for armour and cover.",
        odf=shot.blow.odf,
        ddf=shot.blow.ddf,
    )
    yield from worst_wound_note(chances.worst)
    if spread.dice:
        yield t(
            "fudge.note.rounds", "{dice} decides how many rounds hit, up to {n}.", dice=str(spread.dice), n=spread.most
        )
    if _rolls_recoil(volley) and volley.recoil.need is not None:
        yield t(
            "fudge.note.recoil",
            "Each Strength roll holds the recoil {chance} of the time.",
            chance=percent(chance_of(volley.recoil.need)),
        )
    if rounds_aimed(volley.actor, volley.weapon.id, shot.target) and all(each.key != "aim" for each in shot.modifiers):
        yield t(
            "fudge.note.aim",
            "Careful aim here takes {n} whole {n:round|rounds}, then a shot that is neither wild nor blind.",
            n=shot.band.aim_rounds,
        )
