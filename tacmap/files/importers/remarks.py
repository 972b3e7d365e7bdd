"""What an importer has to tell the GM."""

from dataclasses import dataclass, field

from tacmap.files.importers.imported import Imported
from tacmap.schema import replace
from tacmap.text import Text, t


@dataclass
class Remarks:
    skipped: list[Text] = field(default_factory=list)
    by_hand: list[Text] = field(default_factory=list)
    guessed: list[Text] = field(default_factory=list)

    def added_to(self, imported: Imported) -> Imported:
        return replace(
            imported,
            skipped=tuple(self.skipped),
            by_hand=tuple(self.by_hand),
            guessed=tuple(dict.fromkeys(self.guessed)),
        )

    def leave_to_the_gm(self, text: Text) -> None:
        """Reports something that bears on a fight and that play does not apply."""
        if text not in self.by_hand:
            self.by_hand.append(text)
            self.skipped.append(text)

    def dr_left_out(self, against: str) -> None:
        """Reports DR that works only against something that play does not know."""
        self.leave_to_the_gm(
            t("import.dr_against", "DR against “{what}” was left out; apply it by hand.", what=against)
        )

    def no_attack(self, name: str, damage: str) -> None:
        """Reports a mode, such as a backblast, that could not be joined to an attack."""
        text = t(
            "import.no_attack",
            "{name} is not an attack of its own; apply “{damage}” by hand.",
            name=name,
            damage=damage,
        )
        self.leave_to_the_gm(text)
