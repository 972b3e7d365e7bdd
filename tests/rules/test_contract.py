"""What the window and the files rely on from every rule system, tested through the protocol alone."""

import json
from itertools import product
from random import Random
from types import NoneType
from typing import get_args, get_type_hints

import pytest
from msgspec import structs

from tacmap.files.format.decode import decode
from tacmap.files.format.encode import encode
from tacmap.play.run.perform import END_TURN, automatic_answer, perform, plan_of, verdict_of
from tacmap.play.run.session import Session
from tacmap.play.run.turns import without_tokens
from tacmap.play.setup.editing import with_weapon_value, without_weapon
from tacmap.play.state.encounter import Encounter, Pending
from tacmap.rules.api.action import Action, Gesture
from tacmap.rules.api.registry import SYSTEMS, system_named
from tacmap.rules.common.weapon_lists import generic_weapons
from tacmap.rules.engine.dispatch import NoOptions, read_options
from tacmap.rules.engine.modifiers import total
from tacmap.scene import Cover, GmModifier, Map, Scene, Switches, Token
from tacmap.scene.edits import add_cover, add_token, remove_cover, remove_tokens
from tacmap.scene.token import POSTURES, STANCES
from tacmap.schema import InputError, Record, controls_of, read, replace, to_json, with_value
from tacmap.schema.record import hints_of
from tacmap.text import Text, render, t
from tacmap.ui.features.attack.body_plans import plan_for
from tests.playing import correct

SHOOTER, TARGET, SHELTERED, FRIEND, SHEETLESS = 1, 2, 3, 4, 5
WALL = Cover(1, line=((2, -7.4), (6, -7.4)), material="low_brick_wall")
EDIT = t("test.edit", "Edit")
RANDOM_MOVES = 50


@pytest.fixture(params=SYSTEMS)
def system(request):
    return system_named(request.param)


def scene_of(system, weapons=None, **switches):
    sheet = system.sheet_type(weapons=generic_weapons(system.id)[:1] if weapons is None else weapons)
    armed = (
        Token("Shooter", (0, 0), SHOOTER, side="players"),
        Token("Target", (0, -8), TARGET, facing=3),
        Token("Sheltered", (4, -10), SHELTERED, facing=3),
        Token("Friend", (-2, -2), FRIEND, side="players"),
    )
    tokens = (*(token.with_sheet(system.id, sheet) for token in armed), Token("Sheetless", (2, -9), SHEETLESS))
    return Scene(system.id, map=Map(cover=(WALL,)), tokens=tokens, switches=Switches(**switches))


def drag(system, scene, actor=SHOOTER, **fields):
    fields = fields or {"targets": (TARGET,)}
    return system.draft(scene, Gesture(actor, **fields))


def options_types(system):
    return {rule.options for rule in system.actions.values()}


def aiming(system, **switches):
    """A session with a plain shot in hand."""
    session = Session(Encounter(scene_of(system, malfunctions=False, **switches)), Random(1))
    session.declare(drag(system, session.scene))
    assert not session.plan.refusals
    return session


def surest_hit(session):
    """The attack dice hit at one end of their range or the other, depending on the system."""
    dice = session.question.dice
    return dice.most if dice.lowest < 0 else dice.least


def first_attack(session, action=None, shown=None):
    def source(question):
        if question.purpose == "attack":
            return question.dice.least if shown is None else shown
        return question.dice.most if question.dice else question.default

    outcome = perform(replace(session.encounter, pending=None), action or session.action, {}, source)
    return next(roll for roll in outcome.resolution.rolls if roll.question.purpose == "attack")


def reopened(encounter):
    return decode(json.loads(json.dumps(encode(encounter), allow_nan=False)), None, {})[0]


def texts_in(value):
    if isinstance(value, Text):
        yield value
    elif isinstance(value, tuple):
        for item in value:
            yield from texts_in(item)
    else:
        for field in getattr(value, "__struct_fields__", ()):
            yield from texts_in(getattr(value, field))


def assert_readable(value):
    for text in texts_in(value):
        assert "{" not in render(text), text.id


