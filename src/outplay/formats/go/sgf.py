"""Game records in SGF."""

from __future__ import annotations

import abc
import io
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, TextIO

from sgfmill import sgf, sgf_grammar, sgf_properties

from outplay.core import notation
from outplay.core.copying import duplicate
from outplay.errors import ArgumentError, NotationError
from outplay.formats import decoding, records
from outplay.formats.go import sgf_komi, sgf_syntax
from outplay.formats.go.goban import BLACK, WHITE, Goban, Point
from outplay.formats.go.sgf_syntax import Node
from outplay.formats.positions import set_up
from outplay.formats.protocol import Format, Record
from outplay.game import Game

_MOVES = {"B": BLACK, "W": WHITE}
_PLAYERS = {"b": BLACK, "black": BLACK, "w": WHITE, "white": WHITE}
_SET_UP = {"AE": None, "AB": BLACK, "AW": WHITE}
_TAGS = {"PB": "Black", "PW": "White", "EV": "Event", "DT": "Date", "RE": "Result"}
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

    def read(self, start: Game, file: TextIO, head: str) -> Iterator[Record] | None:
        is_sgf = re.match(r"\s*\(", head) or re.search(r"\(\s*;\s*[A-Z]\w*\s*\[", head)
        return self._records(start, file) if is_sgf else None

    def _records(self, start: Game, file: TextIO) -> Iterator[Record]:
        number = 0
        for number, (line, nodes) in enumerate(sgf_syntax.games(_chunks(file)), 1):
            try:
                if isinstance(nodes, NotationError):
                    raise nodes
                yield self._record(start, nodes, line, number)
            except NotationError as error:
                yield Record(line, f"game {number}", error, number=number)
        if number == 0:
            yield Record(1, "game 1", NotationError("an SGF game starts with (;"), number=1)

    def _record(self, start: Game, nodes: list[Node], line: int, number: int) -> Record:
        game = duplicate(start)
        for _ in _replay(self.goban(game), nodes):
            pass
        first, facts = set_up(duplicate(start), self.origin(game)), _game_info(nodes)
        tags = {tag: _words(facts, name) for name, tag in _TAGS.items() if name in facts}
        label = f"{tags['Black']} v {tags['White']}" if tags.get("Black") and tags.get("White") else ""
        return Record(line, label or f"game {number}", game, number=number, start=first, tags=tags)

    def play_text(self, game: Game, text: str) -> None:
        for _ in _replay(self.goban(game), _first_game(io.StringIO(text))):
            pass

    def replay_file(self, game: Game, path: str, encoding: str | None) -> Iterator[int]:
        """Play a file's first game on a new one, pausing before each move to give its colour."""
        if not Path(path).is_file():
            raise ArgumentError(f"there is no file {notation.quoted(path)}")
        with records.opened(str(Path(path).absolute())) as raw:
            file, _ = decoding.as_text(raw, path, self, encoding)
            return _replay(self.goban(game), _first_game(file))

    def write(self, start: Game, end: Game, record: Mapping[str, Any]) -> str:
        board = self.goban(end)
        game = sgf.Sgf_game(board.size)
        root = game.get_root()
        root.set("KM", board.komi)
        root.set("RU", sgf_komi.OUR_RULES)
        root.set("GN", f"game {record['number']}")
        root.set("RE", _result(board, record))
        for name, player in zip(("PB", "PW"), record["players"], strict=True):
            root.set(name, player.encode("utf-8", "replace").decode())
        first, handicap = board.beginning()
        if stones := first.stones():
            root.set_setup_stones(*([p for p in stones if stones[p] == side] for side in (BLACK, WHITE)))
            if handicap > 1:
                root.set("HA", handicap)
        if stones or first.player == WHITE:
            root.set("PL", "bw"[first.player])
        for number, move in enumerate(board.moves_played(), first.player):
            point = b"" if move is None else sgf_properties.serialise_go_point(move, board.size)
            game.extend_main_sequence().set_raw("BW"[number % 2], point)
        return str(game.serialise().decode())


def _chunks(file: TextIO) -> Iterator[bytes]:
    """sgfmill reads bytes, and in UTF-8 no character holds one that SGF gives a meaning."""
    return iter(lambda: file.read(_CHUNK).encode(errors="replace"), b"")


def _first_game(file: TextIO) -> list[Node]:
    for _, nodes in sgf_syntax.games(_chunks(file)):
        if isinstance(nodes, NotationError):
            raise nodes
        return nodes
    raise NotationError("an SGF game starts with (;")


def _replay(board: Goban, nodes: list[Node]) -> Iterator[int]:
    _begin(board, nodes)
    number = 0
    for node in nodes:
        _set_up(board, node)
        for name in (name for name in node if name in _MOVES):
            for value in node[name]:
                yield _MOVES[name]
                number += 1
                try:
                    board.play_as(_MOVES[name], _move(board, value))
                except NotationError as error:
                    error.args = (f"move {number}, {name}[{_shown(value)}]: {error}",)
                    raise


def _begin(board: Goban, nodes: list[Node]) -> None:
    facts = _game_info(nodes)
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
    first = next((name for node in nodes for name in node if name in _MOVES or name == "AB"), None)
    if first in ("W", None) and (points := board.handicap_points(stones)):
        board.start(size, dict.fromkeys(points, BLACK), WHITE)


def _game_info(nodes: list[Node]) -> Node:
    """Each property's first value. Games that share their opening state theirs where they part."""
    return {name: values for node in reversed(nodes) for name, values in node.items() if values[0].strip()}


def _handicap(facts: Node) -> int:
    return int(stated) if re.fullmatch(r"\+?[0-9]{1,3}", stated := _words(facts, "HA")) else 0


def _komi(board: Goban, facts: Node, stones: int) -> float:
    rules, programs = _words(facts, "RU"), b" ".join(facts.get("AP", ())).decode()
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


def _set_up(board: Goban, node: Node) -> None:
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
    elif stated not in (None, board.player) and not node.keys() & _MOVES.keys():
        board.start(board.size, board.stones(), board.player ^ 1)


def _move(board: Goban, value: bytes) -> Point | None:
    try:
        point: Point | None = sgf_properties.interpret_go_point(b"".join(value.split()).lower(), board.size)
    except ValueError:
        if value.lower() == b"pass":
            return None
        raise NotationError(f"that is no point of a {board.size}x{board.size} board") from None
    return point


def _points(board: Goban, name: str, value: bytes) -> list[Point]:
    """One point, or a rectangle given by two corners."""
    try:
        corners = [point for part in value.split(b":") if (point := _move(board, part)) is not None]
    except NotationError as error:
        raise NotationError(f"{name}[{_shown(value)}]: {error}") from None
    if not corners:
        return []
    rows, columns = (range(min(ends), max(ends) + 1) for ends in zip(*corners, strict=True))
    return [(row, column) for row in rows for column in columns]


def _shown(value: bytes) -> str:
    return ascii(value.decode()[:20])[1:-1]


def _words(node: Node, name: str) -> str:
    return str(sgf_grammar.simpletext_value(node.get(name, [b""])[0]).strip().decode())


def _result(board: Goban, record: Mapping[str, Any]) -> str:
    if record["ending"] == "finished":
        return board.result(record["payoffs"][BLACK])
    black, white = record["places"]
    how = {"resignation": "R", "time": "T"}.get(record["ending"], "F")
    return "Void" if black == white else f"{'B' if black < white else 'W'}+{how}"
