"""The ranged and melee modes on a row of a GCS file."""

import math
import re
from collections.abc import Iterable
from dataclasses import replace

from tacmap.files.importers.gurps.attacks.accessories import is_accessory
from tacmap.files.importers.gurps.attacks.enhancements import with_enhanced
from tacmap.files.importers.gurps.attacks.modes import STATISTICS, ImportedMode
from tacmap.files.importers.gurps.attacks.riders import split_modifiers
from tacmap.files.importers.gurps.by_hand import tell_of_modifiers
from tacmap.files.importers.gurps.character import ImportedTrait
from tacmap.files.importers.gurps.gcs.numbers import CharacterNumbers, criterion, score_in
from tacmap.files.importers.gurps.gcs.rows import Row, pounds, quantity_of
from tacmap.files.importers.node import Node
from tacmap.text import t

_KEYS = dict(zip(STATISTICS, ("accuracy", "range", "rate_of_fire", "shots", "strength", "bulk", "recoil"), strict=True))
_MELEE_KEYS = {"reach": "reach", "parry": "parry", "block": "block", "st": "strength"}
_SIMPLE_DICE = re.compile(r"(?:(\d{1,4})d6?)?([+-]?\d{1,6})?")
_COUNTED = ("skill_bonus", "weapon_acc_bonus", "weapon_scope_acc_bonus")
_GENERAL_ATTACK = re.compile(
    r"(?i)(innate|burning|corrosi\w+|crushing|cutting|fatigue|impaling|piercing|toxic) attack|affliction|binding"
)
_HEADING = re.compile(r"(?i)advantages|traits|powers|abilities|attacks|racial|template|link|follow")
_MOST_PARTS = 3
_UNTRAINED = -4
_LOWEST_SKILL = -99


def modes_of(row: Row, owner: CharacterNumbers | None = None) -> list[ImportedMode]:
    """Returns a row's modes.

    In a library there is no owner, and modes that a sheet would hide are on offer too.
    """
    nodes = row.node.children("weapons")
    if owner is None:
        return [_mode(row, node) for node in nodes]
    modes = [_owned(_mode(row, node), row, node, owner) for node in nodes]
    if all(mode.left_out for mode in modes):
        return modes
    # GCS has itself applied the modifiers that carry features.
    inert = [
        ImportedTrait(row.filled(m.name), round(m.level), row.filled(m.notes)) for m in row.modifiers if not m.bonuses
    ]
    if row.section != "traits":
        return modes
    enhancements, inert = split_modifiers(inert, row.notes)
    modes = [replace(mode, enhancements=enhancements) for mode in modes]
    tell_of_modifiers(row.name, inert, owner.remarks, worked_in=any(not mode.melee for mode in modes))
    return [each for mode in modes for each in ([mode] if mode.melee else with_enhanced(mode, inert, owner.remarks))]


def loose_accessories(active: list[Row]) -> list[ImportedTrait]:
    """Returns the sights and silencers that are carried but on no weapon."""
    gear = [row for row in active if row.section == "equipment"]
    armed = [row for row in gear if any(map(_is_ranged, row.node.children("weapons")))]
    mounted = {each.node.place for row in armed for each in (row, *row.contents)}
    return _accessories(row for row in gear if row.node.place not in mounted)


def _accessories(rows: Iterable[Row]) -> list[ImportedTrait]:
    """Picks out sights and silencers.

    One with a bonus to skill or Acc is skipped, since the file's numbers already count it.
    """
    return [
        row.as_trait
        for row in rows
        if is_accessory(row.name) and not any(feature.text("type") in _COUNTED for feature, _ in row.bonuses)
    ]


def _is_ranged(node: Node) -> bool:
    return node.text("type").lower() == "ranged_weapon" if "type" in node else node.text("id").startswith("W")


def _mode(row: Row, node: Node) -> ImportedMode:
    calc = node.child("calc")
    mode = ImportedMode(
        item=row.name or "?",
        usage=row.filled(node.text("usage")) or _ability_name(row),
        damage=calc.get("damage", str, "") or _damage(node, row.level),
        statistics={ours: calc.text(theirs) or node.text(theirs) for ours, theirs in _KEYS.items()},
        skill_name=_skill_name(row, node),
        notes=f"{row.notes}; {node.text('usage_notes')}",
        modifiers=tuple((_modifier_name(row, each), round(each.level)) for each in row.modifiers),
        inert_modifiers=tuple(row.filled(each.name) for each in row.modifiers if not each.bonuses),
        accessories=tuple(_accessories((*row.modifiers, *row.contents))),
        innate=_is_a_power(row) and not re.match("guns|beam|thr", _skill_name(row, node).lower()),
        tl=row.node.text("tech_level"),
        resist=1 - max(1, round(row.level)) if row.name.lower().startswith("affliction") else None,
        binding=_binding_level(row, node),
        rated_st=round(row.node.number("rated_strength")) or None,
        spell=row.node.text("spell_class") or ("Missile" if row.section == "spells" else ""),
        spell_level=math.floor(row.node.child("calc").number("level")),
    )
    return mode if _is_ranged(node) else _as_melee(mode, row, node)


def _ability_name(row: Row) -> str:
    """For an attack that keeps the rulebook's general name, that of a small container that holds no other attack."""
    if not (row.section == "traits" and row.parent and _GENERAL_ATTACK.match(row.name)):
        return ""
    parts = row.parent.contents
    alone = len(parts) <= _MOST_PARTS and sum(bool(each.node.children("weapons")) for each in parts) == 1
    return row.parent.name if alone and not _HEADING.search(row.parent.name) else ""


