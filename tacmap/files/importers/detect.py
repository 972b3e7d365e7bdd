"""Tells what a file is by its content, and hands it to the right importer."""

from pathlib import Path

from tacmap.files.importers.imported import SQUARE_YD, Imported
from tacmap.files.pictures import Pictures, keep, pixel_size
from tacmap.files.source import read_bytes
from tacmap.scene import Picture
from tacmap.schema import within

_PIXELS_A_YARD = 42


def import_file(path: Path, pictures: Pictures, square_yd: float = SQUARE_YD) -> Imported:
    """Adds the file's pictures to the store. Raises InputError."""
    with within(file=str(path)):
        return import_picture(read_bytes(path), pictures)


def import_picture(data: bytes, pictures: Pictures) -> Imported:
    width, height = pixel_size(data)
    yards = (width / _PIXELS_A_YARD, height / _PIXELS_A_YARD)
    return Imported(is_map=True, picture=Picture(keep(pictures, data), (width, height), yards))
