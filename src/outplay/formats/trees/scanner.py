"""Cuts a tree's text into tokens, reads its numbers, and says where an error is."""

from __future__ import annotations

import math
import re
from fractions import Fraction

from outplay.core.notation import quoted
from outplay.errors import OutplayError
from outplay.formats.places import PlacedError, PlacedNotationError

Number = float | Fraction

LARGEST_NUMBER = 1e300
"""Leaves room to add up the payoffs along the longest line."""

_SPELLINGS = str.maketrans({"\N{MINUS SIGN}": "-", "\N{EN DASH}": "-", "\N{INFINITY}": "inf"})
_FRACTION = re.compile(r"([-+]?\d{1,60})/(\d{1,60})")
_CURLY_QUOTES = "\u2018\u2019\u201c\u201d"


def normalised(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def tokens(string: str) -> re.Pattern[str]:
    """The pattern for one token of a notation that writes its strings like this."""
    word = rf"""[^\s\[\](){{}},:~#"'{_CURLY_QUOTES}]+"""
    # Something always matches after the spaces and comments, so the pattern never backs into them.
    return re.compile(rf"\s*(?:#.*\s*)*(?:(?P<word>{word})|(?P<string>{string})|(?P<mark>.)|(?P<end>\Z))")


class Scanner:
    """Looks at one token at a time: a word (which may be a number), a string, a mark, or the end."""

    def __init__(self, text: str, pattern: re.Pattern[str]) -> None:
        self.text = text
        self._matches = pattern.finditer(text)
        self.kind = self.token = ""
        self.start = self.end = self.previous_end = 0
        self.advance()

    def advance(self) -> str:
        """Move to the next token, and give the one just left."""
        left = self.token
        if self.kind != "end":
            match = next(self._matches)
            self.previous_end = self.end
            self.kind = kind = match.lastgroup or ""
            self.token = match[kind]
            self.start, self.end = match.span(kind)
        return left

    def skip(self, token: str) -> bool:
        if self.token != token:
            return False
        self.advance()
        return True

    def expect(self, token: str, purpose: str) -> None:
        if not self.skip(token):
            raise self.unexpected(f"{token!r} {purpose}")

    def number(self, wanted: str, infinite: bool = False) -> Number:
        try:
            value: Number = float(self.token)
        except ValueError:
            value = self._unusual_number(wanted)
        if not -LARGEST_NUMBER <= value <= LARGEST_NUMBER:
            if math.isnan(value):
                raise self.unexpected(wanted)
            if any(map(str.isdigit, self.token)):
                raise self.error(f"{quoted(self.token)} is too large; the limit is {LARGEST_NUMBER:g}")
            if not infinite:
                raise self.error(f"{quoted(self.token)} cannot be used here; the number must be finite")
        self.advance()
        return value

    def _unusual_number(self, wanted: str) -> Number:
        text = self.token.translate(_SPELLINGS)
        if fraction := _FRACTION.fullmatch(text):
            if int(fraction[2]) == 0:
                raise self.error(f"{quoted(self.token)} divides by zero")
            return Fraction(int(fraction[1]), int(fraction[2]))
        try:
            return float(text)
        except ValueError:
            raise self.unexpected(wanted) from None

    def _line_and_column(self, offset: int) -> tuple[int, int]:
        return self.text.count("\n", 0, offset) + 1, offset - self.text.rfind("\n", 0, offset)

    def place(self, offset: int) -> str:
        return "line {}, column {}".format(*self._line_and_column(offset))

    def error(
        self, message: str, offset: int | None = None, kind: type[PlacedError] = PlacedNotationError
    ) -> OutplayError:
        return kind.at(*self._line_and_column(self.start if offset is None else offset), message)

    def unexpected(self, wanted: str) -> OutplayError:
        if self.kind == "end":
            return self.error(f"expected {wanted}, but the text ends", self.previous_end)
        if self.token == '"':
            return self.error("this quotation mark is never closed")
        return self.error(f"expected {wanted}, not {quoted(self.token)}")