def _as_melee(mode: ImportedMode, row: Row, node: Node) -> ImportedMode:
    statistics = {ours: node.text(theirs) for ours, theirs in _MELEE_KEYS.items()}
    return replace(
        mode,
        melee=True,
        statistics=statistics | {"reach": node.child("calc").text("reach") or statistics["reach"]},
        default_skills=tuple(
            criterion(each, "name") for each in node.children("defaults") if not each.number("modifier")
        ),
        weight_lb=pounds(row.node.child("calc"), "weight")
        or pounds(row.node, row.node.first_of("base_weight", "weight")),
        motion="" if isinstance(node.fields.get("damage"), str) else node.child("damage").text("st").replace("_", " "),
        innate="description" not in row.node and not re.search("sword|blade|spear|whip|staff", mode.skill_name.lower()),
        resist=None,
    )


def _binding_level(row: Row, node: Node) -> int | None:
    """The level of a Binding, known by its name or notes, or by its page if it does no damage."""
    named = any(re.match(r"binding\b", each.lower()) for each in (row.name, row.notes.strip("; ")))
    paged = re.search(r"\bB40\b", row.node.text("reference")) and _damage(node, row.level) in ("", "-")
    return round(row.level) if _is_a_power(row) and row.level >= 1 and (named or paged) else None


def _is_a_power(row: Row) -> bool:
    """Whether the row is a trait or spell rather than gear. In a library, only gear has a `description`."""
    return row.section in ("traits", "spells") or (row.section == "rows" and "description" not in row.node)


def _modifier_name(row: Row, modifier: Row) -> str:
    """Returns a modifier's name, with any size from its notes.

    The rest of the notes may mention rules that it does not have.
    """
    size = re.match(r"\d+[\s-]*(yd|yard)s?", row.filled(modifier.notes))
    return row.filled(modifier.name) + (f" {size[0]}" if size else "")


def _owned(mode: ImportedMode, row: Row, node: Node, owner: CharacterNumbers) -> ImportedMode:
    hidden = t("import.hidden_mode", "the sheet hides it") if node.flag("hide") else None
    if row.off or hidden:
        return replace(mode, left_out=row.off or hidden)
    given = node.child("calc").maybe("level")
    if given is not None and given < _LOWEST_SKILL:
        given = None
    skill = owner.best_default(row, node) if given is None else math.floor(given)
    if not skill:
        skill = math.floor(owner.value("dx")) + _UNTRAINED if skill is None else skill
        owner.remarks.guessed.append(
            t("import.no_skill", "{name} has no skill on the sheet. It was set to {n}.", name=mode.name, n=skill)
        )
    if mode.melee:
        used = max(owner.defaults(row, node), default=(0, ""))[1]
        mode = replace(mode, skill_name=used, parry_score=score_in(node.child("calc").text("parry")) if given else None)
    return replace(
        mode,
        skill=skill,
        st_in_skill=given is not None,
        tl=mode.tl if re.search(r"\d", mode.tl) else owner.root.child("profile").text("tech_level"),
        quantity=math.ceil(quantity_of(row.node)) if row.section == "equipment" else None,
    )


def _skill_name(row: Row, node: Node) -> str:
    """The skill that it defaults to at the least penalty."""
    skills = [each for each in node.children("defaults") if each.text("type").lower() == "skill"]
    if not (skills := [each for each in skills if not criterion(each, "name").endswith("!")]):
        return ""
    best = max(skills, key=lambda each: each.number("modifier"))
    name, speciality = criterion(best, "name"), criterion(best, "specialization")
    return row.filled(f"{name} ({speciality})" if speciality else name)


def _dice(damage: Node, level: float, versioned: bool) -> str:
    """Returns a mode's damage dice at this level.

    Until modes had `base_leveled`, a levelled trait's `base` was its damage for each level.
    """
    parts = [(damage.text("base"), 1 if versioned else level or 1), (damage.text("base_leveled"), level or 1)]
    count = adds = 0.0
    for text, times in parts:
        if not (match := _SIMPLE_DICE.fullmatch(text)):
            return text
        count, adds = count + int(match[1] or 0) * times, adds + int(match[2] or 0) * times
    text = (f"{int(count)}d" if int(count) else "") + (f"{int(adds):+}" if int(adds) else "")
    return text.removeprefix("+")


def _damage(node: Node, level: float) -> str:
    """Returns a mode's damage as GCS would print it, for a file that does not."""
    if isinstance(node.fields.get("damage"), str):
        return node.text("damage")
    damage = node.child("damage")
    muscle = next(iter(re.findall("thr|sw", damage.text("st"))), "")
    dice = _dice(damage, level, "sv" in node)
    words = [muscle + ("+" if muscle and dice[:1].isdigit() else "") + dice + _divisor(damage, "armor_divisor")]
    if per_die := round(damage.number("modifier_per_die")):
        words.append(f"({per_die:+} per die)")
    words.append(damage.text("type"))
    if fragments := damage.text("fragmentation"):
        fragments += f"{_divisor(damage, 'fragmentation_armor_divisor')} {damage.text('fragmentation_type')}"
        words.append(f"[{fragments.strip()}]")
    return " ".join(filter(None, words))


def _divisor(damage: Node, key: str) -> str:
    return "" if damage.number(key) in (0, 1) else f"({damage.number(key):g})"
