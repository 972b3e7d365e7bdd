"""Puts what has been read into the encounter, as a step that the report's buttons can redo another way."""

from collections.abc import Sequence
from functools import partial
from pathlib import PurePath

from tacmap.files.importers.arrivals import Arrival, arrive
from tacmap.files.importers.imported import Imported
from tacmap.files.pictures.store import pictures_used
from tacmap.play.setup.deploying import facing_their_enemies, redeployed
from tacmap.play.setup.storeys import with_floor_map
from tacmap.scene import GROUND, Picture, Scene, Side, Token
from tacmap.schema import InputError, replace
from tacmap.text import Text, t
from tacmap.ui.features.importing.elevation import use_as_elevation
from tacmap.ui.features.importing.newcomers import as_foes, joining_the_party, on_the_floor, opposed
from tacmap.ui.features.importing.reading import Reading
from tacmap.ui.features.importing.report import ImportReport, added_line, map_line, other_rules_line, with_reminders
from tacmap.ui.features.importing.scales import SET_THE_SCALE, ScaleQuestions
from tacmap.ui.features.importing.weapons import with_weapons
from tacmap.ui.features.navigation.framing import frame_figures
from tacmap.ui.features.scenes.model import Scenes, blank_like
from tacmap.ui.shell.main_window import MainWindow
from tacmap.ui.shell.workspace import Notice
from tacmap.ui.tools.scale import STEP
from tacmap.ui.widgets.length_card import IMPORT

_TO_SIDE: dict[Side, Text] = {
    "players": t("import.to_players", "Make players"),
    "foes": t("import.to_foes", "Make foes"),
    "neutral": t("import.to_neutral", "Make neutral"),
}


def _is_bare_picture(imported: Imported) -> bool:
    """Whether a map is only a picture, with no walls, lights or squares."""
    return bool(imported.picture) and not imported.to_scale


def place(window: MainWindow, scales: ScaleQuestions, reading: Reading) -> None:
    """Applies a drop or paste. Each of several maps becomes a scene, and the other files join the last.

    Raises InputError.
    """
    read, workspace = reading.imports.result(), window.workspace
    apart = [n for n, each in enumerate(read) if each.picture][:-1]
    if apart and workspace.level != GROUND:
        names = tuple(source.name for source, each in zip(reading.sources, read, strict=True) if each.is_map)
        raise InputError(t("import.one_at_a_time", "Drop one map at a time: {names}.", names=names))
    earlier: list[Text] = []
    for n in apart:
        ImportPlacer(window, scales, reading, [n]).land()
        if read[n].square_yd or _is_bare_picture(read[n]):
            scales.keep_for_later(read[n].square_yd)
        if notice := window.notices.notice:
            earlier += (notice.text, *notice.details)
    ImportPlacer(window, scales, reading, [n for n in range(len(read)) if n not in apart]).land()
    if earlier and (notice := window.notices.notice):
        text = t("import.several_maps", "Each of the {n} maps is a scene. Check the scale of each.", n=len(apart) + 1)
        buttons = (*notice.buttons, *(scales.onward() if scales.card.isHidden() else ()))
        workspace.noticed.emit(Notice(text, (*earlier, notice.text, *notice.details), False, buttons))


