"""The side panel shown with nothing selected: the rule system, the light and the table's switches."""

from PySide6.QtWidgets import QWidget

from tacmap.geometry.hexes import Grid
from tacmap.play.setup.editing import with_system
from tacmap.play.setup.scaling import Stretch, rescaled
from tacmap.play.state.encounter import Encounter
from tacmap.rules.api.registry import SYSTEMS
from tacmap.scene import Scene
from tacmap.scene.lights_edits import with_darkness
from tacmap.schema import Choice, Control, controls_of, replace, with_value
from tacmap.text import Text, t
from tacmap.ui.shell.language import tr
from tacmap.ui.shell.workspace import Workspace
from tacmap.ui.widgets.basic import MARGIN, Fold, column, holding, scrolling
from tacmap.ui.widgets.form import Form

_LIGHTS = (
    t("light.0", "Daylight"),
    t("light.1", "Sunset (1)"),
    t("light.2", "Twilight (2)"),
    t("light.3", "Candlelight (3)"),
    t("light.4", "Full moon (4)"),
    t("light.5", "Half moon (5)"),
    t("light.6", "Quarter moon (6)"),
    t("light.7", "Starlight (7)"),
    t("light.8", "Clouded stars (8)"),
    t("light.9", "Overcast night (9)"),
    t("light.10", "Total darkness (10)"),
)
_OWN_DICE = {
    "players": t("dice.players", "Players roll their own dice"),
    "foes": t("dice.foes", "I roll my own dice for foes"),
    "neutral": t("dice.neutral", "I roll my own dice for neutrals"),
}
_GRIDS = (Choice(False, t("grid.flat", "Flat-topped hexes")), Choice(True, t("grid.pointy", "Pointy-topped hexes")))


def _switches(group: str, labels: dict[str, Text], on: tuple[str, ...]) -> list[Control]:
    return [Control(f"{group}:{key}", text, "switch", key in on) for key, text in labels.items()]


def _indoors(scene: Scene) -> Control:
    choices = (Choice(None, t("encounter.as_outside", "As outside")), *(Choice(*each) for each in enumerate(_LIGHTS)))
    return Control("indoors", t("encounter.indoors", "Under a roof"), "choice", scene.map.indoors, choices)


class EncounterPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.form, self.switches = Form(), Form()
        self.form.edited.connect(self._edit)
        self.switches.edited.connect(self._edit)
        self.table = Fold(tr("encounter.table", "At this table"), holding(column(self.switches)))
        self.table.toggled.connect(self.present)
        self.page = column(self.form, self.table, None, gap=8, margin=MARGIN)
        self.setLayout(column(scrolling(self.page)))

    def present(self) -> None:
        scene = self._workspace.scene
        self.form.present(
            [
                Control(
                    "system",
                    t("encounter.system", "Rules"),
                    "choice",
                    scene.system,
                    tuple(Choice(*each) for each in SYSTEMS.items()),
                ),
                Control(
                    "darkness",
                    t("encounter.light", "Light"),
                    "choice",
                    scene.map.darkness,
                    tuple(Choice(*each) for each in enumerate(_LIGHTS)),
                ),
                *([_indoors(scene)] if scene.map.levels else []),
                Control("pointy", t("encounter.grid", "Grid"), "choice", scene.grid.pointy, _GRIDS),
            ]
        )
        if self.table.opened:
            self.switches.present(self.table_switches())

    def table_switches(self) -> list[Control]:
        scene, session = self._workspace.scene, self._workspace.session
        return [
            *_switches("own_dice", _OWN_DICE, scene.switches.own_dice),
            Control("free", t("encounter.free", "Play with no turn order"), "switch", session.encounter.turn.free),
            *(each for each in controls_of(scene.switches) if each.key in (*session.system.switches, "spotting")),
            *_switches("optional", dict(session.system.optional_rules), scene.switches.optional),
        ]

    def flip(self, switch: Control) -> None:
        self._edit(switch.key, not switch.value)

    def _edit(self, key: str, value: object) -> None:
        def edited(scene: Scene) -> Scene | Encounter:
            return self._workspace.session.worked_out(lambda: self._edited(scene, key, value))

        self._workspace.edit(t("history.encounter", "Change the encounter's settings"), edited)

    def _edited(self, scene: Scene, key: str, value: object) -> Scene | Encounter:
        encounter = self._workspace.session.encounter
        if key == "system":
            return with_system(encounter, str(value))
        if key == "free":
            return replace(encounter, turn=replace(encounter.turn, free=value))
        if key == "pointy":
            return scene if value == scene.grid.pointy else rescaled(scene, Stretch(), Grid(bool(value)))
        if key == "darkness":
            return with_darkness(scene, int(str(value)))
        if key == "indoors":
            return scene.with_map(indoors=value)
        group, _, member = key.partition(":")
        if member:
            value = sorted({*getattr(scene.switches, group), member} - (set() if value else {member}))
        return replace(scene, switches=with_value(scene.switches, group, value))
