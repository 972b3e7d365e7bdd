"""Rolls a volley."""

from tacmap.rules.action import Action
from tacmap.rules.dice import D6
from tacmap.rules.fudge.adjustments import difficulty_of
from tacmap.rules.fudge.automatic import Spread
from tacmap.rules.fudge.ladder import FOUR_DF, chance_of, rung
from tacmap.rules.fudge.preview import name_of
from tacmap.rules.fudge.sheet import changed, having, sheet_of, with_weapon
from tacmap.rules.fudge.volley import Shot, Volley, relative_degree, volley_of
from tacmap.rules.fudge.wounds import LEVELS, LOCATION_DIE, LOCATIONS, inflict, show_wounds, worst_wound
from tacmap.rules.modifiers import Modifier, itemised, total
from tacmap.rules.plan import Refusal, Sheet
from tacmap.rules.shapes import Line, Marker
from tacmap.rules.table import Refused, Table
from tacmap.scene import Token
from tacmap.schema import Choice, replace
from tacmap.text import t, verbatim

_DEFENCES = {
    "dodge": t("fudge.dodge", "Dodge"),
    "parry": t("fudge.parry", "Parry"),
    "none": t("fudge.no_defence", "No defence"),
}


def attack(table: Table, action: Action) -> None:
    volley = volley_of(table.scene, action)
    if isinstance(volley, Refusal):
        raise Refused(volley.reason)
    _announce(table, action, volley)
    table.put(volley.actor)
    penalty, struck = volley.recoil.start, [0] * len(volley.shots)
    for n, firing in enumerate(volley.firings):
        penalty = _recoil(table, volley, n, penalty)
        for number in firing.shots:
            shot = volley.shots[number]
            degree = _roll_to_hit(table, volley.actor, shot, shot.lines(not n and not number, penalty))
            if degree is not None and shot.target:
                struck[number] += _strike(table, volley.actor, shot, shot.target, degree, firing.spread)
    _spend(table, action, volley, penalty)
    _show(table, volley, struck)


def _announce(table: Table, action: Action, volley: Volley) -> None:
    who, whom = volley.actor.ref, tuple(map(name_of, volley.shots))
    public = t("fudge.attacks", "{who} attacks {whom}.", who=who, whom=whom)
    if not action.targets:  # Whether anybody is in the hex is the GM's secret.
        public = t("fudge.opens_fire", "{who} opens fire.", who=who)
    heading = t("fudge.attacks_with", "{who} attacks {whom} ({weapon}).", who=who, whom=whom, weapon=volley.weapon.name)
    table.say(heading, "heading", public)
    if len(volley.shots) == 1 and (sight := volley.shots[0].sight):
        table.exposure = sight.levels


def _recoil(table: Table, volley: Volley, firing: int, before: int) -> int:
    penalty, need, actor = volley.recoil.certain(firing, before), volley.recoil.need, volley.actor
    if penalty is not None or need is None:
        return penalty or 0
    label = t("fudge.roll.recoil", "{who}: Strength against Recoil", who=actor.ref)
    roll = table.roll("recoil", FOUR_DF, label, by=actor, on=actor, need=need, chance=chance_of(need))
    if roll >= need:
        table.say(
            t(
                "fudge.recoil_held",
                "Strength rolls {roll:+}, needing {need:+}: the recoil is held.",
                roll=roll,
                need=need,
            )
        )
    else:
        table.say(
            t(
                "fudge.recoil_failed",
                "Strength rolls {roll:+}, needing {need:+}: the weapon kicks.",
                roll=roll,
                need=need,
            )
        )
    return int(roll < need)


def _roll_to_hit(table: Table, actor: Token, shot: Shot, lines: tuple[Modifier, ...]) -> int | None:
    """The relative degree, or None for a miss."""
    defence = _declare_defence(table, shot)
    need, difficulty = -total(lines), difficulty_of(lines)
    trait = difficulty - need
    table.say(
        t(
            "fudge.sum",
            "{band}, {yards} yd. {items}: needs {need:+} or more.",
            band=shot.band.label,
            yards=shot.range_yd,
            items=itemised(lines),
            need=need,
        )
    )
    label = t("fudge.roll.attack", "{who}: attack on {whom}", who=actor.ref, whom=name_of(shot))
    roll = table.roll(
        "attack", FOUR_DF, label, by=actor, on=shot.target, need=need, chance=chance_of(need), range_yd=shot.range_yd
    )
    table.say(
        t(
            "fudge.rolls",
            "{trait} rolls {roll:+}: {result} against a difficulty of {difficulty}.",
            trait=rung(trait),
            roll=roll,
            result=rung(trait + roll),
            difficulty=rung(difficulty),
        )
    )
    if shot.target is None:
        spot = (
            t("fudge.spot_hit", "The spot is hit.") if roll >= need else t("fudge.spot_missed", "The spot is missed.")
        )
        table.say(spot, "result")
        return None
    if roll < need:
        table.tell(t("fudge.missed", "The attack misses {whom}.", whom=shot.target.ref))
        return None
    opposed = None if defence == "none" else _defend(table, shot.target, defence, shot.defences[defence], trait + roll)
    if (degree := relative_degree(roll, need, trait, opposed)) is None:
        table.tell(t("fudge.avoids", "{whom} avoids the attack.", whom=shot.target.ref))
    return degree


