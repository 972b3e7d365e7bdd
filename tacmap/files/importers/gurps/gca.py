"""GURPS Character Assistant 5 characters."""

import math
import re
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from tacmap.files.importers.gurps.anatomy import HUMANOID, SKULL_DR, ImportedLocation, anatomy_fields, like, rolls_in
from tacmap.files.importers.gurps.attacks.accessories import is_accessory, with_loose
from tacmap.files.importers.gurps.attacks.melee import melee_of
from tacmap.files.importers.gurps.attacks.modes import ImportedMode
from tacmap.files.importers.gurps.attacks.riders import split_modifiers, with_follow_ups
from tacmap.files.importers.gurps.attacks.weapons import weapons_of
from tacmap.files.importers.gurps.by_hand import tell_by_hand, tell_of_modifiers
from tacmap.files.importers.gurps.character import (
    ImportedTrait,
    Skill,
    character,
    load_level,
    name_or_file,
    portrait_of,
    reflexes_in,
    under_load,
)
from tacmap.files.importers.gurps.leftovers import leftovers
from tacmap.files.importers.gurps.protection import is_dr, limit_of
from tacmap.files.importers.gurps.size import with_reach_for_size
from tacmap.files.importers.gurps.traits import trait_fields
from tacmap.files.importers.imported import Imported
from tacmap.files.importers.remarks import Remarks
from tacmap.files.io.reading import read_beside
from tacmap.files.pictures.store import Pictures, from_base64
from tacmap.schema import InputError, read, within
from tacmap.text import t

_ATTRIBUTES = {
    "st": "ST", "dx": "DX", "iq": "IQ", "ht": "HT", "hp": "Hit Points", "fp": "Fatigue Points", "will": "Will",
    "per": "Perception", "sm": "Size Modifier",
}  # fmt: skip
_STATISTICS = {"acc": "acc", "rof": "rof", "shots": "shots", "st": "minst", "bulk": "bulk", "rcl": "rcl"}
_TRAIT_GROUPS = ("advantages", "perks", "disadvantages", "features", "templates")


def _text(element: Element, path: str) -> str:
    return (element.findtext(path) or "").replace("\N{NO-BREAK SPACE}", " ").strip()


def _number(element: Element, path: str) -> float | None:
    """Reads a number, or None. It takes a decimal comma, since GCA writes as the computer's language does."""
    text = re.sub(r",(?=\d{1,2}$)", ".", _text(element, path))
    with within(*filter(None, (_text(element, "name"), path))):
        return read(text, float) if text else None


def _whole(text: str) -> int | None:
    return int(match[0]) if (match := re.match(r"[+-]?\d{1,6}", text)) else None


def _title(trait: Element) -> str:
    name, extension = _text(trait, "name"), _text(trait, "nameext")
    return f"{name} ({extension})" if extension else name


def _levelled(modifier: Element) -> str:
    level = _whole(_text(modifier, "level")) or 0
    return f"{_title(modifier)} {level}" if level > 1 else _title(modifier)


def _parsed(text: str) -> Element:
    try:
        root = fromstring(text.lstrip(), forbid_dtd=True)
    except (ParseError, DefusedXmlException) as error:
        raise InputError(t("import.xml", "it is not XML that can be read ({why})", why=str(error))) from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2].lower()
    if root.tag != "gca5" or (found := root.find("character")) is None:
        raise InputError(
            t("import.not_gca", "it is XML but no GCA5 character; save a character from GCA4 or an old GCS anew first")
        )
    return found


