"""A quick opponent in one line: `Guard: ST 11, HP 12, DR 2, Pistol 12, Rifle 13 (Acc 5)`.

The words are the labels of the sheet's and the weapon's forms, so a line works in any rule system and language.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from typing import Any, TypeVar

from tacmap.files.importers.text.template_names import (
    FIELDS_IN_FULL,
    SKILLS,
    UNARMED_SKILLS,
    generic_modes,
    item_of,
    nearest_modes,
    skill_named,
)
from tacmap.rules.api.registry import system_named
from tacmap.rules.common.weapon_lists import generic_melee_weapons, generic_weapons, language_of_names
from tacmap.rules.common.weapons import unnumbered
from tacmap.scene import Token
from tacmap.schema import Control, InputError, Record, controls_of, plain, read, replace, unknown, with_value, within
from tacmap.schema.record import wear_fields
from tacmap.text import LANGUAGES, Text, render, t

R = TypeVar("R", bound=Record)
_UNARMED = t("template.unarmed", "Unarmed")
_MELEE = t("template.melee", "Melee")
_SKILL = t("template.skill", "Skill")
_SHIELD = t("template.shield", "Shield")
_SHIELDS = (
    (t("template.buckler", "Buckler"), "small"),
    (t("template.small_shield", "Small shield"), "small"),
    (t("template.medium_shield", "Medium shield"), "medium"),
    (t("template.large_shield", "Large shield"), "large"),
    (_SHIELD, "medium"),
)
_SHIELD_DB = {"small": 1, "medium": 2, "large": 3}
_OF_THE_TOKEN = ("altitude", "radius", "minor")
_LONGEST_LINE = 20_000


def read_template(line: str, system_id: str) -> Token:
    """Parses a template line into a token. Raises InputError.

    A line that names no weapon and no unarmed skill gets the system's first weapon.
    """
    name, _, rest = re.sub("[“”]", '"', plain(line[:_LONGEST_LINE])).partition(":")
    if quoted := re.match(r'\s*"([^"]+)"\s*:?(.*)', plain(line), re.DOTALL):
        name, rest = quoted.groups()
    elif not rest and (len(_items(name)) > 1 or re.search(r"\D \d+ \D+\d", name)):
        raise InputError(
            t("template.name_first", "start with a name and a colon, as in “Guard: {line}”", line=name[:40])
        )
    token, sheet = read({"name": name.strip()}, Token), system_named(system_id).sheet_type()
    modes: list[Record] = []
    armed, sized = True, False
    for item in (each for listed in _items(rest) for each in _run_together(listed, sheet)):
        with within(item[:60]):
            if item.casefold() in _wordings(_UNARMED):
                armed = False
            elif changed := _with_shield(sheet, item, system_id) or _with_field_or_skill(sheet, item, system_id):
                sheet = changed
            elif placed := _with_item(token, item):
                sized |= _with_item(replace(token, radius=1), item) == _with_item(replace(token, radius=2), item)
                token = placed
            elif changed := _with_choice(sheet, item) or _with_trait(sheet, item):
                sheet = changed
            elif placed := _with_choice(token, item):
                token = placed
            else:
                found, sheet = _weapon(item, sheet, system_id)
                modes += found
    melee = tuple(each for each in modes if isinstance(each, system_named(system_id).melee_type))
    weapons = tuple(each for each in modes if each not in melee)
    if armed and not modes and UNARMED_SKILLS.keys().isdisjoint(getattr(sheet, "skills", ())):
        weapons = generic_weapons(system_id)[:1]
    token = token if sized else replace(token, radius=_usual_radius(sheet, system_id))
    return token.with_sheet(system_id, with_value(with_value(sheet, "weapons", weapons), "melee", melee))


def _usual_radius(sheet: Any, system_id: str) -> int:
    if system_id != "gurps":
        return 0
    from tacmap.files.importers.gurps.size import rings_for

    return rings_for(sheet)


def template_line(token: Token, system_id: str) -> str:
    """Writes a token as a line that `read_template` reads."""
    system = system_named(system_id)
    sheet: Any = token.sheets.get(system_id) or system.sheet_type()
    if system_id == "gurps":
        from tacmap.files.importers.gurps.humanoid import as_humanoid

        sheet = as_humanoid(sheet)
    bare = replace(Token(token.name), **{key: getattr(token, key) for key in _OF_THE_TOKEN})
    items = [
        *_differences(sheet, system.sheet_type()),
        *_differences(bare, Token(token.name, radius=_usual_radius(sheet, system_id))),
    ]
    items += [*(_weapon_item(weapon, system_id) for weapon in sheet.weapons), *_melee_items(sheet, system_id)] or [
        render(_UNARMED)
    ]
    if all(control.key != "skills" for control in controls_of(sheet)):
        items += [_skill_item(name, level, system_id) for name, level in sheet.skills.items()]
    return f"{_quoted(token.name, ':')}: {', '.join(items)}"


def _quoted(text: str, marks: str) -> str:
    text = text.replace('"', "'")
    return f'"{text}"' if any(mark in plain(text) for mark in marks) else text


def _items(text: str) -> list[str]:
    """Split at commas, except within brackets, quotes and numbers such as 1,850."""
    items, depth = [""], 0
    for piece in re.findall(r'"[^"]*"|(?<=\d),(?=\d{3}\b)\d|.', text, re.DOTALL):
        depth = max(0, depth + (piece == "(") - (piece == ")"))
        if piece in ",;、\n" and not depth:
            items.append("")
        else:
            items[-1] += piece
    return [item.strip() for item in items if item.strip()]


def _run_together(item: str, sheet: Record) -> Iterator[str]:
    """Splits off statistics that have no commas between them, as in `ST 12 DX 13 Pistol 14`."""
    while (run := re.fullmatch(r"(\D+\d[\d.]*)\s+([^\W\d].*\d.*)", item)) and not _sets_a_field(sheet, item):
        if not _sets_a_field(sheet, run[1]):
            break
        yield run[1]
        item = run[2]
    yield item


def _sets_a_field(sheet: Record, item: str) -> bool:
    with suppress(InputError):
        return _with_item(sheet, item) is not None
    return False


def _wordings(text: Text) -> list[str]:
    return [plain(render(text, language)).casefold() for language in LANGUAGES]


def _names_of(control: Control) -> tuple[str, ...]:
    key = control.key
    return key, key.replace("_", " "), *_wordings(control.label), *FIELDS_IN_FULL.get(key, "").split()


def _labels(record: Record) -> list[str]:
    """Returns the labels of a record's fields, as the GM's window shows them."""
    return [render(each.label, language_of_names()) for each in controls_of(record)]


def _with_item(record: R, item: str) -> R | None:
    """Sets the field whose name starts the item, as in `ST 11`. None if the record has no such field."""
    names = {word: c for c in controls_of(record) for word in _names_of(c)}
    for word in sorted(names, key=len, reverse=True):
        if match := re.match(rf"{re.escape(word)}(?![a-z_])(?!-[a-z])\s*[:=]?\s*", item, re.IGNORECASE):
            return _with_typed(record, names[word], item[match.end() :].strip('"'))
    return None


def _with_shield(sheet: R, item: str, system_id: str) -> R | None:
    """Gives a shield and any skill with it, as in `Large Shield 13`. One with no size is medium.

    None if the item is no shield, or is the sheet's own field, as in `Shield 2`.
    """
    if not hasattr(sheet, "shield"):
        return None
    for name, size in _SHIELDS:
        if (level := _after(name, item)) is None:
            continue
        if name is _SHIELD and level:
            with suppress(InputError):
                if _with_item(sheet, item):
                    return None
            if not re.fullmatch(r"[-:=]?\s*\d+", level) and system_id == "gurps":
                return None  # Such as a Shield bash.
        if name is not _SHIELD or not sheet.shield:
            sheet = with_value(sheet, "shield", _SHIELD_DB[size] if system_id == "gurps" else size)
        return _with_level(sheet, "Shield", level.lstrip("-:= ") if system_id == "gurps" else level) if level else sheet
    return None


def _with_field_or_skill(sheet: R, item: str, system_id: str) -> R | None:
    """Sets a field or a skill. `Shield 2` is the field, and `Shield 12`, which the field refuses, is the skill."""
    try:
        return _with_item(sheet, item) or _with_skill(sheet, item, system_id)
    except InputError:
        with suppress(InputError):
            if changed := _with_skill(sheet, item, system_id):
                return changed
        raise


def _after(word: Text, item: str) -> str | None:
    """Returns the rest of an item that opens with this word, in any language."""
    opening = re.match(rf"(?:{'|'.join(map(re.escape, _wordings(word)))})(?![a-z])\s*", item, re.IGNORECASE)
    return item[opening.end() :] if opening else None


def _with_skill(sheet: R, item: str, system_id: str) -> R | None:
    """Adds a common skill, as in `Stealth 12`, or any other, as in `Skill Cooking 12`. None if it is neither."""
    named = _after(_SKILL, item)
    text = named or item
    gaps = re.finditer(r'(?:\s*[\s:=-]\s*|(?<=[^\W\d])(?=\d))(?![^"(]*[")])', text)
    for name, level in ((text[: gap.start()], text[gap.end() :]) for gap in reversed(list(gaps))):
        if named:
            with suppress(InputError):
                return _with_level(sheet, name.strip('"'), level)
        elif known := skill_named(name):
            if generic_modes(f"{name} {level.partition(' ')[0]}", system_id):
                return None  # Such as a Throwing knife.
            # Where a system lists fists or a shield as a weapon, that is what is meant.
            is_weapon = any(each in generic_melee_weapons(system_id) for each in generic_modes(name, system_id))
            return None if is_weapon and system_id != "gurps" else _with_level(sheet, known, level)
    if named is not None or skill_named(item):
        raise InputError(t("template.no_value", "it needs a value"))
    return None


def _with_level(sheet: R, skill: str, level: str) -> R:
    try:
        return with_value(sheet, "skills", {**getattr(sheet, "skills", {}), skill: level})
    except InputError as error:
        raise InputError(error.cause) from None


def _skill_item(name: str, level: int, system_id: str) -> str:
    plainly = skill_named(name) == name and not _is_field(name, system_id) and not generic_modes(name, system_id)
    return (
        f"{_quoted(name, ',;') if plainly else f'{render(_SKILL)} {_quoted(name, name[:1])}'} {level}" if name else ""
    )


def _with_choice(record: R, item: str) -> R | None:
    """Sets a field from a bare word such as `Prone`. None unless exactly one field offers it."""
    offering = [
        (control.key, choice.value)
        for control in controls_of(record)
        for choice in control.choices
        if item.casefold() in _wordings(choice.label)
    ]
    return with_value(record, *offering[0]) if len(offering) == 1 else None


def _with_trait(sheet: R, item: str) -> R | None:
    """Adds a trait named alone, such as `Combat Reflexes`. None if the sheet cannot take it."""
    if isinstance(traits := getattr(sheet, "traits", None), tuple):
        with suppress(InputError):
            return with_value(sheet, "traits", (*traits, item))
    return None


def _with_typed(record: R, control: Control, typed: str) -> R:
    if not typed and control.kind != "switch":
        raise InputError(t("template.no_value", "it needs a value"))
    chosen = [choice.value for choice in control.choices if typed.casefold() in _wordings(choice.label)]
    try:
        return with_value(record, control.key, chosen[0] if chosen else typed or True)
    except InputError as error:
        raise InputError(error.cause) from None  # The item already says which field it is.


def _weapon(item: str, sheet: R, system_id: str) -> tuple[list[Record], R]:
    """Returns a weapon's modes, and the sheet. A melee weapon's level goes to the sheet's `ws`, if it has that."""
    in_melee = _after(_MELEE, item)
    if quoted := re.fullmatch(r'"([^"]+)"([^(]*)(?:\((.*)\))?', in_melee or item, re.DOTALL):
        skill, details = quoted[2].strip(), quoted[3] or ""
        modes = [_as_named(quoted[1], system_id, bool(in_melee) or _only_for_melee(details, system_id))]
        if quoted[3] is None and not _is_generic(modes[0], system_id):
            modes = _nearest(quoted[1], system_id, bool(in_melee))
    else:
        head, _, details = (in_melee or item).removesuffix(")").partition("(")
        words = re.sub(r"(?<=[^\W\d])[-:=]?(?=\d+\s*$)", " ", head).replace(":", " ").split()
        splits = (
            (generic_modes(" ".join(words[:n]), system_id), " ".join(words[n:])) for n in range(len(words), 0, -1)
        )
        modes, skill = next((split for split in splits if split[0]), ([], ""))
        if not modes:
            library: Sequence[Any] = (*generic_weapons(system_id), *generic_melee_weapons(system_id))
            known = [*_labels(sheet), *(item_of(each.name) for each in library)]
            known += [word.capitalize() for each in library for word in re.findall(r"[^\W\d]{3,}", each.name)]
            raise unknown(re.sub(r"[\s\d+.-]+$", "", head) or head, [*known, *SKILLS])
    if skill and isinstance(modes[0], system_named(system_id).melee_type) and not hasattr(modes[0], "skill"):
        sheet, skill = with_value(sheet, "ws", skill), ""
    return [_with_details(mode, skill, details) for mode in modes], sheet


