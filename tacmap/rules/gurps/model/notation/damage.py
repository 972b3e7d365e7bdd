"""Damage as the books print it, such as `6dx2(10) cr ex [2d]`.

    damage  = effect [ joiner damage ]            a joiner is a comma, `+`, `and`, `linked` or `follow-up`
    effect  = amount word*                        with (notes), [fragments] and a radius anywhere in it
    amount  = dice | thr or sw with adds | a number | a roll to resist | smoke

All of the text is consumed. An unknown word is refused. An unknown note in brackets, and prose after a roll to resist,
are kept in `Damage.unread` for the GM to be told.
"""

import math
import re
from functools import lru_cache

from tacmap.rules.engine.dice import Dice, checked
from tacmap.rules.gurps.model.notation.damage_record import Damage as Damage
from tacmap.rules.gurps.model.notation.damage_words import (
    BY_HAND,
    DICE,
    FLAT,
    FOLLOW_UP,
    FRAGMENTS,
    INFLICTS,
    JOINER,
    NOTE,
    PUNCTUATION,
    RADIUS,
    RESIST,
    SCALE,
    STICKS,
    TAGS,
    WORD,
    WORDS,
)
from tacmap.rules.gurps.model.notation.enhancements import is_enhancement
from tacmap.rules.gurps.model.notation.sources import SOURCES, TYPE_SPELLINGS, source_named
from tacmap.schema import InputError, plain, replace
from tacmap.schema.lengths import parse_length
from tacmap.text import Text, t

TYPES = tuple(TYPE_SPELLINGS)
_LONGEST = 200


class Unreadable(InputError):
    """Raised for text that is not damage notation, as opposed to dice beyond the limits."""


@lru_cache(maxsize=2048)
def parse_damage(typed: str) -> Damage:
    """Parses damage notation such as `2d+1 pi`. Blank text is no damage. Raises InputError."""
    text = " ".join(plain(typed).lower().replace("×", "x").split())
    if text in ("", "-"):
        return Damage()
    if len(text) > _LONGEST:
        raise _unreadable(text)
    return _effects(text)


def is_no_damage(typed: str) -> bool:
    """Whether the text is a dash, which says that there is no damage. Blank text only leaves it unsaid."""
    return plain(typed).strip() == "-"


def not_understood(typed: str) -> tuple[str, ...]:
    """The parts of a damage text that play does not apply: all of it, if it cannot be read."""
    try:
        return _unapplied(parse_damage(typed))
    except InputError:
        return (typed,)


def _unapplied(damage: Damage) -> tuple[str, ...]:
    further = (
        part for each in (damage.fragments, damage.linked, damage.follow_up) if each for part in _unapplied(each)
    )
    unread = (each for each in damage.unread if not STICKS.fullmatch(each))
    return (*unread, *(tag for tag in damage.tags if tag in BY_HAND), *further)


def unread_notes(damage: Damage) -> tuple[Text, ...]:
    """A note for the GM on the parts of a damage text that play does not apply, if there are any."""
    parts = _unapplied(damage)
    return (
        (t("gurps.damage.unread", "The damage also says “{what}”: apply that by hand.", what=parts),) if parts else ()
    )


def _unreadable(text: str) -> Unreadable:
    return Unreadable(
        t("gurps.unreadable", "“{typed}” is not written like {example}", typed=text[:60], example="2d+1 pi")
    )


def _effects(text: str) -> Damage:
    """Reads the longest opening that is one effect, and joins the rest to it."""
    try:
        return _effect(text)
    except Unreadable as error:
        fault = error
    for joiner in reversed([each for each in JOINER.finditer(text) if each[0].strip() and each.start()]):
        head, rest = text[: joiner.start()], text[joiner.end() :]
        if not rest or head.count("(") != head.count(")") or head.count("[") != head.count("]"):
            continue
        try:
            first = _effect(head)
        except Unreadable:
            continue
        if not first.typed and " " not in joiner[0]:  # 1,5d is not two effects.
            continue
        try:
            return _joined(first, joiner[0], rest)
        except Unreadable as error:
            fault = error
            break
    if RESIST.match(re.sub(rf"{NOTE.pattern}|{FRAGMENTS.pattern}", " ", text).strip()):
        return _effect(text, prose=True)
    raise fault


