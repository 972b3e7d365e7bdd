"""Tells whether pasted text is stat blocks or weapons."""

from tacmap.files.importers.imported import Imported
from tacmap.files.importers.text.blocks import blocks_in
from tacmap.files.importers.text.figures import read_figures
from tacmap.files.importers.text.statlines import read_weapons
from tacmap.files.importers.text.wrapping import running_text

_LONGEST_BLOCKS = 200_000


def read_text(text: str, file_name: str = "") -> Imported:
    """Reads figures from stat blocks, or else weapons from stat lines or a table. Raises InputError."""
    blocks = blocks_in(running_text(text)) if len(text) <= _LONGEST_BLOCKS else []
    return read_figures(blocks, file_name) if blocks else read_weapons(text)
