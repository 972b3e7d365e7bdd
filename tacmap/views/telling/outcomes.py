"""Puts the players' log into words, with all that an action or a blow did to one figure joined in one line."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from tacmap.rules.engine.blows import opens_a_blow
from tacmap.rules.engine.resolution import Weight
from tacmap.text import Text, isolated, render, t
from tacmap.views.telling.action_in_hand import PublicLine

_AFTER_A_STOP = re.compile(r"(?<=[.。]) ?")
_FULL_STOP = re.compile(r"[.。](?= ?×\d+$|$)")
_NO_DEED = ("'s", "的", ":", "：")
"""What follows the name in a sentence that cannot be run into another."""
_ON_TARGET = ("is_hit", "is_hit_times", "dodges", "parries", "blocks")
"""The endings of the ids of the messages that tell of an attack that did not miss."""


def by_action(log: Sequence[PublicLine]) -> list[Sequence[PublicLine]]:
    starts = [n for n, line in enumerate(log) if n == 0 or line.weight == "heading"]
    return [log[start:stop] for start, stop in pairwise((*starts, len(log)))]


def by_blow(action: Sequence[PublicLine]) -> list[Sequence[PublicLine]]:
    """Splits one action's lines where each of several blows begins."""
    starts = [n for n, line in enumerate(action) if n == 0 or opens_a_blow(line.text)]
    return [action[start:stop] for start, stop in pairwise((*starts, len(action)))]


def in_words(action: Sequence[PublicLine], language: str) -> list[tuple[str, Weight]]:
    """Returns one action's lines. Each of several blows is one line, with all that came of it."""
    said: list[tuple[str, Weight]] = []
    for part in by_blow(action):
        if opens_a_blow(part[0].text) and part[1:]:
            blow, what = as_title(part[0].text, language), run_on(part[1:], language)
            said.append((render(t("outcome.blow", "{blow}: {what}", blow=blow, what=what), language), "result"))
        else:
            said += _by_figure(part, language)
    return said


def as_title(sentence: Text, language: str) -> str:
    """Returns a sentence without its full stop."""
    return _FULL_STOP.sub("", render(sentence, language))


def run_on(lines: Sequence[PublicLine], language: str) -> str:
    """Returns results as one paragraph."""
    return " ".join(words for words, _ in _by_figure(lines, language))


def _by_figure(action: Sequence[PublicLine], language: str) -> list[tuple[str, Weight]]:
    """Puts lines into words. Those about one figure become one, in the place of the last of them."""
    groups: dict[str | int, list[PublicLine]] = {}
    for n, line in enumerate(action):
        names = set(_figures(line.text))
        name = names.pop() if len(names) == 1 and line.weight != "heading" else None
        if name is None or (name not in groups and render(line.text).startswith(f"{isolated(name)}'s")):
            groups[n] = [line]  # "Ash's attack goes wide" is not something that befell Ash.
        else:
            groups[name] = [*groups.pop(name, ()), line]
    said = (
        (key, [render(each, language) for each in _agreeing(lines)], lines[0].weight) for key, lines in groups.items()
    )
    return [
        (_joined(isolated(key), texts, language) if isinstance(key, str) else texts[0], weight)
        for key, texts, weight in said
    ]


def _agreeing(lines: Sequence[PublicLine]) -> list[Text]:
    """One figure's lines. Where only some of several attacks missed it, "is not hit" becomes "is missed once"."""
    texts = [line.text for line in lines]
    return [*map(_as_one_miss, texts)] if any(map(_tells_of_a_hit, texts)) else texts


def _tells_of_a_hit(text: Text) -> bool:
    inner = (each for each in text.params.values() if isinstance(each, Text))
    return text.id.rpartition(".")[2] in _ON_TARGET or any(map(_tells_of_a_hit, inner))


def _as_one_miss(text: Text) -> Text:
    if text.id.endswith(".missed"):
        return t("outcome.missed_once", "{whom} is missed once.", whom=text.params["whom"])
    line = text.params.get("line")
    if isinstance(line, Text) and line.id.endswith(".missed"):
        return t(
            "outcome.missed_times", "{whom} is missed {n} times.", whom=line.params["whom"], n=text.params["times"]
        )
    inner = {key: _as_one_miss(each) if isinstance(each, Text) else each for key, each in text.params.items()}
    return Text(text.id, text.english, inner)


def _figures(text: Text) -> Iterator[str | None]:
    """Yields the name of each figure that a public line is about, or None for a list or someone unseen."""
    for key, value in text.params.items():
        if key in ("who", "whom"):
            yield value if isinstance(value, str) else None
        elif isinstance(value, Text):
            yield from _figures(value)


def _split_before(name: str, line: str) -> list[str]:
    """Splits a line where a sentence begins with a name."""
    gaps = [each.span() for each in _AFTER_A_STOP.finditer(line) if line.startswith(name, each.end())]
    edges = [0, *(edge for gap in gaps for edge in gap), len(line)]
    return [line[start:stop] for start, stop in zip(edges[::2], edges[1::2], strict=True)]


def _joined(name: str, lines: Sequence[str], language: str) -> str:
    """Runs together the sentences that begin with a name: "Ash dives too late, is hit and falls."."""

    def deed(sentence: str) -> str:
        rest = sentence.removeprefix(name).lstrip()
        return _FULL_STOP.sub("", rest) if sentence.startswith(name) and not rest.startswith(_NO_DEED) else ""

    sentences = [each for line in lines for each in _split_before(name, line)]
    said = []
    for deeds_of_theirs, group in groupby(sentences, lambda each: bool(deed(each))):
        run = list(group)
        if not deeds_of_theirs or len(run) == 1:
            said += run
            continue
        first, (*others, last) = _FULL_STOP.sub("", run[0]), map(deed, run[1:])
        for each in others:
            first = render(t("outcome.then", "{first}, {then}", first=first, then=each), language)
        said.append(render(t("outcome.whole", "{first} and {last}.", first=first, last=last), language))
    return " ".join(said)
