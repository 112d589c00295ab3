"""Why a game does not compile, and why compiled code gave up."""

from __future__ import annotations

import re
from dataclasses import dataclass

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


class Misfit(Exception):
    """A Python value that a compiled layout has no room for."""


class Signal(Exception):
    """A kernel raises one to unwind, and may catch it again. Any other exception goes all the way out."""


@dataclass(frozen=True)
class Fault:
    """A place where compiled code stops and unwinds, leaving the cause to be dealt with in Python."""

    reason: str
    location: Location | None
    widening: str = ""
    """What to compile wider so that the same values fit."""
    error: type[BaseException] | None = None
    """The exception that a kernel raised."""


class Faulted(Exception):
    def __init__(self, fault: Fault) -> None:
        super().__init__(fault.reason)
        self.fault = fault
