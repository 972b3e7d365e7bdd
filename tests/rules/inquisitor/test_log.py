from tacmap.views.players import player_frame
from tests.playing import log_of, played
from tests.rules.inquisitor.fights import FLAMER, KNIFE, RIFLE, after, ash, bo, fight, step, wall


def lines(tokens, *steps, public=False):
    return log_of(after(tokens, *steps), public).splitlines()[1:]


def test_like_shots_are_one_line_and_the_outcome_is_last():
    log = lines([ash(), bo()], step(answers={"attack": [20, 99, 21, 40], "damage": 4}, mode="semi", shots=4))
    assert [line for line in log if line.startswith("Rolled")] == ["Rolled 20, 99, 21, 40 against 20%: 1 hit."]
    assert log[-1] == "Bo takes 1 hit for 4 injury: Hurt."


def test_a_test_says_how_it_went_and_a_miss_ends_with_its_outcome():
    assert lines([ash(), bo(nv=50)], step(answers={"nerve": 70}))[-2:] == [
        "Bo, Nerve test (+20, missed): 70 against 70%, passed.",
        "Bo is not hit.",
    ]


def test_automatic_results_are_explained():
    assert "01 to 05 always hits." in lines([ash(bs=1), bo()], step(answers={"attack": 5}))
    assert "96 to 100 always misses." in lines([ash(bs=120), bo()], step(answers={"attack": 96}))


def test_players_read_no_number_and_nothing_of_an_unseen_weapon():
    hit = step(answers={"attack": 50, "damage": 4})
    for armour in (0, 20):
        log = lines([ash(token={"hidden": True}), bo(armour=armour)], hit, public=True)
        assert log == ["Someone attacks Bo.", "Bo is hit: Left leg."]


def test_fire_at_a_hex_does_not_show_who_hides_there():
    def seen(at, **fields):
        tokens = [ash(RIFLE), bo(at, token={"hidden": True})]
        fire = step(at=[0, -5], answers={"attack": 6}, **fields)
        encounter, (outcome,) = played(system="inquisitor", tokens=tokens, steps=[fire])
        return log_of(encounter, public=True), [shape for shape in outcome.resolution.shapes if 2 not in shape.betrays]

    assert seen((0, -5)) == seen((9, -9))
    assert seen((0, -5), mode="full") == seen((9, -9), mode="full")


def test_a_knife_thrown_at_a_hex_lies_there_whoever_hides_in_it():
    def seen(at):
        throw = step(at=[0, -5], answers={"attack": 6, "nerve": 99, "dive": 3})
        return player_frame(after([ash(KNIFE), bo(at, token={"hidden": True})], throw, cover=[wall(-12)]))

    assert len(seen((0, -5)).map.shapes) == 1
    assert seen((0, -5)) == seen((9, -9))


def test_nobody_dives_towards_hidden_cover():
    pinned = step(answers={"nerve": 99, "dive": 2})
    assert fight([ash(), bo()], pinned, cover=[wall(-9)])["Bo"]["hex"] == [0, -7]
    assert fight([ash(), bo()], pinned, cover=[wall(-9, hidden=True)])["Bo"]["hex"] == [0, -5]


def test_an_enemy_behind_a_wall_does_not_spoil_an_aim():
    tokens, aim = [ash(), bo((0, -20)), bo((0, 3), "Cy")], step("aim", {"nerve": 99})
    assert "cannot hold the aim" in log_of(after(tokens, aim), public=True)
    assert "cannot hold the aim" not in log_of(after(tokens, aim, cover=[wall(1.5, height=3)]), public=True)


def test_a_figure_is_hit_before_it_is_pinned_and_the_dead_are_not_said_to_be():
    hit = step(answers={"attack": 50, "damage": 9, "nerve": 99})
    assert lines([ash(), bo()], hit, public=True)[1:] == ["Bo is hit: Left leg.", "Bo is pinned.", "Bo falls prone."]
    assert lines([ash(), bo(t=5)], hit, public=True)[1:] == ["Bo is hit: Left leg.", "Bo dies."]


def test_fire_does_not_spread_on_the_dead():
    burn = step(answers={"attack": 1, "hits": 3, "damage": 2, "ignite": 1, "shock": 1})
    wait = step("pass", {"fire_out": 99, "fire_damage": 12})
    log = lines([ash(FLAMER), bo(t=15)], burn, wait, wait)
    assert {"Bo is on fire.", "Bo dies."} <= set(log)
    assert not any("spreading" in line for line in log)
