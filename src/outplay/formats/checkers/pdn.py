"""Portable Draughts Notation. `1-0` is a win for Black, who moves first."""

from __future__ import annotations

import abc
import io
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TextIO

from outplay.core.notation import quoted
from outplay.errors import NotationError
from outplay.formats import portable, portable_text, records, replaying
from outplay.formats.checkers.layouts import ENGLISH, Layout
from outplay.formats.dialects import Dialect
from outplay.formats.protocol import Format, Record
from outplay.formats.tables import Table
from outplay.formats.transcripts import Entry, Transcript
from outplay.game import Game

FORCED = 7
"""The glyph for the `*` after an only move."""
_COLOURS = ("Black", "White")
_START = "B:W21,22,23,24,25,26,27,28,29,30,31,32:B1,2,3,4,5,6,7,8,9,10,11,12"
_RESULTS = rf"{portable.RESULTS}|2-0|0-2|1-1|0-0"
_PADDED = re.compile(r"\d[-xX:] \d.*|.?\d [-xX:](\d.*)?")
_COMMENT = re.compile(r"(?<!\S)%.*")
_MOVE_TEXT = re.compile(r'(?m)^\W*(\{|0*1 ?\.\s*\d+ ?[-xX:]|0*1 ?\.\.)|/\s*FEN\s*"')
_SET_UP = re.compile(r'/\s*(?:FEN)?[\s"“”]*(.*?)[\s"“”]*/', re.IGNORECASE | re.DOTALL)


def _is_pdn(head: str) -> bool:
    text = _COMMENT.sub("", head.replace("\r", "\n"))
    if portable.has_tags(head) or _MOVE_TEXT.search(text):
        return True
    return "%" in head and (not text.strip() or re.search(r"(?m)(^| )\*\s*$", text) is not None)


class Pdn(Format, abc.ABC):
    """For a game that reads and writes moves as PDN does. It says how its positions are FEN."""

    suffix = "pdn"
    unit = 100

    @abc.abstractmethod
    def is_fen(self, text: str) -> bool:
        """Whether the text is meant as one, even if it has mistakes."""

    @abc.abstractmethod
    def fen(self, game: Any) -> str: ...

    @abc.abstractmethod
    def set_fen(self, game: Any, fen: str) -> None:
        """Must allow a man on its crowning row, as published problems have."""

    @abc.abstractmethod
    def white_squares(self, game: Any) -> list[int]: ...

    def read(self, start: Game, file: TextIO, head: str) -> Iterable[Record | Transcript]:
        return portable.scan(file, _RESULTS, is_pdn=True) if _is_pdn(head) else _Positions(self, start, file)

    def dialect(self, transcript: Transcript) -> Dialect:
        return _Numbered(transcript, self)

    def play_text(self, game: Game, text: str) -> None:
        """Play a list of moves, or one whole game."""
        lines = (line for line in text.replace(";", " ").splitlines() if line.strip())
        listed = text if portable.has_tags(text) else "\n".join(lines)
        transcripts = list(
            filter(records.is_game, portable.scan(io.StringIO(listed, newline=None), _RESULTS, is_pdn=True))
        )
        if len(transcripts) > 1:
            raise NotationError(f"{quoted(text)} holds {len(transcripts)} games, and a position is one")
        if not transcripts:
            raise NotationError(
                f"cannot read {quoted(text)}: give a FEN such as B:W21-32:B1-12, or moves such as 11-15 23-18"
            )
        replaying.play_on(game, self.dialect(transcripts[0]))

    def write(self, first: Game, transcript: Transcript) -> str:
        tags = dict(transcript.tags)
        stated = tags.setdefault(transcript.tag_name("Result"), "*")
        tags.setdefault(transcript.tag_name("GameType"), ENGLISH)
        if self.fen(first) != _START:
            tags.setdefault(transcript.tag_name("FEN"), self.fen(first))
        result = (
            stated
            if re.fullmatch(_RESULTS, stated) and transcript.result in (None, "*")
            else transcript.result
        )
        return portable_text.write(transcript, tags, result or "*")


class _Positions(Table):
    def __init__(self, pdn: Pdn, start: Game, file: TextIO) -> None:
        super().__init__(start, file)
        self._pdn = pdn

    def lines(self) -> Iterator[tuple[int, str]]:
        return ((number, line) for number, line in super().lines() if not line.startswith("%"))

    def _delimiter(self, line: str) -> str | None:
        """The commas of a FEN do not part columns, even in one that is faulty."""
        found = super()._delimiter(line)
        return "\t" if found == "," and self._pdn.is_fen(line) and not line.startswith('"') else found


class _Numbered(Dialect):
    def __init__(self, transcript: Transcript, pdn: Pdn) -> None:
        super().__init__(transcript)
        self._pdn, self._layout = pdn, Layout(transcript.tag("GameType") or ENGLISH)
        self._following: dict[Entry, str] = {}
        """The word after each set-up."""

    def begin(self, game: Game) -> Game:
        if fen := self.transcript.tag("FEN"):
            self._set_up(game, fen, "".join(entry.word for entry in self.transcript.entries[:1]))
        return game

    def sides_in(self, text: str) -> str:
        return self._layout.sides_in(text)

    def tidied(self, entries: list[Entry]) -> list[Entry]:
        """Some programs pad moves into columns, as in `9- 6`."""
        moves: list[Entry] = []
        for entry in entries:
            if moves and _PADDED.fullmatch(f"{moves[-1].word[-2:]} {entry.word}"):
                moves[-1].word += entry.word
                moves[-1].absorb(entry)
            else:
                moves.append(entry)
        self._following |= {
            entry: after.word for entry, after in itertools.pairwise(moves) if entry.word[0] == "/"
        }
        return moves

    def moves(self, game: Game, entry: Entry) -> Sequence[Any]:
        if not entry.word.startswith("/"):
            if entry.word.endswith("*"):
                entry.word, entry.glyphs[:0] = entry.word.rstrip("*"), [FORCED]
            return [game.parse_move(self._layout.move(entry.word))]
        if (set_up := _SET_UP.fullmatch(entry.word)) is None:
            raise NotationError(f"the set-up {quoted(entry.word.strip())} is never closed with a /")
        self._set_up(game, set_up[1], self._following.get(entry, ""))
        entry.position = game.format_position()
        return ()

    def _set_up(self, game: Game, written: str, next_move: str) -> None:
        fen = self._layout.fen(written).strip()
        if turn_alone := re.fullmatch(r"([BRW?])\s*:\s*:\.?", fen, re.IGNORECASE):  # PDN's null move
            fen = turn_alone[1] + self._pdn.fen(game)[1:]
        if fen.startswith("?") and (origin := re.match(r"\d\d?", self._layout.move(next_move))):
            # The side to move is left for the next move to tell.
            self._pdn.set_fen(game, f"B{fen[1:]}")
            fen = ("W" if int(origin[0]) in self._pdn.white_squares(game) else "B") + fen[1:]
        self._pdn.set_fen(game, fen)

    def place(self, game: Game, entry: Entry, number: int) -> str:
        return "" if entry.word.startswith("/") else f"move {(number + 1) // 2} for {_COLOURS[game.player]}"

    def spell(self, game: Game, move: Any) -> str:
        return self._layout.own_move(game.format_move(move))
