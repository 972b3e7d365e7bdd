"""The GM's own preferences, kept apart from any encounter."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Literal

import platformdirs
from msgspec.structs import asdict

from tacmap.files.io.atomic import locked, replacing
from tacmap.files.io.reading import decode_json, read_bytes
from tacmap.schema import InputError, Record, replace, to_json, with_value

MOST_RECENT = 10
View = tuple[float, float, float]
"""The middle of a view in yards, and its pixels per yard."""


class Settings(Record, frozen=True):
    theme: Literal["dark", "light"] = "dark"
    language: Literal["system", "en", "zh_CN"] = "system"
    player_language: Literal["same", "en", "zh_CN"] = "same"
    scrolling: Literal["auto", "pans", "zooms"] = "auto"
    """With `auto`, a trackpad pans and a wheel zooms."""
    unit: Literal["yd", "m"] = "yd"
    recent: tuple[str, ...] = ()
    import_folder: str = ""
    layout: dict[str, str] = {}
    """Window and splitter states, by name."""
    views: dict[str, dict[str, View]] = {}
    """Where the GM last looked, by the file's path and the scene's id."""
    templates: dict[str, str] = {}
    """The last quick opponent typed, by rule system."""
    welcomed: bool = False
    sharing_offered: bool = False
    """Whether the check that sharing works has been offered."""


def home() -> Path:
    """Where settings, autosaves and the personal library live."""
    return Path(os.environ.get("TACMAP_HOME") or platformdirs.user_data_dir("TacMap", appauthor=False))


def documents_folder() -> Path:
    """Where a file dialog starts until the GM has chosen a folder: Documents, or the home folder if there is none."""
    folder = platformdirs.user_documents_path()
    return folder if folder.is_dir() else Path.home()


_IN_USE: dict[Path, Settings] = {}
"""What this process last loaded or saved, by file."""


def _stored(path: Path) -> Settings:
    """Reads the settings file. A setting that cannot be read takes its default, and the others are kept."""
    settings = Settings()
    with suppress(InputError):
        for key, value in decode_json(read_bytes(path)).items():
            with suppress(InputError, KeyError):
                settings = with_value(settings, key, value)
    return settings


def load_settings(**for_this_run: object) -> Settings:
    path = home() / "settings.json"
    _IN_USE[path] = replace(_stored(path), **for_this_run)
    return _IN_USE[path]


def save_settings(settings: Settings) -> None:
    """Writes only what has changed, so that another running copy's choices stay.

    Preferences that cannot be written still hold until the program closes.
    """
    path = home() / "settings.json"
    if settings == _IN_USE.get(path):
        return
    with suppress(InputError), locked(path):
        stored = _stored(path)
        with replacing(path) as stream:
            merged = _merged(stored, _IN_USE.get(path, stored), settings)
            stream.write(json.dumps(to_json(merged)).encode(errors="replace"))
        _IN_USE[path] = settings


def _merged(stored: Settings, before: Settings, after: Settings) -> Settings:
    """The stored settings with this copy's changes, which are made entry by entry to lists and tables."""
    changes = {key: value for key, value in asdict(after).items() if value != getattr(before, key)}
    for key, value in changes.items():
        if isinstance(value, dict):
            old = getattr(before, key)
            kept = {name: each for name, each in getattr(stored, key).items() if name in value or name not in old}
            changes[key] = kept | {name: each for name, each in value.items() if each != old.get(name)}
    if "recent" in changes:
        others = (name for name in stored.recent if name not in before.recent)
        changes["recent"] = tuple(dict.fromkeys((*after.recent[:1], *others, *after.recent)))[:MOST_RECENT]
    return replace(stored, **changes)
