"""Reads and writes the syntax that PGN, PDN and their relatives share. Moves are left to each game.

A file is read piece by piece, so its size costs no memory. Only a game's tags and main line are kept,
with its comments.
"""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TextIO

from outplay.core.notation import quoted

RESULTS = r"1-0|0-1|1/2-1/2|1/2|½-½|\*"
UNFINISHED = "unterminated"
"""The ending of a game that was saved before it was over."""
MOST_WORDS = 20_000
MOST_COMMENT_CHARACTERS = 100_000
MOST_TAGS = 1000
LINE_WIDTH = 79

_PIECE = 1 << 16
_LONGEST_TOKEN = 1 << 12
_QUOTED = (
    r'"(?P<value>(?:\\.|[^\\"\n]){0,4000})"'
    # Failing that, the string is as people write it: with bare quotes inside, or a backslash at its end.
    r"""|["“”](?P<loose>(?:\\.|[^\\\n]){0,4000}?\\?)["“”]"""
)
_TAG = rf"""\[\s*(?P<name>\w+)(?:\s*(?:{_QUOTED})\s*|[^\S\n](?P<bare>[^\]\["“”\n]*))\]"""
_SHARED_TOKENS = (
    r'(?P<unfinished>\[\s*(?:\w+\s*(?:"(?:\\.|[^\\"\n])*"\s*)?)?(?<=\n)\Z)'
    rf"|(?P<tag>{_TAG})|(?P<broken>\[[^\]\n]*\]?)|(?P<number>\d+ ?[.…]+)|\$\d*|[!?.…]+"
)
_TOKEN = re.compile(rf"{_SHARED_TOKENS}|(?P<mark>[{{}}();])|(?P<word>\*(?=\d)|[^\s{{}}()\[;$,.…]{{1,1000}})")
_SET_UP = r"""/(?=\s*(?i:FEN|"|[BRW?]\s*:)|\s*\Z)"""
"""The slash that opens one of PDN's set-ups, such as /FEN "B:W18:B1"/."""
_PDN_TOKEN = re.compile(
    rf"{_SHARED_TOKENS}|(?P<mark>[{{}}();%])|(?P<set_up>{_SET_UP}[^/\[]*/?)"
    rf"|(?P<word>\*(?=\d)|(?:(?!{_SET_UP})[^\s{{}}()\[;%$,.…]){{1,1000}})"
)
_TAG_LINE = re.compile(rf"^[ \t]*{_TAG}", re.MULTILINE)
_COMMENT_WORD = re.compile(r"\S*\[%[^\]\n]*\]\S*|\S+")  # a command such as [%eval 0.3] stays on one line
_INVISIBLE = re.compile("[\ufeff\u200b\x1a\x00]")
_DASHES = str.maketrans(dict.fromkeys("\u2010\u2011\u2013\u2014\u2212", "-"))


class Word(NamedTuple):
    text: str
    line: int
    comment: str = ""
    """What follows it."""


@dataclasses.dataclass
class Transcript:
    """One game as it is written."""

    line: int
    number: int = 0
    """Which game of the file this is, from 1."""
    tags: dict[str, str] = dataclasses.field(default_factory=dict)
    words: list[Word] = dataclasses.field(default_factory=list)
    """The main line, without move numbers or marks such as `!?`."""
    comment: str = ""
    """What comes before the first move."""
    result: str | None = None
    """What ends the moves, if anything does."""
    fault: str | None = None
    """Why the text cannot be trusted, if it cannot."""

    def tag(self, name: str) -> str | None:
        return next((value for key, value in self.tags.items() if key.lower() == name.lower()), None)

    def label(self, sides: Sequence[str]) -> str:
        """`sides` are the tags that name the players."""
        names = [name for side in sides if (name := self.tag(side)) not in (None, "", "?")]
        return f"game {self.number}" + (f": {names[0]} v {names[1]}" if len(names) == 2 else "")


@dataclasses.dataclass(frozen=True)
class Annotated:
    word: str
    glyph: int = 0
    """A numeric annotation glyph, such as 2 for a mistake; 0 for none."""
    comment: str = ""
    variation: Sequence[str] = ()
    """A line to be played instead of this move."""


def has_tags(head: str) -> bool:
    """Whether a line of this text starts with a tag pair."""
    return _TAG_LINE.search(_INVISIBLE.sub("", head).replace("\r", "\n")) is not None


def unescaped(string: str) -> str:
    return re.sub(r'\\([\\"])', r"\1", string)


