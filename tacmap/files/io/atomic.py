"""The one way that a file is written: wholly, or not at all."""

import errno
import os
import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4

from tacmap.schema import InputError
from tacmap.text import t

_DAY_S = 24 * 3600
_LOCK_WAIT_S = 10
_HELD_ERRORS = (5, 32)
"""Windows' "access denied" and "sharing violation", which a virus scanner or OneDrive causes for a moment."""
_HELD_TRIES, _HELD_PAUSE_S = 20, 0.05


@contextmanager
def replacing(path: Path, check: Callable[[Path], object] | None = None) -> Iterator[BinaryIO]:
    """Writes beside the file, checks the draft and renames it. Raises InputError, with the old file untouched."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".tacmap-{uuid4().hex}.part"
    try:
        if target.exists() and not target.is_file():
            raise InputError(t("file.not_a_file", "it is not an ordinary file"), file=str(path))
        if target.exists() and not os.access(target, os.W_OK):  # A rename would not ask.
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        with draft.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if check:
            check(draft)
        with suppress(OSError):
            shutil.copymode(target, draft)
        _rename(draft, target)
    except OSError as error:
        raise _unwritable(path, error) from None
    finally:
        with suppress(OSError):
            draft.unlink()
    _sync_folder(target.parent)


def _rename(draft: Path, target: Path) -> None:
    """Puts the draft in the file's place, waiting up to a second while another program holds either."""
    for _ in range(_HELD_TRIES):
        try:
            os.replace(draft, target)
            return
        except OSError as error:
            if getattr(error, "winerror", None) not in _HELD_ERRORS:
                raise
        time.sleep(_HELD_PAUSE_S)
    os.replace(draft, target)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keeps other running copies waiting while a file is read, changed and written back. Raises InputError.

    The system frees the lock if its holder is killed. Merely reading needs none, since a file is replaced whole.
    """
    from filelock import FileLock, Timeout  # A start that writes nothing need not wait for it.

    make_folder(path.parent)
    lock = FileLock(path.with_name(f".{path.name}.lock"))
    try:
        lock.acquire(timeout=_LOCK_WAIT_S, poll_interval=0.005)
    except Timeout:
        cause = t("file.locked", "another running TacMap is still writing it; try again")
        raise InputError(cause, file=str(path)) from None
    except OSError as error:
        raise _unwritable(path, error) from None
    try:
        yield
    finally:
        lock.release()


def make_folder(folder: Path) -> None:
    """Creates a folder and its parents if they are missing. Raises InputError."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise _unwritable(folder, error) from None


def remove_stale(paths: Iterable[Path]) -> None:
    """Deletes those of the files that are over a day old. Another running copy may still need newer ones."""
    for path in paths:
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > _DAY_S:
                path.unlink()


def remove_drafts(folder: Path) -> None:
    """Deletes the old temporary files that a killed process left behind."""
    with suppress(OSError):
        remove_stale(folder.glob(f".tacmap-{'[0-9a-f]' * 32}.part"))


def _unwritable(path: Path, error: OSError) -> InputError:
    cause = t("file.unwritable", "the file cannot be written ({why})", why=error.strerror or str(error))
    return InputError(cause, file=str(path))


def _sync_folder(folder: Path) -> None:
    """Makes the rename survive a power cut, where the system allows."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
