"""A damage expression once it is read, and how it is written out again."""

from typing import NamedTuple

from tacmap.rules.engine.dice import Dice
from tacmap.rules.gurps.model.notation.damage_words import FAMILIES, USUAL_SOURCES
from tacmap.rules.gurps.model.notation.enhancements import Enhancements, enhancement_notes, enhancements_in
from tacmap.rules.gurps.model.notation.muscle import muscle_dice
from tacmap.rules.gurps.model.notation.statistics import format_number
from tacmap.schema import replace


class Damage(NamedTuple):
    """A parsed damage expression: dice, type, armour divisor and any further effects."""

    dice: Dice | None = None
    """The dice to roll. With `muscle`, what is added to the thrust or swing."""
    type: str = "cr"
    divisor: float = 1
    muscle: str = ""
    """`thr` or `sw` for damage based on ST, or else empty."""
    per_die: int = 0
    tags: tuple[str, ...] = ()
    fragments: "Damage | None" = None
    resist: tuple[str, int] | None = None
    """The attribute and modifier of a roll in place of damage."""
    radius_yd: int | None = None
    points: int = 0
    """The points of energy that buy one lot of the dice, or 0 if it does not scale."""
    seconds: int = 0
    """For how many seconds the damage is suffered again each second."""
    linked: "Damage | None" = None
    """What else comes with every hit."""
    follow_up: "Damage | None" = None
    """What else comes with a hit that penetrates."""
    inflicts: str | None = None
    """The condition that a failed roll to resist causes."""
    sources: tuple[str, ...] = ()
    """What its notes say that it is made of, such as `cold` or `silver`."""
    unread: tuple[str, ...] = ()
    """The parts of the text that play does not apply."""
    typed: bool = True
    """False if the text gave dice but no type, so that crushing is a guess."""
    notes: tuple[str, ...] = ()
    """Its enhancements as they are written, such as `side effect stun`."""

    @property
    def enhancements(self) -> Enhancements:
        return enhancements_in(self.notes)

    def enhanced(self, typed: str) -> "Damage":
        """A copy with a weapon's list of enhancements. Raises InputError."""
        if not (notes := enhancement_notes(typed)):
            return self
        tags = (*self.tags, "sur") if "surge" in notes and "sur" not in self.tags else self.tags
        return self._replace(tags=tags, notes=(*self.notes, *(each for each in notes if each != "surge")))

    @property
    def explosive(self) -> bool:
        return "ex" in self.tags

    @property
    def piercing(self) -> bool:
        return self.type.startswith("pi")

    @property
    def tight_beam(self) -> bool:
        return "tbb" in self.tags

    @property
    def alone(self) -> "Damage":
        """This effect without its fragments, linked damage and follow-up."""
        return self._replace(fragments=None, linked=None, follow_up=None)

    def comes_from(self, source: str) -> bool:
        """Whether a trait that names this source or damage type bears on it."""
        if source == "all" or source in self.sources or (source == "metabolic_hazards" and self.comes_from("poison")):
            return True
        if self.resist:
            return False
        implied = {"ex": "explosions", "sur": "electricity", "rad": "radiation", "tbb": "lasers"}
        named = [implied[tag] for tag in self.tags if tag in implied]
        kind = self.type.rstrip("+-")
        other = {*self.sources, *named} & {"cold", "electricity", "radiation", "sound", "water"}
        return source in (self.type, kind, *named, FAMILIES.get(kind), None if other else USUAL_SOURCES.get(kind))

    def settled(self, st: int, points: int = 1) -> "Damage":
        """A copy with thrust, swing and per-point damage turned into plain dice, for this ST and energy."""
        damage = self if self.typed else self._replace(typed=True)
        if self.linked or self.follow_up:
            linked, follow_up = (each and each.settled(st, points) for each in (self.linked, self.follow_up))
            damage = damage._replace(linked=linked, follow_up=follow_up)
        if self.dice is None or not (self.muscle or self.points or self.per_die):
            return damage
        count, adds = muscle_dice(st, self.muscle == "sw") if self.muscle else (0, 0)
        lots = max(1, points // self.points) if self.points else 1
        count = min(1000, (count + self.dice.count) * lots)
        adds = (adds + self.dice.adds) * lots + self.per_die * count
        dice = replace(self.dice, count=count, adds=adds, plus=self.dice.plus * lots)
        return damage._replace(dice=dice, muscle="", points=0, per_die=0)

    def __str__(self) -> str:
        if not (self.dice or self.resist or self.radius_yd) and self.unread:
            return " ".join(self.unread)
        words = [self._amount() + ("" if self.divisor == 1 else f"({format_number(self.divisor).replace('inf', '∞')})")]
        if self.per_die:
            words.append(f"({self.per_die:+} per die)")
        if self.resist or (self.dice and self.typed):
            words.append("aff" if self.resist else self.type)
        words += self.tags
        words[-1] += "/point" if self.points == 1 else f"/{self.points} points" if self.points else ""
        notes = (self.seconds and f"{self.seconds} sec", self.radius_yd and f"{self.radius_yd} yd", self.inflicts)
        words += [f"({note})" for note in (*notes, *self.sources, *self.notes, *self.unread) if note]
        further = (("[{}]", self.fragments), ("and linked {}", self.linked), ("follow-up {}", self.follow_up))
        return " ".join([*words, *(form.format(each) for form, each in further if each)]).strip()

    def _amount(self) -> str:
        if self.resist:
            return self.resist[0].upper() + (f"{self.resist[1]:+}" if self.resist[1] else "")
        if self.dice is None:
            return "Smoke" if self.radius_yd else ""
        if not self.muscle:
            return str(self.dice)
        dice = self.dice
        parts = (
            dice.count and f"+{dice.count}d",
            dice.adds and f"{dice.adds:+}",
            dice.multiplier > 1 and f"×{dice.multiplier}",
            dice.plus and f"{dice.plus:+}",
        )
        return self.muscle + "".join(part for part in parts if part)
