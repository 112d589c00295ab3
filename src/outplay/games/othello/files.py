"""What Othello's file formats need to know of this game."""

from __future__ import annotations

from collections.abc import Sequence

from outplay.core import history
from outplay.formats.othello.transcripts import OthelloFiles
from outplay.games.othello import text
from outplay.games.othello.bitboards import PASS
from outplay.games.othello.rules import Othello


class Files(OthelloFiles):
    def size(self, game: Othello) -> int:
        return game.size

    def is_board(self, position: str) -> bool:
        return text.is_board(position)

    def words(self, transcript: str) -> list[str]:
        return text.transcript_words(transcript)

    def play(self, game: Othello, words: Sequence[str], movers: Sequence[int]) -> None:
        game._play_transcript(words, movers)

    def squares_played(self, game: Othello) -> list[str]:
        return [text.move_name(move) for move in history.moves_played(game) if move != PASS]
