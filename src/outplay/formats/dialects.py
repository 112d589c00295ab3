"""What the words of a transcript mean."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from outplay.core import notation
from outplay.formats.positions import set_up
from outplay.formats.transcripts import Entry, Transcript
from outplay.game import Game


class Dialect:
    """For one transcript. This one takes the words to be the game's own notation."""

    def __init__(self, transcript: Transcript) -> None:
        self.transcript = transcript

    def begin(self, game: Any) -> Game:
        """Bring a newly made game to the start."""
        return set_up(game, self.transcript.position)

    def sides_in(self, text: str) -> str:
        """If the file has the colours the other way round, the text with them exchanged."""
        return text

    def tags(self) -> dict[str, str]:
        return {self.sides_in(name): value for name, value in self.transcript.tags.items()}

    def tidied(self, entries: list[Entry]) -> list[Entry]:
        """A line with one entry for each move."""
        return entries

    def implied(self, game: Any, entry: Entry) -> Sequence[Any]:
        """A forced move before this entry, if the file leaves one out."""
        return ()

    def moves(self, game: Any, entry: Entry) -> Sequence[Any]:
        """The entry's legal move, if it has one, which will then be played on this very game.

        Any other change is made here, and noted in `entry.position`. Raises `NotationError`.
        """
        return [notation.read_move(game, entry.word)]

    def place(self, game: Any, entry: Entry, number: int) -> str:
        """For an error. The number counts the moves of every player."""
        return f"move {number}"

    def spell(self, game: Any, move: Any) -> str:
        """Empty for a move that is left out."""
        return str(game.format_move(move))
