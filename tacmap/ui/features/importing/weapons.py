"""Gives imported weapons to figures, or to the library."""

from functools import partial

from tacmap.files.store.library import Entry
from tacmap.geometry.hexes import Hex
from tacmap.rules.api.registry import SYSTEMS
from tacmap.scene import Scene
from tacmap.text import t
from tacmap.ui.features.importing.report import Files, ImportReport
from tacmap.ui.features.library.model import LibraryModel, armed, given
from tacmap.ui.shell.workspace import Workspace

_MOST_GIVEN = 8
"""The most imported weapons to give to a figure. More are a list to choose from, and go to the library."""


def with_weapons(workspace: Workspace, scene: Scene, files: Files, at: Hex | None, report: ImportReport) -> Scene:
    """Hands out imported weapons and returns the scene.

    A few go to the token under the drop, or if pasted, to those selected. Others go to the library.
    """
    for source, each in files:
        if each.is_map or each.tokens:
            continue
        under = scene.tokens_at(at) if at else []
        takers = [*filter(scene.find, workspace.token_ids)] if source.pasted else [t.id for t in under[:1]]
        modes = (*each.melee, *each.weapons)
        entries = [Entry("weapon", each.system, w, "" if source.pasted else source.name) for w in modes]
        if not entries:
            report.lines.append(t("import.holds_no_weapons", "{name} holds no weapons.", name=source.name))
        elif takers and each.system == scene.system and len(entries) <= _MOST_GIVEN:
            scene = armed(scene, takers, modes)
            report.lines.append(given(scene, takers, modes))
            keep = partial(workspace.part(LibraryModel).keep, entries)
            report.offer(t("import.keep", "Save to the library too"), keep)
        else:
            _shelve(workspace, entries, source.name, each.system, report)
    return scene


def _shelve(workspace: Workspace, entries: list[Entry], file_name: str, system: str, report: ImportReport) -> None:
    shelf, ours = workspace.part(LibraryModel), workspace.scene.system
    shelf.library.add(entries, {})
    report.lines.append(
        t(
            "import.shelved",
            "Added {n} {n:weapon|weapons} from {name} to your library.",
            n=len(entries),
            name=file_name,
        )
    )
    report.lines += shelf.library.troubles
    shelf.library.troubles = []
    if system == ours:
        shelf.wanted.emit()
    else:
        text = t(
            "import.other_weapons",
            "They are for {theirs}, so they are not listed while this encounter uses {ours}.",
            theirs=SYSTEMS[system],
            ours=SYSTEMS[ours],
        )
        report.lines.append(text)
        report.offer_rules(system)