def read_character(text: str, path: Path, pictures: Pictures) -> Imported:
    root, remarks = _parsed(text), Remarks()
    worn = [each for each in root.iterfind("loadouts/loadout") if _text(each, "name") == _text(root, "currentloadout")]
    loadout = worn[0] if worn else Element("loadout")
    traits = [
        ImportedTrait(_title(each), _whole(_text(each, "level")) or 0, "; ".join(map(_levelled, each.iter("modifier"))))
        for group in _TRAIT_GROUPS
        for each in root.iterfind(f"traits/{group}/trait")
    ]
    skills = [
        Skill(_text(each, "name"), _text(each, "nameext"), _whole(_text(each, "level")) or 0)
        for each in root.iterfind("traits/skills/trait")
    ]
    items = [
        [_mode(each, mode, group.tag, remarks) for mode in _ranged_modes(each)]
        + [_melee_mode(each, mode, group.tag, remarks) for mode in _melee_modes(each)]
        for group in root.iterfind("traits/*")
        for each in group
    ]
    items = with_follow_ups(items, traits, remarks)
    gear = (each for each in root.iterfind("traits/equipment/trait") if not _ranged_modes(each))
    loose = [
        ImportedTrait(_title(each), 0, _text(each, "ref/description")) for each in gear if is_accessory(_title(each))
    ]
    for trait in traits:
        if is_dr(trait) and (limit := limit_of(trait)):
            tell_by_hand(trait.name, [f"Limited ({limit})"], remarks)
    anatomy = anatomy_fields(_locations(root, loadout, remarks), remarks)
    fields = {
        **_figures(root, loadout, remarks),
        **anatomy,
        **trait_fields(traits, skills, anatomy["dr"], remarks),
        "weapons": with_loose(weapons_of(items, remarks, owned=True), loose, remarks),
    }
    in_parry = reflexes_in(fields) + _shield_counted(root, loadout)
    fields["melee"] = with_reach_for_size(melee_of(items, remarks, owned=True, in_parry=in_parry), fields.get("sm", 0))
    name = name_or_file(_text(root, "name"), path.stem, remarks)
    plain = {
        _title(each)
        for group in (*_TRAIT_GROUPS, "spells")
        for each in root.iterfind(f"traits/{group}/trait")
        if not (_ranged_modes(each) or _melee_modes(each) or each.findall("bonuses/bonus"))
    }
    spells = [ImportedTrait(_title(each)) for each in root.iterfind("traits/spells/trait")]
    notes = leftovers((each for each in (*spells, *traits) if each.name in plain), remarks)
    return character(name, "", _portrait(root, path, pictures, remarks), fields, remarks, notes=notes)


def _portrait(root: Element, path: Path, pictures: Pictures, remarks: Remarks) -> str:
    if inside := _text(root, "vitals/portraitimage"):
        return portrait_of(from_base64(inside), pictures, remarks)
    try:
        named = _text(root, "vitals/portraitfile")
        return named and portrait_of(read_beside(path.parent, named), pictures, remarks)
    except InputError as error:
        remarks.skipped.append(t("import.portrait", "The portrait was left out: {why}.", why=error.text))
        return ""


def _shield_counted(root: Element, loadout: Element) -> int:
    """Returns the shield's DB if the file counts it in its defences, and otherwise 0."""
    counts = _whole(_text(root, "settings/applydbtoactivedefenses"))
    return (_whole(_text(loadout, "shielddb")) or 0) if counts else 0


def _figures(root: Element, loadout: Element, remarks: Remarks) -> dict[str, Any]:
    listed = {_text(each, "name").lower(): each for each in root.iterfind("traits/attributes/trait")}

    def score(name: str) -> float | None:
        return _number(listed[name.lower()], "score") if name.lower() in listed else None

    fields: dict[str, Any] = {}
    for key, name in _ATTRIBUTES.items():
        if (value := score(name)) is not None:
            fields[key] = math.floor(value)
        elif name.isupper():
            remarks.guessed.append(t("import.no_attribute", "The file has no {name}. It was taken as 10.", name=name))
    if "hp" not in fields:
        remarks.guessed.append(t("import.no_hp", "The file has no Hit Points. They were taken from ST."))
    for key, name in (("injury", "hit points"), ("fatigue", "fatigue points")):
        fields[key] = _whole(_text(listed[name], "attackmodes/attackmode/uses_used")) if name in listed else None
    speed = score("Basic Speed") or (fields.get("dx", 10) + fields.get("ht", 10)) / 4
    level = load_level(_number(loadout, "weight") or 0, score("Basic Lift") or fields.get("st", 10) ** 2 / 5, remarks)
    move = score("Basic Move")
    dodge, move = under_load(score("Dodge") or speed + 3, speed if move is None else move, level)
    shield = _whole(_text(loadout, "shielddb")) or 0
    counted = _shield_counted(root, loadout)
    parry, block = (_whole(_text(root, f"basicdefense/{name}score")) for name in ("parry", "block"))
    blocks = shield or _text(root, "basicdefense/blockusing") != "DX"
    defences = {"dodge": dodge, "parry": parry, "block": block if blocks else None}
    fields |= {key: n - counted for key, n in defences.items() if n}
    for gear in root.iterfind("traits/equipment/trait"):
        # A shield's own Block counts its DB, whatever the settings say.
        own, db = _whole(_text(gear, "attackmodes/attackmode/charblockscore")), _whole(_text(gear, ".//chardb"))
        if own and db and not shield:
            shield = db
            remarks.guessed.append(t("import.shield_ready", "{name} was taken as ready.", name=_title(gear)))
        if own and db == shield:
            fields["block"] = max(own - shield, fields.get("block", 0))
    return {**fields, "speed": speed, "move": move, "shield": shield, "encumbrance": level}


