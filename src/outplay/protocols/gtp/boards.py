"""A game as GTP sees it: either colour may move at any time, and moves can be taken back."""

from __future__ import annotations

from typing import Any, Generic, TypeVar

from outplay.core import history, notation
from outplay.core.copying import duplicate
from outplay.errors import ArgumentError, NotationError, OutplayError
from outplay.game import Game
from outplay.games.go import Go, positions, text
from outplay.games.go.board import BLACK, LARGEST, PASS, SMALLEST
from outplay.games.go.status import Status
from outplay.protocols.gtp.clock import Clock
from outplay.protocols.gtp.thinker import Thinker
from outplay.protocols.gtp.words import ILLEGAL_MOVE, Refusal

Played = TypeVar("Played", bound=Game)

HOPELESS = 0.05
UNACCEPTABLE_SIZE = "unacceptable size"


class Board(Generic[Played]):
    def __init__(self, game: Played) -> None:
        self.game = game
        self.earlier: list[Played] = []

    @property
    def size(self) -> int:
        return int(vars(self.game)["size"])

    def start(self, game: Played) -> None:
        self.game, self.earlier = game, []

    def play(self, colour: int, word: str) -> None:
        after = duplicate(self.game)
        try:
            self._play(after, colour, word)
        except NotationError as error:
            raise Refusal(ILLEGAL_MOVE, error) from None
        self.earlier.append(self.game)
        self.game = after

    def undo(self) -> None:
        if not self.earlier:
            raise Refusal("cannot undo")
        self.game = self.earlier.pop()

    def empty(self, size: int) -> Played:
        raise NotImplementedError

    def set_komi(self, komi: float) -> None:
        """GTP obliges an engine to accept any komi, even in a game that has none."""

    def black_margin(self) -> float:
        raise NotImplementedError

    def choose(self, colour: int, thinker: Thinker, clock: Clock) -> str:
        """A vertex, `pass` or `resign`."""
        raise NotImplementedError

    def _play(self, game: Played, colour: int, word: str) -> None:
        raise NotImplementedError


class GoBoard(Board[Go]):
    def __init__(self, game: Go, resigns: bool, encoding: str | None = None) -> None:
        super().__init__(game)
        self.encoding = encoding
        """Of the files that `loadsgf` reads."""
        self._resigns = resigns
        self._status: tuple[Go, Status] | None = None
        self._pass: tuple[Go, int] | None = None
        """The position after the latest pass, and whose it was. One out of turn leaves no other trace."""

    def empty(self, size: int) -> Go:
        if not SMALLEST <= size <= LARGEST:
            raise Refusal(UNACCEPTABLE_SIZE)
        game = duplicate(self.game)
        positions.start(game, size, {}, BLACK)
        return game

    def set_komi(self, komi: float) -> None:
        self.game = duplicate(self.game)
        positions.set_komi(self.game, komi)

    def undo(self) -> None:
        komi = self.game.komi
        super().undo()
        self.set_komi(komi)

    def status(self) -> Status:
        if self._status is None or self._status[0] is not self.game:
            self._status = self.game, Status(self.game)
        return self._status[1]

    def black_margin(self) -> float:
        return self.status().black_margin()

    def choose(self, colour: int, thinker: Thinker, clock: Clock) -> str:
        game = duplicate(self.game)
        # A turn that the opponent was never given is no offer to end the game.
        offered = game.passes > (game.player != colour) or self._pass == (self.game, colour ^ 1)
        if (game.player, game.passes) != (colour, offered):
            game.player, game.passes = colour, int(offered)
            history.set_history(game, None)
        choice = thinker.choose(game, self.size, clock, game.empty_count / 3)
        if choice.win_rate is not None and choice.win_rate < HOPELESS:
            if game.passes and 2 * game.empty_count < game.area:
                return game.format_move(PASS)
            # Early on, and above all against a handicap, a low rate says little.
            if self._resigns and 3 * game.empty_count < 2 * game.area and choice.move != PASS:
                return "resign"
        return game.format_move(choice.move)

    def _play(self, game: Go, colour: int, word: str) -> None:
        positions.play_as(game, colour, move := text.read_vertex(game, word))
        if move == PASS:
            self._pass = game, colour


class OthelloBoard(Board[Game]):
    def empty(self, size: int) -> Game:
        try:
            return type(self.game)(**{"size": size})
        except OutplayError:
            raise Refusal(UNACCEPTABLE_SIZE) from None

    def black_margin(self) -> float:
        if notation.legal_moves(self.game):
            raise Refusal("cannot score", "the game is not over")
        return self.game.payoff(BLACK)

    def choose(self, colour: int, thinker: Thinker, clock: Clock) -> str:
        game = duplicate(self.game)
        _give_turn(game, colour)
        moves = notation.legal_moves(game)
        if len(moves) > 1:
            moves = [thinker.choose(game, self.size, clock, game.hint_remaining() / 2 - 4).move]
        word = game.format_move(moves[0]) if moves else "pass"
        return word if word == "pass" else word.upper()

    def _play(self, game: Game, colour: int, word: str) -> None:
        _give_turn(game, colour)
        if word.lower() != "pass" or notation.legal_moves(game):
            game.play(notation.read_move(game, word))


def _give_turn(game: Game, colour: int) -> None:
    if game.player != colour:
        game.parse_position(f"{game.format_position().split()[0]} {'XO'[colour]}")


def board_for(game: Game, resigns: bool, encoding: str | None = None) -> Board[Any]:
    if isinstance(game, Go):
        return GoBoard(game, resigns, encoding)
    from outplay.games.othello import Othello

    if not isinstance(game, Othello):
        raise ArgumentError(f"GTP is for go, othello and their subclasses, not {type(game).__name__}")
    return OthelloBoard(game)
