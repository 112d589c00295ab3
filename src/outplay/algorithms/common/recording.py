"""For `explain`, a kernel is compiled again with a state that writes down what it does."""

from outplay.algorithms.common import remarks
from outplay.algorithms.common.deepening import DeepeningSearch
from outplay.algorithms.common.scores import estimate_score
from outplay.algorithms.common.state import Search
from outplay.algorithms.common.tape import MARK_SIZE, NOWHERE, Mark, Tape
from outplay.compiler.intrinsics.primitives import address_of, inline, move_bytes, view
from outplay.compiler.types.structs import Buffer, Wide
from outplay.rules.node import Node

__kernel__ = True


class Recording(DeepeningSearch):
    """Goes before an algorithm's own state among the bases of a class."""

    @inline
    def _mark(self, node: Node) -> Mark:
        return view(Tape, self.tape).current(node.ply)

    def enter(self, node: Node) -> None:
        Search.enter(self, node)
        tape = view(Tape, self.tape)
        mark = tape.add(node.ply, node.step, node.offset(-1).source if node.ply > 0 else 0)
        mark.player = node.player
        if node.ply > 0:
            tape.current(node.ply - 1).latest = mark.order
        tape.visits += 1

    def extend_line(self, node: Node, move: int) -> None:
        Search.extend_line(self, node, move)
        self.remark_best(node, True)

    def record(self, node: Node, depth: int, score: Wide, alpha: Wide = 1, beta: Wide = 0) -> None:
        mark = self._mark(node)
        mark.depth, mark.score, mark.alpha, mark.beta = depth, score, alpha, beta
        mark.size = view(Tape, self.tape).visits - mark.order

    def record_value(self, node: Node, depth: int, value: float, alpha: float, beta: float) -> None:
        self.record(node, depth, estimate_score(value), estimate_score(alpha), estimate_score(beta))

    def record_vector(self, node: Node, depth: int, values: Buffer[float]) -> None:
        self.record(node, depth, estimate_score(values[self.viewpoint]))
        move_bytes(address_of(self._mark(node)) + MARK_SIZE, values, 8 * self.players)

    def remark(self, node: Node, remark: int) -> None:
        self._mark(node).remark = remark

    def remark_best(self, node: Node, is_best: bool) -> None:
        if is_best:
            self._mark(node).best = self._mark(node).latest
            self._mark(node.offset(1)).improves = True

    def remark_futile(self, node: Node, move: int) -> None:
        view(Tape, self.tape).add(node.ply + 1, move, node.source).remark = remarks.FUTILE

    def remark_trials(self, node: Node) -> None:
        mark = self._mark(node)
        mark.trials, mark.best, mark.remark = view(Tape, self.tape).visits, NOWHERE, remarks.GOES_ON
