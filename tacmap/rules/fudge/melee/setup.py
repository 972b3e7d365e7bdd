"""An exchange of blows worked out as far as it can be without dice. The plan shows it and the resolver rolls it."""

from collections.abc import Iterator
from typing import NamedTuple

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Refusal
from tacmap.rules.common.figures import facing_its_target, range_between
from tacmap.rules.engine.modifiers import Modifier, with_gm_modifiers
from tacmap.rules.engine.resolution import Refused
from tacmap.rules.fudge.combat import refusals
from tacmap.rules.fudge.combat.defence import DEFENCES, best_first
from tacmap.rules.fudge.combat.engagement import assailants, bare_hands, fighting_weapon
from tacmap.rules.fudge.combat.incoming import Defences, Incoming
from tacmap.rules.fudge.combat.reach import open_locations
from tacmap.rules.fudge.harm.formula import Blow, defensive_factor, is_out, muscle_factor
from tacmap.rules.fudge.melee.bout import Bout, Fighter
from tacmap.rules.fudge.melee.modifiers import arms_lines, crowd_lines, own_lines, place_lines
from tacmap.rules.fudge.model.ladder import level_of
from tacmap.rules.fudge.model.melee_weapon import MeleeWeapon
from tacmap.rules.fudge.model.options import StrikeOptions
from tacmap.rules.fudge.model.sheet import sheet_of
from tacmap.rules.fudge.model.tactics import TACTICS, tactics_in_play
from tacmap.rules.fudge.rolls import trait_line
from tacmap.rules.fudge.tables import LOCATIONS
from tacmap.scene import Scene, Token
from tacmap.text import t

SKILL = t("fudge.weapon.skill", "Skill")
_POOR = level_of(StrikeOptions().least)


class Exchange(NamedTuple):
    """A round between a lone figure and one or more foes. The first bout holds the actor and its target."""

    bouts: tuple[Bout, ...]
    actor_is_lone: bool
    defences: Defences
    """What the target may choose from, with alternating turns. Otherwise it just fights."""

    @property
    def actor(self) -> Fighter:
        return self.bouts[0].lone if self.actor_is_lone else self.bouts[0].foe

    @property
    def target(self) -> Fighter:
        return self.bouts[0].foe if self.actor_is_lone else self.bouts[0].lone

    @property
    def fighters(self) -> tuple[Fighter, ...]:
        """Everyone in it, once each, in the order of rolling: the actor, any allies, then the other side."""
        lone, foes = self.bouts[0].lone, tuple(bout.foe for bout in self.bouts)
        return (lone, *foes) if self.actor_is_lone else (*foes, lone)

    @property
    def incoming(self) -> Incoming:
        return Incoming(self.actor.token, self.target.token, self.defences, self.actor.blow)

    def attacks(self, fighter: Fighter) -> bool:
        """Whether the fighter is on the actor's side."""
        return (fighter.token.id == self.bouts[0].lone.token.id) == self.actor_is_lone

    def roll_of(self, fighter: Fighter) -> tuple[str, Token]:
        """Returns the purpose of a fighter's roll, and the figure that it concerns."""
        return ("attack", self.target.token) if self.attacks(fighter) else ("parry", fighter.token)

    def with_lines(self, figure: Token, *lines: Modifier) -> "Exchange":
        """Adds modifiers to one figure's roll."""
        bouts = (
            Bout(*(each.with_lines(*lines) if each.token.id == figure.id else each for each in bout))
            for bout in self.bouts
        )
        return self._replace(bouts=tuple(bouts))

    def defended_by(self, defence: str) -> "Exchange":
        """Returns the exchange once the target has chosen among `defences`, or chosen "none"."""
        target, lines = self.target, self.defences.get(defence)
        target = target._replace(lines=lines) if lines else target._replace(resists=False, rolls=False)
        return self._replace(bouts=(Bout(target, self.actor),))