def scan(file: TextIO, results: str = RESULTS, is_pdn: bool = False) -> Iterator[Transcript]:
    """Each game in turn. `results` is a pattern for the words that end one.

    In PDN a `%` anywhere starts a comment, and a set-up is one word, with its slashes.
    """
    # Text with no tag and no digit is a title or a signature: no game's moves look like that.
    games = (
        game
        for game in _Scanner(results, _PDN_TOKEN if is_pdn else _TOKEN).games(file)
        if game.tags or game.fault or any(re.search(r"\d", word.text) for word in game.words)
    )
    for number, game in enumerate(games, 1):
        game.number = number
        yield game


class _Scanner:
    def __init__(self, results: str, token: re.Pattern[str]) -> None:
        self._token = token
        self._results = re.compile(results)
        self._game: Transcript | None = None
        self._line = 1
        self._comment_line = 0
        self._comment_characters = 0
        self._variation_line = 0
        self._depth = 0
        self._numbered = False
        self._after_blank = False
        self._skipping_line = False
        self._is_last_piece = False

    def games(self, file: TextIO) -> Iterator[Transcript]:
        held, starts_line = "", True
        while (piece := file.readline(_PIECE)) or held:
            text = held + _INVISIBLE.sub("", piece)
            ends_line = len(piece) < _PIECE or piece.endswith("\n")
            self._is_last_piece = not piece
            if starts_line:
                yield from self._start_line(text)
            # The end of an unfinished line is held back, since a token may run on into the next piece.
            reached = yield from self._tokens(text, len(text) if ends_line else len(text) - _LONGEST_TOKEN)
            held, starts_line = text[reached:], ends_line and reached >= len(text)
            if ends_line:
                self._after_blank = self._after_blank if held else text.isspace()
                self._line += 1
        yield from self._finish()

    def _start_line(self, text: str) -> Iterator[Transcript]:
        self._skipping_line = text.startswith(("%", "#")) and not self._comment_line
        if self._comment_line:
            if self._after_blank and (tag := _TAG_LINE.match(text)) and tag["bare"] is None:
                yield from self._finish()  # a lost brace must not swallow the games that follow
        elif text.isspace() and self._game and not (self._game.tags or self._numbered or self._depth):
            yield from self._finish()

    def _tokens(self, text: str, end: int) -> Generator[Transcript, None, int]:
        at = 0
        while at < end and not self._skipping_line:
            if self._comment_line:
                self._keep_comment(text[at:] if (close := text.find("}", at)) < 0 else f"{text[at:close]} ")
                if close < 0:
                    return len(text)
                at, self._comment_line = close + 1, 0
            elif (token := self._token.search(text, at)) is None:
                return len(text)
            elif token.start() >= end or self._runs_on(token):
                return token.start()
            else:
                at = token.end()
                yield from self._take(token)
                if token[0] in (";", "%"):
                    self._keep_comment(text[at:])
        return len(text) if self._skipping_line else at

    def _runs_on(self, token: re.Match[str]) -> bool:
        """Whether this is the beginning of a tag or a set-up that may end on a later line."""
        is_open = token.lastgroup == "unfinished" or (token.lastgroup == "set_up" and token[0].endswith("\n"))
        is_last = token.end() == len(token.string)
        return is_open and is_last and not self._is_last_piece and len(token[0]) < _LONGEST_TOKEN

    def _keep_comment(self, text: str) -> None:
        game = self._game
        self._comment_characters += len(text)
        if game is None or self._depth or self._comment_characters > MOST_COMMENT_CHARACTERS:
            return
        if game.words:
            game.words[-1] = game.words[-1]._replace(comment=game.words[-1].comment + text)
        else:
            game.comment += text

    def _take(self, token: re.Match[str]) -> Iterator[Transcript]:
        kind, text = token.lastgroup, token[0]
        if kind == "mark":
            self._mark(text)
        elif kind in ("tag", "broken", "unfinished"):
            yield from self._tag(token)
        elif self._depth:
            return
        elif kind == "number":
            game = self._game
            follows_move = game and not game.tags and game.words and not game.words[-1].text.startswith("/")
            if follows_move and text.replace(" ", "") == "1.":
                yield from self._finish()
            self._numbered = True
        elif kind in ("word", "set_up"):
            word = text.translate(_DASHES).rstrip("!?")
            game = self._current()
            if self._results.fullmatch(word):
                game.result = word
                yield from self._finish()
            elif len(game.words) < MOST_WORDS:
                game.words.append(Word(word, self._line))
            else:
                self._fail(f"the game is longer than the limit of {MOST_WORDS:,} moves")

    def _mark(self, mark: str) -> None:
        if mark in ";%":
            self._skipping_line = True
        elif mark == "{":
            self._comment_line = self._line
        elif mark == "(":
            self._variation_line = self._variation_line if self._depth else self._line
            self._depth += 1
        elif mark == ")" and self._depth:
            self._depth -= 1
        elif self._game:
            self._fail(f"the {mark!r} on line {self._line} closes nothing")

    def _tag(self, token: re.Match[str]) -> Iterator[Transcript]:
        name, game = token["name"], self._game
        if name is None and token[0].startswith("[%"):
            return  # a clock or an arrow that has strayed from its comment
        if game and (game.words or self._depth or (game.tags and self._starts_anew(name, game.tags))):
            yield from self._finish()
        tags = self._current().tags
        if name is None:
            self._fail(f"cannot read the tag {quoted(token[0].strip())} on line {self._line}")
        elif len(tags) < MOST_TAGS:
            value = token["loose"] if token["value"] is None else token["value"]
            tags[name] = token["bare"].strip() if value is None else unescaped(value)
        else:
            self._fail(f"the game has more than the limit of {MOST_TAGS:,} tags")

    def _starts_anew(self, name: str | None, tags: Mapping[str, str]) -> bool:
        """Whether a tag that follows other tags belongs to the next game, this one having no moves."""
        return name == next(iter(tags)) or (self._after_blank and (name in tags or name == "Event"))

    def _current(self) -> Transcript:
        if self._game is None:
            self._game = Transcript(self._line)
        return self._game

    def _fail(self, reason: str) -> None:
        game = self._current()
        game.fault = game.fault or reason

    def _finish(self) -> Iterator[Transcript]:
        if self._comment_line:
            self._fail(f"the comment that starts on line {self._comment_line} is never closed")
        elif self._depth:
            self._fail(f"the variation that starts on line {self._variation_line} is never closed")
        game, self._game = self._game, None
        self._comment_line, self._comment_characters, self._depth, self._numbered = 0, 0, 0, False
        if game is not None:
            yield game