def _locations(root: Element, loadout: Element, remarks: Remarks) -> list[ImportedLocation]:
    body = loadout.findall("body/bodyitem") or root.findall("body/bodyitem")
    drs = {_text(each, "name").lower(): _text(each, "dr") for each in body}
    lines = loadout.findall("hitlocationtable/hitlocationline") or root.findall("hitlocationtable/hitlocationline")
    rows = [(_text(each, "location"), _text(each, "penalty"), _text(each, "roll")) for each in lines]
    ballistic = any("piercing" in (each.text or "").lower() for each in root.iter("drnotes"))
    locations = []
    for label, penalty, roll in rows or [(part, "", "") for part in HUMANOID]:
        name = label.lower().rstrip("*†‡ ")
        part = re.sub(r"^(right|left) ", "", name)
        location = ImportedLocation(part, label, _whole(penalty) or 0, rolls_in(roll))
        alike = (dr for each, dr in drs.items() if like(each) == location.like)
        _dress(location, drs.get(name) or drs.get(f"{name}s") or next(alike, ""), ballistic, remarks)
        locations.append(location)
    return locations


def _dress(location: ImportedLocation, text: str, ballistic: bool, remarks: Remarks) -> None:
    """Sets a location's DR from GCA's text: `2`, `1*` for flexible, `4/2` for split, `4+2` for layers."""
    layers = re.findall(r"(\d{1,6})(?:/(\d{1,6}))?", re.sub(r"\[.*?\]", "", text))
    if text and not layers:
        remarks.guessed.append(
            t(
                "import.dr_unread",
                "{name}: the DR “{dr}” cannot be read. It was taken as 0.",
                name=location.label,
                dr=text,
            )
        )
    high, low = sum(int(first) for first, _ in layers), sum(int(second or first) for first, second in layers)
    location.dr = low if ballistic else high
    location.flexible = "*" in text and high > SKULL_DR * (location.like == "skull")
    if high != low:
        location.dr_against = {"piercing, cutting": high - low} if ballistic else {"crushing": low - high}
        remarks.guessed.append(
            t("import.dr_ballistic", "The higher figure of a split DR was taken as against piercing and cutting only.")
            if ballistic
            else t("import.dr_crushing", "The lower figure of a split DR was taken as against crushing only.")
        )


def _ranged_modes(trait: Element) -> list[Element]:
    tags = ("rangemax", "rof", "charrangemax", "charrof", "charradius")
    return [mode for mode in trait.iterfind("attackmodes/attackmode") if any(_text(mode, tag) for tag in tags)]


def _melee_modes(trait: Element) -> list[Element]:
    return [mode for mode in trait.iterfind("attackmodes/attackmode") if _worked_out(mode, "reach")]


def _worked_out(mode: Element, tag: str) -> str:
    return _text(mode, f"char{tag}") or _text(mode, tag)


def _damage(mode: Element, name: str, remarks: Remarks) -> str:
    dice, divisor, kind = (_worked_out(mode, tag) for tag in ("damage", "armordivisor", "damtype"))
    kind, graded = re.subn(r"(?<=ex)/\d", "", kind)
    if graded:
        remarks.guessed.append(t("import.explosion", "{name}: its blast falls off like any explosion's.", name=name))
    divisor = "" if divisor in ("", "0", "1") else f"({divisor.strip('()').replace('!', '∞')})"
    return f"{dice.lstrip('~')}{divisor} {kind}{'/point' * dice.startswith('~')}".strip()


