"""Chess matches that end a game once both players agree on its result, to save time."""

import contextlib
import random
import threading
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

import chess
import chess.engine
from common import CORES, data_lines, row, score_cells

import outplay
from outplay.arena.statistics import elo_interval

TABLE_MB = 16
MATE = 100_000
LONGEST_GAME = 300
WINNING, WINNING_PLIES = 400, 6
"""A game is won when the scores of so many plies running are all this far in one side's favour."""
LEVEL, LEVEL_PLIES, EARLIEST_DRAW = 15, 12, 60


def openings(count: int) -> list[str]:
    return random.Random(1).sample(data_lines("chess/openings-8moves.epd"), count)


class Outplay:
    def __init__(self, seconds: float) -> None:
        self._seconds, self._engine = seconds, outplay.Engine(TABLE_MB)
        self._engine.search(outplay.load("chess"), depth=1)

    def begin(self, board: chess.Board) -> None:
        self._engine.clear()
        self._game, self._plies = outplay.load("chess", board.fen()), 0

    def choose(self, board: chess.Board) -> tuple[chess.Move, float]:
        """A move, and its score in centipawns for the mover."""
        for move in board.move_stack[self._plies :]:
            self._game.play(self._game.parse_move(move.uci()))
        self._plies = len(board.move_stack)
        found = self._engine.search(self._game, time=self._seconds)
        score = found.value * MATE if found.outcome else found.value
        return board.parse_uci(self._game.format_move(found.move)), score

    def close(self) -> None:
        pass


class Peer:
    def __init__(self, command: str, options: dict[str, int | bool], seconds: float) -> None:
        self._seconds, self._engine = seconds, chess.engine.SimpleEngine.popen_uci(command)
        self._engine.configure({"Hash": TABLE_MB, **options})

    def begin(self, board: chess.Board) -> None:
        self._game = object()

    def choose(self, board: chess.Board) -> tuple[chess.Move, float | None]:
        limit = chess.engine.Limit(time=self._seconds)
        found = self._engine.play(board, limit, game=self._game, info=chess.engine.INFO_SCORE)
        assert found.move is not None
        score = found.info.get("score")
        return found.move, None if score is None else score.relative.score(mate_score=MATE)

    def close(self) -> None:
        self._engine.quit()


Player = Outplay | Peer


def agreed_points(scores: list[float | None]) -> float | None:
    """White's, from the scores for White that the players gave in turn."""

    def all_recent(plies: int, low: float, high: float) -> bool:
        return len(scores) >= plies and all(s is not None and low <= s <= high for s in scores[-plies:])

    if all_recent(WINNING_PLIES, WINNING, MATE):
        return 1
    if all_recent(WINNING_PLIES, -MATE, -WINNING):
        return 0
    return 0.5 if len(scores) >= EARLIEST_DRAW and all_recent(LEVEL_PLIES, -LEVEL, LEVEL) else None


class Duel:
    """Each opening is played with both colours. Points are the first player's."""

    def __init__(self, make_players: Callable[[], tuple[Player, Player]]) -> None:
        self._make_players = make_players
        self._own, self._closing = threading.local(), contextlib.ExitStack()

    def report(self, name: str, starts: Sequence[str]) -> None:
        with self._closing, ThreadPoolExecutor(CORES) as pool:
            pairs = list(pool.map(self._pair, starts))
        points = Counter(each for pair in pairs for each in pair)
        _, low, high = elo_interval(Counter((2, sum(pair)) for pair in pairs))
        row(name, *score_cells(points[1], points[0.5], points[0], low, high))

    def _pair(self, opening: str) -> tuple[float, float]:
        if not hasattr(self._own, "players"):
            self._own.players = self._make_players()
            for player in self._own.players:
                self._closing.callback(player.close)
        return self._game(opening, white=0), 1 - self._game(opening, white=1)

    def _game(self, opening: str, white: int) -> float:
        """White's points."""
        board, players = chess.Board.from_epd(opening)[0], self._own.players
        scores: list[float | None] = []
        for player in players:
            player.begin(board)
        while not board.is_game_over():
            if board.halfmove_clock >= 100 or board.is_repetition(3) or len(scores) >= LONGEST_GAME:
                break
            if (points := agreed_points(scores)) is not None:
                return points
            mover = white if board.turn else 1 - white
            move, score = players[mover].choose(board)
            scores.append(score if score is None or board.turn else -score)
            board.push(move)
        return float(not board.turn) if board.is_checkmate() else 0.5
