"""Reads the syntax that PGN, PDN and their relatives share. Moves are left to each game.

A file is read piece by piece, so only one game at a time costs memory.
"""

from __future__ import annotations

import re
from collections.abc import Generator, Iterator
from typing import TextIO

from outplay.core.notation import quoted
from outplay.formats.transcripts import GLYPHS, LONGEST_GAME, MOST_MOVES, Entry, Transcript, Variation

RESULTS = r"1-0|0-1|1/2-1/2|1/2|½-½|\*"
MOST_TAGS = 1000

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
    rf"|(?P<tag>{_TAG})|(?P<broken>\[[^\]\n]*\]?)|(?P<number>\d+ ?[.…]+)"
    r"|(?P<glyph>\$\d{1,9}|[!?]+)|[$.…]+?"
)
_TOKEN = re.compile(rf"{_SHARED_TOKENS}|(?P<mark>[{{}}();])|(?P<word>\*(?=\d)|[^\s{{}}()\[;$,.…]{{1,1000}})")
_SET_UP = r"""/(?=\s*(?i:FEN|"|[BRW?]\s*:)|\s*\Z)"""
"""The slash that opens one of PDN's set-ups, such as /FEN "B:W18:B1"/."""
_PDN_TOKEN = re.compile(
    rf"{_SHARED_TOKENS}|(?P<mark>[{{}}();%])|(?P<set_up>{_SET_UP}[^/\[]*/?)"
    rf"|(?P<word>\*(?=\d)|(?:(?!{_SET_UP})[^\s{{}}()\[;%$,.…]){{1,1000}})"
)
_TAG_LINE = re.compile(rf"^[ \t]*{_TAG}", re.MULTILINE)
_INVISIBLE = re.compile("[\ufeff\u200b\x1a\x00]")
_DASHES = str.maketrans(dict.fromkeys("\u2010\u2011\u2013\u2014\u2212", "-"))


def has_tags(head: str) -> bool:
    """Whether a line of this text starts with a tag pair."""
    return _TAG_LINE.search(_INVISIBLE.sub("", head).replace("\r", "\n")) is not None


def unescaped(string: str) -> str:
    return re.sub(r'\\([\\"])', r"\1", string)


def scan(file: TextIO, results: str = RESULTS, is_pdn: bool = False) -> Iterator[Transcript]:
    """Each game in turn, then any text after the last. `results` is a pattern for the words that end one.

    In PDN a `%` anywhere starts a comment, and a set-up is one word, with its slashes.
    """
    return _Scanner(results, _PDN_TOKEN if is_pdn else _TOKEN).games(file)


def glyphs_in(marks: str) -> list[int]:
    return [GLYPHS[mark] for mark in re.findall(r"[!?]{1,2}", marks)]


