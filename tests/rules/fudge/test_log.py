from tacmap.play.run.perform import plan_of
from tacmap.rules.api.action import Action
from tests.playing import log_of, played
from tests.rules.fudge.fights import document, plan, shooter, shot, step, target

MACHINE_GUN = shooter({"mode": "continuous", "cyclic": 13, "odf": 5, "shots": 50})


def lines(*steps, public=False, **fields):
    return log_of(played(**document(*steps, **fields))[0], public).splitlines()[1:]


def test_like_rounds_are_one_line_and_the_outcome_is_last():
    log = lines(shot({"attack": [-4, 1], "rounds": 0}, seconds=2), a=MACHINE_GUN)
    assert [line for line in log if line.startswith("Damage")] == ["Damage 7, 6 times: Incapacitated each time."]
    assert sum("needs" in line for line in log) == 1
    assert log[-1] == "B takes 6 hits: Dead."


def test_a_sum_is_given_again_when_it_changes():
    log = lines(step("aim", target="B"), shot(shots=3), b=target(10))
    assert [line[-3:-1] for line in log if "(Short)" in line] == ["-3", "-2"]
    assert log[-1] == "The attack misses B."


def test_players_cannot_tell_a_scratch_from_armour_that_held():
    scratch, nothing = (lines(shot({"attack": -1}), b=target(sheet={"ddf": ddf}), public=True) for ddf in (2, 9))
    assert scratch == nothing == ["A shoots at B with Gun.", "B is hit."]


def test_fire_at_a_hex_does_not_show_who_hides_there():
    def seen(b):
        fire = step("shoot", at=[0, -20], answers={"attack": 4})
        encounter, (outcome,) = played(**document(fire, b=b))
        return log_of(encounter, public=True), [shape for shape in outcome.resolution.shapes if 2 not in shape.betrays]

    assert seen(target(20, hidden=True)) == seen(target(30, hidden=True))


def test_a_second_aim_in_one_round_waits_for_the_gm():
    scene = played(**document(step("aim", target="B")))[0].scene
    again = plan_of(scene, Action(1, "aim", targets=(2,)))
    assert again.waits and again.warnings


def test_a_dead_friend_is_not_in_the_line_of_fire():
    assert plan(others=[target(5, "C", side="players")]).warnings
    assert not plan(others=[target(5, "C", side="players", conditions=["dead"])]).warnings
