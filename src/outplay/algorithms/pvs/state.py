"""What `pvs` keeps."""

from typing import Annotated

from outplay.algorithms.common.budget import RACE, WAS_STOPPED
from outplay.algorithms.common.buffers import Own, Shared
from outplay.algorithms.common.deepening import DeepeningSearch
from outplay.algorithms.common.state import LINE_ROOM, NO_MOVE, Searcher
from outplay.compiler.intrinsics.host import clock
from outplay.compiler.types.structs import Buffer, Byte, Short, Struct, Wide, struct
from outplay.rules.node import Node

__kernel__ = True

MARKS = 1 << 13
CONTEXTS = 1 << 17
CONTEXT_SIZE = 1 << 12
REPLIES_SIZE = CONTEXTS + 3 * CONTEXT_SIZE
"""The contexts overlap, each starting where its move's hash says. After them each player has one alone."""
MOST_LINES = 256


@struct
class Frame(Struct):
    """What a selective search keeps about each position of the current line."""

    estimate: float
    context: int
    """Where the replies to the move being tried here have their history."""
    tactical: int
    """How many of its moves are tried before any is ranked by history."""
    improving: bool
    """Whether the estimate is better than two plies ago."""


@struct
class Trend(Struct):
    """The values of the last four depths, the latest first."""

    count: int
    latest: float
    second: float
    third: float
    fourth: float

    def add(self, value: float) -> None:
        self.latest, self.second, self.third, self.fourth = value, self.latest, self.second, self.third
        self.count += 1


@struct
class PvsSearch(DeepeningSearch):
    alpha: Wide
    beta: Wide
    first_move: int
    trends: Annotated[Buffer[Trend], Shared(MOST_LINES)]
    floor: float
    ceiling: float
    """The root's `hint_bounds`."""

    margin: float
    frames: Annotated[Buffer[Frame], Own(LINE_ROOM, before=2)]
    replies: Annotated[Buffer[Short], Shared(REPLIES_SIZE)]
    """Threads that order their moves alike repeat less work. An update that is lost does no harm."""

    marks: Annotated[Buffer[int], Shared(MARKS)]
    """The moves that threads are busy with: see `busy_moves`."""
    nanoseconds_alone: int

    win_nodes: int
    excluded: int
    """There is no win of the largest payoff in this many plies or fewer: see `short_wins`."""
    wanted: int
    """What the task is after: so many lines, a win in so many plies, or one within so many nodes."""
    lines_found: int

    handover_depth: int
    handover_nodes: int
    handover_deadline: int
    """If that depth is reached before these two, the solver takes over: see `endgame`."""
    hands_over: bool

    selective: bool
    skipping: bool
    skipped: Buffer[Byte]
    """While `skipping`, true for each of the root's moves that is left out."""

    def set_style(self, selective: bool, exact_depth: bool) -> None:
        self.selective, self.exact_depth = selective, exact_depth
        self.choose_salt(selective)

    def try_depth(self, root: Node, searcher: Searcher) -> bool:
        """The threads race. If they are stopped, the best move that any had found at the root is kept."""
        if self.most_threads == 1 or clock() - self.began < self.nanoseconds_alone:
            return self.try_alone(root, searcher)
        self.begin_pass()
        winner = self.call_team(RACE)
        self._adopt(self._furthest() if winner == WAS_STOPPED else winner)
        return winner != WAS_STOPPED

    def _furthest(self) -> int:
        furthest = 0
        for number in range(1, self.most_threads):
            other, leader = self.colleague(number), self.colleague(furthest)
            if other.move != NO_MOVE and (leader.move == NO_MOVE or other.score > leader.score):
                furthest = number
        return furthest

    def _adopt(self, number: int) -> None:
        other = self.colleague(number)
        self.score, self.move, self.estimates, self.anchor = (
            other.score,
            other.move,
            other.estimates,
            other.anchor,
        )
        for index in range(1 + other.lines[0]):
            self.lines[index] = other.lines[index]
