"""Damage and healing by hand, typed on the card."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from tacmap.rules.api.action import Action
from tacmap.rules.api.protocol import Offer
from tacmap.rules.engine.dispatch import with_default_options
from tacmap.schema import plain, replace, with_value
from tacmap.text import t
from tacmap.ui.features.figures.running import Runner
from tacmap.ui.shell.language import tr
from tacmap.ui.shell.workspace import Notice, Workspace
from tacmap.ui.widgets.basic import CommandField, back_to_the_map, button, row, tip

_DAMAGE, _HEALING = ("harm", "wound", "damage"), ("heal",)
"""The kinds of action by which the systems deal damage and heal."""


class QuickHarm(QWidget):
    def __init__(self, workspace: Workspace, take: Callable[[Offer], None]) -> None:
        super().__init__()
        self._workspace, self._take = workspace, take
        self.amount = CommandField(
            tr("harm.amount", "Damage or healing"), tr("harm.hint", "Damage before armour. +5 heals")
        )
        tip(self.amount, tr("harm.tip", "Enter deals this damage, less armour. With a plus sign it heals."))
        self.amount.entered.connect(self._entered)
        damage = button(tr("harm.damage", "Damage"), partial(self._pushed, _DAMAGE), "chip")
        heal = button(tr("harm.heal", "Heal"), partial(self._pushed, _HEALING), "chip")
        self.setLayout(row(self.amount, damage, heal, gap=4))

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
        key = next((each.key for each in session.plan_of(action).controls if each.kind in ("text", "number")), None)
        return replace(action, options=with_value(action.options, key, amount)) if key else None
