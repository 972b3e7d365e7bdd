"""The GM's own preferences, kept apart from any encounter."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Literal

import msgspec
import platformdirs

from tacmap.files.atomic import replacing
from tacmap.files.source import decode_json, read_bytes
from tacmap.schema import InputError, Record, with_value


class Settings(Record, frozen=True):
    theme: Literal["dark", "light"] = "dark"
    language: Literal["system", "en", "zh_CN"] = "system"
    player_language: Literal["same", "en", "zh_CN"] = "same"
    scrolling: Literal["auto", "pans", "zooms"] = "auto"
    """With `auto`, a trackpad pans and a wheel zooms."""
    unit: Literal["yd", "m"] = "yd"
    recent: tuple[str, ...] = ()
    layout: dict[str, str] = {}
    """Window and splitter states, by name."""
    welcomed: bool = False


def home() -> Path:
    """Where settings, autosaves and the personal library live."""
    return Path(os.environ.get("TACMAP_HOME") or platformdirs.user_data_dir("TacMap", appauthor=False))


def load_settings() -> Settings:
    """A setting that cannot be read takes its default, and the others are kept."""
    settings = Settings()
    with suppress(InputError):
        for key, value in decode_json(read_bytes(home() / "settings.json")).items():
            with suppress(InputError, KeyError):
                settings = with_value(settings, key, value)
    return settings


def save_settings(settings: Settings) -> None:
    """Preferences that cannot be written still hold until the program closes."""
    with suppress(InputError, OSError):
        home().mkdir(parents=True, exist_ok=True)
        with replacing(home() / "settings.json") as stream:
            stream.write(msgspec.json.encode(settings))
