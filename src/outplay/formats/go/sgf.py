"""Game records in SGF."""

from __future__ import annotations

import abc
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TextIO

from outplay.core import history, notation
from outplay.errors import ArgumentError, NotationError
from outplay.formats import decoding, records, replaying
from outplay.formats.dialects import Dialect
from outplay.formats.go import sgf_komi, sgf_syntax
from outplay.formats.go.goban import BLACK, WHITE, Goban, Point
from outplay.formats.go.sgf_syntax import MOVES, Properties
from outplay.formats.protocol import Format
from outplay.formats.transcripts import UNFINISHED, Entry, Transcript
from outplay.game import Game

_PLAYERS = {"b": BLACK, "black": BLACK, "w": WHITE, "white": WHITE}
_SET_UP = {"AE": None, "AB": BLACK, "AW": WHITE}
_TAGS = {
    **{"GN": "Name", "PB": "Black", "PW": "White", "EV": "Event", "DT": "Date", "RE": "Result"},
    **{"AN": "Annotator", "RV": "Reviewer"},
}
_LETTERS = "abcdefghijklmnopqrstuvwxyz"
_CHUNK = 1 << 22


class Sgf(Format, abc.ABC):
    suffix = "sgf"
    encodings = (*Format.encodings, "cp932", "gb18030", "cp950", "cp949", "euc_jp", "iso2022_jp")

    @abc.abstractmethod
    def goban(self, game: Any) -> Goban: ...

    def stated_encodings(self, data: bytes) -> Iterator[tuple[int, str]]:
        return sgf_syntax.charsets(data)

    def soundness(self, text: str) -> int:
        return sgf_syntax.whole_values(text)

    def read(self, start: Game, file: TextIO, head: str) -> Iterator[Transcript] | None:
        is_sgf = re.match(r"\s*\(", head) or re.search(r"\(\s*;\s*[A-Za-z]\w*\s*\[|\([A-Z]{2}\[", head)
        return _games(file) if is_sgf else None

    def dialect(self, transcript: Transcript) -> Dialect:
        return _Nodes(transcript, self)

    def settings(self, transcript: Transcript) -> Mapping[str, Any]:
        facts = _game_info(transcript)
        stated = {"size": _words(facts, "SZ") or "19", "komi": _words(facts, "KM")}
        return {
            name: float(text) for name, text in stated.items() if re.fullmatch(r"-?\d{1,2}(\.\d+)?", text)
        }

    def play_text(self, game: Game, text: str) -> None:
        replaying.play_on(game, self.dialect(next(_games(io.StringIO(text, newline=None)))))

    def replay_file(self, game: Game, path: str, encoding: str | None) -> Iterator[int]:
        """Play a file's first game on a new one, pausing before each move to give its colour."""
        if not Path(path).is_file():
            raise ArgumentError(f"there is no file {notation.quoted(path)}")
        with records.opened(str(Path(path).absolute())) as raw:
            transcript = next(_games(decoding.as_text(raw, path, self, encoding)[0]))
        if transcript.fault:
            raise NotationError(transcript.fault)
        dialect = self.dialect(transcript)
        steps = replaying.play_line(dialect, dialect.begin(game), transcript.entries)
        return (entry.player for entry, _, _ in steps if entry.player is not None)

    def tags(self, end: Game, played: Mapping[str, Any]) -> dict[str, str]:
        tags = {
            "Name": f"game {played['number']}",
            **dict(zip(("Black", "White"), played["players"], strict=True)),
        }
        tags |= {"Date": played["date"].replace(".", "-")} if "date" in played else {}
        return tags if played["ending"] == UNFINISHED else tags | {"Result": _result(self.goban(end), played)}

    def write(self, first: Game, transcript: Transcript) -> str:
        is_read = transcript.kind == self.suffix
        root = dict(transcript.properties) if is_read else _root_for(self.goban(first))
        facts = _game_info(transcript) if is_read else {}
        for name, tag in _TAGS.items():
            if transcript.tags.get(tag, "") not in ("", _words(facts, name)):
                root[name] = [sgf_syntax.escaped(transcript.tags[tag])]
        return sgf_syntax.write(transcript, root | {"CA": ["UTF-8"]})


def _games(file: TextIO) -> Iterator[Transcript]:
    number = 0
    for game in sgf_syntax.games(iter(lambda: file.read(_CHUNK), "")):
        if (number := game.number or number) > 0:
            facts = _game_info(game)
            game.tags = {tag: _words(facts, name) for name, tag in _TAGS.items() if name in facts}
            yield game
    if number == 0:
        yield Transcript(number=1, fault="an SGF game starts with (;")


def _root_for(board: Goban) -> Properties:
    root = {"FF": "4", "GM": "1", "SZ": str(board.size), "KM": f"{board.komi + 0.0!r}".removesuffix(".0")}
    root |= {"RU": sgf_komi.OUR_RULES} | ({"HA": str(board.handicap())} if board.handicap() > 1 else {})
    stones = board.stones()
    root |= {"PL": MOVES[board.player]} if stones or board.player == WHITE else {}
    placed = {
        name: [_name(board, at) for at in stones if stones[at] == side] for name, side in _SET_UP.items()
    }
    return {name: [value] for name, value in root.items()} | {name: at for name, at in placed.items() if at}


def _name(board: Goban, point: Point | None) -> str:
    return "" if point is None else _LETTERS[point[1]] + _LETTERS[board.size - 1 - point[0]]


