"""What the searches of expected values keep."""

from typing import Annotated

from outplay.algorithms.common.buffers import Own
from outplay.algorithms.common.deepening import DeepeningSearch
from outplay.algorithms.common.state import BEFORE_ROOT, LINE_ROOM
from outplay.compiler.types.structs import Buffer, struct

__kernel__ = True


@struct
class ExpectationSearch(DeepeningSearch):
    deepest_turn: int
    """Like `deepest`, but not counting chance moves."""
    spreads: Annotated[Buffer[float], Own(LINE_ROOM)]
    """For each chance node of the line, into how many lines its run has fanned out after it."""
    breadth: float
    may_sample: bool
    """See `rolls` for these two."""
    refuses_cycles: bool

    def was_sampled(self) -> bool:
        return self.anchor == BEFORE_ROOT

    def is_proof(self) -> bool:
        return self.estimates == 0 and not self.was_sampled()
