"""Game records in SGF."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

from sgfmill import sgf, sgf_grammar, sgf_properties

from outplay.core import history, notation
from outplay.core.copying import duplicate
from outplay.errors import ArgumentError, NotationError
from outplay.formats import records
from outplay.formats.records import Record
from outplay.games.go import handicap, positions, sgf_komi, sgf_syntax, text
from outplay.games.go.board import BLACK, EMPTY, PASS, WHITE
from outplay.games.go.sgf_syntax import Node

if TYPE_CHECKING:
    from outplay.games.go.game import Go

_MOVES = {"B": BLACK, "W": WHITE}
_SET_UP = {"AE": EMPTY, "AB": BLACK, "AW": WHITE}
_TAGS = {"PB": "Black", "PW": "White", "EV": "Event", "DT": "Date", "RE": "Result"}
_CHUNK = 1 << 22


def is_sgf(head: str) -> bool:
    return re.match(r"\s*\(", head) is not None or re.search(r"\(\s*;\s*[A-Z]\w*\s*\[", head) is not None


def _chunks(file: TextIO) -> Iterator[bytes]:
    if file.encoding.startswith(("utf-16", "utf-32")):
        return iter(lambda: file.read(_CHUNK).encode(), b"")
    return iter(lambda: file.buffer.read(_CHUNK), b"")


def read_records(start: Go, file: TextIO) -> Iterator[Record]:
    number = 0
    for number, (line, nodes) in enumerate(sgf_syntax.games(_chunks(file)), 1):
        try:
            if isinstance(nodes, NotationError):
                raise nodes
            yield _record(start, nodes, line, number)
        except NotationError as error:
            yield Record(line, f"game {number}", error, number=number)
    if number == 0:
        yield Record(1, "game 1", NotationError("an SGF game starts with (;"), number=1)


def _record(start: Go, nodes: list[Node], line: int, number: int) -> Record:
    game, first = duplicate(start), duplicate(start)
    for _ in replay(game, nodes):
        pass
    positions.read(first, game.preface)
    facts = _game_info(nodes)
    tags = {tag: _words(facts, name) for name, tag in _TAGS.items() if name in facts}
    label = f"{tags['Black']} v {tags['White']}" if tags.get("Black") and tags.get("White") else ""
    return Record(line, label or f"game {number}", game, number=number, start=first, tags=tags)


def first_game_in(path: str) -> list[Node]:
    if not Path(path).is_file():
        raise ArgumentError(f"there is no file {notation.quoted(path)}")
    with records._opened(str(Path(path).absolute())) as file:
        return _first_game(_chunks(file))


def _first_game(chunks: Iterator[bytes]) -> list[Node]:
    for _, nodes in sgf_syntax.games(chunks):
        if isinstance(nodes, NotationError):
            raise nodes
        return nodes
    raise NotationError("an SGF game starts with (;")


def read_text(game: Go, record: str) -> None:
    for _ in replay(game, _first_game(iter([record.encode("utf-8", "replace")]))):
        pass


def replay(game: Go, nodes: list[Node]) -> Iterator[int]:
    """Play a main line on a new game, pausing before each move to give its colour."""
    _begin(game, nodes)
    number = 0
    for node in nodes:
        _set_up(game, node)
        for name in (name for name in node if name in _MOVES):
            for value in node[name]:
                yield _MOVES[name]
                number += 1
                try:
                    positions.play_as(game, _MOVES[name], _move(game, value))
                except NotationError as error:
                    error.args = (f"move {number}, {name}[{_shown(value)}]: {error}",)
                    raise


def _begin(game: Go, nodes: list[Node]) -> None:
    facts = _game_info(nodes)
    if not re.fullmatch(r"\+?0*1", kind := _words(facts, "GM") or "1"):
        raise NotationError(f"the record is not of Go: GM is {notation.quoted(kind)}, not 1")
    if (sides := re.fullmatch(r"\+?([0-9]{1,6})(?::\+?([0-9]{1,6}))?", _words(facts, "SZ") or "19")) is None:
        raise NotationError(f"cannot read the board's size, {notation.quoted(_words(facts, 'SZ'))}")
    size = positions.checked_size(int(sides[1]), int(sides[2] or sides[1]))
    if size != game.size or game.empty_count < game.area:
        positions.start(game, size, {}, BLACK)
    stones = _handicap(facts)
    positions.set_komi(game, _komi(game, facts, stones))
    # Some servers state a handicap and leave its stones out.
    first = next((name for node in nodes for name in node if name in _MOVES or name == "AB"), None)
    if first in ("W", None) and 2 <= stones <= handicap.most_fixed(size):
        positions.start(game, size, dict.fromkeys(handicap.fixed(game, stones), BLACK), WHITE)


def _game_info(nodes: list[Node]) -> Node:
    """Each property's first value. Games that share their opening state theirs where they part."""
    return {name: values for node in reversed(nodes) for name, values in node.items() if values[0].strip()}


