"""Where a recorded search writes its visits, in the order that they begin.

When the tape is full it is thinned out. What stays is the upper plies, the nodes still being searched, and
the best lines from those and from each move of the root.
"""

import ctypes

from outplay.compiler.intrinsics.primitives import cold, inline, move_bytes, view
from outplay.compiler.types.structs import Buffer, Byte, Half, Struct, Wide, struct
from outplay.rules.walk import MAX_PLIES

__kernel__ = True

NOWHERE = -1
SPARE_ROOM = 16 * MAX_PLIES


@struct
class Mark(Struct):
    """One visit to a node, or a move that was passed over. Every player's value follows it."""

    score: Wide
    alpha: Wide
    beta: Wide
    order: int
    """How many visits began before it."""
    size: int
    """The visits from this one to the end of its search; 0 until then."""
    best: int
    """The `order` of its best child."""
    trials: int
    """Its children before this `order` were only a trial."""
    latest: int
    """The `order` of its latest child."""
    parent: Half
    moved_to: Half
    children: Half
    """How many were ever written."""
    ply: Half
    depth: Half
    player: Half
    step: Half
    source: Byte
    remark: Byte
    improves: bool
    """Whether it was its parent's best when it ended."""
    is_on_line: bool


MARK_SIZE = ctypes.sizeof(Mark)


@struct
class Tape(Struct):
    start: int
    stride: int
    room: int
    length: int
    visits: int
    horizon: int
    """The deepest ply that thinning keeps whole."""
    places: Buffer[int]
    """For each ply, where its latest visit is."""
    counts: Buffer[int]

    @inline
    def at(self, place: int) -> Mark:
        return view(Mark, self.start, place * self.stride)

    @inline
    def current(self, ply: int) -> Mark:
        return self.at(self.places[ply])

    def add(self, ply: int, step: int, source: int) -> Mark:
        if self.length == self.room:
            self.thin(ply)
        mark = self.at(self.length)
        mark.order, mark.ply, mark.step, mark.source = self.visits, ply, step, source
        mark.size = mark.trials = mark.children = mark.remark = 0
        mark.best = mark.latest = mark.parent = NOWHERE
        mark.improves = False
        if ply > 0:
            mark.parent = self.places[ply - 1]
            self.current(ply - 1).children += 1
        self.places[ply] = self.length
        self.length += 1
        return mark

    @cold
    def thin(self, plies_open: int) -> None:
        """Free a good part of the tape, so that the work comes to a few steps for each visit."""
        self._lower_horizon()
        kept, quarter = 0, self.room // 4
        for place in range(self.length):
            mark = self.at(place)
            is_open = mark.ply < plies_open and self.places[mark.ply] == place
            stays = is_on_line = is_open
            if not is_open and self.at(mark.parent).moved_to != NOWHERE:
                parent = self.at(mark.parent)
                is_on_line = parent.is_on_line and parent.best == mark.order and mark.size > 0
                stays = (is_on_line and kept < 3 * quarter) or (
                    mark.ply <= self.horizon and kept < 2 * quarter
                )
            mark.is_on_line = is_on_line or (mark.ply == 1 and kept < 2 * quarter)
            mark.moved_to = kept if stays else NOWHERE
            kept += stays
        self._close_gaps(plies_open)
        self.length = kept

    def _lower_horizon(self) -> None:
        for ply in range(MAX_PLIES + 2):
            self.counts[ply] = 0
        for place in range(self.length):
            self.counts[self.at(place).ply] += 1
        ply, total = 1, self.counts[0] + self.counts[1]
        while ply < self.horizon and total + self.counts[ply + 1] <= self.room // 4:
            ply += 1
            total += self.counts[ply]
        self.horizon = ply

    def _close_gaps(self, plies_open: int) -> None:
        for ply in range(plies_open):
            self.places[ply] = self.current(ply).moved_to
        for place in range(1, self.length):
            self.at(place).parent = self.at(self.at(place).parent).moved_to
        for place in range(self.length):
            if self.at(place).moved_to != NOWHERE:
                move_bytes(self.at(self.at(place).moved_to), self.at(place), self.stride)
