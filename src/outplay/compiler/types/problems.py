"""Why a game does not compile, and why compiled code gave up."""

from __future__ import annotations

import enum
import re
from dataclasses import dataclass
from typing import NamedTuple

SHARED_STATE = "it changes an object that belongs to a module or class, which all positions share"


@dataclass(frozen=True)
class Location:
    file: str
    line: int
    function: str

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}, in {self.function}"


class Unsupported(Exception):
    """Python that the compiler cannot translate with its meaning kept."""

    def __init__(self, reason: str, advice: str = "", location: Location | None = None) -> None:
        self.reason = re.sub(r"\ba (?=[aeiou])", "an ", reason)  # reasons are made from the names of types
        super().__init__(self.reason)
        self.advice = advice or "rewrite that line with numbers, lists and tuples"
        self.location = location
        self.others: list[Unsupported] = []
        """What else did not compile, as far as the translation got."""


class Misfit(Exception):
    """A Python value that a compiled layout has no room for."""


class Signal(Exception):
    """A kernel raises one to unwind, and may catch it again. Any other exception goes all the way out."""


class Guess(enum.Enum):
    """What compiled code assumes for the sake of speed, until a fault proves it wrong."""

    WORD_ARITHMETIC = enum.auto()
    """Sums and products fit in 64 bits."""
    WORD_SHIFTS = enum.auto()
    BYTE_ELEMENTS = enum.auto()
    """The integers in an attribute fit in a byte each."""
    ONE_VALUE = enum.auto()
    """A constant attribute has few values, so it is worth compiling for each."""
    FIXED_LENGTH = enum.auto()
    """A line that assigns to a slice or a key leaves the length alone."""
    ROW_ORDER = enum.auto()
    """The arrays at a line lie row by row."""
    SHALLOW_MOVES = enum.auto()
    """The tuples of a move nest no deeper than a limit."""
    SMALL_TEXT = enum.auto()
    """The integers that a line turns into text are within a limit."""


class Widening(NamedTuple):
    """A guess to give up: everywhere, or only for one attribute or line."""

    guess: Guess
    attribute: str = ""
    location: Location | None = None
    limit: int = 0


WIDE_ARITHMETIC = Widening(Guess.WORD_ARITHMETIC)
WIDE_SHIFTS = Widening(Guess.WORD_SHIFTS)


@dataclass(frozen=True)
class Fault:
    """A place where compiled code stops and unwinds, leaving the cause to be dealt with in Python."""

    reason: str
    location: Location | None
    widening: Widening | None = None
    """What to compile wider so that the same values fit."""
    error: type[BaseException] | None = None
    """The exception that a kernel raised."""
    advice: str = ""


class Faulted(Exception):
    def __init__(self, fault: Fault) -> None:
        super().__init__(fault.reason)
        self.fault = fault
