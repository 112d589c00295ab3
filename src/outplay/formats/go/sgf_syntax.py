"""SGF as transcripts and back. A collection is split into games, so that a bad one hides no other."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from outplay.errors import NotationError
from outplay.formats.transcripts import LONGEST_GAME, Entry, Transcript, Variation

Properties = dict[str, list[str]]

LINE_WIDTH = 79
MOVES = ("B", "W")
START = re.compile(r"\(\s*(?:;|[A-Za-z]{1,2}\s*\[)")
_GLYPHS = {("TE", "1"): 1, ("BM", "1"): 2, ("TE", "2"): 3, ("BM", "2"): 4, ("IT", ""): 5, ("DO", ""): 6}
_PROPERTIES = {glyph: key for key, glyph in _GLYPHS.items()}
_TOKEN = re.compile(r"\s*+(?:([();])|([A-Za-z]{1,64})((?:\s*+\[(?:\\.|[^\\\]])*+\])++))", re.DOTALL)
_INSIDE = re.compile(r"\[((?:\\.|[^\\\]])*+)\]", re.DOTALL)
_ROOT = re.compile(r"(?i)\(\s*;(?:\s*[A-Z]+(?:\s*\[[^\]]*\])+){0,40}?\s*(?:GM|FF|SZ)\s*\[\d+\]")
_CHARSET = re.compile(rb"(?i)(?<![A-Z])CA\s*\[\s*([\w.:-]{1,40})\s*\]")
_GAME = re.compile(START.pattern.encode())
_VALUE = re.compile(r"\[(?:\\.|[^\\\]])*+(?:(\])(?=\s*+(?:[A-Za-z]*+\s*+\[|[();]|\Z)))?", re.DOTALL)
_TRUNCATED = "the SGF is truncated: a bracket is never closed"


def charsets(data: bytes) -> Iterator[tuple[int, str]]:
    """Each `CA`. It holds from the start of its game, since names may come before it."""
    searched = 0
    for found in _CHARSET.finditer(data):
        starts = [start.start() for start in _GAME.finditer(data, searched, found.start())]
        yield starts[-1] if starts else searched, found[1].decode()
        searched = found.end()


def whole_values(text: str) -> int:
    """In Shift JIS, GBK and Big5 a character can hold the byte of `]` or `\\`, so a bad guess loses some."""
    return _VALUE.findall(text).count("]")


def unescaped(value: str) -> str:
    return re.sub(r"\\\n|\\(.)", r"\1", value)


def escaped(text: str) -> str:
    return re.sub(r"[\]\\]", r"\\\g<0>", text)


def games(chunks: Iterator[str]) -> Iterator[Transcript]:
    text, place, line, number = "", 0, 1, 0
    while True:
        while len(text) - place < 2 * LONGEST_GAME and (chunk := next(chunks, "")):
            text, place = text[place:] + chunk, 0
        found = START.search(text, place, place + LONGEST_GAME)
        start = found.start() if found else len(text.rstrip()) - 1
        if found is None and len(text) - place > LONGEST_GAME:
            yield Transcript(
                line=line, number=number + 1, fault=f"no game starts in the next {LONGEST_GAME:,} characters"
            )
            return
        if found is None and (start < place or text[start] != "("):
            yield from [Transcript(preface=text[place:])] if text[place:].strip() else []
            return
        number, line = number + 1, line + text.count("\n", place, start)
        game, end = _game_at(text, start, line)
        game.number, game.preface = number, text[place:start].removeprefix("\n")
        yield game
        place, line = end, line + text.count("\n", start, end)


def _game_at(text: str, start: int, line: int) -> tuple[Transcript, int]:
    """And where it ends."""
    limit = min(start + LONGEST_GAME, len(text))
    try:
        game, end = _Parser(line).read(text, start, limit)
    except NotationError as error:
        following = _ROOT.search(text, start + 1, limit)
        game, end = Transcript(line=line, fault=str(error)), following.start() if following else limit
        if end - start >= LONGEST_GAME:
            game.fault = f"a game is unclosed, or longer than the limit of {LONGEST_GAME:,} characters"
            return game, end
    game.source = text[start:end]
    return game, end


@dataclass
class _Branch:
    line: Variation
    """Its own, or its parent's if it is the first child."""
    fork: int | None = None
    """The place in that line of its first child."""


