"""An attack, from the first die to the last dive."""

from tacmap.geometry.hexes import Hex
from tacmap.rules.action import Action
from tacmap.rules.dice import D6, D100
from tacmap.rules.inquisitor.attack import Attack, Mark, Shot, prepare, throw_range_yd
from tacmap.rules.inquisitor.blast import explode
from tacmap.rules.inquisitor.burning import ignite
from tacmap.rules.inquisitor.charts import flame_hits
from tacmap.rules.inquisitor.effects import Counter
from tacmap.rules.inquisitor.injury_table import row_of
from tacmap.rules.inquisitor.mishaps import goes_wrong, weapon_mishap
from tacmap.rules.inquisitor.options import Options
from tacmap.rules.inquisitor.percentile import highest_hit
from tacmap.rules.inquisitor.pinning import dive, loses_nerve
from tacmap.rules.inquisitor.scatter import TWO_D10, Drift, drift_after, land, short_of
from tacmap.rules.inquisitor.sheet import edited, sheet_of, with_weapon
from tacmap.rules.inquisitor.status import health_word
from tacmap.rules.inquisitor.weapon import MODES
from tacmap.rules.inquisitor.wounds import distract, harm_of, knock_back, strike
from tacmap.rules.plan import Refusal, Sheet
from tacmap.rules.shapes import Line, Marker
from tacmap.rules.table import Table
from tacmap.scene import Scene, Token
from tacmap.schema import replace
from tacmap.text import Text, t, verbatim


def snap_shot(scene: Scene, shooter: Token, index: int | None, target: Token) -> Attack | None:
    """An unaimed shot that costs no action of its own. None if the shooter could not take it."""
    sheet = sheet_of(shooter)
    free = edited(shooter, aim=None, doings=replace(sheet.doings, left=None))
    options = Options(off_hand=row_of(sheet, sheet.arm()).useless)
    attack = prepare(scene.with_token(free), Action(shooter.id, "shoot", options, index, (target.id,)))
    if isinstance(attack, Refusal) or attack.refusals:
        return None
    return attack._replace(shooter=edited(attack.shooter, doings=sheet.doings))


def fire(table: Table, attack: Attack) -> None:
    """The action has been paid for."""
    first_hit = len(table.hits)
    table.tell(_heading(attack), "heading")
    _expend(table, attack)
    if len(attack.marks) == 1 and attack.marks[0].token:
        table.exposure = attack.marks[0].shelter.levels
    if attack.weapon.risky and goes_wrong(table, attack.shooter.id):
        weapon_mishap(table, attack)
    else:
        _draw_tracers(table, attack)
        (_bombard if attack.bursts else _shoot)(table, attack)
    _summarise(table, attack, first_hit)


def _heading(attack: Attack) -> Text:
    who, weapon, target = attack.shooter.ref, attack.weapon.name, attack.marks[0].token
    if len(attack.marks) > 1:
        return t("inq.sprays", "{who} sweeps a group with the {weapon}.", who=who, weapon=weapon)
    if attack.weapon.thrown:
        if target:
            return t("inq.throws_at", "{who} throws the {weapon} at {whom}.", who=who, weapon=weapon, whom=target.ref)
        return t("inq.throws", "{who} throws the {weapon}.", who=who, weapon=weapon)
    if target:
        return t("inq.fires_at", "{who} fires the {weapon} at {whom}.", who=who, weapon=weapon, whom=target.ref)
    return t("inq.fires", "{who} fires the {weapon}.", who=who, weapon=weapon)


def _expend(table: Table, attack: Attack) -> None:
    weapon = attack.weapon
    if attack.options.draw and weapon.needs_drawing:
        table.say(t("inq.drew", "Drawing and readying it takes an action of its own."))
    left = None if weapon.rounds is None else max(0, weapon.rounds - attack.rounds)
    shooter = with_weapon(
        attack.shooter,
        attack.slot,
        loaded=left,
        reloading=0,
        ready=weapon.type != "grenade",
        last_mode=attack.mode,
        last_shots=attack.rounds if attack.mode == "semi" else weapon.last_shots,
    )
    shows = not attack.options.indirect and any(mark.view.past_own_cover for mark in attack.marks)
    in_hand = sheet_of(shooter).in_hand if weapon.thrown else attack.slot
    table.put(replace(edited(shooter, in_hand=in_hand), firing=shooter.firing or shows))
    distract(table, shooter.id)
    if left is not None:
        table.say(
            t("inq.ammo", "{mode}: {used} used, {left} left.", mode=MODES[attack.mode], used=attack.rounds, left=left)
        )


def aim_point(attack: Attack, mark: Mark) -> Hex:
    """Where it will come down if it does not scatter."""
    if attack.falls_short:
        return short_of(attack.shooter, mark.hex, throw_range_yd(sheet_of(attack.shooter), attack.weapon))
    return mark.hex


def _draw_tracers(table: Table, attack: Attack) -> None:
    centre = table.scene.grid.centre
    for mark in attack.marks:
        target = (mark.token.id,) if mark.token else ()
        table.draw(
            Line(
                (centre(attack.shooter.hex), centre(aim_point(attack, mark))),
                tracer=True,
                dashed=attack.options.indirect,
                tone="fire" if attack.mode == "flame" else "attack",
                public=True,
                betrays=(attack.shooter.id, *target),
            ),
            Marker(centre(aim_point(attack, mark)), "cross", public=True, betrays=target),
        )


