"""What the solver keeps."""

from typing import Annotated

from outplay.algorithms.common.budget import OTHER_TASKS, RACE, WAS_STOPPED
from outplay.algorithms.common.buffers import Own, Shared
from outplay.algorithms.common.state import LINE_ROOM, NO_MOVE, Searcher
from outplay.algorithms.common.table_state import TableSearch
from outplay.compiler.intrinsics.primitives import inline
from outplay.compiler.types.structs import Buffer, Half, Struct, struct
from outplay.rules.node import Node
from outplay.rules.walk import MAX_PLIES

__kernel__ = True

NO_HORIZON = MAX_PLIES + 1
EFFORT_PLIES = 128
MARKS = 1 << 13
NOTED_PLIES = 64
ONE_TEST = OTHER_TASKS
"""The task of testing `threshold`, and no more."""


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

    order: int
    """See `ranking`."""
    restarts: bool
    earlier_work: int
    reached: int
    """The ply of the node that is being searched."""

    # The corner of the table: see `corner`
    efforts: Annotated[Buffer[Effort], Own(EFFORT_PLIES)]
    corner: int
    corner_work: int
    """The proofs of a ply go there if they take less work than this."""
    uncornered_plies: int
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
    has_colleagues: bool
    """Whether other processes' marks are among these."""
    seats: int
    seat: int
    """How many processes there are, and which this is."""

    # See `notes`
    noted_work: int
    log: int
    """The address of a `Log`, if one is kept."""
    given: int
    given_size: int
    """The address of the notes to begin with, one straight after another, and their bytes."""
    resumed: Annotated[Buffer[int], Shared(NOTED_PLIES + 1)]
    """The table's key for each position of the line on which to go on."""
    resumed_threshold: float
    resumed_length: int
    resumed_plies: int
    images: Buffer[int]
    """A hash table whose rows are a move's name, and then that of its image in each symmetry."""
    image_rows: int
    symmetries: int
    way: Annotated[Buffer[Half], Own(NOTED_PLIES)]
    way_names: Annotated[Buffer[int], Own(NOTED_PLIES)]

    # The whole search
    floor: float
    ceiling: float
    """No payoff lies beyond these, if the search `is_ranged`."""
    is_ranged: bool
    wants_only_value: bool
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

    @inline
    def goes_on(self) -> bool:
        """Whether it was only paused, and so keeps what it has learnt."""
        return self.given_size > 0 and self.has_old_entries

    @inline
    def counts_proofs(self) -> bool:
        """Whether its tests are made by `prove`."""
        return False

    def prove(self, node: Node, key: int) -> float:
        raise NotImplementedError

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
