"""The benchmarks that start the program afresh."""

import json
import os
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from tacmap.files.store.saves import save
from tests.benchmarks.scenes import BIG
from tests.benchmarks.timing import figures
from tests.benchmarks.windows import encounter_of

ROOT = Path(__file__).parents[2]


@cache
def _bytecode():
    """A folder for the bytecode of every module, as an installed program has it, whatever this Python's settings."""
    return TemporaryDirectory()


def _child(*arguments):
    """What it reports, with its times as milliseconds from its start."""
    with TemporaryDirectory() as home:
        command, began = [sys.executable, "-m", "tests.benchmarks.child", *arguments], time.time()
        cached = {
            "PYTHONDONTWRITEBYTECODE": "",
            "PYTHONPYCACHEPREFIX": os.environ.get("PYTHONPYCACHEPREFIX") or _bytecode().name,
        }
        environment = {**os.environ, **cached, "TACMAP_HOME": home}
        done = subprocess.run(command, cwd=ROOT, env=environment, stdout=subprocess.PIPE, check=True, timeout=600)
    return {
        key: (value - began) * 1000 if key in ("shown", "painted", "whole", "ready") else value
        for key, value in json.loads(done.stdout).items()
    }


@contextmanager
def _big_file():
    with TemporaryDirectory() as folder:
        path, pictures = Path(folder, "big.tacmap"), {}
        save(path, encounter_of(BIG, pictures), pictures)
        yield str(path)


def start():
    """`ready_ms` is until the demo's keys and menus work.

    With the big scene: `big_window_ms` is to a window with progress, `big_ms` to the map, and then its picture.
    """
    _child("tacmap", "--demo")  # These two write the bytecode.
    _child("empty")
    demos, empties = zip(*((_child("tacmap", "--demo"), _child("empty")) for _ in range(7)), strict=True)
    with _big_file() as path:
        big = [_child("tacmap", path) for _ in range(3)]
    shown, painted, whole = (statistics.median(each[key] for each in big) for key in ("shown", "painted", "whole"))
    return figures(
        [each["whole"] for each in demos],
        [each["painted"] for each in empties],
        ready_ms=statistics.median(each["ready"] for each in demos),
        big_window_ms=shown,
        big_ms=painted,
        big_picture_ms=whole,
    )


def memory():
    with _big_file() as path:
        demo, big, turns = _child("tacmap", "--demo"), _child("tacmap", path), _child("turns")
    return {
        "demo_mb": demo["mb"],
        "big_mb": big["mb"],
        "after_100_turns_mb": turns["after_100"],
        "after_500_turns_mb": turns["after_500"],
        "after_1000_turns_mb": turns["mb"],
    }