def assert_sound(plan, action):
    assert_readable(plan)
    assert len({line.key for line in plan.modifiers}) == len(plan.modifiers)
    drawn = [part for location in plan.locations for part in location.parts]
    assert set(drawn) <= set(plan_for(drawn).parts)
    assert all(control.key.partition(".")[0] in action.options.__struct_fields__ for control in plan.controls)
    if odds := plan.odds:
        assert all(-1e-9 <= chance <= 1 + 1e-9 for chance in (odds.hit, odds.landed, odds.drop or 0, *odds.injury))
        assert not odds.injury or sum(odds.injury) == pytest.approx(1)


def test_a_shooter_turns_to_the_nearest_part_of_a_long_wall(system):
    scene = scene_of(system, malfunctions=False).with_map(cover=(Cover(1, line=((-1, 3), (90, 3))),))
    outcome = perform(Encounter(scene), drag(system, scene, cover=1), {}, lambda q: automatic_answer(q, Random(1)))
    assert outcome.encounter.scene.token(SHOOTER).facing == 3


def test_editing_a_weapon_changes_nothing_else(system):
    scene = scene_of(system, generic_weapons(system.id)[:2])
    before = system.status(scene, scene.token(SHOOTER))
    after = system.status(scene, with_weapon_value(scene.token(SHOOTER), system.id, 1, "name", "Spare"))
    renamed = (before.weapons[0], replace(before.weapons[1], name="Spare"))
    assert replace(after, hands=()) == replace(before, weapons=renamed, hands=())
    assert [each.holds for each in after.hands] == [each.holds for each in before.hands]


def test_an_unfinished_end_of_turn_reads_back(system):
    encounter = Encounter(scene_of(system), pending=Pending(Action(0, END_TURN), {"recover/1/1": 9}))
    assert reopened(encounter) == encounter


def records_in(hint):
    if isinstance(hint, type) and issubclass(hint, Record):
        yield hint
        parts = hints_of(hint).values()
    else:
        parts = get_args(hint)
    for part in parts:
        yield from records_in(part)


def test_a_saved_field_that_can_be_empty_has_a_default(system):
    """A null in a file reads as a field left out."""
    for top in (system.sheet_type, *options_types(system), *system.effect_types):
        for record in records_in(top):
            hints = get_type_hints(record)
            required = [each.name for each in structs.fields(record) if each.required]
            assert not [name for name in required if NoneType in get_args(hints[name])], record


def test_a_check_agrees_with_the_plan_and_works_out_no_odds(system):
    scene = scene_of(system)
    for kind, fields in product(system.actions, ({}, {"targets": (SHELTERED,)}, {"hexes": ((0, -3),)})):
        action = Action(SHOOTER, kind, **fields)
        verdict, plan = verdict_of(scene, action), plan_of(scene, action)
        assert not getattr(verdict, "odds", None)
        assert all(getattr(verdict, key) == getattr(plan, key) for key in ("title", "refusals", "attack", "waits"))


def test_a_step_may_carry_another_actions_option_if_it_makes_sense_there(system):
    assert read_options(system.actions, "pass", {"Shots": 2}) == NoOptions()
    with pytest.raises(InputError, match="shots"):
        read_options(system.actions, "pass", {"shots": "many"})


def test_the_common_actions_are_there(system):
    assert {"shoot", "move", "aim", "ready", "pass"} <= set(system.actions)


def test_default_records_read_from_nothing(system):
    for kind in (system.sheet_type, system.weapon_type, *options_types(system)):
        assert read({}, kind) == kind()


def test_a_token_needs_no_sheet(system):
    scene = scene_of(system)
    token = scene.token(SHEETLESS)
    status = system.status(scene, token)
    assert (status.health, status.out, status.weapons) == (1, False, ())
    assert system.report(token)["ammo"] == {}
    assert system.reach(scene, token)
    assert plan_of(scene, drag(system, scene, targets=(SHEETLESS,))).odds.hit > 0


def test_every_record_and_every_form_control_gives_back_its_own_value(system):
    weapons = generic_weapons(system.id)
    for record in (system.sheet_type(), system.sheet_type(weapons=weapons), system.weapon_type(), *weapons):
        assert read(json.loads(json.dumps(to_json(record))), type(record)) == record
        assert controls_of(record)
        for control in controls_of(record):
            assert with_value(record, control.key, control.value) == record, control.key
            assert control.kind != "choice" or control.value in [choice.value for choice in control.choices]


