"""A game as it is written: its settings, start and tags, and a tree of moves with what is said of them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

LONGEST_GAME = 1 << 23
"""In characters."""
MOST_MOVES = 20_000
"""In a main line."""
UNFINISHED = "unterminated"
"""The ending of a game that was saved before it was over."""
GLYPHS = {"!": 1, "?": 2, "!!": 3, "??": 4, "!?": 5, "?!": 6}


@dataclass(slots=True, eq=False)
class Entry:
    """A move, or whatever else takes the place of one, such as a null move or a set-up."""

    word: str = ""
    """As the file has it."""
    line: int = 0
    comments: list[str] = field(default_factory=list)
    glyphs: list[int] = field(default_factory=list)
    """PGN's numeric annotation glyphs, such as 2 for a mistake."""
    variations: list[Variation] = field(default_factory=list)
    """What might have been played instead."""
    properties: dict[str, list[str]] = field(default_factory=dict)
    """Whatever else the file says here, as it is written, such as SGF's marks."""

    # A replay fills these in.
    position: str | None = None
    """What the entry sets up before any move, as a position's text."""
    move: str | None = None
    """As `format_move` writes it."""
    player: int | None = None
    is_faulty: bool = False

    def absorb(self, other: Entry) -> None:
        self.comments += other.comments
        self.glyphs += other.glyphs
        self.variations += other.variations


@dataclass(slots=True, eq=False)
class Variation:
    entries: list[Entry] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)
    """Before its first move."""
    span: tuple[int, int] = (0, 0)
    """Where it stands in the game's source."""
    text: str = ""
    fault: str | None = None
    """Why it does not replay. Its `text` is then kept in place of its entries."""


@dataclass(eq=False)
class Transcript:
    entries: list[Entry] = field(default_factory=list)
    """The main line."""
    tags: dict[str, str] = field(default_factory=dict)
    comments: list[str] = field(default_factory=list)
    """Before the first move."""
    position: str = ""
    """The start, unless the tags or the properties give it."""
    settings: dict[str, Any] | None = None
    """The arguments that the game was made with, if they are known."""
    seed: int | None = None
    """What deals a random start again, and decides the rules' draws."""
    properties: dict[str, list[str]] = field(default_factory=dict)
    result: str | None = None
    """What ends the moves, if anything does."""
    preface: str = ""
    afterword: str = ""
    """What the file has before and after the game, as it is written."""

    kind: str = ""
    """The suffix of the format that it was read from."""
    line: int = 1
    number: int | None = None
    """Which game of the file this is, from 1."""
    source: str = ""
    """Its own text there. It is empty for a game that is longer than the limit."""
    fault: str | None = None
    """Why the text cannot be trusted, if it cannot."""

    def tag(self, name: str) -> str | None:
        return self.tags.get(self.tag_name(name))

    def tag_name(self, name: str) -> str:
        """As this game spells it."""
        return (
            name
            if name in self.tags
            else next((own for own in self.tags if own.lower() == name.lower()), name)
        )

    def names(self, sides: Sequence[str]) -> str:
        """Empty unless one of these tags names a player."""
        names = [(self.tag(side) or "").strip() or "?" for side in sides]
        return " v ".join(names) if set(names) != {"?"} else ""

    @property
    def is_concluded(self) -> bool:
        return (self.tag("Result") or self.result or "").strip() not in ("", "*", "?", "Void", "Unknown")