def _declare_defence(table: Table, shot: Shot) -> str:
    """It is declared before the attack is rolled, since a poor defence makes a hit worse."""
    if shot.target is None:
        return "none"
    ways = [*shot.defences, "none"]
    defence = table.choose(
        "defense",
        [Choice(way, _DEFENCES[way]) for way in ways],
        t("fudge.choose.defence", "{who}: defence", who=shot.target.ref),
        by=shot.target,
        default=ways[0],
        instead={way: "none" for way in _DEFENCES if way not in ways},
    )
    if defence != "none":
        table.put(changed(table.token(shot.target.id), aim=None))
    return defence


def _defend(table: Table, target: Token, defence: str, level: int, attack_result: int) -> int:
    need, way = attack_result - level, _DEFENCES[defence]
    label = t("fudge.roll.defence", "{who}: {defence}", who=target.ref, defence=way)
    roll = table.roll("dodge", FOUR_DF, label, by=target, on=target, need=need, chance=chance_of(need))
    table.say(
        t(
            "fudge.defends",
            "{defence}: {trait} rolls {roll:+}, which is {result}.",
            defence=way,
            trait=rung(level),
            roll=roll,
            result=rung(level + roll),
        )
    )
    return level + roll


def _strike(table: Table, actor: Token, shot: Shot, target: Token, degree: int, spread: Spread) -> int:
    """Returns the rounds that hit."""
    blow, rounds = shot.blow, 1
    table.tell(t("fudge.is_hit", "{whom} is hit.", whom=target.ref))
    if spread.dice:
        roll = table.roll("rounds", spread.dice, t("fudge.control.die", "Rounds that hit"), by=actor, on=target)
        rounds = spread.hits(roll)
        table.say(
            t(
                "fudge.rounds_hit",
                "{dice} shows {roll}: {n} of {most} rounds hit.",
                dice=str(spread.dice),
                roll=roll,
                n=rounds,
                most=spread.most,
            )
        )
    table.say(
        t(
            "fudge.damage_sum",
            "Relative degree {degree:+}, offensive factor {odf:+}, defensive factor {ddf:+} with any cover.",
            degree=degree,
            odf=blow.odf,
            ddf=blow.ddf,
        )
    )
    if blow.grazes(degree):
        table.say(t("fudge.graze", "So narrow a hit is only a graze."))
    for _ in range(rounds):
        location = _location(table, actor, target) if blow.locations else None
        inflict(table, target.id, blow.damage(degree, location), location)
    return rounds


def _location(table: Table, actor: Token, target: Token) -> str:
    roll = table.roll("location", D6, t("fudge.roll.location", "Hit location"), by=actor, on=target)
    table.say(t("fudge.location", "Hit location {roll}: {where}.", roll=roll, where=LOCATIONS[LOCATION_DIE[roll]]))
    return LOCATION_DIE[roll]


def _spend(table: Table, action: Action, volley: Volley, penalty: int) -> None:
    actor, weapon = table.token(volley.actor.id), volley.weapon
    use = replace(
        weapon.use,
        fired=weapon.use.fired + len(volley.firings),
        climb=penalty if volley.mode == "continuous" else weapon.use.climb,
        readies=weapon.rate.rounds - 1,
        mode=volley.mode,
        firings=action.options.firings(volley.mode),
    )
    loaded = None if weapon.ammo is None else max(0, weapon.ammo - sum(each.rounds for each in volley.firings))
    if loaded is not None:
        table.say(t("fudge.left", "{weapon} has {n} {n:round|rounds} left.", weapon=weapon.name, n=loaded))
    actor = changed(with_weapon(actor, volley.slot, replace(weapon, use=use, loaded=loaded, ready=True)), aim=None)
    targets = (*sheet_of(actor).round.targets, *(shot.target.id for shot in volley.shots if shot.target))
    showing = actor.firing or any(shot.sight and shot.sight.view.past_own_cover for shot in volley.shots)
    table.put(replace(having(actor, acted=True, targets=tuple(dict.fromkeys(targets))), firing=showing))


def _show(table: Table, volley: Volley, struck: list[int]) -> None:
    centre, rows = table.scene.grid.centre, []
    for shot, rounds in zip(volley.shots, struck, strict=True):
        victim = (shot.target.id,) if shot.target else ()
        points = (centre(volley.actor.hex), centre(shot.at))
        table.draw(Line(points, tracer=True, dashed=not rounds, public=True, betrays=(volley.actor.id, *victim)))
        if shot.target is None:
            continue
        if rounds:
            table.draw(Marker(centre(shot.at), "cross", tone="danger", public=True, betrays=victim))
        show_wounds(table, shot.target)
        worst = worst_wound(table.token(shot.target.id))
        rows.append((name_of(shot), verbatim(rounds), t("fudge.unhurt", "Unhurt") if worst is None else LEVELS[worst]))
    if len(rows) > 1:
        headings = (
            t("fudge.column.target", "Target"),
            t("fudge.column.rounds", "Hits"),
            t("fudge.column.state", "Now"),
        )
        table.summary = Sheet(headings, tuple(rows))
