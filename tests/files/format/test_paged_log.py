"""A long log is read a page at a time, and must come out as it does when it is read in full."""

import json
import zipfile

import pytest

from tacmap.files.format import paged_log
from tacmap.files.format.decode import decode
from tacmap.files.store.autosaves import Autosaves, Snapshot
from tacmap.files.store.saves import ENCOUNTER, load, load_whole, save
from tacmap.files.store.scenes import pack, unpack
from tacmap.files.store.versions import Origin
from tacmap.play.state.campaign import ONE_SCENE
from tacmap.play.state.encounter import Encounter, LogLine
from tacmap.play.state.journal import PAGE_LENGTH, Journal
from tacmap.schema import InputError, replace
from tacmap.text import Name, render, t, verbatim


def with_log(length):
    said = (t("test.line", "{who}: {n}", who=Name(1, 'A,\n"sh"'), n=n) for n in range(length))
    return Encounter(log=Journal(LogLine(text, public=text, round=n // 9) for n, text in enumerate(said)))


@pytest.fixture
def pages_read(monkeypatch):
    texts, lines_in = [], paged_log._lines_in
    monkeypatch.setattr(paged_log, "_lines_in", lambda text: texts.append(text) or lines_in(text))
    return texts


def edit(path, old, new, forge=False):
    with zipfile.ZipFile(path) as archive:
        member, text = archive.getinfo(ENCOUNTER), archive.read(ENCOUNTER).replace(old, new, 1)
    if forge:
        member.comment = paged_log.checksum(text)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(member, text)


@pytest.mark.parametrize("length", [0, 1, PAGE_LENGTH - 1, PAGE_LENGTH, PAGE_LENGTH + 1, 3 * PAGE_LENGTH, 700])
def test_a_log_of_any_length_opens_whole_and_is_plain_json(tmp_path, length):
    path, lines = tmp_path / "a.tacmap", tuple(with_log(length).log)
    save(path, with_log(length), {})
    with zipfile.ZipFile(path) as archive:
        in_full = decode(json.loads(archive.read(ENCOUNTER)), None, {})[0]
    assert tuple(load(path, {})[0].log) == tuple(in_full.log) == lines
    assert tuple(reversed(load(path, {})[0].log)) == lines[::-1]


def test_opening_saving_and_autosaving_read_no_old_page(tmp_path, pages_read):
    path, store, first = tmp_path / "a.tacmap", Autosaves(tmp_path / "auto"), with_log(5 * PAGE_LENGTH)
    save(path, first, {}, ONE_SCENE.added("Other", pack(first)))
    assert len(pages_read) == 5
    pages_read.clear()
    opened, _, campaign = load_whole(path, {})
    longer = replace(opened, log=opened.log + [LogLine(verbatim("More"))] * PAGE_LENGTH)
    save(path, longer, {}, campaign)
    version = store.write(Snapshot("a", longer, Origin(), verbatim("Step"), True, campaign), {})
    assert store.read(version, {}) == longer
    other = unpack(store.read_campaign(version, {})[0].packed[0], {})
    assert len(pages_read) == 1
    assert other.log[PAGE_LENGTH] == first.log[PAGE_LENGTH]
    assert len(pages_read) == 2


def test_a_save_edited_by_hand_is_read_in_full_and_its_fault_named(tmp_path):
    save(path := tmp_path / "a.tacmap", with_log(300), {})
    edit(path, b'"round":1}', b'"round":"soon"}')
    with pytest.raises(InputError) as raised:
        load(path, {})
    assert raised.value.path == ("log", 9, "round")


def test_a_bad_page_under_a_matching_checksum_says_what_is_wrong(tmp_path):
    save(path := tmp_path / "a.tacmap", with_log(300), {})
    edit(path, b'"round":1}', b'"round":"soon"}', forge=True)
    log = load(path, {})[0].log
    assert "is not a number" in render(log[9].text)
    assert log[PAGE_LENGTH:] == with_log(300).log[PAGE_LENGTH:]


def test_a_page_that_would_not_read_back_is_not_saved(tmp_path):
    unsound = Encounter(log=Journal([LogLine(verbatim("a"), round=10**12)] * PAGE_LENGTH))
    with pytest.raises(InputError, match="nothing was saved"):
        save(tmp_path / "a.tacmap", unsound, {})
