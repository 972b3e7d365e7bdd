"""The quick reader of the log must agree with the general one, faults included."""

import msgspec
import pytest

from tacmap.files.format.decode import decode
from tacmap.files.format.log import with_log_read
from tacmap.play.state.encounter import LogLine
from tacmap.schema import InputError, read
from tacmap.text import Name, t

ASH = Name(1, "Ash")
TEXT = t("test.line", "{who} {n} {part} {all}", who=ASH, n=2, part=0.5, all=("a", ASH, t("test.inner", "inner")))
LINE = LogLine(TEXT, "heading", TEXT, 3, True, (ASH,))


def as_json(line):
    return msgspec.json.decode(msgspec.json.encode(line))


@pytest.mark.parametrize("line", [LINE, LogLine(TEXT)])
def test_a_saved_line_is_read_at_once_and_whole(line):
    assert with_log_read({"log": [as_json(line)]})["log"] == [line] == [read(as_json(line), LogLine)]


def test_odd_spelling_is_still_forgiven():
    odd = {**as_json(LINE), "weight": "Heading", "round": "3"}
    assert decode({"system": "gurps", "log": [odd]}, None, {})[0].log == (LINE,)


@pytest.mark.parametrize(
    "damage",
    [
        {"weight": "loud"},
        {"round": 1e30},
        {"colour": "red"},
        {"text": None},
        {"text": "ab"},
        {"text": {"id": "a", "english": "b", "parms": {}}},
        {"text": {"id": "a", "english": "b", "params": {"who": {"token": 1}}}},
        {"called": [7]},
    ],
)
def test_a_damaged_line_is_named(damage):
    with pytest.raises(InputError) as raised:
        decode({"system": "gurps", "log": [as_json(LINE), as_json(LINE) | damage]}, None, {})
    assert raised.value.path[:2] == ("log", 1)
