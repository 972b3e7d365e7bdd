"""Ending a fight, the care that follows, and taking the party to another scene."""

from random import Random

import pytest

from tacmap.files.store.scenes import pack, unpack
from tacmap.play.run.aftermath import FIGHT_OVER, end_fight, give_care
from tacmap.play.run.perform import verdict_of
from tacmap.play.run.session import Session
from tacmap.play.run.travel import take_party
from tacmap.play.state.encounter import Turn
from tacmap.rules.api.action import Action
from tacmap.rules.gurps.actions.rolls.first_aid import FirstAidOptions
from tacmap.rules.gurps.model.sheet import with_fields
from tacmap.scene import GROUND, Position
from tests.playing import encounter_of, log_of, played

HERE = Position((10, 0), GROUND)
RIFLE = {"name": "Rifle", "damage": "5d pi", "range": "500/3000", "shots": "20(3)", "loaded": 2}
IN_THE_THICK = {
    "gurps": (
        {"injury": 4, "weapons": [RIFLE]},
        {"state": {"maneuver": "aim", "aim": {"target": 2}, "shock": 3, "hurt": 2, "hold": {"target": 2}}},
        ["stunned", "grappled"],
        {"kind": "watch", "owner": 1, "hexes": [[1, 1]]},
    ),
    "fudge": (
        {"wounds": ["Scratch", "Hurt"], "weapons": [{"shots": 6, "loaded": 2}]},
        {"aim": {"target": 2, "weapon": 0, "at": [0, 0]}, "foe": 2, "round": {"met": [2], "declared": "evading"}},
        ["evading"],
        {"kind": "watch", "owner": 1, "hexes": [[1, 1]]},
    ),
    "inquisitor": (
        {"injury_total": 9, "injuries": {"chest": 3}, "weapons": [{"shots": 6, "loaded": 2}]},
        {"aim": {"target": 2, "weapon": 0, "hex": [0, 4]}, "stun_turns": 2, "engaged": [2]},
        ["pinned", "stunned"],
        {"kind": "overwatch", "owner": 1, "hexes": [[1, 1]], "weapon": 0},
    ),
}


def hero(name="Ash", **more):
    return {"name": name, "side": "players", **more}


def fight(system):
    """Returns a fight under way, and the sheet that Ash should be left with."""
    lasting, passing, conditions, watch = IN_THE_THICK[system]
    tokens = [hero(sheet=lasting | passing, conditions=[*conditions, "cursed"]), {"name": "Guard", "hex": [0, 4]}]
    turn = {"round": 3, "active": 1, "order": [2, 1]}
    calm = encounter_of(system=system, tokens=[hero(sheet=lasting)]).scene.tokens[0].sheets
    return encounter_of(system=system, tokens=tokens, effects=[watch], turn=turn), calm


def cared_for(system, care, *tokens, **document):
    session = Session(encounter_of(system=system, tokens=list(tokens), **document), Random(1))
    give_care(session, care)
    return session, [token.sheets.get(system) for token in session.scene.tokens]


@pytest.mark.parametrize("system", IN_THE_THICK)
def test_the_end_of_a_fight_clears_what_passes_and_keeps_the_rest(system):
    before, calm = fight(system)
    session = Session(before)
    end_fight(session)
    ash = session.scene.named("Ash")
    assert (ash.sheets, ash.conditions) == (calm, ("cursed",))
    assert (session.encounter.turn, session.scene.effects) == (Turn(), ())
    assert log_of(session.encounter, public=True) == "The fight is over."
    session.undo()
    assert session.encounter == before


def test_gurps_reloading_draws_on_the_spares_and_leaves_grenades_and_foes():
    shotgun = RIFLE | {"name": "Shotgun", "shots": "7(2i)", "fault": "stoppage"}
    grenade = {"name": "Grenade", "kind": "grenade", "shots": "T(1)", "damage": "4d cr ex", "quantity": 0}
    weapons = [RIFLE | {"spares": [{"rounds": 5}]}, shotgun, grenade]
    foe = {"name": "Guard", "hex": [0, 4], "sheet": {"weapons": [RIFLE]}}
    _, (ash, guard) = cared_for("gurps", "reload", hero(sheet={"weapons": weapons}), foe)
    rifle, shotgun, grenade = ash.weapons
    assert (rifle.loaded, rifle.spares[0].rounds, shotgun.loaded, shotgun.fault) == (7, 0, 7, None)
    assert (grenade.quantity, guard.weapons[0].loaded) == (0, 2)


