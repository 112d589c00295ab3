"""The built-in games' boards, as data. A row is a list of cells, and a cell is its name and its mark."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Callable
from typing import Any

from outplay import loading
from outplay.formats import numbers
from outplay.formats.chess import library
from outplay.formats.players import side_names
from outplay.game import CHANCE, Game
from outplay.games.chess import boards as python_chess
from outplay.games.go import handicap
from outplay.games.go import text as go_text
from outplay.games.hex import LETTERS
from outplay.presenting import card_tables, pictures
from outplay.presenting.pictures import Picture
from outplay.rules import contract

WIDEST_TREE = 32
DEEPEST_TREE = 8


def _rows(game: Game, name: Callable[[int, int], str]) -> list[list[tuple[str, str]]]:
    marks = game.hint_grid() or ()
    return [[(name(x, y), mark) for x, mark in enumerate(row)] for y, row in enumerate(marks)]


def _one_click(game: Game) -> Callable[[Any], list[str]]:
    return lambda move: [] if (word := game.format_move(move)) in ("pass", "swap") else [word]


def _tictactoe(game: Any) -> Picture:
    rows = _rows(game, lambda x, y: str(3 * y + x + 1))
    return Picture({"kind": "tictactoe", "rows": rows}, _one_click(game), sides=("X", "O"), unit=1)


def _connect4(game: Any) -> Picture:
    rows = _rows(game, lambda x, y: str(x + 1))
    return Picture({"kind": "connect4", "rows": rows}, _one_click(game), sides=("Red", "Yellow"), unit=0.3)


def _kalah(game: Any) -> Picture:
    sides = [game.ring[: game.pits + 1], game.ring[game.pits + 1 :]]
    if not game.moves():  # each player takes what is left on their side
        sides = [[0] * game.pits + [sum(side)] for side in sides]
    board = {"kind": "kalah", "sides": sides}
    return Picture(board, lambda move: [f"{game.player}:{move}"], sides=("South", "North"), unit=10)


def _othello(game: Any) -> Picture:
    rows = _rows(game, lambda x, y: f"{LETTERS[x]}{y + 1}")
    return Picture({"kind": "othello", "rows": rows}, _one_click(game), unit=20)


def _checkers(game: Any) -> Picture:
    rows = _rows(game, lambda x, y: str(4 * y + x // 2 + 1) if (x + y) % 2 else "")
    board = {"kind": "checkers", "rows": rows}
    return Picture(board, lambda move: re.split("[-x]", game.format_move(move)), unit=250)


def _chess(game: Any) -> Picture:
    rows = _rows(game, lambda x, y: f"{LETTERS[x]}{8 - y}")
    board = {"kind": "chess", "rows": rows, "checked": "Kk"[game.player] if game.hint_threatened() else None}
    picture = Picture(board, lambda move: re.findall(r"[a-h]\d", game.format_move(move)), unit=300)
    with contextlib.suppress(library.MissingExtraError):
        converted = library.board_at(game)
        picture.label = lambda move: converted.san(python_chess.unpacked(move))
    return picture


def _go(game: Any) -> Picture:
    rows = _rows(game, lambda x, y: f"{go_text.COLUMNS[x]}{game.size - y}")
    stars = handicap.fixed(game, min(handicap.most_fixed(game.size), 9 if game.size > 13 else 5))
    board = {"kind": "go", "rows": rows, "stars": list(map(game.format_move, stars)), "komi": game.komi}
    return Picture(board, _one_click(game), unit=2 * game.size)


def _hex(game: Any) -> Picture:
    rows = _rows(game, lambda x, y: f"{LETTERS[x]}{y + 1}")
    return Picture({"kind": "hex", "rows": rows}, _one_click(game), sides=("Red", "Blue"), unit=0.8)


def _pig(game: Any) -> Picture:
    board = {"kind": "pig", **{name: getattr(game, name) for name in ("scores", "pot", "roller", "target")}}
    return Picture(board, sides=("Red", "Blue"), unit=0.8)


def _tree(game: Any) -> Picture:
    """As many whole levels as fit, from the root if that reaches the mover's choices."""
    shape, nodes = game.shape, []
    for root in (0, game.node):
        level, nodes, leaves = [root], [root], 0
        for _ in range(DEEPEST_TREE):
            leaves += sum(len(shape.children_of(node)) == 0 for node in level)
            level = [child for node in level for child in shape.children_of(node).tolist()]
            if leaves + len(level) > WIDEST_TREE:
                break
            nodes += level
        if {game.node, *shape.children_of(game.node).tolist()} <= set(nodes):
            break
    board = {"kind": "tree", "here": str(game.node), "nodes": [_tree_node(shape, node) for node in nodes]}
    children = shape.children_of(game.node).tolist()
    return Picture(
        board,
        lambda move: [str(children[move - 1])] if children[move - 1] in nodes else [],
        sides=tuple(
            name[:1].upper() + name[1:] or f"Player {n}" for n, name in enumerate(shape.player_names)
        ),
    )


def _tree_node(shape: Any, node: int) -> dict[str, Any]:
    is_leaf, mover = len(shape.children_of(node)) == 0, int(shape.movers[node])
    payoffs = shape.values[node, : 1 if shape.lone_numbers else None].tolist()
    return {
        "name": str(node),
        "parent": str(shape.parents[node]),
        "label": shape.words_to(node)[-1] if node else "",
        "mover": None if mover == CHANCE else mover,
        "payoffs": list(map(numbers.number, payoffs)) if is_leaf else None,
    }


_DRAWERS = {
    loading.built_in(draw.__name__[1:]): draw
    for draw in (_tictactoe, _connect4, _kalah, _othello, _checkers, _chess, _go, _hex, _pig, _tree)
}
_TABLES = {loading.built_in(draw.__name__): draw for draw in (card_tables.hearts, card_tables.leduc)}
_RULES = ("moves", "play", "format_move", "format_position", "hint_view", "hint_grid", "__str__")


def _keeps_rules(game: Game, base: type[Game]) -> bool:
    return isinstance(game, base) and all(getattr(type(game), name) is getattr(base, name) for name in _RULES)


def _own_picture(game: Game, viewer: int) -> Picture | None:
    """A subclass that keeps the rules, perhaps to try its own `evaluate`, keeps the board too."""
    if contract.is_hidden(game):  # a grid would show everything
        return next((draw(game, viewer) for base, draw in _TABLES.items() if _keeps_rules(game, base)), None)
    for base, draw in _DRAWERS.items():
        if isinstance(game, base) and type(game).hint_grid is base.hint_grid:
            return draw(game) if _keeps_rules(game, base) else None
    return pictures.grid(game)


def picture_of(game: Game, viewer: int = 0) -> Picture:
    picture = _own_picture(game, viewer) or pictures.text(game, viewer)
    numbered = tuple(f"Player {player}" for player in range(game.players))
    picture.sides = picture.sides or side_names(game) or numbered
    return picture


def label_of(game: Game, move: Any) -> str:
    has_labels = _DRAWERS.get(type(game)) is _chess or type(game) in _TABLES
    label = picture_of(game).label if has_labels else None
    return (label or game.format_move)(move)
