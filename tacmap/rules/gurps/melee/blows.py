"""The blows of one melee attack: how many there are, and the mode and the foe of each."""

from collections.abc import Sequence
from typing import NamedTuple

from tacmap.rules.api.plan import Refusal
from tacmap.rules.common.figures import range_between
from tacmap.rules.engine.resolution import Refused
from tacmap.rules.gurps.combat.maneuvers import incapacity_refusals, snare_refusals
from tacmap.rules.gurps.harm.formula import Blow, multiplier
from tacmap.rules.gurps.melee.options import KEEP, StrikeOptions
from tacmap.rules.gurps.melee.placement import feet_above, height_modifier
from tacmap.rules.gurps.model.attacks import Limb, at_hand, is_spent, limb_for, limbs_used, spare_weapons
from tacmap.rules.gurps.model.body import HitLocation, disabled_locations, free_hands, torso_of
from tacmap.rules.gurps.model.melee_modes import Mode, in_off_hand, kick, listed_modes, melee_held, punch
from tacmap.rules.gurps.model.sheet import Sheet, sheet_of
from tacmap.rules.gurps.rolls import chance_of
from tacmap.scene import Scene, Token
from tacmap.text import t


class Swing(NamedTuple):
    """One of the attack rolls of a turn."""

    mode: Mode
    foe: int
    rapid: bool = False
    paired: bool = False
    """Whether it is one of two weapons used at once."""
    off_hand: bool = False
    feinted: bool = False
    """Whether a Feint helps it."""
    later: bool = False
    """Whether another blow comes before it."""
    extra: bool = False
    """Whether it spends an Extra Attack."""
    kept: bool = False
    """Whether that attack is kept for another drag, and so not struck now."""


def weapon_refusals(scene: Scene, attacker: Token, mode: Mode) -> tuple[Refusal, ...]:
    """Why a figure cannot use a mode at all just now."""
    limb, sheet = mode.weapon.unarmed, mode.sheet
    parts = ("leg", "foot") if limb == "foot" else ("arm", "hand") if limb in (None, "hand") else ()
    reasons = []
    if mode.trouble:
        reasons.append(
            t("gurps.melee.unusable", "{weapon} cannot be used: {why}.", weapon=mode.label, why=mode.trouble)
        )
    if (limb in (None, "hand") and not free_hands(sheet)) or (limb == "foot" and disabled_locations(sheet, *parts)):
        reasons.append(t("gurps.melee.no_limb", "{who} has no sound limb for that.", who=attacker.ref))
    elif mode.too_big_for_one_hand:
        reasons.append(t("gurps.melee.two_hands", "{weapon} needs two free hands.", weapon=mode.label))
    snared = snare_refusals(scene, attacker, *parts) if parts else ()
    return (*incapacity_refusals(attacker, "held_down"), *snared, *map(Refusal, reasons))


def is_pointed(mode: Mode) -> bool:
    """Whether it can pick the vitals, an eye or a chink."""
    return mode.listed.piercing or mode.listed.type == "imp"


def modes_to_follow(first: Mode) -> list[Mode]:
    """What a later blow may use: a natural attack, or a mode of a weapon in hand."""
    sheet = first.sheet
    held = at_hand(sheet, sheet.melee, first.weapon)
    modes = (
        each for each in listed_modes(sheet) if each.weapon.unarmed or each.item == first.item or each.weapon in held
    )
    return list({each.id: each for each in (*modes, punch(sheet), kick(sheet))}.values())


def can_land(scene: Scene, attacker: Token, foe: Token, mode: Mode, location: HitLocation | None = None) -> bool:
    """Whether a mode could wound a foe from where the attacker stands, at this location or else the torso."""
    if range_between(attacker, foe) not in mode.reaches_now or weapon_refusals(scene, attacker, mode):
        return False
    aimed = location if location and not location.carried else torso_of(sheet_of(foe))
    within_height = height_modifier(feet_above(scene, attacker, foe, mode.longest), aimed) is not None
    return bool(mode.damage.dice) and within_height and (aimed.kind not in ("eye", "vitals") or is_pointed(mode))


def merit(mode: Mode, foe: Token) -> float:
    """A mode's mean injury to a foe's torso, before his armour and defence."""
    dice = mode.damage.dice
    mean = (dice.least + dice.most) / 2 if dice else 0
    wounding = multiplier(sheet_of(foe).body, "torso", Blow(mode.damage))
    return chance_of(mode.weapon.skill + mode.st_short) * mean * float(wounding)


def second_weapon(sheet: Sheet, first: Mode) -> Mode | None:
    """The weapon in the hand that does not hold `first`."""
    left = in_off_hand(sheet)
    return melee_held(sheet) if left and left.item == first.item else left