def test_gurps_first_aid_is_given_by_the_best_medic_still_standing():
    session, (ash, *_) = cared_for(
        "gurps",
        "first_aid",
        hero(sheet={"injury": 9}),
        hero("Bo", hex=[9, 0], sheet={"skills": {"First Aid": 16}}),
        hero("Doc", hex=[1, 0], sheet={"skills": {"Physician": 20}}, conditions=["unconscious"]),
    )
    assert "Bo gives first aid to Ash" in log_of(session.encounter)
    assert 3 <= ash.injury <= 8


def test_gurps_reloading_fills_the_chamber_too():
    weapons = [RIFLE | {"name": f"Pistol {n}", "shots": "15+1(3)", "loaded": n} for n in (0, 15)]
    _, (ash,) = cared_for("gurps", "reload", hero(sheet={"weapons": weapons}))
    assert [each.loaded for each in ash.weapons] == [16, 16]


def test_gurps_first_aid_among_equals_is_given_by_an_unhurt_friend():
    party = hero(sheet={"injury": 4}), hero("Cy", hex=[2, 0], sheet={"injury": 1}), hero("Bo", hex=[9, 0])
    session, _ = cared_for("gurps", "first_aid", *party)
    assert "Bo gives first aid to Ash" in log_of(session.encounter)


def test_gurps_rest_restores_fatigue_and_wakes_only_those_above_no_hp():
    out = {"conditions": ["unconscious"]}
    session, (ash, _) = cared_for(
        "gurps", "rest", hero(sheet={"fatigue": 6, "injury": 3}, **out), hero("Bo", sheet={"injury": 12}, **out)
    )
    assert (ash.fatigue, ash.injury, [each.has("unconscious") for each in session.scene.tokens]) == (
        0,
        3,
        [False, True],
    )
    assert "Ash regains 6 FP in 60 min." in log_of(session.encounter)


def test_fudge_care():
    ash = hero(sheet=IN_THE_THICK["fudge"][0], conditions=["exhausted"])
    assert cared_for("fudge", "first_aid", ash)[1][0].wounds == ("Hurt",)
    assert cared_for("fudge", "rest", ash)[0].scene.tokens[0].conditions == ()
    assert cared_for("fudge", "reload", ash)[1][0].weapons[0].ammo == 6


def test_inquisitor_first_aid_heals_two_levels_however_often_it_is_given():
    session, (ash,) = cared_for("inquisitor", "first_aid", hero(sheet={"injuries": {"chest": 3, "head": 1}}))
    assert ash.injuries == {"chest": 1}
    assert (give_care(session, "first_aid"), session.history.index) == ((), 1)


def test_inquisitor_rest_and_reloading():
    gun = {"name": "Stubber", "shots": 6, "loaded": 2}
    weapons = [gun | {"jammed": 2, "dropped": True}, gun | {"name": "Flamer", "reload": "X"}]
    ash, lying = hero(sheet={"injury_total": 9, "weapons": weapons}), {"kind": "weapon", "owner": 1, "hex": [0, 0]}
    assert cared_for("inquisitor", "rest", ash)[1][0].injury_total == 0
    session, (sheet,) = cared_for("inquisitor", "reload", ash, effects=[lying | {"weapon": gun | {"id": 0}}])
    assert [(each.rounds, each.jammed, each.dropped) for each in sheet.weapons] == [(6, 0, False), (2, 0, False)]
    assert session.scene.effects == ()


@pytest.mark.parametrize("system", IN_THE_THICK)
def test_the_party_travels_with_wounds_and_ammunition_and_no_stale_ids(system):
    source, calm = fight(system)
    there = encounter_of(system=system, tokens=[{"name": "Cook"}, {"name": "Lord", "hex": [10, 0]}])
    left, arrived = take_party(source, there, HERE)
    ash = arrived.scene.named("Ash")
    assert (ash.id, ash.sheets) == (3, calm)
    assert ash.hex != HERE.hex
    assert ([each.name for each in left.scene.tokens], left.scene.effects, left.turn.active) == (["Guard"], (), 2)
    assert [unpack(pack(each), {}) for each in (left, arrived)] == [left, arrived]


def test_riders_bring_their_vehicle_and_their_lights_and_replace_their_doubles():
    tokens = [
        hero(inside="Jeep", hex=[1, 0], light={"radius": 7}),
        {"name": "Jeep", "side": "neutral", "radius": 1},
        {"name": "Driver", "side": "neutral", "inside": "Jeep"},
    ]
    source = encounter_of(tokens=tokens, switches={"own_dice": ["players"]})
    left, arrived = take_party(source, encounter_of(tokens=tokens), HERE)
    assert arrived.scene.switches.own_dice == ("players",)
    jeep, ash, driver = arrived.scene.tokens
    assert [(each.name, each.hex) for each in (jeep, ash, driver)] == [
        ("Jeep", (10, 0)),
        ("Ash", (11, 0)),
        ("Driver", (10, 0)),
    ]
    assert (ash.vehicle, driver.vehicle, ash.light.radius, left.scene.tokens) == (jeep.id, jeep.id, 7, ())