def _is_generic(weapon: Any, system_id: str) -> bool:
    return weapon in (*generic_weapons(system_id), *generic_melee_weapons(system_id))


def _nearest(name: str, system_id: str, melee: bool) -> list[Any]:
    """Returns the modes of the generic weapon most like one that is given no statistics. Raises InputError."""
    blades: Sequence[Any] = generic_melee_weapons(system_id)
    modes = [each for each in blades if each.name == name] or nearest_modes(name, system_id)
    if modes and (modes[0] in blades or not melee):
        return modes
    raise InputError(
        t(
            "template.no_such_weapon",
            "no weapon like “{name}” is known: give its statistics in brackets",
            name=name[:40],
        )
    )


def _only_for_melee(details: str, system_id: str) -> bool:
    """Whether the details give a statistic, such as Reach, that only a melee weapon has."""
    system = system_named(system_id)
    ranged = {each.key for each in controls_of(system.weapon_type())}
    own = (each for each in controls_of(system.melee_type()) if each.key not in ranged)
    return any(_after(control.label, detail) is not None for control in own for detail in _items(details))


def _with_details(weapon: R, skill: str, details: str) -> R:
    # Switches go first, since one may decide what another field accepts.
    switches = {word for each in controls_of(weapon) if each.kind == "switch" for word in _wordings(each.label)}
    listed = sorted(_items(details), key=lambda detail: detail.casefold() not in switches)
    for detail in ([f"skill {skill}"] if skill else []) + listed:
        if (changed := _with_item(weapon, detail)) is None:
            raise unknown(detail, _labels(weapon))
        weapon = changed
    return weapon


