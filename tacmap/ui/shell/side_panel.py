"""The one side panel: the action in hand, or else the selection, above the record."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication, QSplitter, QStackedWidget, QWidget

from tacmap.rules.api.protocol import Offer
from tacmap.ui.features.editing.cover_panel import CoverPanel
from tacmap.ui.features.editing.encounter_panel import EncounterPanel
from tacmap.ui.features.turns.record import RecordTabs
from tacmap.ui.shell.workspace import Notice, Workspace
from tacmap.ui.widgets.basic import TextField, named

if TYPE_CHECKING:
    from tacmap.ui.features.attack.panel import AttackPanel
    from tacmap.ui.features.figures.panel import FigurePanel

Page = TypeVar("Page", bound=QWidget)
WIDTH = 384
_PAUSE_MS = 50
_SHORT_PIXELS, _ONE_LINE_PIXELS = 600, 52
"""In a panel shorter than the first, as on a laptop at 150%, an action in hand leaves the log only the second."""


class SidePanel(QSplitter):
    """Only the encounter's page shows at first, so the others are imported and built when they are first wanted."""

    attack_built = Signal(QWidget)

    def __init__(self, workspace: Workspace, take: Callable[[Offer], None]) -> None:
        super().__init__(Qt.Orientation.Vertical)
        named(self, "side")
        self._workspace, self._take = workspace, take
        self._shown: object = None
        self.record = RecordTabs(workspace)
        self.pages = QStackedWidget()
        self.encounter = self._added(EncounterPanel(workspace))
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._present)
        self.addWidget(self.pages)
        self.addWidget(self.record)
        self.setChildrenCollapsible(False)
        self.setHandleWidth(1)
        self.setSizes([500, 170])
        self.setFixedWidth(WIDTH)
        self.record.tabBarClicked.connect(self._open_tab)
        workspace.changed.connect(self._changed)
        workspace.previewed.connect(self._previewed)
        workspace.noticed.connect(self._noticed)
        self._present()

    @cached_property
    def attack(self) -> "AttackPanel":
        from tacmap.ui.features.attack.panel import AttackPanel

        self.attack_built.emit(panel := self._added(AttackPanel(self._workspace)))
        return panel

    @cached_property
    def figure(self) -> "FigurePanel":
        from tacmap.ui.features.figures.panel import FigurePanel

        return self._added(FigurePanel(self._workspace, self._take))

    @cached_property
    def cover(self) -> CoverPanel:
        return self._added(CoverPanel(self._workspace))

    def build_pages(self) -> tuple[QWidget, ...]:
        """Builds the pages that have not been wanted yet, and returns them all."""
        return self.encounter, self.figure, self.cover, self.attack

    def _added(self, page: Page) -> Page:
        self.pages.addWidget(page)
        return page

    def _noticed(self, notice: Notice) -> None:
        """Keeps the keyboard in the field whose value has just caused an error."""
        if notice.error and isinstance(field := QApplication.focusWidget(), TextField):
            field.refuse()

    def _previewed(self) -> None:
        """Updates the panel for a drag, waiting for the pointer to pause if the attack panel is open.

        The map shows each new target's odds at once.
        """
        if self._workspace.preview.action and self.pages.currentWidget() is self.attack:
            self._pause.start()
        else:
            self._present()

    def _open_tab(self) -> None:
        """Gives the record its usual least height when the GM clicks a tab of it."""
        if self.record.maximumHeight() == _ONE_LINE_PIXELS:
            self.record.make_room(0)

    def _changed(self) -> None:
        self._shown = None
        self._present()

    def _present(self) -> None:
        workspace = self._workspace
        in_hand, live = workspace.in_hand, workspace.preview.action is None
        if in_hand and not live and in_hand[0].kind == "move":
            in_hand = None  # The map says all there is to say about a move, and the panel keeps still.
        shown = (in_hand[0], live) if in_hand else ()
        if shown == self._shown:
            return
        self._shown = shown
        log_pixels = 0 if in_hand else self.height() // 2
        if in_hand:
            self.attack.present(*in_hand, live)
            self.pages.setCurrentWidget(self.attack)
        elif tokens := workspace.tokens:
            self.figure.present(tokens)
            self.pages.setCurrentWidget(self.figure)
            log_pixels = max(1, min(log_pixels, self.height() - self.figure.card_height))
        elif cover := workspace.cover:
            self.cover.present(cover)
            self.pages.setCurrentWidget(self.cover)
        else:
            self.encounter.present()
            self.pages.setCurrentWidget(self.encounter)
        self.record.make_room(log_pixels)
        if in_hand and self.height() < _SHORT_PIXELS and self.record.currentWidget() is self.record.log:
            self.record.setFixedHeight(_ONE_LINE_PIXELS)
