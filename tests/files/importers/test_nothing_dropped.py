"""What a character's file gives only in words is applied, or else named."""

import pytest

from tests.files.importers.samples import gcs, gear, imported, mode, said, sheet


def mail(notes, *more):
    features = [{"type": "dr_bonus", "locations": ["torso"], "amount": 5}, *more]
    return gear("Mail", features=features, notes=notes)


@pytest.mark.parametrize(
    ("notes", "added"),
    [
        ("Flexible (p. 12); -2 DR vs. crushing.", {"cr": -2}),
        ("Flexible, −2 DR against crushing damage", {"cr": -2}),
        ("DR +3 vs cutting and piercing. Heavy.", {"cut": 3, "pi": 3}),
        ("+1 DR vs. cutting; -1 DR vs. impaling", {"cut": 1, "imp": -1}),
    ],
)
def test_a_plain_split_dr_in_notes_is_applied(notes, added):
    against = sheet(gcs(equipment=[mail(notes)])).dr_against
    assert {kind: by_place["torso"] for kind, by_place in against.items()} == added


@pytest.mark.parametrize(
    "notes", ["+2 DR vs. crushing if worn over padding", "DR 5/3", "+1 DR vs. arrows", "Half DR against impaling"]
)
def test_any_other_split_dr_is_named(notes):
    result = imported(gcs(equipment=[mail(notes)]))
    assert not result.tokens[0].sheets["gurps"].dr_against
    assert notes in said(result.by_hand)


def test_notes_that_repeat_a_feature_do_not_count_again():
    feature = {"type": "dr_bonus", "locations": ["torso"], "amount": -2, "specialization": "crushing"}
    assert "notes" not in said(imported(gcs(equipment=[mail("-2 DR vs. crushing", feature)])).guessed)


def test_traits_spells_and_notes_with_no_rule_are_named_and_kept():
    traits = [{"name": "Call Bats", "notes": "Summons a swarm"}, {"name": "Greed"}, {"name": "High Pain Threshold"}]
    result = imported(gcs(traits=traits, spells=[{"name": "Haste"}], notes=[{"text": "Fears bells."}]))
    assert "Call Bats" in said(result.by_hand)
    assert "Haste, Greed" in said(result.skipped)
    assert result.tokens[0].notes == "Haste, Greed\nFears bells."


@pytest.mark.parametrize(
    ("container", "name"), [("Fiery Spit", "Burning Attack (Fiery Spit)"), ("Powers", "Burning Attack")]
)
def test_a_general_attack_takes_its_containers_name(container, name):
    attack = {"name": "Burning Attack", "weapons": [mode("2d burn", skill="Innate Attack")]}
    assert sheet(gcs(traits=[{"name": container, "children": [attack]}])).weapons[0].name == name
