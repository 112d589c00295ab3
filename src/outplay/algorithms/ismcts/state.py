"""What `ismcts` keeps."""

import ctypes
from typing import Annotated

from outplay.algorithms.common.buffers import Own
from outplay.algorithms.common.state import LINE_ROOM, MAX_PLAYERS, Search
from outplay.compiler.intrinsics.primitives import inline, multiply_high, prefetch, view
from outplay.compiler.types.structs import Buffer, Half, Struct, struct
from outplay.rules.hashing import mix

__kernel__ = True

PROBES = 8


@struct
class Entry(Struct):
    """A place where a player chooses, or one of its moves. The tree is a hash table of these."""

    key: int
    total: float
    """The mover's payoffs."""
    stamp: Half
    """That of the search that wrote it. Any other's entry is free."""
    visits: Half
    offers: Half
    """How often the move was legal, since that differs from one deal to the next."""
    root_move: Half
    """Its number among the root's, from 1, or 0."""


@struct
class Choice(Struct):
    entry: Entry
    player: int


@struct
class Sample(Struct):
    """A position that fits what the observer has seen. Its packed words follow it."""

    weight: float
    number: int
    player: int
    size: int


ENTRY_SIZE, SAMPLE_SIZE = ctypes.sizeof(Entry), ctypes.sizeof(Sample)
VISITS, SHARE, TOTALS = range(3)
"""The columns of a root move's tally. `SHARE` is of the policy, and each player has a total."""


@struct
class Pool(Struct):
    start: int
    end: int
    count: int
    weight: float


@struct
class IsmctsSearch(Search):
    entries: int
    capacity: int
    """Each thread has a tree of its own, of so many entries."""
    stamp: int
    is_hidden: bool
    mixes: bool
    """Whether the root's move is made unseen, or answers one that was."""
    playout_limit: int

    root_view: int
    root_player: int
    root_count: int
    root_names: Buffer[int]
    tallies: Buffer[float]
    """Shape (threads + 1, root_count + 1, TOTALS + players). The last of each is the sum of the others."""
    chosen: int

    samples: Buffer[int]
    sample_sums: Buffer[float]
    sample_count: int
    """The addresses of the positions to start from, and their weights' running sums. Or 0, to redeal."""

    views: Buffer[int]
    view_count: int
    """What the observer saw in turn, up to the position that is to be sampled."""
    is_guided: bool
    """If not, only the last of those is known."""
    is_dealt: bool
    mover: int
    breadth: float
    was_thinned: bool
    packed: int
    pools: Buffer[Pool]
    pool_size: int

    path: Annotated[Buffer[Choice], Own(LINE_ROOM)]
    values: Annotated[Buffer[float], Own(MAX_PLAYERS)]
    squares: Annotated[Buffer[float], Own(MAX_PLAYERS)]
    lowest: float
    highest: float
    credit: int
    """How many more of the opponents' views may be looked up in vain."""

    @inline
    def row(self, thread: int, move: int) -> Buffer[float]:
        row = thread * (self.root_count + 1) + move
        return view(Buffer[float], self.tallies, 8 * row * (TOTALS + self.players))

    @inline
    def tally_of(self, move: int) -> Buffer[float]:
        return self.row(self.number, move)

    @inline
    def sum_of(self, move: int) -> Buffer[float]:
        return self.row(self.most_threads, move)

    @inline
    def root_key(self) -> int:
        return self.key_of(self.root_view, self.root_player)

    @inline
    def key_of(self, seen: int, player: int) -> int:
        return mix(mix(seen) + player)

    @inline
    def _first_place(self, key: int) -> int:
        return self.number * (self.capacity + PROBES) + multiply_high(key, self.capacity)

    @inline
    def expect(self, key: int) -> None:
        prefetch(self.entries + ENTRY_SIZE * self._first_place(key))

    @inline
    def find(self, key: int) -> Entry | None:
        """It is added if it is new. None if there is no room."""
        first = self._first_place(key)
        for place in range(first, first + PROBES):
            entry = view(Entry, self.entries, ENTRY_SIZE * place)
            if entry.stamp != self.stamp:
                entry.key, entry.stamp, entry.total = key, self.stamp, 0.0
                entry.visits = entry.offers = entry.root_move = 0
            if entry.key == key:
                return entry
        return None
