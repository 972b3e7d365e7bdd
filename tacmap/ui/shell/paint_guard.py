"""Keeps an error in painting from ending the program."""

import sys
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec

P = ParamSpec("P")


def guarded(paint: Callable[P, None]) -> Callable[P, None]:
    """Decorates a paint method so that an exception goes to `sys.excepthook` at once.

    PySide would hold it while Qt paints the other widgets, and that crashes Python.
    """

    @wraps(paint)
    def safely(*arguments: P.args, **keywords: P.kwargs) -> None:
        try:
            paint(*arguments, **keywords)
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)

    return safely
