"""Reads a file's records, in the game's own format or as a table."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

from outplay.errors import ArgumentError, GameError
from outplay.formats import decoding
from outplay.formats.protocol import Record, format_of
from outplay.formats.tables import Table
from outplay.game import Game


def read(path: str, start: Game, encoding: str | None = None) -> Iterator[Record]:
    """Each record in turn, set up from a copy of `start`. The path `-` is standard input."""
    with opened(path) as raw:
        yield from read_from(raw, path, start, encoding)


def read_from(raw: BinaryIO, name: str, start: Game, encoding: str | None = None) -> Iterator[Record]:
    """As `read`, from an open file. `name` is what errors call it."""
    for record in _records(raw, name, start, encoding):
        if not isinstance(record, Record):
            raise GameError(f"{type(format_of(start)).__name__}.read() must give Records, not {record!r}")
        yield record


def count(path: str, start: Game, encoding: str | None = None) -> int | None:
    """About how many records a table has, if that can be told without using the file up."""
    if path == "-" or not Path(path).is_file():
        return None
    with opened(path) as raw:
        found = _records(raw, path, start, encoding)
        return sum(1 for _ in found.lines()) if isinstance(found, Table) else None


def _records(raw: BinaryIO, name: str, start: Game, encoding: str | None) -> Iterable[Record]:
    own = format_of(start)
    file, head = decoding.as_text(raw, name, own, encoding)
    found = own.read(start, file, head)
    return Table(start, file) if found is None else found


@contextlib.contextmanager
def opened(path: str) -> Iterator[BinaryIO]:
    try:
        raw: BinaryIO = sys.stdin.buffer if path == "-" else Path(path).open("rb")  # noqa: SIM115
    except OSError as error:
        raise ArgumentError(f"cannot read {path}: {error.strerror}") from None
    with raw:
        yield raw
