"""A fight played as the window plays it, by drags."""

from tacmap.play.run.perform import END_TURN, perform, plan_of
from tacmap.rules.api.action import Action, Gesture
from tacmap.rules.gurps.model.sheet import sheet_of
from tacmap.rules.gurps.system import SYSTEM
from tacmap.schema import replace, with_value
from tacmap.text import render
from tests.playing import encounter_of, log_of


class Table:
    """The first token is figure 1, and has the first turn. Every attack misses unless answers say otherwise."""

    def __init__(self, *tokens, **more):
        self.encounter = encounter_of(tokens=tokens, **more)
        for token in self.scene.tokens:
            self.put(SYSTEM.equipped(token))
        self.end_turn()

    @property
    def scene(self):
        return self.encounter.scene

    @property
    def log(self):
        return log_of(self.encounter)

    def put(self, token):
        self.encounter = replace(self.encounter, scene=self.scene.with_token(token))

    def id_of(self, name, actor=1):
        sheet = sheet_of(self.scene.token(actor))
        return next(each.id for each in (*sheet.weapons, *sheet.melee) if each.name == name)

    def pick(self, name, at_once=False):
        self.put(SYSTEM.with_weapon_in_hand(self.scene.token(1), self.id_of(name), at_once))

    def status(self, actor=1):
        return SYSTEM.status(self.scene, self.scene.token(actor))

    def hands(self):
        return [render(each.holds) for each in self.status().hands]

    def drag(self, weapon=None, actor=1, target=2, options=None):
        action = SYSTEM.draft(self.scene, Gesture(actor, weapon and self.id_of(weapon, actor), (target,)))
        for key, value in (options or {}).items():
            action = replace(action, options=with_value(action.options, key, value))
        return action

    def plan(self, action):
        return plan_of(self.scene, action)

    def warnings(self, action):
        return [render(each) for each in self.plan(action).warnings]

    def do(self, action, **answers):
        answers = {"attack": 16, **answers}

        def source(question):
            return answers.get(question.purpose, question.default if question.choices else 10)

        outcome = perform(self.encounter, action, {}, source)
        assert outcome.refusal is None, render(outcome.refusal)
        self.encounter = outcome.encounter
        return [question for question, _ in outcome.resolution.asked]

    def end_turn(self):
        self.do(Action(0, END_TURN))
