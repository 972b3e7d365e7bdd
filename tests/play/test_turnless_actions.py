"""A called roll or quick damage is nobody's turn."""

from random import Random

import pytest

from tacmap.play.run.perform import automatic_answer, perform
from tacmap.play.state.encounter import Turn
from tacmap.rules.api.action import Action
from tacmap.schema import replace
from tests.playing import encounter_of

CALLED = [("gurps", "check"), ("gurps", "harm"), ("fudge", "check"), ("fudge", "wound")]
CALLED += [("inquisitor", "check"), ("inquisitor", "damage")]


@pytest.mark.parametrize("turn", [Turn(), Turn(free=True), Turn(2, active=2, free=True)])
@pytest.mark.parametrize(("system", "kind"), CALLED)
def test_it_begins_no_turn_unless_it_is_a_files_step(system, kind, turn):
    before = replace(encounter_of(system=system, tokens=[{"name": "Ash"}, {"name": "Bo", "hex": [3, 0]}]), turn=turn)
    random = Random(1)
    called, step = (
        perform(before, Action(1, kind), {}, lambda asked: automatic_answer(asked, random), as_step=as_step)
        for as_step in (False, True)
    )
    assert called.refusal is None
    assert called.encounter.log
    assert called.encounter.turn == turn
    assert step.encounter.turn.active == 1
