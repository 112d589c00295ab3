"""Othello's files: OBF suites, a transcript to a line, PGN-like transcripts, and GGF."""

from __future__ import annotations

import abc
import dataclasses
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TextIO

from outplay.core.notation import quoted
from outplay.errors import NotationError, OutplayError
from outplay.formats import portable, portable_text
from outplay.formats.dialects import Dialect
from outplay.formats.othello import ggf
from outplay.formats.protocol import Format, Record
from outplay.formats.tables import Table
from outplay.formats.transcripts import Entry, Transcript
from outplay.game import Game

_NAMES = ("othello", "reversi", "standard")
_RESULTS = r"\d+-\d+|1/2-1/2|\*"
_NUMBERED_LINES = re.compile(r"^\s*1\.(\s*[a-h]\d){1,2}\s*^\s*2\.", re.IGNORECASE | re.MULTILINE)
_SCORE = re.compile(r"\b([a-z]\d|pass|pa|ps)\s*:\s*([-+]?\d+(?:\.\d+)?)", re.IGNORECASE)
_VALUE = re.compile(r"(?<=[\s,;])([-+]?\d+(?:[.,]\d+)?|\d+-\d+)[\s,;]*$")


class OthelloFiles(Format, abc.ABC):
    """For a game whose positions are OBF."""

    suffix = "pgn"

    @abc.abstractmethod
    def size(self, game: Any) -> int: ...

    @abc.abstractmethod
    def words(self, transcript: str) -> list[str]:
        """The moves of a text such as `f5d6c3`."""

    @abc.abstractmethod
    def forced_pass(self, game: Any, word: str) -> Sequence[Any]:
        """The pass that must come before this word, if there is one."""

    def read(self, start: Game, file: TextIO, head: str) -> Iterable[Record | Transcript]:
        if ggf.is_ggf(head):
            return ggf.scan(file)
        if portable.has_tags(head) or _NUMBERED_LINES.search(head):
            return portable.scan(file, _RESULTS)
        return _Lines(start, file)

    def dialect(self, transcript: Transcript) -> Dialect:
        return _Squares(transcript, self)

    def settings(self, transcript: Transcript) -> Mapping[str, Any]:
        return {"size": int(size) if (size := _size_of(transcript)) in ("4", "6") else 8}

    def tags(self, end: Game, played: Mapping[str, Any]) -> dict[str, str]:
        """As WTHOR's transcripts have them, with each side's discs for the result."""
        tags, cells = super().tags(end, played), self.size(end) ** 2
        if played["ending"] != "finished":
            return tags | {"Result": {"1-0": f"{cells}-0", "0-1": f"0-{cells}"}.get(tags["Result"], "*")}
        del tags["Termination"]
        discs = (cells + end.payoff(0)) // 2
        return tags | {"Result": f"{discs}-{cells - discs}"}

    def write(self, first: Game, transcript: Transcript) -> str:
        tags = dict(transcript.tags)
        if (size := self.size(first)) != 8:
            tags[transcript.tag_name("Size")] = str(size)
        if first.format_position() != type(first)(size).format_position():  # type: ignore[call-arg]
            tags[transcript.tag_name("FEN")] = first.format_position()
        stated = (transcript.tag("Result"), transcript.result)
        result = next((each for each in stated if each and re.fullmatch(_RESULTS, each)), "*")
        return portable_text.write(transcript, tags, result)


def _size_of(transcript: Transcript) -> str | None:
    if transcript.kind != ggf.KIND:
        return transcript.tag("Size")
    kind = transcript.tags.get("TY", "")  # such as s8r20: the size, between flags
    return next(
        iter([*transcript.tags.get("BO", "").split(), *re.findall(r"(?<![r\d])\d+", kind.lower())]), None
    )


class _Squares(Dialect):
    def __init__(self, transcript: Transcript, files: OthelloFiles) -> None:
        super().__init__(transcript)
        self._files = files

    def begin(self, game: Game) -> Game:
        tag, is_ggf = self.transcript.tag, self.transcript.kind == ggf.KIND
        fault = _wrong_game(tag("GM" if is_ggf else "Variant"))
        if fault := fault or _wrong_size(_size_of(self.transcript), self._files.size(game)):
            raise NotationError(fault)
        if is_ggf and re.fullmatch(r"\w*a\w*", (tag("TY") or "").strip().lower()):
            raise NotationError("this is anti-Othello, in which the fewest discs win; that is not supported")
        if board := " ".join((tag("BO") or "").split()[1:]) if is_ggf else tag("FEN"):
            game.parse_position(board)
        return game

    def tidied(self, entries: list[Entry]) -> list[Entry]:
        moves: list[Entry] = []
        for entry in entries:
            *before, entry.word = self._files.words(entry.word) or [""]
            moves += [Entry(word, entry.line) for word in before]
            if entry.word:
                moves.append(entry)
            elif moves:
                moves[-1].absorb(entry)
        return moves

    def implied(self, game: Game, entry: Entry) -> Sequence[Any]:
        return self._files.forced_pass(game, entry.word)

    def moves(self, game: Game, entry: Entry) -> Sequence[Any]:
        move = game.parse_move(entry.word)
        if "WB"[game.player] in entry.properties:
            raise NotationError(f"{quoted(entry.word)} is out of turn: {game.hint_sides[game.player]} moves")
        return [move]

    def spell(self, game: Game, move: Any) -> str:
        return "" if (word := game.format_move(move)) == "pass" else word


class _Lines(Table):
    """A board or a transcript to a line. Spaces part moves here, so they cannot also part columns."""

    def lines(self) -> Iterator[tuple[int, str]]:
        uncommented = ((number, line.partition("%")[0].strip()) for number, line in super().lines())
        return ((number, line) for number, line in uncommented if line)

    def _split(self, line: str) -> tuple[str, str]:
        if self._has_cells(line):
            return super()._split(line)
        line = line.replace('"', "").lstrip("'")
        found = _SCORE.search(line) or _VALUE.search(line)
        position = line[: found.start()] if found else line
        return position.strip(" \t,;"), found[1] if found and found.re is _VALUE else ""

    def _record(self, number: int, line: str) -> Record:
        record = super()._record(number, line)
        if isinstance(record.game, OutplayError) or not (written := _SCORE.findall(line)):
            return record
        try:
            scores = {
                record.game.parse_move(move): (float if "." in score else int)(score)
                for move, score in written
            }
        except NotationError as error:
            return dataclasses.replace(record, game=NotationError(f"among the scores, {error}"))
        value = max(scores.values())
        best = tuple(move for move, score in scores.items() if score == value)
        return dataclasses.replace(record, expected=value, best=best)


def _wrong_game(name: str | None) -> str | None:
    return f"the game is {quoted(name)}, not Othello" if name and name.lower() not in _NAMES else None


def _wrong_size(size: str | None, own: int) -> str | None:
    if not size or size == str(own):
        return None
    advice = f"use othello:size={size}" if size in ("4", "6", "8") else "only 4, 6 and 8 are supported"
    return f"the board's size is {quoted(size)}; {advice}"
