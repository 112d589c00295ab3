"""Splits an SGF collection into games, whatever its charset, so that a bad one does not hide the others."""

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
_SUSPECT = re.compile(rb"[\x81-\xfe][\\\]]|\x1b\$")
# In Shift JIS, in GBK and Big5, and in ISO-2022, a character can hold the byte of `]` or `\`.
_CHARACTERS = (
    re.compile(rb"[\x81-\x9f\xe0-\xfc][\x40-\xfc]"),
    re.compile(rb"[\x81-\xfe][\x40-\xfe]"),
    re.compile(rb"\x1b\$[@AB][^\x1b]*\x1b\([BJ]"),
)


@dataclass(frozen=True)
class _Reading:
    length: int
    main_line: list[Node] | NotationError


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
        reading = _best_reading(data, found.start())
        yield line, reading.main_line
        place = found.start() + reading.length
        line += data.count(b"\n", found.start(), place)


def _best_reading(data: bytes, start: int) -> _Reading:
    """Files often state no charset, or the wrong one. A wrong reading fails, or loses a bracket."""
    _, end = sgf_grammar.tokenise(data, start)
    following = _ROOT.search(data, start + 1, end)
    if following and data.rfind(b"[", start, following.start()) > data.rfind(b"]", start, following.start()):
        end = (
            following.start()
        )  # the game was cut off inside a value, which has swallowed the next one's start
    plain = _read(data[start:end], data[end : end + 20])
    if isinstance(plain.main_line, list) and not _SUSPECT.search(data, start, end):
        return plain
    following = _ROOT.search(data, start + 1)
    piece = data[start : following.start() if following else start + LARGEST_GAME]
    best, merit = None, (0, 0)
    for candidate in (data[start:end], *(pattern.sub(_masked, piece) for pattern in _CHARACTERS)):
        tokens, length = sgf_grammar.tokenise(candidate)
        reading = _read(candidate[:length], b"")
        if isinstance(reading.main_line, list) and (best is None or (-length, len(tokens)) > merit):
            best, merit = reading, (-length, len(tokens))
    if best is None and len(piece) >= LARGEST_GAME:
        return _Reading(len(piece), NotationError(f"a game is unclosed or over {LARGEST_GAME >> 20} MB"))
    return best or _Reading(len(piece), plain.main_line)


def _masked(match: re.Match[bytes]) -> bytes:
    return b"?" * len(match[0]) if b"]" in match[0] or b"\\" in match[0] else match[0]


def _read(data: bytes, rest: bytes) -> _Reading:
    try:
        return _Reading(len(data), list(sgf_grammar.main_sequence_iter(sgf_grammar.parse_sgf_game(data))))
    except ValueError as error:
        unread = rest.strip().decode("ascii", "replace")
        if unread and not unread.startswith(("[", "(")):
            return _Reading(len(data), NotationError(f"the SGF is malformed at {unread!r}"))
        if unread or "end of" in str(error):
            return _Reading(len(data), NotationError("the SGF is truncated: a bracket is never closed"))
        return _Reading(len(data), NotationError(f"the SGF is malformed: {error}"))
