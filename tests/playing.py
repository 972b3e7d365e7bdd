"""Builds and plays encounters from the same JSON that a GM would type."""

import json
from random import Random

from tacmap.files.format.decode import decode
from tacmap.play.run.steps import play_steps, result_json
from tacmap.play.state.encounter import Pending
from tacmap.rules.api.registry import system_of
from tacmap.rules.common.weapon_lists import generic_weapons
from tacmap.schema import replace
from tacmap.text import render, verbatim


def encounter_of(**document):
    return decode(json.loads(json.dumps(document)), None, {})[0]


def played(seed=1, folder=None, **document):
    """The encounter after its steps, and each step's outcome. Files that it names are in `folder`."""
    return play_steps(*decode(json.loads(json.dumps(document)), folder, {}), Random(seed))


def run(seed=1, **document):
    """What `tacmap run --json` prints."""
    return json.loads(json.dumps(result_json(*played(seed, **document))))


def log_of(encounter, public=False):
    texts = [line.public if public else line.text for line in encounter.log]
    return "\n".join(render(text) for text in texts if text)


def rolls(step, key):
    """A step's rolls for a purpose ("attack"), or for a purpose and a figure ("attack:Guard")."""
    purpose, _, figure = key.partition(":")
    return [roll for roll in step["rolls"] if roll["for"] == purpose and figure in ("", roll["on"])]


def needs(step, key):
    return [roll["need"] for roll in rolls(step, key)]


def injuries(step, figure):
    return [hit["injury"] for hit in step["hits"] if hit["on"] == figure and hit["injury"] > 0]


def armed(scene, weapon=None):
    """Every token has a default sheet and one weapon: this, or the system's pistol."""
    sheet = system_of(scene).sheet_type(weapons=(weapon or generic_weapons(scene.system)[0],))
    return replace(scene, tokens=tuple(token.with_sheet(scene.system, sheet) for token in scene.tokens))


def correct(session, key, total):
    """Plays the last action again with another total for one roll."""
    last = session.history.present.resolved
    answers = {question.key: answer for question, answer in last.asked}
    session.replay(verbatim("Correct"), last.before, [Pending(last.action, {**answers, key: total})])
