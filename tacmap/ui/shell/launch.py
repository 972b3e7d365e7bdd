"""Loads the libraries that a window needs, without the work that they would do for nothing."""

import builtins
import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

_YOUNGEST_GENERATION = 20_000
"""How many new objects start a collection. Play makes few cycles."""


def load_qt() -> None:
    """Imports Qt, and takes out its import hook.

    The hook serves `from __feature__ import`, which TacMap does not use, and reads the source of every later module.
    """
    plain_import = builtins.__import__
    import_module("PySide6.QtCore")
    builtins.__import__ = plain_import


@contextmanager
def loading() -> Iterator[None]:
    """Surrounds the imports of the window's modules."""
    gc.disable()  # Importing makes many objects and no garbage.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy's threads spin as they start, and no sum needs them.
    load_qt()
    try:
        yield
    finally:
        gc.freeze()  # They all stay, so no collection in mid-drag need look at them.
        gc.set_threshold(_YOUNGEST_GENERATION)
        gc.enable()
