"""The ladder, the sheet, the weapon library and the demo."""

import pytest

from tacmap.assets import resource
from tacmap.files.store.saves import load
from tacmap.rules.common.weapon_lists import generic_weapons
from tacmap.rules.fudge.model.ladder import level_of, rung
from tacmap.rules.fudge.model.sheet import Sheet
from tacmap.rules.fudge.model.weapon import Weapon
from tacmap.rules.fudge.rolls import chance_of
from tacmap.rules.fudge.system import SYSTEM
from tacmap.schema import InputError, read
from tacmap.text import render

LADDER = ["Terrible -1", "Terrible", "Poor", "Mediocre", "Fair", "Good", "Great", "Superb", "Superb +1"]


@pytest.mark.parametrize(("level", "word"), list(enumerate(LADDER, -4)))
def test_the_ladder_runs_on_past_both_ends(level, word):
    assert (render(rung(level)), level_of(word)) == (word, level)


@pytest.mark.parametrize(
    ("typed", "spelt"),
    [(2, "Great"), ("+2", "Great"), ("−1", "Mediocre"), (" gOOd ", "Good"), ("legendary", "Superb +1")],
)
def test_a_trait_is_a_name_or_a_number(typed, spelt):
    assert read({"dodge": typed}, Sheet).dodge == spelt


@pytest.mark.parametrize(
    "fields",
    [
        *({"skill": bad} for bad in ("Goood", "", "Good +", 1.5, 11, "Superb +8", True)),
        *({"rof": bad} for bad in ("0", "1/0", "2/3", "fast", "21")),
        {"bands": [10, 3, 25, 50, 100]},
        {"bands": [3, 10]},
        {"cyclic": 0},
    ],
)
def test_nonsense_on_a_weapon_names_its_field(fields):
    with pytest.raises(InputError, match=next(iter(fields))):
        read(fields, Weapon)


def test_the_chances_of_four_dice():
    assert [round(chance_of(need) * 81) for need in range(-5, 6)] == [81, 81, 80, 76, 66, 50, 31, 15, 5, 1, 0]


def test_the_library_has_every_suggested_rate_of_fire():
    rates = {
        "1/12": {"Muzzle-loader"},
        "1/6": {"Crossbow"},
        "1/2": {"Spear", "Javelin"},
        "1": {"Bow", "Blowgun", "Throwing axe", "Throwing knife", "Rifle", "Scoped rifle", "Shotgun"},
        "2": {"Dart", "Single-action revolver"},
        "3": {"Shuriken", "Double-action revolver", "Automatic pistol", "Repeating rifle"},
    }
    expected = {name: (rof, ("single",)) for rof, names in rates.items() for name in names}
    expected["Assault rifle"] = ("3", ("burst", "single"))
    expected |= dict.fromkeys(("Submachine gun", "Light machine gun", "Heavy machine gun"), ("3", ("continuous",)))
    assert {weapon.name: (weapon.rof, weapon.modes) for weapon in generic_weapons("fudge")} == expected


def test_everyone_in_the_demo_is_armed_and_clear_of_the_cover():
    scene = load(resource("demos", "fudge.json"), {})[0].scene
    assert {token.side for token in scene.tokens} == {"players", "foes"}
    for token in scene.tokens:
        assert SYSTEM.status(scene, token).weapons
        assert not scene.terrain.near(scene.grid.centre(token.hex), 0.05)
