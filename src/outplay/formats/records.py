"""Reads a file's records, in the game's own format or as a table."""

from __future__ import annotations

import contextlib
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

from outplay.errors import ArgumentError, GameError, LimitError
from outplay.formats import decoding, own, played, replaying
from outplay.formats.protocol import PLAIN, Record, format_of
from outplay.formats.tables import Table
from outplay.formats.transcripts import LONGEST_GAME, Transcript
from outplay.game import Game

Item = Record | Transcript


def read(path: str, start: Game, encoding: str | None = None) -> Iterator[Record]:
    """Each record in turn, set up from a copy of `start`. The path `-` is standard input."""
    with opened(path) as raw:
        for item in scan(raw, path, start, encoding):
            if is_game(item):
                yield item if isinstance(item, Record) else replaying.record_of(start, item)


def scan(raw: BinaryIO, name: str, start: Game, encoding: str | None = None) -> Iterator[Item]:
    """What a file holds, with no game replayed yet. `name` is what errors call it."""
    files = format_of(start)
    for item in _items(raw, name, start, encoding):
        if not isinstance(item, Item):
            raise GameError(f"{type(files).__name__}.read() must give Records or Transcripts, not {item!r}")
        if isinstance(item, Transcript):
            item.kind = item.kind or files.suffix
        yield item


def is_game(item: Item) -> bool:
    """Text after a file's last game comes as a transcript that has only a preface."""
    return isinstance(item, Record) or item.number is not None or not item.preface


def with_afterwords(items: Iterable[Item]) -> Iterator[Item]:
    """Text that follows a game with no blank line between, or that ends the file, goes with that game."""
    held: Item | None = None
    for item in items:
        if isinstance(held, Transcript) and isinstance(item, Transcript):
            gap = re.search(r"(?m)^\s*\n|\Z" if is_game(item) else r"\Z", item.preface)
            assert gap is not None
            was_game = is_game(item)
            held.afterword += item.preface[: gap.start()]
            item.preface = item.preface[gap.start() :]
            if not was_game:
                continue
        if held is not None:
            yield held
        held = item if is_game(item) else None
    if held is not None:
        yield held


def as_it_was(start: Game, item: Item) -> str:
    """A game that does not replay, or that is left alone, for a file in the game's format."""
    suffix = format_of(start).suffix
    if isinstance(item, Transcript) and item.kind in (suffix, PLAIN.suffix):
        if not item.source:
            raise LimitError(
                f"game {item.number} is too long to be kept: the limit is {LONGEST_GAME:,} characters"
            )
        if item.kind == suffix:
            return played.spaced(
                f"{item.preface.lstrip()}{item.source}{item.afterword}".rstrip() + "\n", suffix
            )
    said = Transcript(comments=[item.text if isinstance(item, Record) else item.source], tags=dict(item.tags))
    return played.spaced(*replaying.Replay(start, said).text())


def count(path: str, start: Game, encoding: str | None = None) -> int | None:
    """About how many records a table has, if that can be told without using the file up."""
    if path == "-" or not Path(path).is_file():
        return None
    with opened(path) as raw:
        found = _items(raw, path, start, encoding)
        return sum(1 for _ in found.lines()) if isinstance(found, Table) else None


def _items(raw: BinaryIO, name: str, start: Game, encoding: str | None) -> Iterable[Item]:
    files = format_of(start)
    file, head = decoding.as_text(raw, name, files, encoding)
    found = own.read(start, file) if own.is_own(head) else files.read(start, file, head)
    return Table(start, file) if found is None else found


@contextlib.contextmanager
def opened(path: str) -> Iterator[BinaryIO]:
    try:
        raw: BinaryIO = sys.stdin.buffer if path == "-" else Path(path).open("rb")  # noqa: SIM115
    except OSError as error:
        raise ArgumentError(f"cannot read {path}: {error.strerror}") from None
    with raw:
        yield raw
