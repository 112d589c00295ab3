"""Where an engine keeps the tree of `puct` from one move to the next."""

from __future__ import annotations

import ctypes
from typing import TYPE_CHECKING, Any

from outplay.algorithms.common.state import MAX_PLAYERS
from outplay.algorithms.hosting import following
from outplay.algorithms.puct.tree import BRANCH_SIZE, EDGE_SIZE, Branch, Edge, PuctSearch, Tree
from outplay.compiler.types.structs import point
from outplay.core.copying import duplicate
from outplay.game import Game
from outplay.rules.workspace import Region

if TYPE_CHECKING:
    from outplay.algorithms.hosting.table_memory import Table
    from outplay.models.encodings import Encoding
    from outplay.rules.session import Session


def edges_of(branch: Branch) -> list[Edge]:
    return list((Edge * branch.count).from_address(ctypes.addressof(branch) + BRANCH_SIZE))


class Nursery:
    def __init__(self, table: Table) -> None:
        self._size, self.tree, self.sums = table.size, Tree(), (ctypes.c_double * MAX_PLAYERS)()
        point(self.tree, "sums", ctypes.addressof(self.sums))
        self._region: Region | None = None
        self._owner: Any = None
        self._root: Game | None = None

    def forget(self) -> None:
        self._owner = self._root = None

    def release(self) -> None:
        self.forget()
        self._region = None

    def lend(self, search: PuctSearch, encoding: Encoding, root_moves: int) -> None:
        """The root's moves get their room however small the table is."""
        tree, size = self.tree, max(self._size, BRANCH_SIZE + EDGE_SIZE * root_moves)
        if self._region is None or self._region.size < size:
            self.forget()
            self._region = Region(size)
        tree.start, tree.size, tree.deepest, tree.simulations = self._region.address, size, 0, 0
        tree.is_duel, tree.has_chance = encoding.is_duel, encoding.has_chance
        tree.centre, tree.scale = encoding.centre, encoding.scale
        ctypes.memset(self.sums, 0, ctypes.sizeof(self.sums))
        search.tree_address = ctypes.addressof(tree)

    def find(self, game: Game, owner: Any, session: Session) -> int:
        """The address of this position's branch in the last search's tree, or 0. The tree is then its."""
        position, found = self._root, None
        if position is not None and owner == self._owner:
            found = following.follow(
                position,
                game,
                session,
                self.tree.start,
                lambda address: Branch.from_address(address) if address else None,
                lambda address, move: edges_of(Branch.from_address(address))[move].branch,
            )
        self._owner, self._root = owner, duplicate(game)
        return 0 if found is None else found[0]
