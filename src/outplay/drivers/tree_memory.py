"""Where an engine keeps its Monte Carlo tree, and how it finds the next position in it."""

from __future__ import annotations

import ctypes
import math
from typing import TYPE_CHECKING, Any

from outplay import history, notation
from outplay.algorithms.mcts import tree as layout
from outplay.algorithms.mcts.tree import BRANCH_SIZE, WORD, Branch, Edge, Tree
from outplay.algorithms.state import MAX_PLAYERS, NO_ANCHOR
from outplay.compiler.structs import point
from outplay.copying import duplicate
from outplay.fingerprints import position_fingerprint
from outplay.game import Game
from outplay.rules.node import LARGEST_KEPT_MOVE, MAX_PLIES, SOURCES, Source
from outplay.rules.workspace import Region, Steps

if TYPE_CHECKING:
    from outplay.drivers.memory import Table

LONGEST_PLAYOUT = 1_000_000
_WORDS = {
    "lows": MAX_PLAYERS,
    "highs": MAX_PLAYERS,
    "sample": MAX_PLAYERS,
    "path": MAX_PLIES + 1,
    "first_plays": layout.CODES,
    "trail": MAX_PLIES + LONGEST_PLAYOUT + 1,
    "played": MAX_PLIES + LONGEST_PLAYOUT + 1,
}


class TreeMemory:
    def __init__(self, table: Table) -> None:
        self._table = table
        self.tree = Tree()
        self._stacks = Region(WORD * sum(_WORDS.values()))
        self._annex: Region | None = None
        self._owner: Any = None
        self._root: Game | None = None
        self.win_rate = 0.5
        """After a search of a duel, how often the chosen move won."""
        address = self._stacks.address
        for name, words in _WORDS.items():
            point(self.tree, name, address)
            address += WORD * words

    def forget(self) -> None:
        self._owner = self._root = None

    def reserve(self) -> None:
        self._table.divide()

    def release(self) -> None:
        """Give the memory back to the table."""
        self.forget()
        self._table.unite(self.tree.touched)
        self.tree.touched = 0

    def numbers(self, field: str, count: int) -> Any:
        return (ctypes.c_double * count).from_address(getattr(self.tree, field))

    def root(self) -> Edge:
        return Edge.from_address(self.tree.start)

    def below(self, edge: Edge) -> Branch:
        return Branch.from_address(self.tree.start + WORD * edge.branch)

    def edge(self, branch: Branch, move: int) -> Edge:
        return Edge.from_address(ctypes.addressof(branch) + BRANCH_SIZE + move * self.tree.stride)

    def means(self, edge: Edge, players: int) -> tuple[float, ...]:
        return tuple(
            (ctypes.c_double * players).from_address(ctypes.addressof(edge) + self.tree.means_offset)
        )

    def trail(self) -> Steps:
        steps = (ctypes.c_int64 * self.tree.length).from_address(getattr(self.tree, "trail"))  # noqa: B009
        return [(Source.PLAYOUT, step) if step < 0 else (SOURCES[step & 3], step >> 2) for step in steps]

    def lay_out(self, players: int, is_duel: bool, is_guided: bool, move_size: int) -> None:
        tree = self.tree
        tree.is_duel, tree.means_offset = is_duel, layout.EDGE_SIZE + layout.ADVICE_SIZE * is_guided
        tree.move_offset = tree.means_offset + (0 if is_duel else WORD * players)
        tree.stride = tree.move_offset + (
            -(-move_size // WORD) * WORD if move_size <= LARGEST_KEPT_MOVE else 0
        )

    def plant(self, game: Game, owner: Any, root_moves: int) -> None:
        """Start an empty tree. The root's moves get their room however small the table is."""
        tree = self.tree
        tree.start, size = self._table.divide()
        if size < (needed := BRANCH_SIZE + (root_moves + 1) * tree.stride):
            self._annex = Region(needed)
            tree.start, size = self._annex.address, needed
        tree.size, tree.used = min(size, layout.LARGEST_TREE), tree.stride
        ctypes.memset(tree.start, 0, tree.stride)
        tree.touched = max(tree.touched, tree.used)
        ctypes.c_int64.from_address(getattr(tree, "path")).value = tree.start  # noqa: B009
        self.numbers("lows", game.players)[:] = [math.inf] * game.players
        self.numbers("highs", game.players)[:] = [-math.inf] * game.players
        tree.root_owner, tree.anchor, tree.payoff_sum = 0, NO_ANCHOR, 2 * game.draw_payoff
        tree.typical_margin = tree.typical_estimate = 0
        self._owner, self._root = owner, duplicate(game)

    def follow(self, game: Game, owner: Any) -> int | None:
        """Move the root down to this position, if the tree has it. Gives the number of moves between."""
        position, self._root = self._root, None
        if position is None or owner != self._owner:
            return None
        edge, mover = self.root(), self.tree.root_owner
        moves = history.moves_played(game)[len(history.moves_played(position)) :]
        for move in moves:
            if edge.branch == 0:
                return None
            branch = self.below(edge)
            listed = notation.legal_moves(position, SOURCES[branch.source].value)
            if move not in listed or len(listed) != branch.count:
                return None
            edge, mover = self.edge(branch, listed.index(move)), branch.player
            position.play(move)
        if edge.branch == 0 or position_fingerprint(position) != position_fingerprint(game):
            return None
        tree = self.tree
        ctypes.memmove(tree.start, ctypes.addressof(edge), tree.stride)
        tree.root_owner, tree.forgets_proofs = mover, tree.anchor < len(moves)
        tree.anchor = (
            NO_ANCHOR if tree.forgets_proofs or tree.anchor == NO_ANCHOR else tree.anchor - len(moves)
        )
        self._root = position
        return len(moves)
