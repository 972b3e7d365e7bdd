"""A short check that the players see their window change: they read out a number that it shows."""

from random import randrange

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QLabel

from tacmap.text import t
from tacmap.ui.features.players.stage import Stage
from tacmap.ui.features.players.window import TITLE
from tacmap.ui.shell.main_window import MainWindow
from tacmap.ui.shell.theme import DARK
from tacmap.ui.shell.workspace import Notice

_LOOK_AGAIN_MS = 250
_WORKS = Notice(t("sharing.works", "Sharing works."))
_ADVICE = (
    t("sharing.advice_window", "Share the window called “{title}”, and do not minimise it.", title=TITLE),
    t("sharing.advice_strip", "Leave a strip of it showing, or put it on a second screen."),
    t("sharing.advice_permission", "On macOS, allow your call program to record the screen, in Privacy & Security."),
)


class SharingCheck(QObject):
    """Leads the GM through the check with notices, and offers it the first time that the players' window opens."""

    def __init__(self, gm: MainWindow, stage: Stage) -> None:
        super().__init__(gm)
        self._gm, self._workspace, self._stage = gm, gm.workspace, stage
        self._sign: QLabel | None = None
        self._question: Notice | None = None
        self._tip: Notice | None = None
        """A lasting notice that made way for the check, and comes back after it."""
        self._offering = QTimer(self, singleShot=True, interval=0)
        self._offering.timeout.connect(self._offer)
        self._watching = QTimer(self, interval=_LOOK_AGAIN_MS)
        self._watching.timeout.connect(self._follow_the_question)
        stage.changed.connect(self._offering.start)

    def _offer(self) -> None:
        """Offers the check once. A question or an error comes first, but a tip or a remark makes way."""
        showing = self._gm.notices.notice
        if self._workspace.settings.sharing_offered or not self._stage.is_open:
            return
        if showing and (showing.buttons or showing.error):
            return
        self._tip = showing if showing and (showing.stays or showing.details) else None
        self._workspace.configure(sharing_offered=True)
        self._invite()

    def _end_with(self, remark: Notice | None = None) -> None:
        tip, self._tip = self._tip, None
        if tip and remark:
            remark = Notice(remark.text, (tip.text, *tip.details))
        if last := remark or tip:
            self._workspace.noticed.emit(last)

    def begin(self) -> None:
        self._tip = None
        self._workspace.configure(sharing_offered=True)
        if not self._stage.is_open:
            self._gm.notices.dismiss()
            self._stage.open()
            self._gm.raise_()
            if self._gm.notices.notice:  # Opening has asked what the players may see, and that comes first.
                self._workspace.configure(sharing_offered=False)
                return
        self._invite()

    def _invite(self) -> None:
        how = t(
            "sharing.how",
            "Share the window called “{title}” in your call, then come back here. It will show a number for the "
            "players to read out.",
            title=TITLE,
        )
        buttons = (
            (t("sharing.show", "Show the number"), self._show_a_number),
            (t("sharing.later", "Not now"), self._end_with),
        )
        offer = t("sharing.offer", "Check that sharing works?")
        self._workspace.noticed.emit(Notice(offer, (how,), buttons=buttons, holds=lambda: self._stage.is_open))

    def _show_a_number(self) -> None:
        shared = self._stage.window
        if not shared or not self._stage.is_open:
            self.begin()
            return
        self._take_the_number_down()
        number = str(randrange(10, 100))
        self._sign = sign = QLabel(number, shared, alignment=Qt.AlignmentFlag.AlignCenter)
        self.destroyed.connect(sign.deleteLater)
        side = shared.height() // 2
        sign.setStyleSheet(f"background: {DARK.shadow}; color: {DARK.text}; font: bold {side // 2}px")
        sign.setGeometry((shared.width() - side) // 2, side // 2, side, side)
        sign.show()
        shared.redraw()
        buttons = ((t("sharing.yes", "They do"), self._passed), (t("sharing.no", "They do not"), self._failed))
        self._question = Notice(t("sharing.ask", "Do the players read {number}?", number=number), buttons=buttons)
        self._workspace.noticed.emit(self._question)
        self._watching.start()

    def _passed(self) -> None:
        self._take_the_number_down()
        self._end_with(_WORKS)

    def _failed(self) -> None:
        self._take_the_number_down()
        again = ((t("sharing.again", "Try again"), self._show_a_number),)
        self._workspace.noticed.emit(
            Notice(t("sharing.failed", "Their picture is not live yet."), _ADVICE, buttons=again)
        )

    def _follow_the_question(self) -> None:
        if self._gm.notices.notice != self._question:
            self._take_the_number_down()

    def _take_the_number_down(self) -> None:
        self._watching.stop()
        sign, self._sign = self._sign, None
        if sign and self._stage.window:
            sign.hide()
            sign.deleteLater()
            self._stage.window.redraw()
