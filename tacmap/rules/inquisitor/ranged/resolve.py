"""Rolls an attack: hits, blasts, damage, pinning and dives for cover."""

from itertools import groupby

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Refusal
from tacmap.rules.api.shapes import Line, Marker
from tacmap.rules.common.light_actions import flash, shoot_out
from tacmap.rules.common.panes import break_panes
from tacmap.rules.common.perception import Perception
from tacmap.rules.common.space import blast_distance
from tacmap.rules.engine.dice import D6, D100, Dice
from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.inquisitor.area.blasts import blast_hits, explode
from tacmap.rules.inquisitor.area.scatter import TWO_D10, Drift, Spot, drift_after, land
from tacmap.rules.inquisitor.combat.hit_location import land_hits
from tacmap.rules.inquisitor.combat.incoming import Incoming
from tacmap.rules.inquisitor.combat.knockback import knock_back
from tacmap.rules.inquisitor.combat.log import summarise, verdict
from tacmap.rules.inquisitor.combat.pinning import dive, loses_nerve, pin
from tacmap.rules.inquisitor.combat.sight import cover_armour_in
from tacmap.rules.inquisitor.harm.apply import lose_aim_and_watch
from tacmap.rules.inquisitor.harm.burning import ignite
from tacmap.rules.inquisitor.harm.formula import blow_of
from tacmap.rules.inquisitor.harm.objects import damage_cover, yards_to_cover
from tacmap.rules.inquisitor.model.effects import DroppedWeapon
from tacmap.rules.inquisitor.model.injuries import row_of
from tacmap.rules.inquisitor.model.options import AttackOptions
from tacmap.rules.inquisitor.model.sheet import sheet_of, with_fields, with_weapon
from tacmap.rules.inquisitor.model.weapon import MODES
from tacmap.rules.inquisitor.ranged.flight import arrival, end_of_flight
from tacmap.rules.inquisitor.ranged.log import announce
from tacmap.rules.inquisitor.ranged.malfunctions import goes_wrong, weapon_mishap
from tacmap.rules.inquisitor.ranged.setup import Attack, Shot, Target, attack_of, throw_range_yd
from tacmap.rules.inquisitor.rolls import highest_hit
from tacmap.rules.inquisitor.tables import flame_hits
from tacmap.scene import Cover, Scene, Token
from tacmap.schema import replace
from tacmap.text import t


def snap_shot(scene: Scene, shooter: Token, weapon_id: int | None, target: Token) -> Attack | None:
    """An unaimed shot that costs no action of its own. None if the shooter could not take it."""
    sheet = sheet_of(shooter)
    free = with_fields(shooter, aim=None, this_turn=replace(sheet.this_turn, left=None))
    options = AttackOptions(off_hand=row_of(sheet, sheet.arm()).useless)
    attack = attack_of(scene.with_token(free), Action(shooter.id, "shoot", options, weapon_id, (target.id,)))
    if isinstance(attack, Refusal) or attack.refusals:
        return None
    return attack._replace(shooter=with_fields(attack.shooter, this_turn=sheet.this_turn))


def fire(resolution: Resolution, attack: Attack) -> None:
    """Rolls an attack and applies its results. The caller has already spent the actions for it."""
    before, first_hit = resolution.scene, len(resolution.hits)
    if not attack.weapon.thrown:
        flash(resolution, attack.shooter.id)
        attack = attack._replace(shooter=replace(attack.shooter, flash=resolution.token(attack.shooter.id).flash))
    announce(resolution, attack)
    _expend(resolution, attack)
    if len(attack.targets) == 1 and attack.targets[0].token:
        resolution.exposure = attack.targets[0].shelter.levels
    if attack.weapon.risky and goes_wrong(resolution, attack.shooter.id):
        weapon_mishap(resolution, attack)
    else:
        _draw_tracers(resolution, attack)
        if attack.at_a_group:
            resolution.explain(attack.first_shot.modifiers, attack.first_shot.need)
        (_bombard if attack.bursts else _shoot)(resolution, attack)
    summarise(resolution, before, [target.token for target in attack.targets if target.token], first_hit)


