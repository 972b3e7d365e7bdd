"""The players' window follows a change of the GM's language at once."""

from tacmap.ui.features.players.stage import Stage
from tacmap.ui.shell.language import set_language


def test_the_players_window_takes_up_the_language_with_no_edit(start, qtbot, request):
    request.addfinalizer(lambda: set_language("en"))
    run = start(demo=True)
    (stage := run.workspace.part(Stage)).open()
    old = run.program.window
    run.workspace.configure(language="zh_CN")
    qtbot.waitUntil(lambda: run.program.window is not old)
    assert stage.window.showing.language == "zh_CN"
