"""The one way that a file is written: wholly, or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4

from tacmap.schema import InputError
from tacmap.text import t


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Writes beside the file and renames over it. Raises InputError, with the old file untouched."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".tacmap-{uuid4().hex}.part"
    try:
        with draft.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        with suppress(OSError):
            shutil.copymode(target, draft)
        os.replace(draft, target)
    except OSError as error:
        cause = t("file.unwritable", "the file cannot be written ({why})", why=error.strerror or str(error))
        raise InputError(cause, file=str(path)) from None
    finally:
        with suppress(OSError):
            draft.unlink()
    _sync_folder(target.parent)


def _sync_folder(folder: Path) -> None:
    """Makes the rename survive a power cut, where the system allows."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
