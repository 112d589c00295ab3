"""Othello's files: OBF suites, a transcript to a line, PGN-like transcripts, and GGF."""

from __future__ import annotations

import abc
import dataclasses
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TextIO

from outplay.core.copying import duplicate
from outplay.core.notation import quoted
from outplay.errors import NotationError, OutplayError
from outplay.formats import portable
from outplay.formats.othello import ggf
from outplay.formats.protocol import Format, Record
from outplay.formats.tables import Table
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
    def is_board(self, position: str) -> bool: ...

    @abc.abstractmethod
    def words(self, transcript: str) -> list[str]:
        """The moves of a text such as `f5d6c3`."""

    @abc.abstractmethod
    def play(self, game: Any, words: Sequence[str], movers: Sequence[int]) -> None:
        """Passes may be left out. `movers`, unless empty, says who is said to make each move."""

    @abc.abstractmethod
    def squares_played(self, game: Any) -> list[str]: ...

    def read(self, start: Game, file: TextIO, head: str) -> Iterable[Record]:
        if ggf.is_ggf(head):
            return (self._ggf_record(start, game) for game in ggf.scan(file))
        if portable.has_tags(head) or _NUMBERED_LINES.search(head):
            return (self._portable_record(start, game) for game in portable.scan(file, _RESULTS))
        return _Lines(start, file)

    def _portable_record(self, start: Game, game: portable.Transcript) -> Record:
        words = [word for written in game.words for word in self.words(written.text)]
        fault = (
            game.fault or _wrong_game(game.tag("Variant")) or _wrong_size(game.tag("Size"), self.size(start))
        )
        record = Record(game.line, _label(game.tags, game.number), start, number=game.number, tags=game.tags)
        return self._replayed(record, start, fault, game.tag("FEN"), words)

    def _ggf_record(self, start: Game, game: ggf.GgfGame) -> Record:
        size, _, board = " ".join(game.properties.get("BO", "").split()).partition(" ")
        kind = game.properties.get("TY", "").strip().lower()  # such as s8r20: the size, between flags
        size = size or next(iter(re.findall(r"(?<![r\d])\d+", kind)), "")
        fault = game.fault or _wrong_game(game.properties.get("GM")) or _wrong_size(size, self.size(start))
        if re.fullmatch(r"\w*a\w*", kind):
            fault = fault or "this is anti-Othello, in which the fewest discs win; that is not supported"
        tags = game.tags()
        record = Record(game.line, _label(tags, game.number), start, number=game.number, tags=tags)
        return self._replayed(record, start, fault, board, game.words, game.movers)

    def _replayed(
        self,
        record: Record,
        start: Game,
        fault: str | None,
        board: str | None,
        words: Sequence[str],
        movers: Sequence[int] = (),
    ) -> Record:
        if fault:
            return dataclasses.replace(record, game=NotationError(fault))
        game = duplicate(start)
        try:
            if board:
                game.parse_position(board)
                if game.format_position() != start.format_position():
                    record = dataclasses.replace(record, start=duplicate(game))
            self.play(game, words, movers)
        except NotationError as error:
            return dataclasses.replace(record, game=error)
        return dataclasses.replace(record, game=game)

    def write(self, start: Game, end: Game, record: Mapping[str, Any]) -> str:
        """A match's game as WTHOR's transcripts have it: no passes, and each side's discs for the result."""
        (black, white), size = record["players"], self.size(end)
        cells = size * size
        tags = {
            "Event": portable.event_of(record),
            "Round": str(record["number"]),
            "Black": black,
            "White": white,
        }
        if record["ending"] == "finished":
            discs = (cells + end.payoff(0)) // 2
            tags["Result"] = f"{discs}-{cells - discs}"
        else:
            first, second = record["places"]
            tags["Result"] = f"{cells}-0" if first < second else f"0-{cells}" if first > second else "*"
            tags["Termination"] = record["ending"]
        if size != 8:
            tags["Size"] = str(size)
        if self.is_board(record["position"]):
            tags["FEN"] = record["position"]
        return portable.write(tags, self.squares_played(end), tags["Result"])


class _Lines(Table):
    """A board or a transcript to a line. Spaces part moves here, so they cannot also part columns."""

    def lines(self) -> Iterator[tuple[int, str]]:
        uncommented = ((number, line.partition("%")[0].strip()) for number, line in super().lines())
        return ((number, line) for number, line in uncommented if line)

    def _split(self, line: str) -> tuple[str, str]:
        header = self._header
        if header is not None and header.delimiter is not None and header.delimiter in line:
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


def _label(tags: Mapping[str, str], number: int) -> str:
    players = [tags.get(side) for side in ("Black", "White")]
    return " v ".join(name or "?" for name in players) if any(players) else f"game {number}"
