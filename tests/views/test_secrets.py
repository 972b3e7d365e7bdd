"""Two fights that differ only in their secrets are played side by side, and must look the same to the players."""

from random import Random
from typing import get_args

import pytest
from hypothesis import Phase, assume, given, settings
from hypothesis import strategies as st

from tacmap.play.knowledge.audience import is_seen
from tacmap.play.run.perform import END_TURN
from tacmap.play.run.session import Session
from tacmap.play.state.encounter import Encounter, Turn
from tacmap.play.state.history import Resolved
from tacmap.rules.api.action import Action, Gesture
from tacmap.rules.api.registry import SYSTEMS, system_named
from tacmap.rules.api.shapes import Line, Marker
from tacmap.rules.common.weapon_lists import generic_weapons
from tacmap.rules.engine.dice import THREE_D
from tacmap.rules.engine.modifiers import Modifier
from tacmap.rules.engine.resolution import Question
from tacmap.scene import Cover, GmModifier, Knowledge, Map, Scene, Switches, Token
from tacmap.scene.light import CarriedLight
from tacmap.scene.map import Level
from tacmap.schema import read, replace, to_json, with_value
from tacmap.schema.record import hints_of
from tacmap.text import verbatim
from tacmap.views.players import player_frame, watched_frame
from tacmap.views.telling.roll_cards import roll_cards

PUBLIC = ("Ash", "Bo", "Guard", "Chief")
BETTER = {
    "gurps": ({"dr": 1, "dodge": 9}, {"skill": 15}),
    "fudge": ({"ddf": 1, "dodge": "Good"}, {"skill": "Great"}),
    "inquisitor": ({"armour": 1, "bs": 61}, {}),
}
SPEED = {"gurps": ("speed", (2, 9)), "fudge": ("agility", ("Poor", "Superb")), "inquisitor": ("i", (10, 99))}
WALL = Cover(1, line=((20, -400), (20, 400)))
BEYOND_THE_WALL = (90, -9)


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
    return Session(
        Encounter(Scene(system, map=Map(cover=cover), knowledge=Knowledge(fog=fog), tokens=tokens, switches=switches))
    )


def by_role(session, role):
    seen = (token for token in session.scene.tokens if is_seen(session.scene, token))
    return next((token for token in seen if (token.alias or token.name).startswith(role)), None)


def frame(session):
    return watched_frame(session.encounter, session.history)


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


def told(status):
    """A status without the GM's buttons, which hold ids."""
    return replace(status, hands=()), [hand.holds for hand in status.hands]


def outcome(session):
    """What anyone at the table would know, told without the code under test."""
    scene, resolved = session.scene, session.history.present.resolved
    figures = [by_role(session, role) for role in PUBLIC]
    states = [
        each and (each.hex, each.posture, each.conditions, status.health_word, each.side == "players" and told(status))
        for each in figures
        for status in [each and session.system.status(scene, each)]
    ]
    ids = {0, *(each.id for each in figures if each)}
    drawn, asked = (resolved.shapes, resolved.asked) if resolved else ((), ())
    landed = [shape.at for shape in drawn if isinstance(shape, Marker) and not shape.betrays]
    landed += [shape.points for shape in drawn if isinstance(shape, Line) and shape.arrow and shape.label]
    lines = list(session.encounter.log)[len(resolved.before.log) :] if resolved else []
    falls = sum(line.text.id == "inq.falls" for line in lines)  # A fall and a dive leave the same posture.
    return states, landed, falls, [question.purpose for question, _ in asked if int(question.key.split("/")[1]) in ids]


def act(session, actor, deed, mark, seed):
    """Returns the frame while the action waits for its dice."""
    system, target = session.system, by_role(session, mark)
    if deed in ("shoot", "lob"):
        aim = {"targets": (target.id,)} if deed == "shoot" else {"hexes": (target.hex,)}
        action = system.draft(session.scene, Gesture(actor.id, **aim))
    elif deed == "move":
        action = Action(actor.id, "move", hexes=((actor.hex[0], actor.hex[1] + 1),))
    else:
        action = Action(actor.id, deed, targets=(target.id,) if deed == "aim" else ())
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


