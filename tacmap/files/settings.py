"""The GM's own preferences, kept apart from any encounter."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Literal

import platformdirs
from msgspec.structs import asdict

from tacmap.files.atomic import make_folder, replacing
from tacmap.files.source import decode_json, read_bytes
from tacmap.schema import InputError, Record, replace, to_json, with_value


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
    templates: dict[str, str] = {}
    """The last quick opponent typed, by rule system."""
    welcomed: bool = False


def home() -> Path:
    """Where settings, autosaves and the personal library live."""
    return Path(os.environ.get("TACMAP_HOME") or platformdirs.user_data_dir("TacMap", appauthor=False))


_IN_USE: dict[Path, Settings] = {}
"""What this process last loaded or saved, by file."""


def _stored(path: Path) -> Settings:
    """A setting that cannot be read takes its default, and the others are kept."""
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
    stored = _stored(path)
    before = asdict(_IN_USE.get(path, stored))
    changes = {key: value for key, value in asdict(settings).items() if value != before[key]}
    with suppress(InputError):
        make_folder(path.parent)
        with replacing(path) as stream:
            stream.write(json.dumps(to_json(replace(stored, **changes))).encode(errors="replace"))
        _IN_USE[path] = settings
