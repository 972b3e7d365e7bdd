"""Makes the file system fail at a chosen step of a write."""

import io
import os
import shutil
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest


@contextmanager
def failing_at(number, code):
    """Calls are counted from 0. `step` then names the one that failed, or is empty if there were too few."""
    fault = SimpleNamespace(step="", calls=0)

    def count(step):
        fault.calls += 1
        if fault.calls == number + 1:
            fault.step = step
            raise OSError(code, os.strerror(code))

    def counted(step, call):
        return lambda *arguments, **options: count(step) or call(*arguments, **options)

    class Draft(io.FileIO):
        def write(self, data):
            half = super().write(data[: len(data) // 2])
            count("write")
            return half + super().write(data[half:])

        def flush(self):
            count("flush")

        def close(self):
            if not self.closed:
                super().close()
                count("close")

    def opener(path, mode="r", *rest, **options):
        return count("open") or Draft(path, mode) if mode == "xb" else real_open(path, mode, *rest, **options)

    real_open = Path.open
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Path, "open", opener)
        for owner, name in ((os, "fsync"), (os, "replace"), (os, "mkdir"), (shutil, "copymode")):
            patch.setattr(owner, name, counted(name, getattr(owner, name)))
        yield fault