def alike_through(plain, secret, deed, seed):
    """Plays one action in both fights and compares every frame. False if the action itself came out differently."""
    (actor, [expected]), (twin, frames) = next_public_turn(plain, seed), next_public_turn(secret, seed)
    if outcome(plain)[0] != outcome(secret)[0]:
        return False
    assert frames[-1] == expected
    assert all(each == frames[0] for each in frames[:-1])
    assert [(place.name, place.active) for place in frames[0].order] == [(p.name, p.active) for p in expected.order]
    assert frames[0].round == expected.round
    mark = "Guard" if actor.side == "players" else "Ash"
    deed = deed if by_role(plain, mark) else "move"  # Smoke can leave nobody to shoot at.
    assert act(plain, actor, deed, mark, seed) == act(secret, twin, deed, mark, seed)
    if outcome(plain) != outcome(secret):
        return False
    assert frame(plain) == frame(secret)
    return True


def can_change_the_fight(secrets):
    """Better armour stops a bullet, and a lurker on this side of the wall can catch one."""
    return secrets["better"] or any(at != BEYOND_THE_WALL for _, _, at in secrets["lurkers"])


def compare(system, fog, weapon, secrets, script):
    """Returns how many actions came out alike, and so were compared in full.

    Fights that part without a secret to explain it fail. Others start afresh, so the whole script is always played.
    """
    alike, fights = 0, None
    for deed, seed in script:
        plain, secret = fights = fights or (fight(system, fog, weapon), fight(system, fog, weapon, secrets))
        assert frame(plain) == frame(secret)
        if alike_through(plain, secret, deed, seed):
            alike += 1
            if all(plain.system.status(plain.scene, token).out for token in plain.scene.tokens):
                fights = None
        else:
            assert can_change_the_fight(secrets), f"the fights parted at {deed!r}, and no secret explains it"
            fights = None
    return alike


LURKER = st.tuples(
    st.integers(0, 4), st.booleans(), st.sampled_from([(0, -4), (-12, -3), BEYOND_THE_WALL, (2, 8), (1, -9)])
)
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
    assume(compare(system, fog, weapon, secrets, script))  # If nothing came out alike, another example is drawn.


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


PRIVACY = {name: getattr((None, *get_args(hint))[-1], "privacy", None) for name, hint in hints_of(Token).items()}
OTHER_VALUES = {
    "name": "Traitor",
    "hex": (3, -5),
    "id": 77,
    "facing": 1,
    "side": "players",
    "posture": "prone",
    "stance": "watching",
    "firing": True,
    "hidden": True,
    "alias": "Stranger",
    "altitude": 2.0,
    "radius": 1,
    "level": "Roof",
    "vehicle": 2,
    "minor": True,
    "notes": "Will run",
    "conditions": ("bribed",),
    "modifiers": (GmModifier(2, "Blessed"),),
    "portrait": "f" * 64,
    "source": "traitor.gcs",
    "light": CarriedLight(radius=9),
    "flash": True,
    "goggles": 9,
    "thermal": True,
    "goggles_on": False,
    "drawn_as": "dragon",
}
AIMING = {
    "gurps": {"state": {"aim": {"weapon": 0, "target": 1}}},
    "fudge": {"aim": {"weapon": 0, "target": 1, "at": [0, -7]}},
    "inquisitor": {"aim": {"weapon": 0, "target": 1, "hex": [0, 0]}},
}
SUBJECTS = {
    "foe": ({}, {"private", "by_the_rules"}),
    "aliased foe": ({"alias": "Chief"}, {"private", "by_the_rules", "public_unless_aliased"}),
    "hidden figure": ({"hidden": True}, set(PRIVACY.values())),
    "hidden vehicle's rider": ({"vehicle": 3}, set(PRIVACY.values())),
}
"""What makes the guard each of these, and the kinds of field that the players must then not learn."""


def frame_with(system, fog, **fields):
    """The players' frame, with a guard who has these fields, or with none if he is `absent`."""
    guard = Token("Guard", (0, -7), id=4, facing=3).with_sheet(system, sheet(system, 0))
    tokens = (
        Token("Ash", id=1, side="players").with_sheet(system, sheet(system, 0)),
        Token("Cart", (-4, -3), id=2, side="neutral"),
        Token("Van", (0, -7), id=3, hidden=True),
        *(() if fields.pop("absent", False) else (replace(guard, **fields),)),
    )
    return player_frame(Encounter(Scene(system, Map(levels=(Level("Roof", 3),)), tokens, knowledge=Knowledge(fog))))


