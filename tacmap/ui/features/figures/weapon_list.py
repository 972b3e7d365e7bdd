"""A figure's weapons, each with its form."""

from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QMenu, QWidget

from tacmap.files.store.library import weapon_entry
from tacmap.play.setup.editing import sheet_in, with_sheet_value, without_weapon
from tacmap.rules.common.weapon_lists import generic_melee_weapons, generic_weapons
from tacmap.scene import Scene, Token
from tacmap.schema import controls_of, with_value
from tacmap.text import t
from tacmap.ui.features.library.entry_list import modes_of, stat_line, stats_of
from tacmap.ui.features.library.model import LibraryModel, give
from tacmap.ui.shell.language import tr
from tacmap.ui.shell.theme import font
from tacmap.ui.shell.workspace import Workspace
from tacmap.ui.widgets.basic import (
    Elided,
    Fold,
    button,
    clear,
    column,
    holding,
    icon_button,
    label,
    literal,
    row,
    shortened,
    tip,
)
from tacmap.ui.widgets.form import Form, differing

_NAME_PIXELS = 170


class WeaponList(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.folds: list[tuple[Fold, Form]] = []
        self._weapons: tuple[Any, ...] = ()
        self.stat_lines: list[Elided] = []
        self._box = column(gap=0)
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._list_generic)
        self.add_button = button(tr("weapons.add", "Add weapon…"))
        self.add_button.setMenu(self.menu)
        self.setLayout(
            column(row(label(tr("weapons.title", "Weapons"), "strong"), None, self.add_button), self._box, gap=2)
        )

    def present(self, token: Token) -> None:
        self._weapons = modes_of(token, self._workspace.scene.system)
        if len(self._weapons) != len(self.folds):
            clear(self._box)
            self.stat_lines = [Elided("small") for _ in self._weapons]
            self.folds = [self._fold(number) for number in range(len(self._weapons))]
        self._fill()

    def _fill(self) -> None:
        names = shortened([weapon.name for weapon in self._weapons], QFontMetrics(font(12, bold=True)), _NAME_PIXELS)
        for (fold, form), line, weapon, name in zip(self.folds, self.stat_lines, self._weapons, names, strict=True):
            chief = sorted(stats_of(weapon), key=lambda stat: stat.key not in ("skill", "damage"))[:2]
            line.brief = stat_line(chief, labelled=False)
            line.setText("" if fold.opened else stat_line(chief))
            fold.heading.setText(literal(name))
            tip(fold.heading, f"{weapon.name}: {stat_line(stats_of(weapon))}")
            if fold.opened:
                alike = (self._like(weapon, token) for token in self._workspace.tokens)
                forms = [controls_of(each) for each in (weapon, *alike) if each]
                form.present(forms[0], differing(forms))

    def _fold(self, number: int) -> tuple[Fold, Form]:
        form = Form()
        self.stat_lines[number].setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        form.edited.connect(partial(self._edit, number))
        keep = icon_button("library", tr("weapons.keep", "Save weapon to the library"), partial(self._keep, number), 13)
        remove = icon_button("close", tr("weapons.remove", "Remove weapon"), partial(self._remove, number), 11)
        fold = Fold("", form, beside=holding(row(self.stat_lines[number], keep, remove, gap=2)))
        fold.toggled.connect(self._fill)
        self._box.addWidget(fold)
        return fold, form

    def _list_generic(self) -> None:
        for submenu in self.menu.findChildren(QMenu):
            submenu.deleteLater()
        self.menu.clear()
        self.menu.addAction(
            tr("weapons.library", "From the library… (L)"), self._workspace.part(LibraryModel).wanted.emit
        )
        self.menu.addSeparator()
        system = self._workspace.scene.system
        self._offer(self.menu.addMenu(tr("weapons.ranged", "Ranged")), generic_weapons(system))
        self._offer(self.menu.addMenu(tr("weapons.melee", "Melee")), generic_melee_weapons(system))

    def _offer(self, menu: QMenu, weapons: tuple[Any, ...]) -> None:
        for weapon in weapons:
            menu.addAction(literal(weapon.name), partial(self._add, weapon))

    def _add(self, weapon: Any) -> None:
        give(self._workspace, self._workspace.token_ids, weapon)

    def _keep(self, number: int) -> None:
        self._workspace.part(LibraryModel).keep([weapon_entry(self._weapons[number], self._workspace.scene.system)])

    def _edit(self, number: int, key: str, value: object) -> None:
        def edited(token: Token) -> Token:
            if (weapon := self._like(self._weapons[number], token)) is None:
                return token
            changes = {key: getattr(with_value(weapon, key, value), key)}
            return self._workspace.session.system.with_weapon_edited(token, weapon.id, changes)

        self._workspace.edit_tokens(t("history.edit_weapon", "Edit weapon"), edited)

    def _remove(self, number: int) -> None:
        def without(scene: Scene) -> Scene:
            for token in self._workspace.tokens:
                if weapon := self._like(self._weapons[number], token):
                    melee = tuple(each for each in sheet_in(token, scene.system).melee if each.id != weapon.id)
                    scene = without_weapon(scene, with_sheet_value(token, scene.system, "melee", melee), weapon.id)
            return scene

        self._workspace.edit(t("weapons.remove", "Remove weapon"), without)

    def _like(self, shown: Any, token: Token) -> Any:
        """Returns one selected token's mode of the same name and kind as the one shown, or None."""
        modes = modes_of(token, self._workspace.scene.system)
        alike = [each for each in modes if each.name == shown.name and type(each) is type(shown)]
        return next((each for each in alike if each.id == shown.id), next(iter(alike), None))
