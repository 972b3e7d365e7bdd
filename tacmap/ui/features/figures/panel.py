"""The side panel for the selected figures: their actions and sheet. An edit goes to all of them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from tacmap.play.setup.editing import sheet_in, with_sheet_value
from tacmap.rules.api.protocol import Offer
from tacmap.rules.api.status import Status
from tacmap.scene import Token
from tacmap.scene.edits import riding_in, vehicle_name
from tacmap.schema import Control, controls_of, replace, with_value
from tacmap.text import t
from tacmap.ui.features.attack.modifier_list import read_modifier
from tacmap.ui.features.figures.weapon_list import WeaponList
from tacmap.ui.features.figures.wound_tracks import Tracks
from tacmap.ui.shell.language import tr, words
from tacmap.ui.shell.workspace import Workspace
from tacmap.ui.widgets.basic import (
    MARGIN,
    Elided,
    Fold,
    TextField,
    button,
    column,
    label,
    literal,
    row,
    say,
    scrolling,
    tip,
)
from tacmap.ui.widgets.flow import Flow
from tacmap.ui.widgets.form import Form


class FigurePanel(QWidget):
    def __init__(self, workspace: Workspace, take: Callable[[Offer], None]) -> None:
        super().__init__()
        self._workspace, self._take = workspace, take
        self._offers: tuple[Offer, ...] | None = None
        self._tags: object = None
        self._figure: int | None = None
        self.title, self.health = Elided("title"), label(role="strong")
        self._state, self.tracks = label(role="dim", wrap=True), Tracks()
        self.offers, self.tags = Flow(), Flow()
        self.token_form, self.sheet_form, self.weapons = Form(), Form(), WeaponList(workspace)
        self.token_form.edited.connect(self._edit_token)
        self.sheet_form.edited.connect(self._edit_sheet)
        self.conditions = QMenu(self)
        self.conditions.aboutToShow.connect(self._list_conditions)
        add_condition = button(tr("figure.condition", "Condition…"))
        add_condition.setMenu(self.conditions)
        self.pin = TextField(tr("figure.pin", "Pin a modifier"), tr("figure.pin_example", "Pin a modifier: -1 tired"))
        self.pin.entered.connect(self._pin)
        self.page = column(
            self._state,
            self.tracks,
            self.offers,
            self.token_form,
            row(add_condition, self.pin),
            self.tags,
            self.weapons,
            Fold(tr("figure.sheet", "Sheet"), self.sheet_form, opened=True),
            None,
        )
        self.page.setContentsMargins(MARGIN, 0, MARGIN, 6)
        head = row(self.title, self.health)
        head.setContentsMargins(MARGIN, 8, MARGIN, 5)
        self._scroll = scrolling(self.page)
        self.setLayout(column(head, self._scroll, gap=0))

    def present(self, tokens: list[Token]) -> None:
        scene, system, token = self._workspace.scene, self._workspace.session.system, tokens[0]
        status, alone = system.status(scene, token), len(tokens) == 1
        if token.id != self._figure:
            self._figure = token.id
            self._scroll.verticalScrollBar().setValue(0)
        self.title.setText(token.name if alone else tr("figure.several", "{count} figures", count=len(tokens)))
        self.health.setText(words(status.health_figure) if alone else "")
        say(self._state, self._describe(status) if alone else tr("figure.all", "An edit here changes all of them."))
        self.tracks.present(status.tracks if alone else ())
        self._present_offers(
            self._workspace.session.offers(token.id) if alone and not self._workspace.setting_up else ()
        )
        rides_in = Control("inside", t("token.inside", "Rides in"), "text", vehicle_name(scene, token), folded=True)
        self.token_form.present([*(each for each in controls_of(token) if alone or each.key != "name"), rides_in])
        self._present_tags(token)
        derived = {key: f"{value:g}" for key, value in system.derived(token).items()}
        controls = controls_of(sheet_in(token, scene.system))
        self.sheet_form.present(
            [replace(c, value=derived[c.key]) if c.key in derived and not c.value else c for c in controls]
        )
        self.weapons.present(token)

    def _describe(self, status: Status) -> str:
        parts = (status.doing, *(badge.label for badge in status.badges))
        return " · ".join(dict.fromkeys(words(part) for part in parts if part))

    def _present_offers(self, offers: tuple[Offer, ...]) -> None:
        if offers == self._offers:
            return
        self._offers = offers
        buttons = [
            button(f"{words(each.label)} ({each.key})" if each.key else words(each.label), partial(self._take, each))
            for each in offers
            if not each.folded
        ]
        if folded := [each for each in offers if each.folded]:
            buttons.append(button(tr("figure.more_actions", "More actions…")))
            menu = QMenu(buttons[-1])
            for each in folded:
                menu.addAction(literal(words(each.label)), partial(self._take, each))
            buttons[-1].setMenu(menu)
        self.offers.fill(buttons)

    def _present_tags(self, token: Token) -> None:
        known = self._workspace.session.system.conditions
        if (token.conditions, token.modifiers, known) == self._tags:
            return
        self._tags = (token.conditions, token.modifiers, known)
        tags = [
            button(f"{words(known.get(each)) or each}  ×", partial(self._set_condition, each, False))
            for each in token.conditions
        ]
        tags += [button(f"{each.value:+} {each.reason}  ×", partial(self._unpin, each)) for each in token.modifiers]
        for tag in tags:
            tip(tag, tr("figure.remove_tag", "Click to remove"))
        self.tags.fill(tags)

    def _list_conditions(self) -> None:
        self.conditions.clear()
        for key, name in self._workspace.session.system.conditions.items():
            present = self._workspace.tokens[0].has(key)
            action = self.conditions.addAction(literal(words(name)), partial(self._set_condition, key, not present))
            action.setCheckable(True)
            action.setChecked(present)

    def _set_condition(self, key: str, on: bool) -> None:
        self._workspace.edit_tokens(
            t("history.condition", "Change condition"),
            lambda token: token.with_conditions(key) if on else token.without_conditions(key),
        )

    def _pin(self, typed: str) -> None:
        self.pin.show_value("")
        self._workspace.edit_tokens(
            t("figure.pin", "Pin a modifier"),
            lambda token: with_value(token, "modifiers", (*token.modifiers, read_modifier(typed))),
        )

    def _unpin(self, pinned: object) -> None:
        self._workspace.edit_tokens(
            t("history.unpin", "Remove a modifier"),
            lambda token: replace(token, modifiers=tuple(each for each in token.modifiers if each != pinned)),
        )

    def _edit_token(self, key: str, value: object) -> None:
        def edited(token: Token) -> Token:
            if key == "inside":
                return riding_in(self._workspace.scene, token, str(value).strip())
            return with_value(token, key, value)

        self._workspace.edit_tokens(t("history.edit_token", "Edit token"), edited)

    def _edit_sheet(self, key: str, value: object) -> None:
        system = self._workspace.scene.system
        self._workspace.edit_tokens(
            t("history.edit_sheet", "Edit sheet"), lambda token: with_sheet_value(token, system, key, value)
        )
