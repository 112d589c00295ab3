"""Splits a file into its trees without reading them, so that a malformed one does not hide the others."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from outplay.formats.trees.nested import STRING
from outplay.formats.trees.scanner import normalised

_EFG_HEADER = re.compile(r"\s*EFG(?:\s+\d|\s*$)")
_WHOLE_EFG_HEADER = re.compile(r'\s*EFG\s+\d\s+[RD]\s*"')
_ESCAPE = re.compile(r"\\.")
_STRING_OR_COMMENT = re.compile(rf"({STRING})|#.*")
_MOVES = re.compile(r"(?<!\S)after\s(?!\s*:).*")
_OPENERS, _CLOSERS = ("[", "(", "{"), ("]", ")", "}")
_STARTS_TREE = (*_OPENERS, "~", "chance", "max", "min", "MAX", "MIN")
_WANTS_MORE = (*_OPENERS, ",", ":")


def split(text: str) -> Iterator[tuple[int, str]]:
    """The number of each tree's first line, and its text."""
    # Files joined end to end keep their byte-order marks.
    lines = normalised(text).replace("\n\ufeff", "\n").split("\n")
    start = 0
    while start < len(lines):
        if not _code(lines[start]):
            start += 1
            continue
        end = _end_of_efg(lines, start) if _EFG_HEADER.match(lines[start]) else _end_of_nested(lines, start)
        yield start + 1, "\n".join(lines[start:end]).rstrip()
        start = end


def _end_of_efg(lines: list[str], start: int) -> int:
    """Inside quotes only a whole header starts a game: it may follow a quote that is never closed."""
    counted, quotes = start, 0
    for number in range(start + 1, len(lines)):
        if _EFG_HEADER.match(lines[number]):
            quotes += sum(_ESCAPE.sub("", line).count('"') for line in lines[counted:number])
            counted = number
            if quotes % 2 == 0 or _WHOLE_EFG_HEADER.match(lines[number]):
                return number
    return len(lines)


def _code(line: str) -> str:
    """A line without the text in which brackets mean nothing."""
    code = _STRING_OR_COMMENT.sub(lambda match: '""' if match[1] else "", line)
    return (_MOVES.sub("after", code) if "after" in code else code).strip()


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


@dataclass
class _Suspect:
    """A line at the margin, which starts a tree of its own if the one above it is never closed."""

    line: int
    depth: int


def _end_of_nested(lines: list[str], start: int) -> int:
    margin, end, depth, previous = _indent(lines[start]), start, 0, ""
    suspect = None
    for number in range(start, len(lines)):
        code = _code(lines[number])
        if not code:
            continue
        if number > start:
            indented = _indent(lines[number]) > margin
            if depth > 0:
                goes_on = indented or previous.endswith(_WANTS_MORE)
            else:
                goes_on = indented and end > start + 1  # the rest of a tree that closed a bracket too many
            if _EFG_HEADER.match(code) or not (goes_on or code.startswith((*_CLOSERS, ",", ":", "after"))):
                break
            if not indented and code.startswith(_STARTS_TREE):
                suspect = _Suspect(number, depth)
        depth += sum(map(code.count, _OPENERS)) - sum(map(code.count, _CLOSERS))
        end, previous = number + 1, code
    if suspect is not None and suspect.depth == depth > 0 and not previous.endswith(","):
        return suspect.line
    return end
