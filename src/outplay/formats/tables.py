"""Reads tables of positions as people and spreadsheets save them."""

from __future__ import annotations

import itertools
import re
from collections.abc import Hashable, Iterator
from typing import TextIO

from outplay.core import history, notation
from outplay.core.copying import duplicate
from outplay.core.fingerprints import value_fingerprint
from outplay.core.notation import quoted
from outplay.errors import LimitError, NotationError, OutplayError
from outplay.formats.columns import Header, cells_of, is_cut_short, number_in
from outplay.formats.positions import position_or_error
from outplay.formats.protocol import Record
from outplay.game import Game

LONGEST_LINE = 1 << 20
TITLE_LINES = 6
ROWS_SAMPLED = 20
LINES_IN_A_ROW = 200
_TYPOGRAPHY = str.maketrans(
    {"\ufeff": "", "\u200b": "", "\x1a": "", "\xa0": " ", "\u2212": "-", "\u2013": "-"}
)
_COMMENT = re.compile(r"""(^\s*"?|\s)(#(?!N/A|[A-Z/0]+[!?])|//).*""")
_ADD_HEADER = "add a header that names the columns"
_OVERLONG = "(a very long line)"


def _numbered(file: TextIO) -> Iterator[tuple[int, str]]:
    """Each line with its number, and with plain spaces and dashes for typographic ones."""
    for number, line in enumerate(iter(lambda: file.readline(LONGEST_LINE + 1), ""), 1):
        if len(line) <= LONGEST_LINE:
            yield number, line.translate(_TYPOGRAPHY)
            continue
        yield number, _OVERLONG
        while line and not line.endswith("\n"):
            line = file.readline(LONGEST_LINE)


def _moves_run_together(start: Game) -> bool:
    """Whether the game writes moves as in `4453`, which leaves spaces free to part columns."""
    sample = duplicate(start)
    words: list[str] = []
    while len(words) < 2 and (moves := notation.legal_moves(sample)):
        words.append(sample.format_move(moves[0]))
        sample.play(moves[0])
    joined = position_or_error(start, "".join(words))
    return (
        len(words) == 2 and isinstance(joined, Game) and joined.format_position() == sample.format_position()
    )


def _shape(word: str) -> str:
    return re.sub(r"\d+", "0", re.sub(r"[^\W\d]+", "a", word))


