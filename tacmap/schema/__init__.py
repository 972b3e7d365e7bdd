"""Frozen records, one forgiving reader for them, and the forms that edit them."""

from tacmap.schema.errors import InputError, within
from tacmap.schema.forms import Choice, Control, controls_of, with_value
from tacmap.schema.reader import fixed_word, plain, read, unknown
from tacmap.schema.record import Field, Record, replace, to_json

__all__ = [
    "Choice",
    "Control",
    "Field",
    "InputError",
    "Record",
    "controls_of",
    "fixed_word",
    "plain",
    "read",
    "replace",
    "to_json",
    "unknown",
    "with_value",
    "within",
]
