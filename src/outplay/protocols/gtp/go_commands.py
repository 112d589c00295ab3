"""The commands that make sense only in Go. Each takes its words, and gives the reply."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from outplay.core.copying import duplicate
from outplay.errors import NotationError
from outplay.games.go import handicap, positions, text
from outplay.games.go.board import BLACK, PASS, WHITE
from outplay.protocols.gtp import words
from outplay.protocols.gtp.boards import GoBoard
from outplay.protocols.gtp.words import SYNTAX_ERROR, Refusal

BAD_VERTEX_LIST = "bad vertex list"
CANNOT_LOAD = "cannot load file"


def fixed_handicap(board: GoBoard, stones: str) -> str:
    return _place(board, handicap.fixed(board.game, _count(board, stones, handicap.most_fixed(board.size))))


def place_free_handicap(board: GoBoard, stones: str) -> str:
    return _place(board, handicap.free(board.game, _count(board, stones, board.game.area - 1)))


def set_free_handicap(board: GoBoard, *vertices: str) -> None:
    try:
        points = [text.read_vertex(board.game, words.vertex(word)) for word in vertices]
    except NotationError as error:
        raise Refusal(BAD_VERTEX_LIST, error) from None
    _require_empty(board)
    if not 2 <= len(points) < board.game.area or PASS in points or len(set(points)) < len(points):
        raise Refusal(BAD_VERTEX_LIST)
    _place(board, points)


def _require_empty(board: GoBoard) -> None:
    if board.game.empty_count < board.game.area:
        raise Refusal("board not empty")


def _count(board: GoBoard, word: str, most: int) -> int:
    stones = words.whole(word)
    _require_empty(board)
    if not 2 <= stones <= most:
        raise Refusal("invalid number of stones")
    return stones


def _place(board: GoBoard, points: list[int]) -> str:
    game = duplicate(board.game)
    positions.start(game, game.size, dict.fromkeys(points, BLACK), WHITE)
    board.start(game)
    return " ".join(map(game.format_move, points))


def final_status_list(board: GoBoard, status: str) -> str:
    if status.lower() not in ("alive", "dead", "seki"):
        raise Refusal(SYNTAX_ERROR)
    chains = getattr(board.status(), status.lower())
    return "\n".join(" ".join(map(board.game.format_move, stones)) for stones in chains)


def loadsgf(board: GoBoard, name: str, *rest: str) -> None:
    """The position before a move, or at the end. GTP has no quoting, but a name with spaces is understood."""
    from outplay.games.go.files import Files

    before = None
    if rest and (rest[-1].isdigit() or Path(name).is_file()):
        before, rest = words.whole(rest[-1]), rest[:-1]
    game, earlier = board.empty(board.size), []
    try:
        for number, _ in enumerate(Files().replay_file(game, " ".join([name, *rest]), board.encoding), 1):
            if before is not None and number >= before:
                break
            earlier.append(duplicate(game))
    except (OSError, ValueError) as error:
        raise Refusal(CANNOT_LOAD, error) from None
    board.game, board.earlier = game, earlier


COMMANDS: tuple[Callable[..., str | None], ...] = (
    fixed_handicap,
    place_free_handicap,
    set_free_handicap,
    final_status_list,
    loadsgf,
)
