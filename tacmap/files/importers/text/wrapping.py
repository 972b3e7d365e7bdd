"""Undoes what a page or a forum does to text: emphasis, odd spaces, hyphenation and breaks inside numbers."""

import html
import re

from tacmap.schema import plain

_MARKUP = re.compile(
    r"\x1b\[[\d;]*m|\*\*|__|`|\[/?(?:[biu]|code|quote|indent|center|size|color|font)(?:=[^\]]*)?\]"
    r"|</?(?:[biu]|strong|em|span)>",
    re.IGNORECASE,
)
"""The emphasis of forums, chats and terminals."""
_INVISIBLE = re.compile("[\0\u200b\u200e\u200f\u2060\ufeff]|\xad[ \t]*\n?")
_COMPOUNDS = r"follow|semi|tight|armou?r|fast|large|hollow|one|two|yard|pi"
_JOINS = (
    (r"(?i)\b(pi|fol|ar|ya)-\n(?=erc|low|mou?r|rd|stol|ke|ck|nc|lo)", r"\1"),
    (r"(?i)\b(pi(?:-|\+\+?))\n(?!\+)", "\\1 \n"),
    (rf"(?i)\b({_COMPOUNDS})-\n(?!ed\b|er\b|ing\b)", r"\1-"),
    (r"(?<=[a-z])-\n(?=[a-z])|(?<=[A-Z])-\n(?=[a-z]|[A-Z]{2})", ""),
    (r"(?<=[\w)\]][-+/×])\n|(?<=[ :][-+])\n(?=\d)|(?<=\()\n|\n(?=[),;/])", ""),
    (r"(?<=\d,)\n(?=\d{3}(?![\dd]))", ""),
    (r" \n", "\n"),
)
_BRACKET = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_DEEPEST = 4


def without_markup(text: str) -> str:
    """Returns the text with plain line ends, and with no emphasis or invisible marks."""
    text = re.sub(r"\r\n?|[\f\v\x85\u2028\u2029]|<br ?/?>", "\n", text)
    text = re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), text)
    return _MARKUP.sub("", _INVISIBLE.sub("", text))


def mended(text: str) -> str:
    """Joins words and numbers that a line break has split. Other line breaks stay."""
    for pattern, joined in _JOINS:
        text = re.sub(pattern, joined, text)
    return text


def running_text(text: str) -> str:
    """Returns pasted prose with one space or one line break between words, and no bullets or table rules."""
    text = re.sub(r"[’‘`´]", "'", without_markup(text)).replace("|", " ")
    lines = (re.sub(r"^(?:[•▪●>#]+|[*-](?= [A-Z]))\s*", "", plain(line)) for line in text.split("\n"))
    text = "\n".join(" ".join(line.split()) for line in lines if re.search(r"[^\s=_:-]|^[:-]$", line))
    return mended(re.sub(r"\s+(?=[:;,](?!\d))", "", text.replace("⁄", "/").replace("。", ". ")))


def outside_brackets(text: str) -> str:
    """Returns text of the same length with each bracket and its contents blanked out as `~`."""
    for _ in range(_DEEPEST):
        text = _BRACKET.sub(lambda bracket: "~" * len(bracket[0]), text)
    return text


def split_outside_brackets(text: str, separator: str) -> list[str]:
    """Splits text at a pattern, except within brackets."""
    cuts = list(re.finditer(separator, outside_brackets(text)))
    starts, ends = [0, *(cut.end() for cut in cuts)], [*(cut.start() for cut in cuts), len(text)]
    return [text[start:end] for start, end in zip(starts, ends, strict=True)]


def unbroken(text: str) -> str:
    """Returns the text on one line, without punctuation at its ends."""
    return " ".join(text.split()).strip(" ,;:").removesuffix(".").removeprefix(". ").strip(" ,;:")
