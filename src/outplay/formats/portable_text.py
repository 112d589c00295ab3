"""Writes the syntax that PGN, PDN and their relatives share."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

from outplay.formats.transcripts import Entry, Transcript

LINE_WIDTH = 79


def write(transcript: Transcript, tags: Mapping[str, str], result: str, ply: int = 0) -> str:
    """`ply` is how many moves of either player came before, which sets the numbers."""
    header = "".join(f'[{name} "{_escaped(value)}"]\n' for name, value in tags.items())
    lines, is_own_text = [""], transcript.kind not in ("", "json")
    for token in (*_comments(transcript.comments), *_moves(transcript.entries, ply, is_own_text), result):
        # A line that starts with % is skipped, and one that starts with [ may be taken for a tag.
        if lines[-1].endswith("\n") or (len(lines[-1]) + len(token) >= LINE_WIDTH and token[0] not in "%[#)"):
            lines.append("")
        lines[-1] += token if not lines[-1] or token == ")" or lines[-1].endswith("(") else f" {token}"
    moves = "\n".join(line.removesuffix("\n") for line in lines if line)
    preface = transcript.preface.strip()
    return (
        f"{preface}{preface and chr(10)}{header}{header and chr(10)}{moves}{transcript.afterword.rstrip()}\n"
    )


def _escaped(value: str) -> str:
    return re.sub(r'[\\"]', r"\\\g<0>", " ".join(value.splitlines()))


def _comments(comments: Sequence[str]) -> Iterator[str]:
    """A comment is never wrapped. One that holds a closing brace runs to the end of its line instead."""
    for comment in comments:
        if "}" in comment:
            yield from (f"; {line}\n" for line in comment.splitlines())
        else:
            yield f"{{{comment}}}"


def _moves(entries: Sequence[Entry], ply: int, is_own_text: bool) -> Iterator[str]:
    interrupted = True
    for entry in entries:
        is_move = bool(entry.word) and not entry.word.startswith("/")
        number = f"{ply // 2 + 1}. " if ply % 2 == 0 else f"{ply // 2 + 1}... " if interrupted else ""
        if entry.word:
            yield number * is_move + entry.word
        yield from (f"${glyph}" for glyph in dict.fromkeys(entry.glyphs))
        yield from _comments(entry.comments)
        for variation in entry.variations:
            if variation.fault is None:
                yield from (
                    "(",
                    *_comments(variation.comments),
                    *_moves(variation.entries, ply, is_own_text),
                    ")",
                )
            else:
                yield from [variation.text] if is_own_text else _comments([variation.text])
        interrupted = bool(entry.comments or entry.variations) or (interrupted and not is_move)
        ply += is_move
