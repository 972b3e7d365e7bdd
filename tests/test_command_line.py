"""The `tacmap` command as Windows starts it: with patterns unexpanded, or with no terminal."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tacmap import __version__, cli, headless


def write(path, name):
    path.write_text(json.dumps({"system": "fudge", "tokens": [{"name": name}]}), encoding="utf-8")


def test_a_pattern_is_expanded_in_order_and_brackets_are_part_of_a_name(tmp_path, capsys):
    (folder := tmp_path / "act [1]").mkdir()
    for name in ("b", "a"):
        write(folder / f"{name}.json", f"Figure {name}")
    assert cli.main(["run", "--json", str(folder / "*.json")]) == 0
    first, second = capsys.readouterr().out.splitlines()
    assert "Figure a" in first and "Figure b" in second
    assert cli.main(["run", str(folder / "*.json"), "--save", str(tmp_path / "one.tacmap")]) == headless.BAD_INPUT


def test_a_pattern_that_matches_nothing_is_named(tmp_path, capsys):
    assert cli.main(["run", str(tmp_path / "*.json")]) == headless.BAD_INPUT
    assert "*.json" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("words", "status", "told"),
    [(["run", "gone.json"], 2, "gone.json"), (["--nonsense"], 2, "--nonsense"), (["--version"], 0, __version__)],
)
def test_with_no_terminal_a_dialog_says_it(monkeypatch, words, status, told):
    dialogs = []
    with monkeypatch.context() as patch:
        patch.setattr(cli, "_show_dialog", dialogs.append)
        patch.setattr(sys, "stdout", None)
        patch.setattr(sys, "stderr", None)
        assert cli.main(words) == status
    assert len(dialogs) == 1 and told in dialogs[0]


def test_chinese_names_and_paths_pass_through_a_real_process(tmp_path):
    write(file := tmp_path / "遭遇 1.json", "哨兵")
    command = [sys.executable, "-m", "tacmap", "run", "--json", str(file)]
    done = subprocess.run(command, capture_output=True, check=True, cwd=Path(__file__).parents[1])
    assert "哨兵" in json.dumps(json.loads(done.stdout), ensure_ascii=False)
