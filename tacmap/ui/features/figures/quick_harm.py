"""Damage and healing by hand, typed on the card."""

import re
from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from tacmap.rules.api.action import Action
from tacmap.rules.api.plan import Plan
from tacmap.rules.api.protocol import Offer
from tacmap.rules.engine.dispatch import with_default_options
from tacmap.schema import Choice, InputError, Record, plain, replace, with_value
from tacmap.text import LANGUAGES, render, t
from tacmap.ui.features.figures.running import Runner
from tacmap.ui.shell.language import tr, words
from tacmap.ui.shell.workspace import Notice, Workspace
from tacmap.ui.widgets.basic import CommandField, back_to_the_map, button, row, tip

_DAMAGE, _HEALING = ("harm", "wound", "damage"), ("heal",)
"""The kinds of action by which the systems deal damage and heal."""


def _aimed(typed: str, options: Record, plan: Plan) -> tuple[str, Record]:
    """Moves a hit location, in any language, from the end of a text such as `5 cut left arm` into the options."""
    places = [Choice(each.key, each.label) for each in plan.locations]
    places += (choice for each in plan.controls if each.key == "location" for choice in each.choices)
    names = {render(each.label, language): each.value for each in places for language in LANGUAGES}
    for name in sorted(names, key=len, reverse=True):
        if match := re.fullmatch(rf"(.*?\d.*?)[\s,]*(?<![a-z]){re.escape(name)}", typed, re.IGNORECASE):
            return match[1], with_value(options, "location", names[name])
    return typed, options


class QuickHarm(QWidget):
    def __init__(self, workspace: Workspace, take: Callable[[Offer], None]) -> None:
        super().__init__()
        self._workspace, self._take = workspace, take
        self.amount = CommandField(tr("harm.amount", "Damage or healing"), "")
        tip(self.amount, tr("harm.tip", "Enter deals this damage. With a plus sign it heals."))
        self._system = ""
        workspace.changed.connect(self._follow_the_rules)
        self._follow_the_rules()
        self.amount.entered.connect(self._entered)
        damage = button(tr("harm.damage", "Damage"), partial(self._pushed, _DAMAGE), "chip")
        heal = button(tr("harm.heal", "Heal"), partial(self._pushed, _HEALING), "chip")
        self.setLayout(row(self.amount, damage, heal, gap=4))

    def _follow_the_rules(self) -> None:
        if self._system != self._workspace.scene.system:
            self._system = self._workspace.scene.system
            self.amount.setPlaceholderText(words(self._workspace.session.system.harm_hint))

    def _entered(self, typed: str) -> None:
        with self._workspace.reporting():
            self._apply(_HEALING if plain(typed).startswith("+") else _DAMAGE, typed)

    def _pushed(self, kinds: tuple[str, ...]) -> None:
        with self._workspace.reporting():
            self._apply(kinds, self.amount.text())
            self.amount.clear()
            if self.amount.hasFocus():
                back_to_the_map(self)

    def _apply(self, kinds: tuple[str, ...], typed: str) -> None:
        """Applies the amount to each selected figure. With no amount to apply, opens the action for the first."""
        session, amount = self._workspace.session, plain(typed).lstrip("+-")
        offers = [
            offer
            for token_id in self._workspace.token_ids
            for offer in session.offers(token_id)
            if offer.action.kind in kinds
        ]
        actions = [action for offer in offers if amount and (action := self._with_amount(offer.action, amount))]
        if actions:
            self._workspace.part(Runner).run(actions)
        elif offers:
            self._take(offers[0])
        else:
            self._workspace.noticed.emit(Notice(t("harm.unhurt", "There is nothing to heal.")))

    def _with_amount(self, action: Action, amount: str) -> Action | None:
        """Returns the action with its first typed option set, or None if it has none. Raises InputError."""
        session = self._workspace.session
        action = with_default_options(session.system.actions, action)
        plan = session.plan_of(action)
        if not (control := next((each for each in plan.controls if each.kind in ("text", "number")), None)):
            return None
        amount, options = _aimed(amount, action.options, plan)
        try:
            return replace(action, options=with_value(options, control.key, amount))
        except InputError as error:
            raise InputError(error.cause) from None  # The field's key would mean nothing here.