def _joined(first: Damage, joiner: str, rest: str) -> Damage:
    rest, trailing = re.subn(rf"\s*\(?(?:{FOLLOW_UP})\)?$", "", rest)
    second = _effects(rest)
    if trailing or re.search(FOLLOW_UP, joiner):
        return first._replace(follow_up=second)
    return _with_linked(first._replace(follow_up=first.follow_up or second.follow_up), second._replace(follow_up=None))


def _with_linked(damage: Damage, linked: Damage) -> Damage:
    return damage._replace(linked=_with_linked(damage.linked, linked) if damage.linked else linked)


def _effect(whole: str, usual_type: str = "", prose: bool = False) -> Damage:
    """Reads one effect. With `prose`, unknown words after a roll to resist are kept as unread."""
    damage, text = Damage(type=usual_type), whole
    if bracket := FRAGMENTS.search(text):
        fragments = _effect(bracket[1].strip(), "cut")
        if fragments.dice is None or fragments.muscle:
            raise _unreadable(bracket[0])
        damage, text = damage._replace(fragments=fragments), text.replace(bracket[0], " ")
    notes, text = [note.strip() for note in NOTE.findall(text)], NOTE.sub(" ", text).strip()
    if radius := RADIUS.search(text):
        notes, text = [*notes, radius[0]], text.replace(radius[0], " ", 1).strip()
    if scale := SCALE.search(text):
        text = text.replace(scale[0], " ").strip()
        damage = damage._replace(points=0 if scale[2] else int(scale[1] or 1))
    if text.startswith("~"):  # As GCA writes damage by the point: ~1d cr ex/2.
        text, _, points = text[1:].partition("/")
        if not re.fullmatch(r"(?:[1-9]\d{0,2})?", points):
            raise _unreadable(whole)
        damage = damage._replace(points=int(points or damage.points or 1))
    damage, rest = _with_amount(damage, text, whole)
    damage, rest = _with_words(damage, rest)
    if rest and prose and damage.resist:
        notes.append(" ".join(re.sub(r"[()\[\]]", " ", rest).split()))
    elif rest:
        raise Unreadable(
            t("gurps.damage.word", "“{word}” in “{typed}” is not understood", word=rest[:40], typed=whole[:60])
        )
    if text.startswith("per ") and rest and damage.resist == ("per", 0):  # "Per weapon" is no Perception roll.
        return Damage(unread=(whole,))
    for note in filter(None, notes):
        damage = _with_note(damage, note)
    if not (damage.dice or damage.resist or damage.radius_yd):
        raise _unreadable(whole)
    if scale and scale[2] and not damage.seconds:
        damage = damage._replace(unread=(*damage.unread, "each second"))
    return _with_type(damage)


def _with_type(damage: Damage) -> Damage:
    """Fills in a type that was not written, and gives a second type (`2d tox + fat`) the first one's divisor."""
    if damage.linked and damage.linked.dice is damage.dice:
        damage = damage._replace(linked=damage.linked._replace(divisor=damage.divisor))
    if damage.type:
        return damage
    return damage._replace(type="burn") if damage.tight_beam else damage._replace(type="cr", typed=not damage.dice)


def _with_amount(damage: Damage, text: str, whole: str) -> tuple[Damage, str]:
    """Reads the dice, number or roll to resist that opens an effect. Returns the text after it too."""
    if text.strip(PUNCTUATION) in ("smoke", "gas", "fog", "烟雾"):
        return damage, ""
    if resist := RESIST.match(text):
        return damage._replace(resist=(resist[1], int((resist[2] or "0").replace(" ", "")))), text[resist.end() :]
    if flat := FLAT.match(text):
        return damage._replace(dice=checked(Dice(0, adds=int(flat[1])))), text[flat.end() :]
    match = DICE.match(text)
    if match is None or (match[1] is None and match[2] is None):
        raise _unreadable(whole)
    muscle, count, adds, multiplier, plus = match.groups()
    dice = Dice(0 if count is None else int(count or 1), 6, _sum(adds), int(multiplier or 1), plus=_sum(plus or ""))
    if dice.multiplier == 1:
        dice = replace(dice, adds=dice.adds + dice.plus, plus=0)
    return damage._replace(dice=checked(dice), muscle=muscle or ""), text[match.end() :]


