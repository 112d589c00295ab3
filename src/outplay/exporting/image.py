"""An export's memory as it starts: some data, then zeros, with the words that are addresses listed."""

from __future__ import annotations

import struct
from collections.abc import Mapping

from outplay.compiler.types.structs import Struct

ALIGNMENT = 64
_BLANK = 1 << 48
"""Added to the places of zeros, until it is known where those begin."""


class Image:
    def __init__(self) -> None:
        self._data, self._blank = bytearray(), 0
        self._links: dict[int, int] = {}
        self._texts: dict[str, int] = {}

    def add(self, content: bytes, alignment: int = 8) -> int:
        self._data += bytes(-len(self._data) % alignment) + content
        return len(self._data) - len(content)

    def reserve(self, size: int) -> int:
        """Zeros, which cost nothing until they are touched."""
        start, self._blank = self._blank, self._blank + size + -size % ALIGNMENT
        return _BLANK + start

    def text(self, text: str) -> int:
        if text not in self._texts:
            self._texts[text] = self.add(text.encode(errors="replace") + b"\0", 1)
        return self._texts[text]

    def link(self, word: int, target: int) -> None:
        self._links[word] = target

    def put(self, record: Struct, links: Mapping[str, int], place: int | None = None) -> int:
        """`links` gives the places that its fields point to."""
        place = self.add(bytes(record)) if place is None else place
        self._data[place : place + len(bytes(record))] = bytes(record)
        for name, target in links.items():
            self.link(place + getattr(type(record), name).offset, target)
        return place

    def addresses(self, targets: list[int]) -> int:
        place = self.add(bytes(8 * len(targets)))
        for number, target in enumerate(targets):
            self.link(place + 8 * number, target)
        return place

    def finish(self, list_word: int) -> tuple[bytes, int]:
        """The data, and the size of the whole. The word at `list_word` is given the place of the list."""
        listed = self.add(struct.pack(f"<{len(self._links) + 1}q", len(self._links), *self._links))
        zeros = self.add(b"", ALIGNMENT)
        for word, target in {**self._links, list_word: listed}.items():
            struct.pack_into("<q", self._data, word, target - _BLANK + zeros if target >= _BLANK else target)
        return bytes(self._data), zeros + self._blank