class ImportPlacer:
    """Applies one drop or paste to the encounter or the library, as one undo step and one for any new scene."""

    def __init__(self, window: MainWindow, scales: ScaleQuestions, reading: Reading, part: Sequence[int]) -> None:
        """`part` holds the indices of the reading's files that are to be placed."""
        self._window, self._workspace, self._scales, self._reading = window, window.workspace, scales, reading
        self._session, read = window.workspace.session, reading.imports.result()
        self._imports = [with_reminders(read[n]) for n in part]
        self._sources = list(zip((reading.sources[n] for n in part), self._imports, strict=True))
        self._holds_the_last_picture = max((n for n, each in enumerate(read) if each.picture), default=-1) in part
        """Only that picture is kept decoded."""
        self._before = self._session.history.present
        self._level = window.workspace.level
        self._added_a_scene = False
        """Whether the step before the import added a scene for its map."""
        self._report = ImportReport(window.workspace)

    def land(self, as_copies: bool = False, here: bool = False) -> None:
        """Commits the import and shows a report.

        `as_copies` adds figures that would otherwise be updated, and `here` gives a map to the open scene even if
        it has one. Raises InputError, and then the encounter is as it was.
        """
        workspace, reading = self._workspace, self._reading
        self._report = ImportReport(workspace)
        has_map, scene, imports = any(each.is_map for each in self._imports), workspace.scene, self._imports
        anew = apart = False
        if self._level != GROUND:
            scene, imports = self._with_floor_maps(scene), [each for each in imports if not each.is_map]
        elif has_map and self._on_the_demo():
            anew, imports = True, [self._dropped_on_the_demo(), *imports]
            scene = Scene(scene.system, switches=scene.switches)
        elif has_map and not here and self._has_its_map(scene):
            apart, scene = True, blank_like(scene)
        arrival = arrive(scene, imports, reading.at, as_copies, self._window.view.camera.box)
        arrival = on_the_floor(arrival, reading.at, self._level)
        if not anew and (apart or self._session.preparing):
            arrival = as_foes(workspace, arrival)
        if not apart:
            arrival = joining_the_party(workspace, arrival, reading.at)
        self._tell_of_maps()
        self._tell_of_figures(arrival)
        self._tell_of_moved(scene, arrival.scene)
        if apart:
            left = self._session.campaign.entry(self._session.campaign.open_id).title
            here_instead = t("import.here", "Make it the map of “{name}” instead", name=left)
            self._report.lines.append(t("import.new_scene", "It is a new scene."))
            self._report.offer(here_instead, self._into_the_last_scene)
        scene = with_weapons(workspace, arrival.scene, self._sources, reading.at, self._report)
        workspace.pictures |= {
            each: reading.pictures[each] for each in pictures_used(scene) if each in reading.pictures
        }
        if anew:
            self._window.document.new()
        if apart:
            workspace.part(Scenes).add(self._map_name)
            self._added_a_scene = True
        picture = scene.picture if self._level == GROUND else scene.map.level(self._level).picture
        if picture and reading.levels and self._holds_the_last_picture:
            workspace.images.adopt(picture.hash, reading.levels)
        self._before = self._session.history.present
        if not self._session.under_way:  # Or its card would cover those of the newcomers.
            self._session.cancel()
        self._commit(scene)
        if arrival.added or arrival.updated:
            workspace.select(arrival.added[-1:] if opposed(arrival) else arrival.added or arrival.updated)
        self._show_maps()
        if not has_map:
            self._show_figures(arrival.added)
        self._report.show(self._sources)

    def _has_its_map(self, scene: Scene) -> bool:
        """Whether a dropped map would replace something or upset a fight.

        A bare picture may go under walls just imported.
        """
        bare = all(_is_bare_picture(each) for each in self._imports if each.is_map)
        if bare and not scene.picture and self._session.history.present.label in (IMPORT, STEP):
            return False
        return bool(scene.picture or scene.cover or scene.ground or self._session.encounter.turn.round)

    @property
    def _map_name(self) -> str:
        """The name of the map's file, without its ending. Empty if there is no such file."""
        names = (PurePath(source.name).stem for source, each in self._sources if each.is_map and not source.pasted)
        return next(names, "").replace("_", " ")

    def _commit(self, scene: Scene) -> None:
        """Commits the import. A scene with no name is named after its map."""
        campaign = self._session.campaign
        if self._level == GROUND and not campaign.entry(campaign.open_id).name:
            campaign = campaign.renamed(campaign.open_id, self._map_name)
        self._session.commit(IMPORT, scene, explores=False, campaign=campaign)

    def _with_floor_maps(self, scene: Scene) -> Scene:
        """Gives the maps of a drop to the upper floor that is shown."""
        alone = arrive(Scene(scene.system), [each for each in self._imports if each.is_map], None).scene
        return with_floor_map(scene, self._level, alone.picture, alone.cover, alone.map.lights)

    def _on_the_demo(self) -> bool:
        """Whether the open encounter is a demo, unchanged except by imports such as dropped characters."""
        history, document = self._session.history, self._window.document
        untouched = document.is_demo and (history.index > 0 or not document.modified)
        return untouched and all(m.label == IMPORT for m in history.moments[1 : history.index + 1])

    def _dropped_on_the_demo(self) -> Imported:
        dropped = self._workspace.scene.tokens[len(self._session.history.moments[0].encounter.scene.tokens) :]
        again = {token.source for each in self._imports for token in each.tokens}
        return Imported(tokens=tuple(token for token in dropped if token.source not in again))

    def _take_back(self) -> None:
        if self._session.history.present is not self._before:
            self._session.go_to(self._session.history.index - 1)

    def _take_back_with_the_scene(self) -> None:
        self._take_back()
        if self._added_a_scene:
            self._added_a_scene = False
            self._session.go_to(self._session.history.index - 1)

    def _into_the_last_scene(self) -> None:
        self._take_back_with_the_scene()
        with self._workspace.reporting():
            self.land(here=True)

    def _tell_of_maps(self) -> None:
        for source, each in self._sources:
            if each.is_map and not _is_bare_picture(each):
                self._report.lines.append(map_line(source.name, each))
            elif picture := each.picture:
                width, height = picture.pixels
                text = t("import.picture", "Imported {name}, {w} × {h} pixels.", name=source.name, w=width, h=height)
                self._report.lines.append(text)
                if self._level != GROUND:
                    continue
                self._report.offer(SET_THE_SCALE, self._scales.measure)
                if self._holds_the_last_picture and self._reading.levels[-1].allGray():
                    use = partial(self._as_elevation, picture)
                    self._report.offer(t("import.as_elevation", "Use as elevation instead"), use)

    def _show_figures(self, ids: Sequence[int]) -> None:
        """Takes in all the figures if any part of a new figure would be out of view."""
        scene, view = self._workspace.scene, self._window.view
        places = (scene.grid.centre(at) for each in ids for at in scene.token(each).hexes)
        if not all(view.camera.shows(point, margin=view.camera.scale) for point in places):
            frame_figures(view)

    def _show_maps(self) -> None:
        if self._level != GROUND:  # A floor's map takes the scale of what is below.
            return
        if maps := [each for each in self._imports if each.is_map]:
            self._scales.card.dismiss()
            self._workspace.reframed.emit()
        for square_yd in filter(None, (each.square_yd for each in maps)):
            self._scales.ask(square_yd)

    def _as_elevation(self, picture: Picture) -> None:
        if len(self._imports) == 1:
            self._take_back_with_the_scene()
        shown = self._workspace.scene.picture
        picture = shown if shown and shown.hash == picture.hash else picture
        use_as_elevation(self._workspace, self._scales.card, self._reading.levels, picture)

    def _tell_of_figures(self, arrival: Arrival) -> None:
        added, updated = ([*map(arrival.scene.token, ids)] for ids in (arrival.added, arrival.updated))
        if added:
            self._report.lines.append(added_line(added))
            for side, label in _TO_SIDE.items():
                if any(token.side != side for token in added):
                    self._report.offer(label, partial(self._take_sides, arrival.added, side))
            if len(added) == 2 and opposed(arrival):
                swap = partial(self._take_sides, arrival.added, None)
                self._report.offer(t("import.swap", "Swap sides"), swap)
        if updated:
            kept = t(
                "import.updated", "Updated {names}. Wounds and place are kept.", names=(*(e.name for e in updated),)
            )
            self._report.lines.append(kept)
            self._report.offer(t("import.as_copy", "Add as a copy instead"), self._as_copies)
        for system in {each.system for each in self._imports if each.tokens} - {arrival.scene.system}:
            self._report.lines.append(other_rules_line(system, arrival.scene.system))
            self._report.offer_rules(system)

    def _tell_of_moved(self, before: Scene, after: Scene) -> None:
        if moved := [each for each in before.tokens if after.token(each.id).hex != each.hex]:
            names = tuple(each.name for each in moved)
            self._report.lines.append(
                t("import.moved", "Moved onto the map, clear of its walls: {names}.", names=names)
            )
            self._report.offer(t("import.unmove", "Leave them where they were"), partial(self._put_back, moved))

    def _put_back(self, moved: list[Token]) -> None:
        """Returns figures to where they stood. It is part of the import, and undone with it."""
        scene = self._workspace.scene
        for old in moved:
            scene = scene.with_token(replace(scene.token(old.id), hex=old.hex, facing=old.facing))
        self._take_back()
        self._commit(scene)
        self._show_maps()

    def _as_copies(self) -> None:
        self._take_back()
        with self._workspace.reporting():
            self.land(as_copies=True, here=True)

    def _take_sides(self, ids: tuple[int, ...], side: Side | None) -> None:
        """Puts the imported figures on a side, or with None swaps their sides.

        Unless the GM dropped them there, they go to where that side would have landed. It is part of the import, and
        undone with it.
        """
        scene = self._workspace.scene
        turncoats = [each for each in ids if side in ("players", "foes") and scene.token(each).side != side]
        for token in map(scene.token, ids):
            scene = scene.with_token(replace(token, side=side or ("foes" if token.side == "players" else "players")))
        if self._reading.at is None and len(turncoats) < len(scene.tokens):
            scene = redeployed(scene, turncoats, self._window.view.camera.box)
        self._take_back()
        self._commit(facing_their_enemies(scene, ids))
        self._workspace.select(ids)
        self._show_maps()
        self._show_figures(ids)