class _Parser:
    def __init__(self, line: int) -> None:
        self._game, self._main = Transcript(line=line), Variation()
        self._open: list[_Branch] = []
        self._node: Properties | None = None
        self._has_root = False

    def read(self, text: str, start: int, limit: int) -> tuple[Transcript, int]:
        at = start
        while token := _TOKEN.match(text, at, limit):
            mark, name, values = token.groups()
            if name:
                self._property(name, values)
            else:
                self._end_node()
                self._mark(mark, token.end() - start)
            at = token.end()
            if not self._open:
                self._game.entries = self._main.entries
                return self._game, at
        rest = text[at : at + 80].strip()
        if not rest or re.match(r"[A-Za-z]*\s*(\[|\Z)", rest):
            raise NotationError(_TRUNCATED)
        raise NotationError(f"the SGF is malformed at {rest[:20]!r}")

    def _property(self, name: str, values: str) -> None:
        """The oldest files spell names out, as in AddBlack. Others have lost their capitals."""
        if (
            "(" in values
            and (root := _ROOT.search(values))
            and "]" not in values[: root.start()].replace("\\]", "")
        ):
            raise NotationError(_TRUNCATED)  # the value has swallowed the start of the next game
        if self._node is None:
            self._mark(";", 0)  # which the Nihon Ki-in leaves out
        assert self._node is not None
        short = name.upper() if len(name) <= 2 or name.islower() else re.sub("[a-z]", "", name)
        self._node.setdefault(short, []).extend(_INSIDE.findall(values))

    def _mark(self, mark: str, end: int) -> None:
        if mark == ";":
            if self._open[-1].fork is not None:
                raise NotationError("the SGF is malformed: a node follows a variation")
            self._node = {}
        elif mark == ")":
            branch = self._open.pop()
            if not self._open or branch.line is not self._open[-1].line:
                branch.line.span = branch.line.span[0], end
        elif not self._open:
            self._open.append(_Branch(self._main))
        elif (parent := self._open[-1]).fork in (None, len(parent.line.entries)):
            parent.fork = len(parent.line.entries)
            self._open.append(_Branch(parent.line))
        else:
            assert parent.fork is not None
            parent.line.entries[parent.fork].variations.append(variation := Variation(span=(end - 1, 0)))
            self._open.append(_Branch(variation))

    def _end_node(self) -> None:
        if (node := self._node) is None:
            return
        self._node = None
        words = [f"{name}[{value}]" for name in list(node) if name in MOVES for value in node.pop(name)]
        entries = [Entry(word, self._game.line) for word in words]
        comments = [text for value in node.pop("C", ()) if (text := unescaped(value)).strip()]
        if not self._has_root:
            self._has_root, self._game.properties, self._game.comments = True, node, comments
        else:
            entries = entries or [Entry("", self._game.line)]
            marks = [(name, "".join(values).strip()) for name, values in node.items()]
            entries[-1].glyphs = [_GLYPHS[mark] for mark in marks if mark in _GLYPHS and node.pop(mark[0])]
            entries[0].properties, entries[-1].comments = node, comments
        self._open[-1].line.entries += entries


def write(transcript: Transcript, root: Properties) -> str:
    lines = [""]
    pieces = _line(transcript.entries, transcript.kind == "sgf")
    for piece in (f"(;{_properties(root, transcript.comments)}", *pieces, ")"):
        if lines[-1] and (
            piece == "(" or (piece != ")" and lines[-1] != "(" and len(lines[-1] + piece) > LINE_WIDTH)
        ):
            lines.append("")
        lines[-1] += piece
    preface = transcript.preface.strip()
    return "\n".join([*[preface] * bool(preface), *lines, transcript.afterword.strip()]).rstrip() + "\n"


def _properties(properties: Properties, comments: Sequence[str]) -> str:
    said = {"C": [escaped("\n".join(comments))]} if comments else {}
    return "".join(f"{name}[{']['.join(values)}]" for name, values in (properties | said).items())


def _line(entries: Sequence[Entry], is_own_text: bool, comments: Sequence[str] = ()) -> Iterator[str]:
    forks = []
    for entry in entries:
        others = [each for each in entry.variations if each.fault is None or is_own_text]
        if others:
            forks.append(others)
            yield "("
        marks = {
            name: [value] for name, value in (_PROPERTIES[g] for g in entry.glyphs[::-1] if g in _PROPERTIES)
        }
        told = [each.text for each in entry.variations if each not in others]
        yield f";{entry.word}{_properties(entry.properties | marks, [*comments, *entry.comments, *told])}"
        comments = ()
    for others in reversed(forks):
        yield ")"
        for each in others:
            yield from (
                [each.text] if each.fault else ["(", *_line(each.entries, is_own_text, each.comments), ")"]
            )
