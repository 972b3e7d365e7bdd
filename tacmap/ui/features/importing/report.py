"""The notice that says what an import brought in, and what it skipped or guessed."""

from collections.abc import Callable, Sequence
from itertools import groupby

from tacmap.files.importers.imported import Imported
from tacmap.play.setup.editing import with_system
from tacmap.rules.api.registry import SYSTEMS
from tacmap.scene import Side, Token
from tacmap.schema import replace
from tacmap.text import Text, t
from tacmap.ui.features.importing.reading import ImportSource
from tacmap.ui.shell.language import words
from tacmap.ui.shell.workspace import Notice, Workspace

_ON_SIDE: dict[Side, Callable[[tuple[str, ...]], Text]] = {
    "players": lambda name: t("import.as_player", "{name} (players)", name=name),
    "foes": lambda name: t("import.as_foe", "{name} (foes)", name=name),
}
_LONGEST_REMINDER = 10_000
Files = Sequence[tuple[ImportSource, Imported]]


class ImportReport:
    """The lines and buttons of one import's notice, gathered as it is applied."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.lines: list[Text] = []
        self._buttons: list[tuple[Text, Callable[[], object]]] = []

    def offer(self, label: Text, run: Callable[[], object]) -> None:
        self._buttons.append((label, run))

    def offer_rules(self, system: str) -> None:
        workspace, label = self._workspace, t("import.switch", "Switch to {rules}", rules=SYSTEMS[system])
        self.offer(label, lambda: workspace.edit(label, lambda _: with_system(workspace.session.encounter, system)))

    def show(self, files: Files) -> None:
        headline, *details = self.lines or [t("import.nothing_new", "The import added nothing.")]
        self._workspace.noticed.emit(Notice(headline, (*details, *_remarks(files)), False, (*self._buttons,)))


def map_line(name: str, imported: Imported) -> Text:
    doors = sum(cover.door for cover in imported.cover)
    return t(
        "import.map",
        "Imported {name}: {walls} {walls:piece|pieces} of cover and {doors} {doors:door|doors}.",
        name=name,
        walls=len(imported.cover) - doors,
        doors=doors,
    )


def added_line(added: Sequence[Token]) -> Text:
    by_side = groupby(added, lambda token: token.side)
    names = tuple(_ON_SIDE[side](tuple(token.name for token in tokens)) for side, tokens in by_side)
    return t("import.added", "Added {names}.", names=names)


def other_rules_line(theirs: str, ours: str) -> Text:
    return t(
        "import.other_rules",
        "The file is for {theirs} and this encounter uses {ours}. Its sheet is kept for {theirs}; "
        "under {ours} the figure has a separate sheet, which you can edit.",
        theirs=SYSTEMS[theirs],
        ours=SYSTEMS[ours],
    )


def _remarks(files: Files) -> list[Text]:
    """Returns what was skipped or guessed in each file."""
    remarks: list[Text] = []
    for source, each in files:
        lines = [t("import.skipped", "Skipped: {what}", what=text) for text in each.skipped]
        lines += [t("import.guessed", "Guessed: {what}", what=text) for text in each.guessed]
        if len(files) > 1:
            name = each.tokens[0].name if each.tokens else source.name
            lines = [t("import.remark", "{name} · {remark}", name=name, remark=line) for line in lines]
        remarks += dict.fromkeys(lines)
    return remarks


def with_reminders(imported: Imported) -> Imported:
    """Copies what must be applied by hand into the figures' notes, since the import report is soon gone."""
    whole_traits_first = sorted(imported.by_hand, key=lambda text: text.id != "import.traits_by_hand")
    reminders = [*map(words, whole_traits_first)]
    notes = ("\n".join(filter(None, (*reminders, token.notes)))[:_LONGEST_REMINDER] for token in imported.tokens)
    return replace(imported, tokens=tuple(replace(each, notes=next(notes)) for each in imported.tokens))