def _as_named(name: str, system_id: str, melee: bool = False) -> Any:
    """The generic weapon of exactly this name, or else a blank one."""
    system = system_named(system_id)
    library: Sequence[Any] = generic_melee_weapons(system_id) if melee else generic_weapons(system_id)
    listed = next((each for each in library if each.name == name), None)
    return listed or read({"name": name}, system.melee_type if melee else system.weapon_type)


def _weapon_item(weapon: Any, system_id: str, melee: bool = False) -> str:
    usual = _as_named(weapon.name, system_id, melee)
    plainly = usual in generic_weapons(system_id) and re.fullmatch(r"[^\W\d][^\d(),;:]*", weapon.name)
    name = weapon.name if plainly and not _is_field(weapon.name, system_id) else _quoted(weapon.name, weapon.name[:1])
    skill = [_value(each) for each in controls_of(weapon) if each.key == "skill"]
    details = list(_differences(weapon, usual, "name", "skill"))
    brackets = [f"({', '.join(details)})"] if details or not _is_generic(usual, system_id) else []
    return " ".join((*([render(_MELEE)] if melee else []), name, *skill, *brackets))


def _melee_items(sheet: Any, system_id: str) -> Iterator[str]:
    """Writes each melee weapon by its name and skill if that reads back, and otherwise a mode at a time."""
    for name, group in groupby(sheet.melee, lambda mode: item_of(mode.name)):
        modes = [*map(unnumbered, group)]
        short = " ".join((name, *(_value(each) for each in controls_of(modes[0]) if each.key == "skill")))
        read_back = []
        with suppress(InputError):
            read_back = [*map(unnumbered, read_template(f"?: {short}", system_id).sheets[system_id].melee)]
        yield from [short] if read_back == modes else (_weapon_item(mode, system_id, melee=True) for mode in modes)


def _is_field(name: str, system_id: str) -> bool:
    try:
        return any(_with_item(record, name) for record in (system_named(system_id).sheet_type(), Token("?")))
    except InputError:
        return True


def _value(control: Control) -> str:
    if control.kind == "switch":
        return "" if control.value else "no"
    return _quoted("None" if control.value is None else str(control.value), ",;")


def _differences(record: Record, usual: Record, *except_for: str) -> Iterator[str]:
    """Writes the fields that differ. What a fight changes is left out, so that a template makes fresh figures."""
    for control, default in zip(controls_of(record), controls_of(usual), strict=True):
        if control.value not in (default.value, "") and control.key not in (*wear_fields(type(record)), *except_for):
            label = render(control.label)
            yield f"{control.key.replace('_', ' ') if re.search('[,;()]', label) else label} {_value(control)}".strip()
