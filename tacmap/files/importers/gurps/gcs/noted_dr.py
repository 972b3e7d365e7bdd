"""DR that armour gives only in its notes, as GCS files did before GCS could split DR."""

import re
from collections.abc import Iterable
from functools import lru_cache

from tacmap.files.importers.gurps.by_hand import tell_by_hand
from tacmap.files.importers.gurps.gcs.rows import Row
from tacmap.files.importers.remarks import Remarks
from tacmap.rules.gurps.model.notation.sources import source_named
from tacmap.schema import plain
from tacmap.text import t

_CLAUSE_END = re.compile(r";|\n|(?<!\bvs)(?<!\bp)\.(?!\d)", re.IGNORECASE)
_PLAIN = re.compile(
    r"(?:.*, )?(?:DR ?(?P<after>[+-] ?\d{1,3})|(?P<before>[+-]\d{1,3}) ?(?:to )?DR) ?(?:vs\.?|versus|against) ?"
    r"(?P<against>[a-z ,/&+-]+?)(?: (?:damage|attacks))?(?: only)?",
    re.IGNORECASE,
)
_SPLIT = re.compile(r"\bDR(?![a-z]).*\b(?:vs|versus|against)\b|\bDR ?\d+/\d|split DR", re.IGNORECASE)
_LONGEST = 100


@lru_cache(maxsize=256)
def _clauses(notes: str) -> tuple[tuple[str, dict[str, int]], ...]:
    """Each clause that speaks of a split DR, with what it adds by kind of damage, or nothing if it is not plain."""
    found = []
    for clause in (plain(each).strip()[: 10 * _LONGEST] for each in _CLAUSE_END.split(notes)):
        if not _SPLIT.search(clause):
            continue
        added: dict[str, int] = {}
        if (match := _PLAIN.fullmatch(clause)) and len(re.findall(r"(?i)\bDR(?![a-z])", clause)) == 1:
            kinds = filter(str.strip, re.split(r"[,/&]|\b(?:and|or)\b", match["against"].lower()))
            if all(map(source_named, (each.strip() for each in kinds))) and not _is_conditional(clause):
                added = {match["against"]: int((match["after"] or match["before"]).replace(" ", ""))}
        found.append((clause[:_LONGEST], added))
    return tuple(found)


def _is_conditional(clause: str) -> bool:
    return re.search(r"(?i)\b(if|when|while|unless|from)\b", clause) is not None


def _splits_itself(row: Row) -> bool:
    """Whether its features already give DR by kind of damage, so that its notes only repeat them."""
    features = (feature for feature, _ in row.bonuses if feature.text("type") == "dr_bonus")
    return any(each.text("specialization").lower() not in ("", "all") for each in features)


def noted_dr(worn: Iterable[Row], remarks: Remarks) -> dict[str, int]:
    """Returns what the notes of the armour on one location add to its DR, by the file's words for the damage."""
    total: dict[str, int] = {}
    for row in (each for each in worn if not _splits_itself(each)):
        for clause, added in _clauses(row.notes):
            for against, amount in added.items():
                total[against] = total.get(against, 0) + amount
                text = t("import.dr_noted", "{name}: “{note}” was read from its notes.", name=row.name, note=clause)
                remarks.guessed.append(text)
    return total


def tell_of_unread_dr(gear: Iterable[Row], remarks: Remarks) -> None:
    """Names each split DR in notes that is not plain, or whose item covers no location."""
    for row in (each for each in gear if not _splits_itself(each)):
        covers = any(feature.text("type") == "dr_bonus" for feature, _ in row.bonuses)
        tell_by_hand(
            row.name, [f"“{clause}”" for clause, added in _clauses(row.notes) if not (added and covers)], remarks
        )
