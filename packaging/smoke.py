"""Starts an installed or frozen TacMap outside the checkout: python packaging/smoke.py PROGRAM"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

DEMOS = Path(__file__).resolve().parent.parent / "resources" / "demos"
LANGUAGES = ("en", "zh_CN")
_LEAST_PICTURE_BYTES = 20_000
"""A blank window packs smaller than this."""


def faults(program: str, folder: Path) -> list[str]:
    environment = {key: value for key, value in os.environ.items() if not key.startswith("PYTHON")}
    environment["TACMAP_HOME"] = str(folder / "home")
    if sys.platform == "linux":
        environment["QT_QPA_PLATFORM"] = "xcb" if "DISPLAY" in environment else "offscreen"

    def run(*arguments: str) -> bytes:
        command = [program, *arguments]
        return subprocess.run(
            command, cwd=folder, env=environment, check=True, stdout=subprocess.PIPE, timeout=120
        ).stdout

    def drawn(*arguments: str) -> bytes:
        run(*arguments)
        return (folder / "out.png").read_bytes()

    demos = sorted(file.name for file in Path(shutil.copytree(DEMOS, folder, dirs_exist_ok=True)).glob("*.json"))
    results = [json.loads(line) for line in run("run", "--json", *demos).splitlines()]
    found = [f"{demo} has no tokens" for demo, result in zip(demos, results, strict=True) if not result["tokens"]]
    run("run", "first-fight.json", "--save", "fight.tacmap")
    pictures = {}
    for language in LANGUAGES:
        pictures[f"window in {language}"] = drawn("--demo", "--lang", language, "--screenshot", "out.png")
        pictures[f"map in {language}"] = drawn("render", "fight.tacmap", "out.png", "--lang", language)
    pictures["players' view"] = drawn("render", "fight.tacmap", "out.png", "--player")
    found += [f"the {name} is blank" for name, picture in pictures.items() if len(picture) < _LEAST_PICTURE_BYTES]
    if pictures["window in en"] == pictures["window in zh_CN"]:
        found.append("the window is the same in both languages")
    return found


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        if problems := faults(str(Path(sys.argv[1]).absolute()), Path(scratch)):
            sys.exit("\n".join(problems))
    print(f"{sys.argv[1]} runs the demo in {' and '.join(LANGUAGES)}")
