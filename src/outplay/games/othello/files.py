"""What Othello's file formats need to know of this game."""

from __future__ import annotations

from collections.abc import Sequence

from outplay.formats.othello.transcripts import OthelloFiles
from outplay.games.othello import text
from outplay.games.othello.rules import Othello


class Files(OthelloFiles):
    def size(self, game: Othello) -> int:
        return game.size

    def words(self, transcript: str) -> list[str]:
        return text.transcript_words(transcript)

    def forced_pass(self, game: Othello, word: str) -> Sequence[int]:
        return game._pass_before(word)
