"""The log as Markdown."""

import re
from collections.abc import Iterable

from tacmap.play.run.turns import opens_a_round
from tacmap.play.state.encounter import LogLine
from tacmap.text import render


def _as_text(words: str) -> str:
    """Escapes Markdown, so that a name such as `*Ash*` or `<b>` reads as typed."""
    escaped = re.sub(r"[\\`*_\[\]<>#|~&!$]", r"\\\g<0>", " ".join(words.split()))
    return re.sub(r"^(\d*)([-+.)=])", r"\1\\\2", escaped)


def log_markdown(log: Iterable[LogLine], language: str) -> str:
    lines: list[str] = []
    for line in log:
        words = _as_text(render(line.text, language))
        if line.weight == "heading":
            lines += ["", f"{'##' if opens_a_round(line.text) else '###'} {words}", ""]
        else:
            lines.append(f"- **{words}**" if line.weight == "result" else f"- {words}")
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip() + "\n"
