"""What rides on an innate attack: its Side Effect and the like, and a venom that follows up a bite."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from tacmap.files.importers.gurps.attacks.modes import ImportedMode
from tacmap.files.importers.gurps.by_hand import described, tell_by_hand, tell_of_traits
from tacmap.files.importers.gurps.character import ImportedTrait
from tacmap.files.importers.remarks import Remarks
from tacmap.rules.gurps.harm.afflictions import in_plain_words
from tacmap.rules.gurps.model.notation.damage import parse_damage
from tacmap.rules.gurps.model.notation.enhancements import condition_named, is_enhancement
from tacmap.schema import InputError, plain
from tacmap.text import t

_FOLLOW_UP = r"follow[\s-]?up"
_CARRIERS = (
    r"\b(bite|teeth|fangs?|beak|mandibles?)\b", r"\b(claws?|talons?)\b", r"\b(sting(er)?|tail)\b",
    r"\b(horns?|tusks?|antlers?)\b", r"\b(tentacles?|touch|punch)\b", r"\b(striker|spines?)\b",
)  # fmt: skip
"""The words that name each kind of natural weapon."""
_PAYLOAD = r"venom|poison|toxi|affliction|innate attack"
_DICE = r"\b\d+d(?:[+-]\d+)?(?![a-z])(?: ?(?:tox|burn|cor|fat)[a-z]*)?"
_ROLL = r"\b(ht|will) ?([+-] ?\d{1,2})?(?![a-z])"


def enhancement_of(modifier: ImportedTrait, notes: str = "") -> str | None:
    """Returns a modifier in the notation of enhancements, or None if it is none or its words do not say enough.

    `notes` are the attack's own, where authors often say how a Side Effect works.
    """
    name = plain(modifier.name).lower().removeprefix("damage modifier: ")
    words, note = plain(f"{name}; {modifier.details}").lower(), ""
    if re.match(r"sticky|surge(?!.*arcing)", name):
        note = "sticky" if name.startswith("sticky") else "surge"
    elif name.startswith("side effect"):
        note = _side_effect(words, plain(notes).lower())
    elif name.startswith("resistible") and ((roll := re.search(_ROLL, words)) or modifier.level):
        potency = int((roll[2] or "0").replace(" ", "")) if roll else modifier.level - 6
        note = "" if roll and roll[1] != "ht" else f"resistible ht{potency:+}"
    elif name.startswith("cyclic") and (every := re.search(r"(\d+)[ -]?(sec|min|hour|day)", words)):
        stated = re.search(r"(\d+) cycles", words)
        cycles = int(stated[1]) if stated else modifier.level and modifier.level + 1
        note = f"cyclic {cycles} x {every[1]} {every[2]}"
    elif name.startswith("symptom") and (share := re.search("1/3|1/2|2/3", words)):
        note = f"symptoms {condition_named(words)} at {share[0]}"
    return note if is_enhancement(note) else None


def _side_effect(words: str, notes: str) -> str:
    both = f"{words}; {notes}"
    note = f"side effect {condition_named(words) or condition_named(notes)}"
    if re.search(r"ht ?(-|minus) ?(the )?(amount of )?(damage|injury)", both):
        note += ", -1 per 1"
    if "permanent" in both:
        return f"{note}, permanent"
    return f"{note}, margin sec" if re.search(r"(mof|margin of failure) sec", both) else note


def split_modifiers(modifiers: Iterable[ImportedTrait], notes: str) -> tuple[str, list[ImportedTrait]]:
    """Returns the enhancements among an attack's modifiers, and the others but for Follow-Up."""
    read = [(enhancement_of(each, notes), each) for each in modifiers]
    rest = [each for note, each in read if note is None and not re.match(_FOLLOW_UP, each.name.lower())]
    return "; ".join(note for note, _ in read if note), rest


