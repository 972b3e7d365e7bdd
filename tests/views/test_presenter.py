"""The presenter decides what the players see with no window at all."""

import pytest

from tacmap.play.run.session import Session
from tacmap.rules.api.action import Action, Gesture
from tacmap.rules.gurps.display import attack_plan
from tacmap.text import t
from tacmap.views.presenter import Presenter
from tests.playing import encounter_of

PISTOL = {"name": "Pistol", "skill": 12, "damage": "2d pi", "range": "100/1000"}
TOKENS = [
    {"name": "Ash", "hex": [0, 0], "side": "players", "sheet": {"weapons": [PISTOL]}},
    {"name": "Guard", "hex": [0, -5], "facing": 3},
]


@pytest.fixture
def table():
    session = Session(encounter_of(tokens=TOKENS))
    presenter = Presenter(session, pytest.fail)
    presenter.is_open = True
    session.listeners.append(lambda: presenter.catch_up(live=True))
    presenter.catch_up(live=True)
    return session, presenter


def test_a_frozen_picture_shows_nothing_new_until_it_is_let_go(table):
    session, presenter = table
    presenter.frozen, before = True, presenter.showing().frame
    session.declare(Action(1, "move", hexes=((0, -1),)))
    assert presenter.showing().frame is before
    presenter.frozen = False
    presenter.catch_up(live=True)
    assert presenter.showing().frame != before


def test_a_new_map_draws_the_curtain(table):
    session, presenter = table
    session.commit(t("history.import", "Import"), session.scene.with_map(darkness=3))
    session.history.mark_new_map()
    presenter.curtain_new_map()
    assert presenter.showing().frame is None


def test_a_plain_shots_odds_are_worked_out_once_for_each_window(table, monkeypatch):
    session, presenter = table
    calls, odds_of = [], attack_plan.odds_of
    monkeypatch.setattr(attack_plan, "odds_of", lambda *given: calls.append(given) or odds_of(*given))
    action = session.system.draft(session.scene_for(1), Gesture(1, targets=(2,)))
    previewed = session.plan_of(action)
    session.declare(action)
    assert session.plan is previewed and presenter.frame.cards[0].need == session.question.need
    session.roll(everything=True)
    assert session.action is None and len(calls) == 2