def aiming_sheet(system):
    """Better in every way, otherwise armed, and with an aim, which is a private badge in each system."""
    return read(to_json(sheet(system, 1, better=True)) | AIMING[system], system_named(system).sheet_type)


def test_every_field_of_a_token_is_declared_public_or_private_and_is_varied_here():
    assert [name for name, privacy in PRIVACY.items() if privacy is None] == []
    assert {*OTHER_VALUES, "sheets"} == set(PRIVACY)


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("fog", ["off", "sight"])
@pytest.mark.parametrize("subject", SUBJECTS)
def test_no_private_field_changes_the_players_frame(system, fog, subject):
    (own, secret_kinds), values = SUBJECTS[subject], OTHER_VALUES | {"sheets": {system: aiming_sheet(system)}}
    secrets = {name: value for name, value in values.items() if PRIVACY[name] in secret_kinds and name not in own}
    expected = frame_with(system, fog, **own)
    assert (expected == frame_with(system, fog, absent=True)) == subject.startswith("hidden")
    assert [name for name in secrets if frame_with(system, fog, **own, **{name: secrets[name]}) != expected] == []
    assert frame_with(system, fog, **own, **secrets) == expected


@pytest.mark.parametrize("system", SYSTEMS)
def test_the_varied_sheet_raises_a_private_badge(system):
    guard = Token("Guard", (0, -7), id=4).with_sheet(system, aiming_sheet(system))
    badges = system_named(system).status(Scene(system, tokens=(guard,)), guard).badges
    assert badges and not any(badge.public for badge in badges)


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("name", [name for name, privacy in PRIVACY.items() if str(privacy).startswith("public")])
def test_every_public_field_shows(system, name):
    assert frame_with(system, "off", **{name: OTHER_VALUES[name]}) != frame_with(system, "off")


def duel(system, *others, cover=(), fog="off", guard=(0, -4), better=False, weapon=0, **ash):
    """Ash, whose turn it is, and a guard. Every roll is typed."""
    tokens = (
        Token("Ash", id=1, side="players", **ash).with_sheet(system, sheet(system, 0)),
        Token("Guard", guard, id=2, facing=3).with_sheet(system, sheet(system, weapon, better)),
        *others,
    )
    scene = Scene(system, Map(cover=cover), tokens, (), Switches(own_dice=("players", "foes")), Knowledge(fog))
    return Session(Encounter(scene, Turn(1, 1)))


def aimed(session, actor=1, target=2):
    session.declare(session.system.draft(session.scene, Gesture(actor, targets=(target,))))
    return session


def trails(session):
    return [shape.points for shape in frame(session).map.shapes if isinstance(shape, Line) and shape.trail]


IN_THE_WAY = Token("Lurker", (0, -2), id=3, hidden=True)
HIDDEN_WALL = Cover(9, line=((-2, -3.4), (2, -3.4)), height=1.1, hidden=True)


@pytest.mark.parametrize("system", SYSTEMS)
def test_the_number_on_a_card_counts_no_hidden_figure_or_cover_and_no_foes_skill(system):
    plain = frame(aimed(duel(system)))
    assert plain.cards[0].need is not None
    assert frame(aimed(duel(system, IN_THE_WAY))) == plain
    assert frame(aimed(duel(system, cover=(HIDDEN_WALL,)))) == plain
    assert frame(aimed(duel(system, better=True))) == plain


def test_the_hidden_figure_in_that_test_does_change_the_real_number():
    assert aimed(duel("gurps", IN_THE_WAY)).question.need < aimed(duel("gurps")).question.need


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_foes_attack_shows_the_same_cards_whatever_its_skill(system):
    names = [each.name for each in generic_weapons(system)]
    weapon = names.index("Spear") if system == "fudge" else 0  # Fudge opposes a throw with a dodge, but not a bullet.
    sessions = [aimed(duel(system, better=better, weapon=weapon), 2, 1) for better in (False, True)]
    compared = 0
    while all(each.question for each in sessions) and len({each.question.key for each in sessions}) == 1:
        assert frame(sessions[0]).cards == frame(sessions[1]).cards
        compared += any(card.dice for card in frame(sessions[0]).cards)
        for each in sessions:
            asked = each.question
            good = {"gurps": 8, "fudge": 3, "inquisitor": 20}[system]
            each.roll(str(good if asked.purpose == "attack" else asked.dice.least if asked.dice else asked.default))
    assert compared