def with_follow_ups(
    items: Sequence[Sequence[ImportedMode]], traits: Sequence[ImportedTrait], remarks: Remarks
) -> list[list[ImportedMode]]:
    """Joins each trait that is a follow-up to the modes that carry it, and reports the attacks left with no mode."""
    joined = [list(modes) for modes in items]
    marked = [each for each in traits if re.search(_FOLLOW_UP, each.words)]
    bearers = [each for each in marked if _kinds(each.name) and not re.search(_PAYLOAD, each.name.lower())]
    used: set[str] = set()
    for trait in (each for each in traits if each not in bearers):
        own = [mode for modes in items for mode in modes if mode.item == trait.name]
        carriers = _carriers(items, trait, bearers) if trait in marked else []
        carriers = [each for each in carriers if not any(each in modes and _has_follow_up(modes) for modes in items)]
        carriers = [each for each in carriers if any(each in modes for modes in joined)]
        if carriers and (payload := _payload(trait, own)):
            joined = [[replace(m, follow_up=payload) if m in carriers else m for m in modes] for modes in joined]
            used |= {each.item for each in carriers}
            names = tuple(each.name for each in carriers)
            text = t(
                "import.follows_up",
                "{name} follows up {carriers}: {damage}.",
                name=trait.name,
                carriers=names,
                damage=in_plain_words(damage) if (damage := parse_damage(payload)).resist else payload,
            )
            remarks.guessed.append(text)
            if not own:
                tell_by_hand(trait.name, _unapplied(trait, payload), remarks)
        elif own and trait in marked:
            tell_by_hand(trait.name, ["Follow-Up"], remarks)
        elif not own and (trait in marked or re.search("venom|affliction|innate attack|^binding", trait.name.lower())):
            tell_of_traits((), [described(trait)], remarks)
    for trait in bearers:
        modes = [mode for modes in items for mode in modes if mode.item == trait.name]
        if trait.name not in used and not _has_follow_up(modes):
            tell_by_hand(trait.name, ["Follow-Up"], remarks)
    return joined


def _has_follow_up(modes: Iterable[ImportedMode]) -> bool:
    return any(re.search(_FOLLOW_UP, f"{mode.usage} {mode.damage}".lower()) for mode in modes)


def _kinds(words: str) -> set[str]:
    return {pattern for pattern in _CARRIERS if re.search(pattern, words.lower())}


def _carriers(
    items: Sequence[Sequence[ImportedMode]], trait: ImportedTrait, bearers: Sequence[ImportedTrait]
) -> list[ImportedMode]:
    """The modes that the trait names, or else those marked Follow-Up themselves."""
    modes = [mode for modes in items for mode in modes if mode.item != trait.name and not mode.left_out]
    named = [mode for mode in modes if len(mode.item) > 3 and mode.item.lower() in trait.details.lower()]
    alike = [mode for mode in modes if mode.melee and mode.innate and _kinds(mode.name) & _kinds(trait.words)]
    return named or alike or [mode for mode in modes if any(mode.item == each.name for each in bearers)]


def _payload(trait: ImportedTrait, own: Sequence[ImportedMode]) -> str | None:
    """The follow-up as damage text, from the trait's own mode or else from its words. None if they do not say."""
    words = plain(trait.words)
    source = " (poison)" if re.search("venom|poison|toxi|blood agent", words) else ""
    notes = own[0].enhancements.split("; ") if own else [enhancement_of(each, words) for each in _listed(trait)]
    kind = next(iter(re.findall("burn|cor(?=ros)|fat(?=igue)", trait.name.lower())), "tox")
    roll, dice = re.search(_ROLL, words), re.search(_DICE, f"{own[0].damage.lower()} {words}" if own else words)
    if own and re.match(r"\d", own[0].damage):
        text = own[0].damage
    elif dice:
        text = dice[0] if re.search("[a-z]{3}", dice[0]) else f"{dice[0]} {kind}"
        if roll and roll[1] == "ht" and not any(notes) and "resist" in words:
            notes = [f"resistible ht{(roll[2] or '').replace(' ', '')}"]
    elif re.match(r"(toxic|burning|corrosi\w+|fatigue) attack|innate attack", words) and trait.level:
        text = f"{trait.level}d {kind}"
    elif roll or words.startswith("affliction"):
        need = roll[0].replace(" ", "").upper() if roll else f"HT{1 - max(1, trait.level):+}"
        condition = condition_named(words) or ("stunned" if not roll and len(_listed(trait)) < 2 else None)
        text, notes = (
            f"{need} aff" + (f" ({condition.replace('immobile', 'paralysis')})" if condition else "") + source,
            [],
        )
    else:
        return None
    text += "".join(f" ({note})" for note in notes if note)
    try:
        parse_damage(text)
    except InputError:
        return None
    return text


def _listed(trait: ImportedTrait) -> list[ImportedTrait]:
    return [ImportedTrait(each.strip()) for each in trait.details.split(";") if each.strip()]


def _unapplied(trait: ImportedTrait, payload: str) -> list[str]:
    """The parts of a trait with no mode that would change what it does, and that its damage text leaves out."""
    damage = parse_damage(payload)
    if damage.resist and not damage.inflicts:
        return [trait.details.strip("; ")]
    telling = (
        each for each in _listed(trait) if re.match("(?i)onset|cyclic|symptom|side eff|resistible|second", each.name)
    )
    return [each.name for each in telling if damage.resist or not enhancement_of(each, trait.details)]