class Table:
    """One position a line, perhaps with its value beside it, perhaps under a header."""

    def __init__(self, start: Game, file: TextIO) -> None:
        self._start, self._unread = start, _numbered(file)
        self._put_back: list[tuple[int, str]] = []
        self._header: Header | None = None
        self._is_one_word = _moves_run_together(start)

    def _next_line(self) -> tuple[int, str] | None:
        return self._put_back.pop() if self._put_back else next(self._unread, None)

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each row, without its comment unless a header has it read cell by cell."""
        for number, line in iter(self._next_line, None):
            text = self._uncommented(self._whole_row(line)).strip(" \r\n" if self._has_cells(line) else None)
            if text.strip(' \t,;"') and not re.fullmatch(r"sep=.", text):
                yield number, text

    def _has_cells(self, line: str) -> bool:
        return (
            self._header is not None and self._header.delimiter is not None and self._header.delimiter in line
        )

    def _whole_row(self, line: str) -> str:
        delimiter, taken = self._header and self._header.delimiter, list[tuple[int, str]]()
        row = line
        while delimiter and '"' in row and is_cut_short(row, delimiter):
            if len(taken) == LINES_IN_A_ROW or (following := self._next_line()) is None:
                self._put_back += reversed(taken)
                return line
            taken.append(following)
            row += following[1]
        return row

    def _uncommented(self, line: str) -> str:
        if self._is_special(line) or (self._header is None and re.match(r"#[\t;,|]", line)):
            return line
        if self._header is None or not self._has_cells(line):
            return _COMMENT.sub("", line)
        is_numbered = self._header.position > 0 and re.match(r'"?#\d', line)
        return "" if re.match(r'\s*"?(#(?!N/A|[A-Z/0]+[!?])|//)', line) and not is_numbered else line

    def _is_special(self, line: str) -> bool:
        """Whether a subclass reads this line by a syntax of its own, comments included."""
        return False

    def __iter__(self) -> Iterator[Record]:
        self._take_commented_header()
        lines = self.lines()
        # What does not read at the top is a title if a header follows it, and otherwise a bad record.
        unread: list[Record] = []
        for number, line in itertools.islice(lines, TITLE_LINES):
            record, header = self._record(number, line), None if self._is_special(line) else Header.of(line)
            if header and (
                isinstance(record.game, OutplayError) or self._is_only_a_name(header, record.game)
            ):
                self._header, unread = header, []
                self._settle(number)
            elif not line.startswith("#") or self._header:
                unread.append(record)
                if isinstance(record.game, Game) or self._header:
                    break
        yield from unread
        for number, line in lines:
            if self._header is None or cells_of(line, self._header.delimiter) != self._header.names:
                yield self._record(number, line)

    def _is_only_a_name(self, header: Header, game: Game) -> bool:
        """A game may skip such a word, as chess does the `fen` before a FEN."""
        return header.is_exact and not history.moves_played(game)

    def _take_commented_header(self) -> None:
        """The last comment before the first row is one if it names as many columns as that row has."""
        top: list[tuple[int, str]] = []
        for entry in iter(self._next_line, None):
            top.append(entry)
            if len(top) > TITLE_LINES or (entry[1].strip() and not entry[1].startswith("#")):
                break
        self._put_back += reversed(top)
        (number, comment), (_, row) = [(0, ""), (0, ""), *(entry for entry in top if entry[1].strip())][-2:]
        header = Header.of(comment.strip()) if re.match(r"#(?![\t;,|])", comment) else None
        if (
            header
            and not Header.of(row)
            and len(cells_of(row.strip(), header.delimiter)) == len(header.names)
        ):
            self._header = header
            self._settle(number)

    def _settle(self, number: int) -> None:
        header, rows = self._header, list[tuple[int, str]]()
        assert header is not None
        if header.is_in_doubt:
            rows = list(itertools.islice(self.lines(), ROWS_SAMPLED))
            self._put_back += reversed(rows)
        if header.delimiter is None and (not header.is_exact or any(Header.of(row) for _, row in rows)):
            return  # it may be only a title
        try:
            header.settle([cells_of(row, header.delimiter) for _, row in rows], self._identity)
        except NotationError as error:
            raise NotationError(f"line {number}: {error}") from None

    def _identity(self, text: str) -> Hashable | None:
        game = position_or_error(self._start, text.lstrip("'"))
        return value_fingerprint((game.player, game.hint_key())) if isinstance(game, Game) else None

    def _record(self, number: int, line: str) -> Record:
        if line == _OVERLONG:
            return Record(number, line, LimitError(f"longer than the limit of {LONGEST_LINE:,} characters"))
        try:
            text, value = self._split(line)
        except NotationError as error:
            return Record(number, line, error)
        game = position_or_error(self._start, text) if text else NotationError("the position is missing")
        if isinstance(game, OutplayError) and re.fullmatch(
            r"\d[.,]\d+[eE]\+?\d+|\d+\.0+|#[A-Z/0]+[!?]?", text
        ):
            game = NotationError(
                f"a spreadsheet has turned the position into {text}; format that column as text"
            )
        header = self._header
        name = header.name_in(cells_of(line, header.delimiter)) if header and self._has_cells(line) else ""
        return Record(number, text, game, number_in(value), tags={"Name": name} if name else {})

    def _split(self, line: str) -> tuple[str, str]:
        """The position and the value. Raises `NotationError` where the line can be read in two ways."""
        return self._by_header(line) or self._by_guess(line)

    def _by_header(self, line: str) -> tuple[str, str] | None:
        if (header := self._header) is None:
            return None
        cells, width = cells_of(line, header.delimiter), len(header.names)
        if header.delimiter is None and (len(cells) != width or width == 1 or not header.is_exact):
            return None
        if header.delimiter is not None and header.delimiter not in line:
            return None
        # A comment may end the row, but a name before the position may hold its mark too.
        for place in range(header.position, len(cells)):
            if (bare := _COMMENT.sub("", cells[place]).strip()) != cells[
                place
            ] and f'{cells[place]}"' not in line:
                is_read = place in (header.position, header.value) or place >= width - 1
                if is_read:
                    cells[place:] = [bare]
                    break
        if any(cells[width:]):
            raise NotationError(
                f"the row has {len(cells)} cells, and the header {width}; put quotes round a cell that holds "
                f"{header.delimiter!r}"
            )
        cells += [""] * width
        return cells[header.position].lstrip("'"), "" if header.value is None else cells[header.value]

    def _by_guess(self, line: str) -> tuple[str, str]:
        if self._is_one_word:
            *moves, last = [word for word in re.split(r"[\s,;]+", line) if word] or [""]
            if len(moves) > 1 and all(len(word) == 1 for word in moves):  # one-character moves, spaced out
                if len(last) == 1 or number_in(last) is None:
                    return line, ""
                return " ".join(moves), last
        position, *others = cells_of(line, self._delimiter(line))
        position, others = position.lstrip("'"), [cell for cell in others if cell]
        if not others or not position:
            return position, next(iter(others), "")
        if number_in(others[0]) is None:
            return self._with_more_moves(position, others)
        is_longer = self._is_one_word and others[0].isdigit() and len(others[0]) > max(len(position), 2)
        if is_longer and self._identity(others[0]) is not None:
            raise NotationError(
                f"the position could be {quoted(position)} or {quoted(others[0])}; {_ADD_HEADER}"
            )
        return position, others[0]

    def _with_more_moves(self, position: str, others: list[str]) -> tuple[str, str]:
        """A cell after the position is a remark, unless it is the next move."""
        count = 0
        while count < len(others) and self._is_move(others[count], position, others[:count]):
            count += 1
        if count and len(position.split()) > 1:
            raise NotationError(f"{quoted(others[0])} could be the next move or the best one; {_ADD_HEADER}")
        return " ".join([position, *others[:count]]), next(iter(others[count:]), "")

    def _is_move(self, cell: str, position: str, earlier: list[str]) -> bool:
        """One that is written like the first counts even if it is illegal, so that it is reported."""
        if " " not in position and re.search(r"\d", cell) and _shape(cell) == _shape(position):
            return True
        if number_in(cell) is not None or not isinstance(
            game := position_or_error(self._start, position), Game
        ):
            return False
        longer = position_or_error(self._start, " ".join([position, *earlier, cell]))
        return isinstance(longer, Game) and 0 < len(history.moves_played(game)) < len(
            history.moves_played(longer)
        )

    def _delimiter(self, line: str) -> str | None:
        if mark := next((mark for mark in "\t;" if mark in line), None):
            return mark
        if self._is_one_word:
            first = line.split()[0]
            return "," if ("," in first or " ," in line) and ("/" not in first or first[0] == '"') else None
        if line.startswith('"'):
            return ","
        if isinstance(position_or_error(self._start, line), Game):
            return "\t"
        # The line is no position as it stands, but it may be one with a value beside it.
        words = line.split()
        alone = position_or_error(self._start, words[0])
        if len(words) == 2 and isinstance(alone, Game) and not history.moves_played(alone):
            return None
        cells = [cell for cell in cells_of(line, ",") if cell]
        return (
            ","
            if len(cells) == 2 or (len(cells) > 2 and number_in(cells[1]) is None and "/" not in cells[0])
            else "\t"
        )
