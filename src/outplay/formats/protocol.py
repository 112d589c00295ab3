"""What a game's own file format offers, and what passes through it."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TextIO

from outplay.errors import ArgumentError, GameError, OutplayError
from outplay.game import Game


@dataclasses.dataclass(frozen=True)
class Record:
    """A position or a game from a file, or the reason why it cannot be read."""

    line: int
    text: str
    """What to call it in the output."""
    game: Game | OutplayError
    expected: float | None = None
    """The value written beside the position, if any."""
    best: tuple[Any, ...] = ()
    """The moves that the file gives as right, if any."""
    avoid: tuple[Any, ...] = ()
    """The moves that it gives as wrong."""
    plies: int | None = None
    """How soon it says that the mover wins; negative if the mover loses."""
    number: int | None = None
    """In a file of games, which one this is, from 1."""
    start: Game | None = None
    """Where a game's moves begin, if not at the usual start. The moves are in `game`'s history."""
    tags: Mapping[str, str] = dataclasses.field(default_factory=dict)
    comments: Sequence[str] = ()
    """What is written before a game's first move, and then after each."""
    counts: Mapping[int, int] = dataclasses.field(default_factory=dict)
    """What it says that `perft` gives, by depth."""

    def place(self, path: str) -> str:
        file = "standard input" if path == "-" else path
        return f"{file}, line {self.line}" + ("" if self.number is None else f", game {self.number}")


class Verdict(NamedTuple):
    """What a review says of one move. Values are the mover's."""

    position: Game
    """Before the move."""
    value: float
    is_payoff: bool
    """Whether the value is on the scale of payoffs, and not that of `evaluate`."""
    outcome: str | None
    plies: int | None
    judgement: str | None
    """`inaccuracy`, `mistake` or `blunder`."""
    reason: str | None
    best: Sequence[Any]
    """The line that the review prefers."""


class Format:
    """A game's own files, as its `hint_format` returns them. Every member has a default."""

    suffix = "txt"
    positions_are_games = False
    """Whether a position's text describes a whole game, as a tree's does."""
    encodings: Sequence[str] = ("cp1252", "latin_1")
    """What a file that is not Unicode may be in."""

    def read(self, start: Any, file: TextIO, head: str) -> Iterable[Record] | None:
        """The records, each set up on a copy of `start`. `head` is how the file begins.

        None, with the file untouched, has it read as a table of positions.
        """
        return None

    def write(self, start: Any, end: Any, record: Mapping[str, Any]) -> str | None:
        """A game that was played, given as a match file keeps it. None has it written as a table's line."""
        return None

    def write_review(
        self, start: Any, record: Record, moves: Sequence[Any], verdicts: Sequence[Verdict]
    ) -> str:
        """A record with a review's verdicts, one for each move of a player that it reached."""
        raise ArgumentError("--out writes PGN for chess and PDN for checkers; for other games, use --json")

    def origin(self, game: Any) -> str | None:
        """The position from which the moves in a game's history were played, if the game keeps it."""
        return None

    def convert(self, start: Any, position: object) -> Game | None:
        """The game for a position that is not text, such as another library's board."""
        return None

    def stated_encodings(self, data: bytes) -> Iterable[tuple[int, str]]:
        """Each encoding that a stretch of a file names, after the offset from which it holds."""
        return ()

    def soundness(self, text: str) -> int:
        """Where several encodings fit, the text that scores highest here is read."""
        return 0


PLAIN = Format()


def format_of(game: Game) -> Format:
    own = game.hint_format()
    if own is not None and not isinstance(own, Format):
        raise GameError(f"{type(game).__name__}.hint_format() must return a Format or None, not {own!r}")
    return PLAIN if own is None else own