def bare_swings(first: Mode, foe: Token, options: StrikeOptions, double: bool, extra: int) -> list[Swing]:
    """The attack rolls that a manoeuvre and its options give, all with the first mode and at the first foe."""
    own = Swing(first, foe.id, off_hand=options.off_hand)
    swings = [own._replace(feinted=n <= double, extra=n > double) for n in range(1 + double + extra)]
    if options.dual and (other := second_weapon(first.sheet, first)):
        left = other == in_off_hand(first.sheet)
        swings[:1] = swings[0]._replace(paired=True), Swing(other, foe.id, paired=True, off_hand=left)
    if options.rapid:
        swings[-1:] = swings[-1]._replace(rapid=True), swings[-1]._replace(rapid=True, feinted=False, extra=False)
    return [swings[0], *(each._replace(later=True) for each in swings[1:])]


def named_mode(attacker: Token, first: Mode, name: str, field: str) -> Mode:
    """The mode of this name, for a later blow. Raises Refused."""
    if (mode := next((each for each in modes_to_follow(first) if each.weapon.name == name), None)) is None:
        raise Refused(t("gurps.no_melee_weapon", "{who} has no such melee weapon.", who=attacker.ref), field)
    return mode


class Lineup(NamedTuple):
    """Gives each blow after the first its foe and its mode."""

    scene: Scene
    attacker: Token
    options: StrikeOptions
    location: HitLocation | None
    varies: bool
    """Whether an Extra Attack that the GM has not named goes to another limb. If not, it repeats the first."""

    def filled(self, swings: Sequence[Swing]) -> tuple[Swing, ...]:
        """Raises Refused for a name that is unknown."""
        first, done = swings[0], [swings[0]]
        named = [self._named_mode(first.mode, place) for place in range(len(swings) - 1)]
        used = limbs_used(first.mode.sheet) + [limb_for(each.mode.weapon) for each in swings if each.paired]
        used += [limb_for(each.weapon) for each in (*named, None if first.paired else first.mode) if each]
        for place, swing in enumerate(swings[1:]):
            twin = swing.rapid and done[-1].rapid
            foe = self._foe(place, done[-1].foe if twin else first.foe)
            keeps = swing.extra and not swing.rapid and _entry(self.options.blow_weapons, place) == KEEP
            mode = None if swing.paired and not twin else named[place] or (done[-1].mode if twin else None)
            if mode is None and swing.extra and self.varies and not keeps:
                mode = self._best(first, foe, used)
                used += [limb_for(mode.weapon)] if mode else []
                keeps = mode is None and not swing.rapid
            if mode and (named[place] or mode.item != swing.mode.item):
                swing = swing._replace(off_hand=swing.off_hand and swing.paired)
            done.append(swing._replace(mode=mode or swing.mode, foe=foe.id, kept=keeps))
        return tuple(done)

    def _named_mode(self, first: Mode, place: int) -> Mode | None:
        own = _entry(self.options.blow_weapons, place)
        name = "" if own == KEEP else own or self.options.then_weapon
        return named_mode(self.attacker, first, name, "blow_weapons" if own else "then_weapon") if name else None

    def _foe(self, place: int, otherwise: int) -> Token:
        own = _entry(self.options.blow_targets, place)
        if not (name := own or self.options.then_target):
            return self.scene.token(otherwise)
        if (foe := self.scene.named(name)) is None or foe.id == self.attacker.id:
            text = t("gurps.no_second_foe", "There is no other foe “{name}”.", name=name)
            raise Refused(text, "blow_targets" if own else "then_target")
        return foe

    def _best(self, first: Swing, foe: Token, used: list[Limb]) -> Mode | None:
        """The best mode on a limb that has not struck, or on any if the figure has nothing else.

        None keeps the attack, since what is left cannot reach this foe.
        """
        sheet, location = first.mode.sheet, self.location if foe.id == first.foe else None
        spare = spare_weapons(sheet, first.mode.weapon, used)
        weapons = spare or at_hand(sheet, sheet.melee, first.mode.weapon)
        modes = [each for each in listed_modes(sheet) if each.weapon in weapons]
        if not is_spent(sheet, first.mode.weapon, used) or not spare:
            modes.insert(0, first.mode)
        able = (
            each
            for each in modes
            if not (each.unready_after and limb_for(each.weapon) in used)
            and (
                (each == first.mode and foe.id == first.foe) or can_land(self.scene, self.attacker, foe, each, location)
            )
        )

        def rank(mode: Mode) -> tuple[int, float]:
            return 0 if "multi_strike" in sheet.traits else -used.count(limb_for(mode.weapon)), merit(mode, foe)

        return max(able, key=rank, default=None)


def _entry(names: tuple[str, ...], place: int) -> str:
    return names[place] if place < len(names) else ""
