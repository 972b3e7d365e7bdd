"""Times TacMap on the big scene, each benchmark beside its baseline. docs/performance.md explains the figures."""

import argparse
import json
import os
import sys
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

BENCHMARKS = {
    "repaint": "windows",
    "zoom": "windows",
    "vision": "sums",
    "line_of_fire": "sums",
    "odds": "sums",
    "fire_map": "sums",
    "hover": "windows",
    "drag": "windows",
    "start": "processes",
    **dict.fromkeys(("select", "enter", "undo", "move", "end_turn", "door", "floor", "brush"), "actions"),
}
ON_REQUEST = {"memory": "processes", "agreement": "sums", "long_log": "long_log", "scaling": "scaling"}


def main():
    known = {**BENCHMARKS, **ON_REQUEST}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help=f"any of {', '.join(known)}; by default all but the last four"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("--plain", action="store_true", help="leave out the scenes' buildings, lights and night")
    parser.add_argument(
        "--variant",
        choices=("fudge", "inquisitor", "black", "spotting"),
        help="use another rule system, total darkness, or the rule for spotting",
    )
    options, results = parser.parse_args(), {}
    if unknown := set(options.names) - known.keys():
        parser.error(f"there is no benchmark called {min(unknown)}")
    sys.path[0] = str(Path(__file__).parents[2])
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ["TACMAP_HOME"] = home
        with import_module("tacmap.ui.shell.launch").loading():  # It sets the garbage collector as the program does.
            import_module("tacmap.ui.shell.app")
        scenes = import_module("tests.benchmarks.scenes")
        os.environ.update({scenes.PLAIN: "1" if options.plain else "", scenes.VARIANT: options.variant or ""})
        for name in options.names or BENCHMARKS:
            results[name] = getattr(import_module(f"tests.benchmarks.{known[name]}"), name)()
            if not options.json:
                print(f"{name:13}", "  ".join(f"{key} {value}" for key, value in results[name].items()), flush=True)
    if options.json:
        print(json.dumps(results))


if __name__ == "__main__":
    main()