def _sum(adds: str) -> int:
    return sum(int(each) for each in re.findall(r"[+-]\d+", adds.replace(" ", "")))


def _with_words(damage: Damage, text: str) -> tuple[Damage, str]:
    """Reads types and tags for as long as there are any. Returns the text after them too."""
    words = []
    while match := WORD.match(text := text.lstrip(PUNCTUATION)):
        words.append(tuple(WORDS)[(match.lastindex or 1) - 1])
        text = text[match.end() :]
    types = list(dict.fromkeys(word for word in words if word in TYPES))
    if "kb" in words and not types:
        types, words = ["cr"], [*words, "nw"]
    elif "kb" in words and types[0] != "cr":
        damage = damage._replace(unread=(*damage.unread, "kb"))
    if damage.resist:
        damage, types = damage._replace(unread=(*damage.unread, *types)), []
    elif "aff" in words:
        damage = damage._replace(unread=(*damage.unread, "aff"))
    for second in types[1:]:
        damage = _with_linked(damage, Damage(damage.dice, second, muscle=damage.muscle, points=damage.points))
    tags = tuple(tag for tag in TAGS if tag in words or tag in damage.tags)
    return damage._replace(type=types[0] if types else damage.type, tags=tags), text


def _with_note(damage: Damage, note: str) -> Damage:
    """Applies a note in round brackets, or keeps it as unread."""
    if re.fullmatch(r"∞|inf|(?:ignores?|no) (?:all )?(?:dr|armou?r)|无视 ?dr", note):
        return damage._replace(divisor=math.inf)
    if match := re.fullmatch(r"(?:armou?r divisor |ad ?)?(\d{1,6}(?:[.,]\d+)?|[.,]\d+)(?:/([1-9]\d?))?", note):
        divisor = round(float(match[1].replace(",", ".")) / int(match[2] or 1), 6)
        if divisor and damage.divisor == 1:
            return damage._replace(divisor=divisor)
    if match := re.fullmatch(r"([+-]\d{1,3})(?: per |/)die", note):
        return damage._replace(per_die=int(match[1]))
    if (match := RADIUS.fullmatch(note)) and (yards := round(parse_length(f"{match[1]} {match[2]}"))):
        return damage._replace(radius_yd=yards)
    if match := re.fullmatch(r"(\d{1,4})\s*(?:sec(?:ond)?s?\.?|秒)", note):
        return damage._replace(seconds=int(match[1]))
    if note != "surge" and is_enhancement(note):
        return damage.enhanced(note)
    if (source := source_named(note)) in SOURCES and source not in ("all", "explosions"):
        return damage._replace(sources=(*damage.sources, source))
    for condition, pattern in INFLICTS.items():
        if damage.resist and re.fullmatch(rf"(?:or (?:be )?)?(?:{pattern})\.?", note):
            return damage._replace(inflicts=condition)
    return _with_noted_effect(damage, note) or damage._replace(unread=(*damage.unread, note))


def _with_noted_effect(damage: Damage, note: str) -> Damage | None:
    """Applies a note that holds tags or a further effect, such as `(follow-up 1d tox)`. None if it is neither."""
    tagged, rest = _with_words(Damage(type="", tags=damage.tags), note)
    if not (rest or tagged.type or tagged.unread):
        return damage._replace(tags=tagged.tags)
    if not (joiner := JOINER.match(note)) or not re.search(f"{FOLLOW_UP}|linked", joiner[0]):
        return None
    try:
        return _joined(damage, joiner[0], note[joiner.end() :])
    except InputError:
        return None
