"""What is drawn on the map between actions."""

from collections.abc import Iterator

from tacmap.rules.api.shapes import Hexes, Line
from tacmap.rules.fudge.model.effects import Watch
from tacmap.rules.fudge.model.sheet import sheet_of
from tacmap.scene import Scene
from tacmap.text import t


def watched_shape(scene: Scene, watch: Watch) -> Hexes:
    """Returns the shading of a watched area.

    It is public only for the players' side, so the GM's ambush stays a secret.
    """
    owner = scene.token(watch.owner)
    label = t("fudge.zone", "Covered for opportunity fire")
    return Hexes(
        watch.hexes, dashed=True, tone="warning", label=label, public=owner.side == "players", betrays=(owner.id,)
    )


def aim_lines(scene: Scene) -> Iterator[Line]:
    for token in scene.tokens:
        aim = sheet_of(token).aim
        if aim and aim.at == token.hex and (target := scene.find(aim.target)):
            points = (scene.grid.centre(token.hex), scene.grid.centre(target.hex))
            yield Line(points, dashed=True, tone="info", label=t("fudge.doing.aim", "Aim {n}", n=aim.rounds))
