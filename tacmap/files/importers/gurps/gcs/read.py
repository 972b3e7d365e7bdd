"""GCS characters and equipment libraries. Versions are told apart by the keys present, as GCS itself does."""

from tacmap.files.importers.gurps.accessories import senses_from, with_loose
from tacmap.files.importers.gurps.anatomy import anatomy_fields
from tacmap.files.importers.gurps.by_hand import tell_of_traits
from tacmap.files.importers.gurps.character import character, name_or_file, portrait_of, trait_fields
from tacmap.files.importers.gurps.gcs.armour import locations_of
from tacmap.files.importers.gurps.gcs.modes import loose_accessories, modes_of
from tacmap.files.importers.gurps.gcs.numbers import CharacterNumbers
from tacmap.files.importers.gurps.gcs.rows import rows_of
from tacmap.files.importers.gurps.weapons import weapons_of
from tacmap.files.importers.imported import Imported
from tacmap.files.importers.node import Node
from tacmap.files.importers.remarks import Remarks
from tacmap.files.pictures.store import Pictures, from_base64
from tacmap.schema import InputError
from tacmap.text import t


def read_character(root: Node, file_name: str, pictures: Pictures) -> Imported:
    remarks = Remarks()
    figures, profile = CharacterNumbers(root, remarks), root.child("profile")
    traits, gear = ([row.as_trait for row in figures.active if row.section == key] for key in ("traits", "equipment"))
    tell_of_traits(traits, remarks)
    weapons = weapons_of((modes_of(row, figures) for row in figures.rows), remarks, owned=True)
    fields = {
        **figures.sheet_fields(),
        **anatomy_fields(locations_of(root, figures.active, remarks), remarks),
        **trait_fields(traits, figures.skills, profile.text("gender"), senses_from(gear, remarks)),
        "weapons": with_loose(weapons, loose_accessories(figures.active), remarks),
    }
    portrait = ""
    if "portrait" in profile:
        portrait = portrait_of(from_base64(str(profile.fields["portrait"])), pictures, remarks)
    name = name_or_file(profile.text("name"), file_name, remarks)
    return character(name, root.text("id"), portrait, fields, remarks, figures.listed_dodge)


def read_library(root: Node) -> Imported:
    remarks = Remarks()
    rows = rows_of(root, "rows")
    weapons = weapons_of(map(modes_of, rows), remarks)
    if not (weapons or remarks.skipped or any("description" in row.node for row in rows)):
        raise InputError(t("import.no_ranged", "the library has no ranged weapons"))
    return remarks.added_to(Imported(weapons=weapons))
