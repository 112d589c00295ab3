"""The memory that a kernel works in. It is reserved at once, but costs nothing until it is touched."""

from __future__ import annotations

import contextlib
import ctypes
import mmap
import sys

from outplay.errors import LimitError
from outplay.rules.journal import Mark
from outplay.rules.network import SIGHT_SIZE, SIGHTS
from outplay.rules.node import NODE_SIZE, Node
from outplay.rules.walk import MAX_MOVES, MAX_PLIES, SOURCES, Source, Walk

ARENA_SIZE = 64 << 20
_MARGIN = 4096
"""Reading every member of a union can reach a little past the last object."""
THREAD_FIELDS = (
    *("fault", "calls", "host_state", "asking", "moves", "sights"),
    *("arena_start", "arena_top", "arena_end", "settled", "game", "tally", "live", "journal_start"),
)
"""Those of a `Walk` that no two threads have in common."""

Steps = list[tuple[Source, int]]
"""A line of play, as the place of each move in its list."""

HUGE_PAGE = 2 << 20


class Region:
    """Zeroed memory at a fixed address."""

    def __init__(self, size: int, is_probed: bool = False) -> None:
        """One that `is_probed` at random gets huge pages, which spare most address translation."""
        self.size, size = size, size + HUGE_PAGE * is_probed
        try:
            if sys.platform == "win32":
                self.memory = mmap.mmap(-1, size)
            else:
                self.memory = mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS)
        except (OSError, OverflowError) as error:
            raise LimitError(f"cannot reserve {size >> 20:,} MB of memory: {error}") from None
        self.address = self.origin = ctypes.addressof(ctypes.c_char.from_buffer(self.memory))
        if is_probed:
            self.address = -(-self.address // HUGE_PAGE) * HUGE_PAGE
            if hasattr(mmap, "MADV_HUGEPAGE") and self.size >= HUGE_PAGE:
                with contextlib.suppress(OSError):
                    self.memory.madvise(mmap.MADV_HUGEPAGE)


class Workspace:
    def __init__(self, walk: Walk) -> None:
        self.walk = walk
        self.stride = NODE_SIZE
        self._sizes = (-1, -1)
        self._arena = Region(ARENA_SIZE + SIGHTS * SIGHT_SIZE)
        self._nodes = self._moves = Region(mmap.PAGESIZE)
        walk.arena_start, walk.sights = self._arena.address, self._arena.address + ARENA_SIZE

    def begin(
        self, record: bytes, capacity: int, move_size: int, player: int, is_journalled: bool = False
    ) -> None:
        """Make the root hold this position. One that is journalled waits for `Node.open`."""
        if self._sizes != (capacity, move_size):
            self._make_room(capacity, move_size)
        walk, root, end = self.walk, self._root, ARENA_SIZE - _MARGIN
        padded = record + bytes(-len(record) % 8)
        if is_journalled:
            self._arena.memory[end - len(padded) : end] = padded
            end, padded = end - len(padded), bytes(capacity)
            walk.journal_start = self._arena.address + end
        self._nodes.memory[: NODE_SIZE + len(padded)] = bytes(NODE_SIZE) + padded
        walk.calls, walk.asking, root.player = 0, self.root, player
        root.arena_start = root.arena_kept = walk.arena_top = self._arena.address
        walk.arena_end = self._arena.address + end

    def _make_room(self, capacity: int, move_size: int) -> None:
        # Reading every member of a union can reach a little past the last node or move.
        if self._nodes.size < (needed := (MAX_PLIES + 2) * (NODE_SIZE + capacity)):
            self._nodes = Region(needed)
        if self._moves.size < (needed := (MAX_MOVES + 1) * max(move_size, 1)):
            self._moves = Region(needed)
        self.stride, self.root, self.walk.moves = (
            NODE_SIZE + capacity,
            self._nodes.address,
            self._moves.address,
        )
        self._root, self._sizes = self.node(0), (capacity, move_size)

    def node(self, ply: int) -> Node:
        return Node.from_address(self.root + ply * self.stride)

    def game_at(self, ply: int, is_journalled: bool) -> int:
        """The address of a node's position. One that is journalled must be live."""
        record = self.root + ply * self.stride + NODE_SIZE
        return Mark.from_address(record).game if is_journalled else record

    def integer_moves(self, steps: Steps, size: int, signed: bool) -> list[int]:
        stack = self._moves.memory
        starts = ((self.node(ply).first + index) * size for ply, (_, index) in enumerate(steps))
        return [int.from_bytes(stack[start : start + size], "little", signed=signed) for start in starts]

    def last_question(self) -> tuple[Steps, int]:
        """The line to the position whose compiled rules were last called, and which of them it was."""
        ply, question = divmod(self.walk.asking - self.root, self.stride)
        return self.line_to(ply), question

    def line_to(self, ply: int) -> Steps:
        return [(SOURCES[self.node(step).source], self.node(step + 1).step) for step in range(ply)]
