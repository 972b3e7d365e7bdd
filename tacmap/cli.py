"""The `tacmap` command."""

import argparse
import ctypes
import gc
import glob
import io
import json
import os
import re
import sys
from collections.abc import Sequence
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from random import Random

from tacmap import __version__
from tacmap.files.format.encode import imported_json
from tacmap.files.importers.detect import import_file
from tacmap.files.io.reports import one_line, write_report
from tacmap.files.pictures.store import Pictures
from tacmap.files.store.saves import load, load_whole, save
from tacmap.play.run.perform import Outcome
from tacmap.play.run.steps import play_steps, result_json
from tacmap.play.state.encounter import Encounter, LogLine
from tacmap.schema import InputError, within
from tacmap.text import LANGUAGES, render, t

OUR_FAULT, BAD_INPUT = 1, 2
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
    run.set_defaults(command=_run)
    draw = commands.add_parser("render", description="Plays the steps, then draws the map.")
    draw.add_argument("file", metavar="FILE", type=Path)
    draw.add_argument("out", metavar="OUT.png", type=Path)
    draw.add_argument("--player", action="store_true", help="draw the players' window")
    draw.add_argument("--size", metavar="WxH", type=_size, default=(1280, 720))
    draw.set_defaults(command=_render)
    for each, seed in ((run, None), (draw, 0)):
        each.add_argument("--seed", metavar="N", type=int, default=seed, help="makes unanswered rolls repeatable")
        each.add_argument("--lang", choices=LANGUAGES, default="en")
    bring = commands.add_parser("import", description="Prints a character, equipment library or map as encounter JSON.")
    bring.add_argument("file", metavar="FILE", type=Path)
    bring.set_defaults(command=_import)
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
        return stop.code if isinstance(stop.code, int) else BAD_INPUT
    if status:
        _show_dialog(errors.getvalue())
    return status


def _show_dialog(text: str) -> None:
    """Shows text in Windows' own message box, which works even if Qt is what failed."""
    if sys.platform == "win32":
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
        return _complain(error, getattr(options, "lang", None) or "en")[0]
    return status


def _complain(error: Exception, language: str, file: str = "") -> tuple[int, str]:
    """Prints an error to stderr, and returns the exit status and the message in English.

    An unexpected error also gets a report file.
    """
    status = BAD_INPUT
    if isinstance(error, MemoryError):
        error = InputError(t("cli.memory", "it needs more memory than there is"), file=file)
    elif not isinstance(error, InputError):
        report, status = write_report(error), OUR_FAULT
        cause = t(
            "cli.unexpected",
            "something went wrong in TacMap ({error}). For a bug report: {report}",
            error=repr(error),
            report=str(report.file or report.text),
        )
        error = InputError(cause, file=file)
    print(f"tacmap: {one_line(render(error.text, language))}", file=sys.stderr)
    return status, str(error)


def _played(path: Path, pictures: Pictures, seed: int | None) -> tuple[Encounter, Encounter, list[Outcome]]:
    opened, steps = load(path, pictures)
    with within(file=str(path)):
        return opened, *play_steps(opened, steps, Random(seed))


def _expanded(path: Path) -> list[Path]:
    """Returns the files that a pattern such as *.json names, since Windows' shells leave that to the program.

    A name that exists or matches nothing stays as it is, and brackets are part of a name.
    """
    if os.path.lexists(path):
        return [path]
    return [Path(name) for name in sorted(glob.glob(str(path).replace("[", "[[]")))] or [path]


def _run(options: argparse.Namespace) -> int:
    options.files = [file for typed in options.files for file in _expanded(typed)]
    if options.save and len(options.files) > 1:
        raise InputError(t("cli.save_one", "--save takes one encounter, not {count}", count=len(options.files)))
    status = 0
    for path in options.files:
        pictures: Pictures = {}
        try:
            opened, encounter, outcomes = _played(path, pictures, options.seed)
            if options.save:
                save(options.save, encounter, pictures, load_whole(path, pictures).campaign)
        except Exception as error:
            status, message = _complain(error, options.lang, str(path))
            if options.json:
                print(json.dumps({"error": message}))
            continue
        if options.json:
            print(json.dumps(result_json(encounter, outcomes)))
        else:
            _print_log(opened, outcomes, options.lang)
    return status


def _print_log(opened: Encounter, outcomes: list[Outcome], language: str) -> None:
    lines = list(opened.log)
    for outcome in outcomes:
        lines += [LogLine(said.text, said.weight) for said in outcome.resolution.lines]
        if outcome.refusal:
            lines.append(LogLine(t("cli.refused", "Refused: {reason}", reason=outcome.refusal), "heading"))
    for line in lines:
        print({"heading": "", "result": "  ", "detail": "    "}[line.weight] + one_line(render(line.text, language)))


def _import(options: argparse.Namespace) -> int:
    print(json.dumps(imported_json(import_file(options.file, {})), indent=1, ensure_ascii=False))
    return 0


def _render(options: argparse.Namespace) -> int:
    from tacmap.ui.shell.offscreen import render_to_file

    pictures: Pictures = {}
    _, encounter, outcomes = _played(options.file, pictures, options.seed)
    shapes = tuple(outcomes[-1].resolution.shapes) if outcomes else ()
    render_to_file(encounter, shapes, pictures, options.out, options.size, options.player, options.lang)
    return 0


def _window(options: argparse.Namespace) -> int:
    gc.disable()  # Importing makes many objects and no garbage.
    from tacmap.ui.shell.app import run_window

    gc.freeze()  # They all stay, so no collection in mid-drag need look at them.
    gc.set_threshold(20_000)  # The rules are still to be loaded, and play makes few cycles.
    gc.enable()
    return run_window(options.file, options.demo, options.lang, options.screenshot)