def _expend(resolution: Resolution, attack: Attack) -> None:
    weapon = attack.weapon
    if attack.options.draw and weapon.needs_drawing:
        resolution.log_gm(t("inq.drew", "Drawing and readying it takes an action of its own."))
    left = None if weapon.rounds is None else max(0, weapon.rounds - attack.rounds)
    shooter = with_weapon(
        attack.shooter,
        attack.weapon.id,
        loaded=left,
        reloading=0,
        ready=weapon.type != "grenade",
        last_mode=attack.mode,
        last_shots=attack.rounds if attack.mode == "semi" else weapon.last_shots,
    )
    shows = not attack.options.indirect and any(target.view.past_own_cover for target in attack.targets)
    in_hand = sheet_of(shooter).in_hand if weapon.thrown else attack.weapon.id
    resolution.put(replace(with_fields(shooter, in_hand=in_hand), firing=shooter.firing or shows))
    lose_aim_and_watch(resolution, shooter.id)
    if left is not None and weapon.thrown:
        resolution.log_gm(t("inq.carried", "{weapon}: {left} left.", weapon=weapon.name, left=left))
    elif left is not None:
        resolution.log_gm(
            t("inq.ammo", "{mode}: {used} used, {left} left.", mode=MODES[attack.mode], used=attack.rounds, left=left)
        )


def _draw_tracers(resolution: Resolution, attack: Attack) -> None:
    centre = resolution.scene.grid.centre
    for target in attack.targets:
        figure = (target.named.id,) if target.named else ()
        end = centre(end_of_flight(resolution.scene, attack, target))
        resolution.draw(
            Line(
                (centre(attack.shooter.hex), end),
                tracer=True,
                dashed=attack.options.indirect,
                tone="fire" if attack.mode == "flame" else "attack",
                public=True,
                betrays=(attack.shooter.id, *figure),
            ),
            Marker(end, "cross", public=True, betrays=figure),
        )


def _roll_to_hit(
    resolution: Resolution, attack: Attack, target: Target, shot: Shot, count: int = 1
) -> list[tuple[int, Shot]]:
    """Rolls `count` like shots and logs them together. Returns each roll with its shot as the GM has modified it.

    The modifiers of an attack on a group have already been logged.
    """
    label, rolled = t("inq.roll.attack", "To hit"), []
    for _ in range(count):
        own = shot.plus(resolution.gm_modifier("attack", target.token or attack.shooter))
        roll = resolution.roll(
            "attack", D100, label, by=attack.shooter, on=target.token,
            need=own.need, chance=own.chance, range_yd=target.range_yd, modifiers=own.modifiers,
        )  # fmt: skip
        rolled.append((roll, own))
    for own, alike in groupby(rolled, key=lambda each: each[1]):
        if not attack.at_a_group or own != shot:
            resolution.explain(own.modifiers, own.need)
        for line in verdict([roll for roll, _ in alike], own.need):
            resolution.log_gm(line)
    return rolled


def _falls_short(resolution: Resolution, attack: Attack) -> None:
    most_yd = throw_range_yd(sheet_of(attack.shooter), attack.weapon)
    resolution.log_gm(
        t("inq.falls_short_of", "The throw falls short: it carries {yards} yd.", yards=most_yd),
        "result",
        t("inq.falls_short", "{who}'s throw falls short.", who=attack.shooter.ref),
    )


def _hits(resolution: Resolution, attack: Attack, target: Target) -> list[bool]:
    """Rolls the shots at one target. Returns, for each hit, whether it is a placed shot."""
    if attack.falls_short:
        _falls_short(resolution, attack)
        return []
    rolls = [
        rolled
        for shot, alike in groupby(target.shots)
        for rolled in _roll_to_hit(resolution, attack, target, shot, len(list(alike)))
    ]
    hits = [roll <= shot.placed_on for roll, shot in rolls if roll <= highest_hit(shot.need)]
    if not hits or attack.mode != "flame":
        return hits
    dice = flame_hits(target.range_yd, "smooth_flame" in resolution.scene.switches.optional)
    label = t("inq.roll.hits", "Flame hits")
    count = resolution.roll("hits", dice, label, by=attack.shooter, on=target.token) if dice.count else dice.least
    resolution.log_gm(
        t(
            "inq.flame_hits",
            "Flame at {yards} yd ({dice}): {n} {n:hit|hits}.",
            yards=target.range_yd,
            dice=str(dice),
            n=count,
        )
    )
    return [False] * count


def _shoot(resolution: Resolution, attack: Attack) -> None:
    for target in attack.targets:
        if target.token is None and attack.at_a_group and not attack.cover:
            resolution.log_gm(t("inq.space_share", "An empty space takes {n} {n:shot|shots}.", n=len(target.shots)))
            continue
        hits = _hits(resolution, attack, target)
        if attack.cover or not (target.named or attack.at_a_group):
            who = attack.shooter.ref
            resolution.log_public(
                t("inq.on_the_mark", "{who} hits the mark.", who=who)
                if hits
                else t("inq.wide", "{who} misses the mark.", who=who)
            )
        if hits and not (attack.cover or target.token):
            shoot_out(resolution, attack.shooter, target.position)
        if attack.cover:
            _batter(resolution, attack, attack.cover, len(hits))
        if target.token:
            hits = _shared_out(resolution, attack, target, hits)
            _under_fire(resolution, attack, target, target.token, hits)
        if attack.weapon.thrown:
            _leave_thrown_weapon(resolution, attack, target, bool(hits))


