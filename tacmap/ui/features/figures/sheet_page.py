"""The forms that edit the selected figures: token, weapons and sheet. An edit goes to all of them."""

from PySide6.QtWidgets import QWidget

from tacmap.play.setup.editing import sheet_in, with_sheet_value
from tacmap.scene import Token
from tacmap.scene.edits import riding_in, vehicle_name
from tacmap.schema import Control, controls_of, replace, with_value
from tacmap.text import t
from tacmap.ui.features.figures.weapon_list import WeaponList
from tacmap.ui.shell.language import tr
from tacmap.ui.shell.workspace import Workspace
from tacmap.ui.tools.boarding import boarded
from tacmap.ui.widgets.basic import MARGIN, Fold, column, scrolling
from tacmap.ui.widgets.form import Form, differing


class SheetPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._figure: int | None = None
        self.token_form, self.sheet_form, self.weapons = Form(), Form(), WeaponList(workspace)
        self.token_form.edited.connect(self._edit_token)
        self.sheet_form.edited.connect(self._edit_sheet)
        statistics = Fold(tr("figure.statistics", "Statistics"), self.sheet_form, opened=True)
        page = column(self.token_form, self.weapons, statistics, None)
        page.setContentsMargins(MARGIN, 0, MARGIN, 6)
        self._scroll = scrolling(page)
        self.setLayout(column(self._scroll))

    def present(self, tokens: list[Token]) -> None:
        if tokens[0].id != self._figure:
            self._figure = tokens[0].id
            self._scroll.verticalScrollBar().setValue(0)
        forms = [self._token_controls(token, named=len(tokens) == 1) for token in tokens]
        self.token_form.present(forms[0], differing(forms))
        forms = list(map(self._sheet_controls, tokens))
        self.sheet_form.present(forms[0], differing(forms))
        self.weapons.present(tokens[0])

    def _token_controls(self, token: Token, named: bool) -> list[Control]:
        vehicle = vehicle_name(self._workspace.scene, token)
        rides_in = Control("inside", t("token.inside", "Rides in"), "text", vehicle, folded=True)
        return [*(each for each in controls_of(token) if named or each.key != "name"), rides_in]

    def _sheet_controls(self, token: Token) -> list[Control]:
        derived = {key: f"{value:g}" for key, value in self._workspace.session.system.derived(token).items()}
        controls = controls_of(sheet_in(token, self._workspace.scene.system))
        return [replace(c, value=derived[c.key]) if c.key in derived and not c.value else c for c in controls]

    def _edit_token(self, key: str, value: object) -> None:
        def edited(token: Token) -> Token:
            if key != "inside":
                return with_value(token, key, value)
            scene = self._workspace.scene
            rider = riding_in(scene, token, str(value).strip())
            return boarded(rider, scene.token(rider.vehicle), rider.hex) if rider.vehicle else rider

        self._workspace.edit_tokens(t("history.edit_token", "Edit token"), edited)

    def _edit_sheet(self, key: str, value: object) -> None:
        system = self._workspace.scene.system
        self._workspace.edit_tokens(
            t("history.edit_sheet", "Edit sheet"), lambda token: with_sheet_value(token, system, key, value)
        )
