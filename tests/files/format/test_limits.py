"""Both sides of every limit in docs/files.md, and what a stranger's save can reach."""

import json
import math
import struct
import zipfile

import pytest

from tacmap.files.format.soundness import MOST_NESTED
from tacmap.files.io import reading as source
from tacmap.files.pictures.store import MOST_PIXELS
from tacmap.files.store import saves
from tacmap.files.store.saves import MOST_MEMBERS, load
from tacmap.geometry.hexes import FARTHEST
from tacmap.rules.engine.dice import MOST_ADDS, MOST_DICE, MOST_SIDES, parse_dice
from tacmap.scene.cover import MOST_VERTICES
from tacmap.scene.edits import MOST_COVER, MOST_TOKENS
from tacmap.scene.sculpt import HIGHEST_YD
from tacmap.schema import InputError
from tests.files.fights import png, zipped


def circle(vertices):
    return [[50 * f(n * math.tau / vertices) for f in (math.cos, math.sin)] for n in range(vertices)]


def nested(depth):
    text = {"id": "a", "english": "end"}
    for _ in range(depth - 1):
        text = {"id": "a", "english": "{x}", "params": {"x": text}}
    return text


LIMITS = {
    "tokens": (MOST_TOKENS, lambda n: {"tokens": [{"name": str(each)} for each in range(n)]}),
    "cover": (MOST_COVER, lambda n: {"cover": [{"line": [[0, 0], [1, 1]]}] * n}),
    "polygon": (MOST_VERTICES, lambda n: {"cover": [{"polygon": circle(n)}]}),
    "hex": (FARTHEST, lambda n: {"tokens": [{"name": "Far", "hex": [n, -n]}]}),
    "line": (FARTHEST, lambda n: {"cover": [{"line": [[0, 0], [-n, 0]]}]}),
    "height": (HIGHEST_YD, lambda n: {"ground": [{"hex": [0, 0], "height": n}]}),
    "name": (200, lambda n: {"tokens": [{"name": "x" * n}]}),
    "notes": (100_000, lambda n: {"tokens": [{"name": "Ash", "notes": "x" * n}]}),
    "log": (MOST_NESTED, lambda n: {"log": [{"text": nested(n)}]}),
}


@pytest.mark.parametrize("field", LIMITS)
def test_the_limit_opens_and_one_more_is_refused_by_name(tmp_path, field):
    most, document = LIMITS[field]
    assert load(zipped(tmp_path / "most.tacmap", document(most)), {})
    with pytest.raises(InputError, match=f"{field}.*{most}"):
        load(zipped(tmp_path / "over.tacmap", document(most + 1)), {})


@pytest.mark.parametrize(("most", "dice"), [(MOST_DICE, "{}d"), (MOST_SIDES, "1d{}"), (MOST_ADDS, "1d+{}")])
def test_dice(most, dice):
    assert parse_dice(dice.format(most)).most >= most
    with pytest.raises(InputError):
        parse_dice(dice.format(most + 1))


def test_picture_sides(tmp_path):
    def carrying(width):
        picture = png(0)[:16] + struct.pack(">I", width) + png(0)[20:]
        return zipped(tmp_path / "map.tacmap", {}, **{"pictures/map.png": picture})

    assert load(carrying(MOST_PIXELS), {})
    with pytest.raises(InputError, match=f"map.png.*{MOST_PIXELS}"):
        load(carrying(MOST_PIXELS + 1), {})


def test_files_in_a_save(tmp_path):
    assert load(zipped(tmp_path / "a.tacmap", {}, **dict.fromkeys(map(str, range(MOST_MEMBERS - 1)), "")), {})
    with pytest.raises(InputError, match=str(MOST_MEMBERS)):
        load(zipped(tmp_path / "a.tacmap", {}, **dict.fromkeys(map(str, range(MOST_MEMBERS)), "")), {})


@pytest.mark.parametrize(
    ("module", "limit", "packed", "word"),
    [
        (source, "MOST_BYTES", False, "larger than"),
        (saves, "MOST_BYTES", True, "unpacks"),
        (saves, "MOST_JSON_BYTES", False, "over the limit"),
        (saves, "MOST_JSON_BYTES", True, "over the limit"),
    ],
)
def test_sizes_with_the_limit_scaled_down(tmp_path, monkeypatch, module, limit, packed, word):
    path, document = tmp_path / "fight", {"tokens": [{"name": "Ash", "notes": " " * 5000}]}
    zipped(path, document) if packed else path.write_text(json.dumps(document))
    monkeypatch.setattr(module, limit, len(json.dumps(document)))
    assert load(path, {})
    monkeypatch.setattr(module, limit, len(json.dumps(document)) - 1)
    with pytest.raises(InputError, match=word):
        load(path, {})


def test_a_member_that_understates_its_size_is_not_unpacked(tmp_path):
    path = zipped(tmp_path / "bomb.tacmap", {"skipped": [" " * 10**6]})
    data = bytearray(path.read_bytes())
    struct.pack_into("<I", data, data.rindex(b"PK\1\2") + 24, 10)
    path.write_bytes(data)
    with pytest.raises(InputError, match="damaged"):
        load(path, {})


def test_compression_without_a_bound_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.tacmap", "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("encounter.json", "{}")
    with pytest.raises(InputError, match="compression"):
        load(tmp_path / "a.tacmap", {})


def test_endless_nesting_is_refused(tmp_path):
    (tmp_path / "deep.json").write_text('{"tokens": ' + "[" * 200_000)
    with pytest.raises(InputError, match="nested"):
        load(tmp_path / "deep.json", {})


def test_a_save_reads_no_other_file(tmp_path):
    (tmp_path / "secret.png").write_bytes(png(0))
    for name in ("secret.png", f"../{tmp_path.name}/secret.png", str(tmp_path / "secret.png")):
        for document in (
            {"map": name},
            {"tokens": [{"name": "Spy", "sheet": name}]},
            {"tokens": [{"name": "Spy", "portrait": name}]},
            {"picture": {"hash": name, "pixels": [8, 8], "yards": [8, 8]}},
        ):
            pictures = {}
            with pytest.raises(InputError, match=r"may not refer|missing from the save"):
                load(zipped(tmp_path / "fight.tacmap", document), pictures)
            assert not pictures


def test_a_save_writes_no_file(tmp_path, monkeypatch):
    (folder := tmp_path / "inner").mkdir()
    monkeypatch.chdir(folder)
    names = ("../out.png", "pictures/../../out.png", str(tmp_path / "pictures" / "out.png"), "..\\other.png")
    assert load(zipped(folder / "fight.tacmap", {}, **dict.fromkeys(names, png(0))), {})
    assert set(tmp_path.rglob("*")) == {folder, folder / "fight.tacmap"}
