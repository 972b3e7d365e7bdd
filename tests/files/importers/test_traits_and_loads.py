import pytest

from tacmap.files.importers.listed_dodge import as_listed, as_played
from tacmap.rules.gurps.model.ammunition import Spare
from tacmap.rules.gurps.model.body import armour, location_named
from tacmap.schema import InputError
from tests.files.importers.samples import bonus, gcs, gear, humanoid, imported, mode, place, said, sheet


def resistance(levels, *modifiers):
    feature = {"type": "dr_bonus", "locations": ["all"], "amount": 1, "per_level": True}
    return {"name": "Damage Resistance", "levels": levels, "features": [feature], "modifiers": list(modifiers)}


def only_weapon(*equipment):
    result = imported(gcs(equipment=list(equipment)))
    return result.tokens[0].sheets["gurps"].weapons[0], said(result.guessed), said(result.by_hand)


@pytest.mark.parametrize(
    ("trait", "field", "value"),
    [
        ({"name": "Very Fit"}, "traits", ("very_fit",)),
        ({"name": "Flight", "modifiers": [{"name": "Winged"}]}, "traits", ("flight",)),
        ({"name": "Fragile", "modifiers": [{"name": "Brittle"}]}, "traits", ("fragile_brittle",)),
        ({"name": "Easy to Kill", "levels": 2}, "hard_to_kill", -2),
        ({"name": "Unkillable 2"}, "unkillable", 2),
        ({"name": "Extra Attack", "levels": 2}, "extra_attacks", 2),
        ({"name": "Extra Attack", "modifiers": [{"name": "Multi-Strike"}]}, "traits", ("multi_strike",)),
        ({"name": "Extra Attack", "modifiers": [{"name": "Multi-Strike", "disabled": True}]}, "traits", ()),
        ({"name": "Regeneration", "modifiers": [{"name": "Very Fast"}]}, "regeneration", "very_fast"),
        ({"name": "Resistant", "notes": "Immune to metabolic hazards"}, "immunities", ("metabolic_hazards",)),
        ({"name": "Vulnerability (Fire)", "modifiers": [{"name": "Wounding x3"}]}, "vulnerabilities", {"fire": 3}),
        ({"name": "Injury Tolerance (Damage Reduction)", "notes": "Divisor 4"}, "damage_reduction", {"all": 4}),
        (resistance(6, {"name": "Hardened", "levels": 2}), "hardened", 2),
        (resistance(6, {"name": "Hardened", "disabled": True}), "hardened", 0),
        (resistance(6, {"name": "Semi-Ablative"}), "semi_ablative", 6),
        (resistance(6, {"name": "Tough Skin"}), "traits", ("tough_skin",)),
    ],
)
def test_a_trait_is_applied_and_not_left_to_the_gm(trait, field, value):
    result = imported(gcs(traits=[trait]))
    assert (getattr(result.tokens[0].sheets["gurps"], field), result.by_hand) == (value, ())


@pytest.mark.parametrize("name", ["Vulnerability (Moonlight)", "Immunity to Mind Control", "Regeneration", "Fragile"])
def test_a_trait_that_cannot_be_applied_as_written_is_named(name):
    assert name in said(imported(gcs(traits=[{"name": name}])).by_hand)


def test_limited_dr_is_taken_out_of_the_files_total():
    traits = [resistance(4), resistance(8, {"name": "Limited", "notes": "Fire"}), resistance(1, {"name": "Limited"})]
    result = imported(gcs(traits=traits, locations=humanoid(torso={"all": 13})))
    got = result.tokens[0].sheets["gurps"]
    assert [armour(got, location_named(got, "torso"), kind) for kind in ("pi", "burn")] == [4, 12]
    assert "DR against “?”" in said(result.by_hand)
    listed = as_listed({"dr": got.dr}, 0, result.dr_extra)
    assert (listed["dr"]["torso"], as_played(listed)) == (13, {"dr": got.dr})


def test_a_brain_has_the_files_own_dr():
    got = sheet(gcs(locations=[place("brain", "Brain", "3-4", -7, all=1), place("torso", "Torso", "5-18", all=0)]))
    assert armour(got, location_named(got, "brain"), "pi") == 1


@pytest.mark.parametrize(("switch", "sm"), [({}, 0), ({"switched_on": True}, 2)])
def test_a_switchable_feature_follows_its_items_switch(switch, sm):
    growth = {"name": "Growth", "modifiers": [{"features": [bonus("sm", 2, switchable=True)]}], **switch}
    assert sheet(gcs(traits=[growth])).sm == sm


def test_a_timed_grenade_explodes_and_a_flask_breaks():
    grenade, guessed, _ = only_weapon(gear("Charge", mode("4dx2 cr [1d]", skill="Throwing"), notes="Fuse 2"))
    assert grenade.damage == "4dx2 cr ex [1d]" and "taken to explode" in guessed
    flask, guessed, _ = only_weapon(gear("Acid Flask", mode("1d-3 cor", skill="Throwing")))
    assert (flask.flask, flask.fuse, flask.damage, guessed) == (True, None, "1d-3 cor", "")


@pytest.mark.parametrize(
    ("skill", "damage", "taken"),
    [
        ("Guns", "3d-1", "3d-1 pi"),
        ("Guns", "9d(10)", "9d(10) pi"),
        ("Bow", "1d+1", "1d+1 imp"),
        ("Throwing", "1d", "1d"),
    ],
)
def test_damage_with_no_type_takes_the_weapons_usual_one(skill, damage, taken):
    weapon, guessed, _ = only_weapon(gear("Thing", mode(damage, skill=skill)))
    assert weapon.damage == taken and "no damage type" in guessed


def test_a_note_in_the_damage_is_reported():
    assert "stuns rats" in only_weapon(gear("Gun", mode("2d pi (stuns rats)")))[2]


@pytest.mark.parametrize("notes", ["Min. range 1,200.", "Minimum range: 1200 yards"])
def test_a_minimum_range_in_the_notes(notes):
    assert only_weapon(gear("Mortar", mode(), notes=notes))[0].min_range == 1200


def test_a_missile_spell():
    spell = {"name": "Fireball", "spell_class": "Missile", "calc": {"level": 16}, "weapons": [mode("1d burn/point")]}
    (fireball,) = sheet(gcs(spells=[spell], equipment=[])).weapons
    assert (fireball.missile_spell, fireball.cost_reduction) == (True, 1)


def test_special_ammunition_is_loaded_or_carried():
    loaded = gear("Pistol", mode(), modifiers=[{"name": "Hollow-Point"}])
    pistol, _, by_hand = only_weapon(loaded, gear("Armor-Piercing Rounds") | {"quantity": 30})
    assert (pistol.load, pistol.spares, by_hand) == ("hollow_point", (Spare("armour_piercing", 30),), "")
    counted = gear("Pistol", mode("2d+2(0.5) pi+"), modifiers=[{"name": "Hollow-Point"}])
    assert only_weapon(counted)[0].load == "standard"


@pytest.mark.parametrize("name", ["knight.gct", "knight.json"])
def test_a_template_is_refused_as_one(name):
    with pytest.raises(InputError, match="GCS template"):
        imported({"version": 5, "traits": [{"name": "Fit"}]}, name)
