"""The state of a search that has a table and orders its moves."""

from typing import Annotated

from outplay.algorithms.common.buffers import Own
from outplay.algorithms.common.state import LINE_ROOM, Search
from outplay.compiler.types.structs import Buffer, Half, Struct, struct
from outplay.rules.walk import MAX_MOVES

__kernel__ = True

WRITES_LOGGED = 1 << 14
HISTORY_SIZE = 1 << 12
LONGEST_NAME = 512
"""In words."""


@struct
class Choice(Struct):
    """A move waiting its turn. Higher ranks go first."""

    rank: int
    move: int
    key: int


@struct
class Learnt(Struct):
    """What a thread's killers and history hold."""

    serial: int
    """Of the search that wrote them."""
    plies: int


@struct
class TableSearch(Search):
    table: int
    buckets: int
    writes: int
    """The length of `written` when this thread last saw it."""
    written: Buffer[int]
    """A count, then the addresses of the first buckets written: a little-used table is quick to empty."""
    age: int
    epoch: int
    """Raising it forgets every entry without touching any."""
    salt: int
    """Keeps apart table entries that answer different questions about one position."""

    choices: Annotated[Buffer[Choice], Own(MAX_MOVES + 1)]
    killers: Annotated[Buffer[int], Own(2 * LINE_ROOM)]
    history: Annotated[Buffer[Half], Own(HISTORY_SIZE)]
    learnt: Annotated[Buffer[Learnt], Own(1)]

    book: int
    name: Annotated[Buffer[int], Own(LONGEST_NAME + 1)]
    """See `lookup` for these two."""

    doubts: int
    minds_line: bool
    """See `paths` for these two."""
    exact_depth: bool
    """Use only table entries of the very depth wanted, so that the value is plain minimax's."""
    has_old_entries: bool
    """Whether the table holds what earlier searches found."""
    goes_once: bool
    """Whether to make one pass, in the game's own order of moves and knowing nothing, as a textbook does."""

    def forget_earlier_ordering(self) -> None:
        learnt = self.learnt[0]
        if learnt.serial != self.serial:
            for index in range(2 * learnt.plies):
                self.killers[index] = 0
            for index in range(HISTORY_SIZE if learnt.plies else 0):
                self.history[index] = 0
            learnt.serial, learnt.plies = self.serial, 0

    def choose_salt(self, is_selective: bool = False) -> None:
        """Each style of search has table entries of its own."""
        question = self.epoch << 16 | self.minds_line << 15 | self.viewpoint << 3
        question |= is_selective << 2 | self.allows_chance << 1 | self.exact_depth
        question ^= self.serial << 40 if self.goes_once else 0
        self.salt = question * 0x9E3779B97F4A7C15 & (1 << 63) - 1
