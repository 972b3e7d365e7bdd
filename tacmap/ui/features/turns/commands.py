"""The Turn menu, and exporting the log."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from tacmap.files.export.markdown import log_markdown
from tacmap.files.io.atomic import replacing
from tacmap.files.store.settings import documents_folder
from tacmap.text import t
from tacmap.ui.features.turns.bar import TurnBar
from tacmap.ui.features.turns.corrections import retargetable
from tacmap.ui.features.turns.retarget_tool import CLICK_THE_TARGET, RetargetTool
from tacmap.ui.shell.commands import Command
from tacmap.ui.shell.language import language, tr
from tacmap.ui.shell.main_window import MainWindow
from tacmap.ui.shell.workspace import Notice


def export_log(window: MainWindow) -> None:
    title = tr("log.export", "Export the log as Markdown…")
    start = window.document.path.with_suffix(".md") if window.document.path else documents_folder() / "log.md"
    name, _ = QFileDialog.getSaveFileName(window, title, str(start), "Markdown (*.md)")
    if name:
        with window.workspace.reporting():
            with replacing(Path(name)) as stream:
                stream.write(log_markdown(window.workspace.session.encounter.log, language()).encode())
            window.workspace.noticed.emit(Notice(t("file.saved", "Saved {name}.", name=Path(name).name)))


def _retarget(window: MainWindow) -> None:
    view = window.view
    view.use(RetargetTool(window.workspace, partial(view.use, window.select_tool)))
    window.workspace.noticed.emit(Notice(CLICK_THE_TARGET, holds=lambda: isinstance(view.tool, RetargetTool)))


def install(window: MainWindow) -> None:
    bar, workspace = window.part(TurnBar), window.workspace
    window.commands.add(
        [
            Command("turn", t("turn.end", "End turn"), bar.end_turn, ("N",), enabled=bar.may_end),
            Command(
                "turn", t("turn.set_up", "Set-up"), bar.toggle_set_up, ("U",), checked=lambda: workspace.setting_up
            ),
        ]
    )
    window.commands.add(
        [
            Command("turn", t("turn.select_next", "Select the next figure"), lambda: bar.pick_next(1), ("]",)),
            Command("turn", t("turn.select_previous", "Select the previous figure"), lambda: bar.pick_next(-1), ("[",)),
            Command(
                "turn",
                t("turn.earlier", "Move earlier in the order"),
                lambda: bar.shift(-1),
                ("Ctrl+[",),
                enabled=lambda: workspace.token,
            ),
            Command(
                "turn",
                t("turn.later", "Move later in the order"),
                lambda: bar.shift(1),
                ("Ctrl+]",),
                enabled=lambda: workspace.token,
            ),
            Command(
                "turn",
                t("turn.by_the_rules", "Order by the rules"),
                bar.restore_order,
                enabled=lambda: workspace.session.encounter.turn.order,
            ),
            Command(
                "turn",
                t("turn.roll_off", "Roll off ties in the order"),
                bar.roll_off,
                enabled=lambda: not workspace.session.encounter.turn.round,
            ),
            Command(
                "turn",
                t("turn.restart", "Count rounds from the start"),
                bar.restart,
                enabled=lambda: workspace.session.encounter.turn.round,
            ),
        ]
    )
    record = window.side.record
    record.rolls.retarget_wanted.connect(partial(_retarget, window))
    window.commands.add(
        [
            Command("turn", t("record.roll_any", "Roll any dice"), record.dice.setFocus, ("Ctrl+R",)),
            Command(
                "turn",
                t("rolls.correct", "Correct a roll of the last action"),
                lambda: record.setCurrentWidget(record.rolls),
            ),
            Command(
                "turn", RetargetTool.name, partial(_retarget, window), enabled=lambda: retargetable(workspace.session)
            ),
            Command("turn", t("record.history", "History"), lambda: record.setCurrentWidget(record.history)),
            Command("file", t("log.export", "Export the log as Markdown…"), lambda: export_log(window)),
        ]
    )
