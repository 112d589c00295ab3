"""Othello's files: OBF suites, a transcript to a line, PGN-like transcripts, and GGF."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TextIO

from outplay.core import history
from outplay.core.copying import duplicate
from outplay.core.notation import quoted
from outplay.errors import NotationError, OutplayError
from outplay.formats import portable, records
from outplay.games.othello import ggf, text
from outplay.games.othello.bitboards import PASS

if TYPE_CHECKING:
    from outplay.games.othello.rules import Othello

_NAMES = ("othello", "reversi", "standard")
_RESULTS = r"\d+-\d+|1/2-1/2|\*"
_NUMBERED_LINES = re.compile(r"^\s*1\.(\s*[a-h]\d){1,2}\s*^\s*2\.", re.IGNORECASE | re.MULTILINE)
_SCORE = re.compile(r"\b([a-z]\d|pass|pa|ps)\s*:\s*([-+]?\d+(?:\.\d+)?)", re.IGNORECASE)
_VALUE = re.compile(r"(?<=[\s,;])([-+]?\d+(?:[.,]\d+)?|\d+-\d+)[\s,;]*$")


def read(start: Othello, head: str, file: TextIO) -> Iterator[records.Record]:
    if ggf.is_ggf(head):
        return (_ggf_record(start, game) for game in ggf.scan(file))
    if portable.has_tags(head) or _NUMBERED_LINES.search(head):
        return (_portable_record(start, game) for game in portable.scan(file, _RESULTS))
    return _Lines(start).records(file)


class _Lines(records.Table):
    """A board or a transcript to a line. Spaces part moves here, so they cannot also part columns."""

    def lines(self, file: TextIO) -> Iterator[tuple[int, str]]:
        uncommented = ((number, line.partition("%")[0].strip()) for number, line in super().lines(file))
        return ((number, line) for number, line in uncommented if line)

    def _split(self, line: str) -> tuple[str, str]:
        header = self._header
        if header is not None and header.delimiter is not None and header.delimiter in line:
            return super()._split(line)
        line = line.replace('"', "").lstrip("'")
        found = _SCORE.search(line) or _VALUE.search(line)
        position = line[: found.start()] if found else line
        return position.strip(" \t,;"), found[1] if found and found.re is _VALUE else ""

    def _record(self, number: int, line: str) -> records.Record:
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


def _portable_record(start: Othello, game: portable.Transcript) -> records.Record:
    words = [word for written in game.words for word in text.transcript_words(written.text)]
    fault = game.fault or _wrong_game(game.tag("Variant")) or _wrong_size(game.tag("Size"), start)
    record = records.Record(
        game.line, _label(game.tags, game.number), start, number=game.number, tags=game.tags
    )
    return _replayed(record, start, fault, game.tag("FEN"), words)


def _ggf_record(start: Othello, game: ggf.GgfGame) -> records.Record:
    size, _, board = " ".join(game.properties.get("BO", "").split()).partition(" ")
    kind = game.properties.get("TY", "").strip().lower()  # such as s8r20: the size, between flags
    size = size or next(iter(re.findall(r"(?<![r\d])\d+", kind)), "")
    fault = game.fault or _wrong_game(game.properties.get("GM")) or _wrong_size(size, start)
    if re.fullmatch(r"\w*a\w*", kind):
        fault = fault or "this is anti-Othello, in which the fewest discs win; that is not supported"
    tags = game.tags()
    record = records.Record(game.line, _label(tags, game.number), start, number=game.number, tags=tags)
    return _replayed(record, start, fault, board, game.words, game.movers)


def _wrong_game(name: str | None) -> str | None:
    return f"the game is {quoted(name)}, not Othello" if name and name.lower() not in _NAMES else None


def _wrong_size(size: str | None, start: Othello) -> str | None:
    if not size or size == str(start.size):
        return None
    advice = f"use othello:size={size}" if size in ("4", "6", "8") else "only 4, 6 and 8 are supported"
    return f"the board's size is {quoted(size)}; {advice}"


def _label(tags: Mapping[str, str], number: int) -> str:
    players = [tags.get(side) for side in ("Black", "White")]
    return " v ".join(name or "?" for name in players) if any(players) else f"game {number}"


def _replayed(
    record: records.Record,
    start: Othello,
    fault: str | None,
    board: str | None,
    words: Sequence[str],
    movers: Sequence[int] = (),
) -> records.Record:
    if fault:
        return dataclasses.replace(record, game=NotationError(fault))
    game = duplicate(start)
    try:
        if board:
            game.parse_position(board)
            if game.format_position() != start.format_position():
                record = dataclasses.replace(record, start=duplicate(game))
        game._play_transcript(words, movers)
    except NotationError as error:
        return dataclasses.replace(record, game=error)
    return dataclasses.replace(record, game=game)


def match_record(end: Othello, record: Mapping[str, Any]) -> str:
    """A match's game as WTHOR's transcripts have it: no passes, and each side's discs for the result."""
    black, white = record["players"]
    tags = {
        "Event": portable.event_of(record),
        "Round": str(record["number"]),
        "Black": black,
        "White": white,
    }
    if record["ending"] == "finished":
        discs = (end.cells + end.payoff(0)) // 2
        tags["Result"] = f"{discs}-{end.cells - discs}"
    else:
        first, second = record["places"]
        tags["Result"] = f"{end.cells}-0" if first < second else f"0-{end.cells}" if first > second else "*"
        tags["Termination"] = record["ending"]
    if end.size != 8:
        tags["Size"] = str(end.size)
    if text.is_board(record["position"]):
        tags["FEN"] = record["position"]
    moves = [text.move_name(move) for move in history.moves_played(end) if move != PASS]
    return portable.write(tags, moves, tags["Result"])
