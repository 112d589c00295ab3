"""Searches that go to a fixed depth, deeper and deeper."""

from collections.abc import Callable, Iterator
from typing import Annotated, Any

from outplay.algorithms.common import scores
from outplay.algorithms.common.budget import NEVER
from outplay.algorithms.common.buffers import Shared
from outplay.algorithms.common.found import FOUND_SIZE, Found, Steps
from outplay.algorithms.common.state import EVEN, LOST, NO_MOVE, OPEN, WON, Searcher
from outplay.algorithms.common.table_state import TableSearch
from outplay.compiler.intrinsics.primitives import between_passes, inline, view
from outplay.compiler.types.structs import Buffer, Byte, Wide, struct
from outplay.rules.node import Node
from outplay.rules.walk import MAX_PLIES, TooDeep

__kernel__ = True

WHOLE_TREE = MAX_PLIES + 1
THIN_TREE_DEPTH = 32
BEST, LATEST, TRIAL, SPARE, SHELF = range(5)
"""The places of what is found. The answer is in the first, and from the last on there is room for many."""
SHELF_ROOM = 2048
SEARCHING, BLURRING, SEEKING_A_WIN = range(3)

Reader = Callable[[Any, Found, int], None]
"""Fills in what a finished pass of that depth has shown."""


@struct
class DeepeningSearch(TableSearch):
    most_depth: int
    depth: int
    only_move: int
    root_moves: int
    blur: float
    dice: int
    """See `levels` for these two."""

    score: Wide
    move: int
    estimates: int
    """How often the result has rested on an estimate. While this stands still, results are proofs."""
    findings: Annotated[Buffer[Byte], Shared((SHELF + SHELF_ROOM) * FOUND_SIZE)]

    tape: int
    purpose: int
    """For `explain`: the address of its `Tape`, and what the pass is for."""

    has_only_depth: bool
    """Whether neither time nor nodes are limited."""
    has_one_scale: bool
    """Whether a win is just its payoff, which an estimate can beat."""
    is_plain: bool
    is_strict: bool
    fails_hard: bool
    goes_leftwards: bool
    """See `Conventions` for these four."""

    @inline
    def in_turn(self, node: Node, turn: int) -> int:
        return node.count - 1 - turn if self.goes_leftwards else turn

    def begin(self) -> None:
        self.only_move = NO_MOVE
        self.choose_salt()
        self.forget_earlier_ordering()
        for place in range(SHELF):
            self.found(place).exists = False

    @inline
    def found(self, place: int) -> Found:
        return view(Found, self.findings, place * FOUND_SIZE)

    def blank_answer(self) -> None:
        self.estimates, self.move = 0, NO_MOVE

    def try_depth(self, root: Node, searcher: Searcher) -> bool:
        return self.try_alone(root, searcher)

    def read_line(self, found: Found, value: float, depth: int, exact: bool) -> None:
        found.exists, found.value, found.depth, found.exact = True, value, depth, exact
        found.outcome, found.plies, found.has_values = OPEN, 0, False
        found.take_line(view(Steps, self.lines, 4), self.lines[0], self.passes)


@between_passes
def read_score(search: DeepeningSearch, found: Found, depth: int, is_finished: bool = True) -> None:
    """What a pass of a duel shows."""
    side, rank, plies = scores.split(search.score)
    search.read_line(found, scores.value_of(rank), depth, is_finished and search.estimates == 0)
    if side != 0:
        found.outcome, found.plies = WON if side > 0 else LOST, plies
    elif found.exact:
        found.outcome = search.outcome_of(found.value) if search.has_one_scale else EVEN
    if found.is_decided() and found.plies == 0:  # the loser need not have delayed on this line
        longest = 0 if search.has_old_entries else search.deepest
        found.plies = 1 if found.outcome == WON and found.length == 1 else longest


def depths(search: DeepeningSearch) -> Iterator[int]:
    """1, 2, 3 ... up to the limit. A tree that hardly branches is deepened in larger steps."""
    last = min(search.most_depth, WHOLE_TREE)
    depth = max(last - 1, 0) if search.goes_once else 0
    while depth < last:
        before = search.nodes
        depth += 1
        yield depth
        if depth >= THIN_TREE_DEPTH and search.nodes - before < 8 * depth:
            depth = max(min(depth + depth // 4, last, MAX_PLIES) - 1, depth)


@between_passes
def finishes(search: DeepeningSearch, root: Node, searcher: Searcher, have_answer: bool) -> bool:
    """Search to `search.depth`. A search that only had time left over stops at the longest line that fits."""
    while True:
        try:
            is_finished = search.try_depth(root, searcher)
        except TooDeep:
            if not have_answer or search.most_depth != NEVER or search.has_only_depth:
                raise TooDeep from None
            search.move = NO_MOVE
            return False
        if not (is_finished and search.has_trusted and search.has_repeated):  # see `paths`
            return is_finished


@between_passes
def deepen(search: DeepeningSearch, root: Node, searcher: Searcher, read: Reader) -> None:
    best = search.found(BEST)
    for depth in depths(search):
        search.depth = depth
        if not finishes(search, root, searcher, best.exists):
            break
        read(search, best, depth)
        search.report()
        if search.estimates == 0:
            break
