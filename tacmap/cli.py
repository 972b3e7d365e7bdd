"""The `tacmap` command. It imports what a command needs only once it knows which was given."""

import argparse
import io
import os
import re
import sys
from collections.abc import Sequence
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

from tacmap import __version__
from tacmap.text import LANGUAGES

_COMMANDS = ("run", "render", "import")
_MOST_DIALOG_CHARACTERS = 2000


def _size(typed: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,5})[x×](\d{1,5})", typed.lower())
    if not match or not all(100 <= int(side) <= 8000 for side in match.groups()):
        raise argparse.ArgumentTypeError("give a size such as 1280x720, with sides from 100 to 8000")
    return int(match[1]), int(match[2])


def _command_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="tacmap")
    commands = parser.add_subparsers(required=True)
    run = commands.add_parser("run", description="Plays each file's steps and prints the combat log.")
    run.add_argument("files", metavar="FILE", nargs="+", type=Path)
    run.add_argument("--json", action="store_true", help="print one result object a line, one line a file")
    run.add_argument("--save", metavar="OUT.tacmap", type=Path, help="save the encounter after its steps")
    run.set_defaults(command=_headless, name="run")
    draw = commands.add_parser("render", description="Plays the steps, then draws the map.")
    draw.add_argument("file", metavar="FILE", type=Path)
    draw.add_argument("out", metavar="OUT.png", type=Path)
    draw.add_argument("--player", action="store_true", help="draw the players' window")
    draw.add_argument("--size", metavar="WxH", type=_size, default=(1280, 720))
    draw.set_defaults(command=_headless, name="render")
    for each, seed in ((run, None), (draw, 0)):
        each.add_argument("--seed", metavar="N", type=int, default=seed, help="makes unanswered rolls repeatable")
        each.add_argument("--lang", choices=LANGUAGES, default="en")
    bring = commands.add_parser("import", description="Prints a character, equipment library or map as encounter JSON.")
    bring.add_argument("file", metavar="FILE", type=Path)
    bring.set_defaults(command=_headless, name="import")
    return parser


def _window_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="tacmap",
        description="Opens the TacMap window.",
        epilog="Without a window: tacmap run, tacmap render and tacmap import. Each has its own --help.",
    )
    parser.add_argument("file", metavar="FILE", nargs="?", type=Path, help="an encounter, map or character")
    parser.add_argument("--demo", action="store_true", help="open the demo fight")
    parser.add_argument("--lang", choices=LANGUAGES, help="the language of both windows, for this run")
    parser.add_argument("--screenshot", metavar="OUT.png", type=Path, help="save a picture of the window and quit")
    parser.add_argument("--version", action="version", version=f"TacMap {__version__}")
    parser.set_defaults(command=_window)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    return _without_a_terminal(words) if sys.stderr is None else _carry_out(words)


def _without_a_terminal(words: list[str]) -> int:
    """Runs a command that has nowhere to print, as tacmap-window.exe has not. A failure or --help gets a dialog."""
    printed, errors = io.StringIO(), io.StringIO()
    try:
        with redirect_stdout(printed), redirect_stderr(errors):
            status = _carry_out(words)
    except SystemExit as stop:  # argparse has printed the help, the version or a complaint.
        _show_dialog(errors.getvalue() or printed.getvalue())
        return int(stop.code or 0)
    if status:
        _show_dialog(errors.getvalue())
    return status


def _show_dialog(text: str) -> None:
    """Shows text in Windows' own message box, which works even if Qt is what failed."""
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.user32.MessageBoxW(None, text[-_MOST_DIALOG_CHARACTERS:], "TacMap", 0)


def _carry_out(words: list[str]) -> int:
    options = (_command_parser() if words and words[0] in _COMMANDS else _window_parser()).parse_args(words)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        status: int = options.command(options)
        print(end="", flush=True)
    except BrokenPipeError:  # The reader, such as `head`, has had enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except Exception as error:
        from tacmap.headless import complain

        return complain(error, getattr(options, "lang", None) or "en")[0]
    return status


def _headless(options: argparse.Namespace) -> int:
    from tacmap.headless import import_command, render_command, run_command

    return {"run": run_command, "render": render_command, "import": import_command}[options.name](options)


def _window(options: argparse.Namespace) -> int:
    from tacmap.ui.shell.launch import loading

    with loading():
        from tacmap.ui.shell.app import run_window

    return run_window(options.file, options.demo, options.lang, options.screenshot)