def card_for(*lines, need, at_least=False):
    session = duel("gurps")
    asked = Question("k", "dodge", verbatim("Dodge"), "players", THREE_D, need, by=1, on=1, modifiers=lines)
    waiting = Resolved(session.encounter, Action(0, END_TURN), (), (), None)
    return roll_cards(waiting, session.scene, replace(asked, at_least=at_least))[0]


def test_a_secret_modifier_is_left_out_of_the_card_and_its_number():
    base, trick = Modifier("base", 9, verbatim("Dodge"), base=True), Modifier("x", -2, verbatim("Feint"), secret=True)
    assert card_for(base, trick, need=7) == card_for(base, need=9)
    assert card_for(base, trick, need=11, at_least=True) == card_for(base, need=9, at_least=True)
    assert card_for(base, replace(trick, base=True), need=7).need is None
    assert card_for(need=7).need is None


def test_the_gms_reason_for_a_modifier_is_not_on_the_card():
    cards = [frame(aimed(duel("gurps", modifiers=(GmModifier(-2, why),)))).cards for why in ("Cursed", "Poisoned")]
    assert cards[0] == cards[1] != frame(aimed(duel("gurps"))).cards


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_roll_at_an_unseen_figure_has_no_card(system):
    assert frame(aimed(duel(system, IN_THE_WAY), 1, 3)) == frame(duel(system))


@pytest.mark.parametrize("system", SYSTEMS)
def test_reach_betrays_no_hidden_figure_cover_or_secret_door(system):
    open_ground = frame(duel(system)).reach
    assert IN_THE_WAY.hex in open_ground
    assert frame(duel(system, IN_THE_WAY, cover=(replace(HIDDEN_WALL, height=3),))).reach == open_ground
    walls = (Cover(1, line=((-40, 1.5), (-1, 1.5))), Cover(2, line=((1, 1.5), (40, 1.5))))
    gap = ((-1, 1.5), (1, 1.5))
    walled = frame(duel(system, cover=(*walls, Cover(3, line=gap)))).reach
    assert frame(duel(system, cover=(*walls, Cover(3, line=gap, material="wooden_door", secret=True)))).reach == walled
    assert set(walled) < set(open_ground)


@pytest.mark.parametrize("system", SYSTEMS)
def test_reach_is_only_for_their_own_figure_and_on_known_ground(system):
    session = duel(system, cover=(Cover(1, line=((-1, 1.5), (1, 1.5))),), fog="sight")
    seen = frame(session)
    assert seen.fog.known.holds(session.scene.grid.centres(seen.reach)).all()
    assert set(seen.reach) < set(session.system.reach(session.scene, session.scene.token(1)))
    assert player_frame(replace(session.encounter, turn=Turn(1, 2))).reach == ()


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_trail_shows_only_where_the_mover_was_in_sight(system):
    session = duel(system, cover=(Cover(1, line=((-30, -2), (-0.3, -2))),), fog="sight", guard=(-4, -2))
    session.declare(Action(2, "move", hexes=((1, -5),), force=True))
    finish(session, 1)
    [trail], grid = trails(session), session.scene.grid
    assert trail[-1] == grid.centre((1, -5)) and 1 < len(trail) < 6
    for point in trail:
        there = replace(session.scene.token(2), hex=grid.hex_at(point))
        assert is_seen(session.scene.with_token(there), there)


def test_unhiding_a_figure_shows_neither_its_trail_nor_its_marks():
    session = duel("gurps", IN_THE_WAY)
    session.declare(Action(3, "move", hexes=((2, -3),), force=True))
    finish(session, 1)
    assert session.scene.token(3).hex == (2, -3)
    session.commit(verbatim("Show"), session.scene.with_token(replace(session.scene.token(3), hidden=False)))
    assert frame(session).map.shapes == ()


@pytest.mark.parametrize("system", SYSTEMS)
def test_only_their_own_figures_have_supplies_and_numbers(system):
    entries = {entry.name: entry for entry in frame(duel(system)).order}
    assert entries["Ash"].supplies
    assert entries["Guard"].supplies == entries["Guard"].numbers == entries["Guard"].conditions == ()