class _Scanner:
    def __init__(self, results: str, token: re.Pattern[str]) -> None:
        self._token, self._results = token, re.compile(results)
        self._line, self._count = 1, 0
        self._after_blank = self._skipping_line = self._is_last_piece = False
        self._text, self._at, self._kept = "", 0, 0
        """The piece that is being read, where its latest token starts, and how much of it is in `_source`."""
        self._source: list[str] = []
        self._size = 0
        self._preface = ""
        self._start_game()

    def _start_game(self) -> None:
        self._game: Transcript | None = None
        self._main = Variation()
        self._open = [self._main]
        self._comment: list[str] = []
        self._comment_line = self._variation_line = 0
        self._numbered = False
        self._result_end: int | None = None
        """Comments may follow a result on its line, so the game is given only at the end of that."""

    def games(self, file: TextIO) -> Iterator[Transcript]:
        held, starts_line = "", True
        while (piece := file.readline(_PIECE)) or held:
            text = self._text = held + _INVISIBLE.sub("", piece)
            ends_line = len(piece) < _PIECE or piece.endswith("\n")
            self._is_last_piece, self._at, self._kept = not piece, 0, 0
            if starts_line:
                yield from self._start_line(text)
            # The end of an unfinished line is held back, since a token may run on into the next piece.
            self._at = yield from self._tokens(text, len(text) if ends_line else len(text) - _LONGEST_TOKEN)
            self._keep_source()
            held, starts_line = text[self._at :], ends_line and self._at >= len(text)
            if starts_line and self._result_end is not None and not self._comment_line:
                yield from self._finish()
            if ends_line:
                self._after_blank = self._after_blank if held else text.isspace()
                self._line += 1
        yield from self._finish()
        if self._preface.strip():
            yield Transcript(preface=self._preface)

    def _keep_source(self) -> int:
        """Up to the latest token. Gives the length so far."""
        if self._size <= LONGEST_GAME:
            self._source.append(self._text[self._kept : self._at])
        self._size, self._kept = self._size + self._at - self._kept, self._at
        return self._size

    def _start_line(self, text: str) -> Iterator[Transcript]:
        self._skipping_line = text.startswith(("%", "#")) and not self._comment_line
        if self._skipping_line:
            self._add_comment(text[1:].strip())
        elif self._comment_line:
            if self._after_blank and (tag := _TAG_LINE.match(text)) and tag["bare"] is None:
                yield from self._finish()  # a lost brace must not swallow the games that follow
        elif text.isspace() and self._game and not (self._game.tags or self._numbered or self._open[1:]):
            yield from self._finish()

    def _tokens(self, text: str, end: int) -> Generator[Transcript, None, int]:
        at, search = 0, self._token.search
        while at < end and not self._skipping_line:
            if self._comment_line:
                close = text.find("}", at)
                if self._size <= LONGEST_GAME:
                    self._comment.append(text[at:] if close < 0 else text[at:close])
                if close < 0:
                    return len(text)
                self._add_comment("".join(self._comment).strip())
                at, self._comment_line, self._comment = close + 1, 0, []
            elif (token := search(text, at)) is None:
                return len(text)
            elif token.start() >= end or (token.end() == len(text) and self._runs_on(token)):
                return token.start()
            else:
                self._at, at = token.span()
                if self._ends_game(token):
                    yield from self._finish()
                self._take(token)
        return len(text) if self._skipping_line else at

    def _runs_on(self, token: re.Match[str]) -> bool:
        """Whether this is the beginning of a tag or a set-up that may end on a later line."""
        is_open = token.lastgroup == "unfinished" or (token.lastgroup == "set_up" and token[0].endswith("\n"))
        return is_open and not self._is_last_piece and len(token[0]) < _LONGEST_TOKEN

    def _ends_game(self, token: re.Match[str]) -> bool:
        """Whether it belongs to the next one."""
        kind, game, moves = token.lastgroup, self._game, self._main.entries
        if kind in ("tag", "broken", "unfinished"):
            if token[0].startswith("[%"):
                return False
            if game is None or moves or self._open[1:] or self._result_end is not None:
                return True
            # Tags that follow other tags may belong to the next game, this one having no moves.
            name, tags = token["name"], game.tags
            return bool(tags) and (
                name == next(iter(tags)) or (self._after_blank and (name in tags or name == "Event"))
            )
        if self._result_end is not None:
            return kind in ("word", "number", "set_up")
        if kind != "number" or game is None or game.tags or self._open[1:] or not moves:
            return False
        return token[0].replace(" ", "") == "1." and not moves[-1].word.startswith("/")

    def _add_comment(self, text: str) -> None:
        line = self._open[-1]
        if text and self._result_end is None and self._size <= LONGEST_GAME:
            (line.entries[-1].comments if line.entries else line.comments).append(text)

    def _take(self, token: re.Match[str]) -> None:
        kind, text = token.lastgroup, token[0]
        if kind in ("word", "set_up"):
            self._word(text if text.isascii() else text.translate(_DASHES))
        elif kind == "number":
            self._numbered = True
        elif kind == "mark":
            self._mark(text, token)
        elif kind == "glyph":
            self._glyph(text)
        elif text.startswith("[%"):
            self._add_comment(text)  # a clock or an arrow that has strayed from its comment
        elif kind is not None:
            self._tag(token)

    def _word(self, text: str) -> None:
        word, entries, game = text.rstrip("!?"), self._open[-1].entries, self._game or self._current()
        if self._results.fullmatch(word):
            if self._open[1:]:
                self._add_comment(word)
            else:
                game.result, self._result_end = word, self._keep_source() + len(text)
        elif len(self._main.entries) >= MOST_MOVES:
            self._fail(f"the game is longer than the limit of {MOST_MOVES:,} moves")
        elif self._size <= LONGEST_GAME:
            entries.append(Entry(word, self._line))
            if word != text:
                self._glyph(text[len(word) :])

    def _glyph(self, text: str) -> None:
        if not (entries := self._open[-1].entries):
            self._add_comment(text)
        elif self._result_end is None:
            entries[-1].glyphs += [int(text[1:])] if text.startswith("$") else glyphs_in(text)

    def _mark(self, mark: str, token: re.Match[str]) -> None:
        if mark in ";%":
            self._skipping_line = True
            self._add_comment(token.string[token.end() :].strip())
        elif mark == "{":
            self._comment_line = self._line
        elif mark == "(":
            self._variation_line = self._variation_line if self._open[1:] else self._line
            self._open.append(Variation(span=(self._keep_source(), 0)))
        elif mark == ")" and self._open[1:]:
            self._close_variation()
        elif self._game and self._result_end is None:
            self._fail(f"the {mark!r} on line {self._line} closes nothing")

    def _close_variation(self) -> None:
        variation, entries = self._open.pop(), self._open[-1].entries
        variation.span = variation.span[0], self._keep_source() + 1
        if self._result_end is not None:
            return
        if entries and (variation.entries or not variation.comments):
            entries[-1].variations.append(variation)
        elif not variation.entries:  # a remark, as in (!)
            for comment in variation.comments:
                self._glyph(comment) if comment in GLYPHS else self._add_comment(comment)
        else:  # no move comes before it, so it can only be told
            self._add_comment(f"{''.join(self._source)[variation.span[0] :]})")

    def _tag(self, token: re.Match[str]) -> None:
        name, tags = token["name"], self._current().tags
        if name is None:
            self._fail(f"cannot read the tag {quoted(token[0].strip())} on line {self._line}")
        elif len(tags) < MOST_TAGS:
            value = token["loose"] if token["value"] is None else token["value"]
            value = token["bare"].strip() if value is None else unescaped(value)
            if tags.get(name, value) != value:
                self._add_comment(f"{name}: {tags[name]}")
            tags[name] = value
        else:
            self._fail(f"the game has more than the limit of {MOST_TAGS:,} tags")

    def _current(self) -> Transcript:
        if self._game is None:
            self._game = Transcript(line=self._line)
        return self._game

    def _fail(self, reason: str) -> None:
        game = self._current()
        game.fault = game.fault or reason

    def _finish(self) -> Iterator[Transcript]:
        if self._comment_line:
            self._fail(f"the comment that starts on line {self._comment_line} is never closed")
        elif self._open[1:] and self._result_end is None:
            self._fail(f"the variation that starts on line {self._variation_line} is never closed")
        size, source = self._keep_source(), "".join(self._source)
        if size > LONGEST_GAME:
            self._fail(f"the game is longer than the limit of {LONGEST_GAME:,} characters")
        game, main, end = self._game, self._main, self._result_end
        self._source, self._size = [], 0
        self._start_game()
        # Text with no tag and no digit is a title or a signature: no game's moves look like that.
        if not game or not (
            game.tags or game.fault or any(re.search(r"\d", each.word) for each in main.entries)
        ):
            self._preface += source if len(self._preface) <= LONGEST_GAME else ""
            return
        self._count += 1
        game.number, game.entries, game.comments = self._count, main.entries, main.comments
        game.preface, self._preface = self._preface, ""
        if size <= LONGEST_GAME:
            game.source, game.afterword = (source, "") if end is None else (source[:end], source[end:])
        if game.result and game.tag("Result") is None and game.result != "*":
            game.tags["Result"] = game.result
        yield game
