"""Another program's JSON, read a field at a time, so that a fault names its place and unknown keys do no harm."""

from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from tacmap.schema import Field, InputError, read

T = TypeVar("T")
_NUMBER: Any = Annotated[float, Field(low=-1e15, high=1e15)]
"""Wide enough for the hugely negative level that stands for "no skill"."""
FieldPath = tuple[str | int, ...]


@dataclass(frozen=True)
class Node:
    """A JSON object. Whatever is absent reads as empty; whatever has the wrong shape raises InputError."""

    fields: dict[str, Any]
    place: FieldPath = ()

    def __contains__(self, key: str) -> bool:
        return self.fields.get(key) not in (None, "")

    def first_of(self, *keys: str) -> str:
        """Which of a field's names, over the versions of a format, this file uses."""
        return next((key for key in keys if key in self), keys[0])

    def get(self, key: str, kind: type[T], default: T) -> T:
        return _read(self.fields[key], kind, (*self.place, key)) if key in self else default

    def text(self, key: str) -> str:
        return self.get(key, str, "").strip()

    def texts(self, key: str) -> tuple[str, ...]:
        return self.get(key, tuple[str, ...], ())

    def flag(self, key: str, default: bool = False) -> bool:
        return self.get(key, bool, default)

    def number(self, key: str, default: float = 0) -> float:
        return self.get(key, _NUMBER, default)

    def maybe(self, key: str) -> float | None:
        """Returns the number under this key, or None if it is absent."""
        return self.number(key) if key in self else None

    def child(self, key: str) -> "Node":
        return _node(self.fields[key] if key in self else {}, (*self.place, key))

    def children(self, key: str) -> list["Node"]:
        return _nodes(self.fields[key], (*self.place, key)) if key in self else []

    def lists(self, key: str) -> list[list["Node"]]:
        place = (*self.place, key)
        return [_nodes(each, (*place, n)) for n, each in enumerate(_list(self.fields.get(key) or [], place))]


def _read(value: object, kind: type[T], place: FieldPath) -> T:
    try:
        return read(value, kind)
    except InputError as error:
        raise InputError(error.cause, *place, *error.path) from None


def _node(value: object, place: FieldPath) -> Node:
    return Node(value if isinstance(value, dict) else _read(value, dict[str, Any], place), place)


def _list(value: object, place: FieldPath) -> tuple[Any, ...]:
    return _read(value, tuple[Any, ...], place)


def _nodes(value: object, place: FieldPath) -> list[Node]:
    return [_node(each, (*place, n)) for n, each in enumerate(_list(value, place))]
