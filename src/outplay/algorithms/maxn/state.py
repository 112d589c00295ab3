"""What `maxn` keeps."""

from typing import Annotated

from outplay.algorithms.common.buffers import Own
from outplay.algorithms.common.state import LINE_ROOM, MAX_PLAYERS
from outplay.algorithms.expectation.state import ExpectationSearch
from outplay.compiler.types.structs import Buffer, struct

__kernel__ = True


@struct
class MaxnSearch(ExpectationSearch):
    vectors: Annotated[Buffer[float], Own(LINE_ROOM * MAX_PLAYERS)]
    """Shape (plies, players): every player's value, for each ply."""
    keeps_shortest: bool
    """A lone player keeps the first finished line of each value, so as not to put off the end for ever."""
    ends_game: bool