def test_an_incomplete_action_is_planned_without_raising(system):
    scene = scene_of(system)
    marks = [{}, {"targets": (TARGET,)}, {"targets": (SHOOTER,)}, {"targets": (TARGET, SHELTERED)}, {"cover": WALL.id}]
    marks += [{"hexes": ((0, 0),)}, {"hexes": ((1, -4), (2, -4))}, {"targets": (TARGET,), "weapon": 99}]
    for actor, kind, fields in product((SHOOTER, SHEETLESS), system.actions, marks):
        action = Action(actor, kind, system.actions[kind].options(), **fields)
        assert_sound(plan_of(scene, action), action)


@pytest.mark.parametrize("kind", ["shoot", "move"])
def test_an_action_with_nothing_to_point_at_cannot_be_forced(system, kind):
    plan = plan_of(scene_of(system), Action(SHOOTER, kind))
    assert any(refusal.final for refusal in plan.refusals)


def test_every_weapon_can_be_dragged_onto_anything(system):
    marks = [{"targets": (SHELTERED,)}, {"targets": (TARGET, SHEETLESS)}, {"hexes": ((0, -5),)}, {"cover": WALL.id}]
    for weapon, fields in product(generic_weapons(system.id), marks):
        session = Session(Encounter(scene_of(system, (weapon,))), Random(1))
        session.declare(replace(drag(system, session.scene, weapon=0, **fields), force=True))
        if session.plan:
            assert_sound(session.plan, session.action)
        finish(session)
        assert reopened(session.encounter) == session.encounter


def test_the_need_is_the_sum_of_the_listed_modifiers(system):
    """Or its opposite, where the dice must make up a shortfall."""
    session = aiming(system)
    for extra in (0, -2):
        session.amend(replace(session.action, modifiers=(GmModifier(extra),)))
        question = first_attack(session).question
        assert question.need == total(session.plan.modifiers) * (-1 if question.dice.lowest < 0 else 1)


def test_switching_off_a_modifier_changes_the_odds(system):
    session = aiming(system)
    session.amend(replace(session.action, modifiers=(GmModifier(-2),)))
    before, action = session.plan, session.action
    for line in (line for line in before.modifiers if line.value and not line.base):
        session.amend(replace(action, off=(line.key,)))
        assert total(session.plan.modifiers) == total(before.modifiers) - line.value
        assert (session.plan.odds.hit - before.odds.hit) * line.value < 0, line.key


def test_the_shown_chance_is_the_resolvers(system):
    session = aiming(system, strays=False)
    start, roll = replace(session.encounter, pending=None), first_attack(session)

    def lands(shown):
        def source(question):
            if question.key == roll.question.key:
                return shown
            if question.dice:
                return question.dice.most
            return "none" if question.fits("none") else question.default

        return any(hit.on == "Target" for hit in perform(start, session.action, {}, source).resolution.hits)

    counted = sum(chance for shown, chance in roll.question.dice.outcomes() if lands(shown))
    assert 0 < counted < 1
    assert (session.plan.odds.hit, roll.chance) == pytest.approx((counted, counted))


def test_a_refusal_changes_nothing(system):
    start = Encounter(scene_of(system))
    for action in (
        drag(system, start.scene, SHEETLESS),
        Action(SHOOTER, "move", hexes=((0, 500),)),
    ):
        outcome = perform(start, action, {}, lambda _: None, new_turn=True)
        assert outcome.refusal and outcome.encounter == start
        session = Session(start)
        session.declare(action)
        session.roll(everything=True)
        assert session.plan.refusals and session.history.moments == [session.history.present]


def test_a_plain_move_needs_no_key(system):
    session = Session(Encounter(scene_of(system)))
    assert (0, -1) in system.reach(session.scene, session.scene.token(SHOOTER))
    session.declare(Action(SHOOTER, "move", hexes=((0, -1),)))
    assert (session.scene.token(SHOOTER).hex, session.pending) == ((0, -1), None)


def test_an_attack_is_one_key_and_one_undo_step(system):
    session = aiming(system)
    before = replace(session.encounter, pending=None)
    session.roll()
    after = session.encounter
    assert after.pending is None and after.log
    session.undo()
    assert session.encounter == before
    session.redo()
    assert session.encounter == after


