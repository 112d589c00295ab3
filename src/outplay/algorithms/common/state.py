"""What every search keeps: its question, its best line and the keys of the current one.

Each algorithm's own state extends this, in its own folder.
"""

from collections.abc import Callable
from typing import Annotated, Any

from outplay.algorithms.common.budget import PASS_BEGINS, PASS_IS_FINISHED, Budget, Stopped
from outplay.algorithms.common.buffers import Own
from outplay.compiler.intrinsics.host import notify
from outplay.compiler.intrinsics.primitives import cold, inline
from outplay.compiler.types.structs import Buffer, Half, Wide, struct
from outplay.rules.node import Node
from outplay.rules.walk import MAX_PLIES

__kernel__ = True

LINE_ROOM = MAX_PLIES + 2
MAX_PLAYERS = 64
NO_MOVE = -1
NO_ANCHOR = MAX_PLIES + 1
BEFORE_ROOT = -1
OPEN, LOST, EVEN, WON = range(4)
"""What is proven of a duel's outcome."""
SUM_TOLERANCE, SUM_NOISE = 1e-6, 1e-12
"""How far two payoffs may miss their sum: as a share of their size, and at any size."""

Searcher = Callable[[Any, Node], None]
"""One pass of an algorithm from the root."""


class FoundCycle(Exception):
    """Values now depend on the path, which a depth-first solver cannot store."""


class OtherSum(Exception):
    """Two opposed players' payoffs do not add up to what the search took them to."""


class NotFinite(Exception):
    pass


class Inconstant(Exception):
    """The same line has led to different moves."""


@struct
class Search(Budget):
    viewpoint: int
    """The player whose payoffs and estimates are read; the other side's are their negatives."""
    draw_payoff: float
    payoff_sum: float
    """What two opposed players' payoffs add up to."""

    odd_payoff: float
    other_odd_payoff: float
    """Two that did not."""
    luck: int
    """What the rules' random draws follow from."""

    practice: int
    """The address of a `Field`, in self-play."""
    passes: int
    anchor: int
    """The earliest ply whose repetition the result rests on."""
    deepest: int
    keys: Annotated[Buffer[int], Own(LINE_ROOM)]
    lines: Annotated[Buffer[Half], Own((LINE_ROOM + 1) * LINE_ROOM)]
    """Shape (plies, LINE_ROOM): for each ply the length of its best line, then the line's steps."""

    is_opposed: bool
    minds_past: bool
    """See `paths`."""
    has_met_sum: bool
    """Whether a finished game has borne `payoff_sum` out."""
    has_repeated: bool
    has_trusted: bool
    """Whether the table has answered although a draw may depend on the line: see `paths`."""

    def begin_pass(self) -> None:
        if self.announces_passes:
            notify(PASS_BEGINS)
        self.passes += 1
        self.anchor, self.has_trusted = NO_ANCHOR, False
        self.next_poll = self.countdown = self.stranded = 0
        self.blank_answer()

    def blank_answer(self) -> None:
        """For an algorithm to forget what its last pass found."""

    def try_alone(self, root: Node, searcher: Searcher) -> bool:
        """One pass on this thread. False if a limit stopped it."""
        self.begin_pass()
        try:
            searcher(self, root)
        except Stopped:
            return False
        if self.announces_passes:
            notify(PASS_IS_FINISHED)
        return True

    def outcome_of(self, payoff: float) -> int:
        even = self.payoff_sum / 2
        return WON if payoff > even else LOST if payoff < even else EVEN

    @inline
    def enter(self, node: Node) -> None:
        """Count a node, and start its line empty."""
        self.visit()
        self.lines[node.ply * LINE_ROOM] = 0
        self.deepest = max(self.deepest, node.ply)

    def extend_line(self, node: Node, move: int) -> None:
        """The best line from `node` is now `move`, then the best line of the child just searched."""
        own, child = node.ply * LINE_ROOM, (node.ply + 1) * LINE_ROOM
        length = self.lines[child]
        self.lines[own], self.lines[own + 1] = length + 1, 4 * move + node.source
        for index in range(length):
            self.lines[own + 2 + index] = self.lines[child + 1 + index]

    @inline
    def repeats(self, node: Node, key: int) -> bool:
        """Note the node's key, and say whether the line has been here before."""
        if not node.has("hint_repetition"):
            return False
        self.keys[node.ply] = key
        for ply in range(node.ply - 1, -1, -1):
            if self.keys[ply] == key:
                self.anchor, self.has_repeated = min(self.anchor, ply), True
                return True
        return False

    @inline
    def is_draw(self, node: Node) -> bool:
        """For a node with moves: whether a rule or a repetition ends the line. Never at the root."""
        repeated = node.has("hint_repetition") and self.repeats(node, node.key())
        return repeated or (node.ply > 0 and node.is_drawn())

    @inline
    def note_payoffs(self, one: float, other: float) -> None:
        """Every finished game of two players is held to the sum on which the search relies."""
        if one + other == self.payoff_sum:
            self.has_met_sum = True
        elif self.is_opposed:
            self._note_other_sum(one, other)

    @cold
    def _note_other_sum(self, one: float, other: float) -> None:
        """An infinite payoff is simply a win or a loss, and passes."""
        if abs(one + other - self.payoff_sum) > SUM_TOLERANCE * (abs(one) + abs(other)) + SUM_NOISE:
            self.odd_payoff, self.other_odd_payoff = one, other
            raise OtherSum

    @inline
    def sign(self, node: Node) -> int:
        return 1 if node.player == self.viewpoint else -1

    # These compile to nothing. Only a `Recording`, whose kernels are compiled apart, fills them in.

    @inline
    def record(self, node: Node, depth: int, score: Wide, alpha: Wide = 1, beta: Wide = 0) -> None:
        """The search of a node is over. Without a window, or with an empty one, its score is exact."""

    @inline
    def record_value(self, node: Node, depth: int, value: float, alpha: float, beta: float) -> None:
        pass

    @inline
    def record_vector(self, node: Node, depth: int, values: Buffer[float]) -> None:
        pass

    @inline
    def remark(self, node: Node, remark: int) -> None:
        """One of `remarks`. A later one replaces it."""

    @inline
    def remark_best(self, node: Node, is_best: bool) -> None:
        """Whether the child just searched is the best so far, where `extend_line` would not say."""

    @inline
    def remark_futile(self, node: Node, move: int) -> None:
        pass

    @inline
    def remark_trials(self, node: Node) -> None:
        """The children searched so far were only a trial, and the search proper starts now."""
