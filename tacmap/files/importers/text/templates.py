"""A quick opponent in one line: `Guard: ST 11, HP 12, DR 2, Pistol 12, Rifle 13 (Acc 5)`.

The words are the labels of the sheet's and the weapon's forms, so a line works in any rule system and language.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from tacmap.rules.api.registry import system_named
from tacmap.rules.common.weapon_lists import generic_weapons
from tacmap.scene import Token
from tacmap.schema import Control, InputError, Record, controls_of, plain, read, replace, unknown, with_value, within
from tacmap.text import LANGUAGES, Text, render, t

R = TypeVar("R", bound=Record)
_UNARMED = t("template.unarmed", "Unarmed")
_OF_THE_TOKEN = ("altitude", "radius", "minor")
_WEAR = ("injury", "injury_total", "fatigue", "shield_injury", "wounds", "loaded", "ready", "fault")
"""The fields that a fight changes. A template leaves them out, so that it makes fresh figures."""
_LONGEST_LINE = 20_000


def read_template(line: str, system_id: str) -> Token:
    """Parses a template line into a token. A line that names no weapon gets the system's first. Raises InputError."""
    name, _, rest = re.sub("[“”]", '"', plain(line[:_LONGEST_LINE])).partition(":")
    if quoted := re.match(r'\s*"([^"]+)"\s*:?(.*)', plain(line), re.DOTALL):
        name, rest = quoted.groups()
    elif not rest and (len(_items(name)) > 1 or re.search(r"\D \d+ \D+\d", name)):
        raise InputError(
            t("template.name_first", "start with a name and a colon, as in “Guard: {line}”", line=name[:40])
        )
    token, sheet = read({"name": name.strip()}, Token), system_named(system_id).sheet_type()
    weapons, armed = [], True
    for item in _items(rest):
        with within(item[:60]):
            if item.casefold() in _wordings(_UNARMED):
                armed = False
            elif changed := _with_item(sheet, item):
                sheet = changed
            elif placed := _with_item(token, item):
                token = placed
            elif changed := _with_choice(sheet, item) or _with_trait(sheet, item):
                sheet = changed
            elif placed := _with_choice(token, item):
                token = placed
            else:
                weapons.append(_weapon(item, sheet, system_id))
    carried = weapons or generic_weapons(system_id)[: int(armed)]
    return token.with_sheet(system_id, with_value(sheet, "weapons", tuple(carried)))


def template_line(token: Token, system_id: str) -> str:
    """Writes a token as a line that `read_template` reads."""
    system = system_named(system_id)
    sheet: Any = token.sheets.get(system_id) or system.sheet_type()
    if system_id == "gurps":
        from tacmap.files.importers.gurps.humanoid import as_humanoid

        sheet = as_humanoid(sheet)
    bare = replace(Token(token.name), **{key: getattr(token, key) for key in _OF_THE_TOKEN})
    items = [*_differences(sheet, system.sheet_type()), *_differences(bare, Token(token.name))]
    items += [_weapon_item(weapon, system_id) for weapon in sheet.weapons] or [render(_UNARMED)]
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


def _wordings(text: Text) -> list[str]:
    return [plain(render(text, language)).casefold() for language in LANGUAGES]


def _with_item(record: R, item: str) -> R | None:
    """Sets the field whose name starts the item, as in `ST 11`. None if the record has no such field."""
    names = {word: c for c in controls_of(record) for word in (c.key, c.key.replace("_", " "), *_wordings(c.label))}
    for word in sorted(names, key=len, reverse=True):
        if match := re.match(rf"{re.escape(word)}(?![a-z_])(?!-[a-z])\s*[:=]?\s*", item, re.IGNORECASE):
            return _with_typed(record, names[word], item[match.end() :].strip('"'))
    return None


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


def _generic(name: str, library: Sequence[Any]) -> Any:
    """Finds a weapon by its whole name, or else the first that has all of these words in its name."""
    words = set(re.findall(r"\w+", name.casefold()))
    exact = [each for each in library if each.name.casefold() == name.casefold()]
    near = [each for each in library if words and words <= set(re.findall(r"\w+", each.name.casefold()))]
    # A grenade is a "Stun grenade" sooner than a "Grenade launcher".
    near.sort(key=lambda each: words.isdisjoint(each.name.casefold().partition(",")[0].split()[-1:]))
    return next(iter(exact + near), None)


def _generic_in_any_language(name: str, system_id: str) -> Any:
    """Finds a generic weapon by its name in any language, and returns it named in the GM's."""
    for listed in (generic_weapons(system_id, language) for language in LANGUAGES):
        if found := _generic(name, listed):
            return generic_weapons(system_id)[listed.index(found)]
    return None


def _weapon(item: str, sheet: Record, system_id: str) -> Record:
    library: Sequence[Any] = generic_weapons(system_id)
    if quoted := re.fullmatch(r'"([^"]+)"([^(]*)(?:\((.*)\))?', item, re.DOTALL):
        weapon, skill, details = _as_named(quoted[1], system_id), quoted[2].strip(), quoted[3] or ""
    else:
        head, _, details = item.removesuffix(")").partition("(")
        words = re.sub(r"(?<=[^\W\d])[-:=]?(?=\d+\s*$)", " ", head).replace(":", " ").split()
        splits = (
            (_generic_in_any_language(" ".join(words[:n]), system_id), " ".join(words[n:]))
            for n in range(len(words), 0, -1)
        )
        weapon, skill = next((split for split in splits if split[0]), (None, ""))
        if weapon is None:
            known = [*(render(each.label) for each in controls_of(sheet)), *(each.name for each in library)]
            known += [word.capitalize() for each in library for word in re.findall(r"[^\W\d]{3,}", each.name)]
            raise unknown(re.sub(r"[\s\d+.-]+$", "", head) or head, known)
    # Switches go first, since one may decide what another field accepts.
    switches = {word for each in controls_of(weapon) if each.kind == "switch" for word in _wordings(each.label)}
    listed = sorted(_items(details), key=lambda detail: detail.casefold() not in switches)
    for detail in ([f"skill {skill}"] if skill else []) + listed:
        if (changed := _with_item(weapon, detail)) is None:
            raise unknown(detail, [render(each.label) for each in controls_of(weapon)])
        weapon = changed
    result: Record = weapon
    return result


def _as_named(name: str, system_id: str) -> Any:
    """The generic weapon of exactly this name, or else a blank one."""
    library: Sequence[Any] = generic_weapons(system_id)
    listed = next((each for each in library if each.name == name), None)
    return listed or read({"name": name}, system_named(system_id).weapon_type)


def _weapon_item(weapon: Any, system_id: str) -> str:
    usual = _as_named(weapon.name, system_id)
    plainly = usual in generic_weapons(system_id) and re.fullmatch(r"[^\W\d][^\d(),;:]*", weapon.name)
    name = weapon.name if plainly and not _is_field(weapon.name, system_id) else _quoted(weapon.name, weapon.name[:1])
    skill = [_value(each) for each in controls_of(weapon) if each.key == "skill"]
    details = list(_differences(weapon, usual, "name", "skill"))
    return " ".join((name, *skill, *([f"({', '.join(details)})"] if details else [])))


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
    for control, default in zip(controls_of(record), controls_of(usual), strict=True):
        if control.value not in (default.value, "") and control.key not in (*_WEAR, *except_for):
            label = render(control.label)
            yield f"{control.key.replace('_', ' ') if re.search('[,;()]', label) else label} {_value(control)}".strip()