class _Nodes(Dialect):
    def __init__(self, transcript: Transcript, sgf: Sgf) -> None:
        super().__init__(transcript)
        self._goban = sgf.goban

    def begin(self, game: Game) -> Game:
        _begin(self._goban(game), self.transcript)
        _set_up(self._goban(game), self.transcript.properties, has_move=False)
        return game

    def moves(self, game: Game, entry: Entry) -> Sequence[Any]:
        board, before = self._goban(game), (game.player, history.history_of(game))
        is_set_up, moves = _set_up(board, entry.properties, bool(entry.word)), list[Any]()
        if entry.word:
            entry.player = MOVES.index(entry.word[0])
            moves += board.give_turn(entry.player, _move(board, entry.word[2:-1]))
        if is_set_up or before != (game.player, history.history_of(game)):
            entry.position = game.format_position()
        return moves

    def place(self, game: Game, entry: Entry, number: int) -> str:
        return "" if entry.player is None else f"move {number}, {entry.word[0]}[{_shown(entry.word[2:-1])}]"

    def spell(self, game: Game, move: Any) -> str:
        board = self._goban(game)
        return f"{MOVES[game.player]}[{_name(board, board.point_of(move))}]"


def _begin(board: Goban, transcript: Transcript) -> None:
    facts = _game_info(transcript)
    if not re.fullmatch(r"\+?0*1", kind := _words(facts, "GM") or "1"):
        raise NotationError(f"the record is not of Go: GM is {notation.quoted(kind)}, not 1")
    if (sides := re.fullmatch(r"\+?([0-9]{1,6})(?::\+?([0-9]{1,6}))?", _words(facts, "SZ") or "19")) is None:
        raise NotationError(f"cannot read the board's size, {notation.quoted(_words(facts, 'SZ'))}")
    size = board.checked_size(int(sides[1]), int(sides[2] or sides[1]))
    if size != board.size or board.stones():
        board.start(size, {}, BLACK)
    stones = _handicap(facts)
    board.set_komi(_komi(board, facts, stones))
    # Some servers state a handicap and leave its stones out.
    nodes = [Entry(properties=transcript.properties), *transcript.entries]
    first = next(
        (
            "AB" if "AB" in node.properties else node.word[0]
            for node in nodes
            if node.word or "AB" in node.properties
        ),
        None,
    )
    if first in ("W", None) and (points := board.handicap_points(stones)):
        board.start(size, dict.fromkeys(points, BLACK), WHITE)


def _game_info(transcript: Transcript) -> Properties:
    """Each property's first value. Games that share their opening state theirs where they part."""
    nodes = [transcript.properties, *(entry.properties for entry in transcript.entries)]
    return {name: values for node in reversed(nodes) for name, values in node.items() if values[0].strip()}


def _handicap(facts: Properties) -> int:
    return int(stated) if re.fullmatch(r"\+?[0-9]{1,3}", stated := _words(facts, "HA")) else 0


def _komi(board: Goban, facts: Properties, stones: int) -> float:
    rules, programs = _words(facts, "RU"), " ".join(facts.get("AP", ()))
    # Our own older exports name these rules, though their komi is all that White was given.
    if (
        rules == "Chinese"
        and re.fullmatch(r"game \d+", _words(facts, "GN"))
        and not facts.keys() & {"AP", "DT"}
    ):
        rules = sgf_komi.OUR_RULES
    if stated := _words(facts, "KM"):
        komi = sgf_komi.points(stated, rules, programs, board.size**2)
    else:
        komi = sgf_komi.HANDICAP_KOMI if stones else board.komi
    return komi + sgf_komi.compensation(rules, stones)


def _set_up(board: Goban, node: Properties, has_move: bool) -> bool:
    """Whether it changed anything."""
    if not node:
        return False
    stated = _PLAYERS.get(_words(node, "PL").lower())
    if node.keys() & _SET_UP.keys():
        before = board.stones()
        marks: dict[Point, int | None] = dict(before)
        for name, colour in _SET_UP.items():
            marks |= {point: colour for value in node.get(name, ()) for point in _points(board, name, value)}
        stones = {point: colour for point, colour in marks.items() if colour is not None}
        is_handicap = not before and len(stones) > 1 and set(stones.values()) == {BLACK}
        player = stated if stated is not None else WHITE if is_handicap else board.player
        board.start(board.size, stones, player)
    elif stated not in (None, board.player) and not has_move:
        board.start(board.size, board.stones(), board.player ^ 1)
    else:
        return False
    return True


def _move(board: Goban, value: str) -> Point | None:
    letters = "".join(value.split()).lower()
    if letters in ("", "tt", "pass"):
        return None
    column, row, *_ = [*map(_LETTERS[: board.size].find, letters), -1]
    if len(letters) != 2 or min(column, row) < 0:
        raise NotationError(f"that is no point of a {board.size}x{board.size} board")
    return board.size - 1 - row, column


def _points(board: Goban, name: str, value: str) -> list[Point]:
    """One point, or a rectangle given by two corners."""
    try:
        corners = [point for part in value.split(":") if (point := _move(board, part)) is not None]
    except NotationError as error:
        raise NotationError(f"{name}[{_shown(value)}]: {error}") from None
    if not corners:
        return []
    rows, columns = (range(min(ends), max(ends) + 1) for ends in zip(*corners, strict=True))
    return [(row, column) for row in rows for column in columns]


def _shown(value: str) -> str:
    return ascii(value[:20])[1:-1]


def _words(node: Properties, name: str) -> str:
    return " ".join(sgf_syntax.unescaped(node.get(name, [""])[0]).split())


def _result(board: Goban, record: Mapping[str, Any]) -> str:
    if record["ending"] == "finished":
        return board.result(record["payoffs"][BLACK])
    black, white = record["places"]
    how = {"resignation": "R", "time": "T"}.get(record["ending"], "F")
    return "Void" if black == white else f"{'B' if black < white else 'W'}+{how}"
