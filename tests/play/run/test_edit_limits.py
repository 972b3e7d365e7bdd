"""An edit is held to the limits that a file is read under: both sides of each."""

import pytest

from tacmap.files.store.saves import load, save
from tacmap.geometry.heights import Heights
from tacmap.geometry.hexes import disc, line
from tacmap.geometry.mask import Mask
from tacmap.play.run.session import Session
from tacmap.play.state.encounter import Encounter, LogLine
from tacmap.play.state.journal import Journal
from tacmap.play.state.limits import check_limits
from tacmap.scene import Cover, Knowledge, Map, Picture, Scene, Token
from tacmap.scene.sculpt import swept
from tacmap.schema import InputError, replace
from tacmap.text import t
from tests.playing import encounter_of

EDIT = t("test.edit", "Edit")
WALL = Cover(id=1, line=((0.0, 0.0), (1.0, 0.0)))


def token(**fields):
    return Scene(tokens=(Token(**{"name": "Ash", "id": 1, **fields}),))


def wall(**fields):
    return Scene(map=Map(cover=(replace(WALL, **fields),)))


@pytest.mark.parametrize(
    ("most", "scene_of"),
    [
        (2_000, lambda n: Scene(tokens=tuple(Token(f"G {each}", id=each + 1) for each in range(n)))),
        (200, lambda n: token(name="a" * n)),
        (200, lambda n: token(alias="a" * n)),
        (200, lambda n: token(conditions=tuple(f"c{each}" for each in range(n)))),
        (100_000, lambda n: token(notes="a" * n)),
        (100_000, lambda n: token(hex=(0, -n))),
        (200, lambda n: wall(name="a" * n)),
        (1_000, lambda n: wall(height=float(n))),
        (10_000, lambda n: wall(line=tuple((float(each), 0.0) for each in range(n)))),
        (100_000, lambda n: wall(line=((0.0, 0.0), (float(n), 0.0)))),
        (100_000, lambda n: Scene(map=Map(ground=Heights({(-n, 0): 1})))),
        (10_000, lambda n: Scene(map=Map(ground=Heights({(0, 0): -n})))),
        (20_000, lambda n: Scene(knowledge=Knowledge(revealed=Mask({(0, -n): 1})))),
        (20_000, lambda n: Scene(knowledge=Knowledge(explored=Mask({(n, 0): 1})))),
    ],
)
def test_an_edit_at_a_limit_is_saved_and_one_past_it_is_refused(tmp_path, most, scene_of):
    session = Session(Encounter())
    session.commit(EDIT, scene_of(most))
    save(tmp_path / "full.tacmap", session.encounter, {})
    with pytest.raises(InputError):
        session.commit(EDIT, scene_of(most + 1))
    assert session.scene == scene_of(most) == load(tmp_path / "full.tacmap", {})[0].scene


@pytest.mark.parametrize(
    ("most", "encounter_with"),
    [
        (50_000, lambda n: Encounter(Scene(map=Map(cover=(WALL,) * n)))),
        (
            200_000,
            lambda n: Encounter(
                Scene(knowledge=Knowledge(revealed=Mask({divmod(each, 1000): 1 for each in range(n)})))
            ),
        ),
        (1_000_000, lambda n: Encounter(log=Journal((LogLine(EDIT),) * n))),
        (100_000, lambda n: Encounter(Scene(map=Map(picture=Picture("a", (8, 8), (float(n), 1.0)))))),
    ],
)
def test_the_bulk_of_an_encounter_is_limited(most, encounter_with):
    check_limits(encounter_with(1), encounter_with(most))
    with pytest.raises(InputError):
        check_limits(encounter_with(1), encounter_with(most + 1))


def test_a_sheet_is_held_to_its_own_limits():
    session = Session(encounter_of(tokens=[{"name": "Ash", "sheet": {"st": 11}}]))
    ash = session.scene.tokens[0]
    with pytest.raises(InputError, match=r"Ash\.st: .* is outside"):
        session.commit(EDIT, session.scene.with_token(ash.with_sheet("gurps", replace(ash.sheets["gurps"], st=10**12))))


@pytest.mark.parametrize("radius", [0, 1, 5])
@pytest.mark.parametrize("end", [(0, 0), (9, -4), (7, 7), (-12, 6)])
def test_a_stroke_covers_the_brush_at_every_step(radius, end):
    touched = {(0, 0), (1, 0)}
    whole = {at for centre in line((0, 0), end) for at in disc(centre, radius)}
    assert swept((0, 0), end, radius, touched) == whole - touched