def _skill(mode: Element, name: str, remarks: Remarks) -> int | None:
    if not (skill := _whole(_text(mode, "charskillscore")) or None):
        remarks.guessed.append(
            t("import.no_skill", "{name} has no skill on the sheet. It was set to {n}.", name=name, n=10)
        )
    return skill


def _melee_mode(trait: Element, mode: Element, group: str, remarks: Remarks) -> ImportedMode:
    name, usage = _title(trait) or "?", _text(mode, "name")
    skill = _skill(mode, name, remarks)
    statistics = {
        "reach": _worked_out(mode, "reach"),
        "parry": _worked_out(mode, "parry"),
        "st": _worked_out(mode, "minst"),
    }
    weight = _number(trait, ".//baseweight") if group == "equipment" else None
    return ImportedMode(
        item=name,
        usage="" if usage in ("Primary", name) else usage,
        damage=_damage(mode, name, remarks),
        statistics=statistics | {"block": "0" if _whole(_text(mode, "charblockscore")) else ""},
        skill=skill,
        st_in_skill=skill is not None,
        skill_name=_text(mode, "charskillused"),
        modifiers=tuple((_title(each), 0) for each in trait.iterfind("modifiers/modifier")),
        innate=group != "equipment",
        melee=True,
        weight_lb=weight,
        motion=_text(mode, "dmg") or _text(mode, "damage"),
        parry_score=_whole(_text(mode, "charparryscore")),
        enhancements=_enhancements(trait, group)[0],
        binding=_binding(trait),
    )


def _enhancements(trait: Element, group: str) -> tuple[str, list[ImportedTrait]]:
    listed = trait.iterfind("modifiers/modifier") if group == "advantages" else ()
    return split_modifiers((ImportedTrait(_title(each).removeprefix("Damage Modifier: ")) for each in listed), "")


def _binding(trait: Element) -> int | None:
    return _whole(_text(trait, "level")) or None if _text(trait, "name").lower() == "binding" else None


def _mode(trait: Element, mode: Element, group: str, remarks: Remarks) -> ImportedMode:
    name, usage = _title(trait) or "?", _text(mode, "name")
    if not _worked_out(mode, "rangemax") and not _worked_out(mode, "rof"):
        return ImportedMode(name, usage, left_out=t("import.area_only", "it has an area but no range"))
    statistics = {ours: _worked_out(mode, theirs) for ours, theirs in _STATISTICS.items()}
    statistics["range"] = "/".join(filter(None, (_worked_out(mode, "rangehalfdam"), _worked_out(mode, "rangemax"))))
    if (scope := _whole(_worked_out(mode, "scopeacc"))) and "+" not in statistics["acc"].lstrip("+"):
        statistics["acc"] = f"{statistics['acc'] or 0}+{scope}"
    skill = _skill(mode, name, remarks)
    skills = [each for each in re.findall(r"SK:([^,\"]+)", _text(mode, "skillused")) if "!" not in each]
    modifiers = [(_title(each), _whole(_text(each, "level")) or 0) for each in trait.iterfind("modifiers/modifier")]
    enhancements, others = _enhancements(trait, group)
    tell_of_modifiers(name, others, remarks)
    if radius := _whole(_worked_out(mode, "radius")):
        modifiers.insert(0, (f"Area Effect {radius} yd", 0))
    malfunction = _worked_out(mode, "malf")
    return ImportedMode(
        item=name,
        usage="" if usage == "Primary" else usage,
        damage=_damage(mode, name, remarks),
        statistics=statistics,
        skill=skill,
        st_in_skill=skill is not None,
        skill_name=next(iter(skills), ""),
        notes="; ".join((f"Malf {malfunction}", _text(mode, "itemnotes"), _text(trait, "ref/description"))),
        modifiers=tuple(modifiers),
        inert_modifiers=tuple(title for title, _ in modifiers),
        accessories=tuple(ImportedTrait(title) for title, _ in modifiers if is_accessory(title)),
        innate=group in ("advantages", "spells", "perks"),
        spell=(_text(trait, "ref/class") or "Missile") if group == "spells" else "",
        spell_level=_whole(_text(trait, "level")),
        tl=_text(trait, "ref/techlvl"),
        quantity=_whole(_text(trait, "count")),
        enhancements=enhancements,
        binding=_binding(trait),
    )
