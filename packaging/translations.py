"""Brings the message catalogues up to date with the source, and compiles them.

    python packaging/translations.py

New and reworded messages arrive in resources/locale/*/LC_MESSAGES/tacmap.po with an empty translation. Fill them in and
run this again.
"""

import ast
import io
import json
import re
from collections.abc import Iterator
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

ROOT = Path(__file__).resolve().parent.parent
_MAKERS = ("t", "tr")


def _calls(path: Path) -> Iterator[ast.Call]:
    """Babel's own extractor loses a message that is nested in another's parameters."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Call) and getattr(node.func, "id", getattr(node.func, "attr", "")) in _MAKERS:
            yield node


def messages() -> dict[tuple[str, str], str]:
    """Where each id and its English first occur. Raises ValueError for a message that is not literal."""
    found: dict[tuple[str, str], str] = {}
    for path in sorted((ROOT / "tacmap").rglob("*.py")):
        for call in _calls(path):
            if [ast.unparse(each) for each in call.args] == ["message_id", "english"]:  # One maker calling the other.
                continue
            where = f"{path.relative_to(ROOT)}:{call.lineno}"
            if not all(isinstance(each, ast.Constant) for each in call.args):
                raise ValueError(f"{where}: a message's id and English must be literals")
            message_id, english = map(ast.literal_eval, call.args)
            found.setdefault((message_id, english), where)
    for path in sorted([*ROOT.glob("resources/weapons/*.json"), *ROOT.glob("resources/demos/*.json")]):
        for name in re.findall(r'"(?:name|text)": ("(?:[^"\\]|\\.)*")', path.read_text(encoding="utf-8")):
            found.setdefault((f"name.{json.loads(name)}", json.loads(name)), str(path.relative_to(ROOT)))
    return found


def catalogue_at(path: Path) -> Catalog:
    with path.open("rb") as stream:
        return read_po(stream)


def compiled(catalogue: Catalog) -> bytes:
    stream = io.BytesIO()
    write_mo(stream, catalogue)
    return stream.getvalue()


def update(path: Path) -> int:
    """Returns how many messages have no translation yet."""
    catalogue = catalogue_at(path)
    known = {(message.context, message.id): message.string for message in catalogue if message.id}
    for context, english in known:
        catalogue.delete(english, context)
    for message_id, english in sorted(messages()):
        catalogue.add(english, known.get((message_id, english), ""), context=message_id).flags.clear()
    with path.open("wb") as stream:
        write_po(stream, catalogue, width=0, no_location=True)
    path.with_suffix(".mo").write_bytes(compiled(catalogue_at(path)))
    return sum(not message.string for message in catalogue)


if __name__ == "__main__":
    for each in sorted((ROOT / "resources" / "locale").glob("*/LC_MESSAGES/tacmap.po")):
        print(f"{each.parent.parent.name}: {update(each)} untranslated")
