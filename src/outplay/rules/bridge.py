"""The Python end of the bridge: answers a kernel's questions about a game that is not compiled."""

from __future__ import annotations

import array
import hashlib
import itertools
import operator
from dataclasses import dataclass
from typing import Any

from outplay.compiler.intrinsics.leaves import code_in_python
from outplay.core import luck, move_objects, notation
from outplay.core.copying import Copier, duplicate
from outplay.core.fingerprints import plain_fingerprint, value_fingerprint
from outplay.core.lots import Lots
from outplay.game import Game
from outplay.rules import contract, hints
from outplay.rules.caution import Caution
from outplay.rules.constants import Constants
from outplay.rules.habits import Habits
from outplay.rules.orders import Key, Watch
from outplay.rules.walk import HINTS, NOBODY, SOURCES, leaves_of

_METHODS = [source.value for source in SOURCES]
MAX_MOVE_CODES = 1 << 16
PAYOFFS_KEPT = 32
_NO_MOVES: list[Any] = []


@dataclass
class Setting:
    caution: Caution
    constants: Constants
    habits: Habits
    may_vary: bool
    """Whether the moves may follow the addresses of objects, or a dict or set that listing them changes."""


class Bridge:
    def __init__(self, root: Game, setting: Setting) -> None:
        self._setting, self._caution = setting, setting.caution
        self._positions = [root]
        self._listed = self._root = root
        self._packed: list[Game] = []
        self._saved: dict[int, Game] = {}
        self._moves: list[list[Any]] = [[]]
        self._sources: dict[int, int] = {}
        self._shared, self._constants = setting.constants.shared, setting.constants.numbers
        self._copier = Copier(self._shared)
        self._may_be_plain = not (
            self._constants or self._caution.keys_history or setting.habits.may_see_layout
        )
        self.watch: Watch | None = None
        self._orders_at_root: dict[str, list[list[Any]]] | None = None
        self.first_payoffs: list[tuple[Game, int, float]] = []
        """They show afterwards whether the rules still say what they said."""
        self._has_key = contract.overrides(root, "hint_key")
        self.has_whole_keys = not self._has_key
        self._codes: dict[Any, int] = {}
        self._bounds = (0.0, 0.0)
        self.hints = sum(1 << bit for bit, name in enumerate(HINTS) if hints.is_given(root, name))

    def latest(self) -> Game:
        """The position whose moves were last listed."""
        return self._listed

    def generate(self, ply: int, source: int) -> int:
        self._listed = self._positions[ply]
        moves = self._moves[ply] = self._list(self._listed, source)
        self._sources[ply] = source
        return len(moves)

    def _list(self, game: Game, source: int) -> list[Any]:
        return notation.legal_moves(game, _METHODS[source])

    def play(self, ply: int, move: int) -> int:
        chosen, child, copier = self._moves[ply][move], self._child_of(ply), self._copier
        if type(chosen) is int or move_objects.is_value(chosen):
            child.play(chosen)
            return player_number(child)
        before = move_objects.own_state(chosen, copier.copies)
        child.play(move_objects.carried(chosen, copier.copies))
        if not move_objects.is_unchanged(before, move_objects.own_state(chosen, copier.copies)):
            self._moves[ply] = self._list(self._positions[ply], self._sources[ply])
        return player_number(child)

    def suggest(self, ply: int, luck: int) -> int:
        self._moves[ply] = [hints.playout_move(self._positions[ply], luck)]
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
        child = self._copier.whole(self._positions[ply])
        self._positions[ply + 1 :] = (child,)
        self._moves[ply + 1 :] = (_NO_MOVES,)
        return child

    def payoff(self, ply: int, player: int) -> float:
        value = contract.payoff(self._positions[ply], player)
        if len(self.first_payoffs) < PAYOFFS_KEPT:
            self.first_payoffs.append((self._positions[ply], player, value))
        return value

    def evaluate(self, ply: int, player: int) -> float:
        return contract.evaluate(self._positions[ply], player)

    def number(self, ply: int, hint: int) -> float:
        game, name = self._positions[ply], HINTS[hint]
        return contract.as_number(game, name, getattr(game, name)())

    def rate(self, ply: int, hint: int, move: int) -> float:
        game, name = self._positions[ply], HINTS[hint]
        return contract.as_number(game, name, getattr(game, name)(self._moves[ply][move]))

    def holds(self, ply: int, hint: int) -> int:
        return 1 if getattr(self._positions[ply], HINTS[hint])() else 0

    def bound(self, ply: int, player: int, upper: int) -> float:
        if not upper:
            self._bounds = self._bounds_of(ply, player)
        return self._bounds[upper]

    def _bounds_of(self, ply: int, player: int) -> tuple[float, float]:
        return contract.bounds(self._positions[ply], player)

    def key(self, ply: int) -> int:
        # Python's own hash will not do: hash(-1) == hash(-2), and it changes from run to run.
        if self._has_key:
            return _digest(value_fingerprint(self._positions[ply].hint_key()))
        return self.whole_key(ply)

    def whole_key(self, ply: int) -> int:
        self.has_whole_keys = True
        if self._may_be_plain and (data := plain_fingerprint(self._positions[ply])):
            return _digest(data)
        key = Key(self._constants, self._caution, self._setting.habits.may_see_layout)
        data = key.of_position(self._positions[ply])
        if key.unwatched and key.unwatched != self._orders_at_root:
            self._watch_changes(key.unwatched)
        return _digest(data)

    def _watch_changes(self, orders: dict[str, list[list[Any]]]) -> None:
        """An order that stays as it was at the root hides no transposition, and needs no watching."""
        caution = self._caution
        if self._orders_at_root is None:
            (key := Key(self._constants, caution, counts_layout=False)).of_position(self._root)
            self._orders_at_root = key.unwatched
        changed = {name for name, keys in orders.items() if keys != self._orders_at_root.get(name)}
        if changed and self._setting.habits.compares_types:
            caution.ordered |= changed
        elif changed - caution.watched:
            caution.watched |= changed
        elif changed and not caution.rewatches:
            caution.rewatches = True
        else:
            return
        caution.restart()

    def pack(self, ply: int) -> int:
        self._packed.append(self._positions[ply])
        return 0

    def unpack(self, ply: int, number: int) -> int:
        self._positions[ply] = self._packed[number]
        return 0

    def save(self, ply: int, address: int) -> int:
        self._saved[address] = duplicate(self._positions[ply], self._shared)
        return 0

    def load(self, ply: int, address: int) -> int:
        self._positions[ply] = duplicate(self._saved[address], self._shared)
        return player_number(self._positions[ply])

    def leaves(self, ply: int) -> int:
        """The address of their words, after the number of those."""
        self._leaves = array.array("q", [0, *itertools.chain(*leaves_of(self._positions[ply]))])
        self._leaves[0] = len(self._leaves)
        return self._leaves.buffer_info()[0]

    def lasting_code(self, ply: int, move: int) -> int:
        return code_in_python(self._moves[ply][move])

    def view(self, ply: int, player: int) -> int:
        return hints.view(self._positions[ply], player)

    def move_name(self, ply: int, move: int) -> int:
        return code_in_python(self._moves[ply][move], True)

    def redeal(self, ply: int, player: int) -> int:
        hints.redeal(self._positions[ply], player)
        return player_number(self._positions[ply])

    def begin_again(self) -> None:
        self._positions[0] = self._root

    def draw_from(self, walk: Lots) -> None:
        luck.hand_to(self._root, walk)

    def move_code(self, ply: int, move: int) -> int:
        # A tree that is kept for the next search holds these, so they must not depend on the order of asking.
        chosen = self._moves[ply][move]
        if type(chosen) is int and abs(chosen) < 1 << 63:
            return chosen
        try:
            return self._codes[chosen]
        except KeyError:
            if len(self._codes) > MAX_MOVE_CODES:
                self._codes.clear()
            return self._codes.setdefault(chosen, _digest(value_fingerprint(chosen)))
        except TypeError:
            return _digest(value_fingerprint(chosen))


def _digest(data: bytes) -> int:
    return int.from_bytes(hashlib.blake2b(data, digest_size=8).digest(), "little", signed=True)


def player_number(game: Game) -> int:
    """A finished game's `player` may be anything, so it is only judged where there are moves."""
    try:
        player = operator.index(game.player)
    except TypeError:
        return NOBODY
    return player if abs(player) < 1 << 31 else NOBODY