def result_of(record: Mapping[str, Any]) -> str:
    """For a game of two players, as the arena records it."""
    first, second = record["places"]
    if record["ending"] == UNFINISHED:
        return "*"
    return "1-0" if first < second else "0-1" if first > second else "1/2-1/2"


def event_of(record: Mapping[str, Any]) -> str:
    return str(record.get("event", "Outplay match"))


def write(
    tags: Mapping[str, str],
    moves: Iterable[str | Annotated],
    result: str = "*",
    ply: int = 0,
    comment: str = "",
) -> str:
    """A game as text. `ply` is how many moves of either player came before, which sets the numbers."""
    header = "".join(f'[{name} "{_escaped(value)}"]\n' for name, value in tags.items())
    lines = [""]
    for token in (*_comment_text(comment), *_move_text(moves, ply), result):
        # A line that starts with % is skipped, and one that starts with [ may be taken for a tag.
        if len(lines[-1]) + len(token) >= LINE_WIDTH and not token.startswith(("%", "[")):
            lines.append("")
        lines[-1] = f"{lines[-1]} {token}".lstrip()
    return (header and f"{header}\n") + "".join(f"{line}\n" for line in lines if line)


def _escaped(value: str) -> str:
    return re.sub(r'[\\"]', r"\\\g<0>", " ".join(value.splitlines()))


def _comment_text(comment: str) -> list[str]:
    return _COMMENT_WORD.findall("{" + re.sub("[{}]", "", comment).strip() + "}") if comment else []


def _move_text(moves: Iterable[str | Annotated], first_ply: int) -> Iterator[str]:
    interrupted = True
    for ply, entry in enumerate(moves, first_ply):
        move = Annotated(entry) if isinstance(entry, str) else entry
        number = f"{ply // 2 + 1}. " if ply % 2 == 0 else f"{ply // 2 + 1}... " if interrupted else ""
        yield number + move.word + (f" ${move.glyph}" if move.glyph else "")
        yield from _comment_text(move.comment)
        if tokens := list(_move_text(move.variation, ply)):
            tokens[0] = f"({tokens[0]}"
            tokens[-1] += ")"
            yield from tokens
        interrupted = bool(move.comment or tokens)
