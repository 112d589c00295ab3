"""Splits an SGF collection into games, so that a bad one does not hide the others."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from sgfmill import sgf_grammar

from outplay.errors import NotationError

Node = dict[str, list[bytes]]

LARGEST_GAME = 1 << 23
START = re.compile(rb"\(\s*;")
_ROOT = re.compile(rb"\(\s*;(?:\s*[A-Za-z]+(?:\s*\[[^\]]*\])+){0,40}?\s*(?:GM|FF|SZ)\s*\[\d+\]")
_CHARSET = re.compile(rb"(?<![A-Za-z])CA\s*\[\s*([\w.:-]{1,40})\s*\]")
_VALUE = re.compile(r"\[(?:\\.|[^\\\]])*+(?:(\])(?=\s*+(?:[A-Za-z]*+\s*+\[|[();]|\Z)))?", re.DOTALL)


@dataclass(frozen=True)
class _Reading:
    length: int
    main_line: list[Node] | NotationError


def charsets(data: bytes) -> Iterator[tuple[int, str]]:
    """Each `CA`. It holds from the start of its game, since names may come before it."""
    searched = 0
    for found in _CHARSET.finditer(data):
        starts = [start.start() for start in START.finditer(data, searched, found.start())]
        yield starts[-1] if starts else searched, found[1].decode()
        searched = found.end()


def whole_values(text: str) -> int:
    """In Shift JIS, GBK and Big5 a character can hold the byte of `]` or `\\`, so a bad guess loses some."""
    return _VALUE.findall(text).count("]")


def games(chunks: Iterator[bytes]) -> Iterator[tuple[int, list[Node] | NotationError]]:
    """The line on which each game starts, and the nodes of its main line."""
    data, place, line = b"", 0, 1
    while True:
        while len(data) - place < LARGEST_GAME and (chunk := next(chunks, b"")):
            data, place = data[place:] + chunk, 0
        if (found := START.search(data, place)) is None:
            if len(data) - place >= LARGEST_GAME:
                yield line, NotationError(f"no game starts in the next {LARGEST_GAME >> 20} MB")
            elif data[place:].rstrip().endswith(b"("):
                yield line + data.count(b"\n", place), NotationError("the SGF is truncated after its first (")
            return
        line += data.count(b"\n", place, found.start())
        if found.start() - place > LARGEST_GAME // 2:
            place = found.start()
            continue
        reading = _reading(data, found.start())
        yield line, reading.main_line
        place = found.start() + reading.length
        line += data.count(b"\n", found.start(), place)


def _reading(data: bytes, start: int) -> _Reading:
    _, end = sgf_grammar.tokenise(data, start)
    following = _ROOT.search(data, start + 1, end)
    if following and data.rfind(b"[", start, following.start()) > data.rfind(b"]", start, following.start()):
        end = following.start()  # cut off inside a value, which has swallowed the next game's start
    reading = _read(data[start:end], data[end : end + 20])
    if isinstance(reading.main_line, list):
        return reading
    following = _ROOT.search(data, start + 1)
    length = (following.start() if following else min(start + LARGEST_GAME, len(data))) - start
    if length >= LARGEST_GAME:
        return _Reading(length, NotationError(f"a game is unclosed or over {LARGEST_GAME >> 20} MB"))
    return _Reading(length, reading.main_line)


def _read(data: bytes, rest: bytes) -> _Reading:
    try:
        return _Reading(len(data), list(sgf_grammar.main_sequence_iter(sgf_grammar.parse_sgf_game(data))))
    except ValueError as error:
        unread = rest.strip().decode(errors="replace")
        if unread and not unread.startswith(("[", "(")):
            return _Reading(len(data), NotationError(f"the SGF is malformed at {unread!r}"))
        if unread or "end of" in str(error):
            return _Reading(len(data), NotationError("the SGF is truncated: a bracket is never closed"))
        return _Reading(len(data), NotationError(f"the SGF is malformed: {error}"))
