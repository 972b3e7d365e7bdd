"""The traits, spells and notes of a character that play has no rule for. They are kept in the token's notes."""

import re
from collections.abc import Iterable

from tacmap.files.importers.gurps.by_hand import described
from tacmap.files.importers.gurps.character import ImportedTrait
from tacmap.files.importers.gurps.traits import is_read
from tacmap.files.importers.remarks import Remarks
from tacmap.text import render, t

_MOST_NAMED, _LONGEST_NOTES = 4, 8000


def leftovers(unarmed: Iterable[ImportedTrait], remarks: Remarks, notes: Iterable[str] = ()) -> str:
    """Returns a token's notes: what nothing has applied or reported, then the file's own notes. It reports both.

    `unarmed` are the traits and spells that give no attack. The report names only the first few.
    """
    told = " ".join(map(render, (*remarks.by_hand, *remarks.guessed)))
    unread = (each for each in dict.fromkeys(unarmed) if each.name and not is_read(each))
    left = [each for each in unread if not re.search(rf"(?<!\w){re.escape(each.name)}(?!\w)", told)]
    written = [each.strip() for each in notes if each.strip()]
    names = tuple(each.name for each in left[:_MOST_NAMED])
    if (more := len(left) - len(names)) > 0:
        text = t("import.no_rule_more", "{names} and {n} more: kept only in the figure's notes.", names=names, n=more)
        remarks.skipped.append(text)
    elif left:
        remarks.skipped.append(t("import.no_rule", "{names}: kept only in the figure's notes.", names=names))
    if written:
        remarks.skipped.append(t("import.own_notes", "The file's notes were copied to the figure's, and not applied."))
    kept = "\n".join(filter(None, (", ".join(map(described, left)), *written)))
    return kept if len(kept) <= _LONGEST_NOTES else f"{kept[:_LONGEST_NOTES]}…"
