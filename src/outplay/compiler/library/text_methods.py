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


def _places(whole: Any, part: Any, start: Any, end: Any) -> range:
    """Where `part` could begin within `whole[start:end]`."""
    within = range(len(whole))[start:end]
    is_beyond = start is not None and start > len(whole)
    return range(within.start, 0 if is_beyond else within.stop - len(part) + 1)


def in_base(number: int, base: int, prefix: str) -> Any:
    """The base is a power of two."""
    bits, size = base.bit_length() - 1, abs(number)
    last = max(size.bit_length() - 1, 0) // bits
    digits = storage.spelled(
        last + 1, lambda place: "0123456789abcdef"[size >> bits * (last - place) & base - 1]
    )
    return ("-" + prefix if number < 0 else prefix) + digits


def in_decimal(number: int) -> Any:
    digits, rest = [abs(number) % 10], abs(number) // 10
    while rest > 0:
        digits.append(rest % 10)
        rest //= 10
    return ("-" if number < 0 else "") + storage.spelled(
        len(digits), lambda place: "0123456789"[digits[~place]]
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


def _recased(letter: Any, method: str) -> Any:
    if not letter.isascii():
        raise NotImplementedError("it changes the case of text that is not ASCII")
    return getattr(letter, method)()


def _is_stripped(letter: Any, letters: Any) -> Any:
    return letter.isspace() if letters is None else letter in letters


def _words(whole: Any) -> Any:
    words, first = [], 0
    for place in range(len(whole) + 1):
        if place == len(whole) or whole[place].isspace():
            if place > first:
                words.append(whole[first:place])
            first = place + 1
    return words


def as_integer(digits: Any, base: int = 10) -> int:
    number, first = 0, 1 if digits.startswith("-") else 0
    worths = ["0123456789abcdef".find(digit.lower()) for digit in digits[first:]]
    if len(worths) == 0 or not 2 <= base <= 16 or not all(0 <= worth < base for worth in worths):
        raise NotImplementedError("it reads a number from text that is not plain digits")
    for worth in worths:
        number = base * number + worth
    return -number if first else number


def code_of(letter: Any) -> int:
    if len(letter) != 1:
        raise TypeError
    return ord(letter[0])


def narrow_codes(word: Any) -> Any:
    codes = [ord(letter) for letter in word]
    if max(codes, default=0) > 255:
        raise NotImplementedError("it takes the hash of text that is not Latin-1")
    return codes


class TextMethods:
    def join(self: Any, parts: Any) -> Any:
        return storage.joined(self, parts, _joined(self, parts))

    def find(self: Any, part: Any, start: Any = None, end: Any = None) -> int:
        return next((place for place in _places(self, part, start, end) if _is_at(self, part, place)), -1)

    def rfind(self: Any, part: Any, start: Any = None, end: Any = None) -> int:
        places = reversed(_places(self, part, start, end))
        return next((place for place in places if _is_at(self, part, place)), -1)

    def index(self: Any, part: Any, start: Any = None, end: Any = None) -> Any:
        if (place := TextMethods.find(self, part, start, end)) < 0:
            raise ValueError
        return place

    def zfill(self: Any, width: int) -> Any:
        signs = 1 if self[:1] in ("+", "-") else 0
        return self[:signs] + "0" * (width - len(self)) + self[signs:]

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

    def split(self: Any, separator: Any = None, maxsplit: int = -1) -> Any:
        if separator is None:
            if maxsplit >= 0:
                raise NotImplementedError("it splits off only some words")
            return _words(self)
        words: list[Any] = []
        first = 0
        for start in _starts(self, separator):
            if len(words) == maxsplit:
                break
            words.append(self[first:start])
            first = start + len(separator)
        return [*words, self[first:]]

    def partition(self: Any, separator: Any) -> Any:
        words = TextMethods.split(self, separator + "", 1)
        return (words[0], separator, words[1]) if len(words) == 2 else (self, "", "")

    def replace(self: Any, old: Any, new: Any, count: int = -1) -> Any:
        return new.join(TextMethods.split(self, old + "", count))

    def ljust(self: Any, width: int, filler: Any = " ") -> Any:
        return self + chr(ord(filler)) * (width - len(self))

    def rjust(self: Any, width: int, filler: Any = " ") -> Any:
        return chr(ord(filler)) * (width - len(self)) + self

    def upper(self: Any) -> Any:
        return storage.respelled(self, _recased, "upper")

    def lower(self: Any) -> Any:
        return storage.respelled(self, _recased, "lower")

    def swapcase(self: Any) -> Any:
        return storage.respelled(self, _recased, "swapcase")

    def capitalize(self: Any) -> Any:
        return self[:1].upper() + self[1:].lower()

    def lstrip(self: Any, letters: Any = None) -> Any:
        return self[next((n for n in range(len(self)) if not _is_stripped(self[n], letters)), len(self)) :]

    def rstrip(self: Any, letters: Any = None) -> Any:
        return self[: next((n for n in range(len(self), 0, -1) if not _is_stripped(self[n - 1], letters)), 0)]

    def strip(self: Any, letters: Any = None) -> Any:
        return self.lstrip(letters).rstrip(letters)

    def removeprefix(self: Any, part: Any) -> Any:
        return self[len(part) if _is_at(self, part, 0) else 0 :]

    def removesuffix(self: Any, part: Any) -> Any:
        return self[: len(self) - (len(part) if _is_at(self, part, len(self) - len(part)) else 0)]

    def isdigit(self: Any) -> bool:
        return len(self) > 0 and all(letter.isdigit() for letter in self)

    def isnumeric(self: Any) -> bool:
        return len(self) > 0 and all(letter.isnumeric() for letter in self)

    def isalpha(self: Any) -> bool:
        return len(self) > 0 and all(letter.isalpha() for letter in self)

    def isalnum(self: Any) -> bool:
        return len(self) > 0 and all(letter.isalnum() for letter in self)

    def isspace(self: Any) -> bool:
        return len(self) > 0 and all(letter.isspace() for letter in self)

    def isupper(self: Any) -> bool:
        return any(letter.isupper() for letter in self) and all((letter + "A").isupper() for letter in self)

    def islower(self: Any) -> bool:
        return any(letter.islower() for letter in self) and all((letter + "a").islower() for letter in self)


def shown(items: Any) -> Any:
    """The `repr` of a tuple or a list."""
    inside = ", ".join(repr(item) for item in items)
    if isinstance(items, list):
        return "[" + inside + "]"
    return "(" + inside + (",)" if len(items) == 1 else ")")
