"""The first steps, which the demo opens with."""

from tacmap.text import t
from tacmap.ui.shell.workspace import Notice

WELCOME = Notice(
    t("welcome.title", "A plain shot is one drag and one key."),
    (
        t("welcome.shoot", "Drag a token onto another to shoot, then press Enter. Drag it to a hex to move."),
        t("welcome.turn", "N ends the turn, Ctrl+Z takes anything back, and Ctrl+K finds every command."),
        t("welcome.drop", "Drop a map or a character file on the window to start your own fight."),
    ),
)
