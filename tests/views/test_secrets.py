"""Two fights that differ only in their secrets are played side by side, and must look the same to the players."""

from random import Random

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from tacmap.play.audience import is_seen
from tacmap.play.encounter import Encounter
from tacmap.play.perform import END_TURN
from tacmap.play.session import Session
from tacmap.rules.action import Action
from tacmap.rules.library import generic_weapons
from tacmap.rules.shapes import Line, Marker
from tacmap.rules.systems import SYSTEMS, system_named
from tacmap.scene import Cover, Scene, Switches, Token
from tacmap.schema import replace, with_value
from tacmap.views.players import last_shapes, player_frame

PUBLIC = ("Ash", "Bo", "Guard", "Chief")
BETTER = {
    "gurps": ({"dr": 1, "dodge": 9}, {"skill": 15}),
    "fudge": ({"ddf": 1, "dodge": "Good"}, {"skill": "Great"}),
    "inquisitor": ({"armour": 1, "bs": 61}, {}),
}
SPEED = {"gurps": ("speed", (2, 9)), "fudge": ("agility", ("Poor", "Superb")), "inquisitor": ("i", (10, 99))}
WALL = Cover(1, line=((20, -400), (20, 400)))


def sheet(system, weapon, better=False):
    rules = system_named(system)
    weapons = generic_weapons(system)
    made, weapon = rules.sheet_type(), weapons[weapon % len(weapons)]
    for key, value in BETTER[system][0].items() if better else ():
        made = with_value(made, key, value)
    for key, value in BETTER[system][1].items() if better else ():
        weapon = with_value(weapon, key, value)
    return replace(made, weapons=(weapon,))


def fight(system, fog, weapon, secrets=None):
    better = bool(secrets and secrets["better"])
    own, theirs = sheet(system, weapon), sheet(system, weapon, better)
    tokens = [
        Token("Ash", (0, 0), side="players").with_sheet(system, own),
        Token("Bo", (-3, 1), side="players").with_sheet(system, own),
        Token("Guard 4" if secrets else "Guard 1", (0, -7), facing=3).with_sheet(system, theirs),
        Token("Traitor" if secrets else "Captain", (4, -9), facing=3, alias="Chief").with_sheet(system, theirs),
    ]
    cover = (WALL,)
    if secrets:
        tokens[2] = replace(tokens[2], notes="Will run")
        key, speeds = SPEED[system]
        for n, (place, fast, at) in enumerate(secrets["lurkers"]):
            walled = fog == "sight" and n == 0
            lurker = Token(f"Guard {n + 1}", (30, at[1]) if walled else at, hidden=not walled)
            tokens.insert(place, lurker.with_sheet(system, with_value(sheet(system, 0), key, speeds[fast])))
        cover += (Cover(2, line=((-18, 9), (-12, 9)), hidden=True),)
        cover += (Cover(3, polygon=((40, 0), (44, 0), (44, 3)), material="crate"),) if fog == "sight" else ()
    tokens = tuple(replace(token, id=n + 1) for n, token in enumerate(tokens))
    switches = Switches(own_dice=("players", "foes"))
    return Session(Encounter(Scene(system, cover=cover, tokens=tokens, fog=fog, switches=switches)))


def by_role(session, role):
    seen = (token for token in session.scene.tokens if is_seen(session.scene, token))
    return next((token for token in seen if (token.alias or token.name).startswith(role)), None)


def frame(session):
    return player_frame(session.encounter, last_shapes(session.history))


def finish(session, seed):
    """Both fights get the same dice for the same purpose."""
    for _ in range(300):
        if not (question := session.question):
            break
        dice = Random(f"{seed}{question.purpose}{question.key.rpartition('/')[2]}")
        session.roll(str(question.dice.roll(dice) if question.dice else question.default))
    if session.action:
        session.roll()
    session.cancel()


def outcome(session):
    """What anyone at the table would know, told without the code under test."""
    scene, resolved = session.scene, session.history.present.resolved
    figures = [by_role(session, role) for role in PUBLIC]
    states = [
        each and (each.hex, each.posture, each.conditions, status.health_word, each.side == "players" and status)
        for each in figures
        for status in [each and session.system.status(scene, each)]
    ]
    ids = {0, *(each.id for each in figures if each)}
    drawn, asked = (resolved.shapes, resolved.asked) if resolved else ((), ())
    landed = [shape.at for shape in drawn if isinstance(shape, Marker) and not shape.betrays]
    landed += [shape.points for shape in drawn if isinstance(shape, Line) and shape.arrow and shape.label]
    return states, landed, [question.purpose for question, _ in asked if int(question.key.split("/")[1]) in ids]


