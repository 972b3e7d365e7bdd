"""Translatable messages: a stable id, an English sentence and typed parameters."""

from tacmap.text.catalogue import LANGUAGES, isolated, render
from tacmap.text.message import Name, Param, Text, percent, t, verbatim

__all__ = ["LANGUAGES", "Name", "Param", "Text", "isolated", "percent", "render", "t", "verbatim"]