def _handicap(facts: Node) -> int:
    return int(stated) if re.fullmatch(r"\+?[0-9]{1,3}", stated := _words(facts, "HA")) else 0


def _komi(game: Go, facts: Node, stones: int) -> float:
    rules, programs = _words(facts, "RU"), b" ".join(facts.get("AP", ())).decode("latin-1")
    if stated := _words(facts, "KM"):
        komi = sgf_komi.points(stated, rules, programs, game.area)
    else:
        komi = sgf_komi.HANDICAP_KOMI if stones else game.komi
    return komi + sgf_komi.compensation(rules, stones)


def _set_up(game: Go, node: Node) -> None:
    stated = positions.PLAYERS.get(_words(node, "PL").lower())
    if node.keys() & _SET_UP.keys():
        stones = positions.stones_on(game)
        for name, colour in _SET_UP.items():
            stones |= {point: colour for value in node.get(name, ()) for point in _points(game, name, value)}
        stones = {point: colour for point, colour in stones.items() if colour != EMPTY}
        is_handicap = game.empty_count == game.area and len(stones) > 1 and set(stones.values()) == {BLACK}
        player = stated if stated is not None else WHITE if is_handicap else game.player
        positions.start(game, game.size, stones, player)
    elif stated not in (None, game.player) and not node.keys() & _MOVES.keys():
        positions.start(game, game.size, positions.stones_on(game), game.player ^ 1)


def _move(game: Go, value: bytes) -> int:
    try:
        place = sgf_properties.interpret_go_point(b"".join(value.split()).lower(), game.size)
    except ValueError:
        if value.lower() == b"pass":
            return PASS
        raise NotationError(f"that is no point of a {game.size}x{game.size} board") from None
    return PASS if place is None else game.point_at(*place)


def _points(game: Go, name: str, value: bytes) -> list[int]:
    """One point, or a rectangle given by two corners."""
    try:
        corners = [
            game.coordinates(move) for part in value.split(b":") if (move := _move(game, part)) != PASS
        ]
    except NotationError as error:
        raise NotationError(f"{name}[{_shown(value)}]: {error}") from None
    if not corners:
        return []
    rows, columns = (range(min(ends), max(ends) + 1) for ends in zip(*corners, strict=True))
    return [game.point_at(row, column) for row in rows for column in columns]


def _shown(value: bytes) -> str:
    return ascii(value[:20].decode("latin-1"))[1:-1]


def _words(node: Node, name: str) -> str:
    raw: bytes = sgf_grammar.simpletext_value(node.get(name, [b""])[0]).strip()
    for charset in ("utf-8", node.get("CA", [b"cp1252"])[0].decode("ascii", "ignore")):
        try:
            return raw.decode(charset)
        except (ValueError, LookupError):
            continue
    return raw.decode("cp1252", "replace")


def write(end: Go, record: Mapping[str, Any]) -> str:
    """A match's game."""
    game = sgf.Sgf_game(end.size)
    root = game.get_root()
    root.set("KM", end.komi)
    root.set("RU", sgf_komi.OUR_RULES)
    root.set("GN", f"game {record['number']}")
    root.set("RE", _result(record))
    for name, player in zip(("PB", "PW"), record["players"], strict=True):
        root.set(name, player.encode("utf-8", "replace").decode())
    first = type(end)(
        end.size, end.komi, end.handicap if end.handicap <= handicap.most_fixed(end.size) else 0
    )
    positions.read(first, end.preface)
    if stones := positions.stones_on(first):
        black, white = ([end.coordinates(p) for p in stones if stones[p] == side] for side in (BLACK, WHITE))
        root.set_setup_stones(black, white)
        if end.handicap > 1 and not end.preface:
            root.set("HA", end.handicap)
    if stones or first.player == WHITE:
        root.set("PL", "bw"[first.player])
    for number, move in enumerate(history.moves_played(end), first.player):
        point = b"" if move == PASS else sgf_properties.serialise_go_point(end.coordinates(move), end.size)
        game.extend_main_sequence().set_raw("BW"[number % 2], point)
    return str(game.serialise().decode())


def _result(record: Mapping[str, Any]) -> str:
    if record["ending"] == "finished":
        return text.result(record["payoffs"][BLACK])
    black, white = record["places"]
    how = {"resignation": "R", "time": "T"}.get(record["ending"], "F")
    return "Void" if black == white else f"{'B' if black < white else 'W'}+{how}"
