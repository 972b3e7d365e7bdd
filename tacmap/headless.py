"""The commands that need no window, and how an error is printed."""

import argparse
import glob
import json
import os
import sys
from pathlib import Path
from random import Random

from tacmap.files.format.encode import imported_json
from tacmap.files.importers.detect import import_file
from tacmap.files.io.reports import one_line, write_report
from tacmap.files.pictures.store import Pictures
from tacmap.files.store.saves import load, load_whole, save
from tacmap.play.run.perform import Outcome
from tacmap.play.run.steps import play_steps, result_json
from tacmap.play.state.encounter import Encounter, LogLine
from tacmap.schema import InputError, within
from tacmap.text import render, t

OUR_FAULT, BAD_INPUT = 1, 2


def complain(error: Exception, language: str, file: str = "") -> tuple[int, str]:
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


def run_command(options: argparse.Namespace) -> int:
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
            status, message = complain(error, options.lang, str(path))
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


def import_command(options: argparse.Namespace) -> int:
    print(json.dumps(imported_json(import_file(options.file, {})), indent=1, ensure_ascii=False))
    return 0


def render_command(options: argparse.Namespace) -> int:
    from tacmap.ui.shell.offscreen import render_to_file

    pictures: Pictures = {}
    _, encounter, outcomes = _played(options.file, pictures, options.seed)
    shapes = tuple(outcomes[-1].resolution.shapes) if outcomes else ()
    render_to_file(encounter, shapes, pictures, options.out, options.size, options.player, options.lang)
    return 0
