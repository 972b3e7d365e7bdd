"""Errors as they leave the program: a line on the terminal, or a log fit to go in a bug report."""

import platform
import re
import traceback
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path, PurePath
from typing import NamedTuple

from tacmap import __version__
from tacmap.files.io.atomic import make_folder, replacing
from tacmap.files.store.settings import home
from tacmap.schema import InputError

MOST_REPORTS = 50


class Report(NamedTuple):
    text: str
    file: Path | None
    """None if it could not be written."""


def one_line(text: str) -> str:
    """Replaces control characters with spaces, so that a name cannot steer the terminal or forge a line."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)


def without_folder(text: str, folder: PurePath) -> str:
    """Writes `~` for a folder, in any case and however its separators are spelled: Python doubles backslashes."""
    if folder == folder.parent:
        return text
    return re.sub(r"[\\/]+".join(map(re.escape, re.split(r"[\\/]", str(folder)))), "~", text, flags=re.IGNORECASE)


def report_folder() -> Path:
    return home() / "reports"


def write_report(error: BaseException, facts: Sequence[str] = ()) -> Report:
    """Writes an error log for a bug report.

    It leaves out the encounter and the user's home folder, since it may be posted where players read it.
    """
    now = datetime.now(UTC)
    lines = (
        f"TacMap {__version__}, {now:%Y-%m-%d %H:%M:%S} UTC",
        f"Python {platform.python_version()} on {platform.platform()}",
        *facts,
        "",
        "".join(traceback.format_exception(error)),
    )
    text = without_folder("\n".join(lines).encode(errors="replace").decode(), Path.home())
    file = report_folder() / f"error-{now:%Y%m%d-%H%M%S-%f}.log"
    try:
        make_folder(file.parent)
        with replacing(file) as stream:
            stream.write(text.encode())
    except InputError:
        return Report(text, None)
    with suppress(OSError):
        for old in sorted(file.parent.glob("error-*.log"))[:-MOST_REPORTS]:
            old.unlink()
    return Report(text, file)
