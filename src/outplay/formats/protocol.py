"""What a game's own file format offers, and what passes through it."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TextIO

from outplay.errors import GameError, OutplayError
from outplay.formats import players
from outplay.formats.transcripts import UNFINISHED, Transcript
from outplay.formats.verdicts import Verdict
from outplay.game import Game

if TYPE_CHECKING:
    from outplay.formats.dialects import Dialect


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
    counts: Mapping[int, int] = dataclasses.field(default_factory=dict)
    """What it says that `perft` gives, by depth."""
    transcript: Transcript | None = None
    """In a file of games, all that is written of this one."""

    def place(self, path: str) -> str:
        file = "standard input" if path == "-" else path
        return f"{file}, line {self.line}" + ("" if self.number is None else f", game {self.number}")


class Format:
    """A game's own files, as its `hint_format` returns them. Every member has a default."""

    suffix = "json"
    positions_are_games = False
    """Whether a position's text describes a whole game, as a tree's does."""
    encodings: Sequence[str] = ("cp1252", "latin_1")
    """What a file that is not Unicode may be in."""
    unit: float = 1
    """A review gives estimates in so many points of `evaluate`."""

    def read(self, start: Any, file: TextIO, head: str) -> Iterable[Record | Transcript] | None:
        """Games as transcripts, and positions as records. `head` is how the file begins.

        None, with the file untouched, has it read as a table of positions.
        """
        return None

    def write(self, first: Any, transcript: Transcript) -> str | None:
        """A game that starts from `first`. None has it written in Outplay's own format."""
        return None

    def dialect(self, transcript: Transcript) -> Dialect:
        from outplay.formats.dialects import Dialect

        return Dialect(transcript)

    def tags(self, end: Any, played: Mapping[str, Any]) -> dict[str, str]:
        """For a game that was played here, given as a match file keeps it."""
        return {
            "Event": played.get("event", "Outplay match"),
            **({"Date": played["date"]} if "date" in played else {}),
            "Round": str(played["number"]),
            **dict(zip(players.tag_names(end), played["players"], strict=True)),
            "Result": result_of(played),
            "Termination": played["ending"],
        }

    def settings(self, transcript: Transcript) -> Mapping[str, Any]:
        """The game's arguments that a transcript implies, for the page to choose its board by."""
        return {}

    def first_ply(self, first: Any) -> int:
        """How many moves of either player count as having come before."""
        return 0

    def value_text(self, verdict: Verdict) -> str:
        """How a review's comment on a move begins."""
        return verdict.in_words(self.unit)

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


def result_of(played: Mapping[str, Any]) -> str:
    places = played["places"]
    if played["ending"] == UNFINISHED:
        return "*"
    if len(places) != 2:
        return f"places {' '.join(map(str, places))}"
    return "1-0" if places[0] < places[1] else "0-1" if places[0] > places[1] else "1/2-1/2"


PLAIN = Format()


def format_of(game: Game) -> Format:
    own = game.hint_format()
    if own is not None and not isinstance(own, Format):
        raise GameError(f"{type(game).__name__}.hint_format() must return a Format or None, not {own!r}")
    return PLAIN if own is None else own
