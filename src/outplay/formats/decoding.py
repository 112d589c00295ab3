"""Turns a file's bytes into text, a block at a time, so that its size costs no memory."""

from __future__ import annotations

import codecs
import contextlib
import io
import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, BinaryIO, TextIO

from outplay.core.notation import quoted
from outplay.errors import ArgumentError, NotationError
from outplay.formats.protocol import Format

BLOCK = 1 << 15
LONGEST_BLOCK = 1 << 20
HEAD = 4096
STRAY_NULLS = 8
_NOT_TEXT = (b"PK\x03\x04", b"\x1f\x8b", b"\xd0\xcf\x11\xe0", b"\x28\xb5\x2f\xfd", b"BZh9", b"7z\xbc\xaf")
_WIDE = ("utf_32", "utf_16", "utf_32_le", "utf_32_be", "utf_16_le", "utf_16_be")


def checked(encoding: str | None) -> str | None:
    if encoding is not None and _codec(encoding) is None:
        raise ArgumentError(f"unknown encoding {quoted(str(encoding))}; try utf-8, cp1252 or shift_jis")
    return encoding


def as_text(raw: BinaryIO, name: str, format_: Format, encoding: str | None) -> tuple[TextIO, str]:
    """The file's text, and how that begins."""
    blocks = _blocks(raw)
    first = next(blocks, b"")
    if first.startswith(_NOT_TEXT):
        raise NotationError(f"{name} is compressed or a spreadsheet; save it as plain text or CSV")
    blocks = itertools.chain([first], blocks)
    if checked(encoding) is not None:
        texts = _as_told(blocks, name, str(encoding))
    elif wide := _wide_encoding(first):
        texts = codecs.iterdecode(blocks, wide, "replace")
    else:
        texts = _as_found(blocks, name, format_)
    buffer = io.BufferedReader(_Utf8(texts, name), HEAD)
    head = buffer.peek().decode("utf-8-sig", "ignore")
    if head.rstrip("\0").count("\0") > STRAY_NULLS:
        raise NotationError(f"{name} is a binary file, not text")
    return io.TextIOWrapper(buffer, "utf-8-sig"), head


def _detected(
    data: bytes, choices: Sequence[str], soundness: Callable[[str], int], stated: str | None = None
) -> str | None:
    """The library ranks the choices that fit. A file's own syntax, and then its own word, count for more."""
    import charset_normalizer

    choices = [stated, *choices] if stated else choices
    # Records are more signs than prose, so no amount of seeming noise rules a choice out.
    matches = charset_normalizer.from_bytes(
        data, cp_isolation=list(choices), threshold=math.inf, preemptive_behaviour=False
    )
    ranked: list[tuple[int, bool, str]] = []
    for match in matches:
        alike = {_codec(name) for name in match.could_be_from_charset}
        name = next((choice for choice in choices if _codec(choice) in alike), match.encoding)
        ranked.append((soundness(str(match)), name == stated, name))
    return max(ranked, key=lambda entry: entry[:2])[2] if ranked else None


def _wide_encoding(first: bytes) -> str | None:
    """These hold for a whole file, since a block may end inside one of their characters."""
    if b"\0" not in first[:2] and not first.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return None
    sample = first[: min(len(first), HEAD) // 4 * 4] or first
    return _detected(sample, _WIDE, _plainness) or _detected(sample[:-2], _WIDE, _plainness)


def _plainness(text: str) -> int:
    return -sum(not "\t" <= character <= "~" for character in text)


def _as_found(blocks: Iterator[bytes], name: str, format_: Format) -> Iterator[str]:
    """The first accent may come anywhere, and the games of a collection may each name an encoding."""
    stated = None
    for block in blocks:
        texts, start = [], 0
        for end, following in (*format_.stated_encodings(block), (len(block), None)):
            texts.append(_decoded(block[start:end], name, format_, stated))
            start, stated = end, stated if following is None else _codec(following)
        yield "".join(texts)


def _decoded(data: bytes, name: str, format_: Format, stated: str | None) -> str:
    if b"\x1b$" not in data:  # ISO-2022 passes for UTF-8
        with contextlib.suppress(UnicodeDecodeError):
            return data.decode()
    if (found := _detected(data, ["utf_8", *format_.encodings], format_.soundness, stated)) is None:
        raise NotationError(f"cannot tell the encoding of {name}; give it with --encoding")
    return data.decode(found)


def _as_told(blocks: Iterator[bytes], name: str, encoding: str) -> Iterator[str]:
    try:
        yield from codecs.iterdecode(blocks, encoding)
    except UnicodeDecodeError as error:
        before = error.object[max(error.start - 20, 0) : error.start].decode(encoding, "ignore")
        culprit = error.object[error.start : error.end].hex(" ")
        raise NotationError(f"{name} is not in {encoding}: it has {culprit} after {before!r}") from None
    except UnicodeError as error:
        raise NotationError(f"{name} is not in {encoding}: {error}") from None


def _codec(name: str) -> str | None:
    """Python's own name for an encoding of text."""
    try:
        "".encode(name)
        return codecs.lookup(name).name
    except (LookupError, ValueError, TypeError):
        return None


def _blocks(raw: Any) -> Iterator[bytes]:
    """Whole lines as they arrive. One too long for that ends at a byte that is no part of a character."""
    while block := raw.read1(BLOCK):
        if not block.endswith(b"\n"):
            block += raw.readline(LONGEST_BLOCK)
        rest = bytearray(block[-1:])
        while rest[-1] >= ord("0") and len(rest) < BLOCK and (byte := raw.read(1)):
            rest += byte
        yield block + rest[1:]


class _Utf8(io.RawIOBase):
    """Text as a file of UTF-8, so that `io` does the buffering and the line endings."""

    def __init__(self, texts: Iterator[str], name: str) -> None:
        self._texts, self._held, self.name = filter(None, texts), memoryview(b""), name

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        held = self._held or memoryview(next(self._texts, "").encode(errors="replace"))
        size = min(len(buffer), len(held))
        buffer[:size], self._held = held[:size], held[size:]
        return size