def act(session, actor, deed, mark, seed):
    """Returns the frame while the action waits for its dice."""
    system, target = session.system, by_role(session, mark)
    options = system.options_type()
    if deed in ("shoot", "lob"):
        aim = {"targets": (target.id,)} if deed == "shoot" else {"hexes": (target.hex,)}
        action = system.draft(session.scene, Action(actor.id, "shoot", options, turn_to_face=True, **aim))
    elif deed == "move":
        action = Action(actor.id, "move", options, hexes=((actor.hex[0], actor.hex[1] + 1),))
    else:
        action = Action(actor.id, deed, options, targets=(target.id,) if deed == "aim" else ())
    session.declare(action)
    waiting = frame(session) if session.action else None
    finish(session, seed)
    return waiting


def next_public_turn(session, seed):
    """Whatever the unseen do in their turns, the players' frame is already that of the next figure in sight."""
    frames = []
    for _ in range(3 * len(session.scene.tokens)):
        session.declare(Action(0, END_TURN))
        finish(session, seed)
        active = session.scene.token(session.encounter.turn.active)
        frames.append(frame(session))
        if is_seen(session.scene, active):
            return active, frames
        for deed in ("move", "aim", "ready"):
            act(session, active, deed, "Ash", seed)
            frames.append(frame(session))
    raise AssertionError("no figure in sight gets a turn")


def compare(system, fog, weapon, secrets, script):
    """Returns how many actions were compared before the fights came out differently."""
    plain, secret = fight(system, fog, weapon), fight(system, fog, weapon, secrets)
    assert frame(plain) == frame(secret)
    for n, (deed, seed) in enumerate(script):
        if all(plain.system.status(plain.scene, token).out for token in plain.scene.tokens):
            return n
        (actor, [expected]), (twin, frames) = next_public_turn(plain, seed), next_public_turn(secret, seed)
        if outcome(plain)[0] != outcome(secret)[0]:
            return n
        assert frames[-1] == expected
        assert all(each == frames[0] for each in frames[:-1])
        assert [(place.name, place.active) for place in frames[0].order] == [(p.name, p.active) for p in expected.order]
        assert frames[0].round == expected.round
        mark = "Guard" if actor.side == "players" else "Ash"
        assert act(plain, actor, deed, mark, seed) == act(secret, twin, deed, mark, seed)
        if outcome(plain) != outcome(secret):
            return n
        assert frame(plain) == frame(secret)
    return len(script)


LURKER = st.tuples(st.integers(0, 4), st.booleans(), st.sampled_from([(0, -4), (-12, -3), (90, -9), (2, 8), (1, -9)]))
SECRETS = st.fixed_dictionaries(
    {"better": st.booleans(), "lurkers": st.lists(LURKER, max_size=3, unique_by=lambda x: x[2])}
)
SCRIPT = st.lists(
    st.tuples(st.sampled_from(["shoot", "shoot", "lob", "aim", "move"]), st.integers(0, 99)), min_size=3, max_size=6
)


@pytest.mark.parametrize("system", SYSTEMS)
@settings(max_examples=8, phases=[Phase.generate])
@given(fog=st.sampled_from(["off", "sight"]), weapon=st.integers(0, 40), secrets=SECRETS, script=SCRIPT)
def test_secrets_leave_no_trace(system, fog, weapon, secrets, script):
    compare(system, fog, weapon, secrets, script)


@pytest.mark.parametrize("system", SYSTEMS)
def test_the_comparison_lasts_through_a_round_of_attacks(system):
    secrets = {"better": False, "lurkers": [(0, True, (90, -9)), (3, False, (-12, -3))]}
    assert compare(system, "sight", 0, secrets, [("shoot", n) for n in range(5)]) == 5


@pytest.mark.parametrize("system", SYSTEMS)
def test_an_unseen_move_does_not_open_the_fight(system):
    session = fight(system, "off", 0, {"better": False, "lurkers": [(4, True, (-12, -3))]})
    lurker, before = session.scene.tokens[4], frame(session)
    act(session, lurker, "move", "Ash", 1)
    assert session.scene.token(lurker.id).hex == (-12, -2)
    assert frame(session) == before
    act(session, by_role(session, "Ash"), "move", "Guard", 1)
    assert frame(session).round == 1
