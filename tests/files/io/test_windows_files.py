"""Files that another program holds, and the user's folder in a bug report."""

import errno
import os
import sys
import time
from pathlib import Path, PurePosixPath, PureWindowsPath

import pytest

from tacmap.files.io.atomic import replacing
from tacmap.files.io.reports import without_folder, write_report
from tacmap.schema import InputError


@pytest.fixture
def file(tmp_path):
    (tmp_path / "fight").write_bytes(b"old")
    return tmp_path / "fight"


def hold(monkeypatch, code, times):
    """Makes renaming fail as it does on Windows, and returns the list that the pauses are added to."""
    pauses, rename = [], os.replace

    def held(*paths):
        if len(pauses) < times:
            error = PermissionError(errno.EACCES, "held")
            error.winerror = code
            raise error
        rename(*paths)

    monkeypatch.setattr(os, "replace", held)
    monkeypatch.setattr(time, "sleep", pauses.append)
    return pauses


@pytest.mark.parametrize("code", [5, 32])
def test_a_file_held_for_a_moment_is_written(file, monkeypatch, code):
    hold(monkeypatch, code, times=3)
    with replacing(file) as stream:
        stream.write(b"new")
    assert file.read_bytes() == b"new"


@pytest.mark.parametrize(("code", "waited"), [(32, 1), (112, 0)])
def test_only_a_held_file_is_waited_for_and_only_for_a_second(file, monkeypatch, code, waited):
    pauses = hold(monkeypatch, code, times=1000)
    with pytest.raises(InputError, match="cannot be written"), replacing(file) as stream:
        stream.write(b"new")
    assert sum(pauses) == pytest.approx(waited)
    assert [each.read_bytes() for each in file.parent.iterdir()] == [b"old"]


@pytest.mark.skipif(sys.platform != "win32", reason="elsewhere an open file can be replaced")
def test_a_file_that_is_really_open_is_written_once_it_is_closed(file, monkeypatch):
    with file.open("rb") as scanner:
        monkeypatch.setattr(time, "sleep", lambda _: scanner.close())
        with replacing(file) as stream:
            stream.write(b"new")
        assert scanner.closed
    assert file.read_bytes() == b"new"


@pytest.mark.parametrize("spelled", [r"C:\Users\Game Master", r"C:\\Users\\Game Master", "c:/users/game master"])
def test_the_user_s_folder_is_left_out_however_it_is_spelled(spelled):
    assert without_folder(f"'{spelled}/x'", PureWindowsPath(r"C:\Users\Game Master")) == "'~/x'"


def test_a_home_at_the_root_is_left_alone():
    assert without_folder("/usr/lib", PurePosixPath("/")) == "/usr/lib"


def test_a_report_of_a_missing_file_does_not_name_the_user_s_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("TACMAP_HOME", str(tmp_path))
    monkeypatch.setattr(Path, "home", lambda: tmp_path / "somebody")
    text = write_report(FileNotFoundError(errno.ENOENT, "gone", str(Path.home() / "fight"))).text
    assert "fight" in text and "somebody" not in text
