"""What an importer has to tell the GM."""

from dataclasses import dataclass, field

from tacmap.files.importers.imported import Imported
from tacmap.schema import replace
from tacmap.text import Text


@dataclass
class Remarks:
    skipped: list[Text] = field(default_factory=list)
    guessed: list[Text] = field(default_factory=list)

    def added_to(self, imported: Imported) -> Imported:
        return replace(imported, skipped=tuple(self.skipped), guessed=tuple(dict.fromkeys(self.guessed)))
