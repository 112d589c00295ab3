"""Where an engine keeps its Monte Carlo tree, and how it finds the next position in it."""

from __future__ import annotations

import ctypes
import math
import random
from typing import TYPE_CHECKING, Any

from outplay.algorithms.common.state import MAX_PLAYERS, NO_ANCHOR
from outplay.algorithms.hosting import following
from outplay.algorithms.hosting.levels import LONGEST_PLAYOUT
from outplay.algorithms.mcts import tree as layout
from outplay.algorithms.mcts.growing import MctsSearch
from outplay.algorithms.mcts.tree import BRANCH_SIZE, WORD, Branch, Common, Edge, Stage, Tree
from outplay.compiler.types.structs import address_in, point
from outplay.core.copying import duplicate
from outplay.game import Game
from outplay.rules.walk import LARGEST_KEPT_MOVE, MAX_PLIES, SOURCES, Source
from outplay.rules.workspace import Region, Steps

if TYPE_CHECKING:
    from outplay.algorithms.hosting.table_memory import Table
    from outplay.rules.session import Session

_COPIED = getattr(Tree, "free").offset  # noqa: B009
_CACHE_LINES = 128
"""Bytes: the two lines that a processor fetches together."""


def buffer_words(longest_playout: int = LONGEST_PLAYOUT) -> dict[str, int]:
    return {
        "sample": MAX_PLAYERS,
        "stand_in": (layout.EDGE_SIZE + layout.ADVICE_SIZE + LARGEST_KEPT_MOVE) // WORD + MAX_PLAYERS,
        "stages": (MAX_PLIES + 1) * ctypes.sizeof(Stage) // WORD,
        "payoffs": (MAX_PLIES + 1) * MAX_PLAYERS,
        "first_plays": layout.CODES,
        "trail": MAX_PLIES + longest_playout + 1,
        "played": MAX_PLIES + longest_playout + 1,
    }


def lay_out(tree: Tree, players: int, is_duel: bool, is_guided: bool, move_size: int) -> None:
    tree.is_duel, tree.means_offset = is_duel, layout.EDGE_SIZE + layout.ADVICE_SIZE * is_guided
    tree.move_offset = tree.means_offset + (0 if is_duel else WORD * players)
    tree.stride = tree.move_offset + (-(-move_size // WORD) * WORD if move_size <= LARGEST_KEPT_MOVE else 0)


def _place_buffers(tree: Tree, words: dict[str, int], address: int) -> None:
    for name, count in words.items():
        point(tree, name, address)
        address += WORD * count


def _new_view() -> Tree:
    """One thread's `Tree` and its buffers, in pages of their own."""
    region = Region(ctypes.sizeof(Tree) + WORD + WORD * sum(buffer_words().values()))
    tree = Tree.from_buffer(region.memory)
    _place_buffers(tree, buffer_words(), region.address + -(-ctypes.sizeof(Tree) // WORD) * WORD)
    return tree


class TreeMemory:
    def __init__(self, table: Table) -> None:
        self._table = table
        self.tree = _new_view()
        self.views = [self.tree]
        """By the threads' numbers."""
        shared = Region(_CACHE_LINES + 2 * WORD * MAX_PLAYERS)
        self.common = Common.from_buffer(shared.memory)
        point(self.tree, "common", shared.address)
        _place_buffers(self.tree, {"lows": MAX_PLAYERS, "highs": MAX_PLAYERS}, shared.address + _CACHE_LINES)
        self._annex: Region | None = None
        self._owner: Any = None
        self._root: Game | None = None
        self.win_rate = 0.5
        """After a search of a duel, how often the chosen move won."""

    def prepare_views(self, search: MctsSearch, dice: random.Random) -> None:
        """Start a search, once the first view has its root and its question."""
        threads = search.most_threads
        del self.views[threads:]
        self.views += [_new_view() for _ in range(threads - len(self.views))]
        self.tree.deepest, self.tree.reluctance = 0, 1
        for view in self.views:
            ctypes.memmove(ctypes.addressof(view), ctypes.addressof(self.tree), _COPIED)
            view.held, view.dice = layout.NO_BATCH, dice.getrandbits(63)
            view.free = view.free_end = view.claimed = view.claim_limit = view.claims = view.collisions = 0
            view.promised = 1
        self.show_views(search)

    def show_views(self, search: MctsSearch) -> None:
        addresses = (ctypes.c_int64 * len(self.views)).from_address(address_in(search, "views"))
        addresses[:] = [ctypes.addressof(view) for view in self.views]

    def forget(self) -> None:
        self._owner = self._root = None

    def reserve(self) -> None:
        self._table.divide()

    def release(self) -> None:
        """Give the memory back to the table."""
        self.forget()
        self._table.unite(max(self.common.touched, self.common.used))
        self.common.touched = self.common.used = 0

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

    def trail(self, thread: int) -> Steps:
        view = self.views[thread]
        steps = (ctypes.c_int64 * view.length).from_address(getattr(view, "trail"))  # noqa: B009
        return [(Source.PLAYOUT, step) if step < 0 else (SOURCES[step & 3], step >> 2) for step in steps]

    def plant(self, game: Game, owner: Any, root_moves: int) -> None:
        """Start an empty tree. The root's moves get their room however small the table is."""
        tree = self.tree
        tree.start, size = self._table.divide()
        if size < (needed := BRANCH_SIZE + (root_moves + 1) * tree.stride):
            self._annex = Region(needed)
            tree.start, size = self._annex.address, needed
        self.common.touched = max(self.common.touched, self.common.used)
        tree.size, self.common.used = min(size, layout.LARGEST_TREE), tree.stride
        ctypes.memset(tree.start, 0, tree.stride)
        self.numbers("lows", game.players)[:] = [math.inf] * game.players
        self.numbers("highs", game.players)[:] = [-math.inf] * game.players
        tree.root_owner, tree.anchor = 0, NO_ANCHOR
        tree.typical_margin = tree.typical_estimate = 0
        self._owner, self._root = owner, duplicate(game)

    def follow(self, game: Game, owner: Any, session: Session) -> int | None:
        """Move the root down to this position, if the tree has it. Gives the number of moves between."""
        position, self._root = self._root, None
        if position is None or owner != self._owner:
            return None
        found = following.follow(
            position,
            game,
            session,
            (self.root(), self.tree.root_owner),
            lambda place: self.below(place[0]) if place[0].branch else None,
            lambda place, move: (self.edge(self.below(place[0]), move), self.below(place[0]).player),
        )
        if found is None:
            return None
        (edge, mover), plies = found
        tree = self.tree
        ctypes.memmove(tree.start, ctypes.addressof(edge), tree.stride)
        tree.root_owner, tree.forgets_proofs = mover, tree.anchor < plies
        tree.anchor = NO_ANCHOR if tree.forgets_proofs or tree.anchor == NO_ANCHOR else tree.anchor - plies
        self._root = position
        return plies
