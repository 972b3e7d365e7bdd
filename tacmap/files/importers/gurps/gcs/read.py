"""GCS characters and equipment libraries. Versions are told apart by the keys present, as GCS itself does."""

from tacmap.files.importers.gurps.anatomy import anatomy_fields, limited_in_totals
from tacmap.files.importers.gurps.attacks.accessories import goggles_among, senses_from, with_loose
from tacmap.files.importers.gurps.attacks.loads import with_spares
from tacmap.files.importers.gurps.attacks.melee import melee_of
from tacmap.files.importers.gurps.attacks.riders import with_follow_ups
from tacmap.files.importers.gurps.attacks.weapons import weapons_of
from tacmap.files.importers.gurps.character import ImportedTrait, character, name_or_file, portrait_of, reflexes_in
from tacmap.files.importers.gurps.gcs.armour import locations_of
from tacmap.files.importers.gurps.gcs.modes import loose_accessories, modes_of
from tacmap.files.importers.gurps.gcs.numbers import CharacterNumbers
from tacmap.files.importers.gurps.gcs.rows import Row, quantity_of, rows_of
from tacmap.files.importers.gurps.leftovers import leftovers
from tacmap.files.importers.gurps.size import with_reach_for_size
from tacmap.files.importers.gurps.traits import trait_fields
from tacmap.files.importers.imported import Imported
from tacmap.files.importers.node import Node
from tacmap.files.importers.remarks import Remarks
from tacmap.files.pictures.store import Pictures, from_base64
from tacmap.schema import InputError, replace
from tacmap.text import t

_SOCIAL = ("reaction_bonus", "conditional_modifier")
"""The features that GCS only lists, and works into no number."""
_POWERS = {"Exotic", "Supernatural", "Power"}


def read_character(root: Node, file_name: str, pictures: Pictures) -> Imported:
    remarks = Remarks()
    figures, profile = CharacterNumbers(root, remarks), root.child("profile")
    traits, gear = ([row.as_trait for row in figures.active if row.section == key] for key in ("traits", "equipment"))
    powers = [row.as_trait for row in figures.active if row.section == "traits" and "children" not in row.node]
    items = with_follow_ups([modes_of(row, figures) for row in figures.rows], powers, remarks)
    carried = [(row.name, round(quantity_of(row.node))) for row in figures.active if _is_plain_gear(row)]
    weapons = with_spares(weapons_of(items, remarks, owned=True), carried, remarks)
    locations = locations_of(root, figures.active, remarks)
    anatomy = anatomy_fields(locations, remarks)
    goggles, senses = goggles_among(senses_from(gear, remarks))
    fields = {
        **figures.sheet_fields(),
        **anatomy,
        **trait_fields(traits, figures.skills, anatomy["dr"], remarks, profile.text("gender"), senses),
        "weapons": with_loose(weapons, loose_accessories(figures.active), remarks),
    }
    fields["melee"] = melee_of(items, remarks, owned=True, in_parry=reflexes_in(fields) + figures.shield_in_parry)
    fields["melee"] = with_reach_for_size(fields["melee"], fields["sm"])
    portrait = ""
    if "portrait" in profile:
        portrait = portrait_of(from_base64(str(profile.fields["portrait"])), pictures, remarks)
    name = name_or_file(profile.text("name"), file_name, remarks)
    written = [row.node.text(row.node.first_of("markdown", "text")) for row in rows_of(root, "notes")]
    notes = leftovers(_unapplied(figures.active), remarks, written)
    imported = character(name, root.text("id"), portrait, fields, remarks, figures.listed_dodge, notes)
    tokens = tuple(replace(token, **goggles) for token in imported.tokens)
    return replace(imported, tokens=tokens, dr_extra=limited_in_totals(locations))


def _unapplied(active: list[Row]) -> list[ImportedTrait]:
    """The traits and spells that give no attack and change no number on the sheet, with powers first."""
    rows = [
        row
        for row in active
        if row.section in ("traits", "spells")
        and not ("children" in row.node or row.node.children("weapons"))
        and all(feature.text("type") in _SOCIAL for feature, _ in row.bonuses)
    ]
    return [row.as_trait for row in sorted(rows, key=_is_mundane)]


def _is_mundane(row: Row) -> bool:
    return row.section != "spells" and _POWERS.isdisjoint(row.node.texts(row.node.first_of("tags", "categories")))


def _is_plain_gear(row: Row) -> bool:
    return row.section == "equipment" and not row.node.children("weapons")


def read_library(root: Node) -> Imported:
    remarks = Remarks()
    rows = rows_of(root, "rows")
    items = [modes_of(row) for row in rows]
    weapons, melee = weapons_of(items, remarks), melee_of(items, remarks)
    if not (weapons or melee or remarks.skipped or any("description" in row.node for row in rows)):
        raise InputError(t("import.no_library_weapons", "the library has no weapons"))
    return remarks.added_to(Imported(weapons=weapons, melee=melee))
