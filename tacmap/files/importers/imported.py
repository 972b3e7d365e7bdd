"""What an importer returns."""

from typing import Any

from tacmap.scene import Cover, Picture, Token
from tacmap.scene.light import FixedLight
from tacmap.schema import Record
from tacmap.text import Text

SQUARE_YD = 5 / 3


class Imported(Record, frozen=True):
    tokens: tuple[Token, ...] = ()
    weapons: tuple[Any, ...] = ()
    """Records of the `weapon_type` of `system`."""
    melee: tuple[Any, ...] = ()
    """Records of the `melee_type` of `system`."""
    system: str = "gurps"
    dodge_extra: int = 0
    """What the file's own Dodge adds to the sheet's for a shield and wounds, which play works out for itself."""
    dr_extra: dict[str, int] = {}
    """By location, the Limited DR that the file counts in its DR against everything."""
    is_map: bool = False
    cover: tuple[Cover, ...] = ()
    picture: Picture | None = None
    lights: tuple[FixedLight, ...] = ()
    to_scale: bool = False
    """Whether the map says how large it is, as a bare picture does not."""
    square_yd: float | None = None
    """The size taken for one square of a map that has squares, for the GM to confirm."""
    skipped: tuple[Text, ...] = ()
    """One sentence for each thing that was left out or merged."""
    by_hand: tuple[Text, ...] = ()
    """Those of `skipped` that name something which the GM must apply in play."""
    guessed: tuple[Text, ...] = ()
    """One sentence for each value that the file did not give."""
