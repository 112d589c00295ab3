"""What a depth-limited search has found, kept from one pass to the next and read by the host."""

import ctypes

from outplay.algorithms.common.state import LINE_ROOM, LOST, MAX_PLAYERS, WON
from outplay.compiler.intrinsics.primitives import inline, move_bytes, view
from outplay.compiler.types.structs import Buffer, Half, Struct, struct

__kernel__ = True

Values = Buffer[float]
Steps = Buffer[Half]


@struct
class Found(Struct):
    """Room for every player's value follows it, and then for the steps of its line."""

    value: float
    depth: int
    outcome: int
    plies: int
    """Within which a win or a loss is forced, or 0 if that is not known."""
    source: int
    """The number of the pass that gave the line."""
    length: int
    exists: bool
    exact: bool
    has_values: bool

    @inline
    def values(self) -> Values:
        return view(Values, self, VALUES_OFFSET)

    @inline
    def steps(self) -> Steps:
        return view(Steps, self, STEPS_OFFSET)

    @inline
    def move(self) -> int:
        return self.steps()[0] >> 2

    @inline
    def is_decided(self) -> bool:
        return self.outcome == WON or self.outcome == LOST

    def take_line(self, steps: Steps, length: int, source: int) -> None:
        self.length, self.source = length, source
        move_bytes(self.steps(), steps, 4 * length)


VALUES_OFFSET = ctypes.sizeof(Found)
STEPS_OFFSET = VALUES_OFFSET + 8 * MAX_PLAYERS
FOUND_SIZE = STEPS_OFFSET + 4 * LINE_ROOM


def copy(target: Found, source: Found) -> None:
    move_bytes(target, source, STEPS_OFFSET + 4 * source.length)
