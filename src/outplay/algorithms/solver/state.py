"""What the solver keeps."""

from typing import Annotated

from outplay.algorithms.common.budget import RACE, WAS_STOPPED
from outplay.algorithms.common.buffers import Own, Shared
from outplay.algorithms.common.state import LINE_ROOM, NO_MOVE, Searcher
from outplay.algorithms.common.table_state import TableSearch
from outplay.compiler.types.structs import Buffer, Struct, struct
from outplay.rules.node import MAX_PLIES, Node

__kernel__ = True

NO_HORIZON = MAX_PLIES + 1
EFFORT_PLIES = 128
MARKS = 1 << 13


@struct
class Effort(Struct):
    """How many nodes the solver has searched at one ply, and how many it visited under them."""

    nodes: int
    work: int


@struct
class SolverSearch(TableSearch):
    # One pass
    threshold: float
    tie: float
    late_tie: float
    horizon: int
    """While it looks for the quickest win, a payoff of `tie` after this ply counts as `late_tie`."""
    guess_depth: int
    bound: float
    move: int

    # The corner of the table: see `corner`
    efforts: Annotated[Buffer[Effort], Own(EFFORT_PLIES)]
    corner: int
    corner_work: int
    """The proofs of a ply go there if they take less work than this."""
    starting_nodes: int
    """Until it has searched so many, every proof goes there."""

    # See `threads`
    marks: Annotated[Buffer[int], Shared(MARKS)]
    tested: Annotated[Buffer[int], Own(LINE_ROOM)]
    """The table's key for each position of the line."""
    next_look: int
    overtaken: int
    """The ply of a position on that line for which another thread has proven the bound `news`."""
    news: float
    nodes_alone: int

    # The whole search
    low: float
    high: float
    kept_step: int
    """The root's move that gets `low`, as a step of a line."""
    quickest_win_nodes: int
    following: bool
    is_line_complete: bool
    is_line_quickest: bool

    def blank_answer(self) -> None:
        self.move = NO_MOVE

    def race(self, root: Node, searcher: Searcher) -> bool:
        """One pass, on every thread. False if a limit stopped it."""
        if self.most_threads == 1:
            return self.try_alone(root, searcher)
        self.begin_pass()
        winner = self.call_team(RACE)
        if winner != WAS_STOPPED:
            other = self.colleague(winner)
            self.bound, self.lines[0], self.lines[1] = other.bound, other.lines[0], other.lines[1]
        return winner != WAS_STOPPED
