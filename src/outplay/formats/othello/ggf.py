"""The syntax of the Generic Game Format: `(;GM[Othello]BO[8 ... *]B[d3/eval/time]W[c5];)`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TextIO

from outplay.core.notation import quoted
from outplay.formats.transcripts import Entry, Transcript

KIND = "ggf"
LONGEST_GAME = 1 << 20

_PIECE = 1 << 16
_START = re.compile(r"\(\s*;\s*(?=[A-Z]+\s*\[)")
_PROPERTY = re.compile(r"([A-Z]+)\s*\[((?:\\.|[^\\\]])*)\]\s*", re.DOTALL)
_END = re.compile(r";?\s*\)")
_TAGS = {"PC": "Site", "DT": "Date", "PB": "Black", "PW": "White", "RE": "Result"}


def is_ggf(head: str) -> bool:
    return _START.search(head) is not None


def scan(file: TextIO) -> Iterator[Transcript]:
    """A move's player is its one property. Its value and its time become its comment."""
    for number, (line, text) in enumerate(_texts(file), 1):
        game, at = Transcript(kind=KIND, line=line, number=number, source=f"(;{text.strip()}"), 0
        while found := _PROPERTY.match(text, at):
            name, value, at = found[1], found[2], found.end()
            if name in ("B", "W"):
                word, _, more = value.partition("/")
                game.entries.append(Entry(word.strip(), line, [more] if more else [], properties={name: []}))
            else:
                game.tags[_TAGS.get(name, name)] = re.sub(r"\\(.)", r"\1", value)
        if not _END.match(text, at):
            game.fault = _why_unfinished(text, at)
        yield game


def _why_unfinished(text: str, at: int) -> str:
    if len(text) >= LONGEST_GAME:
        return f"the game is longer than the limit of {LONGEST_GAME:,} characters"
    rest = text[at:].strip()
    return f"cannot read {quoted(rest)}" if re.search(r"\D", rest) else "the game does not end with ;)"


def _texts(file: TextIO) -> Iterator[tuple[int, str]]:
    """Each game's line, and its text up to the next one's start, so that a broken game spoils no other."""
    held, line, begun = "", 1, None
    overlong = ""
    while piece := file.read(_PIECE):
        held += piece
        while found := _START.search(held):
            if begun is not None:
                yield begun, overlong or held[: found.start()]
            begun = line + held.count("\n", 0, found.start())
            line += held.count("\n", 0, found.end())
            held, overlong = held[found.end() :], ""
        if len(held) > LONGEST_GAME + _PIECE:
            overlong = overlong or held[:LONGEST_GAME]
            line += held.count("\n", 0, -_PIECE)
            held = held[-_PIECE:]
    if begun is not None:
        yield begun, overlong or held