def _shared_out(resolution: Resolution, attack: Attack, target: Target, hits: list[bool]) -> list[bool]:
    """Rolls whom each hit on a close combat lands on, and resolves those on the others. Returns the target's own."""
    if not target.crowd:
        return hits
    shooter, dice = attack.shooter, Dice(1, 1 + len(target.crowd))
    label = t("inq.roll.share", "Who is hit (1 is the target)")
    faces = [resolution.roll("share", dice, label, by=shooter, on=target.token) for _ in hits]
    for face, other in enumerate(target.crowd, 2):
        if count := faces.count(face):
            resolution.log_gm(t("inq.shot_strays", "The shot strays into the close combat."))
            shelter = cover_armour_in(Perception(resolution.scene).look(shooter, other), shooter.hex, {})
            _under_fire(resolution, attack, target._replace(shelter=shelter), other, [False] * count)
    return [placed for placed, face in zip(hits, faces, strict=True) if face == 1]


def _batter(resolution: Resolution, attack: Attack, cover: Cover, hits: int) -> None:
    damage_cover(resolution, attack.shooter, cover.id, blow_of(attack.weapon, sheet_of(attack.shooter)), hits)


def _under_fire(resolution: Resolution, attack: Attack, target: Target, victim: Token, hits: list[bool]) -> None:
    shaken = loses_nerve(resolution, victim, missed=not hits and not attack.at_a_group)
    if not hits:
        resolution.befalls(victim, "missed")
        resolution.log_public(t("inq.missed", "{whom} is not hit.", whom=victim.ref))
    pinned = shaken and pin(resolution, victim.id)
    blow, wanted = blow_of(attack.weapon, sheet_of(attack.shooter)), attack.options.location
    incoming = [Incoming(attack.shooter, blow, target.shelter, wanted if placed else None) for placed in hits]
    struck = land_hits(resolution, incoming, victim)
    if attack.mode == "flame":
        ignite(resolution, victim.id, struck, attack.weapon.damage)
    else:
        knock_back(resolution, victim.id, target.shelter, struck)
    if pinned:
        dive(resolution, victim.id)


def _leave_thrown_weapon(resolution: Resolution, attack: Attack, target: Target, hit: bool) -> None:
    """Leaves a thrown weapon on the map, or stuck in the figure that it hit.

    Thrown at a hex, it stays in the hex: were it to go with a figure hiding there, the players would know.
    """
    reached = arrival(resolution.scene, attack, target)
    break_panes(resolution, reached.through)
    at = land(resolution, attack.shooter, reached.spot, None if hit else Drift(D6))
    stuck_in = target.named.id if hit and target.named and not reached.stopped_by else None
    one = replace(attack.weapon, shots=1, loaded=None, dropped=False)
    resolution.add_effect(DroppedWeapon(attack.shooter.id, at.hex, one, stuck_in, level=at.position.level))


def _yards_off(scene: Scene, cover: Cover, at: Spot, marks: list[Spot]) -> int:
    """Returns how far a blast is from the cover aimed at. `marks` are where a true shot bursts against it."""
    from_marks = (blast_distance(scene, at.position, mark.position) for mark in marks)
    return min((yards_to_cover(scene, cover, at.position), *from_marks))


def _bombard(resolution: Resolution, attack: Attack) -> None:
    centres, on_the_mark = [], []
    for target in attack.targets:
        reached = arrival(resolution.scene, attack, target)
        break_panes(resolution, reached.through if target.shots else ())
        if reached.stopped_by and target.shots:
            resolution.log_gm(t("inq.stopped_short", "It strikes something on the way."), "result")
        elif not attack.falls_short:
            on_the_mark.append(reached.spot)
        for shot in target.shots:
            if attack.falls_short:
                _falls_short(resolution, attack)
                drift: Drift | None = Drift(TWO_D10)
            else:
                ((roll, rolled),) = _roll_to_hit(resolution, attack, target, shot)
                drift = drift_after(roll, rolled.need, target.range_yd, attack.options.indirect)
            centres.append(land(resolution, attack.shooter, reached.spot, drift))
    caught = explode(resolution, attack.shooter, attack.weapon, centres)
    if cover := attack.cover:
        yards = (_yards_off(resolution.scene, cover, at, on_the_mark) for at in centres)
        _batter(resolution, attack, cover, sum(blast_hits(attack.weapon, each) for each in yards))
    for figure in (target.token for target in attack.targets if target.token and target.token.id not in caught):
        if loses_nerve(resolution, figure, missed=not attack.at_a_group) and pin(resolution, figure.id):
            dive(resolution, figure.id)
