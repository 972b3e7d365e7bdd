"""What a long log costs: opening, saving, autosave and an action, with ten times the lines each time."""

import statistics
import time
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import Qt

from tacmap.files.store.autosaves import Autosaves, Snapshot
from tacmap.files.store.saves import load, save
from tacmap.files.store.versions import Origin
from tacmap.play.state.journal import Journal
from tacmap.schema import replace
from tacmap.text import verbatim
from tests.benchmarks.actions import _key, _shots, _time
from tests.benchmarks.scenes import USUAL
from tests.benchmarks.windows import opened, settle

LENGTHS = (1_000, 10_000, 100_000)


def _cpu_ms(run):
    """The median CPU time of all threads together."""
    times = []
    for _ in range(3):
        began = time.process_time()
        run()
        times.append(time.process_time() - began)
    return round(statistics.median(times) * 1000)


def _attacks(window):
    """The window's time for each of the party's attacks, which are all taken back."""
    times, session = [], window.workspace.session
    for _ in _shots(window):
        length = len(session.encounter.log)
        times += _time(window, _key, Qt.Key.Key_Return, Qt.KeyboardModifier.ControlModifier)
        assert len(session.encounter.log) > length
        session.undo()
    return round(statistics.median(times))


def _costs(window, path):
    """`read` is the file alone. `open` goes on until both windows are painted and the first autosave is written."""
    document, workspace, store = window.document, window.workspace, Autosaves(path.with_suffix(""))
    found = {
        "read": _cpu_ms(lambda: load(path, {})),
        "open": _cpu_ms(lambda: (document.open(path), settle(), document.secure())),
    }
    snapshot = Snapshot("a", workspace.session.encounter, Origin(), verbatim(""), True)
    found["save"] = _cpu_ms(lambda: save(path, snapshot.encounter, workspace.pictures))
    found["autosave"] = _cpu_ms(lambda: store.write(snapshot, workspace.pictures))
    return found | {"attack": _attacks(window)}


def long_log():
    """On the usual scene, whose log is filled with the lines of real attacks."""
    results = {}
    with opened(USUAL) as window, TemporaryDirectory() as folder:
        session, fresh = window.workspace.session, window.workspace.session.encounter
        for _ in _shots(window):
            session.roll(everything=True)
        lines = tuple(session.encounter.log)
        for length in LENGTHS:
            log = Journal(replace(line, round=n // 100) for n, line in enumerate(islice(cycle(lines), length)))
            save(path := Path(folder, f"{length}.tacmap"), replace(fresh, log=log), window.workspace.pictures)
            results |= {f"{name}_{length}_ms": ms for name, ms in _costs(window, path).items()}
    return results
