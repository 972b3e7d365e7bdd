"""Makes the ground's heights from a grey-scale picture."""

from PySide6.QtGui import QImage

from tacmap.geometry.mask import Mask
from tacmap.play.setup.scaling import ground_from
from tacmap.scene import Picture, Scene
from tacmap.schema.lengths import parse_length
from tacmap.text import t
from tacmap.text.units import length_unit
from tacmap.ui.map.images import greys
from tacmap.ui.shell.workspace import Workspace
from tacmap.ui.widgets.length_card import Asked, LengthCard

_STEP = t("history.elevation", "Make the elevation from a picture")
_WHITES = (2, 5, 10, 20)
_USUAL_WHITE = 10
_MOST_PIXELS = 2048


def use_as_elevation(workspace: Workspace, card: LengthCard, levels: list[QImage], picture: Picture) -> None:
    """Sets the ground's heights from a grey-scale picture, and asks how high white is.

    It is stretched over the map if there is one. If it is the map itself, the terraces take its place.
    """
    shades = greys(next(each for each in levels if max(each.width(), each.height()) <= _MOST_PIXELS))

    def shaped(scene: Scene, _: float, white_yd: float) -> Scene:
        ground = ground_from(shades, scene.picture or picture, scene.grid, white_yd)
        shown = None if scene.picture == picture else scene.picture
        return scene.with_map(ground=ground, picture=shown).with_knowledge(
            explored=Mask()
        )  # Nobody has seen behind these hills.

    usual = [f"{each} {length_unit()}" for each in _WHITES]
    guess_yd = parse_length(f"{_USUAL_WHITE} {length_unit()}")
    with workspace.reporting():
        workspace.session.commit(_STEP, workspace.session.worked_out(lambda: shaped(workspace.scene, 0, guess_yd)))
        workspace.reframed.emit()
        prompt = t("elevation.white", "Black is level ground. How high is white?")
        card.ask(Asked(prompt, usual, _STEP, shaped), guess_yd)
