"""The methods of strings that are spelled out, written in Python for the compiler to inline."""

from collections.abc import Iterator
from typing import Any

from outplay.compiler.library import storage

__prelude__ = True


def _is_at(whole: Any, part: Any, start: int) -> bool:
    return (
        start >= 0
        and start + len(part) <= len(whole)
        and all(whole[start + i] == letter for i, letter in enumerate(part))
    )


def _starts(whole: Any, part: Any) -> Iterator[int]:
    """Where `part` occurs, without overlaps."""
    if len(part) == 0:
        raise NotImplementedError("it looks for an empty string")
    start = 0
    while start < len(whole):
        if _is_at(whole, part, start):
            yield start
            start += len(part)
        else:
            start += 1


def _joined(separator: Any, parts: Any) -> Iterator[Any]:
    for number, part in enumerate(parts):
        if not isinstance(part, str):
            raise TypeError
        if number > 0:
            yield from separator
        yield from part


def _recased(whole: Any, upper: bool) -> Iterator[Any]:
    for letter in whole:
        if not letter.isascii():
            raise NotImplementedError("it changes the case of text that is not ASCII")
        yield letter.upper() if upper else letter.lower()


def as_integer(digits: Any) -> int:
    number, first = 0, 1 if digits.startswith("-") else 0
    if len(digits) == first or not all("0" <= digit <= "9" for digit in digits[first:]):
        raise NotImplementedError("it reads a number from text that is not plain digits")
    for digit in digits[first:]:
        number = 10 * number + ord(digit) - ord("0")
    return -number if first else number


def code_of(letter: Any) -> int:
    if len(letter) != 1:
        raise TypeError
    return ord(letter[0])


class TextMethods:
    def join(self: Any, parts: Any) -> Any:
        return storage.joined(self, parts, _joined(self, parts))

    def find(self: Any, part: Any) -> int:
        return next((start for start in range(len(self) + 1) if _is_at(self, part, start)), -1)

    def rfind(self: Any, part: Any) -> int:
        return next((start for start in range(len(self), -1, -1) if _is_at(self, part, start)), -1)

    def index(self: Any, part: Any) -> Any:
        if part not in self:
            raise ValueError
        return self.find(part)

    def count(self: Any, part: Any) -> int:
        return sum(1 for _ in _starts(self, part))

    def startswith(self: Any, part: Any) -> bool:
        if isinstance(part, tuple):
            return any(_is_at(self, option, 0) for option in part)
        return _is_at(self, part, 0)

    def endswith(self: Any, part: Any) -> bool:
        if isinstance(part, tuple):
            return any(_is_at(self, option, len(self) - len(option)) for option in part)
        return _is_at(self, part, len(self) - len(part))

    def split(self: Any, separator: Any) -> Any:
        words, first = [], 0
        for start in _starts(self, separator):
            words.append(self[first:start])
            first = start + len(separator)
        return [*words, self[first:]]

    def replace(self: Any, old: Any, new: Any) -> Any:
        return new.join(TextMethods.split(self, old))

    def upper(self: Any) -> Any:
        return storage.spelled(_recased(self, True))

    def lower(self: Any) -> Any:
        return storage.spelled(_recased(self, False))

    def isdigit(self: Any) -> bool:
        return len(self) > 0 and all(letter.isdigit() for letter in self)
