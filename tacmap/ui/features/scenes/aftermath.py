"""The commands that end a fight and look after the party."""

from functools import partial

from tacmap.play.run.aftermath import CARES, END_THE_FIGHT, FIGHT_OVER, end_fight, give_care
from tacmap.rules.api.aftermath import Care
from tacmap.text import Text, t
from tacmap.ui.shell.commands import Command
from tacmap.ui.shell.workspace import Notice, Workspace


def _has_party(workspace: Workspace) -> bool:
    return any(token.side == "players" for token in workspace.scene.tokens)


def _offer(workspace: Workspace, text: Text, details: tuple[Text, ...], cares: tuple[Care, ...]) -> None:
    buttons = tuple((CARES[care], partial(_give, workspace, care, cares)) for care in cares)
    workspace.noticed.emit(Notice(text, details, buttons=buttons))


def _give(workspace: Workspace, care: Care, offered: tuple[Care, ...] = ()) -> None:
    """Gives one kind of care, tells what came of it, and offers the other kinds again."""
    with workspace.reporting():
        nothing = t("aftermath.nothing", "It changes nothing for the party.")
        once = t("aftermath.once", "First aid works once for a set of wounds. To give more, use Heal on the card.")
        results = give_care(workspace.session, care) or ((nothing, once) if care == "first_aid" else (nothing,))
        _offer(workspace, CARES[care], results, tuple(each for each in offered if each != care))


def end_the_fight(workspace: Workspace) -> None:
    with workspace.reporting():
        end_fight(workspace.session)
        workspace.select()
        _offer(workspace, FIGHT_OVER, (), tuple(CARES) if _has_party(workspace) else ())


def aftermath_commands(workspace: Workspace) -> list[Command]:
    title, has_party = t("aftermath.title", "After the fight"), partial(_has_party, workspace)
    return [
        Command("turn", END_THE_FIGHT, partial(end_the_fight, workspace), enabled=lambda: workspace.scene.tokens),
        *(
            Command("turn", label, partial(_give, workspace, care), enabled=has_party, submenu=title)
            for care, label in CARES.items()
        ),
    ]
