"""The one error that bad input raises."""

from collections.abc import Iterator
from contextlib import contextmanager

from tacmap.text import Text, render, t


class InputError(Exception):
    """An error in what the user gave. It gathers its field path and file name on the way up."""

    def __init__(self, cause: Text, *path: str | int, file: str = "") -> None:
        super().__init__()
        self.cause = cause
        self.path = path
        self.file = file

    @property
    def text(self) -> Text:
        field = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in self.path).lstrip(".")
        text = self.cause
        for place in filter(None, (field, self.file)):
            text = t("input.at", "{place}: {cause}", place=place, cause=text)
        return text

    def __str__(self) -> str:
        return render(self.text)


@contextmanager
def within(*path: str | int, file: str = "") -> Iterator[None]:
    """Adds a field path or file name to any InputError that the enclosed code raises."""
    try:
        yield
    except InputError as error:
        if error.file and error.file != file:  # A fault in a file that this one refers to.
            raise InputError(error.text, *path, file=file) from None
        raise InputError(error.cause, *path, *error.path, file=file) from None