def _roll_to_hit(table: Table, attack: Attack, mark: Mark, number: int) -> int:
    shot = mark.shots[number]
    if not number or shot != mark.shots[number - 1]:
        table.explain(shot.modifiers, shot.need)
    label = t("inq.roll.attack", "To hit")
    roll = table.roll(
        "attack",
        D100,
        label,
        by=attack.shooter,
        on=mark.token,
        need=shot.need,
        chance=shot.chance,
        range_yd=mark.range_yd,
    )
    table.say(_verdict(roll, shot))
    return roll


def _verdict(roll: int, shot: Shot) -> Text:
    if roll <= highest_hit(shot.need):
        if roll > shot.need:
            return t("inq.sure_hit", "Rolled {roll}: 01 to 05 always hits.", roll=roll)
        return t("inq.hit", "Rolled {roll} against {need}%: a hit.", roll=roll, need=shot.need)
    if roll <= shot.need:
        return t("inq.sure_miss", "Rolled {roll}: 96 to 100 always misses.", roll=roll)
    return t("inq.miss", "Rolled {roll} against {need}%: a miss.", roll=roll, need=shot.need)


def _falls_short(table: Table, attack: Attack) -> None:
    most_yd = throw_range_yd(sheet_of(attack.shooter), attack.weapon)
    table.say(
        t("inq.falls_short_of", "The throw falls short: it carries {yards} yd.", yards=most_yd),
        "result",
        t("inq.falls_short", "{who}'s throw falls short.", who=attack.shooter.ref),
    )


def _hits(table: Table, attack: Attack, mark: Mark) -> list[bool]:
    """For each hit, whether it is placed."""
    if attack.falls_short:
        _falls_short(table, attack)
        return []
    rolls = [(_roll_to_hit(table, attack, mark, n), shot) for n, shot in enumerate(mark.shots)]
    hits = [roll <= shot.placed_on for roll, shot in rolls if roll <= highest_hit(shot.need)]
    if not hits or attack.mode != "flame":
        return hits
    dice = flame_hits(mark.range_yd, "smooth_flame" in table.scene.switches.optional)
    label = t("inq.roll.hits", "Flame hits")
    count = table.roll("hits", dice, label, by=attack.shooter, on=mark.token) if dice.count else dice.least
    table.say(
        t(
            "inq.flame_hits",
            "Flame at {yards} yd ({dice}): {n} {n:hit|hits}.",
            yards=mark.range_yd,
            dice=str(dice),
            n=count,
        )
    )
    return [False] * count


def _shoot(table: Table, attack: Attack) -> None:
    for mark in attack.marks:
        if mark.token is None and attack.at_a_group:
            table.say(t("inq.space_share", "An empty space takes {n} {n:shot|shots}.", n=len(mark.shots)))
            continue
        hits = _hits(table, attack, mark)
        if mark.token:
            _under_fire(table, attack, mark, mark.token, hits)
        else:
            who = attack.shooter.ref
            table.tell(
                t("inq.on_the_mark", "{who} hits the mark.", who=who)
                if hits
                else t("inq.wide", "{who} misses the mark.", who=who)
            )
        if attack.weapon.thrown:
            _leave_counter(table, attack, mark, bool(hits))


def _under_fire(table: Table, attack: Attack, mark: Mark, victim: Token, hits: list[bool]) -> None:
    if not hits:
        table.tell(t("inq.missed", "{whom} is not hit.", whom=victim.ref))
    pinned = loses_nerve(table, victim, missed=not hits and not attack.at_a_group)
    harm, wanted = harm_of(attack.weapon, sheet_of(attack.shooter)), attack.options.location
    struck = [strike(table, attack.shooter, victim, harm, mark.shelter, wanted if placed else None) for placed in hits]
    if attack.mode == "flame":
        ignite(table, victim.id, struck, attack.weapon.damage)
    else:
        knock_back(table, victim.id, mark.shelter, struck)
    if pinned:
        dive(table, victim.id)


def _leave_counter(table: Table, attack: Attack, mark: Mark, hit: bool) -> None:
    at = land(table, attack.shooter, aim_point(attack, mark), None if hit else Drift(D6))
    one = replace(attack.weapon, shots=1, loaded=None, dropped=False)
    table.add_effect(Counter(attack.shooter.id, at, one, mark.token.id if hit and mark.token else None))


def _bombard(table: Table, attack: Attack) -> None:
    caught: set[int] = set()
    for mark in attack.marks:
        for number, shot in enumerate(mark.shots):
            if attack.falls_short:
                _falls_short(table, attack)
                drift: Drift | None = Drift(TWO_D10)
            else:
                roll = _roll_to_hit(table, attack, mark, number)
                drift = drift_after(roll, shot.need, mark.range_yd, attack.options.indirect)
            centre = land(table, attack.shooter, aim_point(attack, mark), drift)
            caught |= explode(table, attack.shooter, attack.weapon, centre)
    for target in (mark.token for mark in attack.marks if mark.token and mark.token.id not in caught):
        if loses_nerve(table, target, missed=not attack.at_a_group):
            dive(table, target.id)


def _summarise(table: Table, attack: Attack, first_hit: int) -> None:
    hits = table.hits[first_hit:]
    names = dict.fromkeys([*(mark.token.name for mark in attack.marks if mark.token), *(hit.on for hit in hits)])
    if len(names) < 2:
        return
    rows = []
    for victim in filter(None, map(table.scene.named, names)):
        injuries = [hit.injury for hit in hits if hit.on == victim.name]
        rows.append((verbatim(victim.ref), verbatim(len(injuries)), verbatim(sum(injuries)), health_word(victim)))
    headings = (t("inq.column.figure", "Figure"), t("inq.column.hits", "Hits"), t("inq.column.injury", "Injury"))
    table.summary = Sheet((*headings, t("inq.column.state", "State")), tuple(rows))
