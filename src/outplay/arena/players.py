"""The players that run in this process, and what every player is asked."""

from __future__ import annotations

import functools
import random
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from outplay import loading
from outplay.arena.clocked_calls import ClockedCaller
from outplay.arena.clocks import Clock
from outplay.core import exits, luck, notation
from outplay.core.copying import duplicate
from outplay.core.limits import DEFAULT_SECONDS
from outplay.core.move_objects import place_among
from outplay.core.user_files import helpers
from outplay.engine import Engine
from outplay.errors import GameError, NotationError
from outplay.formats.positions import set_up
from outplay.game import Game
from outplay.result import Result
from outplay.rules import contract, twins
from outplay.rules.deals import Dealer

LIMITS = ("time", "depth", "nodes", "level")
TABLE_MB = 16


class Forfeit(Exception):
    """A player has lost by something other than the rules. The message says what it did."""

    def __init__(self, ending: str, message: str) -> None:
        super().__init__(message)
        self.ending = ending


class Unready(Exception):
    """An outside engine could not be brought to the start of a game. That says nothing of how it plays."""


@dataclass
class Board:
    """A game in progress. Players only read it."""

    game: Game
    position: str
    """Where the moves start from; empty for the game's start."""
    clock: Clock | None
    seconds_left: list[float]
    deal: int | None = None
    moves: list[str] = field(default_factory=list)
    movers: list[int] = field(default_factory=list)
    choices: int = 0
    """The legal moves that the players have had, in all."""

    def play(self, move: Any) -> None:
        self.moves.append(self.game.format_move(move))
        self.movers.append(self.game.player)
        self.game.play(move)

    def is_too_long(self, seconds: float) -> bool:
        """Whether a move that took so long has made the mover's flag fall."""
        return seconds > self.seconds_left[self.game.player]


class Player:
    def prepare(self, game: Game) -> None:
        """Refuse bad options and compile, before any clock runs."""

    def begin(self, board: Board) -> None:
        """A new game starts, after the moves of its opening."""

    def choose(self, board: Board, dice: random.Random) -> tuple[Any, float]:
        """A legal move, and the seconds to charge for it. If they are too many, the move is not looked at."""
        raise NotImplementedError

    def close(self) -> None:
        pass


def read_answer(game: Game, text: str) -> Any:
    try:
        return notation.read_move(game, text)
    except NotationError as error:
        raise Forfeit("illegal", f"played an illegal move: {error}") from None


class RandomPlayer(Player):
    def choose(self, board: Board, dice: random.Random) -> tuple[Any, float]:
        return dice.choice(notation.legal_moves(board.game)), 0.0


class FunctionPlayer(Player):
    def __init__(self, function: Callable[[Game], Any]) -> None:
        self._function, self._caller = function, ClockedCaller()
        self._helpers = helpers.of(getattr(getattr(function, "func", function), "__globals__", {}))

    def close(self) -> None:
        self._caller.close()

    def choose(self, board: Board, dice: random.Random) -> tuple[Any, float]:
        if self._helpers is not None:
            self._helpers.come_forward()
        work = functools.partial(self._function, _as_the_mover_knows_it(board.game, dice))
        if board.clock is None:
            answer, seconds = work(), 0.0
        else:
            answer, seconds = self._caller.call(work, board.seconds_left[board.game.player])
        if board.is_too_long(seconds):
            return None, seconds
        move = answer.move if isinstance(answer, Result) else answer
        moves = notation.legal_moves(board.game)
        if (index := place_among(move, moves)) is not None:
            return moves[index], seconds
        return read_answer(board.game, notation.plain_text(move)), seconds


def _as_the_mover_knows_it(game: Game, dice: random.Random) -> Game:
    """A copy that foretells no draws and, if the game can be redealt, has guesses for the unseen cards."""
    copy = twins.redealt(game, game.player, dice.random()) if contract.is_hidden(game) else duplicate(game)
    luck.give(copy, None)
    return copy


class SearchPlayer(Player):
    def __init__(self, options: dict[str, Any], has_clock: bool) -> None:
        self._options = dict(options)
        self._engine = Engine(self._options.pop("table_mb", TABLE_MB))
        self._seed = self._options.pop("seed", 0)
        self._book_path = self._options.pop("book", None)
        if not has_clock and not options.keys() & set(LIMITS):
            self._options["time"] = DEFAULT_SECONDS  # a textbook search would take the whole tree

    def prepare(self, game: Game) -> None:
        self._open_book(game)
        exits.guarded(self._engine.search, game, **{**self._options, "nodes": 1, "seed": self._seed})

    def _open_book(self, game: Game) -> None:
        self._book = None if self._book_path is None else loading.open_book(str(self._book_path), game)

    def begin(self, board: Board) -> None:
        self._open_book(board.game)
        self._engine.clear()

    def choose(self, board: Board, dice: random.Random) -> tuple[Any, float]:
        return self._search(board.game, board, dice)

    def _search(self, game: Game, board: Board, dice: random.Random) -> tuple[Any, float]:
        if self._book and (entry := self._book.result(game, dice)):
            return entry.move, entry.seconds
        options = {**self._options, "seed": dice.getrandbits(32) + self._seed}
        if board.clock is not None:
            allowance = board.clock.allowance(board.seconds_left[game.player])
            options["time"] = min(allowance, options.get("time", allowance))
        result = self._engine.search(game, **options)
        return result.move, result.seconds  # which leaves out compiling


class VariantPlayer(SearchPlayer):
    """Searches its own class, which follows the game move by move."""

    def __init__(self, start: Game, options: dict[str, Any], has_clock: bool) -> None:
        super().__init__(options, has_clock)
        self._dealer = Dealer(start)

    def prepare(self, game: Game) -> None:
        super().prepare(self._dealer.start)

    def begin(self, board: Board) -> None:
        super().begin(board)
        self._own, self._followed = set_up(self._dealer.deal(board.deal), board.position), 0

    def choose(self, board: Board, dice: random.Random) -> tuple[Any, float]:
        own, game = self._own, board.game
        try:
            notation.play_words(own, board.moves[self._followed :])
            agree = own.player == game.player and _move_names(own) == _move_names(game)
        except NotationError:
            agree = False
        if not agree:
            raise GameError(
                f"the player {type(own).__name__} does not have the rules, start and notation of "
                f"{type(game).__name__}: their moves differ {contract.place(game)}"
            )
        self._followed = len(board.moves)
        move, seconds = self._search(own, board, dice)
        return notation.read_move(game, own.format_move(move)), seconds


def _move_names(game: Game) -> set[str]:
    return {game.format_move(move) for move in notation.legal_moves(game)}
