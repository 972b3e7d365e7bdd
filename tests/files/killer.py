"""Forks a process that saves without pause, kills it at a random moment, and prints which state is on disk."""

import itertools
import os
import signal
import sys
import time
from datetime import UTC, datetime
from pathlib import Path
from random import Random

from tacmap.files.store.autosaves import Autosaves, Snapshot
from tacmap.files.store.saves import load_whole, save
from tacmap.files.store.scenes import pack
from tacmap.files.store.versions import Origin
from tacmap.play.state.campaign import ONE_SCENE
from tests.files.fights import EDIT, squad, with_pictures


def main(writer, folder, kills):
    pictures, store, path = {}, Autosaves(folder), folder / "fight.tacmap"
    small, large = with_pictures(squad(4), pictures, 10), with_pictures(squad(6), pictures, 20)
    states = {
        "first": (small, ONE_SCENE.added("Large", pack(large))),
        "second": (large, ONE_SCENE.added("Small", pack(small))),
    }

    def write(state):
        encounter, campaign = state
        if writer == "save":
            save(path, encounter, pictures, campaign)
        else:
            store.write(Snapshot("one", encounter, Origin(), EDIT, True, campaign), pictures)
            store.thin(datetime.now(UTC))

    def read():
        if writer == "save":
            encounter, _, campaign = load_whole(path, {})
            return encounter, campaign
        version, found = store.version(store.files()[0]), {}
        return store.read(version, found), store.read_campaign(version, found)[0]

    write(states["second"])
    started = time.perf_counter()
    write(states["first"])
    one_write_s, random = min(0.02, time.perf_counter() - started), Random(1)
    for _ in range(kills):
        waiting, ready = os.pipe()
        if not (child := os.fork()):
            try:
                for state in itertools.cycle(random.sample(list(states.values()), 2)):
                    write(state)
                    os.write(ready, b".")
            finally:
                os._exit(1)
        os.close(ready)
        os.read(waiting, 1)
        time.sleep(random.uniform(0, 2 * one_write_s))
        os.kill(child, signal.SIGKILL)
        assert os.waitpid(child, 0)[1] == signal.SIGKILL
        os.close(waiting)
        found = read()
        print(next(name for name, state in states.items() if state == found), flush=True)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]))
