"""The cards that float over the map: the tool's options, and notices."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, QTimer
from PySide6.QtWidgets import QLayout, QWidget

from tacmap.ui.map.view import MapView
from tacmap.ui.shell.language import tr, words
from tacmap.ui.shell.workspace import Notice
from tacmap.ui.widgets.basic import MARGIN, button, column, icon_button, label, named, row, say, scrolling, set_role
from tacmap.ui.widgets.flow import Flow
from tacmap.ui.widgets.form import Form

_NOTICE_MS = 5000
_NOTICE_WIDTH, _LEAST_NOTICE_WIDTH = 560, 320
_MOST_DETAILS_HEIGHT = 100


class ToolOptions(QWidget):
    """The card over the map that shows the current tool's options."""

    def __init__(self, view: MapView) -> None:
        super().__init__(view)
        named(self, "card")
        self._view = view
        self.form = Form(in_a_row=True)
        self.form.edited.connect(self._set)
        layout = row(self.form, margin=6)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(layout)
        self.move(MARGIN, MARGIN)
        view.tool_changed.connect(self.present)
        view.workspace.changed.connect(self.present)
        self.present()

    def present(self) -> None:
        controls = self._view.tool.controls()
        self.form.present(controls)
        self.setVisible(bool(controls))

    def _set(self, key: str, value: object) -> None:
        with self._view.workspace.reporting():
            self._view.tool.set_option(key, value)
        self.present()


class NoticeCard(QWidget):
    """The card that shows the latest notice over the map.

    A plain remark fades by itself. An error, or anything with details or buttons, stays until the next step,
    or until it no longer `holds`.
    """

    def __init__(self, view: MapView) -> None:
        super().__init__(view)
        named(self, "card")
        self._view = view
        self._moment: object = None
        self._corner = QSize(0, 0)
        self.notice: Notice | None = None
        self.text, self.details, self.buttons = label(wrap=True), label(role="dim", wrap=True), Flow()
        self._scroll = scrolling(column(self.details, None))
        self._timer = QTimer(self, singleShot=True, interval=_NOTICE_MS)
        self._timer.timeout.connect(self.dismiss)
        head = row(self.text, column(icon_button("close", tr("notice.close", "Dismiss"), self.dismiss), None))
        head.setStretch(0, 1)
        self.setLayout(column(head, self._scroll, self.buttons, margin=MARGIN))
        self.hide()
        view.workspace.noticed.connect(self.present)
        view.workspace.changed.connect(self._outdated)
        view.workspace.circumstances_changed.connect(self._drop_if_untrue)
        view.tool_changed.connect(self._drop_if_untrue)
        self._room = view.size()
        view.camera_moved.connect(self._follow_the_map)

    def present(self, notice: Notice) -> None:
        self.notice, self._moment = notice, self._now()
        set_role(self, "danger" if notice.error else "", "tone")
        set_role(self.text, "danger" if notice.error else "strong")
        self.text.setText(words(notice.text))
        say(self.details, "\n".join(map(words, notice.details)))
        self._scroll.setVisible(bool(notice.details))
        self.buttons.fill(button(words(text), partial(self._press, run)) for text, run in notice.buttons)
        self._timer.stop()
        if not (notice.error or notice.details or notice.buttons or notice.stays):
            self._timer.start()
        self.show()
        self.raise_()
        self._place()
        self._drop_if_untrue()

    def _now(self) -> object:
        session = self._view.workspace.session
        return id(session.history.present), session.action

    def _press(self, run: Callable[[], object]) -> None:
        self.dismiss()
        run()

    def _outdated(self) -> None:
        if self._now() != self._moment:
            self.dismiss()
        self._drop_if_untrue()

    def _drop_if_untrue(self) -> None:
        if self.notice and self.notice.holds and not self.notice.holds():
            self.dismiss()

    def dismiss(self) -> bool:
        """Hides the notice, and returns whether one was showing."""
        shown, self.notice = self.notice, None
        self._timer.stop()
        self.hide()
        return shown is not None

    def keep_off(self, corner: QSize) -> None:
        """Leaves so much of the map's bottom right corner free."""
        if corner != self._corner:
            self._corner = corner
            self._place()

    def _follow_the_map(self) -> None:
        if self._view.size() != self._room:
            self._room = self._view.size()
            self._place()

    def _place(self) -> None:
        if self.notice and (layout := self.layout()):
            right, bottom = self._view.width() - MARGIN, self._view.height() - MARGIN
            if right - self._corner.width() - MARGIN >= _LEAST_NOTICE_WIDTH:
                right -= self._corner.width()
            else:
                bottom -= self._corner.height()
            width = min(_NOTICE_WIDTH, right - MARGIN)
            self._scroll.setFixedHeight(
                max(0, min(_MOST_DETAILS_HEIGHT, self.details.heightForWidth(width - 3 * MARGIN)))
            )
            self.buttons.resize(width - 2 * MARGIN, self.buttons.height())
            height = layout.totalHeightForWidth(width)
            self.setGeometry(min((self._view.width() - width) // 2, right - width), bottom - height, width, height)
