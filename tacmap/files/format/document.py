"""The top level of the encounter format."""

from typing import Annotated, Any

from tacmap.files.format.fog import Chunks
from tacmap.play.state.encounter import LogLine, Turn
from tacmap.play.state.limits import MOST_LOG_LINES
from tacmap.rules.api.registry import SYSTEMS
from tacmap.scene import Cover, HexField, Picture, Switches
from tacmap.scene.edits import MOST_COVER, MOST_TOKENS
from tacmap.scene.scene import FogMode
from tacmap.scene.sculpt import HIGHEST_YD, MOST_GROUND
from tacmap.schema import Field, Record

VERSION = 1
Json = dict[str, Any]


class GroundHex(Record, frozen=True):
    hex: HexField
    height: Annotated[float, Field(low=-HIGHEST_YD, high=HIGHEST_YD)]


class Document(Record, frozen=True):
    """The top-level fields of encounter JSON. What depends on the rule system stays plain JSON here."""

    version: Annotated[int, Field(low=1)] = VERSION
    system: Annotated[str, Field(words=SYSTEMS)] = "gurps"
    map: str = ""
    picture: Picture | None = None
    pointy: bool = False
    fog: FogMode = "off"
    revealed: Chunks = ()
    explored: Chunks = ()
    left_open: tuple[int, ...] = ()
    met: tuple[int, ...] = ()
    spent_id: Annotated[int, Field(low=0)] = 0
    darkness: Annotated[int, Field(low=0, high=10)] = 0
    switches: Switches = Switches()
    ground: Annotated[tuple[GroundHex, ...], Field(longest=MOST_GROUND)] = ()
    cover: Annotated[tuple[Cover, ...], Field(longest=MOST_COVER)] = ()
    tokens: Annotated[tuple[Json, ...], Field(longest=MOST_TOKENS)] = ()
    effects: tuple[Json, ...] = ()
    turn: Turn = Turn()
    log: Annotated[tuple[LogLine, ...], Field(longest=MOST_LOG_LINES)] = ()
    pending: Json | None = None
    steps: tuple[Json, ...] = ()
    weapons: tuple[Json, ...] = ()
    skipped: tuple[str, ...] = ()
    guessed: tuple[str, ...] = ()
    """These three come from `tacmap import`, whose output can be opened as it is."""