def weapon_for(scene: Scene, action: Action) -> MeleeWeapon:
    """Returns the melee weapon that an action names, or else the actor's first, or else its fists. Raises Refused."""
    actor = scene.token(action.actor)
    sheet = sheet_of(actor)
    if action.weapon is None:
        return sheet.melee[0] if sheet.melee else bare_hands(actor)
    if (weapon := sheet.melee_weapon(action.weapon)) is None:
        raise Refused(t("fudge.refuse.not_melee", "{who} has no such melee weapon.", who=actor.ref))
    return weapon


def exchange_of(scene: Scene, action: Action) -> Exchange:
    """Works out a strike at one or more figures up to the dice, with the actor where it stands. Raises Refused."""
    targets = [scene.token(each) for each in dict.fromkeys(action.targets)]
    if not targets or action.actor in action.targets:
        raise Refused(refusals.no_target().reason)
    actor = facing_its_target(scene, action)
    fight = _Fight(scene.with_token(actor), action, weapon_for(scene, action))
    if fight.alternating:
        if len(targets) > 1:
            raise Refused(t("fudge.refuse.one_foe", "With alternating turns, a blow has one target."))
        bout = fight.bout(targets[0], actor)
        defences = fight.defences(bout.lone) if bout.lone.resists else {}
        return Exchange((bout,), False, defences).defended_by(next(iter(defences), "none"))
    foes = [*targets, *fight.joining(actor)]
    lone, foes = (actor, foes) if len(foes) > 1 else (targets[0], [actor, *fight.joining(targets[0])])
    return Exchange(tuple(fight.bout(lone, foe) for foe in foes), lone is actor, {})


def strike_refusals(scene: Scene, action: Action) -> Iterator[Refusal]:
    """Yields the reasons why the actor cannot strike from where it stands."""
    actor, reach, part = scene.token(action.actor), weapon_for(scene, action).reach, action.options.location
    yield from refusals.fallen(actor)
    for target in map(scene.token, action.targets):
        if range_between(actor, target) > reach:
            yield Refusal(t("fudge.refuse.reach", "{whom} is out of reach.", whom=target.ref))
        elif not (locations := open_locations(scene, actor, target, reach)):
            yield Refusal(
                t("fudge.refuse.barred", "A wall, a floor or the height keeps {whom} out of reach.", whom=target.ref)
            )
        elif part and part not in locations:
            yield Refusal(t("fudge.refuse.part", "That part of {whom} is out of reach.", whom=target.ref))


