"""The Python end of the bridge: answers a kernel's questions about a game that is not compiled."""

from __future__ import annotations

import ctypes
import hashlib
import operator
from typing import Any

from outplay import contract, history, notation
from outplay.copying import duplicate
from outplay.fingerprints import position_fingerprint, value_fingerprint
from outplay.game import Game
from outplay.rules.node import ACTION, FEATURES, METHODS, NOBODY, SETTINGS, SOURCES

_METHODS = [source.value for source in SOURCES]
MAX_MOVE_CODES = 1 << 16


class Bridge:
    def __init__(self, root: Game, constants: dict[str, Any]) -> None:
        """`constants` are attributes of `root` that all positions share instead of copying."""
        self._positions = [root]
        self._listed = root
        self._stashed: list[Game] = []
        self._saved: dict[int, Game] = {}
        self._moves: list[list[Any]] = [[]]
        self._shared = {id(value): value for value in constants.values()}
        self._ignored = frozenset(constants)
        self._has_key = contract.overrides(root, "hint_key")
        self._codes: dict[Any, int] = {}
        self._bounds = (0.0, 0.0)
        given = [getattr(root, hint) for hint in SETTINGS]
        given += [contract.overrides(root, hint) for hint in METHODS]
        self.hints = sum(1 << bit for bit, present in enumerate(given) if present)

    def latest(self) -> Game:
        """The position whose moves were last listed."""
        return self._listed

    def generate(self, ply: int, source: int) -> int:
        self._listed = self._positions[ply]
        moves = self._moves[ply] = notation.legal_moves(self._listed, _METHODS[source])
        return len(moves)

    def play(self, ply: int, move: int) -> int:
        child = self._child_of(ply)
        child.play(self._moves[ply][move])
        return player_number(child)

    def suggest(self, ply: int, luck: int) -> int:
        self._moves[ply] = [playout_move(self._positions[ply], luck)]
        return 1

    def copy(self, ply: int) -> int:
        self._child_of(ply)
        return 0

    def advance(self, ply: int, move: int) -> int:
        game = self._positions[ply]
        contract.play(game, self._moves[ply][move])
        return player_number(game)

    def give_turn(self, ply: int) -> int:
        child = self._child_of(ply)
        return player_number(child) if child.hint_null_move() else NOBODY

    def _child_of(self, ply: int) -> Game:
        child = duplicate(self._positions[ply], self._shared.copy())
        self._positions[ply + 1 :] = [child]
        self._moves[ply + 1 :] = [[]]
        return child

    def payoff(self, ply: int, player: int) -> float:
        return contract.payoff(self._positions[ply], player)

    def evaluate(self, ply: int, player: int) -> float:
        return contract.evaluate(self._positions[ply], player)

    def priority(self, ply: int, move: int) -> float:
        game = self._positions[ply]
        return contract.as_number(game, "hint_priority", game.hint_priority(self._moves[ply][move]))

    def prior(self, ply: int, move: int) -> float:
        game = self._positions[ply]
        return contract.as_number(game, "hint_prior", game.hint_prior(self._moves[ply][move]))

    def gain(self, ply: int, move: int) -> float:
        game = self._positions[ply]
        return contract.as_number(game, "hint_gain", game.hint_gain(self._moves[ply][move]))

    def remaining(self, ply: int) -> float:
        game = self._positions[ply]
        return contract.as_number(game, "hint_remaining", game.hint_remaining())

    def undrawn_plies(self, ply: int) -> float:
        game: Any = self._positions[ply]
        return contract.as_number(game, "hint_undrawn_plies", game.hint_undrawn_plies())

    def probability(self, ply: int, move: int) -> float:
        game = self._positions[ply]
        return contract.as_number(game, "probability", game.probability(self._moves[ply][move]))

    def bound(self, ply: int, player: int, upper: int) -> float:
        if not upper:
            self._bounds = contract.bounds(self._positions[ply], player)
        return self._bounds[upper]

    def is_drawn(self, ply: int) -> int:
        return 1 if self._positions[ply].hint_drawn() else 0

    def is_threatened(self, ply: int) -> int:
        return 1 if self._positions[ply].hint_threatened() else 0

    def key(self, ply: int) -> int:
        # Python's own hash will not do: hash(-1) == hash(-2), and it changes from run to run.
        if self._has_key:
            return _digest(value_fingerprint(self._positions[ply].hint_key()))
        return self.whole_key(ply)

    def whole_key(self, ply: int) -> int:
        return _digest(position_fingerprint(self._positions[ply], self._ignored))

    def stash(self, ply: int) -> int:
        self._stashed.append(self._positions[ply])
        return 0

    def restore(self, number: int) -> int:
        self._positions[0] = self._stashed[number]
        return 0

    def save(self, ply: int, address: int) -> int:
        self._saved[address] = duplicate(self._positions[ply], self._shared.copy())
        return 0

    def load(self, ply: int, address: int) -> int:
        self._positions[ply] = duplicate(self._saved[address], self._shared.copy())
        return player_number(self._positions[ply])

    def observe(self, ply: int, address: int) -> int:
        row = ctypes.cast(address, ctypes.POINTER(ctypes.c_int16))
        for index, amount in getattr(self._positions[ply], FEATURES)():
            row[index] = amount
        return 0

    def action(self, ply: int, move: int) -> int:
        return int(getattr(self._positions[ply], ACTION)(self._moves[ply][move]))

    def move_code(self, ply: int, move: int) -> int:
        # A tree that is kept for the next search holds these, so they must not depend on the order of asking.
        chosen = self._moves[ply][move]
        if type(chosen) is int and abs(chosen) < 1 << 63:
            return chosen
        if len(self._codes) > MAX_MOVE_CODES:
            self._codes.clear()
        try:
            if chosen not in self._codes:
                self._codes[chosen] = _digest(value_fingerprint(chosen))
        except TypeError:
            return move
        return self._codes[chosen]


def _digest(data: bytes) -> int:
    return int.from_bytes(hashlib.blake2b(data, digest_size=8).digest(), "little", signed=True)


def playout_move(game: Game, luck: int) -> Any:
    """What `hint_playout_move` gives. A move that it tries and takes back must not stay in the history."""
    played = history.history_of(game)
    move = game.hint_playout_move(luck & (1 << 63) - 1)
    history.set_history(game, played)
    return move


def player_number(game: Game) -> int:
    """A finished game's `player` may be anything, so it is only judged where there are moves."""
    try:
        player = operator.index(game.player)
    except TypeError:
        return NOBODY
    return player if abs(player) < 1 << 31 else NOBODY
