"""Setting positions up: from text, and from records and GTP, in which turns need not alternate.

A position's text is `[19x19] [komi=6.5] [..X/.O./...] [black|white] [moves]`.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

from outplay.core import history, notation
from outplay.errors import NotationError
from outplay.games.go import text
from outplay.games.go.board import BLACK, EMPTY, LARGEST, PASS, SMALLEST, WHITE

if TYPE_CHECKING:
    from outplay.games.go.game import Go

_SIZE = re.compile(r"([0-9]{1,6})x([0-9]{1,6})")
_KOMI = re.compile(r"komi=([-+]?([0-9]{1,9}\.?[0-9]*|\.[0-9]+)(e-[0-9]+)?)")
_DIAGRAM = re.compile(r"[xo.+]+(/[xo.+]*)+")
PLAYERS = {"b": BLACK, "black": BLACK, "w": WHITE, "white": WHITE}


def checked_size(columns: int, rows: int) -> int:
    if columns != rows or not SMALLEST <= rows <= LARGEST:
        limits = f"{SMALLEST}x{SMALLEST} to {LARGEST}x{LARGEST}"
        raise NotationError(f"a board must be square, from {limits}, not {columns}x{rows}")
    return rows


def stones_on(game: Go) -> dict[int, int]:
    return {point: game.colours[point] for point in game.points() if game.colours[point] != EMPTY}


def arrange(game: Go, size: int, stones: Mapping[int, int], player: int) -> None:
    """Start afresh with these stones. One without liberties is an error, and leaves the game unusable."""
    game._clear(size)
    for point, colour in stones.items():
        game.put(point, colour)
    for point, colour in stones.items():
        if game.colours[point] == EMPTY or game.liberty_counts[game.chains[point]] == 0:
            raise NotationError(
                f"the {text.COLOURS[colour]} stone on {text.vertex(game, point)} has no liberties"
            )
    game.player = player
    game._forget()
    history.set_history(game, None)


def start(game: Go, size: int, stones: Mapping[int, int], player: int) -> None:
    """As `arrange`, and note it for the position's text."""
    arrange(game, size, stones, player)
    board = text.diagram(game) if stones else f"{size}x{size}"
    komi = [word for word in game.preface.split() if word.startswith("komi=")]
    game.preface = " ".join([*komi, board, *["white"] * (player == WHITE)])


def set_komi(game: Go, komi: float) -> None:
    if komi != game.komi:
        game.komi = komi
        others = [word for word in game.preface.split() if not word.startswith("komi=")]
        game.preface = " ".join([f"komi={text.number(komi)}", *others])


def play_as(game: Go, player: int, move: int) -> None:
    if give_turn(game, player, move):
        game.play(move)


def give_turn(game: Go, player: int, move: int) -> bool:
    """Let either colour move, even after two passes. False for a pass that would change nothing.

    An illegal move is an error, and changes nothing.
    The history stays a legal game: a missed turn becomes a pass, and two passes that play follows drop out.
    """
    if move == PASS and (game.passes >= 2 or (game.passes == 1 and player != game.player)):
        return False
    turn = game.player, game.passes
    game.player, game.passes = player, 0
    try:
        text.require_legal(game, move)
    finally:
        game.player, game.passes = turn
    if game.passes >= 2:
        _take_back_passes(game)
    if player != game.player:
        if move == PASS:
            return False
        if game.passes:
            _take_back_passes(game)
        elif history.history_of(game) is None:
            start(game, game.size, stones_on(game), player)
        else:
            game.play(PASS)
    return True


def _take_back_passes(game: Go) -> None:
    played = history.history_of(game)
    for _ in range(game.passes):
        assert played is not None
        played, game.player = played.earlier, game.player ^ 1
    history.set_history(game, played)
    game.passes = 0


def read(game: Go, position: str) -> None:
    words = notation.split_moves(position)
    while words and _set_up(game, words[0].lower()):
        del words[0]
    for number, word in enumerate(words, 1):
        try:
            game.play(text.legal_move(game, word))
        except NotationError as error:
            error.args = (f"move {number}: {error}",)
            raise


def _set_up(game: Go, word: str) -> bool:
    if match := _SIZE.fullmatch(word):
        start(game, checked_size(int(match[1]), int(match[2])), {}, BLACK)
    elif match := _KOMI.fullmatch(word):
        set_komi(game, float(match[1]))
    elif word in PLAYERS:
        start(game, game.size, stones_on(game), PLAYERS[word])
    elif _DIAGRAM.fullmatch(word):
        _read_diagram(game, word.rstrip("/").split("/"))
    elif "/" in word:
        raise NotationError(f"{notation.quoted(word)} is not a board; write rows of X, O and . parted by /")
    else:
        return False
    return True


def _read_diagram(game: Go, rows: list[str]) -> None:
    for row in rows:
        checked_size(len(row), len(rows))
    game._clear(len(rows))
    marks = zip((point for row in text.rows(game) for point in row), "".join(rows), strict=True)
    start(game, len(rows), {point: "xo".index(mark) for point, mark in marks if mark in "xo"}, BLACK)
