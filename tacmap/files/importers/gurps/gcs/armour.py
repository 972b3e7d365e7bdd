"""A GCS character's hit locations, with the armour on each."""

import re

from tacmap.files.importers.gurps.anatomy import HUMANOID, SKULL_DR, ImportedLocation, rolls_in
from tacmap.files.importers.gurps.gcs.noted_dr import noted_dr, tell_of_unread_dr
from tacmap.files.importers.gurps.gcs.rows import Row
from tacmap.files.importers.gurps.protection import is_dr, limit_of
from tacmap.files.importers.node import Node
from tacmap.files.importers.remarks import Remarks
from tacmap.schema import plain
from tacmap.text import t

_OLD_IDS = {
    "eyes": "eye",
    "arms": "arm",
    "hands": "hand",
    "legs": "leg",
    "feet": "foot",
    "wings": "wing",
    "fins": "fin",
}


def locations_of(root: Node, active: list[Row], remarks: Remarks) -> list[ImportedLocation]:
    settings = root.child("settings")
    body = settings.child(settings.first_of("body_type", "hit_locations"))
    entries = body.children("locations")
    if not entries:
        entries = [Node({"id": part, "dr_bonus": SKULL_DR * (part == "skull")}) for part in HUMANOID]
        if (plan := root.child("profile").text("body_type")).lower() not in ("", "humanoid"):
            remarks.guessed.append(
                t("import.body_plan", "The file only names the body “{name}”. It was taken as humanoid.", name=plan)
            )
    on_3d = body.text("roll").lower() in ("", "3d", "3d6")
    if not on_3d:
        remarks.guessed.append(t("import.body_roll", "The body is not rolled on 3d, so random hits strike its trunk."))
    armour = [row for row in active if any(feature.text("type") == "dr_bonus" for feature, _ in row.bonuses)]
    locations, first_roll = [], 3
    for entry in entries:
        slots = round(entry.number("slots"))
        rolls = entry.child("calc").text("roll_range") or (f"{first_roll}-{first_roll + slots - 1}" if slots else "")
        first_roll += slots
        part = plain(entry.text("id")).lower().strip(".")
        label = entry.text(entry.first_of("table_name", "choice_name", "id"))
        location = ImportedLocation(part, label, round(entry.number("hit_penalty")), rolls_in(rolls) if on_3d else ())
        _dress(location, entry, armour, remarks)
        if "sub_table" in entry:
            remarks.skipped.append(t("import.sub_table", "The finer locations of {name} were left out.", name=label))
        locations.append(location)
    tell_of_unread_dr((row for row in active if row.section == "equipment"), remarks)
    if not any(each.id == "torso" or each.dr for each in locations):
        _dress_a_blob(locations, armour, remarks)
    return locations


def _dress_a_blob(locations: list[ImportedLocation], armour: list[Row], remarks: Remarks) -> None:
    """Gives the torso's DR to a body that has no torso.

    GCS gives DR to named locations only, so an ooze's one `body` gets none from its traits.
    """
    if (dr := sum(_layer(row, "torso").get("all", 0) for row in armour)) > 0:
        for location in (each for each in locations if each.like == "torso"):
            location.dr = dr
        remarks.guessed.append(t("import.dr_body", "The body has no torso, so it was given the torso's DR {n}.", n=dr))


def _covers(feature: Node, part: str) -> bool:
    named = {
        _OLD_IDS.get(each.lower(), each.lower()) for each in (*feature.texts("locations"), feature.text("location"))
    }
    return bool(named & {part, "all", "full_body"}) or ("full_body_except_eyes" in named and part != "eye")


def _layer(row: Row, part: str) -> dict[str, int]:
    """One item's DR on a location, by kind of damage."""
    layer: dict[str, int] = {}
    for feature, amount in row.bonuses:
        if feature.text("type") == "dr_bonus" and _covers(feature, part):
            against = feature.text("specialization").lower() or "all"
            layer[against] = layer.get(against, 0) + int(amount)
    return _layer(row, "torso") if part == "vitals" and not layer else layer


def _dress(location: ImportedLocation, entry: Node, armour: list[Row], remarks: Remarks) -> None:
    calc, own = entry.child("calc"), round(entry.number("dr_bonus"))
    worn = [(row, layer) for row in armour if (layer := _layer(row, location.id))]
    added = {"all": own}
    for against, amount in (each for _, layer in worn for each in layer.items()):
        added[against] = added.get(against, 0) + amount
    if isinstance(calc.fields.get("dr"), dict):
        added = {key.lower(): int(calc.child("dr").number(key)) for key in calc.child("dr").fields}
    elif calc.number("dr") > own:
        added["all"] = int(calc.number("dr"))
    elif "dr" in calc and added["all"] > own:
        remarks.guessed.append(t("import.dr_summed", "The file's DR left out the armour worn, so it was added up."))
    for row, layer in worn:
        # GCS counts Limited DR against everything, unless the author has named the damage in its features.
        if layer.get("all") and is_dr(row.as_trait) and (limit := limit_of(row.as_trait)):
            counted = max(0, min(layer["all"], added.get("all", 0) - own))
            added["all"], location.limited = added.get("all", 0) - counted, location.limited + counted
            added[limit] = added.get(limit, 0) + layer["all"]
    location.dr = added.pop("all", 0)
    for against, amount in noted_dr((row for row, _ in worn), remarks).items():
        added[against] = added.get(against, 0) + amount
    location.dr_against = {against: amount for against, amount in added.items() if amount}
    layers = [row for row, layer in worn if max(layer.values()) > 0]
    location.flexible = bool(layers) and all(re.search(r"\bflexible|tough skin", row.details.lower()) for row in layers)