def test_typed_dice_are_used_and_can_be_corrected(system):
    session = aiming(system, strays=False)
    question, hit, unhurt = session.question, surest_hit(session), system.report(session.scene.token(TARGET))
    assert question.purpose == "attack"
    with pytest.raises(InputError):
        session.roll(str(question.dice.most + 1))
    session.roll(str(hit))
    assert {asked.key: answer for asked, answer in session.history.present.resolved.asked}[question.key] == hit
    assert system.report(session.scene.token(TARGET)) != unhurt
    correct(session, question.key, question.dice.least + question.dice.most - hit)
    assert system.report(session.scene.token(TARGET)) == unhurt


def test_a_save_in_mid_attack_reopens_equal(system):
    """Not every weapon asks a second question, but some weapon of each system does."""
    interrupted = 0
    for weapon in generic_weapons(system.id):
        session = Session(Encounter(scene_of(system, (weapon,), own_dice=("players", "foes"))), Random(1))
        session.declare(drag(system, session.scene))
        if session.question and session.question.dice:
            session.roll(str(surest_hit(session)))
        interrupted += session.under_way
        other = Session(reopened(session.encounter), Random(2))
        assert (other.encounter, other.question) == (session.encounter, session.question)
        session.random = Random(2)
        assert finish(other) == finish(session)
    assert interrupted


def finish(session):
    """Rolls to the end, typing a number wherever only the GM can give one."""
    while session.progress:
        question = session.question
        session.roll("3" if question and not (question.dice or question.choices) else "", everything=True)
    session.cancel()
    return session.encounter


class RandomPlayer:
    """Does whatever the window lets a GM do, in no sensible order."""

    def __init__(self, system, seed):
        self.system, self.random = system, Random(seed)
        pick, library = self.random.sample, generic_weapons(system.id)
        optional = tuple(rule for rule in system.optional_rules if self.random.random() < 0.5)
        scene = scene_of(system, optional=optional)
        for token in scene.tokens[:-1]:
            sheet = system.sheet_type(weapons=tuple(pick(library, min(3, len(library)))))
            scene = scene.with_token(token.with_sheet(system.id, sheet))
        self.session = Session(Encounter(scene), Random(seed))

    def play(self):
        moves = (self.offer, self.attack, self.move, self.end_turn, self.edit)
        (move,) = self.random.choices(moves, (5, 5, 2, 3, 1))
        move(self.random.choice(self.session.scene.tokens))
        self.adjust()
        assert reopened(self.session.encounter) == self.session.encounter
        assert self.session.progress is None or self.session.progress.refusal is None
        finish(self.session)

    def figures(self, count=1):
        return tuple(token.id for token in self.random.sample(self.session.scene.tokens, count))

    def hexes(self, count=1):
        return tuple((self.random.randint(-3, 5), self.random.randint(-11, 1)) for _ in range(count))

    def offer(self, token):
        offers = self.system.offers(self.session.scene, token)
        assert sum(not offer.folded for offer in offers) <= 5
        assert_readable(offers)
        offer = self.random.choice(offers)
        picks = self.random.choice(("figure", "hex")) if offer.picks == "figure_or_hex" else offer.picks
        marks = {
            "figure": {"targets": self.figures()},
            "hex": {"hexes": self.hexes()},
            "hexes": {"hexes": self.hexes(2)},
        }
        self.session.declare(replace(offer.action, **marks.get(picks, {})))

    def attack(self, token):
        scene = self.session.scene
        marks = [
            *[{"targets": self.figures()}] * 3,
            {"targets": self.figures(2)},
            {"hexes": self.hexes()},
            {"cover": 1},
        ]
        weapon = self.random.choice((None, *range(len(self.system.status(scene, token).weapons))))
        self.session.declare(drag(self.system, scene, token.id, weapon=weapon, **self.random.choice(marks)))

    def move(self, token):
        (to,) = self.random.choices((*self.system.reach(self.session.scene, token), *self.hexes()))
        self.session.declare(Action(token.id, "move", hexes=(to,)))

    def end_turn(self, token):
        self.session.declare(Action(token.id, END_TURN))

    def edit(self, token):
        choice, scene = self.random.choice, self.session.scene
        edits = [
            replace(token, posture=choice(list(POSTURES)), stance=choice(list(STANCES))),
            replace(token, conditions=()),
        ]
        edits += [token.with_conditions(choice(list(self.system.conditions)))] if self.system.conditions else []
        if sheet := token.sheets.get(self.system.id):
            edits.append(token.with_sheet(self.system.id, replace(sheet, weapons=sheet.weapons[1:])))
        if len(scene.tokens) > 3 and self.random.random() < 0.2:
            self.session.commit(EDIT, without_tokens(self.session.encounter, {token.id}))
        else:
            self.session.commit(EDIT, scene.with_token(choice(edits)))

    def adjust(self):
        """Changes the action in hand through the panel."""
        for _ in range(2):
            if (plan := self.session.plan) is None:
                return
            action = self.session.action
            assert_sound(plan, action)
            ways = [each.options for each in (*plan.locations, *plan.alternatives) if each.options is not None]
            options = self.random.choice(ways) if ways and self.random.random() < 0.3 else action.options
            if plan.controls:
                control = self.random.choice(plan.controls)
                options = with_value(options, control.key, self.value_for(control))
            off = tuple(line.key for line in plan.modifiers if self.random.random() < 0.1)
            self.session.amend(replace(action, options=options, off=off, force=self.random.random() < 0.5))

    def value_for(self, control):
        def number():
            return self.random.randint(control.low, min(control.high, control.low + 12))

        if control.kind == "choice":
            return self.random.choice(control.choices).value
        if control.kind == "numbers":
            return tuple(number() for _ in control.choices)
        if control.kind == "number":
            return number()
        return not control.value if control.kind == "switch" else control.value


