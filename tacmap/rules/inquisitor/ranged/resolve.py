"""An attack, from the first die to the last dive."""

from itertools import groupby

from tacmap.geometry.hexes import Hex
from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Refusal
from tacmap.rules.api.shapes import Line, Marker
from tacmap.rules.engine.dice import D6, D100
from tacmap.rules.engine.resolution import Table
from tacmap.rules.inquisitor.area.blasts import blast_hits, explode
from tacmap.rules.inquisitor.area.scatter import TWO_D10, Drift, drift_after, land, short_of
from tacmap.rules.inquisitor.combat.hit_location import strike
from tacmap.rules.inquisitor.combat.knockback import knock_back
from tacmap.rules.inquisitor.combat.pinning import dive, loses_nerve, pin
from tacmap.rules.inquisitor.harm.apply import distract
from tacmap.rules.inquisitor.harm.burning import ignite
from tacmap.rules.inquisitor.harm.formula import harm_of
from tacmap.rules.inquisitor.harm.objects import batter, yards_to_cover
from tacmap.rules.inquisitor.model.effects import Counter
from tacmap.rules.inquisitor.model.injuries import row_of
from tacmap.rules.inquisitor.model.options import Options
from tacmap.rules.inquisitor.model.sheet import edited, sheet_of, with_weapon
from tacmap.rules.inquisitor.model.weapon import MODES
from tacmap.rules.inquisitor.ranged.log import announce, summarise, verdict
from tacmap.rules.inquisitor.ranged.malfunctions import goes_wrong, weapon_mishap
from tacmap.rules.inquisitor.ranged.setup import Attack, Mark, Shot, prepare, throw_range_yd
from tacmap.rules.inquisitor.rolls import highest_hit
from tacmap.rules.inquisitor.tables import flame_hits
from tacmap.scene import Cover, Scene, Token
from tacmap.schema import replace
from tacmap.text import t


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
    announce(table, attack)
    _expend(table, attack)
    if len(attack.marks) == 1 and attack.marks[0].token:
        table.exposure = attack.marks[0].shelter.levels
    if attack.weapon.risky and goes_wrong(table, attack.shooter.id):
        weapon_mishap(table, attack)
    else:
        _draw_tracers(table, attack)
        if attack.at_a_group and (shots := attack.marks[0].shots):
            table.explain(shots[0].modifiers, shots[0].need)
        (_bombard if attack.bursts else _shoot)(table, attack)
    summarise(table, attack, first_hit)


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
    if left is not None and weapon.thrown:
        table.say(t("inq.carried", "{weapon}: {left} left.", weapon=weapon.name, left=left))
    elif left is not None:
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
        target = (mark.named.id,) if mark.named else ()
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


def _roll_to_hit(table: Table, attack: Attack, mark: Mark, shot: Shot, count: int = 1) -> list[int]:
    """So many like shots, logged in one line. Those at a group were explained once for all."""
    if not attack.at_a_group:
        table.explain(shot.modifiers, shot.need)
    label, by = t("inq.roll.attack", "To hit"), attack.shooter
    rolls = [
        table.roll(
            "attack", D100, label, by=by, on=mark.token, need=shot.need, chance=shot.chance, range_yd=mark.range_yd
        )
        for _ in range(count)
    ]
    for line in verdict(rolls, shot.need):
        table.say(line)
    return rolls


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
    rolls = [
        (roll, shot)
        for shot, alike in groupby(mark.shots)
        for roll in _roll_to_hit(table, attack, mark, shot, len(list(alike)))
    ]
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
        if mark.token is None and attack.at_a_group and not attack.cover:
            table.say(t("inq.space_share", "An empty space takes {n} {n:shot|shots}.", n=len(mark.shots)))
            continue
        hits = _hits(table, attack, mark)
        if attack.cover or not (mark.named or attack.at_a_group):
            who = attack.shooter.ref
            table.tell(
                t("inq.on_the_mark", "{who} hits the mark.", who=who)
                if hits
                else t("inq.wide", "{who} misses the mark.", who=who)
            )
        if attack.cover:
            _batter(table, attack, attack.cover, len(hits))
        if mark.token:
            _under_fire(table, attack, mark, mark.token, hits)
        if attack.weapon.thrown:
            _leave_counter(table, attack, mark, bool(hits))


def _batter(table: Table, attack: Attack, cover: Cover, hits: int) -> None:
    batter(table, attack.shooter, cover.id, harm_of(attack.weapon, sheet_of(attack.shooter)), hits)


def _under_fire(table: Table, attack: Attack, mark: Mark, victim: Token, hits: list[bool]) -> None:
    shaken = loses_nerve(table, victim, missed=not hits and not attack.at_a_group)
    if not hits:
        table.tell(t("inq.missed", "{whom} is not hit.", whom=victim.ref))
    pinned = shaken and pin(table, victim.id)
    harm, wanted = harm_of(attack.weapon, sheet_of(attack.shooter)), attack.options.location
    struck = [strike(table, attack.shooter, victim, harm, mark.shelter, wanted if placed else None) for placed in hits]
    if attack.mode == "flame":
        ignite(table, victim.id, struck, attack.weapon.damage)
    else:
        knock_back(table, victim.id, mark.shelter, struck)
    if pinned:
        dive(table, victim.id)


def _leave_counter(table: Table, attack: Attack, mark: Mark, hit: bool) -> None:
    """Thrown at a hex, it stays in the hex: were it to go with a figure hiding there, the players would know."""
    at = land(table, attack.shooter, aim_point(attack, mark), None if hit else Drift(D6))
    one = replace(attack.weapon, shots=1, loaded=None, dropped=False)
    table.add_effect(Counter(attack.shooter.id, at, one, mark.named.id if hit and mark.named else None))


def _bombard(table: Table, attack: Attack) -> None:
    centres = []
    for mark in attack.marks:
        for shot in mark.shots:
            if attack.falls_short:
                _falls_short(table, attack)
                drift: Drift | None = Drift(TWO_D10)
            else:
                (roll,) = _roll_to_hit(table, attack, mark, shot)
                drift = drift_after(roll, shot.need, mark.range_yd, attack.options.indirect)
            centres.append(land(table, attack.shooter, aim_point(attack, mark), drift))
    caught = explode(table, attack.shooter, attack.weapon, centres)
    if cover := attack.cover:
        _batter(
            table,
            attack,
            cover,
            sum(blast_hits(attack.weapon, yards_to_cover(table.scene, cover, at)) for at in centres),
        )
    for target in (mark.token for mark in attack.marks if mark.token and mark.token.id not in caught):
        if loses_nerve(table, target, missed=not attack.at_a_group) and pin(table, target.id):
            dive(table, target.id)
