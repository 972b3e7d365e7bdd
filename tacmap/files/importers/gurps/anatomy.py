"""A file's hit locations and armour as the fields of a sheet."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from tacmap.files.importers.remarks import Remarks
from tacmap.rules.gurps.model.notation.sources import sources_in

SKULL_DR = 2
HUMANOID = ("eye", "skull", "face", "neck", "torso", "vitals", "groin", "arm", "hand", "leg", "foot")
_PAIRED = ("arm", "hand", "leg", "foot")
_TOTALS = range(3, 19)
_LIKE = {
    "eye": r"eye(?!stalk)", "skull": r"skull|brain", "face": r"face|nose|jaw|\bear|cheek|head|mouth|beak",
    "neck": r"neck|throat", "vitals": r"vital|heart", "groin": r"groin|pelvis", "hand": r"hand|claw|pincer",
    "foot": r"foot|feet|\bfins?\b|paw|hoof|hooves", "arm": r"arms?\b|wing|tentacle|shoulder|elbow|stalk|branch",
    "leg": r"leg|tail|thigh|knee|shin|wheel|track",
}  # fmt: skip


@dataclass
class ImportedLocation:
    id: str
    label: str
    penalty: int = 0
    rolls: tuple[int, ...] = ()
    dr: int = 0
    """Its DR, including the skull's own."""
    dr_against: dict[str, int] = field(default_factory=dict)
    """What is added, by the file's own words for the damage."""
    flexible: bool = False
    limited: int = 0
    """The Limited DR that the file counted in its total, and that `dr` leaves out."""

    @property
    def like(self) -> str:
        return like(self.id) if self.id in HUMANOID else like(f"{self.id} {self.label}")

    @property
    def sides(self) -> tuple[str, ...]:
        named = tuple(side for side in ("right", "left") if side in self.label.lower())
        return tuple(f"{side}_{self.like}" for side in named or ("right", "left"))

    @property
    def places(self) -> tuple[str, ...]:
        return self.sides if self.like in _PAIRED else (self.like,)


def like(words: str) -> str:
    """The part of a humanoid that this is most like."""
    return next((part for part, pattern in _LIKE.items() if re.search(pattern, words.lower())), "torso")


def rolls_in(text: str) -> tuple[int, ...]:
    """Returns the 3d totals in a range such as `6-7` or `8`."""
    ends = [int(number) for number in re.findall(r"\d{1,3}", text)]
    return tuple(total for total in _TOTALS if ends and ends[0] <= total <= ends[-1])


def _by_key(locations: Sequence[ImportedLocation]) -> tuple[dict[str, ImportedLocation], bool]:
    """Returns the locations by their keys on a sheet, and whether they make a humanoid."""
    counts = Counter(each.id for each in locations)
    humanoid = counts.keys() == set(HUMANOID) and all(n <= 1 + (part in _PAIRED) for part, n in counts.items())
    return {place: each for each in locations for place in each.places} if humanoid else _keyed(locations), humanoid


def limited_in_totals(locations: Sequence[ImportedLocation]) -> dict[str, int]:
    """Returns the Limited DR that the file counted against everything, by location."""
    return {key: each.limited for key, each in _by_key(locations)[0].items() if each.limited}


def anatomy_fields(locations: Sequence[ImportedLocation], remarks: Remarks) -> dict[str, Any]:
    keyed, humanoid = _by_key(locations)
    against: dict[str, dict[str, int]] = {}
    for key, location in keyed.items():
        for words, added in location.dr_against.items():
            kinds = sources_in(words)
            for kind in kinds:
                against.setdefault(kind, {})[key] = against.get(kind, {}).get(key, 0) + added
            if not kinds:
                remarks.dr_left_out(words)
    for added_by_key in (each for each in against.values() if "torso" in each):
        # Play would otherwise lend these the torso's figure.
        added_by_key |= {
            key: 0 for key, each in keyed.items() if each.like in ("torso", "vitals") and key not in added_by_key
        }
    skulls = {key for key, each in keyed.items() if each.like == "skull" and key != "torso"}
    bone = SKULL_DR if humanoid else max(0, min([SKULL_DR, *(keyed[key].dr for key in skulls)]))
    return {
        "dr": {key: max(0, each.dr - (bone if key in skulls else 0)) for key, each in keyed.items()},
        "skull_dr": bone,
        "dr_against": against,
        "flexible": [key for key, each in keyed.items() if each.flexible],
        "locations": [] if humanoid else _parts(keyed),
    }


def _keyed(locations: Sequence[ImportedLocation]) -> dict[str, ImportedLocation]:
    """Gives each location a unique key.

    A shot goes to `torso` unless it is aimed elsewhere, so the largest part of any body takes that key.
    """
    torsos = [each for each in locations if each.id == "torso"]
    main = torsos[0] if torsos else max(locations, key=lambda each: (each.penalty, len(each.rolls)))
    keyed: dict[str, ImportedLocation] = {}
    for each in locations:
        stem = each.id if each.id in HUMANOID and each.id not in _PAIRED else re.sub(r"\W+", "_", each.label.lower())
        stem = stem.strip("_") or "part"
        keys = (f"{stem}_{n}" if n > 1 else stem for n in count(1))
        keyed["torso" if each is main else next(key for key in keys if key not in keyed and key != "torso")] = each
    return keyed


def _parts(keyed: dict[str, ImportedLocation]) -> list[dict[str, Any]]:
    spare = [total for total in _TOTALS if not any(total in each.rolls for each in keyed.values())]
    return [
        {
            "key": key,
            "label": each.label,
            "like": "torso" if key == "torso" else each.places[0],
            "penalty": each.penalty,
            "rolls": sorted((*each.rolls, *spare)) if key == "torso" else each.rolls,
        }
        for key, each in keyed.items()
    ]
