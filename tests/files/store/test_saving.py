"""Whatever goes wrong in a save, the file is wholly old or wholly new."""

import errno
import itertools
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tacmap.files.io.atomic import replacing
from tacmap.files.store.saves import fingerprint, load, save
from tacmap.play.state.encounter import LogLine
from tacmap.play.state.journal import Journal
from tacmap.schema import InputError, replace
from tacmap.text import verbatim
from tests.files.faults import failing_at
from tests.files.fights import squad, with_pictures

PICTURES = {}
OLD, NEW = with_pictures(squad(2), PICTURES, 10), with_pictures(squad(5), PICTURES, 20)


@pytest.fixture
def path(tmp_path):
    save(tmp_path / "守卫 one.tacmap", OLD, PICTURES)
    return tmp_path / "守卫 one.tacmap"


def held(path):
    return load(path, {})[0]


def test_a_save_carries_the_pictures_that_it_uses_and_no_others(path):
    carried = {}
    assert load(path, carried) == (OLD, ())
    assert len(carried) == 2 < len(PICTURES)
    assert carried.items() < PICTURES.items()


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS, errno.EACCES, errno.EIO], ids=errno.errorcode.get)
def test_a_fault_at_any_step_leaves_the_old_file_and_says_so(path, code):
    failed_in = set()
    for step in itertools.count():
        save(path, OLD, PICTURES)
        with failing_at(step, code) as fault:
            try:
                save(path, NEW, PICTURES)
                expected = NEW
            except InputError as error:
                assert path.name in str(error) and os.strerror(code) in str(error)
                expected = OLD
                failed_in.add(fault.step)
        assert held(path) == expected
        assert list(path.parent.iterdir()) == [path]
        if not fault.step:
            break
    assert failed_in >= {"open", "write", "flush", "fsync", "close", "replace"}


@pytest.mark.skipif(os.name == "posix" and os.geteuid() == 0, reason="permissions do not bind this user")
def test_a_read_only_folder_or_file_is_refused(path):
    folders = [(path.parent, 0o555)] if os.name == "posix" else []  # On Windows, a read-only folder takes new files.
    for locked, mode in ((path, 0o444), *folders):
        locked.chmod(mode)
        with pytest.raises(InputError, match="cannot be written"):
            save(path, NEW, PICTURES)
        locked.chmod(0o755)
        assert held(path) == OLD


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(InputError, match=r"gone.*cannot be written"):
        save(tmp_path / "gone" / "fight.tacmap", NEW, PICTURES)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="no named pipes")
def test_only_an_ordinary_file_is_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(InputError, match="not an ordinary file"), replacing(tmp_path / "pipe"):
        pass
    assert (tmp_path / "pipe").is_fifo()


@pytest.mark.parametrize(
    ("damaged", "why"),
    [
        (replace(NEW, scene=NEW.scene.with_map(darkness=99)), "darkness"),
        (replace(NEW, turn=replace(NEW.turn, active=77)), "77"),
        (replace(NEW, log=Journal([LogLine(verbatim("\ud800"))])), "surrogate"),
        (with_pictures(squad(1), {}, shade=33), "KeyError"),
    ],
)
def test_a_state_that_would_not_open_never_replaces_a_good_one(path, damaged, why):
    with pytest.raises(InputError, match=f"would not open again.*{why}"):
        save(path, damaged, PICTURES)
    assert held(path) == OLD


def test_bytes_that_the_disk_spoils_never_replace_a_good_file(path, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda descriptor: os.ftruncate(descriptor, 100))
    with pytest.raises(InputError, match="would not open again"):
        save(path, NEW, PICTURES)
    assert held(path) == OLD


@pytest.mark.skipif(os.name != "posix", reason="links and modes")
def test_a_link_is_followed_and_the_mode_is_kept(path):
    link = path.with_name("link.tacmap")
    link.symlink_to(path)
    path.chmod(0o640)
    save(link, NEW, PICTURES)
    assert (link.is_symlink(), held(path), path.stat().st_mode & 0o777) == (True, NEW, 0o640)


def test_old_drafts_are_cleared_and_fresh_ones_are_left(path):
    old, fresh = (path.with_name(f".tacmap-{digit * 32}.part") for digit in "ab")
    old.touch(), fresh.touch()
    os.utime(old, (0, 0))
    save(path, NEW, PICTURES)
    assert set(path.parent.iterdir()) == {path, fresh}


def test_the_fingerprint_follows_the_content_and_not_the_date(path):
    before = fingerprint(path)
    os.utime(path, (0, 0))
    assert fingerprint(path) == before
    save(path, NEW, PICTURES)
    assert fingerprint(path) not in (before, "")
    assert fingerprint(path.with_name("none")) == ""


def test_a_save_rezipped_on_a_mac_opens(path):
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("pictures/", "")
        archive.writestr("pictures/.DS_Store", "x")
    assert held(path) == OLD


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.parametrize("writer", ["save", "autosave"])
def test_a_process_killed_200_times_leaves_a_whole_file_each_time(tmp_path, writer):
    # A fresh parent, since a process with Qt's threads in it cannot safely fork.
    command = [sys.executable, "-m", "tests.files.killer", writer, tmp_path, "200"]
    root, environment = Path(__file__).parents[3], {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(command, cwd=root, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    found = done.stdout.split()
    assert len(found) == 200
    assert set(found) == {"first", "second"}
    assert list(tmp_path.rglob("*.part")), "no kill landed in the middle of a write"