def test_the_party_gathers_on_the_clicked_side_of_a_wall():
    wall = {"line": [[9.2, -40], [9.2, 40]], "height": 3}
    there = encounter_of(cover=[wall])
    _, arrived = take_party(encounter_of(tokens=[hero(f"P{n}", hex=[n, 0]) for n in range(8)]), there, HERE)
    spots = {each.hex for each in arrived.scene.tokens}
    assert len(spots) == 8
    assert all(there.scene.grid.centre(at)[0] < 9.2 for at in spots)


DOC = hero("Doc", hex=[1, 0], sheet={"skills": {"First Aid": 16}, "weapons": [RIFLE | {"tl": 3}]})


def aid(**more):
    return {"actor": "Doc", "action": "first_aid", "target": "Ash", "answers": {"first_aid": 10, "healing": 4}, **more}


def test_gurps_first_aid_works_once_for_a_set_of_wounds_and_then_only_on_new_ones():
    session, (ash, _) = cared_for("gurps", "first_aid", hero(sheet={"injury": 9, "weapons": [RIFLE]}), DOC)
    assert "At TL3 it takes 30 min, and 1d-3" in log_of(session.encounter)
    assert 6 <= ash.injury <= 8
    assert give_care(session, "first_aid") == ()
    (refusal,) = verdict_of(session.scene, Action(2, "first_aid", FirstAidOptions(), targets=(1,))).refusals
    assert "already been treated" in refusal.reason.english
    session.commit(FIGHT_OVER, session.scene.with_token(with_fields(session.scene.token(1), injury=ash.injury + 1)))
    give_care(session, "first_aid")
    assert session.scene.token(1).sheets["gurps"].injury == ash.injury


@pytest.mark.parametrize(
    ("steps", "left"), [([aid(), aid(force=True)], 1), ([aid(bandage=True), aid()], 5)], ids=["forced", "bandaged"]
)
def test_gurps_first_aid_can_be_forced_and_includes_the_bandage(steps, left):
    encounter, _ = played(tokens=[hero(sheet={"injury": 9}), DOC], steps=steps)
    assert encounter.scene.token(1).sheets["gurps"].injury == left


@pytest.mark.parametrize(
    ("ht", "crippled", "told"), [(16, (), "regains the use of"), (5, ("left_arm",), "is crippled for")]
)
def test_gurps_rolls_how_long_a_limb_stays_crippled(ht, crippled, told):
    hurt = hero(sheet={"ht": ht, "injury": 1, "state": {"crippled": ["left_arm"]}})
    session, (ash, _) = cared_for("gurps", "first_aid", hurt, DOC)
    assert (ash.injury, ash.state.crippled) == (0, crippled)
    assert told in log_of(session.encounter, public=True)


def test_fudge_first_aid_works_once():
    session, _ = cared_for("fudge", "first_aid", hero(sheet={"wounds": ["Scratch", "Hurt"]}))
    assert give_care(session, "first_aid") == ()


@pytest.mark.parametrize(
    ("system", "weapon", "down"),
    [
        ("gurps", RIFLE | {"ready": False}, {"conditions": ["unconscious"]}),
        ("fudge", {"name": "Gun"}, {"sheet": {"wounds": ["Incapacitated"]}}),
        ("inquisitor", {"name": "Gun", "dropped": True}, {"conditions": ["unconscious"]}),
    ],
)
def test_those_who_can_stand_and_take_up_their_weapons_after_a_fight_and_on_a_journey(system, weapon, down):
    tokens = [hero(posture="prone", sheet={"weapons": [weapon]}), hero("Bo", hex=[2, 0], posture="prone", **down)]
    lying = [{"kind": "weapon", "owner": 1, "hex": [0, 0], "weapon": {"name": "Gun", "id": 0}}]
    before = encounter_of(system=system, tokens=tokens, effects=lying if system == "inquisitor" else [])
    session = Session(before)
    end_fight(session)
    for scene in (session.scene, take_party(before, encounter_of(system=system), HERE)[1].scene):
        assert [each.posture for each in scene.tokens] == ["standing", "prone"]
        status = session.system.status(scene, scene.named("Ash"))
        assert status.weapon(status.in_hand).usable


def test_a_crippled_leg_keeps_a_figure_down():
    session = Session(encounter_of(tokens=[hero(posture="prone", sheet={"state": {"crippled": ["left_leg"]}})]))
    end_fight(session)
    assert session.scene.token(1).posture == "prone"
