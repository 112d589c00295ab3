"""Which of a node's moves `pvs` searches next."""

from outplay.algorithms.common import remarks
from outplay.algorithms.common.scores import DECIDED
from outplay.algorithms.common.state import NO_MOVE
from outplay.algorithms.common.table_state import Choice
from outplay.algorithms.pvs import busy_moves, selectivity, staged_moves
from outplay.algorithms.pvs.state import PvsSearch
from outplay.compiler.intrinsics.primitives import inline
from outplay.compiler.types.structs import Struct, Wide, struct
from outplay.rules.node import Node

__kernel__ = True


@struct
class Turns(Struct):
    """The moves come in order, less those that are pruned. Any that another thread is busy with come last."""

    depth: int
    favourite: int
    left_out: int
    turn: int
    end: int
    tried: int
    """How many moves came before the current one."""
    topic: int
    put_off: int

    @inline
    def begin(self, search: PvsSearch, node: Node, depth: int, favourite: int, left_out: int) -> None:
        self.depth, self.favourite, self.left_out = depth, favourite, left_out
        self.turn, self.end = -1, 1 if node.ply == 0 and search.only_move != NO_MOVE else node.count
        self.tried, self.topic, self.put_off = 0, busy_moves.topic_of(search, node, depth), 0

    @inline
    def choice(self, search: PvsSearch, node: Node) -> Choice:
        return search.choices[node.first + self.turn]

    @inline
    def advance(self, search: PvsSearch, node: Node, best: Wide, alpha: Wide) -> bool:
        """Take the next move, if there is one."""
        # No move is pruned until one has been found that does not lose, so a reported win is a real one.
        may_prune = selectivity.is_on(search, node) and node.ply > 0 and best > -DECIDED
        while self.turn + 1 < self.end:
            self.turn += 1
            if may_prune and self._is_too_late(search, node, alpha):
                break
            choice = staged_moves.next_choice(search, node, self.turn, self.favourite)
            choice.key = 0
            if self._is_left_out(search, node, choice) or (
                may_prune and self._is_futile(search, node, choice, alpha)
            ):
                continue
            if not busy_moves.puts_off(search, self.topic, choice, self.tried):
                return True
            self.put_off, self.tried = self.put_off + 1, self.tried + 1
        if self.put_off == 0:
            return False
        self.turn, self.tried = busy_moves.resume(search, node)
        self.put_off, self.end = self.put_off - 1, 0
        return True

    @inline
    def finish(self, search: PvsSearch, move: int) -> None:
        busy_moves.release(search, self.topic, move)
        self.tried += 1

    @inline
    def _is_left_out(self, search: PvsSearch, node: Node, choice: Choice) -> bool:
        is_skipped = node.ply == 0 and search.skipping and search.skipped[choice.move] != 0
        return is_skipped or choice.move == self.left_out

    @inline
    def _is_too_late(self, search: PvsSearch, node: Node, alpha: Wide) -> bool:
        if not selectivity.is_too_late(
            search, node, self.turn, self.favourite, self.depth, self.tried, alpha
        ):
            return False
        search.estimates += 1
        search.remark(node, remarks.LATE)
        return True

    @inline
    def _is_futile(self, search: PvsSearch, node: Node, choice: Choice, alpha: Wide) -> bool:
        if not selectivity.is_futile(search, node, choice, self.depth, self.tried, alpha):
            return False
        search.estimates += 1
        search.remark_futile(node, choice.move)
        return True
