"""How one of the several blows of an attack is named, in a question and in the log."""

from tacmap.schema import Record
from tacmap.text import Name, Text, t


class NamedBlow(Record, frozen=True):
    """One of the blows that an attack aims at one figure."""

    number: int
    count: int
    who: Name
    whom: Name
    weapon: Text
    """What it is struck with, as the GM knows it."""
    looks: Text
    """The same, as the players see it."""

    def title(self, public: bool = False) -> Text:
        """Names it beside a roll or a choice: "Blow 2 of 4: its claws"."""
        weapon = self.looks if public else self.weapon
        return t("blow.title", "Blow {n} of {count}: {weapon}", n=self.number, count=self.count, weapon=weapon)

    @property
    def opening(self) -> Text:
        """The players' log line that begins it. It carries both figures, since who is in sight decides what is told."""
        return t(
            "blow.opens", "Blow {n}, with {weapon}.", n=self.number, weapon=self.looks, who=self.who, whom=self.whom
        )


def unseen_opening(opening: Text) -> Text:
    """A blow's opening line without its weapon, for an attacker who is out of sight."""
    return t("blow.opens_unseen", "Blow {n}.", n=opening.params["n"])


def opens_a_blow(text: Text | None) -> bool:
    return text is not None and text.id in ("blow.opens", "blow.opens_unseen")
