"""A figure's conditions and pinned modifiers, as chips, with buttons that add one or give gear."""

from functools import partial

from PySide6.QtWidgets import QMenu, QPushButton, QWidget, QWidgetAction

from tacmap.rules.api.status import Badge
from tacmap.scene import GmModifier, Token
from tacmap.schema import plain, replace, with_value
from tacmap.text import render, t
from tacmap.ui.features.attack.modifier_list import read_modifier
from tacmap.ui.features.light.gear import gifts
from tacmap.ui.shell.language import tr, words
from tacmap.ui.shell.workspace import Workspace
from tacmap.ui.widgets.basic import CommandField, button, column, holding, label, literal, set_role, tip
from tacmap.ui.widgets.flow import Flow

_CHANGE = t("history.condition", "Change condition")


class Conditions(Flow):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._shown: object = None
        self.menu, self.gear = QMenu(self), QMenu(self)
        for name, give in gifts(workspace):
            self.gear.addAction(words(name), give)
        self.own = CommandField(
            tr("figure.own_condition", "Name a condition"), tr("figure.own_example", "Name your own: Cursed")
        )
        self.pin = CommandField(
            tr("figure.pin", "Pin a modifier"), tr("figure.pin_example", "Pin a modifier: -1 tired")
        )
        self.own.entered.connect(self._name_one)
        self.pin.entered.connect(self._pin)
        self._fields = QWidgetAction(self)
        self._fields.setDefaultWidget(holding(column(self.own, self.pin, gap=4, margin=4)))
        self.own.setMinimumWidth(190)
        self.menu.addAction(self._fields)
        self.menu.aboutToShow.connect(self._list)
        for field in (self.own, self.pin):
            field.confirmed.connect(self.menu.close)

    def present(self, tokens: list[Token], badges: tuple[Badge, ...]) -> None:
        """Shows what any of the figures has. A click removes it, except for `badges`, which the rules work out."""
        known = self._workspace.session.system.conditions
        keys = dict.fromkeys(key for token in tokens for key in token.conditions)
        said = {key: " · ".join(words(each.label) for each in badges if each.condition == key) for key in keys}
        names = {key: said[key] or words(known.get(key)) or key for key in keys}
        pinned = dict.fromkeys(each for token in tokens for each in token.modifiers)
        if (shown := (names, pinned, badges)) == self._shown:
            return
        self._shown, tones = shown, {words(badge.label): badge.tone for badge in badges if not badge.condition}
        of_conditions = {badge.condition: badge.tone for badge in reversed(badges)}
        chips: list[QWidget] = []
        for key, name in names.items():
            chips.append(_removable(button(f"{name} ×", partial(self._set, key, False), "tag")))
            set_role(chips[-1], tones.pop(name, of_conditions.get(key, "warning")), "tone")
        chips += [_removable(button(f"{m.value:+} {m.reason} ×", partial(self._unpin, m), "tag")) for m in pinned]
        for name, tone in tones.items():
            chips.append(label(name, "tag"))
            set_role(chips[-1], tone, "tone")
        add = button(tr("figure.condition", "Condition…"), role="tag")
        add.setMenu(self.menu)
        give = button(tr("figure.give_gear", "Give gear…"), role="tag")
        give.setMenu(self.gear)
        self.fill([*chips, add, give])

    def _list(self) -> None:
        for action in self.menu.actions():
            if action is not self._fields:
                self.menu.removeAction(action)
                action.deleteLater()
        workspace = self._workspace
        known = {key: words(name) for key, name in workspace.session.system.conditions.items()}
        own = {key: key for token in workspace.scene.tokens for key in token.conditions if key not in known}
        for key, name in (own | known).items():
            present = all(token.has(key) for token in workspace.tokens)
            action = self.menu.addAction(literal(name), partial(self._set, key, not present))
            action.setCheckable(True)
            action.setChecked(present)
        self.own.setFocus()

    def _name_one(self, typed: str) -> None:
        """Sets a condition by name. One that the rules know, in either language, is theirs."""
        wanted = plain(typed).casefold()
        known = self._workspace.session.system.conditions.items()
        same = (key for key, name in known if wanted in (key, words(name).casefold(), render(name).casefold()))
        self._set(next(same, typed.strip()), True)

    def _set(self, key: str, on: bool) -> None:
        def changed(token: Token) -> Token:
            token = token.with_conditions(key) if on else token.without_conditions(key)
            return with_value(token, "conditions", token.conditions)  # Checks the limits of a file.

        self._workspace.edit_tokens(_CHANGE, changed)

    def _pin(self, typed: str) -> None:
        self._workspace.edit_tokens(
            t("figure.pin", "Pin a modifier"),
            lambda token: with_value(token, "modifiers", (*token.modifiers, read_modifier(typed))),
        )

    def _unpin(self, pinned: GmModifier) -> None:
        self._workspace.edit_tokens(
            t("history.unpin", "Remove a modifier"),
            lambda token: replace(token, modifiers=tuple(each for each in token.modifiers if each != pinned)),
        )


def _removable(chip: QPushButton) -> QPushButton:
    tip(chip, tr("figure.remove_tag", "Click to remove"))
    return chip
