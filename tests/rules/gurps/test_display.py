"""What the GM reads on the map, on the sheet and in the log."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tacmap.geometry.hexes import ring
from tacmap.rules.api.shapes import Hexes, Marker
from tacmap.rules.gurps.model.body import HUMANOID, armour
from tacmap.rules.gurps.model.notation.dr import dr_entered, dr_shown
from tacmap.rules.gurps.model.sheet import Sheet
from tacmap.rules.gurps.system import SYSTEM
from tacmap.schema import read
from tacmap.text import render
from tests.playing import needs, played, run
from tests.rules.gurps.range_day import BOMB, figure, planned, scene_after, shooter, shot, wall

KEYS = [place.key for place in HUMANOID]


def outcome(tokens, *steps, **more):
    return played(tokens=tokens, steps=steps, **more)[1][-1].resolution


def test_dr_is_shown_by_its_exceptions():
    worn = dict.fromkeys(KEYS, 2) | {"eye": 0, "torso": 8, "vitals": 8, "right_hand": 0, "left_hand": 0}
    assert dr_shown(worn) == "2, torso 8, hands 0"


@given(st.dictionaries(st.sampled_from(KEYS), st.integers(0, 2)))
def test_dr_reads_back_as_it_is_shown(worn):
    sheets = Sheet(dr=worn), read({"dr": dr_entered(dr_shown(worn))}, Sheet)
    before, after = ([armour(sheet, place, "cr") for place in HUMANOID] for sheet in sheets)
    assert before == after


@pytest.mark.parametrize(("loaded", "shown"), [(31, "30+1"), (30, "30/30")])
def test_a_chip_counts_the_chambered_round_apart(loaded, shown):
    scene = scene_after([shooter(shots="30+1(3)", loaded=loaded)])
    assert render(SYSTEM.status(scene, scene.token(1)).weapons[0].state) == shown


def test_the_line_of_fire_marks_half_damage_and_max():
    shapes = planned([shooter(range="6/12"), figure()]).shapes
    marks = {render(each.label): each.at for each in shapes if isinstance(each, Marker)}
    assert marks == {"1/2D": (0, -6), "Max": (0, -12)}


@pytest.mark.parametrize("weapon", [{}, BOMB])
@pytest.mark.parametrize(("dodge", "fate"), [(8, "dodged"), (12, "hit")])
def test_a_hit_and_a_dodge_are_marked_as_such(weapon, dodge, fate):
    fates = outcome([shooter(**weapon), figure()], shot({"defense": "dodge", "dodge": dodge})).fates
    assert fates[0] == (2, fate)


def test_each_divisor_is_written_at_most_twice():
    blast = planned([shooter(**BOMB)], hexes=((0, -20),)).shapes[0]
    counts = Counter(filter(None, blast.notes))
    assert counts == {f"÷{3 * yards}": 2 for yards in range(1, 11)}


def test_a_ridge_casts_a_blast_shadow():
    ridge = [{"hex": list(at), "height": 3} for at in ring((0, -20), 2) if at[1] < -20]
    shapes = planned([shooter(**BOMB)], hexes=((0, -20),), ground=ridge).shapes
    (shadow,) = (each.hexes for each in shapes if isinstance(each, Hexes) and each.tone == "shadow")
    assert (0, -24) in shadow
    assert (0, -16) not in shadow


def test_hidden_cover_leaves_no_trace_in_a_blasts_public_shapes():
    seen = [
        [each for each in outcome([shooter(**BOMB)], shot(at=[0, -20]), cover=cover).shapes if each.public]
        for cover in ([], [wall(-22.4, 3, hidden=True)])
    ]
    assert seen[0] == seen[1] != []


def test_the_log_of_a_burst_ends_with_its_total():
    lines = outcome([shooter(), figure()], shot({"attack": 6, "damage": 5}, shots=3)).lines
    assert render(lines[-1].text) == "B: 15 injury in all, 185 HP left. Standing."


def test_a_target_beyond_max_is_given_no_chance_on_the_map():
    assert render(planned([shooter(range="5/9"), figure()]).caption) == "Out of range · 10 yd"


def test_a_hopeless_dodge_is_shown_as_the_lucky_roll_that_it_needs():
    plan = planned([shooter(), figure(dodge=3, token={"posture": "prone", "conditions": ["stunned"]})])
    assert render(plan.odds.assumes) == "Against Dodge, on 3 or 4 only"


def test_the_marks_are_measured_from_a_big_figures_edge():
    shapes = planned([shooter(token={"radius": 3}, range="4/8"), figure(token={"radius": 1})]).shapes
    marks = {render(each.label): each.at for each in shapes if isinstance(each, Marker)}
    assert marks == {"1/2D": (0, -7), "Max": (0, -11)}


def test_a_grappled_figure_that_is_made_to_shoot_has_minus_four():
    tokens = [shooter(token={"conditions": ["grappled"]}), figure(at=(0, -2))]
    assert needs(run(tokens=tokens, steps=[shot(force=True)])["steps"][0], "attack") == [10]
