import errno
import itertools
import os
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from tacmap.files.store.autosaves import Autosaves, Snapshot
from tacmap.files.store.versions import LATEST_KEPT, About, Origin, Version, surplus, unsaved_work
from tacmap.play.state.encounter import LogLine
from tacmap.schema import InputError, replace
from tests.files.faults import failing_at
from tests.files.fights import DEMOS, EDIT, in_mid_attack, squad, with_pictures

NOW = datetime(2030, 6, 1, 20, tzinfo=UTC)


@pytest.fixture
def store(tmp_path):
    return Autosaves(tmp_path / "autosaves")


def write(store, encounter, pictures=None, sitting="one"):
    return store.write(Snapshot(sitting, encounter, Origin("Farm"), EDIT, True), pictures or {})


def newest(folder, pictures=None):
    store = Autosaves(folder)
    return store.read(next(store.versions()), {} if pictures is None else pictures)


@pytest.mark.parametrize("system", DEMOS)
def test_a_version_holds_the_fight_in_mid_attack_with_its_pictures(store, system):
    pictures, found = {}, {}
    encounter = with_pictures(in_mid_attack(system), pictures)
    write(store, encounter, pictures)
    assert (newest(store.folder, found), found) == (encounter, pictures)


def test_pictures_are_written_once_and_again_only_if_lost_or_spoilt(store):
    pictures = {}
    write(store, with_pictures(squad(2), pictures), pictures)
    stored = {file: file.stat().st_mtime_ns for file in (store.folder / "pictures").iterdir()}
    write(store, with_pictures(squad(3), pictures), pictures)
    write(Autosaves(store.folder), with_pictures(squad(4), pictures), pictures)
    assert {file: file.stat().st_mtime_ns for file in (store.folder / "pictures").iterdir()} == stored
    lost, spoilt = stored
    lost.unlink(), spoilt.write_bytes(b"spoilt")
    assert newest(store.folder) == squad(4)
    write(Autosaves(store.folder), with_pictures(squad(4), pictures), pictures)
    assert newest(store.folder) == with_pictures(squad(4), pictures)


def test_a_full_disk_at_any_step_leaves_every_version_whole(tmp_path):
    pictures = {}
    new = with_pictures(squad(3), pictures)
    for step in itertools.count():
        store = Autosaves(tmp_path / str(step))
        write(store, squad(2))
        with failing_at(step, errno.ENOSPC) as fault:
            try:
                write(store, new, pictures)
                expected = new
            except InputError as error:
                assert os.strerror(errno.ENOSPC) in str(error)
                expected = squad(2)
        assert newest(store.folder) == expected
        if not fault.step:
            break
    assert step > 20


def test_damage_in_any_changed_part_is_caught_and_the_good_version_stays_newest(store):
    good = in_mid_attack("fudge")
    write(store, good)
    scene, token = good.scene, good.scene.tokens[0]
    for damaged in (
        replace(good, log=good.log + [LogLine(EDIT, "loud")]),  # noqa: RUF005
        replace(good, scene=scene.with_cover(replace(scene.cover[0], height=-1e12))),
        replace(good, scene=scene.with_map(ground=scene.ground.changed({(0, 0): 1e12}))),
        replace(good, scene=scene.with_token(token.with_sheet("fudge", replace(token.sheets["fudge"], ddf=1e12)))),
    ):
        with pytest.raises(InputError, match="would not open again"):
            write(store, damaged)
    assert newest(store.folder) == good


def test_two_copies_keep_each_other_s_work(store):
    other = Autosaves(store.folder)
    write(other, squad(2, "Scout"), sitting="two")
    for size in range(1, 2 * LATEST_KEPT):
        write(store, squad(size))
        store.thin(datetime.now(UTC))
    assert len(store.files()) < LATEST_KEPT + 5
    assert [other.read(version, {}) for version in unsaved_work(list(other.versions()))] == [
        squad(2 * LATEST_KEPT - 1),
        squad(2, "Scout"),
    ]


def test_a_clock_put_back_does_not_hide_the_newest_version(store):
    write(store, squad(1)).file.rename(store.folder / "29990101T000000.000000Z_one.autosave")
    write(store, squad(2))
    assert newest(store.folder) == squad(2)


def test_damaged_and_foreign_files_are_passed_over_and_left_alone(store):
    write(store, squad(1))
    write(store, squad(2)).file.write_bytes(b"PK")
    (store.folder / "notes.txt").touch()
    Autosaves(store.folder).thin(NOW)
    assert newest(store.folder) == squad(1)
    assert len(list(store.folder.glob("*.*"))) == 3


def test_a_picture_goes_when_no_version_uses_it(store):
    pictures = {}
    write(store, with_pictures(squad(1), pictures, 10), pictures)
    last = write(store, with_pictures(squad(1), pictures, 20), pictures)
    for file in (store.folder / "pictures").iterdir():
        os.utime(file, (0, 0))
    store.thin(datetime.now(UTC) + timedelta(days=40))
    assert store.files() == [last.file]
    assert {file.name for file in (store.folder / "pictures").iterdir()} == set(last.about.pictures)


def version(age, sitting="one", tokens=10, unsaved=True, restored=""):
    about = About(Origin(restored=restored), EDIT, unsaved, 1, tokens, tokens + 50)
    return Version(Path(f"{sitting}-{age.total_seconds()}"), NOW - age, sitting, about)


def kept(versions, now=NOW):
    gone = {each.file for each in surplus(versions, now)}
    return [each for each in versions if each.file not in gone]


def test_an_evening_is_thinned_more_as_it_ages():
    evening = [version(timedelta(seconds=10 * n)) for n in range(6 * 360)]
    tonight = kept(evening)
    assert tonight[:LATEST_KEPT] == evening[:LATEST_KEPT] and tonight[-1] == evening[-1]
    assert max(later.when - earlier.when for later, earlier in itertools.pairwise(tonight)) == timedelta(minutes=10)
    assert 100 < len(tonight) < 115
    assert len(kept(tonight, NOW + timedelta(days=7))) == 8
    assert kept(tonight, NOW + timedelta(days=31)) == evening[:1]


def test_the_version_before_most_figures_vanished_is_kept():
    versions = [version(timedelta(hours=2, seconds=n), tokens=1 if n < 100 else 10) for n in range(200)]
    assert versions[100] in kept(versions)
    assert versions[101] not in kept(versions)


def test_unsaved_work_is_kept_for_ever_unless_it_was_taken_up_again():
    year = timedelta(days=365)
    unsaved, saved, resumed = version(year, "a"), version(year, "b", unsaved=False), version(year, "c")
    latest = version(year / 2, "d", unsaved=False, restored=resumed.file.name)
    assert kept([unsaved, saved, resumed, latest]) == [unsaved, latest]