@pytest.mark.parametrize("seed", range(2))
def test_a_random_player_breaks_nothing(system, seed):
    player = RandomPlayer(system, seed)
    for _ in range(RANDOM_MOVES):
        player.play()
        scene = player.session.scene
        token = player.random.choice(scene.tokens)
        status = system.status(scene, token)
        assert 0 <= status.health <= 1
        assert_readable((status, system.overlays(scene, token), system.range_note(scene, token, 12)))
    assert_readable(player.session.encounter.log)
    assert reopened(player.session.encounter) == player.session.encounter
    assert len(player.session.history.moments) > RANDOM_MOVES / 3


@pytest.mark.parametrize("kind", ["aim", "watch"])
def test_an_aim_or_a_watch_follows_its_weapon_when_another_is_removed(system, kind):
    pistol = generic_weapons(system.id)[0]

    def busy(weapons):
        scene = scene_of(system, weapons)
        scene = scene.with_token(system.with_weapon_in_hand(scene.token(SHOOTER), 1))
        session = Session(Encounter(scene), Random(1))
        kinds = ("aim",) if kind == "aim" else ("wait", "watch", "overwatch")
        action = next(each.action for each in session.offers(SHOOTER) if each.action.kind in kinds)
        session.declare(replace(action, **({"targets": (TARGET,)} if kind == "aim" else {"hexes": ((0, -4),)})))
        session.roll(everything=True)
        return session.scene

    both, alone = busy((replace(pistol, name="Spare"), pistol)), busy((replace(pistol, id=1, item=1),))
    badges = system.status(alone, alone.token(SHOOTER)).badges
    assert badges if kind == "aim" else alone.effects
    left = without_weapon(both, both.token(SHOOTER), 0)
    assert (left.token(SHOOTER), left.effects) == (alone.token(SHOOTER), alone.effects)
    other = without_weapon(both, both.token(SHOOTER), 1)
    assert not other.effects
    assert kind != "aim" or system.status(other, other.token(SHOOTER)).badges != badges


def test_a_deleted_id_is_never_given_again(system):
    scene = remove_cover(remove_tokens(scene_of(system), [SHEETLESS]), [WALL.id])
    scene = decode(json.loads(json.dumps(encode(Encounter(scene)))), None, {})[0].scene
    assert add_token(scene, Token("Late", (5, 5))).tokens[-1].id > SHEETLESS
    assert add_cover(scene, [WALL]).cover[-1].id > WALL.id