class _Fight(NamedTuple):
    """Builds the fighters of one action."""

    scene: Scene
    action: Action
    weapon: MeleeWeapon

    @property
    def options(self) -> StrikeOptions:
        options: StrikeOptions = self.action.options
        return options

    @property
    def alternating(self) -> bool:
        return "alternating" in self.scene.switches.optional

    def joining(self, figure: Token) -> list[Token]:
        """Returns the figure's other assailants who have not yet traded blows with it this round."""
        done = (self.action.actor, *self.action.targets, *sheet_of(figure).round.met)
        joins = self.options.together and self.resists(figure)
        return [each for each in assailants(self.scene, figure) if each.id not in done] if joins else []

    def resists(self, figure: Token) -> bool:
        unaware = self.options.unaware and figure.id in self.action.targets
        return figure.id == self.action.actor or not (unaware or is_out(figure))

    def weapon_of(self, figure: Token) -> MeleeWeapon:
        return self.weapon if figure.id == self.action.actor else fighting_weapon(figure)

    def tactic_of(self, figure: Token) -> str:
        """Returns the tactic chosen for the action or on the sheet. Raises Refused for a choice that is not in play."""
        allowed, chosen, field = tactics_in_play(self.scene.switches.optional), None, ""
        if figure.id == self.action.actor:
            chosen, field = self.options.tactic, "tactic"
        elif figure.id in self.action.targets:
            chosen, field = self.options.foe_tactic, "foe_tactic"
        if chosen and chosen not in allowed:
            reason = t(
                "fudge.refuse.tactic",
                "{tactic} is not a tactic under the optional rules in use.",
                tactic=TACTICS[chosen].label,
            )
            raise Refused(reason, field)
        tactic = chosen or sheet_of(figure).tactic
        return tactic if tactic in allowed and self.resists(figure) else "normal"

    def bout(self, lone: Token, foe: Token) -> Bout:
        return Bout(self.fighter(lone, foe), self.fighter(foe, lone))

    def foes_of(self, figure: Token, other: Token) -> int:
        """Counts those who fight the figure, in this exchange or another."""
        ids = {other.id, *(each.id for each in assailants(self.scene, figure))}
        if figure.id == self.action.actor:
            ids.update(self.action.targets)
        elif figure.id in self.action.targets:
            ids.add(self.action.actor)
        return sum(self.resists(self.scene.token(each)) for each in ids)

    def fighter(self, figure: Token, other: Token) -> Fighter:
        scene, acts, weapon = self.scene, figure.id == self.action.actor, self.weapon_of(figure)
        tactic, resists, optional = TACTICS[self.tactic_of(figure)], self.resists(figure), scene.switches.optional
        aims_at = self.options.location if acts else None
        lines = [self.skill_line(figure), *own_lines(figure), *place_lines(scene, figure, other)]
        if self.resists(other):
            lines += arms_lines(figure, weapon, other, self.weapon_of(other))
        if not self.alternating:
            lines += crowd_lines(self.foes_of(figure, other))
        if tactic.offence:
            lines.append(Modifier("tactic", tactic.offence, tactic.label))
        if aims_at not in (None, "torso"):
            lines.append(
                Modifier("location", -1, t("fudge.called", "Aiming at: {part}", part=LOCATIONS[aims_at or ""]))
            )
        return Fighter(
            figure,
            weapon,
            with_gm_modifiers(lines, self.action if acts else Action(figure.id, self.action.kind), figure),
            tactic,
            Blow(
                weapon.odf + muscle_factor(figure),
                defensive_factor(other),
                "graze" in optional,
                "hit_locations" in optional,
            ),
            self.reaches(figure, other),
            level_of(self.options.least) if acts else _POOR,
            resists,
            resists and (acts or not (figure.minor and "minor_no_roll" in optional)),
            aims_at,
        )

    def skill_line(self, figure: Token) -> Modifier:
        """Returns the weapon's skill. A defender with no melee weapon uses the sheet's Parry, if it has one."""
        sheet = sheet_of(figure)
        if figure.id != self.action.actor and not sheet.melee and sheet.parry is not None:
            return trait_line(DEFENCES["parry"], level_of(sheet.parry))
        return trait_line(SKILL, level_of(self.weapon_of(figure).skill))

    def reaches(self, figure: Token, other: Token) -> tuple[str, ...]:
        """Returns the other's locations that the figure could wound in this exchange."""
        reach, spent = self.weapon_of(figure).reach, sheet_of(figure).round
        in_reach = range_between(figure, other) <= reach
        locations = open_locations(self.scene, figure, other, reach) if in_reach else ()
        if figure.id == self.action.actor and other.id in self.action.targets:
            # What it cannot reach is refused. These are the odds and the result if the GM insists.
            return locations if locations and self.options.location in (None, *locations) else tuple(LOCATIONS)
        busy_elsewhere = spent.blow_spent and other.id not in spent.met
        return () if self.alternating or busy_elsewhere or not self.resists(figure) else locations

    def defences(self, target: Fighter) -> Defences:
        """Returns what a target may oppose a blow with under alternating turns, best first."""
        figure, sheet = target.token, sheet_of(target.token)
        common = [line for line in target.lines if not line.base and line.key not in ("shield", "outclassed")]
        if sheet.round.defences:
            common.append(Modifier("further", -sheet.round.defences, t("fudge.further", "Further defence")))
        ways = {"parry": (target.lines[0], *common, *(line for line in target.lines if line.key == "outclassed"))}
        if not figure.has("evading", "immobile"):
            ways["dodge"] = (trait_line(DEFENCES["dodge"], level_of(sheet.dodge)), *common)
        if sheet.shield and (skill := sheet.skill("shield")) is not None:
            ways["shield"] = (trait_line(DEFENCES["shield"], skill), *common)
        return best_first(ways)
