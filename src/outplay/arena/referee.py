"""Plays one game at a time by the rules, and writes down what happened."""

from __future__ import annotations

import contextlib
import math
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from outplay.arena.clocks import Clock
from outplay.arena.endings import Endings, is_drawn_by_flag
from outplay.arena.entrants import Entrant
from outplay.arena.openings import Opening
from outplay.arena.players import Board, Forfeit, Unready
from outplay.arena.standings import GameRecord
from outplay.core import exits, notation
from outplay.errors import ArgumentError
from outplay.game import CHANCE, Game
from outplay.rules import contract
from outplay.rules.deals import Dealer


@dataclass(frozen=True)
class Fixture:
    number: int
    round: int
    seating: tuple[int, ...]
    opening: Opening
    seed: int
    deal: int | None = None
    """The seed that the games of a round share, if the rules draw at random."""
    fixed: tuple[int, ...] = ()
    """The seats whose players have the same luck in every game of the round."""


class Referee:
    def __init__(
        self,
        start: Game,
        entrants: Sequence[Entrant],
        clock: Clock | None,
        max_plies: int,
        is_league: bool = False,
    ) -> None:
        """In a league, a player that cannot be started forfeits."""
        self._is_league = is_league
        self._dealer, self._clock, self._max_plies = Dealer(start), clock, max_plies
        self._names = [entrant.name for entrant in entrants]
        self._players = [entrant.make() for entrant in entrants]

    def close(self) -> None:
        with contextlib.ExitStack() as stack:
            for player in self._players:
                stack.callback(player.close)

    def __call__(self, fixture: Fixture) -> GameRecord:
        return exits.guarded(self._record, fixture)

    def _record(self, fixture: Fixture) -> GameRecord:
        game = Opening(fixture.opening.position).set_up(self._dealer.deal(fixture.deal))
        seconds = [self._clock.seconds if self._clock else math.inf] * game.players
        board = self.board = Board(game, fixture.opening.position, self._clock, seconds, fixture.deal)
        names = [self._names[player] for player in fixture.seating]
        record = {"number": fixture.number, "players": names, "position": board.position}
        record |= {"opening_plies": len(fixture.opening.moves), "moves": board.moves}
        record |= {} if fixture.deal is None else {"seed": fixture.deal}
        try:
            ending = self._play(fixture, board)
        except Forfeit as forfeit:
            # Every seat of the player loses, so that it cannot win by one what it forfeits by another.
            loser = names[self._asked]
            record |= {"ending": forfeit.ending, "payoffs": None}
            record["places"] = _places([-(name == loser) for name in names])
            if forfeit.ending != "resignation":
                record["forfeit"] = {"player": loser, "reason": str(forfeit)}
        else:
            payoffs = [
                contract.payoff(game, seat) if ending == "finished" else float(game.draw_payoff)
                for seat in range(game.players)
            ]
            record |= {"ending": ending, "payoffs": list(map(_for_json, payoffs)), "places": _places(payoffs)}
        if self._clock is not None:
            record["seconds_left"] = [round(left, 3) for left in board.seconds_left]
        return record

    def _play(self, fixture: Fixture, board: Board) -> str:
        game, endings, earlier = board.game, Endings(board.game), Counter[bytes]()

        def play(move: Any, key: bytes) -> None:
            endings.repetition_draws &= game.player != CHANCE
            earlier[key] += 1
            board.play(move)

        for word in fixture.opening.moves:
            play(notation.read_move(game, word), endings.key(game))
        for player in dict.fromkeys(fixture.seating):
            self._asked = fixture.seating.index(player)
            self._begin(player, board)
        # The games of a round share their dice, so that much of the luck cancels.
        chance = random.Random(f"{fixture.seed} chance {fixture.round}")
        dice = random.Random(f"{fixture.seed} game {fixture.number}")
        own_dice = {
            seat: random.Random(f"{fixture.seed} seat {seat} {fixture.round}") for seat in fixture.fixed
        }
        while moves := notation.legal_moves(game):
            if ending := endings.drawn(game, earlier[key := endings.key(game)]):
                return ending
            if len(board.moves) - len(fixture.opening.moves) >= self._max_plies:
                return "length"
            if (seat := contract.mover(game)) == CHANCE:
                play(chance.choices(moves, contract.check_probabilities(game))[0], key)
                continue
            self._asked, board.choices = seat, board.choices + len(moves)
            move, seconds = self._players[fixture.seating[seat]].choose(board, own_dice.get(seat, dice))
            if self._clock is not None:
                board.seconds_left[seat] -= seconds
                if board.seconds_left[seat] < 0 and is_drawn_by_flag(game):
                    return "time"
                if board.seconds_left[seat] < 0:
                    raise Forfeit("time", f"ran out of time, by {-board.seconds_left[seat]:.3f} s")
                board.seconds_left[seat] += self._clock.increment
            play(move, key)
        return "finished"

    def _begin(self, player: int, board: Board) -> None:
        try:
            self._players[player].begin(board)
        except Unready as failure:
            if self._is_league:
                raise Forfeit("start", f"could not be started: {failure}") from None
            raise ArgumentError(f"player {self._names[player]!r} could not be started: {failure}") from None


def _places(payoffs: Sequence[float]) -> list[int]:
    return [1 + sum(other > payoff for other in payoffs) for payoff in payoffs]


def _for_json(payoff: float) -> float | None:
    if not math.isfinite(payoff):
        return None
    return int(payoff) if payoff.is_integer() and abs(payoff) < 2**53 else payoff
